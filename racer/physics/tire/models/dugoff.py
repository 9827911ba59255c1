"""Dugoff's model: a brush with even pressure, in closed form. It has no aligning moment.

With the tread's slips σx = κ / (1 + κ) and σy = -tan α / (1 + κ), and the friction ellipse of
elastic.py:

    λ = 1 / (2 hypot(Kx σx / Px, Ky σy / Py))        F = (Kx σx, Ky σy) λ (2 - λ),  λ held to 1
"""

from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, maximum
from racer.physics.jit.maths import hypot
from racer.physics.tire.interface import X1, Y1, Z1, TireModel
from racer.physics.tire.models import elastic
from racer.physics.tire.utilisation import tread_slips


@leaf
def _forces(patch: Record, kappa: Lanes, tan_alpha: Lanes) -> tuple[Lanes, Lanes]:
    sx, sy = tread_slips(kappa, tan_alpha, 1.0)
    fx, fy = patch.stiffness_x * sx, patch.stiffness_y * sy
    gripping = 1.0 / maximum(2.0 * hypot(fx / patch.peak_x, fy / patch.peak_y), 1.0)
    share = gripping * (2.0 - gripping)
    return share * fx, share * fy


@stage
def curves(tire: Record, patch: Record) -> None:
    for k in range(2):
        patch.value[X1 + k] = _forces(patch, patch.slip[X1 + k], 0.0)[0]
        patch.value[Y1 + k] = _forces(patch, 0.0, patch.slip[Y1 + k])[1]
        patch.value[Z1 + k] = 0.0


@stage
def combine(tire: Record, patch: Record) -> None:
    patch.fx, patch.fy = _forces(patch, patch.kappa, patch.tan_alpha)
    patch.mz = 0.0


MODEL = TireModel(
    name="dugoff",
    title="Dugoff",
    summary="Dugoff: linear to half the grip, and then ever nearer to all of it",
    defaults=elastic.DEFAULTS,
    required=elastic.REQUIRED,
    sliders=elastic.SLIDERS,
    ranges=elastic.RANGES,
    prepare=elastic.prepare,
    curves=curves,
    fit_plan=elastic.fit_plan,
    closed_form=elastic.matching,
    combine=combine,
    peak_load=elastic.peak_load,
)
