"""Circuits from other people's files: centre lines as CSV or GeoJSON, cone lists, OpenCRG."""

from pathlib import Path

from racer.formats.circuits.centre_line import LAYOUTS, convert_centre_line
from racer.formats.circuits.cones import CONE_COLUMNS, convert_cones
from racer.formats.circuits.geojson import convert_geojson
from racer.formats.conversion import Conversion
from racer.formats.crg import convert_crg
from racer.formats.table import columns_in

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
CIRCUIT_SUFFIXES = (*TABLE_SUFFIXES, ".geojson", ".json", ".crg")
TELLING_COLUMNS = (*CONE_COLUMNS, *(columns[0] for columns in LAYOUTS))  # which kind a table is


def convert_circuit(path: Path) -> Conversion:
    if path.suffix.lower() == ".crg":
        return convert_crg(path)
    if path.suffix.lower() not in TABLE_SUFFIXES:
        return convert_geojson(path)
    named = columns_in(path, TELLING_COLUMNS)
    return convert_cones(path) if "colour" in named else convert_centre_line(path, named)
