"""What a maneuver provides, and what several of them share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.physics.channels import WHEELS
from racer.sim.build import Build
from racer.telemetry.log import Log

Numbers = NDArray[np.float64]
Metrics = dict[str, float | bool | None]  # SI unless the name says otherwise; None if not reached
Curves = Mapping[str, tuple[Numbers, Numbers]]  # x and y, by label
G = 9.81  # m/s², wherever a result is given in g


class Chart(NamedTuple):
    title: str
    x_label: str
    y_label: str
    curves: Callable[[Log], Curves]
    is_map: bool = False  # drawn to scale, with the track's edges and cones


@dataclass(frozen=True)
class Maneuver:
    name: str
    summary: str
    # Takes the simulation and its options. The simulation's journal is left as that of the log.
    drive: Callable[..., tuple[Log, Metrics]]
    measure: Callable[[Log, Build], Metrics]  # those of the metrics that follow from the log alone
    options: Mapping[str, Any]  # which of `speed` and `duration` it takes, with their defaults
    charts: Sequence[Chart]
    on_circuit: bool = False
    # For one that ends with its controls held: says from the last seconds of a log if it is over.
    is_over: Callable[[Log], bool] | None = None
    on_path: Sequence[str] = ()  # metrics that mean something only while the car holds its path


def stopped(log: Log) -> bool:
    return bool(log["speed"].min() < 0.1)


def first_reach(rising: Numbers, level: float, values: Numbers) -> float | None:
    """Return `values` where `rising` first reaches a level, interpolated; None if it never does."""
    row = int(np.argmax(rising >= level))
    if rising[row] < level:
        return None
    rows = slice(max(row - 1, 0), row + 1)
    return float(np.interp(level, rising[rows], values[rows]))


def trace(title: str, unit: str, *channels: str, scale: float = 1.0, x: str = "t") -> Chart:
    x_label = "Time [s]" if x == "t" else "Distance [m]"
    return Chart(title, x_label, unit, lambda log: {c: (log[x], scale * log[c]) for c in channels})


def by_wheel(title: str, unit: str, name: str, scale: float = 1.0, x: str = "t") -> Chart:
    return trace(title, unit, *(f"{name}_{wheel}" for wheel in WHEELS), scale=scale, x=x)


DEGREES = float(np.degrees(1))
SPEED = trace("Speed", "km/h", "speed", scale=3.6)
STEERING = trace("Road-wheel angle", "deg", "steer_angle", scale=DEGREES)
YAW_RATE = trace("Yaw rate", "deg/s", "yaw_rate", scale=DEGREES)
ACCELERATIONS = trace("Acceleration", "g", "ax", "ay", scale=1 / G)
PSI = by_wheel("ψ: the whole patch slides from 1", "ψ", "psi")
MAP = Chart("Path", "x [m]", "y [m]", lambda log: {"path": (log["x"], log["y"])}, is_map=True)
