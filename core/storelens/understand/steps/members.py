"""Listing or counting the members that several predicates pick."""

from storelens.answers.reading import Reading
from storelens.metrics.dimensions import STORE_DIMENSIONS
from storelens.understand.context import DoubtError
from storelens.understand.lexing.tokens import Tokens, holds, matches
from storelens.understand.meaning.readings import counted
from storelens.understand.steps.figures import figure_if_asked
from storelens.understand.steps.picking import Predicate
from storelens.understand.steps.stages import Steps, within_groups
from storelens.understand.steps.words import (
    BREAK,
    FIGURE,
    PADDING,
    TEST,
    but,
    groups_in,
    is_a_predicate,
    is_a_word_for,
    less,
    only,
    period_of,
    periods,
    word,
)


def members_of(steps: Steps) -> list[Reading] | None:
    """Which they are or how many, or else a figure of theirs."""
    outer, asking = steps.outer, _asking(steps)
    if not (asking or not but(outer, f"{PADDING}|what|total|period|name:|apart:items")):
        return figure_if_asked(steps)
    groups = groups_in(less(outer, asking))
    more = less(outer, [*asking, *groups])
    if steps.dimension == "order":
        scope = [each for each in steps.subject.before if matches(each, "name|hours|sales_of|period")]
        more = less(more, scope)
    elif is_a_predicate(less(steps.subject.before, asking)):
        return None
    if not is_a_predicate(more):
        if but(more, f"{PADDING}|what|total|apart|period") or not steps.is_involved():
            return None
        steps.parts[0] = [*steps.parts[0], *([] if any(map(periods, steps.parts)) else periods(more))]
        more = []
    found = steps.predicates([*steps.parts, *(steps.split(but(more, BREAK)) if more else [])])
    if steps.dimension == "order":
        return _orders(steps, found, [*scope, *groups], count=holds(asking, "count|ask"))
    return _members(steps, found, groups, count=holds(asking, "count|ask"), among=bool(more))


def _asking(steps: Steps) -> Tokens:
    """The words that ask which of the members themselves, or how many: 有几个, 哪些, "how many of"."""
    words = but(steps.outer, "filler")
    for at, token in enumerate(words):
        following = [each for each in words[at + 1 : at + 3] if matches(each, "many|dimension|measure|loose")]
        following = following[: 1 + holds(following[:1], "many")]
        nouns = but(following, "many")
        same = not nouns or is_a_word_for(nouns, steps.dimension)
        of_a_figure = holds(steps.outer, FIGURE) and not (nouns or holds(steps.outer, TEST))
        sold = holds(words[at - 1 : at], "verb") and steps.dimension not in ("member", "order")
        if token.kind == "which" and same and (token.value != "who" or steps.dimension in ("member", "staff")):
            return [token, *following]
        counts = token.kind == "count" or nouns or not holds(words[:at], "verb|metric|loose|statistic|per")
        if matches(token, "count|ask:") and same and counts and not (of_a_figure or sold):
            return [token, *following]
    return []


def _members(steps: Steps, found: list[Predicate], groups: Tokens, *, count: bool, among: bool) -> list[Reading]:
    """The rows come from one predicate, and the others narrow them."""
    held = [each for each in found if not each.denied]
    last = found[-1] if among and found[-1].query.ranking and not found[-1].denied else None
    main = last or max(held, key=_weight, default=None)
    query, period = (main.query, main.period) if main else (found[0].query, found[0].period)
    if not main and found[0].is_a_deed and not query.filters_but(*STORE_DIMENSIONS):
        period = steps.context.all_time()  # Those who stayed away are looked for among all that ever came.
        query = query.replace(period=period)
    metrics = list(query.metrics)
    if main and main.is_a_deed:
        metrics = ["revenue"]
    if not main:
        query, main = query.replace(filters=query.filters_on(*STORE_DIMENSIONS), thresholds=(), ranking=None), None
    elif query.ranking and not last:
        query, main = query.replace(ranking=None, thresholds=()), None
    own = query.filters
    for each in found:
        if each is main:
            continue
        alike = each.period in (period, None) and each.query.filters == own and not each.denied
        if each.query.baseline and not (alike and each.query.baseline == query.baseline):
            raise DoubtError("one_at_a_time", *each.tokens)
        metrics += each.query.metrics if alike and not each.is_a_deed else ()
        if alike and not each.query.ranking:
            query = query.replace(thresholds=(*query.thresholds, *each.query.thresholds))
        else:
            query = query.replace(filters=(*query.filters, each.condition(period)))
    split = tuple(str(each.value) for each in only(groups, "dimension"))
    if split and (any(each.query.ranking for each in found) or holds(groups, "which")):
        raise DoubtError("one_at_a_time", *groups)
    query = query.replace(metrics=tuple(dict.fromkeys(metrics)), group_by=(*split, steps.dimension))
    query = within_groups(query, steps.dimension)
    return [Reading(intent="query", query=each) for each in (counted(query, steps.dimension) if count else [query])]


def _orders(steps: Steps, found: list[Predicate], scope: Tokens, *, count: bool) -> list[Reading] | None:
    if any(each.query.ranking or each.query.baseline for each in found):
        return None
    lent = steps.lent(found, scope)
    kept = word("among", steps.conditions(found, period_of([*lent, *scope]), scope), steps.place)
    listed = [word("which", "", steps.place), word("dimension", "order", steps.place)]
    figure = [word("metric", "orders", steps.place)] if count else [*listed, word("order_value", "", steps.place)]
    return steps.read_rest([kept, *lent, *scope, *figure], grouped=False)


def _weight(predicate: Predicate) -> tuple[bool, ...]:
    query = predicate.query
    return bool(query.baseline), bool(query.thresholds), bool(query.ranking)
