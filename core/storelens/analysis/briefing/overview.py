"""The top of a report: the key figures against the target, the period before and last year."""

from collections.abc import Iterator
from dataclasses import replace

from storelens.analysis.accounts.estimates import estimated_if_need_be
from storelens.analysis.accounts.missing_records import missing_records
from storelens.analysis.briefing.sections import is_monthly
from storelens.analysis.changes import Comparison, changes_text, comparisons
from storelens.analysis.holiday_notes import holiday_findings
from storelens.analysis.plain.pace import pace_of, target_pace
from storelens.analysis.study import Study
from storelens.analysis.today.board import Board
from storelens.analysis.wording import figure, headline, metric_name
from storelens.answers.events import Event
from storelens.answers.parts import Column, Finding, Table
from storelens.answers.tables import notes_of, table_of, working_of
from storelens.dates.period import Period
from storelens.dates.wording import period_text
from storelens.metrics.result import Result, Row
from storelens.metrics.wording import capitalised


def events(study: Study, board: Board, *, with_profit: bool = True) -> Iterator[Event]:
    query, lead = study.query.replace(metrics=tuple(board.figures)), study.query.metric_ids[0]
    result, compared = study.run(query), comparisons(study, query)
    yield _periods_table(study, result, compared)
    yield working_of(result, study.catalog, study.locale)
    yield headline(study, _standing(study, lead, result.rows[0], compared), board.period)
    yield from board.figures.values()
    yield from holiday_findings(study, board.period, compared)
    profit = _net_profit(study) if with_profit else None
    yield from filter(None, [board.chart, profit, _against_target(study), _month_so_far(study, board)])
    yield from notes_of(result, study.catalog, study.locale)


def _periods_table(study: Study, result: Result, compared: list[Comparison]) -> Table:
    """A row for the period, and one for each that it is compared with."""
    metrics, locale = result.query.metric_ids, study.locale
    sides = [(result.period, result.rows[0], ""), *((each.period, each.row, "_baseline") for each in compared)]
    rows = [
        {"period": period_text(period, locale)} | {name: row.get(name + suffix) for name in metrics}
        for period, row, suffix in sides
    ]
    columns = table_of(result, study.catalog, locale).columns
    return Table(columns=(Column(key="period", label=locale.tr("reports.period")), *columns), rows=rows)


def _standing(study: Study, metric: str, row: Row, compared: list[Comparison]) -> str:
    was = study.locale.tr("analysis.was", metric=metric_name(study, metric), value=figure(study, metric, row[metric]))
    return was + changes_text(study, metric, compared)


def _net_profit(study: Study) -> Finding | None:
    """With what it lacks, since the report's notes are pages away."""
    if not (is_monthly(study) and study.catalog.available("net_profit")):
        return None
    query = estimated_if_need_be(study, study.query.replace(metrics=("net_profit",)))
    if (row := study.row(query)).get(metric := query.metric_ids[0]) is None:
        return None
    said = study.locale.tr("reports.sentence", text=_standing(study, metric, row, comparisons(study, query)))
    return Finding(text=" ".join([capitalised(said), *(note.text for note in missing_records(study, query))]))


def _against_target(study: Study) -> Finding | None:
    """Of a period that is over; a day's or a week's target is its share of the month's."""
    if not (pace := pace_of(study, study.query)) or pace.elapsed < 1:
        return None
    words = {
        name: figure(study, name, at) for name, at in (("target", pace.target), ("target_attainment", pace.attained))
    }
    unit = study.query.period.unit
    key = f"reports.target_{unit}" if unit in ("day", "week") else "reports.target"
    return Finding(text=study.locale.tr(key, **words), tone="good" if pace.attained >= 1 else "bad")


def _month_so_far(study: Study, board: Board) -> Finding | None:
    """As it stood on the period's last day."""
    last = board.period.end
    pace = target_pace(replace(study, today=last), study.query.replace(period=Period.of_month(last)))
    month = period_text(Period.of_month(last), study.locale)
    return pace and pace.replace(text=study.locale.tr("today.during", period=month, text=pace.text))
