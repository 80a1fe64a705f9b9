"""Tell the totals among a table's odd rows by what they add up to."""

import re
from dataclasses import dataclass, replace
from datetime import date
from math import isclose
from typing import Any

from storelens.ingest.rows.plan import Plan
from storelens.ingest.sources import limits
from storelens.ingest.tables.cells import CENT, clean, parse_numbers
from storelens.ingest.vocabulary import is_total

# A file's totals may be of every row, of those that count, or net of refunds.
Sums = tuple[float, ...]

_SPANS_TRIED = 400
# No line equals the sum of this many others by chance.
_BEYOND_CHANCE = 15
_STALE = 0.3


@dataclass(frozen=True)
class Odd:
    """A row that cannot be read, or that may be a total."""

    row: int
    fault: int | None
    labelled: bool
    amount: float | None
    cells: list[str]
    # Of the data rows above it.
    count: int
    sums: Sums
    place: tuple[str | None, date | None] = (None, None)

    @property
    def could_be_data(self) -> bool:
        complete = sum(map(bool, self.cells)) >= max(len(self.cells) - 1, 3)
        return not self.labelled and (self.fault is None or complete)


_START = Odd(0, None, False, None, [], 0, (0, 0, 0))


def odd_rows(plan: Plan) -> list[Odd]:
    """In order, and last of all one that stands for the end of the table."""
    cells = ", ".join(f"coalesce({column.sql}, '')" for column in plan.table.own_columns)
    counts = f"NOT {plan.first_of('voided', otherwise='false')}"
    net = f"{plan.first_of('earned', otherwise='stated')} - {plan.first_of('returned', otherwise='0')}"
    rows = f"""
        SELECT row, fault, labelled, fault IS NOT NULL OR suspect AS odd, CASE WHEN odd THEN [{cells}] END AS cells,
               {plan.first_of("store")} AS store, {plan.first_of("day")} AS day,
               stated::DOUBLE AS a, if({counts}, a, 0) AS b, if({counts}, ({net})::DOUBLE, 0) AS c
        FROM ({plan.rows()})"""
    if plan.table.melted:
        rows = f"""SELECT row, min(fault) AS fault, bool_or(labelled) AS labelled, odd, first(cells) AS cells,
                          first(store) AS store, first(day) AS day,
                          sum(a) AS a, sum(b) AS b, sum(c) AS c FROM ({rows}) GROUP BY row, odd"""
    ended = f"FROM ({rows}) UNION ALL BY NAME SELECT {2**62} AS row, true AS odd"
    so_far = ", ".join(f"sum(if(odd, 0, coalesce({x}, 0))) OVER above AS sum_{x}" for x in "abc")
    found = plan.table.select(f"""
        SELECT row, fault, labelled, a, cells, store, day, sum((NOT odd)::INTEGER) OVER above, {so_far} FROM ({ended})
        WINDOW above AS (ORDER BY row ROWS UNBOUNDED PRECEDING) QUALIFY odd ORDER BY row LIMIT {limits.ODD_ROWS + 2}""")
    return [_odd(*row) for row in found]


def _odd(row: int, fault: int | None, labelled: bool, amount: float | None, raw: list[str] | None, *rest: Any) -> Odd:
    cells, (store, day, count, *sums) = [clean(cell) for cell in raw or ()], rest
    is_labelled = labelled or (fault is not None and any(map(is_total, cells)))
    return Odd(row, fault, is_labelled, amount, cells, count, tuple(sums), (store, day))


def is_stale_total(odd: Odd, end: Odd) -> bool:
    """A nameless last row that is about as large as all the others was their sum, before some were changed."""
    last = odd.fault is None and odd.count == end.count >= _BEYOND_CHANCE
    return last and isclose(odd.amount or 0, end.sums[0], rel_tol=_STALE) and bool(odd.amount)


def adding_up(rows: list[Odd], end: Odd) -> set[int]:
    """The rows whose amount is a sum of others. Where few of the look-alikes are, those few are by chance."""
    found = _adding_up(rows, end, fewest=2)
    doubtful = [odd.row in found for odd in rows if odd.could_be_data and odd.amount]
    return found if 2 * sum(doubtful) >= len(doubtful) else _adding_up(rows, end, _BEYOND_CHANCE)


def _adding_up(rows: list[Odd], end: Odd, fewest: int) -> set[int]:
    found: set[int] = set()
    above, late = [_START], 0.0  # `late` sums the odd rows so far that turned out to be data.
    for odd, following in zip(rows, [*rows[1:], end], strict=False):
        here = replace(odd, sums=tuple(value + late for value in odd.sums))
        spans = [(earlier, here) for earlier in [_START, *above[-_SPANS_TRIED:]]] + [(odd, following), (_START, end)]
        # After one subtotal, the next may well be of a single row.
        needed = 1 if not odd.could_be_data or (above[-1].row in found and fewest < _BEYOND_CHANCE) else fewest
        if any(last.count - first.count >= needed and _is_sum(odd, first, last) for first, last in spans):
            found.add(odd.row)
        if odd.row in found or odd.labelled or odd.amount is None:
            above.append(here)
        else:
            late += odd.amount
    return found


def _is_sum(odd: Odd, first: Odd, last: Odd) -> bool:
    if not (amount := odd.amount):
        return False
    slack = _slack(amount) if odd.labelled else CENT
    return any(abs(high - low - amount) <= slack for high, low in zip(last.sums, first.sums, strict=True))


def _slack(amount: float) -> float:
    """A total may be rounded, or be the sum of figures that were."""
    return (0.5 if amount.is_integer() else CENT) + 1e-5 * abs(amount)


def own_total(plan: Plan, rows: list[Odd], whole: Sums) -> float | None:
    """Summaries do not always keep to the columns, so any number in one may be the total."""
    amount = plan.amount_column
    if not amount:
        return None
    ends = [*rows[:20], *rows[-20:]]
    texts = [part for odd in ends for cell in odd.cells for part in (cell, *re.findall(r"-?\d[\d,]*\.?\d*", cell))]
    scale = float(amount.scale)
    numbers = [number * scale for number in parse_numbers(plan.table.cursor, texts, plan.table.mark).values()]
    stated = [(odd.amount, _slack(odd.amount)) for odd in ends if odd.amount] + [(n, CENT / 2) for n in numbers if n]
    return next((value for value, slack in stated for total in whole if abs(value - total) <= slack), None)
