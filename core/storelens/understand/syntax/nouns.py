"""The members of a dimension: each of them, which of them, and how many."""

from dataclasses import replace

from storelens.metrics.definitions import METRICS
from storelens.metrics.query import Aggregate, Figure, Statistic, Summary, Test, Threshold
from storelens.metrics.trees import filled, first_metric, nodes
from storelens.understand.lexing.names import promotion_columns
from storelens.understand.syntax.amounts import MOST_PLACES
from storelens.understand.syntax.phrases import MAIN, MONEY, Average, Made, Noun, Phrase, fig
from storelens.understand.syntax.rules import Result, Rules, Scene

RULES = Rules()
FINER = {"category": "product", "brand": "product", "city": "store", "region": "store"}
_COUNTS = {"order": "orders", "member": "customers"}


@RULES.on("<!each|which|count dimension:ingredient verb:spend|loose:=bill?", "verb:spend dimension:ingredient")
def goods_used(scene: Scene, *_: Phrase | None) -> Result:
    """Where no file lists the ingredients, they are the cost of goods."""
    return None if scene.context.members("ingredient") or scene.has("topic") else Made("metric", "cost")


@RULES.on("grouping dimension")
def within_each(_: Scene, __: Phrase, word: Phrase) -> Result:
    """比自己店的平均 sets each against the others of its store."""
    return Made("within", word.value)


@RULES.on("dimension")
def noun(scene: Scene, word: Phrase) -> Result:
    dimension, known = word.value, scene.context.catalog.dimensions
    dimension = "city" if dimension == "region" and "region" not in known and "city" in known else dimension
    text = scene.text(word).lower()
    plural = text.isascii() and text.endswith("s") and " of " not in text
    return Made("noun", Noun(dimension, plural=plural or scene.near(word, "many")))


@RULES.on("amount:things|amount:bare where:kept noun:plain:-sized")
def counted_members(_: Scene, number: Phrase, rows: Phrase, members: Phrase) -> Result:
    """两个外卖渠道"""
    size = size_of(number)
    return [rows, Made("noun", replace(members.value, size=size))] if size else None


@RULES.on(
    "<!streak|pick|most|top|bottom|which|it|only noun:one:time:plain "
    "&!most|pick|which|top|bottom|over|limit|anomaly|intent|topic|did|deed|streak"
)
def a_day(_: Scene, step: Phrase) -> Result:
    """一天能卖多少 asks for the average day."""
    return Made("average", Average("mean", (step.value.dimension,)))


@RULES.on(
    "statistic each:-by noun:plain:bare:-sized",
    "statistic:median noun:order:plain|noun:member:plain",
    "<average|per_order each:per noun:plain:bare",
)
def average_over(_: Scene, first: Phrase, *rest: Phrase) -> Result:
    """平均每天"""
    statistic: Statistic = first.value if first.kind == "statistic" else "mean"
    return Made("average", Average(statistic, (rest[-1].value.dimension,)))


@RULES.on(
    "zh each:per noun:plain:bare ... <!over|than statistic >!each|noun:one|per|average",
    "zh each noun:plain:bare:time statistic >!each|noun:one",
    "zh <!each noun:plain:bare:time:-sized ... statistic:median",
    "zh noun:plain:one:-time statistic",
)
def average_after(_: Scene, *phrases: Phrase) -> Result:
    """每天平均. 按星期几平均 is each weekday's mean day, and 每个小时平均 each hour's."""
    members = phrases[-2].value
    if members.dimension == "weekday" or (members.dimension == "hour" and "=每" not in phrases[0].tags):
        return [Made("noun", replace(members, role="each")), Made("average", Average(phrases[-1].value, ("day",)))]
    return Made("average", Average(phrases[-1].value, (phrases[-2].value.dimension,)))


