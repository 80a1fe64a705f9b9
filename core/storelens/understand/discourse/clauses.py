"""Telling two questions from one."""

from dataclasses import replace
from itertools import dropwhile, groupby, takewhile

from storelens.answers.reading import Reading
from storelens.metrics.dimensions import STORE_DIMENSIONS
from storelens.understand.context import family
from storelens.understand.lexing.phrases import listed
from storelens.understand.lexing.tokens import Token, Tokens, holds, matches

SUBJECT = "metric|loose|verb|measure|topic|per|order_value|column"
OF_GOODS = "verb:sell|verb:remain|metric:units|metric:stock"
SHAPING = "each|most|top|bottom|sort|trend|advice|than|compare|share|and:or"


def questions(tokens: Tokens) -> list[Tokens]:
    found: list[Tokens] = []
    for clause in split(tokens, "comma|stop|and"):
        if found and not _stands_apart(found[-1], clause):
            found[-1] = found[-1] + clause
        else:
            found.append(clause)
    return _sharing(found)


def asks_by_itself(clause: Tokens) -> bool:
    return clause[-1].kind == "stop" or (
        holds(clause[-2:], "comma") and holds(clause, "ask|which|count|what|yes_no|topic")
    )


def is_a_subject(first: Tokens, second: Tokens) -> bool:
    """In 周末卖得最好的糕点，在工作日卖了多少, the first part only says what the second asks about."""
    return (
        first[-1].kind == "comma" and holds(first, "most|top") and not holds(second, "most|top|bottom|which|name|each")
    )


def says_how(first: Tokens, second: Tokens) -> bool:
    """The second part of 星期几卖得最多，按日均件数 only gives the figure or the period of the first."""
    own = holds(
        second, "ask|which|count|what|yes_no|topic|most|top|bottom|each:|trend|name|follow|and:still|filler:also"
    )
    opened = second[0].text.lower() in listed("clauses", "specifying")
    lacking = holds(second, "period") and not holds(first, "period")
    return (lacking or opened) and not (own and not opened) and not holds(second, "ask|which|count|what|yes_no|topic")


def _sharing(parts: list[Tokens]) -> list[Tokens]:
    """A name before all else, and a period after all else, hold for each of the questions that 和 joins."""
    if len(parts) < 2 or any(part[-1].kind not in ("and", "comma") for part in parts[:-1]):
        return parts
    lead = list(takewhile(lambda token: not matches(token, f"period|exclude|{SUBJECT}"), parts[0]))
    end = list(dropwhile(lambda token: not matches(token, SUBJECT), parts[-1]))
    shared = []
    for part in parts:
        lent = [token for token in end if token.kind == "period" and not holds(part, "period|recent")]
        bare = not holds(part, "verb|metric|period|name|topic")  # It goes on with the question before.
        if not bare and not holds(
            part, "all|other|it|dimension:store|dimension:city|dimension:region|dimension:product"
        ):
            own = set(map(sort_of, part))
            names = (token for token in lead if token.kind == "name" and sort_of(token) not in own)
            lent += [token for token in names if is_a_place(token) or holds(part, OF_GOODS)]
        if holds(part, "metric") and not holds(part, "name|dimension") and holds(part, OF_GOODS):
            lent += [token for token in parts[0] if sort_of(token) == ("ingredient",)]
        shared.append([*map(replace, lent), *part])
    return shared


def is_a_place(token: Token) -> bool:
    return token.kind == "name" and token.value[0].dimension in STORE_DIMENSIONS


def sort_of(token: Token) -> object:
    """Words of one sort can take each other's place."""
    if token.kind == "name":
        return family(token.value[0].dimension)
    return "metric" if token.kind in ("loose", "verb", "measure") else token.kind


