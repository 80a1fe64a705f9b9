"""A supposed change: what is changed, of which rows, which way, by or to how much, and per what."""

from dataclasses import dataclass, replace

from storelens.metrics.dimensions import PRODUCT_DIMENSIONS, STORE_DIMENSIONS
from storelens.metrics.query import Aggregate, Condition, Query, WhatIf
from storelens.understand.discourse.clauses import is_a_place
from storelens.understand.lexing.names import promotion_columns
from storelens.understand.lexing.tokens import Token, Tokens, holds
from storelens.understand.supposing.plain import Plain, dimension_of, is_a_date
from storelens.understand.supposing.words import AMOUNT, BREAK, find, like, refuse, take, take_run, without
from storelens.understand.syntax.phrases import MAIN
from storelens.understand.times.hours import Hours

UP, DOWN = "change:up|more:high|more:best", "change:down|more:low|more:worst"
DROP = "drop|verb:shut|verb:void|negation|exclude"
# What a change of each metric changes.
_CHANGED = {
    **dict.fromkeys(("unit_price", "avg_price"), "price"),
    **dict.fromkeys(("cost", "purchase_price"), "cost"),
    **dict.fromkeys(("units", "orders", "visitors", "guests", "customers", "revenue", "daily_revenue"), "volume"),
    "avg_ticket": "ticket", "gross_margin": "margin", "discount": "discounts", "refunds": "refunds",
    "expenses": "expenses", "target": "target",
}  # fmt: skip
# The metric that a vaguer word means, where none is named.
_HINTED = {
    "discount": "discount", "refund": "refunds", "orders": "orders", "units": "units", "revenue": "revenue",
    "customers": "orders", "people": "orders", "come": "orders", "order": "orders", "sell": "units", "volume": "units",
    "take": "revenue", "spend": "revenue", "price": "unit_price",
}  # fmt: skip
# A change of the first cannot leave these as they were.
_MOVES = {"price": {"price", "ticket", "margin"}, "cost": {"cost", "margin"}, "ticket": {"ticket"}}
_ROWS = "name|hours|period|sales_of|top|bottom|most|number|unit|over|bound|dimension|and|filler|cue:size|exclude"
_IDLE = "if|need|modal|reckon|all|total|each|it|follow|than|statistic|measure:money|spent|recent|range|only|basis|aside"
_KILOS = {"kg": 1.0, "公斤": 1.0, "千克": 1.0, "jin": 0.5, "斤": 0.5, "g": 0.001, "克": 0.001}
_FOR_EACH = {("price", ""), ("price", "unit"), ("cost", ""), ("cost", "unit"), ("ticket", ""), ("ticket", "order")}
_EACH_STORE = "each|all total? dimension:store"


@dataclass
class Change:
    metric: str
    # None where the level is that of the `reference`, a store or a period.
    amount: Token | None
    reference: Token | None
    # 1 or -1 for a change by the amount, and 0 for a change to it.
    way: int
    rows: Tokens
    places: Tokens
    per: str
    every: str
    in_each_store: bool
    drops: bool

    @property
    def changed(self) -> str:
        closes = self.drops and self.metric == "units" and not holds(self.rows, "name|hours|period|sales_of|top|most")
        return "trade" if closes else _CHANGED[self.metric]


