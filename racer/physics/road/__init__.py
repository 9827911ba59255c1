"""The one road query: height, slope, grip, rolling drag and surface, defined everywhere."""

from racer.physics.compile import Array, Entry, Record, leaf, stage
from racer.physics.lanes import Lanes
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
    Ground,
    Plane,
    RoadTables,
)

__all__ = [
    "APRON", "ASPHALT", "CELL", "GRASS", "GRAVEL", "KERB", "KERB_HEIGHT", "KERB_WIDTH",
    "MOST_FEATURES", "MOST_HARMONICS", "NODE", "ROAD", "ROAD_POINT", "SECTION", "SECTORS",
    "SURFACES", "Ground", "RoadTables", "ground_at", "ground_inline", "survey_road",
]  # fmt: skip

LEVEL_GROUND = 0.0, 0.0, 0.0, 1.0, 0.0, float(ASPHALT)


@leaf
def tilted(road: Record, plane: Plane, x: Lanes, y: Lanes) -> Plane:
    """Add the slope of the whole road."""
    rise = road.slope_x * x + road.slope_y * y
    return plane[0] + rise, plane[1] + road.slope_x, plane[2] + road.slope_y


@leaf
def ground_inline(tables: RoadTables, layer: int, k: int, x: float, y: float) -> tuple[Ground, int]:
    """As `ground_at`, but compiled into its caller, and with a choice of the measured layer."""
    road = tables.table[0]
    height, slope_x, slope_y, grip, drag, surface = LEVEL_GROUND
    if road.nodes:
        k = locate(road, tables.nodes, tables.cells, k, x, y)
        height, slope_x, slope_y, grip, drag, surface = circuit_at(tables, layer, k, x, y)
    friction = road.friction
    if road.harmonics | road.has_patch | road.features:
        rise, rise_x, rise_y, friction = shapes_at(road, x, y)
        height, slope_x, slope_y = height + rise, slope_x + rise_x, slope_y + rise_y
    height, slope_x, slope_y = tilted(road, (height, slope_x, slope_y), x, y)
    return (height, slope_x, slope_y, grip * friction, drag, surface), k


@stage
def ground_at(tables: RoadTables, k: int, x: float, y: float) -> tuple[Ground, int]:
    """Return the ground at a point, and its segment. k is the last one, or -1 if unknown."""
    return ground_inline(tables, 0 * k, k, x, y)  # a literal 0 would compile it again


@Entry
def survey_road(tables: RoadTables, points: Array) -> None:
    """Fill in the ground under each of `points`, starting the search from its `node`."""
    for p in points:
        ground, p.node = ground_at(tables, p.node, p.x, p.y)
        p.height, p.slope_x, p.slope_y, p.grip, p.drag, p.surface = ground
