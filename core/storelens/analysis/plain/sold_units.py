"""A product that is sold in several units, such as cases and bottles, has no one quantity."""

from itertools import combinations

from storelens.analysis.study import Study
from storelens.goods.units import conversion, is_bulk, unit_named
from storelens.metrics.parameters import Parameters
from storelens.metrics.query import Filter, Query


def in_several_units(study: Study) -> dict[str, dict[str, float]]:
    """Where units sold are asked by product, the quantity in each unit of the products whose units do not add up."""
    query = study.query
    by_product = "product" in (*query.group_by, *(each.dimension for each in query.plain_filters if not each.exclude))
    if not (by_product and "units" in query.metrics and "unit" in study.catalog.snapshot.columns["sales"]):
        return {}
    parameters = Parameters()
    lines = study.rows_sql(query.replace(group_by=()), ["product", "unit", "units"], parameters)
    sold: dict[str, dict[str, float]] = {}
    sums = f"SELECT product, unit, sum(units)::DOUBLE AS units FROM {lines} GROUP BY ALL ORDER BY ALL"
    for row in study.fetch(sums, parameters):
        if row["product"] and row["unit"] and row["units"]:
            sold.setdefault(row["product"], {})[row["unit"]] = row["units"]
    return {product: units for product, units in sold.items() if _differ(list(map(unit_named, units)))}


def without(query: Query, products: list[str]) -> Query:
    return query.replace(filters=(*query.filters, Filter(dimension="product", values=tuple(products), exclude=True)))


def quantities_text(study: Study, sold: dict[str, dict[str, float]]) -> str:
    locale = study.locale
    return " ".join(
        locale.tr(
            "analysis.sold_in_units",
            product=product,
            quantities=locale.join([f"{locale.exact(count, 'count')} {unit}" for unit, count in units.items()]),
        )
        for product, units in sold.items()
    )


def _differ(units: list[str]) -> bool:
    """A large and a small portion are each one dish."""
    return any(conversion(*pair) != 1 and any(map(is_bulk, pair)) for pair in combinations(units, 2))
