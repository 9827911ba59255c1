"""Method 0, after Genta: Fx stands, and Fy gets what is left of the friction ellipse."""

import math

from racer.physics.jit.kernels import Record, stage
from racer.physics.jit.lanes import maximum
from racer.physics.tire.interface import X1, Y1, Z1, SlipMethod, ask_pure


@stage
def mix(tire: Record, patch: Record) -> None:
    used = patch.value[X1] / patch.peak_x
    left = math.sqrt(maximum(0.0, 1.0 - used * used))
    patch.fx = patch.value[X1]
    patch.fy, patch.mz = left * patch.value[Y1], left * patch.value[Z1]


METHOD = SlipMethod(
    "genta",
    "Fx first; Fy gets what is left of the ellipse",
    title="Genta",
    number=0,
    ask=ask_pure,
    mix=mix,
)
