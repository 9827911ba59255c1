"""One car's record, and the call that steps it."""

import hashlib
from collections.abc import Container
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.physics.channels import CHANNEL_NAMES, CHANNELS, READINGS, WHEELS
from racer.physics.driver.path_following import PILOT, WAYPOINT
from racer.physics.jit.fields import aligned_zeros
from racer.physics.layout import AUTOMATIC, CAR, RING
from racer.physics.race.step import advance_race
from racer.physics.step import advance
from racer.physics.vehicle.holding import HOLD
from racer.recording.stored_fields import Views, stored_views
from racer.roads.road import Road
from racer.sim.controls import USUAL_WIDTH, ControlTable, Plan
from racer.sim.field import FIELD_STATE, Field
from racer.sim.pickling import Portable

Steps = NDArray[np.int64]

STEPS_A_CALL = 100_000  # the kernel cannot be interrupted, so it must return this often
KEEP_CONTROLS: ControlTable = np.zeros((0, USUAL_WIDTH))
NO_ROWS, _NO_PILOT, _NO_PATH = np.zeros(0, READINGS), np.zeros(0, PILOT), np.zeros(0, WAYPOINT)
NO_MARKS, _NOW = np.zeros(0, np.int64), np.zeros(1, np.int64)
_NO_HOLD = np.zeros(0, HOLD)
_NO_SHADOW = np.zeros(0, CAR), np.zeros(0, RING), NO_ROWS


def new_rows(count: int) -> NDArray[np.void]:
    return np.empty(count, READINGS)


def as_numbers(rows: NDArray[np.void]) -> NDArray[np.float64]:
    """Return READINGS records as a matrix, by row and then by channel."""
    return rows.view(np.float64).reshape(len(rows), len(CHANNELS))


def advance_many(
    cars: NDArray[np.void],
    rings: NDArray[np.void],
    road: Road,
    cones: NDArray[np.void],
    controls: ControlTable,
    steps: int,
    rows: NDArray[np.void],
) -> None:
    """Step contiguous cars, each on its own row of controls, and then fill in a row for each."""
    marks = np.array([steps], np.int64)
    ground, driving = (road.tables, cones), (_NO_PILOT, _NO_PATH, controls, 0, steps)
    advance.unchecked(cars, rings, *ground, *driving, marks, rows, *_NO_SHADOW, _NO_HOLD)


def _tires_identity(spec: Any) -> tuple[object, ...]:
    """Return what makes a set of tires another one. Water, models and the rate of wear do not."""
    if not spec["rubber"]["heats"]:
        return (int(spec["tire"]["varies"]),)
    kept = "tread", "base", "fill", "best", "carcass_capacity", "gas_capacity", "first_tread"
    parts = [spec["rubber"][name] for name in kept] + [spec["tire"][n] for n in ("radius", "width")]
    return tuple(part.tobytes() for part in parts)


