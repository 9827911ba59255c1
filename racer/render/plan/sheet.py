"""A surface to draw on in the world's coordinates. Places are x + iy [m]."""

import cmath
import math
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

Places = NDArray[Any]
Colour = tuple[int, ...]

SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
_CAR_DOWN = 0.66  # share of the height from the top to the car


def mixed(under: Colour, over: Colour, share: float) -> Colour:
    return tuple(round(a + share * (b - a)) for a, b in zip(under, over, strict=False))


def as_points(pixels: Places) -> list[Any]:
    return pixels.view(float).reshape(*pixels.shape, 2).tolist()


class Sheet:
    """`heading` [rad] is up, and `span` [m] is from top to bottom."""

    def __init__(self, surface: pygame.Surface, car: complex, heading: float, span: float) -> None:
        self.surface, self.scale, self.heading = surface, surface.height / span, heading
        self.centre = car + cmath.rect((_CAR_DOWN - 0.5) * span, heading)
        self.radius = math.hypot(*surface.size) / 2 / self.scale
        self._turn = cmath.rect(self.scale, heading - math.pi / 2)
        self._middle = complex(*surface.size) / 2

    def pixel(self, place: complex) -> tuple[float, float]:
        pixel = (place - self.centre).conjugate() * self._turn + self._middle
        return pixel.real, pixel.imag

    def pixels(self, places: Places) -> list[Any]:
        return as_points(
            np.ascontiguousarray((places - self.centre).conj() * self._turn + self._middle)
        )

    def near(self, places: Places, margin: float) -> NDArray[np.intp]:
        """Return the numbers of the places in the picture, or within `margin` [m] of it."""
        pixels, reach = (places - self.centre) * self._turn.conjugate(), margin * self.scale
        across, down = self._middle.real + reach, self._middle.imag + reach
        return ((abs(pixels.real) < across) & (abs(pixels.imag) < down)).nonzero()[0]

    def polygon(self, colour: Colour, corners: list[Any]) -> None:
        """Fill between pixels, with a smooth outline."""
        pygame.draw.polygon(self.surface, colour, corners)
        pygame.draw.aalines(self.surface, colour, True, corners)

    def stroke(self, colour: Colour, points: list[Any], width: float) -> None:
        """Draw a line of a width [m] through pixels."""
        if (pixels := round(width * self.scale)) > 1:
            pygame.draw.lines(self.surface, colour, False, points, pixels)
        else:
            pygame.draw.aalines(self.surface, colour, False, points)

    def box(self, colour: Colour, start: complex, heading: complex, size: complex) -> None:
        """Fill a rectangle that runs `size.real` from the middle of one end, and is `imag` wide.

        It is cut to the picture first, since pygame visits every row of a polygon.
        """
        seen = (self.centre - start) / heading
        back, front = max(0.0, seen.real - self.radius), min(size.real, seen.real + self.radius)
        half = size.imag / 2
        right, left = max(-half, seen.imag - self.radius), min(half, seen.imag + self.radius)
        if back < front and right < left:
            corners = (back, right), (front, right), (front, left), (back, left)
            self.polygon(colour, [self.pixel(start + heading * complex(*c)) for c in corners])

    def parallels(
        self, colour: Colour, heading: float, period: float, offset: float = 0, smooth: bool = True
    ) -> None:
        """Draw the lines that cross the direction `heading` at `offset` plus whole periods."""
        normal, radius = cmath.rect(1, heading), self.radius
        at = (offset - (self.centre / normal).real + radius) % period - radius
        while at < radius:
            start, end = (
                self.pixel(self.centre + normal * complex(at, e)) for e in (-radius, radius)
            )
            (pygame.draw.aaline if smooth else pygame.draw.line)(self.surface, colour, start, end)
            at += period
