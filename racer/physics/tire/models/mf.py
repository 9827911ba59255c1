"""The pure curves and the weighting functions of the Magic Formula 5 and 6 families.

The moment is trail times side force plus a residual:

    Z = cos α [ -Dt cos Φ(At) Yt + Dr cos(atan(Br Ar)) ]

`patch.z` holds the trail's curve, and `patch.y_trail` the side force Yt that it multiplies.
"""

import math

from racer.physics.jit.fields import numbers, wheels
from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, maximum, minimum
from racer.physics.jit.maths import HALF_PI, TINY, atan, clamp, cos, cos_atan, exp, hypot, sin
from racer.physics.tire.interface import X1, Y1, Z1, Coefficients, load_of_greatest_peak
from racer.physics.tire.models import magic
from racer.physics.tire.models.magic import queue_cosine, queue_sine, set_shape, solve_queue, solved

REQUIRED = ("PCX1", "PDX1", "PKX1", "PCY1", "PDY1", "PKY1", "PKY2")
DIVISORS = ("LFZO", "LMUX", "LMUY", "LKX", "LKY", "LCX", "LCY")
SCRATCH = [
    *magic.SCRATCH,
    ("y_trail", magic.CURVE),
    *wheels("load_excess"),  # d = Fz / F0 - 1
    *wheels("residual_B", "residual_D", "residual_SH", "weight_bx", "weight_by"),
    *numbers("trail_force", shape=(2, 4)),
]
_TRAIL = 6  # the first row of the queue after X, Y and Yt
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
    tire: Record, patch: Record, g: Lanes, peak_scale: Lanes, slope_scale: Lanes
) -> None:
    """Write X and the load's excess d, at camber g."""
    c, x, fz, offsets = tire.set, patch.x, patch.fz, patch.offsets
    d = patch.load_excess = fz * (1.0 / (tire.nominal_load * c.LFZO)) - 1.0
    mu = c.LMUX * patch.grip
    peak = fz * (c.PDX1 + c.PDX2 * d) * (1.0 - c.PDX3 * g * g) * mu * peak_scale
    slope = fz * (c.PKX1 + c.PKX2 * d) * exp(c.PKX3 * d) * c.LKX * slope_scale
    set_shape(x, slope if tire.raw else abs(slope), c.PCX1 * c.LCX, peak)
    x.E = (c.PEX1 + (c.PEX2 + c.PEX3 * d) * d) * c.LEX
    x.E_sign = -x.E * c.PEX4
    x.SH = (c.PHX1 + c.PHX2 * d) * c.LHX * offsets
    x.SV = fz * (c.PVX1 + c.PVX2 * d) * c.LVX * mu * offsets
    patch.peak_x, patch.stiffness_x = abs(peak), maximum(abs(slope), TINY)


@leaf
def prepare_moment(
    tire: Record, patch: Record, g: Lanes, trail_scale: Lanes, from_camber: Lanes
) -> None:
    """Write the trail's curve and the residual moment, once Y is there."""
    c, y, z, offsets = tire.set, patch.y, patch.z, patch.offsets
    d, mu = patch.load_excess, c.LMUY * patch.grip
    moment, sharpness = patch.fz * tire.radius, c.LKY / mu
    z.B = (c.QBZ1 + (c.QBZ2 + c.QBZ3 * d) * d) * sharpness
    z.B *= 1.0 + c.QBZ4 * g + c.QBZ5 * abs(g)
    z.C = c.QCZ1
    # Plain FNOMIN here, not scaled by LFZO.
    z.D = moment / tire.nominal_load * (c.QDZ1 + c.QDZ2 * d) * c.LTR
    z.D *= (1.0 + (c.QDZ3 + c.QDZ4 * g) * g) * trail_scale
    z.E = c.QEZ1 + (c.QEZ2 + c.QEZ3 * d) * d
    z.E_sign = z.E * (c.QEZ4 + c.QEZ5 * g)
    z.SH = (c.QHZ1 + c.QHZ2 * d + (c.QHZ3 + c.QHZ4 * d) * g) * offsets
    patch.residual_B = c.QBZ9 * sharpness + c.QBZ10 * y.B * y.C
    residual = (c.QDZ6 + c.QDZ7 * d) * c.LRES + from_camber
    patch.residual_D = moment * residual * mu * offsets


