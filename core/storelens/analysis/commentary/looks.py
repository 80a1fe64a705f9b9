"""The further queries that can be run on a finding, and their results in words."""

from datetime import date
from typing import Any

from storelens.analysis.changes import changes_text, comparison_of, covers, whole
from storelens.analysis.commentary.points import Point
from storelens.analysis.study import Study
from storelens.analysis.wording import brief, figure, headline, metric_name, shift
from storelens.dates.baselines import context_baseline, year_earlier
from storelens.dates.period import Period
from storelens.dates.wording import period_text
from storelens.metrics.query import Query
from storelens.metrics.wording import member_name
from storelens_resources import read_toml

_GROUPS_SAID = 3
# These count whole orders, so they say little about one product's or one category's lines.
_OF_WHOLE_ORDERS = {"avg_ticket", "items_per_order", "visitors", "conversion"}
_GOODS = {"product", "category", "brand"}


def looks_for(study: Study, point: Point) -> dict[str, Query]:
    """By their ids in commentary.toml, those that could explain the finding's figure and that the data can answer."""
    if point.where is None or not study.reading.query or "gap" in study.reading.options:
        return {}
    if study.reading.intent == "diagnosis" and not (point.where or point.kinds):
        return {}  # The splits of a change that may be chance are noise.
    base, looks = _about(study, point), {}
    for name, look in read_toml("commentary.toml")["look"].items():
        query = base.replace(
            metrics=tuple(look.get("metrics", base.metrics)),
            group_by=(look["by"],) if "by" in look else (),
            baseline=year_earlier(base.period) if look.get("last_year") else base.baseline,
        )
        if base.metrics[0] in look.get("explains", base.metrics) and _is_answerable(study, query):
            looks[name] = query
    return looks


def result_text(study: Study, query: Query) -> str:
    """Empty where either period has too few figures for a fair comparison."""
    study = study.about(query)
    total = study.try_run(query.replace(group_by=()))
    if not (compared := comparison_of(study, total, "analysis.on_period")):
        return ""
    if query.group_by:
        said = _largest_changes(study, query.replace(period=total.period, baseline=None), compared.period)
    else:
        said = study.locale.tr("analysis.semicolon").join(
            study.locale.tr("analysis.was", metric=metric_name(study, metric), value=figure(study, metric, value))
            + changes_text(study, metric, [compared])
            for metric in query.metric_ids
            if (value := compared.row.get(metric)) is not None
        )
    return said and headline(study, said, total.period).text


def _about(study: Study, point: Point) -> Query:
    """The finding's own rows, against a time before it began. A day is set against the same weekday a week earlier."""
    asked, where = study.query, point.where or ()
    days = [date.fromisoformat(str(day)) for each in where if each.dimension == "day" for day in each.values]
    period = Period(start=min(days), end=max(days)) if days else asked.period
    baseline = (None if days else asked.baseline) or context_baseline(period)
    while point.since and point.since < period.start and baseline.end >= point.since:
        baseline = context_baseline(baseline)
    return whole(asked).replace(
        # A finding about some of the rows is about their sales, whatever was asked.
        metrics=("revenue" if where else next(iter(asked.metric_ids), "revenue"),),
        filters=tuple(dict.fromkeys((*asked.filters, *(each for each in where if each.dimension != "day")))),
        period=period,
        baseline=baseline,
    )


def _is_answerable(study: Study, query: Query) -> bool:
    catalog, fixed = study.catalog, query.fixed | ({"category"} if "product" in query.fixed else set())
    for dimension in query.group_by:
        varies = catalog.has_time if dimension == "hour" else dimension in catalog.dimensions
        if dimension in fixed or not varies or (dimension == "store" and len(study.stores(query)) < 2):
            return False
    if _OF_WHOLE_ORDERS.intersection(query.metrics) and _GOODS.intersection(query.filtered):
        return False
    assert query.baseline
    available = all(catalog.available(metric, query.dimensions) for metric in query.metric_ids)
    return available and covers(study, query, query.baseline)


def _largest_changes(study: Study, query: Query, baseline: Period) -> str:
    [metric], [dimension], locale = query.metric_ids, query.group_by, study.locale
    changes = _changes(study, query, baseline)
    groups = [
        locale.tr(
            "analysis.valued",
            name=member_name(dimension, member, locale),
            value=shift(changes[member], study.metric(metric).unit, locale),
        )
        for member in sorted(changes, key=lambda member: -abs(changes[member]))[:_GROUPS_SAID]
    ]
    if not groups:
        return ""
    return locale.tr(
        "commentary.split_hours" if dimension == "hour" else "commentary.split",
        baseline=brief(study, period_text(baseline, locale)),
        metric=metric_name(study, metric),
        groups=locale.join(groups),
    )


def _changes(study: Study, query: Query, baseline: Period) -> dict[Any, float]:
    """A product or an hour that stopped selling has no row, yet may be the largest change."""
    [metric], [dimension] = query.metric_ids, query.group_by
    now, before = (
        {row[dimension]: row.get(metric) for row in study.rows(each) if row[dimension] is not None}
        for each in (query, query.replace(period=baseline))
    )
    # A store with no rows may only lack an import.
    absent = None if study.metric(metric).is_ratio or dimension == "store" else 0
    pairs = ((member, now.get(member, absent), before.get(member, absent)) for member in now | before)
    return {member: new - old for member, new, old in pairs if new is not None and old is not None and new != old}
