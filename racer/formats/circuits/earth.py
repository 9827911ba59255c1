"""From longitude and latitude on WGS 84 to metres on a plane."""

import math
from pathlib import Path

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError

_EQUATOR_RADIUS, _ECCENTRICITY_SQUARED = 6378137.0, 6.69437999014e-3


def in_metres(path: Path, places: Numbers) -> Numbers:
    """Turn rows of longitude and latitude [deg] and height into x east, y north and z.

    The plane touches the Earth at their middle, and the first row is its origin.
    """
    if np.isnan(places[:, :2]).any() or (abs(places) > (360, 90, 1e4)).any():
        raise InputError(f"{path}: coordinates must be longitude and latitude, in degrees")
    if len(places) < 2:
        return places
    east = np.unwrap(np.radians(places[:, 0]))
    north = np.radians(places[:, 1])
    flattening = 1 - _ECCENTRICITY_SQUARED * math.sin(north.mean()) ** 2
    across = _EQUATOR_RADIUS / math.sqrt(flattening)
    along = across * (1 - _ECCENTRICITY_SQUARED) / flattening
    x, y = across * np.cos(north) * (east - east.mean()), along * (north - north.mean())
    return np.column_stack([x - x[0], y - y[0], places[:, 2]])
