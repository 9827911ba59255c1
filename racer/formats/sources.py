"""From settings files, flags and changes to a Setup."""

import functools
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from racer.config.car import Car
from racer.config.document import Document, Key, dotted
from racer.config.errors import DEEPEST_NESTING, InputError, InputWarning, hint, note, quoted, warn
from racer.config.schema import all_keys, describe, type_of
from racer.config.settings import Settings
from racer.config.setup import Setup
from racer.config.tire import USUAL_RADIUS, TireDescription, describe_tire
from racer.config.track import Track, as_recorded, describe_track
from racer.folders import ASSETS
from racer.formats import library
from racer.formats.aero_maps import read_aero_map
from racer.formats.library import (
    AERO_MAP,
    AXLES,
    CAR,
    CAR_PARTS,
    HARDPOINTS,
    MAP_TABLE,
    MODEL,
    SETTINGS,
    TIRE,
    TRACK,
    Kind,
)
from racer.formats.tir import TIRE_KEYS, UNKNOWN_RADIUS
from racer.formats.user_code import named_part
from racer.physics.registry import METHOD_SLOTS, MODEL_SLOTS, MODELS
from racer.physics.tire.interface import CUSTOM, Part, TireModel

if TYPE_CHECKING:
    from racer.config.multibody.corner import Corner

SHORT_KEYS = {
    "car": "race.car",
    "track": "race.track",
    "tire": "race.tire",
    "tire_model": "physics.tire_model",
    "friction_circle_method": "physics.friction_circle_method",
    "method": "physics.friction_circle_method",
}
CODE_KEYS = ("physics", "tire_model"), ("physics", "friction_circle_method")
_FILES = {"car": CAR, "tire": TIRE, "track": TRACK}
_REFERENCES = {
    *SETTINGS.references,
    *((prefix, *key) for prefix, kind in _FILES.items() for key in kind.references),
}

_GAINS = (
    "motion_ratio",
    "camber_gain_deg_per_m",
    "toe_gain_deg_per_m",
    "roll_center_height",
    "anti_pitch_deg",
)
_PERSONAL = ("graphics", "audio", "controls")

Reference = str | os.PathLike[str]  # a bundled name or a path
Override = tuple[Any, str]  # a value, and where it came from


