"""Ghosts, from a recording and from the best lap."""

import numpy as np
import pygame
import pytest

import racer
from racer.game.replay.ghost import best_lap
from racer.physics.channels import CHANNEL_NAMES
from racer.physics.timing.laps import LAP_FAULTS
from racer.telemetry.log import CHANNEL_PLACES
from tests.game.playing import hold, holding, play_for, settle, tap

CLUB = {"track": "club"}


def log_of(*rows):
    """Return a log from rows of lap, lap time, last lap's time and last lap's fault."""
    table = np.zeros((len(rows), len(CHANNEL_NAMES)))
    names = "lap", "lap_time", "last_lap_time", "last_lap_fault"
    table[:, [CHANNEL_PLACES[name] for name in names]] = rows
    return racer.Log(table)


def test_the_best_lap_is_whole_and_valid_and_has_no_rewound_part():
    joined_late = (1, 5, 0, 0), (2, 0.1, 6, 0)
    invalid = (2, 4, 6, 0), (3, 0.2, 7, 1)
    rewound = (3, 3, 7, 1), (3, 6, 7, 1), (3, 2, 7, 1), (3, 5, 7, 1), (4, 0.3, 8, 0)
    slower = (4, 5, 8, 0), (5, 0.1, 9, 0)
    assert best_lap(log_of(*joined_late, *invalid)) is None
    lap = best_lap(log_of(*joined_late, *invalid, *rewound, *slower))
    assert (lap.time, lap.log["lap_time"].tolist()) == (8, [0.2, 2, 5, 0.3])


def drive_until(game, reached):
    for _ in range(2000):
        game.update(0.2)
        if reached():
            return
    raise AssertionError("not reached")


def test_the_best_lap_becomes_the_ghost_of_its_own_setup_and_outlasts_the_game(start_game, data):
    game = start_game(CLUB, computer_drives=True)
    sim = game.sim
    drive_until(game, lambda: sim["lap_time"] > 10)
    holding(game, 1, pygame.K_z)
    assert game.ghost is None
    drive_until(game, lambda: sim["lap"] == 2 and sim["lap_time"] > 1)
    assert game.laps.best.time == sim["last_lap_time"]
    game.close()
    from_file = start_game(CLUB, ghost_file=next((data / "unkept").iterdir())).ghost

    again = start_game(CLUB, computer_drives=True)
    again.update(0)
    assert again.ghost.cars(again.sim.channels()) == []  # until the line
    drive_until(again, lambda: again.sim["lap_time"] > 20)
    now = again.sim.channels()
    for ghost in (again.ghost, from_file):
        assert ghost.gap(now).behind == pytest.approx(0, abs=0.01)
        assert ghost.gap(now | {"lap_time": now["lap_time"] + 2}).behind == pytest.approx(
            2, abs=0.01
        )
        assert ghost.cars(now)[0].channels["x"] == pytest.approx(now["x"], abs=0.05)
    tap(again, pygame.K_f)
    assert again.ghost is None
    tap(again, pygame.K_f)
    assert again.ghost is not None

    (stored,) = (data / "laps").iterdir()
    stored.write_bytes(b"not a lap")
    spoilt = start_game(CLUB)
    spoilt.frame(0.1)
    assert spoilt.ghost is None


def test_a_drive_without_laps_is_raced_from_the_start(start_game, tmp_path):
    path = tmp_path / "sprint.racer"
    first = start_game(record=path)
    holding(first, 4, pygame.K_UP)
    first.close()
    game = start_game(ghost_file=path)
    play_for(game, 0.5)
    assert game.ghost.gap(game.sim.channels()) == ("sprint", None)
    hold(pygame.K_UP)
    play_for(game, 2)
    assert game.ghost.gap(game.sim.channels()).behind == pytest.approx(0.5, abs=0.03)

    def picture():
        game.draw()
        return pygame.surfarray.array3d(game.window.canvas.image())[300:340, 130:220]

    with_ghost = picture()
    tap(game, pygame.K_g)
    assert (picture() != with_ghost).any(-1).sum() > 100
    with pytest.raises(racer.InputError, match="was driven on"):
        start_game(CLUB, ghost_file=path)


STRAIGHT_STAGE = {
    "track.circuit": {"points": [[60 * n, 0, 0, 10, 0] for n in range(4)], "closed": False}
}


def test_a_stage_is_timed_to_its_finish_whatever_pauses_and_its_best_run_is_the_ghost(start_game):
    def run(game, *interruptions):
        hold(pygame.K_UP)
        play_for(game, 5)
        for key in interruptions:
            tap(game, key)
            play_for(game, 0.5)
        hold(pygame.K_UP)
        drive_until(game, lambda: game.sim["lap"] == 2)
        play_for(game, 0.2)
        return game.sim["last_lap_time"]

    time = run(game := start_game(STRAIGHT_STAGE))
    assert (game.laps.best.time, game.ghost.cars(game.stepper.now)) == (time, [])
    assert game._picture()[1].driver == "Finished · Backspace restarts"

    game = start_game(STRAIGHT_STAGE)
    pauses = pygame.K_p, pygame.K_p, pygame.K_MINUS, pygame.K_COMMA, pygame.K_EQUALS, pygame.K_p
    assert run(game, *pauses) == time
    tap(game, pygame.K_BACKSPACE)
    play_for(game, 6)
    assert game.ghost.gap(game.stepper.now).behind == pytest.approx(0, abs=0.01)
    game.changer.choose_part("track", "flat")
    settle(game)
    assert game.ghost is None


def test_a_run_with_a_recovery_says_why_it_is_invalid_and_is_no_best(start_game):
    game = start_game(STRAIGHT_STAGE)
    hold(pygame.K_UP)
    play_for(game, 5)
    tap(game, pygame.K_r)
    drive_until(game, lambda: game.sim["lap"] == 2)
    play_for(game, 0.2)
    assert "recovered" in LAP_FAULTS[round(game.stepper.now["last_lap_fault"])]
    assert game.laps.best is None


def test_the_computers_laps_and_the_persons_are_kept_apart(start_game):
    def finish(game):
        drive_until(game, lambda: game.sim["lap"] == 2)
        play_for(game, 0.2)
        return game.sim["last_lap_time"]

    game = start_game(STRAIGHT_STAGE)
    holding(game, 4, pygame.K_UP)
    slow = finish(game)
    watched = start_game(STRAIGHT_STAGE, computer_drives=True)
    assert finish(watched) < slow == pytest.approx(watched.laps.best.time)

    shared = start_game(STRAIGHT_STAGE, computer_drives=True)
    drive_until(shared, lambda: shared.sim["lap_time"] > 2)
    tap(shared, pygame.K_c)
    hold(pygame.K_UP)
    assert finish(shared) < slow == pytest.approx(shared.laps.best.time)
    again = start_game(STRAIGHT_STAGE)
    again.update(0)
    assert again.laps.best.time == pytest.approx(slow)
