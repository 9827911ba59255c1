"""The Magic Formula itself, for every model that is built on it.

    Φ(x) = C atan(Bx - E (Bx - atan Bx))        MF(x) = D sin Φ(x + SH) + SV

All the curves of a step are queued in rows and solved a pass at a time, since the processor
overlaps independent rows only while each is short.
"""

from racer.physics.jit.fields import numbers, record, wheels
from racer.physics.jit.kernels import Record, leaf
from racer.physics.jit.lanes import Lanes, first_half, joined, minimum, second_half, where
from racer.physics.jit.maths import HALF_PI, TINY, atan, sign, sin

# The curvature is E + E_sign sgn(x + SH).
CURVE = record(wheels("B", "C", "D", "E", "E_sign", "SH", "SV"))
SCRATCH = [
    *[(name, CURVE) for name in ("x", "y", "z")],
    *numbers("queue", "queue_c", "queue_e", "queue_phase", shape=(8, 4)),
]


@leaf
def set_shape(curve: Record, slope: Lanes, shape: Lanes, peak: Lanes) -> None:
    """Set B, C and D from the slope BCD at the origin. With C D = 0 the curve is just SV."""
    product = shape * peak
    curve.B = where(abs(product) > TINY, slope / product, 0.0)
    curve.C, curve.D = shape, peak


@leaf
def queue_sine(patch: Record, row: int, curve: Record, slip: Lanes) -> None:
    x = slip + curve.SH
    patch.queue[row], patch.queue_c[row] = curve.B * x, curve.C
    patch.queue_e[row] = curve.E + curve.E_sign * sign(x)
    patch.queue_phase[row] = 0.0


@leaf
def queue_cosine(patch: Record, row: int, bx: Lanes, shape: Lanes, curvature: Lanes) -> None:
    patch.queue[row], patch.queue_c[row], patch.queue_e[row] = bx, shape, curvature
    patch.queue_phase[row] = HALF_PI


@leaf
def _pair(rows: Record, row: int) -> Lanes:
    return joined(rows[row], rows[row + 1])


@leaf
def _put_pair(rows: Record, row: int, both: Lanes) -> None:
    rows[row], rows[row + 1] = first_half(both), second_half(both)


@leaf
def solve_queue(patch: Record, count: int) -> None:
    """Replace each queued Bx by sin Φ or cos Φ, two at a time. Curvatures are held to at most 1."""
    queue = patch.queue
    for row in range(0, count, 2):
        bx = _pair(queue, row)
        _put_pair(queue, row, bx - minimum(_pair(patch.queue_e, row), 1.0) * (bx - atan(bx)))
    for row in range(0, count, 2):
        angle = _pair(patch.queue_c, row) * atan(_pair(queue, row))
        _put_pair(queue, row, angle + _pair(patch.queue_phase, row))
    for row in range(0, count, 2):
        _put_pair(queue, row, sin(_pair(queue, row)))


@leaf
def solved(patch: Record, row: int, curve: Record) -> Lanes:
    return curve.D * patch.queue[row] + curve.SV
