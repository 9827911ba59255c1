"""Drawing many copies of one mesh: trees, posts and cones."""

import moderngl
import numpy as np

from racer.render.gl.culling import SLACK, TURN, Vantage
from racer.render.gl.programs import Frame, Shader
from racer.render.scenery import Placings
from racer.render.shapes.mesh import Mesh

_INSTANCE = ("3f 3f 4f 1f/i", "base", "offset", "variation", "range")


class Props:
    """`sight` is the distance [m] from which they can be seen."""

    def __init__(self, context: moderngl.Context, shader: Shader, mesh: Mesh, sight: float) -> None:
        self._sight, self._vantage, self._count = sight, Vantage(), 0
        self._radius = 1.5 * float(np.linalg.norm(mesh.vertices[:, :3], axis=1).max())
        self._shown = context.buffer(reserve=44, dynamic=True)
        vertices = context.buffer(mesh.vertices.astype("f4").tobytes())
        content = [
            (vertices, "3f 3f 3f 2x4", "position", "normal", "colour"),
            (self._shown, *_INSTANCE),
        ]
        self._array = context.vertex_array(
            shader, content, context.buffer(mesh.triangles.tobytes())
        )
        self.place(np.zeros((0, 7)))

    def place(self, placings: Placings) -> None:
        self._centres = np.ascontiguousarray(placings[:, :3])
        bases, sights = self._centres.round(), np.full((len(placings), 1), self._sight)
        parts = bases, self._centres - bases, placings[:, 3:], sights
        self._instances = np.concatenate(parts, 1, dtype="f4")
        self._vantage.forget()

    def draw(self, frame: Frame) -> None:
        if self._vantage.renew(frame):
            distances = frame.distances(self._centres, self._radius + SLACK, TURN)
            shown = self._instances[distances < self._sight + SLACK]
            self._count = len(shown)
            self._shown.orphan(max(shown.nbytes, 44))
            self._shown.write(shown.tobytes())
        if self._count:
            self._array.render(instances=self._count)
