"""Each car's wake, which a car behind meets as a tailwind.

It is the far wake of a bluff body (Schlichting): at x behind the tail, the air follows the car at
a share 0.2 (1 + x / 6 m)^(-2/3) of its airspeed. Across, that is a Gaussian whose width grows as
the cube root. The length of 6 m is for a drag area of 0.7 m², and goes with that area's root.
"""

import math

from racer.physics.jit.kernels import Array
from racer.physics.jit.maths import TINY, exp, hypot, log
from racer.physics.jit.records import opened
from racer.physics.jit.signatures import ArrayOf
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import dot, scale, subtract
from racer.physics.layout import CAR
from racer.physics.race.tables import RACER

_AT_TAIL, _LENGTH, _DRAG_AREA = 0.2, 6.0, 0.7  # share; m; m²
_FADING, _FURTHEST = 60.0, 120.0  # m, between which it dies away
_HEADROOM = 0.15  # of the distance, past which a car is above or below the wake


@unit(ArrayOf(CAR), ArrayOf(RACER))
def find_wakes(cars: Array, racers: Array) -> None:
    """Write each car's `wake`: the strongest of those that it is in."""
    for k in range(len(cars)):
        opened(cars[k]).work.wake, racers[k].tow = (0.0, 0.0, 0.0), 0.0
    for j in range(len(cars)):
        leader = opened(cars[j])
        x, y, _ = subtract(leader.state.velocity, leader.spec.wind)
        speed, work = hypot(x, y), leader.work
        if work.failed or not (speed > 1.0 and work.drag > 0.0):
            continue
        way, half = (x / speed, y / speed, 0.0), leader.spec.hull_half_size
        length = _LENGTH * math.sqrt(work.drag / max(work.dynamic_pressure, TINY) / _DRAG_AREA)
        for k in range(len(cars)):
            car = opened(cars[k])
            apart = subtract(leader.state.position, car.state.position)
            behind, across = dot(apart, way), apart[0] * way[1] - apart[1] * way[0]
            if not (0.0 < behind < _FURTHEST and abs(apart[2]) < 2.0 + _HEADROOM * behind):
                continue
            lengths = half[0] + car.spec.hull_half_size[0]
            grown = exp(log(1.0 + max(behind - lengths, 0.0) / length) / 3.0)
            across /= grown * (half[1] + leader.spec.sphere_radius)
            share = _AT_TAIL / (grown * grown) * exp(-0.5 * min(across * across, 100.0))
            share *= min(behind / lengths, 1.0, (_FURTHEST - behind) / (_FURTHEST - _FADING))
            if share > racers[k].tow:
                car.work.wake, racers[k].tow = scale(way, share * speed), share
