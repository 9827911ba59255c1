"""How cones fly and fall. It is only a picture: the kernel knows just when each one was hit."""

import cmath
import math

import numpy as np

from racer.common import STANDARD_GRAVITY
from racer.physics.channels import CHANNEL_NAMES
from racer.physics.vehicle.collision.cones import CONE_HEIGHT
from racer.render.scene import Scene
from racer.render.scenery import Placings
from racer.render.shapes.props import CONE_BASE
from racer.roads.road import Road

LYING = math.pi / 2 + math.atan2(CONE_BASE / 2 - 0.02, CONE_HEIGHT)  # rad; on its tip and its base

_BRAKING = 9.0  # m/s²
_FASTEST = 16.0  # m/s; the air soon takes off any more
_ASIDE = 0.45  # rad from the car's course, away from its middle
_TOPPLING = 0.35  # s, at least
_CAR = [CHANNEL_NAMES.index(name) for name in ("x", "y", "yaw", "vx", "vy")]


class ConeField:
    """Keeps each cone's throw, since the moment of it soon leaves the scene's past."""

    def __init__(self) -> None:
        self._road: Road | None = None
        self._throws: dict[int, tuple[float, complex]] = {}  # by cone: its time and its velocity
        self._placings, self._settled = np.zeros((0, 7)), b""

    def placings(self, scene: Scene) -> Placings:
        """Return every cone at the time of the first car. It is the same array while none moves."""
        cones = scene.road.cones if scene.cones is None else scene.cones
        time = scene.cars[0].channels["t"] if scene.cars else math.inf
        hits = np.where(cones["hit"] <= time, cones["hit"], 0)
        if scene.road is not self._road:
            self._road, self._throws, self._settled = scene.road, {}, b""
        moving = hits.any() and time - hits.max() < _FASTEST / _BRAKING
        if not moving and hits.tobytes() == self._settled:
            return self._placings
        rows = self._placings = np.zeros((len(cones), 7))
        rows[:, 0], rows[:, 1], rows[:, 2] = cones["x"], cones["y"], cones["z"]
        rows[:, [3, 5]] = 1
        down = np.flatnonzero(hits)
        if len(down):
            for cone, hit in zip(down.tolist(), hits[down].tolist(), strict=True):
                if self._throws.get(cone, (0.0,))[0] != hit:
                    self._throws[cone] = hit, _throw(scene, complex(*rows[cone, :2]), hit)
            velocities = np.array([self._throws[cone][1] for cone in down.tolist()])
            rows[down] = _thrown(rows[down], velocities, time - hits[down], scene.road)
        self._settled = b"" if moving else hits.tobytes()
        return rows


def _throw(scene: Scene, cone: complex, hit: float) -> complex:
    """Return a cone's velocity [m/s] after a hit, as x + iy."""
    past = scene.past
    if past is None or not len(past) or not past[0, 0] - 0.1 < hit < past[-1, 0] + 0.1:
        return cmath.rect(1.5, 2400 * hit)  # nothing is known of the car, so it just topples
    x, y, yaw, vx, vy = past[max(int(past[:, 0].searchsorted(hit)) - 1, 0), _CAR].tolist()
    course = yaw + math.atan2(vy, vx)
    left = ((cone - complex(x, y)) * cmath.rect(1, -course)).imag
    speed = min(max(1.1 * math.hypot(vx, vy), 1.5), _FASTEST)
    return cmath.rect(speed, course + math.copysign(_ASIDE, left))


def _thrown(rows: Placings, velocities: Placings, ages: Placings, road: Road) -> Placings:
    """Each hops, turns over a whole number of times and a quarter, and slides to a stop."""
    speeds = abs(velocities)
    sliding = np.minimum(ages, speeds / _BRAKING)
    moved = velocities * sliding * (1 - _BRAKING * sliding / (2 * speeds))
    flight = _TOPPLING + 0.035 * speeds
    flown = np.minimum(ages / flight, 1)
    hop = STANDARD_GRAVITY * (flight**2 - _TOPPLING**2) * flown * (1 - flown) / 2
    pitch = flown * (LYING + math.tau * (speeds // 7))
    rows[:, 0] += moved.real
    rows[:, 1] += moved.imag
    # The mesh turns about the middle of its base, whose rim must stay out of the ground.
    lift = np.maximum(CONE_BASE / 2 * abs(np.sin(pitch)), -CONE_HEIGHT * np.cos(pitch))
    rows[:, 2] = road.survey(rows[:, 0], rows[:, 1])["height"] + hop + lift
    rows[:, 4], rows[:, 6] = np.angle(velocities) + 0.12 * abs(moved), pitch
    return rows
