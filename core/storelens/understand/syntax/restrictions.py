"""The members that something is said of: 卖得最好的三家店, the stores that lost money."""

from dataclasses import replace

from storelens.metrics.query import Rank, Threshold
from storelens.understand.context import family
from storelens.understand.syntax.nouns import FINER, count_of, size_of
from storelens.understand.syntax.phrases import Made, Noun, Phrase, Pick, Tests, fig
from storelens.understand.syntax.rules import Result, Rules, Scene

RULES = Rules()
# After the sentence's own small words are gone.
LAST = Rules()
_SAID = "test|pick|move|deed"


@RULES.on("zh pick:-whole amount:things where:goods:kept?", "en amount:bare pick", "en pick:open amount:bare")
def so_many_best(scene: Scene, first: Phrase, second: Phrase, rows: Phrase | None = None) -> Result:
    """最好的三个"""
    picked, number = (first, second) if first.kind == "pick" else (second, first)
    size = size_of(number)
    if not size or (picked.value.limit or 1) not in (1, size):
        return None
    return [Made("pick", replace(picked.value, limit=size, whole=False)), *filter(None, [rows])]


@RULES.on(
    "zh noun:picked:-ranked:-which count|measure:units|fig:orders? >pick:bare|test:bare|move:bare",
    "zh noun:picked:-ranked:count >pick|test",
    "zh <noun:which noun:picked:-ranked:bare >pick:bare",
)
def how_many_of_them(_: Scene, some: Phrase, __: Phrase | None = None) -> Result:
    """In 营业额超过2000的天数最多的门店, the days are counted for each store."""
    members = some.value
    counted = members.role == "count" or members.dimension == "order" or "time" in some.tags
    if members.deeds or members.moves or not counted:
        return None
    return fig(count_of(members.dimension, tuple(test for each in members.tests for test in each.tests)))


@RULES.on("en pick:bare:open noun:order:plain test &which|noun:which &!cue:size")
def most_of_them(_: Scene, picked: Phrase, __: Phrase, said: Phrase) -> Result:
    """Who rang up the most orders above 150?"""
    return Made("pick", replace(picked.value, shown=(count_of("order", said.value.tests),)))


@RULES.on(
    "zh test|pick|deed|move:-any ~!cue:break @noun:-each",
    "en pick:-whole where:kept? @noun:-each",
    "en pick:whole @noun",
    "en test @noun:bare",
)
def described(scene: Scene, said: Phrase, *rest: Phrase | None) -> Result:
    """销量最高的商品, the best store"""
    *between, members = rest
    assert members
    if said.kind == "move" and scene.has("why|advice") and "asked" not in members.tags:
        return None
    later = any(each.first > members.last or scene.english for each in scene.find("fig"))
    foreign = said.kind == "pick" and "bare" in said.tags and later
    if foreign and (said.value.direction in ("best", "worst") or (scene.context.query and not scene.english)):
        return [*filter(None, between), _restricted(members, "pick", replace(said.value, usual=True), before=True)]
    return [*filter(None, between), _restricted(members, said.kind, said.value, before=True)]


@RULES.on(
    "zh test|pick:-whole ~filler:de where:kept >!noun &!noun:-each",
    "en pick:-whole where:kept:category >!noun &!noun:-each",
)
def described_within(scene: Scene, said: Phrase, rows: Phrase) -> Result:
    """卖得最好的果茶 is one of its products."""
    if rows.value.dimension == "member_status":
        return [rows, said, Made("noun", Noun("member"))]
    dimension = FINER.get(rows.value.dimension, rows.value.dimension)
    return [rows, said, Made("noun", Noun(dimension, plural=scene.english and scene.text(rows).endswith("s")))]


@RULES.on("zh test|pick|deed|move:-any and:bare @noun:picked")
def described_further(_: Scene, said: Phrase, __: Phrase, members: Phrase) -> Result:
    return _restricted(members, said.kind, said.value, before=True)


