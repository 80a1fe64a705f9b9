"""Which books a question is about, and the words that those books add to it. See vocabulary/books.toml."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from storelens.facts.schema import Kind
from storelens.goods.units import KNOWN_UNITS, unit_named
from storelens.metrics.catalog import Catalog
from storelens.understand.lexing.folding import key_of
from storelens.understand.lexing.names import Name
from storelens.understand.lexing.phrases import Meaning, Phrases, Text, filled, meaning_of, spellings
from storelens.understand.lexing.tokens import Edge, Token, Tokens
from storelens_resources import read_toml

_FILE = read_toml("vocabulary/books.toml")
# For each deed, the metric of each of its aspects.
DEEDS: dict[str, dict[str, str]] = _FILE["deeds"]
_UNIT = "|".join(sorted(map(re.escape, KNOWN_UNITS), key=len, reverse=True))
# Just below a general word, and above a name.
_WORD, _SYLLABLE, _PATTERN = 0.985, 1.05, 0.9


@dataclass(frozen=True, eq=False)
class Book:
    name: str
    needs: list[Kind]
    deeds: list[str]
    opens: str
    words: dict[str, str]
    patterns: dict[str, str] = field(default_factory=dict)
    signs: str = ""
    implies: str = ""
    outranks: str = ""
    opens_with: dict[str, str] = field(default_factory=dict)
    column: str = ""
    anyway: str = ""
    goods: bool = False

    def is_kept(self, catalog: Catalog) -> bool:
        return any(
            catalog.has(kind, self.column) if self.column else catalog.snapshot.batches[kind] for kind in self.needs
        )

    @cached_property
    def _deeds(self) -> dict[str, str]:
        return {metric: deed for deed in reversed(self.deeds) for metric in DEEDS[deed].values()}

    def deed_of(self, metric: str) -> str:
        return self._deeds.get(metric, "")

    def is_shown_by(self, token: Token) -> bool:
        if token.kind == "metric":
            return token.value != "stock" and bool(self.deed_of(token.value))
        return is_one_of(token, self.signs)


BOOKS = [Book(name, **fields) for name, fields in _FILE["books"].items()]


def dimension_of(token: Token) -> str:
    return str(token.value[0].dimension if token.kind == "name" else token.value if token.kind == "dimension" else "")


def is_one_of(token: Token, signs: str) -> bool:
    return not {token.kind, f"{token.kind}:{dimension_of(token)}"}.isdisjoint(signs.split("|"))


def opened(books: Collection[Book], text: Text, tokens: Tokens) -> list[Book]:
    """Those that the words themselves point to. Part of a name points to none."""
    tokens = [token for token in tokens if token.kind in ("name", "dimension", "metric")]
    named = {at for token in tokens if token.kind == "name" for at in range(token.start, token.end)}

    def is_opened(book: Book) -> bool:
        beside = (pattern for signs, pattern in book.opens_with.items() if any(is_one_of(t, signs) for t in tokens))
        return any(found.end() - 1 not in named for found in re.finditer("|".join([book.opens, *beside]), text.chars))

    return [book for book in books if is_opened(book) or any(map(book.is_shown_by, tokens))]


def edges(books: Collection[Book], question: str, text: Text, catalog: Catalog) -> Iterator[Edge]:
    """Among equals the earlier wins, so a book's own words come before those that it shares."""
    shared = ["goods"] * any(book.goods for book in books) + ["common"]
    for name in (*(book.name for book in books), *shared):
        words, patterns = _words(name)
        for at, (end, meaning, numerals) in words.throughout(text):
            yield Edge(at, end, filled(meaning, numerals), _SYLLABLE if end - at == 1 else _WORD)
        for pattern, meaning in patterns:
            for found in pattern.finditer(text.chars):
                yield Edge(*found.span(), tuple(_given(*each, found, question) for each in meaning), _PATTERN)
    if any("role" in book.signs for book in books):
        yield from _roles(text, catalog)


def _roles(text: Text, catalog: Catalog) -> Iterator[Edge]:
    """Beside shifts, 收银员 and "cashiers" are those of that role, and not all the staff."""
    for role in catalog.members("role"):
        for found in re.finditer(rf"{re.escape(key_of(role))}(?:员工?|人员|岗位?|的人|s\b| staff)?", text.chars):
            picked = re.search(
                r"(?:[哪每各几]一?[个位名些]?|多少[个位名]?|which |each |many )$", text.chars[: found.start()]
            )
            staff: Meaning = (("dimension", "staff"),) if picked else ()
            yield Edge(*found.span(), (("name", (Name("role", (role,)),)), *staff), _PATTERN)


def _given(kind: str, value: Any, found: re.Match[str], question: str) -> tuple[str, Any]:
    """A token with what the pattern's groups hold."""
    groups = {name.rstrip("23"): question[slice(*found.span(name))] for name, held in found.groupdict().items() if held}
    match kind:
        case "in_unit":
            return kind, unit_named(groups["unit"])
        case "weight":
            return kind, (float(found["number"]), unit_named(groups["unit"]))
        case "stars" | "agreed":
            return kind, float(found["number"])
        case "named":
            return "name", (Name(value, (groups["name"],)),)
        case "saying":
            return kind, groups["name"]
    return kind, value


@cache
def _words(name: str) -> tuple[Phrases[Meaning], list[tuple[re.Pattern[str], Meaning]]]:
    table = _FILE["books"].get(name) or _FILE[name]
    words = {key: meaning_of(meaning) for meaning, listed in table["words"].items() for key in spellings(listed)}
    deeds = {key: meaning for key, meaning in words.items() if meaning[0][0] in ("deed", "light") and not key.isascii()}
    words = {key + ending: meaning for key, meaning in deeds.items() for ending in "了的过"} | words
    patterns = table.get("patterns", {}).items()
    return Phrases(words), [(re.compile(each.replace("UNIT", _UNIT)), meaning_of(key)) for key, each in patterns]
