"""Meshes of the land, surveyed with the query that the wheels use.

It is nested square grids that follow the camera, each twice as coarse as the last, so it has no
edge and costs the same everywhere. A circuit's ribbon and any features lie over it.
"""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.render.shapes.mesh import grid_triangles
from racer.roads.road import Road

# Rows of position (3) from the mesh's origin, slope (2), and then, on a ribbon: distance past the
# start line, to the left of the centre line and beyond the road's edge [m], and kerb (0 to 1).
Vertices = NDArray[np.float32]

SIGHT = 1400.0  # m; the fog hides all beyond
GRID = 48  # squares along one side of a land grid
GRID_STRIDE = 4  # squares by which a grid moves at a time; even, to stay on the next grid's lines


def without_features(road: Road) -> Road:
    """Return the ground that they lie on. They are too small for its meshes, and get their own."""
    table = road.table.copy()
    table["features"] = 0
    return Road.from_tables(road.track, road.tables._replace(table=table), road.cones)


def beside_line(road: Road, ground: NDArray[np.void]) -> tuple[Numbers, NDArray[np.int_]]:
    """Return surveyed points' distance [m] from the centre line, and side (0 left, 1 right)."""
    x, y, along_x, along_y = (
        road.nodes[field][ground["node"]] for field in ("x", "y", "tangent_x", "tangent_y")
    )
    east, north = ground["x"] - x, ground["y"] - y
    return np.hypot(east, north), (north * along_x < east * along_y).astype(int)


def surveyed_vertices(ground: NDArray[np.void]) -> tuple[Numbers, Vertices]:
    """Return an origin in whole metres, and the vertices of a grid of surveyed points."""
    numbers = ground.view(float).reshape(*ground.shape, -1)  # x, y, height, slope x and y, ...
    origin = numbers[len(numbers) // 2, numbers.shape[1] // 2, :3].round()
    vertices = np.zeros((*ground.shape, 9), np.float32)
    vertices[..., :3], vertices[..., 3:5] = numbers[..., :3] - origin, numbers[..., 3:5]
    return origin, vertices


def grid_spacings(road: Road) -> list[float]:
    """Return the size [m] of each land grid's squares, from fine enough for the road's waves."""
    shortest = min((wave.wavelength for wave in road.track.road.harmonics), default=math.inf)
    finest = min(max(shortest / 12, 0.25), 2.0 if road.length else 16.0)
    coarsest = SIGHT / (GRID / 2 - GRID_STRIDE)
    return [2.0**n for n in range(math.floor(math.log2(finest)), round(math.log2(coarsest)) + 1)]


def grid_centre(spacing: float, x: float, y: float) -> tuple[float, float]:
    stride = GRID_STRIDE * spacing
    return stride * round(x / stride), stride * round(y / stride)


def land(road: Road, spacing: float, centre: tuple[float, float]) -> tuple[Numbers, Vertices]:
    """Return the origin and the vertices, by x and then y, of one land grid."""
    offsets = spacing * np.arange(-GRID // 2, GRID // 2 + 1)
    ground = road.survey(centre[0] + offsets[:, None], centre[1] + offsets)
    origin, vertices = surveyed_vertices(ground)
    height = vertices[..., 2]
    if road.length:
        distance, side = beside_line(road, ground)
        reach, edge = (road.nodes[line][ground["node"], side] for line in ("reach", "edge"))
        inside = np.maximum(reach, edge + 2) - distance  # at a crossing there is no verge
        coarseness = np.full(height.shape, spacing)
        coarseness[[0, -1]] = coarseness[:, [0, -1]] = 2 * spacing  # as the next grid has it
        # Sink the land under the ribbon, by more than its flat squares can be wrong.
        under = ((inside + np.maximum(coarseness - 4, 0)) / 3).clip(0, 1)
        height -= 0.01 + under * (0.1 + 0.04 * coarseness)
    for border in (height[0], height[-1], height[:, 0], height[:, -1]):
        border[1::2] = (border[:-1:2] + border[2::2]) / 2  # on the next grid's straight edges
    return origin, vertices


@functools.lru_cache(maxsize=64)
def land_triangles(hole: tuple[int, int] | None) -> NDArray[np.int32]:
    """Return a grid's corners, less the finer grid that lies `hole` squares from its centre."""
    squares = grid_triangles(np.arange((GRID + 1) ** 2).reshape(GRID + 1, -1))
    kept = np.ones((GRID, GRID), bool)
    if hole is not None:
        i, j = (GRID // 4 + offset for offset in hole)
        kept[i : i + GRID // 2, j : j + GRID // 2] = False
    return squares[kept].ravel()
