"""Each store's counts, deliveries and waste of each item, in the item's counted unit."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date

from storelens.dates.period import Period
from storelens.facts.schema import GOODS, Kind
from storelens.facts.sql import literal
from storelens.goods.kitchens import has_units
from storelens.goods.rows import GoodsRows
from storelens.goods.tables import GoodsTables, complete_sum, holds_on

# A store and an item.
Shelf = tuple[str, str]

_WEEK, _MOST_DAYS = 7, 5


@dataclass
class Ledger:
    """Quantities by day. A count whose unit does not convert is left out."""

    counts: dict[date, float] = field(default_factory=dict)
    # Net of returns.
    purchases: dict[date, float] = field(default_factory=dict)
    # Below zero where goods left.
    transfers: dict[date, float] = field(default_factory=dict)
    waste: dict[date, float] = field(default_factory=dict)

    @property
    def deliveries(self) -> list[date]:
        return sorted(day for day, quantity in self.purchases.items() if quantity > 0)

    @property
    def comes_daily(self) -> bool:
        """Such goods are meant to be nearly gone each night."""
        days = self.deliveries
        return len(days) >= _MOST_DAYS and (days[-1] - days[-_MOST_DAYS]).days < _WEEK

    @property
    def moves(self) -> list[tuple[date, float]]:
        """Above zero for what came in, and below for what went other than by use."""
        return [*self.purchases.items(), *self.transfers.items(), *((day, -each) for day, each in self.waste.items())]

    def used_between_counts(self, supplied: Period | None) -> tuple[Period, float] | None:
        """From the first count to the last, within the days for which purchases are known. Waste is not in it."""
        near = (
            day for day in self.counts if supplied and (supplied.start - day).days <= _WEEK >= (day - supplied.end).days
        )
        days = sorted(near)
        if not days or (days[-1] - days[0]).days < _WEEK:
            return None
        first, last = days[0], days[-1]
        arrived = sum(quantity for day, quantity in self.moves if first < day <= last)
        return Period.ending(last, (last - first).days), max(self.counts[first] + arrived - self.counts[last], 0)

    def daily_use(self, supplied: Period | None) -> float | None:
        """By the counts, else by the pace of deliveries; None where neither tells."""
        if counted := self.used_between_counts(supplied):
            return counted[1] / counted[0].length
        if len(days := self.deliveries) < 2:
            return None
        return sum(self.purchases[day] for day in days[:-1]) / (days[-1] - days[0]).days


def load_ledgers(tables: GoodsTables, stores: Collection[str] | None, period: Period) -> dict[Shelf, Ledger]:
    """Of these stores, or of all. Each item's last count is there, however old."""
    ledgers = defaultdict[Shelf, Ledger](Ledger)
    for kind in GOODS:
        if "product" in tables.goods.snapshot.columns[kind]:
            for store, item, day, quantity in _rows(tables, stores, kind, period):
                getattr(ledgers[store, item], "counts" if kind == "stock" else kind)[day] = quantity
    return dict(ledgers)


def _rows(
    tables: GoodsTables, stores: Collection[str] | None, kind: Kind, period: Period
) -> list[tuple[str, str, date, float]]:
    """A prepared base that is counted or thrown away stands for what it was made from."""
    goods = tables.goods
    rows = GoodsRows(tables, kind).select(["store", "day", "product", "counted"])
    if has_units(goods) and goods.recipes:
        parts = f"FROM ({rows}) JOIN {tables.parts} AS p ON whole = product AND {holds_on('p', 'day')}"
        rows = f"SELECT store, day, item AS product, counted * each AS counted {parts}"
    rows = f"FROM ({rows}) WHERE product IS NOT NULL AND day <= DATE '{period.end}'"
    if stores is not None:
        rows += f" AND store IN ({', '.join(map(literal, stores)) or 'NULL'})"
    if kind == "stock":
        # An item that a count of the whole storeroom lacks has run out.
        held = f"SELECT store, product, max(day) AS last FROM ({rows}) GROUP BY ALL"
        rows += f""" UNION ALL BY NAME SELECT store, product, min(day) AS day, 0 AS counted
                     FROM ({held}) JOIN {tables.whole_counts} USING (store)
                     WHERE day > last AND day <= DATE '{period.end}' GROUP BY ALL"""
    is_last = f"day = max(day) OVER (PARTITION BY store, product) AND {kind == 'stock'}"
    sql = f"""SELECT store, product, day, {complete_sum("counted")} AS quantity FROM ({rows})
              GROUP BY store, product, day HAVING quantity IS NOT NULL
              QUALIFY day >= DATE '{period.start}' OR {is_last}"""
    return goods.snapshot.fetch(sql)
