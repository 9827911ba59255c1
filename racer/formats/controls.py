"""Reading a controls CSV: `t` and any of the controls. An exported drive will do."""

from pathlib import Path

from racer.config.errors import InputError, quoted, warn
from racer.formats.table import Column, Table, read_table
from racer.physics.channels import CHANNEL_NAMES
from racer.physics.layout import AUTOMATIC, CONTROL_NAMES, WHEEL_CONTROL_NAMES

_GEAR_WORDS = {"": AUTOMATIC, "auto": AUTOMATIC, "d": AUTOMATIC, "r": -1, "n": 0}
_COLUMNS = (
    Column("t", "s", aliases=("time",)),
    *(Column(name, required=False) for name in CONTROL_NAMES if name != "gear"),
    Column("gear", required=False, words=_GEAR_WORDS),
    *(Column(name, "N m", required=False) for name in WHEEL_CONTROL_NAMES),
)


def read_controls(path: Path) -> Table:
    table = read_table(path, _COLUMNS)
    strangers = table.refuse_misspelt(_COLUMNS, CHANNEL_NAMES)
    if len(table.columns) == 1:
        raise InputError(f"{path}: has no controls. Add any of: {', '.join(CONTROL_NAMES)}")
    if strangers:
        warn(f"{path}: these columns are not used: {', '.join(map(quoted, strangers[:10]))}")
    return table
