"""The days that one search reads, and what a kind of leak reports from them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storelens.analysis.day_notes import DayNote, DayNotes
from storelens.analysis.scoring import Array
from storelens.analysis.study import Study
from storelens.dates.period import Period
from storelens.facts.partial_days import partial_days
from storelens.facts.rollups import Rollup
from storelens.facts.schema import DATED, KINDS, Kind
from storelens.facts.sql import among, within
from storelens.metrics.platforms import with_fees
from storelens.metrics.query import Condition, Filter, Query
from storelens.text.locale import Unit

Mask = NDArray[np.bool_]
Codes = NDArray[np.int64]
# A name, or a figure with its unit.
Fact = str | tuple[float, Unit]
# Amounts by store and day.
Daily = dict[tuple[str, date], float]

# Sixteen weeks show what is usual, and five more after the period whether a leak went on.
_DAYS_BEFORE, _DAYS_AFTER = 112, 35
_WEDNESDAY, _SUNDAY, _MONTH = 2, 6, 30


@dataclass(frozen=True)
class Run:
    """Neighbouring days of a window, as indexes with both ends included."""

    start: int
    end: int
    # The log-likelihood ratio against business as usual.
    score: float = 0
    running: bool = False

    @property
    def days(self) -> slice:
        return slice(self.start, self.end + 1)

    def meets(self, other: "Run") -> bool:
        return self.start <= other.end and other.start <= self.end


@dataclass(frozen=True)
class Loss:
    """A leak as measured, before it is cut to the asked stores and days and put into words."""

    where: dict[str, str]
    days: Period
    running: bool
    # The money lost.
    daily: Daily
    # What the kind's sentences name.
    facts: dict[str, Fact]
    # Further names that a question's filters may pick it by, such as a product's category.
    about: dict[str, str] = field(default_factory=dict)
    # The numbers of the orders concerned, where only some are.
    orders: tuple[str, ...] = ()
    # What else is summed over the asked stores and days for the kind's sentences, such as the number of bills.
    tallies: dict[str, Daily] = field(default_factory=dict)

    def within(self, period: Period, stores: Collection[str] | None = None) -> "Loss":
        def cut(amounts: Daily) -> Daily:
            return {at: each for at, each in amounts.items() if at[1] in period and (not stores or at[0] in stores)}

        return replace(self, daily=cut(self.daily), tallies={name: cut(each) for name, each in self.tallies.items()})

    @property
    def amount(self) -> float:
        return sum(self.daily.values())


@dataclass(frozen=True)
class Window:
    study: Study
    period: Period
    # Nothing later is read.
    until: date

    @cached_property
    def days(self) -> Period:
        spans = (self.study.catalog.coverage(k).span(until=self.until) for k in DATED if KINDS[k].time != "spread")
        known = max((span.end for span in spans if span), default=self.period.start)
        end = min(max(known, self.period.start), self.period.end + timedelta(_DAYS_AFTER))
        return Period(start=self.period.start - timedelta(_DAYS_BEFORE), end=end)

    @cached_property
    def asked(self) -> Run:
        return Run(_DAYS_BEFORE, self.index(min(self.period.end, self.days.end)))

    @property
    def tested_days(self) -> int:
        """A week is tested as strictly as its month, or asking week by week would raise four times the false alarms."""
        return max(self.period.length, _MONTH)

    @cached_property
    def holidays(self) -> Mask:
        return np.array([self.study.country.day_type(day) == "holiday" for day in self.days.days()])

    @cached_property
    def each_holiday(self) -> tuple[Mask, ...]:
        """The days of each run of days off."""
        numbers = (np.diff(self.holidays.astype(int), prepend=0) > 0).cumsum() * self.holidays
        return tuple(numbers == number for number in range(1, numbers.max() + 1))

    @cached_property
    def weekdays(self) -> Codes:
        """From 0 for Monday. A holiday counts as a Sunday, and a weekend day worked in return as a Wednesday."""
        like = {"holiday": _SUNDAY, "makeup": _WEDNESDAY}
        return np.array([like.get(self.study.country.day_type(day), day.weekday()) for day in self.days.days()])

    @cached_property
    def notes(self) -> tuple[DayNote, ...]:
        return tuple(DayNotes(self.study.workspace).between(self.days))

    @cached_property
    def takings(self) -> dict[str, float]:
        """Each store's revenue in the period."""
        rows = self.study.rows(Query(metrics=("revenue",), period=self.period, group_by=("store",)))
        return {row["store"]: row["revenue"] or 0 for row in rows}

    def index(self, day: date) -> int:
        return (day - self.days.start).days

    def day(self, index: int) -> date:
        return self.days.start + timedelta(int(index))

    def dates(self, run: Run) -> Period:
        return Period(start=self.day(run.start), end=self.day(run.end))

    def during(self, run: Run) -> Mask:
        indexes = np.arange(self.days.length)
        return (indexes >= run.start) & (indexes <= run.end)

    def judged(self, store: str) -> Mask:
        """The days that are wholly imported, and that the user has not explained in a note."""
        judged = np.ones(self.days.length, dtype=bool)
        judged[[*self._unjudged.get(None, ()), *self._unjudged.get(store, ())]] = False
        return judged

    def hold(self, *needs: tuple[Kind, str]) -> bool:
        """Whether each kind of table has that column."""
        return all(self.study.catalog.has(kind, column) for kind, column in needs)

    def rows(self, kind: Kind, *columns: str, rollup: Rollup | None = None, voided: bool = False) -> str:
        """For a FROM clause: the window's rows with their day's index as `t`, without weekly or monthly totals."""
        catalog = self.study.catalog
        wanted, select = (
            list(dict.fromkeys(["day", "batch", *columns])),
            catalog.rows(kind, rollup, voided=voided).select,
        )
        named = f"FROM {with_fees(catalog.snapshot, wanted, select)}" if "channel_fees" in columns else select(wanted)
        fine = f"NOT {among(catalog.coarse(kind))}" if catalog.coarse(kind) else "true"
        return f"(SELECT *, day - DATE '{self.days.start}' AS t FROM ({named}) WHERE {within([self.days])} AND {fine})"

    def matrices(self, sql: str, keys: Sequence[str], *values: str) -> tuple[list[tuple[Any, ...]], Array]:
        """The groups of a SELECT with a column `t`, and the sums by value, group and day."""
        self.study.job.check()
        named = ", ".join(keys)
        sums = ", ".join(f"coalesce(sum({value}), 0)::DOUBLE AS sum_{place}" for place, value in enumerate(values))
        found = self.study.catalog.snapshot.execute(f"""
            SELECT *, dense_rank() OVER (ORDER BY {named}) - 1 AS place
            FROM (SELECT {named}, t, {sums} FROM ({sql}) GROUP BY {named}, t)""").fetchnumpy()
        firsts = np.unique(found["place"], return_index=True)[1]
        filled = np.zeros((len(values), len(firsts), self.days.length))
        filled[:, found["place"], found["t"]] = [found[f"sum_{place}"] for place in range(len(values))]
        return list(zip(*(found[key][firsts].tolist() for key in keys), strict=True)), filled

    def series(self, sql: str, keys: Sequence[str], *values: str) -> Iterable[tuple[tuple[Any, ...], Array]]:
        """As `matrices`, a group at a time."""
        names, sums = self.matrices(sql, keys, *values)
        return zip(names, sums.swapaxes(0, 1), strict=True)

    def loss(self, where: dict[str, str], run: Run, lost: dict[str, Array], /, **facts: Fact) -> Loss:
        """`lost` has each store's loss for every day of the window, of which only the run's count."""
        return Loss(where, self.dates(run), run.running, self.daily(run, lost), facts)

    def daily(self, run: Run, by_store: dict[str, Array]) -> Daily:
        return {
            (store, self.day(index)): float(amounts[index])
            for store, amounts in by_store.items()
            for index in range(run.start, run.end + 1)
            if amounts[index]
        }

    @cached_property
    def _unjudged(self) -> dict[str | None, list[int]]:
        """The indexes of noted and partly imported days, by store, and under None for all stores."""
        partial = partial_days(self.study.engine.facts, self.until) if self.study.catalog.span() else set()
        found: dict[str | None, list[int]] = {}
        for store, day in (*((note.store, day) for note in self.notes for day in note.period.days()), *partial):
            if day in self.days:
                found.setdefault(store, []).append(self.index(day))
        return found


def joined(parts: Sequence[Loss], where: dict[str, str]) -> Loss:
    """One leak that shows in several stores or months. The largest part gives the facts."""
    largest = max(parts, key=lambda part: part.amount)
    return replace(
        largest,
        where=where,
        days=Period(start=min(part.days.start for part in parts), end=max(part.days.end for part in parts)),
        running=any(part.running for part in parts),
        daily=summed(each for part in parts for each in part.daily.items()),
        orders=tuple(order for part in parts for order in part.orders),
        tallies={
            name: summed(each for part in parts for each in part.tallies[name].items()) for name in largest.tallies
        },
    )


def summed(amounts: Iterable[tuple[tuple[str, date], float]]) -> Daily:
    daily: Daily = {}
    for at, amount in amounts:
        daily[at] = daily.get(at, 0) + amount
    return daily


def filters_of(where: dict[str, str]) -> tuple[Condition, ...]:
    """A part of the day is named by its first hour and the hour after its last, as in 17:00–21:00."""
    return tuple(
        Filter(dimension=name, values=tuple(range(int(value[:2]), int(value[-5:-3]))) if name == "hour" else (value,))
        for name, value in where.items()
    )
