"""Pacejka 89, in the coefficient layout that Racer uses. f is in kN and g in degrees."""

from racer.physics.compile import Record, stage
from racer.physics.maths import asin
from racer.physics.models import magic, pacejka
from racer.physics.models.pacejka import (
    DEGREES,
    prepare_aligning_shape,
    prepare_lateral_shape,
    prepare_longitudinal,
)
from racer.physics.tire.fit_plan import FitStage, Traits
from racer.physics.tire.parts import TireModel


@stage
def prepare(tire: Record, patch: Record) -> None:
    c, y, z = tire.set, patch.y, patch.z
    for i in range(tire.wheels):
        f, g = 0.001 * patch.fz[i], DEGREES * asin(patch.sin_camber[i])
        sideways, upward = patch.offsets[i] * (1.0 / DEGREES), patch.offsets[i] * patch.grip[i]
        prepare_longitudinal(tire, patch, i, f)
        patch.x.E_sign[i] = patch.x.SV[i] = y.E_sign[i] = z.E_sign[i] = 0.0

        prepare_lateral_shape(tire, patch, i, f, g, 0.0)
        y.SH[i] = (c.a8[i] * g + c.a9[i] * f + c.a10[i]) * sideways
        y.SV[i] = ((c.a111[i] * f + c.a112[i]) * g * f + c.a12[i] * f + c.a13[i]) * upward

        prepare_aligning_shape(tire, patch, i, f, g, 0.0)
        z.E[i] *= 1.0 - c.c10[i] * abs(g)
        z.SH[i] = (c.c11[i] * g + c.c12[i] * f + c.c13[i]) * sideways
        z.SV[i] = ((c.c14[i] * f + c.c15[i]) * f * g + c.c16[i] * f + c.c17[i]) * upward


def fit_plan(tire: Traits) -> list[FitStage]:
    f, arm = tire.load / 1000, tire.radius
    lateral = {
        "a8": 0.05,
        "a9": 0.2 / f,
        "a10": 0.3,
        "a111": 5 / f,
        "a112": 10,
        "a12": 30,
        "a13": 20 * f,
    }
    moments = {"c11": 0.1, "c12": 0.3 / f, "c13": 0.3, "c14": 2 * arm / f, "c15": 3 * arm}
    return pacejka.fit_plan(tire, {}, lateral, moments | {"c16": 5 * arm, "c17": 3 * arm * f})


_NAMES = [
    *[f"a{n}" for n in (*range(11), 111, 112, 12, 13)],
    *[f"b{n}" for n in range(11)],
    *[f"c{n}" for n in range(18)],
]

MODEL = TireModel(
    name="pacejka89",
    summary="Pacejka 89, as in Racer",
    defaults=dict.fromkeys(_NAMES, 0.0),
    required=pacejka.REQUIRED,
    aliases={"a11": "a112"},
    ignored=("b11", "b12"),  # Racer's files have them, and Racer does not use them
    prepare=prepare,
    curves=pacejka.curves,
    fit_plan=fit_plan,
    scratch=magic.SCRATCH,
    peak_load=pacejka.peak_load,
)
