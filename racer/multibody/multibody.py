"""Running a model file from Python."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from racer.common import Numbers
from racer.config.document import Document
from racer.config.errors import InputError, hint, number, quoted
from racer.config.multibody import Model
from racer.config.multibody.running import LONGEST_RUN, MOST_STEPS
from racer.formats.multibody import read_model
from racer.formats.multibody.tables import read_inputs
from racer.multibody import diagnostics
from racer.multibody.kernel import layout
from racer.multibody.mechanism import Mechanism
from racer.multibody.results import Results, missing_channel

MOST_VALUES = 2**28  # of one run, in memory
_WORK_A_CALL = 3e7  # operations; the kernel cannot be interrupted
_LARGEST_INPUT = 1e30

InputTable = str | os.PathLike[str] | Mapping[str, ArrayLike]


class Stopped(InputError):
    """A mechanism has locked, or the solver does not converge."""

    def __init__(self, source: str, time: float, cause: str) -> None:
        super().__init__(f"{source}: stopped at t = {time:.6g} s: {cause}")
        self.time = time
        self.results: Results | None = None  # the rows of `run` so far


class Multibody:
    """A model in motion."""

    def __init__(
        self,
        model: str | os.PathLike[str] | Model,
        parameters: Mapping[str, float | str] | None = None,
        inputs: Mapping[str, float] | None = None,
        input_table: InputTable | None = None,
    ) -> None:
        """Read a model, assemble it, and stand at t = 0.

        Args:
            parameters: Values or "=formulas", in place of the file's.
            inputs: Starting values, in place of the file's.
            input_table: A CSV, or {"t": [...], name: [...]}. It wins over any other value.
        """
        if not isinstance(model, Model):
            given = {name: _plain(value) for name, value in (parameters or {}).items()}
            model = read_model(Path(model), Document({"parameters": given}, "parameters"))
        elif parameters:
            raise InputError("parameters can be set only on a model that is given by its file")
        self.model = model
        self._inputs = dict(model.inputs)
        for name, value in (inputs or {}).items():
            self.set_input(name, value)
        self._table = {} if input_table is None else self._checked(input_table)
        self._mechanism = Mechanism(model)
        self.channels = self._mechanism.channels
        self._columns = {name: n for n, name in enumerate(self.channels)}
        self._plan, self._state = self._mechanism.machine.plan[0], self._mechanism.state
        self._row: Numbers | None = None  # the channels now, once asked for
        self._written = self._state.whole.copy()
        self.reset()

    def reset(self) -> None:
        """Start again at t = 0, with the inputs as they are now."""
        mechanism = self._mechanism
        self._state.whole[:], self._plan["tick"], self._row = self._written, 0, None
        self._state.inputs[:] = self._inputs_at(np.zeros(1))[0]
        mechanism.restore(self._state.whole)
        if not mechanism.assemble():
            raise self._stopped(diagnostics.of_violation(mechanism))
        if self.model.solver.statics and not mechanism.balance():
            cause = f"statics finds no equilibrium for {diagnostics.of_imbalance(mechanism)}"
            raise self._stopped(diagnostics.of_nonsense(mechanism) or cause)
        mechanism.set_written_velocities()
        if nonsense := diagnostics.of_nonsense(mechanism):
            raise self._stopped(nonsense)
        mechanism.perform(layout.SETTLE)
        if not np.isfinite(self._state.whole).all():
            raise self._stopped("the first accelerations are not finite")
        self._at_start = self._state.whole.copy()

    @property
    def time(self) -> float:
        return float(self._plan["tick"] * self.model.solver.step)

    @property
    def redundant(self) -> list[str]:
        """Return the constraints that are switched off, since they repeat earlier ones."""
        return [self._mechanism.constraints[n] for n in np.flatnonzero(self._mechanism.active == 0)]

    @property
    def freedoms(self) -> int:
        return self._mechanism.freedoms - int(self._mechanism.active.sum())

    @property
    def poses(self) -> tuple[Numbers, Numbers]:
        """Return each body's centre, and its rotation matrix."""
        return self._state.position.copy(), self._state.axes.mT.copy()

    @property
    def inputs(self) -> dict[str, float]:
        """Return the values of those that no table drives."""
        return {name: value for name, value in self._inputs.items() if name not in self._table}

    def set_input(self, name: str, value: float) -> None:
        """Set an input, for the next step and on."""
        self._check_input(name)
        self._inputs[name] = number(name, value, -_LARGEST_INPUT, _LARGEST_INPUT)

    def __getitem__(self, channel: str) -> float:
        if channel not in self._columns:
            raise InputError(missing_channel(channel, self.channels))
        if self._row is None:
            self._row = self._mechanism.row()
        return float(self._row[self._columns[channel]])

    def step(self, steps: int = 1) -> None:
        """Take steps of the file's length. They may go on past its end_time."""
        most = min(LONGEST_RUN / self.model.solver.step, MOST_STEPS)
        if number("steps", steps, 0, most) != int(steps):
            raise InputError(f"steps must be a whole number, not {steps}")
        for _ in self._advance(int(steps), recording=False):
            pass

    def run(self, duration: float | None = None) -> Results:
        """Run for a time [s], or else to the file's end_time. Both ends are among the rows."""
        self.check_room(len(self.channels), duration)
        parts = [np.zeros((0, len(self.channels)))]
        try:
            parts.extend(self.stream(duration))
        except Stopped as stop:
            stop.results = Results(self.channels, np.concatenate(parts))
            raise
        return Results(self.channels, np.concatenate(parts))

    def stream(self, duration: float | None = None) -> Iterator[Numbers]:
        """Yield the rows of `run` a few at a time, with a column for each of `channels`."""
        steps = self.steps_in(duration)
        if self._plan["tick"] >= self._plan["first_row_step"]:
            yield self._mechanism.row()[None]
        yield from self._advance(steps, recording=True)

    def check_room(self, channels: int, duration: float | None = None) -> None:
        """Refuse a run whose rows, of so many channels, would fill the memory."""
        if self.steps_in(duration) / self.model.solver.steps_a_row * channels > MOST_VALUES:
            raise InputError(
                f"{self.model.document.source}: at most {MOST_VALUES:,} values of a run can be "
                "kept in memory. Lengthen solver.output_step"
            )

    def steps_in(self, duration: float | None) -> int:
        solver = self.model.solver
        if duration is None:
            return max(0, solver.steps - int(self._plan["tick"]))
        longest = min(LONGEST_RUN, MOST_STEPS * solver.step)
        return round(number("duration", duration, 0, longest) / solver.step)

    def _advance(self, steps: int, recording: bool) -> Iterator[Numbers]:
        mechanism, plan, solver = self._mechanism, self._plan, self.model.solver
        plan["last_step"] = last = plan["tick"] + steps
        work = len(mechanism.machine.tape.code) + int(mechanism.machine.matrix.bounds[-1, 0]) * 30
        most = max(1, int(_WORK_A_CALL / (work + 3000)))
        while (count := min(most, last - plan["tick"])) > 0:
            inputs = self._inputs_at((plan["tick"] + 1 + np.arange(count)) * solver.step)
            rows = np.empty((recording * (count // solver.steps_a_row + 2), len(self.channels)))
            self._row = None
            status = mechanism.perform(layout.ADVANCE, inputs, rows)
            yield rows[: plan["rows"]]
            if status == layout.FAILED:
                time, cause = (
                    self._state.clock[0],
                    diagnostics.of_failed_step(mechanism, self._at_start),
                )
                mechanism.restore(self._state.before_step)
                raise Stopped(self.model.document.source, float(time), cause)
            if (
                status == layout.VIOLATED
            ):  # a constraint repeated the others only in an earlier pose
                mechanism.choose_constraints()
                if not (mechanism.close() and mechanism.holds()):
                    raise self._stopped(diagnostics.of_violation(mechanism))
                mechanism.perform(layout.SETTLE)

    def _stopped(self, cause: str) -> Stopped:
        return Stopped(self.model.document.source, self.time, cause)

    def _inputs_at(self, times: Numbers) -> Numbers:
        values = np.empty((len(times), len(self._inputs)))
        for n, (name, value) in enumerate(self._inputs.items()):
            listed = self._table.get(name)
            values[:, n] = value if listed is None else np.interp(times, self._table["t"], listed)
        return values

    def _check_input(self, name: str) -> None:
        if name not in self._inputs:
            problem = f"there is no input {quoted(name)}. {hint(str(name), self._inputs)}"
            raise InputError(f"{self.model.document.source}: {problem}".rstrip())

    def _checked(self, table: InputTable) -> dict[str, Numbers]:
        if not isinstance(table, Mapping):
            return read_inputs(Path(table), self._inputs)
        for name in table.keys() - {"t"}:
            self._check_input(name)
        try:
            values = np.array([table["t"], *table.values()], float)
        except (KeyError, TypeError, ValueError):
            values = np.zeros(0)
        is_table = values.ndim == 2 and values.size and np.isfinite(values).all()
        if not (is_table and (np.diff(values[0]) > 0).all()):
            raise InputError("input_table needs a rising `t`, and lists of finite numbers as long")
        return dict(zip(table, values[1:], strict=True))


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value
