"""The Magic Formula itself, for every model that is built on it.

    Φ(x) = C atan(Bx - E (Bx - atan Bx))        MF(x) = D sin Φ(x + SH) + SV

All the curves of a step are queued in lanes, four wheels to a row, and solved in flat loops.
"""

import math

from racer.physics.compile import Record, leaf, stage
from racer.physics.fields import numbers, record, wheels
from racer.physics.maths import HALF_PI, TINY, atan, sign, sin

# The curvature is E + E_sign sgn(x + SH).
CURVE = record(wheels("B", "C", "D", "E", "E_sign", "SH", "SV"))
SCRATCH = [
    *[(name, CURVE) for name in ("x", "y", "z")],
    *numbers("lane", "lane_c", "lane_e", "lane_phase", shape=(32,)),
]


@leaf
def set_shape(curve: Record, i: int, slope: float, shape: float, peak: float) -> None:
    """Set B, C and D from the slope BCD at the origin. With C D = 0 the curve is just SV."""
    product = shape * peak
    curve.B[i] = slope / product if math.fabs(product) > TINY else 0.0
    curve.C[i], curve.D[i] = shape, peak


@leaf
def queue_sine(patch: Record, lane: int, curve: Record, i: int, slip: float) -> None:
    x = slip + curve.SH[i]
    patch.lane[lane], patch.lane_c[lane] = curve.B[i] * x, curve.C[i]
    patch.lane_e[lane] = curve.E[i] + curve.E_sign[i] * sign(x)
    patch.lane_phase[lane] = 0.0


@leaf
def queue_cosine(patch: Record, lane: int, bx: float, shape: float, curvature: float) -> None:
    patch.lane[lane], patch.lane_c[lane], patch.lane_e[lane] = bx, shape, curvature
    patch.lane_phase[lane] = HALF_PI


@stage
def solve_lanes(patch: Record, count: int) -> None:
    """Replace each queued Bx by sin Φ or cos Φ. Every curvature is held to at most 1."""
    for lane in range(count):
        bx = patch.lane[lane]
        patch.lane[lane] = bx - min(patch.lane_e[lane], 1.0) * (bx - atan(bx))
    for lane in range(count):
        patch.lane[lane] = patch.lane_c[lane] * atan(patch.lane[lane]) + patch.lane_phase[lane]
    for lane in range(count):
        patch.lane[lane] = sin(patch.lane[lane])


@leaf
def solved(patch: Record, lane: int, curve: Record, i: int) -> float:
    return curve.D[i] * patch.lane[lane] + curve.SV[i]
