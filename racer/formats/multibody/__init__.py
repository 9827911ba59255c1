"""Reading a multibody model file, in FreeDyn2's YAML format."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from racer.config.document import Document, Key
from racer.config.errors import InputError, hint, quoted, warn
from racer.config.multibody import MOST_ELEMENTS, Model, elements, forces
from racer.config.multibody.fields import GROUND, ORIGIN, Number, Triple
from racer.config.multibody.placing import Places, unit
from racer.config.multibody.references import check_references
from racer.config.multibody.running import UNSUPPORTED_SOLVER_KEYS, Checks, Solver
from racer.config.schema import Section, describe
from racer.config.tire import TireDescription, describe_tire
from racer.config.track import RoadSurface
from racer.formats import library
from racer.formats.multibody.tables import read_hardpoints, read_spline
from racer.formats.multibody.values import prepared
from racer.formats.yaml import read_yaml

_POINT_KEYS = ("position", "location", "point", "point1", "point2")
_DIRECTION_KEYS = ("direction", "axis", "normal")
_FILE_KEYS = ("file", "crg", "crg_friction")
_LEFT_OUT = {
    **dict.fromkeys(("flex", "node", "node1", "node2"), "flexible bodies are not supported"),
    **dict.fromkeys(("element", "jacobian", "newmark"), "legacy body keys are not supported"),
    "tir": "FreeDyn2's .tir extension is not supported. Name the file as `tire: FILE.tir`",
}
_OF_THE_OTHER_CURVE = {
    "curve_force": ("axis",),
    "curve_torque": ("point1", "point2", "direction"),
}


class _Top(Section, frozen=True):
    gravity: Triple = ORIGIN
    inputs: dict[str, Number] = {}  # noqa: RUF012


def read_model(path: Path, changes: Document | None = None) -> Model:
    """Read a model. `changes` may set its `parameters`, `points` and `solver`."""
    return describe_model(read_yaml(path), changes)


def with_hardpoints(file: Document, table: Path | None) -> Document:
    """Return the changes that a table of hardpoints makes to a model's file."""
    if table is None:
        return Document({}, "")
    points = given if isinstance(given := file.get("points"), Mapping) else {}
    changes = read_hardpoints(table, points)
    plain = [name for name, place in points.items() if isinstance(place, list)]
    kept = [name for name in plain if name not in changes.get("points")]
    if 0 < len(kept) < len(plain) / 2:  # so it is meant for a whole corner, and not for an edit
        warn(f"{table}: has no row for {', '.join(kept[:20])}, which stay as in {file.source}")
    return changes


def files_of(model: Model) -> list[Path]:
    """Return the model's own file, and the data files that it names."""
    shapes = (shape for listed in model.shapes.values() for shape in listed)
    holders = (model.road, *model.splines.values(), *model.checks.curves, *shapes)
    named = (getattr(holder, key, None) for holder in holders for key in _FILE_KEYS)
    return [Path(name) for name in (model.document.source, *named) if name]


def describe_model(file: Document, changes: Document | None = None, alone: bool = False) -> Model:
    """With `alone`, no other file is read: the model then lacks its tables and our tires."""
    file, named = prepared(file, changes or Document({}, ""))
    reader = _Reader(file)
    top = describe(
        file.part((), {k: file.get(k) for k in ("gravity", "inputs") if k in file.values}), _Top
    )
    bodies = reader.section("bodies", elements.Body)
    loads = reader.section("forces", forces.FORCES)
    ground = reader.element(("ground",), file.get("ground") or {}, elements.Ground)
    shapes = {name: reader.shapes(("bodies", name), body) for name, body in bodies.items()}
    splines = reader.section("splines", elements.Spline)
    parts: dict[str, Any] = {
        "joints": reader.section("joints", elements.JOINTS),
        "measures": reader.section("measures", elements.MEASURES),
        "drivers": reader.section("drivers", elements.Driver),
        "sensors": reader.section("sensors", elements.Sensor),
    }
    model = Model(
        name=file.get("model"),
        document=file,
        gravity=top.gravity,
        parameters={name: float(value) for name, value in (file.get("parameters") or {}).items()},
        inputs=top.inputs,
        points={name: reader.point(name) for name in file.get("points") or ()},
        bodies=bodies,
        shapes=shapes | {GROUND: reader.shapes(("ground",), ground)},
        forces=loads,
        splines=splines if alone else {n: reader.with_points(n, s) for n, s in splines.items()},
        outputs=file.get("outputs") or {},
        tires={} if alone else reader.tires(loads),
        road=reader.road(),
        solver=reader.solver(),
        checks=reader.checks(),
        unused=(),
        **parts,
    )
    return reader.with_unused(model, named | check_references(model))


