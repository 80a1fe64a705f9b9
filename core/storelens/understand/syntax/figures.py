"""What is measured: a metric, an average of it, or arithmetic on several."""

from dataclasses import replace

from storelens.metrics.query import Aggregate, Arithmetic, Figure, Filter, Query, Scoped, Summary, Window
from storelens.understand.lexing.folding import key_of
from storelens.understand.lexing.names import synonyms
from storelens.understand.syntax.conditions import MEMBERS, REFUNDED, union
from storelens.understand.syntax.declared import declared
from storelens.understand.syntax.phrases import BASE, ROWS, SOLD, Average, Fig, Limit, Made, Phrase, fig, where
from storelens.understand.syntax.predicates import MIRRORED, RATES
from storelens.understand.syntax.rules import Result, Rules, Scene

RULES = Rules()
# For words that may stand far from their figure.
WIDE = Rules()
_DEAREST, _CHEAPEST = Aggregate(statistic="max", column="unit_price"), Aggregate(statistic="min", column="unit_price")
_TOGETHER: dict[str, tuple[Figure, ...]] = {
    "attainment": ("target_attainment", "revenue", "target"),
    "target_gap": (Arithmetic(operator="-", left="target", right="revenue"), "target_attainment", "revenue", "target"),
    "target_excess": (
        Arithmetic(operator="-", left="revenue", right="target"),
        "target_attainment",
        "revenue",
        "target",
    ),
    "bought_of_visitors": ("conversion", "orders", "visitors"),
    "before_discounts": (Arithmetic(operator="+", left="revenue", right="discount"), "revenue", "discount"),
    "outlay": (Arithmetic(operator="+", left="cost", right="expenses"), "cost", "expenses"),
    "before_refunds": (Arithmetic(operator="+", left="revenue", right="refunds"), "revenue", "refunds"),
    "price_spread": (Arithmetic(operator="-", left=_DEAREST, right=_CHEAPEST), _CHEAPEST, _DEAREST),
    "refunded_units": (Arithmetic(operator="-", left=0.0, right=Scoped(figure="units", filters=(REFUNDED,))),),
    "portion_cost": (Arithmetic(operator="/", left="cost", right="units"),),
    "portion_margin": (Arithmetic(operator="/", left="gross_profit", right="units"),),
    "fee_parts": ("platform_fees", "commission", "delivery_fees", "advertising"),
    "first_day": (Aggregate(statistic="min", column="day"),),
    "last_day": (Aggregate(statistic="max", column="day"),),
}
_NEIGHBOURS = {"spend_per_guest": "avg_ticket", "settled": "revenue", "guests": "visitors", "visitors": "guests"}
_OWN_ORDERS: dict[Figure, str] = {"refunds": "refund_count", "void_amount": "void_count"}
_EXPENSES = {"labour_cost": "wages", "labour_share": "wages", "advertising": "marketing"}
_PER = {"order": "orders", "unit": "units", "guest": "guests", "worker": "staff_on_shift", "shift": "shifts_worked"}


RULES.idioms("conditional")


@RULES.on("metric:labour_cost|metric:advertising|metric:commission|metric:waste|metric:insurance &!where:expense_type")
@RULES.on("<and metric:labour_cost|metric:advertising", "metric:labour_cost|metric:advertising >and")
@RULES.on("metric:labour_share")
def as_an_expense(scene: Scene, word: Phrase) -> Result:
    """With no shifts or bills imported, the wages or the advertising are the expense of that name."""
    context, typed = scene.context, key_of(scene.text(word))
    alike = {typed, typed.removesuffix("费"), *synonyms().values.get(_EXPENSES.get(word.value, ""), ())}
    kinds = tuple(each for each in context.members("expense_type") if key_of(each) in alike)
    known = word.value in context.catalog.metrics and context.catalog.available(word.value)
    of_sales = [Made("share", "of"), Made("metric", "revenue")] if word.value == "labour_share" else []
    return [where(Filter(dimension="expense_type", values=kinds)), *of_sales] if kinds and not known else None


@RULES.on("measure:orders &!verb|metric|loose|fig|when|where", "measure:orders &follow:it &!verb|metric|loose|fig")
def count_of_those(scene: Scene, _: Phrase) -> Result:
    """After what was refunded, 一共几笔 counts the refunds."""
    before = scene.context.query.metrics[0] if scene.context.query else None
    return next((fig(count) for amount, count in _OWN_ORDERS.items() if before in (amount, count)), None)


