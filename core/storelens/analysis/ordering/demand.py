"""Forecast the daily use of many items at once, as shares of their store's trade.

One item's sales are too noisy to show a holiday or a season, but the store's are not. Matrices have a row for each
item and a column for each day.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from storelens.analysis.forecast.days import Day
from storelens.analysis.forecast.model import Floats
from storelens.dates.countries import CHINA, Country

Flags = NDArray[np.bool_]

# The back-test picks one of these for each item: how fast the past is forgotten, in days.
_HALF_LIVES = (28, 10, 4)
# An item is taken not to follow the store's trade only where that errs this much less.
_CLEARLY_BETTER = 0.8
# A run of days without a sale is a stock-out once its chance is below e to the minus this.
_IMPROBABLE = 7
# How far an item's share of the trade is expected to differ at weekends, and between weekdays beyond that.
_WEEKEND_SPREAD, _WEEKDAY_SPREAD = 0.12, 0.05
_IS_WEEKEND = np.array([0, 0, 0, 0, 0, 1, 1])
# A holiday says little about the ordinary days after it.
_HOLIDAY_WEIGHT = 0.2
_FESTIVAL_SIGMAS, _FESTIVAL_DOUBT, _MOST_GROWTH = 3, 0.25, 2
_WARM_UP, _RECENT_DAYS, _ERRORS_KEPT = 7, 28, 0.99
_TINY = 1e-9


@dataclass(frozen=True)
class Trade:
    """A store's revenue on some days, in order. A day on which it is shut has none."""

    days: Sequence[date]
    revenue: Floats


@dataclass(frozen=True)
class Demand:
    mean: Floats
    variance: Floats
    # Each item's mean over the last four weeks on which it could be had.
    recent: Floats


def forecast_use(
    use: Floats, ran_out: Flags, past: Trade, coming: Trade, trade_error: float, country: Country = CHINA
) -> Demand:
    """`past` has only days of trade, and `ran_out` marks those that ended with an empty shelf.

    `trade_error` is the relative standard deviation of `coming`.
    """
    usable = _usable(use, past.revenue, ran_out[:, -1])
    weights = usable * np.array([_HOLIDAY_WEIGHT if country.holiday_on(day) else 1 for day in past.days])
    then, ahead = ([Day.official(country, day).weekday - 1 for day in each.days] for each in (past, coming))

    def fitted(driver: Floats, next_driver: Floats) -> tuple[Floats, Floats]:
        tilts = _tilts(use, weights, driver, _IS_WEEKEND[then].tolist(), _WEEKEND_SPREAD)[:, _IS_WEEKEND]
        tilts *= _tilts(use, weights, driver * tilts[:, then], then, _WEEKDAY_SPREAD)
        rate, spread = _smoothed(use, ran_out & (use > 0), weights, driver * tilts[:, then])
        return rate[:, None] * next_driver * tilts[:, ahead], spread

    following, spread = fitted(past.revenue, coming.revenue)
    flat, flat_spread = fitted(np.ones(len(then)), np.sign(coming.revenue))
    is_flat = flat_spread < _CLEARLY_BETTER * spread - _TINY
    mean = np.where(is_flat[:, None], flat, following)
    variance = np.where(is_flat, flat_spread, spread)[:, None] * mean + (~is_flat[:, None] * trade_error * mean) ** 2
    latest = usable & (usable[:, ::-1].cumsum(axis=1)[:, ::-1] <= _RECENT_DAYS)
    return Demand(mean, variance, (use * latest).sum(axis=1) / np.maximum(latest.sum(axis=1), 1))


def with_festival(demand: Demand, use: Floats, before: Floats, is_festive: Flags) -> Demand:
    """Repeat what an item did at last year's festival, where that was beyond chance and the forecast misses it.

    `use` is last year's for each coming day, and `before` that of the whole weeks which led up to them.
    """
    weeks, level = before.reshape(len(before), -1, 7), before.mean(axis=1, keepdims=True)
    usual = weeks.mean(axis=1)[:, np.arange(use.shape[1]) % 7]
    spread = weeks.var(axis=1, ddof=1).mean(axis=1, keepdims=True) / np.maximum(level, _TINY)
    # What sells only at the festival has no growth to go by.
    repeated = use * np.where(level > 0, np.minimum(demand.recent[:, None] / np.maximum(level, _TINY), _MOST_GROWTH), 1)
    was_unusual = (use - usual) ** 2 > _FESTIVAL_SIGMAS**2 * spread * np.maximum(use, usual)
    is_missed = (repeated - demand.mean) ** 2 > _FESTIVAL_SIGMAS**2 * demand.variance
    repeats = is_festive & was_unusual & is_missed
    variance = np.where(repeats, (_FESTIVAL_DOUBT * repeated) ** 2, demand.variance)
    return Demand(np.where(repeats, repeated, demand.mean), variance, demand.recent)


