"""A noun that picks nothing: it gets a row each, or is only mentioned."""

from storelens.metrics.dimensions import STORE_DIMENSIONS, TIME_DIMENSIONS
from storelens.metrics.query import (
    Filter,
)
from storelens.understand.context import DoubtError, family
from storelens.understand.lexing.names import promotion_columns
from storelens.understand.meaning.ask import ANALYSES, Ask
from storelens.understand.syntax.conditions import MEMBERS, with_any
from storelens.understand.syntax.phrases import Noun, Phrase
from storelens.understand.syntax.rules import Scene


def mentioned(ask: Ask, phrase: Phrase, scene: Scene, *, picking: bool) -> Ask:
    """各门店 gets a row each, and so does 品类销售额; 门店总营收 only mentions the stores."""
    noun: Noun = phrase.value
    dimension, related = noun.dimension, family(noun.dimension)
    if noun.size and not are_so_many(ask, noun, scene):
        raise DoubtError("not_followed", phrase)
    if (
        noun.size
        and dimension not in ("store", "product", *TIME_DIMENSIONS)
        and not (ask.kept(*related) or scene.has("total"))
    ):
        return ask if any(set(each.dimensions) == {dimension} for each in ask.filters) else ask.grouped(dimension)
    if noun.role == "each":
        summed = scene.has("total:sum") and not (picking or scene.has("where|apart")) and len(scene.find("noun")) == 1
        return ask if summed else ask.grouped(dimension)
    apart = scene.has("apart|cue:apart")
    if dimension == "member" and not (noun.size or scene.has("apart:items|filler:list") or ask.kept("member")):
        return ask.narrowed(MEMBERS)  # 会员最喜欢买什么
    if dimension in TIME_DIMENSIONS:
        return _as_a_step(ask, phrase, scene)
    if ask.compared and ask.compared[0] in related:
        return ask
    if apart or (scene.has("cue:comparing") and not (ask.baselines or ask.compared)):
        return ask if picking and dimension == "store" and not (apart and noun.size) else ask.grouped(dimension)
    if (noun.size or scene.has("cue:all")) and scene.has("filler:all|filler:list") and not scene.has("total"):
        return ask.grouped(dimension)  # 五家店都报一下
    return _only_named(ask, noun, scene, picking=picking)


def _only_named(ask: Ask, noun: Noun, scene: Scene, *, picking: bool) -> Ask:
    """With no word for "each", the noun gets rows unless the rest of the question has another use for it."""
    dimension, related = noun.dimension, family(noun.dimension)
    named = any(name in (*related, "discount") for each in ask.filters for name in each.dimensions)
    shared = any(getattr(each, "kind", "") == "share" for each in ask.figures)
    if scene.has("cue:all") or (scene.has("total") and not shared) or noun.size or ask.intent in ANALYSES:
        return ask
    if named:
        return ask.grouped(dimension) if scene.has("filler:single") and not ask.kept(dimension) else ask
    if dimension == "product" and scene.has("cue:asks|yes_no|move") and not (picking or scene.has("filler:single")):
        return ask  # 菜品成本率多少
    if dimension in promotion_columns(scene.context.catalog) and not scene.has("pick|noun:picked"):
        return ask.narrowed(with_any(dimension))  # 活动订单
    if dimension == "store" and (
        picking or ask.filters or ask.topic or scene.has("cue:asks|yes_no|intent|noun:-store")
    ):
        return ask
    return ask.grouped(dimension)


def _as_a_step(ask: Ask, phrase: Phrase, scene: Scene) -> Ask:
    """日营业额 is by day, where the 天 of 两天 alone says nothing."""
    dimension = phrase.value.dimension
    if ask.intent == "anomaly":
        return ask
    named = dimension in (*ask.groups, *ask.compared, "hour", "weekday")
    if not (named or ask.intent == "trend" or scene.has("apart|cue:apart|fig|move")):
        raise DoubtError("not_followed", phrase)
    return ask.grouped(dimension)


def are_so_many(ask: Ask, noun: Noun, scene: Scene) -> bool:
    """上海两家店 only says how many there are, if that is true."""
    context, related = scene.context, family(noun.dimension)
    filters = [*ask.filters, *(context.query.filters if context.query and not ask.kept(*related) else ())]
    own = [each for each in filters if isinstance(each, Filter) and each.dimension in related]
    own = [each for each in own if each.dimension != noun.dimension] if scene.has("standing") else own
    members = set(context.members(noun.dimension))
    if noun.dimension == "staff" and any(set(each.dimensions) <= set(STORE_DIMENSIONS) for each in filters):
        return True  # The catalogue does not say who works where.
    for each in own:
        if each.match == "contains":
            found = {name for name in members if any(str(part).lower() in name.lower() for part in each.values)}
        elif each.dimension in STORE_DIMENSIONS and noun.dimension == "store":
            found = set(context.stores_of(each.dimension, each.values))
        elif each.dimension != noun.dimension:
            return not ask.kept(noun.dimension)  # The catalogue does not say how many products a category has.
        else:
            found = set(map(str, each.values))
        members = members - found if each.exclude else members & found
    return noun.size in (len(members), len(context.rows), *(len(each.values) for each in own))
