"""The air. With v the velocity through it, in body axes:

    F = -(k1 + ρ Cd A |v| / 2) v - diag(dx, dy, dz) v

Wings add downforce and drag of their own, from the forward airspeed.
"""

import math

from racer.physics.jit.kernels import Record, leaf
from racer.physics.jit.maths import TINY
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import (
    Vector,
    add,
    add_scaled,
    cross,
    dot,
    length,
    rotation_of,
    scale,
    subtract,
    to_body,
)
from racer.physics.layout import CAR_PARTS


@leaf
def projected_area(shape: Record, direction: Vector, along_axis: float) -> float:
    """Return the area [m²] seen from a unit direction, whose cosine with the axis is given."""
    faces = shape.faces
    box = abs(direction[0]) * faces[0] + abs(direction[1]) * faces[1] + abs(direction[2]) * faces[2]
    across_axis = math.sqrt(max(0.0, 1.0 - along_axis * along_axis))
    return shape.fixed + box + shape.end * abs(along_axis) + shape.side * across_axis


@unit(*CAR_PARTS)
def aero_forces(spec: Record, state: Record, work: Record) -> None:
    """Start this step's force and moment on the body with those of the air."""
    axes, shape = rotation_of(state.attitude), spec.shape
    wind = to_body(axes, add(spec.wind, work.wake))
    v = subtract(work.velocity, wind)
    speed, half_density = length(v), 0.5 * spec.air_density
    area = shape.fixed
    if area == 0.0:
        direction = scale(v, 1.0 / max(speed, TINY))
        axis = to_body(axes, shape.axis) if shape.axis_in_world else shape.axis
        area = projected_area(shape, direction, dot(axis, direction))
    damping, per_axis = spec.linear_drag + half_density * spec.cd * area * speed, spec.linear_body
    force = (
        -(damping + per_axis[0]) * v[0],
        -(damping + per_axis[1]) * v[1],
        -(damping + per_axis[2]) * v[2],
    )
    moment = cross(spec.pressure_centre, force)

    forward_pressure = half_density * v[0] * abs(v[0])
    pressing = max(forward_pressure, 0.0)  # going backwards, a wing only drags
    force = add_scaled(force, (-spec.wing_drag_area, 0.0, 0.0), forward_pressure)
    work.drag, work.downforce = length(force), pressing * spec.wing_lift_area
    work.dynamic_pressure = half_density * speed * speed
    force = force[0], force[1], force[2] - work.downforce
    moment = add_scaled(moment, spec.wing_drag_moment, forward_pressure)
    moment = add_scaled(moment, spec.wing_lift_moment, pressing)
    work.wind_power = dot(force, wind)
    work.air_force = force
    work.air_moment = moment
    work.force = force
    work.moment = moment
