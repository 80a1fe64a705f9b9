"""Conditions on rows: lists of them, sides that are compared, and what is left out."""

from collections.abc import Iterable
from dataclasses import replace

from storelens.metrics.dimensions import STORE_DIMENSIONS
from storelens.metrics.query import Among, AnyOf, Condition, Filter, NumberFilter, Scoped, Side, Summary, Total
from storelens.understand.context import DoubtError, family
from storelens.understand.lexing.names import promotion_columns
from storelens.understand.syntax.phrases import MAIN, ROWS, Either, Limit, Made, Noun, Phrase, Where, where
from storelens.understand.syntax.rules import Result, Rules, Scene

RULES = Rules()


def with_any(dimension: str) -> Filter:
    return Filter(dimension=dimension, values=("",), match="present")


MEMBERS = with_any("member")
DISCOUNTED = NumberFilter(column="discount", operator=">", value=0)
REFUNDED = NumberFilter(column="revenue", operator="<", value=0)
_KINDS: dict[str, Condition] = {
    "members": MEMBERS,
    "non_members": MEMBERS.replace(exclude=True),
    "new": Filter(dimension="member_status", values=("new",)),
    "returning": Filter(dimension="member_status", values=("returning",)),
    "refunded": REFUNDED,
    "discounted": DISCOUNTED,
    "full_price": AnyOf(options=((DISCOUNTED,),), exclude=True),
    "discounted_orders": Among(dimensions=("order",), filters=(DISCOUNTED,)),
    "full_price_orders": Among(dimensions=("order",), filters=(DISCOUNTED,), exclude=True),
    "weekdays": Filter(dimension="weekday", values=(1, 2, 3, 4, 5)),
}


def union(options: Iterable[Side]) -> tuple[Condition, ...]:
    """The conditions for the rows of any option."""
    parts = list(dict.fromkeys(option.filters for option in options))
    if len(parts) == 1:
        return parts[0]
    plain = [each[0] for each in parts if len(each) == 1 and isinstance(each[0], Filter)]
    if len(plain) == len(parts) and len({(each.dimension, each.exclude, each.match) for each in plain}) == 1:
        return (plain[0].replace(values=tuple(dict.fromkeys(value for each in plain for value in each.values))),)
    return (AnyOf(options=tuple(parts)),)


def negated(conditions: tuple[Condition, ...]) -> Condition:
    only = conditions[0]
    if len(conditions) > 1 or isinstance(only, NumberFilter):
        return AnyOf(options=(conditions,), exclude=True)
    return only.replace(exclude=not only.exclude)


@RULES.on("sales_of")
def kind_of_sale(scene: Scene, kind: Phrase) -> Result:
    """Where no column names the promotions, a discount is the mark of one."""
    if kind.value in _KINDS:
        return where(_KINDS[kind.value])
    promoted = next(map(with_any, promotion_columns(scene.context.catalog)), DISCOUNTED)
    return where(promoted if kind.value == "promoted" else negated((promoted,)))


@RULES.on("exclude:tight where")
def non(_: Scene, __: Phrase, rows: Phrase) -> Result:
    """非会员 binds more tightly than a list does."""
    return where(negated(union(rows.value.options)))


@RULES.on(
    "where:kept|when where:kept|when and|than|compare where:kept|when where:kept|when",
    "where:kept where:kept and|than|compare where:kept when",
)
def parallel_sides(_: Scene, a: Phrase, b: Phrase, link: Phrase, c: Phrase, d: Phrase) -> Result:
    """光谷店的咖啡和西湖店的奶茶 are two figures, and not the four that their names would make."""
    sorts = [family(each.value.dimension) if each.kind == "where" else () for each in (a, b, c, d)]
    if sorts[:2] != sorts[2:] or sorts[0] == sorts[1]:
        return None
    if a.value == c.value or b.value == d.value:
        shared, first, second = (a, b, d) if a.value == c.value else (b, a, c)
        return [shared, first, link, second]
    sides = tuple(
        Side(
            filters=tuple(each for part in pair if part.kind == "where" for each in union(part.value.options)),
            period=next((part.value.period for part in pair if part.kind == "when"), None),
        )
        for pair in ((a, b), (c, d))
    )
    return [Made("where", Where(sides)), *_comparing(link)]


