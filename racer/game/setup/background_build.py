"""Changing the setup without stopping the host: code, a road or a tire's set takes seconds."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, NamedTuple

from racer.config.setup import Setup
from racer.formats.sources import Sources
from racer.game.core.background import in_background
from racer.game.setup.host import Host
from racer.physics.jit.units import Compilable
from racer.physics.jit.workers import missing, prepare
from racer.roads.road import Road
from racer.sim.build import units_for
from racer.sim.build.corners import measured
from racer.tires.tire import Tire

_PATIENCE = 0.05  # s that a frame waits, which is enough for a set that is there already

Edit = Callable[[Sources], Sources]


class SetupChange(NamedTuple):
    edit: Edit
    done: Callable[[], object]  # once the car has taken it
    restarts: bool = False  # as a new drive
    for_idle: Mapping[str, Any] | None = None  # the keys that it sets, if it is for the idle side


def _prepare(setup: Setup, new_track: bool, uncompiled: list[Compilable]) -> None:
    """Leave code, sets and road in their caches. A complaint comes again when they are applied."""
    prepare(uncompiled)
    if new_track:
        Road(setup.track)
    for tire in (setup.front_tire, setup.rear_tire):
        Tire(tire, setup.tire_model.key)
    for corner in filter(None, setup.corners):
        measured(corner)


class Swap:
    """Makes the first of some changes that the car accepts, once its tires and road are ready."""

    def __init__(self, host: Host, changes: Sequence[SetupChange]) -> None:
        self._host, self._changes = host, list(changes)
        self._preparing: Future[None] | None = None
        self._from = self._to = host.sim.sources

    def advance(self) -> bool:
        """Do what can be done now, and say whether the swap is over."""
        host = self._host
        while self._changes:
            if self._preparing or host.attempt(self._start):
                assert self._preparing
                if not self._preparing.done():
                    host.notices.post(self._doing, "model")
                    return False
                host.notices.withdraw("model")
                if host.attempt(self._finish):
                    self._changes[0].done()
                    break
            self._preparing, self._changes = None, self._changes[1:]
        return True

    def _start(self) -> None:
        self._from = self._sources()
        self._to = self._changes[0].edit(self._from)
        setup = self._to.resolve()
        new_track = setup.track != self._host.sim.setup.track
        fitting = f"Fitting {setup.tire_model.name} to this tire, once"
        if uncompiled := missing(units_for(setup)):
            fitting = "Compiling, once. Drive on meanwhile"
        self._doing = f"Loading {setup.track.name}" if new_track else fitting
        if setup.corners != self._host.sim.setup.corners:
            self._doing = "Measuring the suspension. The first time takes some seconds"
        self._preparing = in_background(partial(_prepare, setup, new_track, uncompiled))
        wait([self._preparing], _PATIENCE)

    def _finish(self) -> None:
        host, change = self._host, self._changes[0]
        sources = self._to if self._sources() is self._from else change.edit(self._sources())
        if change.for_idle is not None:
            host.sides.choose_idle(sources, change.for_idle)
        else:
            (host.start_drive if change.restarts else host.sim.apply)(sources)

    def _sources(self) -> Sources:
        host = self._host
        return host.sim.sources if self._changes[0].for_idle is None else host.sides.other
