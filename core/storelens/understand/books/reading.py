"""Cuts a question again with the words of the books that it is about."""

import re
from collections.abc import Callable

from storelens.metrics.catalog import Catalog
from storelens.metrics.quantities import ITEMS
from storelens.metrics.query import Query
from storelens.metrics.trees import first_metric
from storelens.understand.books.figures import Earlier, with_metrics
from storelens.understand.books.words import BOOKS, Book, edges, is_one_of, opened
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
    books, before = opened(kept, text, tokens), Earlier()
    lacking = [each for each in BOOKS if each not in kept and each.anyway and re.search(each.anyway, text.chars)]
    if lacking and not any(is_one_of(token, "if|number|aside|name:expense_type") for token in tokens):
        books += lacking
    if earlier and _may_continue(tokens, earlier):
        metric = first_metric(earlier.metrics)
        own = [each for each in kept if each.deed_of(metric) and (metric != "stock" or "ingredient" in earlier.fixed)]
        before = Earlier(own[0].deed_of(metric), bool(earlier.fixed & {*ITEMS})) if own else before
        books = list(dict.fromkeys([*books, *own, *(each for each in kept if each.goods and before.of_item)]))
    if not books or (holds(tokens, "topic") and not any(_outranks(book, tokens, catalog) for book in books)):
        return tokens
    again = cut(list(edges(books, question, text, catalog)))
    if holds(again, "topic") or (holds(tokens, "topic") and holds(again, UNKNOWN) and not holds(tokens, UNKNOWN)):
        return tokens
    return _restored(with_metrics(again, books, before, catalog), tokens)


def _outranks(book: Book, tokens: Tokens, catalog: Catalog) -> bool:
    """The rota plans the coming days, where the shifts tell of the past."""
    span, periods = catalog.span(), [each.value.period for each in tokens if each.kind == "period"]
    done = any("了" in each.text for each in tokens)
    days = (each.start if done else each.end for each in periods if each)
    past = "past" in book.outranks and span and any(day <= span.end for day in days)
    return bool(past) or any(is_one_of(token, book.outranks) for token in tokens)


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
