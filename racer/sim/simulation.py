"""One car on one track."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, quoted
from racer.config.track import Track
from racer.formats.sources import Reference, Sources
from racer.physics.channels import CHANNEL_NAMES, WHEELS
from racer.recording.journal import Change, JournalEntry
from racer.roads.road import Road
from racer.sim import initial_state
from racer.sim.build import Build, build
from racer.sim.car_data import (
    KernelCar,
)
from racer.sim.contact import read_patch
from racer.sim.controls import Controls
from racer.sim.field import Grid
from racer.sim.initial_state import Held, Start
from racer.sim.interventions import recovered, refitted
from racer.sim.journalled_car import JournalledCar
from racer.sim.results import Result, results
from racer.sim.shadow import Shadow
from racer.telemetry.contact_patch import ContactPatch
from racer.telemetry.log import place_of


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A setup and a copy of the state, for `Simulation.restore`."""

    sources: Sources
    build: Build
    car: KernelCar
    journal: list[JournalEntry]  # shared, and only ever appended to
    journal_length: int

    def __repr__(self) -> str:
        return f"<Snapshot of {self.build} at step {self.car.ticks}>"

    def contact_patch(self, wheel: str) -> ContactPatch:
        return read_patch(self.car, WHEELS.index(wheel), self.car.read())


