"""Pacejka 94. f is in kN and g in degrees. a8 to a13 and c11 to c17 differ in meaning from 89."""

from racer.physics.jit.kernels import Record, stage
from racer.physics.jit.lanes import where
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
    c, x, y, z = tire.set, patch.x, patch.y, patch.z
    f, g = 0.001 * patch.fz, DEGREES * asin(patch.sin_camber)
    sideways, upward = patch.offsets * (1.0 / DEGREES), patch.offsets * patch.grip
    prepare_longitudinal(tire, patch, f)
    x.E_sign, x.SV = -x.E * c.b13, (c.b11 * f + c.b12) * upward

    prepare_lateral_shape(tire, patch, f, g, c.a15 * g * g)
    y.E_sign = -y.E * (c.a16 * g + c.a17)
    y.SH = (c.a8 * f + c.a9 + c.a10 * g) * sideways
    y.SV = (c.a11 * f + c.a12 + (c.a13 * f + c.a14) * g * f) * upward

    prepare_aligning_shape(tire, patch, f, g, c.c18 * g * g)
    divisor = 1.0 - c.c10 * abs(g)
    z.E /= where(divisor != 0.0, divisor, 1e-9)
    z.E_sign = -z.E * (c.c19 * g + c.c20)
    z.SH = (c.c11 * f + c.c12 + c.c13 * g) * sideways
    z.SV = (c.c14 * f + c.c15 + (c.c16 * f + c.c17) * g * f) * upward


def fit_plan(tire: Traits) -> list[FitStage]:
    f, arm = tire.load / 1000, tire.radius
    lateral = {"a8": 0.2 / f, "a9": 0.3, "a10": 0.05, "a11": 30, "a12": 20 * f, "a13": 5 / f}
    lateral |= {"a14": 10, "a15": 0.0005, "a16": 0.1, "a17": 0.3}
    moments = {"c11": 0.3 / f, "c12": 0.3, "c13": 0.1, "c14": 5 * arm, "c15": 3 * arm * f}
    moments |= {"c16": 2 * arm / f, "c17": 3 * arm, "c18": 0.001, "c19": 0.1, "c20": 0.3}
    odd = "b11", "b12", "b13", "a11", "a12", "a17", "c14", "c15", "c20"
    return pacejka.fit_plan(tire, {"b11": 30, "b12": 20 * f, "b13": 0.3}, lateral, moments, odd)


_NAMES = [f"{axis}{n}" for axis, count in (("a", 18), ("b", 14), ("c", 21)) for n in range(count)]

MODEL = TireModel(
    name="pacejka94",
    title="Pacejka 94",
    summary="Pacejka 94, with curves that may differ left and right of zero",
    defaults=dict.fromkeys(_NAMES, 0.0),
    required=pacejka.REQUIRED,
    sliders=main_coefficients("b2", "a2", "b4", "a3"),
    prepare=prepare,
    curves=pacejka.curves,
    fit_plan=fit_plan,
    scratch=magic.SCRATCH,
    peak_load=pacejka.peak_load,
)
