"""From the parts of a date ("last year", "October", "the 3rd") to its days."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from typing import Any

from storelens.dates.holidays import DAYS_OFF, holiday_period, known_holidays
from storelens.dates.period import MONTHS_IN, Grain, Period, add_months

# The names are those of vocabulary/language/dates.toml.
Parts = dict[str, Any]

_DAY = timedelta(1)
# Far enough to reach a 29 February.
_SEARCH = 9


@dataclass(frozen=True)
class Calendar:
    today: date
    week_start: int = 1
    fiscal_start: int = 1

    def unit(self, grain: str, offset: int = 0, day: date | None = None) -> Period:
        """The week, month, quarter or year of a day, or one so many before or after it."""
        day = day or self.today
        if grain == "day":
            return Period.of_day(day + timedelta(offset))
        if grain == "week":
            return Period.of_week(day + timedelta(7 * offset), self.week_start)
        size = MONTHS_IN.get(grain, 12)
        into = (day.month - (self.fiscal_start if grain in ("quarter", "fiscal_year") else 1)) % size
        return _months(add_months(day.replace(day=1), offset * size - into), size)

    def resolve(self, parts: Parts, *, after: date | None = None, before: date | None = None) -> Period | None:
        """A date that names no year, month or week is the latest that has begun, or the first to reach `after`."""
        if "fiscal" in parts and self.fiscal_start != 1:
            return None  # Some name such a year by its start, and some by its end.
        try:
            if anchor := next((name for name in parts if name in ANCHORS), None):
                whole = ANCHORS[anchor](self, parts[anchor])
                inner = self._narrowed(whole, parts)
                # "YTD October" runs from January.
                return (
                    Period(start=whole.start, end=inner.end)
                    if inner and inner != whole and "to_date" in parts
                    else inner
                )
            found = self._repeats(parts, after or before or self.today, 1 if after else -1)
            if after:
                return next((each for each in found if each.end >= after), None)
            if parts.keys() & {"months_to", "days_to"}:  # The year to 30 November is over, or all but.
                found = (each for each in found if each.end <= (before or self.today) + 7 * _DAY)
            return next((each for each in found if each.start <= (before or self.today)), None)
        except (ValueError, OverflowError):
            return None

    def _repeats(self, parts: Parts, day: date, step: int) -> Iterator[Period]:
        first = next(name for name in NARROWERS if name in parts)
        grain = parts["whole"] if first == "edge" else NARROWERS[first][0]
        for offset in range(-step, step * _SEARCH, step):
            if period := self._narrowed(self.unit(grain, offset, day), parts):
                yield period

    def _narrowed(self, period: Period | None, parts: Parts) -> Period | None:
        for name, (_, narrow) in NARROWERS.items():
            if period and name in parts:
                inner = narrow(self, period, parts[name], parts)
                period = inner if inner and (name in _MAY_OVERHANG or _inside(inner, period)) else None
        return period


@lru_cache(1024)
def _months(start: date, count: int) -> Period:
    units: dict[int, Grain] = {1: "month", 3: "quarter", 12: "year"}
    return Period(start=start, end=add_months(start, count) - _DAY, unit=units.get(count))


def _months_to(end: date, count: int) -> Period:
    start = add_months(end + _DAY, -count)
    return _months(start, count) if start.day == 1 else Period(start=start, end=end)


def _days(start: date, count: int) -> Period:
    return Period.of_day(start) if count == 1 else Period(start=start, end=start + timedelta(count - 1))


def _inside(inner: Period, outer: Period) -> bool:
    return inner.start in outer and inner.end in outer


def _holiday(_: Calendar, year: Period, holiday: str, parts: Parts) -> Period | None:
    rule = known_holidays()[holiday]
    # 大年初三 counts from the festival itself, and 国庆当天 is that one day.
    lunar_day = holiday == "spring_festival" and "nth_day" in parts and "days_off" not in parts
    run = rule.get("official") and ("days_off" in parts or (rule.get("long") and parts.get("whole") != "day"))
    if lunar_day and (first := holiday_period(holiday, year.start.year)):
        return _days(first.start, 15)
    days = holiday_period(holiday + DAYS_OFF if run else holiday, year.start.year)
    # 国庆七天 are seven, also in a year that had eight days off.
    return _days(days.start, parts["days_off"]) if days and 1 < parts.get("days_off", 0) < days.length else days


def _slice(period: Period, count: int, index: int) -> Period:
    """One of the halves or thirds of a month or a year; a year or a quarter has a month at each end."""
    if period.unit in ("year", "quarter"):
        size = 6 if count == 2 else 1
        return _months(add_months(period.start, 0 if index == 1 else MONTHS_IN[period.unit] - size), size)
    if period.unit != "month":
        raise ValueError("only a month or a year has halves and ends")
    start = period.start + timedelta(30 // count * (index - 1))
    return Period(start=start, end=period.end) if index == count else _days(start, 30 // count)


def _week(calendar: Calendar, period: Period, number: int, _: Parts) -> Period:
    if number == -1:
        return Period.ending(period.end, 7)
    if period.unit == "year":
        return Period.of_week(date.fromisocalendar(period.start.year, number, 4), calendar.week_start)
    return _days(period.start + timedelta(7 * (number - 1)), 7).until(period.end)


def _weekday(period: Period, weekday: int, parts: Parts, length: int = 1) -> Period | None:
    days = [day for day in period.days() if day.isoweekday() == weekday]
    nth = parts.get("nth", 1)
    return _days(days[nth - 1 if nth > 0 else nth], length) if 0 < abs(nth) <= len(days) else None


def _day(month: Period, day: int) -> Period | None:
    return Period.of_day(month.start.replace(day=day)) if day <= month.end.day else None


def _back(calendar: Calendar, months: int) -> Period:
    return Period(start=add_months(calendar.today, -months), end=calendar.today - _DAY)


def _relative(grain: str) -> Callable[[Calendar, int], Period]:
    return lambda calendar, offset: calendar.unit(grain, offset)


ANCHORS: dict[str, Callable[[Calendar, int], Period]] = {
    "year": lambda _, year: _months(date(year, 1, 1), 12),
    **{f"{grain}s": _relative(grain) for grain in ("year", "fiscal_year", "quarter", "month", "week", "day")},
    "today_last_year": lambda calendar, _: Period.of_day(add_months(calendar.today, -12)),
    "today_last_month": lambda calendar, _: Period.of_day(add_months(calendar.today, -1)),
    "week_last_year": lambda calendar, _: calendar.unit("week", -52),
    "workdays_back": lambda calendar, _: calendar.unit("day", {1: -3, 7: -2}.get(calendar.today.isoweekday(), -1)),
    "back_days": lambda calendar, count: _days(calendar.today - timedelta(count), count),
    "back_weeks": lambda calendar, count: Period.ending(calendar.today - _DAY, 7 * count),
    "back_months": _back,
    "back_quarters": lambda calendar, count: _back(calendar, 3 * count),
    "back_years": lambda calendar, count: _back(calendar, 12 * count),
    "full_months": lambda calendar, count: _months_to(calendar.unit("month", -1).end, count),
    "full_weeks": lambda calendar, count: Period.ending(calendar.unit("week", -1).end, 7 * count),
    "ahead_days": lambda calendar, count: _days(calendar.today + _DAY, count),
    "ahead_weeks": lambda calendar, count: _days(calendar.today + _DAY, 7 * count),
    "ahead_months": lambda calendar, count: Period(start=calendar.today + _DAY, end=add_months(calendar.today, count)),
}

# Coarse to fine: each names the unit that it lies in, and picks its days from that unit.
NARROWERS: dict[str, tuple[str, Callable[[Calendar, Period, Any, Parts], Period | None]]] = {
    "half": ("year", lambda _, year, half, __: _slice(year, 2, half)),
    "quarter": ("year", lambda on, year, n, _: on.unit("quarter", n - 1, year.start.replace(month=on.fiscal_start))),
    "season": ("year", lambda _, year, month, __: _months(year.start.replace(month=month), 3)),
    "summer_break": ("year", lambda _, year, __, ___: _months(year.start.replace(month=7), 2)),
    "holiday": ("year", _holiday),
    "month": ("year", lambda _, year, month, __: _months(year.start.replace(month=month), 1)),
    "first_quarters": ("year", lambda _, year, count, __: _months(year.start, 3 * count)),
    "first_months": ("year", lambda _, year, count, __: _months(year.start, count)),
    "last_months": ("year", lambda _, year, count, __: _months(add_months(year.end + _DAY, -count), count)),
    "nth_month": ("year", lambda _, period, n, __: _months(add_months(period.start, n - 1), 1)),
    "halved": ("year", lambda _, period, half, __: _slice(period, 2, half)),
    "half_month": ("month", lambda _, month, half, __: _slice(month, 2, half)),
    "third": ("month", lambda _, period, third, __: _slice(period, 3, third)),
    "edge": ("month", lambda _, period, third, __: _slice(period, 3, third)),
    "week": ("year", _week),
    "first_weeks": ("month", lambda _, period, count, __: _days(period.start, 7 * count)),
    "first_days": ("month", lambda _, period, count, __: _days(period.start, count)),
    "last_days": ("month", lambda _, period, count, __: Period.ending(period.end, count)),
    "nth_day": ("month", lambda _, period, n, __: _days(period.end if n < 0 else period.start + (n - 1) * _DAY, 1)),
    "day": ("month", lambda _, month, day, __: _day(month, day)),
    "weekday": ("week", lambda _, period, weekday, parts: _weekday(period, weekday, parts)),
    "weekend": ("week", lambda _, period, __, parts: _weekday(period, 6, parts, 2)),
    "workweek": ("week", lambda _, period, __, parts: _weekday(period, 1, parts, 5)),
    "days_before": ("week", lambda _, period, count, __: _days(period.start - count * _DAY, count)),
    "weeks_before": ("week", lambda _, period, count, __: _days(period.start - 7 * count * _DAY, 7 * count)),
    "days_after": ("week", lambda _, period, count, __: _days(period.end + _DAY, count)),
    "weeks_after": ("week", lambda _, period, count, __: _days(period.end + _DAY, 7 * count)),
    "week_of": ("week", lambda on, day, _, __: on.unit("week", 0, day.start)),
    "month_of": ("week", lambda on, day, _, __: on.unit("month", 0, day.start)),
    "days_to": ("week", lambda _, day, count, __: Period.ending(day.end, count)),
    "months_to": ("week", lambda _, day, count, __: _months_to(day.end, count)),
    "week_from": ("week", lambda _, day, __, ___: _days(day.start, 7)),
}
# These lie beside or around the day or holiday that they are counted from.
AROUND = (
    "days_before",
    "weeks_before",
    "days_after",
    "weeks_after",
    "week_of",
    "month_of",
    "week_from",
    "days_to",
    "months_to",
)
_MAY_OVERHANG = ("quarter", "season", "holiday", "week", "weekend", *AROUND)
