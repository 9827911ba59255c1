"""Magic Formula 6.1 and 6.2, in steady state and without turn slip, fed tan α and sin γ.

After Pacejka, Tire and Vehicle Dynamics, 3rd edition, 4.3.2. Against 5.2 it adds the inflation
pressure's excess p, states the camber stiffness outright, and multiplies the trail by the side
force at zero camber.
"""

from racer.physics.compile import Record, leaf, stage
from racer.physics.fields import wheels
from racer.physics.maths import TINY, atan, cos, sin
from racer.physics.models import mf, mf_fit
from racer.physics.models.magic import set_shape
from racer.physics.models.mf import prepare_longitudinal, prepare_moment
from racer.physics.tire.fit_plan import FitStage, Guess, Traits, near_zero
from racer.physics.tire.parts import TireModel


@leaf
def _prepare_lateral(tire: Record, patch: Record, y: Record, i: int, g: float) -> float:
    """Write the side force's curve at camber g, and return its slope."""
    c, fz, d, p = tire.set, patch.fz[i], patch.load_excess[i], patch.pressure_excess[i]
    mu = c.LMUY[i] * patch.grip[i]
    peak = fz * (c.PDY1[i] + c.PDY2[i] * d) * (1.0 - c.PDY3[i] * g * g) * mu
    peak *= 1.0 + (c.PPY3[i] + c.PPY4[i] * p) * p
    knee = (c.PKY2[i] + c.PKY5[i] * g * g) * (1.0 + c.PPY2[i] * p)
    slope = c.PKY1[i] * tire.nominal_load[i] * c.LFZO[i] * sin(c.PKY4[i] * atan((d + 1.0) / knee))
    slope *= (1.0 + c.PPY1[i] * p) * (1.0 - c.PKY3[i] * abs(g)) * c.LKY[i]
    set_shape(y, i, slope, c.PCY1[i] * c.LCY[i], peak)
    curvature = (c.PEY1[i] + c.PEY2[i] * d) * c.LEY[i]
    y.E[i] = curvature * (1.0 + c.PEY5[i] * g * g)
    y.E_sign[i] = -curvature * (c.PEY3[i] + c.PEY4[i] * g)
    # Camber thrust: what the vertical shift does not give comes from the horizontal one.
    thrust = fz * (c.PKY6[i] + c.PKY7[i] * d) * (1.0 + c.PPY5[i] * p) * g * c.LKYC[i]
    lifted = fz * (c.PVY3[i] + c.PVY4[i] * d) * g * c.LKYC[i] * mu
    shifted = (thrust - lifted) / slope if slope != 0.0 else 0.0
    y.SH[i] = ((c.PHY1[i] + c.PHY2[i] * d) * c.LHY[i] + shifted) * patch.offsets[i]
    y.SV[i] = (fz * (c.PVY1[i] + c.PVY2[i] * d) * c.LVY[i] * mu + lifted) * patch.offsets[i]
    return slope


@leaf
def _relaxation(slip_stiffness: float, carcass_stiffness: float, otherwise: float) -> float:
    return slip_stiffness / carcass_stiffness if carcass_stiffness > 0.0 else otherwise


@stage
def prepare(tire: Record, patch: Record) -> None:
    c, y = tire.set, patch.y
    for i in range(tire.wheels):
        pressure = patch.pressure[i] if patch.pressure[i] > 0.0 else c.INFLPRES[i]
        p = pressure / c.NOMPRES[i] - 1.0 if pressure * c.NOMPRES[i] > 0.0 else 0.0
        patch.pressure_excess[i], g = p, patch.sin_camber[i]
        peak_scale = 1.0 + (c.PPX3[i] + c.PPX4[i] * p) * p
        prepare_longitudinal(tire, patch, i, g, peak_scale, 1.0 + (c.PPX1[i] + c.PPX2[i] * p) * p)
        patch.weight_bx[i] = (c.RBX1[i] + c.RBX3[i] * g * g) * c.LXAL[i]
        patch.weight_by[i] = (c.RBY1[i] + c.RBY4[i] * g * g) * c.LYKA[i]
    for i in range(tire.wheels):
        _prepare_lateral(tire, patch, patch.y_trail, i, 0.0)
    for i in range(tire.wheels):
        slope = _prepare_lateral(tire, patch, y, i, patch.sin_camber[i])
        patch.peak_y[i], patch.stiffness_y[i] = abs(y.D[i]), max(abs(slope), TINY)
        patch.residual_SH[i] = y.SH[i] + (y.SV[i] / slope if slope != 0.0 else 0.0)
    for i in range(tire.wheels):
        g, d, p = patch.sin_camber[i], patch.load_excess[i], patch.pressure_excess[i]
        leaning = (c.QDZ8[i] + c.QDZ9[i] * d) * (1.0 + c.PPZ2[i] * p)
        leaning += (c.QDZ10[i] + c.QDZ11[i] * d) * abs(g)
        prepare_moment(tire, patch, i, g, 1.0 - c.PPZ1[i] * p, leaning * g * c.LKZC[i])
    for i in range(tire.wheels):
        # The carcass polynomials are held above a quarter, since they turn negative off their data.
        d, p = patch.load_excess[i], patch.pressure_excess[i]
        along = max((1.0 + (c.PCFX1[i] + c.PCFX2[i] * d) * d) * (1.0 + c.PCFX3[i] * p), 0.25)
        across = max((1.0 + (c.PCFY1[i] + c.PCFY2[i] * d) * d) * (1.0 + c.PCFY3[i] * p), 0.25)
        along, across = along * c.LONGITUDINAL_STIFFNESS[i], across * c.LATERAL_STIFFNESS[i]
        patch.relaxation_x[i] = _relaxation(patch.stiffness_x[i], along, patch.relaxation_x[i])
        patch.relaxation_y[i] = _relaxation(patch.stiffness_y[i], across, patch.relaxation_y[i])


@stage
def overturn(tire: Record, patch: Record) -> None:
    c = tire.set
    for i in range(tire.wheels):
        g, fy, fz = patch.sin_camber[i], patch.fy[i], patch.fz[i]
        side, load = fy / tire.nominal_load[i], fz / tire.nominal_load[i]
        tilt = c.QSX1[i] * c.LVMX[i] * patch.offsets[i] + c.QSX3[i] * side
        tilt -= (
            c.QSX2[i] * (1.0 + c.PPMX1[i] * patch.pressure_excess[i]) + c.QSX12[i] * abs(g)
        ) * g
        wave = c.QSX4[i] * cos(c.QSX5[i] * atan(c.QSX6[i] * load * c.QSX6[i] * load))
        tilt += wave * sin(c.QSX7[i] * g + c.QSX8[i] * atan(c.QSX9[i] * side))
        tilt += c.QSX10[i] * atan(c.QSX11[i] * load) * g
        moment = fz * tilt + fy * (c.QSX13[i] + c.QSX14[i] * abs(g))
        patch.mx[i] = tire.radius[i] * moment * c.LMX[i]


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
    summary="Magic Formula 6.1 and 6.2, with inflation pressure",
    defaults=mf.DEFAULTS
    | dict.fromkeys((*_OWN, *_PHYSICAL), 0.0)
    | {"PKY4": 2.0, "LKYC": 1.0, "LKZC": 1.0},
    required=mf.REQUIRED,
    divisors=(*mf.DIVISORS, "PKY4"),
    ranges=dict.fromkeys(_PHYSICAL, (0.0, 1e9)),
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
