"""Drawing the parts of a multibody model in the 3D view."""

from collections.abc import Sequence
from typing import Any

import moderngl

from racer.common import Numbers
from racer.render.gl.programs import Frame, columns, program
from racer.render.shapes.model import Part


class ModelPass:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._lit, self._shadow = program(context, "model"), program(context, "model", "SHADOW")
        self._parts: Sequence[Part] = ()
        self._arrays: list[tuple[moderngl.VertexArray, moderngl.VertexArray]] = []

    def _upload(self, part: Part) -> tuple[moderngl.VertexArray, moderngl.VertexArray]:
        context = self._context
        vertices = context.buffer(part.mesh.vertices[:, :9].astype("f4").tobytes())
        corners = context.buffer(part.mesh.triangles.tobytes())
        lit = vertices, "3f 3f 3f", "position", "normal", "colour"
        return (
            context.vertex_array(self._lit, [lit], corners),
            context.vertex_array(self._shadow, [(vertices, "3f 6x4", "position")], corners),
        )

    def draw(
        self, parts: Sequence[Part], placings: Numbers, links: bool, ground: float, frame: Frame
    ) -> None:
        """Shadows fall on a level plane, at the height `ground`."""
        context: Any = self._context  # whose stubs want a pair of blend equations
        if parts is not self._parts:
            self._parts, self._arrays = parts, [self._upload(part) for part in parts]
        from_eye = placings.copy()
        from_eye[:, :3, 3] -= frame.eye
        shown = [
            (part, columns(placing), *arrays)
            for part, placing, arrays in zip(parts, from_eye, self._arrays, strict=True)
            if links or not part.is_link
        ]
        context.enable_only(moderngl.BLEND)
        context.blend_equation = moderngl.MIN  # so that shadows that overlap are no darker
        self._shadow["ground"].value = ground - frame.eye[2]
        for part, placing, _, shadow in shown:
            if part.casts_shadow:
                self._shadow["placing"].write(placing)
                shadow.render()
        context.blend_equation = moderngl.FUNC_ADD
        context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        for part, placing, lit, _ in shown:
            context.fbo.depth_mask = part.opacity == 1
            self._lit["placing"].write(placing)
            self._lit["opacity"].value = part.opacity
            lit.render()
        context.fbo.depth_mask = True
