"""Tests on a stretch of tokens, and the tokens that are added to make a short question of it."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from storelens.answers.reading import Reading
from storelens.dates.period import Period
from storelens.understand.discourse.clauses import is_a_place
from storelens.understand.lexing.phrases import listed
from storelens.understand.lexing.tokens import Token, Tokens, holds, matches

# Reads one short question.
Read = Callable[[Tokens], list[Reading]]

BREAK = "comma|stop|gap"
RANKING = "most|top|bottom|fraction|place"
FIGURE = "metric|loose:revenue|order_value|measure:money|measure:units|verb:spend|verb:take|verb:earn"
TEST = f"{RANKING}|over|bound|between|change|more|verb:lose|verb:earn|verb:attain|verb:miss|topic|streak"
DEED = "verb:sell|verb:come|verb:order|verb:join|verb:refund|verb:void|verb:discount|including|only|negation"
PADDING = f"filler|follow|modal|yes_no|many|it|and:still|{BREAK}"
_OTHER_WORDS = {
    "member": "measure:people|loose:customers",
    "order": "measure:orders|loose:orders",
    "staff": "measure:people",
}


def word(kind: str, value: Any, place: Token) -> Token:
    return Token(kind, value, place.start, place.end, place.text)


def is_listed(token: Token, name: str) -> bool:
    return token.text.lower().replace(" ", "") in listed("clauses", name)


def says(tokens: Tokens, name: str) -> bool:
    return any(is_listed(token, name) for token in tokens)


def only(tokens: Tokens, pattern: str) -> Tokens:
    return [token for token in tokens if matches(token, pattern)]


def but(tokens: Tokens, pattern: str) -> Tokens:
    return [token for token in tokens if not matches(token, pattern)]


def less(tokens: Tokens, gone: Tokens) -> Tokens:
    return [token for token in tokens if token not in gone]


def is_a_period(token: Token) -> bool:
    """The 2000 of 超过2000 is none, and neither is 周末."""
    if token.kind != "period" or token.value.weekdays:
        return False
    return not (token.value.parts and token.text.replace(",", "").isdigit() and not token.text.startswith("202"))


def periods(tokens: Tokens) -> Tokens:
    return [token for token in tokens if is_a_period(token) or token.kind == "ever"]


def is_goods(token: Token) -> bool:
    return token.kind == "name" and token.value[0].dimension in ("product", "category", "brand")


def denial(tokens: Tokens) -> Token | None:
    """The word that denies a whole predicate. 没超过 and 没涨 are predicates of their own."""
    for at, token in enumerate(tokens):
        denies = matches(token, "negation|exclude:contain") or (token.kind == "exclude" and is_listed(token, "lacking"))
        following = but(tokens[at + 1 :], "filler")[:1]
        if denies and not holds(following, "over|change|more|verb:attain|verb:earn|verb:lose|poor"):
            return token
    return None


def is_a_predicate(tokens: Tokens) -> bool:
    """Whether the words say something of a noun. "Had crayfish" and 有啤酒 need no other verb."""
    named = (at for at, token in enumerate(tokens) if token.kind == "name" and is_goods(token))
    had = any(says(tokens[max(at - 2, 0) : at], "having") for at in named)
    had = had or any(is_a_place(place) and after.text == "有" for place, after in pairwise(tokens))  # 徐汇店有
    ranged = holds(tokens, "range") and len(only(tokens, "number")) > 1
    return had or ranged or holds(tokens, f"{TEST}|{DEED}") or says(tokens, "buying") or bool(denial(tokens))


def is_a_word_for(tokens: Tokens, dimension: str) -> bool:
    """Whether the noun is another word for members of the dimension."""
    return holds(tokens[:1], f"dimension:{dimension}|{_OTHER_WORDS.get(dimension, '')}")


def groups_in(tokens: Tokens) -> Tokens:
    """各店 and 哪家店"""
    words = but(tokens, "filler|many")
    pairs = (pair for pair in pairwise(words) if matches(pair[0], "each|which") and pair[1].kind == "dimension")
    return [token for pair in pairs for token in pair]


def period_of(tokens: Tokens) -> Period | None:
    dates = only(periods(tokens), "period")
    period: Period | None = dates[0].value.period if len(dates) == 1 else None
    return period