class KernelCar:
    """A CAR record on a road. In a race it is the first of a field, which goes where it goes."""

    field: Field | None = None

    def __init__(self, spec: NDArray[np.void], road: Road) -> None:
        self.records = aligned_zeros(1, CAR)
        self.rings = np.zeros(0, RING)  # four, while the tires have bristles
        self.road, self.cones = road, road.cones.copy()
        self.refit(spec, road)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"records": Portable(self.records)}

    def __setstate__(self, values: dict[str, Any]) -> None:
        vars(self).update(values)
        if self.field:
            self.records = self.field.cars[:1]

    @property
    def spec(self) -> Any:
        return self.records["spec"][0]

    @property
    def state(self) -> Any:
        return self.records["state"][0]

    @property
    def work(self) -> Any:
        return self.records["work"][0]

    @property
    def patch(self) -> Any:
        return self.records["patch"][0]

    @property
    def ticks(self) -> int:
        """Return the number of steps since the reset."""
        return int(self.records["state"]["tick"][0])

    def copy(self) -> "KernelCar":
        return self._duplicate().among(self.field)

    def alone(self) -> "KernelCar":
        """Return a copy that is in no race."""
        twin = self._duplicate()
        if self.field:
            twin.work["wake"] = 0
        return twin

    def among(self, field: Field | None) -> "KernelCar":
        """Take the first place in a copy of a field, and return this car."""
        if field:
            self.field = field.copy()
            self.field.cars[:1].view("u1")[:] = self.records.view("u1")
            self.records = self.field.cars[:1]
        return self

    def _duplicate(self) -> "KernelCar":
        twin = object.__new__(KernelCar)
        twin.records, twin.road = aligned_zeros(1, CAR), self.road
        twin.records.view("u1")[:] = self.records.view("u1")
        twin.rings, twin.cones = self.rings.copy(), self.cones.copy()
        return twin

    def refit(self, spec: NDArray[np.void], road: Road) -> None:
        """Take new tables. A tread of another kind or size starts again from the slips."""
        old, new = self.spec["tire"], spec["tire"][0]
        if any(np.any(old[key] != new[key]) for key in ("model", "rolls", "bristles")):
            self.rings = np.zeros(4 * new["bristles"].any(), RING)
            for key in ("deflection_x", "deflection_y", "phase", "seeded"):
                self.state["tread"][key] = 0
        if old.tobytes() != new.tobytes():
            self.state["tread"]["length_x"] = self.state["tread"]["length_y"] = 0
        if road.track.all_cones != self.road.track.all_cones:
            self.cones = road.cones.copy()
        is_new_set = _tires_identity(self.spec) != _tires_identity(spec[0])
        if self.spec["motors"]["fitted"] != spec["motors"]["fitted"][0]:
            self._forget_powertrain()
        if not spec["bushes"]["fitted"][0]:
            self.state["bent_steer"] = self.state["bent_lean"] = 0
        self.records["spec"], self.road = spec, road
        if is_new_set:
            self._fit_new_tires()

    def _forget_powertrain(self) -> None:
        """Engines and motors each leave the other's values alone."""
        for name in ("clutch_impulse", "engine_impulse", "battery_used"):
            self.state[name] = 0
        for name in ("engine_torque", "drive_torque_applied", "motor_torque", "battery_power"):
            self.work[name] = 0

    def _fit_new_tires(self) -> None:
        rubber, condition = self.spec["rubber"], self.state["condition"]
        self.state["condition"] = self.work["water_depth"] = 0
        for name in ("more_grip", "more_stiffness", "more_rolling", "more_vertical", "pressure"):
            self.state["tread"][name] = 0
        self.patch["stiffening"] = self.patch["pressure"] = 0
        if rubber["heats"]:
            condition["surface"] = condition["bulk"] = rubber["first_tread"]
            condition["carcass"], condition["gas"] = rubber["first_carcass"], rubber["first_gas"]
            heat_error = [CHANNEL_NAMES.index(f"heat_error_{wheel}") for wheel in WHEELS]
            condition["heat_out"] = self.read()[heat_error]  # so that the books start level

    def advance(
        self,
        controls: ControlTable | Plan,
        steps: int,
        elapsed: int = 0,
        marks: Steps = NO_MARKS,
        rows: NDArray[np.void] = NO_ROWS,
        shadow: "tuple[KernelCar, NDArray[np.void]] | None" = None,
        hold: NDArray[np.void] = _NO_HOLD,
        others: tuple[Steps, NDArray[np.void]] = (NO_MARKS, NO_ROWS),
    ) -> bool:
        """See `racer.physics.step.advance`. A shadow comes with its own rows, or none.

        `others` are the marks and the rows of a race's opponents.
        """
        pilot, path, table = _NO_PILOT, _NO_PATH, controls
        if isinstance(controls, Plan):
            pilot, path, table = controls
            if elapsed == 0 and steps:  # the driver finds its place
                driver = self.state["driver"]
                driver["node"], driver["gear"] = -1, AUTOMATIC
                driver["clock"], driver["pedal_cap"] = 0, 1
        shadows, shadow_rings, shadow_rows = (
            (shadow[0].records, shadow[0].rings, shadow[1]) if shadow else _NO_SHADOW
        )
        if field := self.field:
            return advance_race.unchecked(
                field.cars, self.rings, field.rings, field.racers, field.first_passed,
                field.grid.tables, self.road.tables, self.cones, pilot, table, elapsed, steps,
                marks, rows, *others, shadows, shadow_rings, shadow_rows,
            )  # fmt: skip
        return advance.unchecked(
            self.records, self.rings, self.road.tables, self.cones, pilot, path, table, elapsed,
            steps, marks, rows, shadows, shadow_rings, shadow_rows, hold,
        )  # fmt: skip

    def read(self) -> NDArray[np.float64]:
        """Return every channel, now."""
        row = new_rows(1)
        self.advance(KEEP_CONTROLS, 0, 0, _NOW, row)
        return as_numbers(row)[0]

    def read_opponents(self) -> NDArray[np.float64]:
        """Return every channel of each opponent, now."""
        rows = new_rows(len(self.field.cars) - 1 if self.field else 0)
        self.advance(KEEP_CONTROLS, 0, others=(_NOW, rows))
        return as_numbers(rows)

    def opponents(self) -> list[dict[str, float]]:
        rows = self.read_opponents().tolist() if self.field else []
        return [dict(zip(CHANNEL_NAMES, row, strict=True)) for row in rows]

    def refresh(self) -> None:
        """After a change by hand, make the forces that are shown those of the present state."""
        trial = self._duplicate()
        trial.advance(KEEP_CONTROLS, 1)
        self.records["work"], self.records["patch"] = trial.records["work"], trial.records["patch"]
        trial.rings[["ux", "uy"]] = self.rings[["ux", "uy"]]
        self.rings = trial.rings
        self.state["tread"]["pressed"] = trial.state["tread"]["pressed"]

    def state_values(self) -> Views:
        """Return views of all that moves, by stored name."""
        used = self.spec["tire"]["bristles"].max()
        deflections = {f"bristles.{axis}": self.rings[axis][:, :used] for axis in ("ux", "uy")}
        hits = {"cones.hit": stored_views("cones", self.cones)["hit"]}
        race = self.field.values("state") if self.field else {}
        return stored_views("state", self.records["state"]) | deflections | hits | race

    def all_values(self) -> Views:
        """Return views of the state and of the last step's results, which the driver acts on."""
        race = self.field.values("work", "patch") if self.field else {}
        return (
            self.state_values()
            | race
            | {
                f"{record}.{name}": view
                for record in ("work", "patch")
                for name, view in stored_views(record, self.records[record]).items()
            }
        )

    def state_names(self) -> list[str]:
        """Return the names of all that may come to be hashed, since a race can begin later."""
        return sorted({*self.state_values(), *FIELD_STATE})

    def state_hash(self, names: Container[str] | None = None) -> str:
        """Hash the state's values by name, so that the hash outlives a change of layout."""
        digest = hashlib.sha256()
        for name, values in sorted(self.state_values().items()):
            if names is None or name in names:
                # Neither the sign of zero nor the bits of a NaN may count.
                plain = np.where(values == values, values + 0.0, np.nan).astype("<f8")
                digest.update(name.encode() + b"\0" + plain.tobytes())
        return digest.hexdigest()[:32]


def named_values(records: NDArray[np.void], prefix: str = "") -> dict[str, NDArray[Any]]:
    """Return views of all the fields of nested records, by dotted name."""
    if records.dtype.names is None:
        return {prefix.removesuffix("."): records}
    views: dict[str, NDArray[Any]] = {}
    for name in records.dtype.names:
        views |= named_values(records[name], f"{prefix}{name}.")
    return views
