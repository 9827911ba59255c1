"""A flat-belt rig: the car's own tire kernels, run in steady state over a list of points."""

from racer.physics.compile import Array, Entry, Record, stage
from racer.physics.fields import numbers, record
from racer.physics.tire.steady import prepare_tires, steady_forces
from racer.physics.tire.utilisation import shown_psi

RIG_POINT = record(
    numbers("load", "kappa", "tan_alpha", "sin_camber", "grip"),
    numbers("fx", "fy", "mz", "mx", "psi_x", "psi_y", "psi"),
    numbers("peak_x", "peak_y", "stiffness_x", "stiffness_y", "relaxation_x", "relaxation_y"),
)


@stage
def _mount(patch: Record, i: int, point: Record) -> None:
    patch.load[i], patch.sin_camber[i], patch.grip[i] = point.load, point.sin_camber, point.grip
    patch.kappa[i], patch.tan_alpha[i], patch.offsets[i] = point.kappa, point.tan_alpha, 1.0


@stage
def _read(patch: Record, i: int, point: Record) -> None:
    on = patch.touching[i]
    point.fx, point.fy, point.mz = on * patch.fx[i], on * patch.fy[i], on * patch.mz[i]
    point.mx = on * patch.overturning[i] + patch.overturning_arm[i] * point.fy
    point.psi_x, point.psi_y, point.psi = shown_psi(
        on * point.kappa, on * point.tan_alpha, patch.limit_x[i], patch.limit_y[i]
    )
    point.peak_x, point.peak_y = on * patch.peak_x[i], on * patch.peak_y[i]
    point.stiffness_x, point.stiffness_y = on * patch.stiffness_x[i], on * patch.stiffness_y[i]
    point.relaxation_x, point.relaxation_y = patch.relaxation_x[i], patch.relaxation_y[i]


@Entry
def measure_tire(tires: Array, patches: Array, points: Array) -> None:
    """Fill in the results of `points`, four at a time on the four wheels of tires[0]."""
    tire, patch = tires[0], patches[0]
    last = len(points) - 1
    for first in range(0, len(points), 4):
        for i in range(tire.wheels):
            _mount(patch, i, points[min(first + i, last)])
        prepare_tires(tire, patch)
        steady_forces(tire, patch)
        for i in range(min(tire.wheels, len(points) - first)):
            _read(patch, i, points[first + i])
