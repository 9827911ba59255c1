"""A user's controller that rides with whoever drives, and may change their controls."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, quoted
from racer.config.track import Track
from racer.formats.user_code import mistake
from racer.formats.user_function import UserFunction
from racer.physics.layout import AUTOMATIC, CONTROL_NAMES, WHEEL_CONTROLS
from racer.recording.journal import Driving, JournalEntry
from racer.sim.car_data import NO_MARKS, NO_ROWS, Steps
from racer.sim.controls import COLUMNS, USUAL_WIDTH, Controls, Plan
from racer.sim.simulation import Simulation, Snapshot

_RELEASED = Controls()


def _as_row(controls: Controls) -> NDArray[np.float64]:
    row, values = np.zeros(len(COLUMNS)), controls.as_table()[0]
    row[: len(values)] = values
    return row


class Controller(UserFunction):
    """f(sim, controls) returns the controls to use. f(sim) returns wheel torques to add."""

    noun = "controller"

    def __init__(self, given: Any) -> None:
        super().__init__(given)
        self.loaded()

    @classmethod
    def chosen(cls, given: Any) -> "Controller | None":
        return None if given in (None, "none") else given if isinstance(given, cls) else cls(given)

    def loaded(self) -> Callable[[Simulation, Controls], Controls]:
        function = self.function()
        wanted = inspect.signature(function).parameters.values()
        count = sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in wanted)
        if count not in (1, 2):
            raise InputError(f"the controller {self} must take (sim, controls), or (sim)")

        def ask(sim: Simulation, controls: Controls) -> Controls:
            try:
                answer = function(sim, controls) if count == 2 else function(sim)
            except (Exception, SystemExit) as error:
                if not self.path:  # in Python, its own traceback says most
                    raise
                raise InputError(f"{mistake(str(self.path), error)}, at {sim['t']:.2f} s") from None
            if not isinstance(answer, Controls):
                raise InputError(f"{self} must return racer.Controls, not {quoted(answer)}")
            if count == 2:
                return answer
            if replace(answer, drive_torque=None, brake_torque=None) != _RELEASED:
                raise InputError(
                    f"to change more than wheel torques, {self} must take (sim, controls)"
                )
            sums: Any = (_as_row(controls) + _as_row(answer))[USUAL_WIDTH:].reshape(2, 4).tolist()
            return replace(controls, **dict(zip(WHEEL_CONTROLS, sums, strict=True)))

        return ask


class Assisted(Simulation):
    """Its controller is asked at each of the driver's decisions. The journal has the answers."""

    controller: Controller
    _ask_controller: Callable[[Simulation, Controls], Controls]
    _driving: Driving | None = None  # as the driver alone has it

    @classmethod
    def riding(cls, sim: Simulation, controller: Controller) -> "Assisted":
        """Return a second handle on a simulation, through which it is driven with a controller."""
        assisted = object.__new__(cls)
        assisted.__dict__ = vars(sim)
        assisted.controller, assisted._ask_controller = controller, controller.loaded()
        return assisted

    def twin(self, track: Track | None = None) -> Simulation:
        return self.riding(super().twin(track), self.controller)

    def restore(self, saved: Snapshot) -> None:
        self._driving = None
        super().restore(saved)

    def _note(self, entry: JournalEntry) -> None:
        self._driving = entry if isinstance(entry, Driving) else None
        super()._note(entry)

    def _begin(self, controls: object) -> None:
        if not (self._driving and self._driving.controls is controls):
            super()._begin(controls)

    def _advance(
        self, steps: int, marks: Steps = NO_MARKS, rows: NDArray[np.void] = NO_ROWS
    ) -> None:
        interval, done, written = int(self._car.spec["decision_steps"]), 0, 0
        while self._driving and done < steps:
            stride = min(interval - self._steps % interval, steps - done)
            if self._steps % interval == 0 or self._journal[-1] is self._driving:
                super()._note(self._amended(self._driving, interval))
            due = slice(written, written := int(marks.searchsorted(done + stride, "right")))
            super()._advance(stride, marks[due] - done, rows[due])
            done += stride
        if not done:
            super()._advance(steps, marks, rows)

    def _amended(self, driving: Driving, steps: int) -> Driving:
        """Return the next steps of the driver's plan or table, with what the controller changed."""
        plan, elapsed, trial = driving.controls, self._steps - driving.step, self._car.copy()
        trial.advance(plan, 1, elapsed)  # in which the driver decides
        work, table = trial.work, plan.table if isinstance(plan, Plan) else plan
        values = {name: work[name].tolist() for name in CONTROL_NAMES}
        values["gear"] = None if values["gear"] == AUTOMATIC else int(values["gear"])
        values |= {name: work[name].tolist() for name in WHEEL_CONTROLS if work[name].any()}
        before = _as_row(given := Controls(**values))
        after = _as_row(self._check(self._ask_controller(self, given)))
        if not (changed := before != after).any():
            return Driving(self._steps, plan, elapsed)
        changed[2:4] = changed[2:4].any()  # the driver works both pedals, or neither
        times = (elapsed + np.array([0, steps])) / self._step_rate
        ahead = np.zeros((2, len(COLUMNS)))
        for n in np.flatnonzero(table.any(axis=0)):
            ahead[:, n] = np.interp(times, table[:, 0], table[:, n])
        ahead[:, 0], ahead[:, USUAL_WIDTH - 1] = times, before[USUAL_WIDTH - 1]
        ahead[:, changed] = after[changed]
        if not isinstance(plan, Plan):
            return Driving(self._steps, ahead, elapsed)
        pilot = plan.pilot.copy()
        pilot["steers"] *= not changed[1]
        pilot["pedals"] *= not changed[2]
        return Driving(self._steps, Plan(pilot, plan.path, ahead), elapsed)
