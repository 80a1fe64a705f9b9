"""Puts a metric in the place of each deed of the back office and its aspect, so that the general rules read the rest.

上周进了多少斤 becomes 上周 purchase_quantity 多少. An aspect belongs to the nearest verb or figure of its clause,
else to the last one before it. Where that is one of the sales, the word stays as it was.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from storelens.goods.units import conversion
from storelens.metrics.catalog import Catalog
from storelens.understand.books.words import DEEDS, Book, dimension_of
from storelens.understand.lexing.tokens import Token, Tokens, holds, matches

# The general words that name an aspect.
_ASPECTS = {
    "money": "measure:money|verb:spend",
    "quantity": "measure:units|metric:units",
    "price": "metric:unit_price|metric:avg_price",
    "times": "measure:times|measure:orders|unit:times",
    "rate": "rate",
    "last": "first:last",
}
_SELLING = ("售价", "定价", "标价", "平均售价", "selling", "list price", "销")
_SUBJECTS = "deed|light|metric|loose|verb|topic|order_value|column"
_SELECTING = "most|top|bottom|sort|over|bound|fraction|place|change|more|negation"
_ASKING = f"ask|count|which|what|than|compare|share|trend|{_SELECTING}"
_MARKS = "each|which|what|count|many|number|unit|top|bottom"
# These may only say where another figure is found: 账单上的佣金.
_PLACES = ("bill", "stock", "review")
# Beside the first, the second is the third: 五星好评 are a part of all reviews.
_IN_COMPANY = (
    ("stars", "deed:praise|deed:complain", "review"),
    ("deed:pay_out", "deed:settle", "pay_out"),
    ("cue:by_counts", "metric:gross_margin", "actual_margin"),
)
_APART = "than|compare|share|over|divide|exclude|negation|most"
_PADDING = "filler|gap|modal|total"


class Earlier(NamedTuple):
    """What the question that this one may continue was about."""

    deed: str = ""
    of_item: bool = False


@dataclass(eq=False)
class _Subject:
    """A verb or a figure, with the words that say which aspect of it is meant."""

    word: Token
    book: Book | None = None
    deed: str = ""
    aspects: list[Token] = field(default_factory=list)


def with_metrics(tokens: Tokens, books: Sequence[Book], earlier: Earlier, catalog: Catalog) -> Tokens:
    _with_weights(tokens, catalog)
    for company, words, deed in _IN_COMPANY:
        for token in (each for each in tokens if matches(each, words) and holds(tokens, company)):
            token.value = deed
    if not holds(tokens, "change|than|compare|more|share|over|bound"):  # 抽了几个点
        for token in (each for each in tokens if each.kind == "fast" and each.text.endswith("点")):
            token.kind, token.value = "aspect", "rate"
    if sum(dimension_of(token) == "supplier" for token in tokens) > 1:  # Of two suppliers, 哪家 is no store.
        _mute(*(each for each in tokens if (each.kind, each.text) == ("dimension", "哪家")))
    clauses = _clauses(tokens)
    subjects = [_subjects(clause, books) for clause in clauses]
    unspoken = _unspoken(tokens, books, earlier.deed)
    for at, clause in enumerate(clauses):
        around = [each[-1] for each in reversed(subjects[:at]) if each] + [s for each in subjects[at:] for s in each]
        owners = subjects[at] or around[:1] or unspoken
        if holds(clause, "measure:orders") and not any(subjects[: at + 1]) and around:
            continue  # 多少单，到账多少 begins with the till's orders.
        for owner, aspects in _shared_out(clause, owners).items():
            if owner.book:
                _spell(owner, aspects, clause, tokens)
    for subject in (each for own in subjects for each in own if each.word.kind in ("deed", "light")):
        _spell_alone(subject, next(each for each in clauses if subject.word in each), tokens, earlier)
    _without_mentions(tokens)
    _join_clauses(tokens)
    return _without_echoes(_with_figure_again(tokens, books))


def _aspect(token: Token) -> str:
    if token.text.lower().startswith(_SELLING):
        return ""
    general = (aspect for aspect, pattern in _ASPECTS.items() if matches(token, pattern))
    return str(token.value) if token.kind == "aspect" else next(general, "")


def _mute(*tokens: Token) -> None:
    for token in tokens:
        token.kind, token.value = "filler", ""


def _beside(token: Token, tokens: Tokens, step: int) -> Tokens:
    """The nearest word on one side that is no padding, if there is one."""
    at = tokens.index(token)
    return [each for each in (tokens[at + 1 :] if step > 0 else tokens[:at][::-1]) if not matches(each, _PADDING)][:1]


def _items(tokens: Tokens) -> list[str]:
    named = (token for token in tokens if token.kind == "name" and dimension_of(token) in ("ingredient", "product"))
    return [member for token in named for member in token.value[0].members]


def _clauses(tokens: Tokens) -> list[Tokens]:
    """Each item of a list is a clause too, unless it is a list of names."""
    clauses: list[Tokens] = [[]]
    for token in tokens:
        clauses[-1].append(token)
        of_names = token.kind == "and" and holds(_beside(token, tokens, 1), "name|period|dimension|stars")
        if matches(token, "comma|stop|and") and not of_names:
            clauses.append([])
    return clauses


def _subjects(clause: Tokens, books: Sequence[Book]) -> list[_Subject]:
    """Of several words for one deed the first stands, and a light verb yields to any other figure of its book."""
    found = []
    for word in (token for token in clause if matches(token, _SUBJECTS) and not _aspect(token)):
        deeds = {book: book.deed_of(word.value) if word.kind == "metric" else word.value for book in books}
        own = (book for book, deed in deeds.items() if matches(word, "deed|light|metric") and deed in book.deeds)
        book = next(own, None)
        found.append(_Subject(word, book, deeds[book] if book else ""))
    verbs = [each for each in reversed(found) if each.book and each.word.kind != "metric"]
    for one in sorted(verbs, key=lambda each: each.deed not in _PLACES):
        for other in (each for each in found if each is not one and _may_yield(one, each)):
            first, last = sorted(clause.index(each.word) for each in (one, other))
            yields = one.deed == other.deed or (one.word.kind == "light" and other.word.kind != "light")
            yields = yields or {one.deed, other.deed} == {"buy", "pay"} or one.deed in _PLACES
            within = holds(clause[first:last], "filler:in") and one.deed not in (*_PLACES, other.deed)
            if yields and not (within or holds(clause[first:last], _APART)):
                found.remove(one)
                _mute(one.word)
                break
    return found


def _may_yield(one: _Subject, other: _Subject) -> bool:
    """The stock that was written off is waste."""
    return other.book is one.book or bool(one.deed == "stock" and other.book and other.book.goods)


def _unspoken(tokens: Tokens, books: Sequence[Book], earlier: str) -> list[_Subject]:
    """A supplier implies buying, as a role does wages. 多少钱一斤 of an ingredient is what it is bought for."""
    signs = [token for token in tokens if dimension_of(token) != "ingredient"]
    if not earlier or any(book.is_shown_by(token) for book in books for token in signs if earlier not in book.deeds):
        signs = signs if any(book.is_shown_by(token) for book in books for token in signs) else tokens
        shown = [book for book in books if any(map(book.is_shown_by, signs))] or books
        earlier = next((book.implies for book in shown if book.implies), "")
    return [_Subject(Token("", "", 0, 0, ""), book, earlier) for book in books if earlier in book.deeds]


def _shared_out(clause: Tokens, owners: list[_Subject]) -> dict[_Subject, Tokens]:
    """In Chinese an aspect follows its verb, and in English it may as well come first."""
    shares: dict[_Subject, Tokens] = {}
    for word in filter(_aspect, clause if owners else ()):
        before = [each for each in owners if each.word.start <= word.start and not word.text.isascii()]
        owner = before[-1] if before else min(owners, key=lambda each: abs(each.word.start - word.start))
        shares.setdefault(owner, []).append(word)
    return shares


def _spell(owner: _Subject, aspects: Tokens, clause: Tokens, tokens: Tokens) -> None:
    """Makes the metric of one deed and the aspects that one clause gives it."""
    metrics, word = DEEDS[owner.deed], owner.word
    named = {_aspect(each) for each in aspects}
    if word.kind == "metric" and word in clause:
        own = next(aspect for aspect, metric in metrics.items() if metric == word.value and aspect != "of_item")
        named |= {own} if own == "price" else set()
        owner.aspects = aspects if named <= {own, "money" if "price" in own else own} else owner.aspects
        if owner.aspects == aspects and not holds(clause, "most"):
            return _mute(*aspects)
    aspect = _as_one(named, clause, tokens)
    if not (metric := metrics.get(aspect)):
        return None
    asked = [
        each
        for each in aspects
        if holds(_beside(each, clause, -1), "ask|count|number|each:by") or each.text[:2] == "in"
    ]
    # An aspect that is asked for, as in 扔了多少钱, leaves the figure where its deed stands.
    replaces = word in clause and (word.kind != "metric" or word.value == metric or "price" in aspect)
    place = word if replaces and (asked or aspect == "last") else aspects[-1]
    _mute(*aspects, *([word] if replaces else ()))
    _mute(*(by for each in asked if place is word for by in _beside(each, clause, -1) if by.kind == "each"))
    if aspect == "last":
        _mute(*(each for each in tokens if matches(each, "which|dimension:day|dimension:time|time")))
    place.kind, place.value, owner.aspects = "metric", metric, aspects
    return _in_order(place, tokens)


def _as_one(aspects: set[str], clause: Tokens, tokens: Tokens) -> str:
    """多少钱一斤 is a price, and 最贵 of one item its highest."""
    if "price" in aspects or aspects == {"last", "money"}:
        ends = [each for each in clause if each.kind == "most" and each.value in ("high", "low")]
        if len(ends) == 1 and _items(tokens) and not holds(tokens, "which|dimension|change"):
            aspect = f"{ends[0].value}_price"
            _mute(*ends)
            return aspect
        return "last_price" if "last" in aspects else "price"
    return "".join(aspects - {"money"} if len(aspects) > 1 else aspects)


def _spell_alone(subject: _Subject, clause: Tokens, tokens: Tokens, earlier: Earlier) -> None:
    """A deed with no aspect is its usual figure. Where a later clause gives it one, it may only say what is meant."""
    word, metrics = subject.word, DEEDS[subject.deed]
    others = [each for each in tokens if each is not word and matches(each, "metric|deed")]
    if subject.deed == "bill" and others and not holds(clause, "than|compare|and"):
        _mute(word)
    elif holds(clause, "aside") and not holds(clause, _ASKING):
        word.kind = "qualifier"  # 准备进货，…
    elif subject.aspects and not holds(clause, _ASKING) and clause[-1].kind != "and":
        _mute(word)
    else:
        listed = holds(tokens, "each") and holds(tokens, "dimension:product|dimension:ingredient")
        listed = listed and subject.deed not in ("buy", "waste") and not holds(tokens, _SELECTING)
        by_item = _items(tokens) or listed or (earlier.of_item and not holds(tokens, "dimension|all"))
        by_item = by_item and not holds(tokens, "share")  # Only money makes a whole of several items.
        word.kind, word.value = "metric", (by_item and metrics.get("of_item")) or next(iter(metrics.values()))
        _in_order(word, tokens)


def _in_order(figure: Token, tokens: Tokens) -> None:
    """多进了 is 进得多, and 扔了些什么 asks which goods."""
    for word in _beside(figure, tokens, -1):
        if word.kind == "more" and word.end == figure.start and not word.text.isascii():
            (word.kind, word.value), (figure.kind, figure.value) = (figure.kind, figure.value), (word.kind, word.value)
    for word in _beside(figure, tokens, 1):
        ends = not holds(_beside(word, tokens, 1), "dimension|name|metric|aspect|many") and not word.text.isascii()
        if ends and matches(word, "what|which:") and not holds(tokens, "dimension:product|dimension:ingredient"):
            word.kind = "what_goods"


def _with_weights(tokens: Tokens, catalog: Catalog) -> None:
    """不到30斤 is a limit in the unit in which the named items are counted."""
    items = [catalog.goods.items[name] for name in _items(tokens) if name in catalog.goods.items]
    for token in (each for each in tokens if each.kind == "weight"):
        number, unit = token.value
        sizes = {conversion(unit, item.unit, item.packs) for item in items}
        if len(sizes) == 1 and (size := sizes.pop()):
            token.kind, token.value = "number", round(number * size, 6)


def _without_mentions(tokens: Tokens) -> None:
    """In 扔掉的东西值多少钱 and 付给供应商多少, the noun asks for no rows."""
    nouns = [token for token in tokens if token.kind == "dimension"]
    marked = [noun for noun in nouns if holds(_beside(noun, tokens, -1), _MARKS)]
    picks = holds(tokens, f"{_SELECTING}|apart|which|what") or holds(tokens, "filler:list")
    if picks and not any(holds(_beside(noun, tokens, -1), "which|many|count") for noun in marked):
        return
    plain = ("product", "ingredient", "supplier", "staff", "channel")
    _mute(*(noun for noun in nouns if noun not in marked and noun.value in plain))


def _join_clauses(tokens: Tokens) -> None:
    """What is compared with, and 主要是什么原因 after 报损最多的店, are no questions of their own."""
    for before, clause in pairwise(_clauses(tokens)):
        words = [each for each in clause if not matches(each, f"{_PADDING}|stop")]
        only_which = words and all(matches(each, "which|many|dimension:reason") for each in words)
        if before[-1].kind == "comma" and (holds(words[:1], "than|compare") or (only_which and holds(before, "most"))):
            _mute(before[-1])


def _with_figure_again(tokens: Tokens, books: Sequence[Book]) -> Tokens:
    """In 配送费多少，平均一单多少, the second clause asks for the same figure by the order."""
    *earlier, last = [each for each in _clauses(tokens) if each]
    figures = [token for clause in earlier for token in clause if token.kind == "metric"]
    asks = [token for token in last if token.kind == "ask"]
    if not (figures and asks and holds(last, "per|statistic")) or holds(last, _SUBJECTS):
        return tokens
    if not any(book.deed_of(figures[-1].value) for book in books):
        return tokens
    at = tokens.index(asks[0])
    return [*tokens[:at], replace(asks[0], kind="metric", value=figures[-1].value), *tokens[at:]]


def _without_echoes(tokens: Tokens) -> Tokens:
    """A last clause that only asks again for the same figure, as 各多少钱 does, adds nothing."""
    *earlier, last = [each for each in _clauses(tokens) if each]
    figures = [token.value for clause in earlier for token in clause if token.kind == "metric"]
    again = [token.value for token in last if token.kind == "metric"]
    only_asks = all(matches(token, "metric|ask|each:|filler|total|stop|apart") for token in last)
    if again and again == figures[-1:] and only_asks and holds(tokens[: -len(last)], "which|what_goods"):
        return tokens[: -len(last) - 1]
    return tokens
