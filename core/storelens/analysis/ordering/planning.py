"""Work out each store's order: a line for every item that it holds or buys."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial

import numpy as np

from storelens.analysis.forecast.model import Floats
from storelens.analysis.kitchen.unsettled import waiting_matches
from storelens.analysis.ordering.deliveries import next_deliveries, purchases_lag, usual_weekdays
from storelens.analysis.ordering.demand import Demand, Flags
from storelens.analysis.ordering.history import HISTORY_DAYS, StoreHistory, planning_day
from storelens.analysis.ordering.lines import MOST_DAYS, Line, Supplied, supplied_as
from storelens.analysis.ordering.minimums import with_minimum
from storelens.analysis.ordering.settings import Placed, SupplierTerms, load_ordering
from storelens.analysis.ordering.stock import KEEPS, Stock, Terms, Whole, best_packs, carry_forward, empty_days
from storelens.analysis.stock.items import daily_use_sql
from storelens.analysis.stock.shelves import Supply
from storelens.analysis.study import Study
from storelens.dates.countries import CHINA
from storelens.dates.holidays import DAYS_OFF, holiday_period, known_holidays
from storelens.dates.period import Period
from storelens.goods.kitchens import ingredients_of, untraced_items
from storelens.goods.ledgers import Ledger, load_ledgers

_SPOILING_DAYS, _BUYING_AHEAD = 7, 2
# A product that has not sold for longer is taken to be withdrawn, and an ingredient sooner.
_IDLE_DAYS, _IDLE_INGREDIENT_DAYS = 28, 14
# Counts may show this much more use than the recipes. Any more is a loss to stop, not to order for.
_MOST_LOSS, _LEAST_COVERAGE = 1.1, 0.25
_USUAL_MARKUP, _MARKUPS = 1.0, (0.2, 5.0)


@dataclass(frozen=True)
class OrderPlan:
    today: date
    # The coming days that were asked for, if any were.
    period: Period | None
    lines: list[Line]
    on_the_way: list[Placed]
    # Items in stock whose use nothing tells.
    unknown: list[str]
    suppliers: Mapping[str, SupplierTerms]

    def terms_of(self, supplier: str | None) -> SupplierTerms:
        return self.suppliers.get(supplier or "", SupplierTerms())


def plan_orders(study: Study) -> OrderPlan:
    """For the study's stores, whatever its other filters."""
    today, catalog = planning_day(study), study.catalog
    by_store = defaultdict[str, dict[str, Ledger]](dict)
    ledgers = load_ledgers(catalog.tables, study.named_stores(study.query), Period.ending(today, HISTORY_DAYS + 1))
    for (store, item), ledger in ledgers.items():
        by_store[store][item] = ledger
    period, ingredients, untraced = stocking_period(study), ingredients_of(catalog.goods), untraced_items(catalog.goods)
    # A recipe's name for what may be bought under another would be ordered a second time.
    doubled = {each.name for each in waiting_matches(study)}
    plan = OrderPlan(today, period, [], [], [], load_ordering(study.workspace).suppliers)
    for store in sorted(study.stores(study.query)):
        study.job.check()
        history = StoreHistory(study, store, today, daily_use_sql)
        if history.last_sale:
            own = {name: Ledger() for name in history.sold.units if name in ingredients and name not in doubled}
            own |= by_store[store]
            _StorePlanner(study, plan, store, history, own, ingredients, untraced).add_lines()
    return plan


def stocking_period(study: Study) -> Period | None:
    """The coming days to stock for. None for the ordinary order, which is what today's and tomorrow's are."""
    period = study.query.period
    if festival := (period.holiday or "").removesuffix(DAYS_OFF):
        is_official = known_holidays()[festival].get("official") and study.country is CHINA
        years = range(period.start.year, study.today.year + 3)
        runs = (holiday_period(festival + DAYS_OFF if is_official else festival, year) for year in years)
        run = next((each for each in runs if each and each.end > study.today), period)
        return run if is_official else Period(start=run.start - timedelta(_BUYING_AHEAD), end=run.end)
    return period if period.end > study.today + timedelta(1) else None


