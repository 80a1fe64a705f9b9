"""What a question wants to know of a supposition: a figure's new value, or how much more or less it would be."""

from collections.abc import Callable
from dataclasses import dataclass

from storelens.metrics.query import Arithmetic, Figure, Operand, Query
from storelens.metrics.trees import rewritten
from storelens.understand.lexing.tokens import Tokens, holds
from storelens.understand.supposing.plain import Plain, dimension_of
from storelens.understand.supposing.words import find, like, take, take_run, without

PROFITS = "metric:profit|metric:gross_profit|metric:net_profit|metric:gross_margin|metric:net_margin|verb:earn"
_LESS = "more:low|more:worst|change:down"
_MORE = "more:high|more:best|change:up|change:any|including:adding|improve|cue:gap"


@dataclass
class Outcome:
    # 1 for how much more, -1 for how much less, and 0 for the new value.
    way: int = 0
    as_rate: bool = False
    # What is paid out is asked about, and not what is taken or earned.
    spent: bool = False
    remains: bool = False
    # The figure is wanted for a day, a month or a year.
    every: str = ""
    # It is about the rows that are changed alone, or about all.
    own: bool = False
    whole: bool = False


def outcome_in(words: Tokens) -> Outcome:
    """Leaves the words of an ordinary question, with a metric for a verb that names one."""
    take_run(words, "change to")
    for lose in () if holds(words, "which|count") else take(words, "verb:lose"):
        words.append(like(lose, "more", "low") if lose.text == "lose" else like(lose, "verb", "earn"))
    last = [each for each in words if each.kind not in ("filler", "stop", "comma", "period")][-1:]
    if holds(last, "metric:cost") and last[0].text == "cost" and not find(words, "name metric:cost"):
        words[words.index(last[0])] = like(last[0], "spent")  # What would it cost?
    less, more = take(words, _LESS), take(words, _MORE)
    pointers = take(words, "it")
    without(words, [each for each in words if each.start in {pointer.start for pointer in pointers}])
    as_rate = bool(take(words, "fast") or ((less or more) and take(words, "share")))
    outcome = Outcome(
        way=-1 if less and not more else 1 if more or as_rate else 0,
        as_rate=as_rate,
        spent=bool(take(words, "spent|verb:spend")) or any(each.text == "省" for each in less),
        remains=bool(take(words, "verb:remain|after|afterwards|exclude:deduct")),
        every=next((each.value for each in take(words, "every")), ""),
        own=any(each.text.lower() not in ("it", "that month", "那个月") for each in pointers),
        whole=holds(words, "total|all"),
    )
    take(
        words,
        "to|range|measure:money|and:still|and:or|than|compare|recent|after_a_name|including:|how|yes_no|first:last",
    )
    verbs = take(words, "verb:earn|verb:take|verb:sell")
    if holds(words, "measure:units|measure:orders"):
        words += verbs
    elif verbs and not (holds(words, "metric|loose|verb") or outcome.spent or verbs[0].text in ("make", "made")):
        words.append(like(verbs[0], "metric", "profit" if holds(verbs, "verb:earn") else "revenue"))
    if any(dimension_of(each) == "channel" for each in words):  # Not the analysis of the platforms' fees.
        words += [like(each, "metric", "gross_profit") for each in take(words, "metric:profit")]
    return outcome


def plus(left: Operand, right: Operand) -> Arithmetic:
    return Arithmetic(operator="+", left=left, right=right)


def minus(left: Operand, right: Operand) -> Arithmetic:
    return Arithmetic(operator="-", left=left, right=right)


def times(left: Operand, right: Operand) -> Arithmetic:
    return Arithmetic(operator="*", left=left, right=right)


def over(left: Operand, right: Operand) -> Arithmetic:
    return Arithmetic(operator="/", left=left, right=right)


def supposing(query: Query, outcome: Outcome, changed: Callable[[Figure], Figure], plain: Plain) -> Query:
    """The query with its figures, tests and ranking as they would be, and first the figure that is asked for."""

    def asked(figure: Figure) -> Figure:
        new = changed(figure)
        if new == figure or not outcome.way:
            return new
        gap = minus(new, figure) if outcome.way > 0 else minus(figure, new)
        return over(gap, figure) if outcome.as_rate else gap

    first = [asked(each) for each in query.metrics]
    if outcome.every not in ("", *query.group_by) and (count := plain.times(outcome.every, query.period)) != 1:
        first.insert(0, times(first[0], round(1 / count, 6)) if count < 1 else over(first[0], count))
    tests = rewritten(
        query.thresholds, lambda node: node.replace(metric=asked(node.metric)) if hasattr(node, "metric") else node
    )
    return query.replace(
        metrics=tuple(dict.fromkeys((*first, *map(changed, query.metrics)))),
        thresholds=tests,
        ranking=query.ranking and query.ranking.replace(metric=asked(query.ranking.metric)),
    )
