"""The tables that describe a road.

A road is an analytic surface, optionally laid over a circuit in its terrain. The circuit is a
centre line, closed or open, sampled at even spacing (`nodes`). The terrain is a quadratic B-spline
over a square grid (`cells`). A measured surface takes the place of the circuit's own heights.
"""

from typing import NamedTuple

from racer.physics.jit.fields import integers, numbers, record
from racer.physics.jit.kernels import Array
from racer.physics.jit.signatures import ArrayOf, ReferenceTo

SURFACES = ("asphalt", "kerb", "grass", "gravel", "apron")  # an apron is paved, but off the track
ASPHALT, KERB, GRASS, GRAVEL, APRON = range(len(SURFACES))
MOST_HARMONICS = 16
MOST_FEATURES = 32
SECTORS = 3
KERB_WIDTH = 1.0  # m, outside the road's edge
KERB_HEIGHT = 0.025  # m, at its middle
RIB_PITCH = 0.5  # m along a kerb, near enough: two for each node
EDGE_BLEND = 0.2  # m; about a tire's width, over which one surface becomes the next

# A row of equal humps [m], each a rise, a level top and a fall. It starts at (x, y).
FEATURE = record(
    numbers("length", "period", "half_width", "skirt", "x", "y", "tangent_x", "tangent_y"),
    numbers("height", "rise", "top", "fall", "rounding", "grip", "water"),
)
ROAD = record(
    numbers("slope_x", "slope_y", "friction"),
    integers("harmonics", "has_patch", "features", "nodes", "open", "measured"),
    numbers("amplitude", "wave_x", "wave_y", "phase", shape=(MOST_HARMONICS,)),
    numbers("patch_friction", "patch_edge"),
    numbers("patch_x", "patch_y", shape=(2,)),
    [("feature", FEATURE, (MOST_FEATURES,))],
    # On the road, on a kerb, and beyond; `kind` is one of SURFACES.
    numbers("surface_grip", "surface_drag", "surface_kind", shape=(3,)),
    # m along the centre line, seen from above. An open road has a run-up and a run-off as well.
    numbers("spacing", "length", "run_up"),
    numbers("sector_end", shape=(SECTORS,)),  # m past the start line; the last is the length
    numbers("grid_x", "grid_y", "cell_size"),  # the centre of cells[0, 0]; cells are [y, x]
    numbers("sections_per_node"),
    numbers("rib_height", "tallest_step"),  # m; the second is of a measured surface
    integers("grip_layer"),  # in `grid`, or 0 for none
    integers("skid_pad"),  # a lap's time is then the mean of its first sector and its last
)
NODE = record(
    numbers("x", "y", "z", "tangent_x", "tangent_y", "climb"),  # climb is dz/ds
    numbers("bank", "bank_rate"),  # rise per metre to the left; its change per metre along
    numbers("edge", "kerb", "reach", shape=(2,)),  # left, right: asphalt [m]; 0..1; verge [m]
    numbers("barrier", shape=(2,)),  # m from the centre line, or 0 where there is none
    numbers("section"),  # where the node lies in `sections`
)
CELL = record(numbers("height"), integers("node"))  # spline control point; the nearest node
SECTION = record(numbers("x", "y", "tangent_x", "tangent_y"))
ROAD_POINT = record(
    numbers("x", "y", "height", "slope_x", "slope_y", "grip", "drag", "surface"), integers("node")
)


class RoadTables(NamedTuple):
    table: Array  # one ROAD
    nodes: Array
    cells: Array
    sections: Array  # a measured surface's reference line
    offsets: Array  # m to the left of it, rising
    grid: Array  # [layer, section, offset]: layer 0 is the height [m]


TABLE_TYPES = RoadTables(
    ArrayOf(ROAD),
    ArrayOf(NODE),
    ArrayOf(CELL, 2),
    ArrayOf(SECTION),
    ArrayOf(float),
    ArrayOf(float, 3),
)
TABLES = ReferenceTo(TABLE_TYPES)  # as units take them

# Height, dh/dx, dh/dy, grip, rolling drag, surface.
Ground = tuple[float, float, float, float, float, float]
Plane = tuple[float, float, float]  # its first three
