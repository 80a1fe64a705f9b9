"""How much of a change the calendar made, and whether what is left is more than noise."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from math import sqrt
from statistics import fmean

from storelens.analysis.day_notes import DayNotes
from storelens.analysis.diagnosis.contrast import Contrast, Side
from storelens.analysis.diagnosis.factors import Split
from storelens.analysis.odd_days.detect import history_window, traded
from storelens.analysis.odd_days.rhythm import Rhythm
from storelens.analysis.study import Study
from storelens.dates.period import Period
from storelens.metrics.query import Query

# Chance goes this many standard deviations less than one time in a hundred, even with the spread estimated.
_REAL = 3.1
# Expenses are spread evenly over the days, so only the gross part of profit has a rhythm.
_DAILY = {"net_profit": "gross_profit", "net_margin": "gross_margin"}
_NO_RHYTHM = ("stock", "stock_value", "target", "expenses", "customers")


@dataclass(frozen=True)
class Calendar:
    split: Split
    # None where there is too little history to tell.
    is_noise: bool | None
    # How far a day usually departs from what is expected of it, as a fraction.
    swing: float = 0


def calendar_of(study: Study, contrast: Contrast) -> Calendar:
    metric = _DAILY.get(contrast.metric, contrast.metric)
    if metric in _NO_RHYTHM or study.catalog.grain in ("week", "month"):
        return Calendar({}, None)
    before, after = contrast.before, contrast.after
    later = _rhythm(study, metric, after, before.query.period)
    earlier = _rhythm(study, metric, before, before.query.period) if contrast.is_gap else later
    if not (earlier.known and later.known and _traded(earlier, before) and _traded(later, after)):
        return Calendar({}, None)
    summed = study.metric(contrast.metric).additive and metric == contrast.metric and not contrast.is_gap
    split = _split(study, contrast, later) if summed else {}
    spent = contrast.has("expenses") and metric != contrast.metric and _expenses_moved(contrast)
    return Calendar(
        split, not spent and abs(_surprise(study, (earlier, before), (later, after))) < _REAL, 3 * later.spread
    )


def _rhythm(study: Study, metric: str, side: Side, baseline: Period) -> Rhythm:
    window = history_window(study, side.query)
    window = Period(start=min(window.start, baseline.start), end=max(window.end, baseline.end))
    query = Query(metrics=(metric,), period=window, filters=side.query.filters, group_by=("day",))
    values = {date.fromisoformat(row["day"]): row[metric] for row in traded(study, query)}
    return Rhythm.of(values, _noted(study, side, window), study.country)


def _noted(study: Study, side: Side, period: Period) -> set[date]:
    """One store's note does not set a day aside for a whole chain."""
    stores = set(study.stores(side.query))
    notes = (note for note in DayNotes(study.workspace).between(period) if not note.store or stores == {note.store})
    return {day for note in notes for day in note.period.days()}


def _traded(rhythm: Rhythm, side: Side) -> list[date]:
    return [day for day in side.query.period.days() if day in rhythm.values]


def _unnoted(study: Study, rhythm: Rhythm, side: Side) -> list[date]:
    days, noted = _traded(rhythm, side), _noted(study, side, side.query.period)
    kept = [day for day in days if day not in noted]
    return kept if 3 * len(kept) >= len(days) else days


def _weight(rhythm: Rhythm, days: Iterable[date]) -> float:
    return sum(rhythm.weekday_factor(day) * rhythm.holiday_factor(day) for day in days)


def _level(rhythm: Rhythm, days: list[date]) -> float:
    """The figure of an ordinary day."""
    return sum(rhythm.values[day] for day in days) / (_weight(rhythm, days) or 1)


def _split(study: Study, contrast: Contrast, rhythm: Rhythm) -> Split:
    """Turns the earlier figure into the later one a step at a time."""
    sides, start = (contrast.before, contrast.after), contrast.values(contrast.metric)[0]
    measures: dict[str, Callable[[Side], float]] = {
        "days": lambda side: side.query.period.length,
        "idle": lambda side: len(_traded(rhythm, side)),
        "weekends": lambda side: sum(map(rhythm.weekday_factor, _traded(rhythm, side))),
        "holidays": lambda side: _weight(rhythm, _traded(rhythm, side)),
        "noted": lambda side: (
            sum(rhythm.values[day] for day in _traded(rhythm, side))
            / (_level(rhythm, _unnoted(study, rhythm, side)) or 1)
        ),
    }
    split, reached = {}, start
    for name, measure in measures.items():
        earlier, later = map(measure, sides)
        if earlier > 0 and abs(step := start * later / earlier - reached) > 1e-6 * abs(start):
            split[name], reached = step, reached + step
    return split and split | {"like_for_like": contrast.change - sum(split.values())}


def _surprise(study: Study, *sides: tuple[Rhythm, Side]) -> float:
    levels, variance = [], 0.0
    for rhythm, side in sides:
        days = _unnoted(study, rhythm, side)
        levels.append(_level(rhythm, days) * rhythm.mean_factor)
        # A relative departure is three times that of its cube root.
        variance += (3 * rhythm.spread) ** 2 / len(days)
    return (levels[1] - levels[0]) / (abs(fmean(levels)) or 1) / sqrt(variance)


def _expenses_moved(contrast: Contrast) -> bool:
    before, after = contrast.values("expenses")
    return abs(after - before) > 0.1 * max(before, after)
