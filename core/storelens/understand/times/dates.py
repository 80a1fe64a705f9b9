"""A date or a range as it was said, with the days that it means."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from storelens.dates.period import Period
from storelens.understand.times.calendar import Calendar, Parts
from storelens.understand.times.parts import (
    WEEKDAY_PARTS,
    chain_of,
    is_anchored,
)

_WEEKDAYS = {"weekend": (6, 7), "workweek": (1, 2, 3, 4, 5)}


@dataclass(frozen=True)
class When:
    """The value of a period token. There is no period for a date that does not exist, such as 30 February."""

    period: Period | None
    parts: Parts = field(default_factory=dict)
    # The end of a range.
    until: Parts | None = None

    @property
    def step(self) -> str:
        """The unit in which it was counted, as in "the last three months"."""
        counted = (name for name in self.parts if name.startswith(("back_", "first_", "full_")))
        return next((name.partition("_")[2].removesuffix("s") for name in counted), "")

    @property
    def tags(self) -> set[str]:
        """What the grammar's patterns may ask of it."""
        marks = {
            "weekdays": self.weekdays,
            "workweek": "workweek" in self.parts,
            "holiday": "holiday" in self.parts,
            "counted": self.parts.keys() & {"first", "last"},
            "rolling": self.step,
            "range": self.parts and self.until,
            "last_unit": self.parts in ({"years": -1}, {"months": -1}, {"weeks": -1}),
        }
        return {tag for tag, holds in marks.items() if holds}

    @property
    def weekdays(self) -> tuple[int, ...]:
        """For 周末 or 周一到周五 with no week named, which beside another period are a filter."""
        if len(self.parts) != 1 or len(self.until or self.parts) != 1:
            return ()
        if "weekday" not in self.parts:
            return () if self.until else _WEEKDAYS.get(next(iter(self.parts)), ())
        first, last = self.parts["weekday"], (self.until or self.parts).get("weekday")
        return tuple((first - 1 + step) % 7 + 1 for step in range((last - first) % 7 + 1)) if last else ()


def when_of(calendar: Calendar, parts: Parts, until: Parts | None = None, after: date | None = None) -> When:
    """With `after`, a date that names no year is the coming one."""
    start = calendar.resolve(parts, after=after)
    if start and "past" in parts and start.end >= calendar.today:
        start = calendar.resolve(parts, before=start.start - timedelta(1))
    if start is None or until is None:
        return When(start, parts, until)
    if _leads(until, parts):
        end = calendar.resolve(until, after=after)
        start = end and calendar.resolve(parts, before=end.end)
    else:
        end = calendar.resolve(until, after=start.start)
    if not (start and end and start.start <= end.end):
        return When(None, parts, until)
    # 这周到今天 is still this week, which decides what it is compared with.
    begun = end.end in start and start.unit != "day" and end.end >= calendar.today - timedelta(1)
    return When(Period(start=start.start, end=end.end, unit=start.unit if begun else None), parts, until)


def _leads(right: Parts, left: Parts) -> bool:
    """Whether the right end says more: in "4 to 22 January 1995", the left follows from it."""
    if is_anchored(left):
        return False
    return is_anchored(right) or (chain_of(left)[0] in ("day", *WEEKDAY_PARTS) and len(chain_of(right)) > 1)
