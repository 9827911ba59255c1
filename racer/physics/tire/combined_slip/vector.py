"""Method 1: scale the vector of the pure forces back onto the friction ellipse."""

from racer.physics.jit.kernels import Record, stage
from racer.physics.jit.lanes import maximum
from racer.physics.jit.maths import hypot
from racer.physics.tire.interface import X1, Y1, Z1, SlipMethod, ask_pure


@stage
def mix(tire: Record, patch: Record) -> None:
    x, y = patch.value[X1], patch.value[Y1]
    keep = 1.0 / maximum(1.0, hypot(x / patch.peak_x, y / patch.peak_y))
    patch.fx, patch.fy, patch.mz = keep * x, keep * y, keep * patch.value[Z1]


METHOD = SlipMethod(
    "vector",
    "Pure forces, scaled back onto the ellipse",
    title="Force vector",
    number=1,
    ask=ask_pure,
    mix=mix,
)
