"""Fits to our own car's logs, whose truth is known, and to real cars."""

import json

import numpy as np
import pytest

import racer
from racer.cli.main import main
from racer.lab.measured.fit import drives_of
from racer.lab.measured.values import usual_values
from tests.formats.loggers import write_csv
from tests.lab.measured.made_up import as_logged, laps, truth_of
from tests.lab.measured.real_cars import AV21, BMW, FERRARI, FERRARI_LOG, real_log
from tests.support import write_toml


@pytest.fixture(scope="module")
def logged():
    return as_logged(laps(70))


def test_it_recovers_our_own_car_and_its_sensors(logged):
    found = racer.fit(logged)
    assert [v.key for v in found.values if not v.low <= truth_of(v) <= v.high] == []
    for axle in ("front", "rear"):
        for key in (f"tire.{axle}.LKY", f"tire.{axle}.LMUY"):
            assert found[key].value == pytest.approx(truth_of(found[key]), rel=0.03)
    lag = found["car.sensors.yaw_rate.lag"]
    assert lag.status == "determined" and lag.value == pytest.approx(0.12, rel=0.03)
    score = found.held_out
    assert score.start > 50 and score.after["yaw_rate"].rms < 0.2 * score.before["yaw_rate"].rms


def test_gentle_driving_does_not_determine_the_grip():
    sim, t = racer.Simulation(track="flat", settings={"tire.LMUY": 1.3}), np.arange(0, 30, 0.01)
    sim.reset(20)
    log = sim.run(
        {"t": t, "steer": 0.02 * np.sin(t + t * t / 12), "throttle": 0.2 + 0 * t}, rate=100
    )
    found = racer.fit(as_logged(log), {"tire.LMUY": "0.6:1.6", "tire.rear.LKY": (0.5, 2)})
    assert found["tire.front.LMUY"].status == "undetermined"
    assert found["tire.rear.LKY"].value == pytest.approx(1, rel=0.03)


@pytest.mark.parametrize("model", ["mf52", "dugoff"])
def test_the_command_writes_an_ordinary_car(logged, tmp_path, capsys, model):
    path, out = str(write_csv(tmp_path / "laps.csv", logged)), tmp_path / "mine.toml"
    key = "tire.front.LKY=0.5:2" if model == "mf52" else "tire.front.ky=20000:120000"
    words = [
        "fit",
        path,
        "--duration",
        "20",
        "--vary",
        key,
        "--tire-model",
        model,
        "--out",
        str(out),
    ]
    assert main([*words, "--json"]) == 0
    values = json.loads(capsys.readouterr().out)["values"]
    build, (name, _) = racer.Simulation(car=out).build, key.split("=")
    assert build.tires[0].model == model and not build.tires[0].derivation
    assert build.tires[0].coefficients[name.split(".")[-1]] == values[name]["value"]
    assert build.setup.car.sensors.yaw_rate.lag == values["car.sensors.yaw_rate.lag"]["value"]
    out.write_text(out.read_text("utf-8") + "# mine", "utf-8")
    assert main(words) == 2 and "is already there" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("vary", "said"),
    [
        ({"car.body.mas": "1:2"}, "no number of this car"),
        ({"car.body.inertia": "1:2"}, r"inertia\[N\]"),
        ({"car.body.mass": "900,1100"}, "LOW:HIGH"),
        ({"car.body.mass": "1100:900"}, "must rise"),
        ({"tire.LKY": "1:2", "tire.rear.LKY": "1:2"}, "each once"),
    ],
)
def test_a_bad_range_gets_the_reason(logged, vary, said):
    with pytest.raises(racer.InputError, match=said):
        racer.fit(logged, vary)


def test_the_tire_model_that_made_a_log_explains_it_best():
    log = laps(16, {}, tire_model="dugoff")
    log = {name: log[name] for name in ("t", "speed", "steer_angle", "yaw_rate", "sideslip")}
    result = racer.compare(log, vary={"tire_model": ["tmeasy", "dugoff"]})
    assert result.places[0].side.label == "tire_model=dugoff" and all(c.fit for c in result.cars)


def test_the_ferrari_on_laps_that_the_fit_has_not_seen(tmp_path):
    log, car = real_log(FERRARI_LOG), write_toml(tmp_path / "guess.toml", FERRARI)
    racer.fit(log, car=car, duration=170, out=tmp_path / "fitted.toml")
    for fitted in (tmp_path / "fitted.toml", "berlinetta"):
        result = racer.compare(log, car=fitted, start=319.99)
        yaw_rate, ay, sideslip = (result.errors[n].rms for n in ("yaw_rate", "ay", "sideslip"))
        assert np.degrees(yaw_rate) < 1.4 and ay < 0.75 and np.degrees(sideslip) < 0.45
        assert not result.remarks


def test_the_av21s_filter_is_no_steering_delay(tmp_path):
    log = real_log("dallara_av21/putnam_run4_2_fit.csv")
    found = racer.fit(log, car=write_toml(tmp_path / "guess.toml", AV21), duration=268)
    assert found["car.sensors.yaw_rate.lag"].value == pytest.approx(0.36, abs=0.02)
    assert abs(found["car.sensors.steering.delay"].value) < 0.05
    assert found["tire.rear.LMUY"].status == "undetermined"
    result = racer.compare(log, config=found.sources, start=268)
    assert np.degrees(result.errors["yaw_rate"].rms) < 0.55


def test_the_bmws_stop(tmp_path):
    log = real_log("bmw_m8/braking_fast.csv")
    found = racer.fit(log, car=write_toml(tmp_path / "guess.toml", BMW))
    result = racer.compare(log, config=found.sources)
    measured = result.a.metrics["stopping_distance"]
    assert result.b.metrics["stopping_distance"] == pytest.approx(measured, rel=0.03)


def test_it_finds_a_compliance():
    key = "car.rear.compliance.toe_by_side_force"
    log = as_logged(laps(60, {key: 0.15}))
    (found,) = (v for v in racer.fit(log, vary={key: "-0.5:0.5"}).values if v.key == key)
    assert found.value == pytest.approx(0.15, abs=0.02)


def test_a_car_with_wheel_motors_is_fitted_on_its_own_motors():
    slower = {"car.motors.front.torque": 0.6 * 21, "car.motors.rear.torque": 0.6 * 27}
    log = as_logged(laps(15, slower, car="formula_awd"), more=("throttle", "brake"))
    drives, tables = drives_of(log), racer.Simulation("formula_awd", "flat").build
    (pull,) = (value for value in usual_values(tables, drives) if value.meaning == "Peak torque")
    assert {pull.key, *pull.followers} >= slower.keys()
    found = racer.fit(
        log, car="formula_awd", vary={pull.key: "5:30"}, settings=dict([*slower.items()][1:])
    )
    assert found[pull.key].value == pytest.approx(0.6 * 21, rel=0.05)
