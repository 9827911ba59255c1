"""Magic Formula 5.2 (PAC2002), fed tan α and sin γ. Road grip acts as LMUX and LMUY do."""

from racer.physics.compile import Record, stage
from racer.physics.maths import TINY, exp, sin_twice_atan
from racer.physics.models import mf
from racer.physics.models.magic import set_shape
from racer.physics.tire.parts import TireModel


@stage
def prepare(tire: Record, patch: Record) -> None:
    c, x, y, z, y_trail = tire.set, patch.x, patch.y, patch.z, patch.y_trail
    for i in range(tire.wheels):
        fz, g, offsets = patch.fz[i], patch.sin_camber[i] * c.LGAX[i], patch.offsets[i]
        d = patch.load_excess[i] = fz / (tire.nominal_load[i] * c.LFZO[i]) - 1.0
        mu = c.LMUX[i] * patch.grip[i]
        peak = fz * (c.PDX1[i] + c.PDX2[i] * d) * (1.0 - c.PDX3[i] * g * g) * mu
        slope = fz * (c.PKX1[i] + c.PKX2[i] * d) * exp(c.PKX3[i] * d) * c.LKX[i]
        set_shape(x, i, slope if tire.raw else abs(slope), c.PCX1[i] * c.LCX[i], peak)
        x.E[i] = (c.PEX1[i] + (c.PEX2[i] + c.PEX3[i] * d) * d) * c.LEX[i]
        x.E_sign[i] = -x.E[i] * c.PEX4[i]
        x.SH[i] = (c.PHX1[i] + c.PHX2[i] * d) * c.LHX[i] * offsets
        x.SV[i] = fz * (c.PVX1[i] + c.PVX2[i] * d) * c.LVX[i] * mu * offsets
        patch.peak_x[i], patch.stiffness_x[i] = abs(peak), max(abs(slope), TINY)
        patch.weight_bx[i], patch.weight_by[i] = c.RBX1[i] * c.LXAL[i], c.RBY1[i] * c.LYKA[i]
        length = (c.PTX1[i] + c.PTX2[i] * d) * exp(-c.PTX3[i] * d) * c.LSGKP[i]
        length *= tire.radius[i] * (d + 1.0) * c.LFZO[i]
        patch.relaxation_x[i] = length if c.PTX1[i] != 0.0 else patch.relaxation_x[i]

    for i in range(tire.wheels):
        fz, g, offsets = patch.fz[i], patch.sin_camber[i] * c.LGAY[i], patch.offsets[i]
        d, mu = patch.load_excess[i], c.LMUY[i] * patch.grip[i]
        peak = fz * (c.PDY1[i] + c.PDY2[i] * d) * (1.0 - c.PDY3[i] * g * g) * mu
        leaning = (1.0 - c.PKY3[i] * abs(g)) * c.LFZO[i]
        slope = c.PKY1[i] * tire.nominal_load[i] * sin_twice_atan(d + 1.0, c.PKY2[i])
        slope *= leaning * c.LKY[i]
        set_shape(y, i, slope, c.PCY1[i] * c.LCY[i], peak)
        y.E[i] = (c.PEY1[i] + c.PEY2[i] * d) * c.LEY[i]
        y.E_sign[i] = -y.E[i] * (c.PEY3[i] + c.PEY4[i] * g)
        y.SH[i] = ((c.PHY1[i] + c.PHY2[i] * d) * c.LHY[i] + c.PHY3[i] * g) * offsets
        shift = (c.PVY1[i] + c.PVY2[i] * d) * c.LVY[i] + (c.PVY3[i] + c.PVY4[i] * d) * g
        y.SV[i] = fz * shift * mu * offsets
        patch.peak_y[i], patch.stiffness_y[i] = abs(peak), max(abs(slope), TINY)
        patch.residual_SH[i] = y.SH[i] + (y.SV[i] / slope if slope != 0.0 else 0.0)
        length = tire.radius[i] * c.PTY1[i] * sin_twice_atan(d + 1.0, c.PTY2[i])
        length *= leaning * c.LSGAL[i]
        patch.relaxation_y[i] = length if length != 0.0 else patch.relaxation_y[i]

    for i in range(tire.wheels):
        y_trail.B[i], y_trail.C[i], y_trail.D[i], y_trail.E[i] = y.B[i], y.C[i], y.D[i], y.E[i]
        y_trail.E_sign[i], y_trail.SH[i], y_trail.SV[i] = y.E_sign[i], y.SH[i], y.SV[i]
        g, offsets = patch.sin_camber[i] * c.LGAZ[i], patch.offsets[i]
        d, mu = patch.load_excess[i], c.LMUY[i] * patch.grip[i]
        moment, sharpness = patch.fz[i] * tire.radius[i], c.LKY[i] / mu
        per_load = moment / tire.nominal_load[i]  # plain FNOMIN here, not scaled by LFZO
        z.B[i] = (c.QBZ1[i] + (c.QBZ2[i] + c.QBZ3[i] * d) * d) * sharpness
        z.B[i] *= 1.0 + c.QBZ4[i] * g + c.QBZ5[i] * abs(g)
        z.C[i] = c.QCZ1[i]
        z.D[i] = per_load * (c.QDZ1[i] + c.QDZ2[i] * d) * c.LTR[i]
        z.D[i] *= 1.0 + (c.QDZ3[i] + c.QDZ4[i] * g) * g
        z.E[i] = c.QEZ1[i] + (c.QEZ2[i] + c.QEZ3[i] * d) * d
        z.E_sign[i] = z.E[i] * (c.QEZ4[i] + c.QEZ5[i] * g)
        z.SH[i] = (c.QHZ1[i] + c.QHZ2[i] * d + (c.QHZ3[i] + c.QHZ4[i] * d) * g) * offsets
        patch.residual_B[i] = c.QBZ9[i] * sharpness + c.QBZ10[i] * y.B[i] * y.C[i]
        residual = (c.QDZ6[i] + c.QDZ7[i] * d) * c.LRES[i] + (c.QDZ8[i] + c.QDZ9[i] * d) * g
        patch.residual_D[i] = moment * residual * mu * offsets
        tilt = c.QSX1[i] * c.LVMX[i] * offsets - c.QSX2[i] * patch.sin_camber[i]
        patch.overturning[i] = moment * tilt * c.LMX[i]
        patch.overturning_arm[i] = per_load * c.QSX3[i] * c.LMX[i]


