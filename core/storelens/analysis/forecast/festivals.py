"""Festivals on which a store sells several times the usual. The model would take such a day for a freak."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from math import cbrt

from storelens.analysis.forecast.days import Day
from storelens.analysis.odd_days.rhythm import Rhythm
from storelens.dates.countries import CHINA, Country
from storelens.dates.holidays import holiday_period, known_holidays

# Days from the festival, the nearest first. People buy ahead of it.
_OFFSETS = (0, -1, 1, -2, -3)
# A rush is this many times the usual, and this many standard deviations above it.
_LEAST_LIFT, _SURE = 1.8, 4


@dataclass(frozen=True)
class Rush:
    festival: str
    day: date
    # In times the usual.
    lift: float
    # Likewise for the day that it stands for. The extra trade is the same on any weekday.
    factor: float


def rushes(history: Mapping[date, float], coming: Iterable[date], country: Country) -> dict[date, Rush]:
    """Those of the history, and for each coming day the latest one at the same distance from the same festival."""
    rhythm, coming = Rhythm.of(history, (), country), set(coming)
    occasions = list(_occasions(country, min(history).year, max([*coming, *history]).year))
    found: dict[date, Rush] = {}
    latest: dict[tuple[str, int], Rush] = {}
    for day, festival, offset in occasions:
        if day in history and day not in found and (usual := rhythm.usual(day)) > 0:
            latest.pop((festival, offset), None)
            if _is_rush(rhythm, day):
                found[day] = latest[festival, offset] = Rush(festival, day, history[day] / usual, history[day] / usual)
    for day, festival, offset in occasions:
        if day in coming and (rush := latest.get((festival, offset))):
            shift = rhythm.weekday_factor(rush.day) / (rhythm.weekday_factor(day) or 1)
            found.setdefault(day, replace(rush, factor=1 + (rush.lift - 1) * shift))
    return found


def _is_rush(rhythm: Rhythm, day: date) -> bool:
    """A day off that trades like a Saturday is none."""
    like = day + timedelta(Day.official(rhythm.country, day).weekday - day.isoweekday())
    lift = rhythm.values[day] / max(rhythm.usual(day), rhythm.usual(like))
    return lift >= _LEAST_LIFT and cbrt(lift) - 1 > _SURE * rhythm.spread


def _occasions(country: Country, first_year: int, last_year: int) -> Iterator[tuple[date, str, int]]:
    """A day near two festivals comes first with the nearer one."""
    years = range(first_year, last_year + 2)
    # In China even a quiet date, such as the start of autumn, may bring a rush.
    names = list(known_holidays()) if country is CHINA else country.festivals()
    days = [(each.start, name) for name in names for year in years if (each := holiday_period(name, year))]
    return ((day + timedelta(offset), name, offset) for offset in _OFFSETS for day, name in days)