@RULES.on("measure:money|loose:=金额 &!verb|metric|loose|fig|when")
def amount_of_those(scene: Scene, _: Phrase) -> Result:
    """After 退了几单, 一共多少钱 is what was refunded."""
    before = scene.context.query.metrics[0] if scene.context.query else None
    return next((fig(amount) for amount, count in _OWN_ORDERS.items() if count == before), None)


@RULES.on("metric:avg_ticket &follow:it")
def spent_by_each_of_them(scene: Scene, _: Phrase) -> Result:
    """After a count of members, 他们平均消费 is for each member, where 他们的客单价 is for each order."""
    said = any(each.kind == "metric" for each in scene.words)
    each = average_of("revenue", Average("mean", ("member",)))
    return fig(each) if counted_in(scene.context.query) == "member" and not said else None


@RULES.on("verb:spend &!metric|fig|where:expense_type|noun:expense_type|cue:spender")
def spent_by_them(scene: Scene, _: Phrase) -> Result:
    """After a question about members, it is they who spend, and not the store."""
    query = scene.context.query
    about_members = query and {"member", "member_status"} & set(query.dimensions) and not scene.has("where:place")
    return [Made("metric", "revenue"), Made("cue", "spender")] if about_members else None


@RULES.on("count &!verb|metric|loose|fig|measure|noun|where:goods|average")
def how_many_of_those(scene: Scene, _: Phrase) -> Result:
    """After the app's orders, "how many were from members?" counts orders."""
    before = scene.context.query.metrics[0] if scene.context.query else None
    return [fig(before), Made("cue", "asks")] if before in ("orders", "units", "refund_count", "void_count") else None


@RULES.on("verb:attain|verb:miss each:by limit:percent")
def beyond_the_target(_: Scene, verb: Phrase, __: Phrase, limit: Phrase) -> Result:
    """To beat the target by more than 10% is to attain more than 110%."""
    sign = 1 if verb.value == "attain" else -1
    bounds = tuple((way if sign > 0 else MIRRORED[way], 1 + sign * size) for way, size in limit.value.bounds)
    return [Made("metric", "attainment"), Made("limit", Limit(bounds, "percent"))]


RULES.idioms("figures")


@RULES.on("metric")
def metric(scene: Scene, word: Phrase) -> Result:
    """An everyday word for a figure that no file gives means its neighbour, and the answer says so."""
    catalog, locale, other = scene.context.catalog, scene.context.locale, _NEIGHBOURS.get(word.value)
    exact = other and key_of(scene.text(word)) in map(key_of, catalog.metrics[word.value].names)
    if (
        other == "guests"
        and not catalog.available(other)
        and scene.has("most|more|change")
        and "=客流" not in word.tags
    ):
        other = "orders"  # 哪个时段人最多
    if other and not exact and not catalog.available(word.value) and catalog.available(other):
        label = catalog.metrics[other].label(locale)
        return [fig(other), Made("note", locale.tr("understand.taken_as", word=scene.text(word), name=label))]
    if word.value == "attainment" and not catalog.available("target"):
        return fig("target_attainment")  # The revenue alone would answer another question.
    figures = _TOGETHER.get(word.value, (word.value,))
    # With no targets, the revenue beside them would pass for the answer.
    return fig("target_attainment") if "target" in figures and not catalog.available("target") else fig(*figures)


@RULES.on("most:low|most:high and? most:low|most:high? fig:unit_price &where:product:-listed &!noun|which")
@RULES.on_reversed("zh fig:unit_price most:low|most:high and? most:low|most:high? &where:product:-listed &!noun|which")
def dearest_sale(_: Scene, *phrases: Phrase | None) -> Result:
    """黄油卖过的最高单价 is that of one sale, and not of some day's average."""
    return fig(*(_DEAREST if each.value == "high" else _CHEAPEST for each in phrases if each and each.kind == "most"))


@RULES.on("column")
def column(scene: Scene, word: Phrase) -> Result:
    """A file's own column of numbers is added up, unless another statistic is asked for."""
    return fig(Aggregate(statistic="sum", column=word.value))


@RULES.on("average:bare fig:aggregate")
@RULES.on_reversed("fig:aggregate average:bare")
def statistic_of_column(_: Scene, average: Phrase, figure: Phrase) -> Result:
    summed = figure.value.figure
    return fig(summed.replace(statistic=average.value.statistic)) if summed.statistic == "sum" else None


