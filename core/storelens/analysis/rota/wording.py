"""Rotas as tables and sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from statistics import mean

from storelens.analysis.rota.shifts import hours_of, shift_text
from storelens.analysis.rota.solver import week_overtime
from storelens.analysis.rota.week import Rota
from storelens.answers.parts import Column, Finding, KeyFigure, Table
from storelens.dates.wording import day_text, time_label, without_year
from storelens.metrics.result import Row
from storelens.metrics.wording import runs
from storelens.text.locale import Locale, Unit

_NAMED = 3


def day_label(day: date, locale: Locale) -> str:
    weekday = time_label("weekday", day.isoweekday(), locale)
    return locale.tr("rota.day_label", weekday=weekday, month=day.month, day=day.day)


def rota_table(rotas: Sequence[Rota], locale: Locale, *, with_pay: bool = True) -> Table:
    """A row a person, with a column for each day under its ISO date."""
    days = rotas[0].days
    rows = [
        {"store": rota.store, "staff": each.person.name, "role": each.person.role}
        | {
            day.isoformat(): shift_text(shift) or locale.tr("rota.off")
            for day, shift in zip(days, rota.shifts_of(each.person), strict=True)
        }
        | {"labour_hours": rota.hours(each.person), "labour_cost": rota.pay(each.person)}
        for rota in rotas
        for each in rota.crew
    ]
    columns = [
        *(_column(locale, key) for key in ("store", "staff", "role") if _is_telling(rows, key)),
        *(Column(key=day.isoformat(), label=day_label(day, locale)) for day in days),
        _column(locale, "labour_hours", "count"),
        *([_column(locale, "labour_cost", "money")] if with_pay and any(row["labour_cost"] for row in rows) else []),
    ]
    return Table(columns=tuple(columns), rows=rows)


def gap_rows(rota: Rota) -> list[Row]:
    """Each day and role that is short, the shortest first."""
    short = defaultdict[tuple[date, str], dict[int, float]](dict)
    for (role, day, hour), spare in rota.balance.items():
        if spare < 0:
            short[day, role][hour] = -spare
    rows: list[Row] = [
        {
            "store": rota.store,
            "day": day.isoformat(),
            "role": role,
            "when": shift_text(tuple((first, last + 1) for first, last in runs(sorted(hours)))),
            "hours_short": sum(hours.values()),
        }
        for (day, role), hours in sorted(short.items())
    ]
    return sorted(rows, key=lambda row: -row["hours_short"])


def gap_table(rows: list[Row], locale: Locale) -> Table:
    names = (key for key in ("store", "day", "role", "when") if key != "role" or _is_telling(rows, key))
    return Table(columns=(*(_column(locale, key) for key in names), _column(locale, "hours_short", "count")), rows=rows)


def cover_table(rota: Rota, locale: Locale) -> Table:
    """Each day's hours, needed and given."""
    rows = [
        {
            "day": day_label(day, locale),
            "heads": sum(bool(rota.shifts_of(each.person)[at]) for each in rota.crew),
            "hours_needed": sum(n for need in rota.need.values() for (each, _), n in need.items() if each == day),
            "labour_hours": sum(hours_of(rota.shifts_of(each.person)[at]) for each in rota.crew),
            "hours_short": -sum(min(spare, 0) for (_, each, _), spare in rota.balance.items() if each == day),
        }
        for at, day in enumerate(rota.days)
    ]
    figures = (_column(locale, key, "count") for key in ("heads", "hours_needed", "labour_hours", "hours_short"))
    return Table(columns=(_column(locale, "day"), *figures), rows=rows)


def figures(rotas: Sequence[Rota], locale: Locale) -> Iterator[KeyFigure]:
    hours, revenue = sum(each.total_hours for each in rotas), sum(each.revenue for each in rotas)
    costs = [each.cost for each in rotas]
    yield KeyFigure(label=locale.tr("rota.labour_hours"), value=hours, unit="count")
    if None not in costs and (cost := sum(filter(None, costs))):
        yield KeyFigure(label=locale.tr("rota.labour_cost"), value=cost, unit="money")
        if revenue:
            yield KeyFigure(label=locale.tr("rota.wage_share"), value=cost / revenue, unit="percent")
    if hours:
        yield KeyFigure(label=locale.tr("rota.revenue_per_hour"), value=round(revenue / hours), unit="money")


def findings(rota: Rota, locale: Locale) -> Iterator[Finding]:
    """What is wrong with the week, or else that nothing is."""
    words = {"store": rota.store, "hours": locale.exact(rota.hours_short, "count")}
    if rota.is_short:
        gaps = [
            locale.tr(
                "rota.gap",
                **row | {"day": f"{day_label(date.fromisoformat(row['day']), locale)} {row['role']}".strip()},
            )
            for row in gap_rows(rota)[:_NAMED]
        ]
        key = "rota.edit_is_short" if rota.is_edited else "rota.cannot_cover"
        yield Finding(text=locale.tr(key, gaps=locale.join(gaps), **words), tone="bad")
        usual = [each.usual_hours for each in rota.crew if each.usual_hours and not each.person.part_time]
        if (
            usual
            and not rota.is_edited
            and mean(usual) > (allowed := rota.rules.week_hours + week_overtime(rota.rules))
        ):
            said = locale.tr("rota.worked_longer", store=rota.store, usual=round(mean(usual)), allowed=allowed)
            yield Finding(text=said)
    else:
        yield Finding(
            text=locale.tr("rota.nearly_covered" if rota.hours_short else "rota.covered", **words), tone="good"
        )
    for person, rule in rota.breaches():
        limits = rota.rules.model_dump() | {"longest": rota.rules.day_hours + rota.rules.day_overtime}
        said = locale.tr(f"rota.breach_{rule}", name=person.name, least=person.least_hours, **limits)
        yield Finding(text=said, tone="bad")


def basis(rota: Rota, locale: Locale) -> Iterator[str]:
    """What the need and the cost rest on."""
    standard = rota.standard
    sales, fixed = locale.prose(round(standard.sales_per_hour), "money"), round(standard.fixed_hours)
    yield locale.tr(f"rota.basis_{standard.basis}", store=rota.store, sales=sales, fixed=fixed)
    if unpaid := [each.person.name for each in rota.crew if each.person.wage is None]:
        yield locale.tr("rota.no_wage", count=len(unpaid), names=locale.join(unpaid[:_NAMED]))
    if holidays := [without_year(day_text(day, locale), day.year) for day in rota.holidays]:
        yield locale.tr("rota.holiday_pay_note", days=locale.join(holidays), times=f"{rota.rules.holiday_pay:g}")


def _is_telling(rows: list[Row], key: str) -> bool:
    values = {row[key] for row in rows}
    return len(values) > 1 if key == "store" else any(values)


def _column(locale: Locale, key: str, unit: Unit | None = None) -> Column:
    return Column(key=key, label=locale.tr(f"rota.{key}"), unit=unit)
