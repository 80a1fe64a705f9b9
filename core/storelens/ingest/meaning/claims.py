"""Whether a column can have a role: its header must claim it, and its values must suit it."""

import re

from storelens.ingest.roles import DATE_PARTS, DATES, MARKS, MONEY, NAMES, NUMBERS
from storelens.ingest.tables.days import WEEK, is_dotted
from storelens.ingest.tables.table import Column, Table, is_moment
from storelens.ingest.vocabulary import Meaning, key_of, meanings, month_numbers, says, words

# The share of its values that must suit the role which a header names.
_ENOUGH = 0.4
# A column of statuses or payment methods has fewer different values than this.
MOST_CODES = 30
_MOST_FLAGS = 3
_LONG_ID = re.compile(r"\d{8,}|0\d+")


def claim(column: Column, role: str, partial: bool) -> Meaning | None:
    found = (each for each in meanings(column.header) if each.role == role and each.is_partial == partial)
    return next((meaning for meaning in found if _fits(column, meaning)), None)


def rivals(table: Table, column: Column) -> list[Column]:
    """Columns with other values and as good a claim to this one's role."""
    own = claim(column, column.role, column.guessed)
    if column.is_chosen or not own:
        return []
    claims = ((other, claim(other, column.role, column.guessed)) for other in table.having("", "unused"))
    return [
        other
        for other, rival in claims
        if rival and (rival.group == own.group if column.guessed else rival == own) and not other.is_chosen
        if other.distinct and (other.days != column.days if column.role in DATES else other.values != column.values)
    ]


def is_amount(column: Column) -> bool:
    return any(claim(column, role, partial=False) for role in ("revenue", "gross"))


def other_amounts(table: Table) -> list[Column]:
    """Amounts that lost to the revenue column, but may explain it."""
    return [column for column in table.having("unused") if any(column.numbers) and claim(column, "revenue", False)]


def unknown_figures(table: Table) -> list[Column]:
    """Columns of numbers whose headers say nothing that is known."""
    numeric = (column for column in table.having("") if column.shape == "number" and len(column.distinct) > 1)
    return [column for column in numeric if not (says("id", column.header) or meanings(column.header))]


def could_be_figures(column: Column) -> bool:
    """Numbers that are no ids, dates or serial numbers."""
    named = column.role in (*NAMES, *DATES, *DATE_PARTS) or says("id", column.header) or says("serial", column.header)
    return column.shape == "number" and not named and not holds_ids(column)


def holds_ids(column: Column) -> bool:
    return column.mostly(_LONG_ID.fullmatch)


def is_coded(column: Column) -> bool:
    """A type of sale given as A, B or 1, 2 may well tell sales from returns."""
    codes = 1 < len(column.distinct) < MOST_CODES and all(
        len(value) < 3 and value.isascii() for value in column.distinct
    )
    return codes and says("kind_of_sale", key_of(column.header))


def _fits(column: Column, meaning: Meaning) -> bool:
    role = meaning.role
    if meaning.is_partial and (column.shape == "empty" or (meaning.group == "vague" and role != "revenue")):
        return False
    if role in DATES:
        dotted = role == "date" and not meaning.is_partial and not column.header.isascii() and column.mostly(is_dotted)
        return dotted or column.mostly(is_moment, _ENOUGH) or (role == "refund_date" and column.shape == "empty")
    if role == "revenue" and key_of(column.header) == "payment" and len(column.distinct) < MOST_CODES:
        # The code of a way to pay has no cents, and is small or comes again and again.
        varied = 2 * len(column.distinct) > len(column.values)
        return any(number and (number % 1 or (varied and number > MOST_CODES)) for number in column.numbers)
    if role in NUMBERS:
        return _suits_as_number(column, meaning)
    if (role, meaning.group) == ("void_flag", "paid") or (role in ("void_flag", "refund_flag") and meaning.is_partial):
        return _is_flag(column)
    if role in ("void_flag", "refund_flag"):  # "Refunded" may count the units, or the money.
        return column.shape != "number" or len(column.distinct) <= _MOST_FLAGS or column.mostly(is_moment)
    if role == "time":
        return column.shape == "clock" or (not meaning.is_partial and _holds_times(column))
    if role == "week":
        return column.mostly(lambda text: re.fullmatch(WEEK, text.lower()))
    if role == "day":
        return column.mostly(lambda text: re.fullmatch(r"[0-3]?\d[日号]?", text))
    if role in ("year", "month"):
        return column.mostly(lambda text: re.fullmatch(r"\d{1,4}[年月日号]?", text) or text.lower() in month_numbers())
    if role in ("status", "channel") and (meaning.group == "kind" or meaning.is_partial or _is_either(column)):
        return (_marks_rows(column) or is_coded(column)) == (role == "status")
    return _suits_as_name(column, role)


def _suits_as_number(column: Column, meaning: Meaning) -> bool:
    if meaning.role in MONEY and says("counted_in", column.header):
        return False
    enough = sum(number is not None for number in column.numbers) >= _ENOUGH * sum(map(bool, column.values))
    flag = _is_flag(column) and any(each.role in MARKS for each in meanings(column.header))
    return (column.shape == "number" or (enough and not meaning.is_partial)) and not flag


def _suits_as_name(column: Column, role: str) -> bool:
    if role == "product":
        return not column.mostly(lambda text: says("meal", text) or says("amount", text))
    if role == "unit":
        return column.shape == "text" and column.mostly(lambda text: len(text) <= (8 if text.isascii() else 3))
    return not (role == "member" and _is_flag(column))


def _holds_times(column: Column) -> bool:
    if column.shape == "number":
        return column.mostly(lambda text: re.fullmatch(r"\d{1,6}|\d\d?\.\d\d|0[.,]\d+", text)) or column.has_clock
    return column.has_clock or column.mostly(lambda text: re.fullmatch(r"\d\d?\s*[-~]\s*\d\d?[时点]?", text))


def _is_either(column: Column) -> bool:
    return {"status", "channel"} <= {meaning.role for meaning in meanings(column.header)}


def _marks_rows(column: Column) -> bool:
    """A column that is not plainly a status may yet say that a row is a sale, a return or a top-up."""
    kinds = ("void", "refund", "refunded", "top_up", "spending", "sale")
    return len(column.distinct) < MOST_CODES and any(says(kind, value) for value in column.distinct for kind in kinds)


def _is_flag(column: Column) -> bool:
    values = {value.lower() for value in column.distinct}
    named_so = column.shape != "number" or column.header.isascii() or "是否" in column.header
    return named_so and values <= words("no") | words("yes") and not values.isdisjoint(words("yes"))
