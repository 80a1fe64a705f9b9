"""Tell a file's format from its first bytes, and open it."""

import hashlib
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePath, PurePosixPath

import duckdb

from storelens.facts.files import Cursor
from storelens.facts.sql import parquet, quoted
from storelens.ingest.sources import limits
from storelens.ingest.sources.delimited import encoding_of, read_delimited
from storelens.ingest.sources.grid import HEAD_ROWS, Grid, Scratch
from storelens.ingest.sources.markup import read_markup
from storelens.text.errors import UserError

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", ".zip")
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_OTHER_FORMATS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b", b"GIF8")
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


def data_files(paths: Iterable[Path]) -> list[Path]:
    """The files, with each folder replaced by the exports in it. The oldest comes first, so that the newest wins."""
    found: list[Path] = []
    for path in paths:
        inside = (file for file in path.rglob("*") if _is_export(file.relative_to(path)) and file.is_file())
        found += sorted(inside, key=lambda file: (file.stat().st_mtime, file)) if path.is_dir() else [path]
    return found


def digest_of(path: Path) -> str:
    with _named_failures(), path.open("rb") as file:
        limits.check_size(path.stat().st_size, limits.FILE_BYTES)
        return hashlib.file_digest(file, "sha256").hexdigest()


def open_grids(path: Path, cursor: Cursor, scratch: Scratch) -> list[Grid]:
    with _named_failures():
        limits.check_size(path.stat().st_size, limits.FILE_BYTES)
        return _open(path, path.stem, cursor, scratch, unzip=True)


def spooled(grid: Grid) -> Grid:
    with _named_failures():
        return grid.spooled() if grid.spooled else grid


@contextmanager
def _named_failures() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise UserError("importing.missing") from error
    except OSError as error:
        raise UserError("importing.unreadable", reason=error.strerror or error) from error
    except UnicodeError as error:
        raise UserError("importing.not_text") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, duckdb.Error) as error:
        raise UserError("importing.damaged") from error


def _open(path: Path, name: str, cursor: Cursor, scratch: Scratch, unzip: bool) -> list[Grid]:
    with path.open("rb") as file:
        start = file.read(512)
    if not start:
        raise UserError("importing.empty")
    if start.startswith(_OTHER_FORMATS):
        raise UserError("importing.not_text")
    if start.startswith(b"PAR1"):
        return [_parquet_grid(path, name, cursor)]
    zipped = start.startswith((b"PK\3\4", b"PK\5\6"))
    if zipped and not _is_workbook(path):
        return list(_unzipped(path, cursor, scratch)) if unzip else []
    if zipped or start.startswith(b"\xd0\xcf\x11\xe0"):
        from storelens.ingest.sources.workbook import read_workbook

        return read_workbook(path, scratch)
    is_markup = start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
    if is_markup and (grids := read_markup(path, name, encoding_of(path), scratch)):
        return grids
    return [read_delimited(path, name, encoding_of(path), scratch)]


def _is_workbook(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        found = not _WORKBOOK_PARTS.isdisjoint(archive.namelist())
        size = sum(member.file_size for member in archive.infolist())
    limits.check_size(size, limits.WORKBOOK_BYTES if found else limits.UNZIPPED_BYTES, "importing.too_large_unzipped")
    return found


def _unzipped(path: Path, cursor: Cursor, scratch: Scratch) -> Iterator[Grid]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if member.file_size and _is_export(_name(member))]
        limits.check_count(len(members), limits.ZIP_MEMBERS, "importing.too_many_files")
        for member in members:
            if member.flag_bits & _ENCRYPTED:
                raise UserError("importing.password")
            scratch.job.check()
            copy, name = scratch.new_file(), _name(member).stem
            with archive.open(member) as source, copy.open("wb") as target:
                shutil.copyfileobj(source, target)
            grids = _open(copy, name, cursor, scratch, unzip=False)
            yield from (replace(grid, name=name if len(grids) == 1 else f"{name} {grid.name}") for grid in grids)


def _name(member: zipfile.ZipInfo) -> PurePath:
    """Chinese Windows writes names in its own code page, which the zip format cannot declare."""
    declared = member.flag_bits & _UTF8_NAME
    return PurePosixPath(member.filename if declared else member.filename.encode("cp437").decode("gb18030", "replace"))


def _is_export(path: PurePath) -> bool:
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return path.suffix.lower() in SUFFIXES and not hidden


def _parquet_grid(path: Path, name: str, cursor: Cursor) -> Grid:
    """The column names make row 1."""
    headers = [column[0] for column in cursor.execute(f"FROM {parquet(path)} LIMIT 0").description]
    limits.check_count(len(headers), limits.COLUMNS, "importing.too_wide")
    cells = ", ".join(f"{quoted(header)}::VARCHAR AS c{index}" for index, header in enumerate(headers))
    rows = f"SELECT row_number() OVER () + 1 AS row, {cells} FROM {parquet(path)}"
    head = [[cell or "" for cell in row[1:]] for row in cursor.execute(f"{rows} LIMIT {HEAD_ROWS}").fetchall()]
    return Grid(name, [headers, *head], len(headers), lambda row: f"FROM ({rows}) WHERE row > {row}")
