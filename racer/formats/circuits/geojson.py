"""A centre line as GeoJSON (RFC 7946): longitude and latitude on WGS 84, and perhaps height."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from racer.config.errors import DEEPEST_NESTING, InputError
from racer.formats.circuits.maps import MapLine, map_as_track
from racer.formats.conversion import Conversion
from racer.formats.text import read_text


def _lines(node: Any, name: str, labels: Sequence[str] = (), depth: int = 0) -> Iterator[MapLine]:
    if depth > DEEPEST_NESTING:
        raise RecursionError
    if not isinstance(node, dict):
        return
    if isinstance(node.get("properties"), dict):
        texts = {k.lower(): v for k, v in node["properties"].items() if isinstance(v, str)}
        name, labels = texts.get("name", name), list(texts.values())
    if node.get("type") in ("LineString", "MultiLineString", "Polygon"):
        for line in [node["coordinates"]] if node["type"] == "LineString" else node["coordinates"]:
            rows = [[east, north, up[0] if up else np.nan] for east, north, *up in line]
            yield MapLine(name, np.array(rows, float).reshape(len(rows), 3), labels)
    for inner in (
        *(node.get("features") or ()),
        *(node.get("geometries") or ()),
        node.get("geometry"),
    ):
        yield from _lines(inner, name, labels, depth + 1)


def convert_geojson(path: Path) -> Conversion:
    text = read_text(path)
    try:
        lines = list(_lines(json.loads(text), path.stem))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: is not JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{path}: may nest at most {DEEPEST_NESTING} deep") from None
    except (KeyError, TypeError, ValueError, OverflowError):
        raise InputError(
            f"{path}: a line's coordinates must be a list of [longitude, latitude]"
        ) from None
    return map_as_track(path, lines, "LineString or Polygon")
