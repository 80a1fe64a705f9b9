"""Find the tables in a grid: below any titles, with headers of one row or two."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile, zip_longest

from storelens.facts.files import Cursor
from storelens.ingest.sources.grid import Grid
from storelens.ingest.tables.cells import clean
from storelens.ingest.tables.days import is_dotted
from storelens.ingest.tables.table import Column, Table, is_clock, is_moment
from storelens.ingest.vocabulary import is_header_word, is_known, key_of, says

Row = Sequence[str]

_TITLE_ROWS = 60
_FIGURE = re.compile(r"[^\w]{0,3}\d[\d.,\s]*[^\w]{0,2}[元万]?")
_UNIT = re.compile(r"[(（\[]?([万千]?元|[件个人单笔次%¥$€£]|人次|kg|pcs|usd|eur|gbp|rmb|cny)[)）\]]?", re.I)


def find_tables(grid: Grid, cursor: Cursor) -> list[Table]:
    if not any(any(row) for row in grid.head):
        return []
    top = [_cleaned(row) for row in grid.head[:_TITLE_ROWS]]
    best = max(range(len(top)), key=lambda index: _score(top[index]))
    if not _is_header(top[best]) or _is_among_data(top, best):
        return [_headless(grid, cursor, top)]
    starts = _starts(grid, best)
    ends = [*(_extent(grid, start)[0] for start in starts[1:]), None]
    return [table for start, end in zip(starts, ends, strict=True) for table in _tables(grid, cursor, start, end)]


def is_plain_header(row: Row) -> bool:
    """Unmistakably a header, wherever it stands."""
    if any(cell[:1].isdigit() or cell.endswith((":", "：")) for cell in row):
        return False
    filled = [cell for cell in row if cell]
    return sum(map(is_header_word, filled)) >= max(2, 0.6 * len(filled))


def _cleaned(row: Row) -> list[str]:
    return [" ".join(clean(cell).split()) for cell in row]


def _data_cells(row: Row) -> int:
    """Figures and dates, unless they are a run of periods that head columns."""
    data = [cell for cell in row if _FIGURE.fullmatch(cell) or (re.search(r"\d", cell) and is_moment(cell))]
    periods = [cell for cell in data if is_moment(cell) and not re.fullmatch(r"[\d.]{5}|\d{5}\..*", cell)]
    counting = len(data) > 5 and all(
        a.isdecimal() and (b == str(int(a) + 1) or (b == "1" and int(a) > 27)) for a, b in pairwise(data)
    )
    serials = (
        len(data) > 1 and all(map(is_moment, data)) and data == sorted(set(data)) and any(map(is_header_word, row))
    )
    all_periods = periods == data and (len(set(data)) > 2 or any(map(is_header_word, row)))
    dotted = [tuple(map(int, cell.split("."))) for cell in data if is_dotted(cell)]
    running = len(dotted) == len(data) > 2 and all(b in ((a[0], a[1] + 1), (a[0] + 1, 1)) for a, b in pairwise(dotted))
    return 0 if counting or running or serials or all_periods else len(data)


def _score(row: Row) -> int:
    names = {cell for cell in row if cell and not re.search(r"[:：]\D|[:：]$|[:：]\d{4}", cell)}
    return len(names) + 2 * sum(map(is_header_word, names)) - 3 * _data_cells(row) if len(names) > 1 else -100


def _is_header(row: Row) -> bool:
    """Beyond an empty cell it may have a sum that someone has jotted down."""
    first = list(takewhile(bool, row))
    is_plain = len(first) > 2 and not _data_cells(first) and any(map(is_header_word, first))
    return is_plain or _data_cells(row) < max(sum(map(is_header_word, row)), 1)


def _is_among_data(top: list[list[str]], index: int) -> bool:
    """A row of no known word, below rows like those under it, only lacks its figures."""

    def shapes(rows: list[list[str]]) -> set[tuple[bool, ...]]:
        return {tuple(map(bool, row)) for row in rows if _data_cells(row)}

    return not any(map(is_header_word, top[index])) and bool(shapes(top[:index]) & shapes(top[index + 1 :]))


def _starts(grid: Grid, best: int) -> list[int]:
    """The rows at which a table of other columns begins. A header over a single row is only a summary."""
    head = grid.head
    found = [
        index for index, row in enumerate(head) if index == best or (is_plain_header(row) and not _is_form(row, head))
    ]
    starts: list[int] = []
    for index, following in pairwise([*found, len(head)]):
        rows = sum(sum(map(bool, row)) > 1 for row in head[index + 1 : following][:10])
        seen = [head[row] for start in starts[-1:] for row in range(*_extent(grid, start))]
        if index == best or (rows > 1 and abs(index - best) > 1 and head[index] not in seen):
            starts.append(index)
    return starts


def _is_form(row: Row, head: Sequence[Row]) -> bool:
    """Labels with blanks between them, which other rows fill in with figures."""

    def fills_in(other: Row) -> bool:
        pairs = list(zip_longest(row, other, fillvalue=""))
        return all(own in ("", cell) for own, cell in pairs) and any(_FIGURE.fullmatch(cell) for _, cell in pairs)

    return any(map(fills_in, head))


def _extent(grid: Grid, index: int) -> tuple[int, int]:
    """The header's first row, and the row after its last."""
    above, row, below = (_cleaned(grid.head[n]) if 0 <= n < len(grid.head) else [] for n in range(index - 1, index + 2))
    units = any(below) and all(_UNIT.fullmatch(cell) for cell in below if cell)
    if units or (
        _stacks(row, below) and any(is_header_word(cell) or is_moment(cell) or is_clock(cell) for cell in below)
    ):
        return index, index + 2
    return (index - 1, index + 1) if _stacks(above, row) else (index, index + 1)


