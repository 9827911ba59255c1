"""Sampling a circuit: a smooth centre line through the file's points, with kerbs and verges."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.interpolate import CubicSpline, PchipInterpolator
from scipy.spatial import KDTree

from racer.config.track import Circuit
from racer.physics.road import KERB_WIDTH, NODE

Numbers = NDArray[np.float64]

_SPACING = 1.0  # m between nodes, near enough
_FOLD_MARGIN = 0.9  # offsets stay within this share of where they would fold
_KERB_LEAD = 8  # nodes by which a kerb outlasts its bend
_EXIT_KERB_LAG = 22  # nodes by which the outer kerb follows the inner one


def sample_circuit(circuit: Circuit) -> tuple[NDArray[np.void], float]:
    """Return evenly spaced NODE records, and the length [m] seen from above."""
    points = np.array(circuit.loop)
    chords = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0).T))])
    line = CubicSpline(chords, points[:, :2], bc_type="periodic")
    fine = np.linspace(0, chords[-1], int(4 * chords[-1] / _SPACING) + 1)
    arc = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line(fine), axis=0).T))])
    length = float(arc[-1])
    nodes = np.zeros(round(length / _SPACING), NODE)
    stations, knots = np.arange(len(nodes)) * length / len(nodes), np.interp(chords, fine, arc)
    along = np.interp(stations, arc, fine)

    velocity, bending = line(along, 1), line(along, 2)
    pace = np.maximum(np.hypot(*velocity.T), 1e-9)
    nodes["x"], nodes["y"] = line(along).T
    nodes["tangent_x"], nodes["tangent_y"] = velocity.T / pace
    curvature = (velocity[:, 0] * bending[:, 1] - velocity[:, 1] * bending[:, 0]) / pace**3
    height = CubicSpline(knots, points[:, 2], bc_type="periodic")
    nodes["z"], nodes["climb"] = height(stations), height(stations, 1)
    bank = _without_overshoot(knots, np.tan(np.radians(points[:, 4])))
    nodes["bank"], nodes["bank_rate"] = bank(stations), bank(stations, 1)

    half_width = _without_overshoot(knots, points[:, 3])(stations) / 2
    for side, outward in enumerate((1, -1)):  # left, right
        inward = np.maximum(outward * curvature, 1e-9)
        edge = np.minimum(half_width, _eased(np.minimum(_FOLD_MARGIN / inward, 1000)))
        wanted = edge + KERB_WIDTH + circuit.verge
        room = _eased(np.minimum(wanted, _FOLD_MARGIN * _room(nodes, outward, wanted.max() * 1.2)))
        nodes["edge"][:, side], nodes["reach"][:, side] = edge, np.maximum(room, edge)
        nodes["kerb"][:, side] = _kerb(outward * curvature * circuit.kerb_radius)
    return nodes, length


def _without_overshoot(knots: Numbers, values: Numbers) -> PchipInterpolator:
    """Interpolate round the loop, keeping level stretches level."""
    wrapped = np.concatenate([[knots[-2] - knots[-1]], knots, [knots[-1] + knots[1]]])
    return PchipInterpolator(wrapped, np.concatenate([[values[-2]], values, [values[1]]]))


def _eased(limit: Numbers, nodes: int = 15) -> Numbers:
    """Return a smooth curve that nowhere passes the limit."""
    least = ndimage.minimum_filter1d(limit, nodes, mode="wrap")
    return ndimage.uniform_filter1d(least, nodes, mode="wrap")


def _room(nodes: NDArray[np.void], outward: int, most: float) -> Numbers:
    """Return how far to one side each node stays the nearest point of the centre line."""
    centres = np.column_stack([nodes["x"], nodes["y"]])
    normals = outward * np.column_stack([-nodes["tangent_y"], nodes["tangent_x"]])
    tree, room, stride = KDTree(centres), np.zeros(len(nodes)), most / 2
    for _ in range(7):  # bisection
        trial = room + stride
        nearest, _ = tree.query(centres + normals * trial[:, None])
        room, stride = np.where(nearest > trial - 0.02, trial, room), stride / 2
    return room


def _kerb(tightness: Numbers) -> Numbers:
    """Return 1 inside bends toward this side, and on the way out of bends away from it."""
    wanted = (tightness > 1) | np.roll(tightness < -1, _EXIT_KERB_LAG)
    joined = ndimage.maximum_filter1d(wanted.astype(float), 2 * _KERB_LEAD + 1, mode="wrap")
    return ndimage.uniform_filter1d(joined, 3, mode="wrap").clip(0, 1).round(6)
