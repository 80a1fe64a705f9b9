"""The tables that a question could be asking for: a total, a split, a ranking, or the groups that pass a test."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from storelens.metrics.dimensions import CALENDAR_DIMENSIONS, PRODUCT_DIMENSIONS
from storelens.metrics.query import Aggregate, Among, Change, Rank, Ranking, Streak, Summary, Threshold, Total, Window
from storelens.understand.assisted.guessing.clues import DENIAL, Bound, Clues, Noun
from storelens.understand.assisted.guessing.drafts import Draft
from storelens.understand.lexing.tokens import holds, matches

_FALLING = "change:down|verb:lose"
# How a noun is spoken of, by the first of these that stands with it.
_MARKS = {"when": "dimension:time", "asked": "each", "which": "which|what"}
_SUMS = (("revenue",), ("orders",), ("units",), ("gross_profit",), ("net_profit",))


def layouts(draft: Draft, clues: Clues) -> Iterator[Draft]:
    yield draft.using(clues.find("total:sum|total:whole|all"))
    if not draft.query.group_by:
        nouns = [each for each in clues.nouns if draft.spare(each.words) and each.dimension not in draft.query.fixed]
        for noun in nouns:
            yield from _by_one_noun(draft, noun, clues)
        for outer, inner in permutations((each for each in nouns if each.dimension != "order"), 2):
            yield from _by_two_nouns(draft, outer, inner, clues)
        for layout in (_days, _standing, _baskets):
            yield from layout(draft, clues)


def _by_one_noun(draft: Draft, noun: Noun, clues: Clues) -> Iterator[Draft]:
    mark = next((name for name, pattern in _MARKS.items() if holds(noun.words, pattern)), "bare")
    split = draft.using(noun.words, group_by=(noun.dimension,))
    if noun.dimension == "order":
        split = split.then("of_orders", metrics=("units" if draft.figure == "units" else "order_value",))
    else:
        yield split.then(f"split_{mark}")
    yield from (each.then(f"ranked_{mark}") for each in _rankings(split, noun, clues))
    counts = [each for word in noun.words for each in clues.before(word, 2, "count")]
    for tested in _tests(split, noun.dimension, clues):
        yield tested
        tests, whole = tested.query.thresholds, tested.using(group_by=(), thresholds=())
        if counts:
            count = Summary(statistic="count", figure=split.query.metrics[-1], over=(noun.dimension,), thresholds=tests)
            yield whole.then("counted", counts, metrics=(count,))
        if clues.says("streak") and noun.dimension in CALENDAR_DIMENSIONS:
            longest = Summary(statistic="max", figure=Streak(thresholds=tests), over=(noun.dimension,))
            yield whole.then("streak", clues.find("streak|most"), metrics=(longest,))


def _by_two_nouns(draft: Draft, outer: Noun, inner: Noun, clues: Clues) -> Iterator[Draft]:
    joined = clues.after(outer.words[0], 1, "and") and clues.before(inner.words[0], 1, "and")
    split = draft.using(outer.words, inner.words, joined, group_by=(outer.dimension, inner.dimension))
    yield split.then("split_twice").noting(listed=joined)
    for ranked in _rankings(split, inner, clues, within=outer.dimension if holds(outer.words, "each") else None):
        yield ranked.then("ranked_twice").noting(listed=joined)


def _rankings(split: Draft, noun: Noun, clues: Clues, within: str | None = None) -> Iterator[Draft]:
    falls = clues.find(_FALLING) if isinstance(split.figure, Change) else []
    ranking = Ranking(metric=split.figure, limit=1, within=within)
    for marks, descending, size in clues.ends(noun.words):
        if split.spare(marks):
            limit = size or (None if holds(marks, "sort") else 1)
            yield split.using(marks, falls, ranking=ranking.replace(descending=descending != bool(falls), limit=limit))
    if holds(noun.words, "which|what") and not clues.says("most|top|bottom|over|bound"):
        yield split.then("assumed_highest", ranking=ranking)
        yield split.then("assumed_lowest", ranking=ranking.replace(descending=False))


def _tests(split: Draft, dimension: str, clues: Clues) -> Iterator[Draft]:
    figure, described = split.figure, clues.describe(split.figure)
    for bound in clues.bounds:
        if split.spare(bound.words) and bound.amount.is_fraction == (described.unit == "percent"):
            yield split.then("past_a_number", bound.words, thresholds=bound.on(figure))
    for mark in clues.find("over|more") if not clues.bounds else ():
        is_low = matches(mark, "over:<|over:<=|more:low|more:worst")
        test = Threshold(metric=figure, operator="<" if is_low else ">", value=0)
        if isinstance(figure, Change):
            yield split.then("changed", [mark], thresholds=(test,))
        else:
            mean = Summary(statistic="mean", figure=figure, over=(dimension,))
            test = test.replace(value=Total(figure=figure, over=(dimension,)) if described.is_ratio else mean)
            yield split.then("past_the_mean", [mark], clues.find("statistic|than|total"), thresholds=(test,))
    if (denials := split.spare(clues.find(DENIAL))) and not described.is_ratio:
        yield split.then("with_none", denials, thresholds=(Threshold(metric=figure, operator="=", value=0),))


def _days(draft: Draft, clues: Clues) -> Iterator[Draft]:
    """The first or last day with a sale, on which a figure passed a number, or by which its sum did."""
    is_dated = clues.dates or {"ever", "all_time"}.intersection(draft.steps)
    if not (is_dated and clues.says("first|dimension:day|dimension:time")):
        return
    if draft.query.baseline or draft.query.metrics not in _SUMS:
        return
    draft = draft.using(clues.find("first|dimension:day|dimension:time|which|statistic|each:per"))
    day = Aggregate(statistic="max" if clues.says("first:last") else "min", column="day")
    if clues.says("first"):
        yield draft.then("first_day", metrics=(day,))
    reached = [Bound(((">=", each.value),), each, each.words) for each in clues.amounts if not each.is_fraction]
    for bound in clues.bounds or reached:
        passed = draft.using(bound.words, clues.find("verb:attain|range"))
        if clues.says("first"):
            days = Among(dimensions=("day",), filters=draft.query.filters, thresholds=bound.on(draft.figure))
            yield passed.then("first_day_passing", metrics=(day,)).keeping(days)
        running = Window(function="running", figure=draft.figure)
        table = passed.using(metrics=(running,), group_by=("day",), thresholds=bound.on(running))
        first = Ranking(metric=running, descending=False, limit=1)
        yield table.then("day_reached", clues.find("total|what|how|ask"), ranking=first)


def _standing(draft: Draft, clues: Clues) -> Iterator[Draft]:
    named = dict.fromkeys(each.dimension for each in clues.names.values() if each.dimension in draft.query.fixed)
    for dimension in named if clues.says("sort|place|which") else ():
        nouns = [word for each in clues.nouns if each.dimension == dimension for word in each.words]
        rank = Rank(figure=draft.figure, over=(dimension,))
        made = draft.showing(rank).then("standing", clues.find("sort|place|which"), nouns, group_by=(dimension,))
        yield made.noting(of_a_store=dimension == "store", unranked=not clues.says("sort|place"))


def _baskets(draft: Draft, clues: Clues) -> Iterator[Draft]:
    """What is bought with some goods, as a ranking of the other goods in their orders, or the commonest pairs."""
    cues = [each for each in clues.find("topic") if each.value.topic == "basket"]
    if draft.query.metrics != ("orders",) or not (cues or clues.says("most|top")):
        return
    goods = [each for each in draft.query.plain_filters if each.dimension in PRODUCT_DIMENSIONS]
    own = next((each for each in goods if each.dimension == "product"), goods[-1] if goods else None)
    nouns = [each for each in clues.nouns if each.dimension in PRODUCT_DIMENSIONS]
    dimension, words = nouns[-1] if nouns else ("product", [])
    ranking = Ranking(metric="orders", limit=next((size for _, _, size in clues.ends(words) if size), 1))
    idle = clues.find("most|top|which|what|verb:sell|number|other")
    split = draft.using(cues, words, idle, group_by=(dimension,), ranking=ranking)
    if own and (cues or clues.says("filler:with|and|including")):
        others = tuple(each for each in draft.query.filters if each != own)
        filters = (*others, Among(dimensions=("order",), filters=(own,)), own.replace(exclude=True))
        yield split.then("bought_with", filters=filters).noting(with_it=cues or clues.says("filler:with"))
    elif cues and not own:
        yield replace(split.then("pairs"), topic="basket")
