"""The tools that one agent may call, and the only way in which they are called."""

import json
import logging
import uuid
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

from pydantic import ValidationError

from storelens.analysis.day_notes import DayNotes
from storelens.answers.answer import Answer
from storelens.answers.reading import Action, Choice
from storelens.jobs import CancelledError, Step
from storelens.text.characters import folded
from storelens.text.errors import UserError, first_fault
from storelens.tools.context import Context, Sibling
from storelens.tools.tool import Arguments, Call, Tool

log = logging.getLogger(__name__)

Cache = dict[Hashable, Answer]

_CACHED_RESULTS = 64
_CALLS_AT_ONCE = 4


@dataclass(frozen=True)
class Toolbox:
    tools: tuple[Tool, ...]
    cache: Cache = field(default_factory=dict, repr=False)

    def __iter__(self) -> Iterator[Tool]:
        return iter(self.tools)

    def only(self, wanted: Callable[[Tool], bool]) -> Self:
        return replace(self, tools=tuple(filter(wanted, self.tools)))

    def plus(self, tools: Iterable[Tool]) -> Self:
        return replace(self, tools=(*self.tools, *tools))

    def call(self, context: Context, call: Call) -> Answer:
        """An error is a result like any other. A tool that needs consent answers with the choice that gives it."""
        return self._guarded(context, call, _run_or_propose)

    def call_all(self, context: Context, calls: Sequence[Call]) -> list[Answer]:
        with ThreadPoolExecutor(_CALLS_AT_ONCE, "tool") as executor:
            return list(executor.map(lambda call: self.call(context, call), calls))

    def carry_out(self, context: Context, action: Action) -> Answer:
        """Do what the user agreed to, once: the choice stays on its card, and can be clicked again."""
        db = context.services.workspace.db
        if not db.execute("INSERT OR IGNORE INTO actions_done VALUES (?) RETURNING id", (action.id,)).get:
            return Answer(headline=context.locale.tr("tools.already_done"))
        result = self._guarded(
            replace(context, today=action.day or context.today), Call(action.tool, action.arguments), _run
        )
        if result.status == "error":
            db.execute("DELETE FROM actions_done WHERE id = ?", (action.id,))
        return result

    def _guarded(self, context: Context, call: Call, use: Callable[[Tool, Context, Call, Cache], Answer]) -> Answer:
        context.job.check()
        try:
            tool = self._named(call.tool, context)
            with context.job.step(Step("tool", tool.name)):
                return use(tool, replace(context, siblings=partial(self._siblings, context)), call, self.cache)
        except CancelledError:
            raise
        except UserError as error:
            reason = error.text(context.locale)
        except ValidationError as error:
            reason = context.locale.tr("tools.bad_arguments", tool=call.tool, reason=first_fault(error))
        except Exception:
            log.exception("A tool failed")
            reason = context.locale.tr("tools.failed", tool=call.tool)
        return Answer(status="error", headline=reason)

    def _siblings(self, context: Context) -> tuple[Sibling, ...]:
        def call(name: str, arguments: Arguments) -> Answer:
            return self.call(context, Call(name, arguments))

        cached = (tool for tool in self.tools if tool.cached)
        return tuple(Sibling(tool.name, tuple(tool.schema["properties"]), partial(call, tool.name)) for tool in cached)

    def _named(self, name: str, context: Context) -> Tool:
        allowed = {tool.name: tool for tool in self.tools if tool.keeps_scope or not context.stores}
        if name not in allowed:
            raise UserError("tools.unknown", tool=name, known=", ".join(allowed))
        return allowed[name]


def proposal(call: Call, context: Context, text: str, label: str) -> Answer:
    """An answer whose one choice makes the call."""
    action = Action(id=uuid.uuid4().hex, tool=call.tool, arguments=call.arguments, day=context.today)
    return Answer(status="clarify", headline=text, choices=[Choice(label=label, question=label, action=action)])


def _run_or_propose(tool: Tool, context: Context, call: Call, cache: Cache) -> Answer:
    for name in tool.verbatim if context.by_model else ():
        if folded(str(call.arguments.get(name, ""))) not in folded(context.request):
            raise UserError("tools.not_verbatim", argument=name)
    if not tool.preview:
        return _run(tool, context, call, cache)
    return proposal(call, context, tool.preview(context, call.arguments), context.locale.tr("tools.confirm"))


def _run(tool: Tool, context: Context, call: Call, cache: Cache) -> Answer:
    if not tool.cached:
        return tool.run(context, call.arguments)
    key = (json.dumps(call, sort_keys=True, default=str), context.stores, _state(context))
    if (result := cache.get(key)) is None:
        if len(cache) >= _CACHED_RESULTS:
            cache.clear()
        result = cache[key] = tool.run(context, call.arguments)
    return result


def _state(context: Context) -> Hashable:
    """All that a figure depends on: a note on a day alters a forecast, and a lead time what to order."""
    workspace = context.services.workspace
    settings, notes = workspace.db.execute("SELECT * FROM settings"), DayNotes(workspace).all()
    return context.services.facts.version, tuple(settings), tuple(notes), context.today, context.locale
