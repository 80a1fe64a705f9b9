"""Answer a question, or with `-` one JSON request a line from standard input."""

import argparse
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date

from pydantic import BaseModel

from storelens.answers.answer import Answer
from storelens.answers.events import Commentary, Event, Writing
from storelens.answers.plain import as_json, as_text, closing_text, computed_text
from storelens.app import App
from storelens.jobs import Job
from storelens.text.errors import UserError
from storelens.text.locale import Locale
from storelens_desktop.cli.model_options import add_model_options, choose_models
from storelens_desktop.cli.output import Output
from storelens_desktop.cli.requests import requests


class Request(BaseModel):
    question: str
    chat: str | None = None
    today: date | None = None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question")
    parser.add_argument("--today", type=date.fromisoformat, metavar="DATE", help="answer as if it were this day")
    parser.add_argument("--chat", metavar="NAME", help="continue this chat, so that follow-ups work")
    add_model_options(parser)


def run(app: App, options: argparse.Namespace, out: Output) -> int:
    choose_models(app, options)
    if options.question != "-":
        return int(_answer(app, Request(question=options.question), options, out).status == "error")
    with suppress(UserError):  # A question will meet the same fault, and name it.
        app.engine.warm()
    for request in requests(Request, app.locale, out):
        _answer(app, request, options, out)
    return 0


def _answer(app: App, request: Request, options: argparse.Namespace, out: Output) -> Answer:
    today = request.today or options.today or app.today()
    chat = request.chat or options.chat
    events = app.assistant.ask(request.question, Job(), app.chats.named(chat) if chat else None, today)
    if not out.as_json:
        return _print_as_it_comes(app, events)
    answer = Answer.of(events)
    out.emit(as_json(answer, today, _locale(app, answer)), "")
    return answer


def _print_as_it_comes(app: App, events: Iterable[Event]) -> Answer:
    answer, rest = Answer(), as_text
    for event in events:
        answer.add(event)
        if isinstance(event, Writing):
            print(computed_text(answer, _locale(app, answer)), end="\n\n", flush=True)
            rest = closing_text
        elif isinstance(event, Commentary):
            print(event.text, end="", flush=True)
    print(("\n\n" if answer.commentary else "") + rest(answer, _locale(app, answer)), flush=True)
    return answer


def _locale(app: App, answer: Answer) -> Locale:
    return replace(app.locale, language=answer.language)
