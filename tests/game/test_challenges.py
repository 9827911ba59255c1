"""Challenges, driven through a wheel and pedals that SDL cannot tell from real ones."""

import json
import math
import shutil

import numpy as np
import pygame
import pytest

import racer
from racer import Controls, InputError
from racer.cli.main import main
from racer.driver.laps import practised
from racer.driver.practice import Aim
from racer.formats.challenges import BUNDLED_CHALLENGES, CHALLENGE, read_challenge, setup_of
from racer.game.input.controls import Turn
from racer.game.input.steering_assist import wheel_steering
from racer.game.storage.records import Records, best_laps
from racer.lab.challenges import references
from racer.lab.challenges.scoring import Scorer
from tests.game.playing import bound_wheel, holding, leave_menu, pick, play_for, settle, tap
from tests.support import ROOT

STEADY = Aim(6, 0.8, 0.82)


def advice(game):
    """Return what tells a script how to drive. It only looks at the car, and at copies of it."""
    challenge, sim = game.contest.challenge, game.sim
    if challenge.goal != "laps":
        best = references.best_stop if challenge.goal == "stop" else references.best_drift
        way = best(challenge, sim.twin())[1]
        return lambda: way(sim.channels())
    plan, memory = practised(sim.twin(), STEADY)[0], []

    def ask():
        car = sim.snapshot().car
        if memory:
            car.state["driver"] = memory.pop()
        car.advance(plan, 1, sim.steps)
        memory.append(car.state["driver"].copy())
        return Controls(*(float(car.work[name]) for name in ("steer", "throttle", "brake")))

    return ask


def drive_by_wheel(game, wheel):
    ask, shares = advice(game), np.linspace(-1, 1, 401)
    locks = [wheel_steering(Turn(s, 900), game.sim.setup.car.steering) for s in shares]
    while not game.contest.verdict and game.sim["t"] < 400:
        wanted = ask()
        wheel.move(0, -np.interp(wanted.steer, locks, shares))
        wheel.move(1, 1 - 2 * wanted.throttle)
        wheel.move(2, 1 - 2 * wanted.brake)
        pygame.event.post(
            pygame.Event(pygame.KEYDOWN if wanted.handbrake else pygame.KEYUP, key=pygame.K_SPACE)
        )
        game.update(0.01)


@pytest.mark.parametrize("name", BUNDLED_CHALLENGES)
def test_a_script_wins_a_medal_by_wheel_and_pedals(start_game, name):
    game, challenge = start_game(), read_challenge(name)
    wheel = bound_wheel(game)
    try:
        pick(game, "Challenges", challenge.name, "Start")
        settle(game)
        drive_by_wheel(game, wheel)
    finally:
        wheel.unplug()
    assert game.contest.verdict.medal, game.contest.verdict
    assert game.menu.rows[0].label.startswith(game.contest.verdict.medal.capitalize())
    (record,) = Records(pytest.fail).of(challenge)
    assert (record.score, record.medal) == game.contest.verdict[:2]


def test_every_file_is_listed():
    assert sorted(BUNDLED_CHALLENGES) == sorted(CHALLENGE.bundled())


def test_medals_follow_the_optimal_lap_of_the_setup_that_is_driven():
    challenge = read_challenge("club")
    for model in ("mf52", "dugoff"):
        sim = racer.Simulation(config=setup_of(challenge, {"tire_model": model}))
        best = racer.run("optimal_lap", tire_model=model).metrics["lap_time"]
        found = references.medal_scores(challenge, sim)
        assert [*found.values()] == pytest.approx(best * np.array([1.25, 1.12, 1.05]), abs=0.01)


def test_nothing_helps_in_a_challenge_and_leaving_brings_your_drive_back(start_game):
    game = start_game({"car": "hatch", "aids.traction_control": False})
    pick(game, "Challenges", "Stop in the box", "Start")
    settle(game)
    build = game.sim.build
    assert not (build.setup.settings.aids.abs or build.setup.settings.aids.traction_control)
    for key in (pygame.K_1, pygame.K_c, pygame.K_t, pygame.K_MINUS, pygame.K_TAB):
        tap(game, key)
    holding(game, 2, pygame.K_UP)
    holding(game, 0.5, pygame.K_z)
    assert (game.sim.build, game.pace, game.sliders) == (build, 1, None)
    assert game.sim["t"] == pytest.approx(2.5)
    pick(game, "Back to your own drive")
    settle(game)
    assert (game.sim.setup.car.name, game.contest) == ("Hatch", None)


