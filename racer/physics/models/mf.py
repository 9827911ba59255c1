"""The pure curves and the weighting functions of the Magic Formula 5 and 6 families.

The moment is trail times side force plus a residual:

    Z = cos α [ -Dt cos Φ(At) Yt + Dr cos(atan(Br Ar)) ]

`patch.z` holds the trail's curve, and `patch.y_trail` the side force Yt that it multiplies.
"""

import math

from racer.physics.compile import Record, leaf, stage
from racer.physics.fields import numbers, wheels
from racer.physics.maths import HALF_PI, TINY, atan, clamp, cos, cos_atan, exp, hypot, sin
from racer.physics.models import magic
from racer.physics.models.magic import queue_cosine, queue_sine, set_shape, solve_lanes, solved
from racer.physics.tire.parts import X1, Y1, Z1, Coefficients, load_of_greatest_peak

REQUIRED = ("PCX1", "PDX1", "PKX1", "PCY1", "PDY1", "PKY1", "PKY2")
DIVISORS = ("LFZO", "LMUX", "LMUY", "LKX", "LKY", "LCX", "LCY")
SCRATCH = [
    *magic.SCRATCH,
    ("y_trail", magic.CURVE),
    *wheels("load_excess"),  # d = Fz / F0 - 1
    *wheels("residual_B", "residual_D", "residual_SH", "weight_bx", "weight_by"),
    *numbers("trail_force", shape=(2, 4)),
]
_TRAIL = 6  # the first row of lanes after X, Y and Yt
_ANGLE_LIMIT = 1.5  # keeps tan() in the equivalent slip angle short of its pole


def names(**families: tuple[int, ...] | int) -> list[str]:
    """Spell out families of coefficients: PDX=3 is PDX1, PDX2 and PDX3."""
    return [
        f"{family}{n}"
        for family, members in families.items()
        for n in (range(1, members + 1) if isinstance(members, int) else members)
    ]


# What 5.2 and 6.1 have in common.
DEFAULTS = dict.fromkeys(names(
    PCX=1, PDX=3, PEX=4, PKX=3, PHX=2, PVX=2, RBX=2, RCX=1, REX=2, RHX=1,
    PCY=1, PDY=3, PEY=4, PKY=3, PHY=2, PVY=4, RBY=3, RCY=1, REY=2, RHY=2, RVY=6,
    QBZ=(1, 2, 3, 4, 5, 9, 10), QCZ=1, QDZ=(1, 2, 3, 4, 6, 7, 8, 9), QEZ=5, QHZ=4, SSZ=4, QSX=3,
), 0.0) | dict.fromkeys((
    "LFZO", "LCX", "LMUX", "LEX", "LKX", "LHX", "LVX", "LCY", "LMUY", "LEY", "LKY", "LHY", "LVY",
    "LTR", "LRES", "LXAL", "LYKA", "LVYKA", "LS", "LMX", "LVMX",
), 1.0)  # fmt: skip


def can_combine(c: Coefficients) -> bool:
    return c["RBX1"] != 0 and c["RBY1"] != 0


def peak_load(c: Coefficients, nominal_load: float) -> float:
    parabolas = [(c[f"PD{axis}1"] - c[f"PD{axis}2"], c[f"PD{axis}2"]) for axis in "XY"]
    return nominal_load * c["LFZO"] * load_of_greatest_peak(*parabolas)


