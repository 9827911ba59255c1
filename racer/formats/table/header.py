"""Finding a table's header under any preamble, and the wanted columns in it."""

import itertools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from racer.config.errors import InputError, hint, nearest, quoted
from racer.formats.table.columns import Column, Match
from racer.formats.table.layout import given_layout
from racer.formats.table.rows import DELIMITERS, lines_of, rows_of
from racer.formats.table.vocabulary import QUANTITIES

_HEADER_WITHIN = 200  # lines from the top
_LONGEST_HEADER, _WIDEST = 100_000, 5000  # characters; cells
_SPACED_HEADING = re.compile(r"[^\s\[(]+(?: ?[\[(][^\])]{0,20}[\])])?")  # a word, with any unit
_NUMBER = re.compile(r"[-+−]?[.,]?\d[-+\d.,:eE %]*")


class Header(NamedTuple):
    headings: list[str]
    line: int = 0
    delimiter: str = ","
    named: int = 0  # how many of the wanted columns it has


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def matches(column: Column, headings: Sequence[str]) -> dict[int, Match]:
    """Return the places of the best headings for a column, which the user may have named."""
    if (given := given_layout().columns.get(column.name)) is not None:
        return _named_by_user(column, given, headings)
    given_away = given_layout().columns.values() if column.name in QUANTITIES else ()
    taken = {heading.lower() for heading in given_away}
    found = {
        n: match
        for n, heading in enumerate(headings)
        if (match := column.match(heading)) and not {heading.lower(), str(n + 1)} & taken
    }
    best = min((match.rank for match in found.values()), default=0)
    return {n: match for n, match in found.items() if match.rank == best}


def _named_by_user(column: Column, given: str, headings: Sequence[str]) -> dict[int, Match]:
    loosely = Column(given, column.unit)
    places = [n for n, heading in enumerate(headings) if heading.lower() == given.lower()]
    if not places and given.isdecimal():
        places = [n for n in range(len(headings)) if str(n + 1) == given]
    places = places or [n for n, heading in enumerate(headings) if loosely.match(heading)]
    return {
        n: column.match(headings[n]) or Match(0, column.unit_in(headings[n]), column.name)
        for n in places
    }


def find_header(path: Path, text: str, wanted: Sequence[Column]) -> Header:
    """Return the row that names the most wanted columns, and has numbers under it."""
    lines = itertools.islice(lines_of(text), _HEADER_WITHIN)
    top = "".join(line if len(line) <= _LONGEST_HEADER else "?\n" for line in lines)
    readings = {mark: list(rows_of(path, top[: 10 * _LONGEST_HEADER], mark)) for mark in DELIMITERS}
    candidates, first_numbers = [], []
    for mark, rows in readings.items():
        numeric = [2 * sum(map(is_number, cells[:20])) >= len(cells[:20]) for _, cells in rows]
        for n, (line, cells) in enumerate(rows):
            if numeric[n] and len(cells) > 1:
                first_numbers.append((len(cells), -line, mark, cells))
            if len(cells) > _WIDEST and mark != " ":
                raise InputError(f"{path}, line {line}: may have at most {_WIDEST:,} columns")
            if (numeric[n] and any(numeric[max(n - 1, 0) : n])) or len(cells) > _WIDEST:
                continue
            names = _SPACED_HEADING.findall(" ".join(cells).lstrip("#% ")) if mark == " " else cells
            named = (
                0 if all(map(is_number, names)) else sum(bool(matches(c, names)) for c in wanted)
            )
            # A title may hold the names as words, but the rows under it are of another width.
            width, below = sum(map(bool, names)), rows[n + 1 : n + 5]
            fits = any(sum(map(bool, row)) == width for _, row in below)
            merit = named > 0 and (fits or mark != " "), named, not numeric[n], fits, width
            is_data = names[:1] and _is_word_of(wanted[0], names[0])
            candidates += [(merit, Header(names, line, mark, named))] * (not is_data)
    best = max(candidates, key=lambda candidate: candidate[0], default=(None, Header([])))[1]
    return best if best.named else _headless(readings, first_numbers, wanted)


def _is_word_of(column: Column, cell: str) -> bool:
    return column.only_words and cell.lower() in column.words


def _headless(
    readings: dict[str, list[tuple[int, list[str]]]],
    numbers: list[tuple[int, int, str, list[str]]],
    wanted: Sequence[Column],
) -> Header:
    """A table needs no header if it starts with a column of words, or the user gives places."""
    for mark, rows in readings.items():
        for line, cells in rows:
            if len(cells) > 1 and _is_word_of(wanted[0], cells[0]):
                names = [column.name for column in wanted if column.required]
                return Header(names + [""] * len(cells[len(names) :]), line - 1, mark, len(names))
    if numbers and any(map(str.isdecimal, given_layout().columns.values())):
        width, line, mark, _ = max(numbers)
        names = [str(n + 1) for n in range(width)]
        return Header(names, -line - 1, mark, sum(bool(matches(c, names)) for c in wanted))
    return Header([])


def place_columns(
    place: str, headings: Sequence[str], wanted: Sequence[Column]
) -> dict[str, dict[int, Match]]:
    """Return, by name, where each column is that the table has. Some are there more than once."""
    layout, places = given_layout(), {}
    layout.asked.update(column.name for column in wanted)
    for column in wanted:
        if found := matches(column, headings):
            places[column.name] = found
        elif given := layout.columns.get(column.name):
            advice = hint(given, filter(None, headings))
            raise InputError(f"{place}: there is no column {quoted(given)}. {advice}".rstrip())
        elif column.required:
            match = nearest(column.name, headings)
            advice = f"Is it {quoted(match)}? " if match else ""
            raise InputError(
                f"{place}: there is no column {column.name!r}. {advice}"
                f"Name it with --column {column.name}=HEADING"
            )
    return places
