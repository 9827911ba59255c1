"""The tables that go with a model: splines, inputs and hardpoints."""

import re
from collections import UserDict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from racer.config.document import Document, Key
from racer.config.errors import InputError, hint, quoted, warn
from racer.config.multibody.elements import Spline
from racer.formats import kinds
from racer.formats.table import Column, Table, column, read_numbered, read_table
from racer.formats.table.columns import Match
from racer.formats.units import UNITS, factor

_ENDS = {"x": ("front", "rear", "behind", "rearward"), "z": ("upper", "lower", "below", "down")}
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

    def match(self, heading: str) -> Match | None:
        name, _, unit = heading.lstrip("# ").replace("(", "[").partition("[")
        is_own = name.strip() in (self.name, *self.aliases)
        return Match(0, unit.strip(" ])"), self.name) if is_own else None


def read_inputs(path: Path, names: Collection[str]) -> dict[str, NDArray[np.float64]]:
    """Return `t` and each input that the file has, in SI units."""
    times = tuple(word for word in ("T", "time", "Time", "TIME") if word not in names)
    wanted = [_Input("t", "s", aliases=times), *(_Input(name, required=False) for name in names)]
    kinds.expect(path, "table")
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


def read_hardpoints(path: Path, names: Mapping[str, Any]) -> Document:
    """Return a table of `name`, `x`, `y` and `z`, as changes to a model's `points`."""
    listed = list(names)
    words = _Names({name.lower(): n for n, name in enumerate(listed)})
    if len(words) < len(listed):
        raise InputError(f"{path}: the model has points whose names differ only in letter case")
    kinds.expect(path, "table")
    naming = column("name", True, words=words, only_words=True)
    table = read_table(path, [naming, *(column(axis, True) for axis in "xyz")])
    table.note_unread()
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
    for axis, ends in _ENDS.items():
        _turn_if_reversed(path, points, names, axis, *ends)
    return Document({"points": points}, str(path), origins)


def _turn_if_reversed(
    path: Path, points: dict[str, list[float]], own: Mapping[str, Any], axis: str, *words: str
) -> None:
    """Tell from pairs such as lower_front and lower_rear whether an axis points the other way."""
    n, (ahead, behind, lies, way) = "xyz".index(axis), words
    pairs = [(a, b) for a in points if ahead in a and (b := a.replace(ahead, behind)) in points]
    if not pairs or any(points[a][n] >= points[b][n] for a, b in pairs):
        return
    found = f"{path}: {pairs[0][0]} lies {lies} {pairs[0][1]}, so its {axis} axis points {way}"
    if 2 * len(points) <= len(own):
        raise InputError(f"{found}. Here x is forward, y left and z up")
    warn(f"{found}. It is turned round")
    for place in points.values():
        place[n] = 0.0 - place[n]
