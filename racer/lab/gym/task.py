"""The task of getting along a track: where cars start, what they see, and what they earn."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.config.errors import InputError, hint, number, quoted
from racer.physics.channels import WHEELS
from racer.roads.road import Road
from racer.sim.controls import MOST_TORQUE

Read = Callable[[str], Numbers]  # a channel of every car

LOOK_AHEAD = np.array([5, 10, 20, 35, 55, 80, 110, 150])  # m along the centre line
SCALES = {  # the channels that are observed, each over this
    "vx": 50, "vy": 5, "yaw_rate": 1, "ax": 10, "ay": 10, "steer": 1, "gear_engaged": 5,
    **{f"{name}_{wheel}": scale for name, scale in (("kappa", 0.2), ("alpha", 0.2), ("psi", 1))
       for wheel in WHEELS},
}  # fmt: skip
OBSERVATION_SIZE = len(SCALES) + 4 + 2 * len(LOOK_AHEAD)
OBSERVATION_LIMIT = 10.0
CRASH_PENALTY, CONE_PENALTY = 20.0, 5.0  # m
_REPORTED = ("t", "speed", "lap_distance", "last_lap_time", "cones_hit")
_OPTIONS = ("distance", "speed")
_FASTEST_START, _MOST_ASKEW, _MOST_ASIDE = 10.0, 0.05, 0.3  # m/s, rad, share of the half-width


class Outcome(NamedTuple):
    reward: Numbers
    terminated: NDArray[np.bool_]


class Task:
    """Follows `count` cars. Call `begin` after cars are reset, and `judge` after each step."""

    def __init__(self, road: Road, count: int) -> None:
        if not road.length:
            raise InputError(f"the environment needs a circuit or a stage, not {road.track.name}")
        self._road = road
        self._distance, self._cones = np.zeros(count), np.zeros(count)

    def start(self, random: np.random.Generator, options: Mapping[str, Any]) -> dict[str, Any]:
        """Return the arguments of one car's reset. A given `distance` is on the centre line."""
        for name in options.keys() - _OPTIONS:
            raise InputError(f"there is no option {quoted(name)}. {hint(str(name), _OPTIONS)}")
        road = self._road
        share, speed, aside, askew = random.uniform((0, 0, -1, -1), (1, _FASTEST_START, 1, 1))
        distance = share * road.length * (0.9 if road.is_open else 1)
        if "distance" in options:
            distance, aside, askew = number("distance", options["distance"], -1e6, 1e6), 0, 0
        x, y, yaw, node = road.pose_at(distance)
        left = _MOST_ASIDE * aside * road.nodes["edge"][node].min()
        return {
            "speed": options.get("speed", speed),
            "position": (x - left * math.sin(yaw), y + left * math.cos(yaw)),
            "yaw": yaw + _MOST_ASKEW * askew,
        }

    def begin(self, read: Read) -> None:
        self._distance, self._cones = read("lap_distance"), read("cones_hit")

    def judge(self, read: Read, failed: NDArray[np.bool_]) -> Outcome:
        road, before, cones_before = self._road, self._distance, self._cones
        self.begin(read)
        gained = np.where(failed, 0.0, self._distance - before)
        if not road.is_open:
            gained -= road.length * np.round(gained / road.length)
        outside = road.table["surface_kind"][0, 2]
        off_track = np.all([read(f"surface_{wheel}") == outside for wheel in WHEELS], axis=0)
        crashed = failed | off_track | (abs(read("roll")) > math.pi / 2)
        reward = gained - CRASH_PENALTY * crashed - CONE_PENALTY * (self._cones - cones_before)
        return Outcome(reward, crashed | (road.is_open & (self._distance >= road.length)))

    def observe(self, read: Read) -> NDArray[np.float32]:
        road = self._road
        x, y, yaw, distance = (np.nan_to_num(read(n)) for n in ("x", "y", "yaw", "lap_distance"))
        stations = distance[:, None] + np.append(0, LOOK_AHEAD) + road.table["run_up"][0]
        places = np.round(stations / road.spacing).astype(int)
        nodes = road.nodes.take(places, mode="clip" if road.is_open else "wrap")
        dx, dy = nodes["x"] - x[:, None], nodes["y"] - y[:, None]
        cos, sin, here = np.cos(yaw)[:, None], np.sin(yaw)[:, None], nodes[:, :1]
        left = dx[:, :1] * here["tangent_y"] - dy[:, :1] * here["tangent_x"]
        parts = (
            np.transpose([read(name) / scale for name, scale in SCALES.items()]),
            (here["edge"][..., 0] - left) / 10,
            (here["edge"][..., 1] + left) / 10,
            sin * here["tangent_x"] - cos * here["tangent_y"],
            cos * here["tangent_x"] + sin * here["tangent_y"],
            (dx * cos + dy * sin)[:, 1:] / LOOK_AHEAD,
            (dy * cos - dx * sin)[:, 1:] / LOOK_AHEAD,
        )
        observed = np.hstack(parts).clip(-OBSERVATION_LIMIT, OBSERVATION_LIMIT)
        return np.where(observed == observed, observed, 0).astype(np.float32)

    def report(self, read: Read) -> dict[str, Numbers]:
        return {name: read(name) for name in _REPORTED}


class Actions:
    """Steering, a pedal that brakes below 0, and with a `wheel_torque` [N m] four shares of it."""

    def __init__(self, wheel_torque: float | None) -> None:
        self._torque = wheel_torque is not None and number(
            "wheel_torque", wheel_torque, 1, MOST_TORQUE
        )
        self.size = 6 if self._torque else 2

    def controls(self, actions: Any, *cars: int) -> dict[str, Any]:
        shape = *cars, self.size
        try:
            given = np.asarray(actions, float).clip(-1, 1)
        except (TypeError, ValueError):
            given = np.array(np.nan)
        if given.shape != shape or np.isnan(given).any():
            raise InputError(f"an action is numbers in the shape {shape}, not {quoted(actions)}")
        steer, pedal = given.T[:2]
        controls = {
            "steer": steer,
            "throttle": np.maximum(pedal, 0),
            "brake": np.maximum(-pedal, 0),
        }
        return controls | ({"drive_torque": self._torque * given[..., 2:]} if self._torque else {})
