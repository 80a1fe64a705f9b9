"""Numbers with their units, and the limits that they set."""

from storelens.metrics.dimensions import TIME_DIMENSIONS
from storelens.understand.syntax.phrases import Amount, Limit, Made, Noun, Phrase
from storelens.understand.syntax.rules import Result, Rules, Scene

RULES = Rules()
MOST_PLACES = 10_000
FRACTIONS = {"percent": 100, "tenths": 10, "permille": 1000}
_DENIED = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}
_UNITS = {"money": "money", "units": "units", "orders": "orders", "people": "people", "times": "times"}


@RULES.on("number unit:tenths number >!unit")
def tenths_and_hundredths(_: Scene, tenths: Phrase, __: Phrase, rest: Phrase) -> Result:
    """五成五"""
    return Made("amount", Amount(tenths.value / 10 + rest.value / 100, "percent")) if rest.value < 10 else None


@RULES.on("number unit?")
def amount(_: Scene, number: Phrase, unit: Phrase | None) -> Result:
    name = unit.value if unit else ""
    if name == "dimes":
        return Made("amount", Amount(number.value / 10, "money"))
    if name in FRACTIONS:
        return Made("amount", Amount(number.value / FRACTIONS[name], "percent"))
    return Made("amount", Amount(number.value, name))


@RULES.on("zh <most|top|bottom|which amount:orders loose:orders?")
def so_many_orders(_: Scene, number: Phrase, __: Phrase | None) -> Result:
    """金额最高的五笔订单"""
    size = number.value.value
    return Made("noun", Noun("order", size=int(size))) if not size % 1 and 0 < size <= MOST_PLACES else None


@RULES.on("amount:bare|amount:things ~!filler:de measure:-people|loose:orders")
def amount_of(scene: Scene, number: Phrase, measure: Phrase) -> Result:
    """500 orders, 3个订单. Beside a ranking the number is the length of a list."""
    if measure.value == "orders" and scene.has("most|top|bottom|pick"):
        return None
    return Made("amount", Amount(number.value.value, _UNITS[measure.value]))


@RULES.on("between? amount range amount between?", "between amount and amount between?")
def between(scene: Scene, __: Phrase | None, low: Phrase, ___: Phrase, high: Phrase, ____: Phrase | None) -> Result:
    """In 5到8万, the first number takes its scale from the second."""
    first, last = low.value, high.value
    least = first.value / 100 if last.unit == "percent" and not first.unit else first.value
    scale = next((each for each in (10**8, 10**4) if least < 1000 and least * each <= last.value), 1)
    scale = 1 if scene.text(high).replace(",", "")[:4].isdigit() else scale
    return Made("limit", Limit(((">=", least * scale), ("<=", last.value)), last.unit or first.unit))


@RULES.on("negation over")
def denied_limit(_: Scene, __: Phrase, over: Phrase) -> Result:
    return Made("over", _DENIED[over.value]) if over.value in _DENIED else None


@RULES.on(
    "amount:things|amount:bare ~!filler:de dimension",
    "<!over|only|verb:sell amount:units ~!filler:de dimension:product",
    "amount:people ~!filler:de dimension:member|dimension:staff",
)
def so_many(scene: Scene, number: Phrase, counted: Phrase) -> Result:
    """三家店, 7 days. 七店 has no measure word, and so is a name that the data lacks."""
    size = number.value.value
    if not (number.value.unit or scene.english or counted.value in TIME_DIMENSIONS):
        return None
    if size % 1 or not 0 < size <= MOST_PLACES:
        return None
    return Made("noun", Noun(counted.value, size=int(size)))


@RULES.on("over noun:sized:plain bound?")
def limit_on_count(_: Scene, over: Phrase, counted: Phrase, bound: Phrase | None) -> Result:
    """超过60天, more than 3 stores"""
    return Made("limit", Limit((((bound or over).value, counted.value.size),), counted.value.dimension))


@RULES.on("noun:sized:plain bound")
def count_with_bound(scene: Scene, counted: Phrase, bound: Phrase) -> Result:
    return limit_on_count(scene, bound, counted, None)


@RULES.on("limit ~!filler:de dimension")
def counted_again(scene: Scene, limit: Phrase, counted: Phrase) -> Result:
    """两家以上门店, 3种以上商品"""
    unit = limit.value.unit or ("things" if scene.english and scene.has("loose:orders|dimension:member") else "")
    pieces = "=items" in counted.tags and not scene.has("filler:=different|filler:=distinct")
    of = "units" if pieces else counted.value
    return Made("limit", Limit(limit.value.bounds, of)) if unit in ("things", counted.value) else None


@RULES.on("over amount bound?")
def limit(_: Scene, over: Phrase, number: Phrase, bound: Phrase | None) -> Result:
    return Made("limit", Limit((((bound or over).value, number.value.value),), number.value.unit))


@RULES.on("amount bound")
def amount_with_bound(scene: Scene, number: Phrase, bound: Phrase) -> Result:
    return limit(scene, bound, number, None)


@RULES.on("<!and limit and:bare? limit >!and|limit &!bands|cue:apart")
def both_limits(_: Scene, first: Phrase, __: Phrase | None, second: Phrase) -> Result:
    """超过50不到100"""
    ways = {operator[0] for operator, _ in (*first.value.bounds, *second.value.bounds)}
    units = {first.value.unit, second.value.unit} - {""}
    bounds = (*first.value.bounds, *second.value.bounds)
    return Made("limit", Limit(bounds, "".join(units))) if ways == {"<", ">"} and len(units) < 2 else None
