"""A figure at a rate that the question gives: a commission of 2%, a bonus for each cake, next year's target 10% up."""

import re

from storelens.answers.reading import Reading
from storelens.metrics.dimensions import PRODUCT_DIMENSIONS, STORE_DIMENSIONS
from storelens.metrics.query import Figure, Scoped, Threshold
from storelens.understand.discourse.clauses import split
from storelens.understand.lexing.tokens import Token, Tokens, holds
from storelens.understand.supposing.changes import DOWN, UP
from storelens.understand.supposing.outcomes import PROFITS, Outcome, minus, outcome_in, over, plus, supposing, times
from storelens.understand.supposing.plain import Plain, dimension_of, is_a_date
from storelens.understand.supposing.words import AMOUNT, BREAK, find, like, refuse, take, take_run, without

_FIGURE = "metric|loose:revenue"
_PER = {"unit": "units", "order": "orders", "hour": "labour_hours", "guest": "guests"}
_MARGINS: dict[Figure, str] = {"gross_margin": "gross_profit", "net_margin": "net_profit"}
_PEOPLE = "dimension:member|dimension:staff"
_POINTS = re.compile("点|point|→")
_EXCESS = minus("revenue", "target")


def is_a_levy(words: Tokens) -> bool:
    if holds(words, "levy:charge") or (holds(words, "per:hour") and holds(words, UP) and not holds(words, "to")):
        return True
    way = f"{UP}|{DOWN}|and:plus"
    if find(words, f"{way}|to each:by? {AMOUNT}") or find(words, f"{AMOUNT} metric|loose|name? {way} !ask|verb|spent"):
        in_points = any(_POINTS.search(each.text) for each in words if each.kind == "percent")
        return holds(words, "levy") and (
            in_points if holds(words, "change") and not holds(words, "to") else not holds(words, "change")
        )
    of_a_figure = (find(words, f"{_FIGURE} percent") and holds(words, "filler:de")) or (
        find(words, f"percent it|name|period* {_FIGURE}") and holds(words, "filler:of")
    )
    taken = find(words, "name|dimension:channel verb:take percent") and holds(words, "if")
    taken = taken or (find(words, "spent money") and holds(words, "per|each") and not holds(words, "every"))
    return bool(holds(words, "levy|untaxed") or taken or (of_a_figure and not holds(words, "share|over|which|count")))


def levied(words: Tokens, rate: Token, plain: Plain) -> Reading:
    """The levy itself, or a figure after it."""
    clause = next(each for each in split(words, BREAK) if rate in each)
    kinds = {each.value for each in take(words, "levy")}
    base = _base(words, clause, kinds, plain) if rate.kind == "percent" else _counted(words, clause, rate)
    factor = rate.value
    if "tax" in kinds or holds(words, "untaxed"):
        factor = (1.0 if take(words, "untaxed") else factor) / (1 + factor)
    way = (find(words, f"change each:by? {AMOUNT}") or [[]])[0]
    without(words, [rate], way)
    take(words, "verb:earn" if holds(words, "dimension:staff|per:person") else "-")
    take(words, "each:by|qualifier:aside|aside:noun|improve|share:of|verb:discount")
    while steps := find(words, "each !dimension|name|metric|loose|sales_of"):
        without(words, *steps)
    words[:] = [each for word in words for each in _spelled_out(word)]
    outcome = outcome_in(words)
    if holds(words, "metric:cost") and "cost" in plain.question.lower():
        take(words, "metric:cost")
    paid = "charge" not in kinds
    if outcome.way and paid and rate.kind == "percent" and not (plain.supposes or way or holds(words, PROFITS)):
        raise refuse([rate])  # 被多扣了多少 is about what was really charged.
    added = not (paid or outcome.way) and holds(words, _FIGURE) and outcome.whole
    if holds(words, PROFITS) or outcome.remains or added:
        return _after(words, clause, base, factor if paid != holds(way, DOWN) else -factor, outcome, plain)
    take(words, "metric:revenue|loose:revenue")
    return _multiplied(words, base, factor, outcome.every, plain)


def is_a_projection(words: Tokens) -> bool:
    """明年的目标比今年的营业额高10% asks for one period's figure, raised."""
    rises = find(words, f"{UP}|{DOWN}|and:plus percent") or find(words, f"percent {UP}|{DOWN}|over:>|over:<")
    goes_by = holds(words, "metric:target") or holds(words, "than")
    return bool(
        rises and goes_by and sum(map(is_a_date, words)) == 2 and not holds(words, f"{PROFITS}|which|count|why")
    )


def projected(words: Tokens, rate: Token, plain: Plain) -> Reading | None:
    today, (first, second) = plain.context.calendar.today, filter(is_a_date, words)
    targets = take(list(words), "metric:target")
    coming = [each for each in (first, second) if each.value.period and each.value.period.start > today]
    if not (coming or (targets and holds(words, "to|if"))):
        return None
    without(words, coming[:1] or [min(first, second, key=lambda each: abs(each.end - targets[0].start))], targets[:1])
    without(words, [rate])
    factor = 1 - rate.value if take(words, f"{DOWN}|over:<") else 1 + rate.value
    take(words, f"{UP}|over:>|and:plus|than|each:by|earlier|verb:attain")
    every = outcome_in(words).every
    named = [each.value for each in (*take(words, _FIGURE), *plain.basis) if each.kind == "metric"]
    return _multiplied(words, f"metric:{named[0] if named else 'revenue'}", factor, every, plain)


