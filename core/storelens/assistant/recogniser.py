"""The one step that decides what a message asks for. It carries out nothing."""

from storelens.agents.desks.catalogue import desks_for, is_errand
from storelens.agents.desks.orders import singles_out_an_order
from storelens.agents.utterance import Utterance
from storelens.agents.words import says, words
from storelens.answers.reading import Action, Reading
from storelens.assistant import checks
from storelens.assistant.requests import Command, Consent, EachStore, Errand, ForMemory, Question, Request, Unread
from storelens.assistant.turn import Turn, check
from storelens.memory.requests import request_in, routine_in
from storelens.metrics.query import Arithmetic, WhatIf
from storelens.metrics.trees import found


@check()
def request(turn: Turn) -> Request:
    """Classify the message.

    An order to do or keep something outranks the question within it: 每天给我发日报, 记住9点提醒我.
    """
    if turn.question.startswith(("/", "／")):
        return Command()
    if action := _consented(turn):
        return Consent(action)
    text = Utterance.of(turn.question).text
    asked = question_in(turn)
    if remembered := request_in(turn.question):
        asked = ForMemory(remembered, asked)
    order = words("own_purpose").sub("", text) if isinstance(asked, Question) else text
    return Errand(desks_for(text), asked) if is_errand(order) and not _supposes(turn) else asked


def question_in(turn: Turn) -> Request:
    """Classify a message as a question. One that reads as a query gets figures, unless it is meant for a desk."""
    text = Utterance.of(turn.question).text
    if reading := _for_each_store(turn):
        return EachStore(reading)
    match turn[checks.fast_reading]:
        case [Reading(intent="chat"), *_]:
            return Question()
        case [Reading(intent=intent, query=query), *_] if query:
            # 顾客要退货怎么办 asks what to do, but not about the refund figures.
            for_a_desk = intent == "advice" or singles_out_an_order(text, query)
            if for_a_desk:
                return Errand(desks_for(text), Question())
            # 周几盘点 looks like stock by weekday, but 周几客流最高 is for the data to answer.
            routine = None if query.ranking or query.thresholds else routine_in(turn.question)
            return ForMemory(routine, Question()) if routine and turn.services.memory.facts.all() else Question()
    return Unread(desks_for(text))


def _consented(turn: Turn) -> Action | None:
    if turn.chat_id is None or not words("yes", followed_by=r"\W*").fullmatch(turn.question):
        return None
    last = turn.services.chats.turns(turn.chat_id, limit=1)
    actions = [choice.action for each in last for choice in each.answer.choices if choice.action]
    return actions[0] if len(actions) == 1 else None


def _supposes(turn: Turn) -> bool:
    """Whether the message is a what-if, such as 如果房租调高10%, and so enters nothing."""
    read = turn[checks.fast_reading]
    return isinstance(read, list) and bool(found(read[0].query, WhatIf) or found(read[0].query, Arithmetic))


def _for_each_store(turn: Turn) -> Reading | None:
    """Return the diagnosis that the message asks for store by store, or None."""
    if not (says(turn.question, "store_by_store") and says(turn.question, "examine")):
        return None
    rest = turn.question
    for padding in ("store_by_store", "store_by_store_padding", "examine"):
        rest = words(padding).sub(" ", rest)
    match turn.services.grammar.read(f"why {rest}", turn.today, turn.locale, None):
        case [Reading(query=query) as reading] if query:
            return reading
    return None
