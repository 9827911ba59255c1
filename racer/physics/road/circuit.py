"""The ground on and beside a circuit. Across the verge, the road's plane fades into the terrain."""

import math

from racer.physics.jit.kernels import Array, Record, leaf, stage
from racer.physics.jit.maths import between, clamp, smoothstep
from racer.physics.road.line import ahead_of, along_segment, following, grid_place
from racer.physics.road.measured import measured_at
from racer.physics.road.tables import (
    EDGE_BLEND,
    KERB_HEIGHT,
    KERB_WIDTH,
    Ground,
    Plane,
    RoadTables,
)

# The share of the way along its segment, m to the left, the tangent, and segments a metre.
Place = tuple[float, float, float, float, float]


@leaf
def _spline(before: float, middle: float, after: float, u: float) -> tuple[float, float]:
    slope, bend = 0.5 * (after - before), before - 2.0 * middle + after
    return middle + slope * u + bend * (0.125 + 0.5 * u * u), slope + bend * u


@leaf
def _terrain(road: Record, cells: Array, x: float, y: float) -> Plane:
    i, u = grid_place((x - road.grid_x) / road.cell_size, cells.shape[1])
    j, v = grid_place((y - road.grid_y) / road.cell_size, cells.shape[0])
    a = _spline(cells[j - 1, i - 1].height, cells[j - 1, i].height, cells[j - 1, i + 1].height, u)
    b = _spline(cells[j, i - 1].height, cells[j, i].height, cells[j, i + 1].height, u)
    c = _spline(cells[j + 1, i - 1].height, cells[j + 1, i].height, cells[j + 1, i + 1].height, u)
    height, slope_y = _spline(a[0], b[0], c[0], v)
    return height, _spline(a[1], b[1], c[1], v)[0] / road.cell_size, slope_y / road.cell_size


@leaf
def _across_edge(values: Array, off_road: float, kerb: float) -> float:
    return between(values[0], between(values[2], values[1], kerb), off_road)


@stage
def _beside(
    road: Record,
    cells: Array,
    x: float,
    y: float,
    plane: Plane,
    outward: tuple[float, float],
    beyond: float,
    verge: float,
    kerb: float,
) -> Ground:
    """Return the ground at a distance `beyond` the edge [m], given the road's own plane there."""
    rise, rise_slope = smoothstep(1.0 - abs(2.0 * beyond / KERB_WIDTH - 1.0))
    height = plane[0] + KERB_HEIGHT * kerb * rise
    tilt = math.copysign(2.0 * KERB_HEIGHT / KERB_WIDTH, 0.5 * KERB_WIDTH - beyond)
    fade, fade_slope = smoothstep((beyond - KERB_WIDTH) / verge)
    land, land_x, land_y = _terrain(road, cells, x, y)
    tilt = tilt * kerb * rise_slope + (land - height) * fade_slope / verge
    on_kerb = kerb * clamp((KERB_WIDTH - beyond) / EDGE_BLEND + 0.5, 0.0, 1.0)
    off_road = min(beyond / EDGE_BLEND, 1.0)
    return (
        between(height, land, fade),
        between(plane[1], land_x, fade) + tilt * outward[0],
        between(plane[2], land_y, fade) + tilt * outward[1],
        _across_edge(road.surface_grip, off_road, on_kerb),
        _across_edge(road.surface_drag, off_road, on_kerb),
        road.surface_kind[1 if on_kerb > 0.5 else 2],
    )


@leaf
def smooth_plane(tables: RoadTables, k: int, x: float, y: float) -> tuple[Plane, Place]:
    """Return the plane that the centre line and its banking give, and the point's place."""
    road, nodes = tables.table[0], tables.nodes
    a, b = nodes[k], nodes[following(nodes, k)]
    u, per_span = along_segment(nodes, k, x, y)
    tx, ty = between(a.tangent_x, b.tangent_x, u), between(a.tangent_y, b.tangent_y, u)
    turn = a.tangent_x * b.tangent_y - a.tangent_y * b.tangent_x
    bulge = 0.5 * road.spacing * u * (1.0 - u)  # from chord to arc, per unit change of slope
    left = (y - between(a.y, b.y, u)) * tx - (x - between(a.x, b.x, u)) * ty
    left = left * (1.5 - 0.5 * (tx * tx + ty * ty)) + bulge * turn  # the tangent is nearly a unit
    bank = between(a.bank, b.bank, u) - bulge * (b.bank_rate - a.bank_rate)
    height = between(a.z, b.z, u) - bulge * (b.climb - a.climb) + bank * left
    climb = between(a.climb + a.bank_rate * left, b.climb + b.bank_rate * left, u)
    climb *= road.spacing * per_span
    return (height, climb * tx - bank * ty, climb * ty + bank * tx), (u, left, tx, ty, per_span)


@leaf
def _outside(
    tables: RoadTables, k: int, place: Place, x: float, y: float
) -> tuple[int, float, float, tuple[float, float]]:
    """Return the side, the edge's offset, how far [m] the point is beyond it, and which way."""
    a, b = tables.nodes[k], tables.nodes[following(tables.nodes, k)]
    u, left, tx, ty, _ = place
    side, outward = (0, (-ty, tx)) if left >= 0.0 else (1, (ty, -tx))
    edge = between(a.edge[side], b.edge[side], u)
    beyond = abs(left) - edge
    if tables.table[0].open and not 0.0 < u < 1.0:
        past = ahead_of(b, x, y) if u else -ahead_of(a, x, y)
        if past > max(beyond, 0.0):
            beyond, outward = past, (tx, ty) if u else (-tx, -ty)
    return side, edge, beyond, outward


@leaf
def _verge_and_kerb(nodes: Array, k: int, u: float, side: int, edge: float) -> tuple[float, float]:
    a, b = nodes[k], nodes[following(nodes, k)]
    verge = max(between(a.reach[side], b.reach[side], u) - edge - KERB_WIDTH, 0.01)
    return verge, between(a.kerb[side], b.kerb[side], u)


@leaf
def section_near(tables: RoadTables, k: int, u: float) -> float:
    return tables.nodes[k].section + u * tables.table[0].sections_per_node


@leaf
def circuit_at(tables: RoadTables, k: int, x: float, y: float) -> Ground:
    road, grip = tables.table[0], 1.0
    plane, place = smooth_plane(tables, k, x, y)
    if road.measured:
        height, slope_x, slope_y, grip = measured_at(
            tables, section_near(tables, k, place[0]), x, y
        )
        plane = height, slope_x, slope_y
    side, edge, beyond, outward = _outside(tables, k, place, x, y)
    if beyond <= 0.0:
        grip *= road.surface_grip[0]
        return plane[0], plane[1], plane[2], grip, road.surface_drag[0], road.surface_kind[0]
    verge, kerb = _verge_and_kerb(tables.nodes, k, place[0], side, edge)
    return _beside(road, tables.cells, x, y, plane, outward, beyond, verge, kerb)


@leaf
def detail_shares(
    tables: RoadTables, k: int, place: Place, x: float, y: float
) -> tuple[float, float]:
    """Return the share of a measured surface's relief that a point has, and of the ribs' height."""
    side, edge, beyond, _ = _outside(tables, k, place, x, y)
    verge, kerb = _verge_and_kerb(tables.nodes, k, place[0], side, edge)
    ribbed = clamp(min(beyond, KERB_WIDTH - beyond) / EDGE_BLEND, 0.0, 1.0)
    return 1.0 - smoothstep((beyond - KERB_WIDTH) / verge)[0], ribbed * max(2.0 * kerb - 1.0, 0.0)
