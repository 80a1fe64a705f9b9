"""One store's rota, with what it costs, where it falls short and which rules it breaks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from storelens.analysis.rota.crew import Member, overtime_of
from storelens.analysis.rota.demand import ANYONE, Need, Standard
from storelens.analysis.rota.settings import Person, WorkingRules
from storelens.analysis.rota.shifts import Shift, Shifts, hours_of, share_of_hour

# Shares of the week's need: what whole shifts may leave uncovered, and what may lack anybody to cover it.
_ODD_HOURS, _UNFILLED_HOURS = 0.08, 0.03


@dataclass(frozen=True)
class Rota:
    store: str
    days: tuple[date, ...]
    crew: tuple[Member, ...]
    shifts: Shifts
    # By role.
    need: dict[str, Need]
    revenue: float
    standard: Standard
    rules: WorkingRules
    is_edited: bool = False
    # Those of its days that have a holiday's pay.
    holidays: tuple[date, ...] = ()

    def shifts_of(self, person: Person) -> tuple[Shift, ...]:
        return self.shifts.get(person.name, ((),) * len(self.days))

    def hours(self, person: Person) -> float:
        return sum(map(hours_of, self.shifts_of(person)))

    def pay(self, person: Person) -> float | None:
        """A holiday's hours, and those of a missed rest day, have their own rate and are no overtime as well."""
        if person.wage is None:
            return None
        rules, hours = self.rules, dict(zip(self.days, map(hours_of, self.shifts_of(person)), strict=True))
        holiday = sum(each for day, each in hours.items() if day in self.holidays)
        others = [each for day, each in hours.items() if each and day not in self.holidays]
        allowed = len(self.days) - rules.rest_days
        ordinary, rest_day = others[:allowed], sum(others[allowed:])
        extra = 0 if person.part_time else overtime_of(ordinary, rules) * (rules.overtime_pay - 1)
        paid = sum(ordinary) + extra + rest_day * rules.rest_day_pay + holiday * rules.holiday_pay
        return round(person.wage * paid, 2)

    @property
    def total_hours(self) -> float:
        return sum(self.hours(each.person) for each in self.crew)

    @property
    def cost(self) -> float | None:
        """None while someone who works has no wage."""
        paid = [self.pay(each.person) for each in self.crew if self.hours(each.person)]
        return None if None in paid else sum(each or 0 for each in paid)

    @cached_property
    def balance(self) -> dict[tuple[str, date, int], float]:
        """Heads on less heads needed, by role, day and hour. What a role has to spare goes to `ANYONE`."""
        found: dict[tuple[str, date, int], float] = {}
        for (day, hour), odd in self.need[ANYONE].items():
            spare = defaultdict[str, float](float)
            for person in (each.person for each in self.crew):
                spare[person.role] += share_of_hour(self.shifts_of(person)[self.days.index(day)], hour)
            for role in (each for each in self.need if each != ANYONE):
                spare[role] -= self.need[role][day, hour]
                found[role, day, hour] = min(spare[role], 0)
            found[ANYONE, day, hour] = sum(max(each, 0) for each in spare.values()) - odd
        return found

    @property
    def hours_short(self) -> float:
        return -sum(min(each, 0) for each in self.balance.values())

    @property
    def is_short(self) -> bool:
        """Whether an hour has nobody at all, or the gaps are more than the odd hour that no whole shift would fit."""
        needed, present = Counter[tuple[date, int]](), defaultdict[tuple[date, int], float](float)
        for (role, day, hour), spare in self.balance.items():
            needed[day, hour] += self.need[role][day, hour]
            present[day, hour] += self.need[role][day, hour] + spare
        gaps = [(slot, -spare) for slot, spare in self.balance.items() if spare < 0]
        lacking = sum(short for slot, short in gaps if self.is_edited or not self._could_fill(*slot))
        tolerated = _ODD_HOURS if self.is_edited else _UNFILLED_HOURS
        return lacking > tolerated * needed.total() or not all(present.values())

    def _could_fill(self, role: str, day: date, hour: int) -> bool:
        """Whether someone who is off at that hour has room for another shift."""
        rules = self.rules
        for person in (each.person for each in self.crew if role in (ANYONE, each.person.role)):
            week = self.shifts_of(person)
            shift, limit = week[self.days.index(day)], rules.hours_for(person)
            has_day = hours_of(shift) < rules.day_hours if shift else week.count(()) > rules.rest_days
            is_free = person.is_free(day) and person.earliest <= hour < person.latest and not share_of_hour(shift, hour)
            if is_free and has_day and self.hours(person) + rules.shortest_shift <= limit:
                return True
        return False

    def breaches(self) -> Iterator[tuple[Person, str]]:
        """Each person with the name of a rule that their week breaks."""
        rules = self.rules
        for member in self.crew:
            person = member.person
            worked = {day: shift for day, shift in zip(self.days, self.shifts_of(person), strict=True) if shift}
            hours = [hours_of(shift) for shift in worked.values()]
            overtime = overtime_of(hours, rules)
            broken = {
                "long_day": max(hours, default=0) > rules.day_hours + rules.day_overtime,
                "no_rest": len(hours) > len(self.days) - rules.rest_days,
                "overtime": overtime > 0 and overtime + member.overtime > rules.month_overtime,
                "part_time": person.part_time
                and sum(hours) > min(rules.part_time_week_hours, rules.part_time_day_hours * len(hours)),
                "unavailable": any(
                    not person.is_free(day) or shift[0][0] < person.earliest or shift[-1][1] > person.latest
                    for day, shift in worked.items()
                ),
                "few_hours": sum(hours) < person.least_hours,
            }
            yield from ((person, rule) for rule, holds in broken.items() if holds)
