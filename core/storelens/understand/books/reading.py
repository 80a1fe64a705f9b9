"""Cuts a question again with the words of the books that it is about."""

import re
from collections.abc import Callable

from storelens.metrics.catalog import Catalog
from storelens.metrics.query import Query
from storelens.metrics.trees import first_metric
from storelens.understand.books.figures import with_metrics
from storelens.understand.books.words import BOOKS, edges, is_one_of, opened
from storelens.understand.lexing.phrases import Text
from storelens.understand.lexing.tokens import UNKNOWN, Edge, Token, Tokens, holds

# With one of these, a question no longer leans on the one before it.
_OF_SALES = "verb:sell|verb:take|verb:earn|verb:come|verb:refund|dimension:member|loose:customers|afresh"
_PAYING = ("付", "pay", "paid")
_GETTING = ("买", "拿", "送", "挣", "buy", "bought", "earn", "receive")


def in_books(
    question: str,
    text: Text,
    tokens: Tokens,
    catalog: Catalog,
    earlier: Query | None,
    cut: Callable[[list[Edge]], Tokens],
) -> Tokens:
    """A named analysis keeps its own words, unless the question is too particular for it."""
    kept = [book for book in BOOKS if book.is_kept(catalog)]
    books, deed = opened(kept, text, tokens), ""
    if not any(is_one_of(token, "if|number|aside|name:expense_type") for token in tokens):
        books += [each for each in BOOKS if each not in kept and each.anyway and re.search(each.anyway, text.chars)]
    if earlier and _may_continue(tokens, earlier):
        metric = first_metric(earlier.metrics)
        if book := next((each for each in kept if each.deed_of(metric) and metric != "stock"), None):
            books, deed = list(dict.fromkeys([*books, book])), book.deed_of(metric)
    outranks = any(is_one_of(token, book.outranks) for book in books for token in tokens)
    last = catalog.span()
    past = [each for each in tokens if each.kind == "period" and last and each.value.period.end <= last.end]
    outranks = outranks or bool(past and any("past" in book.outranks for book in books))
    if not books or (holds(tokens, "topic") and not outranks):
        return tokens
    again = cut(list(edges(books, question, text, catalog)))
    if holds(again, "topic") or (holds(tokens, "topic") and holds(again, UNKNOWN) and not holds(tokens, UNKNOWN)):
        return tokens
    return _restored(with_metrics(again, books, deed, catalog), tokens)


def _restored(tokens: Tokens, general: Tokens) -> Tokens:
    """An aspect that no deed took, as in 卖了多少瓶, has its general meaning after all."""
    for start, end in {(each.start, each.end) for each in tokens if each.kind in ("aspect", "weight")}:
        own = [each for each in general if start <= each.start and each.end <= end]
        if not (own and own[0].start == start and own[-1].end == end):
            own = [Token("unknown", "", start, end, next(each.text for each in tokens if each.start == start))]
        tokens = sorted([*(each for each in tokens if each.start != start), *own], key=lambda each: each.start)
    return tokens


def _may_continue(tokens: Tokens, earlier: Query) -> bool:
    """After a supplier or a cook, 买 and 拿 are still about that one."""
    shared = _PAYING + _GETTING * bool({"supplier", "ingredient", "staff", "role"} & {*earlier.dimensions})
    words = [token for token in tokens if not token.text.lower().startswith(shared)]
    return not holds(words, _OF_SALES) and (holds(tokens, "follow|it") or not holds(tokens, "period"))
