"""The data's own names, indexed."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, islice
from typing import NamedTuple

from storelens.metrics.catalog import Catalog
from storelens.understand.lexing.folding import fold, is_latin, key_of
from storelens.understand.lexing.phrases import Phrases, Text, spellings
from storelens_resources import read_toml

# More matches than this are not listed.
MOST_MATCHES = 50
# Pieces that fit more names than this name nothing.
_MOST_FITTING = 1000
_AT_ONCE = 2000


class Name(NamedTuple):
    """A name token's value is a tuple of these: several where the words could mean any of them."""

    dimension: str
    members: tuple[str, ...]
    # False for a fragment of the name.
    whole: bool = True

    @property
    def member(self) -> str:
        return self.members[0]


Names = tuple[Name, ...]


class NameIndex:
    """The members of some dimensions. It stays a few flat strings and lists, so 100,000 of them load quickly."""

    def __init__(self, catalog: Catalog, dimensions: Iterable[str], nicknames: dict[str, Names] | None = None) -> None:
        self._lines: dict[str, str] = {}
        self._by_key: dict[str, dict[str, str]] = {}
        for dimension in dimensions:
            members, codes = catalog.members(dimension), catalog.codes(dimension)
            lines = list(_folded(members))
            self._lines[dimension] = "\n".join(["", *lines, ""])
            spelled = zip(chain(_folded(list(codes)), lines), chain(codes.values(), members), strict=True)
            self._by_key[dimension] = {line.replace(" ", ""): member for line, member in spelled}
            for key in [key for key in self._by_key[dimension] if "&" in key or "'" in key]:
                self._by_key[dimension].setdefault(
                    key.replace("&", "and").replace("'", ""), self._by_key[dimension][key]
                )
        self._nicknames = nicknames or {}
        self.phrases = Phrases({key: key for key in chain(*self._by_key.values(), self._nicknames) if key})

    @cached_property
    def keys(self) -> list[str]:
        return list(self.phrases.values)

    def named(self, key: str) -> Names:
        exact = tuple(Name(dimension, (by_key[key],)) for dimension, by_key in self._by_key.items() if key in by_key)
        return exact or self._nicknames.get(key, ())

    def is_nickname(self, key: str) -> bool:
        return not any(key in by_key for by_key in self._by_key.values())

    def fragments(self, text: Text, start: int) -> Iterator[tuple[int, Names]]:
        """Each stretch from here that some name holds, with those names."""
        for end in range(start + 2, len(text.chars) + 1):
            part = text.chars[start:end]
            if end in text.inside_words or part.endswith(" "):
                continue
            if not (names := next(filter(None, map(self.holding, _in_either_number(part))), ())):
                return
            if not part.replace(".", "").isdigit():
                yield end, names

    def ending_in(self, word: str) -> Names:
        """The categories and channels that are a kind of this."""
        kinds = ((each, *pair) for each in ("category", "channel") for pair in self._by_key.get(each, {}).items())
        return tuple(Name(dimension, (name,), whole=False) for dimension, key, name in kinds if key.endswith(word))

    def holding(self, part: str) -> Names:
        return self._on_lines(lambda lines: _lines_holding(lines, part))

    def fitting(self, *patterns: str) -> Names:
        """All the names that hold these in order."""
        whole = re.compile(patterns[0] + "".join(f"(?>.*?{pattern})" for pattern in patterns[1:]) + ".*")
        names = self._on_lines(
            lambda lines: (_line_at(lines, found.start()) for found in islice(whole.finditer(lines), _MOST_FITTING))
        )
        return names if len(names) < _MOST_FITTING else ()

    def _on_lines(self, pick: Callable[[str], Iterable[str]]) -> Names:
        return tuple(
            Name(dimension, (self._by_key[dimension][line.replace(" ", "")],), whole=False)
            for dimension, lines in self._lines.items()
            for line in dict.fromkeys(pick(lines))
        )


def are_a_kind(names: Names, word: str) -> bool:
    return all(name.dimension == "product" and ends_in(name, word) for name in names)


def ends_in(name: Name, word: str) -> bool:
    """But for a size or a model, as in 燕麦拿铁(大杯) and 华为Mate80. 螺丝刀 does not end in 螺丝."""
    after = r"s?(?:$|[\d(\[/*-])" if word.isascii() else "(?![\u3400-\u9fff])"
    return bool(re.search(re.escape(word.removesuffix("s")) + after, key_of(name.member)))


def _in_either_number(part: str) -> list[str]:
    if not is_latin(part[-1]):
        return [part]
    return (
        [part, part[:-1], re.sub("ies$", "y", part), part.removesuffix("es")]
        if part.endswith("s")
        else [part, part + "s", re.sub("y$", "ies", part)]
    )


def _folded(names: Sequence[str]) -> Iterator[str]:
    """Many at once for speed, but not so many that the window's thread must wait for them."""
    for start in range(0, len(names), _AT_ONCE):
        yield from fold("\n".join(name.replace("\n", " ") for name in names[start : start + _AT_ONCE])).split("\n")


def _lines_holding(lines: str, part: str) -> Iterator[str]:
    at = 0
    for _ in range(MOST_MATCHES):
        if "\n" in part or (at := lines.find(part, at + 1)) < 0:
            return
        if not (_are_one_word(lines[at - 1], part[0]) or _are_one_word(part[-1], lines[at + len(part)])):
            yield _line_at(lines, at)


def _are_one_word(first: str, second: str) -> bool:
    """K9 is no part of K90, nor 5米 of 15米 or 2.5米."""
    return (is_latin(first) and is_latin(second)) or ((first.isdigit() or first == ".") and second.isdigit())


def _line_at(lines: str, at: int) -> str:
    return lines[lines.rfind("\n", 0, at) + 1 : lines.find("\n", at)]


@cache
def synonyms() -> Phrases[tuple[str, ...]]:
    """Each word with all those that mean the same, such as cash and 现金."""
    lines = [tuple(spellings(line)) for line in read_toml("vocabulary/language/names.toml")["same"].splitlines()]
    return Phrases({word: line for line in lines for word in line})


def header_words(header: str) -> set[str]:
    """A column 省/自治区 is also asked for as 省 and 省份, and one called Gender as 性别."""
    whole = key_of(header)
    words = {whole, *(whole.split("/") if not whole.isascii() else ()), *re.findall(r"\[(\w{2,})]$", whole)} - {""}
    words |= {word.removesuffix(end) for word in words for end in ("名称", "名", "name") if len(word) > len(end) + 1}
    words |= {alike for word in words for alike in synonyms().values.get(word, ())}
    return words | {f"{word}s" for word in words if is_latin(word[-1])}


def promotion_columns(catalog: Catalog) -> list[str]:
    """A file's columns that name the promotion of a sale, and are empty where it had none."""
    return [name for name in catalog.dimensions if is_a_promotion(name)]


@cache
def is_a_promotion(header: str) -> bool:
    return bool(header) and "promotion" in header_words(header)
