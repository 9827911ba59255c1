"""Pacejka 94. f is in kN and g in degrees. a8 to a13 and c11 to c17 differ in meaning from 89."""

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
    c, x, y, z = tire.set, patch.x, patch.y, patch.z
    for i in range(tire.wheels):
        f, g = 0.001 * patch.fz[i], DEGREES * asin(patch.sin_camber[i])
        sideways, upward = patch.offsets[i] * (1.0 / DEGREES), patch.offsets[i] * patch.grip[i]
        prepare_longitudinal(tire, patch, i, f)
        x.E_sign[i], x.SV[i] = -x.E[i] * c.b13[i], (c.b11[i] * f + c.b12[i]) * upward

        prepare_lateral_shape(tire, patch, i, f, g, c.a15[i] * g * g)
        y.E_sign[i] = -y.E[i] * (c.a16[i] * g + c.a17[i])
        y.SH[i] = (c.a8[i] * f + c.a9[i] + c.a10[i] * g) * sideways
        y.SV[i] = (c.a11[i] * f + c.a12[i] + (c.a13[i] * f + c.a14[i]) * g * f) * upward

        prepare_aligning_shape(tire, patch, i, f, g, c.c18[i] * g * g)
        divisor = 1.0 - c.c10[i] * abs(g)
        z.E[i] /= divisor if divisor != 0.0 else 1e-9
        z.E_sign[i] = -z.E[i] * (c.c19[i] * g + c.c20[i])
        z.SH[i] = (c.c11[i] * f + c.c12[i] + c.c13[i] * g) * sideways
        z.SV[i] = (c.c14[i] * f + c.c15[i] + (c.c16[i] * f + c.c17[i]) * g * f) * upward


def fit_plan(tire: Traits) -> list[FitStage]:
    f, arm = tire.load / 1000, tire.radius
    lateral = {"a8": 0.2 / f, "a9": 0.3, "a10": 0.05, "a11": 30, "a12": 20 * f, "a13": 5 / f}
    lateral |= {"a14": 10, "a15": 0.0005, "a16": 0.1, "a17": 0.3}
    moments = {"c11": 0.3 / f, "c12": 0.3, "c13": 0.1, "c14": 5 * arm, "c15": 3 * arm * f}
    moments |= {"c16": 2 * arm / f, "c17": 3 * arm, "c18": 0.001, "c19": 0.1, "c20": 0.3}
    return pacejka.fit_plan(tire, {"b11": 30, "b12": 20 * f, "b13": 0.3}, lateral, moments)


_NAMES = [f"{axis}{n}" for axis, count in (("a", 18), ("b", 14), ("c", 21)) for n in range(count)]

MODEL = TireModel(
    name="pacejka94",
    summary="Pacejka 94, with curves that may differ left and right of zero",
    defaults=dict.fromkeys(_NAMES, 0.0),
    required=pacejka.REQUIRED,
    prepare=prepare,
    curves=pacejka.curves,
    fit_plan=fit_plan,
    scratch=magic.SCRATCH,
    peak_load=pacejka.peak_load,
)
