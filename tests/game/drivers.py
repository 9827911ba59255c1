"""A stand-in for a person at the keyboard, for tests, benchmarks and screenshots."""

import math
from collections import deque

import numpy as np

from racer.game.input.controls import Inputs

_GRIP = 5.5  # m/s² that it plans to use, in bends and under braking
_TOP_SPEED = 42.0  # m/s


class KeysOnlyDriver:
    """Follows a circuit with keys that are down or up, acting on what it saw `delay` s ago."""

    def __init__(self, road, delay=0.2, interval=0.01, grip=_GRIP):
        self._road, self._delay = road, delay
        self._pending = deque([Inputs()] * round(delay / interval))
        heading = np.arctan2(road.nodes["tangent_y"], road.nodes["tangent_x"])
        turn = np.angle(np.exp(1j * (np.roll(heading, -5) - np.roll(heading, 5)))) / 10
        self._speeds = np.minimum(np.sqrt(grip / np.maximum(abs(turn), 1e-6)), _TOP_SPEED)
        for _ in range(200):
            reachable = np.sqrt(np.roll(self._speeds, -1) ** 2 + 2 * grip)
            self._speeds = np.minimum(self._speeds, reachable)

    def keys(self, sim):
        self._pending.append(self._decide(sim))
        return self._pending.popleft()

    def _decide(self, sim):
        speed, station = sim["speed"], sim["lap_distance"]
        reach = 6 + 0.9 * speed
        aim = self._road.pose_at(station + reach)
        course = sim["yaw"] + sim["sideslip"] + sim["yaw_rate"] * self._delay
        error = math.remainder(math.atan2(aim.y - sim["y"], aim.x - sim["x"]) - course, math.tau)
        wanted_rate = 2 * max(speed, 3) * math.sin(error) / reach
        steer = wanted_rate - 0.5 * sim["yaw_rate"]
        planned = self._speeds[self._road.pose_at(station + 0.5 * speed).node]
        return Inputs(
            steer=math.copysign(1, steer) if abs(steer) > 0.04 else 0.0,
            throttle=float(speed < planned - 0.5),
            brake=float(speed > planned + 1),
        )
