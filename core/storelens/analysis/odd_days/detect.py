"""Finds each store's odd days, and tells a closure from a missing import."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product
from typing import NamedTuple

from storelens.analysis.day_notes import DayNote, DayNotes
from storelens.analysis.odd_days.rhythm import History, Rhythm
from storelens.analysis.study import Study
from storelens.answers.parts import Anomaly
from storelens.dates.countries import Country
from storelens.dates.period import Period
from storelens.facts.partial_days import partial_days
from storelens.metrics.coverage import Coverage
from storelens.metrics.dimensions import STORE_DIMENSIONS
from storelens.metrics.query import Query
from storelens.metrics.result import Row

# In standard deviations. A few dear items make a high day by chance more often than anything makes a low one.
_LOW, _HIGH, _HINT = -4.05, 4.25, 2
_LEAST_DEPARTURE = 0.15
# A year back shows what each holiday does; a large chain makes do with less, to stay quick.
_HISTORY, _SHORT_HISTORY, _AFTER, _MANY_STORES = 385, 84, 28, 30
# A store that is idle on more of its days than this, or of one weekday, is idle by habit.
_OFTEN_IDLE, _WEEKLY_IDLE = 0.05, 0.3
_SILENT_DAYS = 31
NEVER_ZERO = ("revenue", "orders", "units", "visitors", "gross_profit")


@dataclass(frozen=True)
class OddDay:
    anomaly: Anomaly
    note: DayNote | None = None

    @property
    def effect(self) -> float:
        return (self.anomaly.value or 0) - (self.anomaly.expected or 0)


class Rhythms(NamedTuple):
    """By store: in the query's first metric, and for revenue also in the number sold."""

    own: dict[str, Rhythm]
    counts: dict[str, Rhythm]


def find_odd_days(study: Study, query: Query, baseline: Period | None = None) -> list[OddDay]:
    """Those of the query's period, and of an earlier one if it is given."""
    return odd_days_of(study, query, rhythms(study, query), baseline)


def rhythms(study: Study, query: Query) -> Rhythms:
    """There are none in weekly or monthly totals."""
    if study.catalog.grain in ("week", "month"):
        return Rhythms({}, {})
    metric, window = query.metric_ids[0], history_window(study, query)
    count = "units" if study.catalog.available("units") else "orders"
    metrics = (metric, count) if metric == "revenue" else (metric,)
    rows = study.rows(Query(metrics=metrics, period=window, filters=query.filters, group_by=("store", "day")))
    own, *counts = (_fitted(study, query.replace(metrics=(name,)), rows) for name in metrics)
    return Rhythms(own, counts[0] if counts else {})


def traded(study: Study, query: Query) -> list[Row]:
    """The rows of a query by day, less the closed days that some tills export as zeros."""
    return _traded(query, study.rows(query))


def history_window(study: Study, query: Query) -> Period:
    few = len(study.stores(query)) <= _MANY_STORES
    start = query.period.start - timedelta(_HISTORY if few else _SHORT_HISTORY)
    return Period(start=start, end=max(min(query.period.end + timedelta(_AFTER), study.today), start))


def odd_days_of(study: Study, query: Query, by_store: Rhythms, baseline: Period | None = None) -> list[OddDay]:
    # Today's takings are still coming in.
    span = study.catalog.coverage_of(query.metric_ids[0]).span(until=study.today - timedelta(1))
    periods = [each.until(span.end) for each in (baseline, query.period) if each and span and each.start <= span.end]
    found: set[OddDay] = set()
    for (store, rhythm), period in product(by_store.own.items(), periods):
        study.job.check()
        notes = DayNotes(study.workspace).by_day(period, store)
        idle = _idle_days(study, query, store, rhythm, period, notes)
        anomalies = [*_departures(store, rhythm, by_store.counts.get(store), period), *idle]
        found.update(OddDay(anomaly, notes.get(anomaly.date)) for anomaly in anomalies)
    if span and any(odd.anomaly.kind == "drop" for odd in found):
        # A day that was imported at noon has not dropped.
        partial = partial_days(study.engine.facts, span.end)
        found = {
            odd for odd in found if odd.anomaly.kind != "drop" or (odd.anomaly.store, odd.anomaly.date) not in partial
        }
    return sorted(found, key=lambda odd: (odd.anomaly.date, odd.anomaly.store))


def _fitted(study: Study, query: Query, rows: list[Row]) -> dict[str, Rhythm]:
    metric, window, notes = query.metric_ids[0], history_window(study, query), DayNotes(study.workspace)
    values: dict[str, dict[date, float]] = defaultdict(dict)
    days = {day.isoformat(): day for day in window.days()}
    for row in _traded(query, rows):
        values[row["store"]][days[row["day"]]] = row[metric]
    histories = [
        History(_with_zeros(study, query, store, own), notes.by_day(window, store)) for store, own in values.items()
    ]
    return dict(zip(values, Rhythm.of_each(histories, study.country), strict=True))


