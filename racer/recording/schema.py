"""A journal as plain values by name, for the notes of a recording, and back.

All that was worked out at load time is stored, since that may differ between machines. Reading it
back derives nothing and opens no other file.
"""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.config.document import Document
from racer.config.errors import InputError
from racer.config.settings import find_method, find_model
from racer.config.setup import Setup
from racer.formats.sources import Sources
from racer.formats.user_code import recorded_part
from racer.physics.driver.path_following import PILOT, WAYPOINT
from racer.physics.layout import SPEC
from racer.physics.race.tables import MOST_CARS, RACE_TYPES, RaceTables
from racer.physics.registry import METHOD_SLOTS, MODEL_SLOTS
from racer.physics.road import ROAD, RoadTables
from racer.physics.tire.dispatch import coefficients_in
from racer.physics.tire.interface import Part, SlipMethod, TireModel
from racer.physics.vehicle.collision.cones import CONE
from racer.recording import validation
from racer.recording.journal import Change, Driving, JournalEntry
from racer.recording.opponents import OpponentRows, packed
from racer.recording.stored_fields import Views, stored_views, usual_values
from racer.roads.road import NO_CIRCUIT, Pose, Road
from racer.sim.build import Build
from racer.sim.car_data import KernelCar
from racer.sim.controls import COLUMNS, USUAL_WIDTH, Plan
from racer.sim.field import Entrant, Field, Grid
from racer.sim.initial_state import Start
from racer.tires.carcass import lay_cams
from racer.tires.tire import Tire

LARGEST_ROAD = 16 * 2**20  # bytes; a larger one is only named, by its SHA-256
Step = Annotated[int, msgspec.Meta(ge=0, le=2**40)]
_ROAD_PARTS = {"table": np.zeros(1, ROAD), **NO_CIRCUIT, "cones": np.zeros(0, CONE)}
_KINDS, _PREFIXES = (TireModel, SlipMethod), ("tire.set.", "tire.method_set.")
_RACE_PARTS = dict(
    zip(("rules", "entries", "lanes", "pilot", "marks", "path"), RACE_TYPES, strict=True)
)
_USUAL_CAR = usual_values("state") | usual_values("work", "work.") | usual_values("patch", "patch.")
for _record in ("state", "work", "patch", "racer"):
    _USUAL_CAR |= usual_values(_record, f"field.{_record}.")


class Values(msgspec.Struct, array_like=True):
    kind: Literal["f", "i"]  # 8 bytes each, little-endian
    shape: tuple[Step, ...]
    data: bytes


Fields = dict[str, Values]


class Records(msgspec.Struct):
    shape: tuple[Step, ...]
    fields: Fields


class StoredRoad(msgspec.Struct, tag="road"):
    parts: dict[str, Records]  # empty for a road that is too large


class StoredSetup(msgspec.Struct, tag="setup"):
    descriptions: dict[str, Any]
    changes: dict[str, Any]  # by dotted key, as --set and apply gave them
    model: str
    method: str
    spec: Records
    road: str


class StoredPlan(msgspec.Struct, tag="plan"):
    pilot: Records
    path: Records


class StoredEntrant(msgspec.Struct):
    name: str
    paint: Annotated[str, msgspec.Meta(pattern=r"\A(#[0-9a-f]{6})?\Z")]
    setup: str
    pose: Pose
    place: Annotated[int, msgspec.Meta(ge=1, le=MOST_CARS)]


class StoredGrid(msgspec.Struct, tag="grid"):
    entrants: Annotated[list[StoredEntrant], msgspec.Meta(min_length=2, max_length=MOST_CARS)]
    tables: dict[str, Records]


class StoredDriving(msgspec.Struct, tag="driving", array_like=True):
    step: Step
    elapsed: Step
    table: bytes  # rows of t and the controls
    plan: str | None
    torques: bool = False  # whether the rows go on with the wheels' own controls


class StoredChange(msgspec.Struct, tag="change", array_like=True):
    step: Step
    setup: str
    cause: Start | Literal["apply", "recover", "jump"]
    car: Fields
    grid: str | None = None


Shared = StoredRoad | StoredSetup | StoredPlan | StoredGrid


class Note(msgspec.Struct):
    """What a batch adds: parts that entries refer to by name, and the entries up to `step`."""

    shared: dict[str, Shared]
    entries: list[StoredDriving | StoredChange]
    step: Step
    state_hash: str
    opponents: list[OpponentRows] = []


class Header(msgspec.Struct):
    hashed: list[str]  # the names of the state's values, when it was made


def _fields(arrays: Mapping[str, NDArray[Any]]) -> Fields:
    return {
        name: Values(a.dtype.kind, a.shape, a.astype(f"<{a.dtype.kind}8").tobytes())  # type: ignore[arg-type]
        for name, a in arrays.items()
    }


