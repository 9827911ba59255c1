"""Reading the driver's controls from a table."""

from racer.physics.compile import Array, Record, stage


@stage
def read_controls(table: Array, row: int, time: float, work: Record) -> int:
    """Write the controls at `time` [s], and return the row to start from next time.

    A row is its time and then CONTROL_NAMES. Values are linear between rows and held beyond
    the ends; the gear is held until its next row.
    """
    last = len(table) - 1
    while row < last and table[row + 1, 0] <= time:
        row += 1
    after = min(row + 1, last)
    u = max(0.0, (time - table[row, 0]) / (table[after, 0] - table[row, 0])) if row < last else 0.0
    work.steer = table[row, 1] + u * (table[after, 1] - table[row, 1])
    work.throttle = table[row, 2] + u * (table[after, 2] - table[row, 2])
    work.brake = table[row, 3] + u * (table[after, 3] - table[row, 3])
    work.clutch = table[row, 4] + u * (table[after, 4] - table[row, 4])
    work.handbrake = table[row, 5] + u * (table[after, 5] - table[row, 5])
    work.gear = table[row, 6]
    return row
