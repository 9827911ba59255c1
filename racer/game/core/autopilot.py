"""The computer at the wheel. Its plan takes seconds to make, so that happens beside the game."""

import time
from concurrent.futures import Future
from functools import lru_cache, partial

from racer.config.errors import InputError
from racer.driver.laps import lap_plan
from racer.driver.race import racing_plan
from racer.game.core.background import in_background
from racer.sim.build import Build
from racer.sim.controls import Plan
from racer.sim.simulation import Simulation

_racing_plan = lru_cache(maxsize=1)(racing_plan)


def require_circuit(build: Build) -> None:
    if not build.road.length:
        name = build.setup.track.name
        raise InputError(f"The computer driver needs a circuit, and {name} is not one")


def plan_in_background(sim: Simulation) -> Future[Plan]:
    """Start on the plan for the setup as it is now."""
    return in_background(partial(lap_plan, sim.twin()))


class Autopilot:
    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self.wanted = False
        self.planning: Future[Plan] | None = None
        self._plan: Plan | None = None
        self._planned_for: Build | None = None
        self._planning_since = 0.0

    @property
    def plan(self) -> Plan | None:
        """Return the plan to drive by, or None while the person has the car."""
        if grid := self._sim.grid:  # past the finish it takes the car, to be out of the way
            return _racing_plan(grid) if self.wanted or self._sim["race_status"] else None
        return self._plan if self.wanted else None

    @property
    def status(self) -> str:
        who = "The computer drives" if self.plan else "You drive"
        if not (self.wanted and self.planning):
            return who
        seconds = time.monotonic() - self._planning_since
        return f"{who} · {'replanning' if self.plan else 'the computer plans'}, {seconds:.0f} s"

    def engage(self) -> None:
        """Take the car as soon as there is a plan. Raises InputError if there can be none."""
        require_circuit(self._sim.build)
        self.wanted = True
        self.advance()

    def advance(self) -> None:
        """Take up a finished plan, and start another if the setup has changed since."""
        if self.planning and self.planning.done():
            finished, self.planning = self.planning, None
            try:
                self._plan = finished.result()
            except InputError:
                self.wanted, self._plan, self._planned_for = False, None, None
                raise
        if self._sim.grid:
            return
        if self.wanted and not self.planning and self._planned_for is not self._sim.build:
            self._planned_for, self._planning_since = self._sim.build, time.monotonic()
            self.planning = plan_in_background(self._sim)
