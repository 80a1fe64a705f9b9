"""When an order placed today arrives, and when the one after it will."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta
from itertools import count, pairwise

from storelens.analysis.ordering.settings import SupplierTerms
from storelens.analysis.stock.shelves import Supply
from storelens.analysis.study import Study
from storelens.dates.period import Period
from storelens.metrics.coverage import Stores

_LEAST_DELIVERIES, _LONGEST_CYCLE, _MOST_FIXED_DAYS = 4, 14, 3


def usual_weekdays(deliveries: Collection[date]) -> frozenset[int]:
    """The few weekdays on which a supplier has always come, each at least three times; else none."""
    weekdays = [day.isoweekday() for day in deliveries]
    is_fixed = len(set(weekdays)) <= _MOST_FIXED_DAYS and all(weekdays.count(each) >= 3 for each in weekdays)
    return frozenset(weekdays if is_fixed else ())


def purchases_lag(study: Study, stores: Stores, today: date) -> bool:
    """Whether sales have gone on for longer after the last known delivery than deliveries have ever paused."""
    sold, bought = (study.catalog.coverage(kind) for kind in ("sales", "purchases"))
    if not ((sales := sold.span(stores, today)) and (known := bought.span(stores, today))):
        return False
    days = bought.days(Period.ending(known.end, 4 * _LONGEST_CYCLE), stores)
    return len(days) >= _LEAST_DELIVERIES and sales.end - known.end > max(b - a for a, b in pairwise(days))


def next_deliveries(
    today: date, terms: SupplierTerms, supply: Supply, deliveries: Sequence[date], shelf_life: int
) -> tuple[date, date]:
    """`deliveries` are the item's earlier ones, in order. What spoils is ordered again before it does."""
    gaps = sorted((later - day).days for day, later in pairwise(deliveries))
    # The short gaps show how often it can be had; a long one is an order that was not needed.
    learned = min(gaps[len(gaps) // 4], _LONGEST_CYCLE) if len(deliveries) >= _LEAST_DELIVERIES else None
    cycle = terms.order_days or min(learned or (1 if terms.weekdays else supply.order_days), shelf_life)
    lead = terms.lead_days
    if lead is None:
        lead = min(supply.lead_days, 1) if learned and learned <= supply.lead_days else supply.lead_days
    arrives = _first_delivery(today + timedelta(lead), terms)
    return arrives, _first_delivery(arrives + timedelta(cycle), terms)


def _first_delivery(earliest: date, terms: SupplierTerms) -> date:
    days = (earliest + timedelta(offset) for offset in count())
    return next(filter(terms.delivers_on, days))
