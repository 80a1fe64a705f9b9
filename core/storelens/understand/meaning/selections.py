"""What the nouns of a question do: give a row each, pick the rows of the answer, or narrow its figure."""

from dataclasses import replace
from typing import Literal

from storelens.metrics.dimensions import CALENDAR_DIMENSIONS, PRODUCT_DIMENSIONS, TIME_DIMENSIONS
from storelens.metrics.query import (
    PART,
    Aggregate,
    Among,
    Change,
    Figure,
    Filter,
    Rank,
    Share,
    Test,
    Threshold,
)
from storelens.metrics.trees import filled, found, nodes, rewritten
from storelens.understand.context import DoubtError, family
from storelens.understand.lexing.names import promotion_columns
from storelens.understand.meaning.ask import ANALYSES, Ask
from storelens.understand.meaning.deeds import with_deeds
from storelens.understand.meaning.figures import is_ratio, ranking_of, usual_figure
from storelens.understand.meaning.mentions import are_so_many, mentioned
from storelens.understand.meaning.subjects import with_dimension
from storelens.understand.syntax.conditions import union, with_any
from storelens.understand.syntax.phrases import MAIN, MONEY, ROWS, SOLD, Deed, Move, Noun, Phrase, Pick
from storelens.understand.syntax.rules import Scene

# The length of a list that the question asks for without a number.
SOME = 10
_ANY_SALE = (SOLD, "revenue", "units", "orders", "customers", "visitors", "idle_days", "trading_days")
_OCCURRENCES = ("refunds", "refund_count", "void_count", "void_amount", "discount", "purchase_returns")


def selected(ask: Ask, scene: Scene) -> Ask:
    nouns = [replace(each, value=_by_its_move(with_dimension(each.value, ask, scene))) for each in _nouns(ask, scene)]
    subjects = [each for each in nouns if each.value.restricted or each.value.role in ("which", "count")]
    asked = [each for each in subjects if each.value.role in ("which", "count")]
    said = {each.first for each in scene.find("noun")}
    guessed = [
        each for each in subjects if each.first not in said and not each.value.picks and _narrows(each, ask, scene)
    ]
    if guessed and not scene.context.query:
        raise DoubtError("not_followed", *guessed)  # No word says what it is said of.
    candidates = [each for each in subjects if each.value.role != "filter" and not _narrows(each, ask, scene)]
    focus = asked or candidates[:1] if scene.english else asked or candidates[-1:]
    free = bool(ask.figures)
    bare = focus and all("which" in each.tags and not each.value.restricted for each in focus)
    if bare and not (free or ask.period or ask.topic or ask.intent or scene.context.query):
        raise DoubtError("which_metric")  # 我们店哪天盘点 asks for no figure.
    counts_the_best = any(each.value.role == "count" and each.value.picks for each in asked)
    if len(asked) > 1 and (counts_the_best or sum(len(each.value.picks) for each in asked) > 1):
        raise DoubtError("one_at_a_time", *asked)
    if unplaced := [each for each in subjects if Deed() in each.value.deeds[1:] and each.value.deeds[0].when]:
        raise DoubtError("not_followed", *unplaced)  # 后来又来过 does not say when.
    for phrase in nouns:
        if phrase in focus:
            ask = _picked_from(ask, phrase, scene, free=free)
        elif phrase in subjects:
            if focus and not phrase.tags & {"picked", "asked"}:
                raise DoubtError("not_followed", phrase)  # No word says what it picks.
            ask = _among(ask, phrase, scene)
        else:
            repeated = (
                any(each.value.dimension == phrase.value.dimension for each in focus) and "each" not in phrase.tags
            )
            ask = ask if repeated and not phrase.value.size else mentioned(ask, phrase, scene, picking=bool(focus))
    for phrase in scene.find("standing"):
        ask = _standing(ask, phrase, scene)
    shares = found(ask.figures, Share)
    promoted = (each for each in promotion_columns(scene.context.catalog) if each in ask.groups)
    ask = ask.narrowed(
        *(with_any(each) for each in promoted if not (ask.kept(each) or (shares and "discount" not in ask.figures)))
    )
    return _in_order_of_mention(ask, scene, focus)


def _by_its_move(noun: Noun) -> Noun:
    """In 少了这么多，哪家店最大, the ranking is of the fall."""
    match noun.moves, noun.picks:
        case (Move(direction="up" | "down" as way) as move,), (Pick(shown=(), aspect="", direction="high") as pick,):
            aspect: Literal["rate", "change"] = "rate" if move.rate else "change"
            pick = replace(pick, shown=move.shown, aspect=aspect, direction="high" if way == "up" else "low")
            return replace(noun, moves=(), picks=(pick,))
    return noun


