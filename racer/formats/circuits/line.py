"""From a surveyed line of points to the keys of our track files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.config.document import Document
from racer.config.errors import InputError
from racer.config.track import LONGEST_TRACK, MOST_TRACK_POINTS, Track
from racer.formats.circuits.noise import is_noisy
from racer.formats.conversion import Conversion

Numbers = NDArray[np.float64]

USUAL_WIDTH = 12.0  # m
_UNEVEN = 3.0  # the longest gap over the median, past which a spline would overshoot
_NOISY = 0.2  # a median gap under this many widths shows the survey's noise as bends
_LEVELLING = 40.0  # m


def gaps(points: Numbers) -> Numbers:
    """Return the distance from each point to the next, round the loop."""
    return np.hypot(*(np.roll(points, -1, axis=0) - points)[:, :2].T)


def is_closed(points: Numbers) -> bool:
    """Say whether the ends are near enough for the line to be a loop."""
    lengths = gaps(points)
    return len(points) < 2 or lengths[-1] <= max(3 * lengths[:-1].max(), 0.05 * lengths.sum())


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
    stations = np.concatenate([[0], np.cumsum(gaps(points)[:-1])])
    count = 4 * min(max(round(stations[-1] / spacing), 8), MOST_TRACK_POINTS // 4 - 1)
    fine = np.linspace(0, stations[-1], count + 1)
    chord = np.linspace(points[0], points[-1], count + 1).T
    period = np.array([np.interp(fine, stations, column) for column in points.T]) - chord
    # An open line is continued by its own image, turned about its end, which so stays in place.
    period = period[:, :-1] if closed else np.hstack([period, -period[:, -2:0:-1]])
    # Twice a blur less the blur of that: it rounds corners without shrinking the bends.
    blur = np.exp(-0.5 * (np.fft.rfftfreq(period.shape[1], fine[1]) * 2 * np.pi * rounding) ** 2)
    rounded, kept = np.fft.irfft(np.fft.rfft(period) * blur * (2 - blur)), count + (not closed)
    return (rounded[:, :kept] + chord[:, :kept]).T[::4]


def _without_noise(points: Numbers, width: float, closed: bool, assumed: list[str]) -> Numbers:
    """Smooth a GPS log, or heights in whole metres from a map, which no car could follow."""
    apart = gaps(points)[:-1]
    wavers, rough = is_noisy(points[:, :2], apart, 200), is_noisy(points[:, 2:3], apart, 500)
    if not (wavers or rough):
        return points
    smooth = evened(points, 0.4 * width, (0.8 if wavers else 0.2) * width, closed)
    if wavers:
        assumed.append(f"The line zigzags, so it is rounded over {0.8 * width:.2g} m")
    if rough:
        smooth[:, 2] = evened(points, 0.4 * width, _LEVELLING, closed)[:, 2]
        assumed.append(f"The heights are noisy, so they are smoothed over {_LEVELLING:g} m")
    return smooth


def checked_line(path: Path, points: Numbers, assumed: list[str]) -> Numbers:
    """Check rows of x, y, z, width and bank, and even them out if a spline needs it."""
    if len(points) > MOST_TRACK_POINTS:
        raise InputError(f"{path}: a track may have at most {MOST_TRACK_POINTS:,} points")
    if abs(points).max(initial=0) > 1e8:
        raise InputError(f"{path}: holds a coordinate beyond any on Earth")
    points = points[gaps(points) > 0.01]
    if len(points) < 4:
        raise InputError(f"{path}: a circuit needs at least 4 points, over 1 cm apart")
    closed, width = is_closed(points), float(np.median(points[:, 3]))
    lengths = gaps(points) if closed else gaps(points)[:-1]
    if lengths.sum() > LONGEST_TRACK:
        raise InputError(f"{path}: a track may be at most {LONGEST_TRACK // 1000} km long")
    ways = np.diff(points[:, :2], axis=0)
    doubling_back = (ways[1:] * ways[:-1]).sum(axis=1) < 0
    if len(points) > 20 and lengths[: len(ways) - 1][doubling_back].sum() > 0.3 * lengths.sum():
        raise InputError(
            f"{path}: its points do not follow one another along a road. "
            "Put them in order or, if they are cones, add a column `color`"
        )
    points = _without_noise(points, width, closed, assumed)
    lengths = gaps(points) if closed else gaps(points)[:-1]
    if lengths.max() > _UNEVEN * np.median(lengths):
        rounding = 0.5 * width
    elif np.median(lengths) < _NOISY * width:
        rounding = 0.2 * width
    else:
        return points
    assumed.append(f"The points are uneven or dense, so the line is rounded over {rounding:.2g} m")
    return evened(points, 0.4 * width, rounding, closed)


def as_track(
    path: Path,
    name: str,
    points: Numbers,
    ignored: Sequence[str],
    assumed: Sequence[str],
    doubts: Sequence[str] = (),
    cones: Mapping[str, Numbers] | None = None,
    **circuit: Any,
) -> Conversion:
    """Return the conversion. Map coordinates, far from zero, are moved to start there."""
    origin = points[0, :2] * (abs(points[0, :2]).max() > 1e4)
    points = points - (*origin, 0, 0, 0)
    if not circuit.setdefault("closed", bool(is_closed(points))):
        apart = gaps(points)[-1]
        doubts = [*doubts, f"{path}: its ends are {apart:.0f} m apart, so it is taken as a stage"]
    values = {"name": name, "circuit": circuit | {"points": points.round(3).tolist()}}
    values |= {key: (places - origin).round(3).tolist() for key, places in (cones or {}).items()}
    return Conversion("track", Track, Document(values, str(path)), [path], ignored, assumed, doubts)
