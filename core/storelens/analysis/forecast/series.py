"""Forecast one daily series, closed days included."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from storelens.analysis.forecast.days import Day, Openings
from storelens.analysis.forecast.errors import NoForecastError
from storelens.analysis.forecast.festivals import Rush, rushes
from storelens.analysis.forecast.model import Prediction, predict
from storelens.dates.countries import CHINA, Country
from storelens.dates.period import Period

# The model learns from a year and two months; closures are looked for two years back.
_LEARNING_DAYS, HISTORY_DAYS = 420, 740
LEAST_DAYS, LONGEST_LEAD = 28, 100
# How far a festival's rush may differ from last year's.
_RUSH_DOUBT = 0.3


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value + other.value, self.low + other.low, self.high + other.high)


@dataclass(frozen=True)
class Forecast:
    days: dict[date, Estimate]
    total: Estimate
    closed: list[date]
    error: float | None
    # The earlier rushes that coming days are expected to repeat.
    rushes: list[Rush]


def forecast_series(
    history: Mapping[date, float],
    period: Period,
    notes: Mapping[date, str],
    closures: Collection[date] = (),
    country: Country = CHINA,
) -> Forecast:
    """`history` has a value for each day on which the store traded, and `period` lies after it."""
    past = _learning_days(history, period)
    openings = Openings(history, country)
    closed = [day for day in period.days() if day in closures or openings.will_close(day)]
    days = dict.fromkeys(period.days(), nothing := Estimate(0, 0, 0))
    if not (future := [day for day in days if day not in closed]):
        return Forecast(days, nothing, closed, None, [])
    rushed = rushes(history, future, country)
    calm = {day: history[day] / (rushed[day].factor if day in rushed else 1) for day in past}
    # Not every store feels the official holidays. The back-test decides, and a tie goes to the calendar.
    views = (
        _predict(describe, calm, future, notes, rushed) for describe in (partial(Day.official, country), Day.plain)
    )
    ahead = min(views, key=lambda view: round(view.error, 4))
    days |= zip(future, map(Estimate, ahead.values, ahead.lows, ahead.highs), strict=True)
    total = Estimate(sum(ahead.values), ahead.total_low, ahead.total_high) if len(future) > 1 else days[future[0]]
    repeated = {day: rushed[day] for day in future if day in rushed}
    for day, rush in repeated.items():
        more = days[day].value * (rush.factor - 1)
        extra = Estimate(more, more * (1 - _RUSH_DOUBT), more * (1 + _RUSH_DOUBT))
        days[day], total = days[day] + extra, total + extra
    return Forecast(days, total, closed, ahead.error, list(repeated.values()))


def _predict(
    describe: Callable[[date, str | None], Day],
    history: Mapping[date, float],
    future: list[date],
    notes: Mapping[date, str],
    rushed: Collection[date],
) -> Prediction:
    def described(day: date) -> Day:
        """A rush is all of its day's holiday effect."""
        return (Day.plain if day in rushed else describe)(day, notes.get(day))

    return predict(list(map(described, history)), list(history.values()), list(map(described, future)))


def _learning_days(history: Mapping[date, float], period: Period) -> list[date]:
    last = max(history, default=period.start)
    past = sorted(day for day in history if day > last - timedelta(_LEARNING_DAYS))
    if len(past) < LEAST_DAYS:
        raise NoForecastError("forecast.too_little", days=len(past), least=LEAST_DAYS)
    # Further ahead than the history is long, no back-test could say how wrong a forecast may be.
    if (period.end - last).days > (reach := min(LONGEST_LEAD, len(past) + 3)):
        raise NoForecastError("forecast.too_far", last=last.isoformat(), days=reach)
    return past
