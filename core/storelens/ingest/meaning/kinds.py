"""Which kinds of fact a table holds."""

from storelens.facts.schema import KINDS, Kind
from storelens.ingest.choices import Inquiry
from storelens.ingest.meaning.completing import complete
from storelens.ingest.meaning.labels import expense_names
from storelens.ingest.meaning.reconsidering import as_billed, is_dated, lists_each_once, reconsider_figures
from storelens.ingest.meaning.setting import Setting
from storelens.ingest.roles import MEASURES, measure_roles
from storelens.ingest.tables.table import Column, Table

_BESIDE_TOTALS: dict[str, Kind] = {"visitors": "traffic", "target": "targets", "expenses": "expenses"}


def recognise(table: Table, setting: Setting, inquiry: Inquiry) -> list[Kind]:
    """The main kind comes first. None at all where the columns make no table that can be stored."""
    reconsider_figures(table, setting, inquiry)
    if table.get("stock"):
        complete(table, "stock")
    kinds = _sales_or_stock(table)
    if not (kinds and table.get("order", "product", "product_code")):
        kinds += [kind for role, kind in _BESIDE_TOTALS.items() if table.get(role)]
    elif table.melted and any(not column.virtual for column in table.having("visitors")):
        kinds.append("traffic")
    if "expenses" in kinds and not table.get("expense_type") and (names := _expense_types(table, kinds)):
        names.role = "expense_type"
    kinds = kinds or _lists(table)
    return kinds if table.stated_kind in ("", *kinds) or "figures" in inquiry.doubts else []


def take_as(table: Table, kind: Kind) -> None:
    """Where the user says what kind a table is, its figure is that kind's, whatever its header."""
    table.stated_kind = kind
    if kind == "sales":
        spent = table.get("expenses", "target")
        if spent and not (table.amount or spent.is_chosen):
            spent.role, spent.group = "revenue", "chosen"
    elif KINDS[kind].time == "list":
        for column in table.having("order", *MEASURES, "gross"):
            column.role = "unused"
    elif not table.get(measure := measure_roles(kind)[0]):
        counts = ("units",) if measure in ("stock", "visitors") else ()
        if figure := table.get(*counts, "revenue", "gross", "cost", *(() if counts else ("price",))):
            for column in table.having("units", "price") if not counts else ():
                column.role = "unused"
            if kind == "expenses":
                figure.role, figure = "unused", as_billed(table, figure)
            figure.role, figure.group, figure.guessed = measure, "chosen", False


def _sales_or_stock(table: Table) -> list[Kind]:
    goods = table.goods
    takings = table.get("revenue", "gross", "refund")
    if table.get("stock") and goods and not (table.get("order") and (takings or table.get("units"))):
        sold = takings or (table.get("units") and table.get("price"))
        if table.get("revenue") or (is_dated(table) and (takings or not _dates_the_goods(table, goods, bool(sold)))):
            # Only the list of products keeps suppliers. Counts of several days would give it several costs.
            listed = table.get("supplier") and table.dated and len(set(table.dated.days)) == 1
            return ["sales", "stock"] if sold else ["stock", "products"] if listed else ["stock"]
        _forget_date(table)
        return ["stock", "products"]
    priced = table.get("price") and is_dated(table) and not table.get("unit_cost") and not lists_each_once(table)
    return ["sales"] if takings or table.get("units") or priced else []


def _dates_the_goods(table: Table, goods: Column, sold: bool) -> bool:
    """In a stock list with one row a product, differing dates tell when each came in or was last looked at."""
    date = table.get("date")
    if not date or date.is_chosen or (sold and not date.guessed):
        return False
    names = (table.get("product_code") or goods).values
    return len(set(date.days)) > 1 and len(set(names)) == len(names)


def _forget_date(table: Table) -> None:
    for column in table.having("date", "time"):
        column.role = "unused"


def _expense_types(table: Table, kinds: list[Kind]) -> Column | None:
    return (expense_names(table) or table.get("category", "product")) if kinds[0] == "expenses" else None


def _lists(table: Table) -> list[Kind]:
    """A list must say something about its members, and have no figures that would be lost."""
    unexplained = (
        is_dated(table) and not lists_each_once(table) and any(column.shape == "number" for column in table.having(""))
    )
    name = table.get("product")
    if unexplained or table.get("order"):
        return []
    if table.get("store", "store_code") and name and name.group == "vague" and not table.get("price", "unit_cost"):
        name.role = "unused" if table.get("store") else "store"
    listed = table.get("product_code", "product", "store_code", "store")
    if listed and is_dated(table) and 2 * len(listed.distinct) < len(listed.values):
        return []  # A list names each of its members once or so, where a log names them again and again.
    facts = table.having("category", "brand", "unit_cost", "price", "cost", "product_code")
    if table.goods and any(column is not table.goods for column in facts):
        if (cost := table.get("cost")) and not table.get("unit_cost"):
            cost.role = "unit_cost"
        _forget_date(table)
        return ["products"]
    if (
        table.get("store", "store_code")
        and len(table.having("store", "store_code", "city", "region", "area", "staff_count", "table_count")) > 1
    ):
        _forget_date(table)
        return ["stores"]
    return []
