"""From a recording's notes to a journal's entries. It derives nothing and opens no other file."""

from typing import Any

import numpy as np

from racer.config.document import Document
from racer.config.errors import InputError
from racer.config.settings import find_method, find_model
from racer.config.setup import Setup
from racer.formats.sources import Sources
from racer.formats.user_code import recorded_part
from racer.physics.driver.path_following import PILOT, WAYPOINT
from racer.physics.layout import SPEC
from racer.physics.race.tables import RaceTables
from racer.physics.registry import METHOD_SLOTS, MODEL_SLOTS
from racer.physics.road import RoadTables
from racer.physics.tire.dispatch import coefficients_in
from racer.physics.tire.interface import SlipMethod, TireModel
from racer.recording import validation
from racer.recording.journal import Change, Driving, JournalEntry
from racer.recording.schema import (
    RACE_PARTS,
    ROAD_PARTS,
    SET_PREFIXES,
    Note,
    StoredChange,
    StoredDriving,
    StoredSetup,
    as_array,
    coefficient_views,
    digest_of,
    fill,
    stored_road,
)
from racer.recording.setups import recorded_sources
from racer.recording.stored_fields import usual_values
from racer.roads.road import Road
from racer.sim.build import Build
from racer.sim.car_data import KernelCar
from racer.sim.controls import COLUMNS, USUAL_WIDTH, Plan
from racer.sim.field import Entrant, Field, Grid
from racer.sim.initial_state import Start
from racer.tires.carcass import lay_cams
from racer.tires.tire import Tire

_USUAL_CAR = usual_values("state") | usual_values("work", "work.") | usual_values("patch", "patch.")
for _record in ("state", "work", "patch", "racer"):
    _USUAL_CAR |= usual_values(_record, f"field.{_record}.")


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
            records = as_array("pilot", part.pilot, PILOT), as_array("path", part.path, WAYPOINT)
            validation.check_plan(plan := Plan(*records, table))
            self._plans[stored.plan] = plan
        return Driving(stored.step, self._plans[stored.plan]._replace(table=table), stored.elapsed)

    def _change(self, stored: StoredChange) -> Change:
        sources, build = self._named_setup(stored.setup)
        car = KernelCar(build.spec, build.road)
        if stored.grid is not None:
            validation.check_grid(grid := self._grid(stored.grid), build)
            car.among(Field(grid))
        fill(car.all_values(), stored.car, _USUAL_CAR)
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
            parts = (as_array(n, stored.tables[n], kind.dtype) for n, kind in RACE_PARTS.items())
            self._grids[name] = Grid(tuple(entrants), RaceTables(*parts))
        return self._grids[name]

    def _named_setup(self, name: str) -> tuple[Sources, Build]:
        if name not in self._setups:
            self._setups[name] = self._setup(self._shared[name])
        return self._setups[name]

    def _setup(self, stored: StoredSetup) -> tuple[Sources, Build]:
        for kind, key, prefix in zip(
            (TireModel, SlipMethod), (stored.model, stored.method), SET_PREFIXES, strict=True
        ):
            if "@" in key:
                names = (name.removeprefix(prefix) for name in stored.spec.fields if prefix in name)
                recorded_part(kind, key, [name for name in names if not name.startswith("_")])
        sources = recorded_sources(Document(stored.descriptions, self._source), stored.changes)
        setup, spec = sources.resolve_recorded(), as_array("spec", stored.spec, SPEC)
        model, method = find_model(stored.model), find_method(stored.method)
        usual = {f"tire.set.{name}": value for name, value in model.defaults.items()}
        fill(coefficient_views(spec, model, method), stored.spec.fields, usual)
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
                as_array(part, parts[part], empty.dtype) if part in parts else empty
                for part, empty in ROAD_PARTS.items()
            )
            road = Road.from_tables(setup.track, RoadTables(*tables), cones)
            validation.check_road(road)
            return road
        if self._spare_road is None or digest_of(stored_road(self._spare_road)) != name:
            raise InputError(
                f"{self._source}: its road is too large to be stored in it. Give --track the "
                f"track whose SHA-256 is {name}"
            )
        return self._spare_road