def _nouns(ask: Ask, scene: Scene) -> list[Phrase]:
    """What is said of no noun is said of one that has no name: 什么卖得最好, 各店销量前三."""
    nouns, loose = scene.find("noun"), scene.find("test|pick|deed")
    if not (nouns or loose) and scene.has("cue:only") and (moves := scene.find("move:-any")):  # 只看下降的
        return [replace(moves[0], kind="noun", value=Noun("", moves=tuple(each.value for each in moves)))]
    if not loose:
        return nouns
    fields = {f"{kind}s": tuple(each.value for each in loose if each.kind == kind) for kind in ("test", "pick", "deed")}
    if len(fields["picks"]) > 1 and not scene.has("cue:both_ends"):
        raise DoubtError("one_at_a_time", *loose)
    if not (fields["picks"] or fields["deeds"] or _says_of_what(ask, scene, loose[-1])):
        raise DoubtError("split_by_what")
    unnamed = Noun("", plural=scene.has("many"), **fields)  # type: ignore[arg-type]
    return [*nouns, replace(loose[-1], kind="noun", value=unnamed)]


def _says_of_what(ask: Ask, scene: Scene, test: Phrase) -> bool:
    """营收低于5000 may be said of a day or of a store, where 八成以上的 asks for those that are."""
    query = scene.context.query
    described = any(each.first == test.last + 1 for each in scene.find("filler:de"))
    return bool(described or ask.compared or (query and query.group_by) or scene.has("noun|cue:which|cue:asks|yes_no"))


def _narrows(phrase: Phrase, ask: Ask, scene: Scene) -> bool:
    """Whether a figure is asked of all these together, as in 前20%的会员贡献了多少, and not of each."""
    noun: Noun = phrase.value
    if ask.intent in ANALYSES and not ask.topic:
        return bool(noun.picks or noun.tests or noun.deeds) and noun.dimension not in TIME_DIMENSIONS
    later = [each for each in scene.find("where|when|noun:each") if each.first > phrase.last and not scene.english]
    cut = any(not each.whole for each in noun.picks)
    if any(each.kind == "noun" for each in later) and (cut or (ask.figures and not noun.picks)) and not ask.topic:
        return True
    led = any(0 < phrase.first - each.first <= 2 for each in scene.find("filler:at"))
    one = noun.dimension in ("member", "store") and noun.picks and not (noun.plural or noun.size or noun.picks[0].whole)
    if scene.english and one and scene.has("cue:asks") and scene.has("cue:break") and scene.has("noun:each:goods"):
        return True  # What did the top member buy, by category?
    if noun.dimension == "order" and not noun.picks and scene.has("cue:apart") and "orders" in ask.figures:
        return True  # 两家店200元以上的大单各有几单
    if scene.english and led and len(scene.find("noun:picked|noun:asked|pick")) > 1:
        return True  # In the store with the lowest revenue, what sold best?
    if scene.english and cut and ask.figures and scene.has("filler:=camefrom|filler:=comefrom"):
        return True
    if scene.english and led and cut and any(each.first > phrase.last for each in scene.find("noun:each")):
        return True  # On our best day, what did each store take?
    if not ask.figures or ask.topic or scene.has("apart|cue:apart"):
        return scene.has("total:sum") or (scene.has("total") and scene.has("cue:asks") and bool(noun.picks))
    if (
        noun.shown
        and set(ask.figures) <= set(noun.shown)
        and ask.figures
        and not (later or scene.has("total:sum|cue:asks"))
    ):
        return False  # 毛利率低于整体毛利率的类别
    crowd = noun.dimension in ("order", "member") and not any(pick.limit or not pick.fraction for pick in noun.picks)
    adds_up = noun.dimension == "product" and not noun.picks and ask.figures[0] in (SOLD, "revenue", "units")
    return bool(crowd or adds_up or later or scene.has("total") or any(pick.fraction for pick in noun.picks))


