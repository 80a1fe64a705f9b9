"""Reads each predicate as a short question, and turns that into a condition on the noun's members."""

from dataclasses import dataclass, replace
from datetime import timedelta

from storelens.dates.period import Period
from storelens.metrics.query import Among, Condition, Query, Threshold
from storelens.understand.context import Context, DoubtError
from storelens.understand.discourse.clauses import is_a_place
from storelens.understand.lexing.tokens import Token, Tokens, holds, matches
from storelens.understand.steps.words import (
    PADDING,
    RANKING,
    TEST,
    Read,
    but,
    denial,
    is_goods,
    is_listed,
    less,
    only,
    periods,
    says,
    word,
)
from storelens.understand.syntax.conditions import negated
from storelens.understand.times.dates import When

_DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}
_EVENTS = {"refund": "refunds", "refunds": "refunds", "void": "void_count", "void_count": "void_count"}
_WAYS = {"high": "up", "best": "up", "low": "down", "worst": "down"}
_KINDS = {"discount": "discounted", "join": "new", "first": "new"}
# These only say that there was a sale.
_A_SALE = (
    "verb:sell|verb:come|verb:order|verb:take|verb:spend|verb:open|including|loose|measure|only|and:plus|which:who"
    "|all|other|dimension:product|dimension:store|metric:units|metric:revenue|metric:orders|total|recent|afterwards|nothing_else"
)


@dataclass(frozen=True)
class Predicate:
    dimension: str
    # The words that say it, with no denial.
    tokens: Tokens
    query: Query
    denied: bool
    # None where no word gives it.
    period: Period | None

    @property
    def is_a_deed(self) -> bool:
        return not (self.query.thresholds or self.query.ranking)

    def condition(self, around: Period | None) -> Among:
        query = self.query
        return Among(
            dimensions=(self.dimension,),
            filters=query.filters,
            thresholds=query.thresholds,
            ranking=query.ranking,
            period=None if self.period == around else self.period,
            exclude=self.denied,
        )


def predicates(parts: list[Tokens], dimension: str, noun: Tokens, context: Context, read: Read) -> list[Predicate]:
    found: list[Predicate] = []
    for part in parts:
        no = denial(part)
        tokens = _with_its_span(less(part, [no]), context) if no else part
        tokens = _from_then_on(tokens, found[-1].period) if found and found[-1].period else tokens
        if not periods(tokens) and (period := _implied_period(part, found, parts, context)):
            tokens = [token for token in but(tokens, "total:running") if not is_listed(token, "later")]
            tokens = [word("period", When(period), part[0]), *tokens]
        if found and found[-1].query.baseline and not holds(tokens, "than"):  # Grew, but had fewer orders
            tokens = [word("change", _WAYS[each.value], each) if each.kind == "more" else each for each in tokens]
        tested = holds(tokens, f"{TEST}|number") or (holds(tokens, "only") and says(tokens, "once"))
        # The number and the plural of "the ten best dishes" belong to that ranking alone.
        sized = not any(each.query.ranking for each in found) or not holds(tokens, "most")
        named = noun if sized and holds(tokens, RANKING) else [replace(noun[-1], end=noun[-1].start + 1)]
        query = _tested(tokens, dimension, named, read) if tested else _done(tokens, read)
        own = Predicate(dimension, tokens, query, bool(no), query.period if periods(tokens) else None)
        found.append(own)
        if _is_doubtful(own):
            raise DoubtError("not_followed", *tokens)
        if not tested and holds(tokens, "only|nothing_else"):
            found.append(_nothing_else(own))
    return found


def _is_doubtful(read: Predicate) -> bool:
    """It still asks, spans two periods, denies "the others", or counts kinds of a category: 两款以上热菜."""
    tokens = read.tokens
    return (
        holds(tokens, "which:|count|ask|what")
        or (len(periods(tokens)) > 1 and not read.query.baseline)
        or (read.denied and holds(tokens, "other"))
        or (holds(tokens, "first") and any(each.kind == "name" and not is_a_place(each) for each in tokens))
        or (holds(tokens, "filler:goods") and holds(tokens, "number") and any(map(is_goods, tokens)))
    )


def _from_then_on(tokens: Tokens, before: Period) -> Tokens:
    """After 9月来过, 10月以后 has October in it, and so has 之后这几天."""
    for date in only(periods(tokens), "period"):
        own = date.value.period
        follows = own and date.text.endswith("后") and 0 < (own.start - before.end).days <= 32
        if follows or (own and own.end > before.end and holds(tokens[: tokens.index(date)], "afterwards")):
            since = word("period", When(Period(start=before.end + timedelta(1), end=own.end)), date)
            return [since if each is date else each for each in but(tokens, "afterwards")]
    return tokens


