"""Write rows as Parquet, and say what was written."""

import glob
import re
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from math import fsum
from pathlib import Path

from storelens.facts.files import Cursor
from storelens.facts.schema import COLUMNS, DATED, KINDS, REQUIRED, TEXT, Kind
from storelens.facts.sql import literal, parquet, quoted
from storelens.ingest.choices import Inquiry
from storelens.ingest.rows.spellings import Known, respellings, typed_names
from storelens.ingest.vocabulary import pattern

# Names repeat and gain from a dictionary. Times and order numbers overflow a small one before it has cost much.
_FORMAT = "FORMAT parquet, DICTIONARY_SIZE_LIMIT 12288, WRITE_BLOOM_FILTER false"


@dataclass(frozen=True)
class Contents:
    """What a written file holds."""

    rows: int
    # What `total` adds up: the first of the kind's measures that it has. Stock is the last day's.
    measure: str
    total: float | None
    days: list[date]
    # The total of each store, which is None where it has no amounts.
    by_store: dict[str, float | None] = field(default_factory=dict)
    # The ordinals of each store's days.
    days_by_store: dict[str, list[int]] = field(default_factory=dict)
    # The total is of quantities in different units, such as kg and bottles.
    mixes_units: bool = False

    @property
    def has_total(self) -> bool:
        """One that means something to the user."""
        return self.total is not None and not self.mixes_units

    @cached_property
    def store_days(self) -> frozenset[tuple[str, date]]:
        return frozenset((store, date.fromordinal(day)) for store, days in self.days_by_store.items() for day in days)

    @property
    def stores(self) -> list[str]:
        return list(self.by_store)


def write(cursor: Cursor, rows: str, path: Path) -> None:
    cursor.execute(f"COPY ({rows}) TO {literal(path)} ({_FORMAT})")


def filled_counts(cursor: Cursor, path: Path) -> tuple[int, dict[str, int]]:
    """The number of rows, and of values in each column, from the file's own statistics."""
    metadata = f"parquet_metadata({literal(glob.escape(str(path)))})"
    counts = "SELECT path_in_schema, sum(num_values), sum(num_values - coalesce(stats_null_count, 0))"
    found = cursor.execute(f"{counts} FROM {metadata} GROUP BY column_id, path_in_schema ORDER BY column_id").fetchall()
    names = [column[0] for column in cursor.execute(f"FROM {parquet(path)} LIMIT 0").description]
    return (found[0][1], {name: row[2] for name, row in zip(names, found, strict=True)}) if found else (0, {})


def finish(
    cursor: Cursor, kind: Kind, draft: Path, path: Path, inquiry: Inquiry, known: Known = lambda column: []
) -> Contents | None:
    """Leave out the rows and columns that hold nothing. Most drafts need no change, and are only moved."""
    count, filled = filled_counts(cursor, draft)
    key = REQUIRED[kind][0]
    if not filled.get(key):
        return None
    values = {name: quoted(name) for name in filled if (filled[name] and name != "side") or name in REQUIRED[kind]}
    kept = [f"{key} IS NOT NULL"] * (filled[key] < count)
    seen = typed_names(cursor, draft, values)
    if kind == "sales":
        kept += _sort_out_sales(cursor, draft, values, seen, inquiry)
    spelled = ", ".join(respellings(cursor, draft, seen, known))
    source = f"(SELECT * REPLACE ({spelled}) FROM {parquet(draft)})" if spelled else parquet(draft)
    rows = f"FROM {source} WHERE {' AND '.join(kept) or 'true'}"
    contents = _contents(cursor, kind, rows, filled)
    if "voided" in filled:
        voided = f"SELECT count(*), sum({contents.measure or 'NULL::INTEGER'})::DOUBLE {rows} AND voided"
        if (found := cursor.execute(voided).fetchall()[0])[0]:
            inquiry.note("voided", count=found[0], amount=found[1] or 0.0)
    if kept or spelled or list(values.values()) != list(map(quoted, filled)):
        write(cursor, f"SELECT {', '.join(f'{sql} AS {quoted(name)}' for name, sql in values.items())} {rows}", path)
    else:
        draft.replace(path)
    return contents


