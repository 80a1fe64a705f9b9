"""Cuts what is said of a noun into predicates, each whole in itself: 9月来过 | 但10月没来."""

from dataclasses import replace
from itertools import groupby, pairwise

from storelens.understand.context import Context, DoubtError
from storelens.understand.discourse.clauses import is_a_place, sort_of
from storelens.understand.lexing.names import Name
from storelens.understand.lexing.tokens import Token, Tokens, holds, matches
from storelens.understand.steps.words import (
    BREAK,
    FIGURE,
    RANKING,
    TEST,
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

_VERB = "verb:sell|verb:come|verb:join|verb:refund|verb:spend|verb:lose|verb:earn|verb:attain|verb:miss|including"
_GOVERNS = "than|compare|over|and|range|until|each:by|between"


def split(tokens: Tokens, *, english: bool) -> list[Tokens]:
    """A link stays at the head of the predicate that it brings in."""
    parts: list[Tokens] = [[]]
    for at, token in enumerate(tokens):
        opens = is_a_predicate(parts[-1]) and token.start >= parts[-1][-1].end
        if opens and _begins_another(parts[-1], tokens[at:], english=english):
            parts.append([])
        parts[-1].append(token)
    return parts


def is_a_link(token: Token) -> bool:
    return matches(token, "and:|comma") or is_listed(token, "continuing") or token.text.lower().startswith("but ")


def _begins_another(done: Tokens, rest: Tokens, *, english: bool) -> bool:
    token, last, ahead = rest[0], but(done, "filler")[-1:], but(rest[1:], f"filler|and:still|{BREAK}")
    if not last or holds(last, _GOVERNS):
        return False
    if is_a_link(token):
        in_a_list = bool(ahead) and token.kind == "and" and sort_of(ahead[0]) == sort_of(last[0])
        in_a_list = in_a_list and not (english and holds(ahead[:1], _VERB)) and not denial(ahead[:2])
        of_one_figure = holds(ahead[:1], "over|number") and not (denial(rest) or holds(ahead, FIGURE))
        return is_a_predicate(rest) and not (of_one_figure or (in_a_list and (english or token.text != "、")))
    if denial(rest[:2]) is token:
        return not holds(last, "unit|bound|dimension") or holds(done, "verb|metric|loose")
    if english and is_listed(token, "relative"):
        return bool(ahead) and is_a_place(ahead[0])
    if english:
        whole = holds(last, "period|name|unit|number|bound|measure:times|verb:refund")
        had = is_listed(token, "having") or is_listed(token, "being") or matches(token, "follow:again")
        return whole and (matches(token, _VERB) or (had and holds(ahead[:1], "name|sales_of|verb:refund")))
    if is_a_period(token) or is_a_place(token):
        return is_a_predicate(rest[1:]) and not holds(ahead[:1], "more|change|range")
    return is_listed(token, "again") and any(map(is_goods, done)) and any(map(is_goods, rest))


def completed(parts: list[Tokens], context: Context, *, english: bool) -> list[Tokens]:
    """Each predicate with what it leaves unsaid, and one for each item of a list that it holds for."""
    whole: list[Tokens] = []
    for part in parts:
        own = [token for at, token in enumerate(part) if not (whole and at == 0 and matches(token, "and|comma"))]
        whole += _for_each_item(_borrowing(own, whole[-1]) if whole else own, context)
    afterwards = holds(but(parts[-1], "filler")[-2:-1], "comma")
    if (english or afterwards) and sum(bool(periods(part)) for part in parts) == 1 and not says(parts[-1], "lately"):
        last = periods(whole[-1]) if not denial(whole[-1]) or holds(parts[-1], "name") else []
        whole = [part if periods(part) else [*part, *last] for part in whole]
    return whole


def _borrowing(own: Tokens, before: Tokens) -> Tokens:
    """After 徐汇店排前五, 西湖店没有 is no place among the five either; after 买过月饼, 又买 is of the same."""
    lent = [] if any(map(is_a_place, own)) else [token for token in before if is_a_place(token)]
    named = any(token.kind == "name" and not is_a_place(token) for token in own)
    verb = holds(own, f"{TEST}|{FIGURE}|verb") or says(own, "buying") or says(own, "coming")
    if not (verb or named) and not holds(own, "verb|loose"):
        scope = [*periods(before), *filter(is_a_place, before), *filter(None, [denial(before)])]
        lent += less(but(before, "and|comma|filler|only|most:" + "|exclude" * bool(denial(before))), scope)
    elif holds(own, TEST) and not holds(own, f"{FIGURE}|verb|measure|loose") and holds(before, TEST):
        if holds(own, RANKING) and not (periods(own) or any(map(is_a_place, own))):
            raise DoubtError("not_followed", *own)  # It only gives the length of the list.
        lent += only(before, f"{FIGURE}|verb:sell|loose")
    if verb and not named and (holds(own, "verb:sell") or says(own, "eating")) and not says(own, "anything"):
        lent += [token for token in before if is_goods(token) and not denial(before)]
    if holds(own, "verb:attain|verb:miss"):
        own = but(own, "it")
    return [*map(replace, dict.fromkeys(lent)), *own]


def _for_each_item(part: Tokens, context: Context) -> list[Tokens]:
    """9月和10月都进前五 holds for each month, and 点了A和B for each dish."""
    words = but(part, "filler")
    # "Bought in September and in October" is in both.
    repeated = any(matches(a, "and:") and matches(b, "filler:at") for a, b in pairwise(part))
    marked = holds(part, "filler:all|filler:both") or repeated
    stores = [token for token in words if matches(token, "dimension:store")]
    if (
        holds(part, RANKING)
        and stores
        and (holds(part, "filler:all") or holds(part, "all"))
        and not holds(part, "total")
    ):
        gone = [token for token in words[: words.index(stores[0]) + 1][-4:] if matches(token, "all|each|number|unit")]
        rest = less(but(part, "filler:all"), [*gone, stores[0]])
        return [[word("name", (Name("store", (each,)),), stores[0]), *rest] for each in context.members("store")]
    for _, run in groupby(range(1, len(words) - 1, 1), lambda at: _listed_sort(words, at)):
        if not (links := [at for at in run if matches(words[at], "and:")]) or not _listed_sort(words, links[0]):
            continue
        items = [words[links[0] - 1], *(words[at + 1] for at in links)]
        if marked or (is_goods(items[0]) and not denial(part) and not holds(part, f"only|{TEST}")):
            gone = [*(words[at] for at in links), *only(part, "filler:all|filler:both")]
            return [less(part, [*gone, *less(items, [item])]) for item in items]
    return [part]


def _listed_sort(words: Tokens, at: int) -> object:
    """Of the list that a word is a link or an inner item of."""
    if matches(words[at], "and:"):
        alike = sort_of(words[at - 1]) == sort_of(words[at + 1]) and matches(words[at + 1], "name|period|metric")
        return sort_of(words[at + 1]) if alike else None
    between = matches(words[at - 1], "and:") and matches(words[at + 1], "and:")
    return sort_of(words[at]) if between else None
