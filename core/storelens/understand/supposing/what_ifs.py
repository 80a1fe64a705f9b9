"""A question about a figure, asked of the business as it would be after some changes."""

from functools import partial, reduce

from storelens.answers.reading import Reading
from storelens.metrics.query import Arithmetic, Figure, Query, Scoped, WhatIf
from storelens.metrics.trees import dimensions_in, first_metric, found, rewritten
from storelens.metrics.what_ifs import moves
from storelens.understand.discourse.clauses import is_a_place
from storelens.understand.lexing.tokens import Token, Tokens, holds, matches
from storelens.understand.supposing.changes import DOWN, UP, Change, what_if
from storelens.understand.supposing.outcomes import Outcome, outcome_in, supposing
from storelens.understand.supposing.plain import Plain, dimension_of
from storelens.understand.supposing.words import BREAK, like, refuse, take

_PAID = {"expenses": "expenses", "cost": "cost", "discounts": "discount", "refunds": "refunds"}


def changed(words: Tokens, changes: list[Change], plain: Plain) -> Reading:
    outcome, first = outcome_in(words), changes[0]
    lend_places(words, changes, whole=holds(words, "all"))
    if holds(words, "count|which") and not holds(words, "verb|over|most|top|bottom|measure|loose|metric"):
        raise refuse([plain.anchor])
    named = [each.value for each in words if each.kind == "name"]
    rows = [each for each in first.rows if each.kind == "name" and each.value not in named]
    of_an_expense = first.changed == "expenses" and "expense_type" in map(dimension_of, words)
    # 房租涨8%，每月多多少 is about the rent.
    outcome.spent |= of_an_expense or (first.changed in _PAID and outcome.way == first.way != 0 and not first.drops)
    if first.drops and take(words, "share"):
        outcome.way, outcome.as_rate = -1, True
    implied = () if holds(words, "metric|loose|measure|verb") else _usual(first, outcome, plain)
    spending = {"metric:purchases", "metric:expenses"} & {*implied}
    if spending or (outcome.own and not (first.drops or first.places or first.changed == "expenses")):
        words[:0] = [each for row in rows for each in (row, like(row, "and", "plus"))][:-1]
    reading, query = plain.read(words, *implied)
    if implied and not isinstance(query.metrics[0], str):
        raise refuse([plain.anchor])
    made = [what_if(each, query, plain) for each in changes]
    result = supposing(query, outcome, partial(under, made), plain)
    if (result.metrics, result.thresholds) == (query.metrics, query.thresholds) or "discount" in query.filtered:
        raise refuse([plain.anchor])
    own = _of_its_own_rows(query, made, outcome)
    return reading.replace(query=result.replace(metrics=(*result.metrics, *own)))


def lend_places(words: Tokens, changes: list[Change], *, whole: bool) -> None:
    """A store whose rent changes is the one that is asked about, unless the question names others."""
    for change in changes:
        asked, named = [each.value for each in words if is_a_place(each)], [each.value for each in change.places]
        if not named or change.changed == "trade":
            continue
        if named == asked or not (asked or whole or holds(words, "dimension:store")):
            words[:0], change.places = [] if asked else change.places, []
        elif asked and not (change.amount and change.amount.kind == "percent"):
            raise refuse(change.places)


def under(changes: list[WhatIf], figure: Figure) -> Figure:
    return reduce(lambda inner, each: each.replace(figure=inner) if moves(each, figure) else inner, changes, figure)


def with_another_amount(words: Tokens, amount: Token, plain: Plain) -> Reading | None:
    """那涨20%呢 asks the last what-if, or the last rate, again."""
    previous, query = plain.context.previous, plain.context.query
    idle = f"filler|follow|if|each:by|basis|reckon|levy|ask|what|to|{UP}|{DOWN}|hint|{BREAK}"
    if not (previous and query and all(each is amount or matches(each, idle) for each in words)):
        return None
    relative = amount.kind == "percent"
    changes = list({each.replace(figure="revenue") for each in found(query, WhatIf)})
    rates = {each.right for each in found(query.metrics, Arithmetic) if each.operator == "*"}
    if len(changes) == 1 and (relative or changes[0].changed in ("price", "cost", "ticket")):
        to = holds(words, "to") or (changes[0].to and not holds(words, f"{UP}|{DOWN}"))
        way = 1 if to or holds(words, UP) else -1 if holds(words, DOWN) or changes[0].by < 0 else 1
        new = {"by": way * amount.value, "relative": relative, "to": to}
        again = rewritten(query, lambda node: node.replace(**new) if isinstance(node, WhatIf) else node)
    elif not changes and len(rates) == 1 and not holds(words, f"{UP}|{DOWN}"):
        if not isinstance(rate := rates.pop(), float) or relative != (rate < 0.5):
            return None
        again = rewritten(
            query, lambda node: node.replace(right=float(amount.value)) if getattr(node, "right", 0) == rate else node
        )
    else:
        return None
    return previous.replace(query=again)


def _usual(change: Change, outcome: Outcome, plain: Plain) -> tuple[str, ...]:
    """The figure of a question that names none."""
    if outcome.spent and change.changed in _PAID:
        bought = change.changed == "cost" and "ingredient" in map(dimension_of, change.rows)
        return (f"metric:{'purchases' if bought else _PAID[change.changed]}",)
    if outcome.spent:  # What would that cost us?
        outcome.way = outcome.way or -1
    if plain.context.query:
        return (f"metric:{first_metric(plain.context.query.metrics)}", "follow:instead")
    if change.changed == "target":
        return ("metric:target",)
    if change.changed in ("expenses", "cost", "margin") or outcome.remains:
        return ("metric:profit",)
    return ("metric:revenue", "and", "metric:profit")[: 3 if plain.context.catalog.available("cost") else 1]


def _of_its_own_rows(query: Query, changes: list[WhatIf], outcome: Outcome) -> tuple[Figure, ...]:
    """鸡蛋涨2块，毛利是多少 may be about the eggs or about all, so it gets both."""
    first, figure = changes[0], query.metrics[0]
    level = figure == "gross_margin" or (figure in ("revenue", "gross_profit") and not outcome.way)
    if not (level and first.filters) or outcome.whole or query.selects or first.by == -1:
        return ()
    if dimensions_in(first.filters) & {"ingredient", "expense_type", *dimensions_in(query.filters)}:
        return ()
    return (under(changes, Scoped(figure=figure, filters=first.filters)),)
