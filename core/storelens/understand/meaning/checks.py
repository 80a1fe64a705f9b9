"""The last checks on a reading: that its query makes sense, and that the words which shape a question shaped it."""

from storelens.answers.reading import Reading
from storelens.metrics.descriptions import describe
from storelens.metrics.query import Aggregate, Among, Filter, Query, Rank, Summary, Test, Threshold, WhatIf
from storelens.metrics.trees import found, nodes
from storelens.understand.context import DoubtError
from storelens.understand.meaning.periods import is_a_date
from storelens.understand.syntax.conditions import negated
from storelens.understand.syntax.rules import Scene


def check(reading: Reading, scene: Scene) -> None:
    if not (query := reading.query) or reading.topic:
        return
    picked = [(query.group_by, query.thresholds)]
    picked += [(each.dimensions, each.thresholds) for each in found(query, Among)]
    picked += [(each.over, each.thresholds) for each in found(query.metrics, Summary)]
    if any(_counts_itself(groups, tests) or _is_impossible(tests) for groups, tests in picked):
        raise DoubtError("not_followed", *scene.find("noun:picked|test"))
    if any(map(is_a_date, nodes(tuple(found(query.metrics, Summary))))):
        raise DoubtError("not_followed", *scene.find("fig"))
    if any(_is_out_of_scale(each, scene) for each in found(query, Threshold)):
        raise DoubtError("not_followed", *scene.find("noun:picked|test"))
    if any(_wants_more_months(each, query) for each in found(query, Threshold)):
        raise DoubtError("not_followed", *scene.find("noun:picked|test"))
    # Dates and lists of orders come from the sales that count, which hold no voided order.
    voids = {"void_count", "void_amount"}.intersection(query.metric_ids)
    if voids and ("order" in query.group_by or any(map(is_a_date, query.metrics))):
        raise DoubtError("not_followed", *scene.find("fig"))
    if any(_keeps_nothing(query.replace(filters=(*query.filters, *side.filters))) for side in query.sides):
        raise DoubtError("one_at_a_time", *scene.find("where"))
    if _keeps_nothing(query) or (
        Among(dimensions=("member",), exclude=True) in query.filters and "customers" in query.metrics
    ):
        raise DoubtError("one_at_a_time", *scene.find("where"))
    if scene.has("fast") and not (
        query.baseline or len(query.metrics) > 1 or query.selects or _has_a_rate(query, scene)
    ):
        raise DoubtError("not_followed", *scene.find("fast"))
    if query.ranking and _ranks_one(query):
        raise DoubtError("one_at_a_time", *scene.find("where|noun:picked"))
    chooses = scene.has("cue:which") and not scene.has("cue:ratio|cue:gap|cue:counts|intent")
    if chooses and not (query.group_by or query.baseline):
        raise DoubtError("split_by_what")


def _has_a_rate(query: Query, scene: Scene) -> bool:
    return describe(query.metrics[0], scene.context.catalog.metrics).unit == "percent" or bool(found(query, WhatIf))


def _is_out_of_scale(test: Threshold, scene: Scene) -> bool:
    """A revenue below 3%, or a margin below 5,000, has been given another figure's limit."""
    if not isinstance(test.value, float) or not isinstance(test.metric, str):
        return False
    unit = describe(test.metric, scene.context.catalog.metrics).unit
    if test.metric == "revenue" and test.value in range(2, 20):  # So small a number is sooner a count.
        return not any(word.kind == "unit" and word.value == "money" for word in scene.words)
    typed = any(word.kind == "unit" and word.value in ("percent", "tenths") for word in scene.words)
    return abs(test.value) > 100 if unit == "percent" else typed and unit in ("money", "count") and 0 < test.value < 1


def _wants_more_months(test: Threshold, query: Query) -> bool:
    """Nothing sells in two months of October."""
    counts = isinstance(test.metric, Summary) and (test.metric.statistic, test.metric.over) == ("count", ("month",))
    return counts and query.period.length <= 31 and isinstance(test.value, float) and test.value > 1


def _keeps_nothing(query: Query) -> bool:
    """No line is of two products."""
    named = [each for each in query.plain_filters if each.match == "equals" and not each.exclude]
    absent = {each.dimension for each in query.plain_filters if each.match == "present" and each.exclude}
    if any(negated((each,)) in query.filters for each in query.filters) or absent & {each.dimension for each in named}:
        return True
    return any(a.dimension == b.dimension and set(a.values).isdisjoint(b.values) for a in named for b in named)


def _counts_itself(groups: tuple[str, ...], tests: tuple[Test, ...]) -> bool:
    """No store has more than one store."""
    return any(each.statistic == "count" and each.column in groups for each in found(tests, Aggregate))


def _is_impossible(tests: tuple[Test, ...]) -> bool:
    plain = [each for each in tests if isinstance(each, Threshold) and isinstance(each.value, float)]
    return any(
        (low.operator[0], high.operator[0]) == (">", "<")
        and low.metric == high.metric
        and (low.value > high.value or (low.value == high.value and "=" not in low.operator))  # type: ignore[operator]
        for low in plain
        for high in plain
    )


def _ranks_one(query: Query) -> bool:
    """No ranking of the stores is about one store alone."""
    ranked = [name for name in query.group_by if query.ranking and name != query.ranking.within]
    pinned = {
        each.dimension
        for each in query.filters
        if isinstance(each, Filter) and len(each.values) == 1 and each.match == "equals" and not each.exclude
    }
    return set(ranked) <= pinned and not found(query.metrics, Rank)
