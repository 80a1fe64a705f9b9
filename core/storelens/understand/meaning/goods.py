"""The table that a question is about decides what its general words mean, and which figures its names narrow."""

import re
from dataclasses import replace
from typing import Any

from storelens.metrics.descriptions import kinds_in
from storelens.metrics.dimensions import STORE_DIMENSIONS, TIME_DIMENSIONS
from storelens.metrics.quantities import ITEMS, unit_metrics
from storelens.metrics.query import (
    PART,
    Aggregate,
    Arithmetic,
    Condition,
    Figure,
    NumberFilter,
    Scoped,
    Share,
    Summary,
    Total,
)
from storelens.metrics.trees import dimensions_in, filled, found, nodes, rewritten
from storelens.understand.context import DoubtError
from storelens.understand.meaning.ask import Ask
from storelens.understand.syntax.conditions import union, with_any
from storelens.understand.syntax.phrases import BASE, MAIN, MONEY, SOLD
from storelens.understand.syntax.rules import Scene

# The sales have none of these. Each with the figure of a question that names none.
_USUAL = {
    "delivery_note": "purchases", "supplier": "purchases", "reason": "waste", "role": "labour_cost",
    "stars": "reviews", "review": "reviews", "ingredient": "recipe_cost",
}  # fmt: skip
# What "per order" divides by, in each kind of table.
_ORDERS = {"purchases": "deliveries", "waste": "waste_entries", "bills": "billed_orders", "shifts": "orders"}
# The expenses know none of these, so what was spent on one is in another table.
_SPENT_ON = {"channel": "platform_fees", "staff": "labour_cost", "product": "purchases", "category": "purchases"}
_RISING = re.compile(r"[涨跌降]|\b(?:gone|went|go|goes|going) (?:up|down)\b", re.IGNORECASE)
_FEES = ("platform_fees", "commission", "delivery_fees", "advertising")
_BESIDE: dict[Figure, Figure] = {"purchase_quantity": "purchases", "waste_quantity": "waste"}
_STARS: dict[Figure, tuple[Condition, ...]] = {
    "reviews": (),
    "bad_reviews": (NumberFilter(column="stars", operator="<=", value=3),),
    "good_reviews": (NumberFilter(column="stars", operator=">", value=3),),
}


def of_goods(ask: Ask, scene: Scene) -> Ask:
    """An ingredient is bought and used, and never sold, so words for sales mean other figures beside one."""
    before = scene.context.previous
    if before and before.topic == "reconciliation" and not ask.topic and scene.has("follow:it"):
        raise DoubtError("not_followed", *scene.find("follow:it"))  # No filter gives the orders that a bill lacks.
    named = {*ask.groups, *ask.compared, *dimensions_in((ask.filters, ask.sides))}
    if ask.topic:
        return ask
    spent = [_SPENT_ON[each] for each in sorted(named) if each in _SPENT_ON]
    if spent and "expense_type" not in named and scene.context.catalog.available(spent[0]):
        ask = _rewritten(ask, lambda node: spent[0] if node == "expenses" else node)
    if "ingredient" in named and not ask.figures and scene.has("move:-any") and _RISING.search(scene.question):
        ask = ask.showing("purchase_price")
    if money := next((figure for dimension, figure in _USUAL.items() if dimension in named), ""):
        ask = _without_sales(ask, scene, money)
    ask = _with_rows(ask, scene, named)
    if len(ask.figures) == 1 and ask.figures[0] in _BESIDE and ask.kept(*ITEMS):
        ask = ask.showing(_BESIDE[ask.figures[0]])
    if "purchase_price" in ask.figures:  # 涨得最多 of a kg and of a bottle is a matter of per cent.
        picks = tuple(replace(each, aspect="rate") if each.aspect == "change" else each for each in ask.picks)
        ask = replace(ask, picks=picks)
    listed = scene.has("filler:list|apart:items|filler:=list|filler:=show") and not (ask.groups or ask.picks)
    if listed and len(ask.figures) == 1 and ask.figures[0] in _STARS and not scene.has("cue:asks"):
        ask = ask.narrowed(*_STARS[ask.figures[0]], *(union(ask.sides) if ask.sides else ()))
        return replace(ask, figures=("rating", *ask.figures), compared=(), sides=()).grouped("day", "store", "review")
    return ask


