"""Races as the computer drives them."""

import json

import numpy as np
import pytest

import racer
from racer import Controls, InputError
from racer.cli.main import main
from tests.race.racing import deepest_overlap, on_the_grid, put, watched

PARKED = Controls(brake=1)


def others_done(now):
    return now[1:, racer.physics.channels.CHANNEL_NAMES.index("race_status")].all()


@pytest.mark.parametrize("seed", range(3))
def test_all_finish_and_the_quickest_gains_from_last(seed):
    sim, plan = on_the_grid(laps=2, seed=seed)
    log = watched(sim, plan)
    assert (log["race_status"][-1] == 1).all()
    assert log["race_position"][0, 0] == 8 > log["race_position"][-1, 0]
    assert deepest_overlap(sim, log) < 0.1
    assert (np.sort(log["race_position"], axis=1) == np.arange(1, 9)).all()


def test_the_result_is_the_time_from_the_lights_to_the_line():
    sim, plan = on_the_grid(3, 2)
    log = watched(sim, plan, every=10)
    for row in sim.results():
        k = row["number"] - 1
        end = (log["lap"][:, k] > 2).argmax()
        crossing = log["t"][end, k] - log["lap_time"][end, k]
        assert row["time"] == pytest.approx(crossing - 4, abs=0.001)
        assert row["best_lap"] == log["best_lap_time"][end, k]
        assert row["gap"] == pytest.approx(row["time"] - sim.results()[0]["time"])
    assert [row["time"] for row in sim.results()] == sorted(row["time"] for row in sim.results())


def test_a_gap_is_how_long_ago_the_leader_was_there():
    sim, plan = on_the_grid(1, grid=1, skill=0.7)
    log = watched(sim, plan, 50)
    loop = np.floor(40 * log["race_laps"][-1, 1]) / 40
    passed = [np.interp(loop, log["race_laps"][300:, k], log["t"][300:, k]) for k in (0, 1)]
    assert log["race_gap"][-1].tolist() == pytest.approx([0, passed[1] - passed[0]], abs=0.02)


def test_nobody_moves_before_the_lights():
    sim, _ = on_the_grid(3)
    log = watched(sim, Controls(throttle=1), 6)
    assert log["speed"][log["race_time"] < 0].max() < 0.05
    assert log["speed"][-1].min() > 3


def test_a_car_that_stalls_on_pole_is_driven_round():
    sim, _ = on_the_grid(grid=1)
    log = watched(sim, PARKED, 200, others_done)
    assert (log["race_status"][-1, 1:] == 1).all()
    assert log["lost_impacts"][-1].sum() < 5000  # a nudge at most


@pytest.mark.parametrize("station", [150, 330, 480, 900, 1300])
@pytest.mark.parametrize(("left", "turned"), [(0, np.pi / 2), (2.5, 0), (-3, 2.5)])
def test_a_car_that_stands_on_the_road_is_avoided(station, left, turned):
    sim, _ = on_the_grid()
    put(sim, 0, station, left, turned)
    log = watched(sim, PARKED, 200, others_done)
    assert (log["race_status"][-1, 1:] == 1).all()
    assert log["lost_impacts"][-1].sum() < 5000  # a nudge at most


@pytest.mark.parametrize("when", [12, 17, 24, 36, 50])
@pytest.mark.parametrize("kick", [-6, 6])
def test_an_opponent_gets_going_again_after_a_spin(when, kick):
    sim, plan = on_the_grid()
    watched(sim, plan, when)
    sim._car.field.cars["state"]["angular_velocity"][2, 2] += kick
    log = watched(sim, plan, 200)
    assert abs(log["sideslip"][:, 2]).max() > 1
    assert (log["race_status"][-1] == 1).all()
    assert deepest_overlap(sim, log) < 0.5


def test_opponents_have_only_a_persons_controls():
    """An opponent's pedals and steering, given to a car by itself, drive it just the same."""
    sim, _ = on_the_grid(1, grid=2, skill=1.0)
    alone = racer.Simulation()
    alone.put(racer.sim.initial_state.Start(sim.grid.entrants[1].pose))
    for _ in range(1500):
        sim.step(PARKED, 10)
        (other,) = sim.opponents()
        alone.step(Controls(other["steer"], other["throttle"], other["brake"], other["clutch"]), 10)
    assert other["distance"] > 150
    assert (alone["x"], alone["y"]) == (other["x"], other["y"])


@pytest.mark.parametrize(("gap", "left"), [(2, 0), (20, 0), (20, 1.5), (-12, 0)])
def test_a_tow_takes_away_the_drag_of_the_far_wake(gap, left):
    sim, _ = on_the_grid(1, track="speedway", skill=0.5)
    sim.step(None, 5000)
    body = sim.setup.car.body
    put(sim, 0, 20, left, speed=40)
    put(sim, 1, 20 + gap + body.length, speed=40)
    sim.step(Controls(gear=0), 20)
    (other,) = sim.opponents()
    area, hull = other["drag"] / other["dynamic_pressure"], body.length - 0.4
    behind = max(np.hypot(other["x"] - sim["x"], other["y"] - sim["y"]), left) ** 2 - left**2
    grown = (1 + (behind**0.5 - hull) / (6 * (area / 0.7) ** 0.5)) ** (1 / 3)
    share = 0.2 / grown**2 * np.exp(-0.5 * (left / (grown * body.width / 2)) ** 2) * (gap > 0)
    assert sim["slipstream"] == pytest.approx(share, rel=0.05)
    assert sim["drag"] == pytest.approx(
        0.5 * 1.225 * area * (sim["speed"] * (1 - share)) ** 2, rel=0.03
    )


