"""What turns a wheel besides its linkage: bushes, a twisting column, and a tilted steering axis.

Bushes and column follow the tires' loads with a short lag, and have no mass. They turn the wheel
about its lowest point, and do not move that.
"""

import math

from racer.physics.jit.kernels import Record
from racer.physics.jit.maths import clamp
from racer.physics.jit.units import unit
from racer.physics.layout import CAR_PARTS

_LAG = 0.01  # s
_MOST_BENT, _MOST_LEAN = 0.2, 0.9  # rad; as a sine


@unit(*CAR_PARTS)
def bend_wheels(spec: Record, state: Record, work: Record) -> None:
    """Turn each axle that `place_wheels` has written."""
    bushes, (x, y, lean) = spec.bushes, work.axle
    x, y = x - y * state.bent_steer, y + x * state.bent_steer
    level = 1.0 / math.sqrt(x * x + y * y)
    # The axle keeps its angle to the steering axis.
    lean += bushes.tan_caster * x * level - bushes.tan_kingpin * (1.0 - y * level)
    lean = work.sin_lean = clamp(lean + state.bent_lean, -_MOST_LEAN, _MOST_LEAN)
    level *= math.sqrt(1.0 - lean * lean)
    work.axle = x * level, y * level, lean


@unit(*CAR_PARTS)
def load_bushes(spec: Record, state: Record, work: Record) -> None:
    bushes, fx, fy, mz, share = spec.bushes, work.fx, work.fy, work.mz, spec.step / _LAG
    kingpins = (mz[0] + mz[1]) - spec.caster_trail * (fy[0] + fy[1])
    steer = bushes.steer_by_fx * fx + bushes.steer_by_fy * fy + bushes.steer_by_mz * mz
    steer += spec.steered * bushes.column * kingpins
    lean = bushes.lean_by_fx * fx + bushes.lean_by_fy * fy + bushes.lean_by_mz * mz
    state.bent_steer += share * (clamp(steer, -_MOST_BENT, _MOST_BENT) - state.bent_steer)
    state.bent_lean += share * (clamp(lean, -_MOST_BENT, _MOST_BENT) - state.bent_lean)
