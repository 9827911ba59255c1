"""The land round a circuit: one continuous height field that meets the road's verges."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import KDTree

from racer.common import Numbers
from racer.physics.road import CELL

_MARGIN = 480.0  # m of land beyond the circuit; past it the ground is level
_FINEST_CELL = 4.0  # m
_MOST_CELLS = 700  # along one side
_HILLS_FROM, _HILLS_BY = 25.0, 260.0  # m from the road
_HILL_WAVELENGTHS = (610, 430, 310, 220, 150, 95)  # m
_NEAR_ROAD, _FAR_STRIDE = 60.0, 20  # m; nodes
_BELOW_ROAD = 0.25  # m, so that the road stands proud of the land


def shape_terrain(
    nodes: NDArray[np.void], hills: float, paved: bool
) -> tuple[NDArray[np.void], Numbers]:
    """Return CELL records by [y, x], and (x, y, cell size) of the first cell."""
    centres = np.column_stack([nodes["x"], nodes["y"]])
    corner, far_corner = centres.min(0) - _MARGIN, centres.max(0) + _MARGIN
    size = max(_FINEST_CELL, (far_corner - corner).max() / _MOST_CELLS)
    columns, rows = np.ceil((far_corner - corner) / size).astype(int) + 1
    x, y = np.meshgrid(corner[0] + size * np.arange(columns), corner[1] + size * np.arange(rows))
    # Far from the road the exact node hardly matters, and finding it is slow.
    places, tree = np.stack([x, y], -1), KDTree(centres)
    distance, nearest = tree.query(places, distance_upper_bound=_NEAR_ROAD)
    far = np.isinf(distance)
    distance[far], coarse = KDTree(centres[::_FAR_STRIDE]).query(places[far], eps=0.01)
    nearest[far] = _FAR_STRIDE * coarse

    level = nodes["z"].mean()
    height = _spread_road(nodes, level, corner, size, x.shape) - (0 if paved else _BELOW_ROAD)
    height += hills * _rise((distance - _HILLS_FROM) / (_HILLS_BY - _HILLS_FROM)) * _rolling(x, y)
    inset = np.minimum.reduce([x - corner[0], far_corner[0] - x, y - corner[1], far_corner[1] - y])
    cells = np.zeros(x.shape, CELL)
    cells["height"] = level + height * _rise((inset - 3 * size) / (0.4 * _MARGIN))
    cells["height"] = np.round(cells["height"] * 1024) / 1024  # short numbers pack well
    cells["node"] = nearest
    return cells, np.array([*corner, size])


def _rise(share: Numbers) -> Numbers:
    held = share.clip(0, 1)
    return held * held * (3 - 2 * held)


def _rolling(x: Numbers, y: Numbers) -> Numbers:
    """Return hills of about 0 to 1."""
    height = np.zeros_like(x)
    for n, wavelength in enumerate(_HILL_WAVELENGTHS):
        heading = 2.4 * n + 0.5  # steps of the golden angle never line up
        along = x * np.cos(heading) + y * np.sin(heading)
        height += wavelength * np.sin(2 * np.pi * along / wavelength + 1.7 * n)
    return 0.5 + 0.8 * height / sum(_HILL_WAVELENGTHS)


def _spread_road(
    nodes: NDArray[np.void], level: float, corner: Numbers, size: float, shape: tuple[int, ...]
) -> Numbers:
    """Blur the heights of the road's edges outward, at scales that widen with distance."""
    heights, weights = np.zeros(shape), np.zeros(shape)
    for left in (nodes["edge"][:, 0] + 2, -nodes["edge"][:, 1] - 2):
        column = (nodes["x"] - left * nodes["tangent_y"] - corner[0]) / size
        row = (nodes["y"] + left * nodes["tangent_x"] - corner[1]) / size
        place = row.round().astype(int), column.round().astype(int)
        np.add.at(heights, place, nodes["z"] + left * nodes["bank"] - level)
        np.add.at(weights, place, 1)
    if not heights.any():  # a level road, as most centre lines are
        return heights
    total, total_weight = np.zeros(shape), np.full(shape, 1e-7)
    for radius in (1.5, 3, 6, 12, 24, 48):  # cells
        total += ndimage.gaussian_filter(heights, radius, mode="constant") / radius**2
        total_weight += ndimage.gaussian_filter(weights, radius, mode="constant") / radius**2
    return total / total_weight
