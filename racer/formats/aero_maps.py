"""Reading an aero map from a table."""

from pathlib import Path

import numpy as np

from racer.config.document import Document
from racer.formats import kinds
from racer.formats.table import QUANTITIES, column, read_table
from racer.physics.layout import MOST_MAP_ROWS

_HEIGHTS = "ride_height_front", "ride_height_rear"
_SPLIT = "front_downforce_area", "rear_downforce_area"
_COLUMNS = [
    *(column(name, True) for name in (*_HEIGHTS, "drag_area")),
    *(column(name) for name in ("yaw", "downforce_area", "aero_balance", *_SPLIT)),
]


def read_aero_map(path: Path) -> Document:
    """Return its `rows`, as a car file has them."""
    kinds.expect(path, "table")
    table = read_table(path, _COLUMNS, most_rows=MOST_MAP_ROWS)
    table.refuse_misspelt(_COLUMNS, QUANTITIES)
    table.note_unread()
    found = dict(table.columns)
    if found.keys() >= {*_SPLIT}:
        whole = found["downforce_area"] = found[_SPLIT[0]] + found[_SPLIT[1]]
        if (rows := np.flatnonzero((whole == 0) & (found[_SPLIT[0]] != 0))).size:
            raise table.error(int(rows[0]), "the two axles' downforce may not cancel exactly")
        found["aero_balance"] = found[_SPLIT[0]] / np.where(whole == 0, 1, whole)
    if not found.keys() >= {"downforce_area", "aero_balance"}:
        raise table.error(0, f"needs downforce_area and aero_balance, or {' and '.join(_SPLIT)}")
    yaw = found.get("yaw", np.zeros(len(table.lines)))
    if yaw.any() and not table.units["yaw"]:
        raise table.error(0, "is yaw in degrees? Head it `yaw [deg]` or `yaw [rad]`")
    heights, areas = (
        [found[n] for n in names] for names in (_HEIGHTS, ("downforce_area", "drag_area"))
    )
    rows = np.column_stack([*heights, np.degrees(yaw), *areas, found["aero_balance"]])
    return Document({"rows": rows.round(9).tolist()}, str(path))
