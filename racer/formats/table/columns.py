"""What a reader asks of a table, and what it gets."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, nearest, quoted
from racer.formats.units import UNITS, factor

_BRACKETED = re.compile(r"([^\[(]*)[\[(]([^\])]*)[\])]")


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

    @property
    def names(self) -> list[str]:
        return [name.lower() for name in (self.name, *self.aliases)]

    def unit_in(self, heading: str) -> str | None:
        """Return the unit that a heading gives ("" for none), or None if it is another column's."""
        text = heading.lstrip("#%").strip().lower()
        for name in filter(text.startswith, self.names):
            if text == name:
                return ""
            if (bracketed := _BRACKETED.fullmatch(text)) and bracketed[1].strip() == name:
                return bracketed[2].strip()
            unit = text[len(name) + 1 :].strip(" /")
            if text[len(name)] in "_ /" and factor(unit, self.unit):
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
        names = {heading: re.split(r"[ \[(]", heading.lower())[0] for heading in self.unread}
        strangers = [heading for heading, name in names.items() if name not in known]
        for heading in strangers:
            stem = names[heading].rpartition("_")[0]  # as in alpha_grad, an unknown unit
            if match := stem if stem in missing else nearest(names[heading], missing, 0.65):
                raise InputError(
                    f"{self.path}: unknown column {quoted(heading)}. Did you mean {match!r}?"
                )
        return strangers


def unit_scale(place: str, column: Column, unit: str) -> float:
    """Return what turns a column in this unit ("" if the file names none) into SI."""
    scale = factor(unit or column.usual_unit or column.unit, column.unit)
    if scale is None:
        known = ", ".join(UNITS[column.unit])
        raise InputError(f"{place}: {column.name} cannot be in {quoted(unit)}. Use one of: {known}")
    return scale
