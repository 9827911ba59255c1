"""Plans for the computer driver, from a path and a setup."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from racer.common import STANDARD_GRAVITY
from racer.driver import paths
from racer.physics.driver.path_following import PILOT
from racer.sim.build import Build
from racer.sim.build.chassis import corner_masses
from racer.sim.controls import Plan, control_table

_NEAR_PEAK = 0.97  # the driver takes the slip that gives this share of the peak as the best
# In a test of the limit it is this share, if that takes no more than this much more slip.
_AT_PEAK, _FURTHER = 0.997, 1.5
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
