"""Reading a table of controls: `t` and any of the controls. An exported drive will do."""

from dataclasses import replace
from pathlib import Path

from racer.config.errors import InputError, note, warn
from racer.formats import kinds
from racer.formats.table import QUANTITIES, Table, column, read_table
from racer.formats.table.columns import GAPS, unused
from racer.physics.channels import CHANNEL_NAMES
from racer.physics.layout import AUTOMATIC, CONTROL_NAMES, WHEEL_CONTROL_NAMES

STEERING = ("steer", "steer_angle", "steering_wheel_angle")  # of each kind, the first counts
SPEEDS = ("vx", "speed")
_GEAR_WORDS = {"": AUTOMATIC, "auto": AUTOMATIC, "d": AUTOMATIC, "r": -1, "n": 0}
_CONTROLS = [
    column(name, words=_GEAR_WORDS if name == "gear" else {})
    for name in dict.fromkeys((*STEERING, *CONTROL_NAMES, *WHEEL_CONTROL_NAMES))
]
_COLUMNS = [column("t", True), *_CONTROLS, *(column(name, words=GAPS) for name in SPEEDS)]


def read_controls(path: Path) -> Table:
    """Return `t`, the controls with one of STEERING at most, and one of SPEEDS at most."""
    kinds.expect(path, "controls file")
    table = read_table(path, _COLUMNS)
    table.refuse_misspelt(_CONTROLS, {*CHANNEL_NAMES, *QUANTITIES})
    if not any(control.name in table.columns for control in _CONTROLS):
        raise InputError(
            f"{path}: has no controls. Add any of {', '.join(CONTROL_NAMES)} and steer_angle, or "
            "name them with --column"
        )
    kinds_of = ([name for name in names if name in table.columns] for names in (STEERING, SPEEDS))
    spare = [name for present in kinds_of for name in present[1:]]
    if unread := [*(table.headings[name] for name in spare), *table.unread]:
        is_export = table.columns.keys() >= {*CONTROL_NAMES} and {*unread} <= {*CHANNEL_NAMES}
        (note if is_export else warn)(f"{path}: {unused(unread)}")
    if "steer" not in table.columns and not table.units.get(angle := _steering_in(table), "rad"):
        note(f"{path}: {angle} has no unit, so it is taken as rad. Else give --unit {angle}=deg")
    return replace(table, columns={n: v for n, v in table.columns.items() if n not in spare})


def _steering_in(table: Table) -> str:
    return next((name for name in STEERING if name in table.columns), "")
