"""Tables whose columns go by name."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, note, quoted
from racer.formats.table.cells import as_numbers
from racer.formats.table.columns import Column, Table
from racer.formats.table.header import Header, find_header, is_number, matches, place_columns
from racer.formats.table.layout import given_layout
from racer.formats.table.rows import Row, is_comment, rows_of
from racer.formats.table.sheets import sheets_of

_SAME = 0.02  # of a column's largest value, by which the same in another unit may be rounded


def _best_sheet(path: Path, wanted: Sequence[Column]) -> tuple[str, Header, list[str]]:
    """Return the text and the header of the sheet that names the most, and the other sheets."""
    if not (sheets := {name: text for name, text in sheets_of(path).items() if text.strip()}):
        raise InputError(f"{path}: is empty")
    headers = {name: find_header(path, text, wanted) for name, text in sheets.items()}
    best = max(headers, key=lambda name: headers[name].named)
    return sheets[best], headers[best], [name for name in sheets if name != best]


def columns_in(path: Path, wanted: Sequence[Column]) -> set[str]:
    """Return which of these columns a table has, without reading its rows."""
    headings = _best_sheet(path, wanted)[1].headings
    return {column.name for column in wanted if matches(column, headings)}


def read_table(
    path: Path, wanted: Sequence[Column], to_si: bool = True, most_rows: float = math.inf
) -> Table:
    """Read the wanted columns.

    A table needs no header if the first of them is one of words, and it has the required ones in
    this order.
    """
    text, (headings, header_line, delimiter, _), other_sheets = _best_sheet(path, wanted)
    if not headings:
        names = [column.name for column in wanted if column.required] or [wanted[0].name]
        raise InputError(
            f"{path}: no header row found. Add one that names the columns: {', '.join(names)}. "
            f"Or give their headings or places, as in --column {names[0]}=1"
        )
    if other_sheets:
        note(f"{path}: these sheets are not used: {', '.join(map(quoted, other_sheets[:10]))}")
    header = f"{path}, line {header_line}"
    places = place_columns(header, headings, wanted)
    read = [(column, n) for column in wanted for n in places.get(column.name, ())]
    rows = rows_of(path, text, delimiter)
    rows = (row for row in rows if row[0] > header_line and not is_comment(row[1]))
    unit_row, source_row, rows = _rows_under_header(rows, read)
    lines, cells = _cells(path, rows, {n for _, n in read}, len(headings), delimiter, most_rows)

    table, units = Table(path, {}, lines), {}
    for column, n in read:
        match = places[column.name][n]
        stated = "" if column.only_words else match.unit or unit_row.get(n, "").strip("[]()- ")
        stated = "%" if column.unit == "1" and "%" in cells[n][0] else stated
        usual = column.usual_units.get(match.spelling, "")
        units[column.name, n] = given_layout().units.get(column.name) or stated or usual
    numbers = as_numbers(path, lines, [(column, cells[n]) for column, n in read], delimiter)
    used: dict[str, int] = {}
    for (column, n), values in zip(read, numbers, strict=True):
        if (huge := abs(values) > 1e100).any():  # so that products of a few stay finite
            raise table.error(int(huge.argmax()), f"{column.name} is too large")
        name, unit = column.name, units[column.name, n]
        if name not in used:
            used[name], table.units[name], table.headings[name] = n, unit, headings[n]
            table.spellings[name] = places[name][n].spelling
            table.columns[name] = values * (column.scale(header, unit) if to_si else 1)
        elif source_row:
            note(f"{path}: {name} is taken from {quoted(source_row.get(used[name], ''))}")
        else:
            first = table.columns[name] * (1 if to_si else column.scale(header, table.units[name]))
            if not _agree(first, values * column.scale(header, unit), column.scale(header, unit)):
                raise InputError(
                    f"{header}: {quoted(headings[used[name]])} and {quoted(headings[n])} both give "
                    f"{name}, and differ. Choose with --column {name}={used[name] + 1} or ={n + 1}"
                )
    table.unread.extend(name for n, name in enumerate(headings) if name and n not in used.values())
    return table


def _agree(a: NDArray[np.float64], b: NDArray[np.float64], unit: float) -> bool:
    """Say whether two columns [SI] are the same but for rounding, as to whole feet."""
    known = np.isfinite(a) & np.isfinite(b)
    rounding = min(unit, 1.0) * np.allclose(b[known] / unit, np.round(b[known] / unit))
    largest = abs(a[known]).max(initial=0)
    return bool((abs(a - b)[known] <= _SAME * largest + min(rounding, 0.1 * largest)).all())


def _rows_under_header(
    rows: Iterator[Row], read: Sequence[tuple[Column, int]]
) -> tuple[Mapping[int, str], Mapping[int, str], Iterator[Row]]:
    """Return any row of units and, under that, of sources; and then the rows of numbers."""
    top = list(itertools.islice(rows, 2))

    def next_cells() -> list[tuple[Column, str]]:
        return [(column, top[0][1][n]) for column, n in read if top and n < len(top[0][1])]

    found = next_cells()
    any_unit = any(cell != "-" and column.is_unit(cell.strip("[]()")) for column, cell in found)
    if not (any_unit or {cell for _, cell in found} - {""} == {"-"}):
        return {}, {}, itertools.chain(top, rows)
    units, sources = dict(enumerate(top.pop(0)[1])), {}
    if top and not any(map(is_number, top[0][1])) and any(len(c) > 2 for c in top[0][1]):
        sources = dict(enumerate(top.pop(0)[1]))
    return units, sources, itertools.chain(top, rows)


def _cells(
    path: Path, rows: Iterator[Row], places: set[int], width: int, delimiter: str, most_rows: float
) -> tuple[list[int], dict[int, list[str]]]:
    lines: list[int] = []
    kept: dict[int, list[str]] = {n: [] for n in places}
    for line, cells in rows:
        if len(cells) != width:
            _even_out(f"{path}, line {line}", cells, width, max(places), delimiter)
        if len(lines) >= most_rows:
            raise InputError(f"{path}, line {line}: it may have at most {most_rows:,} points")
        lines.append(line)
        for n, column_cells in kept.items():
            column_cells.append(cells[n])
    if not lines:
        raise InputError(f"{path}: has no rows under its header")
    return lines, kept


def _even_out(place: str, cells: list[str], width: int, last_read: int, delimiter: str) -> None:
    # Spaces leave no empty cell, so a missing one would shift the rest into other columns.
    shifted = delimiter == " " and width > len(cells) > last_read
    if shifted or any(cells[width:]):
        advice = " With decimal commas, split the cells by semicolons" * (delimiter == ",")
        raise InputError(f"{place}: has {len(cells)} cells, but the header has {width}.{advice}")
    cells.extend([""] * (last_read + 1 - len(cells)))
