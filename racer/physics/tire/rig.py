"""A flat-belt rig: the car's own tire kernels, run in steady state over a list of points."""

from racer.physics.compile import Array, Entry, Record, stage
from racer.physics.fields import numbers, record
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


@stage
def _mount(patch: Record, i: int, point: Record) -> None:
    patch.load[i], patch.sin_camber[i], patch.grip[i] = point.load, point.sin_camber, point.grip
    patch.kappa[i], patch.tan_alpha[i], patch.offsets[i] = point.kappa, point.tan_alpha, 1.0
    patch.pressure[i], patch.tread_speed[i] = point.pressure, BELT_SPEED * (1.0 + point.kappa)
    patch.sliding_x[i], patch.sliding_y[i] = -BELT_SPEED * point.kappa, BELT_SPEED * point.tan_alpha


@stage
def _roll_to_steady(tire: Record, tread: Record, rings: Array, patch: Record) -> None:
    """Roll a tread that has no closed form, and take the mean over its ripple."""
    for i in range(tire.wheels):
        patch.spin[i] = patch.tread_speed[i] * patch.sin_camber[i] / tire.radius[i]
        patch.direction[i], tread.phase[i] = 1.0, 0.0
        patch.value[0, i] = patch.value[1, i] = patch.value[2, i] = 0.0
    tread.seeded = 0
    for step in range(-_SETTLING_STEPS, _MEAN_STEPS):
        roll_treads(tire, tread, rings, patch, _STEP)
        weight = 1.0 / _MEAN_STEPS if step >= 0 else 0.0
        for i in range(tire.wheels):
            patch.value[0, i] += weight * patch.fx[i]
            patch.value[1, i] += weight * patch.fy[i]
            patch.value[2, i] += weight * patch.mz[i]
    for i in range(tire.wheels):
        patch.fx[i], patch.fy[i], patch.mz[i] = (
            patch.value[0, i],
            patch.value[1, i],
            patch.value[2, i],
        )


@stage
def _read(patch: Record, i: int, point: Record) -> None:
    on = patch.touching[i]
    point.fx, point.fy, point.mz = on * patch.fx[i], on * patch.fy[i], on * patch.mz[i]
    point.mx = on * patch.mx[i]
    point.psi_x, point.psi_y, point.psi = shown_psi(
        on * point.kappa, on * point.tan_alpha, patch.limit_x[i], patch.limit_y[i]
    )
    point.peak_x, point.peak_y = on * patch.peak_x[i], on * patch.peak_y[i]
    point.stiffness_x, point.stiffness_y = on * patch.stiffness_x[i], on * patch.stiffness_y[i]
    point.relaxation_x, point.relaxation_y = patch.relaxation_x[i], patch.relaxation_y[i]


@Entry
def measure_tire(tires: Array, treads: Array, rings: Array, patches: Array, points: Array) -> None:
    """Fill in the results of `points`, four at a time on the four wheels of tires[0]."""
    tire, patch = tires[0], patches[0]
    last = len(points) - 1
    for first in range(0, len(points), 4):
        for i in range(tire.wheels):
            _mount(patch, i, points[min(first + i, last)])
        prepare_tires(tire, patch)
        if tire.bristles[0]:
            _roll_to_steady(tire, treads[0], rings, patch)
        else:
            steady_forces(tire, patch)
        for i in range(min(tire.wheels, len(points) - first)):
            _read(patch, i, points[first + i])
