"""Writes readings as one sentence."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import Any

from pydantic import BaseModel

from storelens.answers.reading import Reading
from storelens.dates.period import Period
from storelens.metrics.descriptions import describe
from storelens.metrics.query import Filter, Ranking, Threshold, WhatIf
from storelens.metrics.wording import capitalised
from storelens.text.masking import masked
from storelens.understand.read_as.forms import (
    FORMS,
    LISTS,
    Form,
    Part,
    Piece,
    Slot,
    pieces_of,
    sort_of,
    text_of,
    words_of,
)
from storelens.understand.read_as.terms import Terms

# A name with one of these would end its own slot, and so is quoted.
MARKS = "，,、；;：:（）()“”"


class Writer:
    def __init__(self, terms: Terms) -> None:
        self._terms, self._language = terms, terms.language

    def sentence(self, readings: Sequence[Reading]) -> str:
        said = (self._reading(each) for each in readings if each.query)
        return capitalised(text_of("list_readings", self._language).join(said))

    def _reading(self, reading: Reading) -> str:
        intents = words_of("words_intent", self._language)
        heading, days = intents.get(f"{reading.intent} {reading.premise}") or intents.get(reading.intent), None
        fitting = [
            (title, topic)
            for title, topic in self._terms.topics.items()
            if topic.topic == reading.topic and topic.options.items() <= reading.options.items()
        ]
        if fitting:
            heading, topic = max(fitting, key=lambda pair: len(pair[1].options))
            days = reading.options.get(topic.days_option)
        if not heading:
            return self._said("query", reading.query)
        return self._filled("headed", {"heading": heading, "days": days, "query": reading.query})

    def _said(self, sort: str, value: Any) -> str:
        terms = self._terms
        if sort in LISTS:
            item, mark = LISTS[sort]
            alike = [each.dimension for each in value if _keeps_names(each)] if sort == "filters" else []
            said = (
                # Two names side by side would read as a choice, and these must both hold.
                self._node("condition", each, bare=False)
                if _keeps_names(each) and alike.count(each.dimension) > 1
                else self._said(item, each)
                for each in value
            )
            return text_of(f"list_{mark}", self._language).join(said)
        if sort in ("figure", "operand"):
            if isinstance(value, BaseModel):
                said_alone = self._node("composite", value)
                return (
                    said_alone if sort == "figure" else text_of("bracketed", self._language).format(figure=said_alone)
                )
            return terms.metrics.get(value, value) if isinstance(value, str) else _number(value)
        if sort.startswith("words_"):
            return words_of(sort, self._language)[value]
        match sort:
            case "dimension":
                return terms.dimensions.get(value, str(value))
            case "holiday":
                return terms.holidays[value]
            case "period":
                return self._period(value)
            case "date":
                return self._date("day", value)
            case "text":
                return text_of("quoted", self._language).format(text=str(value).replace("”", "””"))
            case "number" | "integer":
                return _number(value)
        return self._node(sort, value)

    def _node(self, sort: str, node: Any, *, bare: bool = True) -> str:
        fields = dict(vars(node))
        names = self._names(node) if bare and isinstance(node, Filter) and node.match == "equals" else None
        form = next(each for each in FORMS[sort] if self._says(each, node) and (each.key != "named" or names))
        if isinstance(node, Filter):
            values = tuple(masked(node.dimension, each) if isinstance(each, str) else each for each in node.values)
            fields["values"] = _Said(names) if form.key == "named" else values
        elif isinstance(node, Threshold) and isinstance(node.value, int | float):
            is_rate = describe(node.metric, self._terms.lexicon.catalog.metrics).unit == "percent"
            fields["value"] = _Said(_percent(node.value)) if is_rate else node.value
        elif isinstance(node, Ranking) and node.fraction:
            fields["fraction"] = _Said(_percent(node.fraction))
        elif isinstance(node, WhatIf):
            sign = "+" if node.by > 0 and not node.to else ""
            fields["by"] = _Said(sign + (_percent(node.by) if node.relative else _number(node.by)))
        defaults = {name for name, field in type(node).model_fields.items() if vars(node)[name] == field.default}
        return self._filled(form.key, fields, defaults)

    def _says(self, form: Form, node: BaseModel) -> bool:
        if not isinstance(node, form.node):
            return False
        pieces = pieces_of(form.key, self._language)
        needed = {each.field for each in pieces if isinstance(each, Slot)}
        slots = {each.field for each in pieces if isinstance(each, Part)} | (
            {"dimension"} if form.key == "named" else set()
        )
        return all(
            value not in (None, ())
            if name in needed
            else name in slots or value == form.fixed.get(name, form.node.model_fields[name].default)
            for name, value in vars(node).items()
        )

    def _filled(self, key: str, fields: dict[str, Any], empty: set[str] | None = None) -> str:
        def words(pieces: tuple[Piece, ...]) -> Iterator[str]:
            for piece in pieces:
                if isinstance(piece, str):
                    yield piece
                elif isinstance(piece, Part):
                    left_out = fields[piece.field] is None or piece.field in (empty or ())
                    yield from () if left_out else words(piece.pieces)
                else:
                    value = fields[piece.field]
                    said = isinstance(value, _Said) or piece.field == "heading"
                    yield value if said else self._said(sort_of(key, piece.field), value)

        return "".join(words(pieces_of(key, self._language)))

    def _names(self, kept: Filter) -> str | None:
        """None unless the names alone say which dimension they are of."""
        terms, dimension, join = self._terms, kept.dimension, text_of("list_values", self._language).join
        if dimension == "hour":
            return join(
                text_of("hours", self._language).format(first=a, last=b) for a, b in _runs(list(map(int, kept.values)))
            )
        if dimension == "day":
            days = _runs([date.fromisoformat(str(each)).toordinal() for each in kept.values])
            spans = ((date.fromordinal(first), date.fromordinal(last)) for first, last in days)
            return join(self._period(Period(start=a, end=b, unit="day" if a == b else None)) for a, b in spans)
        if all((dimension, each) in terms.listed for each in kept.values):
            return join(terms.listed[dimension, each] for each in kept.values)
        names = list(map(str, kept.values))
        plain = not any(
            set(name) & set(MARKS) or join(("", "")) in name or masked(dimension, name) != name for name in names
        )
        return join(names) if plain and all(terms.named(name) == (dimension, name) for name in names) else None

    def _period(self, period: Period) -> str:
        unit, start = period.unit, period.start
        if unit and period == Period.starting(start, unit):
            if unit == "week":
                return self._filled("week", {"start": start})
            months = {"day": 0, "month": 1, "quarter": 3, "year": 12}[unit]
            if not months or (start.day == 1 and (start.month - 1) % months == 0):
                return self._date(unit, start)
        return self._filled("holiday" if period.holiday and period.length == 1 and not unit else "span", vars(period))

    def _date(self, key: str, day: date) -> str:
        parts = {
            "year": day.year,
            "quarter": (day.month + 2) // 3,
            "month": self._terms.months[day.month],
            "day": day.day,
        }
        return text_of(key, self._language).format(**parts)


class _Said(str):
    """Words that fill a slot as they stand."""


def _keeps_names(condition: object) -> bool:
    return isinstance(condition, Filter) and not condition.exclude and condition.match == "equals"


def _runs(numbers: list[int]) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive numbers, in their own order."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return [(run[0], run[-1]) for run in runs]


def _number(value: float, scale: int = 0) -> str:
    return f"{Decimal(repr(value)).scaleb(scale).normalize():f}"


def _percent(value: float) -> str:
    return f"{_number(value, 2)}%"
