"""The game's core runs with no window, and takes a user's own code while it drives."""

import graphlib
import threading

import pygame
import pytest

from racer.game.setup import background_build
from tests.game.playing import play_for, tap
from tests.game.test_actions import finish_swap
from tests.game.test_corners import save
from tests.support import run_python
from tests.tires.test_own_code import SOURCE

WITHOUT_A_WINDOW = """
import pygame, racer
from racer.game.core.session import Session
from racer.game.storage.choices import Choices

sim = racer.Simulation(track="flat")
sim.reset(speed=20)
session = Session(sim, sim.setup.settings.telemetry, Choices())
for frame in range(121):
    session.pass_time(0.02, rewinding=100 <= frame < 120)
session.close()
print(0.5 < sim["t"] < 1.9, pygame.display.get_init())
"""


def test_a_session_drives_and_rewinds_without_a_window():
    assert run_python("-c", WITHOUT_A_WINDOW).stdout.split() == ["True", "False"]


def test_no_modules_of_the_game_import_each_other_in_a_circle():
    graph = pytest.importorskip("grimp").build_graph("racer", cache_dir=None)
    modules = graph.find_descendants("racer.game")
    imports = {name: graph.find_modules_directly_imported_by(name) & modules for name in modules}
    assert len([*graphlib.TopologicalSorter(imports).static_order()]) == len(modules) > 50


def test_a_model_that_is_not_compiled_yet_does_not_stop_the_car(start_game, monkeypatch):
    game, compiled = start_game(), threading.Event()
    monkeypatch.setattr(background_build, "missing", lambda units: units)
    monkeypatch.setattr(background_build, "prepare", lambda _: compiled.wait(60))
    tap(game, pygame.K_m)
    play_for(game, 1)
    assert game.sim.steps >= 1000 and game.sim.build.method.number == 8
    assert "Compiling" in game.notices.shown[-1]
    compiled.set()
    finish_swap(game)
    assert game.sim.build.method.number == 3


def test_a_users_model_is_reloaded_when_saved_and_is_never_remembered(start_game, tmp_path):
    (path := tmp_path / "mine.py").write_text(SOURCE, "utf-8")
    game = start_game({"tire_model": f"{path}:mine", "tire.mu": 1})

    def peak():
        return game.sim.build.tires[0].forces(3200).peak_y

    before = peak()
    save(game, path, "c.mu * fz", "0.5 * c.mu * fz")
    assert peak() == pytest.approx(before / 2, rel=0.01)
    assert game.notices.shown[-1] == "Reloaded mine.py"
    save(game, path, "0.5 * c.mu", "0.5 * c.nu")
    assert "mine.py, line 11" in game.notices.shown[-1]
    assert peak() == pytest.approx(before / 2, rel=0.01)

    own = game.sim.setup.tire_model
    game.changer.choose({"physics.tire_model": "dugoff"})
    finish_swap(game)
    tap(game, pygame.K_t)
    finish_swap(game)
    assert game.sim.setup.tire_model is own
    game.changer.choose({"physics.tire_model": own.key})
    finish_swap(game)
    assert start_game().sim.setup.tire_model.name == "dugoff"
