"""Every word that a question about one workspace may use, and the cutting of a question into them."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, partial

from storelens.metrics.catalog import Catalog
from storelens.metrics.definitions import METRICS
from storelens.metrics.dimensions import DIMENSIONS, NUMBERS
from storelens.metrics.query import Query
from storelens.text.characters import is_chinese
from storelens.understand.books.reading import in_books
from storelens.understand.lexing.finder import UNKNOWN_WORD, NameFinder
from storelens.understand.lexing.folding import fold, key_of
from storelens.understand.lexing.names import Name, header_words
from storelens.understand.lexing.namesakes import settle
from storelens.understand.lexing.phrases import Meaning, Phrases, Text, entries, filled, meaning_of
from storelens.understand.lexing.pieces import pieced
from storelens.understand.lexing.tokens import UNREADABLE, Edge, Tokens, cheapest
from storelens.understand.lexing.topics import Topic
from storelens.understand.times.calendar import Calendar
from storelens.understand.times.finder import DateFinder, date_words
from storelens.understand.times.hours import Hours, hour_edges
from storelens_resources import read_toml

FILES = ("padding", "metrics", "dimensions", "operators", "intents", "back_office", "targets")

_MENDED = ("metric", "dimension", "sort", "than", "compare", "most", "trend", "share", "statistic", "why")
_WEAK = ((("number", "#"),), (("qualifier", ""),))
# The 月 of 这个月平均 and of 11月底能.
_ENDS_A_DATE = re.compile(r"(?<=[\d个本上])[月周]")
# 涨没涨, 赚不赚钱
_EITHER_WAY = re.compile(r"(\S)[不没](?=\1)")


class Lexicon:
    def __init__(self, catalog: Catalog, topics: list[Topic]) -> None:
        self.catalog, self.topics = catalog, topics
        columns = [name for name in catalog.dimensions if name not in DIMENSIONS]
        numbers = [name for name in catalog.number_columns if name not in NUMBERS]
        self.words: Phrases[Meaning] = Phrases(
            _vocabulary()
            | {word: (("topic", topic),) for topic in topics for word in _words_of(topic, catalog)}
            | {word: (("dimension", name),) for name in columns for word in header_words(name)}
            | {
                word: (("column", name),)
                for name in numbers
                for word in header_words(name)
                if word not in _vocabulary()
            }
        )
        self._own = Phrases(dict(_own_words(catalog)))
        self.names = NameFinder(catalog, self.words)

    @cached_property
    def terms(self) -> list[str]:
        """The words beside the names whose typos are worth mending."""
        named = [word for word, meaning in self.words.values.items() if meaning[0][0] in _MENDED]
        return named + [word for word in date_words() if len(word) > (6 if word.isascii() else 1)]

    def tokens(self, question: str, calendar: Calendar, earlier: Query | None = None) -> Tokens:
        """A question about the back office, or one that may continue such a query, has that book's words too."""
        text = Text(fold(question))
        tokens = self._cut(question, text, calendar, [])
        return in_books(question, text, tokens, self.catalog, earlier, partial(self._cut, question, text, calendar))

    def tokens_with(self, question: str, calendar: Calendar, more: list[Edge]) -> Tokens:
        """With some further words, and none that names an analysis."""
        return self._cut(question, Text(fold(question)), calendar, more, barred="topic")

    def _cut(self, question: str, text: Text, calendar: Calendar, more: list[Edge], barred: str = "") -> Tokens:
        edges = [*more, *_contained(text), *_open_words(text), *self.names.few(text), *self._phrases(text)]
        edges += [*DateFinder(text, calendar).edges(), *hour_edges(text), *self._topics_in_company(text)]
        edges = [each for each in edges if each.meaning[0][0] != barred] if barred else edges
        tokens = cheapest(question, text, edges)
        if absorbed := _absorbed(text, tokens):
            edges += absorbed
            tokens = cheapest(question, text, edges)
        if any(map(self.names.may_hide_in, tokens)):
            edges += self.names.many(text)
            tokens = cheapest(question, text, edges)
        if fragments := list(self.names.fragments(text, tokens)):
            edges += fragments
            tokens = cheapest(question, text, edges)
        if pieces := list(pieced(text, tokens, self.names)):
            tokens = cheapest(question, text, edges + pieces)
        settle(tokens, self.names)
        return tokens

    def _topics_in_company(self, text: Text) -> Iterator[Edge]:
        for topic in self.topics:
            for found in topic.pattern.finditer(text.chars) if topic.pattern else ():
                yield Edge(*found.span(found.lastindex or 0), (("topic", topic),), 0.9)

    def _phrases(self, text: Text) -> Iterator[Edge]:
        yield from (Edge(at, hit.end, hit.value, 0.8) for at, hit in self._own.throughout(text))
        yield from (Edge(*found.span(), (("yes_no", ""),), 0.3) for found in _EITHER_WAY.finditer(text.chars))
        for at, (end, meaning, numerals) in reversed(self.words.throughout(text)):
            if meaning[0][0] in ("greeting", "filler", "follow") and _is_out_of_place(text.chars, at, end, meaning):
                continue
            # 上周一共 is 上周 and 一共, rather than 上周一 and 共.
            # Nor is 后10月 the last ten months.
            weak = end - at == 1 or meaning in _WEAK or (numerals and text.chars.startswith(tuple("月号"), end))
            weak = weak or bool(_ENDS_A_DATE.match(text.chars, at))
            cost = UNKNOWN_WORD if meaning[0][0] == "unknown" else 1.1 if weak else 1.0
            yield Edge(at, end, filled(meaning, numerals), cost)


