"""Account for the rows that are not plain data: totals, footnotes and unreadable ones."""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from storelens.ingest.choices import Inquiry, Message
from storelens.ingest.rows.plan import UNSEEN, Fault, Plan
from storelens.ingest.rows.totals import Odd, adding_up, is_stale_total, odd_rows, own_total
from storelens.ingest.sources import limits
from storelens.ingest.tables.finding import is_plain_header
from storelens.ingest.tables.table import is_moment
from storelens.ingest.vocabulary import says

_QUOTED = 60


class UnseenValuesError(Exception):
    """Rows beyond the sample call for another reading. The table's grid now holds their values."""


class Skipped(NamedTuple):
    row: int
    reason: Message
    # Its store and day. The day is None where it cannot be read.
    place: tuple[str | None, date | None] = (None, None)


@dataclass
class Review:
    skipped: list[Skipped] = field(default_factory=list)
    # Rows that looked like totals, and are not.
    cleared: list[int] = field(default_factory=list)
    total_rows: int = 0
    # The file's own total, where it has one that agrees with its rows.
    own_total: float | None = None
    # The amounts of all its rows of totals, among which a store's own may be.
    subtotals: frozenset[float] = frozenset()


def review_rows(plan: Plan, inquiry: Inquiry) -> Review:
    *rows, end = odd_rows(plan)
    _report_unseen(plan, rows)
    limits.check_count(len(rows), limits.ODD_ROWS, "importing.too_many_odd")
    rows = [replace(odd, labelled=True) if is_stale_total(odd, end) else odd for odd in rows]
    summing = adding_up(rows, end)
    totals = [odd for odd in rows if odd.labelled or odd.row in summing]
    subtotals = frozenset(odd.amount for odd in totals if odd.amount)
    review, asides, late = Review(total_rows=len(totals), subtotals=subtotals), [], 0.0
    for odd in rows:
        if odd.labelled or odd.row in summing or _is_aside(plan, odd, odd.count < end.count, inquiry):
            asides.append(odd)
        else:
            late += odd.amount or 0
            _record(plan, odd, review)
    review.own_total = own_total(plan, asides, (*(value + late for value in end.sums), *end.sums))
    wrong = [
        odd for odd in totals if odd.amount and odd.row not in summing and not says("not_a_sum", " ".join(odd.cells))
    ]
    if wrong and review.own_total is None:
        inquiry.confirm("total", row=wrong[-1].row, stated=wrong[-1].amount)
    return review


def _report_unseen(plan: Plan, rows: list[Odd]) -> None:
    unseen = [odd for odd in rows if odd.fault is not None and plan.faults[odd.fault].reason == UNSEEN]
    if unseen:
        places = {fault.column.header: plan.table.own_columns.index(fault.column) for fault in plan.watched}
        plan.table.grid.late = {
            header: list(dict.fromkeys(odd.cells[place] for odd in unseen if not odd.labelled))
            for header, place in places.items()
        }
        raise UnseenValuesError


def _is_aside(plan: Plan, odd: Odd, has_rows_below: bool, inquiry: Inquiry) -> bool:
    """Whether it is a header, heading or footnote, which is neither data nor a loss."""
    if odd.fault is None:
        return False
    if plan.table.repeats_header(odd.cells):
        return True
    if is_plain_header(odd.cells):
        if has_rows_below:
            inquiry.confirm("second_table", row=odd.row)
        return True
    fault, filled = plan.faults[odd.fault], [cell for cell in odd.cells if cell]
    if odd.amount is None and len(filled) < 2:
        return not any(map(is_moment, filled))
    if fault.reason not in ("no_date", "bad_date"):
        return False
    figures = [cell for cell in filled if re.search(r"\d", cell)]
    remark = odd.amount is None and (len(figures) < 2 or re.search(r"[:：](\D|$|\d{4})", filled[0]))
    # A summary under its own header begins with the count of the rows.
    counted = (
        not has_rows_below and fault.column.shape == "date" and re.fullmatch(r"\d+(\.0)?", _value(plan, odd, fault))
    )
    return bool(remark or counted)


def _record(plan: Plan, odd: Odd, review: Review) -> None:
    if odd.fault is None:
        review.cleared.append(odd.row)
    elif (fault := plan.faults[odd.fault]).reason != "other_kind":
        values = {"column": fault.column.header, "value": _value(plan, odd, fault)[:_QUOTED]}
        review.skipped.append(Skipped(odd.row, Message(f"skip_{fault.reason}", values), odd.place))


def _value(plan: Plan, odd: Odd, fault: Fault) -> str:
    """The cell to blame. In a wide table that is the first of the figures that is no number."""
    columns = plan.table.own_columns
    if not fault.column.virtual:
        return odd.cells[columns.index(fault.column)]
    spread = (
        cell for column, cell in zip(columns, odd.cells, strict=True) if column.role in ("spread", "day", "month")
    )
    return next((cell for cell in spread if re.search(r"[^\d.,-]", cell)), "")
