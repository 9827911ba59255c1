"""Telling what kind a file is, and loading it as a drive would."""

from pathlib import Path

from racer.config.car import Car
from racer.config.errors import DEEPEST_NESTING, InputError, warn
from racer.config.schema import File
from racer.config.settings import Settings
from racer.config.tire import TireFile
from racer.config.track import Track
from racer.formats import library
from racer.formats.circuits import CIRCUIT_SUFFIXES, TABLE_SUFFIXES
from racer.formats.controls import read_controls
from racer.formats.ini import convert_ini
from racer.formats.kinds import table_kind
from racer.formats.measurements import MEASUREMENT_SUFFIXES, Layout, read_measurements
from racer.formats.models import read_model, with_hardpoints
from racer.formats.sources import Sources
from racer.formats.tir import not_modelled
from racer.formats.toml import read_toml
from racer.physics.layout import MOST_GEARS
from racer.roads.road import Road
from racer.sim.build import build
from racer.sim.controls import control_table
from racer.sim.recording import Recording
from racer.tires.tire import Tire

_SCHEMAS = {
    library.SETTINGS: Settings,
    library.CAR: Car,
    library.TIRE: TireFile,
    library.TRACK: Track,
}


def _kind(path: Path, depth: int = 0) -> library.Kind:
    """Tell what a file describes from its keys, or else from what it extends."""
    if path.suffix.lower() in CIRCUIT_SUFFIXES:
        return library.TRACK
    if path.suffix.lower() == ".tir":
        return library.TIRE
    if path.is_dir():
        return library.CAR
    if path.suffix.lower() == ".ini":
        noun = convert_ini(path).noun
        return next(kind for kind in _SCHEMAS if kind.noun == noun)
    values = read_toml(path).values
    own_keys = {key.lower() for key in values} - set(File.__struct_fields__)
    matches = {kind: len(own_keys & set(s.__struct_fields__)) for kind, s in _SCHEMAS.items()}
    matches[library.TIRE] += "tir" in values
    if isinstance(base := values.get("extends"), str) and depth < DEEPEST_NESTING:
        for kind in _SCHEMAS:
            if base in kind.bundled():
                return kind
        if (parent := path.parent / base).exists() and not any(matches.values()):
            return _kind(parent, depth + 1)
    if values and not any(matches.values()):
        raise InputError(f"{path}: has none of the keys of a settings, car, tire or track file")
    return max(matches, key=matches.__getitem__)


def _check_model(path: Path) -> None:
    """Read a model and the files that it names. `racer model check` also runs it."""
    from racer.multibody import checking, findings

    model = read_model(path)
    checking.read_curves(model)
    Road(Track(road=model.road))
    for grade, message in findings.as_written(model):
        if grade == "error":
            raise InputError(message)
        if grade == "warning":
            warn(message)


def check_file(path: Path) -> str:
    """Load a file as a drive would, and return what kind it is."""
    if path.suffix.lower() == ".racer":
        if damage := Recording(path).damage:
            raise InputError(f"{path}: {damage}")
        return "recording"
    if path.suffix.lower() in library.MODEL_SUFFIXES:
        _check_model(path)
        return "model"
    table = table_kind(path) if path.suffix.lower() in TABLE_SUFFIXES else None
    if table == "hardpoints":
        with_hardpoints(library.load(library.MODEL, "pushrod"), path)
        return "table of hardpoints for `pushrod`"
    if table == "controls":
        controls = read_controls(path)
        control_table(controls.columns, MOST_GEARS, controls.error)
        return "controls file"
    if table == "measurements" or path.suffix.lower() in MEASUREMENT_SUFFIXES:
        read_measurements(path, Layout())
        return "file of measurements"
    kind = _kind(path)
    if kind is library.TIRE:
        Tire.load(path.absolute())
        if path.suffix.lower() == ".tir" and (parts := not_modelled(path)):
            warn(f"{path}: Racer does not model these, which the file gives: {'; '.join(parts)}")
    elif kind is library.SETTINGS:
        build(Sources.read([path.absolute()]).resolve())
    else:
        build(Sources.read().changed({"track": "flat", kind.noun: path.absolute()}).resolve())
    return kind.noun
