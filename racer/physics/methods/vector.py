"""Method 1: scale the vector of the pure forces back onto the friction ellipse."""

from racer.physics.compile import Record, stage
from racer.physics.maths import hypot
from racer.physics.tire.parts import X1, Y1, Z1, SlipMethod, ask_pure


@stage
def mix(tire: Record, patch: Record) -> None:
    for i in range(tire.wheels):
        x, y = patch.value[X1, i], patch.value[Y1, i]
        keep = 1.0 / max(1.0, hypot(x / patch.peak_x[i], y / patch.peak_y[i]))
        patch.fx[i], patch.fy[i], patch.mz[i] = keep * x, keep * y, keep * patch.value[Z1, i]


METHOD = SlipMethod(1, "vector", "Pure forces, scaled back onto the ellipse", ask_pure, mix)
