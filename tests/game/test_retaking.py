"""Rewinding, setups A and B, and the shadow tire."""

import pygame
import pytest

from racer.game.core import rewind
from racer.render.overlays import style
from tests.game.playing import VirtualDevice, hold, holding, play_for, tap


def test_a_corner_retaken_with_the_same_keys_ends_in_the_same_state(start_game):
    game = start_game()
    hold(pygame.K_UP), hold(pygame.K_LEFT)
    play_for(game, 2)
    first = game.sim.state_hash()
    holding(game, 0.9, pygame.K_z)  # back to where the keys were still ramping
    assert game.sim["t"] == pytest.approx(0.2, abs=0.041)
    game.stepper.advance(0.2 - game.sim["t"])
    play_for(game, 1.8)
    assert game.sim.state_hash() == first


def test_the_picture_goes_back_while_the_button_is_held(start_game):
    game, pad = start_game(), VirtualDevice(gamepad=True)
    holding(game, 2, pygame.K_UP)
    pad.press(pygame.CONTROLLER_BUTTON_RIGHTSTICK)
    play_for(game, 0.25)
    game.draw()
    assert game.rewind.shown()["t"] == pytest.approx(1.5)
    assert 0 < game.rewind.shown()["x"] < game.sim["x"]


def test_rewinding_reaches_a_bounded_way_back(start_game):
    game = start_game()
    play_for(game, rewind.REACH + 5)
    holding(game, rewind.REACH, pygame.K_z)
    assert game.sim["t"] == pytest.approx(5, abs=0.1)


def test_a_rewind_keeps_the_setup_that_was_chosen_since(start_game):
    game = start_game()
    play_for(game, 1)
    tap(game, pygame.K_f)
    holding(game, 0.25, pygame.K_z)
    assert game.sim["t"] < 0.6
    assert (game.sides.active, game.sim.build.method.number) == ("B", 3)


def test_a_key_of_one_side_has_its_base_value_on_the_other(start_game):
    base = start_game().sim.setup
    game = start_game(a={"car.body.mass": 1300}, b={"tire.LMUY": 0.7})
    for _ in range(2):
        assert (game.sim.setup.car.body.mass, game.sim.setup.front_tire) == (1300, base.front_tire)
        tap(game, pygame.K_f)
        assert game.sim.setup.car == base.car
        assert game.sim.setup.front_tire != base.front_tire
        tap(game, pygame.K_f)


def test_an_aid_changes_on_both_sides(start_game):
    game = start_game()
    tap(game, pygame.K_1)
    tap(game, pygame.K_f)
    assert not game.sim.setup.settings.aids.abs


def test_the_shadow_is_the_idle_sides_tire_and_is_drawn_until_it_is_put_off(start_game):
    game = start_game(
        {"graphics.width": 1280, "graphics.height": 720, "graphics.overlays": "all"},
        b={"tire.LMUY": 0.5},
    )

    def grip_ratio():
        play_for(game, 0.1)
        return game.sim.shadow_channels()["peak_fy_fl"] / game.sim["peak_fy_fl"]

    def shadow_pixels_in_a_tire_panel():
        game.frame(0.1)
        pixels = pygame.surfarray.array3d(game.window.canvas.image())[:150, 130:300]
        return (pixels == style.SHADOW).all(-1).sum()

    assert grip_ratio() == pytest.approx(0.5, rel=0.05)
    tap(game, pygame.K_f)
    assert grip_ratio() == pytest.approx(2, rel=0.05)
    driving, shadow = (text for _, text in game.sides.legend())
    assert driving.startswith("B drives") and driving.endswith("tire.LMUY = 0.5")
    assert shadow.startswith("A is the shadow")
    assert shadow_pixels_in_a_tire_panel() > 10
    tap(game, pygame.K_x)
    assert shadow_pixels_in_a_tire_panel() == 0
