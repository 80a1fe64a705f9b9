"""A window's sales in memory, by store, day, channel, goods and part of the day."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from math import prod

import numpy as np

from storelens.analysis.codes import code_table
from storelens.analysis.leaks.window import Codes, Mask, Window
from storelens.analysis.scoring import Array

# A code for each of some dimensions. With none, it is all the sales.
Segment = tuple[tuple[str, int], ...]
# The dimensions by which segments are formed.
Family = tuple[str, ...]
# For some rows, the cell in which each is summed.
_Cells = Callable[[slice], Codes]

COUNT, REVENUE, DISCOUNT = range(3)
_NAMED = ("store", "channel", "category", "product")
_HOURS = (0, 11, 14, 17, 21, 24)
# By hour, and last for a row without one.
_PART_OF_DAY = np.append(np.digitize(range(24), _HOURS) - 1, -1).astype(np.int8)
# A file that has only amounts is counted as if its median row were so many sales.
_SALES_A_TOTAL = 100
_ROWS_A_BUCKET, _ROWS_AT_ONCE = 16, 2**16
# A product that no store has sold for so long is withdrawn, or out of season.
WITHDRAWN_DAYS = 14


@dataclass(frozen=True)
class Sales:
    length: int
    names: dict[str, Sequence[str]]
    # For each row: its day, its code in each dimension (-1 for none), and its count, revenue and discount.
    days: Codes
    codes: dict[str, Codes]
    values: tuple[Array, ...]
    _totals: dict[Family, Array] = field(default_factory=dict)

    @classmethod
    def read(cls, window: Window) -> "Sales":
        """Read the lines as they are: numpy sums codes several times faster than DuckDB groups names."""
        catalog = window.study.catalog
        names = {name: catalog.members(name) for name in _NAMED if catalog.has("sales", name)}
        tables = {name: code_table(catalog, name) for name in names}
        joins = " ".join(f"LEFT JOIN {table} ON {table}.member = {name}" for name, table in tables.items())
        keys = [f"coalesce({table}.code, -1) AS {name}" for name, table in tables.items()]
        keys += ["coalesce(hour(time), -1)::TINYINT AS hour"] if catalog.has_time else []
        is_itemised = catalog.grain == "line" and (catalog.has_time or catalog.has("sales", "order_no"))
        has_units = catalog.has("sales", "units")
        count = "1::TINYINT" if is_itemised else "greatest(units, 0)" if has_units else "revenue"
        rows = window.rows("sales", *names, "time", "revenue", "discount", "units", "sold")
        amounts = {"count": f"if(sold, {count}, 0)", "revenue": "revenue"}
        amounts |= {"discount": "discount"} if catalog.has("sales", "discount") else {}
        selected = ", ".join([*keys, *(f"coalesce({sql}, 0) AS {name}" for name, sql in amounts.items())])
        found = catalog.snapshot.execute(f"SELECT t::SMALLINT AS t, {selected} FROM {rows} {joins}").fetchnumpy()
        values = tuple(np.asarray(found.pop(name)) for name in amounts)
        if not (is_itemised or has_units) and values[COUNT].any():
            values[COUNT][:] *= _SALES_A_TOTAL / np.median(values[COUNT][values[COUNT] > 0])
        codes = {name: np.asarray(column) for name, column in found.items()}
        if "hour" in codes:
            codes["hour"] = _PART_OF_DAY[codes["hour"]]
        parts = [f"{start:02d}:00–{end:02d}:00" for start, end in pairwise(_HOURS)]
        sales = cls(window.days.length, {**names, "hour": parts}, codes.pop("t"), codes, values)
        sales._blank(~np.array([window.judged(store) for store in names["store"]]))
        sales._unname_withdrawn()
        return sales

    def split(self, stores: Sequence[int]) -> dict[int, "Sales"]:
        """The sales of each of these stores."""
        rows = np.flatnonzero(np.isin(self.codes["store"], stores, kind="table"))
        rows = rows[self.codes["store"][rows].argsort(kind="stable")]
        starts, ends = np.searchsorted(self.codes["store"][rows], np.add.outer([0, 1], stores))
        return {store: self._part(rows[start:end]) for store, start, end in zip(stores, starts, ends, strict=True)}

    def within(self, segment: Segment) -> "Sales":
        return self._part(np.flatnonzero(self.holds(segment))) if segment else self

    def without(self, segments: Sequence[Segment]) -> "Sales":
        return (
            self._part(np.flatnonzero(~np.any([self.holds(each) for each in segments], axis=0))) if segments else self
        )

    def holds(self, segment: Segment) -> Mask:
        held = np.ones(len(self.days), dtype=bool)
        for name, code in segment:
            held &= self.codes[name] == code
        return held

    def daily(self, segment: Segment) -> Array:
        """Count, revenue and discount for each day."""
        return self.within(segment).total(())

    def total(self, family: Family) -> Array:
        """Daily sums of the rows named in each of these dimensions: a file without products says nothing of them."""
        if family not in self._totals:
            self._totals[family] = (
                self.total(()) - self._unnamed(family).total(())
                if family
                else self._sums(self.days.__getitem__, self.length)
            )
        return self._totals[family]

    def by_store(self, family: Family = ()) -> Array:
        """As `total`, for each store."""
        return self._by_store - self._unnamed(family)._by_store if family else self._by_store

    def counts(self, family: Family, fewest: float) -> tuple[Codes, Array, Array]:
        """Of the family's segments that have so many sales: their codes, daily counts and whole revenue."""
        # Odd, so that the low bits of a key are a fair hash.
        shape = [len(self.names[name]) + 1 | 1 for name in family]

        def keys(rows: slice | Codes) -> Codes:
            key: Codes = self.codes[family[0]][rows] + np.int64(1)
            for name, size in zip(family[1:], shape[1:], strict=True):
                key *= size
                key += self.codes[name][rows] + 1
            return key

        sales = self
        places: _Cells = keys
        if prod(shape) <= len(self.days):
            known = np.arange(prod(shape))
        else:  # Most products rarely sell in any one store, and a hash rules those out without a sort.
            last = (1 << (len(self.days) // _ROWS_A_BUCKET).bit_length()) - 1
            is_full = self._sums(lambda rows: keys(rows) & last, last + 1, [COUNT])[0] >= fewest
            kept = np.flatnonzero(np.concatenate([is_full[keys(rows) & last] for rows in self._runs()]))
            known, inverse = np.unique(keys(kept), return_inverse=True)
            sales, places = self._part(kept), inverse.__getitem__
        codes = np.array(np.unravel_index(known, shape)).T - 1
        counts, revenue = sales._sums(places, len(known), [COUNT, REVENUE])
        is_kept = (counts >= fewest) & (codes >= 0).all(axis=1)
        # All the others are summed in a first column, which is dropped.
        columns, width = is_kept.cumsum() * is_kept, np.int64(is_kept.sum() + 1)
        [daily] = sales._sums(
            lambda rows: sales.days[rows] * width + columns[places(rows)], self.length * width, [COUNT]
        )
        return codes[is_kept], daily.reshape(self.length, -1).T[1:], revenue[is_kept]

    def where(self, segment: Segment) -> dict[str, str]:
        return {name: self.names[name][code] for name, code in segment}

    @cached_property
    def _by_store(self) -> Array:
        stores = len(self.names["store"])
        sums = self._sums(
            lambda rows: self.codes["store"][rows] * np.int64(self.length) + self.days[rows], stores * self.length
        )
        return sums.reshape(-1, stores, self.length).swapaxes(0, 1)

    def _sums(self, cells: _Cells, size: int | np.int64, places: Sequence[int] = (COUNT, REVENUE, DISCOUNT)) -> Array:
        """A row for each of these values, with its sum in each cell."""
        sums = np.zeros((len(places), size))
        for rows in self._runs():
            at = cells(rows)
            for own, place in zip(sums, places, strict=True):
                if place < len(self.values):
                    np.add.at(own, at, self.values[place][rows].astype(float, copy=False))
        return sums

    def _runs(self) -> list[slice]:
        """What is worked out for a run of rows stays in the processor's cache, and takes no fresh memory."""
        return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(self.days) + 1, _ROWS_AT_ONCE)]

    def _unnamed(self, family: Family) -> "Sales":
        return self._part(np.flatnonzero(np.any([self.codes[name] < 0 for name in family], axis=0)))

    def _part(self, rows: Codes) -> "Sales":
        codes = {name: each[rows] for name, each in self.codes.items()}
        return Sales(self.length, self.names, self.days[rows], codes, tuple(each[rows] for each in self.values))

    def _blank(self, days_of_stores: Mask) -> None:
        """Leave out the days that cannot be judged."""
        if days_of_stores.any():
            rows = np.flatnonzero(days_of_stores[self.codes["store"], self.days])
            for values in self.values:
                values[rows] = 0

    def _unname_withdrawn(self) -> None:
        """Such goods lose their names, so that neither they nor their categories seem to have fallen."""
        if "product" not in self.codes:
            return
        products = self.codes["product"]
        sold_on = self.days * ((self.values[COUNT] > 0) & (products >= 0))
        is_gone = np.append(np.ones(len(self.names["product"]), dtype=bool), False)
        is_gone[products[sold_on > sold_on.max(initial=0) - WITHDRAWN_DAYS]] = False
        rows = np.flatnonzero(is_gone[products])
        for name in {"product", "category"} & self.codes.keys():
            self.codes[name][rows] = -1
