"""What figures can be grouped and filtered by. Any other text column of a file is a dimension named by its header."""

from storelens.facts.schema import EXTRA, header_of
from storelens.facts.sql import identifier
from storelens.metrics.query import PART
from storelens.text.locale import Locale
from storelens_resources import read_toml

STORE_DIMENSIONS = ("store", "city", "region")
PRODUCT_DIMENSIONS = ("category", "product", "brand")
DIMENSIONS = (
    *STORE_DIMENSIONS, *PRODUCT_DIMENSIONS, "channel", "payment", "staff", "member", "expense_type", "table",
    "ingredient", "supplier", "role", "reason",
)  # fmt: skip
# Each is keyed by the ISO date of its first day.
CALENDAR_DIMENSIONS = ("day", "week", "month", "quarter", "year")
TIME_DIMENSIONS = ("hour", "weekday", *CALENDAR_DIMENSIONS)
# These have no list of names to choose from. `cohort` is the month of a member's first purchase.
COMPUTED_DIMENSIONS = ("order", "member_status", "cohort", PART)
MEMBER_STATUSES = ("new", "returning")
# Each belongs to one kind of table, and its values are no names to look for in a question.
ENTRY_DIMENSIONS = {"delivery_note": "purchases", "review": "reviews"}
BUILT_IN_DIMENSIONS = (*DIMENSIONS, *TIME_DIMENSIONS, *COMPUTED_DIMENSIONS, *ENTRY_DIMENSIONS)
# The numbers of a single row that can be filtered by and aggregated, beside a file's own.
NUMBERS = ("revenue", "units", "cost", "discount", "unit_price", "guests", "stars")
FAMILIES = {"stores": STORE_DIMENSIONS, "products": PRODUCT_DIMENSIONS, "time": TIME_DIMENSIONS}

_COLUMNS = {
    **{name: name for name in DIMENSIONS},
    **dict.fromkeys(TIME_DIMENSIONS, "day"),
    "hour": "time",
    "table": "table_no",
    "order": "order_no",
    "delivery_note": "order_no",
    "review": "review",
    "member_status": "member",
    "cohort": "member",
}
_KEY_NAMES = {name: name for name in BUILT_IN_DIMENSIONS} | {"table": "table_no", "order": "order_key"}


def dimension_label(dimension: str, locale: Locale) -> str:
    """Of a dimension, or of a number that single rows have."""
    return locale.tr(f"metrics.{dimension}") if dimension in (*BUILT_IN_DIMENSIONS, *NUMBERS) else dimension


def column_label(column: str, locale: Locale) -> str:
    """Of a stored column."""
    return locale.tr(f"metrics.{column}") if column in read_toml("translations/metrics.toml") else header_of(column)


def column_of(dimension: str) -> str:
    """The stored column that a dimension is read from."""
    return _COLUMNS.get(dimension, EXTRA + dimension)


def key_name(dimension: str) -> str:
    """Its column in a statement. A file's own header keeps its prefix, so that it cannot clash with another name."""
    return identifier(_KEY_NAMES.get(dimension, EXTRA + dimension))


def ordered_dimension(dimensions: tuple[str, ...]) -> str | None:
    """The one that a series runs along: the finest of the calendar, else the hour or weekday."""
    return next((name for name in (*CALENDAR_DIMENSIONS, "cohort", "hour", "weekday") if name in dimensions), None)
