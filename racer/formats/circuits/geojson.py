"""A centre line as GeoJSON (RFC 7946): longitude and latitude on WGS 84, and perhaps height."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from racer.config.errors import DEEPEST_NESTING, InputError
from racer.formats.circuits.line import USUAL_WIDTH, Numbers, as_track, checked_line, gaps
from racer.formats.conversion import Conversion
from racer.formats.text import read_text

_EQUATOR_RADIUS, _ECCENTRICITY_SQUARED = 6378137.0, 6.69437999014e-3


def _lines(node: Any, name: str, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Yield each line's coordinates, with the name of the feature that holds it."""
    if depth > DEEPEST_NESTING:
        raise RecursionError
    if not isinstance(node, dict):
        return
    properties = node["properties"] if isinstance(node.get("properties"), dict) else {}
    name = next(
        (v for k, v in properties.items() if k.lower() == "name" and isinstance(v, str)), name
    )
    if node.get("type") == "LineString":
        yield name, node["coordinates"]
    elif node.get("type") in ("MultiLineString", "Polygon"):
        yield from ((name, line) for line in node["coordinates"])
    for inner in (
        *(node.get("features") or ()),
        *(node.get("geometries") or ()),
        node.get("geometry"),
    ):
        yield from _lines(inner, name, depth + 1)


def _in_metres(path: Path, line: Any) -> Numbers:
    """Return x east, y north and z, on a plane that touches the Earth at the line's middle."""
    places = np.array([[*point[:3], 0][:3] for point in line], float).reshape(-1, 3)
    if not (abs(places) <= (180, 90, 1e4)).all():
        raise InputError(f"{path}: coordinates must be [longitude, latitude] in degrees")
    if len(places) < 2:
        return places
    east = np.unwrap(np.radians(places[:, 0]))
    north = np.radians(places[:, 1])
    flattening = 1 - _ECCENTRICITY_SQUARED * math.sin(north.mean()) ** 2
    across = _EQUATOR_RADIUS / math.sqrt(flattening)
    along = across * (1 - _ECCENTRICITY_SQUARED) / flattening
    x, y = across * np.cos(north) * (east - east.mean()), along * (north - north.mean())
    return np.column_stack([x - x[0], y - y[0], places[:, 2]])


def convert_geojson(path: Path) -> Conversion:
    text = read_text(path)
    try:
        lines = [
            (name, _in_metres(path, line)) for name, line in _lines(json.loads(text), path.stem)
        ]
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: is not JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{path}: may nest at most {DEEPEST_NESTING} deep") from None
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, OverflowError):
        raise InputError(
            f"{path}: a line's coordinates must be a list of [longitude, latitude]"
        ) from None
    if not lines:
        raise InputError(f"{path}: has no LineString or Polygon")
    name, places = max(lines, key=lambda line: gaps(line[1]).sum())
    assumed = [f"The road is {USUAL_WIDTH:g} m wide", "The first point is the start line"]
    assumed += [] if places[:, 2].any() else ["The road is level"]
    points = checked_line(
        path, np.hstack([places, np.tile((USUAL_WIDTH, 0), (len(places), 1))]), assumed
    )
    ignored = [f"{len(lines) - 1} shorter lines"] * (len(lines) > 1)
    return as_track(path, name, points, ignored, assumed)
