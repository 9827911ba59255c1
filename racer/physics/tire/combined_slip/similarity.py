"""Method 100: method 3 with equal optimal slips, so both curves are read at hypot(κ, t)."""

from racer.physics.jit.kernels import Record, stage
from racer.physics.tire.combined_slip.slip_vector import SCRATCH, ask_along, mix
from racer.physics.tire.interface import SlipMethod


@stage
def ask(tire: Record, patch: Record) -> None:
    ask_along(patch, 0.1 * patch.grip, 0.1 * patch.grip)


METHOD = SlipMethod(
    "similarity",
    "Both curves read at the total slip",
    title="Similarity",
    number=100,
    ask=ask,
    mix=mix,
    scratch=SCRATCH,
)
