"""What Pacejka 89 and 94 share. Their sets use kN, percent and degrees; `patch` is SI."""

import math

from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, maximum
from racer.physics.jit.maths import TINY, atan, exp, sign, sin_twice_atan
from racer.physics.tire.fit_plan import FitStage, Guess, Traits, near_zero
from racer.physics.tire.interface import X1, Y1, Z1, Z2, Coefficients, load_of_greatest_peak
from racer.physics.tire.models.magic import queue_sine, set_shape, solve_queue, solved

DEGREES = 180.0 / math.pi
REQUIRED = ("a0", "a2", "a3", "a4", "b0", "b2")


def peak_load(c: Coefficients, nominal_load: float) -> float:
    return 1000.0 * load_of_greatest_peak((c["a2"], c["a1"]), (c["b2"], c["b1"]))


@leaf
def prepare_longitudinal(tire: Record, patch: Record, f: Lanes) -> None:
    """Write the parts of X that both layouts have, at load f [kN]."""
    c, x = tire.set, patch.x
    peak = f * (c.b1 * f + c.b2) * patch.grip
    slope = 100.0 * (c.b3 * f + c.b4) * f * exp(-c.b5 * f)
    # Some real sets turn negative at light load, and a lifted wheel then runs away backwards.
    set_shape(x, slope if tire.raw else abs(slope), c.b0, peak)
    x.E = (c.b6 * f + c.b7) * f + c.b8
    x.SH = 0.01 * (c.b9 * f + c.b10) * patch.offsets
    patch.peak_x, patch.stiffness_x = abs(peak), maximum(abs(slope), TINY)


@leaf
def prepare_lateral_shape(
    tire: Record, patch: Record, f: Lanes, g: Lanes, camber_loss: Lanes
) -> None:
    """Write B, C, D and E of Y at load f [kN] and camber g [deg]."""
    c = tire.set
    peak = f * (c.a1 * f + c.a2) * patch.grip * (1.0 - camber_loss)
    slope = DEGREES * c.a3 * sin_twice_atan(f, c.a4) * (1.0 - c.a5 * abs(g))
    set_shape(patch.y, slope, c.a0, peak)
    patch.y.E = c.a6 * f + c.a7
    patch.peak_y, patch.stiffness_y = abs(peak), maximum(abs(slope), TINY)


@leaf
def prepare_aligning_shape(
    tire: Record, patch: Record, f: Lanes, g: Lanes, camber_loss: Lanes
) -> None:
    c = tire.set
    slope = (c.c3 * f + c.c4) * f * (1.0 - c.c6 * abs(g)) * exp(-c.c5 * f)
    peak = (c.c1 * f + c.c2) * f * patch.grip * (1.0 - camber_loss)
    set_shape(patch.z, DEGREES * slope, c.c0, peak)
    patch.z.E = (c.c7 * f + c.c8) * f + c.c9


@stage
def curves(tire: Record, patch: Record) -> None:
    """X = MF(κ), Y = -MF(α) and Z = -MF(α). A true SAE set (negative slope) is fed -α."""
    facing = sign(tire.set.a3 * tire.set.a4)
    for row in range(Y1, Z2 + 1):
        patch.value[row] = facing * atan(patch.slip[row])
    for k in range(2):
        queue_sine(patch, X1 + k, patch.x, patch.slip[X1 + k])
        queue_sine(patch, Y1 + k, patch.y, patch.value[Y1 + k])
        queue_sine(patch, Z1 + k, patch.z, patch.value[Z1 + k])
    solve_queue(patch, 6)
    for k in range(2):
        patch.value[X1 + k] = solved(patch, X1 + k, patch.x)
        patch.value[Y1 + k] = -solved(patch, Y1 + k, patch.y)
        patch.value[Z1 + k] = -solved(patch, Z1 + k, patch.z)


def fit_plan(
    tire: Traits,
    fx: dict[str, float],
    fy: dict[str, float],
    mz: dict[str, float],
    odd: tuple[str, ...],
) -> list[FitStage]:
    """Return the stages that both layouts share, with one layout's own spreads and odd terms."""
    f = tire.load / 1000
    slip_stiffness = tire.stiffness_x / 100 / f
    cornering = tire.stiffness_y / DEGREES / 0.8  # sin(2 atan(1/2)) is 0.8
    moment = 0.33 * tire.trail * tire.mu_y * 1000  # a brush's peak Mz, per kN
    aligning = tire.trail * tire.stiffness_y / DEGREES / f
    longitudinal = {
        "b0": Guess(1.6, 0.4, 1.0, 2.0),
        "b1": Guess(1000 * tire.mu_slope / f, 150 / f),
        "b2": Guess(1000 * (tire.mu_x - tire.mu_slope), 1000, 1.0),
        "b4": Guess(slip_stiffness, slip_stiffness),
        **near_zero(b3=0.3 * slip_stiffness / f, b5=0.2 / f, b6=0.3 / f**2, b7=0.5 / f, b8=1),
        **near_zero(b9=0.3 / f, b10=0.5, **fx),
    }
    lateral = {
        "a0": Guess(1.35, 0.4, 1.0, 2.0),
        "a1": Guess(1000 * tire.mu_slope / f, 150 / f),
        "a2": Guess(1000 * (tire.mu_y - tire.mu_slope), 1000, 1.0),
        "a3": Guess(cornering, cornering, 1e-3 * cornering),
        "a4": Guess(2 * f, f, 0.2 * f),
        "a5": Guess(0, 0.02, -0.04, 0.04),
        **near_zero(a6=0.5 / f, a7=1, **fy),
    }
    moments = {
        "c0": Guess(2.3, 0.6, 1.0, 4.0),
        "c1": Guess(-0.5 * moment / f, moment / f),
        "c2": Guess(-0.5 * moment, moment),
        "c3": Guess(-0.5 * aligning / f, aligning / f),
        "c4": Guess(-0.5 * aligning, aligning),
        "c6": Guess(0, 0.02, -0.04, 0.04),
        "c9": Guess(-1, 3),
        "c10": Guess(0, 0.02, -0.04, 0.04),
        **near_zero(c5=0.2 / f, c7=1 / f**2, c8=2 / f, **mz),
    }
    return [
        FitStage(("fx",), longitudinal, odd_in_kappa=odd),
        FitStage(("fy",), lateral, odd_in_alpha=odd),
        FitStage(("mz",), moments, odd_in_alpha=odd),
    ]