@dataclass(frozen=True)
class Sources:
    """Files as they were read, and the changes to lay over them.

    A file is read once. Only a change that names it reads it again.
    """

    settings: Document
    changes: Mapping[Key, Override] = field(default_factory=dict)  # to car, tire and track
    files: dict[tuple[Kind, str], Document] = field(default_factory=dict)

    @classmethod
    def read(cls, settings_files: Iterable[str | os.PathLike[str]] = ()) -> "Sources":
        """Start from the bundled settings and then these files; later ones win."""
        settings = library.load(SETTINGS, str(ASSETS / "racer.toml"))
        for path in settings_files:
            settings = library.load(SETTINGS, os.fspath(path)).over(settings)
        return cls(settings)

    @classmethod
    def chosen(
        cls,
        car: Reference | None = None,
        track: Reference | None = None,
        tire: Reference | None = None,
        tire_model: str | None = None,
        friction_circle_method: int | str | None = None,
        settings: Mapping[str, Any] | None = None,
        config: "Reference | Sources | None" = None,
    ) -> "Sources":
        """Return what the arguments of `Simulation` ask for."""
        named = {"car": car, "track": track, "tire": tire, "tire_model": tire_model}
        chosen = named | {"friction_circle_method": friction_circle_method}
        if not isinstance(config, Sources):
            config = cls.read([] if config is None else [config])
        arguments = {key: value for key, value in chosen.items() if value is not None}
        return config.changed(settings or {}).changed(arguments, "arguments")

    @staticmethod
    def describing(setup: Setup) -> dict[str, Any]:
        """Return a setup's values for a recording, with names in place of any paths."""
        values = _without_none(msgspec.to_builtins(replace(setup, corners=(None, None))))
        del values["corners"]
        values["car"]["body"]["mesh"] = ""
        chosen = "recorded front" if setup.settings.race.tire else ""
        values["settings"]["race"] = {"car": "recorded", "track": "recorded", "tire": chosen}
        for axle, corner in zip(AXLES, setup.corners, strict=True):
            values["car"][axle]["tire"] = f"recorded {axle}"
            if named := values["car"][axle].get("corner"):
                named |= {"model": f"recorded {axle}" if corner else "", "hardpoints": ""}
            if corner:
                values[f"{axle}_corner"] = corner.written
        for table, key in TRACK.references:
            values["track"][table][key] = as_recorded(values["track"][table][key])
        return values

    @classmethod
    def recorded(cls, described: Document, changes: Mapping[str, Any]) -> "Sources":
        """Return the sources of a setup from `describing`. They name no file on disk."""

        def part(name: str) -> Document:
            return Document(described.values[name], described.source)

        files = {(CAR, "recorded"): part("car"), (TRACK, "recorded"): part("track")}
        files |= {(TIRE, f"recorded {axle}"): part(f"{axle}_tire") for axle in AXLES}
        modelled = [axle for axle in AXLES if f"{axle}_corner" in described.values]
        files |= {(MODEL, f"recorded {axle}"): part(f"{axle}_corner") for axle in modelled}
        # How the recorder's own game looked, sounded and was steered is no part of the drive.
        settings = {k: v for k, v in described.values["settings"].items() if k not in _PERSONAL}
        sources = cls(Document(settings, described.source), {}, files)
        named = [sources.settings.get(*key) for key in SETTINGS.references]
        expected = ["recorded", "recorded", named[2] and "recorded front"]
        for place, kind in CAR_PARTS.items():
            named.append(part("car").get(*place) or "")
            expected.append(f"recorded {place[0]}" * ((kind, f"recorded {place[0]}") in files))
        for place in TRACK.references:
            named.append(part("track").get(*place) or "")
            expected.append(as_recorded(str(named[-1])))
        unnamed = part("car").get("body", "mesh"), part("car").get(*MAP_TABLE)
        named.append(any((sources.settings.get("race", "rivals"), *unnamed)))
        is_own = (_is_own_value(name, changes[name], described.source) for name in changes)
        if named != [*expected, False] or not all(is_own):
            raise InputError(f"{described.source}: a recording may name no other file")
        return sources.changed(changes, described.source, runs_code=False)

    def value_changes(self) -> dict[str, Any]:
        """Return the changes to car, tire and track, but for any that may name a file."""
        return {
            dotted(key): value
            for key, (value, origin) in self.changes.items()
            if _is_own_value(dotted(key), value, origin)
        }

    def resolve_recorded(self) -> Setup:
        """Resolve quietly: whoever made the recording has had its warnings."""
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            return self.resolve()

    def changed(
        self, changes: Mapping[str, Any], origin: str = "settings", runs_code: bool = True
    ) -> "Sources":
        """Return the sources with values set by their dotted keys. A file's must run no code."""
        settings, kept, files = self.settings, dict(self.changes), dict(self.files)
        for name, given in changes.items():
            key = _key(name, origin)
            value = plain_value(named_part(given) if runs_code and key in CODE_KEYS else given)
            if key in _REFERENCES and isinstance(value, str):
                value = library.anchored(value, Path.cwd())
                files = {
                    at: file for at, file in files.items() if not library.is_read_from(at[1], value)
                }
            if key[0] in _FILES:
                kept.pop(key, None)  # so that it comes after any change to its table
                kept[key] = (value, origin)
            else:
                settings = settings.with_value(key, value, origin)
        return Sources(settings, kept, files)

    def car_document(self) -> Document:
        return self._with_changes("car", self._file(CAR, self.settings, ("race", "car")))

    def resolve(self) -> Setup:
        settings = describe(self.settings, Settings)
        car_file = self.car_document()
        track = self._track()
        car = describe(self._with_map(car_file), Car)
        own = [self._file(TIRE, car_file, (axle, "tire")) for axle in AXLES]
        fitted = own
        if settings.race.tire == "recorded front":  # each axle's, with its own changes made
            fitted = [self.files.get((TIRE, f"recorded {axle}"), own[0]) for axle in AXLES]
        elif settings.race.tire:
            fitted = [self._file(TIRE, self.settings, ("race", "tire"))] * 2
        radii = [
            describe_tire(tire).radius if tire.get("radius") != UNKNOWN_RADIUS else None
            for tire in own
        ]
        front, rear = map(self.changed_tire, fitted, AXLES, radii)
        own_radii = radii[0] or front.radius, radii[1] or rear.radius
        corners = self._corner(car, car_file, "front"), self._corner(car, car_file, "rear")
        setup = Setup(settings, car, front, rear, describe_track(track), own_radii, corners)
        for axle, tire in zip(AXLES, (front, rear), strict=True):
            self.warn_of_idle_changes(tire, setup.tire_model, axle)
        return setup

    def loaded(self, read: dict[tuple[Kind, str], Document]) -> "Sources":
        """Return sources that resolve with no disk. What is not yet in `read` is added to it."""
        reader = Sources(self.settings, self.changes, {**self.files, **read})
        describe(self.settings, Settings)
        car = reader.car_document()
        reader._track()
        for key, kind in CAR_PARTS.items():
            if not isinstance(car.get(*key), str if kind is TIRE else str | None):
                describe(car, Car)  # for its message
        reader._with_map(car)
        for axle in AXLES:
            reader._file(TIRE, car, (axle, "tire"))
            reader._corner_files(car, axle)
        if self.settings.get("race", "tire"):
            reader._file(TIRE, self.settings, ("race", "tire"))
        read |= reader.files
        return Sources(self.settings, self.changes, read)

    def road_files(self) -> dict[str, str]:
        """Return by dotted key the files that are read only when the road is built."""
        track = self._track()
        named = {dotted(("track", *key)): track.get(*key) for key in TRACK.references}
        return {key: path for key, path in named.items() if path and isinstance(path, str)}

    def tire(self, reference: str | os.PathLike[str]) -> TireDescription:
        """Return a tire by itself, with the changes whose keys start with `tire.`."""
        return self.changed_tire(library.load(TIRE, os.fspath(reference)))

    def warn_of_idle_changes(self, tire: TireDescription, model: TireModel, axle: str = "") -> None:
        if not tire.has_set(model):
            return  # it is derived, from the changed set
        for key, _, _ in self._tire_changes(axle):
            owners = [m for m in MODELS if key[0] in m.defaults or key[0] == m.name]
            if owners and model not in owners and key[0] not in model.defaults:
                name = dotted(("tire", *key))
                warn(f"{name} has no effect: {tire.name} is on its own {model.name} set")

    def _file(
        self,
        kind: Kind,
        naming: Document,
        key: tuple[str, ...],
        load: Callable[[Kind, str], Document] = library.load,
    ) -> Document:
        reference = naming.get(*key)
        if (kind, reference) not in self.files:
            try:
                library.find(kind, reference)
            except InputError as error:
                raise naming.error(key, str(error)) from None
            self.files[kind, reference] = load(kind, reference)
        return self.files[kind, reference]

    def _track(self) -> Document:
        given = [str(key[-1]) for key in self.changes if key[:2] == ("track", "circuit")]
        load = functools.partial(library.load, given=given)
        return self._with_changes(
            "track", self._file(TRACK, self.settings, ("race", "track"), load)
        )

    def _with_map(self, car: Document) -> Document:
        """Put the rows of an aero map's table in the place of its name."""
        if not (isinstance(named := car.get(*MAP_TABLE), str) and named):
            return car
        table = self._file(AERO_MAP, car, MAP_TABLE, lambda k, r: read_aero_map(library.find(k, r)))
        car = car.with_value((*MAP_TABLE[:2], "rows"), table.values["rows"], table.source)
        return car.with_value(MAP_TABLE, "", table.source)

    def _corner_files(self, car: Document, axle: str) -> list[Document]:
        """Return an axle's model and then its hardpoints, as far as it names them."""
        if not car.get(axle, "corner", "model"):
            return []
        from racer.formats.multibody import with_hardpoints

        def load(kind: Kind, reference: str) -> Document:
            return with_hardpoints(model, library.find(kind, reference))

        model, key = (
            self._file(MODEL, car, (axle, "corner", "model")),
            (axle, "corner", "hardpoints"),
        )
        return [model, self._file(HARDPOINTS, car, key, load)] if car.get(*key) else [model]

    def _corner(self, car: Car, car_file: Document, axle: str) -> "Corner | None":
        if not (files := self._corner_files(car_file, axle)):
            return None
        from racer.formats.multibody.corners import corner_of_car

        for key in _GAINS:
            if ("car", axle, key) in self.changes:
                warn(f"car.{axle}.{key} has no effect: the hardpoints of {axle}.corner decide it")
        return corner_of_car(getattr(car, axle).corner, car_file.part((axle, "corner"), {}), *files)

    def _with_changes(self, prefix: str, document: Document) -> Document:
        for key, (value, origin) in self.changes.items():
            if key[0] == prefix:
                document = document.with_value(key[1:], value, origin)
        return document

    def users_parts(self) -> list[Part]:
        """Return the model and the method, of those that are a user's own."""
        model, method = (self.settings.get(*key) for key in CODE_KEYS)
        found = MODEL_SLOTS.get(model), METHOD_SLOTS.get(method)
        return [part for part in found if part and part.digest]

    def _tire_changes(self, axle: str) -> list[tuple[Key, Any, str]]:
        """Return the changes for all tires, and after them those for this axle's alone."""
        shared: list[tuple[Key, Any, str]] = []
        own: list[tuple[Key, Any, str]] = []
        for (prefix, *key), (value, origin) in self.changes.items():
            if prefix != "tire":
                continue
            if key[0] not in AXLES:
                shared.append((tuple(key), value, origin))
            elif not axle:
                raise InputError(f"{origin}: a tire by itself has no axle. Leave out `.{key[0]}`")
            elif not (key[1:] or isinstance(value, Mapping)):
                advice = f"For another tire on that axle, set car.{key[0]}.tire"
                raise InputError(f"{origin}: tire.{key[0]} needs a key, such as LMUY. {advice}")
            elif key[0] == axle:
                table = {tuple(key[1:]): value} if key[1:] else {(k,): value[k] for k in value}
                own += [(inner, item, origin) for inner, item in table.items()]
        return shared + own

    def changed_tire(
        self, document: Document, axle: str = "", car_radius: float | None = None
    ) -> TireDescription:
        for key, value, origin in self._tire_changes(axle):
            for inner in _tire_keys(document, key, self.users_parts()):
                document = document.with_value(inner, value, origin)
        for part in self.users_parts():
            if document.get("model") == CUSTOM and isinstance(part, TireModel):
                document = document.with_value(("model",), part.key, document.source)
        if document.get("radius") == UNKNOWN_RADIUS:
            document = _with_some_radius(document, axle, car_radius)
        return describe_tire(document)


