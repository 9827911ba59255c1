"""From a journal's entries to a recording's notes."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import msgspec
import numpy as np

from racer.common import Numbers
from racer.formats.sources import Sources
from racer.recording.journal import Change, JournalEntry
from racer.recording.opponents import packed
from racer.recording.schema import (
    RACE_PARTS,
    Note,
    Shared,
    StoredChange,
    StoredDriving,
    StoredEntrant,
    StoredGrid,
    StoredPlan,
    StoredRoad,
    StoredSetup,
    as_fields,
    as_records,
    coefficient_views,
    digest_of,
    stored_road,
)
from racer.recording.setups import described_setup, value_changes
from racer.roads.road import Road
from racer.sim.build import Build
from racer.sim.controls import USUAL_WIDTH, Plan
from racer.sim.field import Grid

LARGEST_ROAD = 16 * 2**20  # bytes; a larger one is only named, by its SHA-256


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
            field, values = entry.car.field, as_fields(entry.car.all_values())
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
                stored = StoredPlan(as_records("pilot", pilot), as_records("path", path))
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
            name = digest_of(part := pack())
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
        parts = zip(RACE_PARTS, grid.tables, strict=True)
        return StoredGrid(entrants, {name: as_records(name, part) for name, part in parts})

    def _setup(self, sources: Sources, build: Build) -> str:
        return self._share(build, lambda: self._stored_setup(sources, build))

    def _stored_setup(self, sources: Sources, build: Build) -> StoredSetup:
        road = self._share(build.road, lambda: stored_road(build.road))
        described = described_setup(build.setup), value_changes(sources)
        model = build.tires[0].set.model
        spec = as_records("spec", build.spec, **coefficient_views(build.spec, model, build.method))
        return StoredSetup(*described, model.key, build.method.key, spec, road)
