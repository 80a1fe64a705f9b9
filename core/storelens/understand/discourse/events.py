"""Days that are counted from something that happened: 开业头30天, since the price rise.

The question may give the day. Otherwise the sales do: a store's or a product's first, or the first at a new price.
"""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from itertools import groupby, pairwise, takewhile
from typing import Any, NamedTuple

from storelens.dates.period import MONTHS_IN, Period, add_months
from storelens.dates.wording import day_text
from storelens.metrics.dimensions import PRODUCT_DIMENSIONS, STORE_DIMENSIONS
from storelens.metrics.query import Aggregate, Filter, Query
from storelens.understand.context import Context, DoubtError, family
from storelens.understand.lexing.folding import fold
from storelens.understand.lexing.phrases import Meaning, Phrases, Text, entries, filled, listed
from storelens.understand.lexing.tokens import Token, Tokens, holds, matches
from storelens.understand.times.calendar import AROUND
from storelens.understand.times.dates import When

_DAY = timedelta(1)
_EVERYONE = (*STORE_DIMENSIONS, *PRODUCT_DIMENSIONS, "staff")
_BEGINNINGS = {"opened": STORE_DIMENSIONS, "launched": PRODUCT_DIMENSIONS, "joined": ("staff",), "began": _EVERYONE}
_PRICES = {"dearer": (1,), "cheaper": (-1,), "repriced": (1, -1)}
_OWNERS = _BEGINNINGS | dict.fromkeys(_PRICES, ("product",)) | {"ended": (*PRODUCT_DIMENSIONS, "staff"), "other": ()}
# What may stand between an event and its relation or its date.
_BETWEEN = "filler|gap|name|it|dimension:store|dimension:product"
_TARGETS = "metric:target|metric:target_attainment|verb:attain|verb:miss"
# No question made of these alone tells of an event.
_PLAIN = "name|metric|loose|filler|dimension|each|ask:|ask:how|most|top|stop"
_HOW_LONG = ([("ask", "long")], [("count", ""), ("dimension", "day")])
# The days either side of an event, where the question gives no length.
_USUAL_SPAN = 30
# A price that held for fewer days with sales was an offer, and a first sale this soon is only the data's first.
_SETTLED = 3
# Marks the place of an event that has been read.
_DONE = "event"


class _Mention(NamedTuple):
    said: dict[str, Any]
    # The event's own words, and those of its relation.
    event: range
    relation: range


def with_events_dated(question: str, tokens: Tokens, context: Context) -> Tokens:
    """The words of each event give way to the period that they mean."""
    if all(matches(token, _PLAIN) or (token.kind == "period" and not token.value.step) for token in tokens):
        return tokens
    for mention in _mentions(Text(fold(question)), tokens):
        covered = {*mention.event, *mention.relation}
        words = [token for token in tokens if not covered.isdisjoint(range(token.start, token.end))]
        cut = (token for token in words if not {token.start, token.end - 1} <= covered)
        whole = any(token.start <= mention.event.start < token.end for token in words)
        if whole and all(matches(token, "filler|ever") for token in cut) and not holds(words, "name"):
            tokens = _Event(mention, words, tokens, context).tokens() or tokens
    return tokens


def _mentions(text: Text, tokens: Tokens) -> Iterator[_Mention]:
    """The longest reading of each comes first, and leaves no words for the others."""
    hits = [(range(at, hit.end), dict(filled(hit.value, hit.numerals))) for at, hit in _phrases().throughout(text)]
    hits.sort(key=lambda hit: -len(hit[0]))
    for event, said in (hit for hit in hits if "event" in hit[1]):
        for relation, more in (hit for hit in hits if "event" not in hit[1] and len(said) == 1):
            between = [token for token in tokens if relation.stop <= token.start < event.start]
            leads = relation.stop <= event.start and all(matches(each, f"{_BETWEEN}|period") for each in between)
            if leads if text.chars[event.start].isascii() else relation.start == event.stop:
                yield _Mention(said | more, event, relation)
        yield _Mention(said, event, range(0))


