"""The force law of whichever model and method are selected."""

from racer.physics.compile import Array, Record, outline, stage, switch
from racer.physics.maths import TINY, clamp
from racer.physics.registry import METHODS, MODELS

LEAST_LOAD = 1.0  # N; below it a tire is in the air

_prepare = switch([model.prepare for model in MODELS])
_curves = switch([model.curves for model in MODELS])
_combine = switch([model.combine for model in MODELS])
_overturn = switch([model.overturn for model in MODELS])
_roll = switch([model.roll for model in MODELS])
_ask = switch([method.ask for method in METHODS])
_mix = switch([method.mix for method in METHODS])


@stage
def _hold_in_range(tire: Record, patch: Record) -> None:
    for i in range(tire.wheels):
        patch.touching[i] = 1.0 if patch.load[i] >= LEAST_LOAD else 0.0
        patch.fz[i] = clamp(patch.load[i], LEAST_LOAD, tire.load_limit[i])
        limit = tire.sin_camber_limit[i]
        patch.sin_camber[i] = clamp(patch.sin_camber[i], -limit, limit)
        # Some sets have offsets that do not vanish with the load.
        patch.offsets[i] *= min(1.0, patch.fz[i] * tire.offset_fade[i])
        patch.relaxation_x[i] = tire.relaxation_x[i]
        patch.relaxation_y[i] = tire.relaxation_y[i]
        patch.half_length[i], patch.mx[i] = tire.half_length[i], 0.0


@stage
def _limit_slips(tire: Record, patch: Record) -> None:
    """Find the slips at which a brush with these peaks and stiffnesses slides all over."""
    for i in range(tire.wheels):
        patch.peak_x[i] = max(patch.peak_x[i], TINY)
        patch.peak_y[i] = max(patch.peak_y[i], TINY)
        patch.limit_x[i] = clamp(3.0 * patch.peak_x[i] / patch.stiffness_x[i], 0.001, 0.9)
        patch.limit_y[i] = clamp(3.0 * patch.peak_y[i] / patch.stiffness_y[i], 0.001, 0.9)


@outline
def prepare_tires(tire: Record, patch: Record) -> None:
    """From patch.load, sin_camber, grip and offsets, work out this step's pure curves."""
    _hold_in_range(tire, patch)
    _prepare(tire.model, (tire, patch))
    _limit_slips(tire, patch)


@outline
def steady_forces(tire: Record, patch: Record) -> None:
    """From patch.kappa and tan_alpha, write patch.fx, fy, mx and mz for forward travel."""
    _ask(tire.method, (tire, patch))
    _curves(tire.model, (tire, patch))
    if tire.native:
        _combine(tire.model, (tire, patch))
    else:
        _mix(tire.method, (tire, patch))
    _overturn(tire.model, (tire, patch))


@outline
def roll_treads(tire: Record, tread: Record, rings: Array, patch: Record, h: float) -> None:
    """Step a model that keeps its own tread state, and write patch.fx, fy and mz."""
    _roll(tire.model, (tire, tread, rings, patch, h))
    tread.seeded = 1
