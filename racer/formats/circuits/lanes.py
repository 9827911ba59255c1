"""The lane between blue cones on the left and yellow ones on the right, which are in no order."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from racer.common import Numbers
from racer.formats.circuits.geometry import evened, gaps, is_closed, leftward

Gate = tuple[int, int]  # a blue cone and a yellow one
_WIDEST_GATE = 2.5  # times the median distance from a cone to the other side
_LEAST_USED = 0.9  # of the blue and yellow cones; the rest are strays


def _neighbouring_gates(cones: Numbers, is_blue: Numbers) -> dict[Gate, list[Gate]]:
    """Return the gates that each one leads to, through the triangles across the track."""
    from scipy.spatial import Delaunay, KDTree, QhullError

    if min(is_blue.sum(), (is_blue == 0).sum()) < 3:
        return {}
    try:
        triangles = Delaunay(cones - cones[0]).simplices.tolist()
    except QhullError:  # they stand in one line
        return {}
    widest = _WIDEST_GATE * np.median(KDTree(cones[is_blue == 0]).query(cones[is_blue == 1])[0])
    neighbours = defaultdict(list)
    for corners in triangles:
        pairs = [(a, b) for a in corners for b in corners if is_blue[a] and not is_blue[b]]
        if pairs and all(np.hypot(*(cones[a] - cones[b])) < widest for a, b in pairs):
            neighbours[pairs[0]].append(pairs[1])
            neighbours[pairs[1]].append(pairs[0])
    return neighbours


def _longest_lane(neighbours: dict[Gate, list[Gate]]) -> list[Gate]:
    lanes, seen = [], set()
    for first in sorted(neighbours, key=lambda gate: len(neighbours[gate])):  # the ends first
        lane, ahead = [], [first] * (first not in seen)
        while ahead:
            seen.add(ahead[0])
            lane.append(ahead[0])
            ahead = [gate for gate in neighbours[ahead[0]] if gate not in seen]
        lanes.append(lane)
    return max(lanes, key=len, default=[])


def _centre_line(left: Numbers, right: Numbers, closed: bool) -> Numbers:
    """Return rows of x, y, z, width and bank, running with `left` on the left."""
    centre = (left + right) / 2
    width = (leftward(centre, closed) * (left - right)).sum(axis=1)
    rows = np.column_stack([centre, 0 * width, abs(width), 0 * width])
    rows = rows if width.sum() > 0 else rows[::-1]
    return evened(rows[gaps(rows) > 0], 1.5, 1.5, closed)


class Lane(NamedTuple):
    points: Numbers | None  # None if the cones make no single lane
    closed: bool
    ends: Numbers  # of the longest that they make


def find_lane(cones: Numbers, is_blue: Numbers) -> Lane:
    neighbours = _neighbouring_gates(cones, is_blue)
    gates = _longest_lane(neighbours)
    pairs = cones[np.array(gates, int).reshape(-1, 2)]  # by gate, then blue and yellow
    ends = pairs.mean(axis=1)[:: max(len(gates) - 1, 1)]
    if not gates or len(np.unique(gates)) < _LEAST_USED * len(np.unique(cones, axis=0)):
        return Lane(None, False, ends)
    # Every other gate is a cone further on, so this bridges a pair or two that are missing.
    closed = len(neighbours[gates[0]]) > 1 or is_closed(pairs.mean(axis=1)[::2])
    return Lane(_centre_line(pairs[:, 0], pairs[:, 1], closed), closed, ends)


def sides_of(others: Numbers, cones: Numbers, is_blue: Numbers) -> Numbers:
    """Return whether each of some other cones is on the blue side, as its nearest one is."""
    return is_blue[np.hypot(*(others[:, None] - cones).transpose(2, 0, 1)).argmin(axis=1)]
