"""A centre line as GeoJSON (RFC 7946): longitude and latitude on WGS 84, and perhaps height."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from racer.config.errors import DEEPEST_NESTING, InputError
from racer.config.track import MOST_TRACK_POINTS
from racer.formats.circuits.earth import in_metres
from racer.formats.circuits.line import USUAL_WIDTH, Numbers, as_track, checked_line, gaps
from racer.formats.circuits.routes import Piece, longest_route
from racer.formats.conversion import Conversion
from racer.formats.text import read_text

_PIT_LANE = re.compile(r"(?i)\bpit(s|lane)?\b|pit_lane|boxengasse")  # in any of its properties


class _Line(NamedTuple):
    name: str
    is_pit_lane: bool
    coordinates: Any


def _lines(node: Any, name: str, is_pit_lane: bool = False, depth: int = 0) -> Iterator[_Line]:
    if depth > DEEPEST_NESTING:
        raise RecursionError
    if not isinstance(node, dict):
        return
    if isinstance(node.get("properties"), dict):
        texts = {k.lower(): v for k, v in node["properties"].items() if isinstance(v, str)}
        name = texts.get("name", name)
        is_pit_lane = any(map(_PIT_LANE.search, texts.values())) and "straight" not in name.lower()
    if node.get("type") == "LineString":
        yield _Line(name, is_pit_lane, node["coordinates"])
    elif node.get("type") in ("MultiLineString", "Polygon"):
        yield from (_Line(name, is_pit_lane, line) for line in node["coordinates"])
    for inner in (
        *(node.get("features") or ()),
        *(node.get("geometries") or ()),
        node.get("geometry"),
    ):
        yield from _lines(inner, name, is_pit_lane, depth + 1)


def _read_lines(path: Path) -> list[_Line]:
    """Return the lines, each with an array of longitude, latitude and height."""
    text = read_text(path)
    try:
        lines = list(_lines(json.loads(text), path.stem))
        if sum(len(line.coordinates) for line in lines) > MOST_TRACK_POINTS:
            raise InputError(f"{path}: a track may have at most {MOST_TRACK_POINTS:,} points")
        return [
            line._replace(coordinates=_as_array(line.coordinates))
            for line in lines
            if line.coordinates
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


def _as_array(coordinates: Any) -> Numbers:
    rows = [[east, north, up[0] if up else 0] for east, north, *up in coordinates]
    return np.array(rows, float).reshape(len(rows), 3)


def _piece(path: Path, places: Numbers) -> Piece:
    length = float(gaps(in_metres(path, places))[:-1].sum())
    return Piece(tuple(places[0, :2].round(7)), tuple(places[-1, :2].round(7)), length)


def convert_geojson(path: Path) -> Conversion:
    if not (every_line := _read_lines(path)):
        raise InputError(f"{path}: has no LineString or Polygon")
    lines = [line for line in every_line if not line.is_pit_lane] or every_line
    route, has_others = longest_route([_piece(path, line.coordinates) for line in lines])
    legs = [lines[n].coordinates[:: -1 if backwards else 1] for n, backwards in route.items()]
    places = in_metres(path, np.vstack(legs))

    start = "The first point" + " of the longest piece" * (len(route) > 1)
    assumed = [f"The road is {USUAL_WIDTH:g} m wide", f"{start} is the start line"]
    assumed += [] if places[:, 2].any() else ["The road is level"]
    points = checked_line(
        path, np.hstack([places, np.tile((USUAL_WIDTH, 0), (len(places), 1))]), assumed
    )
    left_out = len(every_line) - len(route)
    ignored = [f"{left_out} of its {len(every_line)} lines"] * bool(left_out)
    doubts = [
        f"{path}: holds more than one circuit, so the longest is taken ({gaps(points).sum():.0f} "
        "m). For another, delete the lines that it does not use"
    ] * has_others
    names = {lines[n].name for n in route}
    name = names.pop() if len(names) == 1 else path.stem
    return as_track(path, name, points, ignored, assumed, doubts)
