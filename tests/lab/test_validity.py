"""A run keeps only the metrics that it earned."""

import json

import numpy as np
import pytest

import racer
from racer.cli.main import main
from racer.driver.laps import lap_plan
from racer.formats.library import CAR
from racer.lab.maneuvers import MANEUVERS
from racer.lab.maneuvers.parts import Attempt
from racer.lab.validity import judge
from racer.telemetry.log import Log

TALL = {"car.body.cg_height": 1.2}
ICY_HILL = {"track.road.slope": [0.2, 0], "environment.grip": 0.2}
SPOILT = [
    ("brake_in_turn", {"car": "hatch", "settings": TALL}, "rolled over"),
    ("braking", {"car": "hatch", "settings": {"car.body.cg_height": 1.1}}, "rolled over"),
    ("braking", {"duration": 1}, "still did"),
    ("skidpad", {"car": "formula", "settings": {"car.transmission.final_drive": 7}}, "rev limiter"),
    ("skidpad", {"speed": 25}, "never held the circle"),
    ("skidpad", {"duration": 20}, "not reached its limit"),
    ("step_steer", {"car": "formula", "speed": 50}, "did not hold 50 m/s"),
    ("step_steer", {"settings": {"environment.grip": 0.2}}, "cannot hold 4 m/s²"),
    ("coastdown", {"track": "speedway"}, "left the road|barrier"),
    ("acceleration", {"car": "hatch", "settings": ICY_HILL}, "slid backwards"),
]


@pytest.mark.parametrize(("name", "options", "reason"), SPOILT, ids=[row[2] for row in SPOILT])
def test_a_spoilt_run_loses_its_main_metric_and_says_why(name, options, reason):
    run = racer.run(name, **options)
    assert run.metrics[MANEUVERS[name].main] is None and run.failed
    assert any(words in run.invalid for words in reason.split("|"))


@pytest.mark.parametrize("name", MANEUVERS)
def test_a_good_run_is_not_invalid(name):
    run = racer.run(name, car="hatch")
    assert run.invalid is None and not run.failed


def test_the_command_a_sweep_and_a_comparison_all_tell(capsys):
    words = ["brake_in_turn", "--car", "hatch"]
    assert main(["run", *words, "--set", "car.body.cg_height=1.2", "--json"]) == 1
    assert "rolled over" in json.loads(capsys.readouterr().out)["invalid"]
    assert main(["run", *words, "--set", "car.body.cg_height=1.2"]) == 1
    assert "Invalid: the car" in capsys.readouterr().out
    main(["sweep", *words, "--vary", "car.body.cg_height=0.5,1.2", "--jobs", "1", "--json"])
    good, bad = json.loads(capsys.readouterr().out)["rows"]
    assert not good["error"] and "rolled over" in bad["error"] and bad["path_deviation"] is None


def test_a_replayed_lap_that_ends_in_a_barrier_gives_no_grip_figure():
    comparison = racer.compare("lap", b={"environment.grip": 0.8}, mode="inputs")
    a, b = (side.metrics["max_lateral_g"] for side in comparison.sides)
    assert b is None and 0.8 < a < 1.6


def test_an_unstable_car_is_credited_only_with_a_steady_circle():
    bars = {"car.front.anti_roll_bar": 0, "car.rear.anti_roll_bar": 60000}
    found = racer.run("skidpad", car="formula", settings=bars).metrics
    assert found["max_lateral_g"] == pytest.approx(found["speed_at_max"] ** 2 / 30 / 9.81, rel=0.03)


def test_gearing_moves_neither_the_limit_nor_the_gradient_of_a_car_with_a_gear_to_spare():
    usual, short = (
        racer.run("skidpad", settings=settings).metrics
        for settings in ({}, {"car.transmission.final_drive": 7})
    )
    assert short["max_lateral_g"] == pytest.approx(usual["max_lateral_g"], rel=0.01)
    gradient = "understeer_gradient_deg_per_g"
    assert short[gradient] == pytest.approx(usual[gradient], rel=0.03)


@pytest.mark.parametrize("car", ["formula", "roadster"])
def test_braking_in_a_turn_is_at_half_a_g_whatever_the_drag(car):
    log = racer.run("brake_in_turn", car=car).log
    assert -np.interp(11, log["t"], log["ax"]) == pytest.approx(5, rel=0.02)


def test_a_floor_that_touches_is_mentioned():
    run = racer.run("braking", car="gt", settings={"car.body.ride_height": 0.03})
    assert run.log["impact_force"].max() > 100 and "floor touched" in run.notes[0]


