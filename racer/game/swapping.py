"""Changing the tire model without stopping the game: a missing set takes seconds to fit."""

import contextlib
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from racer.config.errors import InputError
from racer.config.setup import Setup
from racer.tires.tire import Tire

if TYPE_CHECKING:
    from racer.game.game import Game

_PATIENCE = 0.05  # s that a frame waits, which is enough for a set that is there already


def _prepare(setup: Setup, model: str) -> None:
    """Leave the sets in the cache. Any complaint comes again when the model is applied."""
    with contextlib.suppress(InputError):
        for tire in (setup.front_tire, setup.rear_tire):
            Tire(tire, model)


class ModelSwap:
    """Puts the car on the first of some models that it accepts, once that one is ready."""

    def __init__(self, game: "Game", models: Sequence[str]) -> None:
        self._game, self._models = game, list(models)
        self._worker: threading.Thread | None = None

    def advance(self) -> bool:
        """Do what can be done now, and say whether the swap is over."""
        game = self._game
        while self._models:
            model = self._models[0]
            if self._worker is None:
                arguments = game.sim.setup, model
                self._worker = threading.Thread(target=_prepare, args=arguments, daemon=True)
                self._worker.start()
                self._worker.join(_PATIENCE)
            if self._worker.is_alive():
                game.notices.post(f"Fitting {model} to this tire, once. Drive on", "model")
                return False
            game.notices.withdraw("model")
            if game.apply({"tire_model": model}):
                game.notices.post(f"Tire model {model}", "model")
                break
            self._worker, self._models = None, self._models[1:]
        return True
