"""The path of a log that has no steering, for the computer driver to follow."""

import numpy as np

from racer.common import Numbers
from racer.driver import paths
from racer.lab.measured.logged_drive import LoggedDrive, blurred

CREEPING = 1.5  # m/s, where the measured car stood
_SPACING, _LEAST_BLUR = 1.0, 3.0  # m


def path_of(drive: LoggedDrive, rows: slice) -> tuple[paths.Path, Numbers] | None:
    """Return a smooth path with its speeds, and the log's time [s] at each waypoint."""
    from scipy.ndimage import gaussian_filter1d

    t, along = drive.t[rows], drive.distance[rows]
    if along[-1] - along[0] < 10 * _SPACING:
        return None
    even = np.arange(along[0], along[-1], _SPACING)
    points = np.array([np.interp(even, along, drive.even(axis)[rows]) for axis in "xy"])
    # Fixes are joined by straight lines, so the corners between those show how often they came.
    own = drive.log.between(t[0], t[-1])
    velocity = np.diff(own["x"] + 1j * own["y"]) / np.diff(own["t"])
    fixes = np.count_nonzero(abs(np.diff(velocity)) > 1e-6) + 2
    width = max(_LEAST_BLUR, 0.7 * (along[-1] - along[0]) / fixes) / _SPACING
    pad = min(round(4 * width), len(even) - 1)
    padded = np.pad(points, ((0, 0), (pad, pad)), "reflect", reflect_type="odd")
    once = gaussian_filter1d(padded, width)
    x, y = (2 * once - gaussian_filter1d(once, width))[:, pad:-pad]  # so that bends do not shrink
    steps = np.hypot(np.diff(x), np.diff(y))
    keep = np.append(True, steps > 0.05 * _SPACING)
    if steps.sum() < 5 * _SPACING:
        return None
    path = paths.through(x[keep], y[keep], False, _SPACING)
    place = np.interp(np.linspace(0, steps.sum(), len(path)), np.append(0, steps.cumsum()), even)
    speed = blurred(abs(drive.even("speed")), 0.3)[rows]
    path["speed"] = np.maximum(np.interp(place, along, speed), CREEPING)
    path["effort"] = np.gradient(path["speed"] ** 2 / 2, paths.spacing_of(path))
    return path, np.interp(place, along, t)
