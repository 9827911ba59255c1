"""A logger's text table, of any length: plain, or from MoTeC, AiM, RaceChrono or TrackAddict."""

import contextlib
import functools
import io
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError, note, quoted
from racer.formats.logs.signals import Signal, Signals, check_size
from racer.formats.table import Column, Header, column
from racer.formats.table.cells import decimal_mark, number_in
from racer.formats.table.columns import GAPS
from racer.formats.table.header import find_header, is_number
from racer.formats.table.rows import is_comment, rows_of
from racer.formats.table.sheets import sheets_of
from racer.formats.text import DECIMAL, open_text

_TELLING = "t speed vx latitude x yaw_rate ay steer steer_angle throttle"
_HEAD, _BLOCK, _LONGEST_LINE = 400, 2**21, 10**6  # lines; characters; characters
_CELL = Column("a cell", "1", words=GAPS | {"r": -1, "n": 0, "true": 1, "false": 0})
_CLOCK = Column("a cell", "s", words=GAPS)
_MOST_BROKEN = 0.02  # of the rows


def lines_in(path: Path, file: io.TextIOBase) -> Iterator[str]:
    for line in iter(functools.partial(file.readline, _LONGEST_LINE), ""):
        if len(line) == _LONGEST_LINE:
            raise InputError(f"{path}: a line may have at most {_LONGEST_LINE:,} characters")
        yield line.removeprefix("\ufeff")


@contextlib.contextmanager
def opened(path: Path, is_workbook: bool = False) -> Iterator[Iterator[str]]:
    sheets = sheets_of(path).values() if is_workbook else ()
    with io.StringIO(max(sheets, key=len)) if sheets else open_text(path) as file:
        yield lines_in(path, file)  # type: ignore[arg-type]


def header_of(path: Path, head: str) -> Header:
    return find_header(path, head, [*map(column, _TELLING.split())])


def head_of(lines: Iterator[str]) -> list[str]:
    return [*itertools.islice(lines, _HEAD)]


def read_text_log(path: Path, is_workbook: bool = False) -> Signals:
    with opened(path, is_workbook) as lines:
        head = head_of(lines)
        header = header_of(path, "".join(head))
        if not header.headings:
            raise InputError(
                f"{path}: no header row found. Add one that names the columns, with the time as t. "
                "Or give their headings or places, as in --column t=1"
            )
        rows = [*rows_of(path, "".join(head), header.delimiter)]
        below = [row for row in rows if row[0] > header.line and not is_comment(row[1])]
        above = [*itertools.takewhile(lambda row: not _has_numbers(row[1]), below)]
        if len(above) == len(below):
            raise InputError(f"{path}: has no rows under its header")
        first = below[len(above)][0]
        units = [cell.strip("[]() ") for cell in above[0][1]] if above else []
        found = read_rows(path, itertools.chain(head[first - 1 :], lines), first, header, units)
    for line, (key, *cells) in rows:
        if line < header.line and key.lower() == "beacon markers":
            found.beacons = [*map(float, DECIMAL.findall(" ".join(cells)))]
    return found


def _has_numbers(cells: Sequence[str]) -> bool:
    """A row of units may hold a 1, and a row of sources a number with a word."""
    numbers = [cell for cell in cells if is_number(cell) and cell != "1"]
    return bool(numbers) or {*cells} <= {"1", ""}


def read_rows(
    path: Path, lines: Iterator[str], first: int, header: Header, units: Sequence[str]
) -> Signals:
    """Read the rows of numbers, of which the first is on line `first`."""
    head = head_of(lines)
    reader, blocks = _Rows(path, head, first, header), list[Numbers]()
    for block in _blocks(itertools.chain(head, lines)):
        blocks.append(reader.numbers(block, first))
        first += len(block)
        check_size(path, count := sum(map(len, blocks)), reader.width)
    if not (blocks and count) or len(reader.broken) > 1 + _MOST_BROKEN * count:
        line, width = reader.broken[0] if reader.broken else (first, 0)
        advice = " With decimal commas, split the cells by semicolons" * (header.delimiter == ",")
        raise InputError(
            f"{path}, line {line}: has {width} cells, but the header has {reader.width}.{advice}"
        )
    table, row = np.empty((count, reader.width), order="F"), count
    while blocks:  # so that no more than one copy is held
        block_of_rows = blocks.pop()
        table[row - len(block_of_rows) : row] = block_of_rows
        row -= len(block_of_rows)
    named = zip(
        header.headings, itertools.chain(units, itertools.repeat("")), table.T, strict=False
    )
    found = Signals(path, [Signal(*signal) for signal in named if signal[0]])
    if reader.broken:
        where = f"the first on line {reader.broken[0][0]}"
        found.doubts.append(f"rows that are cut short are left out: {len(reader.broken)}, {where}")
    if words := [
        quoted(header.headings[n]) for n in sorted(reader.words) if n < len(header.headings)
    ]:
        note(f"{path}: these columns hold text, and are left out: {', '.join(words[:12])}")
    for n, (line, cell) in reader.unread.items():
        name = quoted(header.headings[n])
        found.doubts.append(f"{name} has cells that are no numbers, as {cell} on line {line}")
    return found


