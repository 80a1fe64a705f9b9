"""From a parsed question to its readings."""

from itertools import product

from storelens.answers.reading import Intent, Reading
from storelens.dates.period import Period
from storelens.metrics.dimensions import CALENDAR_DIMENSIONS
from storelens.metrics.query import (
    PART,
    Arithmetic,
    Figure,
    Query,
    Ranking,
    Share,
    Statistic,
    Summary,
)
from storelens.understand.context import DoubtError
from storelens.understand.meaning.ask import Ask, gathered
from storelens.understand.meaning.checks import check
from storelens.understand.meaning.derived import (
    against_usual,
    along_time,
    as_ratio,
    at_this_pace,
    between_means,
    between_members,
    over_trading_days,
    over_whole_weeks,
    with_closed_days,
    with_gap,
    with_sum,
)
from storelens.understand.meaning.figures import ranking_of
from storelens.understand.meaning.follow_ups import followed
from storelens.understand.meaning.goods import in_own_tables, of_goods, unit_of
from storelens.understand.meaning.implied import (
    besides_those,
    for_analysis,
    those_with_any,
    with_change,
    with_figure,
    with_rows,
)
from storelens.understand.meaning.peers import against_peers, part_of_the_change
from storelens.understand.meaning.periods import baseline_of, with_period
from storelens.understand.meaning.selections import selected
from storelens.understand.meaning.stand_ins import resolved
from storelens.understand.syntax.nouns import count_of
from storelens.understand.syntax.phrases import Pick
from storelens.understand.syntax.rules import Scene

_ENDS: tuple[Statistic, ...] = ("max", "min")


def readings(scene: Scene) -> list[Reading]:
    """One reading, or one for each of 同比 and 环比, or of the best and the worst."""
    said = selected(gathered(scene), scene)
    empty = said == Ask()
    empty = empty and not scene.has("noun")
    if empty and not (scene.context.query and scene.has("cue:all|total|apart|cue:apart|cue:comparing|cue:counts")):
        raise DoubtError("vague")
    ask = followed(said, scene)
    for step in (
        of_goods,
        besides_those,
        with_figure,
        between_members,
        with_change,
        for_analysis,
        with_rows,
        those_with_any,
        with_period,
        against_usual,
        between_means,
        along_time,
        at_this_pace,
        as_ratio,
        with_gap,
        with_sum,
        against_peers,
        part_of_the_change,
        resolved,
        in_own_tables,
        with_closed_days,
        over_trading_days,
        over_whole_weeks,
    ):
        ask = step(ask, scene)
    built = _built(ask, scene)
    for reading in built:
        check(reading, scene)
    if empty and built[0].query == scene.context.query and not scene.has("cue:comparing"):
        raise DoubtError("vague")  # 总的呢 meant something by it.
    return built


def _built(ask: Ask, scene: Scene) -> list[Reading]:
    assert ask.period
    figures = sorted(ask.figures, key=lambda each: isinstance(each, Share))
    query = Query(
        metrics=tuple(figures),
        period=ask.period,
        filters=ask.filters,
        group_by=ask.groups,
        thresholds=ask.tests,
        sides=ask.sides if PART in ask.groups else (),
        same_store=ask.same_store,
        unit=unit_of(ask, scene),
    )
    against: list[Period | None] = [baseline_of(each, ask.period, ask.groups) for each in ask.baselines]
    ranked: list[Ranking | None] = [_ranking(pick, ask, scene) for pick in ask.picks]
    queries = [
        query.replace(baseline=baseline, ranking=ranking)
        for baseline, ranking in product(dict.fromkeys(against or [None]), dict.fromkeys(ranked or [None]))
    ]
    if scene.has("cue:both_ends") and scene.has("cue:gap"):  # 最高和最低差多少
        if len(ask.groups) > 1 or any(pick.nth for pick in ask.picks):
            raise DoubtError("too_involved")
        high, low = (Summary(statistic=each, figure=ask.figures[0], over=ask.groups) for each in _ENDS)
        queries.insert(
            0,
            query.replace(
                metrics=(Arithmetic(operator="/" if scene.has("cue:ratio") else "-", left=high, right=low), high, low),
                group_by=(),
            ),
        )
    return [
        Reading(
            intent=ask.intent or intent_of(each),
            query=each,
            topic=ask.topic.topic if ask.topic else None,
            options=ask.options,
            premise=ask.premise,
            assumptions=tuple(dict.fromkeys(ask.notes)),
        )
        for listed in queries
        for each in (
            counted(listed, ask.focus[-1], _totals(listed, scene)) if ask.counted and not ask.topic else [listed]
        )
    ]


def _totals(query: Query, scene: Scene) -> tuple[Figure, ...]:
    """有几单，一共多少钱 also asks for the sum over those that are counted."""
    counts = [each.last for each in scene.find("noun:count|noun:picked")]
    later = [each for each in scene.find("cue:break") if counts and each.first > counts[0]]
    asked = [each for each in scene.find("fig") if later and each.last >= later[0].first]
    money = (
        each for each in query.metrics if each in ("revenue", "order_value", "refunds", "gross_profit", "discount")
    )
    return tuple(money)[:1] if asked and scene.has("cue:how_much") and query.thresholds else ()


def counted(query: Query, dimension: str, totals: tuple[Figure, ...] = ()) -> list[Query]:
    """How many, and then which, where they are few enough to list."""
    if query.ranking:
        return [query]
    if query.metrics == ("idle_days",):
        return [query.replace(group_by=query.group_by[:-1]), query]
    groups = tuple(each for each in query.group_by if each != dimension)
    sums = (Summary(statistic="sum", figure=each, over=(dimension,), thresholds=query.thresholds) for each in totals)
    count = query.replace(metrics=(count_of(dimension, query.thresholds), *sums), group_by=groups, thresholds=())
    picked = query.thresholds or any(each.kind == "among" for each in query.filters)
    return [count, query] if picked and not groups and dimension not in ("order", "member") else [count]


def _ranking(pick: Pick, ask: Ask, scene: Scene) -> Ranking:
    ranking = ranking_of(pick, ask.figures[0], ask.groups[-1] if ask.groups else "", scene.context)
    outer = [each for each in ask.groups if each not in ask.focus]
    if not (ask.groups or ask.topic):
        raise DoubtError("split_by_what")
    if not (ranking.cuts and ask.focus and outer):
        return ranking
    if len(outer) > 1:
        raise DoubtError("too_many_groups")
    return ranking.replace(within=outer[0])


def intent_of(query: Query) -> Intent:
    """For a question that asks for no analysis."""
    named = (each for each in query.plain_filters if not each.exclude and len(each.values) > 1)
    compared = {each.dimension for each in named}.intersection(query.group_by).difference(CALENDAR_DIMENSIONS)
    if query.baseline or query.sides or compared:
        return "comparison"
    timeline = any(each in CALENDAR_DIMENSIONS for each in query.group_by) and not (query.ranking or query.thresholds)
    return "trend" if timeline else "query"
