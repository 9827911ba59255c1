import math
import threading
import time

import pygame
import pytest

from racer.config.errors import InputError, warn
from racer.config.settings import Graphics, find_method
from racer.game.actions import AIDS, aid_is_on
from racer.game.input.controls import CONTROLS, KEYED
from racer.game.setup import background_build
from racer.physics.registry import METHODS, MODELS
from racer.render.overlays.pages import PAGES
from tests.game.playing import hold, holding, play_for, tap
from tests.support import ROOT


@pytest.fixture
def moving(start_game):
    game = start_game({"track": "club"})
    hold(pygame.K_UP)
    play_for(game, 4)
    return game


def finish_swap(game):
    while game.changer.busy:
        time.sleep(0.02)  # leave the processor to the fit
        game.update(0)


def swap_model(game):
    tap(game, pygame.K_t)
    finish_swap(game)


def test_one_key_visits_every_method_even_where_native_falls_back(start_game):
    game, visited = start_game({"tire_model": "pacejka89"}), set()
    for _ in METHODS:
        tap(game, pygame.K_m)
        finish_swap(game)
        visited.add(find_method(game.sim.setup.settings.physics.friction_circle_method).number)
    assert visited == {method.number for method in METHODS}


def test_one_key_visits_every_model_while_the_car_drives_on(moving):
    visited, speed = set(), moving.sim["speed"]
    for _ in MODELS:
        swap_model(moving)
        play_for(moving, 0.2)
        visited.add(moving.sim.build.summary["tire_model"])
    assert visited == {model.name for model in MODELS}
    assert moving.sim["speed"] > speed


def test_the_car_drives_on_while_a_set_is_fitted(moving, monkeypatch):
    fitted, before = threading.Event(), moving.sim.build.summary["tire_model"]
    monkeypatch.setattr(background_build, "Tire", lambda *_: fitted.wait(60))
    tap(moving, pygame.K_t)
    play_for(moving, 1)
    assert moving.sim["t"] == pytest.approx(5)
    assert moving.sim.build.summary["tire_model"] == before
    assert "Fitting" in moving.notices.shown[-1]
    fitted.set()
    finish_swap(moving)
    assert moving.sim.build.summary["tire_model"] != before


def test_a_model_that_is_refused_is_reported_and_passed_over(moving, monkeypatch):
    apply, tried = moving.sim.apply, []

    def refuse_the_first(changes):
        tried.append(changes.settings.get("physics", "tire_model"))
        if len(tried) == 1:
            raise InputError("this one does not fit")
        warn("this one is rough")
        apply(changes)

    monkeypatch.setattr(moving.sim, "apply", refuse_the_first)
    swap_model(moving)
    assert moving.sim.build.summary["tire_model"] == tried[1]
    assert moving.notices.shown[:2] == ["this one does not fit", "this one is rough"]


@pytest.mark.parametrize("aid", AIDS, ids=lambda aid: aid.key)
def test_each_aid_has_a_key(start_game, aid):
    game = start_game()
    usual = {other: aid_is_on(game, other) for other in AIDS}
    assert usual[aid] == (aid.key != "stability_control")
    tap(game, pygame.key.key_code(KEYED[aid.key].keys[0]))
    assert [other for other in AIDS if aid_is_on(game, other) != usual[other]] == [aid]


def test_shift_keys_work_once_shifting_is_manual(moving):
    tap(moving, pygame.K_3)
    gear = moving.sim["gear_engaged"]
    tap(moving, pygame.K_e)
    play_for(moving, 1)
    assert moving.sim["gear_engaged"] == gear + 1


def test_a_pause_stops_the_car_and_the_lap_timer(moving):
    tap(moving, pygame.K_p)
    before = moving.sim.state_hash(), moving.sim["lap_time"]
    play_for(moving, 1)
    assert (moving.sim.state_hash(), moving.sim["lap_time"]) == before
    tap(moving, pygame.K_p)
    play_for(moving, 1)
    assert moving.sim["lap_time"] == pytest.approx(before[1] + 1)


