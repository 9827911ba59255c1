"""Many cars on one road, stepped in one call on all cores. They do not meet each other."""

import itertools
import math
import sys
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import ArrayLike, NDArray

from racer.config.errors import InputError, number, quoted
from racer.formats.sources import Reference, Sources
from racer.physics.channels import WHEELS
from racer.physics.jit.fields import aligned_zeros
from racer.physics.layout import CAR, RING, WHEEL_CONTROLS
from racer.roads.road import Road
from racer.sim import initial_state
from racer.sim.build import Build, build
from racer.sim.car_data import STEPS_A_CALL, KernelCar, advance_many, as_numbers, new_rows
from racer.sim.controls import Controls, ControlTable, control_rows
from racer.sim.pickling import Portable
from racer.sim.simulation import Simulation
from racer.sim.stopping import checked_steps
from racer.telemetry.log import place_of

Task = TypeVar("Task")

MOST_CARS = 100_000  # about 3 GB
_LEAST_SHARED = 200  # steps of one car; fewer take less time than waking a thread does


class Fleet:
    """Each of `cars` is one car's settings, which override the common `settings`.

    Each car moves bit for bit as it would alone. It starts at rest, as after `reset()`.
    """

    def __init__(
        self,
        cars: Sequence[Mapping[str, Any]],
        track: Reference | None = None,
        settings: Mapping[str, Any] | None = None,
        config: Reference | Sources | None = None,
        threads: int | None = None,
    ) -> None:
        if not (isinstance(cars, Sequence) and 0 < len(cars) <= MOST_CARS):
            raise InputError(f"a fleet takes a list of 1 to {MOST_CARS:,} cars' settings")
        cores = getattr(numba.config, "NUMBA_DEFAULT_NUM_THREADS", 1)
        self._threads = cores if threads is None else int(number("threads", threads, 1, 1024))
        self._pool = ThreadPoolExecutor(self._threads, "fleet")
        common = Sources.chosen(track=track, settings=settings, config=config)
        self._setups = _setups(common, cars)
        self.builds = [tables for _, tables in self._setups]
        self.road: Road = self.builds[0].road

        self._cars, self._rows = aligned_zeros(len(cars), CAR), new_rows(len(cars))
        self._cones = np.tile(self.road.cones, len(cars))
        specs = [tables.spec[0] for tables in self.builds]
        self._first_ring = np.cumsum([0, *(4 * spec["tire"]["bristles"].any() for spec in specs)])
        self._rings = np.zeros(self._first_ring[-1], RING)
        self._top_gears = np.array([spec["gears"] for spec in specs])
        self._step_rate = min(spec["step_rate"] for spec in specs)
        self.reset()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_cars": Portable(self._cars), "_pool": None}

    def __setstate__(self, values: dict[str, Any]) -> None:
        vars(self).update(values, _pool=ThreadPoolExecutor(values["_threads"], "fleet"))

    def __repr__(self) -> str:
        return f"<Fleet of {len(self)} cars on {self.road.track.name}>"

    def __len__(self) -> int:
        return len(self._cars)

    def __getitem__(self, channel: str) -> NDArray[np.float64]:
        """Return a channel of every car, now."""
        return as_numbers(self._rows)[:, place_of(channel)].copy()

    @property
    def failed(self) -> NDArray[np.bool_]:
        """Say which cars' states are not finite. They step no further until they are reset."""
        return self._cars["work"]["failed"] != 0

    def reset(
        self,
        speed: ArrayLike = 0.0,
        position: ArrayLike | None = None,
        yaw: ArrayLike | None = None,
        height: ArrayLike = 0.0,
        gear: ArrayLike | None = None,
        which: ArrayLike | None = None,
        yaw_rate: ArrayLike = 0.0,
        sideslip: ArrayLike = 0.0,
    ) -> None:
        """As `Simulation.reset`, for the cars that `which` picks by index or mask, or for all.

        Each value is for all of those cars, or a list with one for each of them.
        """
        chosen = self._chosen(slice(None) if which is None else which)
        given = {"speed": speed, "position": position, "yaw": yaw, "height": height, "gear": gear}
        given |= {"yaw_rate": yaw_rate, "sideslip": sideslip}
        columns = [
            [None] * len(chosen) if value is None else _for_each(name, value, len(chosen)).tolist()
            for name, value in given.items()
        ]
        alike: dict[tuple[Build, initial_state.Start], list[int]] = {}
        for n, *values in zip(chosen, *columns, strict=True):
            start = initial_state.checked_start(self.builds[n], *values)
            alike.setdefault((self.builds[n], start), []).append(n)

        def place(setup_and_start: tuple[Build, initial_state.Start]) -> None:
            car = initial_state.placed(*setup_and_start)
            row = car.read()
            for n in alike[setup_and_start]:
                cars, rings, cones = self._parts(n, n + 1)
                cars.view("u1")[:], rings[:], cones[:] = (
                    car.records.view("u1"),
                    car.rings,
                    car.cones,
                )
                as_numbers(self._rows)[n] = row

        self._share(place, alike)

    def step(self, controls: Mapping[str, Any] | Controls | None = None, steps: int = 1) -> None:
        """Hold controls for some steps. Each is one value for all cars, or one for each car.

        `drive_torque` and `brake_torque` have four values along their last axis.
        """
        table, left = self._table(controls), checked_steps(steps, self._step_rate)
        while left:
            stride = min(left, STEPS_A_CALL)
            self._advance(table, stride)
            left -= stride

    def simulation(self, index: int) -> Simulation:
        """Return a separate Simulation that stands where one car does."""
        if not isinstance(index, int | np.integer):
            raise InputError(f"expected the index of a car, not {quoted(index)}")
        (n,) = self._chosen([index])
        sources, tables = self._setups[n]
        car = KernelCar(tables.spec, self.road)
        car.records, car.rings, car.cones = self._parts(n, n + 1)
        return Simulation.of(sources, tables, car)

    def _chosen(self, which: Any) -> list[int]:
        try:
            return np.atleast_1d(np.arange(len(self))[which]).ravel().tolist()
        except (IndexError, ValueError):
            raise InputError(f"{quoted(which)} does not pick from {len(self)} cars") from None

    def _parts(self, first: int, end: int) -> tuple[NDArray[np.void], ...]:
        """Return the records, rings and cones of a run of cars."""
        rings, cones = self._first_ring, len(self.road.cones)
        return (
            self._cars[first:end],
            self._rings[rings[first] : rings[end]],
            self._cones[first * cones : end * cones],
        )

    def _table(self, controls: object) -> ControlTable:
        if isinstance(controls, Controls):
            controls = {name: v for name, v in asdict(controls).items() if v is not None}
        if not isinstance(controls, Mapping | None) or "t" in (controls or ()):
            raise InputError(f"expected racer.Controls or a dict of them, not {quoted(controls)}")
        columns = dict(controls or {})
        for name in columns.keys() & WHEEL_CONTROLS:
            torques = np.transpose(_for_each(name, columns.pop(name), len(self)))
            columns |= {f"{name}_{wheel}": torques[i] for i, wheel in enumerate(WHEELS)}
        return control_rows(columns, self._top_gears, "as there are cars", _car_error)

    def _advance(self, table: ControlTable, steps: int) -> None:
        # Ever smaller runs of cars, so that there are few calls and yet the threads end together.
        least, most, ends = math.ceil(_LEAST_SHARED / steps), STEPS_A_CALL // steps, [0]
        while (left := len(self) - ends[-1]) > 0:
            ends.append(ends[-1] + min(max(left // (2 * self._threads), least), most, left))

        def advance(run: tuple[int, int]) -> None:
            (cars, rings, cones), these = self._parts(*run), slice(*run)
            advance_many(cars, rings, self.road, cones, table[these], steps, self._rows[these])

        self._share(advance, itertools.pairwise(ends))

    def _share(self, work: Callable[[Task], None], tasks: Iterable[Task]) -> None:
        """Work through the tasks on this thread and the pool's. Ctrl-C drops those not begun."""
        waiting = deque(tasks)

        def take_turns() -> None:
            while True:
                try:
                    task = waiting.popleft()
                except IndexError:
                    return
                work(task)

        others = [self._pool.submit(take_turns) for _ in range(1, min(self._threads, len(waiting)))]
        try:
            take_turns()
        finally:
            waiting.clear()
            for other in others:
                if not other.cancel():
                    other.result()


def _car_error(index: int, problem: str) -> InputError:
    return InputError(f"car {index}: {problem}")


def _setups(common: Sources, cars: Sequence[Mapping[str, Any]]) -> list[tuple[Sources, Build]]:
    """Build each car's tables; those with the same settings share theirs."""
    known: dict[str, tuple[Sources, Build]] = {}
    setups: list[tuple[Sources, Build]] = []
    for index, changes in enumerate(cars):
        if not isinstance(changes, Mapping):
            raise _car_error(index, f"expected a dict of settings, not {quoted(changes)}")
        with np.printoptions(floatmode="unique", threshold=sys.maxsize):
            key = repr(changes)
        if key not in known:
            before = setups[-1][1] if setups else None
            try:
                sources = common.changed(changes)
                setup = sources.resolve()
                if before and setup.track != before.setup.track:
                    raise InputError("a fleet has one track. Vary environment.grip instead")
                known[key] = sources, build(setup, before)
            except InputError as error:
                raise _car_error(index, str(error)) from None
        setups.append(known[key])
    return setups


def _for_each(name: str, value: Any, count: int) -> NDArray[Any]:
    """Spread one value over `count` cars, or check that there is one for each."""
    each = {"position": (2,), **dict.fromkeys(WHEEL_CONTROLS, (4,))}.get(name, ())
    try:
        if each and np.shape(value)[-1:] != each:
            raise ValueError(name)
        return np.broadcast_to(value, (count, *each))
    except ValueError:
        shapes = f"{each} or {(count, *each)}"
        raise InputError(f"{name} must have the shape {shapes}, not {quoted(value)}") from None
