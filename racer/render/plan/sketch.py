"""A whole track in a few strokes, for the minimap. Places are x + iy [m]."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from racer.config.track import Track
from racer.physics.vehicle.collision.cones import CONE_COLOURS
from racer.render.features import laid_features, to_world
from racer.render.overlays import style
from racer.render.plan.palette import CONCRETE, GROUNDS, RING, coated
from racer.render.plan.sheet import SQUARE, Colour, Places, mixed
from racer.render.shapes.props import CONE_PAINTS
from racer.render.surfaces import surfaces_of
from racer.roads.road import Road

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
    areas = [
        (coated(CONCRETE, laid["grip"]),
         to_world(laid, laid["length"] * (SQUARE.real + 1) / 2, laid["half_width"] * SQUARE.imag))
        for laid in laid_features(road)
    ]  # fmt: skip
    circle = np.exp(1j * np.linspace(0, 2 * np.pi, 49))
    lines: list[tuple[Colour, Places, float]] = [
        (RING, complex(x, y) + radius * circle, 1) for x, y, radius in road.track.rings
    ]
    gates = []
    if road.length:
        line = road.nodes["x"] + 1j * road.nodes["y"]
        line = np.append(line[:: 1 + len(line) // _MOST_POINTS], line[-road.is_open])
        gravel = surfaces_of(road)[0] == "gravel"
        lines.append(
            (mixed(GROUNDS["gravel"], style.TEXT, 0.3) if gravel else style.MUTED, line, 2.5)
        )
        for number, station in enumerate((0, *road.table["sector_end"][0])):
            x, y, yaw, _ = road.pose_at(station)
            gates.append((style.FAINT if number % 3 else style.TEXT, complex(x, y), yaw))
    cones = road.cones["x"] + 1j * road.cones["y"]
    dots = [
        (CONE_PAINTS[colour][0], cones[road.cones["colour"] == number])
        for number, colour in enumerate(CONE_COLOURS)
    ]
    places = np.concatenate([part[1] for part in (*areas, *lines, *dots)])
    if not len(places):
        return None
    return Sketch(*_bounds(np.append(places, complex(*road.start[:2]))), areas, lines, dots, gates)


def outline_of(track: Track) -> Sketch | None:
    """Return a rougher one, for which no circuit need be laid: its points, with corners cut."""
    if not track.circuit:
        return sketch_of(Road(track))
    line = np.array(track.circuit.line)[:, :2] @ (1, 1j)
    for _ in range(2):
        between = np.column_stack([3 * line[:-1] + line[1:], line[:-1] + 3 * line[1:]]) / 4
        line = np.concatenate([line[:1], between.ravel(), line[-1:]])
    line *= 1j if np.ptp(line.imag) > np.ptp(line.real) else 1  # to lie along the picture
    return Sketch(*_bounds(line), (), [(style.TEXT, line, 4)], (), ())


def _bounds(places: Places) -> tuple[complex, complex]:
    """Return their centre and their size."""
    low, high = (complex(end(places.real), end(places.imag)) for end in (np.min, np.max))
    size = complex(max((high - low).real, _LEAST_SIZE), max((high - low).imag, _LEAST_SIZE))
    return (low + high) / 2, size