def _with_some_radius(tire: Document, axle: str, car_radius: float | None) -> Document:
    """Stand in for a .tir file's UNLOADED_RADIUS. Of a tire's curves, only the moments need it."""
    lack, advice = f"{tire.source}: has no UNLOADED_RADIUS", "Give it with --set tire.radius="
    if axle and not car_radius:
        raise InputError(f"{lack}, which a car's own tire needs. {advice}")
    if axle:
        warn(f"{lack}, so it has that of the car's own tire, {car_radius:g} m. {advice}")
    else:
        note(f"{lack}. Any moments are those of a radius of {USUAL_RADIUS} m. {advice}")
    return tire.with_value(("radius",), car_radius or USUAL_RADIUS, tire.source)


def _key(name: str, origin: str) -> Key:
    if not isinstance(name, str) or name.count(".") > DEEPEST_NESTING:
        raise InputError(f"{origin}: {quoted(name)} is not a dotted key such as car.body.mass")
    key = tuple(SHORT_KEYS.get(name, name).split("."))
    if key[0] not in (*_FILES, *Settings.__struct_fields__):
        settings = [dotted(known) for known, _ in all_keys(type_of(Settings))]
        in_files = [
            dotted((prefix, *known))
            for prefix, schema in (("car", Car), ("tire", TireDescription), ("track", Track))
            for known, _ in all_keys(type_of(schema))
        ]
        endings = [known for known in (*settings, *in_files) if known.endswith(f".{name}")]
        advice = hint(endings[0] if endings else name, [*SHORT_KEYS, *settings, *in_files])
        raise InputError(f"{origin}: unknown key {quoted(name)}. {advice}".rstrip())
    return key


