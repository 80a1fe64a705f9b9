"""How many people of each role a store needs in each hour of a week."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil, floor
from typing import Literal

import numpy as np

from storelens.analysis.forecast.days import Day
from storelens.analysis.forecast.model import Floats
from storelens.analysis.rota.crew import Member, Worked
from storelens.analysis.rota.settings import StoreStaffing, WorkingRules
from storelens.analysis.rota.shifts import share_of_hour
from storelens.dates.countries import CHINA, Country

# Heads by day and hour.
Need = dict[tuple[date, int], int]
# In the place of a role: the heads that people of any role can be.
ANYONE = ""

_NEARLY_ALWAYS, _FRIDAY = 0.9, 5
_LEAST_DAYS_TO_FIT = 14
# An hour at either end of the day with less of the trade than this is a stray sale.
_STRAY_SHARE = 0.003
# For a store whose files have no clock times.
_PLAIN_HOURS = range(9, 21)
# The share of the crew's ordinary hours that a usual week is taken to need, which leaves room for a busy one.
_USUAL_LOAD = 0.9


@dataclass(frozen=True)
class Standard:
    """A day takes `fixed_hours`, and an hour more for each `sales_per_hour` of revenue."""

    basis: Literal["entered", "shifts", "crew"]
    fixed_hours: float
    sales_per_hour: float
    # The most people on at once, beyond which a peak's work is done before and after it.
    most_heads: float = np.inf
    # Of one person's usual day. A quiet day has fewer people, and so a lower peak.
    shift_hours: float = 1


def standard_of(
    revenue: Mapping[date, float],
    worked: Sequence[Worked],
    crew: Sequence[Member],
    staffing: StoreStaffing,
    rules: WorkingRules,
) -> Standard:
    """As the manager entered it, else as the store has been staffed, else what the crew's hours allow."""
    if staffing.sales_per_hour:
        return Standard("entered", 0, staffing.sales_per_hour)
    hours = defaultdict[date, float](float)
    for each in worked:
        hours[each.day] += each.hours
    days = [day for day in hours if hours[day] > 0 and revenue.get(day, 0) > 0]
    if len(days) < _LEAST_DAYS_TO_FIT:
        week = sum(rules.hours_for(each.person) for each in crew)
        latest = sum(value for day, value in revenue.items() if (max(revenue) - day).days < 28) / 4
        return Standard("crew", 0, max(latest, 1) / (_USUAL_LOAD * week), max(len(crew) * 5 / 7, 1))
    sold, staffed = np.array([revenue[day] for day in days]), np.array([hours[day] for day in days])
    fitted = np.cov(sold, staffed)[0, 1] / sold.var(ddof=1) if sold.std() else 0
    # A store that has kept one fixed rota shows no slope, though a third of its work at least follows the trade.
    slope = float(np.clip(fitted, staffed.mean() / sold.mean() / 3, staffed.mean() / sold.mean()))
    at_once = Counter((each.day, hour) for each in worked for hour in _hours_of(each))
    most = max(at_once.values(), default=max(Counter(each.day for each in worked).values()))
    usual = sum(hours.values()) / len({(each.day, each.name or at) for at, each in enumerate(worked) if each.hours})
    return Standard("shifts", float(staffed.mean() - slope * sold.mean()), 1 / slope, most, usual)


def staffed_hours(hourly: Mapping[tuple[date, int], float], worked: Sequence[Worked]) -> list[int]:
    """The hours of trade, and those around them for which people usually come in.

    A restaurant that shuts between lunch and dinner needs nobody then.
    """
    by_hour = defaultdict[int, float](float)
    for (_, hour), value in hourly.items():
        by_hour[hour] += value
    hours = [hour for hour, value in by_hour.items() if value > _STRAY_SHARE * sum(by_hour.values())]
    spans = defaultdict[date, list[float]](list)
    for each in worked:
        spans[each.day] += [end for span in each.shift for end in span]
    if ends := [(min(each), max(each)) for each in spans.values() if each]:
        first, last = np.median(ends, axis=0)
        hours += [floor(first), ceil(last) - 1]
    if not hours:
        return list(_PLAIN_HOURS)
    on = Counter(hour for _, hour in {(each.day, hour) for each in worked for hour in _hours_of(each)})
    whole_day = range(min(hours), min(max(hours) + 1, min(hours) + 24))
    return [hour for hour in whole_day if hour in hours or 2 * on[hour] >= len(ends)]


