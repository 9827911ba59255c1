"""An aero map: linear between its rows, and held at its edges.

What it gives at rest is already among the wings' and the body's forces. Its drag acts at the
road's level, since a wind tunnel's balance is that of the loads on the axles.
"""

from racer.physics.jit.kernels import Array, Record, leaf
from racer.physics.jit.maths import TINY, atan2, clamp
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import add, add_scaled, dot, length, rotation_of, subtract, to_body
from racer.physics.layout import CAR_PARTS


@leaf
def ride_heights(spec: Record, work: Record) -> tuple[float, float]:
    """Return the floor's height above the road [m], at the front axle and at the rear."""
    floor = spec.hull_centre[2] - spec.hull_half_size[2] - spec.sphere_radius + spec.floor_offset
    heights = dot(work.normal, subtract((spec.hub_x, spec.hub_y, floor), work.contact))
    return 0.5 * (heights[0] + heights[1]), 0.5 * (heights[2] + heights[3])


@leaf
def _place(axis: Array, count: int, value: float) -> tuple[int, int, float]:
    """Return the steps on each side of a value, and the share of the way between them."""
    below = 0
    while below < count - 2 and axis[below + 1] < value:
        below += 1
    above = min(below + 1, count - 1)
    return (
        below,
        above,
        clamp((value - axis[below]) / max(axis[above] - axis[below], TINY), 0.0, 1.0),
    )


@unit(*CAR_PARTS)
def map_forces(spec: Record, state: Record, work: Record) -> None:
    """Add to what `aero_forces` has written."""
    table, wind = spec.aero_map, to_body(rotation_of(state.attitude), add(spec.wind, work.wake))
    forward, sideways, _ = subtract(work.velocity, wind)
    front, rear = ride_heights(spec, work)
    first = _place(table.axes[0], table.counts[0], front)
    second = _place(table.axes[1], table.counts[1], rear)
    third = _place(table.axes[2], table.counts[2], atan2(abs(sideways), max(forward, TINY)))
    areas = 0.0, 0.0, 0.0
    for corner in range(8):
        i, u = (first[1], first[2]) if corner & 4 else (first[0], 1.0 - first[2])
        j, v = (second[1], second[2]) if corner & 2 else (second[0], 1.0 - second[2])
        k, w = (third[1], third[2]) if corner & 1 else (third[0], 1.0 - third[2])
        areas = add_scaled(
            areas, table.areas[(i * table.counts[1] + j) * table.counts[2] + k], u * v * w
        )

    pressure = 0.5 * spec.air_density * forward * abs(forward)
    pressing, drag = max(pressure, 0.0) * table.lift_scale, pressure * table.drag_scale * areas[2]
    front, rear = pressing * areas[0], pressing * areas[1]
    force = -drag, 0.0, -(front + rear)
    moment = 0.0, front * spec.hub_x[0] + rear * spec.hub_x[2] - drag * table.road_z, 0.0
    work.force = work.air_force = add(work.force, force)
    work.moment = work.air_moment = add(work.moment, moment)
    work.downforce += front + rear
    work.drag = length(add(work.force, (0.0, 0.0, work.downforce)))
    work.wind_power += dot(force, wind)