def _stacks(upper: Row, lower: Row) -> bool:
    """Whether two rows are one header, whose merged cells have left gaps or repeats."""
    if _data_cells(lower) or any(
        re.search(r"[:：]", cell) or _FIGURE.fullmatch(cell) for cell in upper if not is_moment(cell)
    ):
        return False
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    filled = [cell for cell in lower if cell]
    tall = any(top and bottom in ("", top) for top, bottom in pairs)
    wide = any(bottom and top in ("", before) for (before, _), (top, bottom) in pairwise(pairs))
    groups = len({cell for cell in upper if cell})
    return len(filled) > 1 and groups > 1 and wide and (tall or len(set(filled)) < len(filled))


def _joined(upper: Row, lower: Row) -> list[str]:
    headers, group, repeats = [], "", Counter(lower)
    for top, bottom in zip_longest(upper, lower, fillvalue=""):
        group = top or group
        whole = f"{group} {bottom}"
        if bottom in ("", top):
            headers.append(top)
        elif _UNIT.fullmatch(bottom):
            headers.append(f"{top}({bottom.strip('()（）[]')})")
        else:
            telling = repeats[bottom] > 1 or is_known(whole) or says("derived", group) or re.search(r"\d|万", group)
            headers.append(whole.strip() if telling or is_moment(bottom) else bottom)
    return headers


def _tables(grid: Grid, cursor: Cursor, start: int, end: int | None) -> Iterator[Table]:
    first, after = _extent(grid, start)
    rows = [_cleaned(row) for row in grid.head[first:after]]
    headers = _joined(*rows) if len(rows) == 2 else rows[0]
    for block in _side_by_side(headers, grid.width):
        table = _empty_table(grid, cursor, headers[block], first, after, len(range(grid.width)[block]))
        table.header_cells = [[clean(cell) for cell in row[block]] for row in grid.head[first:after]]
        cells = ", ".join(f"c{block.start + x} AS c{x}" for x in range(len(table.columns)))
        table.source = f"SELECT row, {cells} FROM ({table.source})" + (f" WHERE row <= {end}" if end else "")
        later = [] if end else [row[block] for row in grid.later]
        table.take_sample([row[block] for row in grid.head[after:end]], later)
        yield table


def _side_by_side(headers: Row, width: int) -> list[slice]:
    """To fit a page, the second half of a month may stand beside the first, under the same headers."""
    filled = [x for x, header in enumerate(headers) if header]
    starts = [x for x in filled if headers[x] == headers[filled[0]]]
    blocks = [slice(start, end) for start, end in pairwise([*starts, width])]
    named = {tuple(filter(None, headers[block])) for block in blocks}
    return blocks if len(blocks) > 1 and len(named) == 1 and len(named.pop()) > 1 else [slice(0, width)]


def _headless(grid: Grid, cursor: Cursor, top: list[list[str]]) -> Table:
    first = next((index for index, row in enumerate(top) if sum(map(bool, row)) > 1), 0)
    table = _empty_table(grid, cursor, [], first, first, grid.width)
    table.take_sample(grid.head[first:], grid.later)
    return table


def _empty_table(grid: Grid, cursor: Cursor, headers: Row, first: int, after: int, width: int) -> Table:
    columns, seen = [], Counter[str]()
    for index, header in enumerate([*headers, *[""] * (width - len(headers))]):
        seen[key := key_of(header)] += 1
        name = f"{header} ({seen[key]})" if seen[key] > 1 else header
        name = name if key else f"#{index + 1}"
        columns.append(Column(f"c{index}", name, late=(grid.late or {}).get(name, [])))
    above = (_cleaned(row) for row in grid.head[max(first - _TITLE_ROWS, 0) : first])
    titles = ["  ".join(filter(None, row)) for row in above if any(row) and _data_cells(row) <= _labels(row)]
    return Table(grid, cursor, titles, after, columns, grid.rows_after(after))


def _labels(row: Row) -> int:
    """How many dates or figures a title line can account for, as against a row of an earlier table."""
    return 2 * sum(is_header_word(cell) or cell.endswith((":", "：")) for cell in row) + (sum(map(bool, row)) == 1)
