"""Replaces the stand-ins of a question, once its level and its rows are known."""

from dataclasses import replace
from functools import partial
from typing import Any

from storelens.metrics.dimensions import CALENDAR_DIMENSIONS, STORE_DIMENSIONS
from storelens.metrics.query import (
    PART,
    Among,
    Arithmetic,
    Condition,
    Figure,
    Scoped,
    Share,
    Summary,
    Total,
)
from storelens.metrics.trees import dimensions_in, filled, found, nodes, rewritten
from storelens.understand.context import DoubtError, family
from storelens.understand.meaning.ask import Ask
from storelens.understand.meaning.delivery import after_fees
from storelens.understand.meaning.figures import PROFITS, is_ratio, profits
from storelens.understand.syntax.conditions import MEMBERS
from storelens.understand.syntax.declared import declared
from storelens.understand.syntax.phrases import MAIN, ROWS, SOLD
from storelens.understand.syntax.rules import Scene


def resolved(ask: Ask, scene: Scene) -> Ask:
    context, tr = scene.context, scene.context.locale.tr
    ask = after_fees(_within_members(_with_own_expenses(ask)), scene)
    conditions = (*ask.filters, *(each for side in ask.sides for each in side.filters))
    levels = [
        each for each in (*ask.groups, *(name for each in conditions for name in each.dimensions)) if each != PART
    ]
    levels += ["order"] if any(getattr(each, "right", "") == "orders" for each in nodes(ask.figures)) else []
    meant: dict[str, Figure] = dict(profits(levels, context))
    ask = replace(ask, filters=tuple(_with_own_profit(each, scene) for each in ask.filters))
    everything = (ask.figures, ask.tests, ask.filters, tuple(pick.shown for pick in ask.picks))
    if not set(PROFITS).isdisjoint(nodes(everything)):
        ask = replace(
            ask, notes=(*ask.notes, tr(f"understand.profit_is_{str(meant['profit']).removesuffix('_profit')}"))
        )
    sold: tuple[Figure, ...] = (
        ("revenue", "units")
        if context.catalog.available("units", [each for each in levels if each in context.catalog.dimensions])
        else ("revenue",)
    )
    sold = sold[::-1] if "product" in ask.groups and (ask.picks or ask.tests) else sold
    # An average of what was sold is in units too, where the question is about some goods.
    both = sold if ask.kept("product", "category") or "product" in ask.groups else sold[:1]
    figures = tuple(
        filled(figure, {SOLD: each}) for figure in ask.figures for each in (sold if figure == SOLD else both)
    )
    if any(isinstance(each, Summary) and each.over == (ROWS,) and not is_ratio(each.figure, scene) for each in figures):
        ask = ask if ask.continues else replace(ask, notes=(*ask.notes, tr("understand.by_day")))
    meant[SOLD] = sold[0]

    def definite(tree: Any, *, tested: bool = False) -> Any:
        return rewritten(filled(tree, meant), partial(_definite, ask, scene, tested))

    figures = tuple(dict.fromkeys(definite(figures)))
    meant[MAIN] = figures[0]
    picks = tuple(replace(pick, shown=definite(pick.shown)) for pick in ask.picks)
    return replace(
        ask,
        figures=figures,
        tests=definite(ask.tests, tested=True),
        filters=definite(ask.filters, tested=True),
        picks=picks,
    )


def _with_own_profit(condition: Condition, scene: Scene) -> Condition:
    """The stores that lose money do so net, also where their products are asked about."""
    if not isinstance(condition, Among):
        return condition
    return filled(condition, profits((*condition.dimensions, *dimensions_in(condition.filters)), scene.context))


