"""Method 2: the pure forces as they are. For testing, since it can give √2 of the grip."""

from racer.physics.compile import Record, stage
from racer.physics.tire.parts import X1, Y1, Z1, SlipMethod, ask_pure


@stage
def mix(tire: Record, patch: Record) -> None:
    for i in range(tire.wheels):
        patch.fx[i], patch.fy[i] = patch.value[X1, i], patch.value[Y1, i]
        patch.mz[i] = patch.value[Z1, i]


METHOD = SlipMethod(2, "none", "Pure forces, not combined (for testing)", ask_pure, mix)
