"""Reduces a question's tokens to typed phrases, always by the first rule that applies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from storelens.text.characters import is_chinese
from storelens.understand.context import Context, DoubtError
from storelens.understand.lexing.folding import key_of
from storelens.understand.lexing.phrases import listed
from storelens.understand.lexing.tokens import Token, Tokens
from storelens.understand.syntax import (
    amounts,
    books,
    conditions,
    dates,
    deeds,
    figures,
    names,
    nouns,
    periods,
    predicates,
    rates,
    references,
    restrictions,
    shares,
    streaks,
    topics,
)
from storelens.understand.syntax.patterns import Taken, step_of
from storelens.understand.syntax.phrases import Either, Made, Phrase, dimension_tags
from storelens.understand.syntax.rules import Result, Rule, Rules, Scene

# These never part two phrases. A pattern may ask for one, and the question as a whole knows which it holds.
CUES = frozenset([
    "filler", "gap", "aside", "follow", "modal", "yes_no", "greeting", "total", "apart", "many", "fast", "afresh",
    "recent", "cue", "note", "gloss", "in_unit", "among",
])  # fmt: skip
_MOST_STEPS = 600
_MOST_RIVALS = 8


def _grammar() -> Rules:
    rules = Rules([*dates.NUMBERS, *books.RULES])
    rules += streaks.EARLY
    rules.idioms("words")
    for tight in (dates.RULES, amounts.RULES, names.RULES, periods.RULES, references.RULES, topics.RULES):
        rules += tight
    rules += rates.RULES
    rules.idioms("nouns")
    for middle in (
        nouns.RULES,
        deeds.RULES,
        conditions.RULES,
        figures.RULES,
        rates.WIDE,
        shares.RULES,
    ):
        rules += middle
    for wide in (predicates.RULES, streaks.RULES, figures.WIDE, restrictions.RULES):
        rules += wide
    rules.idioms("sentence")
    rules += restrictions.LAST
    rules += shares.WIDE
    return rules


GRAMMAR = _grammar()


def parse(question: str, tokens: Tokens, context: Context) -> list[Scene]:
    """The phrases that are left when no rule applies: once, or for each way to read an ambiguous question."""
    phrases = [_leaf(token, at) for at, token in enumerate(tokens)]
    cues = tuple(each for each in phrases if each.kind in CUES)
    others = tuple(each for each in phrases if each.kind not in CUES)
    waiting = [Scene(question, is_english(tokens), context, others, cues, tuple(phrases))]
    parsed: list[Scene] = []
    for _ in range(_MOST_STEPS):
        scene = waiting.pop()
        following = next(_reductions(scene), None)
        waiting += reversed(following or [])
        parsed += [] if following else [scene]
        if not waiting:
            return parsed
        if len(waiting) + len(parsed) > _MOST_RIVALS:
            break
    raise DoubtError("too_involved")


def is_english(tokens: Tokens) -> bool:
    words = [token.text for token in tokens if token.kind != "name" and token.text[0].isalpha()]
    return sum(not is_chinese(word[0]) for word in words) * 2 > len(words)


def _reductions(scene: Scene) -> Iterator[list[Scene]]:
    met = frozenset[str]().union(*(_needs_met(each.kind, each.tags) for each in (*scene.phrases, *scene.cues)))
    for rule in _candidates(met, "en" if scene.english else "zh"):
        for taken in rule.pattern.matches(scene.phrases, scene.cues):
            result = rule.build(scene, *(None if at is None else scene.phrases[at] for at in taken))
            if result is not None:
                options = result.options if isinstance(result, Either) else (result,)
                following = [_replaced(scene, rule, taken, option) for option in options]
                if following[0].phrases != scene.phrases or len(following[0].cues) > len(scene.cues):
                    yield following


@lru_cache(4096)
def _candidates(met: frozenset[str], language: str) -> tuple[Rule, ...]:
    """The few rules for each of whose steps the question has a phrase."""
    return tuple(rule for rule in GRAMMAR if rule.pattern.needs <= met and rule.pattern.language in ("", language))


@lru_cache(4096)
def _needs_met(kind: str, tags: frozenset[str]) -> frozenset[str]:
    return frozenset(need for need in _needs_by_kind().get(kind, ()) if step_of(need).takes(kind, tags))


@cache
def _needs_by_kind() -> dict[str, list[str]]:
    by_kind: dict[str, list[str]] = {}
    for need in {need for rule in GRAMMAR for need in rule.pattern.needs}:
        for kind in step_of(need).choices:
            by_kind.setdefault(kind, []).append(need)
    return by_kind


def _replaced(scene: Scene, rule: Rule, taken: Taken, result: Result) -> Scene:
    """The result stands where the rule's head stood, and covers the phrases that were taken next to it."""
    assert result is not None
    made: Sequence[Made | Phrase] = [result] if isinstance(result, Made | Phrase) else result  # type: ignore[assignment]
    places = [at for at in taken if at is not None]
    head = next(at for at in taken[rule.pattern.head :] if at is not None)
    run = [scene.phrases[at] for at in places if at - places.index(at) == head - places.index(head)]
    used = [each for each in run if not any(each is kept for kept in made)] or run
    parts = tuple(scene.phrases[at] for at in places)
    span = (used[0].first, used[-1].last, min(each.start for each in used), max(each.end for each in used))
    new = [each if isinstance(each, Phrase) else Phrase(*each, _tags(*each), *span, rule.name, parts) for each in made]
    phrases = [
        phrase
        for at, old in enumerate(scene.phrases)
        for phrase in (new if at == head else () if at in places else (old,))
        if phrase.kind not in CUES
    ]
    known = [(each.kind, each.value, each.first) for each in scene.cues]
    cues = (each for each in new if each.kind in CUES and (each.kind, each.value, each.first) not in known)
    return replace(scene, phrases=tuple(phrases), cues=(*scene.cues, *cues))


def _leaf(token: Token, at: int) -> Phrase:
    tags = _tags(token.kind, token.value) | {"=" + key_of(token.text)}
    opens_a_question = not at and token.kind == "filler" and key_of(token.text) in listed("clauses", "auxiliaries")
    return Phrase("yes_no" if opens_a_question else token.kind, token.value, tags, at, at, token.start, token.end)


def _tags(kind: str, value: object) -> frozenset[str]:
    if kind == "name":
        assert isinstance(value, tuple)
        return frozenset({*dimension_tags(value[0].dimension), "whole" if value[0].whole else "part"})
    if kind == "dimension":
        return frozenset(dimension_tags(str(value)))
    return frozenset([str(value) or "bare"] if isinstance(value, str | int) else getattr(value, "tags", ()))
