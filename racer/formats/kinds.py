"""The one place that tells what a file is: by its content, and only failing that by its name."""

import contextlib
import re
from dataclasses import dataclass
from pathlib import Path

from racer.config.errors import InputError, reason
from racer.formats.table import column, columns_in
from racer.formats.table.sheets import sheets_of
from racer.formats.table.vocabulary import CONE_COLUMNS
from racer.formats.toml import read_toml

_HEAD = 2**16  # bytes in which a signature must lie
_TABLES = ("track", "controls file", "file of measurements", "log", "table")


@dataclass(frozen=True, eq=False)
class Format:
    name: str  # follows "is"
    signature: str = ""  # a pattern in the file's head
    suffixes: str = ""
    nouns: tuple[str, ...] = ()  # what may be read from it
    advice: str = ""


def _xml(root: str) -> str:
    return rf"\A(?>\s*<\?.*?>|\s*<!--(?s:.*?)-->|\s*<!DOC[^<]*)*+[\s\]>]*<(\w+:)?(?i:{root})[\s>/]"


def _zip(member: str) -> str:
    return rf"\APK\x03\x04(?s:.*){member}"


_AS_TABLE = "Export it as CSV"
RECORDING = Format(
    "a recording", r"\A\xff{4}", ".racer", ("recording",),
    "Use `racer verify`, `racer compare` or `racer export`",
)  # fmt: skip
MATLAB = Format("a MAT-file", r"\AMATLAB \d", ".mat", ("file of measurements",))
WORKBOOK = Format("an .xlsx workbook", _zip("xl/"), ".xlsx .xlsm", _TABLES)
KMZ = Format("a KMZ file", _zip(r"\.kml"), ".kmz", ("track",))
GPX = Format("a GPX file", _xml("gpx"), ".gpx", ("track", "log"))
KML = Format("a KML file", _xml("kml"), ".kml", ("track",))
CRG = Format("an OpenCRG road", r"^\$(?i:ROAD_CRG|KD_DEFINITION)", ".crg", ("track",))
TIR = Format(
    "a .tir tire file",
    r"(?i:^ *(\[MDI_HEADER\]|(FITTYP|PROPERTY_FILE_FORMAT)\s*=))",
    ".tir",
    ("tire",),
)
CONE_MAP = Format(
    "a YAML map of cones",
    r"""^[{\s"]{0,9}cones_(left|right)"? *:|"""
    r"""\A(?=(?s:.*?)^track *:)(?s:.*?)^ +(left|right) *:""", ".yaml .yml", ("track",),
)  # fmt: skip
GEOJSON = Format("a GeoJSON file", r'\A\s*\{(?s:.*)"coordinates"', ".geojson .json", ("track",))
SPLINE = Format("a Racer track's spline.ini", r"^\s?line\d+\s*\{\s*cp[01] *=", ".ini", ("track",))
INI = Format(
    "a Racer .ini file", r"^[A-Za-z_]\w*[ \t]*\r?\n?[ \t]*\{\s*$", ".ini",
    ("car", "tire", "settings file"),
)  # fmt: skip
TOML = Format("a TOML file", "", ".toml", ("car", "tire", "track", "settings file"))
MODEL = Format(
    "a YAML model file", r'^bodies *:|"bodies" *:', ".yaml .yml", ("model",),
    'A car names it in [front.corner], as model = "..."',
)  # fmt: skip
PARQUET = Format("a Parquet file", r"\APAR1", ".parquet", ("log", "track"))
MDF = Format("an MDF log", r"\A(MDF {5}|UnFinMF)", ".mf4 .mdf", ("log", "track"))
VBO = Format("a VBOX log", r"^(?i:\[column names\])", ".vbo", ("log", "track"))
MOTEC = Format("a MoTeC log", "", ".ld", ("log", "track"))
TABLE = Format("a text table", "", ".csv .tsv .txt .dat", _TABLES)
UNKNOWN = Format("of no kind that Racer knows")
# The first whose signature fits is taken, or else the last with the file's suffix.
FORMATS = (
    RECORDING, MATLAB, WORKBOOK, KMZ, GPX, KML,
    Format("an OpenDRIVE road network", _xml("OpenDRIVE"), ".xodr", (), "Export its centre line"),
    Format("an OpenStreetMap extract", _xml("osm"), ".osm", (), "Export it as GeoJSON"),
    Format("a Garmin activity", _xml("TrainingCenterDatabase"), ".fit", (), "Export it as GPX"),
    Format("an SVG drawing", _xml("svg")),
    Format("a web page", _xml("html"), "", (), "Download the raw file"),
    Format("an XML file of another kind", _xml(r"\w+")),
    Format("an OpenDocument file", _zip("opendocument"), "", (), "Save it as .xlsx or CSV"),
    Format("an old Office file", r"\A\xd0\xcf\x11\xe0", ".xls", (), "Save it as .xlsx or CSV"),
    Format("an archive", r"\A(\x1f\x8b|7z\xbc|Rar!)|\APK\x03\x04", "", (), "Unpack it"),
    PARQUET, MDF, VBO, MOTEC,
    Format("an AiM logger's own file", "", ".xrk .xrz .drk", (), _AS_TABLE),
    Format("a picture or a PDF", r"\A(\x89PNG|\xff\xd8\xff|%PDF)"),
    Format("a pointer of Git LFS", r"\Aversion https://git-lfs", "", (), "Fetch the file itself"),
    CRG, TIR, CONE_MAP, GEOJSON, SPLINE, INI, MODEL, TOML, TABLE,
)  # fmt: skip
_BY_SUFFIX = {suffix: known for known in FORMATS for suffix in known.suffixes.split()}


