"""Magic Formula 6.1 and 6.2, in steady state and without turn slip, fed tan α and sin γ.

After Pacejka, Tire and Vehicle Dynamics, 3rd edition, 4.3.2. Against 5.2 it adds the inflation
pressure's excess p, states the camber stiffness outright, and multiplies the trail by the side
force at zero camber.
"""

from racer.physics.jit.fields import wheels
from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, maximum, where
from racer.physics.jit.maths import TINY, atan, cos, sin
from racer.physics.tire.fit_plan import FitStage, Guess, Traits, near_zero
from racer.physics.tire.interface import TireModel, main_coefficients
from racer.physics.tire.models import mf, mf_fit
from racer.physics.tire.models.magic import set_shape
from racer.physics.tire.models.mf import prepare_longitudinal, prepare_moment


@leaf
def _prepare_lateral(tire: Record, patch: Record, y: Record, g: Lanes) -> Lanes:
    """Write the side force's curve at camber g, and return its slope."""
    c, fz, d, p = tire.set, patch.fz, patch.load_excess, patch.pressure_excess
    mu = c.LMUY * patch.grip
    peak = fz * (c.PDY1 + c.PDY2 * d) * (1.0 - c.PDY3 * g * g) * mu
    peak *= 1.0 + (c.PPY3 + c.PPY4 * p) * p
    knee = (c.PKY2 + c.PKY5 * g * g) * (1.0 + c.PPY2 * p)
    slope = c.PKY1 * tire.nominal_load * c.LFZO * sin(c.PKY4 * atan((d + 1.0) / knee))
    slope *= (1.0 + c.PPY1 * p) * (1.0 - c.PKY3 * abs(g)) * c.LKY
    set_shape(y, slope, c.PCY1 * c.LCY, peak)
    curvature = (c.PEY1 + c.PEY2 * d) * c.LEY
    y.E = curvature * (1.0 + c.PEY5 * g * g)
    y.E_sign = -curvature * (c.PEY3 + c.PEY4 * g)
    # Camber thrust: what the vertical shift does not give comes from the horizontal one.
    thrust = fz * (c.PKY6 + c.PKY7 * d) * (1.0 + c.PPY5 * p) * g * c.LKYC
    lifted = fz * (c.PVY3 + c.PVY4 * d) * g * c.LKYC * mu
    shifted = where(slope != 0.0, (thrust - lifted) / slope, 0.0)
    y.SH = ((c.PHY1 + c.PHY2 * d) * c.LHY + shifted) * patch.offsets
    y.SV = (fz * (c.PVY1 + c.PVY2 * d) * c.LVY * mu + lifted) * patch.offsets
    return slope


@leaf
def _relaxation(slip_stiffness: Lanes, carcass_stiffness: Lanes, otherwise: Lanes) -> Lanes:
    return where(carcass_stiffness > 0.0, slip_stiffness / carcass_stiffness, otherwise)


@stage
def prepare(tire: Record, patch: Record) -> None:
    c, y = tire.set, patch.y
    pressure = where(patch.pressure > 0.0, patch.pressure, c.INFLPRES)
    p = where(pressure * c.NOMPRES > 0.0, pressure / c.NOMPRES - 1.0, 0.0)
    patch.pressure_excess, g = p, patch.sin_camber
    peak_scale = 1.0 + (c.PPX3 + c.PPX4 * p) * p
    prepare_longitudinal(tire, patch, g, peak_scale, 1.0 + (c.PPX1 + c.PPX2 * p) * p)
    patch.weight_bx = (c.RBX1 + c.RBX3 * g * g) * c.LXAL
    patch.weight_by = (c.RBY1 + c.RBY4 * g * g) * c.LYKA

    _prepare_lateral(tire, patch, patch.y_trail, 0.0)
    slope = _prepare_lateral(tire, patch, y, patch.sin_camber)
    patch.peak_y, patch.stiffness_y = abs(y.D), maximum(abs(slope), TINY)
    patch.residual_SH = y.SH + where(slope != 0.0, y.SV / slope, 0.0)

    d = patch.load_excess
    leaning = (c.QDZ8 + c.QDZ9 * d) * (1.0 + c.PPZ2 * p)
    leaning += (c.QDZ10 + c.QDZ11 * d) * abs(g)
    prepare_moment(tire, patch, g, 1.0 - c.PPZ1 * p, leaning * g * c.LKZC)

    # The carcass polynomials are held above a quarter, since they turn negative off their data.
    along = maximum((1.0 + (c.PCFX1 + c.PCFX2 * d) * d) * (1.0 + c.PCFX3 * p), 0.25)
    across = maximum((1.0 + (c.PCFY1 + c.PCFY2 * d) * d) * (1.0 + c.PCFY3 * p), 0.25)
    along, across = along * c.LONGITUDINAL_STIFFNESS, across * c.LATERAL_STIFFNESS
    patch.relaxation_x = _relaxation(patch.stiffness_x, along, patch.relaxation_x)
    patch.relaxation_y = _relaxation(patch.stiffness_y, across, patch.relaxation_y)


