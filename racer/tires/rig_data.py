"""What a rig's rows tell besides the force curves: the warm-up, and the vertical spring."""

from typing import NamedTuple

import numpy as np

from racer.common import Numbers
from racer.tires.samples import PURE_ALPHA, PURE_KAPPA, Samples

_BINS, _BLOCKS = 40, 12  # across the slips; along the opening sweeps
_COLD = 0.025  # share by which a warm-up's forces differ from those of the warm tire
_FEWEST_ROWS = 20


def warm_up_rows(samples: Samples) -> int:
    """Return how many rows at the start were taken before the tire's grip had settled.

    A run opens with sweeps at one load, camber and pressure. They are held against a later visit
    to that condition, or else against their own last third.
    """
    first = samples[np.arange(min(_FEWEST_ROWS, len(samples)))]
    alike = abs(samples.fz / np.median(first.fz) - 1) < 0.1
    alike &= abs(samples.gamma - np.median(first.gamma)) < 0.005
    alike &= abs(samples.pressure - np.median(first.pressure)) <= 0.08 * samples.pressure
    elsewhere = np.convolve(~alike, np.ones(5), "same") >= 4  # not just the load's ripple
    end = int(np.append(elsewhere, True).argmax())
    row = np.arange(len(samples))
    cold = 0
    for force, slip, other, still in (
        ("fy", samples.alpha, samples.kappa, PURE_KAPPA),
        ("fx", samples.kappa, samples.alpha, PURE_ALPHA),
    ):
        usable = (
            alike & samples.slipping(force) & (abs(other - np.median(other[: end + 1])) <= still)
        )
        later = usable & (row >= end)
        since = end if later.sum() >= _FEWEST_ROWS else 2 * end // 3
        usage = getattr(samples, force) / samples.fz
        opening, warm = usable & (row < since), usable & (row >= since)
        if min(opening.sum(), warm.sum()) >= _FEWEST_ROWS:
            expected = _curve(slip[warm], usage[warm], slip[opening])
            cold = max(cold, _last_differing(row[opening], usage[opening], expected, since))
    return cold


def _curve(slips: Numbers, usage: Numbers, at: Numbers) -> Numbers:
    """Return the mean curve at other slips; NaN outside it, and on its steep part."""
    bins = np.array_split(slips.argsort(), min(_BINS, len(slips) // 2))
    x, y = (np.array([values[rows].mean() for rows in bins]) for values in (slips, usage))
    found = np.interp(at, x, y, np.nan, np.nan)
    return np.where(abs(found) > 0.55 * abs(y).max(), found, np.nan)


def _last_differing(rows: np.ndarray, usage: Numbers, expected: Numbers, end: int) -> int:
    """Return the row after the opening blocks whose forces are not the warm tire's."""
    known = np.flatnonzero(np.isfinite(expected))
    if len(known) < _FEWEST_ROWS:
        return 0
    for block in np.array_split(known, min(_BLOCKS, len(known) // _FEWEST_ROWS)):
        if abs(np.median(usage[block] / expected[block]) - 1) < _COLD:
            return int(rows[block[0]]) if block[0] != known[0] else 0
    return end


class VerticalSpring(NamedTuple):
    radius: float  # m, unloaded
    stiffness: float  # N/m


def vertical_spring(samples: Samples, loaded_radius: Numbers) -> VerticalSpring | None:
    """Fit a line to the loaded radius against load, at the least camber and slip that there is."""
    rows = np.isfinite(loaded_radius) & (loaded_radius > 0)
    for distance, near in (
        (abs(samples.pressure - np.median(samples.pressure)), 0.08 * np.median(samples.pressure)),
        (abs(samples.gamma), 0.005),
        (abs(samples.alpha), 0.03),
        (abs(samples.kappa), 0.03),
    ):
        rows &= distance <= distance[rows].min(initial=np.inf) + near
    loads = samples.fz[rows]
    if len(loads) < 4 or np.ptp(loads) < 0.3 * loads.max():
        return None
    slope, radius = np.polyfit(loads, loaded_radius[rows], 1)
    squash = -slope * loads.max() / radius
    return VerticalSpring(float(radius), float(-1 / slope)) if 0.003 < squash < 0.4 else None
