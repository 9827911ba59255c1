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

# A point's section, its share of the way to the next, and m to the left; then the gradients of
# those two, in x and y.
GridPlace = tuple[int, float, float, tuple[float, float], tuple[float, float]]


@leaf
def column_at(offsets: Array, left: float) -> int:
    low, high = 0, len(offsets) - 1
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if offsets[middle] <= left else (low, middle)
    return low


@leaf
def bilinear(grid: Array, layer: int, i: int, after: int, j: int, u: float, v: float) -> Plane:
    """Return the value, and its change over one cell along and across."""
    a, b = grid[layer, i, j], grid[layer, i, j + 1]
    c, d = grid[layer, after, j], grid[layer, after, j + 1]
    near, far = between(a, b, v), between(c, d, v)
    return between(near, far, u), far - near, between(b - a, d - c, u)


@leaf
def place_in_grid(tables: RoadTables, guess: float, x: float, y: float) -> GridPlace:
    """The search starts from the section `guess`."""
    sections = tables.sections
    first = int(min(guess, len(sections))) if guess > 0.0 else 0
    i = walk(sections, tables.table[0].open, first, x, y)
    a, b = sections[i], sections[following(sections, i)]
    cx, cy = b.x - a.x, b.y - a.y
    per_chord = 1.0 / math.sqrt(cx * cx + cy * cy)
    per_a = 1.0 / (a.tangent_x * cx + a.tangent_y * cy)
    per_b = 1.0 / (b.tangent_x * cx + b.tangent_y * cy)
    behind = ahead_of(a, x, y) * per_a
    per_span = 1.0 / max(behind - ahead_of(b, x, y) * per_b, 1e-3)
    along, left = behind * per_span, ((y - a.y) * cx - (x - a.x) * cy) * per_chord
    u = clamp(along, 0.0, 1.0)
    onward = (
        per_span * between(a.tangent_x * per_a, b.tangent_x * per_b, u),
        per_span * between(a.tangent_y * per_a, b.tangent_y * per_b, u),
    )
    return i, along, left, onward, (-cy * per_chord, cx * per_chord)


@unit(TABLES, float, float, float, result=(float,) * 4)
def measured_at(
    tables: RoadTables, guess: float, x: float, y: float
) -> tuple[float, float, float, float]:
    """Return height, dh/dx, dh/dy and grip."""
    road, offsets, grid = tables.table[0], tables.offsets, tables.grid
    i, along, left, onward, leftward = place_in_grid(tables, guess, x, y)
    after, j = following(tables.sections, i), column_at(offsets, left)
    per_column = 1.0 / (offsets[j + 1] - offsets[j])
    across = (left - offsets[j]) * per_column
    u, v = clamp(along, 0.0, 1.0), clamp(across, 0.0, 1.0)
    height, climb, bank = bilinear(grid, 0, i, after, j, u, v)
    climb, bank = climb if u == along else 0.0, bank * per_column if v == across else 0.0
    grip = bilinear(grid, road.grip_layer, i, after, j, u, v)[0] if road.grip_layer else 1.0
    slope_x = climb * onward[0] + bank * leftward[0]
    return height, slope_x, climb * onward[1] + bank * leftward[1], grip
