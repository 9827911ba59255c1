"""A circuit as a table: its centre line in metres or on the globe, or its two edges."""

from collections.abc import Container
from pathlib import Path

import numpy as np

from racer.config.errors import quoted
from racer.config.track import MOST_TRACK_POINTS
from racer.formats.circuits.earth import in_metres
from racer.formats.circuits.line import (
    USUAL_WIDTH,
    Numbers,
    as_track,
    checked_line,
    gaps,
    is_closed,
    leftward,
)
from racer.formats.conversion import Conversion
from racer.formats.table import Column, Table, read_table

_ALONG = (
    Column("z", "m", False, ("height", "elevation", "ele", "altitude", "alt")),
    Column("width", "m", False),
    Column("width_left", "m", False, ("w_tr_left", "w_left", "d_left", "left_width", "left")),
    Column("width_right", "m", False, ("w_tr_right", "w_right", "d_right", "right_width", "right")),
    Column("bank", "rad", False, ("banking",)),
)
_PLANE = Column("x", "m"), Column("y", "m"), *_ALONG
_GLOBE = (
    Column("longitude", "rad", True, ("lon", "long", "lng"), "deg"),
    Column("latitude", "rad", True, ("lat",), "deg"),
    *_ALONG,
)
_EDGES = tuple(
    Column(f"{side}_{axis}", "m", axis != "z", (f"{side}_bound_{axis}", f"{axis}_{side}"))
    for side in ("left", "right")
    for axis in "xyz"
)
LAYOUTS = _PLANE, _GLOBE, _EDGES  # each is known by its first column
_MODEL_WIDTH, _MODEL_LENGTH = 2.9, 700.0  # m; under both, it is a track for model cars


def _from_centre(table: Table, assumed: list[str]) -> Numbers:
    given, zeros = table.columns, np.zeros(len(table.lines))
    if "x" in given:
        centre = np.column_stack([given["x"], given["y"]])
    else:
        degrees = np.degrees([given["longitude"], given["latitude"], zeros])
        centre = in_metres(table.path, degrees.T)[:, :2]
    width = given.get("width", zeros + USUAL_WIDTH)
    if sides := [given[name] for name in ("width_left", "width_right") if name in given]:
        if len(sides) == 1:
            raise table.error(0, "there is a width for only one side. Give both, or `width`")
        shift = leftward(centre, is_closed(centre)) * (sides[0] - sides[1])[:, None] / 2
        centre, width = centre + shift, sides[0] + sides[1]
    elif "width" not in given:
        assumed.append(f"The road is {USUAL_WIDTH:g} m wide")
    return np.column_stack(
        [centre, given.get("z", zeros), width, np.degrees(given.get("bank", zeros))]
    )


def _from_edges(table: Table) -> Numbers:
    if ("left_z" in table.columns) != ("right_z" in table.columns):
        raise table.error(0, "there is a height for only one edge. Give both, or neither")
    zeros = np.zeros(len(table.lines))
    left, right = (
        np.column_stack([table.columns.get(f"{side}_{axis}", zeros) for axis in "xyz"])
        for side in ("left", "right")
    )
    centre, across = (left + right) / 2, left - right
    width = (leftward(centre[:, :2], is_closed(centre)) * across[:, :2]).sum(axis=1)
    if np.median(width) < 0:
        raise table.error(0, "the left edge is on the right. Swap them, or reverse the rows")
    return np.column_stack([centre, width, np.degrees(np.arctan2(across[:, 2], width))])


def convert_centre_line(path: Path, named: Container[str]) -> Conversion:
    """`named` holds the first column of each layout that the file has."""
    wanted = next((columns for columns in LAYOUTS if columns[0].name in named), _PLANE)
    table = read_table(path, wanted, most_rows=MOST_TRACK_POINTS)
    strangers, assumed, doubts = table.refuse_misspelt(wanted), list[str](), []
    points = _from_edges(table) if wanted is _EDGES else _from_centre(table, assumed)
    if not {"z", "left_z"} & table.columns.keys():
        assumed.append("The road is level")
    width, bank = points.T[3:]
    for row in np.flatnonzero(~((width >= 0.1) & (width <= 100)))[:1]:
        raise table.error(int(row), f"the width must be from 0.1 to 100 m, not {width[row]:g}")
    for row in np.flatnonzero(abs(bank) > 40)[:1]:
        raise table.error(int(row), "the bank is over 40°. For degrees, head it `bank [deg]`")

    points = checked_line(path, points, assumed)
    if np.median(width) < _MODEL_WIDTH and gaps(points).sum() < _MODEL_LENGTH:
        doubts.append(
            f"{path}: is {np.median(width):.2g} m wide and {gaps(points).sum():.0f} m long, so it "
            "looks like a model. Enlarge it with --set track.circuit.scale=10, or import --scale"
        )
    ignored = [f"The column {quoted(heading)}" for heading in strangers]
    return as_track(path, path.stem, points, ignored, assumed, doubts)
