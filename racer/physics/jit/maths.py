"""Elementary functions from arithmetic alone: exact across machines, and free of branches.

Each takes plain numbers or lanes.

The polynomials are 8-term Chebyshev interpolants of f(x) / x in x² (atan on ±tan(π/8), sin on
±π/2) and of exp on ±1/8.
"""

import math

from racer.physics.jit.kernels import leaf
from racer.physics.jit.lanes import Lanes, maximum, minimum, where

HALF_PI = math.pi / 2
TINY = 1e-100  # a floor for divisors that may be exactly zero

_ATAN = (
    0.9999999999992443, -0.33333333276901306, 0.19999993051887, -0.14285386503067307,
    0.11103456171077, -0.08992547368716243, 0.0697417699693059, -0.03765480113107237,
)  # fmt: skip
_SIN = (
    0.9999999999999996, -0.16666666666665164, 0.008333333333232667, -0.0001984126981506254,
    2.7557315720759334e-06, -2.5051841560563983e-08, 1.6047284480735845e-10, -7.367131754627784e-13,
)  # fmt: skip
_EXP = (
    0.9999999999999887, 1.0, 0.5000000000233293, 0.16666666666895935,
    0.04166665915136036, 0.008333332516485825, 0.00138966174563393, 0.00019849836826324463,
)  # fmt: skip
_ATANH = tuple(1.0 / n for n in range(1, 16, 2))
_TAN_PI_8 = math.sqrt(2.0) - 1.0
_TAN_3_PI_8 = math.sqrt(2.0) + 1.0
_ROUNDER = 1.5 * 2.0**52  # adding and subtracting this rounds to a whole number


@leaf
def _polynomial(c: tuple[float, ...], x: Lanes) -> Lanes:
    square = x * x
    low = (c[0] + c[1] * x) + (c[2] + c[3] * x) * square
    high = (c[4] + c[5] * x) + (c[6] + c[7] * x) * square
    return low + high * (square * square)


@leaf
def nearest_whole(x: Lanes) -> Lanes:
    return (x + _ROUNDER) - _ROUNDER


@leaf
def clamp(x: Lanes, low: Lanes, high: Lanes) -> Lanes:
    return minimum(maximum(x, low), high)


@leaf
def between(a: Lanes, b: Lanes, u: Lanes) -> Lanes:
    return a + (b - a) * u


@leaf
def sign(x: Lanes) -> Lanes:
    """Return ±1; the sign of zero is +1."""
    return where(x >= 0.0, 1.0, -1.0)


@leaf
def hypot(x: Lanes, y: Lanes) -> Lanes:
    return math.sqrt(x * x + y * y)


@leaf
def atan(x: Lanes) -> Lanes:
    """Return the arctangent, within 4e-13."""
    size = abs(x)
    steep, middling = size > _TAN_3_PI_8, size > _TAN_PI_8
    above = where(steep, -1.0, where(middling, size - 1.0, size))
    below = where(steep, size, where(middling, size + 1.0, 1.0))
    reduced, base = above / below, where(steep, HALF_PI, where(middling, HALF_PI / 2, 0.0))
    return math.copysign(base + reduced * _polynomial(_ATAN, reduced * reduced), x)


@leaf
def atan2(y: Lanes, x: Lanes) -> Lanes:
    angle = atan(y / maximum(abs(x), TINY))
    return where(x >= 0.0, angle, sign(y) * math.pi - angle)


@leaf
def asin(x: Lanes) -> Lanes:
    return atan(x / math.sqrt(maximum(1.0 - x * x, TINY)))


@leaf
def sin(x: Lanes) -> Lanes:
    """Return the sine, within 1e-13 on ±100."""
    half_turns = nearest_whole(x * (1.0 / math.pi))
    odd = abs(half_turns - 2.0 * nearest_whole(0.5 * half_turns))
    reduced = (x - half_turns * math.pi) * (1.0 - 2.0 * odd)
    return reduced * _polynomial(_SIN, reduced * reduced)


@leaf
def cos(x: Lanes) -> Lanes:
    return sin(abs(x) + HALF_PI)


@leaf
def exp(x: Lanes) -> Lanes:
    """Return the exponential, within 1e-11 of its value. x is held to ±32."""
    power = _polynomial(_EXP, clamp(x, -32.0, 32.0) * (1.0 / 256.0))
    power *= power
    power *= power
    power *= power
    power *= power
    power *= power
    power *= power
    power *= power
    return power * power


@leaf
def log(x: Lanes) -> Lanes:
    """Return the natural logarithm, within 1e-11 from 0.05 to 20, by the series of atanh."""
    root = math.sqrt(math.sqrt(math.sqrt(x)))
    z = (root - 1.0) / (root + 1.0)
    return 16.0 * z * _polynomial(_ATANH, z * z)


@leaf
def cos_atan(x: Lanes) -> Lanes:
    return 1.0 / math.sqrt(1.0 + x * x)


@leaf
def sin_twice_atan(y: Lanes, x: Lanes) -> Lanes:
    """Return sin(2 atan(y / x))."""
    return 2.0 * y * x / (y * y + x * x)


@leaf
def smoothstep(x: Lanes) -> tuple[Lanes, Lanes]:
    """Return a cubic rise from 0 to 1 as x goes from 0 to 1, and its slope."""
    u = clamp(x, 0.0, 1.0)
    return u * u * (3.0 - 2.0 * u), 6.0 * u * (1.0 - u)
