"""What the driver does: one set of controls, a table of them against time, or a plan."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, hint, number, quoted
from racer.physics.channels import WHEELS
from racer.physics.layout import (
    AUTOMATIC,
    CONTROL_NAMES,
    MOST_GEARS,
    WHEEL_CONTROL_NAMES,
    WHEEL_CONTROLS,
)

# Rows of t and CONTROL_NAMES, and then of WHEEL_CONTROL_NAMES if any of those is used.
ControlTable = NDArray[np.float64]
COLUMNS = ("t", *CONTROL_NAMES, *WHEEL_CONTROL_NAMES)
USUAL_WIDTH = 1 + len(CONTROL_NAMES)
MOST_TORQUE = 50_000  # N m at one wheel

Four = tuple[float, float, float, float]
RowError = Callable[[int, str], InputError]
_NO_TORQUE = (0.0, 0.0, 0.0, 0.0)
_RANGES = {
    "steer": (-1, 1),
    **dict.fromkeys(("throttle", "brake", "clutch", "handbrake"), (0, 1)),
    **{f"drive_torque_{wheel}": (-MOST_TORQUE, MOST_TORQUE) for wheel in WHEELS},
    **{f"brake_torque_{wheel}": (0, MOST_TORQUE) for wheel in WHEELS},
}


@dataclass(frozen=True, slots=True)
class Controls:
    """`steer` is -1 to 1 of full lock, positive to the left. Pedals are 0 to 1, fully pressed.

    A `gear` of None leaves the choice to the gearbox; -1 is reverse and 0 is neutral.
    `drive_torque` and `brake_torque` [N m] are for the wheels fl, fr, rl and rr. They add to what
    the pedals give, and no aid touches them.
    """

    steer: float = 0.0
    throttle: float = 0.0
    brake: float = 0.0
    clutch: float = 0.0
    handbrake: float = 0.0
    gear: int | None = None
    drive_torque: Four | None = None
    brake_torque: Four | None = None

    def __post_init__(self) -> None:
        for name in CONTROL_NAMES[:-1]:
            value, (least, most) = getattr(self, name), _RANGES[name]
            if type(value) is not float or not least <= value <= most:  # `number` is slower
                number(name, value, least, most)
        if self.gear is not None and not number("gear", self.gear, -1, MOST_GEARS).is_integer():
            raise InputError(f"gear must be a whole number or None, not {self.gear}")
        for name in WHEEL_CONTROLS:
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, _four(name, given))

    def as_table(self) -> ControlTable:
        gear = AUTOMATIC if self.gear is None else self.gear
        row = 0.0, self.steer, self.throttle, self.brake, self.clutch, self.handbrake, gear
        if self.drive_torque or self.brake_torque:
            torques = (self.drive_torque or _NO_TORQUE) + (self.brake_torque or _NO_TORQUE)
            return np.array((row + torques,), float)
        return np.array((row,), float)


def _four(name: str, given: Any) -> tuple[float, ...]:
    try:
        pairs = list(zip(WHEELS, given, strict=True))
    except (TypeError, ValueError):
        problem = f"must be four numbers, for {', '.join(WHEELS)}, not {quoted(given)}"
        raise InputError(f"{name} {problem}") from None
    return tuple(number(name, value, *_RANGES[f"{name}_{wheel}"]) for wheel, value in pairs)


class Plan(NamedTuple):
    """What the computer driver follows, with a table for the controls that it does not work."""

    pilot: NDArray[np.void]  # one PILOT record
    path: NDArray[np.void]  # WAYPOINT records
    table: ControlTable


def row_error(row: int, problem: str) -> InputError:
    return InputError(f"controls, row {row}: {problem}")


def controls_in(log: Mapping[str, NDArray[np.float64]]) -> dict[str, NDArray[np.float64]]:
    """Return the columns of a drive that would drive it again."""
    used = [name for name in WHEEL_CONTROL_NAMES if np.nan_to_num(log[name]).any()]
    return {name: log[name] for name in (*COLUMNS[:USUAL_WIDTH], *used)}


def control_table(
    columns: Mapping[str, Any], top_gear: int, error: RowError = row_error
) -> ControlTable:
    """Check columns of controls against time `t`. One that is missing stays released."""
    if "t" not in columns or np.ndim(columns["t"]) != 1 or len(columns["t"]) == 0:
        raise InputError("controls need a list `t` of times [s]")
    table = control_rows(columns, np.full(len(columns["t"]), top_gear), "as t is", error)
    time = table[:, 0]
    _refuse(error, "t", time, ~(np.isfinite(time) & (time >= 0)), "must be 0 or more")
    _refuse(
        error, "t", time, np.diff(time, prepend=-1) <= 0, "must be later than in the row before"
    )
    return table


def control_rows(
    columns: Mapping[str, Any], top_gears: NDArray[Any], as_many: str, error: RowError
) -> ControlTable:
    """Return a row for each of `top_gears`, with every control in range."""
    wide = any(name in WHEEL_CONTROL_NAMES for name in columns)
    table = np.zeros((len(top_gears), len(COLUMNS) if wide else USUAL_WIDTH))
    table[:, COLUMNS.index("gear")] = AUTOMATIC
    for name in columns:
        if name not in COLUMNS:
            raise InputError(f"there is no control {quoted(name)}. {hint(str(name), COLUMNS)}")
        column = table[:, COLUMNS.index(name)]
        try:
            values = np.asarray(columns[name])
            if name == "gear" and values.dtype == object:
                values = np.where(np.equal(values, np.array(None)), AUTOMATIC, values)
            column[:] = values
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                f"{name} must be a number, or {len(table)} numbers {as_many}"
            ) from None
        if name == "gear":
            fitting = (column == np.round(column)) & (column >= AUTOMATIC) & (column <= top_gears)
            rule = f"must be a whole number from -1 to {top_gears[fitting.argmin()]}"
            _refuse(error, name, column, ~fitting, rule)
        elif name in _RANGES:
            least, most = _RANGES[name]
            if not least <= column.min() <= column.max() <= most:
                wrong = ~((least <= column) & (column <= most))
                _refuse(error, name, column, wrong, f"must be from {least} to {most}")
    return table[:, :USUAL_WIDTH].copy() if wide and not table[:, USUAL_WIDTH:].any() else table


def _refuse(error: RowError, name: str, values: Any, wrong: NDArray[np.bool_], rule: str) -> None:
    for row in np.flatnonzero(wrong)[:1]:
        raise error(int(row), f"{name} {rule}, not {values[row]:g}")
