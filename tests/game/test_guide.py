"""The racing line, the gap to the optimal lap, and the envelope, in the game."""

import pygame
import pytest

import racer
from racer.driver.laps import flying_lap
from racer.game.core.guide import Guide
from tests.game.playing import tap
from tests.support import wait_for


def answer(ask):
    wait_for(lambda: ask() is not None)
    return ask()


def test_the_gap_at_the_line_is_that_between_the_lap_times():
    sim, guide = racer.Simulation(), Guide(pytest.fail)
    log = flying_lap(sim)
    row = (log["lap"] < 2).sum() - 1
    now = {name: values[row] for name, values in log.items()}
    answer(lambda: guide.line(sim.build, now))
    behind = log["last_lap_time"][-1] - racer.run("optimal_lap").metrics["lap_time"]
    assert guide.gap(sim.build, now)[1] == pytest.approx(behind, abs=0.01)


def test_the_outline_is_the_envelope_at_the_cars_speed():
    sim, guide = racer.Simulation(car="gt", track="flat"), Guide(pytest.fail)
    sim.reset(speed=45)
    outline = answer(lambda: guide.outline(sim.build, sim)) / 9.81
    metrics = racer.run("envelope", car="gt", speed=45).metrics
    assert outline.imag.max() == pytest.approx(metrics["peak_lateral_g"], rel=0.02)
    assert -outline.real.min() == pytest.approx(metrics["max_braking_g"], rel=0.02)


def test_the_key_lays_the_line_on_the_road(start_game):
    game = start_game({"track": "club"})

    def line():
        game.draw()
        return game.guide.line(game.sim.build, game.sim)

    game.draw()
    assert not game.guide.working
    tap(game, pygame.K_7)
    assert game.settings.graphics.racing_line and len(answer(line))
