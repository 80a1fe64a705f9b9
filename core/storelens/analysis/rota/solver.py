"""The shifts that best cover a store's need, within the working rules.

Choosing a shift for each person would make a huge program full of equal solutions. So it chooses how long each
person works on each day, and how many of each shift there are; the two are then paired by their usual starts.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import lru_cache

from storelens.analysis.forecast.errors import NoForecastError
from storelens.analysis.rota.crew import Member
from storelens.analysis.rota.demand import ANYONE, Need
from storelens.analysis.rota.program import Program
from storelens.analysis.rota.settings import WorkingRules
from storelens.analysis.rota.shifts import Shift, Shifts, hours_of, share_of_hour

# What each costs the draft: an hour short, an hour to spare, an hour of overtime, and an hour promised and not given.
_SHORT, _SPARE, _OVERTIME, _UNKEPT = 6, 4, 3, 20
# Likewise a shift, a split one, a day that was off last week, an hour's wage at the crew's highest, and an hour
# below a fair share.
_SHIFT, _SPLIT, _NEW_DAY, _WAGE, _UNFAIR = 0.3, 0.6, 0.3, 0.1, 0.5
# An hour in which a role has nobody on, though others may stand in for it.
_ABSENT = 1
_FAIR_SHARE = 0.85
_SHORTEST_PART, _BREAKS = 3, (2, 3, 4)
# A month touches six weeks at most, so a sixth of its overtime in each keeps within it.
_WEEKS_IN_MONTH = 6

# The shifts that people can swap: a role, a day, the hours between which they can work, and a length.
_Slot = tuple[str, date, int, int, int]


def solve(crew: Sequence[Member], need: Mapping[str, Need], days: Sequence[date], rules: WorkingRules) -> Shifts:
    """`need` is by role, and each role's has the same hours."""
    heads = tuple((role, tuple(own.items())) for role, own in need.items())
    return dict(_solve(tuple(crew), heads, tuple(days), rules))


def week_overtime(rules: WorkingRules) -> int:
    """The most that a draft gives anyone."""
    return rules.month_overtime // _WEEKS_IN_MONTH


@lru_cache(maxsize=256)
def _solve(
    crew: tuple[Member, ...],
    heads: tuple[tuple[str, tuple[tuple[tuple[date, int], int], ...]], ...],
    days: tuple[date, ...],
    rules: WorkingRules,
) -> Shifts:
    program, by_role = Program(), {role: dict(own) for role, own in heads}
    need = {slot: sum(own[slot] for own in by_role.values()) for slot in by_role[ANYONE]}
    open_hours = {day: hours for day in days if (hours := [hour for each, hour in need if each == day])}
    workers = defaultdict[_Slot, dict[int, Member]](dict)
    load = min(sum(need.values()) / sum(rules.hours_for(each.person) for each in crew), 1)
    top_wage = max(each.person.wage or 0 for each in crew) or 1
    for member in crew:
        for slot, variable in _add_member(program, member, open_hours, rules, load, top_wage).items():
            workers[slot][variable] = member
    shifts = {
        slot: _add_shifts(program, slot, list(able), open_hours[slot[1]], rules) for slot, able in workers.items()
    }
    _add_cover(program, by_role, shifts)
    if (values := program.solve()) is None:
        raise NoForecastError("rota.unsolved")
    given: dict[tuple[str, date], Shift] = {}
    for slot, able in workers.items():
        working = sorted((each for at, each in able.items() if values[at]), key=lambda each: each.usual_start)
        chosen = sorted(shift for at, shift in shifts[slot].items() for _ in range(values[at]))
        given |= {(each.person.name, slot[1]): shift for each, shift in zip(working, chosen, strict=True)}
    return {each.person.name: tuple(given.get((each.person.name, day), ()) for day in days) for each in crew}


