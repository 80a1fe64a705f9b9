"""One figure as a part of another: 外卖占比, 房租占毛利的比例, what share of orders included a drink."""

from dataclasses import replace

from storelens.metrics.dimensions import STORE_DIMENSIONS
from storelens.metrics.query import Among, Arithmetic, Figure, Scoped, Share, Threshold, Total, Window
from storelens.metrics.trees import found
from storelens.understand.context import family
from storelens.understand.syntax.conditions import union
from storelens.understand.syntax.figures import scoped
from storelens.understand.syntax.phrases import BASE, MONEY, ROWS, SOLD, Amount, Made, Phrase, Tests, fig, where
from storelens.understand.syntax.rules import Result, Rules, Scene

RULES = Rules()
# For the share of some orders, members or products, which must first be known.
WIDE = Rules()
_COUNTS = {"order": "orders", "member": "customers"}
_PART = "where:kept|where:without:-place"
_SPENT = ("expenses", "cost", "discount", "refunds", "labour_cost", "purchases", "waste", "platform_fees")
_ANY = (BASE, MONEY, SOLD)

RULES.idioms("shares")


@RULES.on("zh where:kept noun:plain:bare? fig? ~filler:in &share|fast &where:kept|noun:each")
@RULES.on("zh where:kept ~filler:in &share|fast &where:kept")
def of_which(_: Scene, rows: Phrase, __: Phrase | None = None, figure: Phrase | None = None) -> Result:
    """果切的销售额里, 在城西区域里"""
    return [Made("where", replace(rows.value, whole=True)), *filter(None, [figure])]


@RULES.on("zh fraction fig ~filler:de &noun:asked:goods|noun:goods")
def making_up_the_first(scene: Scene, part: Phrase, figure: Phrase) -> Result:
    """贡献前80%销售额的商品"""
    return making_up(scene, part, None, replace(part, value=Amount(part.value / 100)), figure)


@RULES.on("zh amount:percent ~filler:de fig &noun:asked:goods|noun:asked:member &!limit|change|share|cue:if|suppose")
def made_up_by(scene: Scene, part: Phrase, figure: Phrase) -> Result:
    """八成的营收靠多少道菜"""
    return making_up(scene, part, None, part, figure)


@RULES.on("share:of|verb:take fig? amount:percent fig? &noun:asked")
def making_up(_: Scene, __: Phrase, before: Phrase | None, part: Phrase, after: Phrase | None) -> Result:
    """The products that make up 80% of sales are the largest, until that share is reached."""
    named = before or after
    figure = named.value.figure if named else "revenue"
    ahead = Window(function="ahead", figure=figure)
    reached = Arithmetic(operator="/", left=ahead, right=Total(figure=figure, over=(ROWS,)))
    return Made("test", Tests((Threshold(metric=reached, operator="<", value=part.value.value),), (figure,)))


@RULES.on("<edge share:of fig >edge|stop|ask")
def last_as_a_part(scene: Scene, _: Phrase, whole: Phrase) -> Result:
    """After the rent, 占营业额多少"""
    query = scene.context.query
    if not query or (own := query.metrics[0]) == _figure(whole) or not isinstance(own, str) or found(query, Share):
        return None
    return fig(Arithmetic(operator="/", left=own, right=_figure(whole)), own, _figure(whole))


@RULES.on("share:bare .... fig:revenue .... @fig:-revenue:-sold:-orders:-units &!share:of &!divide|and")
def spent_of_the_revenue(_: Scene, __: Phrase, whole: Phrase, part: Phrase) -> Result:
    """What share of sales went on wages?"""
    own = part.value.figure
    return fig(Arithmetic(operator="/", left=own, right="revenue"), own, "revenue") if own in _SPENT else None


@RULES.on("fig:expenses|fig:cost|fig:discount|fig:refunds .... comma @share:of fig:revenue share:bare?")
def that_as_a_part(_: Scene, part: Phrase, *__: Phrase | None) -> Result:
    """水电一共多少，占营业额几个点"""
    own = part.value.figure
    return fig(Arithmetic(operator="/", left=own, right="revenue"), own, "revenue")