class Simulation(JournalledCar):
    """An immutable setup and a changing state. It starts at rest, as after `reset()`.

    `settings` maps dotted keys to values, as `--set` does. No settings file is read unless
    `config` names one.
    """

    def __init__(
        self,
        car: Reference | None = None,
        track: Reference | None = None,
        tire: Reference | None = None,
        tire_model: Any = None,
        friction_circle_method: Any = None,
        settings: Mapping[str, Any] | None = None,
        config: Reference | Sources | None = None,
    ) -> None:
        self.sources = Sources.chosen(
            car, track, tire, tire_model, friction_circle_method, settings, config
        )
        self.build = build(self.sources.resolve())
        self.reset()

    @classmethod
    def of(cls, sources: Sources, tables: Build, car: KernelCar | None = None) -> "Simulation":
        """Return a simulation of tables that are built already: at rest, or from a car's state."""
        sim = object.__new__(cls)
        sim.sources, sim.build = sources, tables
        if car:
            sim._journal, sim._steps = [], car.ticks
            sim._replace(car.copy(), "jump")
        else:
            sim.reset()
        return sim

    def __repr__(self) -> str:
        return f"<Simulation of {self.build}: {self['speed']:.1f} m/s at {self['t']:g} s>"

    @property
    def road(self) -> Road:
        return self.build.road

    @property
    def cones(self) -> NDArray[np.void]:
        """Return each cone's x, y and z [m], and the time at which it was `hit`, or 0."""
        return self._car.cones.copy()

    @property
    def grid(self) -> Grid | None:
        """Return the race that the car is in."""
        return self._car.field.grid if self._car.field else None

    def reset(
        self,
        speed: float = 0.0,
        position: tuple[float, float] | None = None,
        yaw: float | None = None,
        height: float = 0.0,
        gear: int | None = None,
        yaw_rate: float = 0.0,
        sideslip: float = 0.0,
    ) -> None:
        """Start again: settled, moving at `speed` [m/s], in `gear` or a fitting one.

        The car stands at the track's start unless given a `position` (x, y) [m] of its centre of
        mass or a `yaw` [rad]. `height` [m] raises it for a drop. `yaw_rate` [rad/s] and
        `sideslip` [rad] are positive to the left.
        """
        given = speed, position, yaw, height, gear, yaw_rate, sideslip
        start = initial_state.checked_start(self.build, *given)
        car = initial_state.placed(self.build, start)
        self._journal, self._steps = [], 0
        self._replace(car, start)

    def line_up(self, grid: Grid) -> None:
        """Start again, in a race. `racer.start_race` makes the grid. A reset ends the race."""
        car = initial_state.on_the_grid(self.build, grid)
        self._journal, self._steps = [], 0
        self._replace(car, Start(grid.entrants[0].pose))

    def hold(
        self,
        speed: float,
        controls: Controls | None = None,
        yaw_rate: float = 0.0,
        sideslip: float = 0.0,
    ) -> Held:
        """Return the loads on a copy of the car that is held in this motion until it settles."""
        start = initial_state.checked_start(
            self.build, speed, None, None, 0, None, yaw_rate, sideslip
        )
        return initial_state.held(self.build, start, self._check(controls or Controls()).as_table())

    def recover(self) -> None:
        """Stand the car upright and still on the track nearby. The clock and the lap go on."""
        self._replace(recovered(self._car, self.build), "recover")

    def put(self, start: Start) -> None:
        """Put the car down in a motion. The clock goes on, unless it has not begun."""
        if self._steps:
            self._replace(recovered(self._car, self.build, start), "jump")
        else:
            self._journal = []
            self._replace(initial_state.placed(self.build, start), start)

    def set_shadow(self, changes: Mapping[str, Any] | Sources | Build | None) -> None:
        """Run the tires of a changed setup on this car's slips, loads and cambers; None stops."""
        if not isinstance(changes, Build | None):
            changes = build(self._changed(changes, "shadow").resolve(), self.build)
        self._shadow = Shadow(changes, self._car) if changes else None

    def shadow_channels(self) -> dict[str, float] | None:
        """Return every channel now, with the shadow's tires in place of the car's own."""
        row = self._shadow.read(self._car).tolist() if self._shadow else None
        return row and dict(zip(CHANNEL_NAMES, row, strict=True))

    def twin(self, track: Track | None = None) -> "Simulation":
        """Return a separate simulation of this setup, at rest, on another track if given."""
        tables = self.build
        if track:
            tables = replace(tables, setup=replace(self.setup, track=track), road=Road(track))
        return Simulation.of(self.sources, tables)

    def apply(self, changes: Mapping[str, Any] | Sources) -> None:
        """Change any settings, by dotted key, while moving. On an error nothing changes.

        A change of the track, the weather or how tires age ends a race.
        """
        sources = self._changed(changes, "apply")
        rebuilt = build(sources.resolve(), self.build)
        if rebuilt.setup.settings.physics.step != self.setup.settings.physics.step:
            raise InputError("physics.step cannot change in a drive. Make a new Simulation")
        is_fair = not self.grid or rebuilt.setup.shares_a_world_with(self.setup)
        car = refitted(self._car if is_fair else self._car.alone(), rebuilt)
        self.sources, self.build = sources, rebuilt
        self._replace(car, "apply")

    def __getitem__(self, channel: str) -> float:
        return float(self._read()[place_of(channel)])

    def channels(self) -> dict[str, float]:
        """Return every channel, now."""
        return dict(zip(CHANNEL_NAMES, self._read().tolist(), strict=True))

    def opponents(self) -> list[dict[str, float]]:
        """Return every channel of each other car in a race, now."""
        return self._car.opponents()

    def results(self) -> list[Result]:
        """Return a race's standings now, from the leader on. Outside a race there are none."""
        grid = self.grid
        return results(grid, self.build, [self.channels(), *self.opponents()]) if grid else []

    def contact_patch(self, wheel: str) -> ContactPatch:
        """Return the elements of the patch of wheel "fl", "fr", "rl" or "rr" in the last step."""
        if wheel not in WHEELS:
            raise InputError(f"there is no wheel {quoted(wheel)}. Choose from: {', '.join(WHEELS)}")
        return read_patch(self._car, WHEELS.index(wheel), self._read())

    def snapshot(self) -> Snapshot:
        journal = self._journal
        return Snapshot(self.sources, self.build, self._car.copy(), journal, len(journal))

    def restore(self, saved: Snapshot) -> None:
        """Go back to a snapshot's setup, state and journal."""
        if not isinstance(saved, Snapshot):
            raise InputError(f"restore takes what snapshot() returned, not {quoted(saved)}")
        if (
            saved.build.setup.settings.physics.step != self.setup.settings.physics.step
            and self._recorder
        ):
            raise InputError("physics.step cannot change in a recording")
        self.sources, self.build, self._car = saved.sources, saved.build, saved.car.copy()
        self._journal, self._held = saved.journal[: saved.journal_length], None
        self._steps, self._readings = self._car.ticks, None
        self._announce(Change(self._steps, self.sources, self.build, self._car, "jump"))

    def state_hash(self) -> str:
        """Return a digest of all that moves. Equal drives have equal hashes."""
        return self._car.state_hash()

    def _changed(self, changes: Mapping[str, Any] | Sources, origin: str) -> Sources:
        return changes if isinstance(changes, Sources) else self.sources.changed(changes, origin)