def heads_needed(
    forecast: Mapping[date, float],
    hourly: Mapping[tuple[date, int], float],
    hours: Sequence[int],
    standard: Standard,
    least_heads: int,
    country: Country = CHINA,
) -> Need:
    """`hourly` is the revenue of recent days by hour. A day that is forecast to sell nothing needs nobody."""
    need: Need = {}
    for day, revenue in forecast.items():
        if revenue > 0:
            work = (
                standard.fixed_hours / len(hours)
                + _profile(hourly, hours, day, country) * revenue / standard.sales_per_hour
            )
            most = min(standard.most_heads, round(work.sum() / standard.shift_hours))
            heads = _levelled(work, max(most, float(work.mean())))
            need |= {(day, hour): max(round(each), least_heads) for hour, each in zip(hours, heads, strict=True)}
    return need


def by_role(need: Need, crew: Sequence[Member], worked: Sequence[Worked]) -> dict[str, Need]:
    """Each role's whole share of an hour's heads, by the hours that it has worked. The odd heads are for `ANYONE`.

    A role that has always been on at that hour has one head at least.
    """
    heads = Counter(each.person.role for each in crew)
    roles = {each.person.name: each.person.role for each in crew}
    hours, present = defaultdict[str, float](float), defaultdict[int, set[tuple[str, date]]](set)
    for each in worked:
        role = roles.get(each.name or "", each.role)
        hours[role] += each.hours
        for hour in _hours_of(each):
            present[hour].add((role, each.day))
    weights = {role: hours[role] for role in heads} if all(hours[role] > 0 for role in heads) else dict(heads)
    named = sorted(heads.keys() - {ANYONE}, key=lambda role: (-weights[role], role))
    shares = {role: weights[role] / sum(weights.values()) for role in named}
    always = {hour: _always_on(named, present[hour]) for _, hour in need}
    found = {role: Need() for role in (*named, ANYONE)}
    for (day, hour), count in need.items():
        more = [role for role in named for _ in range(int(shares[role] * count + 1e-9) - (role in always[hour]))]
        seats = [*always[hour], *more, *[ANYONE] * count][:count]
        for role, own in found.items():
            own[day, hour] = seats.count(role)
    return found


def _always_on(roles: Sequence[str], present: set[tuple[str, date]]) -> list[str]:
    """All of them, for an hour in which nobody is known to have worked."""
    days = Counter(role for role, _ in present)
    least = _NEARLY_ALWAYS * len({day for _, day in present})
    return [role for role in roles if days[role] >= least]


def _hours_of(worked: Worked) -> list[int]:
    return [hour for hour in range(48) if share_of_hour(worked.shift, hour) >= 0.5]


def _profile(hourly: Mapping[tuple[date, int], float], hours: Sequence[int], day: date, country: Country) -> Floats:
    """Each hour's share of the trade on workdays or on days off, with this weekday's own shape where it has one.

    A weekday's few samples differ from the rest by chance too, so only the part beyond that is kept.
    """
    sold = defaultdict[date, Floats](lambda: np.zeros(len(hours)))
    for (each, hour), value in hourly.items():
        if hour in hours and value > 0:
            sold[each][hours.index(hour)] += value
    if not sold:
        return np.full(len(hours), 1 / len(hours))
    own, *weekdays = (Day.official(country, each).weekday for each in (day, *sold))
    days, same = np.array(list(sold.values())), np.array(weekdays) == own
    kin = days[(np.array(weekdays) > _FRIDAY) == (own > _FRIDAY)]
    usual: Floats = kin.sum(axis=0) / kin.sum() if len(kin) else days.sum(axis=0) / days.sum()
    if same.sum() < 2:
        return usual
    apart = days[same].sum(axis=0) / days[same].sum() - usual
    shares = days[same] / days[same].sum(axis=1, keepdims=True)
    chance = shares.var(axis=0, ddof=1).sum() / len(shares)
    shaped: Floats = usual + apart * max(1 - chance / max((apart**2).sum(), 1e-12), 0)
    return shaped


def _levelled(work: Floats, most: float) -> list[float]:
    """The same hours in all, with those above the limit moved to the nearest hours that have room."""
    heads: list[float] = np.minimum(work, most).tolist()
    for peak in np.flatnonzero(work > most).tolist():
        extra = work[peak] - most
        for hour in sorted(range(len(heads)), key=lambda hour: abs(hour - peak)):
            moved = min(extra, most - heads[hour])
            heads[hour], extra = heads[hour] + moved, extra - moved
    return heads
