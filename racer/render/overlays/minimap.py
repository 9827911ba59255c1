"""The whole track from above, with north (world y) up, and the cars on it."""

import cmath
from collections.abc import Hashable
from typing import Any

import numpy as np
import pygame

from racer.render.overlays import dashboard, style
from racer.render.overlays.panel import Box, Panel, Pen, Readout, beat
from racer.render.plan.sheet import Places
from racer.render.plan.sketch import Sketch, sketch_of
from racer.render.scene import Scene

_INSET = 13
_POINTER = (7, -5 + 4.5j, -2.5, -5 - 4.5j)  # ahead, and to the left as the imaginary part
_INK = style.BACKING[:3]


def to_panel(pen: Pen, sketch: Sketch, places: Any) -> Any:
    """Turn places in the world into places on the panel. Both are x + iy."""
    room = pen.width - 2 * _INSET, pen.height - 2 * _INSET
    zoom = min(room[0] / sketch.size.real, room[1] / sketch.size.imag)
    return ((places - sketch.centre) * zoom).conjugate() + complex(pen.width, pen.height) / 2


def draw_sketch(pen: Pen, sketch: Sketch) -> None:
    # Twice the size and then shrunk, since pygame's wide lines are not smooth.
    large = pygame.Surface([2 * side for side in pen.surface.get_size()], pygame.SRCALPHA)
    large.fill((*_INK, 0))
    scale = 2 * pen.scale

    def pixels(places: Places) -> list[list[float]]:
        points = np.ascontiguousarray(scale * to_panel(pen, sketch, places))
        return points.view(float).reshape(-1, 2).tolist()

    for colour, outline in sketch.areas:
        pygame.draw.polygon(large, colour, pixels(outline))
        pygame.draw.lines(large, colour, True, pixels(outline), round(scale))
    for colour, line, width in sketch.lines:
        points = pixels(line)
        pygame.draw.lines(large, colour, False, points, round(width * scale))
        for point in points[1:-1]:
            pygame.draw.circle(large, colour, point, width * scale / 2)
    for colour, places in sketch.dots:
        for point in pixels(places):
            pygame.draw.circle(large, colour, point, 1.1 * scale)
    for colour, place, heading in sketch.gates:
        middle, across = to_panel(pen, sketch, place), 6j * cmath.exp(-1j * heading)
        a, b = scale * (middle + across), scale * (middle - across)
        pygame.draw.line(large, colour, (a.real, a.imag), (b.real, b.imag), round(2.2 * scale))
    pen.surface.blit(pygame.transform.smoothscale(large, pen.surface.get_size()))


def _mapped(readout: Readout) -> tuple[Scene, Sketch]:
    assert readout.mapped
    sketch = sketch_of(readout.mapped.road)
    assert sketch
    return readout.mapped, sketch


class Minimap(Panel):
    def place(self, width: float, height: float, readout: Readout) -> Box | None:
        shown = readout.mapped and sketch_of(readout.mapped.road)
        return dashboard.beside(width, height, on_right=True) if shown else None

    def backdrop_key(self, readout: Readout) -> Hashable:
        return readout.mapped and readout.mapped.road

    def draw_backdrop(self, pen: Pen, readout: Readout) -> None:
        _, sketch = _mapped(readout)
        pen.backing()
        draw_sketch(pen, sketch)

    def content_key(self, readout: Readout) -> Hashable:
        return beat(readout, 0.9)

    def draw(self, pen: Pen, readout: Readout) -> None:
        scene, sketch = _mapped(readout)

        def place_of(x: float, y: float) -> complex:
            """A car that is off the map stays at its edge."""
            place = complex(to_panel(pen, sketch, complex(x, y)))
            x, y = min(max(place.real, 7), pen.width - 7), min(max(place.imag, 7), pen.height - 7)
            return complex(x, y)

        ghosts = ((style.GHOST, other) for _, other in scene.ghosts)
        for colour, other in (*ghosts, *((look.paint, other) for look, other in scene.cars[1:])):
            place = place_of(other["x"], other["y"])
            pen.dot(_INK, (place.real, place.imag), 5)
            pen.dot(colour, (place.real, place.imag), 3.5)
        now = readout.channels
        place, facing = place_of(now["x"], now["y"]), cmath.exp(-1j * now["yaw"])
        corners = [pen.scale * (place + facing * corner) for corner in _POINTER]
        outline = [(corner.real, corner.imag) for corner in corners]
        pygame.draw.polygon(pen.surface, style.SLIDING, outline)
        pygame.draw.aalines(pen.surface, _INK, True, outline)