def _words_of(topic: Topic, catalog: Catalog) -> list[str]:
    given = (word for kind, words in topic.words_given.items() if catalog.snapshot.batches[kind] for word in words)
    return [*topic.words, *map(key_of, given)]


def _own_words(catalog: Catalog) -> Iterator[tuple[str, Meaning]]:
    for metric in catalog.metrics.values():
        if metric.id not in METRICS:
            yield from ((key_of(name), (("metric", metric.id),)) for name in metric.names)
    for group in catalog.groups:
        if group.dimension == "hour":
            yield key_of(group.name), (("hours", Hours(tuple(map(int, group.members)))),)
        else:
            yield key_of(group.name), (("name", (Name(group.dimension, group.members),)),)


def _is_out_of_place(chars: str, start: int, end: int, meaning: Meaning) -> bool:
    """卖得好的 does not end in the greeting 好的, and the 上 of 上周末套餐 is no filler."""
    if meaning == (("greeting", ""),):
        return is_chinese(chars[start - 1 : start]) and chars[start] not in "你您"
    if meaning == (("filler", "address"),):
        inside = is_chinese(chars[start - 1 : start]) and chars[end : end + 1].isalnum()
        return chars[start:end] != "大家" and (inside or chars.startswith(tuple("的们来买消花下点订宝"), end))
    if meaning == (("greeting", "alone"),):
        return (
            chars[:start].rstrip(" " * chars[start].isascii())[-1:].isalnum()
            or chars[end:].lstrip(" " * chars[start].isascii())[:1].isalnum()
        )
    if chars[start:end] == "no":
        return bool(re.search(r"\w $", chars[:start]) and re.match(r" \w", chars[end:]))  # orders with no drink
    if chars[end - 1] == "这" and chars.startswith(tuple("周月星礼个年两几"), end):
        return True  # 我这周
    begins_a_date = end == 1 or chars.startswith(tuple("周月星礼个年季"), end)
    return begins_a_date and chars[start:end] in ("上", "下", "本", "一下下")


def _absorbed(text: Text, tokens: Tokens) -> list[Edge]:
    """The words that a topic accounts for, as fillers. One that hides a metric or a dimension holds that token."""
    topics = [token for token in tokens if token.kind == "topic"]
    if not topics:
        return []
    words = Phrases({word: "" for topic in topics for word in topic.value.absorbs})
    free = (at for at in text.starts if not any(topic.start < at < topic.end for topic in topics))
    hidden = {(token.start, token.end): token for token in tokens if token.kind in ("dimension", "metric")}
    spans = ((at, hit.end) for at in free for hit in words.at(text, at))
    return [Edge(*span, (("filler", hidden.get(span, "")),), 0.99) for span in spans]


def _open_words(text: Text) -> Iterator[Edge]:
    """Whatever the verb of 帮我核一下 is, it only asks. Known words cost less, and so keep their meaning."""
    for meaning, pattern in read_toml("vocabulary/language/clauses.toml")["open"].items():
        yield from (Edge(*found.span("word"), meaning_of(meaning), 4.0) for found in re.finditer(pattern, text.chars))


def _contained(text: Text) -> Iterator[Edge]:
    if any(cue in text.chars for cue in ("名", "字", "name", '"', "“", "「")):
        for pattern in read_toml("vocabulary/language/names.toml")["contains"]:
            for found in re.finditer(pattern, text.chars):
                yield Edge(*found.span(), (("contains", found["part"]),), 0.5)


@cache
def _vocabulary() -> dict[str, Meaning]:
    """A metric is known by its declared names, unless the vocabulary reads one of them otherwise."""
    declared = {key_of(name): (("metric", metric.id),) for metric in METRICS.values() for name in metric.names}
    listed = dict(entries(*FILES))
    return declared | {
        word: meaning for word, meaning in listed.items() if word not in declared or meaning[0][0] not in UNREADABLE
    }
