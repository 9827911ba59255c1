"""The tables that go with a model: splines, inputs and hardpoints."""

import re
from collections import UserDict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from racer.config.document import Document, Key
from racer.config.errors import InputError, hint, quoted
from racer.config.model.elements import Spline
from racer.formats.table import Column, Table, read_numbered, read_table
from racer.formats.text import read_text
from racer.formats.units import UNITS, factor

_LARGEST_CORNER = 20.0  # m; a hardpoint further out than this is surely in millimetres


def _check_rising(table: Table, name: str, label: str) -> None:
    if (falls := np.flatnonzero(np.diff(table.columns[name]) <= 0)).size:
        raise table.error(falls[0] + 1, f"{label} must rise from each row to the next")


def read_spline(spline: Spline) -> Spline:
    """Return the spline with the points from its file."""
    table = read_numbered(Path(str(spline.file)), spline.columns, spline.header_lines)
    x, y = (tuple(table.columns[str(place)].tolist()) for place in spline.columns)
    if len(x) < 3:
        raise InputError(f"{table.path}: a spline needs at least 3 rows")
    _check_rising(table, str(spline.columns[0]), f"column {spline.columns[0]}")
    return replace(spline, x=x, y=y)


@dataclass(frozen=True)
class _Input(Column):
    """A model's names differ by letter case, and it states no unit but SI."""

    def unit_in(self, heading: str) -> str | None:
        name, _, unit = heading.lstrip("# ").replace("(", "[").partition("[")
        return unit.strip(" ])") if name.strip() in (self.name, *self.aliases) else None


def read_inputs(path: Path, names: Collection[str]) -> dict[str, NDArray[np.float64]]:
    """Return `t` and each input that the file has, in SI units."""
    times = tuple(word for word in ("T", "time", "Time", "TIME") if word not in names)
    wanted = [_Input("t", "s", aliases=times), *(_Input(name, required=False) for name in names)]
    table = read_table(path, wanted, to_si=False)
    for heading in table.unread:
        problem = f"the model has no input {quoted(heading)}. {hint(heading, names)}"
        raise InputError(f"{path}: {problem}".rstrip())
    _check_rising(table, "t", "t")
    columns = {}
    for name, unit in table.units.items():
        scales = (factor(unit or si, si) for si in (["s"] if name == "t" else UNITS))
        if (scale := next((scale for scale in scales if scale), None)) is None:
            problem = (
                f"{name} is in {quoted(unit)}, which is not known. Give SI values, and no unit"
            )
            raise InputError(f"{path}: {problem}")
        columns[name] = scale * table.columns[name]
    return columns


class _Names(UserDict[str, int]):
    """Takes a space or a hyphen for an underscore, as in `tie outer`."""

    def __contains__(self, name: object) -> bool:
        return re.sub("[ -]", "_", str(name)) in self.data

    def __getitem__(self, name: str) -> int:
        return self.data[re.sub("[ -]", "_", name)]


def holds_hardpoints(path: Path) -> bool:
    """Say whether a table names a wheel's centre, as no track or drive does."""
    return bool(re.search(r"(?i)\bwheel[ _-]center[\"\s]*(?:[,;\t]|$)", read_text(path)[:100_000]))


def read_hardpoints(path: Path, names: Collection[str]) -> Document:
    """Return a table of `name`, `x`, `y` and `z`, as changes to a model's `points`."""
    listed = list(names)
    words = _Names({name.lower(): n for n, name in enumerate(listed)})
    if len(words) < len(listed):
        raise InputError(f"{path}: the model has points whose names differ only in letter case")
    naming = Column("name", aliases=("point", "hardpoint"), words=words, only_words=True)
    table = read_table(path, [naming, *(Column(axis, "m") for axis in "xyz")])
    points: dict[str, list[float]] = {}
    origins: dict[Key, str] = {}
    for row, (n, *place) in enumerate(
        np.transpose([table.columns[key] for key in ("name", *"xyz")])
    ):
        name = listed[int(n)]
        if name in points:
            raise table.error(row, f"{name} is already at {origins['points', name]}")
        if max(map(abs, place)) > _LARGEST_CORNER:
            advice = "If it is in millimetres, head the columns x [mm], y [mm] and z [mm]"
            raise table.error(row, f"{name} is over {_LARGEST_CORNER:g} m away. {advice}")
        points[name] = [float(value) for value in place]
        origins["points", name] = f"{path}, line {table.lines[row]}"
    return Document({"points": points}, str(path), origins)
