"""Flat layers over the picture. They share one texture, so that all of them are one draw."""

from collections.abc import Hashable, Sequence

import moderngl
import numpy as np

from racer.render.gl.programs import PICTURE_UNIT, program
from racer.render.scene import Layer, Size

_SHELF_STEP = 256  # pixels; the texture grows by this much, so that it is seldom made anew


class Layers:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._areas = context.buffer(reserve=36, dynamic=True)
        layout = self._areas, "4f 4f 1f/i", "area", "source", "opaque"
        self._array = context.vertex_array(program(context, "layer"), [layout])
        self._texture = context.texture((1, 1), 4)
        self._layout: Hashable = None
        self._slots: list[tuple[int, int, int, int]] = []  # of each layer in the texture
        self._editions: dict[tuple[int, int, int, int], Hashable] = {}  # that each slot holds

    def draw(self, layers: Sequence[Layer], size: Size) -> None:
        layout = size, *((surface.size, place) for surface, place, _ in layers)
        if layout != self._layout:
            self._layout = layout
            self._arrange(layers, size)
        for (surface, _, edition), slot in zip(layers, self._slots, strict=True):
            if edition is None or edition != self._editions.get(slot):
                self._texture.write(surface.get_view("0"), slot)
                self._editions[slot] = edition
        if layers:
            self._texture.use(PICTURE_UNIT)
            self._array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(layers))

    def _arrange(self, layers: Sequence[Layer], size: Size) -> None:
        """Put the layers on shelves, in their order, so that a notice moves none of the panels."""
        width = max([2 * size[0], *(layer.surface.width for layer in layers)])
        self._slots, x, y, shelf = [], 0, 0, 0
        for layer in layers:
            wide, tall = layer.surface.size
            if x + wide > width:
                x, y, shelf = 0, y + shelf, 0
            self._slots.append((x, y, wide, tall))
            x, shelf = x + wide, max(shelf, tall)
        self._editions = {slot: self._editions.get(slot) for slot in self._slots}
        if width != self._texture.width or y + shelf > self._texture.height:
            height = _SHELF_STEP * (1 + (y + shelf) // _SHELF_STEP)
            self._texture, self._editions = self._context.texture((width, height), 4), {}
            self._texture.filter = moderngl.NEAREST, moderngl.NEAREST
            self._texture.swizzle = "BGRA"  # as pygame has them
        across, down = 2 / size[0], -2 / size[1]
        areas = [
            (across * x - 1, down * y + 1, across * slot[2], down * slot[3], *slot, not alpha)
            for (surface, (x, y), _), slot in zip(layers, self._slots, strict=True)
            for alpha in surface.get_masks()[3:]
        ]
        self._areas.orphan(36 * max(len(areas), 1))
        self._areas.write(np.array(areas, "f4").tobytes())
