"""The text and numbers in cells. The SQL macros are in importing/cells.sql."""

import json
import re
from collections.abc import Iterable
from typing import Literal

from storelens.facts.files import Cursor
from storelens.facts.sql import literal
from storelens.ingest.vocabulary import words
from storelens_resources import read_text

Mark = Literal["point", "comma"]

# Two amounts that differ by less are the same, but for rounding.
CENT = 0.011

# Exports add a backtick, apostrophe, tab or ="..." so that a spreadsheet keeps long numbers as text.
_PADDING = " \t\r\n\xa0\u3000\u200b\ufeff`"
_GUARDED = """^="(.*)"$|^'([0-9].*)$"""
_NUMBER = re.compile(r"[^\d.,]{0,4}?([\d.,]*\d)\D{0,4}")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,]\d{3}){2,}")


def define_macros(cursor: Cursor) -> None:
    cursor.execute(read_text("importing/cells.sql"))


def clean(text: str) -> str:
    text = text.strip(_PADDING)
    if text.startswith(("=", "'")):
        text = re.sub(_GUARDED, r"\1\2", text)
    return "" if text in words("blank") else text


def clean_sql(cell: str) -> str:
    """`clean`, with NULL for nothing."""
    text = rf"regexp_replace(trim({cell}, {literal(_PADDING)}), {literal(_GUARDED)}, '\1\2')"
    return f"list_filter([{text}], lambda text: text NOT IN ('', {', '.join(map(literal, words('blank')))}))[1]"


def quickly_clean_sql(cell: str, examples: Iterable[str]) -> str:
    """Nearly every cell of a large file is clean, which its first letter shows far more quickly than cleaning it."""
    blanks = sorted(word for word in words("blank") if word >= "0")
    firsts = sorted({word[0] for word in blanks})
    gaps = zip(["0", *(chr(ord(first) + 1) for first in firsts)], firsts, strict=False)
    # Each range of letters costs every row that is not in an earlier one, so only the column's own are tried.
    seen = {text[:1] for text in examples}
    likely = [(low, high) for low, high in gaps if any(low <= letter < high for letter in seen)]
    tests = [f"({cell} >= {literal(low)} AND {cell} < {literal(high)})" for low, high in likely]
    # DuckDB would turn a long IN into a join, which every row would pay for.
    other = f"{cell} >= '0' AND NOT list_contains([{', '.join(map(literal, blanks))}], {cell})"
    usual, whole = " OR ".join(tests) or "false", f"NOT ends_with({cell}, ' ')"
    kept = f"WHEN ({usual}) AND {whole} THEN {cell} WHEN {cell} IS NULL OR ({other} AND {whole}) THEN {cell}"
    return f"CASE {kept} ELSE {clean_sql(cell)} END"


def parse_numbers(cursor: Cursor, texts: Iterable[str], mark: Mark = "point") -> dict[str, float]:
    """Those of the texts that are numbers."""
    listed = literal(json.dumps([text for text in dict.fromkeys(texts) if _has_digit(text)]))
    numbers = f"SELECT t, number_of(t, {mark == 'comma'})::DOUBLE AS n FROM unnest({listed}::JSON::VARCHAR[]) AS _(t)"
    return dict(cursor.execute(f"FROM ({numbers}) WHERE n IS NOT NULL").fetchall())


def decimal_marks(texts: Iterable[str]) -> tuple[set[Mark], str]:
    """The decimal marks that the numbers prove, and an example that could be read either way."""
    marks: set[Mark] = set()
    doubtful = ""
    for text in texts:
        number = _NUMBER.fullmatch(text.replace(" ", "").replace("\xa0", "").replace("\u202f", ""))
        separators = re.findall(r"[.,]", number[1]) if number else []
        if number and _AMBIGUOUS.fullmatch(number[1]):
            doubtful = doubtful or text
        elif separators and (len(separators) == 1 or separators[-1] != separators[0]):
            marks.add("point" if separators[-1] == "." else "comma")
        elif number and _GROUPED.fullmatch(number[1]):
            marks.add("point" if separators[0] == "," else "comma")
    return marks, doubtful


def _has_digit(text: str) -> bool:
    return len(text) < 40 and re.search(r"\d", text) is not None
