"""Code as action: the model writes a program that calls the other tools."""

from collections.abc import Callable
from copy import deepcopy

from storelens.answers.answer import Answer
from storelens.text.errors import UserError
from storelens.tools.calculation import calculation
from storelens.tools.context import Context, Sibling
from storelens.tools.sandbox import run_program
from storelens.tools.tool import tool

MAX_CALLS = 20


@tool(keeps_scope=True, runs_code=True)
def run_python(context: Context, code: str) -> Answer:
    """Only for what query cannot do. In the code, figures(question) gives a list of dicts with keys such as
    "store", "day" and "revenue". Its last line is the result, a list of dicts."""
    results: list[Answer] = []
    functions = {each.name: _function(each, context, results) for each in context.siblings()}
    try:
        value = run_program(code, functions)
    finally:
        context.job.check()  # The program may have caught the cancellation.
    if len(results) > MAX_CALLS:
        raise UserError("tools.too_many_calls", limit=MAX_CALLS)
    if value is None or not any(result.table for result in results):
        raise UserError("tools.no_result")
    answer = calculation(value, code, context.locale)
    answer.notes = list(dict.fromkeys(note for result in results for note in result.notes))
    return answer


def _function(called: Sibling, context: Context, results: list[Answer]) -> Callable[..., object]:
    def call(*values: object, **named: object) -> object:
        if len(results) >= MAX_CALLS:
            results.append(Answer(status="error"))
            raise RuntimeError(context.locale.tr("tools.too_many_calls", limit=MAX_CALLS))
        arguments = dict(zip(called.parameters, values, strict=False)) | named
        results.append(result := called.call(arguments))
        if result.status != "answered" or not result.table:
            raise ValueError(result.headline)
        return deepcopy(result.table.rows)

    return call
