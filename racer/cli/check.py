"""racer check"""

import argparse
from pathlib import Path

from racer.cli.options import add_json_option
from racer.cli.printing import plain, print_json
from racer.config.car import Car
from racer.config.errors import InputError, warn
from racer.config.schema import File
from racer.config.settings import Settings
from racer.config.tire import TireFile
from racer.config.track import Track
from racer.formats import library
from racer.formats.circuits import CIRCUIT_SUFFIXES, TABLE_SUFFIXES, TELLING_COLUMNS
from racer.formats.controls import read_controls
from racer.formats.ini import convert_ini
from racer.formats.measurements import MEASUREMENT_SUFFIXES, Layout, read_measurements
from racer.formats.models import read_model, with_hardpoints
from racer.formats.models.tables import holds_hardpoints
from racer.formats.sources import Sources
from racer.formats.table import Column, columns_in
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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
    add_json_option(parser)


def _kind(path: Path, seen: tuple[Path, ...] = ()) -> library.Kind:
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
    if isinstance(base := values.get("extends"), str) and path.resolve() not in seen:
        for kind in _SCHEMAS:
            if base in kind.bundled():
                return kind
        if (parent := path.parent / base).exists() and not any(matches.values()):
            return _kind(parent, (*seen, path.resolve()))
    if values and not any(matches.values()):
        raise InputError(f"{path}: has none of the keys of a settings, car, tire or track file")
    return max(matches, key=matches.__getitem__)


def _table_kind(path: Path) -> str:
    """Tell tables apart by their columns. An exported drive has x and y too, but also a time."""
    others = Column("t", "s", False, ("time",)), Column("fz", "N", False)
    named = columns_in(path, [*TELLING_COLUMNS, *others])
    if holds_hardpoints(path):
        return "hardpoints"
    if "fz" in named:
        return "measurements"
    return "track" if named - {"t"} and ("t" not in named or "longitude" in named) else "controls"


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


def _check(path: Path) -> str:
    """Load a file as a drive would, and return what kind it is."""
    if path.suffix.lower() == ".racer":
        if damage := Recording(path).damage:
            raise InputError(f"{path}: {damage}")
        return "recording"
    if path.suffix.lower() in library.MODEL_SUFFIXES:
        _check_model(path)
        return "model"
    if path.suffix.lower() in TABLE_SUFFIXES and _table_kind(path) == "hardpoints":
        with_hardpoints(library.load(library.MODEL, "pushrod"), path)
        return "table of hardpoints for `pushrod`"
    if path.suffix.lower() in TABLE_SUFFIXES and _table_kind(path) == "controls":
        controls = read_controls(path)
        control_table(controls.columns, MOST_GEARS, controls.error)
        return "controls file"
    if path.suffix.lower() in MEASUREMENT_SUFFIXES or (
        path.suffix.lower() in TABLE_SUFFIXES and _table_kind(path) == "measurements"
    ):
        read_measurements(path, Layout())
        return "file of measurements"
    kind = _kind(path)
    if kind is library.TIRE:
        Tire.load(path.absolute())
    elif kind is library.SETTINGS:
        build(Sources.read([path.absolute()]).resolve())
    else:
        build(Sources.read().changed({"track": "flat", kind.noun: path.absolute()}).resolve())
    return kind.noun


def execute(arguments: argparse.Namespace) -> int:
    results, errors = [], []
    for path in arguments.files:
        try:
            results.append({"file": str(path), "ok": True, "kind": _check(path)})
        except InputError as error:
            results.append({"file": str(path), "ok": False, "error": str(error)})
            errors.append(str(error))
    if arguments.json:
        print_json({"files": results})
    else:
        for result in results:
            if result["ok"]:
                print(plain(f"{result['file']}: a good {result['kind']}"))
    if errors:
        raise InputError("\n".join(errors))
    return 0
