"""Tables whose columns go by their place, as model files name them."""

import itertools
import re
from collections.abc import Sequence
from pathlib import Path

from racer.config.errors import InputError, hint, quoted
from racer.formats.table.cells import as_numbers
from racer.formats.table.columns import Column, Table
from racer.formats.table.rows import DELIMITERS, Row, is_comment, rows_of
from racer.formats.table.sheets import sheets_of


def _delimiter(text: str, skipped_lines: int | None) -> str:
    lines = text.split("\n")[skipped_lines:]
    last = next((line for line in reversed(lines) if re.match(r'[\s"]*[-+−.0-9]', line)), "")
    if skipped_lines is not None and re.search(r"[0-9.]\s+[-+−.0-9]", last) and ";" not in last:
        return " "
    return next((mark for mark in DELIMITERS if mark in last), " ")


def read_numbered(
    path: Path, places: Sequence[int | str], skipped_lines: int | None = None
) -> Table:
    """Read columns by their place, from 0, or by their exact heading. They keep these as names.

    The table starts after `skipped_lines`, or else at the first row that starts with a number.
    """
    text = next((text for text in sheets_of(path).values() if text.strip()), "")
    delimiter = _delimiter(text, skipped_lines)
    found = rows_of(path, text.replace("\t", " ") if delimiter == " " else text, delimiter)
    rows = [row for row in found if row[0] > (skipped_lines or 0) and not is_comment(row[1])]
    above: list[Row] = []
    if skipped_lines is None:  # a # that is left is a spreadsheet's error, and no title
        above = list(
            itertools.takewhile(lambda row: not re.match(r"#|[-+−]?[.,]?\d", row[1][0]), rows)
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
    lines = [line for line, _ in rows]
    kept = [
        (Column(f"column {place}"), [cells[n] for _, cells in rows])
        for place, n in zip(places, numbers, strict=True)
    ]
    values = as_numbers(path, lines, kept, delimiter)
    return Table(path, dict(zip(map(str, places), values, strict=True)), lines)
