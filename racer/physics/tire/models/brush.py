"""The brush model, with parabolic pressure and a friction limit P in each direction.

Its pure curves are the closed forms, with p = minimum(K |slip| / 3P, 1) and patch half-length a:

    |F| = P p (3 - 3p + p²)        |Mz| = a P p (1 - p)³

Its own combined slip is the discretised patch of bristles.py.
"""

import math

from racer.physics.jit.kernels import Record, stage
from racer.physics.jit.maths import clamp
from racer.physics.layout import MOST_COLUMNS, MOST_ROWS
from racer.physics.tire.interface import X1, Y1, Z1, TireModel
from racer.physics.tire.models import bristles, elastic
from racer.physics.tire.models.elastic import prepare_wheels
from racer.physics.tire.utilisation import brush_secant, tread_ratio


@stage
def prepare(tire: Record, patch: Record) -> None:
    a = patch.half_length = tire.half_length * math.sqrt(prepare_wheels(tire, patch))
    if tire.rolls:  # bristles have no carcass, so the slips that are shown should not lag either
        patch.relaxation_x = patch.relaxation_y = a


@stage
def curves(tire: Record, patch: Record) -> None:
    for k in range(2):
        kappa, peak = patch.slip[X1 + k], patch.peak_y
        per_x, per_y = patch.stiffness_x / (3.0 * patch.peak_x), patch.stiffness_y / (3.0 * peak)
        p = clamp(per_x * kappa / tread_ratio(kappa), -1.0, 1.0)
        patch.value[X1 + k] = patch.peak_x * p * brush_secant(abs(p))
        p = clamp(per_y * patch.slip[Y1 + k], -1.0, 1.0)
        patch.value[Y1 + k] = -peak * p * brush_secant(abs(p))
        p = clamp(per_y * patch.slip[Z1 + k], -1.0, 1.0)
        gripping = 1.0 - abs(p)
        patch.value[Z1 + k] = patch.half_length * peak * p * gripping * gripping * gripping


MODEL = TireModel(
    name="brush",
    title="Brush",
    summary="The brush model; native is a patch of bristles that grip and slide",
    defaults=elastic.DEFAULTS | {"rows": 20.0, "columns": 3.0, "damping": 0.03},
    required=elastic.REQUIRED,
    sliders=elastic.SLIDERS,
    ranges=elastic.RANGES
    | {"rows": (6, MOST_ROWS), "columns": (1, MOST_COLUMNS), "damping": (0, 0.5)},
    counts=("rows", "columns"),
    prepare=prepare,
    curves=curves,
    fit_plan=elastic.fit_plan,
    closed_form=elastic.matching,
    roll=bristles.roll,
    bristles=bristles.count,
    peak_load=elastic.peak_load,
)