@leaf
def prepare_longitudinal(
    tire: Record, patch: Record, i: int, g: float, peak_scale: float, slope_scale: float
) -> None:
    """Write X and the load's excess d, at camber g."""
    c, x, fz, offsets = tire.set, patch.x, patch.fz[i], patch.offsets[i]
    d = patch.load_excess[i] = fz / (tire.nominal_load[i] * c.LFZO[i]) - 1.0
    mu = c.LMUX[i] * patch.grip[i]
    peak = fz * (c.PDX1[i] + c.PDX2[i] * d) * (1.0 - c.PDX3[i] * g * g) * mu * peak_scale
    slope = fz * (c.PKX1[i] + c.PKX2[i] * d) * exp(c.PKX3[i] * d) * c.LKX[i] * slope_scale
    set_shape(x, i, slope if tire.raw else abs(slope), c.PCX1[i] * c.LCX[i], peak)
    x.E[i] = (c.PEX1[i] + (c.PEX2[i] + c.PEX3[i] * d) * d) * c.LEX[i]
    x.E_sign[i] = -x.E[i] * c.PEX4[i]
    x.SH[i] = (c.PHX1[i] + c.PHX2[i] * d) * c.LHX[i] * offsets
    x.SV[i] = fz * (c.PVX1[i] + c.PVX2[i] * d) * c.LVX[i] * mu * offsets
    patch.peak_x[i], patch.stiffness_x[i] = abs(peak), max(abs(slope), TINY)


@leaf
def prepare_moment(
    tire: Record, patch: Record, i: int, g: float, trail_scale: float, from_camber: float
) -> None:
    """Write the trail's curve and the residual moment, once Y is there."""
    c, y, z, offsets = tire.set, patch.y, patch.z, patch.offsets[i]
    d, mu = patch.load_excess[i], c.LMUY[i] * patch.grip[i]
    moment, sharpness = patch.fz[i] * tire.radius[i], c.LKY[i] / mu
    z.B[i] = (c.QBZ1[i] + (c.QBZ2[i] + c.QBZ3[i] * d) * d) * sharpness
    z.B[i] *= 1.0 + c.QBZ4[i] * g + c.QBZ5[i] * abs(g)
    z.C[i] = c.QCZ1[i]
    # Plain FNOMIN here, not scaled by LFZO.
    z.D[i] = moment / tire.nominal_load[i] * (c.QDZ1[i] + c.QDZ2[i] * d) * c.LTR[i]
    z.D[i] *= (1.0 + (c.QDZ3[i] + c.QDZ4[i] * g) * g) * trail_scale
    z.E[i] = c.QEZ1[i] + (c.QEZ2[i] + c.QEZ3[i] * d) * d
    z.E_sign[i] = z.E[i] * (c.QEZ4[i] + c.QEZ5[i] * g)
    z.SH[i] = (c.QHZ1[i] + c.QHZ2[i] * d + (c.QHZ3[i] + c.QHZ4[i] * d) * g) * offsets
    patch.residual_B[i] = c.QBZ9[i] * sharpness + c.QBZ10[i] * y.B[i] * y.C[i]
    residual = (c.QDZ6[i] + c.QDZ7[i] * d) * c.LRES[i] + from_camber
    patch.residual_D[i] = moment * residual * mu * offsets


@leaf
def _trail_curvature(trail: Record, i: int, angle: float) -> float:
    return trail.E[i] + trail.E_sign[i] * atan(trail.B[i] * trail.C[i] * angle) * (1.0 / HALF_PI)


@leaf
def _moment(patch: Record, i: int, t: float, trail: float, residual_angle: float) -> float:
    """Return the moment, given cos Φ times the side force as `trail`."""
    square = patch.residual_B[i] * residual_angle * patch.residual_B[i] * residual_angle
    return cos_atan(t) * (patch.residual_D[i] / math.sqrt(1.0 + square) - patch.z.D[i] * trail)


