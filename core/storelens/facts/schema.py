"""The kinds of table that are stored. Each is declared once, and storage, importing and the SQL views follow."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Kind = Literal[
    "sales", "traffic", "stock", "expenses", "targets", "stores", "products",
    "purchases", "recipes", "waste", "transfers", "bills", "shifts", "reviews",
]  # fmt: skip
# What one row stands for: a single line or event, or the total of a day, week or month.
Grain = Literal["line", "day", "week", "month"]
OnOverlap = Literal["replace", "add"]

TEXT, DATE, TIMESTAMP, INTEGER, AMOUNT = "VARCHAR", "DATE", "TIMESTAMP", "BIGINT", "DECIMAL(18,6)"
BOOLEAN = "BOOLEAN"
# Any other text column of a file is kept as "x:<header>", and is a dimension named by its header.
EXTRA = "x:"
# Any other column of numbers is kept as "n:<header>".
NUMBER = "n:"
# The layout of amounts that the user typed in.
EDIT_LAYOUT = "edit"
# The layout of a typed delivery or waste note, which adds to its day where an edit would replace it.
NOTE_LAYOUT = "note"
# Starts the layout of a data source, whose every delivery supersedes its own earlier store-days.
SOURCE_LAYOUT = "source:"


@dataclass(frozen=True)
class TableKind:
    name: Kind
    # Events add up over days, a snapshot holds for its day, a spread amount is shared among days, a list has no date.
    time: Literal["event", "snapshot", "spread", "list"]
    # A column that a file lacks is absent from its Parquet file, never 0. Empty text is NULL.
    columns: dict[str, str]
    # These are present and never NULL.
    required: tuple[str, ...]
    # The columns that the kind exists to record, the chief one first. A file has at least one.
    measures: tuple[str, ...] = ()
    # Beyond the store and the day, what rows of two imports must share to stand for the same facts.
    identity: tuple[str, ...] = ()
    # The measure that is an amount of money, if any.
    money: str = ""


def _text(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, TEXT)


def _amounts(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, AMOUNT)


_STORE = _text("store", "store_code", "city", "region")
_PRODUCT = _text("product", "product_code", "category", "brand")
# `day` is the business day; `time` is there only where the file has a time of day.
_EVENT = {"day": DATE, "time": TIMESTAMP, **_STORE}
_SPAN = {"day": DATE, "end_day": DATE, **_STORE}
# `spec` is the file's own text. In a typed row, one `unit` holds `pack_size` of `pack_unit`.
_PACK = {**_text("unit", "spec"), "pack_size": AMOUNT, "pack_unit": TEXT}
# Whatever is bought, wasted or moved is a `product`, be it sold as it is or an ingredient.
_GOODS = {**_PRODUCT, **_PACK, **_amounts("quantity", "unit_price")}
# A voided row never counts, but cancels the same order of an earlier import.
_VOIDED = {"voided": BOOLEAN}
_STORE_DAY = ("day", "store")

_DECLARED = (
    TableKind(
        "sales",
        "event",
        {
            **_EVENT,
            **_text("order_no", "till"),
            **_PRODUCT,
            **_text("channel", "payment", "staff", "member"),
            "revenue": AMOUNT,  # signed, net of refunds and discounts
            "refund": AMOUNT,  # positive, and already taken off revenue; where absent, negative revenue is the refund
            "cost": AMOUNT,  # of the whole line
            "units": AMOUNT,
            "discount": AMOUNT,  # positive, but on a refund
            "order_count": INTEGER,  # of a row that is a total
            **_VOIDED,
            **_text("tracking", "carrier", "delivery_status", "pickup", "phone", "unit", "table_no"),
            "guests": INTEGER,  # of the whole order, on each of its lines; without an order number, of the row
        },
        _STORE_DAY,
        measures=("revenue", "units"),
        money="revenue",
    ),
    TableKind("traffic", "event", {**_EVENT, "visitors": INTEGER}, (*_STORE_DAY, "visitors"), ("visitors",)),
    TableKind(
        "stock",
        "snapshot",
        {
            "day": DATE,
            **_STORE,
            **_PRODUCT,
            **_amounts("stock", "unit_cost", "price", "stock_value"),
            **_PACK,
            "whole_count": BOOLEAN,  # of a typed count; if false, the other items keep their earlier figures
        },
        (*_STORE_DAY, "stock"),
        measures=("stock",),
    ),
    # An amount is spread evenly from day to end_day. Without end_day, it covers the grain's week or month.
    TableKind(
        "expenses",
        "spread",
        {**_SPAN, "expense_type": TEXT, "expenses": AMOUNT},
        (*_STORE_DAY, "expenses"),
        measures=("expenses",),
        money="expenses",
        identity=("expense_type",),
    ),
    TableKind("targets", "spread", {**_SPAN, "target": AMOUNT}, (*_STORE_DAY, "target"), ("target",), money="target"),
    TableKind(
        "stores",
        "list",
        {**_STORE, **_amounts("area", "staff_count", "table_count")},
        ("store",),
        identity=("store",),
    ),
    TableKind(
        "products",
        "list",
        {**_PRODUCT, **_amounts("unit_cost", "price"), **_PACK, "supplier": TEXT, "shelf_life_days": INTEGER},
        ("product",),
        identity=("product",),
    ),
    # A return to the supplier has a negative quantity and amount.
    TableKind(
        "purchases",
        "event",
        {**_EVENT, **_text("order_no", "supplier"), **_GOODS, "purchases": AMOUNT, **_VOIDED},
        _STORE_DAY,
        measures=("purchases", "quantity"),
        money="purchases",
        identity=("supplier",),
    ),
    # `output` of a dish or a prepared base (1 where absent) takes `quantity` / `yield_rate` of the ingredient.
    TableKind(
        "recipes",
        "list",
        {
            **_text("product", "product_code", "spec", "output_unit", "ingredient", "ingredient_code", "unit"),
            **_amounts("output", "quantity", "yield_rate"),
            "valid_from": DATE,  # where absent, it replaces the recipe for past days too
        },
        ("product", "ingredient", "quantity"),
        measures=("quantity",),
        identity=("product",),
    ),
    TableKind(
        "waste",
        "event",
        {**_EVENT, **_text("order_no", "staff", "reason"), **_GOODS, "waste": AMOUNT, **_VOIDED},
        _STORE_DAY,
        measures=("waste", "quantity"),
        money="waste",
    ),
    # A move has a row for each of its stores: above zero where the goods arrive, below zero where they leave.
    TableKind(
        "transfers",
        "event",
        {**_EVENT, **_text("order_no", "other_store"), **_GOODS, "transferred": AMOUNT, **_VOIDED},
        _STORE_DAY,
        measures=("transferred", "quantity"),
        money="transferred",
        identity=("other_store",),
    ),
    # What a delivery or payment platform owes the store. `day` is the order's day, else the bill's.
    TableKind(
        "bills",
        "event",
        {
            **_EVENT,
            **_text("channel", "order_no", "trade_no"),  # the platform, and its two numbers for the order
            "entry": TEXT,  # order, refund, advertising, insurance or other
            "bill_day": DATE,
            "payout_day": DATE,
            "order_count": INTEGER,  # of a row that is a total
            "gross": AMOUNT,  # goods and packaging before discounts; below zero on a refund
            "discount": AMOUNT,  # funded by the store; positive on an order
            "customer_paid": AMOUNT,
            # Charges are positive. `platform_fees` is their whole, of which a bill may name only some parts.
            **_amounts("commission", "delivery_fee", "advertising", "insurance", "platform_fees"),
            "settled": AMOUNT,
            **_VOIDED,
        },
        (*_STORE_DAY, "settled"),
        measures=("settled",),
        money="settled",
        identity=("channel",),
    ),
    TableKind(
        "shifts",
        "event",
        {
            "day": DATE,
            **_STORE,
            **_text("staff", "role", "shift"),
            "starts_at": TIMESTAMP,
            "ends_at": TIMESTAMP,
            **_amounts("labour_hours", "hourly_wage", "labour_cost"),
        },
        _STORE_DAY,
        measures=("labour_hours", "labour_cost", "shift"),
        money="labour_cost",
        identity=("staff",),
    ),
    TableKind(
        "reviews",
        "event",
        {**_EVENT, **_text("channel", "order_no", "member", "product"), "stars": AMOUNT, **_text("review", "reply")},
        _STORE_DAY,
        measures=("stars", "review"),
        identity=("channel",),
    ),
)

KINDS: dict[Kind, TableKind] = {kind.name: kind for kind in _DECLARED}
COLUMNS: dict[Kind, dict[str, str]] = {kind.name: kind.columns for kind in _DECLARED}
REQUIRED: dict[Kind, tuple[str, ...]] = {kind.name: kind.required for kind in _DECLARED}
DATED: tuple[Kind, ...] = tuple(kind.name for kind in _DECLARED if kind.time != "list")
MONEY_COLUMNS = tuple(kind.money for kind in _DECLARED if kind.money)
# The tables whose `product` is any item, sold or not.
GOODS: tuple[Kind, ...] = ("stock", "purchases", "waste", "transfers")
SPREAD: tuple[Kind, ...] = tuple(kind.name for kind in _DECLARED if kind.time == "spread")


@dataclass(frozen=True)
class Batch:
    """One Parquet file in the columns of its kind, written to a path from `FactStore.new_file`."""

    kind: Kind
    path: Path
    grain: Grain = "line"
    # Names the kind of export. Two layouts over the same store-days may be the same sales seen twice.
    layout: str = ""
    # The file named the business day itself, so the cut-off hour never moves its rows.
    own_day: bool = False


def type_of(kind: Kind, column: str) -> str:
    """The type in which a column is read. A day's part of a spread amount is no whole number of cents."""
    if kind in SPREAD and column == amount_of(kind):
        return "DOUBLE"
    if column.startswith(NUMBER):
        return AMOUNT
    return INTEGER if column == "batch" else COLUMNS[kind].get(column, TEXT)


def amount_of(kind: Kind) -> str:
    """The column that a dated kind exists to record."""
    return KINDS[kind].measures[0]


def header_of(column: str) -> str:
    """A file's own column under the header that it had there; any other under its name."""
    return column.partition(":")[2] if column.startswith((EXTRA, NUMBER)) else column
