"""CSV and its relatives."""

import csv
import io
import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from storelens.facts.sql import literal
from storelens.ingest.sources import limits
from storelens.ingest.sources.grid import HEAD_ROWS, Grid, Scratch, read_csv, spool, text_columns
from storelens.ingest.vocabulary import is_total, says
from storelens.text.characters import detect_encoding
from storelens.text.errors import UserError

LARGE_BYTES = 4 * 2**20
_HEAD_BYTES = 2**18
_DELIMITERS = "\t;|,，"
_SNIFFED_LINES = 200
_STRETCHES, _STRETCH_BYTES = 64, 2048

csv.field_size_limit(limits.CELL_CHARACTERS)


def encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(_HEAD_BYTES if path.stat().st_size > LARGE_BYTES else None)
        whole_lines = start.rpartition(b"\n")[0] if file.read(1) else start
    if not (encoding := detect_encoding(whole_lines)):
        raise UserError("importing.not_text")
    return encoding


def read_delimited(path: Path, name: str, encoding: str, scratch: Scratch) -> Grid:
    with path.open(encoding=encoding) as file:
        start = file.read(_HEAD_BYTES)
    if start.rstrip("\0").count("\0") > len(start) / 50:
        raise UserError("importing.not_text")
    delimiter = _delimiter(start)

    def spooled() -> Grid:
        with path.open(encoding=encoding) as file:
            records = _Records(file, delimiter)
            grid = spool(name, records, scratch)
        return replace(grid, delimiter=delimiter, cut_off=records.cut_off)

    if path.stat().st_size <= LARGE_BYTES:
        return spooled()
    in_utf8 = path if encoding == "utf_8_sig" else _transcoded(path, encoding, scratch)
    head = list(islice(_Records(io.StringIO(start.rpartition("\n")[0]), delimiter), HEAD_ROWS))
    return _in_place(in_utf8, name, head, delimiter, spooled) or spooled()


def _in_place(path: Path, name: str, head: list[list[str]], delimiter: str, spooled: Callable[[], Grid]) -> Grid | None:
    """None where the file may end in mid-line, or has no line in its first part."""
    with path.open("rb") as file:
        file.seek(-_HEAD_BYTES, io.SEEK_END)
        last_line = file.read().rpartition(b"\n")[2]
    if not head or 0 < last_line.count(delimiter.encode()) < len(head[-1]) - 1:
        return None
    width = max(map(len, head))
    limits.check_count(width, limits.COLUMNS, "importing.too_wide")

    def rows_after(row: int) -> str:
        scan = read_csv(path, text_columns(width), f"delim = {literal(delimiter)}, skip = {row}, buffer_size = 8000000")
        return f"SELECT row_number() OVER () + {row} AS row, * FROM {scan}"

    later = [row for row in csv.reader(_stretches(path), delimiter=delimiter) if len(row) == len(head[-1])]
    return Grid(name, head, width, rows_after, delimiter, later=later, is_large=True, spooled=spooled)


def _stretches(path: Path) -> Iterator[str]:
    """A few lines from each of many places, up to the end. A part of a quoted cell is no row, and is left out."""
    size = path.stat().st_size
    with path.open("rb") as file:
        for place in range(1, _STRETCHES + 1):
            file.seek(max(size * place // _STRETCHES - _STRETCH_BYTES, 0))
            lines = file.read(_STRETCH_BYTES).splitlines()[1:-1]
            yield from (line.decode(errors="replace") for line in lines if not line.count(b'"') % 2)


def _transcoded(path: Path, encoding: str, scratch: Scratch) -> Path:
    copy = scratch.new_file()
    with path.open(encoding=encoding) as source, copy.open("w", encoding="utf-8") as target:
        shutil.copyfileobj(source, target)
    return copy


def _delimiter(text: str) -> str:
    """The one that gives the most lines the same number of cells. Commas come late, as they also occur in numbers."""
    if declared := re.match(r'"?sep=(.)', text):
        return declared[1]

    def regularity(delimiter: str) -> tuple[int, int]:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            widths.update(len(row) for row in islice(rows, _SNIFFED_LINES) if sum(map(bool, row)) > 1)
        return max(((count * min(width, 3), width) for width, count in widths.items()), default=(0, 0))

    best = max(_DELIMITERS, key=regularity)
    return best if regularity(best)[0] else ","


class _Records:
    """The rows of a text file. Afterwards, `cut_off` says whether it stopped in the middle of one."""

    def __init__(self, lines: Iterable[str], delimiter: str) -> None:
        self._lines, self._delimiter = lines, delimiter
        self._last_line = ""
        self.cut_off = False

    def __iter__(self) -> Iterator[list[str]]:
        reader = csv.reader(self._remembering(), delimiter=self._delimiter, skipinitialspace=True)
        line, widths = 0, (0, 0, 0)
        try:
            for row in reader:
                if reader.line_num > line + 1 and self._swallows_rows(row, widths[-1]):
                    raise UserError("importing.open_quote", row=line + 1)
                line, widths = reader.line_num, (*widths[1:], len(row))
                yield row
        except csv.Error as error:
            # A cell that runs over many lines is far likelier a stray quote than a long text.
            key = "importing.open_quote" if reader.line_num > line + 1 else "importing.cell_too_long"
            raise UserError(key, row=line + 1, limit=limits.CELL_CHARACTERS) from error
        short = not self._last_line.endswith("\n") and widths[0] == widths[1] > widths[2]
        self.cut_off = short and not (says("footnote", self._last_line) or is_total(row[0] if row else ""))

    def _remembering(self) -> Iterator[str]:
        for line in self._lines:
            self._last_line = line
            yield line.replace("\0", "").rstrip("\x1a")

    def _swallows_rows(self, row: list[str], width: int) -> bool:
        """A quote that is never closed makes one cell of the rows after it."""
        lines = (line for cell in row for line in cell.split("\n")[1:])
        if len(row) == width:  # In a review, a comma has a space after it.
            lines = (line.replace(", ", "") for line in lines)
        return width > 2 and any(
            line.count(self._delimiter) == width - 1 and re.search(r"\d{4}", line) for line in lines
        )
