"""A centre line as a table: x and y, with any of height, banking and widths."""

from pathlib import Path

import numpy as np

from racer.config.errors import quoted
from racer.formats.circuits.line import USUAL_WIDTH, as_track, checked_line, gaps, is_closed
from racer.formats.conversion import Conversion
from racer.formats.table import Column, read_table

_COLUMNS = (
    Column("x", "m"),
    Column("y", "m"),
    Column("z", "m", False, ("height", "elevation")),
    Column("width", "m", False),
    Column("width_left", "m", False, ("w_tr_left", "left_width", "left")),
    Column("width_right", "m", False, ("w_tr_right", "right_width", "right")),
    Column("bank", "rad", False, ("banking",)),
)
_MODEL_WIDTH, _MODEL_LENGTH = 2.9, 700.0  # m; under both, it is a track for model cars


def convert_centre_line(path: Path) -> Conversion:
    table = read_table(path, _COLUMNS)
    strangers = table.refuse_misspelt([column for column in _COLUMNS if len(column.name) > 1])
    given, assumed, doubts = table.columns, [], []
    centre, zeros = np.column_stack([given["x"], given["y"]]), np.zeros(len(table.lines))
    width = given.get("width", zeros + USUAL_WIDTH)
    if sides := [given[name] for name in ("width_left", "width_right") if name in given]:
        if len(sides) == 1:
            raise table.error(0, "there is a width for only one side. Give both, or `width`")
        ahead = np.roll(centre, -1, axis=0) - np.roll(centre, 1, axis=0)
        if not is_closed(centre):
            ahead = np.gradient(centre, axis=0)
        left = ahead[:, ::-1] * (-1, 1) / np.maximum(np.hypot(*ahead.T), 1e-9)[:, None]
        centre, width = centre + left * (sides[0] - sides[1])[:, None] / 2, sides[0] + sides[1]
    elif "width" not in given:
        assumed.append(f"The road is {USUAL_WIDTH:g} m wide")
    if "z" not in given:
        assumed.append("The road is level")
    bank = np.degrees(given.get("bank", zeros))
    for row in np.flatnonzero(~((width >= 0.1) & (width <= 100)))[:1]:
        raise table.error(int(row), f"the width must be from 0.1 to 100 m, not {width[row]:g}")
    for row in np.flatnonzero(abs(bank) > 40)[:1]:
        raise table.error(int(row), "the bank is over 40°. For degrees, head it `bank [deg]`")

    points = checked_line(
        path, np.column_stack([centre, given.get("z", zeros), width, bank]), assumed
    )
    if np.median(width) < _MODEL_WIDTH and gaps(points).sum() < _MODEL_LENGTH:
        doubts.append(
            f"{path}: is {np.median(width):.2g} m wide and {gaps(points).sum():.0f} m long, so it "
            "looks like a model. Enlarge it with --set track.circuit.scale=10, or import --scale"
        )
    ignored = [f"The column {quoted(heading)}" for heading in strangers]
    return as_track(path, path.stem, points, ignored, assumed, doubts)
