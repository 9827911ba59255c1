"""Changing the setup without stopping the game: a road or a tire's missing set takes seconds."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from racer.config.setup import Setup
from racer.formats.sources import Sources
from racer.game.background import in_background
from racer.roads.road import Road
from racer.sim.corners import measured
from racer.tires.tire import Tire

if TYPE_CHECKING:
    from racer.game.game import Game

_PATIENCE = 0.05  # s that a frame waits, which is enough for a set that is there already

Edit = Callable[[Sources], Sources]


class Change(NamedTuple):
    edit: Edit
    done: Callable[[], object]  # once the car has taken it
    restarts: bool = False  # as a new drive


def _prepare(setup: Setup, new_track: bool) -> None:
    """Leave sets and road in their caches. Any complaint comes again when they are applied."""
    if new_track:
        Road(setup.track)
    for tire in (setup.front_tire, setup.rear_tire):
        Tire(tire, setup.tire_model.name)
    for corner in filter(None, setup.corners):
        measured(corner)


class Swap:
    """Makes the first of some changes that the car accepts, once its tires and road are ready."""

    def __init__(self, game: "Game", changes: Sequence[Change]) -> None:
        self._game, self._changes = game, list(changes)
        self._preparing: Future[None] | None = None
        self._from = self._to = game.sim.sources

    def advance(self) -> bool:
        """Do what can be done now, and say whether the swap is over."""
        game = self._game
        while self._changes:
            if self._preparing or game.attempt(self._start):
                assert self._preparing
                if not self._preparing.done():
                    game.notices.post(self._doing, "model")
                    return False
                game.notices.withdraw("model")
                if game.attempt(self._finish):
                    self._changes[0].done()
                    break
            self._preparing, self._changes = None, self._changes[1:]
        return True

    def _start(self) -> None:
        self._from = self._game.sim.sources
        self._to = self._changes[0].edit(self._from)
        setup = self._to.resolve()
        new_track = setup.track != self._game.sim.setup.track
        fitting = f"Fitting {setup.tire_model.name} to this tire, once"
        self._doing = f"Loading {setup.track.name}" if new_track else fitting
        if setup.corners != self._game.sim.setup.corners:
            self._doing = "Measuring the suspension. The first time takes up to a minute"
        self._preparing = in_background(partial(_prepare, setup, new_track))
        wait([self._preparing], _PATIENCE)

    def _finish(self) -> None:
        game, change = self._game, self._changes[0]
        sources = self._to if game.sim.sources is self._from else change.edit(game.sim.sources)
        (game.start_drive if change.restarts else game.sim.apply)(sources)