@RULES.on("where:-without noun:plain:bare >and|than|exclude|where|share")
def with_its_label(_: Scene, rows: Phrase, label: Phrase) -> Result:
    """武汉的门店和…"""
    return rows if label.value.dimension in family(rows.value.dimension) and not label.value.size else None


@RULES.on("where:kept exclude where:kept and where:kept exclude where:kept")
def sides_with_exceptions(
    _: Scene, a: Phrase, __: Phrase, b: Phrase, ___: Phrase, c: Phrase, ____: Phrase, d: Phrase
) -> Result:
    """光谷不含咖啡和西湖不含奶茶"""
    sides = (Side(filters=(*union(own.value.options), *_without(less.value))) for own, less in ((a, b), (c, d)))
    return Made("where", Where(tuple(sides)))


@RULES.on("where and|than|compare|minus where", "where:kept where:kept")
def listed(scene: Scene, first: Phrase, *rest: Phrase) -> Result:
    link, second = rest[0] if len(rest) > 1 else None, rest[-1]
    dimensions = {first.value.dimension, second.value.dimension}
    nested = set(_values(second.value)) <= set(_values(first.value))
    if not link and (len(dimensions) > 1 or nested):
        return None
    if len(dimensions) > 1 and _counterpart(scene, second) not in (None, first):
        return None  # 周末的酸菜鱼比工作日
    opposed = first.value.conditions[-1:] == (negated(second.value.conditions),)
    if ("without" in first.tags or "without" in second.tags) and not (opposed or "kept" in first.tags):
        if len(first.value.options) > 1 or (link and link.kind == "and" and not scene.has("than|compare")):
            return None if "without" in second.tags else [first, where(*_without(second.value))]
        return None
    options = (*first.value.options, *second.value.options)
    if "order" in dimensions:  # Beside whole orders with no discount stand whole orders with one.
        options = tuple(
            Side(filters=(_KINDS["discounted_orders"],)) if each.filters == (DISCOUNTED,) else each for each in options
        )
    if len(dimensions) > 1 and dimensions <= set(STORE_DIMENSIONS):
        options = tuple(_as_stores(scene, option) for option in options)
    added = link and (link.value == "plus" or (link.value == "or" and not scene.has("which|more|most|compare|change")))
    # 哪些商品外卖的销量超过堂食
    way = [Made("change", "up" if link.value[0] == ">" else "down")] if link and link.kind == "over" else []
    rows = Made("where", Where(options, bool(added) or first.value.joined))
    return [rows, *_comparing(link), *(way if scene.has("noun:asked") else ())]


def _as_stores(scene: Scene, option: Side) -> Side:
    """In 北京和广州店, the city stands for its stores."""
    match option.filters:
        case (Filter(dimension=dimension, values=values, exclude=False),):
            stores = scene.context.stores_of(dimension, values)
            return Side(filters=(Filter(dimension="store", values=stores),)) if stores else option
    return option


def _comparing(link: Phrase | None) -> list[Made]:
    return [Made("cue", "comparing")] if link and link.kind != "and" else []


@RULES.on("exclude:-after where ~filler:de|filler:in where:kept exclude:after?")
def without_part(scene: Scene, _: Phrase, whole: Phrase, part: Phrase, closing: Phrase | None) -> Result:
    """除了北京店的酒水 leaves out neither whole."""
    both = where(negated((*union(whole.value.options), *union(part.value.options))))
    apart: list[Made | Phrase] = [where(*_without(whole.value)), part]
    if closing or ("goods" in whole.tags and "product" in part.tags):
        return both
    return apart if "goods" not in part.tags and "hour" not in part.tags else Either(([both], apart))


@RULES.on(
    "zh <!exclude <<!filler:ba where:kept ~!filler:also|filler:de exclude:-after:-before ~!filler|gap where:place:kept"
)
def which_is_left_out(scene: Scene, first: Phrase, _: Phrase, second: Phrase) -> Result:
    """外卖不算光谷 may leave out either."""
    related = family(first.value.dimension)
    if second.value.dimension in related[: related.index(first.value.dimension)]:
        return None
    return Either(([where(*_without(first.value)), second], [first, where(*_without(second.value))]))


