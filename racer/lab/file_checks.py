"""Telling what kind a file is, and loading it as a drive would."""

from collections.abc import Callable
from pathlib import Path

from racer.config.aero import AeroMap
from racer.config.car import Car
from racer.config.challenge import Challenge
from racer.config.errors import DEEPEST_NESTING, InputError, warn
from racer.config.schema import File, describe
from racer.config.settings import Settings
from racer.config.tire import TireFile
from racer.config.track import Track
from racer.formats import kinds, library
from racer.formats.aero_maps import read_aero_map
from racer.formats.body_mesh import read_body
from racer.formats.challenges import CHALLENGE, read_challenge, setup_of
from racer.formats.ini import convert_ini
from racer.formats.measurements import read_measurements
from racer.formats.multibody import read_model, with_hardpoints
from racer.formats.sources import Sources
from racer.formats.text import LARGEST_TEXT
from racer.formats.tir import not_modelled
from racer.formats.tire_points import read_points
from racer.formats.toml import read_toml
from racer.lab.challenges.scoring import check_place
from racer.lab.measured.detection import is_measured, names_in
from racer.lab.runs import find_maneuver
from racer.recording.reader import Recording
from racer.roads.road import Road
from racer.sim.build import Build, build
from racer.telemetry.log import Log
from racer.tires.tire import Tire

_SCHEMAS = {
    library.SETTINGS: Settings,
    library.CAR: Car,
    library.TIRE: TireFile,
    library.TRACK: Track,
}


def _kind(path: Path, depth: int = 0) -> library.Kind:
    """Tell what a file describes from its keys, or else from what it extends."""
    found = kinds.expect(path := library.file_in(path), *(kind.noun for kind in _SCHEMAS))
    if found is not kinds.TOML:
        noun = convert_ini(path).noun if found is kinds.INI else found.nouns[0]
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


def _is_challenge(path: Path) -> bool:
    """A car or a track at the top may also be a slip in a settings file."""
    keys = read_toml(path).values.keys()
    return "name" in keys and bool(
        keys & {*Challenge.__struct_fields__} - {*File.__struct_fields__}
    )


def _check_model(path: Path) -> None:
    """Read a model and the files that it names. `racer model check` also runs it."""
    from racer.multibody import lint, own_checks

    model = read_model(path)
    own_checks.read_curves(model)
    Road(Track(road=model.road))
    for grade, message in lint.as_written(model):
        if grade == "error":
            raise InputError(message)
        if grade == "warning":
            warn(message)


def _check_recording(path: Path) -> None:
    if damage := Recording(path).damage:
        raise InputError(f"{path}: {damage}")


def _check_hardpoints(path: Path) -> None:
    with_hardpoints(library.load(library.MODEL, "pushrod"), path)


def _check_aero_map(path: Path) -> None:
    """Its car says whether it `adds`, so a drag area under 0 passes here."""
    describe(read_aero_map(path).with_value(("adds",), True, str(path)), AeroMap)


_CHECKS: dict[object, tuple[str, Callable[[Path], object]]] = {  # by format, or kind of table
    kinds.RECORDING: ("recording", _check_recording),
    kinds.MODEL: ("model", _check_model),
    kinds.MATLAB: ("file of measurements", read_measurements),
    "measurements": ("file of measurements", read_measurements),
    "hardpoints": ("table of hardpoints for `pushrod`", _check_hardpoints),
    "aero map": ("table for an aero map", _check_aero_map),
    "controls": ("controls file", find_maneuver),
    "points": ("table of points for `tire eval`", read_points),
}


def _is_log(path: Path, found: kinds.Format) -> bool:
    """A table of places without a time is a track, and one of loads is a tire's."""
    if found not in (kinds.TABLE, kinds.WORKBOOK):
        return found.nouns[0] == "log"
    if "t" not in (names_in(path) or ()) or not is_measured(path):
        return False
    return path.stat().st_size > LARGEST_TEXT or kinds.table_kind(path) in ("controls", "track")


def check_file(path: Path) -> tuple[str, Build | Log | None]:
    """Load a file as the command that takes it would. Return its kind, and a car or a log."""
    path = library.file_in(path)
    found = kinds.expect(path, *{noun for known in kinds.FORMATS for noun in known.nouns})
    if _is_log(path, found):
        return "log", Log.load(path)
    if known := _CHECKS.get(kinds.table_kind(path) if "table" in found.nouns else found):
        known[1](path)
        return known[0], None
    if found is kinds.TOML and _is_challenge(path):
        challenge = read_challenge(str(path.absolute()))
        check_place(challenge, build(setup_of(challenge).resolve()))
        return CHALLENGE.noun, None
    kind = _kind(path)
    if kind is library.TIRE:
        Tire.load(path.absolute())
        if found is kinds.TIR and (parts := not_modelled(path)):
            warn(f"{path}: Racer does not model these, which the file gives: {'; '.join(parts)}")
    elif kind is library.SETTINGS:
        build(Sources.read([path.absolute()]).resolve())
    else:
        setup = Sources.read().changed({"track": "flat", kind.noun: path.absolute()}).resolve()
        tables = build(setup)
        if setup.car.body.mesh:
            read_body(setup.car.body)
        return kind.noun, tables if kind is library.CAR else None
    return kind.noun, None
