"""What a question implies without saying: its figure, its baseline, and the rows that it wants."""

from dataclasses import replace
from typing import Any

from storelens.dates import baselines
from storelens.metrics.dimensions import CALENDAR_DIMENSIONS, STORE_DIMENSIONS
from storelens.metrics.query import (
    PART,
    Aggregate,
    Arithmetic,
    Change,
    Figure,
    Filter,
    Summary,
    Threshold,
)
from storelens.metrics.trees import compares, dimensions_in, filled, nodes, rewritten
from storelens.understand.context import DoubtError
from storelens.understand.meaning.ask import ANALYSES, Ask
from storelens.understand.meaning.figures import PROFITS, base_of, is_an_average
from storelens.understand.syntax.nouns import FINER
from storelens.understand.syntax.phrases import BASE, MAIN, MONEY, SOLD, Pick
from storelens.understand.syntax.predicates import RATES
from storelens.understand.syntax.rules import Scene

_MOST_GROUPS = 3
_OCCASIONAL = ("refunds", "refund_count", "discount")
_ITEMISED: dict[Figure, str] = {
    "expenses": "expense_type",
    **dict.fromkeys(("labour_cost", "labour_hours"), "staff"),
    **dict.fromkeys(("purchases", "purchase_returns", "waste", "stock_value"), "product"),
    **dict.fromkeys(("revenue", SOLD, "units", "refunds", "stock"), "product"),
}


def with_figure(ask: Ask, scene: Scene) -> Ask:
    """The first figure that is named stands in for the unnamed one of a share or an average."""
    named = [each for each in ask.figures if {MAIN, BASE, MONEY}.isdisjoint(nodes(each))]
    costs = "expense_type" in dimensions_in((ask.filters, ask.sides))
    if not (ask.figures or ask.topic or costs):
        shaped = ask.groups or ask.compared or ask.intent or ask.baselines or ask.moves or scene.has("cue:if")
        # "How much is a latte" does not ask what was sold.
        asked = scene.has("cue:asks") and bool(ask.period or scene.has("recent|cue:how") or not ask.kept("product"))
        if not (shaped or asked or (ask.period and (ask.filters or scene.has("yes_no|total")))):
            raise DoubtError("which_metric")
    usual: tuple[Figure, ...] = (SOLD if ask.kept("product") and not ask.figures else "revenue",)
    usual = ("expenses",) if costs or "expense_type" in ask.groups else ("orders",) if scene.has("cue:busy") else usual
    usual = (
        ("customers",)
        if "member_status" in dimensions_in((ask.filters, ask.sides)) and not scene.has("cue:how|noun:goods")
        else usual
    )
    usual = ("profit",) if ask.intent == "advice" and usual == ("revenue",) and not ask.filters else usual
    usual = ask.topic.metrics if ask.topic else ("profit",) if scene.has("cue:if") else usual
    main = base_of(named[0]) if named else ask.base or usual[0]
    known = scene.context.catalog.metrics.get(str(main))
    money = main if main in PROFITS or (known and known.unit == "money") else "revenue"
    meant = {BASE: "revenue" if main == SOLD else main, MONEY: money}
    if ask.kept("product") and not (named or ask.base) and all(isinstance(each, Summary) for each in ask.figures):
        meant[BASE] = SOLD if ask.figures else meant[BASE]  # Lattes a day
    figures = filled(ask.figures, meant | {MAIN: meant[BASE]}) or usual
    picks = tuple(replace(each, shown=filled(each.shown, meant)) for each in ask.picks)
    tests, filters = filled((ask.tests, ask.filters), meant)
    return replace(ask, figures=tuple(dict.fromkeys(figures)), tests=tests, filters=filters, picks=picks)


def besides_those(ask: Ask, scene: Scene) -> Ask:
    """What is bought most with a dish is not that dish."""
    held = [
        each.filters
        for each in ask.filters
        if each.kind == "among" and each.dimensions == ("order",) and not each.exclude
    ]
    match held:
        case [(Filter(dimension="product", exclude=False) as own,)] if ask.focus == ("product",) and ask.picks:
            return replace(ask.narrowed(own.replace(exclude=True)), figures=ask.figures or ("orders",))
    return ask


def those_with_any(ask: Ask, _: Scene) -> Ask:
    """A list of refunds by order is of the orders that had one."""
    if ask.groups != ("order",) or ask.tests or not ask.figures or ask.figures[0] not in _OCCASIONAL:
        return ask
    return replace(ask, tests=(Threshold(metric=ask.figures[0], operator=">", value=0.0),))