def merged(found: list[Reading], more: list[Reading]) -> list[Reading]:
    """营收多少，毛利多少 is one table."""
    if len(found) != 1 or len(more) != 1 or found[0].topic or more[0].topic:
        return found + more
    first, second = found[0].query, more[0].query
    if first and second and first.ranking and second.ranking and not second.ranking.cuts:
        # 谁退款最多，有没有问题 is the whole ranking, with the rate beside the amount.
        first, second = first.replace(ranking=first.ranking.replace(limit=None)), second.replace(ranking=None)
        second = second.replace(ranking=first.ranking)
    if not (first and second) or second.replace(metrics=first.metrics) != first:
        return found + more
    query = first.replace(metrics=tuple(dict.fromkeys(first.metrics + second.metrics)))
    return [found[0].replace(query=query, assumptions=tuple(dict.fromkeys(found[0].assumptions + more[0].assumptions)))]


def _stands_apart(first: Tokens, second: Tokens) -> bool:
    if not holds(first, SUBJECT) or (holds(first, "if") and not holds(first, "ask|which|count")):
        return False
    if first[0].text.lower() == "when" and first[-1].kind == "comma":
        return False  # When someone buys a cake, …
    if not holds(first, "ask|which|count|what") and holds(first, "dimension") and holds(first[-2:], "filler:in"):
        return False  # 5月来过的会员里，…
    if second[0].text.lower() in listed("clauses", "continuing") and not holds(second, "ask|which|count|why|what"):
        return False
    if holds(second, "which") and all(matches(each, "which|many|dimension|filler|stop|apart") for each in second):
        return holds(first, "most|top")  # Did anything sell at a loss? Which products?
    if holds(second, "why|advice|improve|anomaly"):
        return holds(first, "which") and holds(first, "most") and first[-1].kind != "and"
    if _only_adds(first, second):
        return False
    twice = any(holds(first, kind) and holds(second, kind) for kind in ("period", "name", "topic", "which", "most|top"))
    ranks = all(holds(second, kind) for kind in ("top|bottom", "dimension", "period")) and not holds(first, SHAPING)
    if twice and (ranks or (holds(second, SUBJECT) and _subjects(first) != _subjects(second))):
        return True
    # 卖了多少，赚了多少, and 营收多少，其中外卖多少
    both_ask = holds(first, "ask") and holds(second, "ask|count") and not holds(first, "which")
    own = holds(second, "verb:sell|verb:earn|verb:refund|measure|loose") or (
        holds(second, "it") and holds(second, "name")
    )
    if both_ask and own and holds(first + second, "verb|it"):
        return True
    if first[-1].kind == "and" or not (holds(first, "ask|which|count|topic") or first[-1].kind == "stop"):
        return False
    if holds(second, "which|top|bottom|topic|trend") or (holds(second, "each") and holds(second, "ask|yes_no|follow")):
        return holds(second, "dimension|topic|trend|what") or holds(second, SUBJECT)
    return holds(second, "metric|loose") or (holds(second, SUBJECT) and holds(second, "period|name"))


def _only_adds(first: Tokens, second: Tokens) -> bool:
    """The second clause of 哪家店最好，看三季度金额 and of 哪家单量最少，营收多少 is no question by itself."""
    if [token.kind for token in [*first[-2:], *second[:1]]] == ["name", "and", "name"]:
        return True
    if holds(second, "which|what|topic|most|top|bottom|trend|follow|dimension"):
        return False
    if holds(second, "ask|count|yes_no"):
        return holds(first, "which") and holds(first, "most") and not holds(second, "period|name|it")
    whole = holds(first, "period") and holds(first, "metric|loose|measure")
    return not holds(second, "metric|loose|measure") or (first[-1].kind == "comma" and not whole)


def _subjects(tokens: Tokens) -> list[object]:
    return [token.value for token in tokens if matches(token, SUBJECT)]


def split(tokens: Tokens, pattern: str) -> list[Tokens]:
    """Each clause keeps the break that ends it."""
    clauses: list[Tokens] = []
    for is_break, run in groupby(tokens, lambda token: matches(token, pattern)):
        if is_break and clauses:
            clauses[-1] += run
        else:
            clauses.append(list(run))
    return clauses