def _picked_from(ask: Ask, phrase: Phrase, scene: Scene, *, free: bool) -> Ask:
    noun: Noun = phrase.value
    dimension = noun.dimension
    if ask.intent == "anomaly" and dimension in CALENDAR_DIMENSIONS:
        return ask
    if scene.has("cue:either_period") and dimension in CALENDAR_DIMENSIONS:
        return ask  # 9月和10月哪个月高 is answered by the comparison.
    if noun.tests and not noun.picks and scene.has("yes_no") and not scene.has("noun:-sized|cue:which"):
        return _judged(ask, noun, phrase)
    before_deeds = ask.filters
    ask = with_deeds(ask, noun, scene, plain=not free)
    tests, picks = _tests(noun), _picks(ask, phrase, scene)
    if noun.size and not picks and not are_so_many(ask, noun, scene):
        raise DoubtError("not_followed", phrase)
    if noun.ranked_first and picks:
        ranking = ranking_of(picks[0], usual_figure(scene.context), dimension, scene.context)
        filters = before_deeds if any(each.denied for each in noun.deeds) else ask.filters
        ask, picks = ask.narrowed(Among(dimensions=(dimension,), filters=filters, ranking=ranking)), picks[1:]
    if dimension == "order":
        ask = replace(ask, figures=filled(ask.figures, {"revenue": "order_value"}))
        value = _value_of_an_order(ask)
        own = dict.fromkeys((MONEY, "revenue", *([] if free else [MAIN])), value)
        tests = filled(tests, own)
        picks = tuple(replace(each, shown=filled(each.shown or (value,), own)) for each in picks)
    occurred = (
        noun.role == "which"
        and (noun.plural or dimension == "product")
        and ask.figures
        and {*ask.figures} <= {*_OCCURRENCES}
    )
    if (noun.role == "count" or occurred) and not (noun.restricted or ask.topic or ask.intent):
        had = (each for each in ask.figures if each not in _ANY_SALE)  # 有多少天发生过退款
        tests = tuple(Threshold(metric=each, operator=">", value=0) for each in had)
        if any(not isinstance(each, str) or "profit" in each or is_ratio(each, scene) for each in ask.figures):
            raise DoubtError("not_followed", phrase)
    if scene.has("cue:earliest|cue:latest") and tests and not picks:  # 第一次超过9000是哪天
        way = "low" if scene.has("cue:earliest") else "high"
        picks = (Pick(way, (Aggregate(statistic="min", column="day"),), limit=1),)
    runs = [each.run for each in noun.tests if each.run]
    counted = noun.role == "count" or (noun.role == "bare" and not (picks or free) and scene.has("cue:counts"))
    before = scene.context.query
    if before and dimension == "member" and noun.role == "bare" and not (picks or scene.has("noun|cue:which")):
        counted = counted or before.metrics[0] == "customers"  # After how many members, 两次以上的呢
    return replace(
        ask.grouped(dimension),
        focus=(*ask.focus, dimension),
        tests=(*ask.tests, *tests),
        picks=(*ask.picks, *picks),
        moves=(*ask.moves, *noun.moves),
        counted=ask.counted or counted,
        run=runs[0] if runs else ask.run,
    )


def _value_of_an_order(ask: Ask) -> str:
    """The largest refund is not that of the largest order."""
    return "refunds" if ask.figures and set(ask.figures) <= {"refunds", "refund_count"} else "order_value"


def _judged(ask: Ask, noun: Noun, phrase: Phrase) -> Ask:
    """营收超过10万了吗 is answered by the figure."""
    tests = _tests(noun)
    if any(not isinstance(getattr(each, "value", None), int | float) for each in tests):
        raise DoubtError("not_followed", phrase)
    return ask.showing(*(getattr(each, "metric", MAIN) for each in tests))


def _tests(noun: Noun) -> tuple[Test, ...]:
    """哪些涨了哪些跌了 wants them all."""
    limits = dict.fromkeys(_moved(move) for move in noun.moves)
    moved = limits if len(limits) == len({each.metric for each in limits}) else ()
    return (*(test for each in noun.tests for test in each.tests), *moved)


def _moved(move: Move) -> Threshold:
    rose = (move.direction == "up") != isinstance(move.figure, Rank)
    operator = ("<=" if rose else ">=") if move.denied else ">" if rose else "<"
    return Threshold(metric=Change(figure=move.figure), operator=operator, value=0)  # type: ignore[arg-type]


def _picks(ask: Ask, phrase: Phrase, scene: Scene) -> tuple[Pick, ...]:
    """Each with its length, unless the whole list is wanted."""
    noun: Noun = phrase.value
    whole = noun.dimension in ask.compared or any(
        each.value.dimension == noun.dimension and each.first > phrase.last for each in scene.find("noun:each")
    )
    if sum(not each.whole for each in noun.picks) > 1 and not (noun.ranked_first or scene.has("cue:both_ends")):
        raise DoubtError("one_at_a_time", phrase)
    lengths = []
    for pick in noun.picks:
        if noun.size and pick.limit not in (None, 1, noun.size) and len(noun.picks) == 1:
            raise DoubtError("not_followed", phrase)
        stated = pick.limit if pick.limit and (pick.limit > 1 or not noun.size) else noun.size
        unstated = (
            None if pick.whole or pick.fraction or whole else SOME if noun.plural or scene.near(phrase, "many") else 1
        )
        lengths.append(replace(pick, limit=stated or unstated, whole=not stated))
    return tuple(lengths)


