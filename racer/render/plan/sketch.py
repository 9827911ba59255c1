"""A whole track in a few strokes, for the minimap. Places are x + iy [m]."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.render.overlays import style
from racer.render.overlays.style import Colour
from racer.render.shapes.props import CONE_ORANGE
from racer.roads.road import Road

Places = NDArray[Any]

_MOST_POINTS = 500
_LEAST_SIZE = 20.0  # m


class Sketch(NamedTuple):
    centre: complex
    size: complex
    areas: Sequence[tuple[Colour, Places]]
    lines: Sequence[tuple[Colour, Places, float]]  # with a width in pixels
    dots: Sequence[tuple[Colour, Places]]
    gates: Sequence[tuple[Colour, complex, float]]  # lines across the road, with its heading


@functools.lru_cache(maxsize=2)
def sketch_of(road: Road) -> Sketch | None:
    """Return None for a road with nothing on it."""
    areas: list[tuple[Colour, Places]] = []
    lines, dots, gates = [], [], []
    if len(road.nodes):
        line = (road.nodes["x"] + 1j * road.nodes["y"])[:: 1 + len(road.nodes) // _MOST_POINTS]
        lines.append((style.MUTED, np.append(line, line[0]), 2.5))
        for colour, station in zip(
            (style.RULE, style.RULE, style.TEXT), road.table["sector_end"][0], strict=True
        ):
            pose = road.pose_at(station)
            gates.append((colour, complex(pose.x, pose.y), pose.yaw))
    if len(road.cones):
        dots.append((CONE_ORANGE, road.cones["x"] + 1j * road.cones["y"]))
    parts = [part[1] for part in (*areas, *lines, *dots)]
    if not parts:
        return None
    places = np.concatenate([*parts, [complex(*road.start[:2])]])
    low, high = (complex(end(places.real), end(places.imag)) for end in (np.min, np.max))
    size = complex(max((high - low).real, _LEAST_SIZE), max((high - low).imag, _LEAST_SIZE))
    return Sketch((low + high) / 2, size, areas, lines, dots, gates)
