"""What a question says twice: the common part of two things that are listed, and a name that is restated."""

from dataclasses import replace
from itertools import pairwise

from storelens.understand.lexing.names import is_a_promotion
from storelens.understand.lexing.tokens import Token, Tokens, holds, matches

# What two listed things may differ in.
_SCOPE = "name|period|hours|sales_of|verb:discount|negation|exclude:tight|dimension:member"
_FIGURE = "metric|loose|verb|measure|statistic|per|order_value|sort|share"


def without_repeats(tokens: Tokens) -> Tokens:
    """周末日均销量和工作日日均销量 is 周末和工作日的日均销量."""
    words = [token for token in tokens if not matches(token, "filler|follow")]
    for at, link in enumerate(words):
        if matches(link, "and:|comma|gap|than|compare") and (twice := _said_twice(words[:at], words[at + 1 :])):
            listing = replace(link, kind="and", value="") if link.kind in ("comma", "gap") else link
            return without_repeats([listing if each is link else each for each in tokens if each not in twice])
    return tokens


def without_names_of_days(tokens: Tokens) -> Tokens:
    """周二会员日 is all of those Tuesdays, and not only the lines that had the promotion."""
    names = [
        name
        for date, name in pairwise(token for token in tokens if token.kind != "filler")
        if date.kind == "period" and (date.value.weekdays or (date.value.period and date.value.period.length == 1))
        if name.kind == "name" and is_a_promotion(name.value[0].dimension) and name.text.lower().endswith(("日", "day"))
    ]
    return (
        tokens
        if holds(tokens, "verb:discount|metric:discount") or not holds(tokens, "metric|loose")
        else [each for each in tokens if each not in names]
    )


def _said_twice(left: Tokens, right: Tokens) -> Tokens:
    """The first of two equal endings, and the second of two equal beginnings."""
    begin = next((at for at, token in enumerate(right) if matches(token, _SCOPE)), len(right))
    end = next((at for at in range(begin, len(right)) if not matches(right[at], _SCOPE)), len(right))
    for length in range(min(len(left) - 1, len(right) - end), 0, -1):
        ending, before = left[-length:], left[:-length]
        if _alike(ending, right[end : end + length]) and holds(ending, _FIGURE) and matches(before[-1], _SCOPE):
            opens = any(_alike(before[at : at + begin], right[:begin]) for at in range(len(before)))
            rest = right[end + length :]
            closes = not holds(rest[:1], f"{_FIGURE}|most|over|change")
            closes = closes and not (holds(right[:end], "negation") and holds(ending[:1], "verb:sell|verb:come"))
            return [*ending, *right[:begin]] if opens and closes and not holds(ending, "most|top|bottom|over") else []
    return []


def _alike(one: Tokens, other: Tokens) -> bool:
    return [(each.kind, each.value) for each in one] == [(each.kind, each.value) for each in other]


def is_restated(token: Token, others: Tokens) -> bool:
    """Whether another word names the same members or days."""
    if token.kind == "period":
        return any(each.kind == "period" and each.value.period == token.value.period for each in others)
    return any((each.kind, each.value) == (token.kind, token.value) for each in others)
