"""Which form of translations/read_as.toml says which node of a query, and what may fill its slots."""

import re
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel

from storelens.metrics import query as q
from storelens.text.locale import Language
from storelens_resources import read_toml

_PIECE = re.compile(r"\[(?P<optional>[^\]]*)\]|\{(?P<slot>\w+)\}|[^\[{]+")


class Form(NamedTuple):
    key: str
    node: type[BaseModel]
    # The fields that the words themselves say. Any other field fills a slot, or has its default.
    fixed: dict[str, Any] = {}


_MEMBERS = {"dimension": "member", "values": ("",), "match": "present"}
# By sort. A node takes the first form that can say it.
FORMS = {
    "query": [Form("query", q.Query)],
    "side": [Form("side", q.Side), Form("dated_side", q.Side), Form("whole_side", q.Side)],
    "composite": [
        Form("daily_mean", q.Summary, {"statistic": "mean", "over": ("day",)}),
        Form("order_count", q.Summary, {"statistic": "count", "figure": "order_value", "over": ("order",)}),
        Form("group_count", q.Summary, {"statistic": "count", "figure": "revenue"}),
        Form("summary", q.Summary),
        Form("first_day", q.Aggregate, {"statistic": "min", "column": "day"}),
        Form("last_day", q.Aggregate, {"statistic": "max", "column": "day"}),
        Form("member_count", q.Aggregate, {"statistic": "count"}),
        Form("aggregate", q.Aggregate),
        Form("arithmetic", q.Arithmetic),
        Form("dated", q.Scoped),
        Form("scoped", q.Scoped),
        Form("total", q.Total),
        Form("share", q.Share),
        Form("baseline", q.Baseline),
        Form("change", q.Change),
        Form("change_rate", q.Change, {"rate": True}),
        Form("window", q.Window),
        Form("rank", q.Rank),
        Form("streak", q.Streak),
        Form("what_if_level", q.WhatIf, {"relative": False, "to": True}),
        Form("what_if_rate_level", q.WhatIf, {"to": True}),
        Form("what_if_rate", q.WhatIf),
        Form("what_if", q.WhatIf, {"relative": False}),
    ],
    "test": [
        Form("threshold", q.Threshold),
        Form("any_threshold", q.AnyThreshold),
        Form("no_threshold", q.AnyThreshold, {"exclude": True}),
    ],
    "ranking": [
        Form("sorted", q.Ranking),
        Form("top", q.Ranking),
        Form("nth", q.Ranking, {"nth": True}),
        Form("top_fraction", q.Ranking),
    ],
    "condition": [
        Form("members", q.Filter, _MEMBERS),
        Form("non_members", q.Filter, _MEMBERS | {"exclude": True}),
        Form("present", q.Filter, {"values": ("",), "match": "present"}),
        Form("absent", q.Filter, {"values": ("",), "match": "present", "exclude": True}),
        Form("contains", q.Filter, {"match": "contains"}),
        Form("named", q.Filter),
        Form("labelled", q.Filter),
        Form("number", q.NumberFilter),
        Form("orders_holding", q.Among, {"dimensions": ("order",)}),
        Form("among_sold", q.Among),
        Form("among_tested", q.Among),
        Form("among_ranked", q.Among),
        Form("any_of", q.AnyOf),
    ],
}
# The sort that fills each slot. Any other slot takes one of the words listed for its field.
SORTS = {
    **dict.fromkeys(("figure", "metric", "left", "right", "value"), "operand"),
    **dict.fromkeys(("over", "dimensions", "group_by"), "dimensions"),
    **dict.fromkeys(("dimension", "column", "within"), "dimension"),
    **dict.fromkeys(("period", "baseline"), "period"),
    **dict.fromkeys(("size", "limit", "days"), "integer"),
    **dict.fromkeys(("by", "fraction"), "number"),
    **dict.fromkeys(("start", "end"), "date"),
    "thresholds": "tests",
    "unit": "text",
    **{name: name for name in ("metrics", "filters", "sides", "ranking", "holiday", "query")},
}
# Each list: the sort of its items, and the key of what parts them.
LISTS = {
    "metrics": ("figure", "metrics"),
    "dimensions": ("dimension", "dimensions"),
    "filters": ("condition", "filters"),
    "tests": ("test", "tests"),
    "sides": ("side", "sides"),
    "filter_options": ("filters", "options"),
    "test_options": ("tests", "options"),
    "texts": ("text", "values"),
    "names": ("name", "values"),
}


class Slot(NamedTuple):
    field: str


class Part(NamedTuple):
    """Left out where the field of its one slot is empty."""

    pieces: tuple["Piece", ...]

    @property
    def field(self) -> str:
        return next(each.field for each in self.pieces if isinstance(each, Slot))


Piece = str | Slot | Part


def sort_of(key: str, field: str) -> str:
    if field == "options":
        return "filter_options" if key == "any_of" else "test_options"
    if field == "values":
        return "names" if key == "named" else "texts"
    return SORTS.get(field, f"words_{field}")


def text_of(key: str, language: Language) -> str:
    return str(read_toml("translations/read_as.toml")[key][language])


@cache
def pieces_of(key: str, language: Language) -> tuple[Piece, ...]:
    return _pieces(text_of(key, language))


def _pieces(template: str) -> tuple[Piece, ...]:
    return tuple(
        Part(_pieces(found["optional"])) if found["optional"] else Slot(found["slot"]) if found["slot"] else found[0]
        for found in _PIECE.finditer(template)
    )


@cache
def words_of(key: str, language: Language) -> dict[Any, str]:
    pairs = (each.rpartition("=") for each in text_of(key, language).split("|"))
    return {{"True": True, "False": False}.get(value, value): word for value, _, word in pairs}
