"""Reading the loads and slips at which a tire is to be evaluated."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import warn
from racer.formats import kinds
from racer.formats.table import QUANTITIES, column, read_table

_ALWAYS = ("fz", "kappa", "alpha", "gamma")
_COLUMNS = [column(name, name == "fz") for name in (*_ALWAYS, "pressure")]


def read_points(path: Path) -> dict[str, NDArray[np.float64]]:
    kinds.expect(path, "table")
    table = read_table(path, _COLUMNS)
    table.refuse_misspelt(_COLUMNS, QUANTITIES)
    table.note_unread()
    if absent := [name for name in _ALWAYS if name not in table.columns]:
        warn(f"{path}: has no {' or '.join(absent)}, taken as 0")
    points = dict.fromkeys(_ALWAYS, np.zeros(len(table.lines))) | table.columns
    for name in ("alpha", "gamma"):
        for row in np.flatnonzero(abs(points[name]) > math.pi / 2)[:1]:
            problem = f"{name} is past ±π/2 rad. For degrees, head it `{name} [deg]`"
            raise table.error(int(row), problem)
    return points
