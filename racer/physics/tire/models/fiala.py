"""Fiala's model, as Project Chrono and Adams have it, on the stiffnesses and peaks of elastic.py.

With t = tan α, w the width, and P the peak times 1 - mu_drop min(1, hypot(κ, t)):

    |Fx| = Kx |κ| up to P / 2, and then P - P² / (4 Kx |κ|)
    |Fy| = P (1 - H³)        |Mz| = P w (1 - H) H³        H = max(0, 1 - Ky |t| / 3P)

In its own combined slip the two forces share only that friction, so they pass the ellipse.
"""

import math

from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, maximum, minimum
from racer.physics.jit.maths import hypot
from racer.physics.tire.interface import X1, Y1, Z1, TireModel
from racer.physics.tire.models import elastic


@leaf
def _friction(tire: Record, slip: Lanes) -> Lanes:
    return 1.0 - tire.set.mu_drop * minimum(abs(slip), 1.0)


@leaf
def _along(patch: Record, kappa: Lanes, friction: Lanes) -> Lanes:
    linear = patch.stiffness_x * kappa
    gripping = 1.0 / maximum(2.0 * abs(linear) / (friction * patch.peak_x), 1.0)
    return linear * gripping * (2.0 - gripping)


@leaf
def _across(tire: Record, patch: Record, t: Lanes, friction: Lanes) -> tuple[Lanes, Lanes]:
    peak = friction * patch.peak_y
    h = maximum(0.0, 1.0 - patch.stiffness_y * abs(t) / (3.0 * peak))
    signed, cube = math.copysign(peak, t), h * h * h
    return -signed * (1.0 - cube), signed * tire.width * (1.0 - h) * cube


@stage
def curves(tire: Record, patch: Record) -> None:
    for k in range(2):
        kappa, t, z = patch.slip[X1 + k], patch.slip[Y1 + k], patch.slip[Z1 + k]
        patch.value[X1 + k] = _along(patch, kappa, _friction(tire, kappa))
        patch.value[Y1 + k] = _across(tire, patch, t, _friction(tire, t))[0]
        patch.value[Z1 + k] = _across(tire, patch, z, _friction(tire, z))[1]


@stage
def combine(tire: Record, patch: Record) -> None:
    friction = _friction(tire, hypot(patch.kappa, patch.tan_alpha))
    patch.fx = _along(patch, patch.kappa, friction)
    patch.fy, patch.mz = _across(tire, patch, patch.tan_alpha, friction)


MODEL = TireModel(
    name="fiala",
    title="Fiala",
    summary="Fiala: a cubic side force, and friction that falls with slip",
    defaults=elastic.DEFAULTS | {"mu_drop": 0.0},
    required=elastic.REQUIRED,
    sliders=elastic.SLIDERS,
    ranges=elastic.RANGES | {"mu_drop": (0.0, 0.9)},
    prepare=elastic.prepare,
    curves=curves,
    fit_plan=elastic.fit_plan,
    closed_form=elastic.matching,
    combine=combine,
    peak_load=elastic.peak_load,
)
