"""Sampling a circuit: a smooth centre line through the file's points, with kerbs and verges."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.interpolate import CubicSpline, PchipInterpolator
from scipy.spatial import KDTree

from racer.common import Numbers
from racer.config.track import Circuit
from racer.physics.road import KERB_WIDTH, NODE

_SPACING = 1.0  # m between nodes, near enough
_FOLD_MARGIN = 0.9  # offsets stay within this share of where they would fold
_KERB_LEAD = 8  # nodes by which a kerb outlasts its bend
_EXIT_KERB_LAG = 22  # nodes by which the outer kerb follows the inner one
_RUN_UP, _RUN_OFF = 30.0, 150.0  # m before an open road's start and after its finish
_EXTENSION_SPACING, _LEVELLING = 5.0, 8.0  # m
_LEAST_SETBACK, _BEHIND_BARRIER = 1.0, 1.0  # m from the kerb, and to the end of the verge


def sample_circuit(circuit: Circuit) -> tuple[NDArray[np.void], float, Numbers]:
    """Return NODE records, their spacing [m], and each point's distance [m] from the first node."""
    given, closed = np.array(circuit.line), circuit.closed
    lead_in = [] if closed else _extension(given[0], given[1], _run_up(circuit))[::-1]
    lead_out = [] if closed else _extension(given[-1], given[-2], _RUN_OFF)
    points = np.array([*lead_in, *given, *lead_out])
    ends, mode = ("periodic", "wrap") if closed else ("natural", "nearest")
    chords = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0).T))])
    line = CubicSpline(chords, points[:, :2], bc_type=ends)
    fine = np.linspace(0, chords[-1], int(4 * chords[-1] / _SPACING) + 1)
    arc = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line(fine), axis=0).T))])
    nodes = np.zeros(round(arc[-1] / _SPACING), NODE)
    stations = np.linspace(0, arc[-1], len(nodes), endpoint=not closed)
    knots = np.interp(chords, fine, arc)
    along = np.interp(stations, arc, fine)

    velocity, bending = line(along, 1), line(along, 2)
    pace = np.maximum(np.hypot(*velocity.T), 1e-9)
    nodes["x"], nodes["y"] = line(along).T
    nodes["tangent_x"], nodes["tangent_y"] = velocity.T / pace
    curvature = (velocity[:, 0] * bending[:, 1] - velocity[:, 1] * bending[:, 0]) / pace**3
    height = CubicSpline(knots, points[:, 2], bc_type="periodic" if closed else "clamped")
    nodes["z"], nodes["climb"] = height(stations), height(stations, 1)
    bank = _without_overshoot(knots, np.tan(np.radians(points[:, 4])), closed)
    nodes["bank"], nodes["bank_rate"] = bank(stations), bank(stations, 1)

    half_width = _without_overshoot(knots, points[:, 3], closed)(stations) / 2
    for side, outward in enumerate((1, -1)):  # left, right
        inward = np.maximum(outward * curvature, 1e-9)
        edge = np.minimum(half_width, _eased(np.minimum(_FOLD_MARGIN / inward, 1000), mode))
        wanted = edge + KERB_WIDTH + max(circuit.verge, circuit.barrier + _BEHIND_BARRIER)
        room = _FOLD_MARGIN * _room(nodes, outward, wanted.max() * 1.2)
        room = _eased(np.minimum(wanted, room), mode)
        nodes["edge"][:, side], nodes["reach"][:, side] = edge, np.maximum(room, edge)
        nodes["kerb"][:, side] = _kerb(outward * curvature * circuit.kerb_radius, mode)
        if circuit.barrier:
            nodes["barrier"][:, side] = _barrier(edge, room, circuit.barrier, mode)
    return nodes, float(stations[1]), knots[len(lead_in) : len(lead_in) + len(given)]


def _run_up(circuit: Circuit) -> float:
    before_line = circuit.scale * circuit.timed[0] if circuit.timed else 0
    return max(_RUN_UP, (circuit.start or 0) - before_line + _RUN_UP / 2)


def _extension(end: Numbers, inner: Numbers, length: float) -> list[Numbers]:
    """Return points that go straight on from an open end, and level off."""
    way = (end - inner) / np.hypot(*(end - inner)[:2])
    return [
        end + np.array([*(way[:2] * far), way[2] * _LEVELLING * -np.expm1(-far / _LEVELLING), 0, 0])
        for far in np.arange(_EXTENSION_SPACING, length + 1, _EXTENSION_SPACING)
    ]


def _barrier(edge: Numbers, room: Numbers, setback: float, mode: str) -> Numbers:
    """Return its distance from the centre line. There is a gap where another leg is too near."""
    place = np.minimum(edge + KERB_WIDTH + setback, room - _BEHIND_BARRIER)
    fits = place >= edge + KERB_WIDTH + min(setback, _LEAST_SETBACK) - 1e-6
    return np.where(ndimage.minimum_filter1d(fits, 9, mode=mode), _eased(place, mode), 0)


def _without_overshoot(knots: Numbers, values: Numbers, closed: bool) -> PchipInterpolator:
    """Interpolate, keeping level stretches level."""
    if not closed:
        return PchipInterpolator(knots, values)
    wrapped = np.concatenate([[knots[-2] - knots[-1]], knots, [knots[-1] + knots[1]]])
    return PchipInterpolator(wrapped, np.concatenate([[values[-2]], values, [values[1]]]))


def _eased(limit: Numbers, mode: str, nodes: int = 15) -> Numbers:
    """Return a smooth curve that nowhere passes the limit."""
    least = ndimage.minimum_filter1d(limit, nodes, mode=mode)
    return ndimage.uniform_filter1d(least, nodes, mode=mode)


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


def _kerb(tightness: Numbers, mode: str) -> Numbers:
    """Return 1 inside bends toward this side, and on the way out of bends away from it."""
    wanted = (tightness > 1) | np.roll(tightness < -1, _EXIT_KERB_LAG)
    joined = ndimage.maximum_filter1d(wanted.astype(float), 2 * _KERB_LEAD + 1, mode=mode)
    return ndimage.uniform_filter1d(joined, 3, mode=mode).clip(0, 1).round(6)
