"""Telling a survey's noise from a road's own bends and crests."""

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.formats.circuits import geometry
from racer.formats.circuits.draft import Draft

_FEWEST_POINTS, _SPARSEST = 50, 30.0  # and m apart; any other line was drawn, not logged
_ALTERNATING = -0.3  # the correlation of one bend with the next; white noise gives -2/3
_WANDER, _LINGERING = 4.0, 8  # m that a receiver at rest drifts, and the fixes that show it
_JUMP = 15.0  # m


def is_noisy(values: NDArray[np.float64], gaps: NDArray[np.float64], tightest: float) -> bool:
    """Say whether columns [m] zigzag from row to row, at a radius under `tightest` [m].

    `gaps` are the distances from each row to the next. A road bends one way for many points.
    """
    if len(values) < _FEWEST_POINTS or np.median(gaps) > _SPARSEST:
        return False
    slopes = np.diff(values, axis=0) / gaps[:, None]
    bends = np.diff(slopes, axis=0)
    power = (bends**2).sum()
    sharp = np.sqrt(power / len(bends)) * tightest > np.median(gaps)
    return bool(sharp and (bends[1:] * bends[:-1]).sum() < _ALTERNATING * power)


def is_logged(gaps: Numbers) -> bool:
    """Say whether points are as many and as near as a receiver's, even at one fix a second."""
    return bool(len(gaps) >= _FEWEST_POINTS and np.median(gaps) < 2 * _SPARSEST)


def without_stops(points: Numbers) -> Numbers:
    """Return a log with one point for each place at which the receiver stood and wandered."""
    if len(points) <= 2 * _LINGERING:
        return points
    along, half = geometry.stations(points), _LINGERING // 2
    gone = np.hypot(*(points[_LINGERING:] - points[:-_LINGERING])[:, :2].T)
    astray = (gone < _WANDER) & (gone < 0.6 * (along[_LINGERING:] - along[:-_LINGERING]))
    still = np.convolve(np.pad(astray, half), np.ones(_LINGERING + 1), "same") > 0
    return points[~(still & np.append(False, still[:-1]))]


def without_jumps(points: Numbers, draft: Draft) -> Numbers:
    """Return a log without the single fixes that lie far out and back."""
    steps = geometry.gaps(points)[:-1]
    past = np.hypot(*(points[2:] - points[:-2])[:, :2].T)
    jumps = np.minimum(steps[1:], steps[:-1]) > np.maximum(2 * past, _JUMP)
    if not 0 < jumps.sum() <= 0.05 * len(points):
        return points
    draft.ignored.append(f"Fixes that jump out and back are not used: {jumps.sum()}")
    return points[~np.pad(jumps, 1)]
