"""Finding one lap in a line that goes round more than once, or runs on past its start."""

from typing import NamedTuple

import numpy as np

from racer.common import Numbers
from racer.formats.circuits.geometry import directions, stations

_MOST_PROBES, _NEIGHBOURS, _MOST_TRIED = 100_000, 64, 200
_SAME_WAY = 0.85  # cosine between two passes; a crossing or a hairpin's other leg has less
_OTHER_LEVEL = 3.0  # m, as of a bridge
_LONGEST_SPUR = 500.0  # m
_USUAL_LAP = 0.04  # share by which a lap's length may differ from the median


class Lap(NamedTuple):
    start: float  # m along the line
    end: float
    is_one_of_many: bool


def at(points: Numbers, places: Numbers) -> Numbers:
    """Return rows at distances along a line."""
    along = stations(points)
    return np.column_stack([np.interp(places, along, column) for column in points.T])


def _returns(probes: Numbers, spacing: float, near: float) -> tuple[Numbers, Numbers]:
    """Return how far on [m] the line next passes each probe the same way, or NaN.

    Also how far it is from the nearest other pass, earlier or later, up to `near`.
    """
    from scipy.spatial import KDTree

    ways, own = directions(probes, near), np.arange(len(probes))[:, None]
    apart, found = KDTree(probes[:, :2]).query(
        probes[:, :2], _NEIGHBOURS, distance_upper_bound=near
    )
    found = np.where(np.isfinite(apart), found, own)
    passing = (abs(found - own) * spacing > 6 * near) & (
        abs(probes[found, 2] - probes[own, 2]) < _OTHER_LEVEL
    )
    passing &= (ways[found] * ways[:, None]).sum(axis=2) > _SAME_WAY
    later = np.where(passing & (found > own), found, np.inf)
    # Of the next pass's probes, the nearest comes first.
    pick = (later <= later.min(axis=1, keepdims=True) + 2 * near / spacing).argmax(axis=1)
    other = found[own[:, 0], pick]
    beyond = ((probes[:, :2] - probes[other, :2]) * ways[other]).sum(axis=1)
    length = (later[own[:, 0], pick] - own[:, 0]) * spacing + beyond
    length[~(own[:, 0] * spacing + length <= spacing * (len(probes) - 1))] = np.nan
    return length, np.where(passing, apart, near).min(axis=1)


def find_lap(points: Numbers, near: float, trust_heights: bool) -> Lap | None:
    """Return the lap that is most like the others, if the line comes within `near` [m] of itself.

    A short stretch in common, far from the line's ends, is a part of the course and no lap.
    """
    total = stations(points)[-1]
    count = min(round(2 * total / near), _MOST_PROBES) + 2
    places, spacing = np.linspace(0, total, count, retstep=True)
    probes = at(points[:, :3] * (1, 1, trust_heights), places)
    length, miss = _returns(probes, float(spacing), near)
    if not (known := np.isfinite(length)).any():
        return None
    usual = np.quantile(length[known], 0.5, method="nearest")
    starts = np.flatnonzero(abs(length - usual) < _USUAL_LAP * usual + 0.5 * near)
    overlap = spacing * len(starts)
    at_both_ends = places[starts[0]] < 2 * near and places[starts[-1]] + usual > total - 3 * near
    if overlap < 0.5 * usual and not at_both_ends and (usual < 0.6 * total or overlap < 4 * near):
        return None
    starts = starts[:: 1 + len(starts) // _MOST_TRIED]
    ends = np.minimum(starts + (length[starts] / spacing).round().astype(int), count - 1)
    strayed = np.cumsum(miss)
    # A lap through the pits strays from the others, and one that misses its start has a kink.
    unlike = (strayed[ends] - strayed[starts]) / (ends - starts) * (overlap > usual)
    kinks = np.hypot(*(at(points[:, :2], places[starts] + length[starts]) - probes[starts, :2]).T)
    best = starts[(unlike + 0.2 * kinks).round(2).argmin()]
    along = stations(points)
    start = along[along.searchsorted(places[best], "right") - 1]  # a point on a chord is a kink
    return Lap(start, start + length[best], bool(total > 1.5 * usual))


def find_round_trip(points: Numbers, near: float) -> Lap | None:
    """Return a loop without the way out to it and back, as from a car park."""
    total = stations(points)[-1]
    places = np.linspace(0, min(_LONGEST_SPUR, total / 8), 300)
    out, back = at(points[:, :2], places), at(points[:, :2], total - places)
    meeting = np.hypot(*(out[:, None] - back).transpose(2, 0, 1)) < near / 3
    spur = np.where(meeting, np.add.outer(places, places), 0)
    first, last = np.unravel_index(spur.argmax(), spur.shape)
    return Lap(places[first], total - places[last], False) if spur.max() > 4 * near else None


def cut_lap(points: Numbers, lap: Lap, near: float) -> Numbers:
    """Return its points. The last stretch is bent, and the heights tilted, to meet the start."""
    along = stations(points)
    first, last = at(points, np.array([lap.start, lap.end]))
    margin = 0.3 * min(float(np.median(np.diff(along))), near)
    inside = (lap.start + margin < along) & (along < lap.end - margin)
    rows, left = points[inside], (lap.end - along[inside])[:, None]
    bend = np.clip(1 - left / min(20 * near, (lap.end - lap.start) / 3), 0, 1)
    rows[:, :2] += (first - last)[:2] * bend * bend * (3 - 2 * bend)
    rows[:, 2:3] += (first - last)[2] * (1 - left / (lap.end - lap.start))
    return np.vstack([first, rows])
