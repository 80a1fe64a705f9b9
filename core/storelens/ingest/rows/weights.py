"""Quantities sold that are written in several units, such as 500g and 2kg. Sales are summed as they are stored."""

import re

from storelens.facts.sql import literal
from storelens.goods.units import conversion, is_measure, unit_named
from storelens.ingest.choices import Inquiry
from storelens.ingest.meaning.setting import Setting
from storelens.ingest.rows.figures import product_of, weight_factor
from storelens.ingest.rows.plan import Plan
from storelens.ingest.rows.spellings import spelling_key
from storelens.ingest.rows.units import header_unit
from storelens.ingest.tables.table import Column

_SUFFIX = r"[0-9０-９] *([A-Za-z一-鿿]+)[^0-9０-９]*$"
# By the answer, the units that a price is for.
_PRICED = {"kg": ("kg", "L"), "jin": ("斤", "L"), "g": ("g", "ml")}
# Each price is for the unit of its own row.
_OWN = ("own",)
_QUANTITIES = ("units", "refund_units")


def one_unit(plan: Plan, inquiry: Inquiry) -> tuple[dict[str, str], dict[str, str]]:
    """The steps before and after prices are multiplied out. They convert to the price's unit, else to the largest."""
    if not (quantity := plan.table.get("units")):
        return {}, {}
    returns = plan.table.having("refund_units")[:1]
    stated = header_unit(quantity.header)
    written = {text: unit_named(text) for column in (quantity, *returns) for text in _suffixes(column, stated)}
    units = {unit for unit in written.values() if is_measure(unit)}
    if not units:
        return {}, {}
    plan.watch(quantity, f"{_suffix(quantity)} NOT IN ({', '.join(map(literal, written))})")
    mixed = _mixed(units)
    priced, largest = _priced_units(plan, mixed, stated, inquiry) if mixed else _OWN, _largest_first(units)
    into = {
        text: next(other for other in (*priced, *largest) if conversion(unit, other))
        for text, unit in written.items()
        if unit in units
    }
    factors = " ".join(f"WHEN {literal(text)} THEN {conversion(written[text], to)}" for text, to in into.items())
    names = " ".join(f"WHEN {literal(text)} THEN {literal(to)}" for text, to in into.items())
    own = f"coalesce({_suffix(quantity)}, {literal(stated)})"
    step = {
        column.role: product_of(column.role, f"CASE coalesce({_suffix(column)}, {own}) {factors} ELSE 1 END")
        for column in (quantity, *returns)
    }
    step["unit"] = f"CASE {own} {names} ELSE {plan.first_of('unit')} END"
    return ({}, step) if priced == _OWN else (step, {})


def keep_each_products_unit(plan: Plan, setting: Setting) -> None:
    """A product that comes in several weights takes the one that it was sold in before, else the largest."""
    quantity, named = plan.table.get("units"), plan.table.get("unit")
    if not quantity or "unit" not in plan:
        return
    texts = {*_suffixes(quantity, header_unit(quantity.header)), *(named.distinct if named else ())}
    own = set(filter(is_measure, map(unit_named, texts)))
    if not (own and own & _mixed({*own, *map(unit_named, setting.known_names("unit"))})):
        return
    product = f"coalesce({plan.first_of('product')}, {plan.first_of('product_code')}, '')"
    sold = plan.table.select(f"SELECT DISTINCT {product}, unit FROM ({plan.rows()}) WHERE unit IS NOT NULL")
    order = _largest_first({unit_named(text) for _, text in sold})
    choices: dict[str, list[str]] = {}
    for name, text in [*setting.sold_units(), *sorted(sold, key=lambda each: order.index(unit_named(each[1])))]:
        choices.setdefault(spelling_key(name), []).append(text)
    changes: dict[tuple[str, str], list[str]] = {}
    for name, text in sold:
        into = next(other for other in choices[spelling_key(name)] if conversion(unit_named(text), unit_named(other)))
        if into != text:
            changes.setdefault((text, into), []).append(literal(name))
    factors = names = ""
    for (text, into), products in changes.items():
        case = f" WHEN unit = {literal(text)} AND {product} IN ({', '.join(products)}) THEN "
        factors, names = (
            f"{factors}{case}{conversion(unit_named(text), unit_named(into))}",
            names + case + literal(into),
        )
    if changes:
        converted = {name: product_of(name, f"CASE{factors} ELSE 1 END") for name in _QUANTITIES if name in plan}
        plan.then(**converted, unit=f"CASE{names} ELSE unit END")


def _mixed(units: set[str]) -> set[str]:
    """Those that convert into another of them."""
    measures = set(filter(is_measure, units))
    return {unit for unit in measures if any(conversion(unit, other) for other in measures - {unit})}


def _largest_first(units: set[str]) -> list[str]:
    return sorted(units, key=lambda unit: (-(conversion(unit, "kg") or conversion(unit, "L") or 0), unit))


def _priced_units(plan: Plan, mixed: set[str], stated: str, inquiry: Inquiry) -> tuple[str, ...]:
    """The units that a price or cost is for. Empty where none is multiplied by the quantity."""
    table = plan.table
    price = None if table.amount else table.get("price")
    if price and weight_factor(price, table["units"]):
        return (unit_named(stated),)
    if not (price := price or (None if table.get("cost") else table.get("unit_cost"))):
        return ()
    likely = ("jin", "kg") if "斤" in mixed or re.search("(?<!公)斤", price.header) else ("kg", "jin")
    return _PRICED.get(inquiry.ask("price_per", (*likely, "g", "own"), column=price.header), _OWN)


def _suffixes(column: Column, stated: str) -> set[str]:
    return {found[1] if (found := re.search(_SUFFIX, text)) else stated for text in column.distinct}


def _suffix(column: Column) -> str:
    """Nearly every cell is a plain number, which shows far more quickly than that it names no unit."""
    found = f"nullif(regexp_extract({column.sql}, {literal(_SUFFIX)}, 1), '')"
    return f"CASE WHEN try_cast({column.sql} AS FLOAT) IS NULL THEN {found} END"