@leaf
def _trail_curvature(trail: Record, angle: Lanes) -> Lanes:
    return trail.E + trail.E_sign * atan(trail.B * trail.C * angle) * (1.0 / HALF_PI)


@leaf
def _moment(patch: Record, t: Lanes, trail: Lanes, residual_angle: Lanes) -> Lanes:
    """Return the moment, given cos Φ times the side force as `trail`."""
    square = patch.residual_B * residual_angle * patch.residual_B * residual_angle
    return cos_atan(t) * (patch.residual_D / math.sqrt(1.0 + square) - patch.z.D * trail)


@stage
def curves(tire: Record, patch: Record) -> None:
    z = patch.z
    for k in range(2):
        queue_sine(patch, X1 + k, patch.x, patch.slip[X1 + k])
        queue_sine(patch, Y1 + k, patch.y, patch.slip[Y1 + k])
        queue_sine(patch, Z1 + k, patch.y_trail, patch.slip[Z1 + k])
        angle = patch.slip[Z1 + k] + z.SH
        bx = z.B * minimum(abs(angle), _ANGLE_LIMIT)
        queue_cosine(patch, _TRAIL + k, bx, z.C, _trail_curvature(z, angle))
    solve_queue(patch, 8)
    for k in range(2):
        patch.value[X1 + k] = solved(patch, X1 + k, patch.x)
        patch.value[Y1 + k] = solved(patch, Y1 + k, patch.y)
        patch.trail_force[k] = solved(patch, Z1 + k, patch.y_trail)
        t = patch.slip[Z1 + k]
        trail = patch.queue[_TRAIL + k] * patch.trail_force[k]
        residual_angle = minimum(abs(t + patch.residual_SH), _ANGLE_LIMIT)
        patch.value[Z1 + k] = _moment(patch, t, trail, residual_angle)


@leaf
def _equivalent_angle(patch: Record, angle: Lanes) -> Lanes:
    held = clamp(angle, -_ANGLE_LIMIT, _ANGLE_LIMIT)
    from_kappa = patch.kappa * patch.stiffness_x / patch.stiffness_y
    return atan(hypot(sin(held) / cos(held), from_kappa))


@stage
def combine(tire: Record, patch: Record) -> None:
    """Weigh each pure force by W = cos Φ(x + H) / cos Φ(H), where x is the other slip."""
    c, z = tire.set, patch.z
    kappa, t, d = patch.kappa, patch.tan_alpha, patch.load_excess
    b = patch.weight_bx * cos_atan(c.RBX2 * kappa)
    shift, e = c.RHX1, c.REX1 + c.REX2 * d
    queue_cosine(patch, 0, b * (t + shift), c.RCX1, e)
    queue_cosine(patch, 1, b * shift, c.RCX1, e)
    b = patch.weight_by * cos_atan(c.RBY2 * (t - c.RBY3))
    shift, e = c.RHY1 + c.RHY2 * d, c.REY1 + c.REY2 * d
    queue_cosine(patch, 2, b * (kappa + shift), c.RCY1, e)
    queue_cosine(patch, 3, b * shift, c.RCY1, e)
    angle = t + z.SH
    bx = z.B * _equivalent_angle(patch, angle)
    queue_cosine(patch, 4, bx, z.C, _trail_curvature(z, angle))
    solve_queue(patch, 5)
    least_weight = -math.inf if tire.raw else 0.0  # with RCX1 or RCY1 above 1, W turns negative
    camber = patch.sin_camber
    weight_y = maximum(patch.queue[2] / patch.queue[3], least_weight)
    induced = patch.y.D * (c.RVY1 + c.RVY2 * d + c.RVY3 * camber) * c.LVYKA
    induced *= cos_atan(c.RVY4 * t) * sin(c.RVY5 * atan(c.RVY6 * kappa))
    patch.fx = patch.value[X1] * maximum(patch.queue[0] / patch.queue[1], least_weight)
    patch.fy = patch.value[Y1] * weight_y + induced
    arm = c.SSZ1 + c.SSZ2 * patch.fy / tire.nominal_load
    arm = (arm + (c.SSZ3 + c.SSZ4 * d) * camber) * tire.radius * c.LS
    trail = patch.queue[4] * patch.trail_force[0] * weight_y
    residual_angle = _equivalent_angle(patch, t + patch.residual_SH)
    patch.mz = _moment(patch, t, trail, residual_angle) + arm * patch.fx