def test_a_lap_in_which_the_car_turns_over_is_not_valid():
    sim = racer.Simulation(car="hatch", settings=TALL)
    log = sim.run(lap_plan(racer.Simulation(car="hatch")), 30)  # the usual car's plan
    lap = judge(MANEUVERS["lap"], Attempt(log), sim.build)
    assert not lap.metrics["lap_valid"] and lap.metrics["lap_time"] is None
    assert "rolled over" in lap.invalid


def test_a_cone_that_falls_in_the_run_up_is_not_the_laps():
    lap = racer.run("lap")
    log = Log(lap.log.rows.copy())
    log["cones_hit"][(log["lap"] == 0).sum() - 100 :] = 1
    assert MANEUVERS["lap"].measure(log, lap.build)["cones_hit"] == 0
    log["cones_hit"][-300:] = 2
    assert MANEUVERS["lap"].measure(log, lap.build)["cones_hit"] == 1


def random_changes(rng):
    choices = {
        "car.body.cg_height": rng.uniform(0.25, 1.2),
        "car.body.front_share": rng.uniform(0.3, 0.7),
        "car.rear.anti_roll_bar": rng.uniform(0, 60000),
        "car.transmission.final_drive": rng.uniform(2, 8),
        "environment.grip": rng.uniform(0.15, 1.3),
        "track.road.slope": rng.uniform(-0.15, 0.15, 2).tolist(),
        "tire.rear.LMUY": rng.uniform(0.6, 1.1),
        "aids.abs": False,
        "aids.traction_control": False,
    }
    return {str(key): choices[key] for key in rng.choice(list(choices), 3, replace=False)}


def check_braking(found, log):
    stop = np.argmax(log["speed"] < 0.1)
    assert stop and found["stopping_distance"] == pytest.approx(log["distance"][stop], abs=0.05)
    return stop


def check_acceleration(found, log):
    row = log["t"].searchsorted(found["time_0_100_kmh"])
    assert log["vx"][row] == pytest.approx(100 / 3.6, rel=0.05)
    return row


def check_skidpad(found, log):
    speed = found["speed_at_max"]
    assert 9.81 * found["max_lateral_g"] == pytest.approx(speed**2 / 30, rel=0.05)
    return np.argmax(log["speed"] >= speed - 0.05)


def check_step_steer(found, log):
    assert log["speed"] == pytest.approx(80 / 3.6, rel=0.03)
    assert (log["vx"] * log["yaw_rate"])[-50:].mean() == pytest.approx(4, rel=0.01)
    assert found["yaw_gain"] == pytest.approx(
        log["yaw_rate"][-1] / log["steer_angle"][-1], rel=0.03
    )


def check_brake_in_turn(found, log):
    before, after = log["t"].searchsorted([10, 11])
    assert (log["speed"] * log["yaw_rate"])[before] == pytest.approx(5, rel=0.1)
    assert -log["ax"][after] == pytest.approx(5, rel=0.06)
    return np.argmax(log["speed"] < 0.1) or None


def check_coastdown(found, log):
    assert found["drag_area"] > 0 and -0.001 < found["rolling_coefficient"] < 0.05


CHECKS = {name[6:]: check for name, check in globals().items() if name.startswith("check_")}


@pytest.mark.parametrize("name", CHECKS)
def test_no_metric_of_a_random_car_is_contradicted_by_its_log(name):
    """Each check gives the last row that the main metric rests on, or else they all count."""
    rng, measured = np.random.default_rng(list(name.encode())), 0
    for _ in range(12):
        car, changes = str(rng.choice(list(CAR.bundled()))), random_changes(rng)
        if car.startswith("formula"):  # its inertia has no room for a tall body
            changes.pop("car.body.cg_height", None)
        run = racer.run(name, car=car, settings=changes)
        if run.metrics[MANEUVERS[name].main] is None:
            assert run.invalid or run.log["speed"].max() < 100 / 3.6, (car, changes)
            continue
        measured += 1
        used = racer.Log(run.log.rows[: CHECKS[name](run.metrics, run.log)])
        assert (np.cos(used["roll"]) * np.cos(used["pitch"])).min() > 0.5, (car, changes)
        assert abs(used["sideslip"][used["speed"] > 3]).max() < np.radians(45), (car, changes)
        assert used["vx"].min() > -1, (car, changes)
    assert measured >= 3
