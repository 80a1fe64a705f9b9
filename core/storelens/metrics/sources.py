"""Rows that no table holds as they are. A measure names one as its `source`, and aggregates its columns."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from storelens.metrics import shelves, usage
from storelens.metrics.dimensions import CALENDAR_DIMENSIONS, STORE_DIMENSIONS
from storelens.metrics.errors import UnavailableError
from storelens.metrics.parameters import Parameters
from storelens.metrics.query import PART
from storelens.metrics.result import Gap
from storelens.metrics.selection import Selection


def _voids(sales: Selection, parameters: Parameters) -> str:
    source = sales.source(["order_key", "revenue"], parameters, voided=True)
    return f"SELECT {', '.join([*sales.keys(), 'order_key AS voided_order', 'revenue'])} {source}"


def _visits(sales: Selection, parameters: Parameters) -> str:
    """Each day with a sale, as the days from it to the end of the period."""
    days_ago = f"{parameters.bind(sales.period.end)}::DATE - day AS days_ago"
    return f"SELECT {', '.join([*sales.keys(), days_ago])} {_sold(sales, parameters)}"


def _payouts(bills: Selection, parameters: Parameters) -> str:
    """The bills, each on the day on which it is paid out."""
    read = bills.catalog.rows("bills").select([*dict.fromkeys(["day", "payout_day", "settled", *bills.key_columns()])])
    rows = f"SELECT * REPLACE (payout_day AS day) FROM ({read})"
    return f"SELECT {', '.join([*bills.keys(), 'settled'])} FROM ({rows}) WHERE {bills.condition(parameters)}"


def _calendar(sales: Selection, parameters: Parameters) -> str:
    """Each day since the opening, for each store if they are told apart, and whether nothing was sold on it."""
    places = [name for name in sales.group_by if name in STORE_DIMENSIONS]
    if others := [name for name in sales.group_by if name not in (*places, *CALENDAR_DIMENSIONS, "weekday", PART)]:
        raise UnavailableError(Gap("no_level", "idle_days", level=others[0]))
    span, on_days = sales.catalog.span() or sales.period, sales.only(*CALENDAR_DIMENSIONS, "weekday")
    stores = sales.only(*STORE_DIMENSIONS, group_by=tuple(places))
    ever = replace(stores, timeframe=replace(sales.timeframe, period=span, aligned=()))
    opened = f"SELECT {', '.join([*places, 'min(day) AS opened'])} {_sold(ever, parameters)} GROUP BY ALL"
    days = f"SELECT DATE '{sales.period.start}' + range::INTEGER AS day FROM range({sales.period.length})"
    keys = ", ".join([*places, "day"])
    return f"""SELECT {", ".join([*sales.keys(), "sold IS NULL AS idle"])}
  FROM ({opened}) CROSS JOIN ({days})
  LEFT JOIN (SELECT DISTINCT {keys}, sold {_sold(sales, parameters)}) USING ({keys})
  WHERE day BETWEEN opened AND DATE '{span.end}' AND {on_days.condition(parameters)}
  {"AND sold IS NULL" if "day" in sales.group_by else ""}"""


def _sold(sales: Selection, parameters: Parameters) -> str:
    return f"{sales.source(['sold'], parameters, sales.rollup(['sold', 'day']))} AND sold"


# Each gives a SELECT of the selection's keys, under their names, and of the columns that its measures read.
SOURCES: dict[str, Callable[[Selection, Parameters], str]] = {
    "voids": _voids, "visits": _visits, "calendar": _calendar, "shelves": shelves.shelf_rows,
    "recipes": usage.recipe_rows, "counts": usage.counted_rows, "variances": usage.variance_rows, "payouts": _payouts,
}  # fmt: skip
# What a source's rows leave out of a selection, for the metric named. One may raise `UnavailableError`.
SOURCE_GAPS: dict[str, Callable[[Selection, str], Iterator[Gap]]] = {
    "recipes": usage.recipe_gaps, "counts": usage.counted_gaps, "variances": usage.variance_gaps,
    "shelves": shelves.shelf_gaps,
}  # fmt: skip
