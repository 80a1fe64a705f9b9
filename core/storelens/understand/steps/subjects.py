"""Finds the noun whose members a question picks, the words that pick them, and the rest of the question."""

from typing import NamedTuple

from storelens.understand.discourse.clauses import is_a_place
from storelens.understand.lexing.tokens import Token, Tokens, holds, matches
from storelens.understand.steps.words import (
    BREAK,
    FIGURE,
    RANKING,
    but,
    denial,
    is_a_period,
    is_a_predicate,
    is_goods,
    is_listed,
    less,
    only,
    periods,
    says,
    word,
)

_SIZE = "number|unit|filler:goods|filler:single|it|follow:particle|count:some|many"
# What may stand before an English noun, within its phrase.
_EPITHET = f"{RANKING}|number|unit|verb:sell|metric|loose:revenue|busy|cue:size|many|period|name|sales_of"


class Subject(NamedTuple):
    dimension: str
    noun: Tokens
    said: Tokens
    before: Tokens
    after: Tokens


def subject_of(tokens: Tokens, *, english: bool) -> Subject | None:
    if (
        english
        and says(tokens[:4], "any_goods")
        and holds(tokens, "verb:sell")
        and denial(tokens)
        and not holds(tokens, "dimension")
    ):
        at = next(at for at, token in enumerate(tokens) if is_listed(token, "any_goods"))
        noun = [word("dimension", "product", tokens[at])]
        return Subject("product", noun, tokens[at + 1 :], [word("which", "", tokens[at])], [])
    for at, token in enumerate(tokens):
        if (dimension := _dimension_of(token)) and (
            found := _english(tokens, at, dimension) if english else _chinese(tokens, at, dimension)
        ):
            return None if holds(found.said[:-1], "stop") else _of_orders(found, token, english=english)
    return None


def _of_orders(found: Subject, noun: Token, *, english: bool) -> Subject | None:
    """点牛肉面的客人 are orders. A channel or a cashier before the predicate is the scope: 外卖低于30块的单."""
    outer = [*found.before, *found.after]
    if matches(noun, "measure:people") and any(map(is_goods, found.said)) and not periods(outer):
        if holds(outer, "what|which") and not holds(outer, "share"):
            return None
        of_members = holds([*outer, *found.said], "unit:times|dimension:member")
        if holds(outer, "share|fast|per:order|statistic") and not of_members:
            found = found._replace(dimension="order", noun=[word("dimension", "order", noun)])
    if found.dimension != "order" or holds(found.said, RANKING):
        return found
    first = next((at for at, each in enumerate(found.said) if is_a_predicate([each]) or is_goods(each)), 0)
    scope = [each for each in found.said[:first] if matches(each, "name|hours|sales_of|period")]
    if english:  # Orders over 200 at Xuhui last month
        scope += [each for each in found.said[first:] if _is_scope(each)]
    elif says(found.said[:first], "having"):
        scope = list(filter(_is_scope, scope))
    return found._replace(said=less(found.said, scope), before=[*found.before, *scope])


def _dimension_of(token: Token) -> str:
    if token.kind == "dimension":
        return "" if token.value in ("time", "year", "expense_type") else str(token.value)
    if matches(token, "loose:orders|measure:orders"):
        return "order"
    if matches(token, "measure:people|loose:customers|sales_of:new|sales_of:returning"):
        return "member"
    if token.kind == "name" and token.value[0].dimension == "category":
        return "product"
    return "product" if matches(token, "filler:goods") else ""


def _head(token: Token, dimension: str) -> tuple[Tokens, Tokens]:
    """The noun, and what it says beside: 小吃 are products of that category, and 新会员 members who are new."""
    return [word("dimension", dimension, token)], [token] if matches(token, "name|sales_of") else []


def _chinese(tokens: Tokens, at: int, dimension: str) -> Subject | None:
    """…的(那三个)会员, 10月的新会员, or 哪些会员…"""
    start = at
    while start and matches(tokens[start - 1], _SIZE):
        start -= 1
    noun, own = _head(tokens[at], dimension)
    noun = [*only(tokens[start:at], "number|unit|many"), *noun]
    lead, after = tokens[:start], tokens[at + 1 :]
    if holds(after[:1], "dimension|name") and matches(tokens[at], "filler|name|sales_of|dimension:product"):
        return None  # That is the noun.
    if holds(lead[-1:], "which|count|ask") and tokens[at].kind != "name":
        if is_a_predicate(lead):
            return None
        said, after = _until_the_question(after)
        scope = [each for each in lead if is_a_period(each) or is_a_place(each)]
        found = Subject(dimension, noun, [*scope, *own, *said], less(lead, scope), after)
        return found if is_a_predicate(said) else None
    before = _questions_in(lead)
    said = less(lead, before)
    by = but(after, "filler|comma|gap")[:2]
    if holds(said, RANKING) and holds(by[:1], "each:by") and holds(by[1:], f"{FIGURE}|loose"):  # （按金额）
        said, after = [*said, *by], less(after, by)
    joined = (
        bool(lead)
        and not holds(lead[-1:], "other")
        and (lead[-1].text.endswith("的") or (start < at and holds(lead[-1:], RANKING)))
    )
    if joined and is_a_predicate(said) and (tokens[at].kind != "name" or holds(said, RANKING)):
        return Subject(dimension, noun, [*said, *own], before, after)
    if dimension == "member" and periods(said) and not is_a_predicate(said) and _comes_back(after):
        return Subject(dimension, noun, [*said, *own, word("verb", "come", tokens[at])], before, after)
    return None


