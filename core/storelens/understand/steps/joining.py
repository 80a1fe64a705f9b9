"""Reads a question in steps: first the members that it picks, and then what it asks of them."""

from storelens.answers.reading import Reading
from storelens.understand.context import Context
from storelens.understand.discourse.clauses import merged
from storelens.understand.lexing.tokens import Tokens, holds, matches
from storelens.understand.steps.figures import figure_of
from storelens.understand.steps.members import members_of
from storelens.understand.steps.shares import share_of
from storelens.understand.steps.stages import Steps
from storelens.understand.steps.subjects import Subject, subject_of
from storelens.understand.steps.words import (
    Read,
    but,
    groups_in,
    is_a_predicate,
    less,
    only,
    periods,
    word,
)
from storelens.understand.syntax.parser import is_english
from storelens.understand.times.dates import When

_NOT_IN_STEPS = "if|why|advice|improve|anomaly|knowledge:noun|how|cue:what_else|ungroup|afresh"


def in_steps(tokens: Tokens, context: Context, read: Read, *, eager: bool = False) -> list[Reading] | None:
    """None for a question that the rules read well enough whole, unless `eager`.

    `read` must know nothing of the question before.
    """
    if not (is_a_predicate(tokens) or holds(tokens, "retention")):
        return None
    english, tokens = is_english(tokens), [each for at in range(len(tokens)) for each in _spelled_out(tokens, at)]
    if holds(tokens, _NOT_IN_STEPS + "|modal" * eager) or not (subject := subject_of(tokens, english=english)):
        return None
    if (query := context.query) and not periods(tokens):
        if query.filters or holds(tokens, "it|follow"):
            return None
        subject = subject._replace(said=[word("period", When(query.period), tokens[0]), *subject.said])
    if not (rider := _rider(subject)):
        compared = holds(but(subject.after, "filler")[:1], "than|compare|and|over")
        return None if compared else _asked(Steps(subject, context, read, eager=eager))
    first = _asked(Steps(subject._replace(after=less(subject.after, rider)), context, read, eager=True))
    if not first:
        return None
    listed = any(each.query and subject.dimension in each.query.group_by for each in first[:1])
    each = [word("apart", "", rider[0])] if listed and not holds(rider, "total|statistic") else []
    scope = only(subject.before, "name|hours|sales_of|period")
    rest = subject._replace(before=scope, after=[*but(rider, "earlier|comma|and:"), *each])
    second = figure_of(Steps(rest, context, read, eager=True))
    return merged(first, second) if second else None


def _asked(steps: Steps) -> list[Reading] | None:
    outer = steps.outer
    if holds(outer, "share") or (holds(outer, "fast") and not holds(outer, "change|more|than|compare")):
        return None if holds(outer, "than|compare") else share_of(steps)
    return None if holds(outer, "fast") and holds(outer, "than|compare") else members_of(steps)


def _spelled_out(tokens: Tokens, at: int) -> Tokens:
    """A retention is the share that came, and 销售额的多少 a share of the sales."""
    token = tokens[at]
    if token.kind == "retention":
        lost = [word("negation", "", token)] if token.value == "lost" else []
        return [*lost, word("verb", "come", token), word("share", "", token)]
    part = (
        at > 1
        and matches(token, "ask:")
        and matches(tokens[at - 1], "filler:de")
        and holds(tokens[at - 2 : at - 1], "metric")
    )
    of = token.text.lower() == "how much" and holds(tokens[at + 1 : at + 2], "filler:of")
    part = part or (of and holds(tokens, "metric") and not holds(tokens, "share|change"))
    return [word("share", "", token) if part else token]


def _rider(subject: Subject) -> Tokens:
    """A second question about the same members: 有多少，他们一共消费了多少."""
    after = subject.after
    for at in (at for at, token in enumerate(after) if matches(token, "comma|stop|and:")):
        asked = holds([*subject.before, *after[:at]], "ask|count|which|share")
        rider = after[at:]
        own = holds(rider, "it:plural|statistic|total|verb:take|verb:spend") and not groups_in(rider)
        if asked and own and holds(rider, "ask|what|first") and not holds(rider, "share|than|compare|name"):
            return rider
    return []
