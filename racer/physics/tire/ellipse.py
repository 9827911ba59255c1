"""Returning a vector to a friction ellipse."""

from racer.physics.compile import leaf
from racer.physics.maths import hypot

Pair = tuple[float, float]


@leaf
def shrink(trial: Pair, gain: Pair, limit: Pair) -> Pair:
    """Pull `trial` back onto the ellipse with semi-axes `limit`, if it lies outside.

    Finds m so that trial_i / (1 + m gain_i) is on the ellipse. Plain radial scaling would give
    the wrong sliding direction wherever the two axes differ in stiffness.
    """
    x, y = trial[0] / limit[0], trial[1] / limit[1]
    if x * x + y * y <= 1.0:
        return trial
    m = 0.0
    for _ in range(4):  # Newton; the error is below 1e-10 for gain ratios up to 5
        keep_x, keep_y = 1.0 / (1.0 + m * gain[0]), 1.0 / (1.0 + m * gain[1])
        ex, ey = x * keep_x, y * keep_y
        radius = hypot(ex, ey)
        slope = ex * ex * gain[0] * keep_x + ey * ey * gain[1] * keep_y
        m += (radius - 1.0) * radius * radius / slope
    x, y = x / (1.0 + m * gain[0]), y / (1.0 + m * gain[1])
    radius = hypot(x, y)
    return x * limit[0] / radius, y * limit[1] / radius
