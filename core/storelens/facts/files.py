"""The folder of immutable Parquet files, none of which is read before it has passed its checksum."""

import os
import time
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import duckdb

from storelens.facts.rollups import WRITTEN
from storelens.files import flush
from storelens.jobs import Job
from storelens.text.errors import UserError
from storelens.workspace.checksums import checksum_of, is_sound, recorded_checksum
from storelens.workspace.history import copy_folders
from storelens.workspace.layout import FACTS, copy_file, fact_files
from storelens.workspace.workspace import Workspace

Cursor = duckdb.DuckDBPyConnection

# Another process may still be reading an unused file, or be showing its preview before it commits.
KEEP_UNUSED_SECONDS = 24 * 3600
_MEMORY_LIMIT = "800MB"
_USED = "SELECT file FROM batches UNION SELECT file FROM parts"


class Files:
    def __init__(self, workspace: Workspace, rewrite_rollups: Callable[[str], None]) -> None:
        self.folder = workspace.folder / FACTS
        # The stems of merged parts that are lost, and that the next change replays from their batches.
        self.to_rebuild: set[str] = set()
        self._workspace, self._rewrite_rollups = workspace, rewrite_rollups
        self._drafts: list[Path] = []
        # By path, the size and time of each file when it passed its check.
        self._checked: dict[str, tuple[int, int] | None] = {}

    def new(self) -> Path:
        self.folder.mkdir(exist_ok=True)
        return self.folder / file_name(uuid.uuid4().hex)

    def new_draft(self) -> Path:
        """A path for a file that is wanted only if the change under way is committed."""
        self._drafts.append(path := self.new())
        return path

    @contextmanager
    def drafting(self) -> Iterator[None]:
        """Delete the drafts of a change that fails or is only tried. Use under the write lock."""
        earlier, self._drafts = self._drafts, []
        try:
            yield
            earlier += self._drafts
        except BaseException:
            for draft in self._drafts:
                self.remove(draft.stem)
            raise
        finally:
            self._drafts = earlier

    def remove(self, stem: str) -> None:
        """Delete a file that nothing names, with its rollups."""
        for name in (file_name(stem), *(file_name(stem, rollup.name) for rollup in WRITTEN)):
            _remove(self.folder / name)

    def path(self, stem: str, rollup: str = "") -> Path:
        """The path of a sound file to read. It is checked the first time, and mended if need be."""
        path = self.folder / file_name(stem, rollup)
        if self._checked.get(str(path), ()) != _stamp(str(path)):
            self._check(path)
        return path

    def recheck(self) -> None:
        """Check again any file that has been written to since its check."""
        for path, stamp in list(self._checked.items()):
            if _stamp(path) != stamp:
                if self.is_in_use(Path(path).name):
                    self._check(Path(path))
                else:
                    self._checked.pop(path, None)

    def forget_checks(self) -> None:
        self._checked = {}

    def record(self, path: Path) -> None:
        """Flush a file that was just written, and keep its checksum. Use under the write lock."""
        flush(path)
        values = (path.name, *checksum_of(path), _recipe() if _is_rollup(path.name) else None)
        self._workspace.db.execute("REPLACE INTO file_checksums VALUES (?, ?, ?, ?)", values)
        self._checked[str(path)] = _stamp(str(path))

    def record_missing_checksums(self) -> None:
        """For the files of a version that kept none. Its rollups are made afresh when they are needed."""
        known = self._recorded()
        for name in self._data_files():
            if name not in known and is_sound(self.folder / name, None):
                self.record(self.folder / name)

    def in_use(self) -> list[str]:
        return [*self._data_files(), *self._rollups()]

    def is_in_use(self, name: str) -> bool:
        return bool(self._workspace.db.execute(f"SELECT ? IN ({_USED})", (_stem(name),)).get)

    def damaged(self, job: Job) -> list[str]:
        """Read every file that is in use, and name those that fail their checksum."""
        names, outdated, found = self.in_use(), set(self.outdated_rollups()), []
        for done, name in enumerate(names):
            job.progress(done / len(names))
            if name not in outdated and not self._passes(name):
                found.append(name)
        return found

    def outdated_rollups(self) -> list[str]:
        """Those that an earlier version lacked, or made by other SQL."""
        recipes = self._recorded()
        return [name for name in self._rollups() if recipes.get(name) != _recipe()]

    def mend(self, name: str) -> bool:
        """Rebuild a rollup, or replace any other file from a backup. Returns whether it is sound now."""
        if self._passes(name):
            return True
        if not self.is_in_use(name):
            return False
        if _is_rollup(name):
            with suppress(LostFileError):
                self._rewrite_rollups(_stem(name))
        else:
            self._copy_back(name)
        return self._passes(name)

    def loss(self, name: str) -> UserError:
        """The error for a file that could not be mended."""
        sql = "SELECT name FROM imports JOIN batches ON import_id = imports.id WHERE file = ?"
        if imported := self._workspace.db.execute(sql, (_stem(name),)).get:
            return LostFileError("facts.file_lost", file=imported)
        return LostFileError("facts.file_rebuilt" if self.is_in_use(name) else "facts.changed_meanwhile")

    def open_database(self) -> Cursor:
        self.folder.mkdir(exist_ok=True)
        database = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "memory_limit": _MEMORY_LIMIT,
                "temp_directory": str(self.folder / f"{uuid.uuid4().hex}.spill"),
                "enable_external_file_cache": False,
                # Otherwise the memory of a large statement stays with the process while it is idle.
                "allocator_background_threads": True,
                # A statement's repeated steps are already one, and the search for them is a third of the planning.
                "disabled_optimizers": "common_subplan",
            }
        )
        return database.execute("SET GLOBAL parquet_metadata_cache = true")

    def sweep(self, at_once: bool = False) -> None:
        """Delete what has long been unused, or `at_once` all that was in use before. Use under the write lock."""
        db, now = self._workspace.db, time.time()
        used, recorded = {stem for (stem,) in db.execute(_USED)}, self._recorded()
        names = os.listdir(self.folder) if self.folder.exists() else []  # noqa: PTH208 (far quicker than Paths)
        unused = {name for name in names if _stem(name) not in used}
        since: dict[str, float] = dict(db.execute("SELECT name, since FROM unused_files"))
        db.executemany("INSERT INTO unused_files VALUES (?, ?)", [(name, now) for name in unused - since.keys()])
        db.executemany("DELETE FROM unused_files WHERE name = ?", [(name,) for name in since.keys() - unused])
        gone = [(name,) for name in recorded.keys() - unused if _stem(name) not in used]
        db.executemany("DELETE FROM file_checksums WHERE name = ?", gone)
        stored = {_stem(name) for name in recorded}
        for name in unused:
            if (at_once and _stem(name) in stored) or now - since.get(name, now) >= KEEP_UNUSED_SECONDS:
                _remove(self.folder / name)

    def _check(self, path: Path) -> None:
        if not self.mend(path.name):
            raise self.loss(path.name)
        self._checked[str(path)] = _stamp(str(path))

    def _passes(self, name: str) -> bool:
        db = self._workspace.db
        recipe = db.execute("SELECT recipe FROM file_checksums WHERE name = ?", (name,)).get
        if _is_rollup(name) and recipe != _recipe():
            return False
        return is_sound(self.folder / name, recorded_checksum(db, name))

    def _copy_back(self, name: str) -> None:
        checksum = recorded_checksum(self._workspace.db, name)
        copies = (folder / name for folder in copy_folders(self._workspace.folder))
        if copy := next((copy for copy in copies if is_sound(copy, checksum)), None):
            with suppress(OSError):
                copy_file(copy, self.folder / name)
        elif name in fact_files(self._workspace.db)[1]:
            self.to_rebuild.add(_stem(name))

    def _recorded(self) -> dict[str, int | None]:
        """The files that have a checksum, each with its recipe."""
        return dict(self._workspace.db.execute("SELECT name, recipe FROM file_checksums"))

    def _data_files(self) -> list[str]:
        imported, merged = fact_files(self._workspace.db)
        return [*imported, *merged]

    def _rollups(self) -> list[str]:
        parts = self._workspace.db.execute("SELECT file FROM parts WHERE kind = 'sales'")
        return [file_name(stem, rollup.name) for (stem,) in parts for rollup in WRITTEN]


class LostFileError(UserError):
    """A stored file is missing or damaged, and could not be mended on the spot."""


def file_name(stem: str, rollup: str = "") -> str:
    return f"{stem}.{rollup}.parquet" if rollup else f"{stem}.parquet"


def cursor_of(database: Cursor) -> Cursor:
    """A connection for one thread. The progress bar would print to standard output."""
    return database.cursor().execute("SET enable_progress_bar = false")


def _remove(path: Path) -> None:
    with suppress(OSError):  # Windows refuses while the file is open; the next sweep tries again.
        if path.is_dir():
            for child in path.iterdir():
                child.unlink()
            path.rmdir()
        else:
            path.unlink()


def _stem(name: str) -> str:
    return name.partition(".")[0]


def _is_rollup(name: str) -> bool:
    return name.count(".") > 1


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116 (before every statement, and far quicker than a Path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


@cache
def _recipe() -> int:
    """Changes with the SQL of any rollup, and with DuckDB, whose hash makes the orders' keys."""
    return zlib.crc32("".join([duckdb.__version__, *(rollup.select("lines") for rollup in WRITTEN)]).encode())
