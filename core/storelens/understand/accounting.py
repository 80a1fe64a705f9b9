"""Holds a finished reading against the words that it came from, whatever the rules did in between.

Each kind of word demands something of the queries that will run: a name a filter, 最高 a ranking, 平均 a mean. A word
whose demand is not met was lost or misplaced, so the reading is refused.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from math import isclose
from typing import Any

from storelens.answers.reading import Reading
from storelens.metrics.definitions import DECLARED
from storelens.metrics.descriptions import describe
from storelens.metrics.dimensions import CALENDAR_DIMENSIONS, TIME_DIMENSIONS
from storelens.metrics.query import (
    PART,
    Aggregate,
    Among,
    Arithmetic,
    Filter,
    NumberFilter,
    Rank,
    Ranking,
    Share,
    Summary,
    Threshold,
    Window,
)
from storelens.metrics.trees import found, nodes
from storelens.understand.context import Context, DoubtError, family
from storelens.understand.lexing.tokens import Token, Tokens, holds, matches

_PLAIN = ("query", "comparison", "trend")
# The metrics that a word may mean beside its own.
_STANDS_FOR = {
    "visitors": ("customers",),
    "unit_price": ("avg_price", "purchase_price", "expenses", "order_value"),
    "orders": ("refund_count", "void_count", "order_value"),
    "revenue": ("order_value", "expenses"),
    "cost": ("expenses", "discount"),
    "expenses": ("platform_fees", "labour_cost", "purchases"),
    "void_count": ("void_amount",),
    "target": ("pursued_target",),
}
# Parts of the names of the metrics that a verb may mean.
_VERBS = {
    "refund": ("refund",),
    "void": ("void",),
    "discount": ("discount", "promotion", "revenue"),
    "earn": ("profit", "margin", "break_even", "expenses"),
    "attain": ("target", "revenue", "orders", "units"),
}


class Account:
    """What the queries hold, beside the words."""

    def __init__(self, tokens: Tokens, readings: list[Reading], context: Context) -> None:
        self.tokens, self.context = tokens, context
        self.words = [token for token in tokens if token.kind not in ("filler", "gap")]
        self.queries = tuple(each.query for each in readings if each.query)
        self.nodes = list(nodes(self.queries))

    def says(self, pattern: str) -> bool:
        return holds(self.tokens, pattern)

    def beside(self, token: Token, step: int) -> Tokens:
        """The word so many places on, if there is one."""
        at = self.words.index(token) + step
        return self.words[at : at + 1] if at >= 0 else []

    def after(self, token: Token) -> Tokens:
        return self.words[self.words.index(token) + 1 :]

    def has(self, *kinds: str) -> bool:
        return any(getattr(node, "kind", "") in kinds for node in self.nodes)

    def all(self, kind: type[Any]) -> list[Any]:
        return [node for node in self.nodes if isinstance(node, kind)]

    @cached_property
    def metrics(self) -> set[str]:
        """Those that are named, and those that they are made of."""
        waiting, known = self.all(str), set[str]()
        while waiting:
            if (name := waiting.pop()) not in known:
                known.add(name)
                waiting += found(self._describe(name).tree, str) if name in DECLARED else []
        return known | {each.column for each in self.all(Aggregate) + self.all(NumberFilter)}

    @cached_property
    def shown(self) -> set[str]:
        """The units of the table's figures."""
        return {self._describe(each).unit for query in self.queries for each in query.metrics}

    @cached_property
    def split_by(self) -> set[str]:
        """The dimensions whose members are told apart."""
        parts = (getattr(node, part, ()) for node in self.nodes for part in ("group_by", "over"))
        picked = (each.dimensions for each in self.all(Among))
        return {name for each in (*parts, *picked) for name in each} | {each.column for each in self.all(Aggregate)}

    @cached_property
    def numbers(self) -> list[float]:
        fields = ("value", "left", "right", "limit", "fraction", "size", "by")
        values = (getattr(node, field, None) for node in self.nodes for field in fields)
        return [abs(each) for each in values if isinstance(each, int | float)]

    @cached_property
    def compares(self) -> bool:
        return any(query.baseline or query.sides for query in self.queries) or self.has("window", "streak")

    @cached_property
    def rows(self) -> bool:
        return any(query.group_by for query in self.queries)

    def is_ratio(self) -> bool:
        figures = (each for query in self.queries for each in query.metrics)
        return any(self._describe(each).is_ratio for each in figures)

    def are_unlike(self, test: Threshold) -> bool:
        """Whether it holds a count against an amount of money."""
        sides = (each for each in (test.metric, test.value) if isinstance(each, str))
        return {self._describe(each).unit for each in sides} == {"count", "money"}

    def _describe(self, figure: Any) -> Any:
        return describe(figure, self.context.catalog.metrics)