def change_in(clause: Tokens, rest: Tokens, plain: Plain) -> Change:
    """Takes every word of the clause, and hands its period to the rest."""
    said = list(clause)
    amounts = take(clause, AMOUNT)
    reference = None if amounts or holds(clause, DROP) else _reference(clause, rest)
    if reference in plain.basis and any(map(is_a_date, clause)):
        raise refuse(said)
    drops = not (amounts or reference)
    ways = {way for way, kinds in ((1, UP), (-1, DOWN)) if take(clause, kinds)}
    ways = ways or ({1} if take(clause, "and:plus") else {-1} if find(said, "range:- percent") else set())
    if len(amounts) > 1 or len(ways) > 1 or (drops and (1 in ways or not (ways or holds(clause, DROP)))):
        raise refuse(said)
    way = -1 if drops else 0 if reference or not ways or find(said, f"to|range each:by? {AMOUNT}") else ways.pop()
    amount = like(said[0], "percent", 1.0) if drops else amounts[0] if amounts else None
    for heads in take(clause, "heads") if amount else ():
        amount = amount and replace(amount, value=amount.value * heads.value)
    rest += without(clause, list(filter(is_a_date, clause)))
    in_each_store = bool(take_run(clause, _EACH_STORE))
    per, every = (next((each.value for each in take(clause, kind)), "") for kind in ("per", "every"))
    if find(said, "each|all dimension:staff|measure:people") and amount and amount.kind != "percent":
        raise refuse(said)  # No file says how many they are.
    per = "order" if find(said, "each name|period* loose:orders|measure:orders") else per
    if drops:
        _around_the_hour(clause)
        take(clause, DROP)
    take(clause, f"to|match|after_a_name|{_IDLE}|{BREAK}")
    places = without(clause, list(filter(is_a_place, clause)))
    metric = _subject(clause, amount, per, plain, drops=drops)
    if metric == "cost" and amount and amount.kind == "percent" and (take(clause, "rate") or not way):
        # The cost as a part of the revenue is what the margin leaves.
        metric, way, amount = "gross_margin", -way, amount if way else replace(amount, value=round(1 - amount.value, 9))
    change = Change(metric, amount, reference, way, take(clause, _ROWS), places, per, every, in_each_store, drops)
    to_a_rate = amount and amount.kind == "percent" and not way and metric != "gross_margin"
    if clause or to_a_rate or (change.changed == "trade" and not places):
        raise refuse(clause or said)
    if _MOVES.get(change.changed, set()) & {_CHANGED.get(each.value) for each in plain.steady if each.kind == "metric"}:
        raise refuse([*said, *plain.steady])
    return change


def _reference(clause: Tokens, rest: Tokens) -> Token | None:
    """In 河西店的客单价跟鼓楼店一样 and 维持9月的日均, the last store or period gives the level."""
    for fits in (is_a_place, is_a_date):
        own = list(filter(fits, clause))
        of_all = fits is is_a_place and find(clause, _EACH_STORE)
        if own and (of_all or any(each.value != own[-1].value for each in (*own, *filter(fits, rest)))):
            if take(clause, "every:day"):
                take(clause, "metric:revenue|loose:revenue")
                clause.append(like(own[-1], "metric", "daily_revenue"))
            take(clause, "and")
            return without(clause, own[-1:])[0]
    return None


def _around_the_hour(clause: Tokens) -> None:
    """To close at nine is to give up the hours from nine, and to open at nine those before."""
    for at, token in enumerate(clause):
        start, end = (token.value.start, token.value.end) if token.kind == "hours" else (None, None)
        if start and end and end.hour == start.hour + 1:
            clause[at] = replace(token, value=Hours(end=start) if holds(clause, "drop:early") else Hours(start=start))


