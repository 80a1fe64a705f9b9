"""Signs that a column is not what it was taken for. Each becomes a question, since a guess could be a wrong total."""

from storelens.facts.schema import KINDS, Kind
from storelens.ingest.choices import Inquiry, Message
from storelens.ingest.meaning.arithmetic import has_rival_factors, is_reduced_at_times, multiply_to
from storelens.ingest.meaning.claims import could_be_figures, rivals, unknown_figures
from storelens.ingest.meaning.completing import is_proposed
from storelens.ingest.roles import DECISIVE, MEASURES, TAKINGS
from storelens.ingest.tables.table import Column, Table

# A header that only ends in a word of these groups is clear enough beside the main figure.
_TELLING = ("plain", "words", "sold", "weight")


def confirm_guesses(table: Table, kinds: list[Kind], inquiry: Inquiry) -> None:
    decisive = decisive_columns(table)
    unsure = [c for c in decisive if is_proposed(c) or rivals(table, c) or (c.guessed and not _is_clear(table, c))]
    changeable = "sales" in kinds and (_may_lack_a_factor(table) or _may_be_before_discounts(table))
    if unsure or changeable or _leaves_figures(table, kinds) or "columns" in inquiry.doubts:
        named = [Message("column_as", {"column": c.header, "role": Message.of_role(c.role)}) for c in decisive]
        inquiry.confirm("columns", columns=named)


def decisive_columns(table: Table) -> list[Column]:
    """Those that the question about the columns names."""
    found = [column for column in table.own_columns if column.role in DECISIVE or is_proposed(column)]
    return found or table.having("product", "product_code", "store", "store_code")


def _is_clear(table: Table, column: Column) -> bool:
    """The unknown part of a header may turn the main figure into another, as in "min stock level"."""
    main = table.get("revenue", "gross", "stock", "price", *MEASURES)
    return column.group in TAKINGS or (column.group in _TELLING and column is not main)


def _leaves_figures(table: Table, kinds: list[Kind]) -> bool:
    """A list keeps no figure but prices, so one that has others may be a record of something."""
    is_list = bool(kinds) and KINDS[kinds[0]].time == "list" and kinds[0] != "recipes"
    return is_list and any(could_be_figures(c) and c.header[0] != "#" for c in unknown_figures(table))


def _may_lack_a_factor(table: Table) -> bool:
    """Revenue that is worked out from a price is only as sure as the quantity, and has nothing to check it by."""
    price, units = table.get("price"), table.get("units")
    if not price or price.is_chosen or table.amount:
        return False
    return has_rival_factors(table) or bool((not units or units.guessed) and unknown_figures(table))


def _may_be_before_discounts(table: Table) -> bool:
    money = table.get("revenue", "gross", "price")
    if not money or money.is_chosen or money.group in TAKINGS:
        return False
    reduced = (column for column in unknown_figures(table) if is_reduced_at_times(column, money))
    return any(not any(multiply_to(column, units, money) for units in table.having("units")) for column in reduced)
