"""A greeting, or a question for the knowledge library, which may hold any words."""

from itertools import pairwise

from storelens.answers.reading import Reading
from storelens.metrics.dimensions import STORE_DIMENSIONS
from storelens.understand.lexing.tokens import UNKNOWN, UNREADABLE, Tokens, holds, matches

_FIGURES = "each|which|most|top|bottom|sort|trend|over|share|earlier"
_PADDING = "filler|gap|comma|stop|greeting|yes_no|follow"


def without_figures(tokens: Tokens) -> Reading | None:
    if holds(tokens, "greeting") and all(matches(token, _PADDING) for token in tokens):
        return Reading(intent="chat")
    words = [token for token in tokens if not matches(token, f"{_PADDING}|modal|aside|total")]
    dated = any(token.kind == "period" and "holiday" not in token.value.parts for token in words)
    placed = any(token.kind == "name" and token.value[0].dimension in STORE_DIMENSIONS for token in words)
    unknown = holds(words, UNKNOWN)
    a_store = any(word.kind in UNREADABLE and matches(after, "dimension:store") for word, after in pairwise(words))
    if a_store or holds(words, "region|if") or (placed and holds(words, "verb:sell|verb:take|verb:earn")):
        return None
    if holds(words, "knowledge") and not dated and (unknown or not holds(words, f"{_FIGURES}|exclude")):
        return Reading(intent="knowledge")
    # 毛利率是什么
    if [token.kind for token in words[1:]] == ["what"] and matches(words[0], f"metric|topic|{UNKNOWN}"):
        return Reading(intent="knowledge")
    if not unknown or placed:
        return None
    measured = holds(words, "metric|loose|topic")
    if holds(words, "advice|improve") and not (dated and measured):
        return Reading(intent="advice" if measured or holds(words, "improve") else "knowledge")
    if dated or holds(words, f"ask|count|{_FIGURES}|metric|loose:revenue"):
        return None
    hows = [at for at, token in enumerate(words) if matches(token, "how|why")]
    asks_how = bool(hows) and holds(words[hows[0] + 1 :], f"{UNKNOWN}|verb|change")
    permits = holds(tokens, "modal") and holds(tokens, "yes_no|what")
    return Reading(intent="knowledge") if asks_how or permits else None
