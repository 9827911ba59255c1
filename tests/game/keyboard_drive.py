"""Record tests/replays/keyboard.racer again: `python -m tests.game.keyboard_drive`."""

import os
from pathlib import Path

import pygame

from racer.formats.sources import Sources
from racer.game.app import play
from tests.game.playing import holding
from tests.support import ROOT

SETUP = {"track": "flat", "tire_model": "mf52", "telemetry.rate": 20, "graphics.view": "plan"}
KEYS = (  # seconds, and the keys that are held for them
    (2.2, pygame.K_UP),
    (1.0, pygame.K_UP, pygame.K_LEFT),
    (0.2, pygame.K_z),
    (0.8, pygame.K_UP, pygame.K_RIGHT),
    (0.3, pygame.K_SPACE, pygame.K_RIGHT),
    (0.7, pygame.K_DOWN),
)


def record(path: Path):
    game = play.start(Sources.read().changed(SETUP), None, record=path)
    for seconds, *keys in KEYS:
        holding(game, seconds, *keys)
    game.player.close()
    game.close()


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    record(ROOT / "tests" / "replays" / "keyboard.racer")
