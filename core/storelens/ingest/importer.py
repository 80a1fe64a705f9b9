"""Import a file in two steps: `prepare` reads and converts it, and `commit` stores what the user has seen."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path

import duckdb

from storelens.facts.files import Cursor
from storelens.facts.lookups import members
from storelens.facts.records import ImportRecord, load_renames
from storelens.facts.schema import Kind, OnOverlap
from storelens.facts.sql import among, renamed
from storelens.facts.store import FactStore
from storelens.ingest.business import business_doubts, confirm_business
from storelens.ingest.choices import AGAIN, Choices
from storelens.ingest.conversion import Conversion, FastPathError
from storelens.ingest.layouts import Layout, layout_of, remember
from storelens.ingest.meaning.setting import Setting
from storelens.ingest.misreads import Misread, is_unscored
from storelens.ingest.neighbours import reconcile
from storelens.ingest.placement import placed_digest
from storelens.ingest.preview import Preview, TablePreview
from storelens.ingest.progress import reporting
from storelens.ingest.rows.review import UnseenValuesError
from storelens.ingest.sources.grid import Grid, Scratch
from storelens.ingest.sources.opening import digest_of, open_grids, spooled
from storelens.ingest.tables.cells import define_macros
from storelens.ingest.tables.copies import originals_of
from storelens.ingest.tables.finding import find_tables
from storelens.ingest.vocabulary import key_of
from storelens.jobs import Job
from storelens.llm.model import ModelSource
from storelens.text.errors import UserError
from storelens.workspace.workspace import Workspace

# The shares of the progress bar at which opening and converting end.
_OPENED, _CONVERTED = 0.1, 0.9


class Importer:
    def __init__(self, workspace: Workspace, facts: FactStore, models: ModelSource) -> None:
        self.workspace, self.facts, self.models = workspace, facts, models

    def prepare(self, path: Path, job: Job, choices: Choices | None = None) -> Preview:
        """Nothing counts until `commit`. Pass a preview that is not wanted to `discard`.

        With the answer AGAIN, a file that was imported before is read afresh, to take the place of that import.
        """
        hasher = ThreadPoolExecutor(1)
        digest = hasher.submit(digest_of, path)
        with hasher, self._working(job) as (cursor, scratch):
            choices = choices or Choices()
            preview, earlier = Preview(path, "", choices), None
            if self.facts.imports():  # The first file, often years of sales, can be no repeat and need not wait.
                preview.digest = placed_digest(digest.result(), choices.answers)
                earlier = self.facts.find(preview.digest)
                if AGAIN in choices.answers:  # Its store or date may be what was wrong.
                    earlier = earlier or self.facts.find(digest.result())
            if earlier and AGAIN not in preview.choices.answers:
                kind = self._other_kind(earlier, preview, cursor, scratch)
                misread = Misread(earlier, kind) if kind else None
                return replace(preview, is_repeat=True, stored_kinds=earlier.kinds, misread=misread)
            preview.replaces = earlier.id if earlier else None
            grids = open_grids(path, cursor, scratch)
            job.progress(_OPENED)
            preview.tables = reconcile(self._read(grids, preview, cursor, scratch), preview.choices.answers, self.facts)
        preview.digest = placed_digest(digest.result(), choices.answers)
        if not any(column.examples for table in preview.tables for column in table.columns):
            raise UserError("importing.empty")
        has_sales = any("sales" in record.kinds for record in self.facts.imports())
        preview.business = business_doubts(self.workspace, preview, has_sales)
        job.progress(_CONVERTED)
        return preview

    def commit(self, preview: Preview, job: Job, on_overlap: OnOverlap | None = None) -> ImportRecord:
        """Accepts the preview's proposals. After an `OverlapError`, call again with the answer."""
        if not preview.can_be_accepted:
            raise UserError("importing.unsettled")
        with self.workspace.transaction():
            for table in sorted(preview.tables, key=lambda table: bool(table.batches)):
                if table.batches or table.doubts:
                    remember(self.workspace, table.layout.signature, table.learned, preview.digest)
            confirm_business(self.workspace, preview.business)
            if preview.replaces is not None:
                self.facts.undo(preview.replaces, job)
            record = self.facts.commit(preview.path.name, preview.digest, preview.batches, on_overlap, job)
        job.on_progress(1)
        return record

    def discard(self, preview: Preview) -> None:
        self.facts.discard(preview.batches)

    @contextmanager
    def _working(self, job: Job) -> Iterator[tuple[Cursor, Scratch]]:
        # Inside the workspace, so that no copy of the data lies elsewhere and a finished file need only be renamed.
        try:
            with (
                tempfile.TemporaryDirectory(dir=self.facts.new_file().parent, ignore_cleanup_errors=True) as folder,
                self.facts.connect() as cursor,
                job.interruptible(cursor.interrupt),
            ):
                define_macros(cursor)
                yield cursor, Scratch(Path(folder), job)
        except duckdb.OutOfMemoryException as error:
            raise UserError("importing.out_of_memory") from error
        except (OSError, duckdb.IOException) as error:
            raise UserError("facts.cannot_write", reason=error) from error

    def _other_kind(self, earlier: ImportRecord, preview: Preview, cursor: Cursor, scratch: Scratch) -> Kind | None:
        """What a file would be taken for now, if it was stored before tables were scored and as something else."""
        if not is_unscored(self.workspace, earlier):
            return None
        conversions = self._conversions(open_grids(preview.path, cursor, scratch), preview, cursor, scratch)
        for conversion in conversions:
            conversion.understand()
        found = (kind for each in conversions for kind in each.kinds[:1] if not each.table.grid.hidden)
        return next((kind for kind in found if kind not in earlier.kinds), None)

    def _read(self, grids: list[Grid], preview: Preview, cursor: Cursor, scratch: Scratch) -> list[TablePreview]:
        """A large file is first read in haste, then with care, and last through the slow reader that takes anything."""
        hasty = any(grid.is_large for grid in grids)
        while True:
            try:
                return self._convert(self._conversions(grids, preview, cursor, scratch), cursor, scratch.job, hasty)
            except FastPathError:
                hasty = False
            except UnseenValuesError:
                continue
            except duckdb.Error as error:
                if type(error) not in (duckdb.Error, duckdb.InvalidInputException):
                    raise
                if not any(grid.spooled for grid in grids):
                    raise UserError("importing.damaged") from error
                grids, hasty = [spooled(grid) for grid in grids], False

    def _conversions(self, grids: list[Grid], preview: Preview, cursor: Cursor, scratch: Scratch) -> list[Conversion]:
        tables = [table for grid in grids for table in find_tables(grid, cursor)]
        headers = {key_of(column.header) for table in tables for column in table.columns}
        if missing := [header for header in preview.choices.roles if key_of(header) not in headers]:
            raise UserError("importing.no_such_column", column=missing[0])
        layouts = [layout_of(self.facts, table, afresh=preview.replaces is not None) for table in tables]
        setting, conversions = self._setting(preview.path), []
        copies = originals_of(tables)
        sheets: defaultdict[str, set[str]] = defaultdict(set)
        for place in set(range(len(tables))) - copies.keys():
            sheets[layouts[place].signature].add(tables[place].grid.name)
        for place, (table, layout) in enumerate(zip(tables, layouts, strict=True)):
            own = replace(setting, layout=layout.signature, is_known=layout.is_known, layout_kind=layout.kind)
            own = replace(own, has_siblings=len(sheets[layout.signature]) > 1)
            if layout.payment:
                own = replace(own, payment=layout.payment, till_days=self._till_days(layout))
            conversions.append(
                Conversion(table, layout, preview.choices, own, self.facts, scratch, copies.get(place, ""))
            )
        return conversions

    def _convert(self, conversions: list[Conversion], cursor: Cursor, job: Job, hasty: bool) -> list[TablePreview]:
        for conversion in conversions:
            job.check()
            conversion.understand()
        if not any(conversion.kinds for conversion in conversions):
            for conversion in conversions:
                conversion.guess(self.models)
        tables: list[TablePreview] = []
        reached = _OPENED

        def report(fraction: float) -> None:
            nonlocal reached
            reached = max(reached, _OPENED + (_CONVERTED - _OPENED) * (len(tables) + fraction) / len(conversions))
            job.on_progress(reached)

        with reporting(cursor, report):
            for conversion in conversions:
                job.check()
                tables.append(conversion.convert(hasty and conversion.table.grid.is_large))
        return tables

    def _setting(self, path: Path) -> Setting:
        business = self.workspace.business
        first_store, no_store = (business.locale.tr(f"importing.{name}") for name in ("first_store", "no_store"))
        saved_on = min(date.fromtimestamp(path.stat().st_mtime), date.today())
        stores, former = self.facts.store_names(), list(load_renames(self.workspace.db, "store"))
        known = cache(lambda column: stores if column == "store" else self._names(column))
        hour, currency = business.cutoff_hour, business.currency
        return Setting(path.stem, saved_on, stores, former, first_store, no_store, hour, currency, known, self._units)

    def _units(self) -> list[tuple[str, str]]:
        snapshot = self.facts.snapshot()
        lines = f"FROM {snapshot.stored('sales')} WHERE unit IS NOT NULL"
        return snapshot.fetch(f"SELECT coalesce(product, ''), unit {lines} GROUP BY ALL ORDER BY count(*) DESC, 2")

    def _names(self, column: str) -> list[str]:
        """With those that the user has changed, which files still use."""
        snapshot = self.facts.snapshot()
        return [*snapshot.renames.get(column, ()), *members(snapshot, column)]

    def _till_days(self, layout: Layout) -> frozenset[tuple[str, date]]:
        """The stores and days whose sales come from anything but a payment service's bill."""
        snapshot = self.facts.snapshot()
        of_bills = {layout.signature, *(batch.layout for batch in snapshot.batches["bills"])}
        if not (tills := [batch for batch in snapshot.batches["sales"] if batch.layout not in of_bills]):
            return frozenset()
        store, rows = renamed("store", snapshot.renames["store"]), snapshot.smallest("sales", "batch", "store", "day")
        return frozenset(snapshot.fetch(f"SELECT DISTINCT {store}, day FROM {rows} WHERE {among(tills)}"))
