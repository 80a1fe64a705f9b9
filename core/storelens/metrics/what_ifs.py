"""Which sums a what-if changes, and by what."""

from storelens.metrics.definitions import DECLARED, Measure
from storelens.metrics.dimensions import PRODUCT_DIMENSIONS, TIME_DIMENSIONS
from storelens.metrics.errors import UnavailableError
from storelens.metrics.query import Figure, WhatIf
from storelens.metrics.result import Gap
from storelens.metrics.scope import Scope
from storelens.metrics.trees import dimensions_in, first_metric, found

_VOLUME = ("revenue", "cost", "units", "order_count")
_COLUMNS = {
    "price": ("revenue",), "ticket": ("revenue",), "cost": ("cost", "purchases"), "margin": ("cost",),
    "volume": _VOLUME, "trade": (*_VOLUME, "expenses"), "expenses": ("expenses",), "target": ("target",),
    "discounts": ("revenue", "discount"), "refunds": ("revenue", "refund"),
}  # fmt: skip
_OF_REVENUE = ("order_value", "unit_price")
# What an amount of money is for each of.
_PER = {"price": "units", "cost": "units", "ticket": "orders"}


def check(change: WhatIf, scope: Scope) -> None:
    """A number of further units has no price, and a lump sum belongs to no day."""
    by_time = any(name in TIME_DIMENSIONS for name in scope.group_by)
    lump = change.changed in ("expenses", "target") and not by_time
    fits = change.changed == "margin" or not change.to if change.relative else change.changed in _PER or lump
    if not fits:
        raise UnavailableError(Gap("no_what_if", first_metric(change.figure)))


def moves(change: WhatIf, figure: Figure) -> bool:
    measures = (each for name in found(figure, str) if name in DECLARED for each in DECLARED[name].measures)
    return any(each.needs in _COLUMNS[change.changed] for each in measures)


def additions(change: WhatIf, measure: Measure, subject: str) -> list[tuple[float, Measure | None]]:
    """What it adds to a measure: multiples of sums over the changed rows, or with None an amount. Raises
    `UnavailableError` for a measure that would change, but not as a plain sum does."""
    if ("revenue" if measure.needs in _OF_REVENUE else measure.needs) not in _COLUMNS[change.changed]:
        return []
    # An order with one dish less is still an order.
    adds_up = measure.name == "discount" or (
        measure.name == "orders" and dimensions_in(change.filters).isdisjoint(PRODUCT_DIMENSIONS)
    )
    if (measure.sql and not adds_up) or measure.needs in _OF_REVENUE:
        raise UnavailableError(Gap("no_what_if", subject))
    own, per, by = measure.name, _PER.get(change.changed), change.by
    if change.changed in ("discounts", "refunds"):
        own = "discount" if change.changed == "discounts" else "refunds"
        by = -by if measure.needs == "revenue" else by
    elif own == "purchases":
        per = "purchase_quantity"
    elif change.changed == "cost" and "ingredient" in dimensions_in(change.filters):
        own, per = "recipe_cost", "theoretical_usage"
    if change.changed == "margin":
        per, by = "revenue", change.to - by
    elif change.relative:
        per = own
    added = (by, DECLARED[per].measure if per else None)
    return [added, (-1.0, DECLARED[own].measure)] if change.to else [added]
