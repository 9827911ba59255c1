"""The game takes up what version 0.1 stored. See tests/released."""

import shutil

import pygame
import pytest

from racer.folders import config_folder
from racer.game.input.bindings import Binding, Wheel
from tests.game.playing import VirtualDevice, hold, play_for
from tests.released.test_format_1 import EXPECTED, HERE

pytestmark = pytest.mark.filterwarnings("ignore::racer.config.errors.InputWarning")
SPRINT = {"track": HERE / "sprint.toml"}


def test_choices_and_bindings_are_all_taken_up(start_game):
    config_folder().mkdir()
    for name in ("choices.toml", "bindings.toml"):
        shutil.copy(HERE / name, config_folder())
    game = start_game()
    VirtualDevice()
    game.update(0)
    setup, controls = game.sim.setup, game.settings.controls
    assert not any("not used" in notice for notice in game.notices.shown)
    assert (setup.car.name, game.sim.build.method.number) == ("Hatch", 3)
    assert (setup.settings.aids.abs, controls.steering_aid) == (False, False)
    assert (controls.force_cap, game.settings.graphics.units) == (0.45, "mph")
    keys = game.player.keys
    assert (keys.control_of(pygame.K_i), keys.control_of(pygame.K_6)) == ("throttle", "camera")
    profile = game.player.devices.wheel.profile
    assert profile.wheel == Wheel(rotation_deg=540, force_direction=-1)
    assert profile.bindings["brake"] == Binding("Axis 2", 1, -1, dead_zone=0.03, saturation=0.98)


def test_a_persons_best_lap_is_the_ghost(start_game, data):
    shutil.copytree(HERE / "laps", data / "laps")
    game = start_game(SPRINT)
    game.update(0)
    assert game.laps.best.time == pytest.approx(EXPECTED["lap_times"]["person"])
    assert game.ghost.gap(game.sim.channels())[0].startswith("Best")


def test_the_computers_lap_is_known_as_its_own_and_outlasts_a_persons(start_game, data):
    shutil.copytree(HERE / "laps", data / "laps")
    setup = SPRINT | {"car": "gt", "tire": HERE / "supplier.tir"}
    game = start_game(setup)
    game.update(0)
    assert game.laps.best.time == pytest.approx(EXPECTED["lap_times"]["computer"])
    assert game.ghost.gap(game.sim.channels())[0].startswith("Computer")
    hold(pygame.K_UP)
    play_for(game, 9)
    assert game.laps.best.time == game.sim["last_lap_time"]
    for path in (data / "laps").iterdir():
        if not path.name.endswith(".computer.lap"):
            path.unlink()
    again = start_game(setup)
    again.update(0)
    assert again.laps.best.time == pytest.approx(EXPECTED["lap_times"]["computer"])