class _Reader:
    def __init__(self, file: Document) -> None:
        self._file, self._folder = file, Path(file.source).parent
        self._places, self._shapes = Places(file), 0

    def section(self, section: str, schemas: Any) -> dict[str, Any]:
        table = self._file.get(section) or {}
        return {name: self.element((section, name), table[name], schemas) for name in table}

    def element(self, key: Key, given: Any, schemas: Any) -> Any:
        """Describe a table by its schema, or by the one of several that its `type` names."""
        if not isinstance(given, Mapping):
            raise self._file.error(key, f"expected a table of keys, not {quoted(given)}")
        for name in given:
            if name in _LEFT_OUT:
                raise self._file.error((*key, name), _LEFT_OUT[name])
        schema, values = schemas, dict(given)
        if isinstance(schemas, Mapping):
            schema, values = self._of_its_type(key, values, schemas)
        if schemas is not elements.SHAPES:  # which take only numbers
            values = {name: self._placed(value, (*key, name)) for name, value in values.items()}
        return self._normalised(key, describe(self._file.part(key, values), schema))

    def _of_its_type(self, key: Key, values: dict[str, Any], schemas: Any) -> tuple[Any, Any]:
        kind = values.get("type")
        if not isinstance(kind, str) or kind not in schemas:
            problem = "is needed" if kind is None else f"{quoted(kind)} is not known"
            raise self._file.error((*key, "type"), f"{problem}. {hint(str(kind or ''), schemas)}")
        others = {name for schema in schemas.values() for name in schema.__struct_fields__}
        for name in [name for name in values if name not in schemas[kind].__struct_fields__]:
            if name in _OF_THE_OTHER_CURVE.get(kind, ()):
                raise self._file.error((*key, name), f"a {kind} does not take this key")
            if name in others:
                warn(str(self._file.error((*key, name), f"is ignored on the type {kind}")))
                del values[name]
        return schemas[kind], values

    def _placed(self, value: Any, key: Key) -> Any:
        if isinstance(value, str) and key[-1] in _POINT_KEYS:
            return self._places.point(value, key).tolist()
        if isinstance(value, str) and key[-1] == "orientation":
            return self._places.orientation(value, key).tolist()
        return value

    def _normalised(self, key: Key, element: Any) -> Any:
        """Give directions and quaternions unit length, and anchor paths at the model's folder."""
        changed: dict[str, Any] = {}
        for name in (*_DIRECTION_KEYS, "orientation", "vector"):
            value = getattr(element, name, None)
            if isinstance(value, tuple) and not isinstance(element, forces.ConstantTorque):
                if not any(value):
                    raise self._file.error((*key, name), "cannot be zero")
                if getattr(element, "normalize", True) or name != "vector":
                    changed[name] = tuple(unit(value).tolist())
        for name in _FILE_KEYS:
            if value := getattr(element, name, None):
                changed[name] = str(self._folder / value.replace("\\", "/"))
        return replace(element, **changed)

    def point(self, name: str) -> Any:
        return tuple(self._places.origin_of(name).tolist())

    def shapes(self, key: Key, owner: elements.Body | elements.Ground) -> list[elements.Shape]:
        self._shapes += len(owner.shapes)
        if self._shapes > MOST_ELEMENTS:
            raise self._file.error(
                (*key, "shapes"), f"a model may have at most {MOST_ELEMENTS} shapes"
            )
        shapes = []
        for n, given in enumerate(owner.shapes):
            shapes.append(self.element((*key, "shapes", n), given, elements.SHAPES))
            if key == ("ground",) and shapes[-1].frame == "body":
                raise self._file.error((*key, "shapes", n, "frame"), "the ground has no body frame")
        return shapes

    def with_points(self, name: str, spline: elements.Spline) -> elements.Spline:
        try:
            return spline if spline.file is None else read_spline(spline)
        except InputError as error:
            raise self._file.error(("splines", name, "file"), str(error)) from None

    def tires(self, loads: Mapping[str, Any]) -> dict[str, TireDescription]:
        named = {n: f.tire for n, f in loads.items() if isinstance(getattr(f, "tire", 0), str)}
        read: dict[str, TireDescription] = {}
        for name, reference in named.items():
            try:
                if reference not in read:
                    anchored = library.anchored(reference, self._folder)
                    read[reference] = describe_tire(library.load(library.TIRE, anchored))
            except InputError as error:
                raise self._file.error(("forces", name, "tire"), str(error)) from None
        return {name: read[reference] for name, reference in named.items()}

    def road(self) -> RoadSurface:
        given = self._file.get("road") or {}
        return self._normalised(("road",), describe(self._file.part(("road",), given), RoadSurface))

    def solver(self) -> Solver:
        values = dict(self._file.get("solver"))
        for key in [key for key in values if key in UNSUPPORTED_SOLVER_KEYS]:
            if (value := values.pop(key)) != UNSUPPORTED_SOLVER_KEYS[key]:
                problem = f"{str(value).lower():.40} is not supported: the step is fixed, in the"
                raise self._file.error(("solver", key), f"{problem} Arnold-Brüls form. Remove it")
        if values.get("newton") == "legacy":
            raise self._file.error(("solver", "newton"), "legacy is not supported. Use velocity")
        solver = describe(self._file.part(("solver",), values), Solver)
        undamped = "alpha" if solver.alpha == 0 else "rho_inf" if solver.rho_inf == 1 else None
        if undamped and (self._file.get("joints") or self._file.get("drivers")):
            problem = "with no numerical damping, the forces in joints may grow without bound"
            warn(str(self._file.error(("solver", undamped), problem)))
        return solver

    def checks(self) -> Checks:
        checks = describe(self._file.part(("checks",), self._file.get("checks") or {}), Checks)
        return replace(checks, curves=tuple(self._normalised((), c) for c in checks.curves))

    def with_unused(self, model: Model, in_formulas: set[str]) -> Model:
        placed = [*model.points, *(self._file.get("frames") or ())]
        unused = [name for name in model.parameters if name not in in_formulas]
        unused += [name for name in placed if name not in self._places.used]
        return dataclasses.replace(model, unused=tuple(unused))