def _with_rows(ask: Ask, scene: Scene, named: set[str]) -> Ask:
    """The rows that a table of guests, a price or a delivery note implies."""
    if scene.has("cue:seated") and "table" not in named:
        ask = ask.narrowed(with_any("table"))
    elif ask.continues and scene.has("fig") and scene.has("where:channel"):
        ask = replace(ask, filters=tuple(each for each in ask.filters if each != with_any("table")))
    if "purchase_price" in ask.figures and ask.groups and named.isdisjoint(ITEMS):  # Only an item has a price.
        ask = replace(ask.grouped("product"), focus=(*ask.focus, "product") if ask.focus else ())
    if scene.has("cue:absent") and not ask.groups:
        ask = ask.grouped(*(name for each in ask.filters if each.kind == "among" for name in each.dimensions))
    if ask.kept("delivery_note") and not ask.period:
        ask = replace(ask, period=scene.context.all_time("purchases"))
    return ask


def _without_sales(ask: Ask, scene: Scene, money: str) -> Ask:
    quantity = {"purchases": "purchase_quantity", "waste": "waste_quantity", "recipe_cost": "theoretical_usage"}
    # Only one item's quantities compare.
    usual = quantity.get(money, money) if ask.kept("ingredient") and not found(ask.figures, Share) else money
    meant: dict[str, Figure] = {"cost": money}
    if money in quantity:
        meant |= {"expenses": "purchases", "unit_price": "purchase_price", "avg_price": "purchase_price"}
    if not any(_reads(each, scene) - {"sales"} or each in quantity.values() for each in found(ask.figures, str)):
        meant |= {SOLD: usual, "units": quantity.get(money, "units")}
        if ask.picks and usual == money and "units" in nodes((ask.figures, tuple(each.shown for each in ask.picks))):
            meant["units"], ask = money, replace(ask, notes=(*ask.notes, scene.context.locale.tr("kitchen.by_money")))
    picks = tuple(replace(each, shown=filled(each.shown, meant)) for each in ask.picks)
    moves = tuple(replace(each, shown=filled(each.shown, meant)) for each in ask.moves)
    figures = filled(ask.figures, meant) or (usual,)
    unnamed = set(found(figures, str)) <= {BASE, MAIN, MONEY}
    base = ask.base or (usual if unnamed else None)
    return replace(ask, figures=figures, base=base, tests=filled(ask.tests, meant), picks=picks, moves=moves)


def _reads(figure: object, scene: Scene) -> set[str]:
    return set(kinds_in(figure, scene.context.catalog.metrics))


def in_own_tables(ask: Ask, scene: Scene) -> Ask:
    """In 后厨工资占营业额多少, the role narrows the wages alone. A name that no figure can take was misread."""
    if ask.topic:
        return ask

    def per_entry(node: Any) -> Any:
        if isinstance(node, Arithmetic) and (node.operator, node.right) == ("/", "orders"):
            own = [_ORDERS[kind] for kind in _reads(node.left, scene) if kind in _ORDERS]
            return node.replace(right=own[0]) if own and scene.context.catalog.available(own[0]) else node
        if isinstance(node, Summary) and (node.statistic, node.over, node.thresholds) == ("mean", ("day",), ()):
            return _daily(node, ask, scene)
        if isinstance(node, Share) and node.figure in _FEES and node.over == ("channel",) and not ask.groups:
            before = scene.context.query if ask.continues else None
            of_fees = before and before.metrics[0] == "platform_fees" != node.figure
            return Arithmetic(operator="/", left=node.figure, right="platform_fees" if of_fees else "billed_sales")
        if isinstance(node, Share) and node.figure == "recipe_cost" and ask.kept("product"):
            return Arithmetic(operator="/", left=node.figure, right=Total(figure="cost", over=("ingredient",)))
        return node

    ask = replace(_rewritten(ask, per_entry), filters=tuple(map(_by_own_figure, ask.filters)))
    for kept in [each for each in ask.filters if each.kind != "among" and {*each.dimensions} & {*_USUAL}]:
        ask = _with_own_filter(ask, kept, scene)
    catalog, read = scene.context.catalog, _reads(ask.figures, scene)
    levels = {*ask.groups, *dimensions_in((ask.filters, ask.sides))}
    by_dish = "product" in levels and ask.kept("ingredient") and read - {"sales"} and ask.kept("product")
    undated = levels & {*_USUAL} and any(each.column == "day" for each in found(ask.figures, Aggregate))
    of_a_price = any(each.figure == "unit_price" for each in found(ask.figures, Share)) and "cost" in nodes(ask.figures)
    if (
        undated
        or of_a_price
        or (read & {*_ORDERS} and ("order" in levels or "expense_type" in dimensions_in(ask.sides)))
        or by_dish
    ):
        raise DoubtError("not_followed", *scene.find("fig|noun|where"))
    for dimension in _USUAL.keys() & {*ask.groups}:
        if not any(catalog.available(each, [dimension]) for each in found(ask.figures, str)) and _has_sales(ask, scene):
            raise DoubtError("not_followed", *scene.find("fig|noun"))
    return ask