Demand = Callable[[Account, Token], object]
_DEMANDS: list[tuple[str, Demand]] = []


def _of(pattern: str) -> Callable[[Demand], Demand]:
    def declare(demand: Demand) -> Demand:
        _DEMANDS.append((pattern, demand))
        return demand

    return declare


def refuse_lost_words(tokens: Tokens, readings: list[Reading], context: Context) -> None:
    """A named analysis has figures of its own, so only the plain queries are held to every word."""
    if any(not each.query or each.topic or each.intent not in _PLAIN for each in readings):
        return
    account = Account(tokens, readings, context)
    lost = [
        token
        for token in tokens
        for pattern, meets in _DEMANDS
        if matches(token, pattern) and not meets(account, token)
    ]
    if lost:
        raise DoubtError("not_followed", *lost)
    if any(_nonsense(account)):
        raise DoubtError("too_involved")


@_of("name")
def _filtered(account: Account, name: Token) -> object:
    members = {member for each in name.value for member in each.members}
    dimensions = {related for each in name.value for related in family(each.dimension)}
    for kept in account.all(Filter):
        if members.intersection(kept.values) or (kept.match == "contains" and kept.dimension in dimensions):
            return True
        if kept.dimension == "store" and name.value[0].dimension in ("city", "region"):
            return True
    # 光谷和其他店比 is a table of them all, and 算上外卖 takes a filter back.
    lifted = (account.says("other|all") and dimensions & account.split_by) or (
        name.value[0].dimension == "category" and "product" in {each.dimension for each in account.all(Filter)}
    )
    return lifted or account.says("including|and:plus") or "net_profit" in account.metrics


@_of("metric")
def _computed(account: Account, word: Token) -> object:
    own = DECLARED.get(word.value)
    if not own or word.value in account.metrics or not account.context.catalog.available(word.value):
        return True
    parts = set(found(own.tree, str))
    return (
        (parts and parts <= account.metrics)
        or not {*account.metrics}.isdisjoint(_STANDS_FOR.get(word.value, ()))
        or (word.value == "unit_price" and (account.says("share") or holds(account.beside(word, 1), "change")))
        or account.has("what_if")
        or (word.value == "items_per_order" and account.has("among") and account.has("share"))
        or (word.value == "orders" and "order" in account.split_by)
        or (word.value == "customers" and "member" in account.split_by)
        or account.split_by & {"ingredient", "supplier"}
        or any(each.dimension in ("ingredient", "supplier") for each in account.all(Filter))
        or (word.value == "trading_days" and "day" in account.split_by)
    )


@_of("number")
def _used(account: Account, number: Token) -> object:
    unit = next((each.value for each in account.beside(number, 1) if each.kind == "unit"), "")
    value = abs(number.value)
    if value <= 1 or any(isclose(value * scale, each) for each in account.numbers for scale in (1, 0.1, 0.01)):
        return True
    if "target_attainment" in account.metrics and any(isclose(abs(1 - each), value / 100) for each in account.numbers):
        return True
    # The rules check a count of names or days against the data, and scale the first number of 5到8万.
    return unit in ("things", "") or holds(account.beside(number, 2), "range")


@_of("most|top|bottom|fraction|place")
def _ranked(account: Account, _: Token) -> object:
    extremes = (each.statistic in ("max", "min") for each in account.all(Summary) + account.all(Aggregate))
    compared = account.says("which") and (account.rows or account.compares)
    return account.all(Ranking) or account.all(Rank) or any(extremes) or compared or account.context.rows


@_of("over|bound")
def _tested(account: Account, word: Token) -> object:
    return (
        account.has("threshold", "number", "among", "arithmetic")
        or account.compares
        or account.says("yes_no|negation")
        or not account.says("number|statistic")
        or not account.says("which|count|what|dimension")
        or holds(account.beside(word, 1), "period")
        or account.metrics & {"break_even", "target_attainment"}
    )


