"""The one road query: height, slope, grip, rolling drag and surface, defined everywhere."""

from racer.physics.jit.entries import entry_point
from racer.physics.jit.kernels import Array, Record, leaf
from racer.physics.jit.lanes import Lanes
from racer.physics.jit.records import opened, reference
from racer.physics.jit.signatures import ArrayOf
from racer.physics.jit.units import unit
from racer.physics.road.circuit import circuit_at
from racer.physics.road.line import locate
from racer.physics.road.shapes import shapes_at
from racer.physics.road.tables import (
    APRON,
    ASPHALT,
    CELL,
    GRASS,
    GRAVEL,
    KERB,
    KERB_HEIGHT,
    KERB_WIDTH,
    MOST_FEATURES,
    MOST_HARMONICS,
    NODE,
    ROAD,
    ROAD_POINT,
    SECTION,
    SECTORS,
    SURFACES,
    TABLE_TYPES,
    TABLES,
    Ground,
    Plane,
    RoadTables,
)

__all__ = [
    "APRON", "ASPHALT", "CELL", "GRASS", "GRAVEL", "KERB", "KERB_HEIGHT", "KERB_WIDTH",
    "MOST_FEATURES", "MOST_HARMONICS", "NODE", "ROAD", "ROAD_POINT", "SECTION", "SECTORS",
    "SURFACES", "Ground", "RoadTables", "ground_at", "survey_road",
]  # fmt: skip

LEVEL_GROUND = 0.0, 0.0, 0.0, 1.0, 0.0, float(ASPHALT)


@leaf
def tilted(road: Record, plane: Plane, x: Lanes, y: Lanes) -> Plane:
    """Add the slope of the whole road."""
    rise = road.slope_x * x + road.slope_y * y
    return plane[0] + rise, plane[1] + road.slope_x, plane[2] + road.slope_y


@leaf
def _on_circuit(tables: RoadTables, k: int, x: float, y: float) -> tuple[Ground, int]:
    k = locate(tables.table[0], tables.nodes, tables.cells, k, x, y)
    return circuit_at(tables, k, x, y), k


@unit(TABLES, int, float, float, result=((float,) * 6, int))
def on_circuit(tables: RoadTables, k: int, x: float, y: float) -> tuple[Ground, int]:
    return _on_circuit(tables, k, x, y)


@leaf
def _shaped(road: Record, ground: Ground, x: float, y: float) -> Ground:
    height, slope_x, slope_y, grip, drag, surface = ground
    friction = road.friction
    if road.harmonics | road.has_patch | road.features:
        rise, rise_x, rise_y, friction = shapes_at(opened(road), x, y)
        height, slope_x, slope_y = height + rise, slope_x + rise_x, slope_y + rise_y
    height, slope_x, slope_y = tilted(road, (height, slope_x, slope_y), x, y)
    return height, slope_x, slope_y, grip * friction, drag, surface


@leaf
def ground_at(tables: RoadTables, k: int, x: float, y: float) -> tuple[Ground, int]:
    """Return the ground at a point, and its segment. k is the last one, or -1 if unknown."""
    ground = LEVEL_GROUND
    if tables.table[0].nodes:
        ground, k = on_circuit(tables, k, x, y)
    return _shaped(tables.table[0], ground, x, y), k


@leaf
def ground_under_tread(tables: RoadTables, k: int, x: float, y: float) -> tuple[Ground, int]:
    """As `ground_at`, but with the circuit pasted in, which saves the step four calls."""
    road, ground = tables.table[0], LEVEL_GROUND
    if road.nodes:
        ground, k = _on_circuit(tables, k, x, y)
    return _shaped(road, ground, x, y), k


@entry_point(TABLE_TYPES, ArrayOf(ROAD_POINT))
def survey_road(tables: RoadTables, points: Array) -> None:
    """Fill in the ground under each of `points`, starting the search from its `node`."""
    for p in points:
        ground, p.node = ground_at(reference(tables), p.node, p.x, p.y)
        p.height, p.slope_x, p.slope_y, p.grip, p.drag, p.surface = ground