@RULES.on("where:kept? fig divide|minus|times where:kept? fig")
def arithmetic(_: Scene, own: Phrase | None, left: Phrase, sign: Phrase, other: Phrase | None, right: Phrase) -> Result:
    """毛利除以客流, 外卖营收减堂食营收"""
    operator = {"divide": "/", "minus": "-", "times": "*"}[sign.kind]
    paired = own and (other or "expense_type" in own.tags)
    operands = (scoped(left.value.figure, own if paired else None), scoped(right.value.figure, other))
    result = Arithmetic(operator=operator, left=operands[0], right=operands[1])  # type: ignore[arg-type]
    named = declared(result)
    return [*([own] if own and not paired else []), fig(named) if named != result else fig(result, *operands)]


@RULES.on(
    "fig:refund_count|fig:void_count rate|share:bare &!share:of",
    "fig:refund_count|fig:void_count &share:bare|fast &!fig|change|against|most|where|noun",
)
def of_the_orders(scene: Scene, figure: Phrase, _: Phrase | None = None) -> Result:
    """作废率. A voided order is not among the orders, so it is added to them."""
    own = figure.value.figure
    whole = Arithmetic(operator="+", left="orders", right=own) if own == "void_count" else "orders"
    return [fig(Arithmetic(operator="/", left=own, right=whole), own, "orders"), Made("cue", "shared")]


@RULES.on("fig:cost and where:expense_type fig:expenses >share", "fig:cost and:plus where:expense_type fig:expenses")
def cost_with_an_expense(scene: Scene, cost: Phrase, link: Phrase, kind: Phrase, spent: Phrase) -> Result:
    """食材加人工"""
    parts = (cost.value.figure, scoped(spent.value.figure, kind))
    added = link.value == "plus" or scene.has("total")
    return fig(Arithmetic(operator="+", left=parts[0], right=parts[1]), *parts) if added else None


@RULES.on("<edge rate >edge|stop")
def last_as_a_rate(scene: Scene, _: Phrase) -> Result:
    """After the refunds, "as a rate"."""
    query = scene.context.query
    rate = RATES.get(str(query.metrics[0])) if query else None
    return fig(rate) if rate else None


@RULES.on("fig rate")
def of_revenue(_: Scene, figure: Phrase, __: Phrase) -> Result:
    """费用率, 成本率"""
    own = figure.value.figure
    known = _.context.catalog.metrics.get(str(own))
    return (
        fig(Arithmetic(operator="/", left=own, right="revenue"), own)
        if known and known.unit == "money" and own != "revenue"
        else None
    )


@RULES.on("<divide noun:count:plain", "noun:count:plain >divide")
def how_many(_: Scene, members: Phrase) -> Result:
    dimension = members.value.dimension
    return fig("customers" if dimension == "member" else Aggregate(statistic="count", column=dimension))


@RULES.on("fig divide|times amount:bare")
def scaled(_: Scene, figure: Phrase, sign: Phrase, by: Phrase) -> Result:
    operator = "/" if sign.kind == "divide" else "*"
    return fig(Arithmetic(operator=operator, left=figure.value.figure, right=float(by.value.value)))  # type: ignore[arg-type]


def scoped(figure: Figure, rows: Phrase | None) -> Figure:
    return Scoped(figure=figure, filters=union(rows.value.options)) if rows else figure


@RULES.on("average:guest")
def per_order_instead(scene: Scene, average: Phrase) -> Result:
    """Where no file counts the guests, each order stands for one."""
    if scene.context.catalog.available("guests"):
        return None
    return [
        Made("average", replace(average.value, over=("order",))),
        Made("note", scene.context.locale.tr("understand.by_order")),
    ]


@RULES.on("average:mean:bare &noun:order|where:order|deed|noun:member|where:member|where:member_status &!average")
def average_of_them(scene: Scene, _: Phrase) -> Result:
    """The average of some orders is for each order, and that of some members for each member."""
    return Made("average", Average("mean", ("order" if scene.has("noun:order|where:order") else "member",)))


@RULES.on(
    "average:mean:bare &fig:revenue|metric:revenue|loose:revenue|measure:money|verb:spend &!average|noun|when|where"
)
def average_of_those(scene: Scene, _: Phrase) -> Result:
    """After a count of some orders, 平均多少钱 is for each of them."""
    dimension = counted_in(scene.context.query)
    return Made("average", Average("mean", (dimension,))) if dimension else None


