"""Running whole steps to keep up with a clock, so that the frame rate never touches the physics."""

import math
from collections.abc import Callable

from racer.game.core.poses import blended
from racer.render.overlays.history import History
from racer.render.scene import Channels
from racer.sim.controls import Controls, Plan
from racer.sim.simulation import Simulation
from racer.sim.stopping import NotFiniteError

CONTROL_TIME = 0.01  # s between calls of the driver
LONGEST_CATCH_UP = 0.25  # s in one frame; after a longer stall the rest is dropped


def control_interval(sim: Simulation) -> int:
    """Return the number of steps between calls of the driver."""
    return round(CONTROL_TIME / sim.setup.settings.physics.step)


class Stepper:
    """`on_blow_up` is called if the state stops being finite, and must replace it.

    `on_row` gets each row of channels that goes into the history, before the driver is asked.
    `on_steps` gets the controls of each few steps, once they are taken.
    """

    def __init__(
        self,
        sim: Simulation,
        driver: Callable[[Simulation], Controls | Plan],
        on_blow_up: Callable[[], None],
        on_row: Callable[[Channels], None] = lambda channels: None,
        on_steps: Callable[[Controls | Plan, int], None] = lambda controls, steps: None,
    ) -> None:
        self._sim, self._driver, self._on_blow_up = sim, driver, on_blow_up
        self._on_row, self._on_steps, self.history = on_row, on_steps, History()
        self._controls: Controls | Plan = Controls()
        self._owed = 0.0  # steps
        self.jump()

    def jump(self) -> None:
        """Take up the simulation's state after it was changed from outside."""
        self._before = self.now = self._sim.channels()

    def release_controls(self) -> None:
        """Hold nothing until the driver is next asked."""
        self._controls = Controls()

    def advance(self, seconds: float) -> None:
        self._owed += min(seconds, LONGEST_CATCH_UP) / self._sim.setup.settings.physics.step
        steps = math.floor(self._owed + 1e-6)
        self._owed -= steps
        if steps:
            self._run(steps - 1)
            self._before = self._sim.channels()
            self._run(1)
            self.now = self._sim.channels()

    def shown(self) -> dict[str, float]:
        """Return the channels, with the pose blended between the last two steps."""
        return blended(self._before, self.now, max(self._owed, 0.0), self.now)

    def _run(self, steps: int) -> None:
        sim, interval = self._sim, control_interval(self._sim)
        while steps:
            if sim.steps % interval == 0:
                if self.history.wants(sim["t"]):
                    self.history.add(row := sim.channels())
                    self._on_row(row)
                self._controls = self._driver(sim)
            stride = min(steps, interval - sim.steps % interval)
            try:
                sim.step(self._controls, stride)
            except NotFiniteError:
                self._on_blow_up()
                return
            self._on_steps(self._controls, stride)
            steps -= stride
