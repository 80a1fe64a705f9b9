"""A table's columns, with a sample of their values."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from storelens.facts.files import Cursor
from storelens.facts.sql import literal
from storelens.ingest.choices import Message
from storelens.ingest.sources.grid import Grid
from storelens.ingest.sources.surprises import surprising_rows
from storelens.ingest.tables.cells import Mark, clean, clean_sql, parse_numbers
from storelens.ingest.tables.days import looks_like_day
from storelens.ingest.vocabulary import is_total, key_of

Shape = Literal["empty", "number", "date", "clock", "text"]

_SAMPLE_CELLS = 20_000
_SHAPE_VALUES = 60
_MOST = 0.6
_CLOCK = re.compile(
    r"(上午|下午)?\s*\d\d?([:：时点h]\d*){1,3}[分秒]?(\.\d+)?\s*([ap]\.?m\.?)?(\s*[-~].*)?|\d\d?\s*[ap]m", re.I
)
_AFTER_DAY = re.compile(
    r"(?i)^\d\d?:[\d:]+\s*([ap]m)?,?\s+(?=.*\d{4})"  # Or before it.
    r"|(?<=[-/]\d\d) \d\d?\.\d\d.*|(?<=[-/]\d{4}) \d\d?\.\d\d.*"
    r"|(t|\s*[上下中晚凌早].\s*|\s*)\d\d?[:：时点].*|(?<=^\d{5})[.,]\d+$|(?<=^\d{8})[ t]?\d{4,6}$"
)


@dataclass(eq=False)
class Column:
    sql: str
    header: str
    role: str = ""
    # Which of the role's groups of header words gave it the role. "chosen" where the user or a layout did.
    group: str = ""
    # The header is only partly known, or was not read at all.
    guessed: bool = False
    # Made from headers, titles or other columns.
    virtual: bool = False
    # Some of its cells need cleaning.
    padded: bool = False
    # The factor on its figures, such as 10000 under 销售额(万元).
    scale: str = "1"
    values: list[str] = field(default_factory=list, repr=False)
    numbers: list[float | None] = field(default_factory=list, repr=False)
    # Values from rows that the sample lacks, such as a lone 作废.
    late: list[str] = field(default_factory=list, repr=False)
    # What the other columns prove about it, for the preview.
    proof: Message | None = None

    @property
    def is_chosen(self) -> bool:
        return self.group == "chosen"

    @cached_property
    def distinct(self) -> list[str]:
        return [value for value in dict.fromkeys([*self.values, *self.late]) if value]

    @cached_property
    def shape(self) -> Shape:
        """Digits alone are a number, though they may turn out to be a date or an id."""
        filled = sum(map(bool, self.values))
        if not filled:
            return "empty"
        if sum(number is not None for number in self.numbers) >= _MOST * filled:
            return "number"
        return "clock" if self.mostly(is_clock) else "date" if self.mostly(is_moment) else "text"

    @property
    def total(self) -> float:
        """Of the sampled rows."""
        return sum(filter(None, self.numbers))

    @property
    def days(self) -> list[str]:
        """The values without their times of day."""
        return [_AFTER_DAY.sub("", value) for value in self.values]

    @property
    def has_clock(self) -> bool:
        return any(_AFTER_DAY.search(value) or _is_epoch(value) for value in self.distinct[:_SHAPE_VALUES])

    def mostly(self, test: Callable[[str], object], share: float = _MOST) -> bool:
        values = [value for value in self.values if value]
        values = values[:: len(values) // _SHAPE_VALUES + 1]
        return bool(values) and sum(bool(test(value)) for value in values) >= share * len(values)


@dataclass
class Table:
    grid: Grid
    cursor: Cursor
    # The lines above the header.
    titles: list[str]
    header_row: int
    columns: list[Column]
    # SQL for the rows, as `row` and each column's `sql`.
    source: str
    # The header's cells as the file has them, by which a repeat of it is known.
    header_cells: Sequence[Sequence[str]] = ()
    # The sampled rows of totals, headings and notes, which are left out of the columns' values.
    asides: list[list[str]] = field(default_factory=list)
    # This many of the sampled values follow one another in the file. The others were picked from further down.
    unbroken: int = 0
    mark: Mark = "point"
    # Each row of the file has become several.
    melted: bool = False
    # The kind that the user has said it is, or is being asked about.
    stated_kind: str = ""

    def __getitem__(self, role: str) -> Column:
        return self.having(role)[0]

    def get(self, *roles: str) -> Column | None:
        """The column of the first of these roles that has one."""
        return next((column for role in roles for column in self.having(role)), None)

    def having(self, *roles: str) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    @property
    def dated(self) -> Column | None:
        return self.get("business_day", "date")

    @property
    def goods(self) -> Column | None:
        return self.get("product", "product_code")

    @property
    def amount(self) -> Column | None:
        return self.get("revenue", "gross")

    @property
    def own_columns(self) -> list[Column]:
        return [column for column in self.columns if not column.virtual]

    @property
    def headed_columns(self) -> list[Column]:
        """Without the margin to the right of the last header, where people jot sums and notes."""
        own = self.own_columns
        last = max((x for x, column in enumerate(own) if not re.fullmatch(r"#\d+", column.header)), default=len(own))
        return own[: last + 1]

    def select(self, sql: str) -> list[tuple[Any, ...]]:
        return self.cursor.execute(sql).fetchall()

    def add(self, *added: tuple[str, str, str]) -> None:
        """Add columns, each as (header, role, SQL over the present ones)."""
        first = len(self.columns)
        new = [
            Column(f"v{first + n}", header, role, "chosen", virtual=True) for n, (header, role, _) in enumerate(added)
        ]
        selected = ", ".join(f"{sql} AS {column.sql}" for column, (_, _, sql) in zip(new, added, strict=True))
        self.columns += new
        self.source = f"SELECT *, {selected} FROM ({self.source})"

    def keep_rows(self, header: str, value: str) -> None:
        [column] = (column for column in self.columns if key_of(column.header) == key_of(header))
        self.source = f"FROM ({self.source}) WHERE {clean_sql(column.sql)} = {literal(value)}"
        self.resample()

    def resample(self) -> None:
        """Call after changing `source`."""
        cells = ", ".join(f"coalesce({column.sql}, '')" for column in self.columns)
        self.take_sample(self.select(f"SELECT {cells} FROM ({self.source}) LIMIT {self._sample_rows}"))

    def take_sample(self, rows: Sequence[Sequence[str]], later: Sequence[Sequence[str]] = ()) -> None:
        """The first rows, and then those of the rest that are unlike them."""
        width, own_width, kept = len(self.columns), len(self.own_columns), []
        first = rows[: self._sample_rows]
        taken = [*first, *surprising_rows(first, [*rows[len(first) :], *later])]
        sample = [[*map(clean, row), *[""] * (width - len(row))] for row in taken]
        # A column may say "Total" all the way down, as the name of a brand.
        headed = range(len(self.headed_columns))
        labels = [x for x in headed if sum(is_total(row[x]) for row in sample[:10]) <= 0.6 * len(sample[:10])]
        for place, cells in enumerate(sample):
            own = cells[:own_width]
            lone = sum(map(bool, own)) < min(2, len(own))
            if lone or self.repeats_header(own) or any(is_total(own[x]) for x in labels if not own[x].isdecimal()):
                self.asides += [cells] * (any(cells) and place < len(first))
            else:
                kept.append(cells)
                self.unbroken = len(kept) if place < len(first) else self.unbroken
        for index, column in enumerate(self.columns):
            column.values = [row[index] for row in kept]
            column.padded = any(row[index] != clean(row[index]) for row in rows[:_SHAPE_VALUES] if index < len(row))
            vars(column).pop("distinct", None)
        self.read_numbers(self.mark)

    def read_numbers(self, mark: Mark) -> None:
        self.mark = mark
        numbers = parse_numbers(self.cursor, (value for column in self.columns for value in column.distinct), mark)
        for column in self.columns:
            column.numbers = [numbers.get(value) for value in column.values]
            vars(column).pop("shape", None)

    @property
    def _sample_rows(self) -> int:
        return max(_SAMPLE_CELLS // len(self.columns) // (3 if self.grid.is_large else 1), 100)

    def repeats_header(self, cells: Sequence[str]) -> bool:
        return any(all(cell == own for cell, own in zip(cells, row, strict=False)) for row in self.header_cells)


def is_clock(text: str) -> bool:
    return _CLOCK.fullmatch(text) is not None


def is_moment(text: str) -> bool:
    return len(text) < 60 and (_is_epoch(text) or looks_like_day(_AFTER_DAY.sub("", text)))


def _is_epoch(text: str) -> bool:
    return re.fullmatch(r"1[4-9]\d{8}(\d{3})?", text) is not None
