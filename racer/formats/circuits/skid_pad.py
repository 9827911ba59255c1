"""Formula Student's skid pad: two circles that touch, driven twice to the right, twice to the left.

The second lap of each is timed, and the result is their mean.
"""

import math

import numpy as np

from racer.common import Numbers
from racer.formats.circuits.draft import Draft
from racer.formats.circuits.geometry import stations

_ON_RING, _LEAST_ON_RINGS = 0.12, 0.85  # of the lane's width; of the cones
_FEWEST_CONES, _PER_LAP = 24, 48
_ENTRY = 15.0  # m from the car to where the circles touch, unless the map says


def _shape(cones: Numbers) -> tuple[Numbers, float, float, float] | None:
    """Return where two circular lanes touch, the heading between them, their radius and width."""
    from scipy.optimize import least_squares

    def off_centre_line(guess: Numbers) -> Numbers:
        x, y, heading, radius = guess[:4]
        side = radius * np.array([-math.sin(heading), math.cos(heading)])
        apart = [np.hypot(*(cones - (x, y) - way * side).T) - radius for way in (1, -1)]
        return abs(np.minimum(*apart))

    middle = cones.mean(axis=0)
    long, short = np.linalg.svd(cones - middle, full_matrices=False)[2]
    size = np.ptp(cones @ long)
    if not 10 < size < 200 or not 0.4 < np.ptp(cones @ short) / size < 0.7:
        return None
    first = [*middle, math.atan2(short[1], short[0]), 0.23 * size, 0.075 * size]
    fit = least_squares(lambda g: off_centre_line(g) - g[4] / 2, first, loss="cauchy", f_scale=0.2)
    x, y, heading, radius, width = fit.x
    if not 1.5 < width < radius or np.mean(abs(fit.fun) < _ON_RING * width) < _LEAST_ON_RINGS:
        return None
    return np.array([x, y]), heading, radius, width


def skid_pad(draft: Draft, cones: Numbers, is_blue: Numbers, car: Numbers) -> Numbers | None:
    """Return the points of the whole run, if the cones are a skid pad. `car` has a row or none."""
    if len(cones) < _FEWEST_CONES or not (shape := _shape(cones)):
        return None
    middle, heading, radius, width = shape
    ahead = np.array([math.cos(heading), math.sin(heading)])
    left = np.array([-ahead[1], ahead[0]])
    if len(car) and abs((car[0] - middle) @ ahead) > 1:
        entry = float((middle - car[0]) @ ahead)
    else:
        ring = np.hypot(*(cones - middle - radius * left).T) < radius
        entry = _ENTRY if is_blue[ring].sum() >= ring.sum() / 2 else -_ENTRY
        draft.assume(f"The car starts {_ENTRY:g} m before the circles, with blue on its left")
    ahead, left, entry = math.copysign(1, entry) * ahead, math.copysign(1, entry) * left, abs(entry)

    turn = np.arange(2 * _PER_LAP) * math.tau / _PER_LAP
    circle = radius * np.column_stack([np.sin(turn), 1 - np.cos(turn)])
    lead = np.column_stack([np.arange(1, 9) * radius * turn[1], np.zeros(8)])
    way = np.vstack([-lead[::-1], circle * (1, -1), circle, [(0, 0)], lead])
    points = np.column_stack([middle + way @ [ahead, left], np.tile((0, width, 0), (len(way), 1))])
    timed = stations(points)[[len(lead) + _PER_LAP, len(lead) + 4 * _PER_LAP]]
    draft.circuit |= {
        "closed": False,
        "timing": "skid_pad",
        "timed": timed.round(3).tolist(),
        "sectors": [1 / 3, 2 / 3],
        "start": round(float(min(entry, 200) + math.tau * radius), 3),
    }
    draft.assume(
        f"It is a skid pad of {radius:.3g} m radius: twice round to the right, then twice to the "
        "left. Its time is the mean of the two second laps, which are sectors 1 and 3"
    )
    return points
