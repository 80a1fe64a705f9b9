"""The checks that judge a question. Their results route it, and fill the model's prompt."""

from storelens.agents.specialists import specialist_for
from storelens.agents.words import says
from storelens.answers.answer import Answer
from storelens.answers.parts import Source
from storelens.answers.reading import Clarification, Reading
from storelens.assistant.turn import Turn, check
from storelens.llm.prompt import PromptSection

Understanding = list[Reading] | Clarification


@check()
def previous_answer(turn: Turn) -> Answer | None:
    return None if turn.chat_id is None else turn.services.chats.last_reading_answer(turn.chat_id)


@check()
def spelled_out(turn: Turn) -> str:
    """The question, with "my store" replaced by the one that the user asked to have remembered."""
    services = turn.services
    return services.memory.facts.spell_out(turn.question, lambda name: bool(services.grammar.names(name)))


@check(spelled_out, previous_answer)
def experience(turn: Turn, question: str, previous: Answer | None) -> Reading | None:
    return turn.services.reader.recall(question, turn.today, turn.locale, previous)


@check(spelled_out, experience, previous_answer)
def fast_reading(turn: Turn, question: str, learned: Reading | None, previous: Answer | None) -> Understanding:
    """Read the question by rule, completing a follow-up. A vague question gives a Clarification."""
    if learned:
        return [learned]
    unanswered = [] if turn.chat_id is None else turn.services.chats.unanswered(turn.chat_id)
    return turn.services.grammar.read(question, turn.today, turn.locale, previous, unanswered)


@check(spelled_out, fast_reading, previous_answer)
def understanding(turn: Turn, question: str, fast: Understanding, previous: Answer | None) -> Understanding:
    """The model is asked only about a question that neither the rules nor the knowledge base account for."""
    if not (isinstance(fast, Clarification) and (fast.may_be_restated or fast.reason == "which_period")):
        return fast
    services = turn.services
    if fast.unknown and (says(question, "task") or services.connections.calls_for_tools(question)):
        return [Reading(intent="task")]
    if (
        fast.unknown
        and not _asks_for_a_figure(turn, question)
        and services.library.covers(question, turn.locale, turn.job)
    ):
        return [Reading(intent="knowledge")]
    guessed = services.reader.guess(question, fast, turn.today, turn.locale, previous)
    if not (fast.may_be_restated and services.models.chat()):
        return guessed
    read = services.reader.ask_model(question, guessed, turn.today, turn.locale, previous, turn.job)
    return [read] if isinstance(read, Reading) else read


def _asks_for_a_figure(turn: Turn, question: str) -> bool:
    """Whether a question names a figure or a period, as 上个月的差评 does, so that no document can answer it."""
    kinds = {token.kind for token in turn.services.grammar.spans(question, turn.today)}
    return says(question, "figure") or ("period" in kinds and kinds.isdisjoint(("how", "advice", "modal", "knowledge")))


@check()
def computed(turn: Turn) -> Answer:
    """The computed answer, which the turn sets once the figures are out."""
    return Answer()


@check(computed)
def sources(turn: Turn, answer: Answer) -> list[Source]:
    is_general = answer.intent in ("diagnosis", "advice") and not (answer.reading and answer.reading.topic == "leaks")
    return turn.services.library.sources_about(answer, turn.job) if is_general else []


@check(computed)
def role(turn: Turn, answer: Answer) -> list[PromptSection]:
    return [specialist_for(answer.reading).role] if answer.reading else []


@check()
def chat_context(turn: Turn) -> list[PromptSection]:
    return turn.services.memory.context(turn.chat_id, turn.question, turn.job)


# The checks that give the commentary's prompt its further sections.
PROMPT_CHECKS = (role, chat_context)
