"""Drawing the ground: the land's grids, and a circuit's ribbon with its barriers."""

import itertools
from typing import Any

import moderngl
import numpy as np

from racer.common import Numbers
from racer.render import ground, ribbon
from racer.render.gl.culling import SLACK, TURN, Vantage
from racer.render.gl.programs import Frame, Shader
from racer.render.ground import Vertices
from racer.roads.road import Road

_GROUND_LAYOUT = ("3f 2f 4f", "position", "slope", "lane")
_LAND_LAYOUT = ("3f 2f 4x4", "position", "slope")
_BARRIER_LAYOUT = ("3f 3f 3f", "position", "normal", "run")

_FINE, _NEAR, _FAR, _UNSEEN = range(4)
_FINE_WITHIN, _NEAR_WITHIN, _BARRIER_SIGHT = 45.0, 130.0, 700.0  # m
_FAR_STRIDE = 4
_MADE_AT_ONCE = 48  # blocks; on a longer road the rest wait until they come into view
_PIECES = ribbon.BLOCK // ribbon.PIECE  # in a block

Draw = tuple[moderngl.VertexArray, int, int]  # with the number of corners, and the first


def ground_array(
    shader: Shader,
    origin: Numbers,
    vertices: Vertices,
    corners: Any = None,
    layout: tuple[str, ...] = _GROUND_LAYOUT,
) -> moderngl.VertexArray:
    """`origin` must be whole metres, which float32 holds exactly."""
    context = shader.ctx
    base = context.buffer(origin.astype("f4")), "3f/i", "base"
    return context.vertex_array(shader, [(context.buffer(vertices), *layout), base], corners)


def whole_array(shader: Shader, origin: Numbers, vertices: Vertices) -> moderngl.VertexArray:
    """Return the array of a mesh that is a grid of vertices."""
    corners = shader.ctx.buffer(ribbon.triangles(*vertices.shape[:2]))
    return ground_array(shader, origin, vertices, corners)


class LandGrid:
    def __init__(
        self, context: moderngl.Context, shader: Shader, road: Road, spacing: float
    ) -> None:
        self._road, self._spacing = road, spacing
        self.centre = np.inf, np.inf
        self._hole: tuple[int, int] | None = None
        self._count = len(ground.land_triangles(None))
        self._vertices = context.buffer(reserve=36 * (ground.GRID + 1) ** 2, dynamic=True)
        self._base = context.buffer(reserve=12, dynamic=True)
        self._corners = context.buffer(ground.land_triangles(None), dynamic=True)
        content = [(self._vertices, *_LAND_LAYOUT), (self._base, "3f/i", "base")]
        self._array = context.vertex_array(shader, content, self._corners)

    def draw(self, frame: Frame, finer: tuple[float, float] | None) -> None:
        (x, y, _), spacing = frame.place, self._spacing
        behind = max(abs(x - self.centre[0]), abs(y - self.centre[1])) / spacing
        if behind > ground.GRID_STRIDE or (
            behind > 0.6 * ground.GRID_STRIDE and frame.take_spare_time()
        ):
            self.centre = ground.grid_centre(spacing, x, y)
            origin, vertices = ground.land(self._road, spacing, self.centre)
            for buffer, values in ((self._vertices, vertices), (self._base, origin.astype("f4"))):
                buffer.orphan()  # or the write would wait for the last frame's draw
                buffer.write(values)
        if finer:
            i, j = (finer[0] - self.centre[0]) / spacing, (finer[1] - self.centre[1]) / spacing
            if (i, j) != self._hole:
                self._hole = round(i), round(j)
                corners = ground.land_triangles(self._hole)
                self._count = len(corners)
                self._corners.orphan()
                self._corners.write(corners)
        self._array.render(vertices=self._count)


class Ribbon:
    """The circuit in blocks, each of whose pieces is drawn as finely as its distance needs."""

    def __init__(
        self, context: moderngl.Context, shader: Shader, barrier_shader: Shader, road: Road
    ) -> None:
        self._shader, self._barrier_shader, self._road = shader, barrier_shader, road
        near, far = (
            ribbon.triangles(ribbon.BLOCK + 1, ribbon.COLUMNS, n) for n in (1, _FAR_STRIDE)
        )
        self._corners = context.buffer(np.concatenate([near, far]))
        self._sizes = {_NEAR: (len(near) // _PIECES, 0), _FAR: (len(far) // _PIECES, len(near))}
        self._firsts = ribbon.extent(road)[:: ribbon.PIECE]  # of each piece
        middles, numbers, _ = ribbon.line_at(road, np.array(self._firsts) + ribbon.PIECE / 2)
        heights = road.survey(middles["x"], middles["y"], numbers)["height"]
        self._centres = np.column_stack([middles["x"], middles["y"], heights])
        self._radius = ribbon.PIECE * road.spacing + road.nodes["reach"].max()
        self._limits = [_FINE_WITHIN * road.table["measured"][0], _NEAR_WITHIN, ground.SIGHT]
        self._blocks: dict[int, tuple[moderngl.VertexArray, moderngl.VertexArray | None]] = {}
        self._fine: dict[int, moderngl.VertexArray] = {}
        self._vantage, self._draws = Vantage(), list[Draw]()
        for number in range(len(self._firsts[::_PIECES][:_MADE_AT_ONCE])):
            self._block(number)

    def draw(self, frame: Frame) -> None:
        if self._vantage.renew(frame):
            self._choose(frame.distances(self._centres, self._radius + SLACK, TURN))
        for array, count, first in self._draws:
            array.render(vertices=count, first=first)

    def _choose(self, distances: Numbers) -> None:
        levels = np.searchsorted(self._limits, distances, "right")
        seen = np.flatnonzero(levels != _UNSEEN)
        walls, roads, fine = {}, list[Draw](), dict[int, moderngl.VertexArray]()
        pieces = zip(seen.tolist(), levels[seen].tolist(), strict=True)
        # Pieces that follow each other in one block, at one level, are one draw.
        runs = itertools.groupby(
            enumerate(pieces), lambda p: (p[1][0] - p[0], p[1][0] // _PIECES, p[1][1])
        )
        for (_, number, level), members in runs:
            run = [piece for _, (piece, _) in members]
            array, wall = self._block(number)
            if wall and min(distances[run[0]], distances[run[-1]]) < _BARRIER_SIGHT:
                walls[number] = wall, -1, 0
            if level == _FINE:
                fine |= {piece: self._fine.get(piece) or self._fine_piece(piece) for piece in run}
            else:
                size, start = self._sizes[level]
                roads.append((array, size * len(run), start + size * (run[0] % _PIECES)))
        self._fine = fine
        self._draws = [*walls.values(), *((array, -1, 0) for array in fine.values()), *roads]

    def _fine_piece(self, piece: int) -> moderngl.VertexArray:
        return whole_array(self._shader, *ribbon.fine_piece(self._road, self._firsts[piece]))

    def _block(self, number: int) -> tuple[moderngl.VertexArray, moderngl.VertexArray | None]:
        if number not in self._blocks:
            first, wall = self._firsts[number * _PIECES], None
            origin, vertices = ribbon.block(self._road, first)
            if len(faces := ribbon.barriers(self._road, first, origin)):
                wall = ground_array(self._barrier_shader, origin, faces, None, _BARRIER_LAYOUT)
            self._blocks[number] = ground_array(self._shader, origin, vertices, self._corners), wall
        return self._blocks[number]
