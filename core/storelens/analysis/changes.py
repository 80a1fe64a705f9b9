"""A figure beside its previous period and last year."""

from dataclasses import dataclass
from datetime import timedelta

from storelens.analysis.study import Study
from storelens.analysis.wording import brief, movement, tone
from storelens.answers.parts import Change, KeyFigure, Tone
from storelens.dates.baselines import context_baseline, previous, shifted, year_earlier
from storelens.dates.period import Period
from storelens.dates.wording import period_text
from storelens.metrics.columns import base_of, key_of, keys_of
from storelens.metrics.query import Arithmetic, Figure, Query, Rank, Share, Streak, WhatIf
from storelens.metrics.result import Result, Row
from storelens.metrics.trees import compares, found, holds, periods_in

_MOST_FIGURES, _WEEK, _MONTHS_BACK = 6, 7, 2
# How much of a baseline may be lacking, and how far its count of the asked weekdays may differ.
_HOLES, _FEW_DAYS = 0.1, 0.05


@dataclass(frozen=True)
class Comparison:
    # A sentence with a gap for the movement, such as "{movement} on last year".
    key: str
    period: Period
    row: Row
    # The query whose keys the row has.
    query: Query
    # Likewise, of the stores that traded throughout, where some opened or shut between the two.
    same_stores: Row | None = None

    def text(self, study: Study, metric: Figure, named: bool = True) -> str | None:
        """Unless `named`, without what it is compared with."""
        # A target is set, so nobody means its rise or fall without saying so.
        if (metric == "target" and self.key != "analysis.on_period") or not (
            moved := self._movement(study, self.row, metric)
        ):
            return None
        period = brief(study, period_text(self.period, study.locale))
        text = study.locale.tr(self.key, movement=moved, period=period) if named else moved
        if study.metric(metric).additive and (alike := self._movement(study, self.same_stores or {}, metric)):
            text += study.locale.tr("analysis.same_stores", movement=alike)
        return text

    def tone(self, study: Study, metric: Figure) -> Tone:
        """Neutral where the same stores went the other way."""
        rows = [self.row, self.same_stores] if self.same_stores and study.metric(metric).additive else [self.row]
        [first, *others] = {
            tone(study.metric(metric).good, row.get(f"{key_of(self.query, metric)}_change") or 0) for row in rows
        }
        return "neutral" if others else first

    def _movement(self, study: Study, row: Row, figure: Figure) -> str | None:
        key, metric = figure if isinstance(figure, str) else keys_of(self.query).get(figure, ""), study.metric(figure)
        now, before = row.get(key), row.get(f"{key}_baseline")
        if now is None or before is None or not metric.numeric:
            return None
        if isinstance(figure, Rank):
            return study.locale.tr("analysis.places", now=now, before=before)
        return movement(now, before, metric.unit, study.locale)


def whole(query: Query) -> Query:
    """The same figures as one total."""
    metrics = tuple(dict.fromkeys(map(base_of, query.metrics))) if query.group_by else query.metrics
    return Query(
        metrics=metrics, period=query.period, filters=query.filters, same_store=query.same_store, unit=query.unit
    )


def comparisons(study: Study, query: Query) -> list[Comparison]:
    """The query's total against the previous period and last year, where the data covers them."""
    if not _has_context(study, query):
        return []
    usual, last_year = context_baseline(query.period), context_year(study, query)
    by_date = last_year == year_earlier(query.period)
    baselines = {last_year: "analysis.on_last_year" if by_date else "analysis.on_year_before"}
    if usual.start != last_year.start:
        key = (
            "analysis.on_week_before"
            if query.period.length < _WEEK and not query.period.holiday
            else "analysis.on_previous"
        )
        baselines = {usual: key, **baselines}
    fair = (each for each in baselines if covers(study, query, each) and _days_match(study, query, each))
    compared = (
        comparison_of(study, study.try_run(whole(query).replace(baseline=each)), baselines[each]) for each in fair
    )
    # A day on which the store was shut has not fallen by 100%.
    return [
        each
        for each in compared
        if each and (query.period.length > 1 or any(map(each.row.get, keys_of(each.query).values())))
    ]


def context_year(study: Study, query: Query) -> Period:
    """A few days are set against the same weekdays of last year, unless a festival ties them to their dates."""
    period = query.period
    is_short = period.length < _WEEK or (period.unit == "week" and period.end >= study.today)
    if not is_short or period.holiday or any(map(study.country.holiday_on, period.days())):
        return year_earlier(period)
    return shifted(period, -52 * _WEEK)


def comparison_of(study: Study, result: Result, key: str) -> Comparison | None:
    """None where the baseline lacks so many more days that the change would mislead."""
    if not (result.baseline and result.rows):
        return None
    lacking = max((len(gap.days) for gap in result.gaps if gap.reason == "baseline_holes"), default=0)
    if lacking - len(result.missing_days) > _HOLES * result.baseline.length:
        return None
    return Comparison(
        key, result.baseline, result.rows[0], result.query, _of_same_stores(study, result, result.baseline)
    )


