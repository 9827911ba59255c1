"""A flat-belt rig: the car's own tire kernels, run in steady state over a list of points."""

from racer.physics.jit.entries import entry_point
from racer.physics.jit.fields import numbers, record, wheels
from racer.physics.jit.kernels import Array, Record, stage
from racer.physics.jit.records import opened
from racer.physics.jit.signatures import ArrayOf
from racer.physics.layout import PATCH, RING, TIRE, TREAD
from racer.physics.tire.steady import prepare_tires, roll_treads, steady_forces
from racer.physics.tire.utilisation import shown_psi

BELT_SPEED = 20.0  # m/s
_STEP = 0.001  # s
_SETTLING_STEPS, _MEAN_STEPS = 24, 48

RIG_POINT = record(
    numbers("load", "kappa", "tan_alpha", "sin_camber", "grip", "pressure"),
    numbers("fx", "fy", "mz", "mx", "psi_x", "psi_y", "psi"),
    numbers("peak_x", "peak_y", "stiffness_x", "stiffness_y", "relaxation_x", "relaxation_y"),
)
FOUR_POINTS = record(wheels(*(RIG_POINT.names or ())))


@stage
def _mount(patch: Record, points: Record) -> None:
    kappa, t = points.kappa, points.tan_alpha
    patch.load, patch.sin_camber, patch.grip = points.load, points.sin_camber, points.grip
    patch.kappa, patch.tan_alpha, patch.offsets, patch.direction = kappa, t, 1.0, 1.0
    patch.pressure, patch.tread_speed = points.pressure, BELT_SPEED * (1.0 + kappa)
    patch.sliding_x, patch.sliding_y = -BELT_SPEED * kappa, BELT_SPEED * t


@stage
def _roll_to_steady(tire: Record, tread: Record, rings: Array, patch: Record) -> None:
    """Roll a tread that has no closed form, and take the mean over its ripple."""
    patch.spin = patch.tread_speed * patch.sin_camber / tire.radius
    tread.phase, tread.seeded = 0.0, 0
    fx = fy = mz = 0.0
    for step in range(-_SETTLING_STEPS, _MEAN_STEPS):
        roll_treads(tire, tread, rings, patch, _STEP)
        weight = 1.0 / _MEAN_STEPS if step >= 0 else 0.0
        fx, fy, mz = fx + weight * patch.fx, fy + weight * patch.fy, mz + weight * patch.mz
    patch.fx, patch.fy, patch.mz = fx, fy, mz


@stage
def _read(patch: Record, points: Record) -> None:
    on = patch.touching
    points.fx, points.fy = on * patch.fx, on * patch.fy
    points.mx, points.mz = on * patch.mx, on * patch.mz
    points.psi_x, points.psi_y, points.psi = shown_psi(
        on * points.kappa, on * points.tan_alpha, patch.limit_x, patch.limit_y
    )
    points.peak_x, points.peak_y = on * patch.peak_x, on * patch.peak_y
    points.stiffness_x, points.stiffness_y = on * patch.stiffness_x, on * patch.stiffness_y
    points.relaxation_x, points.relaxation_y = patch.relaxation_x, patch.relaxation_y


@entry_point(*map(ArrayOf, (TIRE, TREAD, RING, PATCH, FOUR_POINTS)))
def measure_tire(tires: Array, treads: Array, rings: Array, patches: Array, fours: Array) -> None:
    """Fill in the results of FOUR_POINTS records, on the four wheels of tires[0]."""
    tire, patch = opened(tires[0]), opened(patches[0])
    for four in fours:
        _mount(patch, opened(four))
        prepare_tires(tire, patch)
        if tire.bristles[0]:
            _roll_to_steady(tire, opened(treads[0]), rings, patch)
        else:
            steady_forces(tire, patch)
        _read(patch, opened(four))
