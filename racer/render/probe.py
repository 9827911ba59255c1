"""Asking for the ground at the same few points round the car, frame after frame."""

import numpy as np
from numpy.typing import ArrayLike

from racer.common import Numbers
from racer.physics.road import ROAD_POINT, survey_road
from racer.roads.road import Road


class Probe:
    """As `Road.survey`, without the cost of new arrays. `offsets` are rows of x and y [m]."""

    def __init__(self, offsets: ArrayLike = ((0.0, 0.0),)) -> None:
        self._offsets = np.array(offsets, float)
        self._points = np.zeros(len(self._offsets), ROAD_POINT)
        self._places = self._points.view(float).reshape(len(self._points), -1)[:, :3]
        self._plan, self._nodes = self._places[:, :2], self._points["node"]

    def at(self, road: Road, x: float, y: float, node: int) -> Numbers:
        """Return rows of x, y and height, which the next call overwrites."""
        np.add(self._offsets, (x, y), self._plan)
        self._nodes.fill(node)
        survey_road.unchecked(road.tables, self._points)
        return self._places
