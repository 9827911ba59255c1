"""From settings files, flags and changes to a Setup."""

import functools
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from racer.config.car import Car
from racer.config.document import Document, Key, dotted
from racer.config.errors import InputError, InputWarning, warn
from racer.config.schema import describe
from racer.config.settings import Settings
from racer.config.setup import Setup
from racer.config.tire import TireDescription, describe_tire
from racer.config.track import describe_track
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
from racer.formats.overrides import (
    CODE_KEYS,
    FILE_KEYS,
    FILE_KINDS,
    Override,
    parsed_key,
    plain_value,
)
from racer.formats.tir import UNKNOWN_RADIUS
from racer.formats.tire_overrides import tire_changes, tire_keys, with_some_radius
from racer.formats.user_code import named_part
from racer.physics.registry import METHOD_SLOTS, MODEL_SLOTS, MODELS
from racer.physics.tire.interface import CUSTOM, Part, TireModel

if TYPE_CHECKING:
    from racer.config.multibody.corner import Corner


_GAINS = (
    "motion_ratio",
    "camber_gain_deg_per_m",
    "toe_gain_deg_per_m",
    "roll_center_height",
    "anti_pitch_deg",
)

Reference = str | os.PathLike[str]  # a bundled name or a path


@dataclass(frozen=True)
class Sources:
    """Files as they were read, and the changes that override them.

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
            key = parsed_key(name, origin)
            value = plain_value(named_part(given) if runs_code and key in CODE_KEYS else given)
            if key in FILE_KEYS and isinstance(value, str):
                value = library.anchored(value, Path.cwd())
                files = {
                    at: file for at, file in files.items() if not library.is_read_from(at[1], value)
                }
            if key[0] in FILE_KINDS:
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
        for key, _, _ in tire_changes(self.changes, axle):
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

    def changed_tire(
        self, document: Document, axle: str = "", car_radius: float | None = None
    ) -> TireDescription:
        for key, value, origin in tire_changes(self.changes, axle):
            for inner in tire_keys(document, key, self.users_parts()):
                document = document.with_value(inner, value, origin)
        for part in self.users_parts():
            if document.get("model") == CUSTOM and isinstance(part, TireModel):
                document = document.with_value(("model",), part.key, document.source)
        if document.get("radius") == UNKNOWN_RADIUS:
            document = with_some_radius(document, axle, car_radius)
        return describe_tire(document)