def names_a_file(name: str, origin: str) -> bool:
    """Say whether a dotted key's value is a file's name, or a table that may hold one."""
    key = _key(name, origin)
    return any(key == place[: len(key)] for place in _REFERENCES)


def names_code(name: str) -> bool:
    """Say whether a dotted key's value may be a user's own function."""
    return tuple(SHORT_KEYS.get(name, str(name)).split(".")) in CODE_KEYS


def _is_own_value(name: str, value: Any, origin: str) -> bool:
    """Say whether a key is of a car, a tire or a track, and can name no file."""
    inner = {"car.body": "mesh", "car.aero": "map"}.get(name)  # version 0.1 recorded these tables
    return (inner and isinstance(value, Mapping) and inner not in value) or (
        _key(name, origin)[0] in _FILES and not names_a_file(name, origin)
    )


def _without_none(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_none(item) for name, item in value.items() if item is not None}
    return [*map(_without_none, value)] if isinstance(value, list | tuple) else value


def plain_value(value: Any, depth: int = 0) -> Any:
    """Return a copy of a Python caller's value, as a TOML file would give it."""
    if depth > DEEPEST_NESTING:
        raise InputError(f"a value may nest at most {DEEPEST_NESTING} deep")
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [plain_value(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {str(name): plain_value(item, depth + 1) for name, item in value.items()}
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _tire_keys(tire: Document, key: Key, running: list[Part]) -> list[Key]:
    """Let a bare coefficient, such as LMUY, stand for itself in the sets that have it."""
    name = str(key[0])
    if name not in TireDescription.__struct_fields__ and any(name in p.defaults for p in running):
        return [(CUSTOM, *key)]
    if name in TIRE_KEYS:
        return [(TIRE_KEYS[name], *key[1:])]
    owners = [m.name for m in MODELS if name in m.defaults or name in m.aliases]
    present = [owner for owner in owners if owner in tire.values]
    if owners:
        return [(owner, *key) for owner in present or owners]
    others = *MODEL_SLOTS.parts, *METHOD_SLOTS.parts  # which may be swapped back to
    if name not in TireDescription.__struct_fields__ and any(name in p.defaults for p in others):
        return [(CUSTOM, *key)]
    coefficients = [c for model in MODELS if model.name in tire.values for c in model.defaults]
    if name.upper() in map(str.upper, coefficients) or name.isupper():
        advice = hint(name, [*coefficients, *TIRE_KEYS])
        raise InputError(
            f"{tire.source}: there is no coefficient {quoted(name)}. {advice}".rstrip()
        )
    return [key]
