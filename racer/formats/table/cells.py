"""From cells to numbers, with either decimal mark. What could be read two ways is refused."""

import contextlib
import datetime
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, hint, quoted
from racer.formats.table.columns import Column
from racer.formats.text import DECIMAL

_ONLY_DIGITS = re.compile(r"[-+.0-9eE]*")
_SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}'’"  # which only ever group thousands
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[,.][0-9]{3}")
# By decimal mark: a number with its thousands set apart.
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9][0-9]{{0,2}}(?:[{other}{_SPACES}][0-9]{{3}})+(\{mark}[0-9]+)?")
    for mark, other in (".,", ",.")
}


def as_numbers(
    path: Path,
    lines: Sequence[int],
    columns: Sequence[tuple[Column, Sequence[str]]],
    delimiter: str,
) -> list[NDArray[np.float64]]:
    """Return each column's cells as numbers. `lines` are those of the rows in the file."""
    numeric = [cells for column, cells in columns if not column.only_words]
    mark = decimal_mark(path, lines, numeric, delimiter)
    return [_numbers(path, lines, column, cells, mark) for column, cells in columns]


def decimal_mark(
    path: Path, lines: Sequence[int], columns: Sequence[Sequence[str]], delimiter: str
) -> str:
    def having(mark: str) -> Iterator[tuple[int, str]]:
        for cells in (cells for cells in columns if mark in "".join(cells)):
            yield from ((n, cell) for n, cell in zip(lines, cells, strict=True) if mark in cell)

    def ambiguous(mark: str) -> bool:
        return all(_MAY_BE_THOUSANDS.fullmatch(cell) for _, cell in having(mark))

    comma, point = next(having(","), None), next(having("."), None)
    if comma and point:
        for _, cell in having(","):  # 1,500.5 and 1.500,5 each show which mark is which
            if "." in cell:
                return max(".,", key=cell.rindex)
        raise InputError(
            f"{path}, line {comma[0]}: {quoted(comma[1])} has a comma, but line {point[0]} has "
            f"{quoted(point[1])}. Use one decimal mark, and no thousands separator"
        )
    may_group = _points_may_group if point else lambda *_: delimiter != ";"
    if (
        (doubtful := point or comma)
        and ambiguous("." if point else ",")
        and may_group(columns, delimiter)
    ):
        raise InputError(
            f"{path}, line {doubtful[0]}: {quoted(doubtful[1])} may have decimals or thousands. "
            "Use no thousands separator, and other than three decimals"
        )
    return "," if comma else "."


def _points_may_group(columns: Sequence[Sequence[str]], delimiter: str) -> bool:
    """Say whether cells such as 4.000 stand among whole numbers, none of which has four digits."""
    wholes = [[n for cell in cells if (n := cell.lstrip("-")).isdigit()] for cells in columns]
    dotted = [[cell for cell in cells if "." in cell] for cells in columns]
    longest = max((len(cell) for cells in wholes for cell in cells), default=0)
    mixed = any(map(all, zip(wholes, dotted, strict=True)))
    round_ones = all(cell.endswith("0") for cells in dotted for cell in cells)
    # Commas between cells go with decimal points, and semicolons with decimal commas.
    return 0 < longest < 4 and delimiter != "," and (delimiter == ";" or mixed or round_ones)


def _numbers(
    path: Path, lines: Sequence[int], column: Column, cells: Sequence[str], mark: str
) -> NDArray[np.float64]:
    if mark == "." and not column.only_words and _ONLY_DIGITS.fullmatch("".join(cells)):
        with contextlib.suppress(ValueError):  # the slow way finds the cell
            if np.isfinite(values := np.fromiter(map(float, cells), float)).all():
                return values
    values = np.empty(len(cells))
    for row, cell in enumerate(cells):
        try:
            if ("%" in cell) != ("%" in cells[0]) and cell.lower() not in column.words:
                raise InputError(f"is {quoted(cell)}, but the first is {quoted(cells[0])}")
            values[row] = number_in(cell, column, mark)
        except InputError as problem:
            raise InputError(f"{path}, line {lines[row]}: {column.name} {problem}") from None
    return values


def number_in(cell: str, column: Column, mark: str) -> float:
    if cell.lower() in column.words:
        return column.words[cell.lower()]
    if not cell:
        raise InputError("is empty")
    if column.only_words:
        raise InputError(f"{quoted(cell)} is not known. {hint(cell, column.words)}")
    text = cell.replace("−", "-")
    if column.unit == "s" and ":" in text:
        return _seconds(text.replace(mark, "."))
    text = text.removesuffix("%").rstrip() if column.unit == "1" else text
    if _GROUPED[mark].fullmatch(text):
        text = re.sub(rf"[^-+0-9{mark}]", "", text)
    elif mark == "," and "." in text:
        raise InputError(f"is {quoted(cell)}, but other cells have a decimal comma")
    if DECIMAL.fullmatch(text := text.replace(mark, ".")) and math.isfinite(value := float(text)):
        return value
    raise InputError(f"is {quoted(cell)}, which is not a finite number")


def _seconds(text: str) -> float:
    """Read a clock, such as 1:02.5 or 13:45:02, or a date with its time as in ISO 8601."""
    if re.fullmatch(r"(\d{1,4}:)?\d{1,4}:\d\d(\.\d{1,9})?", text):
        return sum(60**n * float(part) for n, part in enumerate(reversed(text.split(":"))))
    try:
        moment = datetime.datetime.fromisoformat(text)
    except ValueError:
        raise InputError(f"is {quoted(text)}, which is not a time such as 1:02.5") from None
    return moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp()
