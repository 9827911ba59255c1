"""Circling ever faster, until the car leaves the circle."""

import numpy as np
from numpy.typing import NDArray

from racer.driver import paths
from racer.driver.pilot import Pilot
from racer.driver.strides import run_until
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

ON_CIRCLE = 0.75  # m from it, within which the car counts as holding it
_TIPPING = 0.3  # rad of roll


def circle_faster(
    sim: Simulation,
    radius: float,
    jerk: float,
    speed: float | None = None,
    longest: float = 400.0,
    gear: int | None = None,
) -> tuple[Log, int]:
    """Circle at a lateral acceleration that rises by `jerk` [m/s³], until the car can do no more.

    Returns the log, and how many of its rows came before the car left the circle.
    """
    first = float(np.sqrt(0.4 * radius)) if speed is None else speed
    sim.reset(first, gear=gear)
    path = paths.circle(sim.road.start, radius)
    pilot = Pilot(sim.build, to_the_peak=True)
    plan = pilot.plan(path, first, {"gear": gear}, closed=True, speed_ramp=jerk * radius)

    def done(log: Log) -> bool:
        wanted = first**2 / radius + jerk * log["t"][-1]
        return (
            abs(log["path_offset"]).max() > 2 * ON_CIRCLE
            or log["speed"][-1] ** 2 / radius < 0.8 * wanted - 1
        )

    log = run_until(sim, plan, done, longest)
    return log, rows_on_circle(log)


def rows_on_circle(log: Log) -> int:
    astray = np.append((abs(log["path_offset"]) > ON_CIRCLE) | (abs(log["roll"]) > _TIPPING), True)
    return max(1, int(astray.argmax()))


def toward_centre(log: Log) -> NDArray[np.float64]:
    """Return the level acceleration to the left of the car's course [m/s²]."""
    level = log["ay"] * np.cos(log["roll"]) - log["az"] * np.sin(log["roll"])
    return level * np.cos(log["sideslip"]) - log["ax"] * np.sin(log["sideslip"])
