"""From a table's text to rows of cells."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from racer.config.errors import InputError

DELIMITERS = ("\t", ";", ",", " ")
_LINE = re.compile(r".*\n|.+")
_SPREADSHEET_ERROR = re.compile(r"#\S*[A-Z!?#]")  # #N/A, #DIV/0!, #WERT!, #####

Row = tuple[int, list[str]]  # the line in the file, and its cells


def lines_of(text: str) -> Iterator[str]:
    """Yield the lines one by one, since a list of them would take many times the file's size."""
    return (line[0] for line in _LINE.finditer(text))


def rows_of(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    """Yield the rows that are not blank."""
    reader = csv.reader(lines_of(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for raw in reader:
            if any(cells := list(map(str.strip, raw))):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: is not a table: {error}") from None


def is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not (
        len(cells) > 1 and _SPREADSHEET_ERROR.fullmatch(cells[0])
    )
