"""Screens the daily series of all stores at once, so that only the few that may have fallen are studied one by one."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from math import log
from typing import NamedTuple

import numpy as np

from storelens.analysis.leaks.runs import best_runs, hurdle
from storelens.analysis.leaks.sales import COUNT, REVENUE, Family, Sales, Segment
from storelens.analysis.leaks.shares import NEVER, TINY
from storelens.analysis.leaks.window import Codes, Run, Window
from storelens.analysis.scoring import Array, share_evidence

_FEWEST_SALES = 40
_SERIES_AT_ONCE, _FAMILIES_AT_ONCE = 2000, 2
# The part of its hurdle that a rough score must reach.
_SHORTLISTED = 0.75
# The part of its sales that the rough tests suppose a slump to leave.
_LEFT = 0.5
_RECENT, _SHALLOWEST = 28, 0.25
# The fall itself swells the estimate of the noise.
_LENIENCY = 0.7


class Suspect(NamedTuple):
    segment: Segment
    run: Run
    # The number of tests that its score is corrected for.
    tests: float


def suspects(window: Window, sales: Sales, families: Sequence[Family]) -> list[Suspect]:
    """The segments whose share may have fallen. A family that begins with `store` is of shares within each store."""
    # Nearly all the time goes on passes over the lines, during which numpy lets other threads run.
    with ThreadPoolExecutor(_FAMILIES_AT_ONCE) as pool:
        return [each for found in pool.map(partial(_suspects_in, window, sales), families) for each in found]


def _suspects_in(window: Window, sales: Sales, family: Family) -> list[Suspect]:
    inner = tuple(name for name in family if name != "store")
    if not all(name in sales.codes and len(sales.names[name]) > 1 for name in inner):
        return []
    window.study.job.check()
    codes, own, revenue = sales.counts(family, _FEWEST_SALES)
    totals = sales.by_store(inner)[:, COUNT]
    if family == inner:
        totals, places = totals.sum(axis=0, keepdims=True), np.zeros(len(codes), dtype=np.int64)
    else:
        places = codes[:, 0]
    found = _screen(window, own, totals, places, revenue)
    return [Suspect(tuple(zip(family, codes[row].tolist(), strict=True)), run, tests) for row, run, tests in found]


def suspect_stores(window: Window, own: Array, others: Array) -> Iterator[Suspect]:
    """The stores that may have fallen against the others."""
    totals, stores = own[:, COUNT] + others[:, COUNT], np.arange(len(own))
    for store, run, tests in _screen(window, own[:, COUNT], totals, stores, own[:, REVENUE].sum(axis=1)):
        yield Suspect((("store", store),), run, tests)


def _screen(
    window: Window, own: Array, totals: Array, places: Codes, revenue: Array
) -> Iterator[tuple[int, Run, float]]:
    """`places` gives the row of `totals` of which each row of `own` is a part."""
    if not len(own):
        return
    tests = _tests(revenue) * window.tested_days
    least = _SHORTLISTED * hurdle(float(np.median(tests)))
    for first in range(0, len(own), _SERIES_AT_ONCE):
        rows = slice(first, first + _SERIES_AT_ONCE)
        series = _Series.of(own[rows], totals[places[rows]], window.asked)
        passed = np.flatnonzero(series.peaks() > least)
        series = series.only(passed)
        runs = best_runs(series.gains().swapaxes(1, 2), window.asked)
        for row, run, score in zip((passed + first).tolist(), runs, series.contrasts(runs), strict=True):
            if run.score and score > _SHORTLISTED * hurdle(tests[row]):
                yield row, run, float(tests[row])


def _tests(revenue: Array) -> Array:
    """Weighted Bonferroni: half of the chance of a false alarm is shared evenly, and half by the money at stake."""
    stakes = np.maximum(revenue, TINY)
    tests: Array = 2 / (1 / len(stakes) + stakes / stakes.sum())
    return tests


@dataclass(frozen=True)
class _Series:
    """A row for each day, and a column for each segment. Their tests allow for no drift, and so err towards a fall."""

    asked: Run
    own: Array
    total: Array
    # For each segment: the higher of its recent and its long-run share, and its variance in binomial ones.
    share: Array
    dispersion: Array

    @classmethod
    def of(cls, own: Array, total: Array, asked: Run) -> "_Series":
        own, end = own.T.astype(np.float32, order="C"), asked.end + 1
        total = total.T.astype(np.float32, order="C") * (np.arange(len(own))[:, None] >= (own > 0).argmax(axis=0))
        earlier, recent, overall = (
            np.minimum(own[days].sum(axis=0) / (total[days].sum(axis=0) + TINY), 0.99)
            for days in (slice(asked.start), slice(asked.start - _RECENT, asked.start), slice(end))
        )
        errors = own[:end] - total[:end] * overall
        steps = errors[7:] - errors[:-7]  # A week apart, since weekdays differ.
        chance = 2 * total[:end].sum(axis=0) * overall * (1 - overall) + TINY
        dispersion = np.maximum(_LENIENCY * np.einsum("ij,ij->j", steps, steps) / chance, 1)
        return cls(asked, own, total, np.max([earlier, recent, overall], axis=0), dispersion)

    def only(self, columns: Codes) -> "_Series":
        return _Series(
            self.asked, *(each[..., columns] for each in (self.own, self.total, self.share, self.dispersion))
        )

    def gains(self, days: slice = slice(None)) -> Array:
        """Each day's log-likelihood ratio for not being on sale, and for a slump."""
        own, total, share = self.own[days], self.total[days], self.share
        none = own * NEVER - total * np.log1p(-share)
        fewer = own * log(_LEFT) - total * np.log1p((_LEFT - 1) * share)
        gains: Array = np.array([none, fewer]) / self.dispersion
        return gains

    def peaks(self) -> Array:
        """The highest that each segment's CUSUM gets within the asked days."""
        sums, peaks = np.zeros((2, 2, len(self.share)), dtype=np.float32)
        for day in self.gains(slice(self.asked.start - _RECENT, self.asked.end + 1)).swapaxes(0, 1):
            np.maximum(sums + day, 0, out=sums)
            np.maximum(peaks, sums, out=peaks)
        highest: Array = peaks.max(axis=0)
        return highest

    def contrasts(self, runs: Sequence[Run]) -> Array:
        """The log-likelihood ratio for each run's share lying below that of the weeks around it."""
        days = np.arange(len(self.own))[:, None]
        starts, ends = np.array([(run.start, run.end) for run in runs]).reshape(-1, 2).T
        inside = (days >= starts) & (days <= ends)
        around = (days >= starts - _RECENT) & (days <= ends + _RECENT) & ~inside
        (sold, usual), (among, usually_among) = (
            [(each * kept).sum(axis=0, dtype=float) for kept in (inside, around)] for each in (self.own, self.total)
        )
        # By the odds, since the share of a store's main channel moves little when it halves.
        is_deep = sold * (usually_among - usual) < (1 - _SHALLOWEST) * usual * (among - sold)
        scores: Array = is_deep * share_evidence(sold, among - sold, usual, usually_among - usual) / 2 / self.dispersion
        return scores
