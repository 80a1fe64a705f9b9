"""All the guesses at a question, the likeliest first."""

from collections.abc import Hashable, Iterable, Iterator
from datetime import date
from heapq import nsmallest
from typing import NamedTuple

from storelens.answers.reading import Reading
from storelens.metrics.engine import Engine
from storelens.metrics.query import Arithmetic, Change, Query, Scoped, Share
from storelens.metrics.trees import found
from storelens.text.errors import UserError
from storelens.understand.assisted.guessing.clues import Clues
from storelens.understand.assisted.guessing.costs import charges_for_words, cost_of, oddities
from storelens.understand.assisted.guessing.drafts import Draft
from storelens.understand.assisted.guessing.edits import edits, in_plain_words
from storelens.understand.assisted.guessing.figures import plain_figures
from storelens.understand.assisted.guessing.layouts import layouts
from storelens.understand.assisted.guessing.scopes import named_rows, periods, picked_rows
from storelens.understand.assisted.guessing.workings import worked_figures
from storelens.understand.assisted.rules import Rules
from storelens.understand.meaning.readings import intent_of

# The drafts that go on from each stage to the next, and the words that can be put together in a moment.
_KEPT, _MOST_WORDS = 60, 40
# With none of these, a question is about something that sales do not show, or is no question.
_ABOUT_FIGURES = "metric|loose|verb|measure|dimension|count|topic|why|share|most|top|bottom|change|compare|than|name"
_SHORTFALL = Arithmetic(operator="-", left="target", right="revenue")


class Guess(NamedTuple):
    readings: list[Reading]
    charges: tuple[str, ...]

    @property
    def cost(self) -> float:
        return cost_of(self.charges)

    @property
    def gist(self) -> Hashable:
        return gist_of(self.readings)


def guesses(question: str, doubted: tuple[str, ...], rules: Rules, engine: Engine) -> Iterator[Guess]:
    """Each can be computed, and no two are the same table. `doubted` are the words that the rules ask about."""
    clues = Clues(in_plain_words(question), rules, engine.catalog())
    if not clues.says(_ABOUT_FIGURES) or len(clues.words) > _MOST_WORDS:
        return
    # Only the rules know what a follow-up takes over.
    follows = rules.previous and (clues.says("follow") or not clues.dates)
    edited, assembled = list(_edited(clues, doubted)), [] if follows else list(_assembled(clues))
    agreed, seen = {each.gist for each in edited} & {each.gist for each in assembled}, set()
    made = (Guess(g.readings, (*g.charges, "both_ways")) if g.gist in agreed else g for g in edited + assembled)
    for guess in sorted(made, key=lambda each: each.cost):
        if guess.gist not in seen and _can_be_computed(guess, engine, rules.today):
            seen.add(guess.gist)
            yield guess


def gist_of(readings: Iterable[Reading]) -> Hashable:
    """The same for tables that differ only in their order, or in the plain figures that stand beside a worked one."""
    return tuple(
        (
            each.topic,
            query.replace(metrics=(), filters=()),
            frozenset(query.filters),
            frozenset(query.metrics).difference(query.metric_ids) or frozenset(query.metrics),
        )
        for each in readings
        if (query := each.query)
    )


def _edited(clues: Clues, doubted: tuple[str, ...]) -> Iterator[Guess]:
    words = charges_for_words(clues)
    for text, step, dropped in edits(clues, doubted):
        readings = clues.rules.attempt(text)
        if (queries := [each.query for each in readings if each.query]) and len(queries) == len(readings):
            charges = [step, *(name for word in dropped for name in words.get(word, ())), *oddities(queries[0], clues)]
            charges += ["meets_some"] * (not clues.rules.accounts_for(clues.text, readings))
            is_analysis = any(each.topic or each.intent not in ("query", "comparison", "trend") for each in readings)
            yield Guess(readings, (*charges, *["analysis"] * is_analysis))


def _assembled(clues: Clues) -> Iterator[Guess]:
    def charges(draft: Draft) -> tuple[str, ...]:
        return (*draft.steps, *(name for word in draft.spare(words) for name in words[word]))

    if not (blank := clues.piece("revenue")):
        return
    words, drafts = charges_for_words(clues), list(plain_figures(blank, clues))
    for stage in (periods, picked_rows, worked_figures, named_rows, layouts):
        grown = (each for draft in drafts for each in stage(draft, clues))
        drafts = nsmallest(_KEPT, grown, key=lambda draft: cost_of(charges(draft)))
    for draft in (each for each in drafts if _says_something(each.query)):
        query = _tidied(draft.query)
        reading = Reading(intent=intent_of(query), query=query, topic=draft.topic)
        yield Guess([reading], ("assembled", *charges(draft), *oddities(query, clues)))


def _says_something(query: Query) -> bool:
    """Not so a period against a part of itself, a count of members for each member, or a share of the whole."""
    if query.baseline and query.baseline.end >= query.period.start:
        return False
    if query.metrics[0] == "customers" and "member" in query.group_by:
        return False
    return all(set(each.over) <= set(query.dimensions) for each in found(query, Share))


def _tidied(query: Query) -> Query:
    """In the form that the rules give, which the headlines are written for."""
    match query.metrics:
        case [Scoped(figure=figure, filters=filters, period=None)] if not (query.thresholds or query.ranking):
            return query.replace(metrics=(figure,), filters=(*query.filters, *filters))
        case ["target_attainment"]:
            return query.replace(metrics=("target_attainment", "revenue", "target", _SHORTFALL))
    figures = sorted(query.metrics, key=lambda each: isinstance(each, Share))
    return query.replace(metrics=tuple(each for each in figures if not isinstance(each, Change)) or query.metrics)


def _can_be_computed(guess: Guess, engine: Engine, today: date) -> bool:
    try:
        for query in (each.query for each in guess.readings if each.query and not each.topic):
            engine.check(query, today)
    except UserError:
        return False
    return True
