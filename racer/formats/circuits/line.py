"""From a surveyed or logged line of points to the track that its owner meant."""

import numpy as np

from racer.common import Numbers
from racer.config.track import LONGEST_TRACK, MOST_TRACK_POINTS
from racer.formats.circuits.draft import Draft
from racer.formats.circuits.geometry import (
    directions,
    evened,
    gaps,
    is_closed,
    stations,
)
from racer.formats.circuits.laps import at, cut_lap, find_lap, find_round_trip
from racer.formats.circuits.noise import is_logged, is_noisy, without_jumps, without_stops
from racer.formats.conversion import Conversion

USUAL_WIDTH = 12.0  # m
_UNEVEN = 3.0  # the longest gap over the median, past which a spline would overshoot
_NOISY = 0.2  # a median gap under this many widths shows the survey's noise as bends
_LEVELLING = 40.0  # m
_GPS_ERROR, _GPS_DRIFT = 12.0, 15.0  # m between two passes: across, and in height
_GENTLEST_WAVES = 3000.0  # m, as the RMS radius of crests and dips
_STEEPEST = 0.3  # a logged road that is steeper over _LEVELLING has false heights
# A track for model cars is under this length [m], and narrow or tight [m]; or it is very short.
_MODEL_LENGTH, _MODEL_WIDTH, _MODEL_RADIUS, _TINY = 700.0, 2.9, 5.0, 200.0


def line_as_track(
    draft: Draft, points: Numbers, on_globe: bool = False, start: Numbers | None = None
) -> Conversion:
    """Take rows of x, y, z, width and bank. A NaN in z or width is filled in.

    `start` is a place by a loop's start line, which is otherwise by the first point.
    """
    if len(points) > MOST_TRACK_POINTS:
        raise draft.error(f"a track may have at most {MOST_TRACK_POINTS:,} points")
    has_width, points = not np.isnan(points[:, 3]).all(), _filled(draft, points)
    if abs(points).max(initial=0) > 1e8:
        raise draft.error("holds a coordinate beyond any on Earth")
    first = points[:1].copy()
    points = _distinct(draft, points)
    if on_globe:
        points = _distinct(draft, without_jumps(without_stops(points), draft))
    _refuse_disorder(draft, points)
    width = float(np.median(points[:, 3]))
    near = max(width / 2, _GPS_ERROR * on_globe)
    near = min(near, stations(points)[-1] / 100, np.ptp(points[:, :2], axis=0).max() / 25)
    closed = is_closed(points, _GPS_DRIFT * on_globe)
    is_whole = closed and _leads_on(points)
    lap = find_lap(points, near, not on_globe)
    if lap and is_whole and not lap.is_one_of_many:
        lap = None
    if lap := lap or (find_round_trip(points, near) if on_globe else None):
        total, closed = stations(points)[-1], True
        points = _distinct(draft, cut_lap(points, lap, near))
        what = "One lap is taken" if lap.is_one_of_many else "The overlap is trimmed"
        draft.assume(f"{what}: {gaps(points).sum():.0f} m of the {total:.0f} m that it holds")
        start = first[0] if start is None else start
    elif closed:
        points = _distinct(draft, _without_overrun(points))
    if not closed:
        _say_why_open(draft, points)
    elif start is not None:
        points = np.roll(points, -np.hypot(*(points[:, :2] - start[:2]).T).argmin(), axis=0)
    if gaps(points)[: None if closed else -1].sum() > LONGEST_TRACK:
        raise draft.error(f"a track may be at most {LONGEST_TRACK // 1000} km long")
    if not on_globe and _is_model(draft, points, has_width) and not has_width:
        width /= 10
    draft.circuit["closed"] = closed
    points = _smooth(draft, points, width, closed, on_globe)
    return draft.finished(_with_true_heights(draft, points) if on_globe else points)


def _filled(draft: Draft, points: Numbers) -> Numbers:
    if np.isnan(points[:, 3]).all():
        draft.circuit["width"] = USUAL_WIDTH
        draft.assume(f"The road is {USUAL_WIDTH:g} m wide (track.circuit.width)", "width")
    if np.isnan(points[:, 2]).all():
        draft.assume("The road is level")
    rows, points = np.arange(len(points)), points.copy()
    for values, usual in zip(points.T[2:], (0, USUAL_WIDTH, 0), strict=True):
        known = ~np.isnan(values)
        values[:] = np.interp(rows, rows[known], values[known]) if known.any() else usual
    return points


def _distinct(draft: Draft, points: Numbers) -> Numbers:
    moved = gaps(points) > 0.01
    if not moved.any() or len(points := points[moved]) < 4:
        raise draft.error("a circuit needs at least 4 points, over 1 cm apart")
    return points