@_of("share")
def _shared(account: Account, _: Token) -> object:
    """A share that only ranks the members of an inner query is in no row."""
    tests = tuple(each.thresholds for each in account.nodes if hasattr(each, "thresholds"))
    visible = (tuple(query.metrics for query in account.queries), tests)
    return "percent" in account.shown or found(visible, Share) or found(visible, Arithmetic)


@_of("change")
def _part_of_a_change(account: Account, change: Token) -> object:
    """How much of the growth came from one store is not that store's growth."""
    before = account.tokens[: account.tokens.index(change)][-3:]
    return account.has("arithmetic") or not (
        holds(before, "filler:of") and holds(before, "ask|share") and not holds(before, "metric|loose")
    )


@_of("statistic|per")
def _averaged(account: Account, word: Token) -> object:
    if word.value == "median":
        return any(each.statistic == "median" for each in account.all(Summary) + account.all(Aggregate))
    if word.kind == "statistic" and holds(account.beside(word, 1), "dimension:store") and account.says("than|compare"):
        return any("store" in each.over for each in account.all(Summary))
    means = any(each.statistic in ("mean", "median") for each in account.all(Summary) + account.all(Aggregate))
    means = means or (word.text.lower() == "a day" and "day" in account.split_by and account.has("threshold"))
    per_unit = account.has("what_if", "total") or (word.kind == "per" and "order" in account.split_by)
    return (
        means
        or account.is_ratio()
        or account.has("arithmetic", "window")
        or per_unit
        or "break_even" in account.metrics
    )


@_of("total:running")
def _accumulated(account: Account, _: Token) -> object:
    return account.all(Window) or account.split_by.isdisjoint((*CALENDAR_DIMENSIONS, "hour"))


@_of("which|each")
def _split(account: Account, mark: Token) -> object:
    """哪家店 and 各门店 must have rows of their own in some table, or be what a figure is taken over."""
    nouns = [each for each in account.beside(mark, 1) if each.kind == "dimension"]
    if (
        not nouns
        or holds(account.beside(mark, 2), "dimension")
        or (dimension := nouns[0].value) in ("time", "order", "member", *TIME_DIMENSIONS)
    ):
        return True
    if mark.kind == "which" and account.has("rank"):
        return True
    if mark.kind == "which" and all(dimension in each.fixed for each in account.queries):
        return False
    if dimension == "store" and any("order" in each.group_by for each in account.queries):
        return True
    told_apart = not account.split_by.isdisjoint((*family(dimension), PART, "ingredient", "expense_type"))
    return told_apart or (mark.kind == "each" and (account.says("total") or account.is_ratio()))


@_of("measure:units")
def _in_units(account: Account, _: Token) -> object:
    return not account.shown <= {"money"} or account.metrics & {"units"} or account.has("what_if")


@_of("measure:money")
def _in_money(account: Account, _: Token) -> object:
    return "money" in account.shown or account.all(Ranking) or account.has("threshold")


@_of("count|measure:orders|measure:people|measure:times")
def _counted(account: Account, word: Token) -> object:
    """多少单 is answered by a count, and neither by an amount of money nor by a list of orders."""
    if word.kind != "count" and not holds(account.beside(word, -1), "ask|count"):
        return True
    if (
        word.value == "some"
        or (account.says("top|most|bottom") and not (word.kind == "count" and account.shown <= {"money"}))
        or (account.rows and holds(account.beside(word, 1), "dimension"))
    ):
        return True
    return not account.shown <= {"money"} and "order" not in account.queries[0].group_by


@_of("ask")
def _so_many_of_them(account: Account, word: Token) -> object:
    """…的会员有多少 is a count."""
    last = not account.beside(word, 1) or holds(account.beside(word, 1), "comma|stop")
    counts = last and holds(account.beside(word, -1), "dimension:member|dimension:product|dimension:store")
    return (
        not counts
        or account.says("metric|loose|verb:sell|verb:earn|verb:spend|measure")
        or account.shown != {"money"}
        or account.context.query
    )


@_of("exclude|negation")
def _left_out(account: Account, word: Token) -> object:
    last = not account.beside(word, 1) or holds(account.beside(word, 1), "comma|stop")
    return (
        any(getattr(node, "exclude", False) for node in account.nodes)
        or account.has("threshold", "arithmetic")
        or account.compares
        or (word.kind == "negation" and (last or account.says("yes_no|ask:long")))
        or any(
            each.kind == "period" and each.value.period.start > account.queries[0].period.end
            for each in account.beside(word, 1) + account.beside(word, -1)
        )
        or account.metrics & {"idle_days", "break_even", "gross_profit", "target_attainment"}
        or account.context.query
    )