_COEFFICIENTS = mf.names(
    PCX=1, PDX=3, PEX=4, PKX=3, PHX=2, PVX=2, RBX=2, RCX=1, REX=2, RHX=1, PTX=3,
    PCY=1, PDY=3, PEY=4, PKY=3, PHY=3, PVY=4, RBY=3, RCY=1, REY=2, RHY=2, RVY=6, PTY=2,
    QBZ=(1, 2, 3, 4, 5, 9, 10), QCZ=1, QDZ=(1, 2, 3, 4, 6, 7, 8, 9), QEZ=5, QHZ=4, SSZ=4, QSX=3,
)  # fmt: skip
_SCALES = (
    "LFZO", "LCX", "LMUX", "LEX", "LKX", "LHX", "LVX", "LGAX", "LCY", "LMUY", "LEY", "LKY", "LHY",
    "LVY", "LGAY", "LTR", "LRES", "LGAZ", "LXAL", "LYKA", "LVYKA", "LS", "LSGKP", "LSGAL", "LMX",
    "LVMX",
)  # fmt: skip

MODEL = TireModel(
    name="mf52",
    summary="Magic Formula 5.2 (PAC2002)",
    defaults=dict.fromkeys(_COEFFICIENTS, 0.0) | dict.fromkeys(_SCALES, 1.0),
    required=mf.REQUIRED,
    divisors=mf.DIVISORS,
    prepare=prepare,
    curves=mf.curves,
    scratch=mf.SCRATCH,
    combine=mf.combine,
    can_combine=mf.can_combine,
    peak_load=mf.peak_load,
)
