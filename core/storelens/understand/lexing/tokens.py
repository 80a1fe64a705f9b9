"""The pieces of a question, and the cheapest way to cut it into them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from math import inf
from typing import Any, NamedTuple

from storelens.understand.lexing.phrases import Meaning, Text

# Words that no rule can use, whether or not they are listed; and the same as a pattern.
UNREADABLE = ("unknown", "qualifier", "region")
UNKNOWN = "|".join(UNREADABLE)

_UNKNOWN_COST = 10.0
_GAP = re.compile("(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")


@dataclass(eq=False)
class Token:
    """A word with several meanings, such as 哪家 (which, store), gives several tokens of one place."""

    kind: str
    value: Any
    start: int
    end: int
    text: str


Tokens = list[Token]


class Edge(NamedTuple):
    """One way to read a stretch of the question. A value that is dear to work out may be a `partial` until chosen."""

    start: int
    end: int
    meaning: Meaning
    cost: float = 1.0


def matches(token: Token, pattern: str) -> bool:
    """A pattern is a choice of kinds, each with or without a value: "name|most:high"."""
    values = choices(pattern).get(token.kind)
    return values is not None and (not values or token.value in values)


def holds(tokens: Tokens, pattern: str) -> bool:
    kinds = choices(pattern)
    return any(matches(token, pattern) for token in tokens if token.kind in kinds)


@cache
def choices(pattern: str) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for kind, colon, value in (choice.partition(":") for choice in pattern.split("|")):
        found[kind] = (*found.get(kind, ()), value) if colon else ()
    return found


def cheapest(question: str, text: Text, edges: Iterable[Edge]) -> list[Token]:
    """The fewest and surest words that cover the question. Whatever none covers is of the kind "unknown"."""
    starting: list[list[Edge]] = [[] for _ in question]
    gaps = [found.start() for found in _GAP.finditer(text.chars)]
    for edge in edges:
        # 除外 卖了 holds no 外卖.
        split = gaps and any(edge.start < gap < edge.end for gap in gaps)
        starting[edge.start].append(edge._replace(cost=edge.cost + 0.5) if split else edge)
    costs, best = [inf] * len(question) + [0.0], {}
    for at in reversed(range(len(question))):
        for edge in (*starting[at], _uncovered(text, at)):
            # Among equals the earlier edge wins, so the order of the edges is their priority.
            if (cost := edge.cost + costs[edge.end]) < costs[at] - 1e-6:
                costs[at], best[at] = cost, edge
    tokens: list[Token] = []
    at = 0
    while at < len(question):
        edge = best[at]
        for kind, value in edge.meaning:
            tokens.append(
                Token(kind, value() if isinstance(value, partial) else value, at, edge.end, question[at : edge.end])
            )
        at = edge.end
    return _joined_unknowns(question, tokens)


def _uncovered(text: Text, at: int) -> Edge:
    char = text.chars[at]
    if char == " ":
        return Edge(at, at + 1, (("gap", ""),) if _GAP.match(text.chars, at) else (), 0.01)
    if char in ",:\n" or text.chars[at : at + 2] == ". ":
        return Edge(at, at + 1, (("comma" if char in ",:" else "stop", ""),))
    if not char.isalnum():
        return Edge(at, at + 1, (("filler", ""),), 1.5)
    end = at + 1
    while end in text.inside_words:
        end += 1
    return Edge(at, end, (("unknown", ""),), _UNKNOWN_COST)


def _joined_unknowns(question: str, tokens: list[Token]) -> list[Token]:
    joined: list[Token] = []
    for token in tokens:
        if joined and token.kind == joined[-1].kind == "unknown":
            start = joined.pop().start
            token = Token("unknown", "", start, token.end, question[start : token.end])
        joined.append(token)
    return joined
