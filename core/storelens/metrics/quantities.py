"""Keeps quantities in different units apart: they are listed by item, and never added, ranked or compared."""

from collections.abc import Callable

from storelens.goods.units import conversion
from storelens.metrics.catalog import Catalog
from storelens.metrics.columns import keys_of
from storelens.metrics.definitions import DECLARED
from storelens.metrics.descriptions import describe
from storelens.metrics.errors import UnavailableError
from storelens.metrics.query import (
    Among,
    Arithmetic,
    Change,
    Figure,
    Operand,
    Query,
    Rank,
    Share,
    Summary,
    Threshold,
    Total,
    Window,
)
from storelens.metrics.result import Gap, Result, Row
from storelens.metrics.trees import found

ITEMS = ("ingredient", "product")
UNIT = "unit"
# Stands between the units of a group that has several, or in a price, several items.
BETWEEN_UNITS = " / "


def unit_metrics(tree: object, catalog: Catalog) -> list[str]:
    """Return the metrics that name the units of the quantities in a tree. A shop's stock is a number of pieces."""
    if not catalog.goods.is_kept:
        return []
    names = (name for name in found(tree, str) if name != "stock" or catalog.goods.ingredients)
    return list(dict.fromkeys(unit for name in names if name in DECLARED and (unit := DECLARED[name].in_unit)))


def has_unit(figure: Figure, catalog: Catalog) -> bool:
    return (
        bool(unit_metrics(figure, catalog) and _power(figure)) and describe(figure, catalog.metrics).unit != "percent"
    )


def refuse_mixed_units(query: Query, catalog: Catalog, rows_of: Callable[[Query], list[Row]]) -> None:
    """Raises `UnavailableError` if the query ranks, tests or pools quantities of different units."""
    if not unit_metrics(query, catalog):
        return
    rankings = [query.ranking, *(each.ranking for each in found(query, Among))]
    across = [each.metric for each in rankings if each and each.within not in ITEMS]
    across += [each.metric for each in found(query, Threshold) if isinstance(each.value, float) and each.value]
    over_items: tuple[Share | Total | Rank | Summary, ...]
    over_items = (*found(query, Share), *found(query, Total), *found(query, Rank), *found(query, Summary))
    across += [each.figure for each in over_items if {*each.over} & {*ITEMS}]
    across += [each.figure for each in found(query, Window) if each.function in ("running", "ahead")]
    for figure in (each for each in across if has_unit(each, catalog)):
        naming = unit_metrics(figure, catalog)[0]
        for row in rows_of(Query(metrics=(naming,), period=query.period, filters=query.plain_filters)):
            if len({*(row[naming] or "").split(BETWEEN_UNITS)}) > 1:
                raise UnavailableError(Gap("mixed_units", found(figure, str)[0], level=row[naming]))


def by_item(result: Result, catalog: Catalog) -> Query | None:
    """Return the query with a row for each item, if its groups held different units and so have no quantity."""
    if not catalog.goods.is_kept or not any(BETWEEN_UNITS in (row.get(UNIT) or "") for row in result.rows):
        return None
    item = "ingredient" if catalog.goods.ingredients else "product"
    return None if item in result.query.group_by else result.query.replace(group_by=(*result.query.group_by, item))


def in_asked_unit(query: Query, rows: list[Row], catalog: Catalog) -> list[Row]:
    """Return the rows in the query's unit. One whose item does not convert keeps its own unit, which it names."""
    if not query.unit:
        return rows
    named = [value for each in query.plain_filters if each.dimension in ITEMS for value in each.values]
    powers = {key: _power(figure) for figure, key in keys_of(query).items()}
    scaled = {key + suffix: power for key, power in powers.items() if power for suffix in ("", "_baseline", "_change")}

    def converted(row: Row) -> Row:
        own = [row[name] for name in ITEMS if name in row][:1] or named
        items = [catalog.goods.items[name] for name in own if name in catalog.goods.items]
        packs = [each.packs for each in items] or [()]
        sizes = {conversion(row.get(UNIT) or "", query.unit or "", each) for each in packs}
        if len(sizes) > 1 or not (size := sizes.pop()):
            return row
        known = {key: power for key, power in scaled.items() if row.get(key) is not None}
        return row | {key: round(row[key] * size**power, 6) for key, power in known.items()} | {UNIT: query.unit}

    return [converted(row) for row in rows]


def _power(figure: Operand) -> int:
    """Of the unit in a figure: 1 in a quantity, -1 in a price, and 0 in anything else."""
    match figure:
        case str() if figure in DECLARED and DECLARED[figure].in_unit:
            return -1 if DECLARED[figure].unit == "money" else 1
        case Arithmetic(operator="*" | "/"):
            return _power(figure.left) + _power(figure.right) * (1 if figure.operator == "*" else -1)
        case Arithmetic():
            return _power(figure.left) or _power(figure.right)
        case Share() | Rank() | Change(rate=True) | Summary(statistic="count"):
            return 0
    return _power(figure.figure) if hasattr(figure, "figure") else 0


def mixes_units(result: Result, figure: Figure, catalog: Catalog) -> bool:
    """Whether the figure's values are in different units from row to row."""
    return len({row.get(UNIT) for row in result.rows}) > 1 and has_unit(figure, catalog)
