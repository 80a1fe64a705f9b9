"""Puts the members that a question picks into the rest of it, which is then read as a short question."""

from dataclasses import replace
from itertools import pairwise

from storelens.answers.reading import Reading
from storelens.dates.period import Period
from storelens.metrics.dimensions import STORE_DIMENSIONS, TIME_DIMENSIONS
from storelens.metrics.query import Among, Arithmetic, Condition, Figure, Query, Scoped, Share
from storelens.metrics.trees import rewritten
from storelens.understand.context import Context, DoubtError, family
from storelens.understand.discourse.clauses import is_a_place, merged, sort_of
from storelens.understand.lexing.tokens import Tokens, holds, matches
from storelens.understand.meaning.readings import counted
from storelens.understand.steps import conjuncts
from storelens.understand.steps.picking import Predicate, predicates
from storelens.understand.steps.subjects import Subject, subject_of
from storelens.understand.steps.words import (
    BREAK,
    FIGURE,
    PADDING,
    RANKING,
    TEST,
    Read,
    but,
    denial,
    is_a_predicate,
    is_goods,
    less,
    only,
    periods,
    says,
    word,
)
from storelens.understand.syntax.nouns import count_of
from storelens.understand.syntax.parser import is_english
from storelens.understand.syntax.phrases import BASE, Fig
from storelens.understand.times.dates import When

_NOT_IN_STEPS = "if|why|advice|improve|anomaly|knowledge:noun|how|cue:what_else|ungroup|afresh"
_OTHER_WORDS = {
    "member": "measure:people|loose:customers",
    "order": "measure:orders|loose:orders",
    "staff": "measure:people",
}


def in_steps(tokens: Tokens, context: Context, read: Read, *, eager: bool = False) -> list[Reading] | None:
    """None for a question that the rules read well enough whole, unless `eager`.

    `read` must know nothing of the question before.
    """
    if not (is_a_predicate(tokens) or holds(tokens, "retention")):
        return None
    english, tokens = is_english(tokens), [each for at in range(len(tokens)) for each in _spelled_out(tokens, at)]
    if holds(tokens, _NOT_IN_STEPS + "|modal" * eager) or not (subject := subject_of(tokens, english=english)):
        return None
    if (query := context.query) and not periods(tokens):
        if query.filters or holds(tokens, "it|follow"):
            return None
        subject = subject._replace(said=[word("period", When(query.period), tokens[0]), *subject.said])
    if not (rider := _rider(subject)):
        compared = holds(but(subject.after, "filler")[:1], "than|compare|and|over")
        return None if compared else _Steps(subject, context, read, eager=eager).readings()
    first = _Steps(subject._replace(after=less(subject.after, rider)), context, read, eager=True).readings()
    if not first:
        return None
    listed = any(each.query and subject.dimension in each.query.group_by for each in first[:1])
    each = [word("apart", "", rider[0])] if listed and not holds(rider, "total|statistic") else []
    scope = only(subject.before, "name|hours|sales_of|period")
    rest = subject._replace(before=scope, after=[*but(rider, "earlier|comma|and:"), *each])
    second = _Steps(rest, context, read, eager=True).figure()
    return merged(first, second) if second else None


def _spelled_out(tokens: Tokens, at: int) -> Tokens:
    """A retention is the share that came, and 销售额的多少 a share of the sales."""
    token = tokens[at]
    if token.kind == "retention":
        lost = [word("negation", "", token)] if token.value == "lost" else []
        return [*lost, word("verb", "come", token), word("share", "", token)]
    part = (
        at > 1
        and matches(token, "ask:")
        and matches(tokens[at - 1], "filler:de")
        and holds(tokens[at - 2 : at - 1], "metric")
    )
    return [word("share", "", token) if part else token]


def _rider(subject: Subject) -> Tokens:
    """A second question about the same members: 有多少，他们一共消费了多少."""
    after = subject.after
    for at in (at for at, token in enumerate(after) if matches(token, "comma|stop|and:")):
        asked = holds([*subject.before, *after[:at]], "ask|count|which|share")
        rider = after[at:]
        own = holds(rider, "it:plural|statistic|total|verb:take|verb:spend") and not _groups(rider)
        if asked and own and holds(rider, "ask|what|first") and not holds(rider, "share|than|compare|name"):
            return rider
    return []


