"""Sums of sales, written beside each part. They have the lines' own column names, so the same SQL reads either."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from storelens.facts.schema import AMOUNT, INTEGER

REFUND = "coalesce(refund, greatest(-revenue, 0))"
SOLD = "coalesce(revenue, units) > 0"
ORDER_VALUE = "CASE WHEN revenue > 0 THEN revenue END"
# A coupon or a refund without a cost leaves the cost of what was sold known.
UNCOSTED = f"(cost IS NULL AND {SOLD})"
# Among five million orders, two share a key about once in a million workspaces.
ORDER_KEY = "CASE WHEN order_no IS NOT NULL THEN hash(batch, store, day, order_no, till) END"

# A category that was sold sets one bit, by its hash, in each of these words of its order.
CATEGORY_BITS = {f"category_bits_{word}": f"1::UBIGINT << (hash(category) >> {6 * word} & 63)" for word in range(3)}
_IF_SOLD = f"if({SOLD} AND category IS NOT NULL, ~0::UBIGINT, 0)"

# Each sum's value on a line, and its type.
_SUMS = {
    "revenue": ("revenue", AMOUNT),
    "refund": (REFUND, AMOUNT),
    "cost": ("cost", AMOUNT),
    "units": ("units", AMOUNT),
    "discount": ("discount", AMOUNT),
    "uncosted": (UNCOSTED, "BOOLEAN"),
    "sold": (SOLD, "BOOLEAN"),
    "order_value": (ORDER_VALUE, AMOUNT),
    "order_count": ("order_count", INTEGER),
    **{name: (f"({bit}) & {_IF_SOLD}", "UBIGINT") for name, bit in CATEGORY_BITS.items()},
}
_EVERYWHERE = ("revenue", "refund", "cost", "units", "discount", "uncosted", "sold")
# The sums that need a column which a file may lack.
_NEEDS = {name: name for name in ("cost", "units", "discount", "order_count")} | dict.fromkeys(
    CATEGORY_BITS, "category"
)
# An order has one row in ORDERS, unless its lines differ in member, channel, payment or cashier. DAYS tells if any do.
SPLIT_ORDERS = "has_split_orders"
_STORE = ("batch", "store", "store_code", "city", "region")


@dataclass(frozen=True, eq=False)
class Rollup:
    name: str
    # A monthly rollup's `day` is the first of the month.
    monthly: bool
    keys: tuple[str, ...]
    sums: tuple[str, ...] = _EVERYWHERE
    # It is summed from this finer one, and otherwise from the lines.
    source: "Rollup | None" = None
    # False for one whose rows are too wide to keep in memory.
    loads: bool = True

    @property
    def chief_key(self) -> str:
        return next(key for key in self.keys if key != "batch")

    @cached_property
    def columns(self) -> frozenset[str]:
        return frozenset({"day", *self.keys, *self.sums, *(["order_key"] if self is ORDERS else [])})

    def select(self, rows: str, has: Callable[[str], bool] = lambda column: True) -> str:
        """Over the rows of its source. `has` tells which columns the lines have, and `SPLIT_ORDERS`."""
        day = "date_trunc('month', day)::DATE" if self.monthly else "day"
        sums = {name: _summed(name, name if self.source else _SUMS[name][0]) for name in self.sums}
        # Grouping and summing a column that is not there costs as much as one that is.
        absent = {key: "VARCHAR" for key in self.keys if key != "batch" and not has(key)}
        absent |= {name: _SUMS[name][1] for name, column in _NEEDS.items() if name in sums and not has(column)}
        if self is DAYS:
            absent.pop("order_count", None)
            sums["order_count"] = f"({count_orders(one_row_each=not has(SPLIT_ORDERS))})::{INTEGER}"
            sums[SPLIT_ORDERS] = str(has(SPLIT_ORDERS))
        keys = [key for key in self.keys if key not in absent]
        selected = [f"{day} AS day", *keys, *(f"{sql} AS {name}" for name, sql in sums.items() if name not in absent)]
        grouped = f"SELECT {', '.join(selected)} FROM ({rows}) GROUP BY {', '.join(['1', *keys])} ORDER BY 1"
        columns = (f"NULL::{absent[name]} AS {name}" if name in absent else name for name in ["day", *self.keys, *sums])
        select = f"SELECT {', '.join(columns)} FROM ({grouped})"
        return f"SELECT *, {ORDER_KEY} AS order_key FROM ({select})" if self is ORDERS else select


ORDERS = Rollup(
    "orders",
    monthly=False,
    keys=(*_STORE, "order_no", "till", "member", "channel", "payment", "staff"),
    sums=(*_EVERYWHERE, "order_value", "order_count", *CATEGORY_BITS),
    loads=False,
)
DAYS = Rollup("days", monthly=False, keys=_STORE, sums=(*_EVERYWHERE, "order_count"), source=ORDERS)
PRODUCTS = Rollup("products", monthly=True, keys=("product", "product_code", "category", "brand"))
CATEGORIES = Rollup("categories", monthly=True, keys=("category", "brand"), source=PRODUCTS)
MEMBERS = Rollup("members", monthly=True, keys=("member",), source=ORDERS)
TOTALS = Rollup("totals", monthly=False, keys=("batch",), sums=DAYS.sums, source=DAYS)
STORES = Rollup("stores", monthly=True, keys=_STORE, sums=DAYS.sums, source=DAYS)
# Exactly one row an order, and narrow enough that the latest orders fit in memory.
ORDER_VALUES = Rollup(
    "order_values",
    monthly=False,
    keys=("order_key",),
    sums=("revenue", "order_value", "sold", "order_count", *CATEGORY_BITS),
    source=ORDERS,
)
# A query takes the first that has its columns.
ROLLUPS = (TOTALS, STORES, DAYS, CATEGORIES, PRODUCTS, MEMBERS, ORDER_VALUES, ORDERS)
# Each after its source. Any other exists only in memory, once it has been loaded.
WRITTEN = (ORDERS, DAYS, MEMBERS, PRODUCTS)


def count_orders(only: str = "", *, one_row_each: bool = False) -> str:
    """Numbered orders with a line above zero, and those that rows of totals state. `only` is a FILTER clause."""
    return (
        f"count({'' if one_row_each else 'DISTINCT '}CASE WHEN sold THEN order_key END){only}"
        f" + coalesce(sum(CASE WHEN order_key IS NULL THEN order_count END){only}, 0)"
    )


def _summed(name: str, value: str) -> str:
    type_ = _SUMS[name][1]
    return {"BOOLEAN": f"bool_or({value})", "UBIGINT": f"bit_or({value})"}.get(type_, f"sum({value})::{type_}")
