"""An OpenCRG surface as kernel tables, with a smooth circuit under it for laps, land and driver."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.interpolate import make_interp_spline

from racer.common import Numbers
from racer.config.errors import InputError
from racer.config.track import Circuit, RoadSurface
from racer.formats.crg import Crg, read_grip, read_heights
from racer.physics.road import SECTION
from racer.roads.rough import rough_road

_POINT_SPACING = 2.0  # m between the circuit's points, unless the sections are further apart
_LEAST_WIDTH = 2.5  # m
_REACH = 0.3  # m
_SAME_PLACE = 1e-4  # m


class Measured(NamedTuple):
    sections: NDArray[np.void]
    offsets: Numbers
    grid: Numbers
    scalars: dict[str, float]  # by ROAD's names
    circuit: Circuit
    places: Numbers | None  # where each point of the circuit's line lies in `sections`


def measure(surface: RoadSurface) -> Measured:
    crg = rough_road(surface.roughness) if surface.roughness else read_heights(Path(surface.crg))
    cos, sin = math.cos(surface.heading), math.sin(surface.heading)
    line = crg.line @ np.array([[cos, sin], [-sin, cos]]) + surface.position[:2]
    # A section's normal halves the angle between the two chords that meet there.
    sections = np.column_stack([line, np.gradient(line, axis=0)])
    offsets, grid = crg.offsets, crg.values[None] + surface.position[2]
    if surface.crg_friction:
        sections, offsets, grid = _with_grip(crg, sections, grid[0], Path(surface.crg_friction))
    sections[:, 2:] /= np.hypot(*sections[:, 2:].T)[:, None]
    if crg.closed and math.dist(sections[0, :2], sections[-1, :2]) < _SAME_PLACE:
        sections, grid = sections[:-1], grid[:, :-1]
    scalars = {
        "grip_layer": len(grid) - 1,
        "tallest_step": _tallest_step(sections, offsets, grid[0]),
    }
    circuit, places = _circuit_under(sections, offsets, grid[0], crg.closed)
    records = np.ascontiguousarray(sections).view(SECTION)[:, 0]
    return Measured(records, offsets, np.ascontiguousarray(grid), scalars, circuit, places)


def _between(knots: Numbers, values: Numbers, wanted: Numbers, axis: int = 0) -> Numbers:
    return make_interp_spline(knots, values, 1, axis=axis)(wanted.clip(knots[0], knots[-1]))


def _with_grip(
    crg: Crg, sections: Numbers, heights: Numbers, path: Path
) -> tuple[Numbers, Numbers, Numbers]:
    """Put heights and grip on one grid, which keeps the detail of both."""
    grip = read_grip(path)
    parts = math.ceil(crg.along[1] / grip.along[1] - 1e-6)
    inside = (crg.offsets[0] < grip.offsets) & (grip.offsets < crg.offsets[-1])
    offsets = np.unique(np.concatenate([crg.offsets, grip.offsets[inside]]).round(9))
    if parts * len(crg.along) * len(offsets) > 2 * (heights.size + grip.values.size) + 1e7:
        raise InputError(f"{path}: its grid is too unlike that of the heights")
    along = np.linspace(0, crg.along[-1], parts * (len(crg.along) - 1) + 1)
    layers = [
        _between(layer.offsets, _between(layer.along, values, along), offsets, axis=1)
        for layer, values in ((crg, heights), (grip, grip.values))
    ]
    return _between(crg.along, sections, along), offsets, np.array(layers)


def _tallest_step(sections: Numbers, offsets: Numbers, heights: Numbers) -> float:
    """Return the most [m] by which the road rises within a tire's reach: it bounds the search."""
    spacings = math.dist(sections[0, :2], sections[1, :2]), np.diff(offsets).min()
    size = [
        min(2 * math.ceil(_REACH / s) + 1, n) for s, n in zip(spacings, heights.shape, strict=True)
    ]
    return float((ndimage.maximum_filter(heights, size, mode="nearest") - heights).max())


def _circuit_under(
    sections: Numbers, offsets: Numbers, heights: Numbers, closed: bool
) -> tuple[Circuit, Numbers]:
    index = np.arange(len(sections), dtype=float)
    spacing = math.dist(sections[0, :2], sections[1, :2])
    count = max(4, min(len(index), round(spacing * len(index) / _POINT_SPACING)))
    places = np.linspace(0, index[-1], count)
    if closed and math.dist(sections[0, :2], sections[-1, :2]) < 0.5 * spacing * places[1]:
        places = places[:-1]
    window = max(1, min(len(index), round(2 * _POINT_SPACING / spacing)))
    right, left = ndimage.uniform_filter1d(heights[:, [0, -1]], window, axis=0, mode="nearest").T
    width, middle = offsets[-1] - offsets[0], (offsets[0] + offsets[-1]) / 2
    x, y, tangent_x, tangent_y = sections.T
    bank = np.degrees(np.arctan((left - right) / width)).clip(-40, 40)
    columns = x - middle * tangent_y, y + middle * tangent_x, (left + right) / 2
    rows = np.column_stack([*columns, np.full(len(x), max(width, _LEAST_WIDTH)), bank])
    points = tuple(map(tuple, _between(index, rows, places).tolist()))
    circuit = Circuit(points=points, closed=closed, kerb_radius=0, barrier=0, hills=12)
    return circuit, np.append(places, len(index)) if closed else places
