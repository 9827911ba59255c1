"""A built model at one instant: its constraints, its assembly and its equilibrium."""

import sys

import numpy as np

from racer.common import Numbers
from racer.config.multibody import Model
from racer.config.multibody.placing import quaternion_of
from racer.multibody.kernel import layout
from racer.multibody.kernel.integrator import perform
from racer.multibody.machine import build, masses

_DEPENDENT = 1e-6  # a constraint's row has less than this of its length clear of the earlier ones
_SLACK = 1e-6  # m or rad
_LONGEST_TURN = 0.25  # rad, in one move
_NOTHING = np.zeros((0, 0))


def announce_compiling() -> None:
    if not perform.is_cached():
        print("racer: compiling the solver, once. It takes some seconds.", file=sys.stderr)


class Mechanism:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.machine, self.channels, self.constraints = build(model)
        self.state, self.masses = self.machine.state, masses(model)
        self.freedoms = len(self.masses)  # before any constraint
        self.active = self.machine.matrix.active[self.freedoms :]
        self.machine.plan["slack"] = _SLACK
        self.move(np.zeros(self.freedoms))

    def perform(self, task: int, inputs: Numbers = _NOTHING, rows: Numbers = _NOTHING) -> int:
        return perform.unchecked(self.machine, task, inputs, rows)

    def row(self) -> Numbers:
        """Return every channel, now."""
        rows = np.empty((1, len(self.channels)))
        self.perform(layout.RECORD, rows=rows)
        return rows[0]

    @property
    def residuals(self) -> Numbers:
        return self.machine.tape.registers[self.machine.outputs.residuals]

    @property
    def violations(self) -> Numbers:
        return self.residuals[self.freedoms :]

    def move(self, by: Numbers) -> None:
        self.state.move[:] = by
        self.perform(layout.MOVE)

    def restore(self, whole: Numbers) -> None:
        self.state.whole[:] = whole
        self.move(np.zeros(self.freedoms))

    def _solve(self, right_side: Numbers, stiffness_weight: float = 0.0) -> Numbers:
        self.machine.matrix.right_side[:], self.state.weights[0] = right_side, stiffness_weight
        self.perform(layout.SOLVE)
        return self.machine.matrix.solution.copy()

    def move_for(self, changes: Numbers) -> Numbers:
        """Return the smallest mass-weighted move that changes each Φ by so much, to first order."""
        return self._solve(np.append(np.zeros(self.freedoms), changes))[: self.freedoms]

    def gradients(self) -> Numbers:
        """Return ∂Φ/∂q, with a row for each constraint."""
        matrix = self.machine.matrix
        self._solve(self.residuals)
        columns = np.repeat(matrix.order, np.diff(matrix.starts))
        wanted = matrix.rows >= self.freedoms
        table = np.zeros((len(self.constraints), self.freedoms))
        entries = self.machine.tape.registers[matrix.sources[wanted]]
        table[matrix.rows[wanted] - self.freedoms, columns[wanted]] = entries
        return np.nan_to_num(table)

    def choose_constraints(self) -> Numbers:
        """Switch off those that depend on earlier ones. Return a basis of the rest's rows."""
        rows = self.gradients()
        weights = np.linalg.norm(rows / np.sqrt(self.masses), axis=1)
        self.machine.matrix.scale[self.freedoms :] = 1 / np.where(weights > 0, weights, 1)
        basis, rank = np.zeros((min(rows.shape), self.freedoms)), 0
        for n, row in enumerate(rows):
            used, earlier = np.flatnonzero(row), basis[:rank]
            rest = row - (earlier[:, used] @ row[used]) @ earlier
            rest -= (earlier @ rest) @ earlier  # once more, against rounding
            self.active[n] = np.linalg.norm(rest) > _DEPENDENT * np.linalg.norm(row)
            if self.active[n]:
                basis[rank], rank = rest / np.linalg.norm(rest), rank + 1
        self.state.unknowns[self.freedoms :] *= self.active
        return basis[:rank]

    def holds(self) -> bool:
        """Say whether even the constraints that are switched off are met."""
        return bool((abs(self.violations) <= _SLACK).all())

    @property
    def _precision(self) -> float:
        return 1e-13 * (1 + abs(self.state.position).max())

    def _share_allowed(self, move: Numbers) -> float:
        return _LONGEST_TURN / max(abs(move.reshape(-1, 6)[:, 3:]).max(), _LONGEST_TURN)

    def close(self) -> bool:
        """Meet the active constraints by small mass-weighted moves, and say whether that worked."""
        for _ in range(100):
            violations = self.violations * self.active
            if (abs(violations) <= self._precision).all():
                return True
            move = self.move_for(-violations)
            if not np.isfinite(move).all():
                break
            self.move(move * self._share_allowed(move))
        return False

    def assemble(self) -> bool:
        """Meet all the constraints by the smallest mass-weighted move from here."""
        start = self.state.position.copy(), self.state.axes.copy()
        self.choose_constraints()
        if not self.close():
            return False
        for _ in range(50):  # slide back along the constraints, for as long as that gets nearer
            way, saved = self._way_from(*start), self.state.whole.copy()
            if abs(way).max() < 1e-9:
                break
            pull = np.append(-self.masses * way, np.zeros(len(self.active)))
            self.move(self._solve(pull)[: self.freedoms])
            if not (self.close() and self.masses @ (self._way_from(*start) ** 2 - way**2) < 0):
                self.restore(saved)
                break
        if self.holds():
            return True
        self.choose_constraints()  # they may have depended on each other only in the first pose
        return self.close() and self.holds()

    def _way_from(self, position: Numbers, axes: Numbers) -> Numbers:
        turns = np.array([quaternion_of(turn) for turn in axes @ self.state.axes.mT])
        turns *= np.where(turns[:, :1] < 0, -1, 1)
        vectors = 2 * turns[:, 1:] / np.sinc(np.arccos(turns[:, :1].clip(0, 1)) / np.pi)
        return np.hstack([self.state.position - position, vectors]).ravel()

    def _release(self) -> Numbers:
        """Return the accelerations from rest, and leave the λ that go with them."""
        self.state.unknowns[:] = 0
        self.move(np.zeros(self.freedoms))
        found = self._solve(np.append(-self.residuals[: self.freedoms], np.zeros(len(self.active))))
        self.state.unknowns[self.freedoms :] = found[self.freedoms :]
        self.move(np.zeros(self.freedoms))
        return found[: self.freedoms]

    def balance(self) -> bool:
        """Move to an equilibrium at rest, and say whether there is one.

        Each move is an implicit step from rest, of ever longer time: so it goes downhill at first,
        and ends as Newton's method. Directions that nothing holds or pushes stay as they are.
        """
        self.state.velocity[:] = 0
        falling, time_squared = self._release(), 1e-3
        reach = 1 + np.ptp(self.state.position, axis=0).max()
        enough = 1e-10 * (1 + min(abs(falling).max(), 10))
        for _ in range(400):
            if abs(falling).max() < enough:
                return True
            push, saved = self.masses * falling, self.state.whole.copy()
            solved = self._solve(np.append(push, np.zeros(len(self.active))), time_squared)
            move = time_squared * solved[: self.freedoms]
            if time_squared > 1 and abs(move).max() < self._precision:
                return True  # so stiff that rounding alone accelerates it
            if push @ move > 0 and self._share_allowed(move) == 1 and abs(move).max() < reach:
                self.move(move)
                after = self._release() if self.close() else np.nan * falling
                if (self.masses * after) @ move > -0.9 * push @ move or abs(move).max() < 1e-9:
                    falling, time_squared = after, min(4 * time_squared, 1e6)
                    continue
                self.restore(saved)
            time_squared /= 8
        return False

    def set_written_velocities(self) -> None:
        for n, body in enumerate(self.model.bodies.values()):
            spin = self.state.axes[n] @ body.angular_velocity
            self.state.velocity[6 * n : 6 * n + 6] = *body.velocity, *spin
