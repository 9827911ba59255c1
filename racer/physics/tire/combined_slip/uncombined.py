"""Method 2: the pure forces as they are. For testing, since it can give √2 of the grip."""

from racer.physics.jit.kernels import Record, stage
from racer.physics.tire.interface import X1, Y1, Z1, SlipMethod, ask_pure


@stage
def mix(tire: Record, patch: Record) -> None:
    patch.fx, patch.fy = patch.value[X1], patch.value[Y1]
    patch.mz = patch.value[Z1]


METHOD = SlipMethod(
    "none",
    "Pure forces, not combined (for testing)",
    title="Not combined",
    number=2,
    ask=ask_pure,
    mix=mix,
)
