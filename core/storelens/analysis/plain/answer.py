"""Table, headline, chart, findings and next questions, from as few queries as will give them."""

from collections.abc import Iterator
from datetime import date

from storelens.analysis.changes import asked_comparison, comparisons, key_figures
from storelens.analysis.charts import chart_of, finer_chart, lead_figure, trend_chart
from storelens.analysis.holiday_notes import holiday_findings
from storelens.analysis.plain import findings, headlines
from storelens.analysis.plain.absence import no_data
from storelens.analysis.plain.pace import target_pace
from storelens.analysis.plain.side_items import past_side_items
from storelens.analysis.plain.sold_units import in_several_units, quantities_text, without
from storelens.analysis.study import Study
from storelens.analysis.suggestions import next_questions
from storelens.analysis.wording import headline
from storelens.answers.events import Event, Note
from storelens.answers.tables import notes_of, table_of, working_of
from storelens.dates.period import Period
from storelens.dates.wording import time_label
from storelens.metrics.dimensions import TIME_DIMENSIONS
from storelens.metrics.quantities import by_item
from storelens.metrics.query import Change, Summary, WhatIf
from storelens.metrics.result import Result
from storelens.metrics.trees import holds

_MANY_WEEKS, _RIVALS = 14, 8


def run(study: Study) -> Iterator[Event]:
    query = study.query
    result = study.run(query)
    if uneven := in_several_units(study) if result.rows else {}:
        text, rest = quantities_text(study, uneven), without(query, list(uneven))
        if not (result := study.run(rest)).rows or all(row["units"] is None for row in result.rows):
            yield headline(study, text, result.period)
            return
        study = study.about(rest)
    if itemised := by_item(result, study.catalog):
        study, result = study.about(itemised), study.run(itemised)
    if not (result.rows or result.none_passed):
        yield no_data(study)
        return
    yield from tabled(study, result)
    if not result.rows:
        yield headline(study, headlines.none_match(study, query), result.period)
    else:
        yield from _single(study, result) if result.shape == "figure" else _grouped(study, result)
        yield from findings.of_picks(study)
    if uneven:
        yield Note(text=text)
    if pace := target_pace(study, query):
        yield pace
    if holds(query, WhatIf):
        yield Note(text=study.locale.tr("analysis.all_else_equal"))
    yield from notes_of(result, study.catalog, study.locale)
    yield from next_questions(study, result)


def tabled(study: Study, result: Result) -> Iterator[Event]:
    yield table_of(result, study.catalog, study.locale)
    yield working_of(result, study.catalog, study.locale)


def _single(study: Study, result: Result) -> Iterator[Event]:
    query = result.query
    compared = asked_comparison(result) or comparisons(study, query)
    counted = result.rows[0].get("stock_date") if query.metrics in (("stock",), ("stock_value",)) else None
    period = Period.of_day(date.fromisoformat(counted)) if counted else result.period
    yield headline(study, headlines.single(study, result, compared), period)
    yield from key_figures(study, result, compared)
    yield from holiday_findings(study, result.period, compared)
    yield from findings.of_figures(study, result, compared)
    yield from findings.of_expenses(study, result)
    if isinstance(lead := lead_figure(result), Summary):
        yield from filter(None, [finer_chart(study, query, lead)])
    elif chart := trend_chart(study, query.replace(metrics=(lead,))):
        yield chart
        yield from findings.of_trend(study, lead, chart, result.period)


def _grouped(study: Study, result: Result) -> Iterator[Event]:
    main_item = past_side_items(study, result)
    yield headline(study, main_item or headlines.grouped(study, result), result.period)
    field = _field(study, result)
    if chart := chart_of(study, field or result):
        yield chart
    if field and not main_item:
        yield from findings.of_runners_up(study, field, result.rows)
    yield from findings.of_groups(study, result)
    yield from findings.of_sides(study, result)
    if "weekday" in result.query.group_by and study.metric(lead_figure(result)).additive:
        yield from _uneven_weekdays(study, result.period)


def _uneven_weekdays(study: Study, period: Period) -> Iterator[Note]:
    (weeks, extra), locale = divmod(period.length, 7), study.locale
    if 0 < weeks < _MANY_WEEKS and extra:
        names = locale.join([time_label("weekday", day.isoweekday(), locale) for day in period.days()][:extra])
        yield Note(text=locale.tr("analysis.uneven_weekdays", names=names, more=weeks + 1, weeks=weeks))


def _field(study: Study, result: Result) -> Result | None:
    """Return the runners-up too, to show beside a single winner."""
    query, ranking = result.query, result.query.ranking
    if not (ranking and ranking.limit == 1) or isinstance(ranking.metric, Change) or ranking.within or query.thresholds:
        return None
    in_time = len(query.group_by) == 1 and query.group_by[0] in TIME_DIMENSIONS
    return study.run(query.replace(ranking=ranking.replace(limit=None if in_time else _RIVALS)))
