"""Where the trackside cameras stand. The car's place alone picks one, so a replay cuts alike."""

import functools
import math

import numpy as np

from racer.common import Numbers
from racer.render.scene import Channels, segment_under
from racer.roads.road import Road

_BEAT = 130  # nodes that one camera covers
_SHARE_BEFORE = 0.6  # of them, in which the car comes toward it
_BESIDE, _HEIGHT = 4.5, 3.5  # m from the asphalt, and at least above the ground
_OVER_CRESTS = 0.4  # m by which its lines of sight clear the land
_OPEN_SQUARE = 70.0  # m between the cameras on open ground
_OPEN_CORNER = np.array([-22.0, -49.0])  # m; so that none stands on the x axis
_FARTHEST = 45.0  # m from the road, beyond which the open ground's cameras take over


def stand_for(road: Road, now: Channels) -> Numbers:
    """Return the eye [m] of the camera that covers a car."""
    if len(road.nodes):
        segment = segment_under(road, now)
        node = road.nodes[segment]
        if math.hypot(now["x"] - node["x"], now["y"] - node["y"]) < _FARTHEST:
            return _beside_road(road, segment * _count(road) // len(road.nodes))
    column, row = ((now["x"], now["y"]) - _OPEN_CORNER) // _OPEN_SQUARE
    return _on_open_ground(road, column, row)


def _count(road: Road) -> int:
    return max(round(len(road.nodes) / _BEAT), 1)


@functools.lru_cache(maxsize=8)
def _beside_road(road: Road, number: int) -> Numbers:
    """Stand on the outside of the bend, high enough to see all of the beat."""
    first, last = (n * len(road.nodes) // _count(road) for n in (number, number + 1))
    beat, own = road.nodes[first:last], int(_SHARE_BEFORE * (last - first))
    node = beat[own]
    leftward = np.array([-node["tangent_y"], node["tangent_x"]])
    line = np.column_stack([beat["x"], beat["y"]])
    side = int((line.mean(0) - line[own]) @ leftward > 0)  # the right, of a left bend
    place = line[own] + (1, -1)[side] * (node["edge"][side] + _BESIDE) * leftward

    numbers = np.arange(first, last)[::5, None]
    cars = road.survey(line[::5, :1], line[::5, 1:], numbers)
    shares = np.linspace(0.2, 1, 12)  # of the way from the car to the camera
    x, y = (cars[axis] + shares * (end - cars[axis]) for axis, end in zip("xy", place, strict=True))
    land = road.survey(x, y, np.rint(numbers + shares * (first + own - numbers)))["height"]
    seen = cars["height"] + 0.5
    needed = seen + (land + _OVER_CRESTS - seen) / shares
    return np.array([*place, max(land[0, -1] + _HEIGHT, needed.max())])


@functools.lru_cache(maxsize=8)
def _on_open_ground(road: Road, column: float, row: float) -> Numbers:
    x, y = _OPEN_CORNER + _OPEN_SQUARE * (np.array([column, row]) + 0.5)
    return np.array([x, y, road.survey(x, y)["height"] + 1.5 * _HEIGHT])
