"""Rows that hold again what other rows hold, and would count twice."""

from collections import defaultdict
from itertools import accumulate, chain, pairwise

from storelens.ingest.tables.cells import CENT
from storelens.ingest.tables.table import Column, Table

_MOST_SUMMED = 60
_BEYOND_CHANCE = 5
_LONG_CLIMB = 12


def summing_labels(table: Table, labels: Column, amount: Column) -> list[str]:
    """The labels whose rows always equal the sum of those just above or below, as a region's do among its stores."""
    sums = [0.0, *accumulate(number or 0 for number in amount.numbers)]
    places: dict[str, list[int]] = {}
    for row, label in enumerate(labels.values[: table.unbroken]):
        if amount.numbers[row]:
            places.setdefault(label, []).append(row)

    def sums_up(row: int, fewest: int) -> bool:
        above = (sums[row] - sums[first] for first in range(max(row - _MOST_SUMMED, 0), row + 1 - fewest))
        below = (total - sums[row + 1] for total in sums[row + 1 + fewest : row + _MOST_SUMMED])
        return any(abs(total - (sums[row + 1] - sums[row])) < CENT for total in chain(above, below))

    def is_summing(rows: list[int]) -> bool:
        whole = rows[:-1]  # The sample may end among the last one's parts.
        proofs = {amount.numbers[row] for row in whole if sums_up(row, 2)} if all(sums_up(n, 1) for n in whole) else ()
        return sum(abs(total or 0) > _MOST_SUMMED for total in proofs) >= _BEYOND_CHANCE  # Any less is a run of ones.

    return [label for label, rows in places.items() if len(rows) > _BEYOND_CHANCE and is_summing(rows)]


def is_running_total(table: Table, column: Column) -> bool:
    """Whether, for the first store, it climbs from day to day to many times what it began with."""
    if (
        not table.dated
        or len(table.dated.distinct) < _LONG_CLIMB
        or table.melted
        or table.get("order", "product", "product_code")
    ):
        return False
    stores = store.values if (store := table.get("store", "store_code")) else [""] * len(column.values)
    figures = [number for name, number in zip(stores, column.numbers, strict=True) if number and name == stores[0]]
    for series in (figures, figures[::-1]):
        starts = [0, *(n for n in range(1, len(series)) if series[n] < series[n - 1]), len(series)]
        run = max((series[first:end] for first, end in pairwise(starts)), key=len)
        uneven = len({round(later - earlier) for earlier, later in pairwise(run)}) > 2
        if len(run) >= _LONG_CLIMB and uneven and run[-1] > run[0] * len(run) / 3:
            return True
    return False


def repeats_lines_for_each_payment(table: Table) -> bool:
    """A join of lines and payments lists an order's goods once for each way in which it was paid."""
    order, goods, payment, amount = table.get("order"), table.goods, table.get("payment"), table.amount
    if not (order and goods and payment and amount):
        return False
    orders: defaultdict[str, defaultdict[str, set[tuple[str, str]]]] = defaultdict(lambda: defaultdict(set))
    for number, way, *line in zip(order.values, payment.values, goods.values, amount.values, strict=True):
        orders[number][way].add((line[0], line[1]))
    split = [list(ways.values()) for number, ways in orders.items() if number and len(ways) > 1]
    return sum(lines[0] == lines[1] for lines in split) > max(1, len(split) / 2)
