"""The order list: what each store should order from each supplier, and how much."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from storelens.analysis.grouping import group_of, total
from storelens.analysis.kitchen.unsettled import unsettled_notes
from storelens.analysis.ordering import wording
from storelens.analysis.ordering.lines import Line
from storelens.analysis.ordering.planning import OrderPlan, plan_orders
from storelens.analysis.ordering.selection import by_items, labelled
from storelens.analysis.plain import headlines
from storelens.analysis.plain.absence import no_data
from storelens.analysis.presentation import Listing, next_topics, recent, tile, topic_reading
from storelens.analysis.stock.shelves import SHELF, require_matching_sales, shelf_count, shelf_name
from storelens.analysis.study import Study
from storelens.analysis.suggestions import choice
from storelens.analysis.unsupported import refuse_metrics_but
from storelens.analysis.wording import headline
from storelens.answers.events import Event, NoData, Note
from storelens.answers.parts import Advice, Column, Finding, Section, Table
from storelens.dates.period import Period
from storelens.metrics.result import Row
from storelens.metrics.wording import names_text

_NAMED, _MOST_MESSAGES = 3, 8


def run(asked: Study) -> Iterator[Event]:
    study = by_items(asked, "supplier")
    refuse_metrics_but(study, "stock", "stock_value", "cover_days")
    catalog = study.catalog
    if not (catalog.available("stock") or catalog.goods.is_kept) and catalog.available("units", ["product"]):
        yield _without_stock(study)
        return
    study.require("revenue" if catalog.goods.is_kept else "stock", study.query.replace(filters=(), group_by=()))
    if not catalog.goods.is_kept:
        require_matching_sales(study)
    plan = plan_orders(study)
    if plan.lines:
        yield from _answer(study, plan)
    elif plan.unknown:
        yield NoData(
            text=study.locale.tr("ordering.unknown", names=names_text(sorted({*plan.unknown}), study.locale, _NAMED))
        )
    else:
        yield no_data(study)


def _answer(study: Study, plan: OrderPlan) -> Iterator[Event]:
    query, locale = study.query, study.locale
    lines = {(line.store, line.item.name): line for order in wording.by_supplier(plan.lines).values() for line in order}
    every = labelled(study, [wording.row_of(line, locale) for line in lines.values()])
    listing = _listing(every)
    rows = listing.passing(study, [row | {"product": row["item"]} for row in every if row["order_quantity"]])
    period = plan.period or Period.of_day(plan.today)
    wanted, more = [lines[row["store"], row["item"]] for row in rows], ""
    groups = [name for name in query.group_by if name != "product"]
    if "product" in query.group_by or {*groups} <= {"supplier"}:
        shown = _ranked(study, listing, rows, period) if query.ranking else rows
        stores = ["store"] if len(study.stores(query)) > 1 else []
        names = dict.fromkeys([*stores, *groups, "supplier"])
        yield wording.order_table([_as_given(row) for row in shown], locale, list(names))
    else:
        result = listing.result(study, rows, period, "stock")
        yield from listing.events(study, result)
        more = locale.tr("analysis.semicolon") + headlines.grouped(study, result) if rows else ""
    cost = total(rows, "reorder_cost")
    said = locale.tr("ordering.to_order" if rows else "ordering.nothing", **shelf_count(study, rows))
    if len(wanted) == 1:
        name = "" if query.filters_on("product", "ingredient") else wanted[0].item.name
        form, amount = "order_one" if name else "order_this", wording.amount_text(wanted[0], locale)
        said = locale.tr(f"ordering.{form}", name=name, amount=amount)
    costing = locale.tr("ordering.costing", amount=locale.prose(round(cost), "money")) if cost else ""
    yield headline(study, said + costing + more, period)
    if rows:
        yield from (
            tile(study, name, value) for name, value in (("products", len(rows)), ("reorder_cost", cost)) if value
        )
        yield from _remarks(study, plan, wanted)
    asked = [lines[row["store"], row["item"]] for row in every]
    orders = wording.by_supplier(plan.lines)
    for key in wording.by_supplier(asked):
        yield from (Note(text=text) for text in wording.supplier_remarks(orders[key], plan.terms_of(key[1]), locale))
    yield from (Note(text=text) for text in wording.caveats(study, plan, asked))
    yield from unsettled_notes(study)
    yield Note(text=locale.tr("ordering.basis"), remedy=locale.tr("ordering.where_to_edit"), page="back_office/order")
    yield from next_topics(
        study, *(["prep"] if study.catalog.goods.recipes else []), "sold_out", "dead_stock", period=recent(study)
    )


def _listing(rows: list[Row]) -> Listing:
    """Quantities in different units have no sum and no order, so money leads."""
    is_uniform = len({row["counted_unit"] for row in rows}) <= 1
    sums = ("reorder_units", "reorder_cost") if is_uniform else ("reorder_cost",)
    return Listing(SHELF, (*sums, "stock", "daily_units", "cover_days"), "products", sums)


def _ranked(study: Study, listing: Listing, rows: list[Row], period: Period) -> list[Row]:
    query = study.query.replace(group_by=tuple(dict.fromkeys([*study.query.group_by, "product"])))
    whole = {group_of(row, SHELF): row for row in rows}
    return [whole[group_of(row, SHELF)] for row in listing.result(study.about(query), rows, period, "stock").rows]


def _as_given(row: Row) -> Row:
    return {key: value for key, value in row.items() if key != "product" or "ingredient" not in row}


def _remarks(study: Study, plan: OrderPlan, lines: list[Line]) -> Iterator[Event]:
    locale = study.locale
    if not plan.period and (
        urgent := sorted((x for x in lines if x.runs_out and x.counted), key=lambda x: -(x.cost or 0))
    ):
        names = [shelf_name(study, {"store": line.store, "product": line.item.name}) for line in urgent]
        said = locale.tr("ordering.urgent", count=len(urgent), names=names_text(names, locale, _NAMED))
        yield Finding(text=said, tone="bad")
        key = "ordering.hurry" if len(study.catalog.members("store")) > 1 else "ordering.hurry_alone"
        yield Advice(text=locale.tr(key, names=names_text(names, locale, _NAMED)), because=said)
    first, last = min(line.arrives for line in lines), max(line.until for line in lines) - timedelta(1)
    yield Finding(
        text=locale.tr("ordering.dates", first=wording.short_day(first, locale), last=wording.short_day(last, locale))
    )
    if len({line.item.name for line in lines}) < len(lines):
        yield Section(title=locale.tr("ordering.by_item"), table=_by_item(study, lines))
    if len(orders := wording.by_supplier(lines)) <= _MOST_MESSAGES:
        for (store, supplier), order in orders.items():
            if supplier:
                title = locale.tr("ordering.message_for", store=store, supplier=supplier)
                yield Section(title=title, text=wording.message(order, locale))


def _by_item(study: Study, lines: list[Line]) -> Table:
    """A chain's buyer orders for all of its stores at once."""
    summed: dict[tuple[str | None, str], Line] = {}
    for line in lines:
        before = summed.get(key := (line.item.supplier, line.item.name))
        summed[key] = replace(line, typed=line.packs + (before.packs if before else 0))
    keys = ("supplier", "item", "order_quantity", "unit", "reorder_cost")
    table = wording.order_table(
        [wording.row_of(line, study.locale) for line in summed.values()], study.locale, keys[:1]
    )
    columns: tuple[Column, ...] = tuple(each for each in table.columns if each.key in keys)
    return Table(columns=columns, rows=[{each.key: row[each.key] for each in columns} for row in table.rows])


def _without_stock(study: Study) -> NoData:
    """A bakery keeps no stock file, and prepares what it expects to sell."""
    offer = choice(study, study.locale.tr("topics.ask_prep"), topic_reading(study, "prep", study.query))
    return NoData(text=study.locale.tr("stock.not_counted"), choices=(offer,))