def _comes_back(after: Tokens) -> bool:
    later = bool(periods(after)) or holds(after[:1], "filler:in") or any(is_listed(token, "later") for token in after)
    return (
        later
        and not holds(after, "than|change")
        and is_a_predicate(after)
        and holds(after, "ask|count|which|share|fast")
    )


def _questions_in(lead: Tokens) -> Tokens:
    """各店 and 哪家店 before the noun ask about something else, as does a whole clause that says nothing of it."""
    marks = [at for at, token in enumerate(lead) if matches(token, "each:|which")]
    asking = [token for at in marks for token in [lead[at], *only(lead[at + 1 : at + 3], "many|dimension")]]
    asked = max((at for at, token in enumerate(lead) if matches(token, "ask|count|share")), default=-1)
    return [token for at, token in enumerate(lead) if token in asking or (at <= asked and not _is_scope(token))]


def _is_scope(token: Token) -> bool:
    return is_a_period(token) or is_a_place(token)


def _until_the_question(tokens: Tokens) -> tuple[Tokens, Tokens]:
    """The predicates end before the first clause that asks something more."""
    for at, token in enumerate(tokens):
        if matches(token, f"{BREAK}|and:") and holds(tokens[at:], "ask|count|what|each|which:|apart"):
            clause = tokens[at + 1 :]
            end = next((end for end, each in enumerate(clause) if matches(each, f"{BREAK}|and:")), len(clause))
            if holds(clause[:end], "ask|count|what|each|which:|apart") or matches(token, "stop"):
                return tokens[:at], tokens[at:]
    return tokens, []


def _english(tokens: Tokens, at: int, dimension: str) -> Subject | None:
    """Last month's three best dishes by sales, the members who…, or which stores…"""
    start = at
    while start and (matches(tokens[start - 1], _EPITHET) or tokens[start - 1].text.lower() in ("'s", "’s")):
        start -= 1
    noun, own = _head(tokens[at], dimension)
    size = only(tokens[start:at], "number|unit|many")
    epithets, before, rest = less(tokens[start:at], size), tokens[:start], tokens[at + 1 :]
    noun = [*size, *noun]
    if holds(rest[:1], "dimension|loose|metric|measure") or holds(before[-1:], "each|per"):
        return None
    relative = bool(rest) and (matches(rest[0], "which:who|filler:with") or is_listed(rest[0], "relative"))
    if holds(epithets, RANKING) and not relative:
        if holds(epithets[-1:], "most:high|most:low") and not holds(epithets, "cue:size|busy") and not size:
            return None  # The most orders
        end = _end_of_a_ranking(rest)
        return Subject(dimension, noun, [*epithets, *own, *rest[:end]], before, rest[end:])
    if tokens[at].kind == "name" or holds(epithets, RANKING):
        return None
    if holds(rest, "share") and holds(rest[: rest.index(only(rest, "share")[0])], RANKING):
        return None  # In "the cashier with the highest share of orders that…", the orders are picked.
    said, after = _english_predicates(before, rest, relative=relative)
    asked = holds(but(before, "filler")[-1:], "which|count|share|what|ask")
    if not (is_a_predicate(said) and (asked or relative or holds(rest[:1], "over|between|including|exclude"))):
        return None
    first = next(at for at, each in enumerate(said) if is_a_predicate(said[: at + 1]))
    if dimension == "member" and periods(said[:first]) and periods(said[first:]):  # Members from October
        epithets, said = [*epithets, *said[:first]], said[first:]
    if dimension == "member" and periods(epithets) and periods(said):
        epithets = [*epithets, word("verb", "come", tokens[at]), word("period_end", "", tokens[at])]
    elif dimension == "order" and any(map(is_goods, epithets)):
        goods = [word("including", "", tokens[at]), *filter(is_goods, epithets), word("period_end", "", tokens[at])]
        epithets = [*less(epithets, goods), *goods]
    return Subject(dimension, noun, [*epithets, *own, *said], before, after)


def _english_predicates(before: Tokens, rest: Tokens, *, relative: bool) -> tuple[Tokens, Tokens]:
    """What follows the noun, parted into what is said of it and the rest of the question."""
    said, after = _until_the_question(rest)
    if not holds(before, "ask|count|which|what|share") and (ends := only(said, "comma")):
        said, after = rest[: rest.index(ends[0])], rest[rest.index(ends[0]) :]
    spends = [each for each in only(said, "verb:spend|verb:take") if is_a_predicate(said[: said.index(each)])]
    if relative and spends and holds(before, "what|ask") and not holds(before, f"{FIGURE}|share"):
        said, after = rest[: rest.index(spends[-1])], rest[rest.index(spends[-1]) :]  # What did those who… spend?
    return said, after


def _end_of_a_ranking(rest: Tokens) -> int:
    """After "top ten members" may come "by spend", "at Xuhui" and "from Q2"."""
    end = 0
    for at, token in enumerate(rest):
        by = at and matches(rest[at - 1], "each:by") and matches(token, f"{FIGURE}|loose|measure")
        if by or matches(token, "period|ever|name"):
            end = at + 1
        elif not (matches(token, "each:by|filler:at|filler:of") or token.text.lower() == "the"):
            break
    return end
