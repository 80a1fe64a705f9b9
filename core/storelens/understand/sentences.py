"""From the tokens of all that was typed to a reading for each thing that it asks."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from storelens.answers.reading import Reading
from storelens.metrics.query import PART, Among
from storelens.understand import asking
from storelens.understand.accounting import refuse_lost_words
from storelens.understand.context import Context, DoubtError
from storelens.understand.discourse import clauses
from storelens.understand.discourse.background import without_background
from storelens.understand.discourse.corrections import corrected
from storelens.understand.discourse.events import with_events_dated
from storelens.understand.discourse.framing import opens_with_a_concern, without_frame
from storelens.understand.discourse.guards import refuse_lost_removals, refuse_owners
from storelens.understand.discourse.no_figures import without_figures
from storelens.understand.discourse.repeats import without_names_of_days, without_repeats
from storelens.understand.discourse.restated import with_dates_settled
from storelens.understand.discourse.scope import with_scope_first
from storelens.understand.lexing.tokens import UNKNOWN, UNREADABLE, Tokens, holds, matches
from storelens.understand.loose_ends import LONG, has_a_loose_end, is_a_story, length_of
from storelens.understand.meaning.readings import readings
from storelens.understand.steps.joining import in_steps
from storelens.understand.syntax.parser import parse

_MOST_QUESTIONS = 5


class _Read(NamedTuple):
    readings: list[Reading]
    # The user should confirm it first.
    unsure: bool = False
    # Each of its steps was short enough to be sure of.
    in_steps: bool = False


def read_sentence(question: str, tokens: Tokens, context: Context, *, unread: bool = False) -> list[Reading]:
    """Raises DoubtError unless every word is accounted for."""
    tokens = with_dates_settled(with_events_dated(question, tokens, context), context)
    kept, background = without_background(tokens, context.calendar, follows=bool(context.query), unread=unread)
    (found, unsure, stepped), frame = _first_reading(question, kept, context)
    background = [*background, frame] if frame else background
    refuse_lost_removals(question, tokens, found)
    unsure = unsure or (not stepped and is_a_story([token for token in kept if token not in frame]))
    if unsure and all(each.query for each in found):
        raise DoubtError("unsure", rivals=[found])
    spans = [(clause[0].start, clause[-1].end - (clause[-1].kind in ("comma", "stop"))) for clause in background]
    words = asking.quoted(question, spans, context.locale)
    return assuming(found, [context.locale.tr("understand.background", words=words)] if spans else [])


def _first_reading(question: str, tokens: Tokens, context: Context) -> tuple[_Read, Tokens]:
    """The readings of the words as they stand, or else rearranged, and the frame that was left out for that."""
    doubts: dict[bool, DoubtError] = {}
    for words, frame in _arrangements(question, tokens):
        try:
            read = _read_words(question, words, context)
            # A figure that was left out with the frame may have been what the rest is worked out of.
            return read._replace(unsure=read.unsure or holds(frame, "number")), frame
        except DoubtError as doubt:
            doubts.setdefault(words is tokens, doubt)
    raise doubts[True]


def _arrangements(question: str, tokens: Tokens) -> Iterator[tuple[Tokens, Tokens]]:
    framed = without_frame(question, tokens) if holds(tokens, "comma|stop|gap|gloss") else None
    if framed and opens_with_a_concern(tokens):
        yield framed
    yield tokens, []
    if fronted := with_scope_first(tokens):
        yield fronted, []
    if framed:
        yield framed


def _read_words(question: str, tokens: Tokens, context: Context) -> _Read:
    """In steps where the question has several. Else whole, and in steps after all if that leaves a doubt."""
    words = without_repeats(without_names_of_days(corrected(tokens)))
    if stepped := _read_in_steps(question, words, context, eager=False):
        return stepped
    try:
        read = _read_either_way(question, words, context)
        refuse_lost_words(words, read.readings, context)
    except DoubtError as doubt:
        if doubt.rivals or doubt.rewrites or not (stepped := _read_in_steps(question, words, context, eager=True)):
            raise
        return stepped
    return (read.unsure and _read_in_steps(question, words, context, eager=True)) or read


def _read_in_steps(question: str, tokens: Tokens, context: Context, *, eager: bool) -> _Read | None:
    short = partial(_read_short, question, replace(context, previous=None, rows=()))
    with suppress(DoubtError):
        if not holds(tokens, UNKNOWN) and (found := in_steps(tokens, context, short, eager=eager)):
            return _Read(found, in_steps=True)
    return None


def _read_short(question: str, context: Context, tokens: Tokens) -> list[Reading]:
    read = _read_either_way(question, tokens, context)
    refuse_lost_words(tokens, read.readings, context)
    if read.unsure:
        raise DoubtError("too_involved")
    return read.readings


def _read_either_way(question: str, tokens: Tokens, context: Context) -> _Read:
    """Clauses that each ask are separate questions. Any others are one question, if they can be read as one."""
    parts = clauses.questions(tokens)
    if not parts or len(parts) > _MOST_QUESTIONS:
        raise DoubtError("too_many_questions" if parts else "vague")
    if len(parts) == 2 and clauses.says_how(*parts):
        return _read_part(question, tokens, context)
    if len(parts) > 1 and not clauses.asks_by_itself(parts[0]):
        if clauses.is_a_subject(*parts[:2]):
            return _read_part(question, tokens, context)
        with suppress(DoubtError):
            return _read_part(question, tokens, context)
    found: list[Reading] = []
    # A first clause that asks nothing, and did not join the rest, may hold what the rest is worked out of.
    unsure = len(parts) > 1 and parts[0][-1].kind == "comma" and not clauses.asks_by_itself(parts[0])
    unsure = unsure and length_of(tokens) >= LONG
    for part in parts:
        # A later part follows the earlier one, whose rows are not known yet.
        own = replace(context, previous=found[-1], rows=()) if found else context
        more = _where_the_winner_was(part, found[-1]) if found else None
        more = more or _read_part(question, part, own)
        found, unsure = clauses.merged(found, more.readings), unsure or more.unsure
    return _Read(found, unsure)


def _where_the_winner_was(tokens: Tokens, before: Reading) -> _Read | None:
    """In 哪天退款最多，是哪家店的, the stores are those of that day."""
    words, query = [each for each in tokens if not matches(each, "filler|many|stop|comma|apart")], before.query
    if [each.kind for each in words] != ["which", "dimension"] or not (query and query.ranking) or before.topic:
        return None
    ranking, dimension = query.ranking, str(words[1].value)
    if ranking.limit != 1 or ranking.within or query.baseline or {dimension, PART} & set(query.group_by):
        return None
    winner = Among(dimensions=query.group_by, filters=query.filters, thresholds=query.thresholds, ranking=ranking)
    split = query.replace(filters=(*query.filters, winner), group_by=(dimension,), thresholds=())
    return _Read([before.replace(query=split.replace(ranking=ranking.replace(limit=None)))])


def _read_part(question: str, tokens: Tokens, context: Context) -> _Read:
    if plain := without_figures(tokens):
        return _Read([plain])
    if holds(tokens, "unknown|region"):
        raise DoubtError("unknown", *(token for token in tokens if token.kind in UNREADABLE))
    refuse_owners(question, tokens)
    rivals: list[list[Reading]] = []
    doubts: list[DoubtError] = []
    scenes = parse(question, tokens, context)
    for scene in scenes:
        try:
            rivals.append(readings(scene))
        except DoubtError as doubt:
            doubts.append(doubt)
    if doubts:
        raise doubts[0]
    if any(_figures(each, context) != _figures(rivals[0], context) for each in rivals[1:]):
        raise DoubtError("which_reading", rivals=rivals)
    return _Read(rivals[0], has_a_loose_end(scenes[0], length_of(tokens)))


def _figures(found: list[Reading], context: Context) -> list[object]:
    return [[list(row.values()) for row in context.run(each.query)] for each in found if each.query]


def assuming(found: list[Reading], assumptions: list[str]) -> list[Reading]:
    return [found[0].replace(assumptions=(*assumptions, *found[0].assumptions)), *found[1:]] if assumptions else found
