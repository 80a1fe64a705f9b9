"""Draft the rotas of a study's stores from their sales, shifts and settings."""

from dataclasses import replace
from datetime import date, timedelta

from storelens.analysis.forecast.outlook import outlooks
from storelens.analysis.rota.crew import Member, Worked, crews, worked_shifts
from storelens.analysis.rota.demand import by_role, heads_needed, staffed_hours, standard_of
from storelens.analysis.rota.settings import load_rules, load_staffing
from storelens.analysis.rota.solver import solve
from storelens.analysis.rota.week import Rota
from storelens.analysis.study import Study
from storelens.dates.period import Period
from storelens.metrics.dimensions import STORE_DIMENSIONS
from storelens.metrics.query import Filter, Query

_PROFILE_DAYS = 56


def week_of(study: Study) -> Period:
    """The week that was asked for, if it is not over; else next week."""
    period, first_day = study.query.period, study.workspace.business.week_start
    is_named = period.start >= study.today or (period.unit == "week" and period.end >= study.today)
    return Period.of_week(period.start if is_named else study.today + timedelta(7), first_day)


def draft_rotas(study: Study) -> list[Rota]:
    """One for each of the stores that has staff. Raises `NoForecastError` where no store's sales can be forecast."""
    week = week_of(study)
    before = replace(study, today=min(study.today, week.start))
    worked = worked_shifts(study, week.start)
    asked = study.stores(study.query.replace(filters=study.query.filters_on(*STORE_DIMENSIONS)))
    staffed = {store: crew for store, crew in crews(study, worked, week).items() if crew and store in asked}
    return [
        rota
        for store in sorted(staffed)
        if (rota := _draft(before, store, week, staffed[store], [each for each in worked if each.store == store]))
    ]


def _draft(study: Study, store: str, week: Period, crew: list[Member], worked: list[Worked]) -> Rota | None:
    if not study.catalog.coverage("sales").span([store]):
        return None
    rules, staffing = load_rules(study.workspace), load_staffing(study.workspace).of(store)
    query = Query(metrics=("revenue",), period=week, filters=(Filter(dimension="store", values=(store,)),))
    outlook = outlooks(study, query)[()]
    forecast = {day: each.value for day, each in outlook.forecast.days.items()}
    hourly = _hourly(study, query.replace(period=Period.ending(max(outlook.history), _PROFILE_DAYS)))
    standard = standard_of(outlook.history, worked, crew, staffing, rules)
    heads = heads_needed(forecast, hourly, staffed_hours(hourly, worked), standard, staffing.least_heads, study.country)
    need, days, edited = by_role(heads, crew, worked), tuple(week.days()), staffing.edited.get(week.start)
    study.job.check()
    shifts = dict(edited) if edited else solve(crew, need, days, rules)
    holidays = tuple(filter(study.country.is_statutory, days)) if rules.holiday_pay > 1 else ()
    return Rota(store, days, tuple(crew), shifts, need, sum(forecast.values()), standard, rules, bool(edited), holidays)


def _hourly(study: Study, query: Query) -> dict[tuple[date, int], float]:
    cutoff = study.workspace.business.cutoff_hour
    return {
        (date.fromisoformat(row["day"]), row["hour"] + 24 * (row["hour"] < cutoff)): row["revenue"]
        for row in study.rows(query.replace(group_by=("day", "hour")))
        if row["hour"] is not None and row["revenue"]
    }
