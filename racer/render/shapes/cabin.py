"""A closed cabin: walls that lean in from the shell to a domed roof, with windows laid on them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from racer.common import Numbers
from racer.render.shapes.mesh import Finish, Mesh, join, sheet

Span = tuple[float, float]

_SQUARENESS = 5.0
_DOME = 0.13  # of the cabin's height
_PROUD = 0.005  # m between layers


class Outline(NamedTuple):
    """A rounded rectangle, seen from above [m]."""

    back: float
    front: float
    half_width: float
    z: float


@dataclass(frozen=True)
class Cabin:
    """Bearings are in degrees from the front, by the left. The corners are at 45 and 135."""

    base: Outline
    roof: Outline  # its z is that of the top of the dome

    def mesh(self, walls: Finish, roof: Finish) -> Mesh:
        return join(self.panel((0, 360), (0, 1), walls, 0), self.roof_band((0, 1), roof, 0))

    def panel(self, bearings: Span, heights: Span, finish: Finish, layer: int) -> Mesh:
        """Return a part of the wall. Heights are shares, from the base to the roof's edge."""
        around = np.linspace(*bearings, 3 + round((bearings[1] - bearings[0]) / 5))[:, None]
        return sheet(self._wall(around, np.linspace(*heights, 6)), finish).raised(layer * _PROUD)

    def roof_band(self, across: Span, finish: Finish, layer: int) -> Mesh:
        """Return a strip of the roof on both sides, between two shares of its half width."""
        back, front, half_width, top = self.roof
        y = np.sin(np.linspace(math.asin(across[0]), math.asin(across[1]), 12))
        length = np.maximum(1 - y**_SQUARENESS, 1e-9) ** (1 / _SQUARENESS)
        x = -np.cos(np.linspace(0, math.pi, 19))[:, None] * length
        outward = (abs(x) ** _SQUARENESS + y**_SQUARENESS) ** (1 / _SQUARENESS)
        z = top - _DOME * (top - self.base.z) * (0.45 * outward**2 + 0.55 * outward**8)
        points = np.broadcast_arrays((back + front + (front - back) * x) / 2, half_width * y, z)
        return sheet(np.stack(points, -1), finish).raised(layer * _PROUD).both_sides()

    def _wall(self, bearing: Numbers, up: Numbers) -> Numbers:
        cos, sin = np.cos(np.radians(bearing)), np.sin(np.radians(bearing))
        reach = (abs(cos) ** _SQUARENESS + abs(sin) ** _SQUARENESS) ** (-1 / _SQUARENESS)
        lean = 0.7 * up + 0.3 * up**3  # so that the walls bulge
        back, front, half_width = (
            low + lean * (high - low) for low, high in zip(self.base[:3], self.roof, strict=False)
        )
        x = (back + front + (front - back) * reach * cos) / 2
        z = self.base.z + up * (1 - _DOME) * (self.roof.z - self.base.z)
        return np.stack(np.broadcast_arrays(x, half_width * reach * sin, z), -1)
