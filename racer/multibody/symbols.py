"""Numbers that remember how they were worked out, and vectors of them.

Plain floats mix with symbols and are worked out at once, so zeros and ones cost nothing.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from racer.multibody.kernel import layout as op

LEAF = -1
Scalar = Any  # a Symbol or a float


class Symbol:
    __slots__ = ("arguments", "level", "operation")

    def __init__(self, operation: int = LEAF, *arguments: Scalar) -> None:
        self.operation, self.arguments = operation, arguments
        level = 0  # above that of every argument
        for argument in arguments:
            if type(argument) is Symbol and argument.level > level:
                level = argument.level
        self.level: int = level + 1 if arguments else 0

    def __add__(self, other: Scalar) -> Scalar:
        if type(other) is not Symbol:
            if other == 0:
                return self
        elif other.operation == op.MULTIPLY:
            return Symbol(op.MULTIPLY_ADD, *other.arguments, self)
        if self.operation == op.MULTIPLY:
            return Symbol(op.MULTIPLY_ADD, *self.arguments, other)
        return Symbol(op.ADD, self, other)

    def __mul__(self, other: Scalar) -> Scalar:
        if type(other) is Symbol or other not in (0, 1):
            return Symbol(op.MULTIPLY, self, other)
        return self if other else 0.0

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Scalar) -> Scalar:
        return self if other == 0 else Symbol(op.SUBTRACT, self, other)

    def __rsub__(self, other: float) -> Scalar:
        return Symbol(op.SUBTRACT, other, self)

    def __neg__(self) -> Scalar:
        return self * -1.0

    def __truediv__(self, other: Scalar) -> Scalar:
        return divide(self, other)

    def __rtruediv__(self, other: float) -> Scalar:
        return divide(other, self)


def _function(operation: int, at_once: Callable[..., float]) -> Callable[..., Scalar]:
    def function(*arguments: Scalar) -> Scalar:
        if Symbol not in map(type, arguments):
            try:
                return float(at_once(*arguments))
            except (ArithmeticError, ValueError):
                pass  # the tape gives infinity or NaN, which `select` may yet pass by
        return Symbol(operation, *arguments)

    return function


divide = _function(op.DIVIDE, lambda a, b: a / b)
less, equal = _function(op.LESS, lambda a, b: a < b), _function(op.EQUAL, lambda a, b: a == b)
finite = _function(op.FINITE, lambda a: a if math.isfinite(a) else 0)  # or else zero
frozen = _function(op.FROZEN, float)  # the same value, with no derivative
floor, power = _function(op.FLOOR, math.floor), _function(op.POWER, math.pow)
ELEMENTARY = {
    name: _function(getattr(op, name.upper()), getattr(math, name))
    for name in "sqrt sin cos tan asin acos atan atan2 sinh cosh tanh exp log".split()  # noqa: SIM905
}
sqrt, sin, cos, atan, atan2, tanh, exp = map(
    ELEMENTARY.__getitem__, ("sqrt", "sin", "cos", "atan", "atan2", "tanh", "exp")
)


def select(condition: Scalar, if_so: Scalar, otherwise: Scalar) -> Scalar:
    if type(condition) is not Symbol:
        return if_so if condition else otherwise
    return if_so if if_so == otherwise else Symbol(op.SELECT, condition, if_so, otherwise)


def maximum(a: Scalar, b: Scalar) -> Scalar:
    return select(less(a, b), b, a)


def minimum(a: Scalar, b: Scalar) -> Scalar:
    return select(less(b, a), b, a)


def sign(a: Scalar) -> Scalar:
    return less(0.0, a) - less(a, 0.0)


def polynomial(x: Scalar, coefficients: Iterable[Scalar]) -> Scalar:
    """Coefficients run from the constant upward."""
    value: Scalar = 0.0
    for coefficient in reversed(list(coefficients)):
        value = value * x + coefficient
    return value


class Vector(NamedTuple):
    x: Scalar = 0.0
    y: Scalar = 0.0
    z: Scalar = 0.0

    def __add__(self, other: Any) -> "Vector":
        return Vector(self.x + other[0], self.y + other[1], self.z + other[2])

    def __sub__(self, other: Any) -> "Vector":
        return Vector(self.x - other[0], self.y - other[1], self.z - other[2])

    def __mul__(self, factor: Scalar) -> "Vector":
        return Vector(self.x * factor, self.y * factor, self.z * factor)

    def __matmul__(self, other: Any) -> Scalar:
        return self.x * other[0] + self.y * other[1] + self.z * other[2]

    def cross(self, other: Any) -> "Vector":
        x, y, z = other
        return Vector(self.y * z - self.z * y, self.z * x - self.x * z, self.x * y - self.y * x)

    def length(self) -> Scalar:
        return sqrt(self @ self)

    def unit(self) -> "Vector":
        """Give zero for a vector of no length."""
        return self * finite(divide(1.0, self.length()))


class Axes(NamedTuple):
    """A frame's three unit vectors, in global components."""

    x: Vector
    y: Vector
    z: Vector

    def to_global(self, local: Any) -> Vector:
        return self.x * local[0] + self.y * local[1] + self.z * local[2]

    def to_local(self, vector: Any) -> Vector:
        return Vector(self.x @ vector, self.y @ vector, self.z @ vector)