class _Event:
    """One mention of an event, and the rest of its question."""

    def __init__(self, mention: _Mention, words: Tokens, tokens: Tokens, context: Context) -> None:
        self._words, self._context, self._kind = words, context, mention.said["event"]
        rest = [token for token in tokens if token not in words]
        self._owner, self._given, self._ending = _owner(mention, rest), _date_given(mention, rest), _ending(words, rest)
        if not self._given and (afterwards := _dated_afterwards(rest)):
            self._given, rest = afterwards[1], [token for token in rest if token not in afterwards]
        self._said = mention.said | ({"after": 0} if self._ending and len(mention.said) == 1 else {})
        effects = [each for each in rest if any(word in each.text.lower() for word in listed("clauses", "effects"))]
        if effects and self._kind in _PRICES and len(self._said) == 1 and not holds(rest, "period|modal|number"):
            self._said, rest = self._said | {"around": 0}, [token for token in rest if token not in effects]
        self._rest = rest

    def tokens(self) -> Tokens | None:
        """The whole question, or None if the words tell of no event after all."""
        if self._words[0].value is _DONE or (self._kind in _PRICES and holds(self._rest, "if|steady")):
            return None
        if not (self._owner or self._given) and self._words[0].text[-1] in "了的开":
            return None  # 上了 and 开了 are events only of a product and of a store.
        return self._counted_from() if len(self._said) > 1 else self._alone()

    def _alone(self) -> Tokens | None:
        given = self._given
        if given and (self._kind == "other" or (given.start < self._words[0].start and _is_counted(given.value))):
            return self._with([])  # The 30 days after the 1 October price rise
        aged = [token for token in self._rest if not matches(token, "filler|name|stop")]
        if self._owner and self._kind in _BEGINNINGS and [(t.kind, t.value) for t in aged] in _HOW_LONG:
            return self._with([("metric", "first_day"), ("and", ""), ("metric", "trading_days")], *aged)
        if not (self._owner and _asks_when(self._rest)):
            return None
        if self._kind not in _PRICES:
            return self._with([("first", "last" if self._kind == "ended" else "first"), ("verb", "sell")])
        day, notes = self._day()
        since = When(Period(start=day, end=self._context.all_time().end))
        return self._with([("first", "first"), ("period", since), *notes], given)

    def _counted_from(self) -> Tokens | None:
        rest, begins = self._rest, self._kind in _BEGINNINGS
        bystander = self._owner if self._owner and _is_about_others(self._owner, rest) else None
        others = [token for token in rest if token.kind == "period" and token not in (self._given, *self._ending)]
        if len(others) > 1 and 0 in (self._said.get("after"), self._said.get("around")):
            return self._with([], self._given, bystander)  # In 涨价以后，7月比6月, the periods say all there is to it.
        if self._kind == "ended":
            return None
        try:
            day, notes = self._day()
        except DoubtError:
            if len(others) > 1 and self._kind == "other":
                return self._with([])
            if self._said.get("after") != 0 or not (begins or self._given):
                raise
            if not self._given:
                return self._with([("ever", "")]) if holds(self._words, "ever") or self._owner else None
            day, notes = self._given.value.period.start, []  # 7月开业到现在
        compared = holds(rest, "than|compare|over|why")
        if begins and self._said.get("after") == 0 and holds(rest, _TARGETS):
            day = day.replace(day=1)  # A first month keeps its whole target.
        period, *baseline = _spans(self._said, day, self._context, compared=compared)
        if self._ending and (last := self._ending[1].value.period) and last.end >= day:
            period = Period(start=day, end=last.end)
        against: list[tuple[str, object]] = [("than", ""), ("period", When(baseline[0]))] if baseline else []
        if "after" in self._said and holds(rest, "more|poor") and not (begins or compared or others):
            against = [("than", ""), ("earlier", "previous")]  # Has it sold less since?
        return self._with([("period", When(period)), *against, *notes], self._given, bystander, *self._ending)

    def _day(self) -> tuple[date, list[tuple[str, object]]]:
        day, note = _looked_up(self._kind, self._owner, self._given, self._words[0], self._context)
        return day, [("note", note)] if note else []

    def _with(self, meanings: list[tuple[str, object]], *gone: Token | None) -> Tokens:
        first, end = self._words[0], self._words[-1].end
        new = [Token(*each, first.start, end, first.text) for each in (("filler", _DONE), *meanings)]
        return sorted([*(token for token in self._rest if token not in gone), *new], key=lambda token: token.start)


def _owner(mention: _Mention, rest: Tokens) -> Token | None:
    """The nearest name that such a thing can happen to."""
    names = [each for each in rest if each.kind == "name" and each.value[0].dimension in _OWNERS[mention.said["event"]]]
    return min(
        names, key=lambda name: (name.start > mention.event.start, abs(name.start - mention.event.start)), default=None
    )


def _date_given(mention: _Mention, rest: Tokens) -> Token | None:
    """9月1号涨价, or "the price rise on 1 September"."""
    before = [token for token in rest if token.start < mention.event.start and not matches(token, _BETWEEN)][-1:]
    after = [token for token in rest if token.start >= mention.event.stop]
    linked = list(takewhile(lambda token: matches(token, _BETWEEN), after))
    following = after[len(linked) :][:1] if holds(linked[-1:], "filler:at") else []
    if mention.relation and mention.relation.start < mention.event.start:
        before = [token for token in before if token.start >= mention.relation.stop]
    return next((each for each in (*before, *following) if each.kind == "period" and each.value.period), None)


def _dated_afterwards(rest: Tokens) -> Tokens:
    """The last clause of 涨价前后各30天的销量，9月1号涨的."""
    last = [token for token in rest if not matches(token, "filler|stop")][-3:]
    return last if [token.kind for token in last] == ["comma", "period", "change"] else []


def _is_counted(when: When) -> bool:
    return when.until == {"days": 0} or not when.parts.keys().isdisjoint(AROUND)


