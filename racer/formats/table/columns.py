"""What a reader asks of a table, and what it gets."""

import functools
import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, nearest, note, quoted
from racer.formats.text import DECIMAL
from racer.formats.units import UNITS, factor

_BRACKETED = re.compile(r"([^\[(]*)[\[(]([^\])]*)[\])](?: *\*\w+)?")  # as in Speed (mph) *OBD
_PREFIXES = ("", "gps", "gnss", "pos", "position", "track", "road", "center", "centre")
_LONGEST_HEADING = 100
_MOST_LISTED = 12
_TYPED_BY_HAND = 4  # other columns at most; a logger's many names resemble ours by chance
GAPS = dict.fromkeys(("", "nan", "n/a", "#n/a", "na", "null", "inf", "-inf"), np.nan)  # dropouts


def _letters(name: str) -> str:
    return re.sub(r"[\s_.:/#%-]+", "", name.lower())


@functools.lru_cache(maxsize=4096)
def _readings(heading: str) -> list[tuple[str, str, bool]]:
    """Return each way to take it as a name and a unit, and whether that is surely a unit."""
    if len(heading) > _LONGEST_HEADING:
        return []
    if bracketed := _BRACKETED.fullmatch(heading.strip()):
        return [(_letters(bracketed[1]), bracketed[2].strip(), True)]
    cuts = [mark.start() for mark in re.finditer("[_ /]", heading)][-3:]
    split = [(_letters(heading[:cut]), heading[cut + 1 :].strip(" /"), False) for cut in cuts]
    return [*split, (_letters(heading), "", True)]


class Match(NamedTuple):
    rank: int  # the lower, the better
    unit: str  # that the heading gives, or ""
    spelling: str  # of the column's names, the one that it has


@dataclass(frozen=True)
class Column:
    """A column that a reader wants."""

    name: str
    unit: str = "1"  # the SI unit that it is returned in
    required: bool = True
    aliases: tuple[str, ...] = ()
    usual_units: Mapping[str, str] = field(default_factory=dict)  # by name, if the file gives none
    words: Mapping[str, float] = field(default_factory=dict)  # cells that stand for a number
    only_words: bool = False

    @functools.cached_property
    def _spellings(self) -> dict[str, tuple[int, str]]:
        names = [(prefix, name) for prefix in _PREFIXES for name in (self.name, *self.aliases)]
        return {_letters(p + name): (n, name) for n, (p, name) in reversed([*enumerate(names)])}

    def match(self, heading: str) -> Match | None:
        for name, unit, is_sure in _readings(heading):
            if name in self._spellings and (is_sure or self.is_unit(unit)):
                rank, spelling = self._spellings[name]
                return Match(rank, unit, spelling)
        return None

    def is_unit(self, text: str) -> bool:
        return factor(text, self.unit) is not None and not DECIMAL.fullmatch(text)  # as 1 would be

    def unit_in(self, heading: str) -> str:
        """Return the unit at the end of any heading, or ""."""
        return next((u for _, u, sure in _readings(heading) if sure or self.is_unit(u)), "")

    def scale(self, place: str, unit: str) -> float:
        """Return what turns values in this unit into SI."""
        if (scale := factor(unit or self.unit, self.unit)) is None:
            raise InputError(
                f"{place}: {self.name} cannot be in {quoted(unit)}. Give --unit {self.name}= "
                f"one of: {', '.join(UNITS.get(self.unit, [self.unit]))}"
            )
        return scale


@dataclass(frozen=True)
class Table:
    path: Path
    columns: dict[str, NDArray[np.float64]]
    lines: Sequence[int]  # of each row, in the file
    units: dict[str, str] = field(default_factory=dict)  # as named, or else usual, or else ""
    spellings: dict[str, str] = field(default_factory=dict)
    headings: dict[str, str] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)  # the other headings

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[row]}: {problem}")

    def refuse_misspelt(self, wanted: Sequence[Column], known: Container[str] = ()) -> None:
        """Raise if a heading that is not known looks like a missing column's."""
        missing = [column.name for column in wanted if column.name not in self.columns]
        for heading in self.unread if len(self.unread) <= _TYPED_BY_HAND else ():
            name = re.split(r" *[\[(]", heading.lower())[0].replace(" ", "_")
            stem = name.rpartition("_")[0]  # as in alpha_grad, an unknown unit
            match = stem if stem in missing else nearest(name, missing, 0.65)
            if match and name not in known:
                raise InputError(
                    f"{self.path}: unknown column {quoted(heading)}. Did you mean {match!r}? "
                    "Rename it, or name it with --column"
                )

    def note_unread(self) -> None:
        if self.unread:
            note(f"{self.path}: {unused(self.unread)}")


def unused(headings: Sequence[str]) -> str:
    rest = len(headings) - _MOST_LISTED
    listed = ", ".join(map(quoted, headings[:_MOST_LISTED])) + f" and {rest} more" * (rest > 0)
    return f"these columns are not used: {listed}"
