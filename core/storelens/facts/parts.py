"""Keep the parts of one kind equal to a replay of its batches, while rewriting as little as possible."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import reduce
from operator import or_
from pathlib import Path

import apsw

from storelens.dates.period import Period
from storelens.facts.files import Cursor, Files, file_name
from storelens.facts.merges import Merge, load_merges
from storelens.facts.overlap import Outcome
from storelens.facts.reading import batch_rows, part_rows, rollup_rows
from storelens.facts.records import Part, StoredBatch, columns_of, load_batches, load_parts, readable, save
from storelens.facts.repeats import repeated_months
from storelens.facts.replay import Replay
from storelens.facts.rivals import are_rivals, batches_near, margin_days, shared_span
from storelens.facts.rollups import DAYS, SPLIT_ORDERS, WRITTEN
from storelens.facts.schema import COLUMNS, Kind
from storelens.facts.sql import literal, parquet, renamed, union

# Each part costs every query a little, so small ones are merged beyond this many.
MAX_SMALL_PARTS = 3
# A part of this many rows is left alone, and a replay holds about this many in memory.
LARGE_ROWS = 1_500_000
# Only a column with a dictionary gets a Bloom filter, by which the search for an order skips most of a file.
_LINE_OPTIONS = ", DICTIONARY_SIZE_LIMIT 122880"
_ROLLUP_OPTIONS = ", ROW_GROUP_SIZE 32768, DICTIONARY_SIZE_LIMIT 4096, WRITE_BLOOM_FILTER false"


class Parts:
    """Use under the write lock."""

    def __init__(self, db: apsw.Connection, cursor: Cursor, files: Files, kind: Kind, cutoff_hour: int) -> None:
        self._db, self._cursor, self._files, self._cutoff_hour = db, cursor, files, cutoff_hour
        self._kind: Kind = kind

    def add(self, batch: StoredBatch) -> Outcome:
        """Returns what the batch replaced, and the doubts that its rule settled."""
        batches, earlier = self._batches(), load_parts(self._db, self._kind)
        rivals, margin = (
            [other for other in batches if are_rivals(other, batch)],
            margin_days(batches, self._cutoff_hour),
        )
        repeated: dict[date, Outcome] = {}
        if {shared_span(rival, batch) for rival in rivals} - {"day"}:
            met = sorted(_months_of(batch, margin))
        else:
            met = self._contested_months(batch, earlier) if rivals else []
            repeated = {} if margin else repeated_months(self._cursor, self._files, batch, rivals, earlier, met)
        contested = [month for month in met if month not in repeated]
        self._register(Part(batch.file, self._kind, batch.id, batch.columns, batch.rows, ()), but=contested)
        outcome = reduce(or_, repeated.values(), Outcome())
        for months in self._chunks(batches, contested):
            replay = Replay(self._cursor, self._files, batches, months, self._cutoff_hour)
            replay.start_from(earlier)
            outcome |= replay.apply(batch)
            self._write(replay.result(), replay.columns)
        self._drop_months(earlier, met)
        return outcome

    def rebuild(self, changed: Sequence[StoredBatch]) -> None:
        """Replay the months of batches that were undone, or whose days have moved."""
        margin = margin_days([*self._batches(), *changed], self._cutoff_hour)
        self.rebuild_months(sorted({month for batch in changed for month in _months_of(batch, margin)}))

    def rebuild_months(self, affected: list[date], watched: Sequence[Merge] = ()) -> Outcome:
        """Returns the doubts that the watched merges settled."""
        batches, merges, outcome = self._batches(), load_merges(self._db), Outcome()
        self._drop_months(load_parts(self._db, self._kind), affected)
        for months in self._chunks(batches, affected) if batches else ():
            replay = Replay(self._cursor, self._files, batches, months, self._cutoff_hour)
            settled = replay.apply_all(merges)
            for merge in watched:
                outcome |= settled[merge]
            self._write(replay.result(), replay.columns)
        return outcome

    def months_with_both(self, one: str, other: str) -> list[date]:
        """The months in which the files have rows under each of two store names."""
        rows = union(batch_rows(self._files, batch, ["store", "day"]) for batch in self._batches())
        months = f"SELECT date_trunc('month', day) AS day FROM ({rows}) WHERE store = "
        return self._months_in(f"{months}{literal(one)} INTERSECT {months}{literal(other)}") if rows else []

    def total(self, measure: str, stores: Iterable[str], days: Iterable[date]) -> float:
        """The sum of a column, or with none the number of rows, that counts for these names and days."""
        if not (parts := load_parts(self._db, self._kind)):
            return 0
        rows = part_rows(self._files, parts, ["store", "day", *filter(None, [measure])])
        sql = f"SELECT coalesce(sum({measure or 1}), 0) FROM ({rows}) WHERE store IN ? AND day IN ?"
        return float(self._cursor.execute(sql, [list(stores), list(days)]).fetchall()[0][0])

    def compact(self) -> None:
        """Merge parts of like size, so that a row is rewritten only a few times however many days follow."""
        small = sorted((p for p in load_parts(self._db, self._kind) if p.rows < LARGE_ROWS), key=lambda p: p.rows)
        if len(small) <= MAX_SMALL_PARTS:
            return
        count = len(small) - MAX_SMALL_PARTS + 1
        while count < len(small) and small[count].rows <= 2 * sum(part.rows for part in small[:count]):
            count += 1
        self._merge(small[:count])

    def shed_dropped_rows(self) -> None:
        """Rewrite the merged parts that still hold rows which no longer count, such as those of an undone import."""
        for part in load_parts(self._db, self._kind):
            if part.batch_id is None and part.dropped_months:
                self._merge([part])

    def _merge(self, parts: list[Part]) -> None:
        columns = [column for column in columns_of(parts) if column != "voided"]
        self._write(part_rows(self._files, parts, columns), columns)
        self._db.executemany("DELETE FROM parts WHERE file = ?", [(part.file,) for part in parts])

    def _batches(self) -> list[StoredBatch]:
        return load_batches(self._db, "kind = ?", self._kind)

    def _contested_months(self, batch: StoredBatch, parts: list[Part]) -> list[date]:
        """Where the batch has a store-day that is already stored."""
        if not parts:
            return []
        keys = ["store", "day"]
        old = (
            rollup_rows(self._files, parts, DAYS.name) if self._kind == "sales" else part_rows(self._files, parts, keys)
        )
        slots = f"SELECT {renamed('store', batch.store_names)}, day FROM"
        return self._months_in(f"{slots} ({batch_rows(self._files, batch, keys)}) INTERSECT {slots} ({old})")

    def _months_in(self, rows: str) -> list[date]:
        found = self._cursor.execute(f"SELECT DISTINCT date_trunc('month', day)::DATE FROM ({rows}) ORDER BY 1")
        return [month for (month,) in found.fetchall()]

    def _chunks(self, batches: list[StoredBatch], months: list[date]) -> Iterator[list[date]]:
        rows = sum(batch.rows for batch in batches_near(batches, months, 0))
        size = max(1, len(months) * LARGE_ROWS // max(rows, 1))
        return (months[start : start + size] for start in range(0, len(months), size))

    def _drop_months(self, parts: list[Part], months: Sequence[date]) -> None:
        for part in parts:
            if set(part.months) & set(months):
                self._save_without(part, months)

    def _save_without(self, part: Part, months: Sequence[date]) -> None:
        kept = tuple(month for month in part.months if month not in months)
        if not kept:
            self._db.execute("DELETE FROM parts WHERE file = ?", (part.file,))
            return
        dropped = (*part.dropped_months, *(month for month in part.months if month in months))
        save(self._db, replace(part, months=kept, dropped_months=dropped))

    def _write(self, rows: str, columns: list[str]) -> None:
        path = self._files.new_draft()
        count = _copy(self._cursor, f"FROM ({rows}) ORDER BY day", path, _LINE_OPTIONS)
        self._files.record(path)
        self._register(Part(path.stem, self._kind, None, tuple(columns), count, ()))

    def _register(self, part: Part, but: Sequence[date] = ()) -> None:
        if self._kind != "sales":
            days = part_rows(self._files, [part], ["day"])
        else:
            write_rollups(self._cursor, self._files, part)
            days = f"FROM {parquet(self._files.path(part.file, DAYS.name))}"
        self._save_without(replace(part, months=tuple(self._months_in(days))), but)


def write_rollups(cursor: Cursor, files: Files, part: Part) -> None:
    """Write, or write again, every rollup of a part of sales. Use under the write lock."""
    lines, present = part_rows(files, [part], list(COLUMNS["sales"])), {*readable(part.columns)}
    for rollup in WRITTEN:
        path = files.folder / file_name(part.file, rollup.name)
        rows = f"FROM {parquet(files.path(part.file, rollup.source.name))}" if rollup.source else lines
        if rollup is DAYS and _has_split_orders(cursor, rows):
            present.add(SPLIT_ORDERS)
        _copy(cursor, rollup.select(rows, present.__contains__), path, _ROLLUP_OPTIONS)
        files.record(path)


def _has_split_orders(cursor: Cursor, orders: str) -> bool:
    [(found,)] = cursor.execute(f"SELECT count(order_key) > count(DISTINCT order_key) {orders}").fetchall()
    return bool(found)


def _copy(cursor: Cursor, rows: str, path: Path, options: str) -> int:
    [(count,)] = cursor.execute(f"COPY ({rows}) TO {literal(path)} (FORMAT parquet{options})").fetchall()
    return int(count)


def _months_of(batch: StoredBatch, days_around: int) -> set[date]:
    """From the catalogue alone, so that an import whose file is damaged can still be undone."""
    if batch.first_day == date.min:
        return set()
    margin = timedelta(days_around + (batch.cutoff_hour is not None))
    return {day.replace(day=1) for day in Period(start=batch.first_day - margin, end=batch.last_day + margin).days()}
