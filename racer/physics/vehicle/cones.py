"""Cones, which count as hit once the body's outline has touched them. They push nothing."""

from racer.physics.compile import Array, Record, stage
from racer.physics.fields import numbers, record
from racer.physics.vectors import load, rotation_of, subtract, to_body

CONE = record(numbers("x", "y", "z", "hit"))  # hit is the time [s] of it, or 0 while it stands
CONE_RADIUS = 0.05  # m, at the height of a bumper
CONE_HEIGHT = 0.45  # m
_CHECKED_A_STEP = 32  # more take turns, so that a step costs the same on a long course


@stage
def knock_cones(spec: Record, state: Record, cones: Array) -> None:
    axes, position = rotation_of(state.attitude), load(state.position)
    half, reach = spec.hull_half_size, spec.sphere_radius + CONE_RADIUS
    turns = 1 + (len(cones) - 1) // _CHECKED_A_STEP
    for n in range(state.tick % turns, len(cones), turns):
        cone = cones[n]
        x, y, z = subtract(
            to_body(axes, subtract((cone.x, cone.y, cone.z), position)), load(spec.hull_centre)
        )
        touching = abs(x) < half[0] + reach and abs(y) < half[1] + reach
        if touching and abs(z) < half[2] + reach + CONE_HEIGHT and cone.hit == 0.0:
            cone.hit = state.tick * spec.step
            state.cones_hit += 1
