"""Paths for the computer driver: lines, circles, and the smoothest way through a corridor."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.physics.driver.path_following import WAYPOINT
from racer.roads.road import Pose, Road

Path = NDArray[np.void]  # evenly spaced WAYPOINT records

_LINE_SPACING = 3.0  # m between the racing line's free points
_OFF_THE_START = 30.0  # m over which a stage's line may leave the middle of the road
_CHANGING = 6.0  # m from where a skid pad's circles touch
_EDGE_MARGIN = 0.55  # m between the car's side and the edge of the road


def placed(pose: Pose, ahead: Numbers, left: Numbers) -> tuple[Numbers, Numbers]:
    """Return points in the world, from their places in a pose's own axes."""
    cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
    return pose.x + ahead * cos - left * sin, pose.y + ahead * sin + left * cos


def _path(pose: Pose, ahead: Numbers, left: Numbers, heading: Numbers, curvature: Any) -> Path:
    path = np.zeros(len(ahead), WAYPOINT)
    path["x"], path["y"] = placed(pose, ahead, left)
    path["tangent_x"], path["tangent_y"] = np.cos(pose.yaw + heading), np.sin(pose.yaw + heading)
    path["curvature"] = curvature
    return path


def straight(pose: Pose) -> Path:
    """Return a line from a pose. An open path goes straight on past its end."""
    return _path(pose, np.arange(2.0), np.zeros(2), np.zeros(2), 0)


def circle(pose: Pose, radius: float) -> Path:
    """Return a closed path that turns left from a pose."""
    turn = np.linspace(0, math.tau, 720, endpoint=False)
    return _path(pose, radius * np.sin(turn), radius * (1 - np.cos(turn)), turn, 1 / radius)


def through(x: Numbers, y: Numbers, closed: bool, spacing: float = 1.0) -> Path:
    """Return the cubic spline through some points."""
    from scipy.interpolate import CubicSpline

    points = np.column_stack([x, y])
    points = np.vstack([points, points[:1]]) if closed else points
    chords = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])
    line = CubicSpline(chords, points, bc_type="periodic" if closed else "natural")
    along = np.linspace(0, chords[-1], round(chords[-1] / spacing), endpoint=not closed)
    (dx, dy), (ddx, ddy) = line(along, 1).T, line(along, 2).T
    curvature = (dx * ddy - dy * ddx) / np.hypot(dx, dy) ** 3
    x, y = line(along).T
    return _path(Pose(0, 0, 0), x, y, np.arctan2(dy, dx), curvature)


def spacing_of(path: Path) -> float:
    return float(np.hypot(np.diff(path["x"]), np.diff(path["y"])).mean())


def least_squares_within(cost: Any, target: Numbers, limits: Any, most: Numbers) -> Numbers:
    """Minimise |cost x - target|² with limits x ≤ most. Both matrices are sparse.

    Broken limits are penalised, ever more stiffly. Each round is one sparse solve, so the time
    grows only in proportion to the size.
    """
    from scipy.sparse.linalg import spsolve

    normal, pull, x = cost.T @ cost, cost.T @ target, np.zeros(cost.shape[1])
    for stiffness in np.logspace(-6, 2, 17):
        for _ in range(12):
            broken = limits @ x > most
            held = limits[broken]
            x = spsolve(
                (normal + stiffness * held.T @ held).tocsc(),
                pull + stiffness * held.T @ most[broken],
            )
            if np.array_equal(broken, limits @ x > most):
                break
    return x


def racing_line(road: Road, car_width: float) -> Path:
    """Return the path of least bending that keeps the car on the road."""
    from scipy import sparse

    index, closed = np.arange(len(road.nodes)), not road.is_open
    count = round(len(index) * road.spacing / _LINE_SPACING)
    picks = np.linspace(0, len(index) - road.is_open, count, endpoint=not closed)

    def sampled(values: Numbers) -> Numbers:
        return np.interp(picks, index, values, period=len(index))

    x, y, tangent_x, tangent_y = (
        sampled(road.nodes[n]) for n in ("x", "y", "tangent_x", "tangent_y")
    )
    room = [
        np.maximum(sampled(edge) - car_width / 2 - _EDGE_MARGIN, 0) for edge in road.nodes["edge"].T
    ]
    if not closed:  # the car starts in the middle
        for side in room:
            side *= np.clip((picks - road.node_at(0)) * road.spacing / _OFF_THE_START, 0, 1)
    if is_skid_pad := road.table["skid_pad"][0]:  # it needs the whole lane to change circles
        for side in room:
            side *= np.clip(
                np.hypot(x - road.pose_at(0).x, y - road.pose_at(0).y) / _CHANGING - 1, 0, 1
            )
    same = sparse.eye_array(count, format="csr")
    step = same[np.roll(np.arange(count), -1)] - same
    rows = count if closed else count - 3
    # The second part eases the steering.
    bend = sparse.vstack([(step @ step)[:rows], (2 * step @ step @ step)[:rows]])
    if is_skid_pad:  # round a steady circle, the shortest way is the quickest
        bend = sparse.vstack([bend, 2 * step[:rows]])
    sideways = [bend @ sparse.diags_array(part) for part in (-tangent_y, tangent_x)]
    cost = sparse.vstack([*sideways, 1e-5 * same], format="csr")
    target = np.concatenate([-bend @ x, -bend @ y, np.zeros(count)])
    left = least_squares_within(
        cost, target, sparse.vstack([same, -same], format="csr"), np.concatenate(room)
    )
    return through(x - left * tangent_y, y + left * tangent_x, closed)
