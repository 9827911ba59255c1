"""What a model's elements write their equations with: bodies, time, names, splines and laws."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.config.formulas import STEP_MODES, Call
from racer.config.multibody import Model
from racer.config.multibody.fields import GROUND, BetweenPoints, Law
from racer.multibody import symbols
from racer.multibody.bodies import Body, Carrier
from racer.multibody.derivatives import Derivative
from racer.multibody.kernel import layout as op
from racer.multibody.splines import pieces
from racer.multibody.symbols import Scalar, Symbol, Vector, equal, less, polynomial, select


def _step(x: Scalar, x0: Scalar, y0: Scalar, x1: Scalar, y1: Scalar, mode: float = 0) -> Scalar:
    u = symbols.divide(x - x0, x1 - x0)
    share = {
        "polynomial": polynomial(u, (0, 0, 0, 0, 0, 126, -420, 540, -315, 70)),
        "cosine": 0.5 - 0.5 * symbols.cos(math.pi * u),
        "hard": 1.0,
    }[STEP_MODES[int(mode)]]
    return select(less(x, x0), y0, select(less(x, x1), y0 + (y1 - y0) * share, y1))


_OPERATIONS: dict[str, Callable[..., Scalar]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": symbols.divide,
    "^": symbols.power, "negate": operator.neg,
    "<": less, ">": lambda a, b: less(b, a), "==": equal, "!=": lambda a, b: 1.0 - equal(a, b),
    "<=": lambda a, b: 1.0 - less(b, a), ">=": lambda a, b: 1.0 - less(a, b),
    "abs": lambda a: a * symbols.sign(a), "sign": symbols.sign,
    "min": symbols.minimum, "max": symbols.maximum, "if_else": select, "step": _step,
    **symbols.ELEMENTARY,
}  # fmt: skip


def cell(row: Scalar, column: int) -> Symbol:
    return Symbol(op.GET, row, float(column))


class Scope:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.time = Symbol()
        self.inputs = {name: Symbol() for name in model.inputs}
        self.input_rates = [Symbol() for _ in model.inputs]  # within a step that has to be split
        self.bodies = [Body(n, body, model.gravity) for n, body in enumerate(model.bodies.values())]
        self.moving: dict[str, Carrier] = dict(zip(model.bodies, self.bodies, strict=True))
        self.written = {
            name: Carrier(b.position, b.orientation) for name, b in model.bodies.items()
        }
        self.moving[GROUND] = self.written[GROUND] = Carrier()
        self.names: dict[str, Scalar] = {**model.parameters, **self.inputs, "t": self.time}
        self.rate = Derivative(
            {leaf: rate for body in self.bodies for leaf, rate in body.rates().items()}
            | {leaf: {0: r} for leaf, r in zip(self.inputs.values(), self.input_rates, strict=True)}
            | {self.time: {0: 1.0}}
        )
        self._gradient = Derivative(
            {leaf: slopes for body in self.bodies for leaf, slopes in body.displacements().items()}
        )
        self.angles: list[tuple[Symbol, Scalar]] = []  # at the last accepted step, and now
        self.gaps: list[Scalar] = []
        self.tires: list[Any] = []  # sets of our own, each with its method
        self.table = [np.zeros((1, op.TABLE_WIDTH))]
        self._rows = 1
        self._splines: dict[str, tuple[float, float]] = {}

    def ends(
        self, element: BetweenPoints, carriers: Mapping[str, Carrier] | None = None
    ) -> tuple[Carrier, Vector, Carrier, Vector]:
        """Return body1, its arm to point1, body2, and its arm to point2."""
        one, two = ((carriers or self.moving)[name] for name in (element.body1, element.body2))
        point1 = self.model.point(element.body1, element.point1)
        return one, one.arm(point1), two, two.arm(self.model.point(element.body2, element.point2))

    def press(self, coordinate: Scalar, load: Scalar) -> None:
        """Apply a load that does work along a coordinate."""
        for way, slope in self._gradient.slopes(coordinate).items():
            body, velocity = divmod(way, 6)
            self.bodies[body].efforts[velocity] += load * slope

    def add_rows(self, rows: NDArray[np.float64]) -> float:
        """Extend the tape's table, and return the first new row."""
        self.table.append(rows)
        self._rows += len(rows)
        return float(self._rows - len(rows))

    def spline(self, name: str, x: Scalar) -> Scalar:
        if name not in self._splines:
            first = self.add_rows(pieces(self.model.splines[name]))
            self._splines[name] = first, self._rows - 1.0
        row = Symbol(op.FIND, x, *self._splines[name])
        return polynomial(x - cell(row, 0), (cell(row, power + 1) for power in range(4)))

    def law(self, law: Law, time: Scalar | None = None) -> Scalar:
        stack: list[Scalar] = []
        for step in self.model.law(law).steps:
            if isinstance(step, str):
                stack.append(time if step == "t" and time is not None else self.names[step])
            elif not isinstance(step, Call):
                stack.append(step)
            elif step.operation in _OPERATIONS:
                stack[-step.arguments :] = [_OPERATIONS[step.operation](*stack[-step.arguments :])]
            else:
                stack[-1] = self.spline(step.operation, stack[-1])
        return stack[0]
