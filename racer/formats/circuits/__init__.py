"""Circuits from other people's files: lines, maps, logs, cone lists, Racer's tracks, OpenCRG."""

from collections.abc import Callable
from pathlib import Path

from racer.formats import kinds
from racer.formats.circuits import centre_line, cone_maps, geojson, spline, xml_maps
from racer.formats.conversion import Conversion
from racer.formats.crg import convert_crg


def _convert_table(path: Path) -> Conversion:
    is_cones = kinds.table_kind(path) == "cones"
    return (cone_maps.convert_table if is_cones else centre_line.convert_centre_line)(path)


CONVERTERS: dict[kinds.Format, Callable[[Path], Conversion]] = {
    kinds.TABLE: _convert_table,
    kinds.WORKBOOK: _convert_table,
    kinds.GEOJSON: geojson.convert_geojson,
    kinds.GPX: xml_maps.convert_gpx,
    kinds.KML: xml_maps.convert_kml,
    kinds.KMZ: xml_maps.convert_kml,
    kinds.CONE_MAP: cone_maps.convert_yaml,
    kinds.SPLINE: spline.convert_spline,
    kinds.CRG: convert_crg,
    **dict.fromkeys((kinds.VBO, kinds.MOTEC, kinds.MDF, kinds.PARQUET), centre_line.convert_log),
}
