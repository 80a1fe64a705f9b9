"""What to make for a day: each dish, the prepared bases that they take, and the ingredients to get ready."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from math import ceil
from typing import Literal

import numpy as np

from storelens.analysis.ordering.history import StoreHistory, planning_day
from storelens.analysis.ordering.planning import stocking_period
from storelens.analysis.stock.items import daily_sales_sql
from storelens.analysis.study import Study
from storelens.dates.period import Period
from storelens.goods.goods import Goods
from storelens.goods.units import is_measure

# Standard deviations above the forecast that suffice on two days in three, and on nine in ten.
_USUAL, _BUSY = 0.43, 1.28
_LEAST_UNITS = 0.5


@dataclass(frozen=True)
class Prep:
    store: str
    kind: Literal["dish", "base", "ingredient"]
    name: str
    quantity: float
    unit: str
    # What a busy day would take.
    busy: float


def prep_period(study: Study) -> Period:
    """The days that were asked for, or else tomorrow."""
    period, today = study.query.period, planning_day(study)
    if coming := stocking_period(study):
        return Period(start=max(coming.start, today), end=coming.end)
    return Period.of_day(today if period.start == study.today else today + timedelta(1))


def prep_list(study: Study) -> list[Prep]:
    """For the study's stores. What is sold as it is bought needs no preparing."""
    return [each for store in sorted(study.stores(study.query)) for each in _of_store(study, store)]


def _of_store(study: Study, store: str) -> Iterator[Prep]:
    study.job.check()
    goods, period = study.catalog.goods, prep_period(study)
    history = StoreHistory(study, store, planning_day(study), daily_sales_sql)
    names = sorted(name for name in history.sold.units if _is_made(goods, name))
    if not (names and history.last_sale):
        return
    sold = history.sold.matrix(names)
    demand = history.demand(names, sold, np.zeros(sold.shape, dtype=bool), period.end)
    days = slice(-period.length, None)
    means, spreads = demand.mean[:, days].sum(axis=1), np.sqrt(demand.variance[:, days].sum(axis=1))
    dishes = [
        Prep(
            store,
            "dish",
            name,
            _whole(mean + _USUAL * spread),
            goods.sold_by.get(name, ""),
            _whole(mean + _BUSY * spread),
        )
        for name, mean, spread in zip(names, means.tolist(), spreads.tolist(), strict=True)
        if mean >= _LEAST_UNITS
    ]
    usual, busy = defaultdict[str, float](float), defaultdict[str, float](float)
    for dish in (each for each in dishes if each.name in goods.recipes):
        for item, each in _parts(goods, dish.name):
            usual[item] += each * dish.quantity
            busy[item] += each * dish.busy
    for at, dish in enumerate(dishes):
        # A dish that is also part of a set meal is made in one lot.
        if dish.name in usual and not goods.is_bought(dish.name) and not is_measure(goods.items[dish.name].unit):
            more, more_if_busy = _whole(usual.pop(dish.name)), _whole(busy[dish.name])
            dishes[at] = replace(dish, quantity=dish.quantity + more, busy=dish.busy + more_if_busy)
    yield from sorted(dishes, key=lambda dish: -dish.quantity)
    for name in sorted(usual):
        unit = goods.items[name].unit
        amounts = (round(each[name], 2) if is_measure(unit) else _whole(each[name]) for each in (usual, busy))
        yield Prep(store, "ingredient" if goods.is_bought(name) else "base", name, next(amounts), unit, next(amounts))


def _is_made(goods: Goods, name: str) -> bool:
    """Without recipes or deliveries, what is counted may still be made here, as a bakery's bread is."""
    if name not in goods.uses:
        return True
    if recipe := goods.recipes.get(name):
        # A cost card lists a bottle of beer as one bottle of beer.
        parts = goods.uses[name]
        return len(recipe.lines) > 1 or any(each != 1 or is_measure(goods.items[i].unit) for i, each in parts.items())
    return not goods.recipes and goods.items[name].bought_by is None


def _parts(goods: Goods, dish: str) -> Iterator[tuple[str, float]]:
    """What one unit at the till takes: its bought items, and the bases that they are first made into."""
    yield from ((item, each) for item, each in goods.uses.get(dish, {}).items() if each)
    yield from _bases(goods, dish, goods.sold_by.get(dish, ""), 1, (dish,))


def _bases(goods: Goods, name: str, unit: str, amount: float, within: tuple[str, ...]) -> Iterator[tuple[str, float]]:
    recipe = goods.recipes[name]
    batches = amount * (goods.in_output(goods.items[name], unit, recipe) or 0) / recipe.output
    for line in recipe.lines:
        base, taken = line.ingredient, batches * (goods.counted(line) or 0)
        if taken and base in goods.recipes and base not in within and not goods.is_bought(base):
            yield base, taken
            yield from _bases(goods, base, goods.items[base].unit, taken, (*within, base))


def _whole(units: float) -> int:
    return ceil(round(units, 1))
