"""The car's road and tire kernels, as the tape calls on them.

They are compiled apart and called by address. Linked in, they would be optimised again within
every stage above them, which takes minutes, and every model would wait for the tires.
"""

from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from racer.multibody.kernel.layout import TABLE_WIDTH
from racer.physics.compile import Array, Entry
from racer.physics.lanes import with_lane
from racer.physics.records import opened
from racer.physics.road import ground_at
from racer.physics.tire.steady import prepare_tires, steady_forces

NUDGES = (1e-2, 1e-7, 1e-7)  # of load [N], κ and tan α, for a tire's slopes


class Service(Entry):
    """A kernel f(tables, table, row, b, c) that answers in the tape's table and returns the row."""

    def __init__(self, function: Any) -> None:
        super().__init__(function, package=Path(__file__).parent)

    def address(self, tables: Any) -> int:
        self(tables, np.zeros((5, TABLE_WIDTH)), 0.0, 0.0, 0.0)
        (compiled,) = self._compiled.overloads.values()
        return types.CompileResultWAP(compiled).address


@intrinsic
def call(_: Any, address: Any, arguments: Any) -> Any:
    """Call a Service, with arguments of the very types that its address was found for."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        values = cgutils.unpack_tuple(builder, given[1])
        kind = ir.FunctionType(ir.DoubleType(), [value.type for value in values])
        return builder.call(builder.inttoptr(given[0], kind.as_pointer()), values)

    return types.float64(address, arguments), generate


@Service
def ask_road(road: Any, table: Array, row: float, x: float, y: float) -> float:
    """Write height, dh/dx, dh/dy and grip in the row. Its last cell keeps where to look first."""
    answer = table[int(row)]
    ground, segment = ground_at(road, int(answer[4]) - 1, x, y)
    answer[4] = segment + 1.0
    answer[0], answer[1], answer[2], answer[3] = ground[:4]
    return row


@Service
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
