"""A user's controller that rides with whoever drives, and may change their controls."""

import inspect
import sys
import types
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, hint, quoted
from racer.config.track import Track
from racer.formats.text import read_bytes
from racer.formats.user_code import REFERENCE, mistake
from racer.physics.layout import AUTOMATIC, CONTROL_NAMES, WHEEL_CONTROLS
from racer.recording.journal import Driving, JournalEntry
from racer.sim.car_data import NO_MARKS, NO_ROWS, Steps
from racer.sim.controls import COLUMNS, USUAL_WIDTH, Controls, Plan
from racer.sim.simulation import Simulation, Snapshot

_RELEASED = Controls()


def function_in(path: Path, name: str, source: bytes) -> Callable[..., Any]:
    """Run a user's file as a module, and return one of its functions. Its own errors pass."""
    module = sys.modules["racer_driver"] = types.ModuleType("racer_driver")
    module.__file__ = str(path)
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # for the modules beside it
    exec(compile(source, path, "exec"), vars(module))
    if not callable(function := vars(module).get(name)):
        own = [
            n for n, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__
        ]
        raise InputError(f"{path}: has no function {name!r}. {hint(name, own)}".rstrip())
    return function


def _as_row(controls: Controls) -> NDArray[np.float64]:
    row, values = np.zeros(len(COLUMNS)), controls.as_table()[0]
    row[: len(values)] = values
    return row


class Controller:
    """f(sim, controls) returns the controls to use. f(sim) returns wheel torques to add.

    It is a function, or FILE.py:FUNCTION. A file is read once, and run afresh for each simulation.
    """

    def __init__(self, given: Any) -> None:
        self._given, self._source = given, b""
        if callable(given):
            self.name = getattr(given, "__name__", type(given).__name__)
        elif isinstance(given, str) and (found := REFERENCE.fullmatch(given)):
            self._path, self.name = Path(found[1]).expanduser().absolute(), found[2]
            self._source = read_bytes(self._path)
        else:
            raise InputError(f"a controller is FILE.py:FUNCTION or a function, not {quoted(given)}")
        self.loaded()

    @classmethod
    def chosen(cls, given: Any) -> "Controller | None":
        return None if given in (None, "none") else given if isinstance(given, cls) else cls(given)

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> Any:
        """By value, since another process or machine need not have its file."""
        from numba import cloudpickle

        return _unpickled, (cloudpickle.dumps(vars(self)),)

    def loaded(self) -> Callable[[Simulation, Controls], Controls]:
        try:
            function = self._given
            function = (
                function if callable(function) else function_in(self._path, self.name, self._source)
            )
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise mistake(str(self._path), error) from None
        wanted = inspect.signature(function).parameters.values()
        count = sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in wanted)
        if count not in (1, 2):
            raise InputError(f"the controller {self} must take (sim, controls), or (sim)")

        def ask(sim: Simulation, controls: Controls) -> Controls:
            try:
                answer = function(sim, controls) if count == 2 else function(sim)
            except (Exception, SystemExit) as error:
                if callable(self._given):  # in Python, its own traceback says most
                    raise
                raise InputError(
                    f"{mistake(str(self._path), error)}, at {sim['t']:.2f} s"
                ) from None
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


def _unpickled(values: bytes) -> Controller:
    from numba import cloudpickle

    vars(controller := object.__new__(Controller)).update(cloudpickle.loads(values))
    return controller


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