def test_time_gained_across_the_grass_is_paid_for_twice():
    sim, plan = on_the_grid(1)
    watched(sim, plan, 8)
    put(sim, 0, 20, left=-9, speed=60)
    log = watched(sim, Controls(gear=0), 1, every=10)
    off = log["race_laps"][:, 0] * sim.road.length
    marks = sim.grid.tables.marks[0]["speed"]
    usual = np.trapezoid(1 / np.interp(off, sim.road.spacing * np.arange(len(marks)), marks), off)
    sim.recover()
    sim.step(PARKED, 20)
    assert sim["race_penalty"] == pytest.approx(2 * (usual - 1), abs=0.06)


def test_recovering_puts_you_clear_of_the_others():
    sim, plan = on_the_grid()
    watched(sim, plan, 7)
    sim.recover()
    assert sim.grid
    assert deepest_overlap(sim, watched(sim, PARKED, 0.02)) < -0.3


@pytest.mark.usefixtures("hasty_driver")
def test_rivals_take_turns_and_leave_your_changes_to_you():
    rivals = [{"name": "Fiala", "tire_model": "fiala", "skill": 0.8}, {"car": "hatch", "method": 3}]
    changes = {"car.body.mass": 1300, "aids.abs": False}
    sim, _ = on_the_grid(3, track="autocross", rivals=rivals, **changes)
    rows = sorted(sim.results(), key=lambda row: row["number"])
    assert [(row["name"], row["car"], row["tire_model"]) for row in rows] == [
        ("You", "Roadster", "mf52"),
        ("Fiala", "Roadster", "fiala"),
        ("Yellow", "Hatch", "mf52"),
        ("Fiala", "Roadster", "fiala"),
    ]
    assert (rows[1]["skill"], rows[2]["method"]) == (0.8, "3 slip_vector")
    other = sim.grid.entrants[1].build.setup
    assert other.car.body.mass == racer.Simulation().setup.car.body.mass
    assert other.settings.aids.abs


@pytest.mark.usefixtures("hasty_driver")
def test_a_rivals_file_is_found_from_the_settings_file(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "roadster"\nname = "Mine"\n[body]\nmass = 1050')
    (tmp_path / "race.toml").write_text('[[race.rivals]]\ncar = "mine.toml"')
    sim = racer.Simulation(config=tmp_path / "race.toml")
    racer.start_race(sim, 1)
    assert sim.results()[0]["car"] == "Mine"


@pytest.mark.parametrize(
    "change", [{"environment.wetness": 1}, {"track": "speedway"}, {"physics.tire_condition": True}]
)
def test_a_change_that_the_others_would_not_share_ends_the_race(change):
    sim, _ = on_the_grid(1)
    sim.apply({"car.body.mass": 1200, "tire_model": "fiala"})
    assert sim.grid
    sim.apply(change)
    assert not (sim.grid or sim.opponents() or sim["race_position"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"track": "stage"}, "needs a closed circuit"),
        ({"track": "flat"}, "needs a closed circuit"),
        ({"opponents": 16}, "race.opponents"),
        ({"laps": 0}, "race.laps"),
        ({"opponents": 2, "grid": 4}, "only 3 cars"),
        ({"rivals": [{"car": "rodster"}]}, "rivals.0.*Did you mean 'roadster'"),
        ({"rivals": [{"tire_model": "evil.py:f"}]}, "code runs only"),
    ],
)
def test_a_race_that_cannot_be_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        on_the_grid(**arguments)


def test_the_command_gives_results(capsys):
    assert main(["run", "race", "--opponents", "2", "--laps", "1", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert [row["position"] for row in answer["results"]] == [1, 2, 3]
    (own,) = (row for row in answer["results"] if row["name"] == "You")
    assert own["time"] == answer["metrics"]["race_time"] > own["best_lap"] > 55


def test_both_sides_of_a_comparison_meet_the_same_opponents():
    result = racer.compare("race", b={"car": "gt"}, opponents=1, laps=1)
    assert (result.a.metrics["race_time"] - result.b.metrics["race_time"]) > 10
    assert result.b.metrics["position"] == 1
    assert result.b.log["race_position"][result.b.log["race_laps"] > 0.3].max() == 1
    assert result.b.log["slipstream"][result.b.log["race_laps"] > 0.6].max() < 1e-9


def test_a_controller_rides_in_a_race():
    def lifting(sim, controls):
        return Controls(controls.steer, min(controls.throttle, 0.4), controls.brake)

    run = racer.run("race", opponents=1, laps=1, controller=lifting)
    assert run.log["throttle"].max() == 0.4
    assert run.metrics["position"] == 2
