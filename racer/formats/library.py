"""Finding settings, cars, tires, tracks and models by name or path, and following `extends`."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from racer.config.document import Document
from racer.config.errors import DEEPEST_NESTING, InputError, hint, quoted, warn
from racer.folders import BUNDLED
from racer.formats import kinds
from racer.formats.ini import convert_ini
from racer.formats.ini.curve import find_beside
from racer.formats.tir import read_tir
from racer.formats.toml import read_toml


@dataclass(frozen=True)
class Kind:
    """A kind of file."""

    noun: str
    folder: str  # of the bundled ones, within BUNDLED, which differs between machines
    references: tuple[tuple[str, ...], ...] = ()  # keys that name another file
    suffix: str = ".toml"  # of the bundled ones

    def bundled(self) -> dict[str, Path]:
        return {path.stem: path for path in sorted((BUNDLED / self.folder).glob(f"*{self.suffix}"))}


SETTINGS = Kind("settings file", "assets", (("race", "car"), ("race", "track"), ("race", "tire")))
TIRE = Kind("tire", "cars/tires")
MODEL = Kind("model", "cars/corners", suffix=".yaml")
HARDPOINTS = Kind("table of hardpoints", "cars/corners", suffix=".csv")
AXLES = ("front", "rear")
CAR_PARTS = {  # what each of a car's references names
    (axle, *key): kind
    for key, kind in (
        (("tire",), TIRE),
        (("corner", "model"), MODEL),
        (("corner", "hardpoints"), HARDPOINTS),
    )
    for axle in AXLES
}
AERO_MAP, MAP_TABLE = Kind("aero map", "cars", suffix=".csv"), ("aero", "map", "table")
CAR = Kind("car", "cars", (*CAR_PARTS, ("body", "mesh"), MAP_TABLE))
TRACK = Kind("track", "tracks", (("road", "crg"), ("road", "crg_friction")))

IN_FOLDERS = {
    CAR: "car.ini",
    TIRE: "car.ini",
    TRACK: "spline.ini",
}  # what a Racer folder stands for
_AXLE_OF_INI = re.compile(r"(.*\.(?i:ini))#(front|rear)", re.DOTALL)  # a tire of a Racer car


def _is_name(reference: str) -> bool:
    return not any(mark in reference for mark in "./\\")


def anchored(reference: str, folder: Path) -> str:
    """Return a reference that means the same from any working folder."""
    if _is_name(reference):
        return reference
    path = Path(reference)
    return str((path.expanduser() if reference.startswith("~/") else folder / path).absolute())


def _anchored_rival(rival: Any, folder: Path) -> Any:
    if not isinstance(rival, Mapping):
        return rival  # which the schema will refuse
    named = (key for key in ("car", "tire") if isinstance(rival.get(key), str))
    return {**rival, **{key: anchored(rival[key], folder) for key in named}}


def is_read_from(reference: str, named: str) -> bool:
    """Say whether a reference is the named one, or a tire of the Racer car that is named."""
    tire = _AXLE_OF_INI.fullmatch(reference)
    if tire and Path(named).absolute() in (Path(tire[1]), Path(tire[1]).parent):
        return True
    return reference == named


def find(kind: Kind, reference: str) -> Path:
    """Return the file that a bundled name or a path stands for."""
    bundled = kind.bundled()
    if reference in bundled:
        return bundled[reference]
    tire = _AXLE_OF_INI.fullmatch(reference) if kind is TIRE else None
    path = Path(tire[1] if tire else reference)
    suffixes = kind.suffix, *kinds.suffixes_of(kind.noun)
    try:
        if path.exists():
            return (find_beside(path, IN_FOLDERS[kind]) if kind in IN_FOLDERS else None) or path
        siblings = [p.name for p in path.parent.glob("*") if p.suffix.lower() in suffixes]
    except (OSError, ValueError):
        siblings = []
    if _is_name(reference):
        advice = hint(reference, [*bundled, *siblings])
        raise InputError(f"there is no {kind.noun} {quoted(reference)}. {advice}")
    raise InputError(f"{path}: there is no such file. {hint(path.name, siblings)}".rstrip())


def file_in(path: Path) -> Path:
    """Return the file that a Racer car's or track's folder stands for, or else the path."""
    return next(filter(None, (find_beside(path, name) for name in IN_FOLDERS.values())), path)


def _load_ini(kind: Kind, path: Path, reference: str) -> Document:
    conversion = convert_ini(path)
    if kind is TIRE and conversion.tires:
        tire = _AXLE_OF_INI.fullmatch(reference)
        return conversion.tires[tire[2] if tire else "front"]
    if conversion.noun != kind.noun:
        raise InputError(f"{path}: is a Racer {conversion.noun}, not a {kind.noun}")
    for doubt in conversion.doubts:
        warn(doubt)
    flaws = ", and it has flaws" if conversion.warnings else ""
    warn(
        f"{path}: parts of this Racer {kind.noun} are ignored or assumed{flaws}. "
        "`racer import` on it gives the whole list"
    )
    return conversion.document


def load(
    kind: Kind, reference: str, given: Collection[str] = (), chain: tuple[Path, ...] = ()
) -> Document:
    """Read a file, laid over the files that it extends. Its references become absolute.

    `given` has the keys of a circuit that will be set over it, of which nothing is then assumed.
    """
    path = find(kind, reference)
    if path.resolve() in chain:
        raise InputError(f"{path} extends itself")
    if len(chain) > DEEPEST_NESTING:
        raise InputError(f"a chain of `extends` may be at most {DEEPEST_NESTING} deep")
    found = kinds.expect(path, kind.noun)
    if found is kinds.MODEL:
        from racer.formats.yaml import read_yaml  # most cars have no use for it

        return read_yaml(path)
    if found is kinds.TIR:
        return read_tir(path)
    if found is kinds.INI:
        return _load_ini(kind, path, reference)
    if found is not kinds.TOML:
        from racer.formats.circuits import CONVERTERS

        (conversion := CONVERTERS[found](path).given(given)).tell()
        return conversion.document
    values = dict(read_toml(path).values)
    base_keys = ("tir", "extends") if kind is TIRE else ("extends",)
    bases = {key: values.pop(key) for key in base_keys if key in values}
    named = values if kind is SETTINGS else {"name": path.stem} | values
    document = Document(named, str(path))
    if kind is SETTINGS and isinstance(rivals := document.get("race", "rivals"), list):
        rivals = [_anchored_rival(rival, path.parent) for rival in rivals]
        document = document.with_value(("race", "rivals"), rivals, str(path))
    for place in kind.references:
        if isinstance(target := document.get(*place), str):
            document = document.with_value(place, anchored(target, path.parent), str(path))
    if isinstance(circuit := values.get("circuit"), Mapping):
        given = {*given, *circuit}
    for key, base in bases.items():
        if not isinstance(base, str):
            raise document.error((key,), f"expected a name or a path, not {quoted(base)}")
        try:
            parent = load(kind, anchored(base, path.parent), given, (*chain, path.resolve()))
        except InputError as error:
            raise (error if chain else document.error((key,), str(error))) from None
        document = document.over(parent)
    return document