class _StorePlanner:
    """Its matrices have a column for each day of the history, and then from today on."""

    def __init__(
        self,
        study: Study,
        plan: OrderPlan,
        store: str,
        history: StoreHistory,
        ledgers: Mapping[str, Ledger],
        ingredients: frozenset[str],
        untraced: frozenset[str],
    ) -> None:
        self._study, self._plan, self._store, self._history = study, plan, store, history
        self._ingredients, self._untraced = ingredients, untraced
        self._settings = load_ordering(study.workspace)
        self._bought = study.catalog.coverage("purchases").span([store], plan.today)
        unknown = {name for name in untraced & ledgers.keys() if ledgers[name].daily_use(self._bought) is None}
        plan.unknown.extend(sorted(unknown))
        self._ledgers = {name: ledgers[name] for name in sorted(ledgers.keys() - unknown)}
        self._names = list(self._ledgers)
        self._purchases_lag = purchases_lag(study, [store], plan.today)

    def add_lines(self) -> None:
        if not self._names:
            return
        today, supplied = self._plan.today, supplied_as(self._study, self._store, self._names)
        dates = list(self._dates(supplied))
        days = max((until - today).days for _, until in dates) + _SPOILING_DAYS
        (use, made), life = self._past_use(), np.array([each.shelf_life or KEEPS for each in supplied])
        demand = self._history.demand(self._names, use, self._ran_out(made), today + timedelta(days - 1))
        # The days since the last sale are forecast too.
        if unreported := demand.mean.shape[1] - days:
            made[:, -unreported:] = demand.mean[:, :unreported]
        is_used = self._is_still_used(use[:, : HISTORY_DAYS - unreported])
        demand = Demand(demand.mean[:, -days:] * is_used[:, None], demand.variance[:, -days:], demand.recent * is_used)
        stock = self._stock(made, life, days)
        arrives, until = (np.array([(each[side] - today).days for each in dates]) for side in (0, 1))
        terms = Terms(arrives, until, life, np.array([each.pack for each in supplied]), self._markups(supplied))
        packs = best_packs(stock, demand, terms)
        rows = np.arange(len(packs))
        lasting = stock.arrived[rows, until - 1] - np.maximum(stock.expired[rows, np.maximum(until - 2, 0)], 0)
        typed = {
            each.item: each.packs for each in self._settings.changed if (each.store, each.day) == (self._store, today)
        }
        orders = defaultdict[str | None, list[Line]](list)
        for at, (name, item) in enumerate(zip(self._names, supplied, strict=True)):
            is_short = demand.mean[at, : arrives[at]].sum() > stock.arrived[at, max(arrives[at] - 1, 0)] + 1e-6
            line = Line(
                store=self._store,
                item=item,
                is_ingredient=name in self._ingredients or name in self._untraced,
                stock=float(stock.on_hand[at]),
                counted=max(self._ledgers[name].counts, default=None),
                daily_use=float(demand.recent[at]),
                arrives=dates[at][0],
                until=dates[at][1],
                expected_use=float(demand.mean[at, arrives[at] : until[at]].sum()),
                runs_out=bool(is_short) and self._knows_supply(name),
                is_needed=bool(demand.mean[at, : until[at]].sum() > lasting[at] + 1e-6),
                suggested=0,
                typed=typed.get(name),
            )
            orders[item.supplier].append(replace(line, suggested=min(int(packs[at]), self._most_packs(line))))
        for supplier, lines in orders.items():
            self._plan.lines.extend(with_minimum(lines, self._plan.terms_of(supplier).minimum))
        self._plan.on_the_way.extend(each for each in self._open_orders() if each.arrives >= today)

    def _knows_supply(self, name: str) -> bool:
        """Goods that came unrecorded, or come every morning and have yet to today, would look like an empty shelf."""
        ledger, today = self._ledgers[name], self._plan.today
        if ledger.comes_daily and today not in ledger.purchases:
            return any(order.item == name for order in self._open_orders())
        return not self._purchases_lag or any(day >= today - timedelta(1) for day in ledger.counts)

    def _dates(self, supplied: list[Supplied]) -> Iterator[tuple[date, date]]:
        """For each item, the day on which its order arrives, and the first that it need not cover."""
        today, period, supply = self._plan.today, self._plan.period, Supply.of(self._study)
        came = defaultdict[str | None, set[date]](set)
        for item in supplied:
            came[item.supplier].update(self._ledgers[item.name].deliveries)
        weekdays = {supplier: usual_weekdays(days) for supplier, days in came.items()}
        for item in supplied:
            terms = self._plan.terms_of(item.supplier)
            terms = terms.replace(weekdays=terms.weekdays or weekdays[item.supplier])
            if "lead_days" in self._study.reading.options:
                terms = terms.replace(lead_days=supply.lead_days)
            deliveries = self._ledgers[item.name].deliveries
            arrives, until = next_deliveries(today, terms, supply, deliveries, item.shelf_life or KEEPS)
            if period:
                # The ordinary orders until then see to the days before a distant period.
                arrives = period.start if period.start >= until else min(arrives, period.end)
                until = period.end + timedelta(1)
                if terms.closed and terms.closed.start > today:
                    # What is for its holiday must come before it, and last until it is back.
                    arrives = terms.closed.start - timedelta(1) if arrives in terms.closed else arrives
                    until = terms.closed.end + timedelta(1) if until in terms.closed else until
            yield arrives, until

    def _past_use(self) -> tuple[Floats, Floats]:
        """By today's recipes, and by those of each day. Both are raised by the loss that counts show.

        An item in no recipe has its measured use, spread as the trade was.
        """
        history = self._history
        use, revenue, past = history.sold.matrix(self._names), history.revenue_by_day(), history.past
        has_changed = any(day > past.start for day in self._study.catalog.goods.recipe_changes)
        made = (
            history.sold_in(past, partial(daily_use_sql, as_made=True)).matrix(self._names)
            if has_changed
            else use.copy()
        )
        traced = sum(
            units.sum() * self._history.sold.prices.get(name, 0) for name, units in self._history.sold.units.items()
        )
        most = _MOST_LOSS / float(np.clip(traced / revenue.sum(), _LEAST_COVERAGE, 1))
        traded = np.flatnonzero(revenue)
        for at, (name, ledger) in enumerate(self._ledgers.items()):
            if name in self._untraced:
                made[at] = use[at] = (
                    revenue / revenue[traded[0] : traded[-1] + 1].mean() * (ledger.daily_use(self._bought) or 0)
                )
            elif name in self._ingredients and (counted := ledger.used_between_counts(self._bought)):
                days, actual = counted
                if days.start >= past.start and (
                    expected := made[at, self._column(days.start) : self._column(days.end) + 1].sum()
                ):
                    loss = np.clip(actual / expected, 1, most)
                    use[at], made[at] = use[at] * loss, made[at] * loss
        return use, made

    def _is_still_used(self, use: Floats) -> Flags:
        """One with no use at all has a forecast only from last year's festival, which stands."""
        idle = (use[:, ::-1] > 0).argmax(axis=1)
        limits = [_IDLE_INGREDIENT_DAYS if name in self._ingredients else _IDLE_DAYS for name in self._names]
        return np.asarray(idle <= limits)

    def _ran_out(self, use: Floats) -> Flags:
        """A count after the last sale stands for that day's."""
        change, counts, wasted = -use, np.full(use.shape, np.nan), np.zeros(use.shape)
        last = self._column(self._history.last_sale or self._plan.today)
        for at, ledger in enumerate(self._ledgers.values()):
            for day, quantity in ledger.moves:
                if self._column(day) < HISTORY_DAYS:
                    change[at, self._column(day)] += quantity
                    wasted[at, self._column(day)] = ledger.waste.get(day, 0)
            for day, quantity in sorted(ledger.counts.items()):
                counts[at, np.clip(self._column(day), 0, last)] = quantity
        return empty_days(change, counts, use, wasted)

    def _stock(self, use: Floats, life: Whole, days: int) -> Stock:
        inflow, outflow = np.zeros((len(use), HISTORY_DAYS + days)), use.copy()
        counted, count_day, rows = np.zeros(len(use)), np.zeros(len(use), dtype=int), {}
        for at, (name, ledger) in enumerate(self._ledgers.items()):
            rows[name] = at
            # Without a count, it is taken to have run out by its last delivery.
            last = max(ledger.counts, default=max(ledger.deliveries, default=self._plan.today) - timedelta(1))
            counted[at], count_day[at] = (
                max(ledger.counts.get(last, 0), 0),
                np.clip(self._column(last), 0, HISTORY_DAYS - 1),
            )
            for day, quantity in ledger.moves:
                # A count made today already holds what came today.
                column = min(self._column(day), HISTORY_DAYS - 1) if day <= last or quantity < 0 else self._column(day)
                (inflow if quantity > 0 else outflow)[at, column] += abs(quantity)
        for order in self._open_orders():
            if order.item in rows and 0 <= self._column(order.arrives) < inflow.shape[1]:
                inflow[rows[order.item], self._column(order.arrives)] += order.quantity
        return carry_forward(inflow, outflow, counted, count_day, life)

    def _open_orders(self) -> Iterator[Placed]:
        """Those that the purchases do not yet account for."""
        for order in self._settings.placed:
            if order.store == self._store and order.ordered <= self._plan.today and order.item in self._ledgers:
                deliveries = self._ledgers[order.item].deliveries
                has_come = any(day > order.ordered or day == order.arrives for day in deliveries)
                if not has_come and not (self._bought and self._bought.end > order.arrives):
                    yield order

    def _markups(self, supplied: list[Supplied]) -> Floats:
        prices = self._history.sold.prices
        each = [prices[i.name] / i.price - 1 if i.price and i.name in prices else _USUAL_MARKUP for i in supplied]
        return np.clip(each, *_MARKUPS)

    def _most_packs(self, line: Line) -> int:
        """Three weeks' use, or one pack. A holiday, or a period that was asked for, goes by its own pace."""
        days = list(Period(start=line.arrives, end=line.until - timedelta(1)).days())
        pace = line.expected_use / len(days)
        if not (self._plan.period or any(map(self._study.country.holiday_on, days))):
            pace = min(pace, line.daily_use)
        return max(int(MOST_DAYS * pace / line.item.pack), 1)

    def _column(self, day: date) -> int:
        return (day - self._history.past.start).days