def _refuse_disorder(draft: Draft, points: Numbers) -> None:
    ways, lengths = np.diff(points[:, :2], axis=0), gaps(points)[:-1]
    doubling_back = (ways[1:] * ways[:-1]).sum(axis=1) < 0
    if len(points) > 20 and lengths[:-1][doubling_back].sum() > 0.3 * lengths.sum():
        raise draft.error(
            "its points do not follow one another along a road. "
            "Put them in order or, if they are cones, add a column `color`"
        )


def _leads_on(points: Numbers) -> bool:
    """Say whether the way from the last point to the first is onward for either of them."""
    ends = np.array([points[1] - points[0], points[-1] - points[-2]])[:, :2]
    return bool((ends @ (points[0] - points[-1])[:2]).max() >= 0)


def _without_overrun(points: Numbers) -> Numbers:
    """Drop the last few points of a loop, if they lie past its first."""
    for count in range(len(points), max(len(points) * 9 // 10, 4) - 1, -1):
        if _leads_on(points[:count]):
            return points[:count]
    return points


def _say_why_open(draft: Draft, points: Numbers) -> None:
    rise = abs(points[-1, 2] - points[0, 2])
    apart = f"{gaps(points)[-1]:.0f} m apart" + f" and differ by {rise:.0f} m in height" * bool(
        rise > 10
    )
    draft.doubt(
        f"holds no whole lap: its ends are {apart}, so it is taken as a stage of "
        f"{stations(points)[-1]:.0f} m. To join them, --set track.circuit.closed=true",
        "closed",
    )


def _is_model(draft: Draft, points: Numbers, has_width: bool) -> bool:
    length, width = gaps(points).sum(), np.median(points[:, 3])
    if length > _MODEL_LENGTH:
        return False
    ways = directions(points, 1.0)
    bends = np.hypot(*np.diff(ways, axis=0).T) / gaps(points)[:-1]
    is_tight = length < _TINY or np.quantile(bends, 0.95) * _MODEL_RADIUS > 1
    if is_model := bool(width < _MODEL_WIDTH if has_width else is_tight):
        size = f"{width:.2g} m wide and " * has_width + f"{length:.0f} m long"
        draft.doubt(
            f"is {size}, so it looks like a model. Enlarge it with --set track.circuit.scale=10, "
            "or import --scale"
            + ". If it is of full size, set track.circuit.width"
            * (not has_width),
            "scale" if has_width else "scale width",
        )
    return is_model


def _smooth(draft: Draft, points: Numbers, width: float, closed: bool, on_globe: bool) -> Numbers:
    """Even the points out, if a spline needs it or no car could follow them."""
    apart = gaps(points)[:-1]
    wavers, rough = is_noisy(points[:, :2], apart, 200), is_noisy(points[:, 2:3], apart, 500)
    if on_globe:  # a receiver filters its heights, which then wave and do not zigzag
        heights = at(points, np.arange(0, stations(points)[-1], _LEVELLING / 4))[:, 2]
        bends = np.diff(heights, 2) / (_LEVELLING / 4) ** 2
        rough |= len(bends) > 20 and is_logged(apart) and bends.std() * _GENTLEST_WAVES > 1
    if wavers or rough:
        heights = evened(points, 0.4 * width, _LEVELLING, closed)[:, 2]
        points = evened(points, 0.4 * width, (0.8 if wavers else 0.2) * width, closed)
    if wavers:
        draft.assume(f"The line zigzags, so it is rounded over {0.8 * width:.2g} m")
    if rough:
        points[:, 2] = heights
        draft.assume(f"The heights are noisy, so they are smoothed over {_LEVELLING:g} m")
    lengths = gaps(points) if closed else gaps(points)[:-1]
    if lengths.max() > _UNEVEN * np.median(lengths):
        rounding = 0.5 * width
    elif np.median(lengths) < _NOISY * width:
        rounding = 0.2 * width
    else:
        return points
    draft.assume(f"The points are uneven or dense, so the line is rounded over {rounding:.2g} m")
    return evened(points, 0.4 * width, rounding, closed)


def _with_true_heights(draft: Draft, points: Numbers) -> Numbers:
    """A phone's heights may jump by tens of metres, which no smoothing makes a road of."""
    places = np.arange(0, stations(points)[-1], _LEVELLING)
    heights = at(points, places)[:, 2]
    if (steepest := abs(np.diff(heights)).max(initial=0) / _LEVELLING) > _STEEPEST:
        draft.doubt(f"its heights climb by up to {steepest:.0%}, as no road does. It is laid level")
        points[:, 2] = 0
    return points
