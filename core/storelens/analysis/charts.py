"""Chooses the chart that fits a result."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import TypeGuard

from storelens.analysis.bands import bands_chart
from storelens.analysis.day_notes import DayNotes
from storelens.analysis.study import Study
from storelens.analysis.wording import group_label
from storelens.answers.parts import Chart, ChartKind, Mark, Series
from storelens.dates.period import Period
from storelens.dates.wording import period_text
from storelens.metrics.columns import base_of, keys_of, subject_of
from storelens.metrics.coverage import EDGE_DAYS
from storelens.metrics.descriptions import kinds_in
from storelens.metrics.dimensions import CALENDAR_DIMENSIONS, TIME_DIMENSIONS
from storelens.metrics.quantities import mixes_units
from storelens.metrics.query import (
    PART,
    Among,
    Arithmetic,
    Figure,
    Query,
    Rank,
    Share,
    Streak,
    Summary,
    WhatIf,
    Window,
)
from storelens.metrics.result import Result, Row
from storelens.metrics.trees import compares, found, holds, periods_in
from storelens.metrics.wording import dimension_name, member_name

_ORDERED = (*CALENDAR_DIMENSIONS, "cohort", "hour", "weekday")
_MOST_BARS, _MOST_SERIES, _MOST_SLICES, _MOST_HEAT_ROWS = 20, 6, 8, 24
_SHORTEST_TREND, _LONGEST_DAILY = 14, 92
_NO_COURSE = ("break_even", "daily_break_even", "days_away", "repeat_rate", "trading_days", "idle_days")


def lead_figure(result: Result) -> Figure:
    """The figure that a table is mainly about: what ranks it, else what was worked out from others, else the first."""
    query = result.query
    worked_out = [each for each in query.metrics if isinstance(each, Arithmetic | Window | Rank | Streak | Share)]
    ranked = [query.ranking.metric] if query.ranking else []
    figures = [subject_of(each) for each in (*ranked, *worked_out, *query.metrics)]
    figures = [each.figure if _follows_its_figure(each, result) else each for each in figures]
    known = (each for each in figures if any(row.get(result.key(each)) is not None for row in result.rows))
    return next(known, figures[0])


def chart_of(study: Study, result: Result) -> Chart | None:
    groups, lead = result.query.group_by, lead_figure(result)
    if result.shape == "figure" or len(result.rows) < 2 or not study.metric(lead).numeric:
        return None
    if isinstance(lead, Rank):  # A taller bar would be a worse place.
        return chart_of(study, replace(result, query=result.query.replace(metrics=(lead.figure,), ranking=None)))
    if (lead == "idle_days" and result.shape == "list") or mixes_units(result, lead, study.catalog):
        return None
    if len(groups) == 2 and not (result.query.ranking and result.query.ranking.cuts):
        return _crossed(study, result, groups)
    if len(groups) == 1 and groups[0] in _ORDERED and not result.query.selects:
        return _along_time(study, result, groups[0])
    return _bars(study, result, groups)


def trend_chart(study: Study, query: Query) -> Chart | None:
    """A single figure's course through its period, or for a short period through the days that led up to it."""
    period, figure = query.period.until(study.today), query.metrics[0]
    picks = any("order" not in each.dimensions for each in found((figure, query.filters), Among))
    # A month's rent against each day's takings would only chart the takings upside down.
    is_spread = isinstance(figure, Arithmetic) and "expenses" in kinds_in(figure, study.catalog.metrics)
    if picks or periods_in(figure) or holds(figure, WhatIf) or figure in _NO_COURSE or is_spread:
        return None
    grain = "day" if period.length <= _LONGEST_DAILY else "month"
    by_counts = any(study.metric(name).runs_between_counts for name in found(figure, str))
    if by_counts or study.catalog.grain in ("week", "month"):
        year = Period.of_months(period.end, 12)
        grain = "month" if by_counts else study.catalog.grain
        period = Period(start=min(period.start, year.start), end=period.end)
    elif period.length < _SHORTEST_TREND:
        period = Period.ending(period.end, _SHORTEST_TREND)
    course = Query(metrics=(figure,), period=period, filters=query.filters, group_by=(grain,), unit=query.unit)
    return chart_of(study, study.try_run(course))


