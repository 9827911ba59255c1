"""A measured surface: a grid along and across a reference line, read as OpenCRG defines it.

Across is the distance from the segment's chord. Along goes by the distances from the normals at
the segment's two ends, each measured in the chord's direction. Beyond the grid its edge is held.
"""

import math

from racer.physics.jit.kernels import Array, leaf
from racer.physics.jit.maths import between, clamp
from racer.physics.jit.units import unit
from racer.physics.road.line import ahead_of, following, walk
from racer.physics.road.tables import TABLES, Plane, RoadTables


@leaf
def _column(offsets: Array, left: float) -> int:
    low, high = 0, len(offsets) - 1
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if offsets[middle] <= left else (low, middle)
    return low


@leaf
def _bilinear(grid: Array, layer: int, i: int, after: int, j: int, u: float, v: float) -> Plane:
    """Return the value, and its change over one cell along and across."""
    a, b = grid[layer, i, j], grid[layer, i, j + 1]
    c, d = grid[layer, after, j], grid[layer, after, j + 1]
    near, far = between(a, b, v), between(c, d, v)
    return between(near, far, u), far - near, between(b - a, d - c, u)


@unit(TABLES, int, float, float, float, result=(float,) * 4)
def measured_at(
    tables: RoadTables, layer: int, guess: float, x: float, y: float
) -> tuple[float, float, float, float]:
    """Return height, dh/dx, dh/dy and grip. The search starts from the section `guess`."""
    road, sections, offsets, grid = tables.table[0], tables.sections, tables.offsets, tables.grid
    first = int(min(guess, len(sections))) if guess > 0.0 else 0
    i = walk(sections, road.open, first, x, y)
    after = following(sections, i)
    a, b = sections[i], sections[after]
    cx, cy = b.x - a.x, b.y - a.y
    per_chord = 1.0 / math.sqrt(cx * cx + cy * cy)
    per_a = 1.0 / (a.tangent_x * cx + a.tangent_y * cy)
    per_b = 1.0 / (b.tangent_x * cx + b.tangent_y * cy)
    behind = ahead_of(a, x, y) * per_a
    per_span = 1.0 / max(behind - ahead_of(b, x, y) * per_b, 1e-3)
    left = ((y - a.y) * cx - (x - a.x) * cy) * per_chord
    j = _column(offsets, left)
    per_column = 1.0 / (offsets[j + 1] - offsets[j])
    along, across = behind * per_span, (left - offsets[j]) * per_column
    u, v = clamp(along, 0.0, 1.0), clamp(across, 0.0, 1.0)

    height, climb, bank = _bilinear(grid, layer, i, after, j, u, v)
    climb = climb * per_span if u == along else 0.0
    bank = bank * per_column * per_chord if v == across else 0.0
    grip = _bilinear(grid, road.grip_layer, i, after, j, u, v)[0] if road.grip_layer else 1.0
    return (
        height,
        climb * between(a.tangent_x * per_a, b.tangent_x * per_b, u) - bank * cy,
        climb * between(a.tangent_y * per_a, b.tangent_y * per_b, u) + bank * cx,
        grip,
    )
