"""The question as it was typed, less a word or a clause, and with plain words for loose ones."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from storelens.understand.assisted.guessing.clues import ASKING, Clues
from storelens.understand.assisted.slots import replaced
from storelens.understand.lexing.tokens import Tokens, holds, matches
from storelens_resources import read_toml

# The words that are tried one by one, the doubted ones first.
_MOST_DROPPED = 14
_KEPT = "name|period|hours|metric|unknown|qualifier|stop"


class Edit(NamedTuple):
    text: str
    step: str
    dropped: Tokens


def in_plain_words(question: str) -> str:
    """With each loose word in the sense that it most often has."""
    for plain, loose in read_toml("guessing.toml")["senses"].items():
        question = re.sub(_whole(loose), f" {plain} ", question, flags=re.IGNORECASE)
    return " ".join(question.split())


def edits(clues: Clues, doubted: tuple[str, ...]) -> list[Edit]:
    """Each is also without the unknown words."""
    found: dict[str, Edit] = {}
    for step, words in _omissions(clues, doubted):
        places = {(each.start, each.end, " ") for each in (*words, *clues.find("unknown|qualifier"))}
        text = " ".join(replaced(clues.text, places).split())
        found.setdefault(text, Edit(text, step, [w for w in clues.words if (w.start, w.end, " ") in places]))
    return list(found.values())


def _whole(pattern: str) -> str:
    return f"(?<![a-z])(?:{pattern})(?![a-z])"


def _omissions(clues: Clues, doubted: tuple[str, ...]) -> Iterator[tuple[str, Tokens]]:
    yield "as_typed", []
    places = [found.span() for each in doubted for found in re.finditer(_whole(re.escape(each)), clues.text)]
    doubts = [word for word in clues.words if any(start <= word.start < end for start, end in places)]
    yield "less_the_doubts", doubts
    for clause in clues.clauses if len(clues.clauses) > 1 else ():
        ending = [each for each in clues.find("comma|stop") if each.start >= clause[-1].end][:1]
        yield "less_a_clause" if holds(clause, ASKING) else "less_a_remark", clause + ending
    loose = [word for word in dict.fromkeys(doubts + clues.words) if not matches(word, _KEPT)]
    for word in loose[:_MOST_DROPPED]:
        yield "less_a_doubted_word" if word in doubts else "less_a_word", [word]
