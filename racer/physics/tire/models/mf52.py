"""Magic Formula 5.2 (PAC2002), fed tan α and sin γ. Road grip acts as LMUX and LMUY do."""

from racer.physics.jit.kernels import Record, stage
from racer.physics.jit.lanes import any_lane, maximum, where
from racer.physics.jit.maths import TINY, exp, sin_twice_atan
from racer.physics.tire.fit_plan import near_zero
from racer.physics.tire.interface import TireModel, main_coefficients
from racer.physics.tire.models import mf, mf_fit
from racer.physics.tire.models.magic import set_shape
from racer.physics.tire.models.mf import prepare_longitudinal, prepare_moment


@stage
def prepare(tire: Record, patch: Record) -> None:
    c, y, y_trail = tire.set, patch.y, patch.y_trail
    prepare_longitudinal(tire, patch, patch.sin_camber * c.LGAX, 1.0, 1.0)
    patch.weight_bx, patch.weight_by = c.RBX1 * c.LXAL, c.RBY1 * c.LYKA
    d = patch.load_excess
    if any_lane(c.PTX1 != 0.0):
        length = (c.PTX1 + c.PTX2 * d) * exp(-c.PTX3 * d) * c.LSGKP
        length *= tire.radius * (d + 1.0) * c.LFZO
        patch.relaxation_x = where(c.PTX1 != 0.0, length, patch.relaxation_x)

    fz, g, offsets = patch.fz, patch.sin_camber * c.LGAY, patch.offsets
    d, mu = patch.load_excess, c.LMUY * patch.grip
    peak = fz * (c.PDY1 + c.PDY2 * d) * (1.0 - c.PDY3 * g * g) * mu
    leaning = (1.0 - c.PKY3 * abs(g)) * c.LFZO
    slope = c.PKY1 * tire.nominal_load * sin_twice_atan(d + 1.0, c.PKY2)
    slope *= leaning * c.LKY
    set_shape(y, slope, c.PCY1 * c.LCY, peak)
    y.E = (c.PEY1 + c.PEY2 * d) * c.LEY
    y.E_sign = -y.E * (c.PEY3 + c.PEY4 * g)
    y.SH = ((c.PHY1 + c.PHY2 * d) * c.LHY + c.PHY3 * g) * offsets
    shift = (c.PVY1 + c.PVY2 * d) * c.LVY + (c.PVY3 + c.PVY4 * d) * g
    y.SV = fz * shift * mu * offsets
    patch.peak_y, patch.stiffness_y = abs(peak), maximum(abs(slope), TINY)
    patch.residual_SH = y.SH + where(slope != 0.0, y.SV / slope, 0.0)
    if any_lane(c.PTY1 != 0.0):
        length = tire.radius * c.PTY1 * sin_twice_atan(d + 1.0, c.PTY2)
        length *= leaning * c.LSGAL
        patch.relaxation_y = where(length != 0.0, length, patch.relaxation_y)

    y_trail.B, y_trail.C, y_trail.D, y_trail.E = y.B, y.C, y.D, y.E
    y_trail.E_sign, y_trail.SH, y_trail.SV = y.E_sign, y.SH, y.SV
    g = patch.sin_camber * c.LGAZ
    prepare_moment(tire, patch, g, 1.0, (c.QDZ8 + c.QDZ9 * patch.load_excess) * g)


@stage
def overturn(tire: Record, patch: Record) -> None:
    c = tire.set
    tilt = c.QSX1 * c.LVMX * patch.offsets - c.QSX2 * patch.sin_camber
    tilt += c.QSX3 * patch.fy / tire.nominal_load
    patch.mx = tire.radius * patch.fz * tilt * c.LMX


MODEL = TireModel(
    name="mf52",
    title="Magic Formula 5.2",
    summary="Magic Formula 5.2 (PAC2002)",
    defaults=mf.DEFAULTS
    | dict.fromkeys(mf.names(PHY=(3,), PTX=3, PTY=2), 0.0)
    | dict.fromkeys(("LGAX", "LGAY", "LGAZ", "LSGKP", "LSGAL"), 1.0),
    required=mf.REQUIRED,
    divisors=mf.DIVISORS,
    sliders=main_coefficients("LMUX", "LMUY", "LKX", "LKY"),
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
