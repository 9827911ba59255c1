"""Arrays that carry their first and second derivatives by a few local unknowns.

The functions here take plain arrays too, so one formula gives values and derivatives alike.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from racer.common import Numbers


class Jet:
    __array_ufunc__ = None  # so that `array * jet` comes here

    def __init__(self, value: Numbers, slope: Numbers, bend: Any = 0.0) -> None:
        self.value, self.slope, self.bend = value, slope, bend  # shapes n, (k, n) and (k, k, n)

    @classmethod
    def unknowns(cls, values: Numbers) -> list["Jet"]:
        """Return one for each row."""
        units = np.eye(len(values))[:, :, None] * np.ones(values.shape[1])
        return [cls(*pair) for pair in zip(values, units, strict=True)]

    def __getitem__(self, rows: Any) -> "Jet":
        bend = self.bend[..., rows] if np.ndim(self.bend) else 0.0
        return Jet(self.value[rows], self.slope[:, rows], bend)

    def __add__(self, other: Any) -> "Jet":
        if not isinstance(other, Jet):
            return Jet(self.value + other, self.slope, self.bend)
        return Jet(self.value + other.value, self.slope + other.slope, self.bend + other.bend)

    def __mul__(self, other: Any) -> "Jet":
        if not isinstance(other, Jet):
            bend = self.bend * other if np.ndim(self.bend) else 0.0
            return Jet(self.value * other, self.slope * other, bend)
        mixed = self.slope[:, None] * other.slope
        bend = mixed + mixed.swapaxes(0, 1)
        for own, factor in ((self.bend, other.value), (other.bend, self.value)):
            if np.ndim(own):
                bend += own * factor
        slope = self.slope * other.value + other.slope * self.value
        return Jet(self.value * other.value, slope, bend)

    def __pow__(self, power: float) -> "Jet":
        x = self.value
        return self.through(
            x**power, power * x ** (power - 1), power * (power - 1) * x ** (power - 2)
        )

    def through(self, value: Numbers, first: Numbers, second: Numbers) -> "Jet":
        """Return f(self), given f and its derivatives there."""
        bend = (second * self.slope)[:, None] * self.slope
        return Jet(
            value, first * self.slope, bend + first * self.bend if np.ndim(self.bend) else bend
        )

    def __neg__(self) -> "Jet":
        return self * -1.0

    def __sub__(self, other: Any) -> "Jet":
        return self + -other

    def __rsub__(self, other: Any) -> "Jet":
        return -self + other

    def __truediv__(self, other: Any) -> "Jet":
        return self * other**-1.0

    def __rtruediv__(self, other: Any) -> "Jet":
        return self**-1.0 * other

    __radd__, __rmul__ = __add__, __mul__


def value_of(x: Any) -> Numbers:
    return x.value if isinstance(x, Jet) else x


def apply(curve: Callable[[Numbers, int], Numbers], x: Any) -> Any:
    """`curve(x, n)` is its nth derivative, as scipy's splines have it."""
    if not isinstance(x, Jet):
        return curve(x, 0)
    return x.through(*(curve(x.value, order) for order in range(3)))


def apply_2d(surface: Callable[..., Numbers], x: Any, y: Any) -> Any:
    """`surface(x, y, m, n)` is its derivative, m times by x and n times by y."""
    if not isinstance(x, Jet):
        return surface(x, y, 0, 0)
    orders = (0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)
    f, fx, fy, fxx, fxy, fyy = (surface(x.value, y.value, *order) for order in orders)
    mixed = (fxy * x.slope)[:, None] * y.slope
    whole = x.through(f, fx, fxx) + y.through(0 * f, fy, fyy)
    return Jet(f, whole.slope, whole.bend + mixed + mixed.swapaxes(0, 1))


def sin(x: Any) -> Any:
    return apply(lambda at, order: np.sin(at + order * np.pi / 2), x)


def _angle(y: Numbers, x: Numbers, m: int, n: int) -> Numbers:
    square = x * x + y * y + 1e-12
    by_order = {(1, 0): x, (0, 1): -y, (2, 0): -2 * x * y, (0, 2): 2 * x * y, (1, 1): y * y - x * x}
    return by_order[m, n] / square ** (m + n) if m + n else np.arctan2(y, x)


def atan2(y: Any, x: Any) -> Any:
    return apply_2d(_angle, y, x)