def finer_chart(study: Study, query: Query, summary: Summary) -> Chart | None:
    """The groups that a summary is taken over. Orders and members are too many, and are counted in bands."""
    if summary.over in (("order",), ("member",)):
        return bands_chart(study, query, summary)
    finer = query.replace(
        metrics=(base_of(summary.figure),), group_by=summary.over, thresholds=summary.thresholds, ranking=None
    )
    in_time = len(summary.over) == 1 and summary.over[0] in _ORDERED
    finer = finer.replace(thresholds=()) if in_time else finer
    return chart_of(study, study.try_run(finer if compares(finer) else finer.replace(baseline=None)))


def traded_period(study: Study, result: Result) -> Period:
    """The days that were summed, from the one on which the stores opened."""
    span, period = study.span(result.query), result.period
    opened = span and span.start in period and (span.start - period.start).days > EDGE_DAYS
    return Period(start=span.start, end=period.end) if span and opened and not study.catalog.coarse("sales") else period


def is_partial(grain: str, key: str, period: Period) -> bool:
    """Whether the week or month that starts on `key` reaches outside the days that were summed."""
    whole = Period.starting(date.fromisoformat(key), grain)
    return whole.start < period.start or whole.end > period.end


def _follows_its_figure(figure: Figure, result: Result) -> TypeGuard[Share]:
    """The groups' shares of one total rank as their figures do. Delivery's share of each store does not."""
    return isinstance(figure, Share) and ({*figure.over} >= {*result.query.group_by} and not result.baseline)


def _along_time(study: Study, result: Result, dimension: str) -> Chart:
    rows = sorted((row for row in result.rows if row[dimension] is not None), key=lambda row: row[dimension])
    if dimension == "hour" and rows:
        rows = _every_hour(study, result, rows)
    keys = [row[dimension] for row in rows]
    series = _series(study, result, rows)
    kind: ChartKind = (
        "line" if dimension in CALENDAR_DIMENSIONS and len(rows) > 3 else "bar" if len(series) == 1 else "grouped"
    )
    return _chart(study, result, kind, dimension, keys, series)


def _every_hour(study: Study, result: Result, rows: list[Row]) -> list[Row]:
    """An hour without a sale, between two that had some, took nothing. What it took in the baseline is unknown."""
    query, known = result.query, {row["hour"]: row for row in rows}
    may_hide_sales = "hour" in query.filtered or any(gap.reason == "withheld" for gap in result.gaps)
    if (
        may_hide_sales
        or not all(study.metric(each).additive for each in query.metrics)
        or query.metrics != query.metric_ids
    ):
        return rows
    nothing = {key: 0 if key in query.metrics and value is not None else None for key, value in rows[0].items()}
    return [known.get(hour, nothing | {"hour": hour}) for hour in range(min(known), max(known) + 1)]


def _bars(study: Study, result: Result, groups: tuple[str, ...]) -> Chart:
    query, lead = result.query, lead_figure(result)
    metric, is_ordered = result.key(lead), query.ranking or PART in groups
    rows = result.rows if is_ordered else sorted(result.rows, key=lambda row: -(row.get(metric) or 0))
    rows = rows[:_MOST_BARS]
    series = _series(study, result, rows)
    kind: ChartKind = "bar" if len(series) == 1 else "grouped"
    whole_pie = (
        len(rows) <= _MOST_SLICES and result.shape != "list" and not query.selects and study.metric(lead).additive
    )
    if (
        any(isinstance(each, Share) and each.over == groups for each in query.metrics)
        and whole_pie
        and all((row.get(metric) or 0) > 0 for row in rows)
    ):
        kind, series = "share", series[:1]
    chart = _chart(study, result, kind, groups[0], [row[groups[0]] for row in rows], series)
    varied = [each for each in groups if len({row[each] for row in rows}) > 1]
    labels = tuple(group_label(row, varied, study.locale) for row in rows)
    return chart.replace(title=_title(study, result, groups[-1]), labels=labels, marks=())


