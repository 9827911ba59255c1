"""Pictures of a car on its road, as arrays, with no window."""

import contextlib
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
import pygame
from numpy.typing import NDArray

from racer.config.settings import Graphics
from racer.config.setup import Setup
from racer.render.canvas import PlainCanvas
from racer.render.overlays.history import History
from racer.render.painter import Painter
from racer.render.scene import CarLook, Channels, Scene, ShownCar, Size
from racer.roads.road import Road

if TYPE_CHECKING:
    from racer.render.gl.canvas import GlCanvas


class Offscreen:
    """Draws in 3D where there is OpenGL, and else the plan view.

    `graphics` are keys of the settings' [graphics], such as camera="cockpit" or view="plan".
    """

    def __init__(self, size: Size = (640, 360), **graphics: Any) -> None:
        self._graphics = msgspec.convert(graphics, Graphics)
        self._painter, self._history = Painter(), History()
        self._canvas: GlCanvas | PlainCanvas = PlainCanvas(size)
        if self._graphics.view == "3d":
            # moderngl reports a missing library or driver as a plain Exception.
            with contextlib.suppress(Exception):
                from racer.render.gl import canvas

                self._canvas = canvas.GlCanvas.off_screen(size)

    @property
    def view(self) -> str:
        return "plan" if isinstance(self._canvas, PlainCanvas) else "3d"

    def picture(
        self, road: Road, setup: Setup, channels: Channels, cones: NDArray[np.void] | None = None
    ) -> NDArray[np.uint8]:
        """Return red, green and blue by row and column. Skid marks join up from call to call."""
        if self._history.wants(channels["t"]):
            self._history.add(channels)
        scene = Scene(road, [ShownCar(CarLook.of(setup), channels)], cones, (), self._history.rows)
        with self._current():
            self._painter.draw(self._canvas, scene, None, self._graphics)
            return pygame.surfarray.array3d(self._canvas.image()).swapaxes(0, 1).copy()

    def close(self) -> None:
        if not isinstance(self._canvas, PlainCanvas):
            self._canvas.release()
            self._canvas = PlainCanvas(self._canvas.size)

    def _current(self) -> contextlib.AbstractContextManager[Any]:
        """Several may be open at once, and each has an OpenGL context of its own."""
        plain = isinstance(self._canvas, PlainCanvas)
        return contextlib.nullcontext() if plain else self._canvas.context  # type: ignore[union-attr]
