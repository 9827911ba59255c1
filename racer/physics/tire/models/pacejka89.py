"""Pacejka 89, in the coefficient layout that Racer uses. f is in kN and g in degrees."""

from racer.physics.jit.kernels import Record, stage
from racer.physics.jit.maths import asin
from racer.physics.tire.fit_plan import FitStage, Traits
from racer.physics.tire.interface import TireModel, main_coefficients
from racer.physics.tire.models import magic, pacejka
from racer.physics.tire.models.pacejka import (
    DEGREES,
    prepare_aligning_shape,
    prepare_lateral_shape,
    prepare_longitudinal,
)


@stage
def prepare(tire: Record, patch: Record) -> None:
    c, y, z = tire.set, patch.y, patch.z
    f, g = 0.001 * patch.fz, DEGREES * asin(patch.sin_camber)
    sideways, upward = patch.offsets * (1.0 / DEGREES), patch.offsets * patch.grip
    prepare_longitudinal(tire, patch, f)
    patch.x.E_sign = patch.x.SV = y.E_sign = z.E_sign = 0.0

    prepare_lateral_shape(tire, patch, f, g, 0.0)
    y.SH = (c.a8 * g + c.a9 * f + c.a10) * sideways
    y.SV = ((c.a111 * f + c.a112) * g * f + c.a12 * f + c.a13) * upward

    prepare_aligning_shape(tire, patch, f, g, 0.0)
    z.E *= 1.0 - c.c10 * abs(g)
    z.SH = (c.c11 * g + c.c12 * f + c.c13) * sideways
    z.SV = ((c.c14 * f + c.c15) * f * g + c.c16 * f + c.c17) * upward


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
    moments |= {"c16": 5 * arm, "c17": 3 * arm * f}
    return pacejka.fit_plan(tire, {}, lateral, moments, ("a12", "a13", "c16", "c17"))


_NAMES = [
    *[f"a{n}" for n in (*range(11), 111, 112, 12, 13)],
    *[f"b{n}" for n in range(11)],
    *[f"c{n}" for n in range(18)],
]

MODEL = TireModel(
    name="pacejka89",
    title="Pacejka 89",
    summary="Pacejka 89, as in Racer",
    defaults=dict.fromkeys(_NAMES, 0.0),
    required=pacejka.REQUIRED,
    aliases={"a11": "a112"},
    ignored=("b11", "b12"),  # Racer's files have them, and Racer does not use them
    sliders=main_coefficients("b2", "a2", "b4", "a3"),
    prepare=prepare,
    curves=pacejka.curves,
    fit_plan=fit_plan,
    scratch=magic.SCRATCH,
    peak_load=pacejka.peak_load,
)