def _fill(views: Views, fields: Fields, usual: Mapping[str, float]) -> None:
    """Fill every view. One that is newer than the file takes its `usual` value."""
    for name, view in views.items():
        if name not in fields:
            if name not in usual:
                raise ValueError(f"it lacks {name}")
            view[...] = usual[name]
            continue
        stored = fields[name]
        values = np.frombuffer(stored.data, f"<{stored.kind}8").reshape(stored.shape)
        common = tuple(slice(min(a, b)) for a, b in zip(values.shape, view.shape, strict=True))
        if stored.kind == "f" and view.dtype.kind == "i" and not (abs(values) < 2**53).all():
            raise ValueError(f"{name} is not a whole number")
        view[common] = values[common]


def _records(record: str, array: NDArray[Any], **more: NDArray[Any]) -> Records:
    return Records(array.shape, _fields(stored_views(record, array) | more))


def _array(record: str, stored: Records, dtype: np.dtype[Any]) -> NDArray[Any]:
    if np.prod(stored.shape, dtype=object) * 8 > max(
        (len(v.data) for v in stored.fields.values()), default=0
    ):
        raise ValueError("a table is larger than its values")
    array = np.zeros(stored.shape, dtype)
    _fill(stored_views(record, array), stored.fields, usual_values(record))
    return array


def _coefficients(spec: NDArray[np.void], *parts: Part) -> Views:
    laid = (coefficients_in(spec["tire"], part) for part in parts)
    pairs = zip(_PREFIXES, laid, strict=True)
    return {prefix + name: own[name] for prefix, own in pairs for name in own.dtype.names or ()}


def _name(part: Shared) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(part)).hexdigest()


def _stored_road(road: Road) -> StoredRoad:
    parts = zip(_ROAD_PARTS, (*road.tables, road.cones), strict=True)
    return StoredRoad({name: _records(name, part) for name, part in parts})


class Packer:
    """Turns entries into notes, storing each road, setup and plan once."""

    def __init__(self) -> None:
        self._shared: dict[str, Shared] = {}
        self._entries: list[StoredDriving | StoredChange] = []
        self._path: object = None
        self._plans: dict[bytes, str] = {}  # the names of that path's plans, by their pilots
        self._written: set[str] = set()
        self._latest: dict[type, tuple[Any, str]] = {}  # to save packing the same object again

    def add(self, entry: JournalEntry) -> None:
        if isinstance(entry, Change):
            field, values = entry.car.field, _fields(entry.car.all_values())
            grid = self._share(field.grid, lambda: self._grid(field.grid)) if field else None
            setup = self._setup(entry.sources, entry.build)
            self._entries.append(StoredChange(entry.step, setup, entry.cause, values, grid))
            return
        table, plan = entry.controls, None
        if isinstance(table, Plan):
            pilot, path, table = entry.controls
            if self._path is not path:  # under a controller, one path has many entries
                self._path, self._plans = path, {}
            if not (plan := self._plans.get(pilot.tobytes())):
                stored = StoredPlan(_records("pilot", pilot), _records("path", path))
                plan = self._plans[pilot.tobytes()] = self._share(stored, lambda: stored)
        rows, torques = table.astype("<f8").tobytes(), table.shape[1] > USUAL_WIDTH
        self._entries.append(StoredDriving(entry.step, entry.elapsed, rows, plan, torques))

    def note(self, step: int, state_hash: str, opponents: Sequence[Numbers] = ()) -> bytes:
        """`opponents` has their rows at each moment, by car and channel."""
        alike = (np.array(list(rows)) for cars, rows in groupby(opponents, len) if cars)
        note = Note(self._shared, self._entries, step, state_hash, [*map(packed, alike)])
        self._shared, self._entries = {}, []
        return msgspec.msgpack.encode(note)

    def _share(self, thing: object, pack: Any) -> str:
        known, name = self._latest.get(type(thing), (None, ""))
        if known is not thing:
            name = _name(part := pack())
            if name not in self._written:
                too_large = (
                    isinstance(thing, Road)
                    and sum(part.nbytes for part in thing.tables) > LARGEST_ROAD
                )
                self._shared[name] = StoredRoad({}) if too_large else part
                self._written.add(name)
            self._latest[type(thing)] = thing, name
        return name

    def _grid(self, grid: Grid) -> StoredGrid:
        entrants = [
            StoredEntrant(e.name, e.paint, self._setup(e.sources, e.build), e.pose, e.place)
            for e in grid.entrants
        ]
        parts = zip(_RACE_PARTS, grid.tables, strict=True)
        return StoredGrid(entrants, {name: _records(name, part) for name, part in parts})

    def _setup(self, sources: Sources, build: Build) -> str:
        return self._share(build, lambda: self._stored_setup(sources, build))

    def _stored_setup(self, sources: Sources, build: Build) -> StoredSetup:
        road = self._share(build.road, lambda: _stored_road(build.road))
        described = Sources.describing(build.setup), sources.value_changes()
        model = build.tires[0].set.model
        spec = _records("spec", build.spec, **_coefficients(build.spec, model, build.method))
        return StoredSetup(*described, model.key, build.method.key, spec, road)


