"""What Pacejka 89 and 94 share. Their sets use kN, percent and degrees; `patch` is SI."""

import math

from racer.physics.compile import Record, leaf, stage
from racer.physics.maths import TINY, atan, exp, sign
from racer.physics.models.magic import queue_sine, set_shape, solve_lanes, solved
from racer.physics.tire.parts import X1, Y1, Z1, Coefficients, load_of_greatest_peak

DEGREES = 180.0 / math.pi
REQUIRED = ("a0", "a2", "a3", "a4", "b0", "b2")


def peak_load(c: Coefficients, nominal_load: float) -> float:
    return 1000.0 * load_of_greatest_peak((c["a2"], c["a1"]), (c["b2"], c["b1"]))


@leaf
def prepare_longitudinal(tire: Record, patch: Record, i: int, f: float) -> None:
    """Write the parts of X that both layouts have, at load f [kN]."""
    c, x = tire.set, patch.x
    peak = f * (c.b1[i] * f + c.b2[i]) * patch.grip[i]
    slope = 100.0 * (c.b3[i] * f + c.b4[i]) * f * exp(-c.b5[i] * f)
    # Some real sets turn negative at light load, and a lifted wheel then runs away backwards.
    set_shape(x, i, slope if tire.raw else abs(slope), c.b0[i], peak)
    x.E[i] = (c.b6[i] * f + c.b7[i]) * f + c.b8[i]
    x.SH[i] = 0.01 * (c.b9[i] * f + c.b10[i]) * patch.offsets[i]
    patch.peak_x[i], patch.stiffness_x[i] = abs(peak), max(abs(slope), TINY)


@stage
def curves(tire: Record, patch: Record) -> None:
    """X = MF(κ), Y = -MF(α) and Z = -MF(α). A true SAE set (negative slope) is fed -α."""
    for row in range(Y1, Y1 + tire.wheels):
        for i in range(tire.wheels):
            facing = sign(tire.set.a3[i] * tire.set.a4[i])
            patch.value[row, i] = facing * atan(patch.slip[row, i])
    for k in range(2):
        for i in range(tire.wheels):
            queue_sine(patch, 4 * (X1 + k) + i, patch.x, i, patch.slip[X1 + k, i])
            queue_sine(patch, 4 * (Y1 + k) + i, patch.y, i, patch.value[Y1 + k, i])
            queue_sine(patch, 4 * (Z1 + k) + i, patch.z, i, patch.value[Z1 + k, i])
    solve_lanes(patch, 6 * tire.wheels)
    for k in range(2):
        for i in range(tire.wheels):
            patch.value[X1 + k, i] = solved(patch, 4 * (X1 + k) + i, patch.x, i)
            patch.value[Y1 + k, i] = -solved(patch, 4 * (Y1 + k) + i, patch.y, i)
            patch.value[Z1 + k, i] = -solved(patch, 4 * (Z1 + k) + i, patch.z, i)
