"""Magic Formula 5.2 (PAC2002), fed tan α and sin γ. Road grip acts as LMUX and LMUY do."""

from racer.physics.compile import Record, stage
from racer.physics.maths import TINY, exp, sin_twice_atan
from racer.physics.models import mf, mf_fit
from racer.physics.models.magic import set_shape
from racer.physics.models.mf import prepare_longitudinal, prepare_moment
from racer.physics.tire.fit_plan import near_zero
from racer.physics.tire.parts import TireModel


@stage
def prepare(tire: Record, patch: Record) -> None:
    c, y, y_trail = tire.set, patch.y, patch.y_trail
    for i in range(tire.wheels):
        prepare_longitudinal(tire, patch, i, patch.sin_camber[i] * c.LGAX[i], 1.0, 1.0)
        patch.weight_bx[i], patch.weight_by[i] = c.RBX1[i] * c.LXAL[i], c.RBY1[i] * c.LYKA[i]
        d = patch.load_excess[i]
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
        g = patch.sin_camber[i] * c.LGAZ[i]
        prepare_moment(tire, patch, i, g, 1.0, (c.QDZ8[i] + c.QDZ9[i] * patch.load_excess[i]) * g)


@stage
def overturn(tire: Record, patch: Record) -> None:
    c = tire.set
    for i in range(tire.wheels):
        tilt = c.QSX1[i] * c.LVMX[i] * patch.offsets[i] - c.QSX2[i] * patch.sin_camber[i]
        tilt += c.QSX3[i] * patch.fy[i] / tire.nominal_load[i]
        patch.mx[i] = tire.radius[i] * patch.fz[i] * tilt * c.LMX[i]


MODEL = TireModel(
    name="mf52",
    summary="Magic Formula 5.2 (PAC2002)",
    defaults=mf.DEFAULTS
    | dict.fromkeys(mf.names(PHY=(3,), PTX=3, PTY=2), 0.0)
    | dict.fromkeys(("LGAX", "LGAY", "LGAZ", "LSGKP", "LSGAL"), 1.0),
    required=mf.REQUIRED,
    divisors=mf.DIVISORS,
    prepare=prepare,
    curves=mf.curves,
    fit_plan=lambda tire: mf_fit.fit_plan(tire, {}, near_zero(PHY3=0.05), {}),
    family="mf",
    scratch=mf.SCRATCH,
    combine=mf.combine,
    overturn=overturn,
    can_combine=mf.can_combine,
    peak_load=mf.peak_load,
)