RULES.idioms("leaving_out")


@RULES.on("exclude:-after where exclude:after?")
def without(_: Scene, __: Phrase, rows: Phrase, ___: Phrase | None) -> Result:
    return where(*_without(rows.value))


@RULES.on("where:kept exclude:after", "zh where:kept exclude:-before >!metric:cost|metric:expenses|noun:order")
def left_out_afterwards(_: Scene, rows: Phrase, __: Phrase) -> Result:
    return where(*_without(rows.value))


def _without(rows: Where) -> list[Condition]:
    together = union(rows.options)
    if isinstance(together[0], AnyOf) and len(rows.options) > 1:
        return [negated(option.filters) for option in rows.options]
    return [negated(together)]


@RULES.on("only where|when|ending")
def only(_: Scene, word: Phrase, rows: Phrase) -> Result:
    summed = rows.kind == "where" and word.value == "counting"
    return [Made("where", replace(rows.value, joined=True)) if summed else rows, Made("cue", "only")]


@RULES.on("than|over where:kept &noun:-each:-time", "than|over where:kept &!where &!noun:each")
def rival(scene: Scene, word: Phrase, rows: Phrase) -> Result:
    """比光谷店高的门店 sets each store against that one."""
    dimension, query = rows.value.dimension, scene.context.query
    related = family(dimension)
    nouns = [each.value.dimension for each in scene.find("noun:-each")]
    if not set(nouns) & set(related) and not (query and query.thresholds and not nouns):
        return None
    figure = Total(
        figure=Scoped(figure=MAIN, filters=union(rows.value.options)),
        over=related[:1] if dimension == related[0] else related,
    )
    return Made("rival", figure) if word.kind == "than" else Made("limit", Limit(((word.value, figure),)))


@RULES.on("than|over all? noun:plain:bare? average:bare", "average:bare bound")
def the_average(_: Scene, first: Phrase, *rest: Phrase | None) -> Result:
    """低于平均, 比全公司平均高"""
    word, average = (rest[0], first) if first.kind == "average" else (first, rest[-1])
    assert word
    assert average
    figure = Summary(statistic=average.value.statistic, figure=MAIN, over=(ROWS,))
    return Made("rival", figure) if word.kind == "than" else Made("limit", Limit(((word.value, figure),)))


@RULES.on("than|over all? ~total|cue:all metric <<metric &noun:asked|which")
def the_overall(scene: Scene, word: Phrase, _: Phrase | None, figure: Phrase) -> Result:
    """毛利率比整体毛利率低"""
    if figure.value not in (each.value for each in scene.find("metric") if each is not figure):
        return None
    return the_whole(scene, word)


@RULES.on("than|over ~total:whole|filler:noun >edge|stop|comma|and|when|which|noun|more <<metric &!amount")
def the_whole(_: Scene, word: Phrase) -> Result:
    """毛利率低于整体"""
    whole = Total(figure=MAIN, over=(ROWS,))
    return Made("rival", whole) if word.kind == "than" else Made("limit", Limit(((word.value, whole),)))


@RULES.on("where:weekday:kept .... than|compare|and other @where:weekday:kept")
def against_the_other_weekdays(_: Scene, own: Phrase, __: Phrase, ___: Phrase, days: Phrase) -> Result:
    """周二比其他工作日"""
    (named,), (others,) = union(own.value.options), union(days.value.options)
    rest = tuple(each for each in _values(days.value) if each not in _values(own.value))
    sides = (Side(filters=(named,)), Side(filters=(others.replace(values=rest),)))
    return [Made("where", Where(sides)), Made("cue", "comparing")] if rest else None