def _head(path: Path) -> str:
    """Return the first bytes as characters. Without its zeros, UTF-16 looks like ASCII."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD)
            if head.startswith(b"PK"):  # an archive lists its members at its end
                file.seek(max(path.stat().st_size - _HEAD, 0))
                head += file.read()
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {reason(error)}") from None
    unmarked = re.sub(rb"\A(\xef\xbb\xbf|\xff\xfe|\xfe\xff)", b"", head)
    return unmarked.replace(b"\0", b"").decode("latin-1").replace("\r\n", "\n").replace("\r", "\n")


def identify(path: Path) -> Format:
    head, by_name = _head(path), _BY_SUFFIX.get(path.suffix.lower())
    for known in FORMATS:
        if known.signature and re.search(known.signature, head, re.MULTILINE):
            return known
    if (by_name and by_name is not TABLE) or not head:
        return by_name or TOML
    with contextlib.suppress(InputError):
        if "=" in head and read_toml(path).values:
            return TOML
    with contextlib.suppress(InputError):
        if by_name or table_kind(path):
            return TABLE
    return UNKNOWN


def suffixes_of(noun: str) -> list[str]:
    return [suffix for known in FORMATS if noun in known.nouns for suffix in known.suffixes.split()]


def expect(path: Path, *nouns: str) -> Format:
    """Return a file's format, or else refuse it with the formats from which these are read."""
    if path.is_fifo() or path.is_char_device():  # which can be read only once
        return next(known for known in (TOML, TABLE, *FORMATS) if {*known.nouns} & {*nouns})
    found = identify(path)
    if {*found.nouns} & {*nouns}:
        return found
    wanted = " or ".join(nouns) if len(nouns) < 3 else "file that this command reads"
    names = [known.name for known in FORMATS if {*known.nouns} & {*nouns}]
    listed = " or ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    advice = f" {found.advice}." if found.advice else ""
    raise InputError(f"{path}: is {found.name}, not a {wanted}.{advice} Racer reads {listed}")


# What a table holds: the first of these for which it has all the columns.
_TABLE_KINDS = (
    ("cones", "colour x y"),
    *(("measurements", f"fz {force}") for force in ("fx", "fy", "mz")),
    ("points", "fz"),
    ("track", "longitude latitude"),
    ("controls", "t"),  # an exported drive has x and y too
    ("aero map", "ride_height_front ride_height_rear"),
    *(("track", name) for name in ("x", "y", "left_x", "longitude", "latitude")),
)
_TELLING = [
    *CONE_COLUMNS,
    *map(column, ("fz", "fx", "fy", "mz", "longitude", "latitude", "t", "left_x")),
    *map(column, ("ride_height_front", "ride_height_rear")),
]
_WHEEL_CENTRE = re.compile(r"(?i)\bwheel[ _-]center[\"\s]*(?:[,;\t]|$)")  # as no track or drive has


def table_kind(path: Path) -> str | None:
    if any(_WHEEL_CENTRE.search(text[:100_000]) for text in sheets_of(path).values()):
        return "hardpoints"
    named = columns_in(path, _TELLING)
    return next((kind for kind, needed in _TABLE_KINDS if named >= {*needed.split()}), None)
