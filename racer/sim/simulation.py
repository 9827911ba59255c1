"""One car on one track."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, number, quoted
from racer.config.setup import Setup
from racer.config.track import Track
from racer.formats.sources import Reference, Sources
from racer.physics.channels import CHANNEL_NAMES, WHEELS
from racer.recording.history import History
from racer.recording.journal import Change, Driving, JournalEntry
from racer.recording.writer import Recorder
from racer.roads.road import Road
from racer.sim import initial_state
from racer.sim.build import Build, build
from racer.sim.car_data import (
    NO_MARKS,
    NO_ROWS,
    STEPS_A_CALL,
    KernelCar,
    Steps,
    as_numbers,
)
from racer.sim.contact import read_patch
from racer.sim.controls import Controls, Plan, control_table, controls_in
from racer.sim.field import Grid
from racer.sim.initial_state import Held, Start
from racer.sim.results import Result, results
from racer.sim.shadow import Shadow
from racer.sim.stopping import LONGEST_RUN, Interrupted, NotFiniteError, checked_steps, room_for
from racer.telemetry.contact_patch import ContactPatch
from racer.telemetry.log import Log, place_of

_RELEASED = Controls()

Controller = Callable[["Simulation"], Controls]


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


class Simulation:
    """An immutable setup and a changing state. It starts at rest, as after `reset()`.

    `settings` maps dotted keys to values, as `--set` does. No settings file is read unless
    `config` names one.
    """

    _held: object = None  # the Controls or Plan that the journal's last entry stands for
    _readings: NDArray[np.float64] | None = None
    _recorder: Recorder | None = None
    _shadow: Shadow | None = None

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

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_recorder": None}  # a copy does not write to the same file

    def __repr__(self) -> str:
        return f"<Simulation of {self.build}: {self['speed']:.1f} m/s at {self['t']:g} s>"

    @property
    def setup(self) -> Setup:
        return self.build.setup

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

    @property
    def steps(self) -> int:
        """Return the number of steps since the reset."""
        return self._steps

    @property
    def journal(self) -> tuple[JournalEntry, ...]:
        """Return every change and all the controls since the reset, which is the first entry."""
        return tuple(self._journal)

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
        self._journal: list[JournalEntry] = []
        self._steps = 0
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
        return initial_state.held(self.build, start, self._check(controls or _RELEASED).as_table())

    def recover(self) -> None:
        """Stand the car upright and still on the track nearby. The clock and the lap go on."""
        self._replace(initial_state.recovered(self._car, self.build), "recover")

    def put(self, start: Start) -> None:
        """Put the car down in a motion. The clock goes on, unless it has not begun."""
        if self._steps:
            self._replace(initial_state.recovered(self._car, self.build, start), "jump")
        else:
            self._journal = []
            self._replace(initial_state.placed(self.build, start), start)

    def record(self, path: str | os.PathLike[str]) -> Recorder:
        """Write all that happens from now on to a .racer file, until `stop_recording`.

        Meanwhile the journal goes to the file and is not kept, so that memory stays flat.
        """
        self.stop_recording()
        cause: Any = (
            last.cause
            if isinstance(last := self._journal[-1], Change) and isinstance(last.cause, Start)
            else "jump"
        )
        start = Change(0, self.sources, self.build, self._car.copy(), cause)
        self._recorder = Recorder(Path(path), start, self.setup.settings.telemetry.rate)
        return self._recorder

    def stop_recording(self) -> None:
        if self._recorder:
            self._recorder.close()
        self._recorder = None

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
        car = initial_state.refitted(self._car if is_fair else self._car.alone(), rebuilt)
        self.sources, self.build = sources, rebuilt
        self._replace(car, "apply")

    def step(self, controls: Controls | Plan | None = None, steps: int = 1) -> None:
        """Hold the controls, or none, for some steps; or let the computer driver go on."""
        if type(steps) is not int or not 0 < steps <= STEPS_A_CALL:
            count = checked_steps(steps, self._step_rate)
            for done in range(0, count, STEPS_A_CALL):
                self.step(controls, min(STEPS_A_CALL, count - done))
            steps = 0
        if controls is not self._held or controls is None:
            self._begin(_RELEASED if controls is None else controls)
        if steps:
            self._advance(steps)

    def run(
        self,
        controls: Controls | Plan | Mapping[str, Any] | Controller | None = None,
        duration: float | None = None,
        rate: float | None = None,
        control_rate: float = 100.0,
    ) -> Log:
        """Drive on, and return this call's rows of channels, both ends included.

        Args:
            controls: Controls to hold; columns such as {"t": [...], "steer": [...]}, with t from
                0, linear between rows; a function of the simulation that returns Controls; or the
                computer driver's Plan.
            duration: [s]. Columns run to their last time unless it is given.
            rate: Rows a second, rounded to whole steps; the setting telemetry.rate unless given.
            control_rate: Calls of a function a second, likewise.
        """
        source: Any = _RELEASED if controls is None else controls
        if isinstance(source, Log):
            source = controls_in(source)
        if isinstance(source, Mapping):
            source = control_table(source, self.setup.car.top_gear)
            duration = source[-1, 0] if duration is None else duration
        if duration is None:
            raise InputError("give a duration [s]")
        if number("duration", duration, 0) > LONGEST_RUN:
            raise InputError(f"a run may last at most 24 hours, not {duration:g} s")
        steps = round(duration * self._step_rate)
        every = self._steps_between(
            "rate", self.setup.settings.telemetry.rate if rate is None else rate
        )
        rows = room_for(math.ceil(steps / every) + 1)
        history, self._rows_written = History(self._journal, self._step_rate), 0
        try:
            if callable(source):
                interval = self._steps_between("control_rate", control_rate)
                self._follow(source, interval, steps, rows, every, history)
            else:
                if isinstance(controls, Mapping):
                    self._note(Driving(self._steps, source))
                else:
                    self._begin(source)
                self._play(steps, rows, every)
        except (NotFiniteError, KeyboardInterrupt) as error:
            stop = error if isinstance(error, NotFiniteError) else Interrupted()
            if kept := self._rows_written:
                stop.log = Log(as_numbers(rows)[:kept], self._saver(history))
            raise stop from None
        return Log(as_numbers(rows), self._saver(history))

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

    @property
    def _step_rate(self) -> float:
        return 1 / self.setup.settings.physics.step

    def _changed(self, changes: Mapping[str, Any] | Sources, origin: str) -> Sources:
        return changes if isinstance(changes, Sources) else self.sources.changed(changes, origin)

    def _steps_between(self, name: str, rate: float) -> int:
        return max(1, round(self._step_rate / number(name, rate, 1 / LONGEST_RUN)))

    def _replace(self, car: KernelCar, cause: Any) -> None:
        self._car, self._readings = car, None
        change = Change(self._steps, self.sources, self.build, car.copy(), cause)
        self._note(change)
        self._announce(change)

    def _announce(self, change: Change) -> None:
        if self._recorder:
            self._recorder.changed(change)
        if self._shadow:
            self._shadow = Shadow(self._shadow.build, self._car)

    def _note(self, entry: JournalEntry) -> None:
        self._held = None
        if self._recorder:
            self._journal = []  # a new list, since snapshots share the old one
        self._journal.append(entry)

    def _saver(self, history: History) -> Callable[[Path, NDArray[np.float64]], None] | None:
        """Return what saves rows as a recording, if the journal goes back to step 0."""
        journal = self._journal
        whole = history.is_whole and isinstance(journal[0], Change) and not journal[0].step
        return partial(history.save, journal, len(journal)) if whole else None

    def _read(self) -> NDArray[np.float64]:
        if self._readings is None:
            self._readings = self._car.read()
        return self._readings

    def _begin(self, controls: object) -> None:
        """Journal held controls, a table or a plan, unless they only go on from the last step."""
        if isinstance(controls, Plan | np.ndarray):
            last = self._journal[-1]
            if not (isinstance(last, Driving) and last.controls is controls):
                self._note(Driving(self._steps, controls))
        elif self._check(controls) != self._held:
            self._note(Driving(self._steps, controls.as_table()))  # type: ignore[attr-defined]
        self._held = controls

    def _check(self, controls: object) -> Controls:
        if not isinstance(controls, Controls):
            raise InputError(f"expected racer.Controls, not {quoted(controls)}")
        if controls.gear and controls.gear > (top := self.setup.car.top_gear):
            raise InputError(f"gear must be from -1 to {top}, not {controls.gear}")
        return controls

    def _advance(
        self, steps: int, marks: Steps = NO_MARKS, rows: NDArray[np.void] = NO_ROWS
    ) -> None:
        began, controls, shown = self._journal[-1]  # type: ignore[misc]
        shadow = self._shadow.attached(NO_ROWS) if self._shadow else None
        car, elapsed, self._readings = self._car, shown + self._steps - began, None
        try:
            if self._recorder:
                finite = self._recorder.advance(car, controls, steps, elapsed, marks, rows, shadow)
            else:
                finite = car.advance(controls, steps, elapsed, marks, rows, shadow)
            self._steps += steps
        except KeyboardInterrupt:  # which Python raises once the kernel has returned
            self._steps = car.ticks
            raise
        if not finite:
            self._steps = car.ticks
            raise NotFiniteError(
                f"{self.setup.car.name}: the state stopped being finite at t = "
                f"{self._steps / self._step_rate:.3f} s. Shorten physics.step"
            )

    def _play(self, steps: int, rows: NDArray[np.void], every: int) -> None:
        marks, written, start = np.minimum(np.arange(len(rows)) * every, steps), 0, self._steps
        try:
            for done in range(0, max(steps, 1), STEPS_A_CALL):
                stride = min(STEPS_A_CALL, steps - done)
                due = slice(written, written := int(marks.searchsorted(done + stride, "right")))
                self._advance(stride, marks[due] - done, rows[due])
        finally:
            self._rows_written = math.ceil((self._steps - start) / every)

    def _follow(
        self,
        driver: Controller,
        interval: int,
        steps: int,
        rows: NDArray[np.void],
        every: int,
        history: History,
    ) -> None:
        numbers, done = as_numbers(rows), 0
        numbers[0], self._rows_written = self._read(), 1
        while done < steps:
            if done % interval == 0:
                self._begin(self._ask(driver, history))
            stride = min(interval - done % interval, every - done % every, steps - done)
            self._advance(stride)
            done += stride
            if done % every == 0 or done == steps:
                numbers[self._rows_written] = self._read()
                self._rows_written += 1

    def _ask(self, driver: Controller, history: History) -> Controls:
        """Call a controller, and note where it has reset or restored the simulation."""
        left, length, step = self._journal, len(self._journal), self._steps
        controls = driver(self)
        journal = self._journal
        # One that only looks ahead comes back to where it was.
        back = (self._steps, len(journal)) == (step, length) and journal[-1] is left[length - 1]
        if journal is not left and not back and not self._recorder:
            cause: Any = journal[0].cause if len(journal) == 1 else "jump"  # type: ignore[union-attr]
            to = Change(self._steps, self.sources, self.build, self._car.copy(), cause)
            history.jump(left[:length], step, to, journal, self._rows_written)
        return controls