def test_recovering_keeps_the_clock_and_restarting_does_not(moving):
    tap(moving, pygame.K_r)
    shown = moving.stepper.shown()
    assert shown["speed"] < 0.001
    assert shown["t"] == pytest.approx(4)
    tap(moving, pygame.K_BACKSPACE)
    assert moving.stepper.shown()["x"] == pytest.approx(moving.sim.road.start.x)
    assert moving.sim["t"] == len(moving.stepper.history["t"]) == 0


@pytest.mark.parametrize("mishap", ["roof", "barrier", "far away"])
def test_recovering_leaves_the_car_upright_and_still_with_no_stale_input(start_game, mishap):
    game = start_game({"track": "club"})
    sim, across = game.sim, game.sim.road.start.yaw + math.pi / 2
    starts = {"roof": {"height": 2}, "barrier": {"speed": 40, "yaw": across}}
    sim.reset(**starts.get(mishap, {"speed": 60, "position": (5e4, -5e4)}))
    if mishap == "roof":
        sim._car.state["attitude"] = 0, 1, 0, 0
    play_for(game, 1.5)
    holding(game, 1, pygame.K_UP, pygame.K_LEFT)
    game.draw()
    assert sim["lost_impacts"] > 1e4 or mishap == "far away"
    tap(game, pygame.K_r)
    game.update(0.01)
    assert (sim["steer"], sim["throttle"]) == (0, 0)
    play_for(game, 0.5)
    assert max(abs(sim["roll"]), abs(sim["pitch"])) < 0.15
    assert (sim["speed"] < 0.3, sim["surface_fl"], sim["surface_rr"]) == (True, 0, 0)


@pytest.mark.parametrize("field", ["velocity", "omega", "engine_speed"])
def test_the_game_recovers_from_a_state_that_is_not_finite(moving, field):
    moving.sim.step(steps=3)
    moving.sim._car.state[field] = math.nan
    moving.frame(0.05)
    assert all(map(math.isfinite, moving.stepper.shown().values()))
    assert "recovered" in moving.notices.shown[-1]


def test_the_overlay_key_and_the_setting_know_the_same_pages(start_game):
    game, visited = start_game(), set()
    for _ in PAGES:
        tap(game, pygame.K_o)
        game.frame(0.05)
        visited.add(game.page)
    assert visited == set(PAGES) == set(Graphics.__annotations__["overlays"].__origin__.__args__)


def test_the_key_list_stops_the_car_and_escape_closes_it_before_it_opens_the_menu(start_game):
    game = start_game()
    tap(game, pygame.K_h)
    play_for(game, 0.5)
    assert game.sim.steps == 0
    tap(game, pygame.K_ESCAPE)
    assert (game.listing_keys, game.menu) == (False, None)
    tap(game, pygame.K_ESCAPE)
    assert game.menu


def test_slow_motion_and_single_steps_count_whole_steps(start_game):
    game = start_game()
    for _ in range(9):
        tap(game, pygame.K_MINUS)
    tap(game, pygame.K_EQUALS)
    play_for(game, 1)
    assert game.sim.steps == 125
    for key, steps in ((pygame.K_COMMA, 126), (pygame.K_PERIOD, 136)):
        tap(game, key)
        play_for(game, 0.2)
        assert game.sim.steps == steps


def test_the_sound_follows_the_picture_and_is_silent_in_a_pause(moving, monkeypatch):
    heard = []
    monkeypatch.setattr(moving.player, "hear", lambda now, *_: heard.append(now and now["t"]))
    moving.update(0)
    hold(pygame.K_z)
    moving.update(0.25)
    tap(moving, pygame.K_ESCAPE)
    assert heard == [pytest.approx(4), pytest.approx(3.5, abs=0.05), None]


def test_no_key_has_two_jobs_and_the_manual_lists_them_all(start_game):
    keys = [key for control in CONTROLS.values() for key in control.keys]
    assert len(keys) == len(set(keys))
    manual, bound = (ROOT / "docs" / "controls.md").read_text("utf-8"), start_game().player.keys
    for name, control in KEYED.items():
        assert f"| {control.meaning} | {bound.label(name)} | {control.gamepad}" in manual
