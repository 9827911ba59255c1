"""Circuits from other people's files: centre lines as CSV or GeoJSON, cone lists, OpenCRG."""

from pathlib import Path

from racer.formats.circuits.centre_line import convert_centre_line
from racer.formats.circuits.cones import convert_cones, is_cone_list
from racer.formats.circuits.geojson import convert_geojson
from racer.formats.conversion import Conversion
from racer.formats.crg import convert_crg

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
CIRCUIT_SUFFIXES = (*TABLE_SUFFIXES, ".geojson", ".json", ".crg")


def convert_circuit(path: Path) -> Conversion:
    if path.suffix.lower() == ".crg":
        return convert_crg(path)
    if path.suffix.lower() not in TABLE_SUFFIXES:
        return convert_geojson(path)
    return convert_cones(path) if is_cone_list(path) else convert_centre_line(path)
