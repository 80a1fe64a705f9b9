"""What is said of stores, products or orders: that a figure passes a limit, moved, or is the highest."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import log
from typing import Any

from storelens.dates.period import Period
from storelens.metrics.dimensions import DIMENSIONS, TIME_DIMENSIONS
from storelens.metrics.query import (
    Aggregate,
    Among,
    AnyThreshold,
    Arithmetic,
    Baseline,
    Change,
    Figure,
    Operator,
    Query,
    Rank,
    Side,
    Summary,
    Threshold,
    Total,
)
from storelens.metrics.trees import filled
from storelens.understand.context import DoubtError
from storelens.understand.syntax.amounts import MOST_PLACES
from storelens.understand.syntax.declared import declared
from storelens.understand.syntax.phrases import (
    BASE,
    MAIN,
    MONEY,
    ROWS,
    SOLD,
    Fig,
    Limit,
    Made,
    Move,
    Phrase,
    Pick,
    Tests,
    Where,
)
from storelens.understand.syntax.rules import Result, Rules, Scene

RULES = Rules()
# Each of these over revenue.
RATES = {
    "profit": "profit_margin", "gross_profit": "gross_margin", "net_profit": "net_margin", "refunds": "refund_rate",
    "discount": "discount_rate",
}  # fmt: skip
_BY_UNIT = {"money": MONEY, "units": "units", "orders": "orders", "times": "orders", "people": "visitors"}
# 第1万单 is no place in a ranking.
_MOST_NTH = 100
_ROUND = [step * 10**power for power in range(6) for step in (1, 2, 3, 5)]
_WAYS = {"high": "up", "best": "up", "low": "down", "worst": "down", "up": "up", "down": "down"}
MIRRORED: dict[str, Operator] = {">": "<", ">=": "<=", "<": ">", "<=": ">=", "=": "="}

RULES.idioms("predicates")


@RULES.on("rival ... more|change", "rival fig more|change")
@RULES.on_reversed("more|change ... @rival")
def beats(scene: Scene, rival: Phrase, *rest: Phrase) -> Result:
    """比平均高"""
    way = _WAYS.get(rest[-1].value)
    limit = Made("limit", Limit(((">" if way == "up" else "<", rival.value),)))
    return [*rest[:-1], limit] if way else None


@RULES.on("fig than fig more &noun:asked|noun:bare|which &!against|where:listed")
def more_than_another(_: Scene, figure: Phrase, __: Phrase, other: Phrase, word: Phrase) -> Result:
    """费用比毛利还高"""
    return [figure, Made("over", ">" if _WAYS[word.value] == "up" else "<"), other]


@RULES.on("en more fig")
def more_of(scene: Scene, word: Phrase, figure: Phrase) -> Result:
    """More orders, a lower margin"""
    return Made("move", Move(_WAYS[word.value], figure.value.figures, scene.has("fast")))  # type: ignore[arg-type]


@RULES.on(
    "negation? change|poor",
    "negation? more &against|than|compare|cue:comparing|intent|cue:if|top|place|where:listed|follow",
)
def move(scene: Scene, denial: Phrase | None, word: Phrase) -> Result:
    return Made("move", Move(_WAYS.get(word.value, "any"), rate=scene.has("fast"), denied=bool(denial)))  # type: ignore[arg-type]


@RULES.on("most", "sort:-standing", "top|bottom|place", "fraction")
def pick(scene: Scene, word: Phrase) -> Result:
    """前三 of refunds or costs are the largest, as of anything else."""
    if word.kind == "most":
        by = {each.last + 1 for each in scene.find("each:by")}
        busy = scene.has("cue:busy") and not any(
            each.first < word.first or each.first in by for each in scene.find("fig")
        )
        return Made("pick", Pick(word.value, ("orders",) if busy else ()))
    if word.kind == "sort":
        return Made("pick", Pick("high" if word.value == "best" else word.value, whole=True))
    size = abs(word.value)
    direction = "low" if word.kind == "bottom" or word.value < 0 else "high"
    if word.kind == "fraction":
        return Made("pick", Pick(direction, fraction=size / 100)) if 0 < size <= 100 else None
    if size % 1 or size > (_MOST_NTH if word.kind == "place" else MOST_PLACES):
        raise DoubtError("unknown", word)
    return Made("pick", Pick(direction, limit=size or None, nth=word.kind == "place" and size > 1))


@RULES.on("<!move against:year|against:previous pick:value:-whole >!fig|move")
def grew_most(_: Scene, baseline: Phrase, picked: Phrase) -> Result:
    """同比最差 is the lowest growth."""
    return [baseline, Made("pick", replace(picked.value, aspect="rate"))]


@RULES.on(
    "en pick:bare fig >!noun:plain:each ~!filler:of",
    "en pick:bare:cut ~!filler:of fig",
    "zh pick:bare:open ~!filler:de fig:sold",
)
@RULES.on_reversed("fig ~!cue:break against? pick:bare")
def ranked_by(scene: Scene, picked: Phrase, *rest: Phrase | None) -> Result:
    """销量最高, the highest margin"""
    *between, figure = rest
    assert figure
    if scene.english and figure.first < picked.first and figure.value.figure != SOLD and "whole" not in picked.tags:
        return None
    return [*filter(None, between), Made("pick", replace(picked.value, shown=figure.value.figures))]


@RULES.on("en pick:bare:open where:expense_type fig:expenses")
def ranked_by_an_expense(_: Scene, picked: Phrase, kind: Phrase, figure: Phrase) -> Result:
    """The highest rent"""
    return [kind, Made("pick", replace(picked.value, shown=figure.value.figures))]


@RULES.on("pick:cut move:bare >!limit")
def nth_highest(_: Scene, picked: Phrase, way: Phrase) -> Result:
    """第二高"""
    if way.parts[-1].kind != "more":
        return None
    return Made("pick", replace(picked.value, direction="high" if way.value.direction == "up" else "low"))


@RULES.on("en move:bare fig ~!filler:of")
@RULES.on_reversed("fig against? move:bare")
def moved(scene: Scene, way: Phrase, *rest: Phrase | None) -> Result:
    """客流下降, more orders"""
    *between, figure = rest
    assert figure
    return [*filter(None, between), Made("move", replace(way.value, shown=figure.value.figures))]


@RULES.on("move:bare fig:sold")
def sold_more(scene: Scene, way: Phrase, figure: Phrase) -> Result:
    """多卖"""
    return moved(scene, way, figure)


@RULES.on("pick:whole against? move")
def climbed(_: Scene, ranking: Phrase, baseline: Phrase | None, way: Phrase) -> Result:
    """排名上升 is a change of place."""
    figure = ranking.value.shown[0] if ranking.value.shown else BASE
    places = Rank(figure=figure, over=(ROWS,))
    return [*filter(None, [baseline]), Made("move", replace(way.value, shown=(places, figure)))]


@RULES.on(
    "move:-any|move:bound against? pick:bare", "move:any:bare pick:bare:open", "move:bare:-any ~!filler:de pick:open"
)
@RULES.on_reversed("en pick:bare:-whole move", "en pick:open move:bare")
def moved_most(_: Scene, way: Phrase, *rest: Phrase | None) -> Result:
    """掉得最多 is the lowest change, and 掉得最少 the highest."""
    *between, picked = rest
    assert picked
    moving, much = way.value, picked.value.direction != "low"
    shown = moving.shown or picked.value.shown
    if shown and isinstance(shown[0], Rank):
        made = replace(
            picked.value, shown=shown, aspect="climb", direction="high" if moving.direction == "down" else "low"
        )
    else:
        direction = "high" if (moving.direction != "down") == much else "low"
        made = replace(picked.value, shown=shown, aspect="rate" if moving.rate else "change", direction=direction)
    return [*filter(None, between), Made("pick", made)]


@RULES.on("pick pick:bare", "pick:bare pick")
def one_ranking(_: Scene, first: Phrase, second: Phrase) -> Result:
    """销量最高的前五名, 从高到低排名"""
    one, other = first.value, second.value
    if (one.limit and other.limit) or {"open"} <= first.tags & second.tags:
        return None
    ends = [each.value for each in (first, second) if "open" in each.tags]
    sorts = [each.value for each in (first, second) if "whole" in each.tags and each.value.direction != "high"]
    cut = next((each for each in (one, other) if each.limit or each.fraction), None)
    direction = next(each for each in (*ends, *sorts, cut, one) if each).direction
    whole = not cut and not ends
    size = {"limit": cut.limit, "fraction": cut.fraction, "nth": cut.nth} if cut else {}
    made = replace(one, direction=direction, whole=whole, shown=one.shown or other.shown, **size)
    return Made("pick", replace(made, aspect=one.aspect or other.aspect))


@RULES.on("pick:loose ... each fig", "pick:loose ... comma|stop each:by? when? fig >edge|stop|when")
def ranked_explicitly(_: Scene, picked: Phrase, *rest: Phrase | None) -> Result:
    """卖得最好的，按金额"""
    dates = [each for each in rest if each and each.kind == "when"]
    assert rest[-1]
    return [*dates, Made("pick", replace(picked.value, shown=rest[-1].value.figures))]


@RULES.on("en pick:loose:bound ... fig >edge|stop")
def ranked_in_terms_of(_: Scene, picked: Phrase, figure: Phrase) -> Result:
    """What sold best, in revenue terms"""
    plain = figure.value.figure in ("revenue", "units")
    return Made("pick", replace(picked.value, shown=figure.value.figures)) if plain else None


@RULES.on("each fig ... @pick:loose")
def ranked_explicitly_before(scene: Scene, by: Phrase, figure: Phrase, picked: Phrase) -> Result:
    return ranked_explicitly(scene, picked, by, figure)


@RULES.on("move:any limit:percent")
def moved_either_way(scene: Scene, way: Phrase, limit: Phrase) -> Result:
    """变动超过10%"""
    if len(bounds := limit.value.bounds) > 1 or bounds[0][0][0] != ">":
        return None
    (operator, size), change = bounds[0], Change(figure=way.value.figure, rate=True)
    rise = Threshold(metric=change, operator=operator, value=size)
    fall = rise.replace(operator=MIRRORED[operator], value=-size)
    return Made("test", Tests((AnyThreshold(options=((rise,), (fall,))),), way.value.shown))


@RULES.on("move:-any each? limit:percent|limit:money|limit:bare|limit:units|limit:orders|limit:multiple")
def moved_by(_: Scene, way: Phrase, __: Phrase | None, limit: Phrase) -> Result:
    """下降超过10%"""
    moving, rate = way.value, limit.value.unit in ("percent", "multiple")
    if not all(isinstance(value, int | float) for _, value in limit.value.bounds):
        return None
    figure, down = Change(figure=moving.figure, rate=rate), moving.direction == "down"
    tests = (
        Threshold(metric=figure, operator=MIRRORED[operator] if down else operator, value=-value if down else value)
        for operator, value in limit.value.bounds
    )
    return Made("test", Tests(tuple(tests), moving.shown))


@RULES.on(f"limit and|comma? limit{' and|comma? limit?' * 3} &fig:orders|noun:order|noun:member|bands")
def bands_of_orders(scene: Scene, *phrases: Phrase | None) -> Result:
    """50以下、50到100、100以上. A number that ends one band and begins the next belongs to the next."""
    limits = [each.value for each in phrases if each and each.kind == "limit"]
    if any(each.unit not in ("", "money") for each in limits):
        return None
    starts = {value for each in limits for operator, value in each.bounds if operator == ">="}
    bounds = [
        [("<" if way == "<=" and value in starts else way, value) for way, value in each.bounds] for each in limits
    ]
    if scene.has("noun:member") and not scene.has("fig:orders|noun:order"):
        return (
            [*_bands(bounds, "member", "revenue"), Made("fig", Fig(("customers",)))]
            if scene.has("cue:apart|apart")
            else None
        )
    return _bands(bounds)


@RULES.on("bands &!limit|where:order")
def usual_bands(scene: Scene, _: Phrase) -> Result:
    """With no bands named, they are round numbers either side of the average ticket."""
    context = scene.context
    rows = context.run(Query(metrics=("avg_ticket",), period=Period.ending(context.all_time().end, 90)))
    if not (rows and (ticket := rows[0]["avg_ticket"])):
        return None
    edges = sorted(sorted(_ROUND, key=lambda edge: abs(log(edge / abs(ticket))))[:4])
    inner = [[(">=", low), ("<", high)] for low, high in pairwise(edges)]
    return _bands([[("<", edges[0])], *inner, [(">=", edges[-1])]])


def _bands(bounds: Sequence[Sequence[tuple[Any, Any]]], unit: str = "order", figure: str = "order_value") -> list[Made]:
    tests = (_tests(figure, Limit(tuple(each))) for each in bounds)
    sides = (Side(filters=(Among(dimensions=(unit,), thresholds=each),)) for each in tests)
    return [Made("where", Where(tuple(sides))), Made("cue", "apart"), Made("cue", "bands")]


@RULES.on("noun:time:plain:bare? everywhere")
def in_every_one(_: Scene, step: Phrase | None, __: Phrase) -> Result:
    """每家店都有卖, 每个月都来"""
    count: Figure = Aggregate(statistic="count", column="store")
    count = Summary(statistic="count", figure="revenue", over=(step.value.dimension,)) if step else count
    return Made("test", Tests((Threshold(metric=count, operator="=", value=Total(figure=count, over=(ROWS,))),)))


@RULES.on("fig over fig amount:percent|amount:multiple")
@RULES.on("fig limit:percent ~filler:of fig", "fig:expenses limit:percent fig:revenue")
def above_a_part(scene: Scene, figure: Phrase, *rest: Phrase) -> Result:
    """Rent above 20% of revenue, 房租超过营业额的两成"""
    parts = {each.kind: each.value for each in rest}
    own, whole = figure.value.figure, parts["fig"].figure
    ratio = declared(Arithmetic(operator="/", left=own, right=whole))
    limit = parts.get("limit") or Limit(((parts["over"], parts["amount"].value),))
    return Made("test", Tests(_tests(ratio, limit), (ratio, own, whole))) if own != whole else None


@RULES.on("fig over fig")
def above_another(_: Scene, figure: Phrase, over: Phrase, other: Phrase) -> Result:
    """费用超过毛利"""
    test = Threshold(metric=figure.value.figure, operator=over.value, value=other.value.figure)
    return Made("test", Tests((test,), (figure.value.figure, other.value.figure)))


@RULES.on("fig limit")
@RULES.on_reversed("en <!fig limit fig", "zh <!fig limit:-money:-units:-times ~!filler:de fig")
def tested(scene: Scene, figure: Phrase, limit: Phrase) -> Result:
    """A limit in units or in orders is of those, whatever the verb before it: 卖了不到100件."""
    own, unit = figure.value.figure, limit.value.unit
    if isinstance(own, Summary) and own.figure in ("revenue", SOLD) and unit in ("units", "things"):  # 日均卖不到5个
        own = own.replace(figure="units")
        return Made("test", Tests(_tests(own, limit.value), (own,)))
    if own in (SOLD, MONEY) and (unit in (*_BY_UNIT, "things") or unit in DIMENSIONS or unit in TIME_DIMENSIONS):
        return test(scene, limit)
    if unit in DIMENSIONS or (unit in TIME_DIMENSIONS and "days" not in str(own)):
        return None
    known = scene.context.catalog.metrics.get(own) if isinstance(own, str) else None
    if (
        known
        and unit in (*_BY_UNIT, "things")
        and ((known.unit == "money") != (unit == "money") or known.unit == "percent")
    ):
        return None
    shown = figure.value.figures
    if unit == "percent" and own in RATES:
        shown = (RATES[own], *shown)
    elif unit == "percent" and known and known.unit in ("money", "count"):
        raise DoubtError("not_followed", figure, limit)
    return Made("test", Tests(_tests(shown[0], limit.value), shown))


@RULES.on("en <!fig limit:bare where:kept:-place fig:units|fig:orders")
def tested_within(_: Scene, limit: Phrase, rows: Phrase, figure: Phrase) -> Result:
    """Over 100 delivery orders"""
    return [rows, Made("test", Tests(_tests(figure.value.figure, limit.value), figure.value.figures))]


@RULES.on("limit")
def test(_: Scene, limit: Phrase) -> Result:
    """With no figure beside it, a limit's unit says what it is of: 超过100块, 3次以上, more than 2 stores."""
    unit = limit.value.unit
    counted = unit not in (*_BY_UNIT, "", "percent", "things", "multiple")
    figure: Figure = Aggregate(statistic="count", column=unit) if counted else _BY_UNIT.get(unit, MAIN)
    figure = Summary(statistic="count", figure="revenue", over=(unit,)) if unit in ("week", "month") else figure
    figure = "units" if unit == "things" else figure
    return Made("test", Tests(_tests(figure, limit.value), () if figure in (MAIN, MONEY) else (figure,)))