def _daily(mean: Summary, ask: Ask, scene: Scene) -> Figure:
    """A day with no delivery or no waste counts too. One person's hours are over the days worked."""
    read, catalog = _reads(mean, scene), scene.context.catalog
    own = catalog.metrics.get(mean.figure) if isinstance(mean.figure, str) else None
    levels = (*ask.groups, *(name for each in ask.filters for name in each.dimensions))
    if not (own and own.adds_up_over("day")) or "day" in ask.groups:
        return mean
    if read == {"shifts"} and "staff" in levels:
        return Arithmetic(operator="/", left=own.id, right="days_worked")
    if not (read <= {"purchases", "waste", "transfers", "reviews"} and catalog.available("trading_days")):
        return mean
    finer = tuple(dict.fromkeys(each for each in levels if each not in (*STORE_DIMENSIONS, *TIME_DIMENSIONS, PART)))
    return Arithmetic(
        operator="/", left=own.id, right=Total(figure="trading_days", over=finer) if finer else "trading_days"
    )


def _by_own_figure(condition: Condition) -> Condition:
    """The three largest suppliers are so by what was bought."""
    own = _USUAL.get(condition.dimensions[0]) if condition.kind == "among" else None
    return filled(condition, {"revenue": own}) if own else condition


def _has_sales(ask: Ask, scene: Scene) -> bool:
    """Whether a figure of the till or of the expenses was taken, and exists."""
    metrics = (each for each in found(ask.figures, str) if scene.context.catalog.available(each))
    return any(_reads(each, scene) <= {"sales", "expenses"} for each in metrics)


def _with_own_filter(ask: Ask, kept: Condition, scene: Scene) -> Ask:
    catalog, before = scene.context.catalog, scene.context.query
    metrics = [each for each in found(ask.figures, str) if catalog.available(each) and each != "trading_days"]
    own = [each for each in metrics if catalog.available(each, kept.dimensions)]
    if own == metrics:
        return ask
    rest = replace(ask, filters=tuple(each for each in ask.filters if each != kept))
    if not own and before and kept in before.filters:
        return rest  # After the kitchen's wages, 营业额呢 is the whole store's.
    if not own and not _has_sales(ask, scene):
        return ask
    if not own or {*kept.dimensions} & {*ask.groups} or found(ask.figures, Share):
        raise DoubtError("not_followed", *scene.find("fig|where"))
    if unit_metrics(ask.figures, catalog):  # The item stays, to name the unit.
        others = set(metrics) - set(own)
        return _rewritten(
            ask,
            lambda node: Total(figure=node, over=kept.dimensions) if isinstance(node, str) and node in others else node,
        )
    return _rewritten(rest, lambda node: Scoped(figure=node, filters=(kept,)) if node in own else node)


def _rewritten(ask: Ask, change: Any) -> Ask:
    picks = tuple(replace(each, shown=rewritten(each.shown, change)) for each in ask.picks)
    return replace(ask, figures=rewritten(ask.figures, change), tests=rewritten(ask.tests, change), picks=picks)


def unit_of(ask: Ask, scene: Scene) -> str | None:
    """多少斤. A follow-up keeps the unit."""
    before, catalog = scene.context.query, scene.context.catalog
    asked = [each.value for each in scene.find("in_unit")] or [before.unit if before and ask.continues else None]
    if ask.topic or ask.intent not in (None, "trend") or not unit_metrics(ask.figures, catalog):
        return None
    items = (catalog.goods.items.get(str(name)) for each in ask.kept(*ITEMS) for name in each.values)
    return None if {item and item.unit for item in items} == {asked[-1]} else asked[-1]