@_of("than|compare")
def _compared(account: Account, word: Token) -> object:
    """相对营业额 divides by the second figure, which a table of both does not do."""
    tested = account.has("threshold", "arithmetic", "share", "rank", "what_if")
    ranked = word.kind == "than" and account.all(Ranking) and holds(account.after(word), "metric|loose")
    rival = [each for each in account.after(word) if not matches(each, "total|all")][:1]
    if word.kind == "than" and holds(rival, "name|metric|sales_of|hours") and not account.says("earlier"):
        alone = not (tested or account.rows or len(account.queries[0].metrics) > 1)
        if alone and sum(each.kind == "period" for each in account.words) < 2:
            return False  # It is set against that, and not against an earlier time.
    several = account.rows or sum(len(query.metrics) for query in account.queries) > 1
    return account.compares or tested or (several and (not ranked or account.says("name|other")))


@_of("filler:both")
def _in_both(account: Account, word: Token) -> object:
    following = account.tokens[account.tokens.index(word) + 1 :][:1]
    if holds(following, "name") and account.says("count"):
        return not account.rows or account.has("among")
    return not (holds(following, "period") and any(query.baseline for query in account.queries))


@_of("dimension")
def _named(account: Account, word: Token) -> object:
    """Stores and goods are often mentioned in passing, but any other noun has its place in the query."""
    if word.value in ("store", "product", "time", "order", "member", "ingredient", *TIME_DIMENSIONS):
        return word.value != "ingredient" or account.metrics & {"cost", "recipe_cost", "purchases"} or account.rows
    used = account.split_by | {name for each in account.all(Filter) for name in each.dimensions}
    return not used.isdisjoint((*family(word.value), "expense_type", PART)) or account.says("all|total|statistic")


@_of("apart")
def _apart(account: Account, _: Token) -> object:
    return account.rows or account.compares or sum(len(query.metrics) for query in account.queries) > 1


@_of("verb:refund|verb:void|verb:discount|verb:earn|verb:attain")
def _done(account: Account, verb: Token) -> object:
    narrows = verb.value in ("refund", "discount") and account.has("number")
    return narrows or any(stem in metric for metric in account.metrics for stem in _VERBS[verb.value])


def _nonsense(account: Account) -> Iterator[object]:
    """What no question asks for, and so only a wrong parse gives."""
    yield any(each.left == each.right and each.operator in "/-" for each in account.all(Arithmetic))
    yield any(isinstance(each.figure, Summary) and each.figure.over == each.over for each in account.all(Summary))
    yield any(isinstance(each.figure, Share) for each in account.all(Share))
    # A voided order has no sale.
    voided = found(tuple(account.all(Among)), Threshold)
    yield any(each.metric == "void_count" for each in voided) and any(
        each.dimensions == ("order",) for each in account.all(Among)
    )
    yield (
        "break_even" in account.metrics
        and any(query.baseline for query in account.queries)
        and not account.says("than|compare")
    )
    yield any(each.metric == each.value or account.are_unlike(each) for each in account.all(Threshold))
    # 有几笔，合计多少 asks for two figures.
    asks = [token for token in account.words if token.kind in ("ask", "count") and token.value not in ("how", "some")]
    yield len(asks) > sum(len(query.metrics) for query in account.queries) and not (account.rows or account.compares)
    for node in account.nodes:
        named = [each for each in getattr(node, "filters", ()) if isinstance(each, Filter)]
        named = [each for each in named if each.match == "equals" and not each.exclude]
        yield any(a.dimension == b.dimension and {*a.values}.isdisjoint(b.values) for a in named for b in named)
    for query in account.queries:
        picked = (each for each in query.filters if isinstance(each, Among) and each.dimensions == query.group_by)
        yield query.ranking and any(each.ranking and each.ranking.limit == 1 for each in picked)
        ranked = (each for each in query.filters if isinstance(each, Among) and each.ranking)
        yield any({*each.dimensions} <= query.fixed for each in ranked) and not account.context.query
        each_of_one = (
            mark.kind == "each" and noun.kind == "dimension" and noun.value in query.fixed & set(query.group_by)
            for mark, noun in pairwise(account.words)
        )
        # A name in front of all only narrows the question, as in a command: 北京店 各门店营收.
        yield any(each_of_one) and not (account.has("rank", "share", "total") or holds(account.words[:1], "name"))
