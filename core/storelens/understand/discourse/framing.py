"""A concern that is put loosely, and then as a figure: 西瓜是不是该收尾了，看下最近四周的销量.

The second part says what to compute. The first lends it the names and the period that it lacks.
"""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from storelens.understand.context import family
from storelens.understand.discourse.clauses import is_a_place, sort_of, split
from storelens.understand.discourse.remarks import BREAK, patterns, restricts
from storelens.understand.lexing.folding import fold
from storelens.understand.lexing.tokens import UNKNOWN, UNREADABLE, Token, Tokens, holds, matches

_FIGURE = "metric|loose:revenue|loose:orders|measure:units|share"
_ANALYSIS = "why|advice|improve|anomaly|topic|if"


def without_frame(question: str, tokens: Tokens) -> tuple[Tokens, Tokens] | None:
    """The tokens of the question that is spelled out, and those of its frame."""
    clauses = [part for clause in split(tokens, BREAK) for part in _before_gloss(clause)]
    for at in range(1, len(clauses)):
        frame, rest = ([token for clause in part for token in clause] for part in (clauses[:at], clauses[at:]))
        if holds(rest, _FIGURE) and not holds(rest, UNKNOWN) and _is_a_frame(question, frame, rest):
            lent = [token for token in frame if _is_lent(token, frame, rest)]
            named = holds(lent, "name") and not holds(lent, "which")
            own = [token for token in rest if not (token.kind == "it" and (named or holds(lent, "which")))]
            asked_for = {
                noun.value for mark, noun in pairwise(frame) if (mark.kind, noun.kind) == ("which", "dimension")
            }
            if not asked_for <= {each.value for each in (*lent, *own) if each.kind == "dimension"}:
                return None
            return [*lent, *(each for each in own if not matches(each, "follow:correct|gloss"))], frame
    return None


def without_labels(tokens: Tokens) -> Tokens:
    """A word that the question defines need not be known: 线上（外卖加小程序）, "online, that is App and Delivery"."""
    for at, label in enumerate(tokens):
        after = [each for each in tokens[at + 1 :] if not matches(each, f"comma|{UNKNOWN}")]
        opens = after[:1] and (after[0].text in "（(" or after[0].kind == "gloss" or after[0].text == "即")
        if label.kind in UNREADABLE and opens and tokens.index(after[0]) - at <= 2:
            meant = list(
                takewhile(lambda each: matches(each, "name|and|metric|divide") or _is_a_range(each), after[1:])
            )
            if len(meant) > 1 or any(map(_is_a_range, meant)) or (holds(meant, "name") and not is_a_place(meant[0])):
                summed = (replace(each, value="plus") if matches(each, "and:") else each for each in meant)
                return [*tokens[:at], *summed, *tokens[tokens.index(meant[-1]) + 1 :]]
    return tokens


def _is_a_range(token: Token) -> bool:
    return token.kind == "period" and bool(token.value.until)


def opens_with_a_concern(tokens: Tokens) -> bool:
    """退款是不是太高？各店今年的退款率给我: the first part could be answered, but the second says how."""
    first, *others = split(tokens, BREAK)
    rest = [token for clause in others for token in clause]
    return holds(first, "yes_no") and not holds(first, "period|ask|count") and holds(rest, "period")


def _before_gloss(clause: Tokens) -> list[Tokens]:
    at = next((at for at, token in enumerate(clause) if at and token.kind == "gloss"), None)
    return [clause[:at], clause[at:]] if at else [clause]


def _is_a_frame(question: str, frame: Tokens, rest: Tokens) -> bool:
    if holds(frame, f"{_ANALYSIS}|region|over|bound") or any(map(restricts, split(frame, BREAK))):
        return False
    if holds(frame, "verb:attain|verb:miss") and not holds(rest, "metric|loose|measure"):
        return False  # Did anybody hit target? Give me each shop's percentage.
    if holds(frame, "number") and holds(rest, "modal|filler:need"):
        return False  # 来了300盒，该分多少
    glossed = holds(rest[:1], "gloss|follow:correct")
    whole = (
        frame[-1].kind == "stop"
        or holds(frame, "yes_no|which|how")
        or holds(frame, "change")
        or frame[-1].text in ":："
    )
    unknown = [token for token in frame if token.kind in UNREADABLE]
    return glossed or (whole and not any(_may_be_a_subject(question, token, frame) for token in unknown))


def _may_be_a_subject(question: str, word: Token, frame: Tokens) -> bool:
    """An unknown verb or adjective narrows no figure, where an unknown noun may. Its neighbours tell which it is."""
    known = {"name": "@", "metric": "@", "loose": "@"}
    before, after = (
        fold("".join(known.get(token.kind) or token.text + " " * token.text.isascii() for token in part))
        for part in (_once(frame, 0, word.start), _once(frame, word.end, len(question)))
    )
    return not re.search(patterns()["predicate"], f"{before}_{' ' * word.text.isascii()}{after}".strip())


def _once(tokens: Tokens, start: int, end: int) -> Tokens:
    return list({token.start: token for token in tokens if start <= token.start < end}.values())


def _is_lent(token: Token, frame: Tokens, rest: Tokens) -> bool:
    at = frame.index(token)
    if token.kind == "period":
        return not holds(rest, "period") and sum(each.kind == "period" for each in frame) == 1
    if token.kind == "name":
        split_by = {name for each in rest if each.kind == "dimension" for name in family(each.value)}
        return sort_of(token) not in map(sort_of, rest) and token.value[0].dimension not in split_by
    if token.kind == "and":
        return all(each.kind == "name" and _is_lent(each, frame, rest) for each in (frame[at - 1], frame[at + 1]))
    if not holds(rest, "each|which|apart|dimension:store"):  # 两家店分别是多少
        marked = token.kind == "dimension" and holds(frame[at - 1 : at], "each|unit:things")
        if token.kind == "apart" or marked or (token.kind == "each" and holds(frame[at + 1 : at + 2], "dimension")):
            return True
    # 哪个店最依赖西瓜 still asks for the store with the most.
    chooses = holds(frame, "which") and not holds(rest, "each|which|dimension")
    return chooses and (
        matches(token, "which|most|top|bottom|many")
        or (token.kind == "dimension" and holds(frame[at - 1 : at], "which"))
    )