def _among(ask: Ask, phrase: Phrase, scene: Scene) -> Ask:
    """营业额最高的店里…: the noun's own query has the conditions that stand with it."""
    noun: Noun = phrase.value
    dimension, context = noun.dimension, scene.context
    ask = with_deeds(ask, noun, scene, plain=False)
    tests, picks = _tests(noun), _picks(ask, phrase, scene)
    if not (tests or picks):
        return ask
    if len(picks) > 1 or (picks and not (picks[0].limit or picks[0].fraction)) or any(each.run for each in noun.tests):
        raise DoubtError("one_at_a_time", phrase)
    if picks and picks[0].whole and picks[0].limit == SOME:
        raise DoubtError("not_followed", phrase)  # How many of the best are meant?
    own: Figure = _value_of_an_order(ask) if dimension == "order" else usual_figure(context)
    tests = filled(tests, {MAIN: own, MONEY: "revenue"})
    tests = filled(tests, {"revenue": own}) if dimension == "order" else tests
    tests = rewritten(
        tests, lambda node: node.replace(over=(dimension,)) if getattr(node, "over", ()) == (ROWS,) else node
    )
    before = [each for each in scene.find("where") if scene.english or _stands_with(each, phrase)]
    filters = tuple(condition for each in before for condition in union(each.value.options))
    if context.query and not ask.period:
        filters = tuple(dict.fromkeys((*context.query.filters_but(*family(dimension)), *filters)))
    dates = [each.value.period for each in scene.find("when") if each.last < phrase.last]
    goods = tuple(ask.kept(*PRODUCT_DIMENSIONS))  # 一单里买3个以上蛋挞
    picked = Among(
        dimensions=(dimension,),
        filters=(goods if "units" in nodes(tests) else ()) if dimension == "order" and not picks else filters,
        thresholds=tests,
        ranking=ranking_of(picks[0], own, dimension, context) if picks else None,
        period=dates[0] if dates and dates[0] != ask.period else None,
    )
    return replace(ask.narrowed(picked), moves=(*ask.moves, *noun.moves), lifted=ask.lifted | {"groups"})


def _stands_with(rows: Phrase, noun: Phrase) -> bool:
    """A name narrows a noun from before it, or as its head: 销量最高的那款面包."""
    heads = rows.first == noun.last + 1 and rows.value.dimension in family(noun.value.dimension)
    return rows.last < noun.last or heads


def _standing(ask: Ask, phrase: Phrase, scene: Scene) -> Ask:
    """静安店排第几 gives its place among all the stores. In 美式在咖啡里排第几, 咖啡 is the field."""
    query = scene.context.query
    named = [each for each in (ask.filters or (query.filters if query else ())) if isinstance(each, Filter)]
    named = [each for each in named if not each.exclude and each.dimension not in TIME_DIMENSIONS]
    nouns = [each.value.dimension for each in scene.find("noun")]
    finest = sorted(named, key=lambda each: (each.dimension not in nouns, each.dimension != "product"))
    dimension = finest[0].dimension if finest else next(iter((*ask.compared, *ask.groups)), "")
    if not dimension or dimension == PART:
        raise DoubtError("split_by_what")
    figure = phrase.value.figure
    return ask.grouped(dimension).showing(Rank(figure=figure, over=(dimension,)), figure)


def _in_order_of_mention(ask: Ask, scene: Scene, focus: list[Phrase]) -> Ask:
    """A figure that is ranked or tested is shown too."""
    before: list[Figure] = []
    after: list[Figure] = []
    free = scene.find("fig")
    for phrase in focus:
        noun: Noun = phrase.value
        shown = list(noun.shown)
        if noun.dimension == "order" and not free:
            shown = list(filled(tuple(shown) or ("revenue",), {"revenue": "order_value"}))
        (before if not free or phrase.first < free[0].first else after).extend(shown)
        if any(pick.usual for pick in noun.picks):
            after.append(usual_figure(scene.context))
    return replace(ask, figures=tuple(dict.fromkeys((*before, *ask.figures, *after))))
