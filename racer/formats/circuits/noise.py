"""Telling a survey's noise from a road's own bends and crests."""

import numpy as np
from numpy.typing import NDArray

_FEWEST_POINTS, _SPARSEST = 50, 30.0  # and m apart; any other line was drawn, not logged
_ALTERNATING = -0.3  # the correlation of one bend with the next; white noise gives -2/3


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
