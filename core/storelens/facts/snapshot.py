"""The facts at one version, as relations of a DuckDB database of their own. Each is created when first used."""

import json
import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache, partial
from typing import Any

import apsw
import duckdb

from storelens.facts.files import Cursor, Files, cursor_of
from storelens.facts.reading import batch_rows, no_rows, part_rows, rollup_rows, voided_rows
from storelens.facts.records import StoredBatch, columns_of, load_batches, load_parts, load_renames
from storelens.facts.rollups import (
    CATEGORY_BITS,
    DAYS,
    ORDER_VALUES,
    ORDERS,
    PRODUCTS,
    ROLLUPS,
    SPLIT_ORDERS,
    WRITTEN,
    Rollup,
)
from storelens.facts.schema import COLUMNS, DATED, Kind
from storelens.facts.sql import distinct, literal, quoted, union
from storelens.text.errors import UserError
from storelens.workspace.workspace import Workspace

# A rollup is read twice as fast from memory, but loading it costs as much as reading a month of it this many times.
_USES_BEFORE_LOADING = 30
# Either is about 50 MB. A longer rollup stays on disk, and so do earlier orders.
_MOST_ROWS_IN_MEMORY, _MOST_ORDERS_IN_MEMORY = 1_300_000, 2_000_000
# No other thread runs while rows become Python objects, the window's included.
_ROWS_AT_ONCE = 5000


@dataclass(frozen=True)
class Group:
    name: str
    dimension: str
    members: tuple[str, ...]


