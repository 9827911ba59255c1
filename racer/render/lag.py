"""Easing in simulated time, so that a camera stops in a pause."""

import math

from racer.render.scene import Channels

_JUMP = 1.0  # s; after a longer gap there is nothing to ease from


class Lag:
    """Follows a value with a first-order lag, and jumps with the car when that is moved."""

    def __init__(self, time_constant: float) -> None:
        self._time_constant = time_constant
        self._value, self._time, self._place = 0.0, -math.inf, (0.0, 0.0)
        self._speed = 0.0

    def follow(self, target: float, now: Channels) -> float:
        elapsed, place = abs(now["t"] - self._time), (now["x"], now["y"])  # in a rewind too
        reach = 2 * max(now["speed"], self._speed) * elapsed + 0.5
        if elapsed < _JUMP and math.dist(place, self._place) < reach:
            self._value += (target - self._value) * -math.expm1(-elapsed / self._time_constant)
        else:
            self._value = target
        self._time, self._place, self._speed = now["t"], place, now["speed"]
        return self._value
