"""A car between two moments."""

import math

from racer.physics.channels import WHEELS
from racer.render.scene import Channels

_WHEEL_POSES = (f"{name}_{wheel}" for name in ("travel", "wheel_angle") for wheel in WHEELS)
_SMOOTHED = ("t", "x", "y", "z", "yaw", "pitch", *_WHEEL_POSES)
_SPINS = tuple((f"spin_angle_{wheel}", f"omega_{wheel}") for wheel in WHEELS)
_SLACK = 0.05  # m and rad


def _was_moved(before: Channels, after: Channels) -> bool:
    """Say whether the car was put somewhere else, as by a reset, and did not drive there."""
    elapsed = after["t"] - before["t"]
    way = math.hypot(after["x"] - before["x"], after["y"] - before["y"])
    reach = 2 * elapsed * max(before["speed"], after["speed"]) + _SLACK
    turn = 2 * elapsed * max(abs(before["yaw_rate"]), abs(after["yaw_rate"])) + _SLACK
    return way > reach or abs(after["yaw"] - before["yaw"]) > turn


def blended(before: Channels, after: Channels, share: float, rest: Channels) -> dict[str, float]:
    """Return the channels `rest`, with the time and pose of a share of the way between two."""
    shown, elapsed = dict(rest), after["t"] - before["t"]
    if _was_moved(before, after):
        return shown | {"t": before["t"] + share * elapsed}
    for name in _SMOOTHED:
        shown[name] = before[name] + share * (after[name] - before[name])
    roll = math.remainder(after["roll"] - before["roll"], math.tau)
    shown["roll"] = before["roll"] + share * roll
    for angle, rate in _SPINS:  # a wheel may turn more than half way round between two rows
        expected = before[rate] * elapsed
        turned = expected + math.remainder(after[angle] - before[angle] - expected, math.tau)
        shown[angle] = before[angle] + share * turned
    return shown
