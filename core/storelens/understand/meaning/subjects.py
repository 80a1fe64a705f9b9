"""Which dimension a noun is of, where no word names it: 什么卖得最好, who sold the most."""

from dataclasses import replace

from storelens.metrics.dimensions import TIME_DIMENSIONS
from storelens.metrics.query import (
    Share,
)
from storelens.metrics.trees import nodes
from storelens.understand.context import DoubtError, family
from storelens.understand.meaning.ask import Ask
from storelens.understand.meaning.figures import base_of, usual_figure
from storelens.understand.syntax.phrases import SOLD, Noun
from storelens.understand.syntax.rules import Scene

_OF_GOODS = (SOLD, "units", "stock", "unit_price", "avg_price")


def with_dimension(noun: Noun, ask: Ask, scene: Scene) -> Noun:
    dimension = noun.dimension
    if not dimension and noun.deeds and not any(each.filters for each in noun.deeds) and not scene.has("cue:what"):
        dimension = "member" if scene.has("where:member|where:member_status") else "product"
    elif dimension in ("", "who"):
        dimension = _likeliest(noun, ask, scene)
    elif dimension == "time":
        days = ask.period.length if ask.period else 0
        dimension = "day" if noun.tests else "hour" if days <= 1 else "day" if days <= 62 else "month"
    elif dimension == "day" and ("weekday" in ask.compared or any(each.values[6:] for each in ask.kept("weekday"))):
        dimension = "weekday"  # 周一和周五哪天好
    elif dimension == "category" and base_of((*ask.figures, usual_figure(scene.context))[0]) == "expenses":
        dimension = "expense_type"
    return replace(noun, dimension=dimension)


def _likeliest(noun: Noun, ask: Ask, scene: Scene) -> str:
    if ask.topic and ask.topic.topic == "basket":
        return "product"
    query = scene.context.query
    figures = set(nodes((noun.shown, ask.figures)))
    each = [phrase.value.dimension for phrase in scene.find("noun:each")]
    cut = any(pick.limit or not pick.whole for pick in noun.picks)
    goods = bool(figures.intersection(_OF_GOODS) or scene.has("cue:what|filler:goods") or ask.kept("category", "brand"))
    if noun.deeds and not (noun.picks or scene.has("cue:which|cue:what|noun:asked") or query):
        raise DoubtError("split_by_what")
    if ask.compared and not (goods and (scene.has("apart") or any((pick.limit or 0) > 2 for pick in noun.picks))):
        return ask.compared[-1]
    of_orders = set(ask.figures) == {"orders"} or any(isinstance(each, Share) for each in ask.figures)
    if not (noun.dimension or noun.picks or each) and noun.tests and of_orders and not scene.has("cue:which"):
        return "order"  # 买300块以上的有多少笔
    if (noun.dimension == "who" and not noun.restricted and SOLD in figures) or scene.has("cue:spender"):
        return "member"  # 卖给了谁
    if (
        each
        and noun.dimension == "who"
        and "staff" in scene.context.catalog.dimensions
        and each[-1] in (*TIME_DIMENSIONS, "store")
    ):
        return "staff"
    if each and scene.has("cue:which|cue:what") and "expenses" in figures and "expense_type" not in each:
        return "expense_type"  # 各店哪一项最大
    if each:
        return "product" if goods and cut and "product" not in each and not ask.kept("product") else each[-1]
    afresh = ask.period and figures
    if query and query.metrics[0] == "customers" and not (query.group_by or afresh or noun.picks):
        return "member"
    if query and query.group_by and not (afresh or ask.kept(*family(query.group_by[-1])) or scene.has("cue:what")):
        return query.group_by[-1]
    return _by_its_figure(noun, ask, scene, goods=goods)


def _by_its_figure(noun: Noun, ask: Ask, scene: Scene, *, goods: bool) -> str:
    context, query = scene.context, scene.context.query
    figures = set(nodes((noun.shown, ask.figures)))
    one_store = len(context.members("store")) == 1 or bool(ask.kept("store"))
    of_stores = figures & {"target_attainment", "visitors"}
    changing = noun.moves or any(pick.aspect for pick in noun.picks)
    if (
        noun.dimension == "who"
        and "staff" in context.catalog.dimensions
        and not of_stores
        and (one_store or not changing)
    ):
        return "staff"
    if scene.has("cue:busy"):
        return "hour"
    if figures == {"expenses"} and (one_store or scene.has("cue:what")):
        return "expense_type"
    if goods and not ask.kept("product") and not (noun.dimension == "who" and changing and not one_store):
        return "product"
    if noun.picks and scene.has("cue:asks") and noun.role == "bare" and not any(pick.limit for pick in noun.picks):
        if not figures or scene.has("cue:what") or (scene.has("cue:size") and "void_count" in figures):
            raise DoubtError("split_by_what")
        return "day"  # 最高营业额是多少
    if not (noun.picks or noun.dimension or scene.has("cue:which|filler:de|yes_no") or query):
        raise DoubtError("split_by_what")
    return "store" if not one_store else "day" if ask.kept("product") else "product"