class Unpacker:
    """Turns notes back into entries. `spare_road` supplies a road that was too large to store."""

    def __init__(self, source: str, spare_road: Road | None = None) -> None:
        self._source, self._spare_road = source, spare_road
        self._shared: dict[str, Any] = {}
        self._setups: dict[str, tuple[Sources, Build]] = {}
        self._roads: dict[str, Road] = {}
        self._plans: dict[str, Plan] = {}
        self._grids: dict[str, Grid] = {}

    def entries(self, note: Note) -> list[JournalEntry]:
        self._shared |= note.shared
        return [
            self._change(e) if isinstance(e, StoredChange) else self._driving(e)
            for e in note.entries
        ]

    def _driving(self, stored: StoredDriving) -> Driving:
        width = len(COLUMNS) if stored.torques else USUAL_WIDTH
        table = np.frombuffer(stored.table, "<f8").reshape(-1, width).astype(float)
        validation.check_controls(table)
        if stored.plan is None:
            return Driving(stored.step, table, stored.elapsed)
        if stored.plan not in self._plans:
            part = self._shared[stored.plan]
            records = _array("pilot", part.pilot, PILOT), _array("path", part.path, WAYPOINT)
            validation.check_plan(plan := Plan(*records, table))
            self._plans[stored.plan] = plan
        return Driving(stored.step, self._plans[stored.plan]._replace(table=table), stored.elapsed)

    def _change(self, stored: StoredChange) -> Change:
        sources, build = self._named_setup(stored.setup)
        car = KernelCar(build.spec, build.road)
        if stored.grid is not None:
            validation.check_grid(grid := self._grid(stored.grid), build)
            car.among(Field(grid))
        _fill(car.all_values(), stored.car, _USUAL_CAR)
        validation.check_state(car)
        if isinstance(stored.cause, Start):
            validation.check_start(stored.cause, build.road)
        return Change(stored.step, sources, build, car, stored.cause)

    def _grid(self, name: str) -> Grid:
        if name not in self._grids:
            stored = self._shared[name]
            entrants = [
                Entrant(e.name, e.paint, *self._named_setup(e.setup), e.pose, e.place)
                for e in stored.entrants
            ]
            parts = (_array(n, stored.tables[n], kind.dtype) for n, kind in _RACE_PARTS.items())
            self._grids[name] = Grid(tuple(entrants), RaceTables(*parts))
        return self._grids[name]

    def _named_setup(self, name: str) -> tuple[Sources, Build]:
        if name not in self._setups:
            self._setups[name] = self._setup(self._shared[name])
        return self._setups[name]

    def _setup(self, stored: StoredSetup) -> tuple[Sources, Build]:
        for kind, key, prefix in zip(_KINDS, (stored.model, stored.method), _PREFIXES, strict=True):
            if "@" in key:
                names = (name.removeprefix(prefix) for name in stored.spec.fields if prefix in name)
                recorded_part(kind, key, [name for name in names if not name.startswith("_")])
        sources = Sources.recorded(Document(stored.descriptions, self._source), stored.changes)
        setup, spec = sources.resolve_recorded(), _array("spec", stored.spec, SPEC)
        model, method = find_model(stored.model), find_method(stored.method)
        usual = {f"tire.set.{name}": value for name, value in model.defaults.items()}
        _fill(_coefficients(spec, model, method), stored.spec.fields, usual)
        table = spec["tire"]
        table["model"], table["method"] = MODEL_SLOTS.slot(model), METHOD_SLOTS.slot(method)
        if "cams.sag" not in stored.spec.fields:  # version 0.1 had no cams
            lay_cams(spec["cams"][0], setup.front_tire, setup.rear_tire)
        validation.check_spec(spec)
        front, rear = (
            Tire(
                description,
                model.key,
                {
                    name: float(coefficients_in(table, model)[name][0, wheel])
                    for name in model.defaults
                },
            )
            for description, wheel in ((setup.front_tire, 0), (setup.rear_tire, 2))
        )
        if stored.road not in self._roads:
            self._roads[stored.road] = self._road(setup, stored.road)
        return sources, Build(setup, (front, rear), method, spec, self._roads[stored.road])

    def _road(self, setup: Setup, name: str) -> Road:
        if parts := self._shared[name].parts:
            *tables, cones = (
                _array(part, parts[part], empty.dtype) if part in parts else empty
                for part, empty in _ROAD_PARTS.items()
            )
            road = Road.from_tables(setup.track, RoadTables(*tables), cones)
            validation.check_road(road)
            return road
        if self._spare_road is None or _name(_stored_road(self._spare_road)) != name:
            raise InputError(
                f"{self._source}: its road is too large to be stored in it. Give --track the "
                f"track whose SHA-256 is {name}"
            )
        return self._spare_road