class _Steps:
    def __init__(self, subject: Subject, context: Context, read: Read, *, eager: bool) -> None:
        self.subject, self.context, self.read, self.eager = subject, context, read, eager
        self.english = is_english([*subject.before, *subject.said, *subject.after])
        self.dimension, self.place = subject.dimension, subject.noun[-1]
        self.outer = [*subject.before, *subject.after]
        self.parts = self._split(subject.said)

    def readings(self) -> list[Reading] | None:
        outer, asking = self.outer, self._asking()
        if holds(outer, "than|compare") and holds(outer, "share|fast"):
            return None
        if holds(outer, "share") or (holds(outer, "fast") and not holds(outer, "change|more")):
            return self._share()
        if not (asking or not but(outer, f"{PADDING}|what|total|period|name:|apart:items")):
            return self._figure()
        groups = _groups(less(outer, asking))
        more = less(outer, [*asking, *groups])
        if self.dimension == "order":
            scope = [each for each in self.subject.before if matches(each, "name|hours|sales_of|period")]
            more = less(more, scope)
        elif is_a_predicate(less(self.subject.before, asking)):
            return None
        if not is_a_predicate(more):
            if but(more, f"{PADDING}|what|total|apart|period") or not self._is_involved():
                return None
            self.parts[0] = [*self.parts[0], *([] if any(map(periods, self.parts)) else periods(more))]
            more = []
        found = self._predicates([*self.parts, *(self._split(but(more, BREAK)) if more else [])])
        if self.dimension == "order":
            return self._orders(found, [*scope, *groups], count=holds(asking, "count|ask"))
        return self._members(found, groups, count=holds(asking, "count|ask"), among=bool(more))

    def _orders(self, found: list[Predicate], scope: Tokens, *, count: bool) -> list[Reading] | None:
        if any(each.query.ranking or each.query.baseline for each in found):
            return None
        lent = self._lent(found, scope)
        kept = word("among", self._conditions(found, _period_of([*lent, *scope]), scope), self.place)
        listed = [word("which", "", self.place), word("dimension", "order", self.place)]
        figure = [word("metric", "orders", self.place)] if count else [*listed, word("order_value", "", self.place)]
        return self._read([kept, *lent, *scope, *figure], grouped=False)

    def _split(self, said: Tokens) -> list[Tokens]:
        ends = [at for at, token in enumerate(said) if token.kind == "period_end"]
        stretches = [said[: ends[0]], said[ends[0] + 1 :]] if ends else [said]
        return [part for each in stretches for part in conjuncts.split(but(each, "stop"), english=self.english)]

    def _predicates(self, parts: list[Tokens]) -> list[Predicate]:
        whole = conjuncts.completed(parts, self.context, english=self.english)
        return predicates(whole, self.dimension, self.subject.noun, self.context, self.read)

    def _is_involved(self) -> bool:
        """The rules read a single predicate well enough, unless it denies more than a sale."""
        first = self.parts[0]
        if self.eager and not holds(first, RANKING):
            return True
        denied = denial(first) and holds(first, "verb:refund|verb:void|metric:refunds|top")
        return len(conjuncts.completed(self.parts, self.context, english=self.english)) > 1 or bool(denied)

    def _asking(self) -> Tokens:
        """The words that ask which of the members themselves, or how many: 有几个, 哪些, "how many of"."""
        words = but(self.outer, "filler")
        for at, token in enumerate(words):
            following = [each for each in words[at + 1 : at + 3] if matches(each, "many|dimension|measure|loose")]
            following = following[: 1 + holds(following[:1], "many")]
            nouns = but(following, "many")
            same = not nouns or _names(nouns, self.dimension)
            of_a_figure = holds(self.outer, FIGURE) and not (nouns or holds(self.outer, TEST))
            sold = holds(words[at - 1 : at], "verb") and self.dimension not in ("member", "order")
            if token.kind == "which" and same and (token.value != "who" or self.dimension in ("member", "staff")):
                return [token, *following]
            counts = token.kind == "count" or nouns or not holds(words[:at], "verb|metric|loose|statistic|per")
            if matches(token, "count|ask:") and same and counts and not (of_a_figure or sold):
                return [token, *following]
        return []

    def _members(self, found: list[Predicate], groups: Tokens, *, count: bool, among: bool) -> list[Reading]:
        """The rows come from one predicate, and the others narrow them."""
        held = [each for each in found if not each.denied]
        last = found[-1] if among and found[-1].query.ranking and not found[-1].denied else None
        main = last or max(held, key=_weight, default=None)
        query, period = (main.query, main.period) if main else (found[0].query, found[0].period)
        if not main and found[0].is_a_deed and not query.filters_but(*STORE_DIMENSIONS):
            period = self.context.all_time()  # Those who stayed away are looked for among all that ever came.
            query = query.replace(period=period)
        metrics = list(query.metrics)
        if main and main.is_a_deed:
            metrics = ["revenue"]
        if not main:
            query, main = query.replace(filters=query.filters_on(*STORE_DIMENSIONS), thresholds=(), ranking=None), None
        elif query.ranking and not last:
            query, main = query.replace(ranking=None, thresholds=()), None
        own = query.filters
        for each in found:
            if each is main:
                continue
            alike = each.period in (period, None) and each.query.filters == own and not each.denied
            if each.query.baseline and not (alike and each.query.baseline == query.baseline):
                raise DoubtError("one_at_a_time", *each.tokens)
            metrics += each.query.metrics if alike and not each.is_a_deed else ()
            if alike and not each.query.ranking:
                query = query.replace(thresholds=(*query.thresholds, *each.query.thresholds))
            else:
                query = query.replace(filters=(*query.filters, each.condition(period)))
        split = tuple(str(each.value) for each in only(groups, "dimension"))
        if split and (any(each.query.ranking for each in found) or holds(groups, "which")):
            raise DoubtError("one_at_a_time", *groups)
        query = query.replace(metrics=tuple(dict.fromkeys(metrics)), group_by=(*split, self.dimension))
        query = _within_groups(query, self.dimension)
        return [Reading(intent="query", query=each) for each in (counted(query, self.dimension) if count else [query])]

    def _share(self) -> list[Reading] | None:
        """Of the members that the first predicates pick, the part that the later ones do."""
        outer, parts = self.outer, self.parts
        words = but(outer, "filler")
        asking = [b for a, b in pairwise(words) if matches(a, "ask|count|share") and _names([b], self.dimension)]
        asking = [each for each in asking if not holds(words[words.index(each) + 1 :][:1], FIGURE)]
        asking += only(outer, "share|fast|ask|count|what")
        shaping = [*_groups(outer), *only(outer, "most|sort|top|bottom|all|total|dimension:store|apart")]
        more = less(self.subject.after, [*asking, *shaping])
        named = any(token.kind == "name" and not is_a_place(token) for token in more)
        figured = holds(outer, FIGURE) and not (says(more, "buying") and not holds(outer, "metric"))
        more = but(more, "and:plus")
        of = next((each.start for each in self.subject.after if matches(each, "share:of")), None)
        wholes = [each for each in more if of is not None and each.start > of and is_goods(each)]
        if (
            self.dimension != "member"
            and holds(self.subject.after[:1], "filler:in")
            and holds(more, "dimension:member|sales_of")
        ):
            return self.figure()
        if holds(more, "sales_of") or holds([*self.subject.said, *more], "verb:void|verb:refund|verb:lose"):
            return None
        if wholes and self.dimension == "order" and holds(more, "loose:orders|measure:orders"):  # 占牛肉面订单的多少
            parts, whole = [[word("including", "", wholes[0]), *wholes], *parts], 1
        elif (is_a_predicate(more) and not figured) or (named and self.dimension == "order" and not figured):
            later = self._split([word("including", "", more[0])] * named + but(more, BREAK))
            parts, whole = [*parts, *later], len(parts)
        elif named:
            return self._figure()
        else:
            unlinked = [at for at, part in enumerate(parts) if at and not conjuncts.is_a_link(part[0])]
            more, whole = [], unlinked[-1] if unlinked and self.english else 0
        found = self._predicates(parts)
        whole = len(self._predicates(parts[:whole])) if whole else 0
        rest = less(outer, [*asking, *more])
        if holds(rest, "each:by") and holds(rest, "sort") and not _groups(rest):
            return None
        base: Figure = BASE if figured else count_of(self.dimension, ())
        if not figured and self.dimension not in ("member", "order") and not (whole or holds(asking, "count")):
            base = BASE
        lent = self._lent(found, rest)
        period = _period_of([*lent, *rest])
        kept, part = (self._conditions(each, period, rest) for each in (found[:whole], found[whole:]))
        if not part or Among(dimensions=(self.dimension,)) in part or any(each.query.baseline for each in found):
            return None
        rest = [word("sales_of", "members", each) if matches(each, "dimension:member") else each for each in rest]
        if whole or holds(rest, "sales_of"):
            scoped = Scoped(figure=base, filters=part)
            figures: tuple[Figure, ...] = (Arithmetic(operator="/", left=scoped, right=base), scoped, base)
        else:
            figures, kept = (Share(figure=base, over=(self.dimension,)), base), part
        named_figure = [word("metric", "revenue", self.place)] * (base == BASE and not holds(rest, "metric|measure"))
        rest = but(rest, "all|total|verb:take|verb:spend|loose:revenue") if not holds(rest, "which|each") else rest
        rest = [each for each in rest if not (matches(each, "dimension:store") and each not in _groups(outer))]
        ranks = only(rest, "most|sort|top|bottom")
        figure = word("fig", Fig(figures), self.place)
        ordered = [*ranks, figure] if self.english else [figure, *ranks]
        if _groups(rest) and all(each.query.ranking for each in found) and not ranks:  # The best of each
            rest += [word("each", "", self.place), word("dimension", self.dimension, self.place)]
        own = [*only(rest, FIGURE), *named_figure]
        question = [*lent, *less(rest, [*ranks, *own]), *ordered, *([word("and", "", self.place), *own] if own else [])]
        return self._read([word("among", kept, self.place), *question], grouped=True)

    def _figure(self) -> list[Reading] | None:
        """The rest is a question of its own about their sales."""
        return self.figure() if self._asks_more(ranked=holds(self.subject.said, RANKING)) else None

    def figure(self) -> list[Reading] | None:
        outer, ranked = self.outer, holds(self.subject.said, RANKING)
        if self.dimension in TIME_DIMENSIONS and not holds(self.subject.said, TEST):
            return None
        if not ranked:
            self.parts[0] = [*filter(is_a_place, self.subject.before), *self.parts[0]]
        found = self._predicates(self.parts)
        if any(each.query.baseline for each in found):
            return None
        lent = self._lent(found, outer)
        if self.dimension not in ("member", "order") and not holds(outer, "metric|loose|total:whole"):
            sorts = set(map(sort_of, outer))
            names = (each for each in self.subject.said if each.kind == "name" and not is_a_place(each))
            lent += [each for each in names if sort_of(each) not in sorts and sort_of(each) != family(self.dimension)]
        measure = next((each.query.ranking.metric for each in found if each.query.ranking), None)
        if holds(outer, "sort:standing") and isinstance(measure, str) and not holds(outer, FIGURE):
            lent += [word("metric", measure, self.place), word("each", "", self.place), *self.subject.noun[-1:]]
        kept = self._conditions(found, _period_of([*lent, *outer]), outer)
        rest = [each for each in but(outer, "it:person|it:plural|it:among|comma|range") if each.text != "那"]
        rest = [each for each in rest if not (matches(each, "each:") and not _groups(rest))]
        if self.dimension == "member":
            lent += [word("sales_of", "members", self.place)] * holds(rest, "verb:spend|verb:come|statistic|per")
        elif self.dimension == "order" and holds(rest, "statistic") and not holds(rest, "per|each|metric"):
            rest = [*rest, word("per", "order", self.place)]
        apart = holds(outer, "apart|each:") and not _groups(outer) and not holds(outer, "which|what|most")
        one = ranked and all(each.query.ranking and each.query.ranking.limit == 1 for each in found)
        if apart or (
            one
            and not periods(outer)
            and not any(map(is_a_place, outer))
            and not holds(outer, f"which|each|{RANKING}|share|sort|dimension")
            and self.dimension != "order"
        ):
            lent += [word("each", "", self.place), word("dimension", self.dimension, self.place)]
        return self._read([word("among", kept, self.place), *lent, *rest], grouped=bool(_groups(self.subject.before)))

    def _asks_more(self, *, ranked: bool) -> bool:
        """Whether the rest is a question, and one that the rules could take for part of the noun's own."""
        before, after = but(self.subject.before, "filler:"), self.subject.after
        if ranked and (_groups(self.subject.before) or self.dimension == "order"):
            return False  # The best of each
        if self.english and ranked:
            led = holds(before[-1:], "filler:at|filler:of")
            owns = bool(after) and holds(after[:2], "it:person|range|comma") and holds(after, RANKING)
            verb = but(after, "filler|period")[:1]
            acts = holds(before, "what|ask|count|which") and holds(verb, "verb|loose:orders|sort")
            if not (led or owns or acts) or holds(before, "and|change"):
                return False
        outer = [each for at, each in enumerate(self.outer) if not holds(self.outer[at - 1 : at], "each:by")]
        if not holds(outer, f"ask|count|{FIGURE}|loose|verb|dimension|share|busy|sort:standing") or holds(
            outer, "change|more"
        ):
            return False
        if not but(outer, f"{PADDING}|which|dimension|apart"):
            return False  # 分别是哪家店
        shaped = holds(outer, f"{RANKING}|sort|period|name|hours|trend|than") or _groups(self.outer)
        if ranked:
            return bool(shaped) or (holds(self.subject.said, "busy") and holds(outer, "metric"))
        averaged = self.dimension == "member" and holds(outer, "statistic|per|verb:spend|metric:member_spend")
        return self._is_involved() or averaged or (bool(shaped) and (self.dimension != "order" or holds(outer, "most")))

    def _lent(self, found: list[Predicate], rest: Tokens) -> Tokens:
        """The rest takes the period and the place of the members, unless it has its own."""
        held = next((each for each in found if not each.denied and each.period), None)
        dated = held or next((each for each in found if each.period), None)
        period = dated and dated.period
        if self.dimension == "member" and all(each.denied and not each.query.filters for each in found):
            period = self.context.all_time()
        lent = [] if periods(rest) or not period else [word("period", When(period), self.place)]
        places = [[token for token in each.tokens if is_a_place(token)] for each in found]
        shared = all([token.value for token in each] == [token.value for token in places[0]] for each in places)
        split = any(each.value in STORE_DIMENSIONS for each in only(_groups(rest), "dimension"))
        if shared and places[0] and not (split or any(map(is_a_place, rest))):
            lent += [*map(replace, places[0]), *([word("total", "", self.place)] * (len(places[0]) > 1))]
        return lent

    def _conditions(self, found: list[Predicate], period: Period | None, rest: Tokens) -> tuple[Condition, ...]:
        made = (each.condition(period) for each in found)
        if self.dimension == "order":  # An order is of one store and one day.
            placed = any(map(is_a_place, [*rest, *found[0].tokens])) if found else False
            made = (_unplaced(each) if placed and not each.ranking else each for each in made)
        bare = Among(dimensions=(self.dimension,))
        return tuple(each for each in made if each != bare or self.dimension == "member")

    def _read(self, tokens: Tokens, *, grouped: bool) -> list[Reading] | None:
        found = self.read(tokens)
        if any(each.topic or not each.query or each.intent not in ("query", "comparison", "trend") for each in found):
            return None
        if not grouped:
            return found
        return [each.replace(query=_within_groups(each.query, self.dimension)) for each in found if each.query]


def _weight(predicate: Predicate) -> tuple[bool, ...]:
    query = predicate.query
    return bool(query.baseline), bool(query.thresholds), bool(query.ranking)


def _names(tokens: Tokens, dimension: str) -> bool:
    """Whether the noun is another word for members of the dimension."""
    return holds(tokens[:1], f"dimension:{dimension}|{_OTHER_WORDS.get(dimension, '')}")


def _groups(tokens: Tokens) -> Tokens:
    """各店 and 哪家店"""
    words = but(tokens, "filler|many")
    pairs = (pair for pair in pairwise(words) if matches(pair[0], "each|which") and pair[1].kind == "dimension")
    return [token for pair in pairs for token in pair]


def _period_of(tokens: Tokens) -> Period | None:
    dates = only(periods(tokens), "period")
    period: Period | None = dates[0].value.period if len(dates) == 1 else None
    return period


def _unplaced(picked: Among) -> Among:
    return picked.replace(filters=tuple(each for each in picked.filters if each.dimensions[0] not in STORE_DIMENSIONS))


def _within_groups(query: Query, dimension: str) -> Query:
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