@RULES.on(f"{_PART}? fig? share:of when? where:kept? fig? share:bare?")
def part_of_whole(scene: Scene, *phrases: Phrase | None) -> Result:
    """奶茶占饮品销售额的多少"""
    part, own, word, date, whole, other, _ = phrases
    assert word
    if not (part or own) and scene.has("deed|test|limit|pick|top|most|noun:picked") and not scene.has("noun:asked"):
        return None
    earlier = scene.context.query.plain_filters if scene.context.query and whole and not part else ()
    if finer := [each for each in earlier if whole and _is_finer(each.dimension, whole.value.dimension)]:
        share = Share(figure=_figure(own or other), over=finer[0].dimensions)  # After one bread, 占面包的多少
        return [*filter(None, [date, whole]), where(finer[0]), fig(share, share.figure)]
    made = _portion(scene, part, own, whole, other)
    return [*([date] if date else []), *made]


@RULES.on("en share:bare ~filler:of when? where:kept:-place fig? noun:each:place")
def share_that_each_made(
    _: Scene, __: Phrase, date: Phrase | None, whole: Phrase, of: Phrase | None, each: Phrase
) -> Result:
    """What share of the lattes did each store sell?"""
    share = Share(figure=_figure(of), over=(each.value.dimension,))
    return [*filter(None, [date]), whole, fig(share, _figure(of)), each]


@RULES.on("en share:bare when? where:kept? fig? when? verb? where:kept|where:discount fig?")
def share_that_came_from(scene: Scene, *phrases: Phrase | None) -> Result:
    """What share of last month's sales came from members?"""
    _, date, whole, figure, later, __, part, own = phrases
    if not figure:
        whole, figure, part, own = None, own, whole or part, None
        if phrases[2]:
            whole, part = phrases[2], phrases[6]
    return [*filter(None, (date, later)), *_portion(scene, part, own, whole, figure)]


@RULES.on(f"{_PART}? fig? share:bare &!noun:order:picked|noun:member:picked|deed|noun:order|noun:member:-each:-which")
def share_of_total(scene: Scene, part: Phrase | None, figure: Phrase | None, word: Phrase) -> Result:
    """外卖销售额占比"""
    if (
        not (part or figure)
        and scene.has("noun:picked|test|pick|top|fraction|most|limit")
        and not scene.has("noun:each|noun:asked")
    ):
        return None
    return _portion(scene, part, figure, None, None)


def _portion(
    scene: Scene, part: Phrase | None, own: Phrase | None, whole: Phrase | None, other: Phrase | None
) -> list[Made | Phrase]:
    top, bottom = (_figure(each) for each in (own or other, other or own))
    top, bottom = (bottom if top in _ANY else top), (top if bottom in _ANY else bottom)
    if part and whole and part.value == whole.value and top == bottom:  # 光谷咖啡占全公司咖啡
        return [part, fig(Share(figure=top, over=(ROWS,)), top)]
    alike = part and whole and part.value.dimension == whole.value.dimension
    finer = part and whole and _is_finer(whole.value.dimension, part.value.dimension)
    if top != bottom or alike or finer:
        bottom = "revenue" if (top, bottom) == ("cost", "unit_price") else bottom  # 成本占售价
        if top == "expenses" and not part and not whole and bottom == "cost":
            bottom = Arithmetic(operator="+", left="cost", right="expenses")
        # With no whole of its own, a store is that of both figures: 徐汇店房租占毛利.
        shared = part if part and not whole and top != bottom and part.value.dimension != "expense_type" else None
        left, right = scoped(top, None if shared else part), scoped(bottom, whole)
        return [*filter(None, [shared]), fig(Arithmetic(operator="/", left=left, right=right), left, right)]
    if top == "expenses" and not (whole or other or scene.has("noun:expense_type")):
        # 房租占比 is most often of the revenue; its share of the expenses stands beside that.
        of_expenses = [Share(figure=top, over=("expense_type",))] if part and "expense_type" in part.tags else []
        ratio = Arithmetic(operator="/", left=top, right="revenue")
        return [*filter(None, [part]), fig(ratio, top, *of_expenses)]
    listed = [each.value.dimension for each in scene.find("noun:each|noun:asked")]
    split = listed and scene.has("apart:=split|apart:=分布|apart:=breakdown|apart:=brokendown")
    if part and not whole and (split or any(_is_finer(each, part.value.dimension) for each in listed)):
        return [
            Made("where", replace(part.value, whole=True)),
            fig(Share(figure=top, over=(ROWS,)), top),
        ]  # 各款咖啡占比
    places = [
        each
        for each in scene.find("noun:each:place")
        if part
        and 0 < each.first - part.last <= 2
        and not (own and own.first < each.first)
        and each.last < scene.find("share")[0].first
    ]
    if (
        part and places and not (whole or scene.english)
    ):  # 秋月梨各店销量占比, where 各店秋月梨销量占比 is of each store.
        return [part, fig(Share(figure=top, over=(places[0].value.dimension,)), top)]
    within = scene.has("noun:-place:-time") or (scene.english and scene.has("where:kept:-place"))
    if part and part.value.dimension in STORE_DIMENSIONS and not whole and within:
        return [part, fig(Share(figure=top, over=(ROWS,)), top)]  # 光谷店各品类占比
    over = tuple(dict.fromkeys(name for each in union(part.value.options) for name in each.dimensions)) if part else ()
    within_it = [Made("where", replace(whole.value, whole=True))] if whole and scene.has("follow:it") else [whole]
    return [*filter(None, (part, *within_it)), fig(Share(figure=top, over=over or (ROWS,)), top)]


