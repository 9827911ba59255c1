"""Returning a vector to a friction ellipse."""

import math

from racer.physics.jit.kernels import leaf
from racer.physics.jit.lanes import Lanes, any_lane, where

Pair = tuple[Lanes, Lanes]


@leaf
def _newton_step(x: Lanes, y: Lanes, gain: Pair, m: Lanes) -> Lanes:
    """Step toward |e| = 1, where e_i = x_i / d_i and d_i = 1 + m gain_i, with one division."""
    dx, dy = 1.0 + m * gain[0], 1.0 + m * gain[1]
    xx, yy = (x * dy) * (x * dy), (y * dx) * (y * dx)
    slope = xx * gain[0] * dy + yy * gain[1] * dx
    return m + (math.sqrt(xx + yy) - dx * dy) * ((xx + yy) / slope)


@leaf
def onto_ellipse(trial: Pair, gain: Pair, limit: Pair) -> Pair:
    """Pull `trial`, which is outside, back onto the ellipse with semi-axes `limit`.

    Finds m so that trial_i / (1 + m gain_i) is on the ellipse. Plain radial scaling would give
    the wrong sliding direction wherever the two axes differ in stiffness. After four Newton steps
    the error is below 1e-10 for gain ratios up to 5.
    """
    x, y = trial[0] * (1.0 / limit[0]), trial[1] * (1.0 / limit[1])
    m = _newton_step(x, y, gain, _newton_step(x, y, gain, 0.0))
    m = _newton_step(x, y, gain, _newton_step(x, y, gain, m))
    x, y = x * (1.0 + m * gain[1]), y * (1.0 + m * gain[0])
    per_radius = 1.0 / math.sqrt(x * x + y * y)
    return x * per_radius * limit[0], y * per_radius * limit[1]


@leaf
def shrink(trial: Pair, gain: Pair, limit: Pair) -> Pair:
    """Return `trial` if it is inside the ellipse, and otherwise the point on it."""
    x, y = trial[0] / limit[0], trial[1] / limit[1]
    outside = x * x + y * y > 1.0
    if not any_lane(outside):
        return trial
    x, y = onto_ellipse(trial, gain, limit)
    return where(outside, x, trial[0]), where(outside, y, trial[1])
