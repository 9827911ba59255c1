"""Method 100: method 3 with equal optimal slips, so both curves are read at hypot(κ, t)."""

from racer.physics.compile import Record, stage
from racer.physics.methods.slip_vector import SCRATCH, ask_along, mix
from racer.physics.tire.parts import SlipMethod


@stage
def ask(tire: Record, patch: Record) -> None:
    ask_along(patch, 0.1 * patch.grip, 0.1 * patch.grip)


METHOD = SlipMethod(100, "similarity", "Both curves read at the total slip", ask, mix, SCRATCH)
