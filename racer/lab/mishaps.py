"""What can go wrong in any run, read from its log."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.common import STANDARD_GRAVITY
from racer.physics.channels import WHEELS
from racer.physics.road.tables import SURFACES
from racer.physics.timing.laps import LEAST_UPRIGHT
from racer.sim.build import Build
from racer.telemetry.log import Log

Rows = NDArray[np.bool_]

_SPUN = np.radians(45)  # of sideslip
_MOVING = 3.0  # m/s, under which a car that slews to a halt has not spun
_ROLLING_BACK = 1.0  # m/s; a body that rocks after a stop is slower


class Mishap(NamedTuple):
    what: str  # follows "the car"
    found_in: Callable[[Log, Build], Rows]


def _backwards(log: Log, build: Build) -> Rows:
    return (log["vx"] < -_ROLLING_BACK) & (log["gear_engaged"] >= 0)


def _off_the_road(log: Log, build: Build) -> Rows:
    """An apron is paved, so it spoils nothing but a lap."""
    on, _, outside = build.road.table["surface_kind"][0]
    surfaces = np.array([log[f"surface_{wheel}"] for wheel in WHEELS])
    return (surfaces == outside).any(axis=0) & (outside not in (on, SURFACES.index("apron")))


def _floor_force(log: Log) -> NDArray[np.float64]:
    return log["impact_force"] - log["barrier_force"] - np.nan_to_num(log["car_force"])


ROLLOVER = Mishap(
    "rolled over", lambda log, _: np.cos(log["roll"]) * np.cos(log["pitch"]) < LEAST_UPRIGHT
)
BARRIER = Mishap("hit a barrier", lambda log, _: log["barrier_force"] > 0)
GROUNDING = Mishap(
    "hit the ground with its body",
    lambda log, build: _floor_force(log) > STANDARD_GRAVITY * build.setup.car.body.mass,
)
SPIN = Mishap("spun", lambda log, _: (abs(log["sideslip"]) > _SPUN) & (log["speed"] > _MOVING))
BACKWARDS = Mishap("slid backwards", _backwards)
OFF_ROAD = Mishap("left the road", _off_the_road)
CONE = Mishap("hit a cone", lambda log, _: log["cones_hit"] > log["cones_hit"][0])

CRASHES = ROLLOVER, BARRIER
LOSS_OF_CONTROL = *CRASHES, SPIN, BACKWARDS
EVERY_MISHAP = *LOSS_OF_CONTROL, GROUNDING, OFF_ROAD, CONE


def first_mishap(log: Log, build: Build, kinds: Iterable[Mishap]) -> tuple[int, str] | None:
    """Return the row of the first mishap, and a clause that tells of it and of any rollover."""
    found = {
        kind: int(rows.argmax()) for kind in kinds if (rows := kind.found_in(log, build)).any()
    }
    if not found:
        return None
    first = min(found, key=found.__getitem__)
    told = dict.fromkeys((first, *(kind for kind in CRASHES if kind in found)))
    clauses = (f"{kind.what} at {log['t'][found[kind]]:.2f} s" for kind in told)
    return found[first], f"the car {', and '.join(clauses)}"


def floor_contact(log: Log) -> str | None:
    force = _floor_force(log)
    if not (touching := force > 1).any():
        return None
    first = log["t"][touching.argmax()]
    return f"the floor touched the ground from {first:.2f} s, with up to {force.max():.0f} N"
