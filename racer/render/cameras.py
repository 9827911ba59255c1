"""Where the views look from. Cameras move in simulated time, so they stop in a pause."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from racer.render.scene import Channels, Scene, segment_under
from racer.render.transforms import Numbers

_JUMP = 1.0  # s; after a longer gap, or one backwards, there is nothing to ease from
_CLEARANCE = 0.7  # m above the ground


class Viewpoint(NamedTuple):
    eye: Numbers  # m, in the world
    direction: Numbers
    field_of_view: float  # rad, bottom to top


class Camera(Protocol):
    def follow(self, scene: Scene) -> Viewpoint: ...


class Lag:
    """Follows a value with a first-order lag, and jumps with the car when that is moved."""

    def __init__(self, time_constant: float) -> None:
        self._time_constant = time_constant
        self._value, self._time, self._place = 0.0, -math.inf, (0.0, 0.0)
        self._speed = 0.0

    def follow(self, target: float, now: Channels) -> float:
        elapsed, place = now["t"] - self._time, (now["x"], now["y"])
        reach = 2 * max(now["speed"], self._speed) * elapsed + 0.5
        if 0 <= elapsed < _JUMP and math.dist(place, self._place) < reach:
            self._value += (target - self._value) * -math.expm1(-elapsed / self._time_constant)
        else:
            self._value = target
        self._time, self._place, self._speed = now["t"], place, now["speed"]
        return self._value


class ChaseCamera:
    """Trails the car, late enough that a slide shows as an angle."""

    def __init__(self) -> None:
        self._heading, self._dip, self._pace = Lag(0.22), Lag(0.5), Lag(0.8)

    def follow(self, scene: Scene) -> Viewpoint:
        look, now = scene.cars[0]
        length = look.ends[1] - look.ends[0]
        height = max(look.body.height, 3 * look.wheels[0].radius)
        drift = 0.5 * now["sideslip"] * min(max(now["vx"] / 10, 0.0), 1.0)
        heading = self._heading.follow(now["yaw"] + drift, now)
        dip = self._dip.follow(min(max(now["pitch"], -0.6), 0.6), now)
        pace = self._pace.follow(min(now["speed"] / 50, 1.0), now)

        level = math.cos(dip)
        ahead = np.array([level * math.cos(heading), level * math.sin(heading), -math.sin(dip)])
        centre = np.array([now["x"], now["y"], now["z"]])
        eye = centre - (1.45 * length + 0.9) * ahead
        eye[2] += 1.3 * height + 0.15
        node = segment_under(scene.road, now)
        eye[2] = max(eye[2], float(scene.road.survey(eye[0], eye[1], node)["height"]) + _CLEARANCE)
        target = centre + 1.5 * length * ahead
        target[2] -= 0.55 * height
        return Viewpoint(eye, target - eye, math.radians(50 + 9 * pace))
