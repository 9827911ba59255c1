"""The one way in for tables of numbers, as spreadsheets and loggers really save them.

Cells may be split by commas, semicolons, tabs or spaces. Title rows, blank rows and # comments
are passed over. Columns go by name, in any order and letter case, and may give a unit:
`alpha [deg]`, `alpha (deg)`, `alpha_deg`, or a row of units under the names.
"""

import csv
import io
import itertools
import math
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, hint, nearest, quoted
from racer.formats.text import read_text
from racer.formats.units import UNITS, factor

_DELIMITERS = ("\t", ";", ",", " ")
_HEADER_WITHIN = 100  # rows from the top
_BRACKETED = re.compile(r"([^\[(]*)[\[(]([^\])]*)[\])]")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_SPREADSHEET_ERROR = re.compile(r"#\S*[A-Z!?#]")  # #N/A, #DIV/0!, #WERT!, #####
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[,.][0-9]{3}")

Row = tuple[int, list[str]]  # the line in the file, and its cells


@dataclass(frozen=True)
class Column:
    """A column that a reader wants."""

    name: str
    unit: str = "1"  # the SI unit that it is returned in
    required: bool = True
    aliases: tuple[str, ...] = ()
    usual_unit: str | None = None  # taken where the file names none; the SI unit unless given
    words: Mapping[str, float] = field(default_factory=dict)  # cells that stand for a number
    only_words: bool = False

    def unit_in(self, heading: str) -> str | None:
        """Return the unit that a heading gives ("" for none), or None if it is another column's."""
        text = heading.lstrip("#").strip().lower()
        bracketed = _BRACKETED.fullmatch(text)
        for name in map(str.lower, (self.name, *self.aliases)):
            if text == name:
                return ""
            if bracketed and bracketed[1].strip() == name:
                return bracketed[2].strip()
            unit = text[len(name) + 1 :].strip(" /")
            if text.startswith((f"{name}_", f"{name} ", f"{name}/")) and factor(unit, self.unit):
                return unit
        return None


@dataclass(frozen=True)
class Table:
    path: Path
    columns: dict[str, NDArray[np.float64]]
    units: dict[str, str]  # as the file names them; "" where it does not
    lines: list[int]  # of each row, in the file
    unread: list[str]  # the other headings

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[row]}: {problem}")

    def refuse_misspelt(self, wanted: Sequence[Column], known: Container[str] = ()) -> list[str]:
        """Raise if a heading looks like a missing column's. Return those that are not known."""
        missing = [column.name for column in wanted if column.name not in self.columns]
        names = {heading: _first_word(heading) for heading in self.unread}
        strangers = [heading for heading, name in names.items() if name not in known]
        for heading in strangers:
            stem = names[heading].rpartition("_")[0]  # as in alpha_grad, an unknown unit
            if match := stem if stem in missing else nearest(names[heading], missing, 0.65):
                raise InputError(
                    f"{self.path}: unknown column {quoted(heading)}. Did you mean {match!r}?"
                )
        return strangers


def _first_word(heading: str) -> str:
    return re.split(r"[ \[(]", heading.lower())[0]


def read_table(path: Path, wanted: Sequence[Column], to_si: bool = True) -> Table:
    text = read_text(path)
    try:
        delimiter, (header_line, headings) = _find_header(path, text, wanted)
        rows = [row for row in _rows(text, delimiter) if row[0] > header_line]
    except csv.Error as error:
        raise InputError(f"{path}: is not a table: {error}") from None
    rows = [row for row in rows if not _is_comment(row[1])]
    places = _place_columns(f"{path}, line {header_line}", headings, wanted)
    units = {column.name: column.unit_in(headings[n]) or "" for n, column in places.items()}
    if rows and _is_unit_row(rows[0][1], places):
        cells = dict(enumerate(rows.pop(0)[1]))
        for n, column in places.items():
            units[column.name] = units[column.name] or cells.get(n, "").strip("[]()- ")
    if not rows:
        raise InputError(f"{path}: has no rows under its header")
    _even_out(path, rows, len(headings), delimiter)
    comma = _has_decimal_commas(path, rows, list(places), delimiter)
    columns = {}
    for n, column in places.items():
        scale = (
            unit_scale(f"{path}, line {header_line}", column, units[column.name]) if to_si else 1
        )
        numbers = (_number(path, line, cells[n], column, comma) for line, cells in rows)
        columns[column.name] = scale * np.fromiter(numbers, float, len(rows))
    unread = [heading for n, heading in enumerate(headings) if heading and n not in places]
    return Table(path, columns, units, [line for line, _ in rows], unread)


