"""A tread point on springs. This is our own reading of Racer's Noronha model, not its code.

One point grips the road and is tied to the hub by springs k = K / L with dampers. Rolling relaxes
its deflection u, and friction limits it. It has no aligning moment.
"""

from racer.physics.jit.kernels import Array, Record, leaf, stage
from racer.physics.jit.lanes import maximum
from racer.physics.jit.maths import clamp
from racer.physics.tire.ellipse import Pair, shrink
from racer.physics.tire.interface import X1, Y1, Z1, TireModel
from racer.physics.tire.models import elastic
from racer.physics.tire.utilisation import tread_ratio, tread_slips


@stage
def curves(tire: Record, patch: Record) -> None:
    for k in range(2):
        kappa = patch.slip[X1 + k]
        fx = patch.stiffness_x * kappa / tread_ratio(kappa)
        fy = -patch.stiffness_y * patch.slip[Y1 + k]
        patch.value[X1 + k] = clamp(fx, -patch.peak_x, patch.peak_x)
        patch.value[Y1 + k] = clamp(fy, -patch.peak_y, patch.peak_y)
        patch.value[Z1 + k] = 0.0


@leaf
def _steady(patch: Record, slips: Pair) -> Pair:
    """Return the force at which `roll` comes to rest."""
    kx, ky = patch.stiffness_x, patch.stiffness_y
    return shrink((kx * slips[0], ky * slips[1]), (kx, ky), (patch.peak_x, patch.peak_y))


@stage
def combine(tire: Record, patch: Record) -> None:
    slips = tread_slips(patch.kappa, patch.tan_alpha, 1.0)
    patch.fx, patch.fy = _steady(patch, slips)
    patch.mz = 0.0


@stage
def roll(tire: Record, tread: Record, rings: Array, patch: Record, h: float) -> None:
    lx, ly, on = patch.relaxation_x, patch.relaxation_y, patch.touching
    kx, ky = patch.stiffness_x / lx, patch.stiffness_y / ly
    ux, uy = tread.deflection_x, tread.deflection_y
    if not tread.seeded:
        held = _steady(patch, tread_slips(patch.kappa, patch.tan_alpha, patch.direction))
        ux, uy = held[0] / kx, held[1] / ky
    before = 0.5 * (kx * ux * ux + ky * uy * uy)
    # Implicit in u: e is spring plus damper over one step, and b is the damper's memory.
    cx, cy = kx * patch.tau_x / h, ky * patch.tau_y / h
    ex, ey, bx, by = kx + cx, ky + cy, cx * ux, cy * uy
    rolled = h * abs(patch.tread_speed)
    gain = ex / (1.0 + rolled / lx), ey / (1.0 + rolled / ly)
    dx, dy = -h * patch.sliding_x, -h * patch.sliding_y
    trial = gain[0] * (ux + dx) - bx, gain[1] * (uy + dy) - by
    fx, fy = shrink(trial, gain, (patch.peak_x, patch.peak_y))
    ux, uy = on * (fx + bx) / ex, on * (fy + by) / ey
    tread.deflection_x, tread.deflection_y = ux, uy
    patch.fx, patch.fy, patch.mz = on * fx, on * fy, 0.0
    patch.tread_energy = 0.5 * (kx * ux * ux + ky * uy * uy)
    patch.tread_work = on * (fx * dx + fy * dy)
    patch.tread_loss = maximum(0.0, patch.tread_work + before - patch.tread_energy)


MODEL = TireModel(
    name="spring3d",
    title="Tread spring",
    summary="A tread point on springs: our own reading of Racer's Noronha model",
    defaults=elastic.DEFAULTS,
    required=elastic.REQUIRED,
    sliders=elastic.SLIDERS,
    ranges=elastic.RANGES,
    prepare=elastic.prepare,
    curves=curves,
    fit_plan=elastic.fit_plan,
    closed_form=elastic.matching,
    combine=combine,
    roll=roll,
    peak_load=elastic.peak_load,
)
