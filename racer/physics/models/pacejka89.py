"""Pacejka 89, in the coefficient layout that Racer uses. f is in kN and g in degrees."""

from racer.physics.compile import Record, stage
from racer.physics.maths import TINY, asin, exp, sin_twice_atan
from racer.physics.models import magic, pacejka
from racer.physics.models.magic import set_shape
from racer.physics.models.pacejka import DEGREES, prepare_longitudinal
from racer.physics.tire.parts import TireModel


@stage
def prepare(tire: Record, patch: Record) -> None:
    c, y, z = tire.set, patch.y, patch.z
    for i in range(tire.wheels):
        f, g = 0.001 * patch.fz[i], DEGREES * asin(patch.sin_camber[i])
        grip, offsets = patch.grip[i], patch.offsets[i]
        prepare_longitudinal(tire, patch, i, f)
        patch.x.E_sign[i] = patch.x.SV[i] = y.E_sign[i] = z.E_sign[i] = 0.0

        peak = f * (c.a1[i] * f + c.a2[i]) * grip
        slope = DEGREES * c.a3[i] * sin_twice_atan(f, c.a4[i]) * (1.0 - c.a5[i] * abs(g))
        set_shape(y, i, slope, c.a0[i], peak)
        y.E[i] = c.a6[i] * f + c.a7[i]
        y.SH[i] = (c.a8[i] * g + c.a9[i] * f + c.a10[i]) * offsets * (1.0 / DEGREES)
        y.SV[i] = ((c.a111[i] * f + c.a112[i]) * g * f + c.a12[i] * f + c.a13[i]) * offsets * grip
        patch.peak_y[i], patch.stiffness_y[i] = abs(peak), max(abs(slope), TINY)

        slope = (c.c3[i] * f + c.c4[i]) * f * (1.0 - c.c6[i] * abs(g)) * exp(-c.c5[i] * f)
        set_shape(z, i, DEGREES * slope, c.c0[i], (c.c1[i] * f + c.c2[i]) * f * grip)
        z.E[i] = ((c.c7[i] * f + c.c8[i]) * f + c.c9[i]) * (1.0 - c.c10[i] * abs(g))
        z.SH[i] = (c.c11[i] * g + c.c12[i] * f + c.c13[i]) * offsets * (1.0 / DEGREES)
        z.SV[i] = ((c.c14[i] * f + c.c15[i]) * f * g + c.c16[i] * f + c.c17[i]) * offsets * grip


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
    scratch=magic.SCRATCH,
    peak_load=pacejka.peak_load,
)
