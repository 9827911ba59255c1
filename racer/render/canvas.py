"""A picture in ordinary memory, for a machine without OpenGL."""

from collections.abc import Sequence

import pygame

from racer.render.scene import Layer, Size


class PlainCanvas:
    """Takes layers as GlCanvas does, but no 3D scene."""

    def __init__(self, size: Size) -> None:
        self.resize(size)

    def resize(self, size: Size) -> None:
        self.size, self.picture = size, pygame.Surface(size, depth=32)

    def draw_layers(self, layers: Sequence[Layer]) -> None:
        for layer in layers:
            self.picture.blit(layer.surface, layer.place)

    def show(self) -> None:
        """Copy the picture to the window's surface."""
        if window := pygame.display.get_surface():
            window.blit(self.picture)

    def image(self) -> pygame.Surface:
        return self.picture.copy()
