"""Lines on the globe as GPX, and as KML or its zipped form, KMZ."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

import numpy as np

from racer.common import Numbers
from racer.config.errors import DEEPEST_NESTING, InputError, quoted, reason
from racer.formats.circuits.maps import MapLine, map_as_track
from racer.formats.conversion import Conversion
from racer.formats.text import ZIP_MARK, as_text, opened_zip, read_bytes

MOST_ELEMENTS = 2_000_000
_GPX_LINES = {"trk": "trkpt", "rte": "rtept", "gpx": "wpt"}  # the first kind that it has counts


def _unzipped(path: Path, data: bytes) -> bytes:
    archive = opened_zip(path, data)
    if not (names := [name for name in archive.namelist() if name.lower().endswith(".kml")]):
        raise InputError(f"{path}: holds no .kml file")
    try:
        return archive.read(names[0])
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError) as error:
        raise InputError(f"{path}: is a damaged zip archive: {reason(error)}") from None


def _read_xml(path: Path) -> Element:
    """Return the root, with no namespace in any tag."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import iterparse

    data = read_bytes(path)
    text = as_text(path, _unzipped(path, data) if data.startswith(ZIP_MARK) else data).lstrip()
    events, depth = iterparse(io.StringIO(text), ("start", "end")), 0
    try:
        for count, (event, element) in enumerate(events):
            depth += 1 if event == "start" else -1
            if depth > DEEPEST_NESTING or count > 2 * MOST_ELEMENTS:
                limits = f"{MOST_ELEMENTS:,} elements, nested {DEEPEST_NESTING} deep"
                raise InputError(f"{path}: may have at most {limits}")
            element.tag = element.tag.rpartition("}")[2]
    except ParseError as error:
        raise InputError(f"{path}: is not whole XML: {error}") from None
    except DefusedXmlException:
        raise InputError(f"{path}: declares XML entities, which are not read") from None
    return events.root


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
    root, lines = _read_xml(path), list[MapLine]()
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
    found = _kml_lines(_read_xml(path), path.stem)
    lines = [MapLine(name.strip(), _places(path, rows)) for name, rows in found]
    return map_as_track(path, lines, "path, polygon or track")
