import os
import subprocess

import pygame
import pytest
from pygame._sdl2 import controller

from racer.formats.sources import Sources
from racer.game import best_laps, drives, play, tuning
from racer.game.choices import Choices
from racer.game.probe import GlProbe
from racer.game.sides import Pair
from racer.sim.simulation import Simulation
from tests.support import need_program


@pytest.fixture(scope="session")
def compiled_kernels():
    Simulation(friction_circle_method=3)  # which calls every one of them


@pytest.fixture(scope="session")
def x_server():
    """Start an X server of our own, and return its DISPLAY."""
    need_program("Xvfb")
    with start_xvfb() as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def x_server_without_gl():
    need_program("Xvfb")
    with start_xvfb("-extension", "GLX") as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


def start_xvfb(*options):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset", *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


@pytest.fixture
def data(tmp_path, monkeypatch):
    """Give the game a data folder of its own."""
    for module in (drives, best_laps, tuning):
        monkeypatch.setattr(module, "data_folder", lambda: tmp_path / "data")
    return tmp_path / "data"


@pytest.fixture
def start_game(compiled_kernels, data):
    """Return a function that starts the game as the command does, on `display` or on none.

    Each start finds what the last game remembered, in `data`/../config.
    """
    environment, games = dict(os.environ), []

    def start(settings=None, display=None, a=None, b=None, **options):
        os.environ["SDL_VIDEODRIVER"] = "x11" if display else "dummy"
        os.environ["DISPLAY"] = display or ""
        os.environ["SDL_AUDIODRIVER"] = "dummy"
        for game in games:
            game.player.close()
        small = {"track": "flat", "graphics.width": 640, "graphics.height": 360, "audio.volume": 0}
        view = {"graphics.view": "3d" if display else "plan"}
        choices = Choices(data.parent / "config")
        sources = Sources.read().changed(small | view | (settings or {}), "--set")
        sources = choices.recall(sources, None, shown_only=False)
        options["choices"] = choices
        wants_gl = sources.resolve().settings.graphics.view == "3d"
        pair = Pair(sources, a or {}, b or {}) if a or b else None
        probe = GlProbe() if wants_gl else None
        games.append(play.start(sources.changed(a or {}), probe, pair=pair, **options))
        return games[-1]

    yield start
    for game in games:
        game.player.close()
        game.close()
    controller.quit()
    pygame.joystick.quit()
    pygame.display.quit()
    os.environ.clear()
    os.environ.update(environment)
