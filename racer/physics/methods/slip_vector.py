"""Method 3, after Veble and Beckman: read both curves at the length of the normalised slip."""

from racer.physics.compile import Record, leaf, stage
from racer.physics.fields import wheels
from racer.physics.maths import TINY, hypot, sign
from racer.physics.tire.parts import X1, X2, Y1, Y2, Z1, Z2, SlipMethod

SCRATCH = wheels("weight_x", "weight_y", "offset_weight")


@leaf
def ask_along(patch: Record, i: int, best_kappa: float, best_tan_alpha: float) -> None:
    """Ask for the curves at ρ times the optimal slips, and at zero."""
    kappa, t = patch.kappa[i], patch.tan_alpha[i]
    x, y = abs(kappa) / best_kappa, abs(t) / best_tan_alpha
    rho = max(hypot(x, y), TINY)
    patch.slip[X1, i] = sign(kappa) * rho * best_kappa
    patch.slip[Y1, i] = patch.slip[Z1, i] = sign(t) * rho * best_tan_alpha
    patch.slip[X2, i] = patch.slip[Y2, i] = patch.slip[Z2, i] = 0.0
    patch.weight_x[i], patch.weight_y[i] = x / rho, y / rho
    patch.offset_weight[i] = max(0.0, 1.0 - rho) * max(0.0, 1.0 - rho)


@stage
def ask(tire: Record, patch: Record) -> None:
    for i in range(tire.wheels):
        grip = patch.grip[i]
        ask_along(patch, i, grip * tire.optimal_kappa[i], grip * tire.optimal_tan_alpha[i])


@stage
def mix(tire: Record, patch: Record) -> None:
    # The values at zero keep the force continuous there when a curve has an offset.
    for i in range(tire.wheels):
        wx, wy, near_zero = patch.weight_x[i], patch.weight_y[i], patch.offset_weight[i]
        patch.fx[i] = wx * patch.value[X1, i] + (1.0 - wx) * near_zero * patch.value[X2, i]
        patch.fy[i] = wy * patch.value[Y1, i] + (1.0 - wy) * near_zero * patch.value[Y2, i]
        patch.mz[i] = wy * patch.value[Z1, i] + (1.0 - wy) * near_zero * patch.value[Z2, i]


METHOD = SlipMethod(
    3,
    "slip_vector",
    "One slip vector, normalised by the optimal slips",
    ask,
    mix,
    SCRATCH,
    needs_optimal_slips=True,
)
