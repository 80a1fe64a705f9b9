"""What a column can be."""

from storelens.facts.schema import KINDS, MONEY_COLUMNS, Kind

DATES = ("business_day", "date", "end_date", "refund_date", "bill_day", "payout_day")
DATE_PARTS = ("year", "quarter", "month", "week", "day", "time")
PRICES = ("price", "offer_price", "unit_cost")
FEES = ("commission", "delivery_fee", "advertising", "insurance")
_RECORDED_MONEY = (name for name in MONEY_COLUMNS if name not in ("revenue", "expenses", "target"))
_BACK_OFFICE_MONEY = (*_RECORDED_MONEY, "customer_paid", "platform_fees", *FEES)
MONEY = (
    "revenue", "gross", "cost", *PRICES, "profit", "discount", "refund", "expenses", "target", *_BACK_OFFICE_MONEY,
)  # fmt: skip
FIGURES = (
    *MONEY, "units", "refund_units", "orders", "visitors", "stock", "area", "staff_count", "labour_hours", "stars",
)  # fmt: skip
# Numbers that only describe a row, which still counts where one cannot be read.
DETAIL_FIGURES = (
    "guests", "stock_value", "table_count", "shelf_life_days", "hourly_wage", "break_minutes", "output", "yield_rate",
)  # fmt: skip
NUMBERS = (*FIGURES, *DETAIL_FIGURES)
# What a table of sales, targets, expenses, footfall or stock exists to record.
MEASURES = ("revenue", "units", "target", "expenses", "visitors", "stock")
# The groups of headers for revenue that say what was really taken.
TAKINGS = ("net", "untaxed", "paid")
# A mistake in one of these changes a total.
DECISIVE = (*MEASURES, "gross", "price", "offer_price", "refund", "date", "purchases", "waste", "transferred")
# In a kind that has no such column, one of these is a dimension named by its header.
DETAIL_NAMES = (
    "unit", "spec", "table_no", "supplier", "reason", "other_store", "trade_no", "entry", "role", "shift", "review",
    "reply", "ingredient", "ingredient_code", "output_unit",
)  # fmt: skip
NAMES = (
    "order", "till", "store", "store_code", "city", "region", "product", "product_code", "category", "brand", "channel",
    "payment", "staff", "member", "phone", "expense_type", "tracking", "carrier", "delivery_status", "pickup",
    *DETAIL_NAMES,
)  # fmt: skip
CLOCKS = ("starts_at", "ends_at")
MARKS = ("status", "void_flag", "refund_flag")
# In the order in which they take their columns.
ROLES = (*DATES, *DATE_PARTS, *NUMBERS, *NAMES, *CLOCKS, *MARKS, "recipe", "spread", "extra", "number", "unused")
# These say when and where, in a table of any kind.
WHEN_AND_WHERE = ("business_day", "date", *DATE_PARTS, "store", "store_code", "city", "region")
# These take their label from the stored column of the same name.
NAMED_AS_STORED = frozenset({
    *_BACK_OFFICE_MONEY, *CLOCKS, *DETAIL_NAMES, "bill_day", "payout_day", "labour_hours",
    "stars", "guests", "table_count", "shelf_life_days", "hourly_wage", "output", "yield_rate",
})  # fmt: skip

_ROLE_OF_COLUMN = {"quantity": "units"}


def measure_roles(kind: Kind) -> list[str]:
    """The roles of the columns that a kind exists to record."""
    return [_ROLE_OF_COLUMN.get(column, column) for column in KINDS[kind].measures]