def test_leaving_the_track_ends_a_try_with_no_record(start_game):
    game = start_game()
    pick(game, "Challenges", "Formula Student: acceleration", "Start")
    settle(game)
    holding(game, 3, pygame.K_UP, pygame.K_LEFT)
    assert game.contest.verdict.text == "It does not count, since all four wheels left the track."
    assert not game.records.of_challenges()
    leave_menu(game)
    tap(game, pygame.K_BACKSPACE)
    play_for(game, 0.5)
    assert game.sim["t"] == pytest.approx(0.5)


def scored(name, *rows):
    challenge = read_challenge(name)
    sim = racer.Simulation(config=setup_of(challenge))
    scorer = Scorer(challenge, sim.build)
    return [scorer.add(sim.channels() | row) for row in rows][-1]


def test_each_cone_after_the_line_costs_two_seconds():
    lap = {"lap": 2, "last_lap_time": 30.0, "cones_hit": 4}
    score = scored("autocross", {}, {"cones_hit": 1}, {"lap": 1, "cones_hit": 1}, lap)
    assert score == (36, "With 6 s for 3 cones")


@pytest.mark.parametrize(
    ("x", "yaw", "counts"), [(203.5, 0, True), (201.5, 0, False), (203.5, 1.2, False)]
)
def test_a_stop_counts_only_with_the_whole_car_in_the_box(x, yaw, counts):
    rows = {}, {"t": 2, "distance": 0.6, "speed": 1}, {"t": 13, "x": x, "yaw": yaw, "distance": x}
    assert scored("stop", *rows) == ((12, "") if counts else None)


def test_a_drift_counts_its_way_sideways_but_no_spin():
    slide = {"distance": 0.3001, "vx": 10, "vy": -5, "sideslip": -math.atan(0.5)}
    rows = {}, slide | {"t": 1}, slide | {"t": 11}, slide | {"t": 21, "vx": -1}, {"t": 31.1}
    assert scored("drift", *rows).value == pytest.approx(50)


def test_records_are_kept_by_setup_and_only_when_beaten(data):
    challenge, records = read_challenge("club"), Records(pytest.fail)
    usual, brush = (racer.Simulation(tire_model=model).build for model in ("mf52", "brush"))
    tries = (usual, 70, "bronze"), (usual, 71, "bronze"), (brush, 80, ""), (usual, 66, "silver")
    assert [records.note(challenge, *each) for each in tries] == [True, False, True, True]
    found = Records(pytest.fail).of(challenge)
    assert [(r.tire_model, r.score, r.medal) for r in found] == [
        ("mf52", 66, "silver"),
        ("brush", 80, ""),
    ]


def test_a_records_file_keeps_what_this_version_does_not_know(data):
    data.mkdir(parents=True)
    (path := data / "records.toml").write_text(
        'format = 1\n[Gone]\n"x 8" = { score = 5.0, replay = "a" }\nbad = { score = "soon" }\n'
    )
    told = []
    records = Records(told.append)
    records.note(read_challenge("club"), racer.Simulation().build, 70, "bronze")
    assert [title for title, _ in records.of_challenges()] == ["Club time attack", "Gone"]
    assert "Gone.bad is not used" in told[0]
    assert 'replay = "a"' in path.read_text()


def test_released_best_laps_are_in_the_table(data, capsys):
    shutil.copytree(ROOT / "tests" / "released" / "format_1" / "laps", data / "laps")
    assert (laps := best_laps())
    assert main(["records", "--json"]) == 0
    assert [row["score"] for row in json.loads(capsys.readouterr().out)["laps"]] == [
        record.score for _, record in laps
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("medals = [1.05, 1.1, 1.2]", "must fall from bronze to gold"),
        ('goal = "drift"\nmedals = [0.3, 0.5, 0.9]', "has no optimal lap"),
        ('track = "flat"', "laps need a circuit"),
        ('track = "stage"\nlaps = 2', "has one lap"),
        (
            'goal = "stop"\nreference = "computer"\ntrack = "flat"\nbox = [50, 53, 4]',
            "does not fit",
        ),
        ('settings = ["tire_model=evil.py:f"]', "code runs only"),
    ],
)
def test_a_mistake_in_your_own_challenge_is_named(tmp_path, capsys, text, message):
    (path := tmp_path / "mine.toml").write_text(f'name = "Mine"\ndescription = "Go"\n{text}')
    assert main(["challenge", str(path)]) == 2
    assert message in capsys.readouterr().err


def test_a_challenge_that_the_computer_cannot_do_says_so(tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        'name = "Mine"\ndescription = ""\ntrack = "flat"\ngoal = "drift"\nreference = "computer"\n'
        'medals = [0.3, 0.5, 0.9]\nduration = 5\nsettings = ["environment.grip=0.02"]'
    )
    challenge = read_challenge(str(path))
    with pytest.raises(InputError, match="has no medals"):
        references.medal_scores(challenge, racer.Simulation(config=setup_of(challenge)))