@RULES.on("other all? noun:plain?", "<than|and|compare all noun:plain &than|compare")
def the_others(scene: Scene, other: Phrase, *rest: Phrase | None) -> Result:
    """其他店 are those that this question, or else the one before, did not name."""
    label, query = rest[-1], scene.context.query
    named = scene.find("where")
    related = family(label.value.dimension) if label else None
    related = ("weekday",) if related == ("day",) else related
    own = [each for each in named if not related or each.value.dimension in related]
    earlier = [each for each in (query.plain_filters if query else ()) if not each.exclude]
    earlier = [each for each in earlier if each.dimension in (related or STORE_DIMENSIONS)]
    dimension = related[0] if related and not label else label.value.dimension if label else ""
    if any("without" in each.tags for each in own):
        return [label] if label and scene.has("cue:apart|apart|which|most|top|sort|each") else []
    if own and scene.has("than|compare|and|over"):
        return Made("rest", own[0].value.dimension if dimension in ("", "day") else dimension)
    if not earlier:
        return None
    rows = Made("noun", Noun(dimension or earlier[0].dimension, "each"))
    if not own and scene.has("than|compare|filler:also|including|and:plus|cue:adding|cue:all"):
        return [rows, Made("lift", earlier[0].dimension)]
    left_out = where(*(each.replace(exclude=True) for each in earlier))
    return [left_out] if own or scene.has("total") else [left_out, rows]


@RULES.on("where:place:kept:-listed ... than|compare|and @lift:store &!share|average|noun:asked|follow")
def against_the_chain(scene: Scene, rows: Phrase, __: Phrase, ___: Phrase) -> Result:
    """光谷店的客单价跟全公司比"""
    return (
        [Made("where", Where((*rows.value.options, Side()))), Made("cue", "comparing")]
        if scene.has("cue:all|total") and not scene.has("noun:store")
        else None
    )


@RULES.on("where:kept ... than|compare|and|over @rest")
def against_the_rest(scene: Scene, rows: Phrase, _: Phrase, rest: Phrase) -> Result:
    """光谷和其他店比 is a table of all the stores, and 外卖和其他渠道 two sides."""
    if rows.value.dimension not in family(rest.value):
        return None
    if "place" in rows.tags and not scene.has("total"):
        return [Made("noun", Noun(rest.value, "each")), Made("lift", rest.value), Made("cue", "comparing")]
    own = union(rows.value.options)
    return [Made("where", Where((Side(filters=own), Side(filters=(negated(own),))))), Made("cue", "apart")]


def _counterpart(scene: Scene, rows: Phrase) -> Phrase | None:
    """The nearest earlier name of the same sort."""
    earlier = (each for each in scene.find("where:kept") if each.first < rows.first)
    return next((each for each in reversed([*earlier]) if each.value.dimension in family(rows.value.dimension)), None)


@RULES.on(
    "where:kept:-listed .... than|compare|over|negation|and where:kept >!share",
    "where:kept:member .... than|compare|over|and where:without:member >!share",
    "where:kept ... where:kept &!share",
    "where:kept:promotion .... than|compare|and|comma where:without:promotion &!share",
    "where:kept .... where:kept &cue:ratio &!share",
)
def listed_apart(scene: Scene, first: Phrase, *rest: Phrase) -> Result:
    """光谷店的营收比西湖店高吗"""
    second = rest[-1]
    if family(first.value.dimension) != family(second.value.dimension) or scene.has("deed|did|sort:standing"):
        return None
    if rest[0].kind == "negation" and first.value == second.value:
        return None  # 有热菜的单和没有热菜的单
    if len(rest) == 1 and first.value.dimension != second.value.dimension:
        return None
    figures = scene.find("metric|fig|loose")
    own = [{str(each.value) for each in figures if (each.first > second.last) == later} for later in (False, True)]
    if all(own) and own[0] != own[1] and not scene.has("than|compare"):
        raise DoubtError("one_at_a_time", first, second)  # 光谷店的营收和西湖店的客流
    if len(rest) == 1 and first.value.dimension in ("order", "day"):
        return None
    if len(rest) == 1 and set(_values(second.value)) <= set(_values(first.value)):
        return second if _values(second.value) != _values(first.value) and not scene.has("total") else first
    if len(rest) == 1 and set(_values(first.value)) < set(_values(second.value)):
        raise DoubtError("one_at_a_time", first, second)
    link = rest[0] if len(rest) > 1 else replace(first, kind="and", value="")
    return listed(scene, first, link, second)


def _values(rows: Where) -> list[object]:
    return [value for each in rows.conditions for value in getattr(each, "values", (each,))]
