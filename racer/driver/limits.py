"""Plans for the computer driver, and driving them in strides."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from racer.common import STANDARD_GRAVITY
from racer.driver import paths
from racer.physics.driver.path_following import PILOT
from racer.sim.build import Build
from racer.sim.build.chassis import corner_masses
from racer.sim.controls import Plan, control_table
from racer.sim.simulation import Simulation
from racer.sim.stopping import Interrupted, NotFiniteError
from racer.telemetry.log import Log

RATE = 100.0  # rows a second, wherever a result is read from a log
ON_CIRCLE = 0.75  # m from it, within which the car counts as holding it
_NEAR_PEAK = 0.97  # the driver takes the slip that gives this share of the peak as the best
# In a test of the limit it is this share, if that takes no more than this much more slip.
_AT_PEAK, _FURTHER = 0.997, 1.5
_TIPPING = 0.3  # rad of roll
_YAW_LOOP_RATE = 18.0  # rad/s


class Pilot:
    """Makes plans for one setup, knowing its wheelbase, balance and tires as a driver would."""

    def __init__(self, build: Build, to_the_peak: bool = False) -> None:
        car, self.record = build.setup.car, np.zeros(1, PILOT)
        masses = corner_masses(car)[::2]
        loads, pilot = masses * STANDARD_GRAVITY, self.record[0]
        tires = list(zip(build.tires, loads, strict=True))
        stiffness = np.array([tire.forces(load, method="none").stiffness_y for tire, load in tires])
        slips = np.array([tire.set.peak_slips(load, _NEAR_PEAK) for tire, load in tires])
        if to_the_peak:
            peaks = np.array([tire.set.peak_slips(load, _AT_PEAK) for tire, load in tires])
            slips = np.where(peaks < _FURTHER * slips, peaks, slips)
        pilot["best_kappa"], pilot["best_tan_alpha"] = slips.T
        pilot["wheelbase"] = car.body.wheelbase
        pilot["understeer"] = np.clip(masses[0] / stiffness[0] - masses[1] / stiffness[1], 0, 0.006)
        yaw_response = 2 * stiffness[0] * build.spec["hub_x"][0, 0] / car.body.inertia[2]
        pilot["yaw_gain"] = min(0.25, _YAW_LOOP_RATE / yaw_response)
        self._top_gear = car.top_gear

    def plan(
        self,
        path: paths.Path,
        speed: ArrayLike | None = None,
        controls: Mapping[str, Any] | None = None,
        closed: bool = False,
        speed_ramp: float = 0.0,
    ) -> Plan:
        """Follow a path, unless `controls` has `steer`; and hold a speed [m/s], if one is given.

        `controls` are columns against time, for what the driver does not work. `speed_ramp` is the
        rise of the speed's square [m²/s³].
        """
        columns = {"t": [0.0], **(controls or {})}
        pilot, waypoints = self.record.copy(), path.copy()
        pilot["steers"], pilot["pedals"], pilot["closed"] = (
            "steer" not in columns,
            speed is not None,
            closed,
        )
        pilot["spacing"], pilot["speed_ramp"] = paths.spacing_of(path), speed_ramp
        waypoints["speed"] = 0 if speed is None else speed
        return Plan(pilot, waypoints, control_table(columns, self._top_gear))


def strides(
    sim: Simulation, plan: Plan, done: Callable[[Log], bool], longest: float, stride: float = 1.0
) -> Iterator[Log]:
    """Drive in strides [s] until the last one's log is `done`, for at most `longest` [s]."""
    yield (log := sim.run(plan, min(stride, longest), RATE))
    end = sim["t"] + longest - stride
    while not done(log) and sim["t"] < end - 1e-6:
        yield (log := sim.run(plan, min(stride, end - sim["t"]), RATE))


def whole(parts: Iterable[Log]) -> Log:
    """Join a drive's strides. If it is cut short, the error gets all of them so far."""
    logs: list[Log] = []
    try:
        logs.extend(parts)
    except (NotFiniteError, Interrupted) as error:
        if logs:
            error.log = Log.joined([*logs, error.log] if error.log else logs)
        raise
    return Log.joined(logs)


def run_until(
    sim: Simulation, plan: Plan, done: Callable[[Log], bool], longest: float, stride: float = 1.0
) -> Log:
    return whole(strides(sim, plan, done, longest, stride))


def smoothed(values: NDArray[np.float64], seconds: float) -> NDArray[np.float64]:
    """Return the means over every stretch of this length, in a log at RATE."""
    rows = min(len(values), round(seconds * RATE))
    return np.convolve(values, np.ones(rows) / rows, "valid")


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
