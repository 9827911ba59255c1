"""Reading a controls CSV: `t` and any of the controls. An exported drive will do."""

from pathlib import Path

from racer.config.errors import InputError, nearest, quoted, warn
from racer.formats.table import Column, Table, read_table
from racer.physics.channels import CHANNEL_NAMES
from racer.physics.layout import AUTOMATIC, CONTROL_NAMES

_GEAR_WORDS = {"": AUTOMATIC, "auto": AUTOMATIC, "d": AUTOMATIC, "r": -1, "n": 0}
_COLUMNS = (
    Column("t", "s", aliases=("time",)),
    *(Column(name, required=False) for name in CONTROL_NAMES if name != "gear"),
    Column("gear", required=False, words=_GEAR_WORDS),
)


def read_controls(path: Path) -> Table:
    table = read_table(path, _COLUMNS)
    missing = [name for name in CONTROL_NAMES if name not in table.columns]
    strangers = [h for h in table.unread if h.split()[0].lower() not in CHANNEL_NAMES]
    for heading in strangers:
        if match := nearest(heading.split()[0], missing, 0.7):
            raise InputError(f"{path}: unknown column {quoted(heading)}. Did you mean {match!r}?")
    if len(table.columns) == 1:
        raise InputError(f"{path}: has no controls. Add any of: {', '.join(CONTROL_NAMES)}")
    if strangers:
        warn(f"{path}: these columns are not used: {', '.join(map(quoted, strangers[:10]))}")
    return table
