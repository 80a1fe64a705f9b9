"""The plain figures that a question could be asking for."""

from collections.abc import Iterator

from storelens.metrics.query import Figure, Query, Scoped
from storelens.understand.assisted.guessing.clues import MEMBERS, ORDERS, Clues
from storelens.understand.assisted.guessing.drafts import Draft
from storelens.understand.lexing.tokens import Token, Tokens, matches

SALES = "loose:revenue|verb:sell|verb:take|verb:spend|measure:money"

# For each metric, the words that point to it without naming it, and others that it then accounts for.
_SIGNS: dict[Figure, tuple[str, str]] = {
    "revenue": (SALES, ""),
    "orders": (f"{ORDERS}|per:order|busy|measure:times|verb:come", ""),
    "units": ("measure:units|per:unit|verb:sell", ""),
    "customers": (MEMBERS, "verb:come|verb:sell"),
    "refunds": ("verb:refund", "measure:money"),
    "refund_count": ("verb:refund|metric:refunds", ORDERS),
    "void_count": ("verb:void", ORDERS),
    "discount": ("verb:discount", "measure:money"),
    "net_profit": ("verb:earn|verb:lose|verb:remain", "after|measure:money"),
    "gross_profit": ("verb:earn|metric:profit", ""),
    "target_attainment": ("verb:attain|verb:miss|metric:target", ""),
    "trading_days": ("verb:open|verb:shut", ""),
}
# The words that follow "how many" where it asks for the metric.
_COUNTED: dict[Figure, str] = {
    "orders": ORDERS,
    "units": "name|measure:units",
    "customers": MEMBERS,
    "trading_days": "dimension:day",
    "refund_count": f"verb:refund|metric:refunds|{ORDERS}",
    "void_count": f"verb:void|{ORDERS}",
}
_USUAL = ("revenue", "orders", "units")


def plain_figures(blank: Query, clues: Clues) -> Iterator[Draft]:
    """One draft for each metric that is named, pointed to or usual, and one of all that are named."""
    named = named_figures(clues)
    for figure in dict.fromkeys([*named, *(each for each in _SIGNS if clues.catalog.available(str(each)))]):
        signs, others = map(clues.find, _SIGNS.get(figure, ("", "")))
        counts = [each for each in clues.find("count") if _is_counted(figure, each, clues)]
        draft = Draft(blank).using(counts, metrics=(figure,))
        if own := named.get(figure):
            asking = clues.before(own[-1], 3, "ask|what|most|each:by|share")
            money = clues.find("measure:money") if clues.describe(figure).unit == "money" else []
            yield draft.using(own, signs, others, money).noting(asked_for=asking)
        elif signs:
            yield draft.then(f"implied_{figure}", signs, others)
        elif figure in _USUAL:
            goods = any(clues.after(each, 1, "name") for each in counts)
            yield draft.then(f"assumed_{figure}").noting(counted_goods=goods)
    if (sums := clues.find("total:sum")) and clues.says(ORDERS):
        words = clues.find(f"{ORDERS}|count|and|measure:money")
        yield Draft(blank).then("orders_and_sum", sums, words, metrics=("orders", "revenue"))
    if len(named) > 1:
        yield Draft(blank).then("all_named", *named.values(), clues.find("and|count"), metrics=tuple(named))


def named_figures(clues: Clues) -> dict[Figure, Tokens]:
    named: dict[Figure, Tokens] = {}
    for word in clues.words:
        if figure := _figure_of(word, clues):
            named.setdefault(figure, []).append(word)
    return named


def _figure_of(word: Token, clues: Clues) -> Figure | None:
    if word.kind == "name" and clues.names[word].dimension == "expense_type":
        return Scoped(figure="expenses", filters=(clues.names[word],))
    if not matches(word, "metric|loose"):
        return None
    if word.value in clues.catalog.metrics and clues.catalog.available(word.value):
        return str(word.value)
    if not (piece := clues.piece(word.text)):
        return None
    return Scoped(figure=piece.metrics[0], filters=piece.filters) if piece.filters else piece.metrics[0]


def _is_counted(figure: Figure, count: Token, clues: Clues) -> bool:
    pattern = _COUNTED.get(figure)
    return bool(pattern and (clues.after(count, 2, pattern) or not clues.after(count, 2, "dimension|loose|name")))
