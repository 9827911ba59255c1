"""Tables whose columns go by name."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from racer.config.errors import InputError, nearest, quoted
from racer.formats.table.cells import as_numbers
from racer.formats.table.columns import Column, Table, unit_scale
from racer.formats.table.rows import DELIMITERS, Row, is_comment, lines_of, rows_of
from racer.formats.text import DECIMAL, read_text
from racer.formats.units import factor

_HEADER_WITHIN = 100  # lines from the top
_LONGEST_HEADER = 100_000  # characters
_SPACED_HEADING = re.compile(r"[^\s\[(]+(?: ?[\[(][^\])]{0,20}[\])])?")  # a word, with any unit


def columns_in(path: Path, wanted: Sequence[Column]) -> set[str]:
    """Return which of these columns a table has, without reading its rows."""
    _, (_, headings) = _find_header(path, read_text(path), wanted)
    return {column.name for column in wanted if _places_of(column, headings)}


def read_table(
    path: Path, wanted: Sequence[Column], to_si: bool = True, most_rows: float = math.inf
) -> Table:
    """Read the wanted columns.

    A table needs no header if the first of them is one of words, and it has them in this order.
    """
    text = read_text(path)
    delimiter, (header_line, headings) = _find_header(path, text, wanted)
    if not headings:
        names = ", ".join(column.name for column in wanted if column.required) or wanted[0].name
        raise InputError(f"{path}: no header row found. Add one that names the columns: {names}")
    header = f"{path}, line {header_line}"
    places = _place_columns(header, headings, wanted)
    units = {column.name: column.unit_in(headings[n]) or "" for n, column in places.items()}
    rows = (
        row
        for row in rows_of(path, text, delimiter)
        if row[0] > header_line and not is_comment(row[1])
    )
    first = list(itertools.islice(rows, 1))
    if first and _is_unit_row(first[0][1], places):
        for n, cell in enumerate(first.pop()[1]):
            if n in places and not places[n].only_words:
                units[places[n].name] = units[places[n].name] or cell.strip("[]()- ")
    scales = [unit_scale(header, c, units[c.name]) if to_si else 1 for c in places.values()]

    lines: list[int] = []
    kept: dict[int, list[str]] = {n: [] for n in places}
    for line, cells in itertools.chain(first, rows):
        if len(cells) != len(headings):
            _even_out(f"{path}, line {line}", cells, len(headings), max(places), delimiter)
        if len(lines) >= most_rows:
            raise InputError(f"{path}, line {line}: it may have at most {most_rows:,} points")
        lines.append(line)
        for n, column_cells in kept.items():
            column_cells.append(cells[n])
    if not lines:
        raise InputError(f"{path}: has no rows under its header")
    numbers = as_numbers(path, lines, [(places[n], kept[n]) for n in places], delimiter)
    columns = {}
    for column, scale, values in zip(places.values(), scales, numbers, strict=True):
        if (huge := abs(values) > 1e100).any():  # so that products of a few stay finite
            raise InputError(f"{path}, line {lines[huge.argmax()]}: {column.name} is too large")
        columns[column.name] = scale * values
    unread = [heading for n, heading in enumerate(headings) if heading and n not in places]
    return Table(path, columns, units, lines, unread)


def _places_of(column: Column, headings: Iterable[str]) -> list[int]:
    return [n for n, heading in enumerate(headings) if column.unit_in(heading) is not None]


def _find_header(path: Path, text: str, wanted: Sequence[Column]) -> tuple[str, Row]:
    """Return the delimiter and the row that name the most wanted columns; it may be empty."""
    lines = itertools.islice(lines_of(text), _HEADER_WITHIN)
    top = "".join(line if len(line) <= _LONGEST_HEADER else "?\n" for line in lines)
    readings = {mark: list(rows_of(path, top[: 10 * _LONGEST_HEADER], mark)) for mark in DELIMITERS}
    if not any(readings.values()):
        raise InputError(f"{path}: is empty")
    starts = tuple(name for column in wanted for name in column.names)

    def headings(delimiter: str, n: int) -> list[str]:
        cells = readings[delimiter][n][1]
        return _SPACED_HEADING.findall(" ".join(cells).lstrip("#% ")) if delimiter == " " else cells

    def merit(candidate: tuple[str, int]) -> tuple[bool, int]:
        delimiter, n = candidate
        cells, below = headings(delimiter, n), readings[delimiter][n + 1 : n + 3]
        likely = {cell for cell in cells if cell.lstrip("#% ").lower().startswith(starts)}
        named = sum(bool(_places_of(column, likely)) for column in wanted)
        # A title may hold the names as words, but the rows under it are of another width.
        fits = any(sum(map(bool, row)) == sum(map(bool, cells)) for _, row in below)
        return named > 0 and (fits or delimiter != " "), named

    candidates = [(mark, n) for mark, rows in readings.items() for n in range(len(rows))]
    delimiter, n = best = max(candidates, key=merit)
    if merit(best)[1]:
        return delimiter, (readings[delimiter][n][0], headings(delimiter, n))
    for delimiter, n in candidates if wanted[0].only_words else ():
        line, cells = readings[delimiter][n]
        if cells[0].lower() in wanted[0].words and len(cells) > 1:
            return delimiter, (
                line - 1,
                [c.name for c in wanted] + [""] * len(cells[len(wanted) :]),
            )
    return ",", (0, [])


def _place_columns(place: str, headings: list[str], wanted: Sequence[Column]) -> dict[int, Column]:
    places = {}
    for column in wanted:
        found = _places_of(column, headings)
        if len(found) > 1:
            twins = " and ".join(quoted(headings[n]) for n in found[:2])
            raise InputError(f"{place}: {twins} both give {column.name}. Keep one")
        if found:
            places[found[0]] = column
        elif column.required:
            match = nearest(column.name, headings)
            advice = f" Is it {quoted(match)}?" if match else ""
            raise InputError(f"{place}: there is no column {column.name!r}.{advice}")
    return places


def _is_unit_row(cells: list[str], places: Mapping[int, Column]) -> bool:
    given = [(cells[n], column) for n, column in places.items() if n < len(cells)]
    return all(cell == "-" for cell, _ in given) or any(
        not DECIMAL.fullmatch(cell) and cell != "-" and factor(cell.strip("[]()"), column.unit)
        for cell, column in given
    )


def _even_out(place: str, cells: list[str], width: int, last_read: int, delimiter: str) -> None:
    # Spaces leave no empty cell, so a missing one would shift the rest into other columns.
    shifted = delimiter == " " and width > len(cells) > last_read
    if shifted or any(cells[width:]):
        advice = " With decimal commas, split the cells by semicolons" * (delimiter == ",")
        raise InputError(f"{place}: has {len(cells)} cells, but the header has {width}.{advice}")
    cells.extend([""] * (last_read + 1 - len(cells)))