def _traded(query: Query, rows: list[Row]) -> list[Row]:
    metric, keeps_zeros = query.metric_ids[0], not _zero_is_closed(query)
    return [row for row in rows if row[metric] or (keeps_zeros and row[metric] == 0)]


def _zero_is_closed(query: Query) -> bool:
    return query.metric_ids[0] in NEVER_ZERO and not query.filters_but(*STORE_DIMENSIONS)


def _with_zeros(study: Study, query: Query, store: str, values: dict[date, float]) -> dict[date, float]:
    """A day on which the store traded but sold none of the asked product is a zero, not a gap."""
    if not (query.filters_but(*STORE_DIMENSIONS) and study.metric(query.metric_ids[0]).additive):
        return values
    since_first = Period(start=min(values), end=history_window(study, query).end)
    return dict.fromkeys(study.catalog.coverage_of(query.metric_ids[0]).days(since_first, [store]), 0.0) | values


def _departures(store: str, rhythm: Rhythm, count: Rhythm | None, period: Period) -> Iterator[Anomaly]:
    """Counts vary less than takings, so in a small store they show an odd day that its takings only hint at."""
    for day in period.days():
        expected = rhythm.nearest_plausible(day)
        if expected is None or abs((value := rhythm.values[day]) / expected - 1) <= _LEAST_DEPARTURE:
            continue
        surprise = rhythm.surprise(day)
        if count and abs(surprise) > _HINT and (second := count.surprise(day)) * surprise > 0:
            surprise = max(surprise, second, key=abs)
        # A festival's crowd needs no explaining.
        festive = rhythm.country.is_special(day) and rhythm.country.day_type(day) != "makeup"
        if surprise < _LOW or (surprise > _HIGH and not festive):
            kind = "spike" if surprise > 0 else "drop"
            yield Anomaly(date=day, store=store, kind=kind, value=value, expected=round(expected, 4))


def _idle_days(
    study: Study, query: Query, store: str, rhythm: Rhythm, period: Period, notes: dict[date, DayNote]
) -> Iterator[Anomaly]:
    if _zero_is_closed(query) and all(day in rhythm.values for day in period.days()):
        return
    coverage, window = study.catalog.coverage_of(query.metric_ids[0]), history_window(study, query)
    open_days = set(rhythm.values if _zero_is_closed(query) else coverage.days(window, [store]))
    if not open_days:
        return
    silent = (coverage.span(until=study.today) or window).end - max(open_days) > timedelta(_SILENT_DAYS)
    life = Period(start=min(open_days), end=max(open_days) if silent else max(period.end, *open_days))
    for day in _unusually_idle(life, open_days, study.country):
        if day in period:
            kind = _idle_kind(study, coverage, store, day, notes.get(day))
            yield Anomaly(date=day, store=store, kind=kind, expected=round(rhythm.usual(day), 4) or None)


def _unusually_idle(life: Period, open_days: set[date], country: Country) -> list[date]:
    idle = [day for day in life.days() if day not in open_days]
    # A run of idle days is one event, however long.
    starts = [day for day in idle if day - timedelta(1) in open_days]
    weeks = life.length / 7
    days_off = {
        weekday
        for weekday in range(7)
        if sum(day.weekday() == weekday for day in idle) > max(2 * _WEEKLY_IDLE * weeks, 1)
        or sum(day.weekday() == weekday for day in starts) > max(_WEEKLY_IDLE * weeks, 2)
    }
    unexplained = sum(day.weekday() not in days_off and not country.is_special(day) for day in starts)
    if unexplained > max(_OFTEN_IDLE * life.length, 3):
        return []
    return [day for day in idle if day.weekday() not in days_off]


def _idle_kind(study: Study, coverage: Coverage, store: str, day: date, note: DayNote | None) -> str:
    if (note and note.kind == "closed") or (store, day) in study.catalog.snapshot.closed:
        return "closed"
    one_day, door = Period.of_day(day), study.catalog.coverage("traffic")
    if coverage.days(one_day, [store]):
        return "closed"
    if coverage is door:
        return "missing" if study.catalog.coverage("sales").days(one_day, [store]) else "closed"
    counted = door.span([store])
    if counted and day in counted:
        query = Query(metrics=("visitors",), period=one_day, group_by=("store",))
        return "missing" if any(row["store"] == store and row["visitors"] for row in study.rows(query)) else "closed"
    if study.country.day_type(day) == "holiday":
        return "closed"
    # Alone among trading stores, and back afterwards: it was shut. Otherwise a file has yet to come.
    span = coverage.span([store])
    return "closed" if coverage.days(one_day) and span and day < span.end else "missing"
