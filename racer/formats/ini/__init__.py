"""The files of Ruud van Gaal's Racer 0.5: car.ini, its curves, racer.ini and debug.ini."""

from pathlib import Path

from racer.config.errors import InputError
from racer.formats.conversion import Conversion
from racer.formats.ini import car, settings
from racer.formats.ini.syntax import read_ini


def convert_ini(path: Path) -> Conversion:
    """Read a car or settings, whichever the file's blocks show it to be."""
    ini = read_ini(path)
    if any(ini.find(block) for block in car.BLOCKS):
        return car.convert_car(ini)
    if any(ini.find(block) for block in settings.BLOCKS):
        return settings.convert_settings(ini)
    raise InputError(
        f"{path}: is neither a Racer car nor its settings: it has no block such as "
        "body { ... } or environment { ... }"
    )
