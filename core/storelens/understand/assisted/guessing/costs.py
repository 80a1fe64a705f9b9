"""What a guess pays for. The prices are in guessing.toml."""

from collections.abc import Iterable, Iterator

from storelens.metrics.dimensions import PRODUCT_DIMENSIONS
from storelens.metrics.query import PART, Query
from storelens.understand.assisted.guessing.clues import ORDERS, Clues
from storelens.understand.lexing.tokens import Token, holds, matches
from storelens_resources import read_toml

_WHEN = "dimension:time|which"


def cost_of(charges: Iterable[str]) -> float:
    costs: dict[str, float] = read_toml("guessing.toml")["costs"]
    return sum(costs.get(name, 0) for name in charges)


def charges_for_words(clues: Clues) -> dict[Token, tuple[str, ...]]:
    """For each word, should it be left over."""
    idle = "unknown|filler|aside|qualifier"
    return {
        word: (f"left_{_kind(word, clues)}", *["in_a_remark"] * (word in clues.remarks and not matches(word, idle)))
        for word in clues.words
        if not matches(word, "comma|stop")
    }


def _kind(word: Token, clues: Clues) -> str:
    if matches(word, _WHEN) and holds(clues.before(word) + clues.after(word), _WHEN):
        return "when"
    if word.kind == "number" and (word.value == 1 or clues.before(word, 1, "all")):
        return "article"
    if matches(word, "measure:money"):
        return "money"
    is_listed = [each.kind for each in clues.before(word, 2)] == ["dimension", "and"]
    if word.kind == "dimension" and (is_listed or clues.before(word, 1, "which|what|each|count|top|bottom|most")):
        return "asked_noun"
    return word.kind


def oddities(query: Query, clues: Clues) -> Iterator[str]:
    """What a query does although no word calls for it."""
    spoken = {PART, *(each.dimension for each in clues.nouns), *(each.dimension for each in clues.names.values())}
    yield from ("unasked_split" for each in query.group_by if each not in spoken)
    if query.baseline and not clues.says("than|compare|earlier|change") and len(clues.dates) < 2:
        yield "unasked_baseline"
    # Said of orders, goods mostly pick whole orders and not their own lines.
    excluded = {each.exclude for each in query.plain_filters if each.dimension in PRODUCT_DIMENSIONS}
    if True in excluded and (False in excluded or (clues.says(ORDERS) and not query.group_by)):
        yield "goods_left_out"
    if False in excluded and "avg_ticket" in query.metrics:
        yield "ticket_of_goods"
    if query.period.start > clues.rules.today:
        yield "to_come"
