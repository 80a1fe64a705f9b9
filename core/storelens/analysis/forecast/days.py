"""What the calendar says of a day, and on which coming days a store will be shut."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

from storelens.dates.countries import Country
from storelens.dates.holidays import DAYS_OFF, holiday_period

_FRIDAY, _SATURDAY = 5, 6
_WEEKS_OF_HABIT = 6


@dataclass(frozen=True)
class Day:
    on: date
    # The weekday that it trades like: a day off like a Saturday, a make-up workday like a Friday.
    weekday: int
    kind: str | None = None
    holiday: str | None = None
    note: str | None = None

    @classmethod
    def plain(cls, day: date, note: str | None) -> Self:
        return cls(day, day.isoweekday(), note=note)

    @classmethod
    def official(cls, country: Country, day: date, note: str | None = None) -> Self:
        weekday, kind, holiday = day.isoweekday(), country.day_type(day), country.holiday_on(day)
        if kind == "makeup":
            return cls(day, _FRIDAY, kind, holiday, note)
        if kind == "holiday" and weekday < _SATURDAY:
            return cls(day, _SATURDAY, kind, holiday, note)
        return cls(day, weekday, None, holiday, note)


class Openings:
    """Learns a store's closures from the days on which it traded."""

    def __init__(self, open_days: Collection[date], country: Country) -> None:
        self._country = country
        self._open, self._first, self._last = open_days, min(open_days), max(open_days)

    def will_close(self, day: date) -> bool:
        return self._closes_weekly(day) or self._closes_yearly(day) or self._closed_last_holiday(day)

    def _was_closed(self, day: date) -> bool:
        return self._first < day < self._last and day not in self._open

    def _closes_weekly(self, day: date) -> bool:
        latest = self._last - timedelta((self._last - day).days % 7)
        recent = [latest - timedelta(weeks=weeks) for weeks in range(_WEEKS_OF_HABIT)]
        seen = [each for each in recent if each >= self._first]
        return sum(map(self._was_closed, seen)) > 0.7 * len(seen)

    def _closes_yearly(self, day: date) -> bool:
        """Two years running, since a single closed day may be a power cut or a missing import."""
        if (day.month, day.day) == (2, 29):
            return False
        return all(self._was_closed(day.replace(year=day.year - years)) for years in (1, 2))

    def _closed_last_holiday(self, day: date) -> bool:
        festival = (self._country.holiday_on(day) or "").removesuffix(DAYS_OFF)
        if not festival or self._country.day_type(day) != "holiday":
            return False
        now, then = holiday_period(festival, day.year), holiday_period(festival, day.year - 1)
        if not (now and then):
            return False
        same_day = then.start + (day - now.start)
        return self._was_closed(same_day) and not self._closes_weekly(same_day)
