"""The car's road and tire kernels, as the tape calls on them.

They are units, so a model waits for neither unless it has a road or tires.
"""

from typing import Any

from racer.physics.jit.kernels import Array
from racer.physics.jit.lanes import with_lane
from racer.physics.jit.records import opened, reference
from racer.physics.jit.signatures import ArrayOf
from racer.physics.jit.units import unit
from racer.physics.layout import PATCH, TIRE
from racer.physics.road import ground_at
from racer.physics.road.tables import TABLE_TYPES
from racer.physics.tire.steady import prepare_tires, steady_forces

NUDGES = (1e-2, 1e-7, 1e-7)  # of load [N], κ and tan α, for a tire's slopes
_TABLE = ArrayOf(float, 2)


@unit(TABLE_TYPES, _TABLE, float, float, float, result=float)
def ask_road(road: Any, table: Array, row: float, x: float, y: float) -> float:
    """Write height, dh/dx, dh/dy and grip in the row. Its last cell keeps where to look first."""
    answer = table[int(row)]
    ground, segment = ground_at(reference(road), int(answer[4]) - 1, x, y)
    answer[4] = segment + 1.0
    answer[0], answer[1], answer[2], answer[3] = ground[:4]
    return row


@unit((ArrayOf(TIRE), ArrayOf(PATCH)), _TABLE, float, float, float, result=float)
def ask_tire(tires: Any, table: Array, row: float, index: float, offsets: float) -> float:
    """Answer the row (load, κ, tan α, sin γ, grip) with four of (fx, fy, mz, mx) under it.

    The kernels work on four wheels at once, so three of them take the nudges.
    """
    tire, patch, asked = opened(tires[0][int(index)]), opened(tires[1][int(index)]), table[int(row)]
    patch.load = with_lane(asked[0], 1, asked[0] + NUDGES[0])
    patch.kappa = with_lane(asked[1], 2, asked[1] + NUDGES[1])
    patch.tan_alpha = with_lane(asked[2], 3, asked[2] + NUDGES[2])
    patch.sin_camber, patch.grip, patch.offsets = asked[3], asked[4], offsets
    prepare_tires(tire, patch)
    steady_forces(tire, patch)
    for i in range(4):
        answer = table[int(row) + 1 + i]
        answer[0], answer[1] = patch.fx[i], patch.fy[i]
        answer[2], answer[3] = patch.mz[i], patch.mx[i]
    return row
