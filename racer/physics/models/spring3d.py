"""A tread point on springs. This is our own reading of Racer's Noronha model, not its code.

One point grips the road and is tied to the hub by springs k = K / L with dampers. Rolling relaxes
its deflection u, and friction limits it. It has no aligning moment.
"""

from racer.physics.compile import Array, Record, leaf, stage
from racer.physics.maths import clamp
from racer.physics.models import elastic
from racer.physics.models.elastic import prepare_wheel
from racer.physics.tire.ellipse import Pair, shrink
from racer.physics.tire.parts import X1, Y1, Z1, TireModel
from racer.physics.tire.utilisation import tread_ratio, tread_slips


@stage
def prepare(tire: Record, patch: Record) -> None:
    for i in range(tire.wheels):
        prepare_wheel(tire, patch, i)


@stage
def curves(tire: Record, patch: Record) -> None:
    for k in range(2):
        for i in range(tire.wheels):
            kappa, peak = patch.slip[X1 + k, i], patch.peak_x[i]
            fx = patch.stiffness_x[i] * kappa / tread_ratio(kappa)
            fy = -patch.stiffness_y[i] * patch.slip[Y1 + k, i]
            patch.value[X1 + k, i], patch.value[Y1 + k, i] = (
                clamp(fx, -peak, peak),
                clamp(fy, -peak, peak),
            )
            patch.value[Z1 + k, i] = 0.0


@leaf
def _steady(patch: Record, i: int, slips: Pair) -> Pair:
    """Return the force at which `roll` comes to rest."""
    kx, ky, peak = patch.stiffness_x[i], patch.stiffness_y[i], patch.peak_x[i]
    return shrink((kx * slips[0], ky * slips[1]), (kx, ky), (peak, peak))


@stage
def combine(tire: Record, patch: Record) -> None:
    for i in range(tire.wheels):
        slips = tread_slips(patch.kappa[i], patch.tan_alpha[i], 1.0)
        patch.fx[i], patch.fy[i] = _steady(patch, i, slips)
        patch.mz[i] = 0.0


@stage
def roll(tire: Record, tread: Record, rings: Array, patch: Record, h: float) -> None:
    for i in range(tire.wheels):
        lx, ly, on = patch.relaxation_x[i], patch.relaxation_y[i], patch.touching[i]
        kx, ky = patch.stiffness_x[i] / lx, patch.stiffness_y[i] / ly
        ux, uy = tread.deflection_x[i], tread.deflection_y[i]
        if not tread.seeded:
            held = _steady(
                patch, i, tread_slips(patch.kappa[i], patch.tan_alpha[i], patch.direction[i])
            )
            ux, uy = held[0] / kx, held[1] / ky
        before = 0.5 * (kx * ux * ux + ky * uy * uy)
        # Implicit in u: e is spring plus damper over one step, and b is the damper's memory.
        cx, cy = kx * patch.tau_x[i] / h, ky * patch.tau_y[i] / h
        ex, ey, bx, by = kx + cx, ky + cy, cx * ux, cy * uy
        rolled = h * abs(patch.tread_speed[i])
        gain = ex / (1.0 + rolled / lx), ey / (1.0 + rolled / ly)
        dx, dy = -h * patch.sliding_x[i], -h * patch.sliding_y[i]
        trial = gain[0] * (ux + dx) - bx, gain[1] * (uy + dy) - by
        fx, fy = shrink(trial, gain, (patch.peak_x[i], patch.peak_x[i]))
        ux, uy = on * (fx + bx) / ex, on * (fy + by) / ey
        tread.deflection_x[i], tread.deflection_y[i] = ux, uy
        patch.fx[i], patch.fy[i], patch.mz[i] = on * fx, on * fy, 0.0
        patch.tread_energy[i] = 0.5 * (kx * ux * ux + ky * uy * uy)
        patch.tread_work[i] = on * (fx * dx + fy * dy)
        patch.tread_loss[i] = max(0.0, patch.tread_work[i] + before - patch.tread_energy[i])


MODEL = TireModel(
    name="spring3d",
    summary="A tread point on springs: our own reading of Racer's Noronha model",
    defaults=elastic.DEFAULTS,
    required=elastic.REQUIRED,
    ranges=elastic.RANGES,
    prepare=prepare,
    curves=curves,
    fit_plan=elastic.fit_plan,
    closed_form=True,
    combine=combine,
    roll=roll,
    peak_load=elastic.peak_load,
)
