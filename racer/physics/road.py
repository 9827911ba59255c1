"""The one road query: height, slope, grip, rolling drag and surface, defined everywhere.

A road is an analytic surface, optionally laid over a circuit in its terrain. The circuit is a
closed centre line sampled at even spacing (`nodes`). The terrain is a quadratic B-spline over a
square grid (`cells`), into which the road's own plane fades across the verge.
"""

import math

from racer.physics.compile import Array, Entry, Record, leaf, stage
from racer.physics.fields import integers, numbers, record
from racer.physics.maths import clamp, cos, exp, sin, smoothstep

SURFACES = ("asphalt", "kerb", "grass")
ASPHALT, KERB, GRASS = range(len(SURFACES))
MOST_HARMONICS = 16
SECTORS = 3
KERB_WIDTH = 1.0  # m, outside the road's edge
KERB_HEIGHT = 0.025  # m, at its middle
_EDGE_BLEND = 0.2  # m; about a tire's width, over which one surface becomes the next

ROAD = record(
    numbers("slope_x", "slope_y", "friction"),
    integers("harmonics", "has_patch", "nodes"),
    numbers("amplitude", "wave_x", "wave_y", "phase", shape=(MOST_HARMONICS,)),
    numbers("patch_friction", "patch_edge"),
    numbers("patch_x", "patch_y", shape=(2,)),
    numbers("surface_grip", "surface_drag", shape=(len(SURFACES),)),
    numbers("spacing", "length"),  # m, along the centre line seen from above
    numbers("sector_end", shape=(SECTORS,)),  # m past the start line; the last is the length
    numbers("grid_x", "grid_y", "cell_size"),  # the centre of cells[0, 0]; cells are [y, x]
)
NODE = record(
    numbers("x", "y", "z", "tangent_x", "tangent_y", "climb"),  # climb is dz/ds
    numbers("bank", "bank_rate"),  # rise per metre to the left; its change per metre along
    numbers("edge", "kerb", "reach", shape=(2,)),  # left, right: asphalt [m]; 0..1; verge [m]
)
CELL = record(numbers("height"), integers("node"))  # spline control point; the nearest node
ROAD_POINT = record(
    numbers("x", "y", "height", "slope_x", "slope_y", "grip", "drag", "surface"), integers("node")
)

# Height, dh/dx, dh/dy, grip, rolling drag, surface.
Ground = tuple[float, float, float, float, float, float]


@leaf
def _ahead_of(node: Record, x: float, y: float) -> float:
    return (x - node.x) * node.tangent_x + (y - node.y) * node.tangent_y


@leaf
def _next(road: Record, k: int) -> int:
    return k + 1 if k + 1 < road.nodes else 0


@stage
def _walk(road: Record, nodes: Array, k: int, x: float, y: float) -> int:
    """From segment k, find the one whose two end normals enclose the point."""
    for _ in range(road.nodes):
        if _ahead_of(nodes[k], x, y) < 0.0:
            k = k - 1 if k > 0 else road.nodes - 1
        elif _ahead_of(nodes[_next(road, k)], x, y) >= 0.0:
            k = _next(road, k)
        else:
            break
    return k


@leaf
def _grid_place(position: float, size: int) -> tuple[int, float]:
    """Return the nearest inner cell along one axis, and the offset from it in cells."""
    held = min(position, size - 2.0) if position > 1.0 else 1.0  # so written that NaN gives 1
    index = int(held + 0.5)
    return index, held - index


@stage
def locate(road: Record, nodes: Array, cells: Array, k: int, x: float, y: float) -> int:
    """Return the point's segment: k's own leg while within its verge, else the nearest leg."""
    if k >= 0:
        k = _walk(road, nodes, k, x, y)
        node = nodes[k]
        left = (y - node.y) * node.tangent_x - (x - node.x) * node.tangent_y
        if -node.reach[1] < left < node.reach[0]:
            return k
    column, _ = _grid_place((x - road.grid_x) / road.cell_size, cells.shape[1])
    row, _ = _grid_place((y - road.grid_y) / road.cell_size, cells.shape[0])
    return _walk(road, nodes, cells[row, column].node, x, y)


@leaf
def along_segment(road: Record, nodes: Array, k: int, x: float, y: float) -> tuple[float, float]:
    """Return how far along segment k the point is (0..1), and the segment's length there."""
    behind, ahead = _ahead_of(nodes[k], x, y), _ahead_of(nodes[_next(road, k)], x, y)
    span = max(behind - ahead, 1e-6)
    return clamp(behind / span, 0.0, 1.0), span


@leaf
def _spline(before: float, middle: float, after: float, u: float) -> tuple[float, float]:
    slope, bend = 0.5 * (after - before), before - 2.0 * middle + after
    return middle + slope * u + bend * (0.125 + 0.5 * u * u), slope + bend * u


@stage
def _terrain(road: Record, cells: Array, x: float, y: float) -> tuple[float, float, float]:
    i, u = _grid_place((x - road.grid_x) / road.cell_size, cells.shape[1])
    j, v = _grid_place((y - road.grid_y) / road.cell_size, cells.shape[0])
    a = _spline(cells[j - 1, i - 1].height, cells[j - 1, i].height, cells[j - 1, i + 1].height, u)
    b = _spline(cells[j, i - 1].height, cells[j, i].height, cells[j, i + 1].height, u)
    c = _spline(cells[j + 1, i - 1].height, cells[j + 1, i].height, cells[j + 1, i + 1].height, u)
    height, slope_y = _spline(a[0], b[0], c[0], v)
    return height, _spline(a[1], b[1], c[1], v)[0] / road.cell_size, slope_y / road.cell_size


