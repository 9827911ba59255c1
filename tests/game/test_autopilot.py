"""The computer at the wheel of the real game."""

from concurrent.futures import Future

import pygame
import pytest

from racer.cli.main import main
from racer.config.errors import InputError
from racer.driver.laps import lap_plan
from racer.game.app import loading, play
from racer.game.core import autopilot
from tests.game.playing import hold, play_for, tap


@pytest.fixture
def plans(monkeypatch):
    """Return the list of plans that were asked for. Each is finished only by the test."""
    asked = []

    def ask(_):
        asked.append(Future())
        return asked[-1]

    monkeypatch.setattr(autopilot, "plan_in_background", ask)
    return asked


@pytest.mark.usefixtures("start_game")
def test_the_command_laps_the_circuit(monkeypatch):
    seen = []
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("DISPLAY", "")
    draw = play.Game.draw

    def draw_now_and_then(game):
        seen.append(game)
        if len(seen) % 100 == 0:
            draw(game)

    monkeypatch.setattr(play.Game, "draw", draw_now_and_then)
    monkeypatch.setattr(play.Window, "show", lambda _: None)
    assert main(["drive", "--driver", "ai", "--view", "plan", "--frames", "6600"]) == 0
    sim = seen[-1].sim
    assert (sim["t"], sim["lap"], sim["last_lap_fault"]) == (pytest.approx(110), 2, 0)
    assert seen[-1].autopilot.status == "The computer drives"


def test_the_key_hands_the_car_over_once_there_is_a_plan_and_takes_it_back(start_game, plans):
    game = start_game({"track": "club"})
    tap(game, pygame.K_c)
    play_for(game, 1)
    assert game.autopilot.status.startswith("You drive · the computer plans")
    assert game.sim["speed"] < 0.1
    plans[0].set_result(lap_plan(game.sim))
    hold(pygame.K_DOWN)
    play_for(game, 3)
    assert game.sim["speed"] > 8
    tap(game, pygame.K_c)
    play_for(game, 3)
    assert game.sim["speed"] < 0.1
    assert (game.autopilot.status, len(plans)) == ("You drive", 1)


def test_the_old_plan_drives_on_while_the_latest_setup_is_planned(start_game, plans):
    game = start_game({"track": "club"})
    old, stale, new = (lap_plan(game.sim) for _ in range(3))
    tap(game, pygame.K_c)
    plans[0].set_result(old)
    tap(game, pygame.K_m)
    tap(game, pygame.K_m)
    play_for(game, 2)
    assert game.autopilot.plan is old
    assert "replanning" in game.autopilot.status
    assert game.sim["speed"] > 4
    for number, plan in enumerate((stale, new), 1):
        plans[number].set_result(plan)
        play_for(game, 0.1)
    assert game.sim.journal[-1].controls is new
    assert len(plans) == 3


def test_a_plan_that_cannot_be_made_leaves_the_car_to_the_person(start_game, plans):
    game = start_game({"track": "club"})
    tap(game, pygame.K_c)
    plans[0].set_exception(InputError("no line fits"))
    play_for(game, 0.1)
    assert (game.notices.shown, game.autopilot.status) == (["no line fits"], "You drive")


def test_the_key_says_that_open_ground_is_no_circuit(start_game):
    game = start_game()
    tap(game, pygame.K_c)
    assert "needs a circuit" in game.notices.shown[-1]
    assert not game.autopilot.wanted


def test_escape_gives_up_waiting_for_a_plan(start_game):
    game = start_game()
    hold(pygame.K_ESCAPE)
    assert not loading.wait_for_plan(game.window, Future())
