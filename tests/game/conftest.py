import os
import subprocess

import pygame
import pytest
from pygame._sdl2 import controller

from racer.folders import cache_folder, config_folder, data_folder
from racer.formats.sources import Sources
from racer.game.app import play
from racer.game.app.loading import uncompiled
from racer.game.app.probe import GlProbe
from racer.game.setup.ab_setups import Pair
from racer.game.storage.choices import Choices
from racer.physics.jit.workers import prepare
from racer.physics.registry import METHODS, MODELS
from racer.physics.tire.dispatch import tire_units
from tests.support import need_program


@pytest.fixture(scope="session")
def compiled_kernels():
    """Compile what the tests pick while driving, so that it is taken up in the same frame."""
    units = [unit for model in MODELS for method in METHODS for unit in tire_units(model, method)]
    prepare([*uncompiled(Sources.read().resolve()), *units])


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


@pytest.fixture(autouse=True)
def data(tmp_path_factory, monkeypatch):
    """Give the test, and any process that it starts, a home that shares only the cache."""
    home = tmp_path_factory.mktemp("hôme of a user")
    cache_folder().mkdir(parents=True, exist_ok=True)
    (home / "cache").symlink_to(cache_folder().resolve(), target_is_directory=True)
    monkeypatch.setenv("RACER_HOME", str(home))
    return data_folder()


@pytest.fixture
def start_game(compiled_kernels):
    """Return a function that starts the game as the command does, on `display` or on none.

    Each start finds what the last game remembered.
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
        choices = Choices(config_folder())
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