def counted_in(query: Query | None) -> str | None:
    """ "order" or "member", if the query's one figure is how many of them there are."""
    match query.metrics if query and not query.group_by else ():
        case ("orders",) | (Summary(statistic="count", over=("order",)),):
            return "order"
        case ("customers" | "new_members" | "returning_members",) | (Summary(statistic="count", over=("member",)),):
            return "member"
    return None


@RULES.on("average:-bare average:-bare")
def average_of_both(_: Scene, first: Phrase, second: Phrase) -> Result:
    """平均每家店每天"""
    statistic = "median" if "median" in first.tags | second.tags else "mean"
    return Made("average", Average(statistic, tuple(dict.fromkeys(first.value.over + second.value.over))))  # type: ignore[arg-type]


@RULES.on("average:bare ... @average:-bare")
@RULES.on_reversed("average:-bare ... average:bare")
def one_average(_: Scene, word: Phrase, over: Phrase) -> Result:
    """每单平均, average sales per day"""
    return Made("average", replace(over.value, statistic=word.value.statistic))


@RULES.on("average fig")
@RULES.on_reversed("fig average:-bare", "fig average >!fig|where|verb")
def averaged(_: Scene, average: Phrase, figure: Phrase) -> Result:
    figures = ("revenue",) if figure.value.figure == SOLD and "order" in average.tags else figure.value.figures
    return Made("fig", Fig(tuple(average_of(each, average.value) for each in figures)))


def average_of(figure: Figure, average: Average) -> Figure:
    """`ROWS` stands for what is averaged over, where no word says so."""
    usual = "order" if (figure, average.statistic) == ("avg_ticket", "median") else ROWS
    for dimension in reversed(average.over or (usual,)):
        if dimension in _PER and average.statistic == "mean":
            count = _OWN_ORDERS.get(figure, "orders") if dimension == "order" else _PER[dimension]
            figure = Arithmetic(operator="/", left="revenue" if figure == SOLD else figure, right=count)
        else:
            over = ("day", dimension) if dimension == "hour" else (dimension,)
            own = "order_value" if dimension == "order" and figure in ("revenue", "avg_ticket", BASE, SOLD) else figure
            figure = Summary(statistic=average.statistic, figure=own, over=over)
            figure = Scoped(figure=figure, filters=(MEMBERS,)) if dimension == "member" else figure
    return figure


@RULES.on("noun:time:sized:plain? moving")
@RULES.on_reversed("moving noun:time:sized:plain")
def moving_average(_: Scene, length: Phrase | None, __: Phrase) -> Result:
    size, step = (length.value.size, length.value.dimension) if length else (7, "day")
    return Made("along", (Window(function="moving", figure=BASE, size=min(size, 1000)), step))


@RULES.on("average ... @fig")
@RULES.on_reversed("fig ... average")
def averaged_apart(scene: Scene, average: Phrase, figure: Phrase) -> Result:
    return averaged(scene, average, figure)


@RULES.on("where:goods:kept:-listed average:order:mean &!fig &!ask|count")
def goods_per_order(_: Scene, goods: Phrase, __: Phrase) -> Result:
    """Drinks per order are those of all the orders."""
    return fig(Arithmetic(operator="/", left=scoped("units", goods), right="orders"))


@RULES.on("average &!fig")
def average_alone(_: Scene, average: Phrase) -> Result:
    return fig(average_of(BASE, average.value))


@WIDE.on("fig:scoped and|comma fig:orders|fig:units|fig:gross_profit|fig:revenue")
def for_each_member_too(_: Scene, first: Phrase, __: Phrase, second: Phrase) -> Result:
    """平均每人消费多少、来几次"""
    own = first.value.figure
    if own.filters != (MEMBERS,) or not isinstance(own.figure, Summary):
        return None
    return [first, fig(own.replace(figure=own.figure.replace(figure=second.value.figure)))]


@WIDE.on("fig:summary|fig:daily_revenue and|comma fig:orders|fig:units|fig:visitors|fig:gross_profit|fig:revenue")
def averaged_too(_: Scene, first: Phrase, link: Phrase, second: Phrase) -> Result:
    """In 日均营业额和订单数 the average may be of both, so both are given."""
    own = first.value.figure
    if link.kind != "and" or len(second.value.figures) > 1:
        return None
    average = Average(own.statistic, own.over) if isinstance(own, Summary) else Average("mean", ("day",))
    return [first, fig(average_of(second.value.figure, average), second.value.figure)]
