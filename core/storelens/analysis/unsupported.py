"""An analysis answers all of a query, or says which part it cannot take and offers to go without it."""

from collections.abc import Collection

from storelens.analysis.study import Study
from storelens.analysis.wording import metric_name
from storelens.answers.reading import Reading
from storelens.metrics.columns import keys_of
from storelens.metrics.query import PART, Among, Filter, Query, Share, Summary
from storelens.metrics.trees import compares, found, substituted
from storelens.metrics.wording import dimension_name


class UnsupportedError(Exception):
    def __init__(self, part: str, instead: Reading, offer: str = "topics.go_without") -> None:
        self.part, self.instead, self.offer = part, instead, offer


def for_analysis(study: Study) -> Study:
    """The study in the form that a diagnosis, advice or a topic takes: named metrics, and names for what is picked."""
    query, is_topic = study.query, bool(study.reading.topic)
    match query.metrics:
        case (Summary(statistic="count", figure=str() as metric) as counted,) if is_topic and not query.selects:
            # A topic's list says how long it is.
            groups = (*query.group_by, *counted.over)
            query = query.replace(metrics=(metric,), group_by=groups, thresholds=counted.thresholds, ranking=None)
    shares = [each for each in query.metrics if is_topic and isinstance(each, Share) and isinstance(each.figure, str)]
    composed = [metric_name(study, each) for each in query.metrics if not isinstance(each, str) and each not in shares]
    if parts := composed or [dimension_name(each, study.locale) for each in query.group_by if each == PART]:
        figures = Reading(intent="comparison" if query.baseline else "query", query=study.query)
        raise UnsupportedError(study.locale.tr("topics.part_metric", metric=parts[0]), figures, "topics.figures_alone")
    metrics = tuple(dict.fromkeys([*query.metric_ids, *(each.figure for each in shares), *shares]))
    filters = tuple(_named(study, each) if isinstance(each, Among) else each for each in query.filters)
    return study.about(query.replace(metrics=metrics, filters=filters))


def refuse(study: Study, *, filters: Collection[str] = (), groups: Collection[str] = ()) -> None:
    """Raises `UnsupportedError` for a filter or a grouping on any of these dimensions."""
    query, locale = study.query, study.locale
    for kept in query.filters:
        if dimension := next((name for name in kept.dimensions if name in filters), None):
            part = locale.tr("topics.part_filter", dimension=dimension_name(dimension, locale))
            raise _without(study, part, query.replace(filters=tuple(each for each in query.filters if each != kept)))
    if group := next((name for name in query.group_by if name in groups), None):
        part = locale.tr("topics.part_group", dimension=dimension_name(group, locale))
        raise _without(study, part, query.replace(group_by=tuple(each for each in query.group_by if each != group)))


def refuse_comparison(study: Study) -> None:
    query = study.query
    if query.baseline:
        ranking = None if compares(query.ranking) else query.ranking
        tests = tuple(each for each in query.thresholds if not compares(each))
        plain = query.replace(baseline=None, same_store=False, ranking=ranking, thresholds=tests)
        raise _without(study, study.locale.tr("topics.part_baseline"), plain)


def refuse_metrics_but(study: Study, *known: str) -> None:
    """The topic's own figures, which the engine does not compute, are always taken."""
    query = study.query
    for metric in found(tuple(keys_of(query)), str):
        if metric not in known and metric in study.catalog.metrics:
            kept = tuple(each for each in query.metric_ids if each in known) or known[:1]
            part = study.locale.tr("topics.part_metric", metric=metric_name(study, metric))
            raise _without(study, part, query.replace(metrics=kept, ranking=None, thresholds=()))


def refocused(query: Query, stand_in: str, figure: str) -> Query:
    """With the figure first, and in the place of the metric that a reading gives for the topic."""
    meant = substituted(query, stand_in, figure)
    return meant.replace(metrics=tuple(dict.fromkeys([figure, *meant.metrics])))


def picked_names(study: Study, among: Among) -> tuple[str, ...] | None:
    """The names that it picks, where it picks by one dimension that has names."""
    if len(among.dimensions) > 1 or among.dimensions[0] not in study.catalog.dimensions:
        return None
    query, kept = study.query, (among.replace(exclude=False),)
    picking = Query(
        metrics=("revenue", "units"),
        period=among.period or query.period,
        baseline=query.baseline if compares(among) else None,
        filters=(*among.filters, *kept),
        group_by=among.dimensions,
    )
    return tuple(row[among.dimensions[0]] for row in study.run(picking).rows)


def _named(study: Study, among: Among) -> Among | Filter:
    """An analysis looks at other periods too, in which other stores or products would be picked."""
    if "member" in among.dimensions and not among.period:
        return among.replace(period=study.query.period)
    names = None if among.period else picked_names(study, among)
    return Filter(dimension=among.dimensions[0], values=names, exclude=among.exclude) if names else among


def _without(study: Study, part: str, query: Query) -> UnsupportedError:
    return UnsupportedError(part, study.reading.replace(query=query))
