"""What only the back office has: stars, the words of a review, and one figure less some others."""

from storelens.dates.period import Period
from storelens.metrics.query import Among, Arithmetic, Figure, Filter, NumberFilter, Operator, Threshold
from storelens.understand.books.words import BOOKS
from storelens.understand.syntax.phrases import Made, Phrase, fig, where
from storelens.understand.syntax.rules import Result, Rules, Scene
from storelens.understand.times.dates import When

RULES = Rules()
# For each figure that some may lack, the one that shows who there is at all.
_KNOWN_BY = {
    **dict.fromkeys(("purchases", "purchase_quantity"), "last_delivery"),
    **dict.fromkeys(("waste", "waste_quantity", "purchase_returns"), "purchases"),
    "labour_hours": "last_shift",
    **dict.fromkeys(("bad_reviews", "good_reviews"), "reviews"),
}
_OUTGOINGS = ("purchases", "labour_cost", "platform_fees")
_FEE_PARTS = ("commission", "delivery_fees", "advertising")
_COUNTED = {"purchase_quantity": "deliveries", "purchases": "deliveries", "waste_quantity": "waste_entries"}


@RULES.on("over? stars metric:reviews? bound?")
def with_stars(
    scene: Scene, over: Phrase | None, stars: Phrase, reviews: Phrase | None, bound: Phrase | None
) -> Result:
    """三星以下, and 五星 alone, are reviews."""
    operator: Operator = limit.value if (limit := bound or over) else "="
    if scene.has("metric:rating") and limit:  # 评分低于4星的店
        return [Made("over", operator), Made("number", stars.value)]
    return [where(NumberFilter(column="stars", operator=operator, value=stars.value)), *filter(None, [reviews])]


@RULES.on("saying")
def with_words(_: Scene, words: Phrase) -> Result:
    """说上菜慢的"""
    return where(Filter(dimension="review", values=(words.value,), match="contains"))


@RULES.on("metric:commission agreed ... @beyond_agreed", "agreed metric:commission ... @beyond_agreed")
def overcharged(_: Scene, *phrases: Phrase) -> Result:
    """佣金按合同7%算，被多扣了多少. The rate is of what the bills sold, and not of the whole store's sales."""
    rate = next(each.value for each in phrases if each.kind == "agreed")
    due = Arithmetic(operator="*", left="billed_sales", right=rate / 100)
    return fig(Arithmetic(operator="-", left="commission", right=due), "commission", due)


@RULES.on("party bound?")
def of_so_many(scene: Scene, party: Phrase, bound: Phrase | None) -> Result:
    """6人以上的桌"""
    rows = where(NumberFilter(column="guests", operator=bound.value if bound else "=", value=party.value))
    counted = [] if scene.has("metric|loose|verb|measure:money") else [Made("metric", "orders")]
    return [rows, *counted, Made("cue", "seated")]


@RULES.on("seated")
def seated(_: Scene, __: Phrase) -> Result:
    return Made("cue", "seated")


@RULES.on("metric:revenue_per_staff")
def per_worker(scene: Scene, _: Phrase) -> Result:
    """Where no store list counts the staff, the shifts do."""
    catalog = scene.context.catalog
    if catalog.available("revenue_per_staff") or not catalog.available("staff_on_shift"):
        return None
    return fig(Arithmetic(operator="/", left="revenue", right="staff_on_shift"), "revenue", "staff_on_shift")


@RULES.on("portions ... @metric:theoretical_usage", "metric:theoretical_usage ... portions")
def for_portions(_: Scene, *phrases: Phrase) -> Result:
    """100份毛肚要用多少牛肚"""
    count = next(each.value for each in phrases if each.kind == "portions")
    each = Arithmetic(operator="/", left="theoretical_usage", right="units")
    return fig(each if count == 1 else Arithmetic(operator="*", left=each, right=float(count)))


@RULES.on(
    "metric:actual_usage than|over:>|over:< metric:theoretical_usage more|change? over? number unit:percent bound?"
)
def beyond_the_recipes(_: Scene, actual: Phrase, *rest: Phrase | None) -> Result:
    """实际用量比理论用量多5%以上"""
    *before, number, unit, bound = rest
    if any(each and each.value in ("low", "down", "<") for each in before):
        return None
    gap = Arithmetic(operator="-", left="actual_usage", right="theoretical_usage")
    rate = fig(Arithmetic(operator="/", left=gap, right="theoretical_usage"), "actual_usage", "theoretical_usage")
    return [rate, Made("over", bound.value if bound else ">"), *filter(None, (number, unit))]


