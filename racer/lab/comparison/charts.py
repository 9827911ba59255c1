"""The numbers behind the report's plots. No text of the user's is among them."""

import base64
import math
from typing import Any

import numpy as np

from racer.common import STANDARD_GRAVITY, Numbers
from racer.lab.comparison.result import Comparison
from racer.lab.comparison.subjects import driven
from racer.lab.maneuvers.parts import DEGREES
from racer.lab.plots.figures import colour
from racer.physics.channels import WHEELS
from racer.telemetry.log import Log

MOST_ROWS = 8000  # of each side; a longer drive is thinned evenly
_MOST_EDGE_POINTS = 3000
_TOP_SPEED = 200.0  # m/s; a quicker change of place is a reset or a rewind
_CRAWLING = 2.0  # m/s; slower than this, a hand's breadth would show as a long time
_LIGHT_LOAD = 50.0  # N, under which force over load is noise

_SCALES = {
    "speed": 3.6, "steer_angle": DEGREES, "yaw_rate": DEGREES, "sideslip": DEGREES,
    "ax": 1 / STANDARD_GRAVITY, "ay": 1 / STANDARD_GRAVITY, "throttle": 100, "brake": 100,
}  # fmt: skip
# Series, title, unit, and the least span of the axis, so that rounding is not drawn as a signal.
_CAR_TRACES = (
    ("speed", "Speed", "km/h", 2),
    ("steer_angle", "Road-wheel angle", "deg", 0.2),
    ("throttle", "Throttle", "%", 10),
    ("brake", "Brake", "%", 10),
    ("yaw_rate", "Yaw rate", "deg/s", 1),
    ("sideslip", "Sideslip", "deg", 0.2),
    ("ay", "Lateral acceleration", "g", 0.05),
    ("ax", "Forward acceleration", "g", 0.05),
    ("psi", "Largest ψ of the four tires", "", 0.1),
)
_WHEEL_NAMES = dict(
    zip(WHEELS, ("Front left", "Front right", "Rear left", "Rear right"), strict=True)
)
_TIRE_TRACES = (
    _CAR_TRACES[0],
    *(
        (f"{force}_{wheel}", f"{name}: {way} force", "N", 50)
        for wheel, name in _WHEEL_NAMES.items()
        for force, way in (("fx", "forward"), ("fy", "lateral"))
    ),
)


def chart_data(comparison: Comparison) -> dict[str, Any]:
    logs, road = (comparison.a.log, comparison.b.log), comparison.a.build.road
    by_distance, shadowed = comparison.mode == "line", comparison.mode == "slip"
    lap_length = road.length if by_distance else 0.0
    distances = [_progress(log, lap_length) if lap_length else driven(log) for log in logs]
    sides = [_series(log) for log in logs]
    for side, log, distance in zip(sides, logs, distances, strict=True):
        side["distance"], side["along"] = distance, distance if by_distance else log["t"]
    sides[0]["lost"] = time_lost(logs[0]["t"], distances[0], logs[1]["t"], distances[1])
    if shadowed:
        for wheel in WHEELS:
            gaps = (logs[1][f"{f}_{wheel}"] - logs[0][f"{f}_{wheel}"] for f in ("fx", "fy"))
            sides[0][f"gap_{wheel}"] = np.hypot(*gaps)
    every = math.ceil(max(len(log["t"]) for log in logs) / MOST_ROWS)
    found = comparison.first_divergence
    return {
        "colours": [colour(n) for n in range(6)],
        "axis": ["Distance", "m"] if by_distance else ["Time", "s"],
        "divergence": float(np.interp(found.t, logs[0]["t"], sides[0]["along"])) if found else None,
        "every": every,
        "traces": _TIRE_TRACES if shadowed else _CAR_TRACES,
        "wheels": list(_WHEEL_NAMES.items()),
        "sides": [{name: _packed(values, every) for name, values in s.items()} for s in sides],
        "edges": [
            [_packed(axis, math.ceil(len(axis) / _MOST_EDGE_POINTS)) for axis in edge]
            for edge in (road.edges() if road.length else [])
        ],
        "cones": [_packed(road.cones[axis], 1) for axis in "xy"],
        "jumps": [(_jumps(log) // every + 1).tolist() for log in logs],
    }


def time_lost(t_a: Numbers, distance_a: Numbers, t_b: Numbers, distance_b: Numbers) -> Numbers:
    """Return how much later B reaches each of A's distances [s]; NaN where it cannot be told."""
    first = np.flatnonzero(np.diff(distance_b, prepend=-np.inf) > 0)
    lost = np.interp(distance_a, distance_b[first], t_b[first], np.nan, np.nan) - t_a
    moving = np.diff(distance_a, prepend=distance_a[0]) > _CRAWLING * np.diff(t_a, prepend=t_a[0])
    return np.where(moving, lost, np.nan)


def _progress(log: Log, lap_length: float) -> Numbers:
    """Return the distance along the centre line [m], which is the same on any line round it."""
    moves = np.diff(np.unwrap(np.nan_to_num(log["lap_distance"]), period=lap_length))
    moves[_jumps(log)] = 0
    return np.maximum.accumulate(np.concatenate([[0], np.cumsum(moves)]))


def _jumps(log: Log) -> Any:
    """Return the rows after which the car is put somewhere else."""
    moves = np.hypot(np.diff(log["x"]), np.diff(log["y"]))
    return np.flatnonzero(moves > _TOP_SPEED * np.diff(log["t"]))


def _series(log: Log) -> dict[str, Numbers]:
    series = {name: scale * log[name] for name, scale in _SCALES.items()}
    series |= {axis: log[axis] for axis in "xy"}
    series["psi"] = np.max([log[f"psi_{wheel}"] for wheel in WHEELS], axis=0)
    for wheel in WHEELS:
        series |= {f"{n}_{wheel}": log[f"{n}_{wheel}"] for n in ("fx", "fy", "kappa", "psi")}
        series[f"alpha_{wheel}"] = DEGREES * log[f"alpha_{wheel}"]
        load = np.where(log[f"fz_{wheel}"] > _LIGHT_LOAD, log[f"fz_{wheel}"], np.nan)
        series[f"mu_{wheel}"] = np.hypot(log[f"fx_{wheel}"], log[f"fy_{wheel}"]) / load
    return series


def _packed(values: Numbers, every: int) -> str:
    """Return every so many values and the last, as little-endian float32 in base 64."""
    kept = np.concatenate([values[:-1:every], values[-1:]])
    return base64.b64encode(kept.astype("<f4").tobytes()).decode()
