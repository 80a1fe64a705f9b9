"""Give each column its role, from its header and its values."""

import re

from storelens.facts.schema import COLUMNS, KINDS, Kind
from storelens.ingest.choices import Choices, Inquiry
from storelens.ingest.meaning.claims import MOST_CODES, claim, could_be_figures
from storelens.ingest.meaning.rivalry import (
    add_other_tenders,
    prefer_complete_amount,
    prefer_converted_amount,
    prefer_lower_amount,
    prefer_telling_amount,
    prefer_whole_amount,
    prove_factors,
    weigh_charges,
)
from storelens.ingest.roles import DETAIL_FIGURES, DETAIL_NAMES, MARKS, NUMBERS, ROLES
from storelens.ingest.tables.table import Column, Table
from storelens.ingest.vocabulary import Meaning, key_of, meanings, says, status_meaning

# The roles that a header may take when only its ending is known.
_BY_ENDING = (
    "date", "time", "revenue", "gross", "price", "units", "discount", "refund", "visitors", "stock", "expenses",
    "target", "store", "store_code", "product", "category", "staff", "payment", "channel", "status",
    "void_flag", "refund_flag", "unused",
)  # fmt: skip
# Each costs memory while the rows are written.
_MOST_OWN = 100
_LONGEST_NAME = 150
_NUMBER_GROUPS = {"number", "tax", "tip", "fee"}
_CODE = re.compile(r"[A-Z_-]*\d[A-Z\d_-]*")
_DAMAGED_ID = re.compile(r"\d(\.\d+)?e\+\d\d", re.I)


def assign_roles(table: Table, choices: Choices, others: str, inquiry: Inquiry) -> None:
    """`others` is the role of every column that `choices` does not name, if it is not to be worked out."""
    chosen = {key_of(header): role for header, role in choices.roles.items()}
    for column in table.columns:
        if role := chosen.get(key_of(column.header), others):
            column.role, column.group = role, "chosen"
    for partial in (False, True):
        for role in _BY_ENDING if partial else ROLES:
            if role not in choices.unused:
                _fill(table, role, partial)
    _drop_margin(table)
    if "status" not in choices.unused:
        _find_status(table)
    _drop_damaged_ids(table, inquiry)
    _prefer_names(table)
    _find_guests(table)
    prefer_complete_amount(table, inquiry)


def weigh_figures(table: Table, choices: Choices, inquiry: Inquiry) -> None:
    """Let the arithmetic among the columns of money correct what their headers suggest."""
    prefer_telling_amount(table, inquiry)
    prefer_lower_amount(table, inquiry)
    prefer_converted_amount(table)
    prefer_whole_amount(table, "revenue", inquiry)
    weigh_charges(table)
    add_other_tenders(table)
    if "units" not in choices.unused:
        prove_factors(table)


def settle_the_rest(table: Table, kinds: list[Kind], choices: Choices, inquiry: Inquiry) -> None:
    """Any other column of text is a dimension, and any other column of numbers is kept under its header."""
    stored = {name for kind in kinds for name in COLUMNS[kind]}
    for column in table.having(*DETAIL_NAMES, *DETAIL_FIGURES):
        if column.role not in (*stored, "break_minutes"):
            column.role = "number" if column.role in DETAIL_FIGURES else "extra" if column.distinct else "unused"
    for column in table.having("area", "staff_count") if "stores" not in kinds else ():
        column.role = "number" if column.mostly(lambda text: text.replace(".", "").isdecimal()) else "extra"
    for column in table.having("", "unused"):
        refused = any(meaning.role in choices.unused for meaning in meanings(column.header))
        free = not (refused or column.is_chosen or column.header.startswith("#"))
        text = column.shape == "text" and not column.role
        column.role = "extra" if free and text else "number" if free and _is_own_number(column) else "unused"
    events = bool(kinds) and KINDS[kinds[0]].time == "event"
    for column in table.having("extra", "number"):
        column.role = column.role if events and not (table.melted and column.role == "number") else "unused"
    if surplus := table.having("extra", "number")[_MOST_OWN:]:
        inquiry.note("too_many_own", count=len(surplus), limit=_MOST_OWN)
    for column in surplus:
        column.role = "unused"


def _is_own_number(column: Column) -> bool:
    """Not an id, a ratio or a second column of revenue, whose name in a question means the metric."""
    whole = [meaning for meaning in meanings(column.header) if not meaning.is_partial]
    plain = all(meaning.group in _NUMBER_GROUPS for meaning in whole) and not says("derived", column.header)
    return plain and could_be_figures(column)


def _fill(table: Table, role: str, partial: bool) -> None:
    several = role in (*MARKS, "unused") or (partial and role == "discount")
    if table.get(role) and (not several or (partial and role != "unused")):
        return
    claims = [(column, meaning) for column in table.having("") if (meaning := claim(column, role, partial))]
    claims.sort(key=lambda each: (not each[0].distinct, not _has_content(*each), each[1].rank))
    for column, meaning in claims if several else claims[:1]:
        column.role, column.group, column.guessed = role, meaning.group, partial


def _drop_margin(table: Table) -> None:
    """Beyond an empty column, people jot sums beside the first rows."""
    gaps = (x for x, column in enumerate(table.columns) if x > 1 and column.header[0] == "#" and not column.distinct)
    margin = table.columns[next(gaps, len(table.columns)) :]
    if not any(any(column.values[len(column.values) // 2 :]) for column in margin):
        for column in margin:
            if not column.role or column.guessed:
                column.role, column.guessed = "unused", False


def _has_content(column: Column, meaning: Meaning) -> bool:
    if (meaning.role, meaning.group) == ("product", "vague"):  # A description is as often blank, or a whole paragraph.
        return 2 * sum(0 < len(value) < _LONGEST_NAME for value in column.values) > len(column.values)
    return any(column.numbers) if meaning.role in NUMBERS else bool(column.distinct)


def _find_status(table: Table) -> None:
    """A column of nothing but SUCCESS and FAIL is a status, whatever its header."""
    if any(column.group != "kind" for column in table.having("status")):
        return
    for column in table.having(""):
        said = set(map(status_meaning, column.distinct[:MOST_CODES]))
        if "" not in said and "counted" in said and said & {"void", "refund", "refunded"}:
            column.role, column.guessed = "status", True


def _prefer_names(table: Table) -> None:
    """Under 商品 may stand only the code, with the name under 品名."""
    coded = table.get("product")
    if not coded or coded.is_chosen or table.get("product_code") or not coded.mostly(_CODE.fullmatch, 0.9):
        return
    named = (column for column in table.having("") if claim(column, "product", partial=False))
    if name := next(
        (column for column in named if column.shape == "text" and not column.mostly(_CODE.fullmatch)), None
    ):
        coded.role, name.role, name.group = "product_code", "product", "words"


def _find_guests(table: Table) -> None:
    """The "people" at a table or on an order are its guests."""
    people = table.get("visitors")
    if people and people.group == "vague" and table.get("table_no", "order") and not table.get("guests"):
        people.role, people.group = "guests", "words"


def _drop_damaged_ids(table: Table, inquiry: Inquiry) -> None:
    """A spreadsheet has rounded them to 1.23E+17, so that different orders would count as one."""
    for column in table.having("order", "member", "product_code", "tracking"):
        if table.grid.delimiter and any(map(_DAMAGED_ID.fullmatch, column.distinct)):
            role, column.role = column.role, "unused"
            _fill(table, role, partial=False)
            if not table.get(role):
                inquiry.note("damaged_ids", column=column.header)
