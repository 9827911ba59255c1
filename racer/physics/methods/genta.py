"""Method 0, after Genta: Fx stands, and Fy gets what is left of the friction ellipse."""

import math

from racer.physics.compile import Record, stage
from racer.physics.tire.parts import X1, Y1, Z1, SlipMethod, ask_pure


@stage
def mix(tire: Record, patch: Record) -> None:
    for i in range(tire.wheels):
        used = patch.value[X1, i] / patch.peak_x[i]
        left = math.sqrt(max(0.0, 1.0 - used * used))
        patch.fx[i] = patch.value[X1, i]
        patch.fy[i], patch.mz[i] = left * patch.value[Y1, i], left * patch.value[Z1, i]


METHOD = SlipMethod(0, "genta", "Fx first; Fy gets what is left of the ellipse", ask_pure, mix)