def asked_comparison(result: Result) -> list[Comparison]:
    """That of an ungrouped result whose question named its baseline."""
    return (
        [Comparison("analysis.on_period", result.baseline, result.rows[0], result.query)]
        if result.baseline and result.rows
        else []
    )


def covers(study: Study, query: Query, period: Period) -> bool:
    """A period that began before the data did would show growth that never happened."""
    if query.metrics[0] in ("stock", "stock_value") and not study.catalog.coverage("stock").any_in(period):
        return False  # It would be a count of some other day.
    span = study.span(query) or study.span(query, "traffic")
    return span is not None and span.start <= period.start <= span.end


def stores_of(query: Query) -> tuple[str, ...]:
    """The stores that a query names; none where it is about all."""
    named = (each for each in query.plain_filters if each.dimension == "store" and each.match == "equals")
    return tuple(str(store) for each in named if not each.exclude for store in each.values)


def changes_text(study: Study, metric: Figure, compared: list[Comparison], named: bool = True) -> str:
    """Each change after a comma, to follow the figure in a sentence."""
    texts = (comparison.text(study, metric, named) for comparison in compared)
    return "".join(study.locale.tr("analysis.comma") + text for text in texts if text)


def key_figures(study: Study, result: Result, compared: list[Comparison]) -> list[KeyFigure]:
    row, keys = result.rows[0], keys_of(result.query)
    beside = {key: key for key in row if key in study.catalog.metrics and key not in keys.values()}
    values = {figure: row.get(key) for figure, key in (*keys.items(), *beside.items()) if not isinstance(figure, Share)}
    numbers = [(figure, value) for figure, value in values.items() if isinstance(value, int | float)]
    return [_key_figure(study, figure, value, compared) for figure, value in numbers[:_MOST_FIGURES]]


def _key_figure(study: Study, metric: Figure, value: float, compared: list[Comparison]) -> KeyFigure:
    definition = study.metric(metric)
    changes = tuple(
        Change(text=text, tone=each.tone(study, metric)) for each in compared if (text := each.text(study, metric))
    )
    return KeyFigure(label=definition.label(study.locale), value=value, unit=definition.unit, changes=changes)


def _has_context(study: Study, query: Query) -> bool:
    """A date, a what-if, or a figure that names periods of its own, is not set against an earlier one unasked."""
    parts = (query.metrics, query.filters)
    is_odd = periods_in(parts) or compares(parts) or holds(parts, WhatIf, Streak)
    first = query.metrics[0]
    is_odd = is_odd or (isinstance(first, Arithmetic) and _is_a_plan(first))
    return not is_odd and all(study.metric(each).numeric for each in query.metrics)


def _is_a_plan(figure: Arithmetic) -> bool:
    """It is worked out of a number that the question gave, a target or the break-even."""
    given = any(isinstance(each.right, float) for each in found(figure, Arithmetic))
    return given or bool({"target", "break_even"} & {*found(figure, str)})


def _days_match(study: Study, query: Query, baseline: Period) -> bool:
    """Nine weekend days outsell eight, whatever the trade."""
    if "weekday" not in query.filtered or not any(study.metric(name).additive for name in query.metrics):
        return True
    weekdays = {int(day) for each in query.plain_filters if each.dimension == "weekday" for day in each.values}
    periods = study.periods(query.replace(baseline=baseline))
    now, before = (sum(day.isoweekday() in weekdays for day in period.days()) for period in periods)
    return abs(now - before) <= _FEW_DAYS * before


def _of_same_stores(study: Study, result: Result, baseline: Period) -> Row | None:
    sales, stores = study.catalog.coverage("sales"), study.named_stores(result.query)
    first = baseline.until(baseline.start + timedelta(_WEEK - 1))
    last = Period.ending(result.period.end, min(_WEEK, result.period.length))
    if (
        result.query.same_store
        or study.catalog.coarse("sales")
        or sales.stores_in(first, stores) == sales.stores_in(last, stores)
    ):
        return None
    alike = study.try_run(result.query.replace(same_store=True))
    return alike.rows[0] if alike.rows and alike.rows != result.rows else None


def month_with_profit(study: Study, query: Query) -> Period | None:
    """The month in which the query's period ends, or one shortly before: the latest whose expenses are in."""
    month = Period.of_month(min(query.period.end, study.today))
    for _ in range(_MONTHS_BACK + 1):
        asked = whole(query).replace(metrics=("net_profit",), period=month, baseline=None)
        if study.row(asked).get("net_profit") is not None:
            return month
        month = previous(month)
    return None