def _definite(ask: Ask, scene: Scene, tested: bool, node: Any) -> Any:
    """Gives a share, a rank or an average the dimension that it is taken over."""
    of_a_ratio = isinstance(node, Summary) and node.statistic == "mean" and not tested and is_ratio(node.figure, scene)
    if of_a_ratio and (node.figure != "daily_revenue" or node.over[0] in (ROWS, "day")):
        return node.figure  # 平均客单价 is the ticket itself, computed from its sums.
    if isinstance(node, Summary) and node.statistic == "mean" and not tested and set(node.over) <= set(ask.groups):
        return node.figure  # Per store, and listed by store.
    if isinstance(node, Share):
        node = _of_the_finest(node, ask)
    if getattr(node, "over", ()) == (ROWS,):
        query, rows = scene.context.query, (*ask.focus, *reversed(ask.groups))
        if isinstance(node, Summary) and not (tested and node.statistic in ("mean", "median")):
            rows = (*(query.group_by[-1:] if query and ask.continues and not ask.groups else ()), "day")
        elif isinstance(node, Share):
            wholes = {each for phrase in scene.find("where:whole") for each in phrase.value.conditions}
            kept = (
                each for each in reversed(ask.filters) if each not in wholes and not getattr(each, "exclude", False)
            )
            named = list(dict.fromkeys(name for each in kept for name in each.dimensions))
            named = named or [name for each in ask.filters for name in each.dimensions if not rows]  # 非现金占比
            parts = [each for each in reversed(ask.groups) if each not in (*CALENDAR_DIMENSIONS, *STORE_DIMENSIONS)]
            rows = (*parts, *(each for each in named if each not in STORE_DIMENSIONS), *rows, *named)
            of_the_chain = scene.has("cue:of_chain") or (named == ["store"] and scene.has("total") and not parts)
            rows = ("store",) if of_the_chain and "store" in (*named, *ask.groups) else rows
        if not rows:
            raise DoubtError("split_by_what")
        node = node.replace(over=rows[:1])
        node = _of_the_finest(node, ask) if isinstance(node, Share) else node
        if tested:
            return node  # "The average" of the rows that are tested stays as it was said.
    if isinstance(node, Summary) and node.statistic == "last" and ask.run and ask.when and not ask.ending:
        unit, count = ask.run
        assert ask.period
        roomy = scene.context.calendar.unit(unit, count + 1, ask.period.start).start <= ask.period.end
        node = node.replace(statistic="max") if roomy else node  # A long period may hold the run anywhere.
    return declared(node)


def _of_the_finest(share: Share, ask: Ask) -> Share:
    """A product's category is the whole and no part, and so is a store's city."""
    related = family(share.over[0])
    finer = [each for each in related[: related.index(share.over[0])] if ask.kept(each)]
    return share.replace(over=(finer[0],)) if finer and ask.kept(*share.over) else share


def _within_members(ask: Ask) -> Ask:
    """前10%的会员占会员销售额多少. A share would lift every filter on members, and so be of all sales."""
    on_members = [each for each in ask.filters if each.dimensions == ("member",)]
    if MEMBERS not in on_members or len(on_members) < 2 or not found(ask.figures, Share):
        return ask

    def of_members(node: Any) -> Any:
        if not isinstance(node, Share):
            return node
        whole = Total(figure=Scoped(figure=node.figure, filters=(MEMBERS,)), over=("member",))
        return Arithmetic(operator="/", left=node.figure, right=whole)

    filters = tuple(each for each in ask.filters if each != MEMBERS)
    return replace(ask, figures=rewritten(ask.figures, of_members), filters=filters)


def _with_own_expenses(ask: Ask) -> Ask:
    """In 房租和营收 and 房租占毛利, the kind of expense narrows only the expenses."""
    kinds = tuple(each for each in ask.filters if each.dimensions == ("expense_type",))
    others = {each for each in nodes(ask.figures) if isinstance(each, str)} - {"expenses"}
    if not (kinds and others):
        return ask
    if "expense_type" in ask.compared:  # 房租和人工各占营业额的多少
        each_kind = (
            Scoped(figure="expenses", filters=(each.replace(values=(name,)),))
            for each in ask.kept("expense_type")
            for name in each.values
        )
        figures: tuple[Figure, ...] = tuple(
            figure
            for own in each_kind
            for figure in filled(ask.figures, {"expenses": own})
            if not isinstance(figure, Share)
        )
        rest = tuple(each for each in ask.filters if each not in kinds)
        return replace(
            ask, figures=figures, filters=rest, groups=tuple(each for each in ask.groups if each != "expense_type")
        )
    own = Scoped(figure="expenses", filters=kinds)
    meant: dict[str, Figure] = {"expenses": own}
    meant |= (
        dict.fromkeys(("profit", "net_profit"), Arithmetic(operator="-", left="gross_profit", right=own))
        if getattr(kinds[0], "exclude", False)
        else {}
    )
    figures = rewritten(filled(ask.figures, meant), partial(_of_all_expenses, own))
    return replace(
        ask,
        figures=figures if own in nodes(figures) else (own, *figures),
        tests=filled(ask.tests, meant),
        picks=tuple(replace(each, shown=filled(each.shown, meant)) for each in ask.picks),
        filters=tuple(each for each in ask.filters if each not in kinds),
        groups=tuple(each for each in ask.groups if each != "expense_type"),
    )


def _of_all_expenses(own: Scoped, node: Any) -> Any:
    is_its_share = isinstance(node, Share) and node.figure == own
    return Arithmetic(operator="/", left=own, right="expenses") if is_its_share else node
