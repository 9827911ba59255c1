"""What the driver sits behind: the steering wheel and the rev counter."""

import math
from typing import NamedTuple

import numpy as np

from racer.common import Numbers
from racer.render.shapes.finishes import ALLOY, AMBER, CARBON, STEEL, TRIM, WHITE
from racer.render.shapes.mesh import Finish, Mesh, Point, box, join, lathe, pebble, tube
from racer.render.transforms import placement

LINING = Finish((160, 158, 176))  # it looks grey in the green light from below
DASHBOARD = Finish((62, 64, 70), 0.05)

# From the eye, in a full-sized car [m]. Both lean away from the driver at the top.
_HUB, _DIAL, _RAKE = (0.52, 0.0, -0.285), (0.66, 0.0, -0.205), 0.3
_RIM, _FACE = 0.165, 0.052  # radii
_SWEEP = math.radians(250)  # of the needle
RED_LINE = 0.92  # of the rev limit
_GRIP = Finish((44, 44, 48), 0.25)


class Seat(NamedTuple):
    eye: Point  # m, in the body's mesh
    size: float  # of the driver and the controls, against those of a full-sized car

    def matrix(self, offset: Point, turn: float) -> Numbers:
        """Place a part that faces the driver, turned to the left by an angle [rad]."""
        x, y, z = (eye + self.size * part for eye, part in zip(self.eye, offset, strict=True))
        return placement((x, y, z), pitch=_RAKE, roll=-turn, scale=self.size)

    def steering_matrix(self, angle: float) -> Numbers:
        return self.matrix(_HUB, angle)

    def needle_matrix(self, rpm: float, limit_rpm: float) -> Numbers:
        return self.matrix(_DIAL, _needle_angle(rpm, limit_rpm))


class Shape(NamedTuple):
    """A body, in body axes, standing on z = 0."""

    solid: Mesh
    glass: Mesh
    inside: Mesh  # in place of both, from the seat: it has no driver, and windows to see through
    seat: Seat
    bonnet: Point  # a place for a camera


def full_scale(limit_rpm: float) -> int:
    return 1000 * math.ceil(limit_rpm / 1000 + 0.01)


def _needle_angle(rpm: float, limit_rpm: float) -> float:
    return _SWEEP * (0.5 - min(max(rpm / full_scale(limit_rpm), 0), 1))


def _disc(radius: float, finish: Finish, proud: float) -> Mesh:
    return lathe([(0, proud), (radius, proud)], finish).placed((0, 0, 0), pitch=-math.pi / 2)


def _arc(radius: float, start: float, end: float, steps: int) -> list[Point]:
    """Return points about x, at angles to the left of straight up."""
    return [(0, radius * math.sin(a), radius * math.cos(a)) for a in np.linspace(start, end, steps)]


def steering_wheel() -> Mesh:
    """Return a wheel about x, with a band at the top that shows how far it has turned."""
    spoke = box((0.008, 0.034, _RIM), STEEL).placed((0.012, 0, _RIM / 2))
    return join(
        tube(_arc(_RIM, 0, math.tau, 49), 0.0155, _GRIP),
        tube(_arc(_RIM, -0.07, 0.07, 4), 0.0165, AMBER),
        *(spoke.placed((0, 0, 0), roll=turn) for turn in (1.65, -1.65, math.pi)),
        pebble((0.05, 0.105, 0.095), _GRIP, 2.6, 8),
        _disc(0.016, ALLOY, 0.026),
    )


def needle() -> Mesh:
    hand = box((0.002, 0.003, _FACE), Finish((255, 120, 40))).placed((-0.005, 0, 0.38 * _FACE))
    return join(hand, _disc(0.007, STEEL, 0.007))


def rev_counter(seat: Seat, limit_rpm: float) -> Mesh:
    """Return the dial in its pod, with a mark at each thousand, and the steering column."""
    most = full_scale(limit_rpm)
    mark = box((0.002, 0.0026, 0.011), WHITE._replace(gloss=0)).placed((-0.002, 0, 0.84 * _FACE))
    marks = (
        mark.placed((0, 0, 0), roll=-_needle_angle(rpm, limit_rpm))
        for rpm in range(0, most + 1, 1000 * math.ceil(most / 12_000))
    )
    red = _arc(0.72 * _FACE, _needle_angle(RED_LINE * limit_rpm, limit_rpm), -_SWEEP / 2, 6)
    dial = join(
        pebble((0.16, 0.2, 2.5 * _FACE), DASHBOARD, 3.5, 8).placed((0.082, 0, 0)),
        _disc(_FACE, TRIM._replace(gloss=0), 0.0),
        tube(_arc(_FACE, 0, math.tau, 33), 0.003, ALLOY),
        tube(red, 0.003, Finish((240, 70, 40))),
        *marks,
    )
    column = pebble((0.3, 0.075, 0.07), TRIM, 4).placed((0.17, 0, 0))
    return join(
        dial.transformed(seat.matrix(_DIAL, 0.0)), column.transformed(seat.steering_matrix(0.0))
    )


def fascia(seat: Seat, paint: Finish, half_width: float, top: float) -> Mesh:
    """Return what a closed car's dashboard carries: vents, gauges, switches and a painted strip."""
    (x, y, _), size = seat

    def put(mesh: Mesh, right: float, down: float) -> Mesh:
        place = x + 0.698 * size, y - right * size, top - down * size
        return mesh.scaled((size, size, size)).placed(place)

    slats = (box((0.006, 0.1, 0.004), STEEL).placed((-0.006, 0, z)) for z in (-0.012, 0, 0.012))
    vent = join(pebble((0.012, 0.115, 0.046), TRIM, 6), *slats)
    face = join(
        _disc(0.027, TRIM._replace(gloss=0), 0.008),
        tube(_arc(0.027, 0, math.tau, 25), 0.0035, ALLOY).placed((-0.008, 0, 0)),
    )
    hand = box((0.002, 0.002, 0.022), AMBER).placed((-0.011, 0, 0.009))
    strip = box((0.008, 1.68 * half_width / size, 0.012), paint)
    return join(
        put(strip, y / size, 0.104),
        *(put(vent, right, 0.068) for right in (-0.22, 0.25, 0.39)),
        put(pebble((0.012, 0.3, 0.125), CARBON, 8), 0.32, 0.18),
        *(
            put(join(face, hand.placed((0, 0, 0), roll=0.5 * n - 0.7)), 0.23 + 0.09 * n, 0.157)
            for n in range(3)
        ),
        *(
            put(_disc(0.009, ALLOY if n else AMBER, 0.012), 0.22 + 0.05 * n, 0.213)
            for n in range(5)
        ),
    )
