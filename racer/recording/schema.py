"""A journal as plain values by name, for the notes of a recording.

All that was worked out at load time is stored, since that may differ between machines.
"""

import hashlib
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from racer.physics.race.tables import MOST_CARS, RACE_TYPES
from racer.physics.road import ROAD
from racer.physics.tire.dispatch import coefficients_in
from racer.physics.tire.interface import Part
from racer.physics.vehicle.collision.cones import CONE
from racer.recording.opponents import OpponentRows
from racer.recording.stored_fields import Views, stored_views, usual_values
from racer.roads.road import NO_CIRCUIT, Pose, Road
from racer.sim.initial_state import Start

Step = Annotated[int, msgspec.Meta(ge=0, le=2**40)]
ROAD_PARTS = {"table": np.zeros(1, ROAD), **NO_CIRCUIT, "cones": np.zeros(0, CONE)}
SET_PREFIXES = "tire.set.", "tire.method_set."
RACE_PARTS = dict(
    zip(("rules", "entries", "lanes", "pilot", "marks", "path"), RACE_TYPES, strict=True)
)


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


def as_fields(arrays: Mapping[str, NDArray[Any]]) -> Fields:
    return {
        name: Values(a.dtype.kind, a.shape, a.astype(f"<{a.dtype.kind}8").tobytes())  # type: ignore[arg-type]
        for name, a in arrays.items()
    }


def fill(views: Views, fields: Fields, usual: Mapping[str, float]) -> None:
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


def as_records(record: str, array: NDArray[Any], **more: NDArray[Any]) -> Records:
    return Records(array.shape, as_fields(stored_views(record, array) | more))


def as_array(record: str, stored: Records, dtype: np.dtype[Any]) -> NDArray[Any]:
    if np.prod(stored.shape, dtype=object) * 8 > max(
        (len(v.data) for v in stored.fields.values()), default=0
    ):
        raise ValueError("a table is larger than its values")
    array = np.zeros(stored.shape, dtype)
    fill(stored_views(record, array), stored.fields, usual_values(record))
    return array


def coefficient_views(spec: NDArray[np.void], *parts: Part) -> Views:
    laid = (coefficients_in(spec["tire"], part) for part in parts)
    pairs = zip(SET_PREFIXES, laid, strict=True)
    return {prefix + name: own[name] for prefix, own in pairs for name in own.dtype.names or ()}


def digest_of(part: Shared) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(part)).hexdigest()


def stored_road(road: Road) -> StoredRoad:
    parts = zip(ROAD_PARTS, (*road.tables, road.cones), strict=True)
    return StoredRoad({name: as_records(name, part) for name, part in parts})