@leaf
def _between(a: float, b: float, u: float) -> float:
    return a + (b - a) * u


@leaf
def _across_edge(values: Array, off_asphalt: float, kerb: float) -> float:
    return _between(values[ASPHALT], _between(values[GRASS], values[KERB], kerb), off_asphalt)


@stage
def _circuit(road: Record, nodes: Array, cells: Array, k: int, x: float, y: float) -> Ground:
    a, b = nodes[k], nodes[_next(road, k)]
    u, span = along_segment(road, nodes, k, x, y)
    tx, ty = _between(a.tangent_x, b.tangent_x, u), _between(a.tangent_y, b.tangent_y, u)
    turn = a.tangent_x * b.tangent_y - a.tangent_y * b.tangent_x
    bulge = 0.5 * road.spacing * u * (1.0 - u)  # from chord to arc, per unit change of slope
    left = (y - _between(a.y, b.y, u)) * tx - (x - _between(a.x, b.x, u)) * ty
    left = left / math.sqrt(tx * tx + ty * ty) + bulge * turn
    bank = _between(a.bank, b.bank, u) - bulge * (b.bank_rate - a.bank_rate)
    height = _between(a.z, b.z, u) - bulge * (b.climb - a.climb) + bank * left
    climb = _between(a.climb + a.bank_rate * left, b.climb + b.bank_rate * left, u)
    climb *= road.spacing / span
    slope_x, slope_y = climb * tx - bank * ty, climb * ty + bank * tx

    side, outward = (0, 1.0) if left >= 0.0 else (1, -1.0)
    edge = _between(a.edge[side], b.edge[side], u)
    beyond = abs(left) - edge
    if beyond <= 0.0:
        grip, drag = road.surface_grip[ASPHALT], road.surface_drag[ASPHALT]
        return height, slope_x, slope_y, grip, drag, float(ASPHALT)

    kerb = _between(a.kerb[side], b.kerb[side], u)
    rise, rise_slope = smoothstep(1.0 - abs(2.0 * beyond / KERB_WIDTH - 1.0))
    height += KERB_HEIGHT * kerb * rise
    tilt = math.copysign(2.0 * KERB_HEIGHT / KERB_WIDTH, 0.5 * KERB_WIDTH - beyond)
    verge = max(_between(a.reach[side], b.reach[side], u) - edge - KERB_WIDTH, 0.01)
    fade, fade_slope = smoothstep((beyond - KERB_WIDTH) / verge)
    land, land_x, land_y = _terrain(road, cells, x, y)
    tilt = outward * (tilt * kerb * rise_slope + (land - height) * fade_slope / verge)
    on_kerb = kerb * clamp((KERB_WIDTH - beyond) / _EDGE_BLEND + 0.5, 0.0, 1.0)
    off_asphalt = min(beyond / _EDGE_BLEND, 1.0)
    return (
        _between(height, land, fade),
        _between(slope_x, land_x, fade) - tilt * ty,
        _between(slope_y, land_y, fade) + tilt * tx,
        _across_edge(road.surface_grip, off_asphalt, on_kerb),
        _across_edge(road.surface_drag, off_asphalt, on_kerb),
        float(KERB if on_kerb > 0.5 else GRASS),
    )


@leaf
def _within(span: Array, position: float, edge: float) -> float:
    """Return (1 + tanh((s - from) / w)) (1 - tanh((s - to) / w)) / 4."""
    rising, falling = exp(2.0 * (span[0] - position) / edge), exp(2.0 * (position - span[1]) / edge)
    return 1.0 / ((1.0 + rising) * (1.0 + falling))


@stage
def _waves(road: Record, x: float, y: float) -> tuple[float, float, float]:
    height = slope_x = slope_y = 0.0
    for n in range(road.harmonics):
        angle = road.wave_x[n] * x + road.wave_y[n] * y + road.phase[n]
        height += road.amplitude[n] * sin(angle)
        steepness = road.amplitude[n] * cos(angle)
        slope_x += steepness * road.wave_x[n]
        slope_y += steepness * road.wave_y[n]
    return height, slope_x, slope_y


@leaf
def ground_at(
    road: Record, nodes: Array, cells: Array, k: int, x: float, y: float
) -> tuple[Ground, int]:
    """Return the ground at a point, and its segment. k is the last one, or -1 if unknown."""
    height = slope_x = slope_y = 0.0
    grip, drag, surface = road.surface_grip[ASPHALT], road.surface_drag[ASPHALT], float(ASPHALT)
    if road.nodes:
        k = locate(road, nodes, cells, k, x, y)
        height, slope_x, slope_y, grip, drag, surface = _circuit(road, nodes, cells, k, x, y)
    if road.harmonics:
        waves = _waves(road, x, y)
        height, slope_x, slope_y = height + waves[0], slope_x + waves[1], slope_y + waves[2]
    friction = road.friction
    if road.has_patch:
        edge = road.patch_edge
        inside = _within(road.patch_x, x, edge) * _within(road.patch_y, y, edge)
        friction = _between(friction, road.patch_friction, inside)
    height += road.slope_x * x + road.slope_y * y
    return (
        height,
        slope_x + road.slope_x,
        slope_y + road.slope_y,
        grip * friction,
        drag,
        surface,
    ), k


@Entry
def survey_road(roads: Array, nodes: Array, cells: Array, points: Array) -> None:
    """Fill in the ground under each of `points`, starting the search from its `node`."""
    for p in points:
        ground, p.node = ground_at(roads[0], nodes, cells, p.node, p.x, p.y)
        p.height, p.slope_x, p.slope_y, p.grip, p.drag, p.surface = ground
