"""The answer to each kind of request."""

from collections.abc import Callable, Iterable, Iterator

from storelens.agents.breaker import UnavailableSpecialistError
from storelens.agents.commands import run_command
from storelens.agents.specialists import specialist_for
from storelens.answers.answer import Answer
from storelens.answers.events import Event, Handover, Headline, Note
from storelens.answers.parts import Table
from storelens.answers.reading import Clarification, Reading
from storelens.assistant import checks, recogniser, tasks
from storelens.assistant.requests import Command, Consent, EachStore, Errand, ForMemory, Question, Request, Unread
from storelens.assistant.turn import Turn

Route = Callable[[Turn], Iterable[Event]]


def by_request(turn: Turn) -> Iterable[Event]:
    return answer_to(turn[recogniser.request], turn)


def answer_to(request: Request, turn: Turn) -> Iterable[Event]:
    memory = turn.services.memory
    match request:
        case Question():
            return by_reading(turn)
        case Command():
            return _command(turn)
        case Consent(action):
            return turn.reception().carry_out(action, turn.context)
        case EachStore(reading):
            return tasks.each_store(turn, reading)
        case ForMemory(asked, otherwise):
            return memory.respond(asked, turn.chat_id, turn.locale, turn.job) or answer_to(otherwise, turn)
        case Errand(desks, otherwise):
            return (desks and turn.reception().at_desk(desks, turn.context)) or answer_to(otherwise, turn)
        case Unread(desks):
            reception = turn.reception()
            done = reception.replay(turn.context) or reception.at_desk(desks, turn.context)
            return done or memory.from_facts(turn.question, turn.locale) or by_reading(turn)


def by_reading(turn: Turn) -> Iterator[Event]:
    understood = turn[checks.understanding]
    if isinstance(understood, Clarification):
        yield understood
        if understood.unknown:
            from storelens.connections.search.outside import search_choices

            yield from search_choices(turn.services.connections, turn.question, turn.locale)
        return
    first, *others = understood
    yield first
    is_worded = not first.query
    for event in _computed(turn, first):
        # How it was read is shown with the headline, so the table does not wait for that sentence.
        if not (is_worded or isinstance(event, Handover | Table)):
            yield first.replace(read_as=turn.services.grammar.read_as(understood, turn.locale))
            is_worded = True
        yield event
    for other in others:
        yield from Answer.of(_computed(turn, other)).beneath()


def guarded(turn: Turn, route: Route) -> Iterator[Event]:
    """Run a route, and ask back instead if its specialist is late or keeps failing."""
    try:
        yield from route(turn)
    except UnavailableSpecialistError as error:
        yield from tasks.asked_back(turn)
        yield Note(text=error.text(turn.locale))


def _command(turn: Turn) -> Iterable[Event]:
    def ask(question: str) -> Iterable[Event]:
        return guarded(turn.about(question), lambda own: answer_to(recogniser.question_in(own), own))

    return run_command(turn.question, turn.services.workspace, turn.locale, ask)


def _computed(turn: Turn, reading: Reading) -> Iterator[Event]:
    if reading.query:
        yield specialist_for(reading).handover(turn.locale)
        yield from turn.services.analyst.answer(reading, turn.today, turn.locale, turn.job)
    elif reading.intent == "chat":
        yield Headline(text=turn.locale.tr("assistant.greeting"))
    elif reading.intent == "task":
        yield from tasks.by_agent(turn, reading)
    else:
        yield from turn.services.library.answer(turn.question, turn.locale, turn.job)
