"""What follows a computed answer: marks on its chart, passages that bear on it, then what the model picks from it."""

from collections.abc import Iterator
from concurrent.futures import Executor
from typing import TYPE_CHECKING

from storelens.answers.answer import Answer
from storelens.answers.events import Event, Note, Writing
from storelens.answers.reading import Reading
from storelens.assistant import checks
from storelens.assistant.turn import Turn
from storelens.llm.model import ChatModel, ModelError

if TYPE_CHECKING:
    from storelens.analysis.study import Study

_COMPLETE_AS_THEY_ARE = ("chat", "memory", "order", "task", "automation")


def enrich(turn: Turn, answer: Answer, executor: Executor) -> Iterator[Event]:
    if answer.status != "answered" or not answer.reading or answer.intent in _COMPLETE_AS_THEY_ARE:
        return
    if turn.shows_charts and answer.chart and answer.chart.dimension == "day":
        yield from turn.services.analyst.marked(answer.reading, answer.chart, turn.today, turn.locale, turn.job)
    if answer.reading.topic == "complaints":
        yield from _review_guesses(turn, answer.reading)
    if not _is_analysis(answer):
        return
    turn.settle(checks.computed, answer)
    model = turn.services.models.chat()
    try:
        turn.services.models.check_chat()
    except ModelError as error:
        model = None
        yield Note.of(error, turn.locale)
    if model:
        turn.start(executor, *checks.PROMPT_CHECKS)
    yield from turn[checks.sources]
    if model:
        yield from _commentary(turn, answer, answer.reading, model)


def _is_analysis(answer: Answer) -> bool:
    """Whether an answer has findings for the model to pick from, unlike a figure, a list or a quotation."""
    return answer.intent in ("diagnosis", "advice") or bool(answer.advice or answer.anomalies)


def _review_guesses(turn: Turn, reading: Reading) -> Iterator[Event]:
    from storelens.analysis.reviews.guessing import guess_themes, unread_reviews
    from storelens.tools.tool import Call

    study = turn.services.analyst.study(reading, turn.today, turn.locale, turn.job)
    if not ((model := turn.services.models.local_chat()) and (texts := unread_reviews(study))):
        return
    try:
        turn.services.models.check_chat()
        yield Writing()
        guesses = guess_themes(study, texts, model)
    except ModelError as error:
        yield Note.of(error, turn.locale)
        return
    if guesses:
        yield Note(text=turn.locale.tr("reviews.guessed", count=len(guesses)))
    toolbox = turn.reception().toolbox()
    for text, theme in guesses.items():
        offer = toolbox.call(turn.context, Call("file_review", {"text": text, "theme": theme}))
        yield from (choice.replace(label=offer.headline, question=offer.headline) for choice in offer.choices)


def _commentary(turn: Turn, answer: Answer, reading: Reading, model: ChatModel) -> Iterator[Event]:
    from storelens.analysis.commentary.writer import comment

    yield Writing()
    study = turn.services.analyst.study(reading, turn.today, turn.locale, turn.job)
    facts = [fact.text for fact in turn.services.memory.facts.all()]
    try:
        sections = [
            section._replace(lines=[line for line in section.lines if line not in facts])
            for wanted in checks.PROMPT_CHECKS
            for section in turn[wanted]
        ]
        yield from comment(study, answer, model, [fact for fact in facts if _may_apply(fact, turn, study)], sections)
    except ModelError as error:
        yield Note.of(error, turn.locale)


def _may_apply(fact: str, turn: Turn, study: "Study") -> bool:
    """Not if it is about other stores, or about a time after the one in question."""
    stores, period = turn.context.stores_in(fact), turn.context.period_in(fact)
    is_elsewhere = stores and set(stores).isdisjoint(study.stores(study.query))
    return not (is_elsewhere or (period and period.start > study.query.period.end))
