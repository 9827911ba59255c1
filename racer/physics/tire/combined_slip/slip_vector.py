"""Method 3, after Veble and Beckman: read both curves at the length of the normalised slip."""

from racer.physics.jit.fields import wheels
from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, maximum
from racer.physics.jit.maths import TINY, hypot, sign
from racer.physics.tire.interface import X1, X2, Y1, Y2, Z1, Z2, SlipMethod

SCRATCH = wheels("weight_x", "weight_y", "offset_weight")


@leaf
def ask_along(patch: Record, best_kappa: Lanes, best_tan_alpha: Lanes) -> None:
    """Ask for the curves at ρ times the optimal slips, and at zero."""
    kappa, t = patch.kappa, patch.tan_alpha
    x, y = abs(kappa) / best_kappa, abs(t) / best_tan_alpha
    rho = maximum(hypot(x, y), TINY)
    patch.slip[X1] = sign(kappa) * rho * best_kappa
    patch.slip[Y1] = patch.slip[Z1] = sign(t) * rho * best_tan_alpha
    patch.slip[X2] = patch.slip[Y2] = patch.slip[Z2] = 0.0
    patch.weight_x, patch.weight_y = x / rho, y / rho
    patch.offset_weight = maximum(0.0, 1.0 - rho) * maximum(0.0, 1.0 - rho)


@stage
def ask(tire: Record, patch: Record) -> None:
    grip = patch.grip
    ask_along(patch, grip * tire.optimal_kappa, grip * tire.optimal_tan_alpha)


@stage
def mix(tire: Record, patch: Record) -> None:
    # The values at zero keep the force continuous there when a curve has an offset.
    wx, wy, near_zero = patch.weight_x, patch.weight_y, patch.offset_weight
    patch.fx = wx * patch.value[X1] + (1.0 - wx) * near_zero * patch.value[X2]
    patch.fy = wy * patch.value[Y1] + (1.0 - wy) * near_zero * patch.value[Y2]
    patch.mz = wy * patch.value[Z1] + (1.0 - wy) * near_zero * patch.value[Z2]


METHOD = SlipMethod(
    "slip_vector",
    "One slip vector, normalised by the optimal slips",
    title="Slip vector",
    number=3,
    ask=ask,
    mix=mix,
    scratch=SCRATCH,
    needs_optimal_slips=True,
)
