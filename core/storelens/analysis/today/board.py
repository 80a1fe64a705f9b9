"""The key figures of a period, its chart, its stores and the pace against the month's target."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from storelens.analysis.accounts.dining import dine_in_and_delivery
from storelens.analysis.changes import Comparison, comparisons, context_year
from storelens.analysis.charts import chart_of, trend_chart
from storelens.analysis.plain.pace import Pace, pace_of
from storelens.analysis.presentation import tile
from storelens.analysis.study import Study
from storelens.analysis.today.scope import cut_short
from storelens.analysis.today.view import SPANS
from storelens.analysis.wording import tone
from storelens.answers.parts import Change, Chart, KeyFigure, Table
from storelens.answers.tables import table_of
from storelens.dates.baselines import context_baseline
from storelens.dates.period import Period
from storelens.metrics.query import Query
from storelens.metrics.result import Result, Row
from storelens.metrics.wording import capitalised

_KEY_METRICS = ("revenue", "gross_profit", "orders", "avg_ticket", "visitors", "conversion", "units")
# Where guests are counted. The average ticket mixes tables with deliveries, so it is shown for each apart.
_WITH_GUESTS = ("revenue", "gross_profit", "orders", "guests", "spend_per_guest", "table_turns", "avg_ticket")
_MOST_FIGURES, _SPARK_DAYS = 6, 28


@dataclass(frozen=True)
class Board:
    # The days that were summed.
    period: Period
    # By metric.
    figures: dict[str, KeyFigure]
    chart: Chart | None
    stores: Table | None
    # Of the month, as it stood on the last of those days.
    pace: Pace | None
    dining: Table | None = None


def board_of(study: Study) -> Board:
    """For the period and the stores of the study's query. Each query serves several parts, to keep the page quick."""
    catalog, lead = study.catalog, study.query.metric_ids[0]
    wanted = dict.fromkeys([*_WITH_GUESTS, *_KEY_METRICS]) if catalog.available("guests") else _KEY_METRICS
    query = study.query.replace(metrics=tuple(filter(catalog.available, wanted))[:_MOST_FIGURES])
    period = study.engine.periods(query, study.today, *study.metric(lead).kinds)[0]
    # Half a day against a whole one would look like a slump.
    is_whole = not (period.length == 1 and study.catalog.span() and cut_short(study, period.end))
    compared = comparisons(study, query) if is_whole else []
    if not (totals := [each.row for each in compared] or study.rows(query)):
        return Board(period, {}, None, None, None)
    baseline = context_baseline(query.period)
    before = next((each.period for each in compared if each.period.start == baseline.start), None)
    lately = Period.ending(period.end, _SPARK_DAYS)
    window = Period(start=min(lately.start, (before or period).start), end=period.end)
    days = {date.fromisoformat(row["day"]): row for row in study.rows(query.replace(period=window, group_by=("day",)))}
    against = study.query.replace(baseline=before and baseline)
    return Board(
        period=period,
        figures=_figures(study, query, totals[0], compared, [row for day, row in days.items() if day in lately]),
        chart=_chart(study, against, period, days) or trend_chart(study, study.query),
        stores=_stores(study, against),
        pace=pace_of(replace(study, today=period.end), study.query.replace(period=Period.of_month(period.end))),
        dining=dine_in_and_delivery(study, study.query, lead, "orders", "avg_ticket"),
    )


def _figures(study: Study, query: Query, row: Row, compared: list[Comparison], days: list[Row]) -> dict[str, KeyFigure]:
    return {
        name: tile(study, name, row[name]).replace(
            changes=tuple(change for each in compared for change in _changes(study, name, each)),
            sparkline=tuple(day.get(name) for day in days),
        )
        for name in query.metric_ids
        if row.get(name) is not None
    }


def _changes(study: Study, name: str, compared: Comparison) -> Iterator[Change]:
    """Each is short enough for one line of a tile."""
    metric, locale = study.metric(name), study.locale
    rows = {_against(study, compared.period): compared.row, "same_stores": metric.additive and compared.same_stores}
    for against, row in rows.items():
        change = row.get(f"{name}_change" if metric.unit == "percent" else f"{name}_change_rate") if row else None
        if not row or change is None or (metric.unit != "percent" and row[f"{name}_baseline"] < 0):
            return
        change = round(change, 3)
        amount = locale.exact(abs(change), "percent")
        if metric.unit == "percent":
            amount = locale.tr("today.points", points=amount.removesuffix("%"))
        text = locale.tr(
            f"today.vs_{against}",
            change=f"{'▲' if change > 0 else '▼'} {amount}" if change else locale.tr("today.level"),
        )
        yield Change(text=text, tone=tone(metric.good, change))


def _against(study: Study, baseline: Period) -> str:
    period = study.query.period
    if baseline.start == context_year(study, study.query).start:
        return "year"
    if period.unit not in SPANS:
        return "period"
    return f"{period.unit}_so_far" if baseline.end < context_baseline(period).end else period.unit


def _by_hour(study: Study, query: Query) -> list[Row]:
    """Return a row for every hour that either day traded through, since a comparison has only the period's hours."""
    query, metric = query.replace(group_by=("hour",)), query.metric_ids[0]
    rows = study.rows(query)
    if not (rows and query.baseline and study.metric(metric).additive):
        return rows
    earlier = study.rows(query.replace(period=query.baseline, baseline=None))
    now, then = ({row["hour"]: row[metric] for row in each if row["hour"] is not None} for each in (rows, earlier))
    if not (now and then):
        return rows
    hours = range(min(*now, *then), max(*now, *then) + 1)
    return [{"hour": hour, metric: now.get(hour, 0), f"{metric}_baseline": then.get(hour, 0)} for hour in hours]


def _chart(study: Study, query: Query, period: Period, days: dict[date, Row]) -> Chart | None:
    """A day by the hour, and a longer period by the day, each against the period before."""
    metric, before = query.metric_ids[0], query.baseline
    if query.period.length == 1:
        along, rows = "hour", _by_hour(study, query)
    else:
        earlier = dict(zip(period.days(), before.days() if before else (), strict=False))
        along, rows = (
            "day",
            [
                row | {f"{metric}_baseline": days.get(earlier.get(day, date.min), {}).get(metric)}
                for day, row in days.items()
                if day in period
            ],
        )
    shown = before and before.until(before.start + (period.end - period.start))
    chart = chart_of(study, Result(query.replace(group_by=(along,)), rows, period, shown))
    return chart.replace(kind="line") if chart and len(chart.labels) > 7 else chart


def _stores(study: Study, query: Query) -> Table | None:
    metric = query.metric_ids[0]
    if len(study.stores(query)) < 2:
        return None
    result = study.try_run(query.replace(group_by=("store",)))
    table = table_of(result, study.catalog, study.locale)
    change = f"{metric}_change_rate"
    label = study.locale.tr(f"today.vs_{_against(study, result.baseline)}", change="") if result.baseline else ""
    columns = tuple(
        column.replace(label=capitalised(label.strip())) if column.key == change else column
        for column in table.columns
        if column.key in ("store", metric, change)
    )
    return table.replace(columns=columns) if len(result.rows) > 1 else None
