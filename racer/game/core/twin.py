"""The idle setup as a second car, which gets the very controls that the first one gets."""

import math
from typing import Any

from racer.physics.channels import CHANNEL_NAMES
from racer.physics.layout import AUTOMATIC, CONTROL_NAMES
from racer.render.scene import Channels
from racer.sim.build import Build
from racer.sim.controls import Controls, Plan
from racer.sim.interventions import refitted
from racer.sim.simulation import Simulation

FURTHEST, MOST_TURNED = 15.0, math.radians(90)  # m and rad, past which it has strayed


class Twin:
    def __init__(self, sim: Simulation, tables: Build) -> None:
        self._sim, self.build = sim, tables
        self.put_back()

    def put_back(self) -> None:
        """Give it the first car's place and motion."""
        self._car = refitted(self._sim.snapshot().car.alone(), self.build)
        self._is_finite = True

    def follow(self, controls: Controls | Plan, steps: int) -> None:
        """Take the steps that the first car has just taken."""
        if isinstance(controls, Plan):  # what the computer gave the first car, not its plan
            given: Any = {name: self._sim[name] for name in CONTROL_NAMES}
            gear = given.pop("gear")
            controls = Controls(**given, gear=None if gear == AUTOMATIC else round(gear))
        self._is_finite = self._car.advance(controls.as_table(), steps)

    def channels(self) -> dict[str, float]:
        return dict(zip(CHANNEL_NAMES, self._car.read().tolist(), strict=True))

    def has_strayed(self, first: Channels) -> bool:
        metres, turned = apart(first, self.channels())
        return not (self._is_finite and metres < FURTHEST and abs(turned) < MOST_TURNED)


def apart(first: Channels, second: Channels) -> tuple[float, float]:
    """Return the distance [m], and how much further left the second has turned [rad]."""
    metres = math.hypot(second["x"] - first["x"], second["y"] - first["y"])
    return metres, second["yaw"] - first["yaw"]
