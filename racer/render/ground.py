"""Meshes of the ground, surveyed with the query that the wheels use.

A circuit is a ribbon out to the end of its verges. The land is nested square grids that follow
the camera, each twice as coarse as the last, so it has no edge and costs the same everywhere.
"""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from racer.physics.road import KERB_WIDTH
from racer.render.shapes.mesh import grid_triangles
from racer.render.transforms import Numbers
from racer.roads.road import Road

# Rows of position (3) from the mesh's origin, slope (2), and then, on a ribbon: distance along the
# lap, to the left of the centre line and beyond the asphalt's edge [m], and kerb (0 to 1).
Vertices = NDArray[np.float32]

SIGHT = 1400.0  # m; the fog hides all beyond
STRETCH = 64  # segments in one piece of ribbon
GRID = 48  # squares along one side of a land grid
GRID_STRIDE = 4  # squares by which a grid moves at a time; even, to stay on the next grid's lines

_ACROSS_ASPHALT = (0.5, 1.0)  # shares of the half width
_ACROSS_KERB = (0.5, 1.0)
_ACROSS_VERGE = (0.15, 0.35, 0.55, 0.78, 1.0)
RIBBON_COLUMNS = 1 + 2 * (len(_ACROSS_ASPHALT) + len(_ACROSS_KERB) + len(_ACROSS_VERGE))


def beside_line(road: Road, ground: NDArray[np.void]) -> tuple[Numbers, NDArray[np.int_]]:
    """Return surveyed points' distance [m] from the centre line, and side (0 left, 1 right)."""
    x, y, along_x, along_y = (
        road.nodes[field][ground["node"]] for field in ("x", "y", "tangent_x", "tangent_y")
    )
    east, north = ground["x"] - x, ground["y"] - y
    return np.hypot(east, north), (north * along_x < east * along_y).astype(int)


def _vertices(ground: NDArray[np.void], origin: Numbers) -> Vertices:
    vertices = np.zeros((*ground.shape, 9), np.float32)
    for column, field in enumerate(("x", "y", "height")):
        vertices[..., column] = ground[field] - origin[column]
    vertices[..., 3], vertices[..., 4] = ground["slope_x"], ground["slope_y"]
    return vertices


def ribbon(road: Road, first: int) -> tuple[Numbers, Vertices]:
    """Return the origin and the vertices, by node and from right to left, of one stretch."""
    counted = np.minimum(np.arange(first, first + STRETCH + 1), len(road.nodes))
    numbers = counted % len(road.nodes)
    nodes = road.nodes[numbers]
    edge, reach = nodes["edge"][..., None], nodes["reach"][..., None]
    kerb_end = edge + KERB_WIDTH
    outward = np.concatenate([
        edge * _ACROSS_ASPHALT,
        edge + KERB_WIDTH * np.array(_ACROSS_KERB),
        kerb_end + np.maximum(reach - kerb_end - 0.05, 0) * _ACROSS_VERGE,
    ], -1)  # fmt: skip
    left = np.hstack([-outward[:, 1, ::-1], np.zeros((len(nodes), 1)), outward[:, 0]])
    x = nodes["x"][:, None] - left * nodes["tangent_y"][:, None]
    y = nodes["y"][:, None] + left * nodes["tangent_x"][:, None]
    ground = road.survey(x, y, numbers[:, None])
    origin = np.array([x.mean(), y.mean(), ground["height"].mean()])
    vertices = _vertices(ground, origin)
    side = (np.arange(RIBBON_COLUMNS) < RIBBON_COLUMNS // 2).astype(int)
    vertices[..., 5], vertices[..., 6] = counted[:, None] * road.table["spacing"], left
    vertices[..., 7], vertices[..., 8] = abs(left) - nodes["edge"][:, side], nodes["kerb"][:, side]
    return origin, vertices


def ribbon_triangles(stride: int) -> NDArray[np.int32]:
    """Return the corners of a stretch's triangles, using every `stride`th node."""
    numbers = np.arange((STRETCH + 1) * RIBBON_COLUMNS).reshape(-1, RIBBON_COLUMNS)
    return grid_triangles(numbers[::stride]).ravel()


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
    origin = np.array([*centre, ground["height"][GRID // 2, GRID // 2]])
    vertices = _vertices(ground, origin)
    height = vertices[..., 2]
    if road.length:
        distance, side = beside_line(road, ground)
        inside = road.nodes["reach"][ground["node"], side] - distance
        coarseness = np.full(height.shape, spacing)
        coarseness[[0, -1]] = coarseness[:, [0, -1]] = 2 * spacing  # as the next grid has it
        # Sink the land under the ribbon, by more than its flat squares can be wrong.
        under = ((inside + np.maximum(coarseness - 4, 0)) / 3).clip(0, 1)
        height -= 0.01 + under * (0.1 + 0.04 * coarseness)
    for border in (height[0], height[-1], height[:, 0], height[:, -1]):
        border[1::2] = (border[:-1:2] + border[2::2]) / 2  # on the next grid's straight edges
    return origin, vertices


@functools.cache
def land_triangles(hole: tuple[int, int] | None) -> NDArray[np.int32]:
    """Return a grid's corners, less the finer grid that lies `hole` squares from its centre."""
    squares = grid_triangles(np.arange((GRID + 1) ** 2).reshape(GRID + 1, -1))
    kept = np.ones((GRID, GRID), bool)
    if hole is not None:
        i, j = (GRID // 4 + offset for offset in hole)
        kept[i : i + GRID // 2, j : j + GRID // 2] = False
    return squares[kept].ravel()