def _figure(phrase: Phrase | None) -> Figure:
    figure: Figure = phrase.value.figure if phrase else BASE
    return "revenue" if figure == SOLD else figure


def _is_finer(dimension: str, other: str) -> bool:
    related = family(other)
    return dimension in related[: related.index(other)]


@WIDE.on("fig &fast &!share|move|against|pick|test|cue:comparing|cue:ratio|where:listed|fig:share|intent")
def what_percent(scene: Scene, figure: Phrase) -> Result:
    """会员贡献了百分之多少的流水"""
    known = scene.context.catalog.metrics.get(str(figure.value.figure))
    of_some = scene.has("where:kept|noun:picked:bare|noun:each") and not scene.has("noun:asked|fig:target_attainment")
    return (
        [figure, Made("share", "")] if of_some and (figure.value.figure == SOLD or (known and known.additive)) else None
    )


@WIDE.on("noun:picked ... share where:kept? fig|noun:plain? share:bare?")
def share_of_some(
    scene: Scene, some: Phrase, _: Phrase, whole: Phrase | None, of: Phrase | None, __: Phrase | None
) -> Result:
    """只点一样东西的订单占多少"""
    figure = _figure(of) if of and of.kind == "fig" else BASE
    if figure == BASE and not scene.has("fig"):
        figure = _COUNTS.get(some.value.dimension, BASE)
    first, *others = some.value.deeds or (None,)
    later = scene.has("follow:=also") or any(each.first > _.first for each in some.parts if each.kind == "deed")
    if first and others and not some.value.tests and (first.when or later or scene.has("filler:in|filler:also")):
        # Of those who did the first, the share that also did the rest.
        also = tuple(
            Among(
                dimensions=(some.value.dimension,),
                filters=each.filters,
                period=each.when.period if each.when else None,
                exclude=each.denied,
            )
            for each in others
        )
        part = Scoped(figure=figure, filters=also)
        whole_set = Made("noun", replace(some.value, role="filter", deeds=(first,)))
        return [whole_set, fig(Arithmetic(operator="/", left=part, right=figure), part, figure)]
    share = Share(figure=figure, over=(some.value.dimension or ROWS,))
    return [Made("noun", replace(some.value, role="filter")), *filter(None, [whole]), fig(share, figure)]


@WIDE.on("share fig? ... noun:picked")
def share_that_some_make(scene: Scene, word: Phrase, figure: Phrase | None, some: Phrase) -> Result:
    return share_of_some(scene, some, word, None, figure, None)


@WIDE.on("where:kept? fig? share &!noun:picked:bare")
def share_at_last(scene: Scene, part: Phrase | None, figure: Phrase | None, _: Phrase) -> Result:
    return _portion(scene, part, figure, None, None)
