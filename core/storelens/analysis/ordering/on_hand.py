"""What is on the shelves this morning, where goods have been sold or delivered since the last count."""

from collections.abc import Iterator

from storelens.analysis.ordering.deliveries import purchases_lag
from storelens.analysis.ordering.lines import Line
from storelens.analysis.ordering.planning import plan_orders
from storelens.analysis.stock.items import as_products
from storelens.analysis.stock.shelves import shelf_name
from storelens.analysis.study import Study
from storelens.answers.parts import Finding
from storelens.dates.period import Period
from storelens.metrics.query import Query

_MOST_NAMED = 6


def is_carried(study: Study) -> bool:
    """Whether goods have moved since the last count, before the day asked about, and the deliveries since are known."""
    catalog, stores = study.catalog, study.named_stores(study.query)
    sold, bought, counted = (
        catalog.coverage(kind).span(stores, study.today) for kind in ("sales", "purchases", "stock")
    )
    if not (sold and bought and counted and counted.end < max(sold.end, bought.end)):
        return False
    return study.query.period.end >= counted.end and not purchases_lag(study, stores, study.today)


def carried_lines(study: Study) -> dict[tuple[str, str], Line]:
    """By store and item. Empty where the last count is all that is known."""
    if not is_carried(study):
        return {}
    now = Query(metrics=("stock",), period=Period.of_day(study.today), filters=study.query.filters)
    return {(line.store, line.item.name): line for line in plan_orders(study.about(now)).lines if line.counted}


def stock_findings(asked: Study) -> Iterator[Finding]:
    """For the items that a question about stock names."""
    study, locale = as_products(asked), asked.locale
    names = {
        name
        for each in study.query.plain_filters
        if each.dimension == "product" and not each.exclude
        for name in each.values
    }
    lines = [line for line in carried_lines(study).values() if line.item.name in names] if names else []
    amounts = [
        locale.tr(
            "ordering.left_for" if line.daily_use else "ordering.left",
            name=shelf_name(study, {"store": line.store, "product": line.item.name}),
            quantity=locale.exact(round(line.stock, 1), "count"),
            unit=line.item.counted_unit or locale.tr("ordering.piece"),
            days=locale.exact(round(line.stock / (line.daily_use or 1), 1), "count"),
        )
        for line in lines
    ]
    if 0 < len(amounts) <= _MOST_NAMED:
        yield Finding(text=locale.tr("ordering.on_hand", amounts=locale.join(amounts)))
