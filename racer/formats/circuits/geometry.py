"""Lines of points: rows that begin with x, y and z."""

import numpy as np

from racer.common import Numbers
from racer.config.track import MOST_TRACK_POINTS

_STRAIGHT_ON = 0.8  # cosine of the turn from an end toward the other end
_STEEPEST_JOIN, _STEP = 0.2, 1.0  # and m more, between a loop's ends


def gaps(points: Numbers) -> Numbers:
    """Return the distance from each point to the next, round the loop."""
    return np.hypot(*(np.roll(points, -1, axis=0) - points)[:, :2].T)


def stations(points: Numbers) -> Numbers:
    """Return the distance of each point along the line."""
    return np.concatenate([[0], np.cumsum(gaps(points)[:-1])])


def directions(points: Numbers, reach: float) -> Numbers:
    """Return the unit vector of the way at each point, from `reach` [m] before it to as far on."""
    along = stations(points)
    ahead, behind = (
        np.column_stack([np.interp(along + far, along, axis) for axis in points.T[:2]])
        for far in (reach, -reach)
    )
    return (ahead - behind) / np.maximum(np.hypot(*(ahead - behind).T), 1e-9)[:, None]


def nearest_station(points: Numbers, place: Numbers) -> float:
    """Return how far along an open line a place lies, which may be before it or past it."""
    ways, lengths = np.diff(points[:, :2], axis=0), np.maximum(gaps(points)[:-1], 1e-9)
    along = ((place[:2] - points[:-1, :2]) * ways).sum(axis=1) / lengths
    held = along.clip(0, lengths)
    n = np.hypot(*(points[:-1, :2] + ways * (held / lengths)[:, None] - place[:2]).T).argmin()
    is_beyond = (n == 0 and along[n] < 0) or (n == len(ways) - 1 and along[n] > lengths[n])
    return float(stations(points)[n] + (along if is_beyond else held)[n])


def is_closed(points: Numbers, height_drift: float = 0.0) -> bool:
    """Say whether the last point leads to the first, as each of the others does to its next.

    A wider gap is only closed where both ends head straight across it.
    """
    lengths = gaps(points)
    gap, steps = lengths[-1], lengths[:-1]
    if len(points) < 3:
        return False
    rises = abs(np.diff(points[:, 2], append=points[0, 2])) if points.shape[1] > 2 else 0 * lengths
    if rises[-1] > max(_STEEPEST_JOIN * gap + _STEP + height_drift, 1.5 * rises[:-1].max()):
        return False
    ends = directions(points, max(0.1 * gap, 1))[[0, -1]]
    straight_on = (ends @ (points[0, :2] - points[-1, :2])).min() > _STRAIGHT_ON * gap
    widest = max(3 * steps.max(), 0.02 * steps.sum()) if straight_on else 0
    widest = max(widest, 2 * np.quantile(steps, 0.9), min(0.03 * steps.sum(), 25))
    return bool(gap <= widest and gap < 0.7 * steps.sum())


def leftward(centre: Numbers, closed: bool) -> Numbers:
    """Return the unit vector to the left of the way ahead, at each row of x and y."""
    if closed or len(centre) < 2:
        ahead = np.roll(centre, -1, axis=0) - np.roll(centre, 1, axis=0)
    else:
        ahead = np.gradient(centre, axis=0)
    return ahead[:, ::-1] * (-1, 1) / np.maximum(np.hypot(*ahead.T), 1e-9)[:, None]


def evened(points: Numbers, spacing: float, rounding: float, closed: bool = True) -> Numbers:
    """Return rows at even spacing [m], with corners rounded over a distance [m]."""
    points = np.vstack([points, points[:1]]) if closed else points
    along = stations(points)
    count = 4 * min(max(round(along[-1] / spacing), 8), MOST_TRACK_POINTS // 4 - 1)
    fine = np.linspace(0, along[-1], count + 1)
    chord = np.linspace(points[0], points[-1], count + 1).T
    period = np.array([np.interp(fine, along, column) for column in points.T]) - chord
    # An open line is continued by its own image, turned about its end, which so stays in place.
    period = period[:, :-1] if closed else np.hstack([period, -period[:, -2:0:-1]])
    # Twice a blur less the blur of that: it rounds corners without shrinking the bends.
    blur = np.exp(-0.5 * (np.fft.rfftfreq(period.shape[1], fine[1]) * 2 * np.pi * rounding) ** 2)
    rounded, kept = np.fft.irfft(np.fft.rfft(period) * blur * (2 - blur)), count + (not closed)
    return (rounded[:, :kept] + chord[:, :kept]).T[::4]


def between_edges(left: Numbers, right: Numbers) -> Numbers:
    """Return rows of x, y, z, width and bank [deg]. The width is negative if `left` is not so."""
    centre, across = (left + right) / 2, left - right
    width = (leftward(centre[:, :2], is_closed(centre)) * across[:, :2]).sum(axis=1)
    return np.column_stack([centre, width, np.degrees(np.arctan2(across[:, 2], width))])