@RULES.on(f"en noun:-each:-time|noun:asked {_SAID} >!noun", f"noun:asked ... {_SAID} >!noun:-each|amount")
@RULES.on_reversed(f"{_SAID} ... @noun:asked")
def said_of(scene: Scene, members: Phrase, said: Phrase) -> Result:
    """哪些店营收下降了, stores with revenue over 5,000"""
    between = [each for each in scene.find("noun:-each") if members.last < each.first < said.first]
    if between and said.kind != "deed" and "plain" in between[-1].tags and "time" not in between[-1].tags:
        return None
    if said.kind == "pick" and members.value.picks and not scene.has("cue:both_ends"):
        return None  # It only gives the length, or picks among these.
    if "any" in said.tags or (said.kind == "move" and "asked" not in members.tags and scene.has("why|advice|yes_no")):
        return None
    return _restricted(members, said.kind, said.value, before=said.first < members.first)


def _restricted(members: Phrase, kind: str, said: object, *, before: bool) -> Made:
    own: Noun = members.value
    field = f"{kind}s"
    had = getattr(own, field)
    first = bool(own.tests or own.moves) if kind == "pick" and before else bool(own.picks) and not before
    ranked_first = own.ranked_first or (first and (kind == "pick") == before)
    return Made("noun", replace(own, **{field: (said, *had) if before else (*had, said)}, ranked_first=ranked_first))  # type: ignore[arg-type]


@RULES.on("noun:ranked and|compare noun:ranked")
def both_ends(_: Scene, first: Phrase, __: Phrase, second: Phrase) -> Result:
    """最高的那天和最低的那天"""
    one, other = first.value, second.value
    if one.dimension != other.dimension or one.size != other.size:
        return None
    return [Made("noun", replace(one, picks=(*one.picks, *other.picks))), Made("cue", "both_ends")]


@LAST.on("noun:bare:-time|noun:picked ... which|what", "noun:bare:-time|noun:picked ... noun:who|noun:unnamed")
@LAST.on_reversed("which ... @noun:bare:-time|noun:picked")
def which_of_them(scene: Scene, members: Phrase, word: Phrase) -> Result:
    """卖咖啡的店有哪些, 消费最多的会员是谁"""
    own = members.value
    if (word.kind == "what" and not own.restricted) or own.role in ("each", "filter", "count"):
        return None
    if (
        "who" in word.tags
        and own.dimension == "store"
        and any(members.last < each.first < word.first for each in scene.find("cue:break"))
    ):
        return None  # 最差的店，谁的业绩最高
    if "who" in word.tags and own.dimension == "order":
        return [
            members,
            Made("noun", Noun("staff", "which" if members.first < word.first else "each")),
        ]  # 最大的那一单是谁收的
    if word.kind == "noun" and word.value.restricted:
        return None if own.restricted else Made("noun", replace(word.value, dimension=own.dimension))
    return Made(
        "noun",
        replace(
            own,
            role="which",
            plural=(own.plural and word.first < members.first and scene.text(word).lower() != "who")
            or scene.near(word, "many"),
        ),
    )


@LAST.on("noun:order:picked ... noun:which:plain:-goods:-order &!fig|pick")
def of_those_orders(_: Scene, orders: Phrase, asked: Phrase) -> Result:
    """最大的十单分别是哪家店的. A list of orders shows their stores and days in any case."""
    if "which" in orders.tags and asked.value.dimension not in ("store", "day"):
        return None
    listed = Made("noun", replace(orders.value, role="which"))
    return listed if asked.value.dimension in ("store", "day") else [listed, asked]


@LAST.on("noun:ranked:count:time &where:place:kept:-listed")
def times_it_led(scene: Scene, steps: Phrase) -> Result:
    """有几天是园区店垫底"""
    (picked, *others), own = steps.value.picks, steps.value
    if others or picked.aspect or picked.fraction or scene.has("fig"):
        return None
    figure = picked.shown[0] if picked.shown else "revenue"
    place = Rank(figure=figure, over=("store",), descending=picked.direction in ("high", "best"))
    led = Tests((Threshold(metric=place, operator="<=", value=picked.limit or 1),), (figure,))
    return [Made("noun", Noun("store", "each")), Made("noun", replace(own, picks=(), tests=(*own.tests, led)))]


