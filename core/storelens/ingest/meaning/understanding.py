"""The steps from a table's headers to its kinds of fact."""

from storelens.facts.schema import KINDS, Kind
from storelens.ingest.choices import NO_KIND, Choices, Inquiry
from storelens.ingest.meaning.assigning import assign_roles, weigh_figures
from storelens.ingest.meaning.back_office import read_as
from storelens.ingest.meaning.completing import complete
from storelens.ingest.meaning.kind_columns import has_own_columns
from storelens.ingest.meaning.kinds import recognise, take_as
from storelens.ingest.meaning.proposal import (
    find_amount,
    find_date,
    find_order,
    find_other_date,
    find_refunds_in_statuses,
)
from storelens.ingest.meaning.scoring import Verdict, choose_kind, confirm_sales, is_backed
from storelens.ingest.meaning.setting import Setting
from storelens.ingest.meaning.shops import find_store
from storelens.ingest.meaning.wide import unfold
from storelens.ingest.tables.table import Table

# Each of these questions already shows that the figures are read as sales.
_ABOUT_THE_FIGURES = {"figures", "columns", "one_each"}


def understand(
    table: Table, choices: Choices, others: str, setting: Setting, inquiry: Inquiry
) -> tuple[list[Kind], Verdict]:
    """The main kind comes first. There is none where the columns make no table that can be stored."""
    assign_roles(table, choices, others, inquiry)
    if "date" not in choices.unused:
        find_date(table)
    verdict = choose_kind(table, choices, setting, inquiry)
    if verdict.score.kind == NO_KIND:
        return [], verdict
    kind = next(kind for kind in KINDS if kind == verdict.score.kind)
    if has_own_columns(kind):
        kinds = read_as(table, kind, verdict.score, setting, inquiry)
    else:
        if verdict.is_stated:
            take_as(table, kind)
        kinds = _read_generally(table, choices, setting, inquiry)
        if kinds in ([], ["products"]) and kind not in ("sales", *kinds) and complete(table, kind):
            kinds = recognise(table, setting, inquiry)
    if "date" not in choices.unused and kinds[:1] in (["sales"], ["purchases"]):
        find_other_date(table)
    if "store" not in choices.unused and kinds:
        find_store(table, kinds[0], setting, inquiry)
    backed = is_backed(table, verdict.score) and (kind in kinds or (table.amount and kind != "expenses"))
    unproven = not (verdict.is_stated or backed or setting.is_known or table.melted)
    if kinds[:1] == ["sales"] and unproven and not _ABOUT_THE_FIGURES & {*inquiry.doubts, *inquiry.given}:
        confirm_sales(table, setting, inquiry)
    return kinds, verdict


def _read_generally(table: Table, choices: Choices, setting: Setting, inquiry: Inquiry) -> list[Kind]:
    weigh_figures(table, choices, inquiry)
    if "order" not in choices.unused:
        find_order(table)
    if "revenue" not in choices.unused and setting.subject(table, "sales", "stock", "traffic") in ("", "sales"):
        find_amount(table, inquiry)
    find_refunds_in_statuses(table)
    unfold(table, setting, inquiry)
    kinds = recognise(table, setting, inquiry)
    # What a payment service took is the store's sales only where no till says more.
    return [*kinds, "bills"] if setting.payment and kinds == ["sales"] else kinds
