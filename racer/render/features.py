"""Meshes of a track's ramps, bumps and strips of other grip, and where their signs stand."""

import math

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.render.ground import Vertices, surveyed_vertices
from racer.roads.road import Road

_MOST_ROWS, _MOST_EVEN_LINES = 4000, 100
_SHORT_HUMP = 2.0  # m of slope; a shorter one could not be seen in time without paint
_SIGN_ASIDE = 2.4  # m from the feature's side to the middle of its sign


def laid_features(road: Road) -> NDArray[np.void]:
    return road.table["feature"][0, : road.table["features"][0]]


def to_world(feature: np.void, along: Numbers | float, left: Numbers | float) -> Numbers:
    """Return x + iy of places that are measured from the middle of a feature's near end [m]."""
    heading = complex(feature["tangent_x"], feature["tangent_y"])
    return np.asarray(complex(feature["x"], feature["y"]) + heading * (along + 1j * left))


def sign_place(feature: np.void) -> complex:
    return complex(to_world(feature, -1.0, -feature["half_width"] - _SIGN_ASIDE))


def feature_mesh(road: Road, feature: np.void) -> tuple[Numbers, Vertices]:
    """Return the origin and the vertices, along and then from right to left.

    Their last four numbers are: along [m], the share of the feature's height (negative where it is
    painted), the distance beyond its side [m], and its grip, or less a puddle's length.
    """
    length, half, skirt = (float(feature[key]) for key in ("length", "half_width", "skirt"))
    along = np.union1d(_even(0, length, 1.0), _bends(feature))
    sides = half + skirt * np.linspace(0, 1, 13 if feature["height"] else 1)
    left = np.union1d(_even(-half, half, 2.0), [sides, -sides])
    places = to_world(feature, along[:, None], left)
    ground = road.survey(places.real, places.imag)
    origin, vertices = surveyed_vertices(ground)
    rise, top, fall = feature[["rise", "top", "fall"]].item()
    profile = np.interp(along % feature["period"], np.cumsum([0, rise, top, fall]), [0, 1, 1, 0])
    vertices[..., 5], vertices[..., 7], vertices[..., 8] = (
        along[:, None],
        abs(left) - half,
        -length if feature["water"] and not feature["height"] else feature["grip"],
    )
    if feature["height"]:
        vertices[..., 6] = profile[:, None] * (-1 if max(rise, fall) < _SHORT_HUMP else 1)
    return origin, vertices


def _even(start: float, end: float, spacing: float) -> Numbers:
    return np.linspace(start, end, 2 + min(int((end - start) / spacing), _MOST_EVEN_LINES))


def _bends(feature: np.void) -> Numbers:
    """Return distances [m] that follow the curves at the foot and the crest of every slope."""
    count = math.ceil(feature["length"] / feature["period"] - 1e-9)
    steps = min(max(_MOST_ROWS // (4 * count), 2), 9 if feature["height"] else 2)
    one = []
    for start, run in ((0, feature["rise"]), (feature["rise"] + feature["top"], feature["fall"])):
        curve = np.linspace(0, min(feature["rounding"], run / 2), steps)
        one += [start + curve, start + run - curve]
    rows = (feature["period"] * np.arange(count)[:, None] + np.ravel(one)).round(6)
    return rows.clip(0, feature["length"]).ravel()
