"""A spline as cubic pieces."""

import numpy as np

from racer.common import Numbers
from racer.config.multibody.elements import Spline


def _akima_slopes(x: Numbers, y: Numbers) -> Numbers:
    secants = np.pad(np.diff(y) / np.diff(x), 2, "edge")
    jumps = abs(np.diff(secants))
    before, after = jumps[:-2], jumps[2:]
    share = np.divide(before, before + after, np.full_like(x, 0.5), where=before + after > 0)
    return (1 - share) * secants[1:-2] + share * secants[2:-1]


def _clamped_slopes(x: Numbers, y: Numbers) -> Numbers:
    from scipy.interpolate import CubicSpline

    return CubicSpline(x, y, bc_type="clamped")(x, 1)


def pieces(spline: Spline) -> Numbers:
    """Return a row for each knot: its x, and the coefficients of a cubic in the distance past it.

    The first piece also serves before the first knot. The last is straight, or a parabola for zcc.
    """
    x, y = np.array(spline.x), np.array(spline.y)
    with np.errstate(all="ignore"):  # knots all but on top of each other fail later, by name
        slopes = (_akima_slopes if spline.type == "akima" else _clamped_slopes)(x, y)
        width = np.diff(x)
        secants = np.diff(y) / width
        squares = (3 * secants - 2 * slopes[:-1] - slopes[1:]) / width
        cubes = (slopes[:-1] + slopes[1:] - 2 * secants) / width**2
        bend = squares[-1] + 3 * cubes[-1] * width[-1] if spline.type == "zcc" else 0
    return np.column_stack([x, y, slopes, np.append(squares, bend), np.append(cubes, 0)])
