"""Reading the driver's controls from a table."""

from racer.physics.jit.kernels import Array, Record, leaf, stage
from racer.physics.jit.lanes import Lanes, lanes
from racer.physics.jit.maths import between
from racer.physics.layout import CONTROL_NAMES

_TORQUES = 1 + len(CONTROL_NAMES)  # their first column


@leaf
def _four(table: Array, row: int, first: int) -> Lanes:
    return lanes(
        table[row, first], table[row, first + 1], table[row, first + 2], table[row, first + 3]
    )


@stage
def read_controls(table: Array, row: int, last: int, time: float, work: Record) -> int:
    """Write the controls at `time` [s], from rows `row` to `last`. Return the row to go on from.

    A row is its time, CONTROL_NAMES and perhaps WHEEL_CONTROL_NAMES. Values are linear between
    rows and held beyond the ends; the gear is held until its next row.
    """
    while row < last and table[row + 1, 0] <= time:
        row += 1
    after = min(row + 1, last)
    u = max(0.0, (time - table[row, 0]) / (table[after, 0] - table[row, 0])) if row < last else 0.0
    work.steer = between(table[row, 1], table[after, 1], u)
    work.throttle = between(table[row, 2], table[after, 2], u)
    work.brake = between(table[row, 3], table[after, 3], u)
    work.clutch = between(table[row, 4], table[after, 4], u)
    work.handbrake = between(table[row, 5], table[after, 5], u)
    work.gear = table[row, 6]
    work.drive_torque = work.brake_torque = 0.0
    if table.shape[1] > _TORQUES:
        drive, brake = _TORQUES, _TORQUES + 4
        work.drive_torque = between(_four(table, row, drive), _four(table, after, drive), u)
        work.brake_torque = between(_four(table, row, brake), _four(table, after, brake), u)
    return row