def _usable(use: Floats, trade: Floats, is_out: Flags) -> Flags:
    """The days that show demand: not a run without sales that chance cannot explain, as before a launch.

    Days without a sale up to the last are a stock-out only if the shelf is empty; otherwise demand has stopped.
    """
    sold = use > 0
    started = sold.cumsum(axis=1) > 0
    days = np.maximum(started.sum(axis=1, keepdims=True), 1)
    mean = use.sum(axis=1, keepdims=True) / days
    variance = (started * (use - mean) ** 2).sum(axis=1, keepdims=True) / days
    # In sales a day, were each of one size, which makes kilograms and pieces alike.
    events = mean**2 / np.maximum(variance, _TINY)
    reached = np.cumsum(trade) / float(trade.mean())
    before = np.maximum.accumulate(np.where(sold, reached, 0), axis=1)
    after = np.minimum.accumulate(np.where(sold, reached - trade / trade.mean(), reached[-1])[:, ::-1], axis=1)[:, ::-1]
    is_improbable = ~sold & (events * (after - before) >= _IMPROBABLE)
    is_trailing = sold[:, ::-1].cumsum(axis=1)[:, ::-1] == 0
    usable: Flags = ~is_improbable | (is_trailing & ~is_out[:, None])
    return usable


def _smoothed(use: Floats, ran_out: Flags, weights: Floats, exposure: Floats) -> tuple[Floats, Floats]:
    """Return each item's use for a unit of exposure, and its variance for a unit of use, as a back-test found it.

    A day that ran out shows only a floor under its demand. Taken at face value it would lower the next order, which
    would run out in turn, so it counts as what a normal demand above that floor comes to on average.
    """
    keep = 0.5 ** (1 / np.array(_HALF_LIVES))[:, None]
    used, exposed, errors = (np.zeros((len(_HALF_LIVES), len(use))) for _ in range(3))
    seen, tested = np.zeros(len(use)), np.zeros(len(use))
    for day in range(use.shape[1]):
        weight, expected = weights[:, day], exposure[:, day] * used / np.maximum(exposed, _TINY)
        variance = np.where(tested > 0, errors / np.maximum(tested, _TINY) * expected, 0)
        miss = use[:, day] - expected
        # An approximation of the inverse Mills ratio, exact at zero and in both tails.
        above = (miss + np.sqrt(miss**2 + variance * 8 / np.pi)) / 2
        is_floor, counts = ran_out[:, day] & (tested > 0), weight * (seen >= _WARM_UP)
        squared = np.where(is_floor, np.maximum(variance + miss * above, above**2), miss**2)
        demand = np.where(is_floor, expected + above, use[:, day])
        errors, tested = _ERRORS_KEPT * errors + counts * squared, _ERRORS_KEPT * tested + counts * demand.mean(axis=0)
        fading, seen = keep**weight, seen + weight
        used, exposed = fading * used + weight * demand, fading * exposed + weight * exposure[:, day]
    best, items = errors.argmin(axis=0), np.arange(len(use))
    rate = used[best, items] / np.maximum(exposed[best, items], _TINY)
    # Too new for a back-test, an item is taken to vary by a third.
    return rate, np.where(tested > 0, errors[best, items] / np.maximum(tested, _TINY), rate * exposure.mean(axis=1) / 9)


def _tilts(use: Floats, weights: Floats, driver: Floats, kinds: list[int], spread: float) -> Floats:
    """Each item's share on each kind of day over its share on all, drawn towards 1 as far as noise could explain it."""
    on = np.eye(7)[kinds]
    share = (weights * use).sum(axis=1, keepdims=True) / np.maximum(
        (weights * driver).sum(axis=1, keepdims=True), _TINY
    )
    used, expected = (weights * use) @ on, (weights * share * driver) @ on
    fitted = share * driver * (used / np.maximum(expected, _TINY))[:, kinds]
    noise = (weights * (use - fitted) ** 2).sum(axis=1, keepdims=True) / np.maximum(
        used.sum(axis=1, keepdims=True), _TINY
    )
    prior = noise / spread**2 + _TINY
    tilts: Floats = (used + prior) / (expected + prior)
    return tilts
