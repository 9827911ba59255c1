"""Lines on the globe as GPX, and as KML or its zipped form, KMZ."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError, quoted
from racer.formats.circuits.maps import MapLine, map_as_track
from racer.formats.conversion import Conversion
from racer.formats.xml import read_xml

_GPX_LINES = {"trk": "trkpt", "rte": "rtept", "gpx": "wpt"}  # the first kind that it has counts


def _places(path: Path, rows: Iterable[Sequence[str | None]]) -> Numbers:
    """Return rows of longitude, latitude and any height."""
    places = []
    for row in rows:
        try:
            east, north, up = (*row, None)[:3] if len(row) < 4 else ()
            places.append(
                (float(east or ""), float(north or ""), float((up or "").strip() or "nan"))
            )
        except ValueError:
            shown = quoted(",".join(cell or "" for cell in row))
            raise InputError(f"{path}: {shown} is not a longitude, latitude and height") from None
    return np.array(places).reshape(-1, 3)


def convert_gpx(path: Path) -> Conversion:
    """A track's segments follow one another, with gaps where the receiver had no fix."""
    root, lines = read_xml(path), list[MapLine]()
    for holder, tag in _GPX_LINES.items():
        for line in root.findall(holder) if holder != "gpx" else [root]:
            points = [*line.findall(tag), *line.findall(f"trkseg/{tag}")]
            rows = ((point.get("lon"), point.get("lat"), point.findtext("ele")) for point in points)
            lines += [MapLine(line.findtext("name") or path.stem, _places(path, rows))] * bool(
                points
            )
        if lines:
            break
    return map_as_track(path, lines, "track, route or waypoints")


def _kml_lines(element: Element, name: str) -> Iterator[tuple[str, list[list[str]]]]:
    name = element.findtext("name") or name if element.tag == "Placemark" else name
    if element.tag in ("LineString", "LinearRing"):
        text = ",".join(part.strip() for part in (element.findtext("coordinates") or "").split(","))
        yield name, [place.split(",") for place in text.split()]
    elif element.tag in ("Track", "MultiTrack"):
        yield name, [re.split(r"[\s,]+", c.text.strip()) for c in element.iter("coord") if c.text]
    else:
        for inner in element:
            yield from _kml_lines(inner, name)


def convert_kml(path: Path) -> Conversion:
    found = _kml_lines(read_xml(path), path.stem)
    lines = [MapLine(name.strip(), _places(path, rows)) for name, rows in found]
    return map_as_track(path, lines, "path, polygon or track")