def unit_scale(place: str, column: Column, unit: str) -> float:
    """Return what turns a column in this unit ("" if the file names none) into SI."""
    scale = factor(unit or column.usual_unit or column.unit, column.unit)
    if scale is None:
        known = ", ".join(UNITS[column.unit])
        raise InputError(f"{place}: {column.name} cannot be in {quoted(unit)}. Use one of: {known}")
    return scale


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        if any(cells):
            yield reader.line_num, cells


def _find_header(path: Path, text: str, wanted: Sequence[Column]) -> tuple[str, Row]:
    """Return the delimiter and the row that name the most wanted columns."""
    top = "".join(line[:100_000] for line in itertools.islice(io.StringIO(text), _HEADER_WITHIN))
    candidates = [(delimiter, row) for delimiter in _DELIMITERS for row in _rows(top, delimiter)]
    if not candidates:
        raise InputError(f"{path}: is empty")

    def merit(candidate: tuple[str, Row]) -> tuple[bool, int]:
        delimiter, (line, cells) = candidate
        named = sum(any(c.unit_in(cell) is not None for cell in cells) for c in wanted)
        # A title may hold the names as words, but the rows under it are of another width.
        below = [row[1] for d, row in candidates if d == delimiter and row[0] > line][:2]
        fits = any(sum(map(bool, row)) == sum(map(bool, cells)) for row in below)
        return named > 0 and (fits or delimiter != " "), named

    delimiter, (line, headings) = best = max(candidates, key=merit)
    if not merit(best)[1]:
        names = ", ".join(column.name for column in wanted if column.required) or wanted[0].name
        raise InputError(f"{path}: no header row found. It must name the columns: {names}")
    return delimiter, (line, headings)


def _place_columns(place: str, headings: list[str], wanted: Sequence[Column]) -> dict[int, Column]:
    places = {}
    for column in wanted:
        found = [n for n, heading in enumerate(headings) if column.unit_in(heading) is not None]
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


def _is_comment(cells: list[str]) -> bool:
    failed_cell = len(cells) > 1 and _SPREADSHEET_ERROR.fullmatch(cells[0])
    return cells[0].startswith("#") and not failed_cell


def _is_unit_row(cells: list[str], places: Mapping[int, Column]) -> bool:
    given = [(cells[n], column) for n, column in places.items() if n < len(cells)]
    return all(cell == "-" for cell, _ in given) or any(
        not _DECIMAL.fullmatch(cell) and cell != "-" and factor(cell.strip("[]()"), column.unit)
        for cell, column in given
    )


def _even_out(path: Path, rows: list[Row], width: int, delimiter: str) -> None:
    for line, cells in rows:
        if any(cells[width:]):
            advice = " With decimal commas, split the cells by semicolons" * (delimiter == ",")
            problem = f"has {len(cells)} cells, but the header has {width}.{advice}"
            raise InputError(f"{path}, line {line}: {problem}")
        cells.extend([""] * (width - len(cells)))


