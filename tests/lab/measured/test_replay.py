"""Driving the car through a log, and laying it over the measured one."""

import json

import numpy as np
import pytest

import racer
from racer.cli.main import main
from racer.config.sensors import Sensor
from racer.lab.measured.sensors import MOTION, reading, truth
from tests.formats.loggers import figure_of_eight, write_csv
from tests.lab.measured.made_up import TRUTH, laps

LOGGED = "t", "speed", "steer_angle", "yaw_rate", "ay", "sideslip"


@pytest.fixture(scope="module")
def own():
    return laps(40)


def some(log, *names):
    return {name: log[name] for name in names}


@pytest.mark.parametrize("pedals", [(), ("throttle", "brake")])
def test_our_own_car_follows_its_own_log(own, pedals):
    result = racer.compare(some(own, *LOGGED, *pedals), settings=TRUTH)
    assert result.replays[0].drive.by == ("pedals" if pedals else "speed") and not result.remarks
    assert (
        max(result.errors[name].share for name in ("speed", "yaw_rate", "ay", "sideslip")) < 0.012
    )


def test_another_car_does_not_and_a_ranking_finds_the_right_one(own):
    others = {key: value for key, value in TRUTH.items() if key != "tire.rear.LKY"}
    vary = {"tire.rear.LKY": [0.9, 1.15, 1.5]}
    result = racer.compare(some(own, *LOGGED), settings=others, vary=vary)
    assert result.places[0].side.name == "C"
    assert result.places[1].rank == 2 and result.places[1].misfit > 3 * result.places[0].misfit


def test_a_steering_wheels_angle_goes_through_the_cars_ratio(own):
    log = some(own, "t", "speed", "yaw_rate") | {"steering_wheel_angle": 15.5 * own["steer_angle"]}
    assert racer.compare(log, settings=TRUTH).errors["yaw_rate"].share < 0.012


def test_a_spin_is_reported_and_the_replay_goes_on(own, tmp_path):
    loose = TRUTH | {"tire.rear.LMUY": 0.55}
    run = racer.run(some(own, *LOGGED), settings=loose)
    assert "the car spins at" in run.notes[1] and run.log["t"][-1] == pytest.approx(40)
    assert abs(run.log["sideslip"]).max() < 1
    run.log.save(tmp_path / "spins.racer")
    racer.verify(tmp_path / "spins.racer", exact=True)
    assert "put back" in racer.compare(some(own, *LOGGED), settings=loose).verdict.text


def test_it_starts_again_after_a_gap(own):
    log = {name: np.delete(own[name], slice(1000, 1500)) for name in LOGGED}
    result = racer.compare(log, settings=TRUTH)
    assert result.replays[0].restarts == [(pytest.approx(15, abs=0.02), "meets a gap")]
    assert result.errors["yaw_rate"].share < 0.015


def test_the_computer_follows_a_log_with_no_steering():
    log = some(figure_of_eight(1.2), "t", "x", "y", "speed", "yaw_rate")
    result = racer.compare(log, car="gt")
    assert "has the grip" in result.verdict.text and result.errors["yaw_rate"].share < 0.05
    assert abs(result.b.log["path_offset"]).max() < 0.5
    assert "lacks the grip" in racer.compare(log, settings={"environment.grip": 0.3}).verdict.text
    with pytest.raises(racer.InputError, match="a fit needs its steering"):
        racer.fit(log)


def test_a_stop_is_from_the_measured_speed():
    sim = racer.Simulation(track="flat")
    sim.reset(25)
    log = sim.run({"t": [0, 1, 1.01, 6], "brake": [0, 0, 1, 1]}, rate=100)
    stop = log["distance"][-1] - log["distance"][100]
    columns = some(log, "t", "speed", "throttle", "brake")
    same, wet = (racer.compare(columns, settings={"environment.grip": g}) for g in (1, 0.5))
    assert same.a.metrics["stopping_distance"] == pytest.approx(stop, rel=0.005)
    assert same.b.metrics["stopping_distance"] == pytest.approx(stop, rel=0.01)
    assert wet.b.metrics["stopping_distance"] == pytest.approx(2 * stop, rel=0.1)


def test_a_sensors_lag_and_delay_follow_their_closed_form():
    t = np.arange(0, 20, 0.01)
    sensor = Sensor(scale=1.1, offset=0.2, delay=0.055, lag=0.3)
    read = reading("yaw_rate", {"yaw_rate": np.sin(3 * t)}, sensor, 0.01, np.array(np.nan))
    expected = 0.2 + (1.1 * np.exp(3j * (t - 0.055)) / (1 + 0.9j)).imag
    assert read[500:] == pytest.approx(expected[500:], abs=1e-3)
    assert truth(read, sensor, 0.01)[500:-50] == pytest.approx(np.sin(3 * t)[500:-50], abs=0.01)


def test_a_sensor_off_the_centre_reads_that_points_motion():
    """The body turns ever faster on the spot, so a point at x + iy has (i r' - r²)(x + iy)."""
    t = np.arange(0, 2, 0.01)
    motion = dict.fromkeys(MOTION, 0 * t) | {"yaw_rate": 0.5 * t}
    sensor, expected = Sensor(position=(1.2, 0.4, 0)), (0.5j - (0.5 * t) ** 2) * (1.2 + 0.4j)
    ax, ay = (reading(name, motion, sensor, 0.01, np.array(0)) for name in ("ax", "ay"))
    assert ax + 1j * ay == pytest.approx(expected)


def test_the_commands(own, tmp_path, capsys):
    path, report = str(write_csv(tmp_path / "laps.csv", some(own, *LOGGED))), tmp_path / "a.html"
    assert main(["compare", path, "--start", "10", "--out", str(report), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    gyro = found["errors"]["yaw_rate"]
    assert gyro["share_of_peak"] == pytest.approx(gyro["rms"] / abs(own["yaw_rate"][1000:]).max())
    assert "Where they part" in report.read_text("utf-8") and found["partings"][0]["time"] > 10
    assert main(["run", path, "--start", "10", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["metrics"]["yaw_rate_error"] == gyro["rms"]
    assert main(["check", path]) == 0 and "a good log" in capsys.readouterr().out
    assert main(["compare", path, "-a", "method=3"]) == main(["run", path, "--by", "path"]) == 2


def test_an_export_is_a_log_unless_two_setups_are_asked_for(tmp_path):
    racer.run("step_steer").log.save(path := tmp_path / "step.csv")
    assert racer.compare(path, b={"method": 3}).mode == "inputs"
    assert racer.compare(path).errors["yaw_rate"].share < 0.01