def _add_member(
    program: Program, member: Member, open_hours: dict[date, list[int]], rules: WorkingRules, load: float, top: float
) -> dict[_Slot, int]:
    """A variable for each length that they could work on each day, under their own limits."""
    person = member.person
    options: dict[_Slot, int] = {}
    overtime = min(week_overtime(rules), max(int(rules.month_overtime - member.overtime), 0))
    overtime *= not person.part_time
    longest = rules.day_hours + min(rules.day_overtime, overtime)
    shortest = min(rules.shortest_shift, rules.part_time_day_hours if person.part_time else rules.day_hours)
    for day, hours in open_hours.items():
        first, last = max(person.earliest, min(hours)), min(person.latest, max(hours) + 1)
        if not person.is_free(day) or first >= last:
            continue
        cost = _SHIFT + _NEW_DAY * bool(member.usual_days and day.isoweekday() not in member.usual_days)
        lengths = range(min(shortest, last - first), min(longest, last - first) + 1)
        today = {
            (person.role, day, first, last, length): program.variable(
                cost + _WAGE * length * (person.wage or top) / top, 1, whole=True
            )
            for length in lengths
        }
        program.constrain(dict.fromkeys(today.values(), 1), most=1)
        options |= today
    worked = {variable: slot[-1] for slot, variable in options.items()}
    extra = program.variable(_OVERTIME, overtime)
    program.constrain(dict.fromkeys(worked, 1), most=7 - rules.rest_days)
    program.constrain(worked | {extra: -1}, most=rules.hours_for(person))
    program.constrain(
        {at: hours - rules.day_hours for at, hours in worked.items() if hours > rules.day_hours} | {extra: -1}, most=0
    )
    if person.part_time:
        program.constrain({at: hours - rules.part_time_day_hours for at, hours in worked.items()}, most=0)
    program.constrain(worked | {program.variable(_UNFAIR): 1}, least=int(_FAIR_SHARE * load * rules.hours_for(person)))
    if person.least_hours:
        program.constrain(worked | {program.variable(_UNKEPT): 1}, least=person.least_hours)
    return options


def _add_shifts(
    program: Program, slot: _Slot, workers: list[int], open_hours: list[int], rules: WorkingRules
) -> dict[int, Shift]:
    """As many shifts of the slot as people who work it. An hour in which the store is shut is one to spare."""
    shifts = {}
    for shift in _patterns(slot, rules):
        idle = hours_of(shift) - sum(share_of_hour(shift, hour) for hour in open_hours)
        shifts[program.variable(_SPLIT * (len(shift) > 1) + _SPARE * idle, len(workers), whole=True)] = shift
    program.constrain(dict.fromkeys(shifts, 1) | dict.fromkeys(workers, -1), 0, 0)
    return shifts


def _patterns(slot: _Slot, rules: WorkingRules) -> Iterator[Shift]:
    *_, first, last, length = slot
    for start in range(first, last - length + 1):
        yield ((start, start + length),)
        if rules.split_shifts and 2 * _SHORTEST_PART <= length <= rules.day_hours:
            for pause in (each for each in _BREAKS if start + length + each <= last):
                for part in range(_SHORTEST_PART, length - _SHORTEST_PART + 1):
                    yield ((start, start + part), (start + part + pause, start + length + pause))


def _add_cover(program: Program, need: dict[str, Need], shifts: dict[_Slot, dict[int, Shift]]) -> None:
    """Those whom their own role does not need count towards `ANYONE`."""
    present = defaultdict[tuple[str, date, int], dict[int, float]](dict)
    for (role, day, *_), options in shifts.items():
        for variable, shift in options.items():
            for start, end in shift:
                for hour in range(int(start), int(end)):
                    present[role, day, hour][variable] = 1
    roles = sorted({role for role, *_ in shifts} | need.keys())
    for (day, hour), odd in need[ANYONE].items():
        anyone = dict(present[ANYONE, day, hour])
        for role in (each for each in roles if each != ANYONE):
            if heads := need.get(role, {}).get((day, hour)):
                spare = program.variable(0)
                program.constrain(present[role, day, hour] | _misses(program, heads) | {spare: -1}, heads, heads)
                anyone[spare] = 1
            else:
                anyone |= present[role, day, hour]
                if odd and sum(own[day, hour] for own in need.values()) > 1:
                    program.constrain(present[role, day, hour] | {program.variable(_ABSENT, 1): 1}, least=1)
        is_all = odd == sum(own[day, hour] for own in need.values())
        misses = _misses(program, odd) if is_all else {program.variable(_SHORT, odd): 1.0}
        program.constrain(anyone | misses | {program.variable(_SPARE): -1}, odd, odd)


def _misses(program: Program, heads: int) -> dict[int, float]:
    """An hour with nobody at all is worse than one that is a head short."""
    return {program.variable(_SHORT, max(heads - 1, 0)): 1, program.variable(2 * _SHORT, min(heads, 1)): 1}
