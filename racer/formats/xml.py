"""Reading XML, plain or zipped as KMZ is."""

import io
import zipfile
import zlib
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from racer.config.errors import DEEPEST_NESTING, InputError, reason
from racer.formats.text import ZIP_MARK, as_text, opened_zip, read_bytes

MOST_ELEMENTS = 2_000_000


def _unzipped(path: Path, data: bytes) -> bytes:
    archive = opened_zip(path, data)
    if not (names := [name for name in archive.namelist() if name.lower().endswith(".kml")]):
        raise InputError(f"{path}: holds no .kml file")
    try:
        return archive.read(names[0])
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError) as error:
        raise InputError(f"{path}: is a damaged zip archive: {reason(error)}") from None


def read_xml(path: Path) -> Element:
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
