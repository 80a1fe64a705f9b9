"""The words of a question as loose clues, with no grammar beyond who stands next to whom."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from storelens.metrics.catalog import Catalog
from storelens.metrics.definitions import Metric
from storelens.metrics.descriptions import describe
from storelens.metrics.dimensions import TIME_DIMENSIONS
from storelens.metrics.query import Figure, Filter, Operator, Query, Threshold
from storelens.understand.assisted.rules import Rules
from storelens.understand.lexing.tokens import Token, Tokens, holds, matches

ASKING = "ask|what|which|count"
DENIAL = "exclude|negation"
ORDERS = "loose:orders|metric:orders|measure:orders|dimension:order|unit:orders"
MEMBERS = "dimension:member|loose:customers|metric:customers|measure:people|sales_of:members"

_COUNTABLE = "dimension|loose:orders|measure:orders|measure:people|measure:units|measure:times"
_ENDS_A_DENIAL = "name|period|comma|stop|metric|loose:revenue"
_LOW = "bottom|most:low|most:worst|more:low|more:worst|sort:low"
_FRACTIONS = {"percent": 0.01, "tenths": 0.1, "permille": 0.001}


class Amount(NamedTuple):
    value: float
    unit: str
    words: Tokens

    @property
    def is_fraction(self) -> bool:
        return self.unit in _FRACTIONS


class Bound(NamedTuple):
    """Such as "over 100" or "between 50 and 80"."""

    limits: tuple[tuple[Operator, float], ...]
    amount: Amount
    words: Tokens

    def on(self, figure: Figure) -> tuple[Threshold, ...]:
        return tuple(Threshold(metric=figure, operator=operator, value=value) for operator, value in self.limits)


class Noun(NamedTuple):
    dimension: str
    words: Tokens


class Clues:
    def __init__(self, text: str, rules: Rules, catalog: Catalog) -> None:
        self.text, self.rules, self.catalog = text, rules, catalog
        self.tokens = rules.cut(text).tokens
        self.words = [token for token in self.tokens if not matches(token, "filler|gap") or token.value == "both"]
        for word, following in pairwise(self.words):
            # 多少 is "how much" or "how many" by what follows it.
            if word.kind == "ask" and not word.text.isascii() and matches(following, _COUNTABLE):
                word.kind = "count"
        self._pieces: dict[str, Query | None] = {}

    def find(self, pattern: str) -> Tokens:
        return [word for word in self.words if matches(word, pattern)]

    def says(self, pattern: str) -> bool:
        return holds(self.tokens, pattern)

    def before(self, word: Token, reach: int = 1, pattern: str = "") -> Tokens:
        at = self.words.index(word)
        return _matching(self.words[max(at - reach, 0) : at], pattern)

    def after(self, word: Token, reach: int = 1, pattern: str = "") -> Tokens:
        at = self.words.index(word) + 1
        return _matching(self.words[at : at + reach], pattern)

    def piece(self, text: str) -> Query | None:
        """What the rules make of a few of the words alone."""
        if text not in self._pieces:
            read = replace(self.rules, previous=None).attempt(text)
            self._pieces[text] = read[0].query if read and not read[0].topic else None
        return self._pieces[text]

    def describe(self, figure: Figure) -> Metric:
        return describe(figure, self.catalog.metrics)

    def ends(self, noun: Tokens) -> Iterator[tuple[Tokens, bool, int | None]]:
        """The words that could rank a noun, whether from the top, and how many they keep if they say so."""
        sizes = [each for word in noun for each in self.before(word, 3, "number") if 1 < each.value <= 100][:1]
        for mark in self.find("most|top|bottom|sort") or self.find("more|lean"):
            size = mark.value if matches(mark, "top|bottom") and mark.value else sizes[0].value if sizes else 0
            words = [each for each in self.words if each.start == mark.start]
            yield words + sizes, not matches(mark, _LOW), int(size) or None

    def denial_of(self, word: Token) -> Tokens:
        """Such as that of "no drink", or of "but Riverside didn't"."""
        near = self.before(word, 3)
        if [each.kind for each in near[-2:]] == ["name", "and"]:
            return self.before(near[-2], 1, "exclude")
        near = near[max((at + 1 for at, each in enumerate(near) if matches(each, _ENDS_A_DENIAL)), default=0) :]
        closing = self.after(word, 1, DENIAL) if not holds(self.after(word, 3), "name|period|verb") else []
        return _matching(near, DENIAL) or self.after(word, 1, "exclude:after") or closing

    @cached_property
    def names(self) -> dict[Token, Filter]:
        return {
            word: Filter(dimension=word.value[0].dimension, values=word.value[0].members) for word in self.find("name")
        }

    def first_mentions(self, names: Iterable[Token]) -> Tokens:
        first: dict[Filter, Token] = {}
        for word in names:
            first.setdefault(self.names[word], word)
        return list(first.values())

    def namesakes(self, names: Tokens) -> Tokens:
        """Every mention of these names."""
        meant = {self.names[word] for word in names}
        return [word for word, kept in self.names.items() if kept in meant]

    @cached_property
    def clauses(self) -> list[Tokens]:
        runs = groupby(self.tokens, lambda token: matches(token, "comma|stop"))
        return [list(run) for is_break, run in runs if not is_break]

    @cached_property
    def remarks(self) -> set[Token]:
        """The words of the longer clauses that ask nothing, where another does."""
        told = [each for each in self.clauses if not holds(each, f"{ASKING}|number|if|metric") and len(each) > 3]
        return {word for each in told for word in each} if self.says(f"{ASKING}|metric") else set()

    @cached_property
    def dates(self) -> Tokens:
        return [word for word in self.find("period") if word.value.period and not word.value.weekdays]

    @cached_property
    def amounts(self) -> list[Amount]:
        return [self._amount(number) for number in self.find("number") if not self.before(number, 1, "all")]

    @cached_property
    def bounds(self) -> list[Bound]:
        return list(self._bounds())

    @cached_property
    def nouns(self) -> list[Noun]:
        """What the rows could be of, each once, with the words that mark it as asked for."""
        found: dict[str, Tokens] = {}
        for dimension, word in self._nouns():
            if dimension in (*self.catalog.dimensions, *TIME_DIMENSIONS, "order"):
                found.setdefault(dimension, []).extend([word, *self.before(word, 1, "which|what|each")])
        # A question word that stands alone, as in "what was the best store", is about the first noun after it.
        marked = [word for words in found.values() for word in words]
        for word in (each for each in self.find("which|what") if each not in marked):
            later = (words for words in found.values() if words[0].start > word.start)
            if matches(word, "which:who") and "member" not in found and "staff" in self.catalog.dimensions:
                found.setdefault("staff", []).append(word)
                found.setdefault("store", [word])
            elif words := next(later, None) or (word.kind == "which" and next(iter(found.values()), None)):
                words.append(word)
            elif self.says("most|top|bottom") and "product" in self.catalog.dimensions:
                found["product"] = [word]
        return [Noun(*each) for each in found.items()]

    def _nouns(self) -> Iterator[tuple[str, Token]]:
        for word in self.words:
            if word.kind == "dimension":
                yield "day" if word.value == "time" else word.value, word
            elif matches(word, "loose:orders") and self.before(word, 3, "which|most|top|cue:size"):
                yield "order", word

    def _amount(self, number: Token) -> Amount:
        units = self.after(number, 1, "unit")
        unit = units[0].value if units else "things" if self.after(number, 1, f"{ORDERS}|measure:units") else ""
        return Amount(number.value * _FRACTIONS.get(unit, 1), unit, [number, *units])

    def _bounds(self) -> Iterator[Bound]:
        for amount in self.amounts:
            first, last = amount.words[0], amount.words[-1]
            if marks := self.before(first, 2, "over") or self.after(last, 1, "bound"):
                yield Bound(((marks[-1].value, amount.value),), amount, [*marks, *amount.words])
            elif (marks := self.before(first, 2, "more")) and (than := self.before(first, 1, "than")):
                operator: Operator = "<" if matches(marks[0], "more:low|more:worst") else ">"
                yield Bound(((operator, amount.value),), amount, [*marks, *than, *amount.words])
            for upper in self.amounts:
                if (
                    (link := self.after(last, 1, "range|and"))
                    and self.before(upper.words[0]) == link
                    and amount.value < upper.value
                ):
                    words = [*self.before(first, 1, "between"), *amount.words, *link, *upper.words]
                    yield Bound(((">=", amount.value), ("<=", upper.value)), upper, words)


def _matching(words: Tokens, pattern: str) -> Tokens:
    return [word for word in words if not pattern or matches(word, pattern)]
