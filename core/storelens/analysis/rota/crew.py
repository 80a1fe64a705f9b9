"""Who works in each store, and how they have worked lately."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import date, timedelta
from statistics import mean, median

from storelens.analysis.rota.settings import Person, WorkingRules, load_rules, load_staffing
from storelens.analysis.rota.shifts import Shift, hours_of
from storelens.analysis.study import Study
from storelens.dates.period import Period

# Someone with no shift in a store's last four weeks has left.
_CURRENT_DAYS, _HISTORY_DAYS = 28, 91
_SHIFTS = """
SELECT store, day, staff, coalesce(role, ''), labour_hours::DOUBLE,
       coalesce(hourly_wage, labour_cost / nullif(labour_hours, 0))::DOUBLE,
       epoch(starts_at - day::TIMESTAMP) / 3600, epoch(ends_at - day::TIMESTAMP) / 3600
FROM shifts WHERE day < ? QUALIFY day > max(day) OVER (PARTITION BY store) - ? ORDER BY ALL"""


@dataclass(frozen=True)
class Worked:
    store: str
    day: date
    name: str | None
    role: str
    hours: float
    wage: float | None
    # Empty where the file has no clock times.
    shift: Shift


@dataclass(frozen=True)
class Member:
    person: Person
    # The ISO weekdays on which they worked in the latest week.
    usual_days: frozenset[int] = frozenset()
    usual_start: float = 12
    # Already worked in the month in which the week starts.
    overtime: float = 0
    # Their mean week lately.
    usual_hours: float = 0


def worked_shifts(study: Study, before: date) -> list[Worked]:
    """Each store's latest quarter."""
    if not study.catalog.snapshot.batches["shifts"]:
        return []
    return [
        Worked(store, day, name, role, hours or 0, wage, () if start is None or end is None else ((start, end),))
        for store, day, name, role, hours, wage, start, end in study.engine.select(_SHIFTS, [before, _HISTORY_DAYS])
    ]


def crews(study: Study, worked: list[Worked], week: Period) -> dict[str, list[Member]]:
    """By store. The manager's own entries stand in for what the shifts show of the same name."""
    rules, staffing = load_rules(study.workspace), load_staffing(study.workspace)
    last = {each.store: each.day for each in worked}
    by_name = defaultdict[str, list[Worked]](list)
    for each in worked:
        if each.name and (last[each.store] - each.day).days < _CURRENT_DAYS:
            by_name[each.name].append(each)
    members = defaultdict[str, dict[str, Member]](dict)
    for name, shifts in by_name.items():
        for store, own in _by_home_store(shifts).items():
            members[store][name] = _member(name, own, last[store], week, rules)
    for store, entered in staffing.stores.items():
        for person in entered.people:
            seen = members[store].get(person.name, Member(person))
            members[store][person.name] = replace(seen, person=person)
    return {
        store: sorted((each for each in crew.values() if not each.person.has_left), key=_order)
        for store, crew in members.items()
    }


def overtime_of(day_hours: list[float], rules: WorkingRules) -> float:
    """A week's hours beyond the day's or the week's limit, each counted once."""
    return max(sum(max(hours - rules.day_hours, 0) for hours in day_hours), sum(day_hours) - rules.week_hours)


def _order(member: Member) -> tuple[str, str]:
    return member.person.role, member.person.name


def _by_home_store(shifts: list[Worked]) -> dict[str, list[Worked]]:
    """Someone who helps out elsewhere has one home. A name that is often in two stores on one day is two people."""
    stores = Counter(each.store for each in shifts)
    store_days = {(each.store, each.day) for each in shifts}
    if len(store_days) - len({day for _, day in store_days}) > 2:
        return {store: [each for each in shifts if each.store == store] for store in stores}
    return {stores.most_common(1)[0][0]: shifts}


def _member(name: str, shifts: list[Worked], last: date, week: Period, rules: WorkingRules) -> Member:
    days = defaultdict[date, float](float)
    for each in shifts:
        days[each.day] += each.hours or hours_of(each.shift)
    weeks = defaultdict[int, list[float]](list)
    for day, hours in days.items():
        if day in Period.of_month(week.start):
            weeks[(day - week.start).days // 7].append(hours)
    wages = [each.wage for each in shifts if each.wage and each.wage > 0]
    person = Person(
        name=name,
        role=Counter(each.role for each in shifts).most_common(1)[0][0],
        wage=round(median(wages), 2) if wages else None,
        part_time=0 < mean(days.values()) <= rules.part_time_day_hours,
    )
    return Member(
        person,
        usual_days=frozenset(day.isoweekday() for day in days if day > last - timedelta(7)),
        usual_start=median([each.shift[0][0] for each in shifts if each.shift] or [12]),
        overtime=sum(overtime_of(hours, rules) for hours in weeks.values()),
        usual_hours=sum(days.values()) / max((last - min(days)).days + 1, 7) * 7,
    )