def _subject(clause: Tokens, amount: Token | None, per: str, plain: Plain, *, drops: bool) -> str:
    """A product that rises does so in price, a channel in volume, and an ingredient in cost."""
    of = set(map(dimension_of, clause)) - {""}
    words = without(clause, [each for each in clause if each.kind == "metric" and each.value in _CHANGED])
    named = {str(each.value) for each in words}
    named -= {"unit_price"} if "cost" in named and not holds(clause, "and") else set()  # 原材料涨价
    hints = [_HINTED.get(str(each.value)) for each in take(clause, "loose|measure|hint|verb")]
    if None in hints:
        raise refuse([plain.anchor])
    by_the_unit = bool(amount and amount.kind in ("money", "bare"))
    goods = not of.isdisjoint(PRODUCT_DIMENSIONS) or holds(clause, "dimension:product") or per == "unit"
    bought = of & {"ingredient", "supplier"} or take(clause, "dimension:supplier|dimension:ingredient")
    if "expense_type" in map(dimension_of, clause) and named <= {"expenses", "cost"}:
        return "expenses"
    if "cost" in named and "revenue" in (*named, *hints):
        return "revenue"  # Both move with the volume.
    promoted = not of.isdisjoint(promotion_columns(plain.context.catalog))
    if len(named) > 1 or (promoted and not drops):
        raise refuse([*words, *clause])
    if (
        bought
        and not drops
        and named <= {"unit_price", "cost", "purchase_price"}
        and (named or by_the_unit or not hints)
    ):
        return "purchase_price"
    if named or promoted:
        return named.pop() if named else "discount"
    if hint := next((each for each in hints if each in ("discount", "refunds")), "units" if drops else None):
        return hint
    if by_the_unit and (per == "order" or goods):
        return "avg_ticket" if per == "order" else "unit_price"
    if amount and amount.kind == "quantity" and goods:
        return "units"
    if hint := next(filter(None, hints), None):
        return "revenue" if amount and amount.kind == "money" else hint
    if goods or (of and not by_the_unit) or not amount:
        return "unit_price" if goods else "revenue"
    raise refuse([*clause, amount])


def what_if(change: Change, query: Query, plain: Plain) -> WhatIf:
    """The change, in the period and the stores that are asked about."""
    period, changed, amount = query.period, change.changed, change.amount
    filters = (*plain.rows(change.rows, period), *plain.rows(change.places, period))
    filters = tuple(each for each in filters if each not in query.filters or changed == "expenses")
    relative = amount.kind == "percent" if amount else changed == "margin"
    by = (amount.value if amount else _level(change, query, filters, plain)) * (change.way or 1)
    made = WhatIf(figure=MAIN, changed=changed, by=by, relative=relative, to=not change.way, filters=filters)  # type: ignore[arg-type]
    if relative and by < -1:
        raise refuse([amount or plain.anchor])
    if relative or (not change.every and (changed, change.per) in _FOR_EACH):
        return made
    if change.per in _KILOS and changed == "cost":
        return made.replace(by=by * _weight(plain, query, filters) / _KILOS[change.per])
    by_store = {"store"} if changed != "volume" and not change.places else set()
    if change.per or changed not in ("volume", "target", "expenses") or {*query.group_by} - by_store:
        raise refuse([amount or plain.anchor])  # A lump sum belongs to no product and no day.
    if amount and (change.every or changed == "expenses"):
        if not (change.every or period.unit == "month"):
            raise refuse([amount])
        by *= plain.times(change.every or "month", period)
    if change.in_each_store and "store" not in query.group_by:
        by *= plain.value(Aggregate(statistic="count", column="store"), period, query.filters_on(*STORE_DIMENSIONS))
    if changed != "volume":
        return made.replace(by=round(by, 6))
    actual = plain.value(change.metric, period, (*query.filters_but("expense_type"), *filters))
    return made.replace(by=round(by / actual - made.to, 12), relative=True, to=False)


def _level(change: Change, query: Query, filters: tuple[Condition, ...], plain: Plain) -> float:
    assert change.reference
    own = (*query.filters, *filters)
    if change.metric == "cost" or (is_a_date(change.reference) and query.group_by):
        raise refuse([change.reference])
    if is_a_date(change.reference):
        return round(plain.value(change.metric, change.reference.value.period, own), 9)
    kept = (each for each in own if {*each.dimensions}.isdisjoint(STORE_DIMENSIONS))
    return round(plain.value(change.metric, query.period, (*kept, *plain.rows([change.reference], query.period))), 9)


def _weight(plain: Plain, query: Query, filters: tuple[Condition, ...]) -> float:
    """Of the unit in which an item is counted, in kg."""
    found = plain.context.run(
        Query(metrics=("purchase_unit",), period=query.period, filters=(*query.filters, *filters))
    )
    if not found or (unit := found[0]["purchase_unit"]) not in _KILOS:
        raise refuse([plain.anchor])
    return _KILOS[unit]
