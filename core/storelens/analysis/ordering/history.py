"""A store's past use of things and its forecast trade, as the matrices that the forecast of use takes."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

import numpy as np

from storelens.analysis.forecast.errors import NoForecastError
from storelens.analysis.forecast.model import Floats
from storelens.analysis.forecast.outlook import outlooks
from storelens.analysis.forecast.series import LEAST_DAYS
from storelens.analysis.ordering.demand import Demand, Flags, Trade, forecast_use, with_festival
from storelens.analysis.study import Study
from storelens.dates.holidays import holiday_period
from storelens.dates.period import Period
from storelens.metrics.parameters import Parameters
from storelens.metrics.query import Filter, Query

# Gives the SQL of the `units` and `revenue` of each `product` and `day`.
Source = Callable[[Study, Period, Parameters], str]

HISTORY_DAYS = 112
# Beyond this gap since the last sale, lists are made as of that sale.
_STALE_DAYS = 14
_FESTIVAL_REACH, _BASELINE_DAYS = 7, 28
# A normal error's standard deviation is this many times its mean size. Without a back-test, the error is a guess.
DEVIATIONS, _GUESSED_ERROR = 1.25, 0.2


@dataclass(frozen=True)
class Sold:
    """By name: the units on each day of a period, and the revenue of a unit."""

    period: Period
    units: dict[str, Floats]
    prices: dict[str, float]

    def matrix(self, names: Sequence[str]) -> Floats:
        nothing = np.zeros(self.period.length)
        return np.array([self.units.get(name, nothing) for name in names]).reshape(len(names), self.period.length)


def planning_day(study: Study) -> date:
    """Today; or the day after the last sale of a past period, or of data that has stopped."""
    period, stores = study.query.period, study.named_stores(study.query)
    sales = study.catalog.coverage("sales").span(stores, study.today)
    if sales and not period.holiday and period.end < sales.end and (study.today - period.end).days > 1:
        return period.end + timedelta(1)
    return sales.end + timedelta(1) if sales and (study.today - sales.end).days > _STALE_DAYS else study.today


class StoreHistory:
    """The weeks up to a store's last whole day of sales before `today`."""

    def __init__(self, study: Study, store: str, today: date, source: Source) -> None:
        filters = (Filter(dimension="store", values=(store,)),)
        self.past = Period.ending(today - timedelta(1), HISTORY_DAYS)
        self.study = replace(study.about(Query(metrics=("revenue",), period=self.past, filters=filters)), today=today)
        self._source = source
        self._revenue = self._daily_revenue(self.past)
        self.last_sale = max(self._revenue, default=None)

    @cached_property
    def sold(self) -> Sold:
        return self.sold_in(self.past, self._source)

    def sold_in(self, period: Period, source: Source) -> Sold:
        parameters = Parameters()
        sql = f"""SELECT product, list(day - DATE '{period.start}'), list(units::DOUBLE),
                         (sum(revenue) / sum(units))::DOUBLE
                  FROM {source(self.study, period, parameters)}
                  WHERE units > 0 AND product IS NOT NULL GROUP BY ALL"""
        rows = self.study.catalog.snapshot.fetch(sql, parameters.values)
        units = {name: np.bincount(days, each, period.length).astype(float) for name, days, each, _ in rows}
        return Sold(period, units, {name: price for name, *_, price in rows if price})

    def demand(self, names: Sequence[str], use: Floats, ran_out: Flags, until: date) -> Demand:
        """For each day after the last sale. The matrices have a column for each day of `past`."""
        assert self.last_sale, "a store without sales has no demand to forecast"
        days = sorted(self._revenue)
        past = Trade(days, np.array([self._revenue[day] for day in days]))
        coming, error = self._trade(Period(start=self.last_sale + timedelta(1), end=until))
        traded = [(day - self.past.start).days for day in days]
        demand = forecast_use(use[:, traded], ran_out[:, traded], past, coming, error, self.study.country)
        for shift, near in _festival_shifts(coming.days, self.study.country.festivals()).items():
            demand = self._with_festival(demand, names, coming, shift, near)
        return demand

    def revenue_by_day(self) -> Floats:
        return np.array([self._revenue.get(day, 0) for day in self.past.days()])

    def _trade(self, period: Period) -> tuple[Trade, float]:
        days = list(period.days())
        try:
            forecast = outlooks(self.study, self.study.query.replace(period=period))[()].forecast
        except NoForecastError:
            if period.length > HISTORY_DAYS or self.study.catalog.grain in ("week", "month"):
                raise
            return Trade(days, np.array([self._usual(day) for day in days])), _GUESSED_ERROR
        return Trade(days, np.array([max(forecast.days[day].value, 0) for day in days])), DEVIATIONS * (
            forecast.error or 0
        )

    def _usual(self, day: date) -> float:
        """For a store too new for the forecast: the mean of that weekday, or of all days."""
        latest = sorted(self._revenue)[-LEAST_DAYS:]
        alike = [each for each in latest if each.weekday() == day.weekday()]
        return float(np.mean([self._revenue[each] for each in (alike if len(alike) > 1 else latest)]))

    def _with_festival(
        self, demand: Demand, names: Sequence[str], coming: Trade, shift: timedelta, near: list[date]
    ) -> Demand:
        then = Period(start=coming.days[0] - shift - timedelta(_BASELINE_DAYS), end=coming.days[-1] - shift)
        revenue = self._daily_revenue(then)
        if sum(day < coming.days[0] - shift for day in revenue) < _BASELINE_DAYS / 2:
            return demand
        use = self.sold_in(then, self._source).matrix(names)
        is_festive = np.array([day in near and day - shift in revenue for day in coming.days]) & (coming.revenue > 0)
        return with_festival(demand, use[:, _BASELINE_DAYS:], use[:, :_BASELINE_DAYS], is_festive)

    def _daily_revenue(self, period: Period) -> dict[date, float]:
        rows = self.study.rows(self.study.query.replace(period=period, group_by=("day",)))
        return {date.fromisoformat(row["day"]): row["revenue"] for row in rows if (row["revenue"] or 0) > 0}


def _festival_shifts(days: Sequence[date], names: Sequence[str]) -> dict[timedelta, list[date]]:
    """The days near a festival, by how long ago the same day of last year's was."""
    years = range(days[0].year, days[-1].year + 2)
    pairs = ((holiday_period(name, year), holiday_period(name, year - 1)) for name in names for year in years)
    festivals = {now.start: now.start - then.start for now, then in pairs if now and then}
    shifts = defaultdict[timedelta, list[date]](list)
    for day in days:
        nearest = min(festivals, key=lambda festival: abs(festival - day))
        if abs((nearest - day).days) <= _FESTIVAL_REACH:
            shifts[festivals[nearest]].append(day)
    return shifts
