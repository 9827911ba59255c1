"""Telling what a file holds."""

from pathlib import Path

from racer.formats.circuits import TELLING_COLUMNS
from racer.formats.models.tables import holds_hardpoints
from racer.formats.table import Column, columns_in


def table_kind(path: Path) -> str:
    """Tell tables apart by their columns. An exported drive has x and y too, but also a time."""
    others = Column("t", "s", False, ("time",)), Column("fz", "N", False)
    named = columns_in(path, [*TELLING_COLUMNS, *others])
    if holds_hardpoints(path):
        return "hardpoints"
    if "fz" in named:
        return "measurements"
    return "track" if named - {"t"} and ("t" not in named or "longitude" in named) else "controls"
