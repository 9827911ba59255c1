"""Races in the game. A grid takes seconds to make, so that happens beside the drive."""

import math
from concurrent.futures import Future

from racer.config.errors import InputError
from racer.config.settings import Race
from racer.driver.race import make_grid, require_loop
from racer.game.core.background import in_background
from racer.game.core.standings import looks_of
from racer.render.scene import Channels
from racer.render.shapes.bodies import car_meshes
from racer.sim.build import Build
from racer.sim.field import Grid
from racer.sim.simulation import Simulation


class RaceEntry:
    """The race that the person wants to be in. If a change of setup ends it, it is made again."""

    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self.race: Race | None = None
        self.planning: Future[Grid] | None = None
        self._planned_for: Build | None = None
        self._progress = 0, 1

    @property
    def status(self) -> str:
        done, count = self._progress
        return "The opponents are practising" + f": setup {done + 1} of {count}" * (count > 1)

    def enter(self, race: Race) -> None:
        """Raises InputError if there can be no race here."""
        self.withdraw()
        require_loop(self._sim.road)
        sim, self.race, self._planned_for = self._sim.twin(), race, self._sim.build

        def plan() -> Grid:
            grid = make_grid(sim, race, lambda *progress: setattr(self, "_progress", progress))
            for look in looks_of(grid):
                car_meshes(look)  # or the first frame would wait for each paint
            return grid

        self.planning = in_background(plan)

    def withdraw(self) -> None:
        self.race = self.planning = None

    def advance(self) -> Grid | None:
        """Return a grid once it is ready. On an InputError the entry is withdrawn."""
        if not self.race:
            return None
        if not self.planning:
            if not self._sim.grid:
                self.enter(self.race)
            return None
        if not self.planning.done():
            return None
        if self._planned_for is not self._sim.build:
            self.enter(self.race)
            return None
        finished, self.planning = self.planning, None
        try:
            return finished.result()
        except InputError:
            self.withdraw()
            raise


def moved_on(car: Channels, seconds: float) -> dict[str, float]:
    """Return a car as it is a moment later, or earlier, so that it is drawn in step with yours."""
    cos, sin = seconds * math.cos(car["yaw"]), seconds * math.sin(car["yaw"])
    x, y = car["vx"] * cos - car["vy"] * sin, car["vx"] * sin + car["vy"] * cos
    return {**car, "x": car["x"] + x, "y": car["y"] + y}
