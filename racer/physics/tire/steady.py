"""The force law of whichever model and method are selected."""

from racer.physics.jit.kernels import Array, Record, leaf, stage
from racer.physics.jit.lanes import maximum, minimum, where
from racer.physics.jit.maths import TINY, clamp
from racer.physics.tire import dispatch

LEAST_LOAD = 1.0  # N; below it a tire is in the air


@stage
def _hold_in_range(tire: Record, patch: Record) -> None:
    patch.touching = where(patch.load >= LEAST_LOAD, 1.0, 0.0)
    patch.fz = clamp(patch.load, LEAST_LOAD, tire.load_limit)
    limit = tire.sin_camber_limit
    patch.sin_camber = clamp(patch.sin_camber, -limit, limit)
    # Some sets have offsets that do not vanish with the load.
    patch.offsets *= minimum(1.0, patch.fz * tire.offset_fade)
    patch.relaxation_x = tire.relaxation_x
    patch.relaxation_y = tire.relaxation_y
    patch.half_length, patch.mx = tire.half_length, 0.0


@stage
def _limit_slips(tire: Record, patch: Record) -> None:
    """Find the slips at which a brush with these peaks and stiffnesses slides all over."""
    patch.peak_x = maximum(patch.peak_x, TINY)
    patch.peak_y = maximum(patch.peak_y, TINY)
    patch.limit_x = clamp(3.0 * patch.peak_x / patch.stiffness_x, 0.001, 0.9)
    patch.limit_y = clamp(3.0 * patch.peak_y / patch.stiffness_y, 0.001, 0.9)


@leaf
def prepare_tires(tire: Record, patch: Record) -> None:
    """From patch.load, sin_camber, grip and offsets, work out this step's pure curves."""
    _hold_in_range(tire, patch)
    dispatch.prepare(tire.model, tire, patch)
    _limit_slips(tire, patch)


@leaf
def steady_forces(tire: Record, patch: Record) -> None:
    """From patch.kappa and tan_alpha, write patch.fx, fy, mx and mz for forward travel."""
    dispatch.ask(tire.method, tire, patch)
    dispatch.curves(tire.model, tire, patch)
    if tire.native:
        dispatch.combine(tire.model, tire, patch)
    else:
        dispatch.mix(tire.method, tire, patch)
    dispatch.overturn(tire.model, tire, patch)


@leaf
def roll_treads(tire: Record, tread: Record, rings: Array, patch: Record, h: float) -> None:
    """Step a model that keeps its own tread state, and write patch.fx, fy and mz."""
    dispatch.roll(tire.model, tire, tread, rings, patch, h)
    tread.seeded = 1
