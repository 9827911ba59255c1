"""A race's cars: who they are, which never changes, and all of them that moves."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.formats.sources import Sources
from racer.physics.jit.fields import aligned_zeros
from racer.physics.layout import CAR, RING
from racer.physics.race.tables import LOOPS, RACER, RaceTables
from racer.recording.stored_fields import Views, kernel_names, stored_views
from racer.roads.road import Pose
from racer.sim.pickling import Portable

if TYPE_CHECKING:
    from racer.sim.build import Build

_TREAD = "ux", "uy"  # all that lasts of a ring from one step to the next
FIELD_STATE = [
    "field.first_passed",
    *(f"field.bristles.{axis}" for axis in _TREAD),
    *(f"field.{record}.{name}" for record in ("racer", "state") for name in kernel_names(record)),
]


class Entrant(NamedTuple):
    name: str
    paint: str  # as #rrggbb; empty for the car's own
    sources: Sources
    build: "Build"
    pose: Pose  # on the grid
    place: int  # likewise, from 1


@dataclass(frozen=True, eq=False)
class Grid:
    """The first entrant is the simulation's own car, with the setup that its driver practised."""

    entrants: tuple[Entrant, ...]
    tables: RaceTables

    @property
    def laps(self) -> int:
        return int(self.tables.rules["laps"][0])


class Field:
    """Its first record is the simulation's own car, which keeps its own bristles."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.cars = grid, aligned_zeros(len(grid.entrants), CAR)
        self.cars["spec"] = np.concatenate([each.build.spec for each in grid.entrants])
        self.racers = np.zeros(len(self.cars), RACER)
        self.first_passed = np.zeros(grid.laps * LOOPS + 1)
        bristles = self.cars["spec"]["tire"]["bristles"][1:].max(axis=1)
        self._rings: NDArray[np.void] | None = None
        self._tread = [np.zeros((4 * np.count_nonzero(bristles), bristles.max())) for _ in _TREAD]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"cars": Portable(self.cars), "_rings": None}

    @property
    def rings(self) -> NDArray[np.void]:
        """Return the opponents' bristles. They are large, so a copy has none until it steps."""
        if self._rings is None:
            count, used = self._tread[0].shape
            self._rings, kept = np.zeros(count, RING), self._tread
            self._tread = [self._rings[axis][:, :used] for axis in _TREAD]
            for view, values in zip(self._tread, kept, strict=True):
                view[:] = values
        return self._rings

    def copy(self) -> "Field":
        twin = object.__new__(Field)
        twin.grid, twin.cars = self.grid, aligned_zeros(len(self.cars), CAR)
        twin.cars.view("u1")[:] = self.cars.view("u1")
        twin.racers, twin.first_passed = self.racers.copy(), self.first_passed.copy()
        twin._rings, twin._tread = None, [values.copy() for values in self._tread]
        return twin

    def values(self, *records: str) -> Views:
        """Return views of the race's state and of these parts of each opponent, by stored name."""
        views = {"first_passed": self.first_passed}
        views |= {f"bristles.{axis}": v for axis, v in zip(_TREAD, self._tread, strict=True)}
        parts = {"racer": self.racers} | {record: self.cars[record][1:] for record in records}
        for record, array in parts.items():
            views |= {f"{record}.{n}": view for n, view in stored_views(record, array).items()}
        return {f"field.{name}": view for name, view in views.items()}