def _spelled_out(word: Token) -> Tokens:
    """Once it is not what the rate is for, 每人 is each of the staff."""
    return [like(word, "each"), like(word, "dimension", "staff")] if holds([word], "per:person") else [word]


def _multiplied(words: Tokens, base: str, factor: float, every: str, plain: Plain) -> Reading:
    tested = base == "count" or holds(words, "over|bound")
    if not tested and (holds(words, "metric") or (holds(words, "which") and not holds(words, "most|top"))):
        raise refuse(take(words, "metric|which"))
    if base == "count":
        take(words, "ask|what|total")
    reading, query = plain.read(words, *{"count": (), "metric:target_excess": ("metric:revenue",)}.get(base, (base,)))
    own = _EXCESS if base == "metric:target_excess" else query.metrics[0]
    if own is _EXCESS:  # A store that fell short pays nothing back.
        query = query.replace(thresholds=(Threshold(metric=own, operator=">", value=0.0),) if query.group_by else ())
    levy = supposing(
        query.replace(metrics=(own,), thresholds=()), Outcome(every=every), lambda each: times(each, factor), plain
    )
    return reading.replace(query=levy.replace(metrics=(*levy.metrics, own), thresholds=query.thresholds))


def _after(words: Tokens, clause: Tokens, base: str, factor: float, outcome: Outcome, plain: Plain) -> Reading:
    """外卖平台抽18%，全公司还剩多少 is levied on the channel alone."""
    if base in ("count", "metric:target_excess"):
        raise refuse(clause)
    named = [each for each in clause if dimension_of(each) not in ("", *STORE_DIMENSIONS) and each in words]
    again = {dimension_of(each) for each in words if each not in clause} & set(map(dimension_of, named))
    rows = without(words, named) if again or outcome.whole or holds(words, "metric:net_profit|metric:profit") else []
    reading, query = plain.read(words, *(() if holds(words, _FIGURE) else (base,)))
    filters = tuple(each for each in plain.rows(rows, query.period) if each not in query.filters)
    whole: Figure = base.removeprefix("metric:")
    whole = query.metrics[0] if whole == "profit" else Scoped(figure=whole, filters=filters) if filters else whole
    amount = times(whole, abs(factor))

    def changed(figure: Figure) -> Figure:
        if figure in _MARGINS and factor > 0:
            return over(changed(_MARGINS[figure]), "revenue")
        if figure not in ("revenue", "gross_profit", "net_profit"):
            raise refuse(clause)
        return minus(figure, amount) if factor > 0 else plus(figure, amount)

    result = supposing(query, outcome, changed, plain)
    figures = (*(() if outcome.way else result.metrics[:1]), amount, *result.metrics[bool(outcome.way) :])
    return reading.replace(query=result.replace(metrics=tuple(dict.fromkeys((*figures, *query.metrics)))))


def _base(words: Tokens, clause: Tokens, kinds: set[str], plain: Plain) -> str:
    """What a percentage is of: the figure beside it, a stake's profit, or else the revenue."""
    if take(words, "metric:target_excess"):
        return "metric:target_excess"
    without(words, [each for each in words if each.text == "business"])
    english = plain.question.isascii() or any(each.text == "of" for each in clause)
    clause = [each for each in clause if each in words]
    beside = (
        find(clause[::-1], f"{_FIGURE} it|name|period|sales_of|levy|dimension|total|all* percent") if english else None
    )
    beside = beside or find(clause, f"{_FIGURE} levy|verb|spent|basis|reckon|dimension:staff|each* percent")
    named = beside[0] if beside else [each for each in plain.basis if each.kind in ("metric", "loose")][:1]
    if not named and ("stake" in kinds or not holds(words, PROFITS)):
        named = [each for each in words if holds([each], _FIGURE) and each.text.lower() != "cost"][:1]
    without(words, [each for each in words if named and (each.kind, each.value) == (named[0].kind, named[0].value)])
    if "stake" in kinds:
        take(words, "verb:earn")
    metric = next((each.value for each in named if each.kind == "metric"), "profit" if "stake" in kinds else "revenue")
    return f"metric:{metric}"


def _counted(words: Tokens, clause: Tokens, rate: Token) -> str:
    """What an amount is paid for each of."""
    if found := find(words, "each name|sales_of|period* loose:orders|measure:orders"):
        without(words, found[0], found[2])
        return "metric:orders"
    per = next((each for each in (*clause, *words) if each.kind == "per"), None)
    found = find(clause if per else words, f"each name|sales_of* {_PEOPLE}")
    if people := found[2] if found else take(list(words), _PEOPLE) if per and per.value == "person" else []:
        without(words, found[0] if found else [], [per] if per and per.value == "person" else [])
        words.insert(words.index(people[0]), like(people[0], "count"))
        return "count"
    if per and per.value in _PER:
        without(words, [per])
        take(words, f"verb:sell|{UP}" + "|metric:labour_cost|all|measure:people" * (per.value == "hour"))
        return f"metric:{_PER[per.value]}"
    found = find(clause, "each verb:sell? name")
    if found and dimension_of(found[2][0]) in PRODUCT_DIMENSIONS:
        without(words, found[0], found[1])
        take_run(words, "verb:sell")
        return "metric:units"
    raise refuse([rate])
