"""Many copies of one car, each held in a motion of its own on a level road, on all cores."""

import functools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError
from racer.config.track import Track
from racer.physics.vehicle.holding import HOLD
from racer.roads.road import Pose, Road
from racer.sim import initial_state
from racer.sim.build import Build
from racer.sim.car_data import KEEP_CONTROLS, KernelCar

_SPIN = 1.02  # of a driven wheel, over that of rolling freely
_ENDLESS = 1e6  # times its battery, so that a long hold does not run it down


@functools.cache
def _level_road() -> Road:
    return Road(Track())


def on_all_cores(work: Callable[[Any], Any], tasks: Sequence[Any]) -> list[Any]:
    with ThreadPoolExecutor(getattr(numba.config, "NUMBA_DEFAULT_NUM_THREADS", 1)) as pool:
        return [*pool.map(work, tasks)]


def rolling_radius(spec: Any) -> float:
    """Return about that of the rear wheels [m]."""
    tire = spec["tire"][0]
    squash = tire["squash_d"] * np.arctan(tire["squash_b"]) + tire["squash_f"]
    return float((tire["radius"] - tire["squash"] * squash)[2])


def revs_in_gears(spec: Any, speed: Any) -> NDArray[np.float64]:
    """Return the engine's speed over its limit, by gear and then as `speed` [m/s] is shaped."""
    ratios = spec["ratio"][0, 2 : spec["gears"][0] + 2] / spec["limit_speed"][0]
    return np.multiply.outer(ratios, _SPIN * speed / rolling_radius(spec))


def pull_in_gears(spec: Any, speed: Any) -> NDArray[np.float64]:
    """Return about each gear's acceleration [m/s²], without drag; -inf past its limiter."""
    car, radius, revs = spec[0], rolling_radius(spec), revs_in_gears(spec, speed)
    ratios = car["ratio"][2 : car["gears"] + 2]
    turning = revs * car["limit_speed"]
    turning[0] = np.maximum(turning[0], car["launch_speed"])
    curve = (car[name][: car["torque_points"]] for name in ("torque_speed", "torque_value"))
    mass = (
        car["mass"]
        + (
            car["wheel_inertia"].sum()
            + car["motors"]["rotors"].sum()
            + car["engine_inertia"] * ratios**2
        )
        / radius**2
    )
    pull = np.interp(turning, *curve).T * ratios / (radius * (1 + car["driveline_loss"]) * mass)
    return np.where(revs < 0.985, pull.T, -np.inf)


def gears_for(spec: Any, speed: float) -> list[int]:
    """Return the gear that pulls best, and the next too if wheelspin may reach the limiter."""
    pulls = pull_in_gears(spec, speed)
    best = int(pulls.argmax()) if np.isfinite(pulls).any() else len(pulls) - 1
    is_near = revs_in_gears(spec, speed)[best] > 0.88 and best + 1 < len(pulls)
    return [best + 1, *[best + 2] * int(is_near)]


class Treadmill:
    """The air is still, and stability control is off, since there is no path to keep to."""

    def __init__(self, tables: Build, grip: float = 1.0, load: float = 1.0) -> None:
        """`grip` and `load` multiply the setup's grip and gravity."""
        spec = tables.spec.copy()
        spec["wind"] = spec["stability_control"] = 0
        spec["auto_clutch"] = 1
        spec["motors"]["energy"] *= _ENDLESS
        spec["grip"] *= grip
        spec["gravity"] *= load
        self.build = replace(tables, spec=spec, road=_level_road())

    def rolling(self, speed: float, gear: int) -> KernelCar:
        """Return the car at a speed [m/s], settled."""
        start = initial_state.Start(Pose(0, 0, 0), speed, gear=gear)
        car = initial_state.placed(self.build, start)
        car.work["gear"] = gear
        return car

    def holding(self, car: KernelCar, speed: float, **trim: float) -> NDArray[np.void]:
        hold = np.zeros(1, HOLD)
        hold["place"], hold["velocity"] = car.state["position"], (speed, 0, 0)
        hold["up"], hold["nose"] = (0, 0, 1), (1, 0, 0)
        for name, value in (trim | {"speed": speed}).items():
            hold["trim"][name] = value
        return hold

    def run(self, car: KernelCar, hold: NDArray[np.void], seconds: float) -> Any:
        """Step on, and return a copy of the TRIM record."""
        if not car.advance(KEEP_CONTROLS, round(seconds * car.spec["step_rate"]), hold=hold):
            name = self.build.setup.car.name
            raise InputError(f"{name}: its state stopped being finite. Shorten physics.step")
        return hold["trim"].copy()[0]
