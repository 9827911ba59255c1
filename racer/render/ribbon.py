"""Meshes along a circuit, surveyed with the query that the wheels use: its ribbon and barriers."""

import math

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.physics.road import KERB_WIDTH
from racer.render.ground import Vertices, surveyed_vertices
from racer.render.shapes.mesh import grid_triangles
from racer.roads.road import Road

PIECE = 8  # segments that share a level of detail
BLOCK = 256  # segments in one mesh
BARRIER_HEIGHT = 0.95  # m

_ACROSS_KERB = np.array([0.5, 1.0])
_ACROSS_VERGE = np.array([0.15, 0.35, 0.55, 0.78, 1.0])
_ACROSS_ROAD = np.linspace(-1, 1, 5)  # shares of the half width, from the right
COLUMNS = len(_ACROSS_ROAD) + 2 * (len(_ACROSS_KERB) + len(_ACROSS_VERGE))
_FINEST, _MOST_FINE_COLUMNS = 0.025, 140  # m between a measured surface's vertices
_BARRIER_STRIDE, _BARRIER_DEPTH, _FOOTING = 2, 0.2, 0.5  # nodes; m; m underground


def extent(road: Road) -> range:
    """Return the segments to draw. A stage's go on past its ends, over the verge there."""
    if not road.is_open:
        return range(len(road.nodes))
    beyond = math.ceil(road.nodes["reach"][[0, -1]].max() / road.spacing)
    return range(-beyond, len(road.nodes) - 1 + beyond)


def line_at(road: Road, places: Numbers) -> tuple[NDArray[np.void], NDArray[np.int_], Numbers]:
    """Return nodes at fractional numbers, the real node of each, and how far past an end [m]."""
    count = len(road.nodes)
    held = places.clip(0, count - 1) if road.is_open else places % count
    numbers = held.astype(int)
    before, after = (
        road.nodes[n % count].view(float).reshape(len(n), -1) for n in (numbers, numbers + 1)
    )
    nodes = (before + (held - numbers)[:, None] * (after - before)).view(road.nodes.dtype)[:, 0]
    past = road.spacing * (places - held) * road.is_open
    nodes["x"] += past * nodes["tangent_x"]
    nodes["y"] += past * nodes["tangent_y"]
    return nodes, numbers, abs(past)


def beside(nodes: NDArray[np.void], left: Numbers) -> tuple[Numbers, Numbers]:
    """Return x and y at distances [m] to the left of each node, by node and then distance."""
    column = nodes[:, None]
    return column["x"] - left * column["tangent_y"], column["y"] + left * column["tangent_x"]


def block(road: Road, first: int) -> tuple[Numbers, Vertices]:
    """Return the origin and the vertices, by node and from right to left, of BLOCK segments."""
    places = np.minimum(np.arange(first, first + BLOCK + 1.0), extent(road).stop)
    return _ribbon(road, places, _ACROSS_ROAD)


def fine_piece(road: Road, first: int) -> tuple[Numbers, Vertices]:
    """Likewise for a PIECE of a measured surface, on the lines of its own grid."""
    nodes, offsets = (
        np.arange(first, min(first + PIECE, extent(road).stop) + 1.0),
        road.tables.offsets,
    )
    sections = road.nodes["section"].take(nodes.astype(int), mode="clip")
    stride = max(round(_FINEST * road.table["sections_per_node"][0] / road.spacing), 1)
    crossed = stride * np.arange(sections[0] // stride + 1, sections[-1] / stride)
    half = max((offsets[-1] - offsets[0]) / 2, road.nodes["edge"].max())
    step = max(_FINEST, 2 * half / _MOST_FINE_COLUMNS)
    offsets = offsets - (offsets[0] + offsets[-1]) / 2
    kept = offsets[np.unique(offsets // step, return_index=True)[1]]
    places = np.union1d(nodes, np.interp(crossed, sections, nodes))
    return _ribbon(road, places, np.union1d(kept / half, _ACROSS_ROAD))


def _ribbon(road: Road, places: Numbers, shares: Numbers) -> tuple[Numbers, Vertices]:
    nodes, numbers, past = line_at(road, places)
    edge, reach = nodes["edge"][..., None], nodes["reach"][..., None]
    kerb_end = edge + KERB_WIDTH
    verge = kerb_end + np.maximum(reach - kerb_end - 0.05, 0) * _ACROSS_VERGE
    # Where another leg is close or crosses, there is no room even for a kerb.
    outward = np.minimum(np.concatenate([edge + KERB_WIDTH * _ACROSS_KERB, verge], -1), reach)
    on_road = shares * np.where(shares > 0, edge[:, 0], edge[:, 1])
    left = np.hstack([-outward[:, 1, ::-1], on_road, outward[:, 0]])
    ground = road.survey(*beside(nodes, left), numbers[:, None])
    origin, vertices = surveyed_vertices(ground)
    side = (left[0] <= 0).astype(int)
    along = places * road.spacing - road.table["run_up"][0]
    vertices[..., 5], vertices[..., 6] = along[:, None], left
    beyond = abs(left) - nodes["edge"][:, side]
    vertices[..., 7] = np.where(past[:, None] > 0, np.maximum(beyond, past[:, None]), beyond)
    if road.table["measured"][0]:
        vertices[..., 8] = np.where(beyond < -1e-6, ground["grip"] / road.table["friction"][0], 1)
    else:
        vertices[..., 8] = nodes["kerb"][:, side]
    return origin, vertices


def triangles(rows: int, columns: int, stride: int = 1) -> NDArray[np.int32]:
    """Return the corners of a mesh's triangles, using every `stride`th row."""
    return grid_triangles(np.arange(rows * columns).reshape(rows, columns)[::stride]).ravel()


def barriers(road: Road, first: int, origin: Numbers) -> Vertices:
    """Return a block's triangles: position from `origin`, normal, along and up [m], and kerb."""
    last = min(first + BLOCK, len(road.nodes) - road.is_open)
    places = np.append(np.arange(max(first, 0), last, _BARRIER_STRIDE, dtype=float), last)
    nodes, numbers, _ = line_at(road, places)
    back = _BARRIER_DEPTH * np.array([0, 0, 0.5, 1, 1])
    up = np.array(
        [-_FOOTING, BARRIER_HEIGHT - 0.04, BARRIER_HEIGHT, BARRIER_HEIGHT - 0.04, -_FOOTING]
    )
    corners = triangles(len(places), len(up)).reshape(len(places) - 1, 6 * (len(up) - 1))
    sides = []
    for side, outward in enumerate((1, -1)):
        face = nodes["barrier"][:, side, None]
        x, y = beside(nodes, outward * (face + back))
        height = road.survey(x[:, :1], y[:, :1], numbers[:, None])["height"] + up
        facing = outward * np.array([-1, -1, 0, 1, 1])
        normal = -facing * nodes["tangent_y"][:, None], facing * nodes["tangent_x"][:, None]
        along, kerb = road.spacing * places[:, None], nodes["kerb"].max(1, keepdims=True)
        parts = (
            x - origin[0],
            y - origin[1],
            height - origin[2],
            *normal,
            facing == 0,
            along,
            up,
            kerb,
        )
        vertices = np.stack(np.broadcast_arrays(*parts), -1).reshape(-1, len(parts))
        standing = (face[:-1, 0] > 0) & (face[1:, 0] > 0)
        sides.append(vertices[corners[standing].ravel()[::-outward]])
    return np.concatenate(sides, dtype=np.float32)
