"""Paths for the computer driver: lines, circles and splines."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.physics.driver.path_following import WAYPOINT
from racer.roads.road import Pose

Path = NDArray[np.void]  # evenly spaced WAYPOINT records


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
