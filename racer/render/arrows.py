"""The road's forces on the tires, as arrows from the contact patches."""

import math
from typing import NamedTuple

from racer.common import STANDARD_GRAVITY
from racer.physics.channels import WHEELS
from racer.render.overlays import style
from racer.render.scene import ShownCar
from racer.render.shapes.mesh import Point

_REST_LOAD_LENGTH = 0.3  # of the wheelbase, for a quarter of the car's weight
_NAMES = [
    [f"{name}_{wheel}" for name in ("fx", "fy", "fz", "psi", "wheel_angle", "travel")]
    for wheel in WHEELS
]


class Arrow(NamedTuple):
    tail: Point  # m, in the body's mesh
    vector: Point  # m
    colour: style.Colour


def force_arrows(car: ShownCar) -> list[Arrow]:
    """Return each wheel's load, and then each one's force along the road, all to one scale.

    The road's plane is taken as the one through the four patches.
    """
    look, now = car
    per_newton = _REST_LOAD_LENGTH * look.body.wheelbase / (look.body.mass * STANDARD_GRAVITY / 4)
    patches, forces, colours = [], [], list[style.Colour]()
    for wheel, names in zip(look.wheels, _NAMES, strict=True):
        fx, fy, fz, psi, angle, travel = map(now.__getitem__, names)
        fx, fy, fz = per_newton * fx, per_newton * fy, per_newton * fz
        cos, sin = math.cos(angle), math.sin(angle)
        patches.append((wheel.x, wheel.y, travel))
        forces.append((fx * cos - fy * sin, fx * sin + fy * cos, fz))
        colours.append(style.SLIDING if psi >= 1 else style.GRIPPING)
    fl, fr, rl, rr = (patch[2] for patch in patches)
    climb = (fl + fr - rl - rr) / (2 * look.body.wheelbase)
    bank = (fl + rl - fr - rr) / (2 * (look.wheels[0].y + look.wheels[2].y))
    vectors = [(-climb * z, -bank * z, z) for _, _, z in forces]
    vectors += [(x, y, climb * x + bank * y) for x, y, _ in forces]
    return list(map(Arrow, 2 * patches, vectors, [style.TEXT] * len(WHEELS) + colours))