def _has_decimal_commas(path: Path, rows: list[Row], places: list[int], delimiter: str) -> bool:
    cells = [(line, row[n]) for line, row in rows for n in places]
    with_commas = [(line, cell) for line, cell in cells if "," in cell]
    if not with_commas:
        return False
    line, example = with_commas[0]
    with_point = next(((line, cell) for line, cell in cells if "." in cell), None)
    if with_point:
        raise InputError(
            f"{path}, line {line}: {quoted(example)} has a comma, but line {with_point[0]} has "
            f"{quoted(with_point[1])}. Use one decimal mark, and no thousands separator"
        )
    if delimiter != ";" and all(_THOUSANDS.fullmatch(cell) for _, cell in with_commas):
        raise InputError(
            f"{path}, line {line}: the comma in {quoted(example)} may mark decimals or thousands. "
            "Use a decimal point, and no thousands separator"
        )
    return True


def _number(path: Path, line: int, cell: str, column: Column, decimal_comma: bool) -> float:
    if cell.lower() in column.words:
        return column.words[cell.lower()]
    if column.only_words:
        problem = f"{quoted(cell)} is not known. {hint(cell, column.words)}"
        raise InputError(f"{path}, line {line}: {column.name} {problem}")
    text = (cell.replace(",", ".") if decimal_comma else cell).replace("−", "-")
    if _DECIMAL.fullmatch(text) and math.isfinite(value := float(text)):
        return value
    problem = f"is {quoted(cell)}, which is not a finite number" if cell else "is empty"
    raise InputError(f"{path}, line {line}: {column.name} {problem}")


def read_numbered(
    path: Path, places: Sequence[int | str], skipped_lines: int | None = None
) -> Table:
    """Read columns by their place, from 0, or by their exact heading. They keep these as names.

    The table starts after `skipped_lines`, or else at the first row that starts with a number.
    """
    text = read_text(path)
    lines = text.split("\n")[skipped_lines:]
    last = next((line for line in reversed(lines) if re.match(r'[\s"]*[-+−.0-9]', line)), "")
    spaced = (
        skipped_lines is not None and re.search(r"[0-9.]\s+[-+−.0-9]", last) and ";" not in last
    )
    delimiter = " " if spaced else next((mark for mark in _DELIMITERS if mark in last), " ")
    try:
        found = _rows(text.replace("\t", " ") if delimiter == " " else text, delimiter)
        rows = [row for row in found if row[0] > (skipped_lines or 0) and not _is_comment(row[1])]
    except csv.Error as error:
        raise InputError(f"{path}: is not a table: {error}") from None
    above: list[Row] = []
    if skipped_lines is None:
        above = list(
            itertools.takewhile(lambda row: not re.match(r"[-+−]?[.,]?\d", row[1][0]), rows)
        )
    if not (rows := rows[len(above) :]):
        raise InputError(f"{path}: has no rows of numbers")
    width = max(n + 1 for n, cell in enumerate(rows[0][1]) if cell)
    headings = {cell: n for _, cells in above for n, cell in enumerate(cells) if cell}
    numbers = [place if isinstance(place, int) else headings.get(place, width) for place in places]
    for place, n in zip(places, numbers, strict=True):
        if n >= width:
            advice = hint(place, headings) if isinstance(place, str) else "Columns count from 0"
            problem = f"has {width} cells, and no column {quoted(place)}. {advice}"
            raise InputError(f"{path}, line {rows[0][0]}: {problem}")
    for line, cells in rows:
        if len(cells) < width or any(cells[width:]):
            raise InputError(
                f"{path}, line {line}: has not {width} cells, as line {rows[0][0]} has"
            )
    comma = _has_decimal_commas(path, rows, numbers, delimiter)
    columns = {}
    for place, n in zip(places, numbers, strict=True):
        column = Column(f"column {place}")
        values = (_number(path, line, cells[n], column, comma) for line, cells in rows)
        columns[str(place)] = np.fromiter(values, float, len(rows))
    return Table(path, columns, {}, [line for line, _ in rows], [])
