"""Stepping a car: each control and change is journalled, and recorded if a recording is on."""

import math
import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, number, quoted
from racer.config.setup import Setup
from racer.formats.sources import Sources
from racer.recording.history import History
from racer.recording.journal import Change, Driving, JournalEntry
from racer.recording.writer import Recorder
from racer.sim.build import Build
from racer.sim.car_data import (
    NO_MARKS,
    NO_ROWS,
    STEPS_A_CALL,
    KernelCar,
    Steps,
    as_numbers,
)
from racer.sim.controls import Controls, Plan, control_table, controls_in
from racer.sim.initial_state import Start
from racer.sim.shadow import Shadow
from racer.sim.stopping import LONGEST_RUN, Interrupted, NotFiniteError, checked_steps, room_for
from racer.telemetry.log import Log

_RELEASED = Controls()


class JournalledCar:
    """The part of `Simulation` that moves it through time."""

    sources: Sources
    build: Build
    _journal: list[JournalEntry]
    _steps: int
    _held: object = None  # the Controls or Plan that the journal's last entry stands for
    _readings: NDArray[np.float64] | None = None
    _recorder: Recorder | None = None
    _shadow: Shadow | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_recorder": None}  # a copy does not write to the same file

    @property
    def setup(self) -> Setup:
        return self.build.setup

    @property
    def steps(self) -> int:
        """Return the number of steps since the reset."""
        return self._steps

    @property
    def journal(self) -> tuple[JournalEntry, ...]:
        """Return every change and all the controls since the reset, which is the first entry."""
        return tuple(self._journal)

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
        controls: Controls | Plan | Mapping[str, Any] | Callable[[Self], Controls] | None = None,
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

    @property
    def _step_rate(self) -> float:
        return 1 / self.setup.settings.physics.step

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
        driver: Callable[[Self], Controls],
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

    def _ask(self, driver: Callable[[Self], Controls], history: History) -> Controls:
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