def _implied_period(part: Tokens, earlier: list[Predicate], parts: list[Tokens], context: Context) -> Period | None:
    ever = context.all_time()
    last = next((each.period for each in reversed(earlier) if each.period), None)
    if not last:
        absent = [each for each in parts if denial(each) and (periods(each) or holds(each, "number"))]
        undated = not any(map(periods, parts)) and any("过" in each.text for each in part)
        return ever if (absent and part not in absent) or (undated and len(parts) > 1) else None
    bare = not (holds(part, f"name|{TEST}|verb:refund|verb:discount|only|number"))
    if (says(part, "later") or (bare and (says(part, "again") or holds(part, "verb:come")))) and last.end < ever.end:
        return Period(start=last.end + timedelta(1), end=ever.end)
    if bare:
        raise DoubtError("not_followed", *part)
    return last


def _with_its_span(tokens: Tokens, context: Context) -> Tokens:
    """超过60天没来 is no sale in the last 60 days, and 一件都没卖 none at all."""
    numbers, steps = only(tokens, "number"), [each for each in only(tokens, "dimension") if each.value in _DAYS_IN]
    if len(numbers) == len(steps) == 1 and not holds(tokens, "over:<|over:<=|bound:<="):
        days = round(numbers[0].value * _DAYS_IN[steps[0].value])
        if not 0 < days < 4000:
            raise DoubtError("not_followed", *numbers)
        span = Period.ending(context.calendar.today - timedelta(1), days)
        return [word("period", When(span), numbers[0]), *but(less(tokens, steps), "number|unit|over|bound")]
    if [each.value for each in numbers] in ([], [1]) and not holds(tokens, TEST):
        return but(tokens, "number|unit|per:order")
    return tokens


def _tested(tokens: Tokens, dimension: str, noun: Tokens, read: Read) -> Query:
    match read(
        [
            word("which", "", noun[0]),
            *map(replace, noun),
            *but(tokens, "which:who|comma|stop" + "|per:order" * (dimension == "order")),
        ]
    ):
        case [reading] if reading.query and not reading.topic and reading.intent in ("query", "comparison", "trend"):
            meant = holds(tokens, RANKING) or not reading.query.ranking  # "More" than what?
            if reading.query.group_by == (dimension,) and reading.query.selects and meant:
                return reading.query
    raise DoubtError("not_followed", *tokens)


def _done(tokens: Tokens, read: Read) -> Query:
    """A sale under some conditions, or a refund or a void."""
    events = [_EVENTS[each.value] for each in only(tokens, "verb|metric") if each.value in _EVENTS]
    kept = [_as_a_kind(each) for each in but(tokens, f"{PADDING}|{_A_SALE}") if str(each.value) not in _EVENTS]
    if stray := but(kept, "name|period|ever|hours|sales_of|and|dimension|range|number|unit"):
        raise DoubtError("not_followed", *stray)
    added = [word("total", "sum", tokens[0]), word("metric", "revenue", tokens[0])]
    match read([*kept, *added]):
        case [reading] if reading.query and not (reading.query.group_by or reading.query.baseline or reading.topic):
            tests = tuple(Threshold(metric=each, operator=">", value=0) for each in events[:1])
            return reading.query.replace(metrics=tuple(events[:1]) or ("revenue",), thresholds=tests)
    raise DoubtError("not_followed", *tokens)


def _as_a_kind(token: Token) -> Token:
    kind = _KINDS.get(token.value) if matches(token, "verb|metric|first") else None
    return word("sales_of", kind, token) if kind else token


def _nothing_else(done: Predicate) -> Predicate:
    """只点外卖 is also no other channel. What "only" keeps is the name that follows it, or else the one before."""
    tokens = done.tokens
    at = tokens.index(only(tokens, "only|nothing_else")[0])
    names = only(tokens[at:], "name") or only(tokens[:at], "name")[::-1]
    names = [each for each in names if is_goods(each)] or names
    kept: list[Condition] = [
        each for each in done.query.filters if names and names[0].value[0].dimension in each.dimensions
    ]
    if done.denied or len(kept) != 1:
        raise DoubtError("not_followed", tokens[at])
    filters = (*(each for each in done.query.filters if each not in kept), negated(tuple(kept)))
    return replace(done, query=done.query.replace(filters=filters), denied=True)
