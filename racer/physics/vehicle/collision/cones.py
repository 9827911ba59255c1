"""Cones, which count as hit once the body's outline, seen from above, has touched them."""

from racer.physics.jit.fields import integers, numbers, record
from racer.physics.jit.kernels import Array, Record
from racer.physics.jit.maths import hypot
from racer.physics.jit.signatures import ArrayOf
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import rotation_of, subtract
from racer.physics.layout import SPEC, STATE

CONE_COLOURS = ("orange", "blue", "yellow")
# `hit` is the time [s] of it, or 0 while the cone stands.
CONE = record(numbers("x", "y", "z", "hit"), integers("colour"))
CONE_RADIUS = 0.05  # m, at the height of a bumper
CONE_HEIGHT = 0.45  # m
_CHECKED_A_STEP = 32  # more take turns, so that a step costs the same on a long course


@unit(SPEC, STATE, ArrayOf(CONE))
def knock_cones(spec: Record, state: Record, cones: Array) -> None:
    nose, position = rotation_of(state.attitude)[0], state.position
    cos, sin = nose[0] / hypot(nose[0], nose[1]), nose[1] / hypot(nose[0], nose[1])
    half, centre, reach = spec.hull_half_size, spec.hull_centre, spec.sphere_radius + CONE_RADIUS
    turns = 1 + (len(cones) - 1) // _CHECKED_A_STEP
    for n in range(state.tick % turns, len(cones), turns):
        cone = cones[n]
        x, y, z = subtract((cone.x, cone.y, cone.z), position)
        touching = (
            abs(x * cos + y * sin - centre[0]) < half[0] + reach
            and abs(y * cos - x * sin) < half[1] + reach
        )
        if touching and abs(z - centre[2]) < half[2] + reach + CONE_HEIGHT and cone.hit == 0.0:
            cone.hit = state.tick * spec.step
            state.cones_hit += 1