def _tests(figure: Figure, limit: Limit) -> tuple[Threshold, ...]:
    return tuple(
        Threshold(metric=figure, operator=operator, value=filled(value, {MAIN: figure}))
        for operator, value in limit.bounds
    )


@RULES.on("test and:or test")
def either_test(_: Scene, first: Phrase, __: Phrase, second: Phrase) -> Result:
    shown = first.value.shown
    later = (
        second.value.tests
        if second.value.shown or not shown
        else filled(second.value.tests, {MAIN: shown[0], MONEY: shown[0]})
    )
    return Made("test", Tests((AnyThreshold(options=(first.value.tests, later)),), (*shown, *second.value.shown)))


@RULES.on("leaves|enters pick:cut")
def crossed_the_cut(_: Scene, way: Phrase, cut: Phrase) -> Result:
    """跌出前十 was within the first ten, and no longer is."""
    picked = cut.value
    if not picked.limit:
        return None
    places = Rank(figure=picked.shown[0] if picked.shown else BASE, over=(ROWS,), descending=picked.direction == "high")
    inside, outside = (Baseline(figure=places), places) if way.kind == "leaves" else (places, Baseline(figure=places))
    within = Threshold(metric=inside, operator="<=", value=picked.limit)
    # What sold nothing has no place at all.
    unsold = places.figure if way.kind == "leaves" else Baseline(figure=places.figure)
    beyond = (within.replace(metric=outside, operator=">"),), (Threshold(metric=unsold, operator="=", value=0),)
    return Made("test", Tests((within, AnyThreshold(options=beyond)), (places, *picked.shown)))


@RULES.on("fig ... @sort:standing", "sort:standing ... fig")
def standing_by(_: Scene, first: Phrase, second: Phrase) -> Result:
    """静安店的客单价排第几"""
    figure = (first if first.kind == "fig" else second).value.figure
    return Made("standing", Fig((figure,)))


@RULES.on("sort:standing")
def standing(_: Scene, __: Phrase) -> Result:
    return Made("standing", Fig((BASE,)))