def _crossed(study: Study, result: Result, groups: tuple[str, ...]) -> Chart:
    lead = lead_figure(result)
    metric = result.key(lead)
    axis, split = sorted(groups, key=lambda each: _ORDERED.index(each) if each in _ORDERED else len(_ORDERED))
    cells = {(row[axis], row[split]): row.get(metric) for row in result.rows}
    keys, members = (_members(result.rows, each, metric) for each in (axis, split))
    kind: ChartKind = "stacked" if study.metric(lead).additive and PART not in groups else "grouped"
    if axis in CALENDAR_DIMENSIONS:
        kind = "line"
    elif len(members) > _MOST_SERIES:
        kind = "heat_map"
    keys = keys if axis in _ORDERED else keys[:_MOST_BARS]
    series = tuple(
        Series(name=member_name(split, member, study.locale), values=tuple(cells.get((key, member)) for key in keys))
        for member in members[: _MOST_HEAT_ROWS if kind == "heat_map" else _MOST_SERIES]
    )
    chart, locale = _chart(study, result, kind, axis, keys, series), study.locale
    names = {"dimension": dimension_name(axis, locale), "split": dimension_name(split, locale)}
    title = locale.tr("analysis.chart_crossed", metric=study.metric(lead).label(locale), **names)
    return chart.replace(title=title) if kind == "heat_map" else chart


def _members(rows: list[Row], dimension: str, metric: str) -> list[str | int]:
    """In their own order where they have one, else largest first."""
    totals: dict[str | int, float] = {}
    for row in rows:
        if row[dimension] is not None:
            totals[row[dimension]] = totals.get(row[dimension], 0) + (row.get(metric) or 0)
    return sorted(totals) if dimension in _ORDERED else sorted(totals, key=lambda member: -totals[member])


def _series(study: Study, result: Result, rows: list[Row]) -> tuple[Series, ...]:
    def values(figure: Figure, suffix: str = "") -> tuple[float | None, ...]:
        return tuple(row.get(result.key(figure) + suffix) for row in rows)

    lead, locale = lead_figure(result), study.locale
    if result.baseline:
        before = Series(name=period_text(result.baseline, locale), values=values(lead, "_baseline"), role="baseline")
        return Series(name=period_text(result.period, locale), values=values(lead)), before
    shown = [each for each in keys_of(result.query) if each in result.query.metrics and study.metric(each).numeric]
    alike = [each for each in shown if study.metric(each).unit == study.metric(lead).unit]
    # A ticket drawn beside a month's revenue would be a flat line.
    alike = [each for each in alike if study.metric(each).additive == study.metric(lead).additive]
    return tuple(
        Series(name=study.metric(each).label(locale), values=values(each)) for each in dict.fromkeys([lead, *alike])
    )


def _chart(
    study: Study, result: Result, kind: ChartKind, axis: str, keys: Sequence[str | int], series: tuple[Series, ...]
) -> Chart:
    metric, locale = study.metric(lead_figure(result)), study.locale
    return Chart(
        kind=kind,
        title=_title(study, result, axis),
        unit=metric.unit,
        labels=tuple(member_name(axis, each, locale) for each in keys),
        series=series,
        dimension=axis,
        keys=tuple("" if each is None else each for each in keys),
        marks=_marks(study, result, axis, [str(each) for each in keys]) if axis in CALENDAR_DIMENSIONS else (),
    )


def _title(study: Study, result: Result, axis: str) -> str:
    key, locale = f"analysis.chart_{axis}" if axis in TIME_DIMENSIONS else "analysis.chart_by", study.locale
    if axis in (PART, "order", "member_status"):
        return study.metric(lead_figure(result)).label(locale)
    return locale.tr(
        key, metric=study.metric(lead_figure(result)).label(locale), dimension=dimension_name(axis, locale)
    )


def _marks(study: Study, result: Result, grain: str, keys: list[str]) -> tuple[Mark, ...]:
    partial = study.locale.tr("analysis.partial")
    marks = [
        Mark(index=index, kind="partial", text=partial)
        for index in sorted({0, len(keys) - 1})
        if is_partial(grain, keys[index], traded_period(study, result))
    ]
    for note in DayNotes(study.workspace).between(result.period, study.stores(result.query)):
        days = (day.isoformat() for day in note.period.days() if day in result.period)
        indexes = {max(bisect_right(keys, day) - 1, 0) for day in days}
        marks += [Mark(index=index, kind="note", text=note.label(study.locale)) for index in sorted(indexes)]
    return tuple(marks)
