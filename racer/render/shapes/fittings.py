"""Parts that several bodies share, at the size of a full-sized car."""

import math

import numpy as np

from racer.render.shapes import finishes
from racer.render.shapes.mesh import Finish, Mesh, join, lathe, pebble, tube

HELMET = 0.38, 0.0, 0.25  # the place of its middle, in `driver`

_OVERALLS = Finish((36, 58, 104))
_HELMET_STRIPE = Finish((30, 90, 170), 0.8)


def driver() -> Mesh:
    """Return a person from the waist up, with the steering wheel. The hands are at z = 0."""
    turns = np.linspace(0, math.tau, 17)
    ring = [(0, 0.16 * math.cos(angle), 0.16 * math.sin(angle)) for angle in turns]
    elbow = [(0.4, 0.2, 0.03), (0.62, 0.23, -0.09), (0.88, 0.15, 0.0)]
    return join(
        pebble((0.24, 0.46, 0.52), _OVERALLS, 2.8).placed((0.39, 0, -0.13), pitch=-0.15),
        pebble((0.27, 0.235, 0.25), finishes.WHITE, rings=8).placed(HELMET),
        pebble((0.278, 0.09, 0.258), _HELMET_STRIPE, rings=8).placed(HELMET),
        pebble((0.19, 0.2, 0.1), finishes.TRIM._replace(gloss=1.0)).placed((0.44, 0, 0.255)),
        tube(elbow, 0.045, _OVERALLS, (0, 0, 1)).both_sides(),
        tube(ring, 0.017, finishes.TRIM).placed((0.9, 0, -0.04), pitch=0.3),
    )


def mirror(paint: Finish) -> Mesh:
    """Return the left one, on a stalk that reaches 0.17 m inward and 0.13 m down."""
    return join(
        pebble((0.1, 0.19, 0.11), paint, 2.6, 6),
        pebble((0.02, 0.15, 0.08), finishes.STEEL._replace(gloss=1.0), 3, 6).placed((-0.043, 0, 0)),
        tube([(0.02, -0.17, -0.13), (0.01, -0.04, -0.02)], 0.018, finishes.TRIM),
    )


def exhaust() -> Mesh:
    """Return a pipe that opens backwards at the origin."""
    pipe = join(
        lathe([(0, -0.02), (0.036, -0.02)], finishes.TRIM, 12),
        lathe([(0.034, -0.02), (0.036, 0), (0.046, 0), (0.046, -0.3)], finishes.ALLOY),
    )
    return pipe.placed((0, 0, 0), pitch=-math.pi / 2)
