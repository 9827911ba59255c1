"""Method 8, after Gäfvert and Svendenius. The equations are our derivation from the brush model.

Each pure force is split into a gripping and a sliding share, as a brush would split it. Grip is
read at equal tread deflection, and sliding at equal sliding speed. Racer's two fixes hold:

1. Each axis saturates on its own: ψ ≥ 1 sets neither qx, qy nor a pure share to 1.
2. Every ψ is held to 0..1 before it enters U or S, whose polynomials turn back beyond 1.
"""

from racer.physics.jit.fields import wheels
from racer.physics.jit.kernels import Record, stage
from racer.physics.jit.lanes import maximum, minimum
from racer.physics.jit.maths import TINY, hypot, sign
from racer.physics.tire.interface import X1, X2, Y1, Y2, Z1, Z2, SlipMethod
from racer.physics.tire.utilisation import brush_secant, sliding_load_share, tread_ratio


@stage
def ask(tire: Record, patch: Record) -> None:
    kappa, t = patch.kappa, patch.tan_alpha
    per_tread = 1.0 / tread_ratio(kappa)
    per_x, per_y = 1.0 / patch.limit_x, 1.0 / patch.limit_y
    psi_x, psi_y = abs(kappa) * per_tread * per_x, abs(t) * per_tread * per_y
    psi, sliding = hypot(psi_x, psi_y), maximum(hypot(kappa, t), 1e-12)
    sliding_kappa = sign(kappa) * sliding
    patch.slip[X1], patch.slip[X2] = kappa, sliding_kappa
    patch.slip[Y1], patch.slip[Y2] = t * per_tread, sign(t) * sliding
    patch.slip[Z1], patch.slip[Z2] = sign(t) * psi * patch.limit_y, 0.0
    qx = minimum(sliding * per_x / tread_ratio(sliding_kappa), 1.0)
    qy = minimum(sliding * per_y, 1.0)
    gripping = maximum(0.0, 1.0 - psi) * maximum(0.0, 1.0 - psi)
    patch.psi, patch.lateral_share = psi, psi_y / maximum(psi, TINY)
    patch.grip_gain_x = 3.0 * gripping / brush_secant(psi_x)
    patch.grip_gain_y = 3.0 * gripping / brush_secant(psi_y)
    patch.slide_gain_x = 1.0 / (qx * brush_secant(qx))
    patch.slide_gain_y = 1.0 / (qy * brush_secant(qy))


@stage
def mix(tire: Record, patch: Record) -> None:
    # The forces of a patch that slides all over.
    slide_x = patch.value[X2] * patch.slide_gain_x
    slide_y = patch.value[Y2] * patch.slide_gain_y
    # Friction opposes the sliding velocity. The floors avoid 0/0 where a curve crosses zero.
    cx = abs(patch.kappa) * maximum(abs(slide_y), 0.25 * patch.peak_y)
    cy = abs(patch.tan_alpha) * maximum(abs(slide_x), 0.25 * patch.peak_x)
    per_length = 1.0 / maximum(hypot(cx, cy), TINY)
    cx, cy = cx * per_length, cy * per_length
    p, w = minimum(patch.psi, 1.0), patch.lateral_share
    share, gripping = sliding_load_share(p), (1.0 - p) * (1.0 - p)
    patch.fx = patch.grip_gain_x * patch.value[X1] + share * cx * slide_x
    patch.fy = patch.grip_gain_y * patch.value[Y1] + share * cy * slide_y
    patch.mz = w * patch.value[Z1] + gripping * (
        (1.0 - w) * patch.value[Z2] - 3.0 * patch.half_length * p * p * (cy - w) * slide_y
    )


METHOD = SlipMethod(
    "gafvert",
    "Gripping and sliding shares, after Gäfvert and Svendenius",
    title="Gäfvert–Svendenius",
    number=8,
    ask=ask,
    mix=mix,
    scratch=wheels(
        "psi", "lateral_share", "grip_gain_x", "grip_gain_y", "slide_gain_x", "slide_gain_y"
    ),
)