@stage
def overturn(tire: Record, patch: Record) -> None:
    c = tire.set
    g, fy, fz = patch.sin_camber, patch.fy, patch.fz
    side, load = fy / tire.nominal_load, fz / tire.nominal_load
    tilt = c.QSX1 * c.LVMX * patch.offsets + c.QSX3 * side
    tilt -= (c.QSX2 * (1.0 + c.PPMX1 * patch.pressure_excess) + c.QSX12 * abs(g)) * g
    wave = c.QSX4 * cos(c.QSX5 * atan(c.QSX6 * load * c.QSX6 * load))
    tilt += wave * sin(c.QSX7 * g + c.QSX8 * atan(c.QSX9 * side))
    tilt += c.QSX10 * atan(c.QSX11 * load) * g
    moment = fz * tilt + fy * (c.QSX13 + c.QSX14 * abs(g))
    patch.mx = tire.radius * moment * c.LMX


def fit_plan(tire: Traits) -> list[FitStage]:
    lateral = near_zero(PEY5=10, PKY5=10, PKY6=1.5, PKY7=0.5)
    lateral |= near_zero(PPY1=0.7, PPY2=1, PPY3=0.3, PPY4=0.3, PPY5=0.7)
    return mf_fit.fit_plan(
        tire,
        near_zero(PPX1=0.7, PPX2=0.7, PPX3=0.3, PPX4=0.3),
        lateral | {"PKY4": Guess(2, 0.2, 1.0, 2.2)},
        near_zero(QDZ10=1, QDZ11=1, PPZ1=0.7, PPZ2=0.5),
    )


_OWN = mf.names(
    PPX=4, RBX=(3,), PEY=(5,), PKY=(5, 6, 7), PPY=5, RBY=(4,), QDZ=(10, 11), PPZ=2,
    QSX=tuple(range(4, 15)), PPMX=1, PCFX=3, PCFY=3,
)  # fmt: skip
_PHYSICAL = ("INFLPRES", "NOMPRES", "LONGITUDINAL_STIFFNESS", "LATERAL_STIFFNESS")  # Pa; N/m

MODEL = TireModel(
    name="mf61",
    title="Magic Formula 6.1",
    summary="Magic Formula 6.1 and 6.2, with inflation pressure",
    defaults=mf.DEFAULTS
    | dict.fromkeys((*_OWN, *_PHYSICAL), 0.0)
    | {"PKY4": 2.0, "LKYC": 1.0, "LKZC": 1.0},
    required=mf.REQUIRED,
    divisors=(*mf.DIVISORS, "PKY4"),
    ranges=dict.fromkeys(_PHYSICAL, (0.0, 1e9)),
    sliders=main_coefficients("LMUX", "LMUY", "LKX", "LKY"),
    prepare=prepare,
    curves=mf.curves,
    fit_plan=fit_plan,
    family="mf",
    scratch=[*mf.SCRATCH, *wheels("pressure_excess")],
    combine=mf.combine,
    overturn=overturn,
    can_combine=mf.can_combine,
    peak_load=mf.peak_load,
)