def _asks_when(rest: Tokens) -> bool:
    return holds(rest, "dimension:time|dimension:day|dimension:month") and all(
        matches(each, "which|what|dimension|name|period|filler|gap|it|stop|comma|follow|first") for each in rest
    )


def _ending(words: Tokens, rest: Tokens) -> Tokens:
    """The 到11月底 of 从开业到11月底."""
    after = [token for token in rest if token.start >= words[-1].end and token.kind != "filler"][:2]
    return after if [token.kind for token in after] == ["range", "period"] else []


def _is_about_others(owner: Token, rest: Tokens) -> bool:
    """In 园区店开业后西湖店掉了多少, the first store only dates the question."""
    if holds(rest, "share|other"):
        return False
    if owner.value[0].dimension == "staff" and any(each.kind == "name" and each is not owner for each in rest):
        return True
    related = family(owner.value[0].dimension)
    words = [token for token in rest if token.kind != "filler" and token.start >= owner.start]
    return any(
        (
            word.value[0].dimension in related
            and word.value != owner.value
            and not matches(lead, "and|than|compare|over")
        )
        if word.kind == "name"
        else word.kind == "dimension" and word.value == related[0] and matches(lead, "each|all|total|which")
        for lead, word in pairwise(words)
    )


def _looked_up(kind: str, owner: Token | None, given: Token | None, word: Token, context: Context) -> tuple[date, str]:
    """The day, and a note on it if the data gave it."""
    ever, locale = context.all_time(), context.locale
    span: Period = given.value.period if given else ever
    if given and span.length == 1 and (owner or "day" in given.value.parts):
        return span.start, ""
    before = (each for each in (context.query.plain_filters if context.query else ()) if not each.exclude)
    named = [Filter(dimension=owner.value[0].dimension, values=owner.value[0].members)] if owner else before
    for rows in (each for each in named if each.dimension in _OWNERS[kind]):
        name = locale.join(tuple(map(str, rows.values)))
        if kind in _PRICES:
            for day, old, new in reversed(_price_changes(rows, context)):
                if day in span and (1 if new > old else -1) in _PRICES[kind]:
                    prices = {"old": locale.prose(old, "money"), "new": locale.prose(new, "money")}
                    return day, locale.tr("understand.repriced", name=name, day=day_text(day, locale), **prices)
        else:
            # A store opens once, but goods come out again with each season.
            within = span if rows.dimension in PRODUCT_DIMENSIONS else ever
            query = Query(metrics=(Aggregate(statistic="min", column="day"),), period=within, filters=(rows,))
            for day in (date.fromisoformat(str(each)) for row in context.run(query) for each in row.values() if each):
                if day in span and (day - ever.start).days >= _SETTLED:
                    return day, locale.tr("understand.first_sale", name=name, day=day_text(day, locale))
    raise DoubtError("when_was", word)


def _price_changes(rows: Filter, context: Context) -> list[tuple[date, float, float]]:
    """Each day on which the usual price became another, with the two prices."""
    usual = Aggregate(statistic="median", column="unit_price")
    found = context.run(Query(metrics=(usual,), period=context.all_time(), filters=(rows,), group_by=("day",)))
    prices = sorted(
        (row["day"], round(price, 2)) for row in found for key, price in row.items() if key != "day" and price
    )
    runs = (list(run) for _, run in groupby(prices, lambda each: each[1]))
    settled = [run[0] for run in runs if len(run) >= _SETTLED]
    return [(date.fromisoformat(str(day)), old, new) for (_, old), (day, new) in pairwise(settled) if old != new]


def _spans(said: dict[str, Any], day: date, context: Context, *, compared: bool) -> list[Period]:
    """The period, and then its baseline if the words give both."""
    relation, count = next(each for each in said.items() if each[0] not in ("event", "unit"))
    unit, ever = said.get("unit", "day"), context.all_time()
    if relation == "first":
        relation = "after" if said["event"] in _BEGINNINGS else "before"

    def moved(steps: int) -> date:
        days = timedelta(steps * (7 if unit == "week" else 1))
        return add_months(day, steps * MONTHS_IN[unit]) if unit in MONTHS_IN else day + days

    last, count = max(day, ever.end), min(int(count), 1000)
    if relation == "within":
        return [Period.of_month(day)]
    if relation == "before":
        length = (last - day).days + 1 if compared else _USUAL_SPAN
        return [Period(start=moved(-count), end=day - _DAY) if count else Period.ending(day - _DAY, length)]
    if relation == "around":
        after = Period(start=day, end=min(moved(count or _USUAL_SPAN) - _DAY, last))
        return [after, Period.ending(day - _DAY, after.length)]
    if not count:
        return [Period(start=day, end=max(day, context.calendar.today) if said["event"] in _BEGINNINGS else last)]
    return [Period(start=moved(count - 1) if relation == "nth" else day, end=moved(count) - _DAY)]


@cache
def _phrases() -> Phrases[Meaning]:
    return Phrases(dict(entries("events")))
