"""What a day should have been, learned from the days around it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from math import cbrt, sqrt
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from storelens.dates.countries import CHINA, Country
from storelens.dates.holidays import DayType

Floats = NDArray[np.float64]

LEAST_DAYS = 14
_WEEKS_AROUND = 3
_MAD_TO_SIGMA = 1.4826
# A till whose days are all alike must not make every cent look odd.
_LEAST_SPREAD = 0.005
_SURE = 2.5
_OTHER_YEAR = 200


class History(NamedTuple):
    values: Mapping[date, float]
    # The days that the user has explained, from which nothing is learned.
    noted: Collection[date] = ()


@dataclass(frozen=True)
class Rhythm:
    """A local level times a weekday's factor, by medians, so that odd days do not bend it.

    Departures are measured on cube roots, where takings are close to normal and zero is still finite.
    """

    values: Mapping[date, float]
    _noted: Collection[date]
    # By week, and from Monday to Sunday.
    _levels: dict[int, float]
    _weekdays: list[float]
    # Whether enough of its days were ordinary ones with a level.
    known: bool
    spread: float
    country: Country

    @classmethod
    def of(cls, values: Mapping[date, float], noted: Collection[date] = (), country: Country = CHINA) -> "Rhythm":
        return cls.of_each([History(values, noted)], country)[0]

    @classmethod
    def of_each(cls, histories: Sequence[History], country: Country) -> list["Rhythm"]:
        """Fit them all at once, since a chain may have hundreds of stores."""
        first, weeks = _ordinary_weeks(histories, country)
        factors = np.nan_to_num(_medians((weeks / _positive(_levels(weeks))[..., None]).swapaxes(1, 2)), nan=1)
        levels = _levels(weeks / _positive(factors)[:, None])
        departures = _days(np.abs(np.cbrt(weeks / _positive(levels[..., None] * factors[:, None])) - 1))
        fitted, ordinary = ((~np.isnan(each)).sum(axis=1) for each in (departures, _days(weeks)))
        # The fitted medians lie on some of the days, which hides part of the spread in a short history.
        spreads = np.fmax(_MAD_TO_SIGMA * _medians(departures) * (1 + 12 / np.maximum(fitted, 1)), _LEAST_SPREAD)
        by_week = [dict(enumerate(each, first)) for each in np.nan_to_num(levels).tolist()]
        from_monday, known = np.roll(factors, -1, axis=1), fitted >= np.maximum(LEAST_DAYS, ordinary / 2)
        fits = zip(by_week, from_monday.tolist(), known.tolist(), spreads.tolist(), strict=True)
        return [cls(each.values, each.noted, *fit, country) for each, fit in zip(histories, fits, strict=True)]

    @property
    def mean_factor(self) -> float:
        return fmean(self._weekdays)

    def weekday_factor(self, day: date) -> float:
        return self._weekdays[day.weekday()]

    def usual(self, day: date) -> float:
        """The day as an ordinary one; zero where nothing near it is known."""
        return self._levels.get(_week(day), 0) * self.weekday_factor(day)

    def holiday_factor(self, day: date) -> float:
        """What this holiday did in other years, or else what other holidays did; 1 unless that is clear."""
        if not self.country.is_special(day):
            return 1
        holiday, kind = self._calendar(day)
        ratios = self._other_years(day)
        if not ratios and kind in ("holiday", "makeup"):
            alike = (
                days
                for (other, its_kind), days in self._special.items()
                if its_kind == kind and (other != holiday or not other)
            )
            ratios = [ratio for days in alike for each, ratio in days.items() if each != day]
        return self._if_clear(ratios)

    def _plausible(self, day: date) -> list[float]:
        """Every value that the calendar could account for. Not every store feels a holiday or a make-up day."""
        usual, level = self.usual(day), self._levels.get(_week(day), 0)
        like = {"holiday": (5, 6), "makeup": (0, 4)}.get(self.country.day_type(day), ())
        run = [ratio for each, ratio in self._same_holiday(day).items() if 0 < abs((each - day).days) < _OTHER_YEAR]
        ratios = [
            1,
            self.holiday_factor(day),
            self._if_clear(run),
            *(self._if_clear([each]) for each in self._other_years(day)),
        ]
        return [*(usual * ratio for ratio in ratios), *(level * self._weekdays[weekday] for weekday in like)]

    def _if_clear(self, ratios: list[float]) -> float:
        """Their median, or 1 where chance could have made it."""
        clear = ratios and abs(cbrt(median(ratios)) - 1) * sqrt(len(ratios)) > _SURE * self.spread
        return max(median(ratios), 0.01) if clear else 1

    def nearest_plausible(self, day: date) -> float | None:
        """None for a day that cannot be judged."""
        if not (self.known and day in self.values and (usual := self.usual(day)) > 0):
            return None
        if not self.country.is_special(day):
            return usual
        plausible = [each for each in self._plausible(day) if each > 0]
        return min(max(self.values[day], min(plausible)), max(plausible))

    def surprise(self, day: date) -> float:
        """In standard deviations."""
        expected = self.nearest_plausible(day)
        return (cbrt(self.values[day] / expected) - 1) / self.spread if expected else 0

    @cached_property
    def _special(self) -> dict[tuple[str | None, DayType], dict[date, float]]:
        """The days of each holiday, in times the usual."""
        special: dict[tuple[str | None, DayType], dict[date, float]] = {}
        for day in filter(self.country.is_special, self.values):
            if day not in self._noted and (usual := self.usual(day)) > 0:
                special.setdefault(self._calendar(day), {})[day] = self.values[day] / usual
        return special

    def _same_holiday(self, day: date) -> dict[date, float]:
        return self._special.get(self._calendar(day), {}) if self.country.holiday_on(day) else {}

    def _other_years(self, day: date) -> list[float]:
        return [ratio for each, ratio in self._same_holiday(day).items() if abs((each - day).days) > _OTHER_YEAR]

    def _calendar(self, day: date) -> tuple[str | None, DayType]:
        return self.country.holiday_on(day), self.country.day_type(day)


def _week(day: date) -> int:
    return day.toordinal() // 7


def _ordinary_weeks(histories: Sequence[History], country: Country) -> tuple[int, Floats]:
    """The first week's number, and the values by history, week and day from Sunday. Any other day is NaN."""
    days = set[date]().union(*(each.values for each in histories))
    first, last = _week(min(days, default=date.min)) - _WEEKS_AROUND, _week(max(days, default=date.min)) + _WEEKS_AROUND
    places = {day: day.toordinal() - 7 * first for day in days}
    weeks = np.full((len(histories), last - first + 1, 7), np.nan)
    for row, (values, noted) in zip(_days(weeks), histories, strict=True):
        row[[*map(places.__getitem__, values)]] = [*values.values()]
        row[[places[day] for day in noted if day in places]] = np.nan
    _days(weeks)[:, [places[day] for day in days if country.is_special(day)]] = np.nan
    return first, weeks


def _days(weeks: Floats) -> Floats:
    return weeks.reshape(len(weeks), 7 * weeks.shape[1])


def _levels(weeks: Floats) -> Floats:
    margin = np.full((len(weeks), 7 * _WEEKS_AROUND), np.nan)
    days = np.hstack([margin, _days(weeks), margin])
    return _medians(sliding_window_view(days, 7 * (1 + 2 * _WEEKS_AROUND), axis=1)[:, ::7])


def _medians(rows: Floats) -> Floats:
    """Of each row's known values. Many times faster than `np.nanmedian`, and silent on a row without any."""
    ordered, known = np.sort(rows), (~np.isnan(rows)).sum(axis=-1, keepdims=True)
    low, high = (np.take_along_axis(ordered, place, -1)[..., 0] for place in ((known - 1) // 2, known // 2))
    middle: Floats = (low + high) / 2
    return middle


def _positive(values: Floats) -> Floats:
    return np.where(values > 0, values, np.nan)
