"""A noun, what picks its members, and the rest of the question, which is read once they are known."""

from dataclasses import replace

from storelens.answers.reading import Reading
from storelens.dates.period import Period
from storelens.metrics.dimensions import STORE_DIMENSIONS, TIME_DIMENSIONS
from storelens.metrics.query import Among, Condition, Query
from storelens.metrics.trees import rewritten
from storelens.understand.context import Context, DoubtError
from storelens.understand.discourse.clauses import is_a_place
from storelens.understand.lexing.tokens import Tokens, holds
from storelens.understand.steps import conjuncts
from storelens.understand.steps.picking import Predicate, predicates
from storelens.understand.steps.subjects import Subject
from storelens.understand.steps.words import (
    RANKING,
    Read,
    but,
    denial,
    groups_in,
    only,
    periods,
    word,
)
from storelens.understand.syntax.parser import is_english
from storelens.understand.times.dates import When


class Steps:
    def __init__(self, subject: Subject, context: Context, read: Read, *, eager: bool) -> None:
        self.subject, self.context, self.read, self.eager = subject, context, read, eager
        self.english = is_english([*subject.before, *subject.said, *subject.after])
        self.dimension, self.place = subject.dimension, subject.noun[-1]
        self.outer = [*subject.before, *subject.after]
        self.parts = self.split(subject.said)

    def split(self, said: Tokens) -> list[Tokens]:
        ends = [at for at, token in enumerate(said) if token.kind == "period_end"]
        stretches = [said[: ends[0]], said[ends[0] + 1 :]] if ends else [said]
        return [part for each in stretches for part in conjuncts.split(but(each, "stop"), english=self.english)]

    def predicates(self, parts: list[Tokens]) -> list[Predicate]:
        whole = conjuncts.completed(parts, self.context, english=self.english)
        return predicates(whole, self.dimension, self.subject.noun, self.context, self.read)

    def is_involved(self) -> bool:
        """The rules read a single predicate well enough, unless it denies more than a sale."""
        first = self.parts[0]
        if self.eager and not holds(first, RANKING):
            return True
        denied = denial(first) and holds(first, "verb:refund|verb:void|metric:refunds|top")
        return len(conjuncts.completed(self.parts, self.context, english=self.english)) > 1 or bool(denied)

    def lent(self, found: list[Predicate], rest: Tokens) -> Tokens:
        """The rest takes the period and the place of the members, unless it has its own."""
        held = next((each for each in found if not each.denied and each.period), None)
        dated = held or next((each for each in found if each.period), None)
        period = dated and dated.period
        if self.dimension == "member" and all(each.denied and not each.query.filters for each in found):
            period = self.context.all_time()
        lent = [] if periods(rest) or not period else [word("period", When(period), self.place)]
        places = [[token for token in each.tokens if is_a_place(token)] for each in found]
        shared = all([token.value for token in each] == [token.value for token in places[0]] for each in places)
        split = any(each.value in STORE_DIMENSIONS for each in only(groups_in(rest), "dimension"))
        if shared and places[0] and not (split or any(map(is_a_place, rest))):
            lent += [*map(replace, places[0]), *([word("total", "", self.place)] * (len(places[0]) > 1))]
        return lent

    def conditions(self, found: list[Predicate], period: Period | None, rest: Tokens) -> tuple[Condition, ...]:
        made = (each.condition(period) for each in found)
        if self.dimension == "order":  # An order is of one store and one day.
            placed = any(map(is_a_place, [*rest, *found[0].tokens])) if found else False
            made = (_unplaced(each) if placed and not each.ranking else each for each in made)
        bare = Among(dimensions=(self.dimension,))
        return tuple(each for each in made if each != bare or self.dimension == "member")

    def read_rest(self, tokens: Tokens, *, grouped: bool) -> list[Reading] | None:
        found = self.read(tokens)
        if any(each.topic or not each.query or each.intent not in ("query", "comparison", "trend") for each in found):
            return None
        if not grouped:
            return found
        return [each.replace(query=within_groups(each.query, self.dimension)) for each in found if each.query]


def _unplaced(picked: Among) -> Among:
    return picked.replace(filters=tuple(each for each in picked.filters if each.dimensions[0] not in STORE_DIMENSIONS))


def within_groups(query: Query, dimension: str) -> Query:
    """各店消费3次以上的会员 are those who came three times to that store."""
    groups = tuple(each for each in query.group_by if each != dimension)
    if not groups or dimension == "order":
        return query

    def widened(node: object) -> object:
        if not isinstance(node, Among) or node.dimensions != (dimension,):
            return node
        if node.period and not set(groups).isdisjoint(TIME_DIMENSIONS):
            raise DoubtError("too_involved")
        ranking = node.ranking.replace(within=groups[0]) if node.ranking else None
        return node.replace(dimensions=(*groups, dimension), ranking=ranking)

    return rewritten(query, widened)