def _blocks(lines: Iterable[str]) -> Iterator[list[str]]:
    block, size = list[str](), 0
    for line in lines:
        block.append(line)
        if (size := size + len(line)) > _BLOCK:
            yield block
            block, size = [], 0
    yield block


class _Rows:
    """A block of plain numbers is read by Arrow, and any other cell by cell."""

    def __init__(self, path: Path, head: list[str], first: int, header: Header) -> None:
        self._path, self._delimiter = path, header.delimiter
        self.broken: list[tuple[int, int]] = []  # lines, and their counts of cells
        self.unread: dict[int, tuple[int, str]] = {}  # by column, the first cell that is no number
        rows = [row for row in self._rows(head) if not is_comment(row[1])]
        usual = Counter(len(cells) for _, cells in rows).most_common(1)[0][0] if rows else 0
        self._named = max((n + 1 for n, name in enumerate(header.headings) if name), default=0)
        self.width = max(usual, self._named)
        rows = [row for row in rows if len(row[1]) == self.width]
        columns = [[cells[n] for _, cells in rows] for n in range(self.width)]
        numeric = [cells for cells in columns if all(is_number(c) or not c for c in cells)]
        lines = [first + line - 1 for line, _ in rows]
        self._mark = decimal_mark(path, lines, numeric, header.delimiter)
        self.words = {n for n, cells in enumerate(columns) if self._is_words(cells)}
        marked = (n for n, cells in enumerate(columns) if {*"".join(cells)} & {*":%"})
        self._texts = {*self.words, *marked}

    def _rows(self, lines: list[str]) -> Iterator[tuple[int, list[str]]]:
        if self._delimiter != " ":
            return rows_of(self._path, "".join(lines), self._delimiter)
        return ((n, cells) for n, line in enumerate(lines, 1) if (cells := line.split()))

    def _number(self, cell: str) -> float:
        cell = cell.strip()
        return number_in(cell, _CLOCK if ":" in cell else _CELL, self._mark)

    def _is_words(self, cells: list[str]) -> bool:
        for cell in filter(None, cells):
            with contextlib.suppress(InputError):
                self._number(cell)
                return False
        return any(cells)

    def numbers(self, lines: list[str], first: int) -> Numbers:
        import pyarrow as pa
        from pyarrow import csv

        kept = [line for line in lines if line[0] != "#"]
        if self._delimiter == " ":
            kept = [" ".join(line.split()) + "\n" for line in kept]
        names = [*map(str, range(self.width))]
        kinds = [pa.string() if n in self._texts else pa.float64() for n in range(self.width)]
        with contextlib.suppress(pa.ArrowInvalid, InputError):
            table = csv.read_csv(
                pa.BufferReader("".join(kept).encode()),
                csv.ReadOptions(column_names=names),
                csv.ParseOptions(delimiter=self._delimiter),
                csv.ConvertOptions(
                    column_types=dict(zip(names, kinds, strict=True)), decimal_point=self._mark
                ),
            )
            found = np.full((len(table), self.width), np.nan, order="F")
            for n in {*range(self.width)} - self.words:
                own = table.column(n)
                found[:, n] = (
                    [*map(self._number, own.to_pylist())] if n in self._texts else own.to_numpy()
                )
            if np.isnan(found[:, self._named :]).all():
                return found
        return self._cell_by_cell(lines, first)

    def _cell_by_cell(self, lines: list[str], first: int) -> Numbers:
        rows = []
        for line, cells in self._rows(lines):
            if is_comment(cells):
                continue
            if len(cells) < self._named or any(cells[self._named :]):
                self.broken.append((first + line - 1, len(cells)))
                continue
            rows.append(row := np.full(self.width, np.nan))
            for n, cell in enumerate(cells[: self._named]):
                try:
                    row[n] = np.nan if n in self.words else self._number(cell)
                except InputError:
                    self.unread.setdefault(n, (first + line - 1, quoted(cell)))
        return np.array(rows).reshape(-1, self.width)
