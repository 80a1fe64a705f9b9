"""The words of a question that supposes, and the taking of them. A word that nothing takes refuses the reading."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from storelens.text.numerals import numerals_at
from storelens.understand.context import Context, DoubtError
from storelens.understand.lexing.folding import key_of
from storelens.understand.lexing.names import Name, synonyms
from storelens.understand.lexing.phrases import Meaning, Phrases, Text, entries, filled
from storelens.understand.lexing.tokens import Edge, Token, Tokens, holds, matches
from storelens.understand.syntax.amounts import FRACTIONS

BREAK = "comma|stop|gap"
ASKING = "ask|what|which|count|yes_no|fast|how"
AMOUNT = "percent|money|bare|quantity"
_FIRST = 0.9
_DIGITS = dict(zip("一二三四五六七八九", "123456789", strict=True))
_PRICE_CUT = re.compile(r"(?:打个?)?([1-9一二三四五六七八九])[.点]?([1-9一二三四五六七八九])?折")
_FRACTION = re.compile(r"([三四五])分之([一二三])|\b(?:a|one) (third|quarter)(?= of| off| up| down| higher| lower|,)")


def edges(text: Text) -> Iterator[Edge]:
    for at, (end, meaning, numerals) in _vocabulary().throughout(text):
        yield Edge(at, end, filled(meaning, numerals), _FIRST)
    for found in _PRICE_CUT.finditer(text.chars):
        paid = float("0." + "".join(_DIGITS.get(each, each) for each in found.groups("")))
        yield Edge(*found.span(), (("metric", "unit_price"), ("change", "down"), ("percent", round(1 - paid, 2))))
    for found in _FRACTION.finditer(text.chars):
        parts = {"third": 3, "quarter": 4}[found[3]] if found[3] else int(_DIGITS[found[1]])
        yield Edge(*found.span(), (("percent", int(_DIGITS.get(found[2], 1)) / parts),), _FIRST)


@cache
def _vocabulary() -> Phrases[Meaning]:
    return Phrases(dict(entries("supposing")))


def find(tokens: Tokens, pattern: str) -> list[Tokens] | None:
    """The first run of words that fits, step by step. A step may end in `?`, `*` or `+`, or begin with `!` to bar
    the next word. Fillers are passed over."""
    words = [token for token in tokens if token.kind != "filler"]
    steps = []
    for step in pattern.split():
        kinds, times = step.strip("!?*+"), step[-1] if step[-1] in "?*+" else ""
        fitting = "[\0" + "".join(chr(256 + at) for at, word in enumerate(words) if matches(word, kinds)) + "]"
        steps.append(f"(?!{fitting})" if step[0] == "!" else f"({fitting}{times})")
    found = re.search("".join(steps), "".join(chr(256 + at) for at in range(len(words))))
    return found and [[words[ord(char) - 256] for char in group] for group in found.groups()]


def take(tokens: Tokens, kinds: str) -> Tokens:
    """Removes the words of these kinds, and gives them."""
    return without(tokens, [token for token in tokens if matches(token, kinds)])


def without(tokens: Tokens, *taken: Tokens) -> Tokens:
    gone = [token for each in taken for token in each]
    tokens[:] = [token for token in tokens if token not in gone]
    return gone


def take_run(tokens: Tokens, pattern: str) -> Tokens:
    return without(tokens, *(find(tokens, pattern) or ()))


def refuse(tokens: Tokens) -> DoubtError:
    unknown = [token for token in tokens if token.kind == "unknown"]
    return DoubtError("unknown" if unknown else "not_followed", *(unknown or tokens))


def like(token: Token, kind: str, value: object = "") -> Token:
    """A word that the question implies, in the place of one that it has."""
    return replace(token, kind=kind, value=value)


def with_amounts(tokens: Tokens) -> Tokens:
    """Each number that is no limit and no count of things becomes one word, whose kind is its unit."""
    result, waiting = Tokens(), list(tokens)
    while waiting:
        token = waiting.pop(0)
        if token.kind == "period" and holds(result[-1:], "change|more|and:plus|to|each:by|levy|spent"):
            whole = (each for each in numerals_at(token.text, 0) if each.end == len(token.text))
            token = next((like(token, "number", each.value) for each in whole), token)  # 涨2000 is no year.
        unit = waiting[0] if holds(waiting[:1], "unit") else None
        before, after = [each for each in result if each.kind != "filler"][-1:], waiting[bool(unit) :][:1]
        name = unit.value if unit else ""
        limits = holds(before, "over|between|most|top") or holds(after, "bound")
        counts = name in ("things", "times", "people") or (not unit and holds(after, "dimension|most"))
        if token.kind != "number" or limits or counts:
            result.append(like(token, "percent", float(token.value)) if token.kind == "percent" else token)
            continue
        del waiting[: bool(unit)]
        value, end = token.value / FRACTIONS.get(name, 10 if name == "dimes" else 1), token.end
        if name in ("money", "tenths") and holds(after, "number") and after[0].start == end and after[0].value < 10:
            value, end = value + after[0].value / (10 if name == "money" else 100), after[0].end  # 1块5, 两成五
            del waiting[: 2 if holds(waiting[1:2], "unit:dimes") else 1]
        counted = waiting[holds(waiting[:1], "more") :][:1]
        if not name and holds(counted, "loose:orders|measure:units|loose:customers" + "|name" * (counted != after)):
            name = "quantity"  # five more orders
        kind = "percent" if name in (*FRACTIONS, "multiple") else "money" if name in ("money", "dimes") else "bare"
        result.append(
            Token("quantity" if name in ("orders", "units", "quantity") else kind, value, token.start, end, token.text)
        )
        result += [like(token, "measure", name)] if name in ("orders", "units") else []
    while (steps := find(result, f"{AMOUNT} change? to|range {AMOUNT}")) and _is_from(steps[0][0], result):
        (old,), (new,) = steps[0], steps[-1]  # 从32涨到35
        way = like(new, "change", "up" if new.value > old.value else "down")
        by = replace(new, kind=max(old.kind, new.kind), value=round(abs(new.value - old.value), 9), text="→")
        result[result.index(old) : result.index(new) + 1] = [way, by]
    return result


def _is_from(amount: Token, tokens: Tokens) -> bool:
    return any(each.text.lower() in ("从", "由", "from") for each in tokens[: tokens.index(amount)][-3:])


def with_implied_names(tokens: Tokens, context: Context) -> Tokens:
    """The wages and the landlord stand for the expense of that name, and the platforms for the delivery channels."""
    named = {each.value[0].dimension for each in tokens if each.kind == "name"}

    def name_of(token: Token) -> Token:
        wages = matches(token, "metric:labour_cost") and not holds(tokens, "per:hour")
        if not (wages or token.kind == "name_of"):
            return token
        if token.value == "delivery":
            name = Name("channel", tuple(context.catalog.delivery_channels))
        else:
            alike = synonyms().values.get("wages" if wages else token.value, ())
            name = Name(
                "expense_type", tuple(each for each in context.members("expense_type") if key_of(each) in alike)
            )
        if "channel" in named and name.dimension == "channel":
            return like(token, "filler")
        return like(token, "name", (name,)) if name.members else token

    return list(map(name_of, tokens))
