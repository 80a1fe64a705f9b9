"""Telling a reading that is sure from one that the user should confirm.

Where the rules leave a phrase unattached, a convention places it: a ranking with no noun is of the stores, and a figure
beside "the best day" is that day's. In a short question the convention is what was meant. In a long one it is as
often the sign of a clause that was taken apart wrongly.
"""

from storelens.understand.lexing.tokens import Tokens, holds
from storelens.understand.syntax.patterns import pattern_of
from storelens.understand.syntax.rules import Scene

# A question of so many words, not counting fillers, is long.
LONG = 8
_STORY = 14
_FORESEEN = "intent|topic|cue:pace|cue:if"
# What the rules may leave, and the length of question from which it is in doubt.
_LOOSE_ENDS = {
    "fig &pick:cut|test &!cue:both_ends|noun:each:-time": 5,
    "fig &pick:open &!cue:both_ends|noun:each:-time": 6,
    "noun:ranked &cue:counts": 5,
    "noun:ranked:count": 0,
    "fig ~!filler:de noun:ranked &filler:all &!cue:all": 5,
    "noun:member &noun:sized:plain:-place": 4,
    "pick:-whole|test|deed &!noun:each|where:category|where:listed": LONG,
    "intent:advice &noun:picked|where:listed": 6,
    "fig:-share &noun:picked:-filter &!total|cue:both_ends": LONG + 2,
    "fig:share &noun:-each:-sized &where:-expense_type": LONG,
    "fig:share &noun:each &where:-expense_type:-listed": LONG + 2,
    "noun:plain:bare:-sized &fig &!cue:all|noun:picked": LONG,
    f"fig:-break_even:-daily_break_even &modal &!{_FORESEEN}": LONG + 1,
}


def has_a_loose_end(scene: Scene, length: int) -> bool:
    """A follow-up is made of loose phrases, which the question before it places."""
    if scene.context.query and scene.has("follow|cue:only"):
        return False
    doubted = (pattern_of(pattern) for pattern, least in _LOOSE_ENDS.items() if length >= least)
    return any(any(pattern.matches(scene.phrases, scene.cues)) for pattern in doubted)


def is_a_story(tokens: Tokens) -> bool:
    """Of so many words in several clauses, some only tell why it is asked, and no rule can say which."""
    words = [token for token in tokens if token.kind not in ("bound", "range")]
    return length_of(words) >= _STORY and holds(tokens[:-1], "comma|stop")


def length_of(tokens: Tokens) -> int:
    return len({token.start for token in tokens if token.kind not in ("filler", "gap", "comma", "stop", "total")})