@RULES.on(
    "en each:per noun:plain:bare &statistic|average",
    "en <metric|loose each:per noun:plain:bare:-time &each|noun:each",
    "en each:per noun:order|noun:member|noun:day:bare &!noun:asked",
)
def average_per(_: Scene, __: Phrase, members: Phrase) -> Result:
    """Average revenue per store"""
    return Made("average", Average("mean", (members.value.dimension,)))


@RULES.on("zh <verb:come noun:plain:bare:member >most:high|most:low &noun:which|which")
@RULES.on("zh <verb|deed ~filler:de noun:plain:bare:-time:-order >most:high|most:low &noun:which|which")
@RULES.on("en <more:high|more:low noun:plain:bare:plural:member &than|against|compare")
@RULES.on("en <most:high|most:low noun:plain:bare:plural:-time:-order &noun:which|which|what &!cue:size")
def most_members(scene: Scene, members: Phrase) -> Result:
    """Which channel had the most members? "The most items" are units, unless they are said to be different."""
    dimension = members.value.dimension
    if scene.english and dimension == "product" and not scene.has("filler:=different|filler:=distinct|filler:=unique"):
        return fig("units")
    return fig(count_of(dimension, ()))


@RULES.on("average:-bare ... noun:count:plain:-time &!average", "noun:count:plain:-time ... average:-bare &!average")
def average_count(scene: Scene, first: Phrase, second: Phrase) -> Result:
    """平均每天有几个会员"""
    average, members = (first, second) if first.kind == "average" else (second, first)
    over, counted = average.value.over, count_of(members.value.dimension, ())
    if members.value.dimension == "product" and not scene.has("filler:kinds|filler:different"):
        return None
    sales = (Threshold(metric=counted, operator=">", value=0),) if over == ("order",) else ()  # A refund is no order.
    mean = Summary(statistic=average.value.statistic, figure=counted, over=over, thresholds=sales)
    return fig(mean) if len(over) == 1 else None


@RULES.on("noun:sized:plain:bare:store ~total")
def all_of_the_stores(scene: Scene, stores: Phrase) -> Result:
    """五个店加起来 is the chain, of which no store is picked."""
    return [] if stores.value.size == len(scene.context.members("store")) and not scene.has("where:place") else None


@RULES.on("where:city:kept:-listed noun:sized:plain:bare:store >!most|top|bottom")
def stores_of_a_city(scene: Scene, city: Phrase, stores: Phrase) -> Result:
    """上海两家合起来"""
    named = scene.context.stores_of("city", city.value.conditions[0].values)
    as_one = scene.has("total") or len(scene.find("where:city")) > 1
    return city if stores.value.size == len(named) and as_one and not scene.has("apart|each") else None


@RULES.on("where:city:kept ~filler:de noun:plain:bare:store:-sized &where:city &!apart|each:-per|most")
def the_stores_of_each(_: Scene, city: Phrase, __: Phrase) -> Result:
    """上海的店和杭州的店"""
    return city


@RULES.on("statistic", "per")
def average(_: Scene, word: Phrase) -> Result:
    return Made("average", Average(word.value) if word.kind == "statistic" else Average("mean", (word.value,)))


@RULES.on("each|which|what|count|ask other|where? noun:bare")
def marked(scene: Scene, mark: Phrase, between: Phrase | None, members: Phrase) -> Result:
    """各门店, 哪些商品, 多少会员. "What did the stores take" asks for no store."""
    if "who" in mark.tags and between is None and members.value.dimension not in ("who", "staff", "member", "store"):
        return None
    if "who" in mark.tags and "的" in scene.question[mark.end : members.start]:
        return None  # 谁的会员单最多
    if mark.kind in ("what", "ask") and scene.question[mark.end : (between or members).start].strip() not in ("", "是"):
        return None
    role = {"what": "which", "ask": "count"}.get(mark.kind, mark.kind)
    return [*filter(None, [between]), Made("noun", replace(members.value, role=role))]