@stage
def curves(tire: Record, patch: Record) -> None:
    z = patch.z
    for k in range(2):
        for i in range(tire.wheels):
            queue_sine(patch, 4 * (X1 + k) + i, patch.x, i, patch.slip[X1 + k, i])
            queue_sine(patch, 4 * (Y1 + k) + i, patch.y, i, patch.slip[Y1 + k, i])
            queue_sine(patch, 4 * (Z1 + k) + i, patch.y_trail, i, patch.slip[Z1 + k, i])
            angle = patch.slip[Z1 + k, i] + z.SH[i]
            bx = z.B[i] * min(abs(angle), _ANGLE_LIMIT)
            queue_cosine(patch, 4 * (_TRAIL + k) + i, bx, z.C[i], _trail_curvature(z, i, angle))
    solve_lanes(patch, 8 * tire.wheels)
    for k in range(2):
        for i in range(tire.wheels):
            patch.value[X1 + k, i] = solved(patch, 4 * (X1 + k) + i, patch.x, i)
            patch.value[Y1 + k, i] = solved(patch, 4 * (Y1 + k) + i, patch.y, i)
            patch.trail_force[k, i] = solved(patch, 4 * (Z1 + k) + i, patch.y_trail, i)
            t = patch.slip[Z1 + k, i]
            trail = patch.lane[4 * (_TRAIL + k) + i] * patch.trail_force[k, i]
            residual_angle = min(abs(t + patch.residual_SH[i]), _ANGLE_LIMIT)
            patch.value[Z1 + k, i] = _moment(patch, i, t, trail, residual_angle)


@leaf
def _equivalent_angle(patch: Record, i: int, angle: float) -> float:
    held = clamp(angle, -_ANGLE_LIMIT, _ANGLE_LIMIT)
    from_kappa = patch.kappa[i] * patch.stiffness_x[i] / patch.stiffness_y[i]
    return atan(hypot(sin(held) / cos(held), from_kappa))


@stage
def combine(tire: Record, patch: Record) -> None:
    """Weigh each pure force by W = cos Φ(x + H) / cos Φ(H), where x is the other slip."""
    c, z = tire.set, patch.z
    for i in range(tire.wheels):
        kappa, t, d = patch.kappa[i], patch.tan_alpha[i], patch.load_excess[i]
        b = patch.weight_bx[i] * cos_atan(c.RBX2[i] * kappa)
        shift, e = c.RHX1[i], c.REX1[i] + c.REX2[i] * d
        queue_cosine(patch, i, b * (t + shift), c.RCX1[i], e)
        queue_cosine(patch, 4 + i, b * shift, c.RCX1[i], e)
        b = patch.weight_by[i] * cos_atan(c.RBY2[i] * (t - c.RBY3[i]))
        shift, e = c.RHY1[i] + c.RHY2[i] * d, c.REY1[i] + c.REY2[i] * d
        queue_cosine(patch, 8 + i, b * (kappa + shift), c.RCY1[i], e)
        queue_cosine(patch, 12 + i, b * shift, c.RCY1[i], e)
    for i in range(tire.wheels):
        angle = patch.tan_alpha[i] + z.SH[i]
        bx = z.B[i] * _equivalent_angle(patch, i, angle)
        queue_cosine(patch, 16 + i, bx, z.C[i], _trail_curvature(z, i, angle))
    solve_lanes(patch, 5 * tire.wheels)
    least_weight = -math.inf if tire.raw else 0.0  # with RCX1 or RCY1 above 1, W turns negative
    for i in range(tire.wheels):
        kappa, t, d = patch.kappa[i], patch.tan_alpha[i], patch.load_excess[i]
        camber = patch.sin_camber[i]
        weight_y = max(patch.lane[8 + i] / patch.lane[12 + i], least_weight)
        induced = patch.y.D[i] * (c.RVY1[i] + c.RVY2[i] * d + c.RVY3[i] * camber) * c.LVYKA[i]
        induced *= cos_atan(c.RVY4[i] * t) * sin(c.RVY5[i] * atan(c.RVY6[i] * kappa))
        patch.fx[i] = patch.value[X1, i] * max(patch.lane[i] / patch.lane[4 + i], least_weight)
        patch.fy[i] = patch.value[Y1, i] * weight_y + induced
        arm = c.SSZ1[i] + c.SSZ2[i] * patch.fy[i] / tire.nominal_load[i]
        arm = (arm + (c.SSZ3[i] + c.SSZ4[i] * d) * camber) * tire.radius[i] * c.LS[i]
        trail = patch.lane[16 + i] * patch.trail_force[0, i] * weight_y
        residual_angle = _equivalent_angle(patch, i, t + patch.residual_SH[i])
        patch.mz[i] = _moment(patch, i, t, trail, residual_angle) + arm * patch.fx[i]