@LAST.on("noun:ranked:which pick:bound:open")
def best_of_the_best(_: Scene, some: Phrase, picked: Phrase) -> Result:
    """销量前五的菜里，哪个毛利率最低"""
    own = some.value
    if len(own.picks) > 1 or not own.picks[0].limit or own.tests or own.size:
        return None
    return Made("noun", replace(own, picks=(*own.picks, picked.value), ranked_first=True, plural=False))


@LAST.on("<edge amount >edge")
def another_number(scene: Scene, number: Phrase) -> Result:
    """After a top five, 十个呢 is the top ten; after 超过2万的店, 3万呢 moves the limit."""
    query = scene.context.query
    if query and query.ranking and (size := size_of(number)):
        return [Made("pick", Pick("high", limit=size)), Made("cue", "resized")]
    match query.thresholds if query else ():
        case (Threshold(value=float()) as old,):
            return Made("test", Tests((old.replace(value=float(number.value.value)),)))
    return None


@LAST.on("pick:open ... pick:bare:cut &!cue:both_ends")
def length_afterwards(scene: Scene, picked: Phrase, cut: Phrase) -> Result:
    """What sells best? Top 5"""
    parted = any(picked.last < each.first < cut.first for each in scene.find("cue:break"))
    return Made("pick", replace(picked.value, limit=cut.value.limit)) if parted and cut.value.limit else None


@LAST.on("pick ... amount:things|amount:bare >edge")
@LAST.on_reversed("amount:things|amount:bare ... @pick")
def length_apart(scene: Scene, picked: Phrase, number: Phrase) -> Result:
    """销量最差的，给我5个"""
    return so_many_best(scene, picked, number)


@LAST.on("noun:ranked:-sized ... amount:things|amount:bare")
@LAST.on_reversed("amount:things|amount:bare ... @noun:ranked:-sized")
def length_of_list(_: Scene, members: Phrase, number: Phrase) -> Result:
    size = size_of(number)
    return Made("noun", replace(members.value, size=size)) if size else None


@LAST.on(
    "noun:-each:-count ... noun:count:plain",
    "noun:-each:-plain ... noun:which:plain",
    "noun:ranked ... noun:plain:-each >edge",
)
def asked_afterwards(_: Scene, some: Phrase, asked: Phrase) -> Result:
    """营收最高的那天是哪天"""
    own, other = some.value, asked.value
    if other.dimension not in ("", own.dimension) and own.dimension:
        return None
    if other.role == "count" and own.picks:
        return None
    merged = replace(
        own,
        role="count" if other.role == "count" else "which",
        dimension=own.dimension or other.dimension,
        size=own.size or other.size,
    )
    return Made("noun", replace(merged, plural=own.plural or other.plural))


@LAST.on(f"noun:picked:-filter ... {_SAID}", "noun:bare:-time ... test|pick|deed", "noun:bare ... test|pick")
@LAST.on_reversed(f"{_SAID} ... @noun:picked:-filter", "test|pick|deed ... @noun:bare")
def said_apart(scene: Scene, members: Phrase, said: Phrase) -> Result:
    """门店营收排名. In 门店销量前三, it may as well be each store's products that are meant."""
    if said.kind == "move" and (scene.has("fig|why") or "any" in said.tags or not scene.english):
        return None
    if "picked" in members.tags and said.kind == "pick" and members.value.picks and not said.value.whole:
        if scene.has("cue:both_ends"):
            return _restricted(members, said.kind, said.value, before=said.first < members.first)
        if said.first > members.first and not members.value.picks[0].limit and said.value.limit and "bare" in said.tags:
            merged = replace(members.value.picks[0], limit=said.value.limit, whole=False)
            return Made("noun", replace(members.value, picks=(merged,)))
        return None
    named = [
        each for each in scene.find("where:kept:-listed") if each.value.dimension in family(members.value.dimension)[:1]
    ]
    if named and "plain" in members.tags and members.value.dimension == named[0].value.dimension:
        return None
    return _restricted(members, said.kind, said.value, before=said.first < members.first)