@RULES.on("noun:each and|comma? noun:bare:plain:-sized >!most|top|bottom|limit|change|where")
def each_listed(scene: Scene, first: Phrase, link: Phrase | None, second: Phrase) -> Result:
    """按门店和品类"""
    if not link and (first.value.dimension, second.value.dimension) == ("category", "product"):
        return None if scene.has("most|top|bottom|sort") else first  # 各类商品
    if not link and second.value.dimension in promotion_columns(scene.context.catalog):
        return None  # 各店促销订单
    return [first, Made("noun", replace(second.value, role="each"))]


@RULES.on("which noun:sized:plain:bare")
def which_few(_: Scene, __: Phrase, members: Phrase) -> Result:
    return Made("noun", replace(members.value, role="which"))


@RULES.on("each noun:which:plain")
def each_of(_: Scene, __: Phrase, members: Phrase) -> Result:
    """不同星期几"""
    return Made("noun", replace(members.value, role="each"))


@RULES.on("noun:which:plain and:bare noun:bare:plain:-sized")
def which_pair(_: Scene, first: Phrase, __: Phrase, second: Phrase) -> Result:
    """哪个门店和渠道"""
    return [first, Made("noun", replace(second.value, role="which"))]


@RULES.on("noun:which:category noun:product:bare:plain")
def kind_of_goods(_: Scene, kind: Phrase, __: Phrase) -> Result:
    """哪类商品"""
    return kind


@RULES.on(
    "zh each:-by|which:-who|what where:kept >!share",
    "en each:bare|which:-who where:kept:category >!noun|fig|metric",
    "en which:-who where:kept:category ~filler:with",
)
def members_within(scene: Scene, mark: Phrase, rows: Phrase) -> Result:
    """每款咖啡 and 哪款奶茶 are by product, and 各外卖 by channel."""
    if mark.kind == "what" and not scene.has("most|top|bottom|more"):
        return None
    dimension = FINER.get(rows.value.dimension, rows.value.dimension)
    return [
        rows,
        Made("noun", Noun(dimension, "each" if mark.kind == "each" else "which", plural=scene.near(mark, "many"))),
    ]


@RULES.on("amount:things where:kept:-listed &apart|cue:apart", "zh where:kept:-listed each:per >verb|ask|metric|fig")
def each_within(_: Scene, first: Phrase, second: Phrase) -> Result:
    """三种咖啡分别, 咖啡每个"""
    rows = first if first.kind == "where" else second
    return [rows, Made("noun", Noun(FINER.get(rows.value.dimension, rows.value.dimension), "each"))]


@RULES.on("where:kept amount:things &!most|top|bottom|pick", "amount:things where:kept &!most|top|bottom|pick")
def so_many_named(_: Scene, first: Phrase, second: Phrase) -> Result:
    """A和B这两款"""
    rows, number = (first, second) if first.kind == "where" else (second, first)
    return [rows, Made("noun", Noun(rows.value.dimension, size=size_of(number)))] if size_of(number) else None


@RULES.on("each:-by when:counted|when:rolling")
def each_step(_: Scene, __: Phrase, date: Phrase) -> Result:
    """Each of the last three months"""
    return [date, Made("noun", Noun(date.value.step, "each"))]


def size_of(number: Phrase) -> int | None:
    value = number.value.value
    return int(value) if not value % 1 and 0 < value <= MOST_PLACES else None


def count_of(dimension: str, tests: tuple[Test, ...]) -> Figure:
    if not tests:
        return _COUNTS.get(dimension) or Aggregate(statistic="count", column=dimension)
    own = "order_value" if dimension == "order" else "revenue"
    tested = METRICS.get(first_metric(tests))
    if tested and {*tested.kinds} <= {"purchases", "waste", "transfers", "bills", "shifts", "reviews"}:
        own = tested.id  # The sales know no supplier, and no cook.
    tests = filled(tests, {MAIN: own, MONEY: own, "revenue": own})
    own = "refunds" if dimension == "order" and "refunds" in nodes(tests) else own  # A refund alone has no value.
    return Summary(statistic="count", figure=own, over=(dimension,), thresholds=tests)
