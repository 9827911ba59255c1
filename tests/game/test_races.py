"""Races in the game, and in the viewer."""

import subprocess
import time

import pygame
import pytest

from racer.cli.main import main
from racer.game.replay import open
from racer.recording.reader import Recording
from racer.render.overlays.race import alongside, seen_from
from racer.render.scene import ShownCar
from tests.game.playing import holding, leave_menu, pick, play_for, play_until, settle, tap
from tests.support import need_program, run_python

RACE = {"track": "club", "race.opponents": 3, "race.laps": 1}


def lined_up(game):
    while game.entry.planning or not game.sim.grid:
        time.sleep(0.01)
        game.update(0)


def test_a_race_from_the_menu_runs_to_its_results_and_again(start_game):
    game = start_game({"track": "club"})
    pick(game, "Race")
    for label, presses in (("Opponents", 5), ("Laps", 2)):
        pick(game, label)
        for _ in range(presses):
            tap(game, pygame.K_LEFT)
    pick(game, "Start the race")
    lined_up(game)
    assert (len(game.sim.opponents()), game.sim.grid.laps, game.sim["race_position"]) == (2, 1, 3)
    tap(game, pygame.K_c)
    play_until(game, lambda: game.sim["race_laps"] > 0.98, 100)
    tap(game, pygame.K_c)
    assert game.person_drives
    play_until(game, lambda: game.sim["race_status"])
    assert not game.person_drives
    play_for(game, 20)
    assert [row["status"] for row in game.sim.results()] == ["finished"] * 3
    assert not game.laps.best
    tap(game, pygame.K_BACKSPACE)
    assert game.person_drives
    assert (game.sim["race_position"], game.sim["race_time"]) == (3, -4)
    pick(game, "Race", "Leave the race")
    play_for(game, 0.2)
    assert not game.sim.grid


def test_a_rewind_takes_every_car_back(start_game):
    game = start_game(RACE)
    holding(game, 9, pygame.K_UP)
    before = game.sim.opponents()[0]["distance"]
    holding(game, 1, pygame.K_z)
    (other, *_) = game.sim.opponents()
    assert other["t"] == game.sim["t"] == pytest.approx(7, abs=0.25)
    assert other["distance"] < before - 15


@pytest.mark.usefixtures("hasty_driver")
def test_new_weather_or_another_car_starts_the_race_again_for_all(start_game):
    game = start_game(RACE)
    play_for(game, 6)
    game.apply({"environment.wetness": 1})
    lined_up(game)
    assert [car["wetness"] for car in game.sim.opponents()] == [1, 1, 1]
    pick(game, "Car", "Hatch")
    settle(game)
    lined_up(game)
    assert {row["car"] for row in game.sim.results()} == {"Hatch"}
    leave_menu(game)
    pick(game, "Track", "Forest stage")
    settle(game)
    game.update(0)
    assert not (game.sim.grid or game.entry.race)
    assert "needs a closed circuit" in " ".join(game.notices.shown)


def test_the_viewer_follows_any_car(start_game):
    game = start_game(RACE)
    holding(game, 8, pygame.K_UP)
    seen, path = game.sim.opponents(), game.file.recorder.path
    game.close()
    viewer = open.open_replay(Recording(path), game.settings)
    for name, car in zip(("Blue", "Yellow", "Green"), seen, strict=True):
        viewer.seek(8)
        tap(viewer, pygame.K_TAB)
        scene, readout = viewer._picture()
        assert (readout.driver, len(scene.cars)) == (name, 4)
        assert readout.channels["fy_fl"] == pytest.approx(car["fy_fl"], rel=1e-6)
        viewer.seek(7.9)
        viewer.frame(0.1)
    viewer.player.close()


@pytest.mark.parametrize(
    ("ahead", "left", "side"), [(0, 2.5, 1), (-4, -2.5, -1), (-7, 2.5, 0), (5, 0, 0), (0, 9, 0)]
)
def test_a_car_is_alongside_while_the_two_overlap(start_game, ahead, left, side):
    (own,) = start_game()._picture()[0].cars
    own = own._replace(channels=own.channels | {"x": 0, "y": 0, "yaw": 1.5708})
    assert alongside(own, ShownCar(own.look, own.channels | {"x": -left, "y": ahead})) == side


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--opponents 3 --track stage", "needs a closed circuit"),
        ("--opponents 16", "--opponents: race.opponents"),
        ("--laps 3", "give --opponents too"),
    ],
)
def test_a_race_that_cannot_be_is_refused_before_a_window_opens(words, message, capsys):
    assert main([*words.split(), "--view", "plan"]) == 2
    assert message in capsys.readouterr().err


def test_a_race_by_real_keys_with_a_shunt_and_a_rewind_verifies_in_a_new_process(
    start_game, x_server
):
    def keys(*words):
        subprocess.run(["xdotool", *map(str, words)], check=True, timeout=30)

    need_program("xdotool")
    game = start_game(
        RACE | {"race.opponents": 7, "race.skill": 0.5, "graphics.view": "plan"}, x_server
    )
    sim, path = game.sim, game.file.recorder.path
    keys("windowfocus", "--sync", pygame.display.get_wm_info()["window"], "keydown", "Up")
    play_until(game, lambda: sim["race_time"] > 0.3)
    while not sim["lost_impacts"] and sim["t"] < 20:  # aim at the nearest car ahead
        own, *others = game._picture()[0].cars
        places = [seen_from(own, other) for other in others]
        aim = min(places, key=lambda place: abs(place) + 1000 * (place.real < 1))
        left = aim.imag / abs(aim) - 0.3 * sim["yaw_rate"]
        keys(
            "keydown" if left > 0.02 else "keyup",
            "Left",
            "keydown" if left < -0.02 else "keyup",
            "Right",
        )
        play_for(game, 0.1)
    keys("keyup", "Left", "keyup", "Right")
    play_for(game, 1)
    furthest = sim["t"]
    keys("keydown", "z")
    play_until(game, lambda: game.rewind.under_way and game.rewind.shown()["t"] < furthest - 0.5)
    keys("keyup", "z")
    play_until(game, lambda: not game.rewind.under_way)
    play_for(game, 2)
    keys("keyup", "Up")
    game.close()
    recording = Recording(path)
    assert recording.log["car_force"].any()
    assert recording.changes[-1].cause == "jump"
    result = run_python("-m", "racer", "verify", path, "--exact")
    assert result.returncode == 0, result.stdout + result.stderr