class Snapshot:
    def __init__(self, workspace: Workspace, files: Files, stores: Sequence[str] | None = None) -> None:
        """With `stores`, it holds only the rows under those names."""
        with _consistent(workspace.db) as db:
            self.version: int = db.execute("SELECT version FROM facts_state").get
            self.business = workspace.business
            self.batches = {kind: load_batches(db, "kind = ?", kind) for kind in COLUMNS}
            self.parts = {kind: load_parts(db, kind) for kind in DATED}
            self.renames = {dimension: load_renames(db, dimension) for dimension in ("store", "product")}
            self.groups = [self._group(*row) for row in db.execute("SELECT * FROM member_groups ORDER BY name")]
            self.closed = {self._closed(*row) for row in db.execute("SELECT store, day FROM closed_days")}
        self.columns = {kind: frozenset(columns_of(batches)) for kind, batches in self.batches.items()}
        self.rollups = [rollup for rollup in ROLLUPS if stores is None or "store" in rollup.keys]
        self._files, self._stores = files, stores
        self._created: set[str] = set()
        self._uses = Counter[Rollup]()
        self._lock = threading.RLock()
        self._local = threading.local()
        # The relation from which each loaded rollup is read.
        self._loaded: dict[Rollup, str] = {}
        self._first_days: dict[Rollup, date] = {}

    def fetch(self, sql: str, parameters: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        with self._running() as cursor:
            [statement] = self._local.parse(sql)
            cursor.execute(statement, parameters)
            rows = cursor.fetchmany(_ROWS_AT_ONCE)
            while len(rows) % _ROWS_AT_ONCE == 0 and (more := cursor.fetchmany(_ROWS_AT_ONCE)):
                rows += more
            return rows

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> Cursor:
        with self._running() as cursor:
            return cursor.execute(sql, parameters)

    def define(self, form: str, name: str, select: Callable[[], str], parameters: Sequence[object] = ()) -> str:
        """Create the VIEW, TABLE or TYPE once, and give its name."""
        if name not in self._created:
            with self._lock:
                if name not in self._created:
                    self.execute(f"CREATE {form} {name} AS {select()}", parameters)
                    self._created.add(name)
        return name

    def stored(self, kind: Kind, rollup: Rollup | None = None) -> str:
        """The rows that count, with names as the files have them."""
        if rollup and rollup.loads and rollup not in self._loaded:
            self._uses[rollup] += 1
            if self._uses[rollup] > _USES_BEFORE_LOADING:
                self._load(rollup)
        return (rollup and self._loaded.get(rollup)) or self._view(kind, rollup)

    def lines(self, kind: Kind, columns: Collection[str]) -> str:
        """`stored`, with these columns only. Every statement plans each column of each part, used or not."""
        kept = [column for column in self.all_columns(kind) if column in columns or column in ("day", "store")]
        name = quoted(f"{kind}_lines({', '.join(kept)})")
        return self.define("VIEW", name, lambda: self._in_scope(kind, self._lines(kind, kept)))

    def voided(self) -> str:
        """The lines of the voided orders, which only their batches keep."""

        def select() -> str:
            lines = voided_rows(
                self._files, self.batches["sales"], self.all_columns("sales"), self.business.cutoff_hour
            )
            counted = self._view("sales", ORDERS)
            return self._in_scope("sales", f"FROM ({lines}) ANTI JOIN {counted} USING (store, day, order_no)")

        return self.define("TABLE", "sales_voided", select)

    @cached_property
    def category_bits(self) -> list[tuple[Any, ...]]:
        """Each category that was imported, and its bit in each word of `CATEGORY_BITS`."""
        names = distinct("category", self._view("sales", PRODUCTS))
        return self.fetch(f"SELECT category, {', '.join(CATEGORY_BITS.values())} FROM ({names})")

    def load_rollups(self) -> None:
        """Keep the rollups in memory from now on."""
        for rollup in self.rollups:
            if rollup.loads and rollup in WRITTEN:
                self._load(rollup)
        if ORDER_VALUES in self.rollups and "order_no" in self.columns["sales"]:
            self._load_latest_orders()

    def has_row_per_order(self, rollup: Rollup | None) -> bool:
        return rollup is ORDER_VALUES or (rollup is ORDERS and not self._has_split_orders)

    def rollups_with(self, columns: Collection[str], since: date = date.min) -> Iterator[Rollup]:
        """The rollups that have these columns from this day on, the smallest first. With `day`, none is monthly."""
        ready = (each for each in self.rollups if each in WRITTEN or each in self._loaded)
        ready = (each for each in ready if self._first_days.get(each, since) <= since)
        return (each for each in ready if each.columns.issuperset(columns) and not (each.monthly and "day" in columns))

    def smallest(self, kind: Kind, *columns: str) -> str:
        """The smallest relation that has these columns."""
        return self.stored(kind, next(self.rollups_with(columns), None) if kind == "sales" else None)

    def all_columns(self, kind: Kind) -> list[str]:
        """The columns of `stored`: all that the kind can have, and the files' own."""
        known = [column for column in COLUMNS[kind] if column not in ("voided", "end_day")]
        return [*known, *sorted(self.columns[kind] - COLUMNS[kind].keys())]

    @cached_property
    def _has_split_orders(self) -> bool:
        """Whether any order has more than one row in `ORDERS`."""
        [(found,)] = self.fetch(f"SELECT bool_or({SPLIT_ORDERS}) FROM {self._view('sales', DAYS)}")
        return bool(found)

    @cached_property
    def _database(self) -> Cursor:
        # A file's checksum has just brought it into the system's cache, so threads that read ahead only get in the way.
        database = self._files.open_database().execute("SET async_threads = 0")
        # Up to 131,072 names of an enum are then summed in an array, with no hashing.
        return database.execute("SET GLOBAL perfect_ht_threshold = 17")

    @contextmanager
    def _running(self) -> Iterator[Cursor]:
        self._files.recheck()
        if not hasattr(self._local, "cursor"):
            with self._lock:
                self._local.cursor = cursor_of(self._database)
            # Parsing is a third of a small statement's time, and most differ only in their parameters.
            self._local.parse = lru_cache(self._local.cursor.extract_statements)
        try:
            yield self._local.cursor
        except (duckdb.IOException, duckdb.InvalidInputException) as error:
            if ".parquet" not in str(error).partition("\n")[0]:
                raise
            raise UserError("facts.cannot_read", reason=error) from error

    def _load(self, rollup: Rollup) -> None:
        """Also sums the rollups that are made from it. Its chief names become an enum, which groups as numbers do."""
        relation = view = self._view("sales", rollup)
        [(rows,)] = self.fetch(f"SELECT count(*) FROM {view}")
        if rows <= _MOST_ROWS_IN_MEMORY:
            key = rollup.chief_key
            names = self.define("TYPE", f"{view}_names", lambda: f"ENUM ({distinct(key, view)})")
            select = f"SELECT * REPLACE ({key}::{names} AS {key}) FROM {view}"
            relation = self._keep(f"{view}_loaded", select)
        for each in self.rollups:
            if each.source is rollup and each not in WRITTEN:
                self._loaded[each] = self.define(
                    "TABLE", f"sales_{each.name}", partial(each.select, f"FROM {relation}")
                )
        self._loaded[rollup] = relation

    def _load_latest_orders(self) -> None:
        view = self._view("sales", ORDERS)
        counted = f"SELECT day, sum(count(*)) OVER (ORDER BY day DESC) AS later FROM {view} GROUP BY day"
        [(first,)] = self.fetch(f"SELECT max(day) + 1 FROM ({counted}) WHERE later > {_MOST_ORDERS_IN_MEMORY}")
        self._first_days[ORDER_VALUES] = first or date.min
        rows = f"SELECT {', '.join(sorted(ORDER_VALUES.columns))} FROM {view} WHERE day >= '{first or date.min}'"
        select = ORDER_VALUES.select(rows) if self._has_split_orders else rows
        self._loaded[ORDER_VALUES] = self._keep("sales_orders_loaded", select)

    def _keep(self, name: str, select: str) -> str:
        """A compressed table is a third of the size, and as quick. In a database of its own, it waits for no reader."""
        with self._lock:
            if name not in self._created:
                self.execute(f"ATTACH OR REPLACE ':memory:' AS {name} (COMPRESS)")
                self.execute(f"CREATE TABLE {name}.rows AS {select}; CHECKPOINT {name}")
                self._created.add(name)
        return f"{name}.rows"

    def _view(self, kind: Kind, rollup: Rollup | None) -> str:
        name = f"{kind}_{rollup.name if rollup else 'lines'}"
        return self.define("VIEW", name, lambda: self._in_scope(kind, self._rows(kind, rollup)))

    def _in_scope(self, kind: Kind, rows: str) -> str:
        if self._stores is None or "store" not in COLUMNS[kind]:
            return rows
        return f"FROM ({rows}) WHERE store IN ({', '.join(map(literal, self._stores)) or 'NULL'})"

    def _rows(self, kind: Kind, rollup: Rollup | None) -> str:
        if not rollup:
            return self._lines(kind, self.all_columns(kind))
        return rollup_rows(self._files, self.parts[kind], rollup.name) or rollup.select(self._rows(kind, rollup.source))

    def _lines(self, kind: Kind, columns: Sequence[str]) -> str:
        if self.parts.get(kind):
            return part_rows(self._files, self.parts[kind], columns)
        lists: list[StoredBatch] = [] if kind in DATED else self.batches[kind]
        return union(batch_rows(self._files, batch, columns) for batch in lists) or no_rows(kind, columns)

    def _group(self, *row: Any) -> Group:
        name, dimension, members = row
        renames = self.renames.get(dimension, {})
        return Group(name, dimension, tuple(dict.fromkeys(renames.get(m, m) for m in json.loads(members))))

    def _closed(self, *row: Any) -> tuple[str, date]:
        store, day = row
        return self.renames["store"].get(store, store), date.fromisoformat(day)


@contextmanager
def _consistent(db: apsw.Connection) -> Iterator[apsw.Connection]:
    """Read one state of the catalogue without waiting for a writer."""
    db.execute("SAVEPOINT snapshot")
    try:
        yield db
    finally:
        db.execute("RELEASE snapshot")
