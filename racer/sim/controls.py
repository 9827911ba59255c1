"""What the driver does: one set of controls, a table of them against time, or a plan."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, hint, number, quoted
from racer.physics.layout import AUTOMATIC, CONTROL_NAMES, MOST_GEARS

ControlTable = NDArray[np.float64]  # rows of t and then CONTROL_NAMES
_RANGES = {"steer": (-1, 1), "gear": (AUTOMATIC, MOST_GEARS)}
_PEDAL = (0, 1)


@dataclass(frozen=True)
class Controls:
    """`steer` is -1 to 1 of full lock, positive to the left. Pedals are 0 to 1, fully pressed.

    A `gear` of None leaves the choice to the gearbox; -1 is reverse and 0 is neutral.
    """

    steer: float = 0.0
    throttle: float = 0.0
    brake: float = 0.0
    clutch: float = 0.0
    handbrake: float = 0.0
    gear: int | None = None

    def __post_init__(self) -> None:
        for name in CONTROL_NAMES[:-1]:
            number(name, getattr(self, name), *_RANGES.get(name, _PEDAL))
        if self.gear is not None and not number("gear", self.gear, -1, MOST_GEARS).is_integer():
            raise InputError(f"gear must be a whole number or None, not {self.gear}")

    def as_table(self) -> ControlTable:
        gear = AUTOMATIC if self.gear is None else self.gear
        row = 0, self.steer, self.throttle, self.brake, self.clutch, self.handbrake, gear
        return np.array([row], float)


class Plan(NamedTuple):
    """What the computer driver follows, with a table for the controls that it does not work."""

    pilot: NDArray[np.void]  # one PILOT record
    path: NDArray[np.void]  # WAYPOINT records
    table: ControlTable


def _row_error(row: int, problem: str) -> InputError:
    return InputError(f"controls, row {row}: {problem}")


def control_table(
    columns: Mapping[str, Any],
    top_gear: int,
    error: Callable[[int, str], InputError] = _row_error,
) -> ControlTable:
    """Check columns of controls against time `t`. One that is missing stays released."""
    names = ("t", *CONTROL_NAMES)
    if "t" not in columns or np.ndim(columns["t"]) != 1 or len(columns["t"]) == 0:
        raise InputError("controls need a list `t` of times [s]")
    table = np.zeros((len(columns["t"]), len(names)))
    table[:, -1] = AUTOMATIC
    for name in columns:
        if name not in names:
            raise InputError(f"there is no control {quoted(name)}. {hint(str(name), names)}")
        try:
            values = np.asarray(columns[name])
            if name == "gear" and values.dtype == object:
                values = np.where(np.equal(values, np.array(None)), AUTOMATIC, values)
            table[:, names.index(name)] = values
        except (TypeError, ValueError):
            raise InputError(f"{name} must be a number, or {len(table)} numbers as t is") from None

    def refuse(name: str, wrong: NDArray[np.bool_], rule: str) -> None:
        for row in np.flatnonzero(wrong)[:1]:
            raise error(int(row), f"{name} {rule}, not {table[row, names.index(name)]:g}")

    time, gear = table[:, 0], table[:, -1]
    refuse("t", ~(np.isfinite(time) & (time >= 0)), "must be 0 or more")
    refuse("t", np.diff(time, prepend=-1) <= 0, "must be later than in the row before")
    for name, values in zip(CONTROL_NAMES[:-1], table.T[1:-1], strict=True):
        least, most = _RANGES.get(name, _PEDAL)
        refuse(name, ~((least <= values) & (values <= most)), f"must be from {least} to {most}")
    whole = np.isin(gear, np.arange(AUTOMATIC, top_gear + 1))
    refuse("gear", ~whole, f"must be a whole number from -1 to {top_gear}")
    return table