def _sort_out_sales(
    cursor: Cursor, draft: Path, values: dict[str, str], seen: dict[str, list[str]], inquiry: Inquiry
) -> list[str]:
    """A coupon is no refund, and a top-up is no sale. Returns the conditions on the rows to keep."""
    names = [name for name in ("product", "category") if name in values]
    if not names:
        return []

    def named(kind: str) -> str:
        tests = " OR ".join(f"regexp_matches({name}, {literal('(?i)' + pattern(kind))})" for name in names)
        return f"coalesce({tests}, false)"

    lines = f"FROM {parquet(draft)} WHERE day IS NOT NULL"
    if cursor.execute(f"{lines} AND revenue < 0 AND {named('coupon')} LIMIT 1").fetchall():
        coupon = f"revenue < 0 AND {named('coupon')}"
        values["refund"] = f"if({coupon}, 0, {values.get('refund', 'greatest(-revenue, 0)')})::DECIMAL(18, 6)"
        values |= {"units": f"if({coupon}, 0, units)::DECIMAL(18, 6)"} if "units" in values else {}
    is_top_up = re.compile(pattern("top_up"), re.I).search
    if not any(is_top_up(name) for column in names for name in seen[column]):
        return []
    sold = f"SELECT {', '.join(names)}, count(*) AS n, sum(revenue) AS amount {lines} GROUP BY ALL"
    top_ups = f"WITH sold AS MATERIALIZED ({sold}) SELECT sum(n), sum(amount)::DOUBLE FROM sold WHERE {named('top_up')}"
    [(count, amount)] = cursor.execute(top_ups).fetchall()
    if count:
        inquiry.note("top_ups", count=count, amount=amount or 0.0)
    return [f"NOT {named('top_up')}"] if count else []


def _contents(cursor: Cursor, kind: Kind, rows: str, filled: dict[str, int]) -> Contents:
    measures = [name for name in KINDS[kind].measures if kind in DATED and COLUMNS[kind][name] != TEXT]
    measure = next((name for name in measures if filled.get(name)), "")
    counted = ["voided IS NOT TRUE"] if "voided" in filled else []
    lines = [*counted, "side = 'line'"] if "side" in filled else counted
    summed = lines if kind == "transfers" else counted
    keys = [name if name in filled else "NULL" for name in ("store", "day")]
    value = measure or "NULL::INTEGER"
    rated = f"count({value})" if kind == "reviews" else "0"
    sums = f"count(*){_only(lines)} AS lines, {rated} AS rated, sum({value}){_only(summed)} AS amount"
    daily = f"SELECT {keys[0]} AS store, {keys[1]}::DATE AS day, {sums} {rows} GROUP BY 1, 2"
    counted_days = "day = last_day" if kind == "stock" else "true"
    # Days go as numbers, since a chain's stores have hundreds of thousands between them.
    found = cursor.execute(f"""
        SELECT store, sum(lines), sum(rated) FILTER (amount IS NOT NULL), (sum(amount) FILTER ({counted_days}))::DOUBLE,
               coalesce(list(day - DATE '0001-01-01' + 1) FILTER (day IS NOT NULL), [])
        FROM (SELECT *, max(day) OVER () AS last_day FROM ({daily})) GROUP BY store ORDER BY store""").fetchall()
    amounts = {store: [] if amount is None else [(rated, amount)] for store, _, rated, amount, _ in found}
    whole = _total(kind, [each for parts in amounts.values() for each in parts])
    by_store = {store: _total(kind, parts) for store, parts in amounts.items() if store is not None}
    days_by_store = {store: days for store, *_, days in found}
    days = list(map(date.fromordinal, sorted(set().union(*days_by_store.values()))))
    counts_units = measure in ("units", "quantity", "stock") and "unit" in filled
    mixed = counts_units and cursor.execute(f"SELECT min(unit) != max(unit) {rows}").fetchall()[0][0]
    return Contents(sum(count for _, count, *_ in found), measure, whole, days, by_store, days_by_store, bool(mixed))


def _only(conditions: list[str]) -> str:
    return f" FILTER ({' AND '.join(conditions)})" if conditions else ""


def _total(kind: Kind, parts: list[tuple[int, float]]) -> float | None:
    """Of pairs of a count and a sum. Stars are averaged."""
    if not parts:
        return None
    return round(fsum(amount for _, amount in parts) / (sum(n for n, _ in parts) if kind == "reviews" else 1), 6)