def with_change(ask: Ask, scene: Scene) -> Ask:
    """A rise or a fall needs a baseline, or over a long period a trend, and is the premise of a "why"."""
    by_time = any(each in CALENDAR_DIMENSIONS for each in ask.groups)
    changing = compares((ask.tests, ask.filters)) or any(pick.aspect for pick in ask.picks)
    ways = {move.direction for move in ask.moves}
    if ask.intent == "diagnosis":
        ways = {"down"} if scene.has("cue:fell_short") else ways
        return replace(ask, premise="up" if ways == {"up"} else "down" if ways == {"down"} else None)
    if ask.intent in ANALYSES or ask.baselines or scene.has("cue:if"):
        return ask
    if changing and ask.figures == ("unit_price",) and not ask.picks:
        return replace(ask, tests=rewritten(ask.tests, _from_first_price), figures=(_price("first"), _price("last")))
    if changing and ask.figures == ("cost",) and ask.groups == ("product",) and not scene.has("total"):
        # A product's cost rises with what it sells, so it is that of one piece that is meant.
        each = Arithmetic(operator="/", left="cost", right="units")
        ask = ask.rewritten(lambda node: each if node == "cost" else node)
    long = ask.period and ask.period.length > 31 and not ask.groups and ways == {"any"}
    if not changing and ask.moves and (by_time or long or ask.intent == "trend") and not scene.has("cue:ranks"):
        return replace(ask, intent=ask.intent or "trend")
    query, comparing = scene.context.query, scene.has("cue:comparing")
    between_rows = (
        ask.compared
        or (ask.continues and PART in ask.groups)
        or not ask.lifted.isdisjoint(ask.groups)
        or any(len(each.values) > 1 for each in ask.kept(*ask.groups))
    )
    alone = not (ask.groups or ask.compared or ask.filters or ask.tests or len(ask.figures) > 1 or ask.intent)
    moved = ask.moves and not (between_rows and (comparing or scene.has("cue:which|noun:which")))
    if not (changing or moved or ask.same_store or (comparing and alone)):
        return ask
    # After a table of 同比, 谁掉得最多 is still against last year.
    yearly = query and ask.continues and query.baseline == baselines.year_earlier(query.period)
    return replace(ask, baselines=("year" if ask.same_store or yearly else "previous",))


def _price(statistic: Any) -> Aggregate:
    return Aggregate(statistic=statistic, column="unit_price")


def _from_first_price(node: Any) -> Any:
    """今年哪些商品涨价了 sets each product's last price against its first."""
    if not isinstance(node, Change):
        return node
    rise = Arithmetic(operator="-", left=_price("last"), right=_price("first"))
    return Arithmetic(operator="/", left=rise, right=_price("first")) if node.rate else rise


def for_analysis(ask: Ask, scene: Scene) -> Ask:
    """An analysis splits a plain metric for itself, so whatever else was asked for is asked back or answered first."""
    if ask.intent not in ANALYSES or ask.topic:
        return ask
    query = scene.context.query
    peers = ask.groups or (query.group_by if query and ask.continues else ())
    if ask.intent == "anomaly" and peers and set(peers).isdisjoint((*CALENDAR_DIMENSIONS, *STORE_DIMENSIONS)):
        figures = (*(RATES[each] for each in ask.figures if each in RATES), *ask.figures)
        return replace(
            ask, intent=None, figures=figures, groups=peers, picks=(Pick("high"),)
        )  # Cashiers are odd beside each other, not by the day.
    if ask.intent == "diagnosis" and ask.figures and scene.has("noun:each:time") and scene.has("cue:break"):
        return replace(ask, intent=None, premise=None)  # 每个月的单量，我想看看问题出在哪 says which table to show.
    if ask.focus and ask.picks and ask.intent != "anomaly" and ask.focus[0] in STORE_DIMENSIONS:
        return replace(ask, intent=None, premise=None)
    figures = filled(ask.figures, {SOLD: "revenue"})
    if ask.sides or ask.tests or compares(ask.filters) or not all(isinstance(each, str) for each in figures):
        raise DoubtError("one_at_a_time", *scene.find("intent|fig|where:listed|noun:picked"))
    gap = next((each for each in ask.compared if each in STORE_DIMENSIONS), None)
    options = ask.options | ({"gap": gap} if gap and ask.intent == "diagnosis" and not ask.baselines else {})
    return replace(ask, figures=figures, options=options, groups=(), compared=(), focus=(), picks=())


def with_rows(ask: Ask, scene: Scene) -> Ask:
    """分别 and 明细 want rows: of the names that were listed, the months of 最近三个月, or a category's products."""
    ask = replace(
        ask,
        groups=tuple(
            dict.fromkeys((*ask.compared, *(each for each in ask.groups if each not in ask.focus), *ask.focus))
        ),
    )
    if len(ask.groups) > _MOST_GROUPS:
        raise DoubtError("too_many_groups")
    plain = not (ask.groups or ask.intent or ask.topic or ask.baselines or len(ask.figures) > 1)
    if plain and scene.has("filler:drawing") and not scene.has("cue:asks"):
        return replace(ask, intent="trend")
    if not (plain and scene.has("apart|cue:apart")):
        return ask
    kept = [each for each in ask.filters if isinstance(each, Filter) and not each.exclude and each.dimension != "hour"]
    listed = [each.dimension for each in kept if len(each.values) > 1]
    step = ask.when.step if ask.when else ""
    if listed == ["weekday"] and is_an_average(ask.figures[0]):
        return ask.grouped("weekday")
    if step and set(listed) <= {"weekday"}:
        return ask.grouped("day" if ask.kept("weekday") else step)
    finer = [FINER[each.dimension] for each in reversed(kept) if each.dimension in FINER]
    itemised = [_ITEMISED[ask.figures[0]]] if scene.has("apart:items") and ask.figures[0] in _ITEMISED else []
    if not (splits := [*listed, *finer, *itemised]):
        raise DoubtError("split_by_what")
    return ask.grouped(splits[0])