@RULES.on(
    "metric than verb:sell? metric more|change &!number",
    "metric:actual_usage than|compare metric:theoretical_usage &!number",
    "metric:theoretical_usage than|compare metric:actual_usage &!number",
)
def beyond_another(scene: Scene, first: Phrase, *rest: Phrase | None) -> Result:
    """实际用的比该用的多多少, 进货比成本多多少"""
    known, way = scene.context.catalog.metrics, rest[-1] if len(rest) > 2 else None
    pair = [first.value, *(each.value for each in rest if each and each.kind == "metric")]
    if not all(each in known and known[each].unit == known[pair[0]].unit for each in pair) or pair[0] == pair[1]:
        return None
    if not any(book.deed_of(each) for book in BOOKS for each in pair):
        return None
    left, right = pair if way else sorted(pair)
    picks = way and scene.has("which") and not scene.has("most")
    test = [Made("over", "<" if way.value in ("low", "down") else ">"), Made("number", 0)] if way and picks else []
    return [fig(Arithmetic(operator="-", left=left, right=right), left, right), *test]


@RULES.on("en metric period exclude|negation period &dimension|which:who")
def no_longer(scene: Scene, figure: Phrase, first: Phrase, _: Phrase, second: Phrase) -> Result:
    """Bought in September but not October"""
    made = without_any(scene, first, figure, None, figure)
    return [*made, second] if isinstance(made, list) else None


@RULES.on("period? metric? and|comma? period? negation name? metric &dimension|which:who")
def without_any(scene: Scene, *phrases: Phrase | None) -> Result:
    """9月进过、10月没再进的 are looked for among those of September, and else among all that are known."""
    first, had, *_, name, lacked = phrases
    assert lacked
    known = _KNOWN_BY.get(lacked.value)
    nouns = [each.value for each in scene.find("dimension") if "time" not in each.tags] or ["staff"]
    dates = [each for each in scene.find("period") if each is not (first if had else None)]
    if not known or len(nouns) > 1 or len(dates) > 1 or (had and not first):
        return None
    if any(word.kind in ("most", "over", "bound", "number", "than") for word in scene.words):
        return None
    context = scene.context
    ever = context.all_time(context.catalog.metrics[lacked.value].kinds[0])
    period = dates[0].value.period if dates else Period.ending(ever.end, 30)
    names = (each.value[0] for each in scene.find("name"))
    absent = Among(
        dimensions=tuple(nouns),
        filters=tuple(Filter(dimension=each.dimension, values=each.members) for each in names),
        thresholds=(Threshold(metric=_COUNTED.get(lacked.value, lacked.value), operator=">", value=0),),
        period=period,
        exclude=True,
    )
    among = first.value if first and had else When(ever.until(period.end))
    shown = fig(had.value if had else known)
    return [Made("when", among), *filter(None, [name]), where(absent), shown, Made("cue", "absent")]


@RULES.on("period &cue:absent")
def its_own_period(_: Scene, __: Phrase) -> Result:
    return []


@RULES.on(
    "metric minus|exclude:deduct metric and:bare|minus metric and:bare? metric? afterwards? verb:remain?",
    "exclude:deduct|after metric and:bare metric and:bare? metric? afterwards? verb:remain|verb:earn &!metric",
)
def less_several(scene: Scene, *phrases: Phrase | None) -> Result:
    """营业额减掉进货和工资还剩多少"""
    named = [each.value for each in phrases if each and each.kind == "metric"]
    first, *others = named if phrases[0] and phrases[0].kind == "metric" else ["revenue", *named]
    known = scene.context.catalog.metrics
    if "expenses" in others or not all(each in known and known[each].unit == "money" for each in (first, *others)):
        return None
    left: Figure = first
    for each in others:
        left = Arithmetic(operator="-", left=left, right=each)
    return fig(left, first, *others)


@RULES.on("metric and metric and? metric? and? metric? ~total >ask")
def together(_: Scene, *phrases: Phrase | None) -> Result:
    """采购、工资、平台费用一共多少. The fees hold their own parts already."""
    first, *others = named = [each.value for each in phrases if each and each.kind == "metric"]
    if not {*named} <= {*_OUTGOINGS, *_FEE_PARTS} or ("platform_fees" in named and {*named} & {*_FEE_PARTS}):
        return None
    whole: Figure = first
    for each in others:
        whole = Arithmetic(operator="+", left=whole, right=each)
    return fig(whole, *named)
