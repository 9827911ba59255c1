"""Faults that drivers of other simulators report, tried on every model and method."""

import functools
import math

import numpy as np
import pytest

from racer import Controls, Simulation
from racer.physics.channels import WHEELS
from racer.physics.registry import MODELS
from tests.support import every_model_and_method

pytestmark = pytest.mark.parametrize(("model", "method"), every_model_and_method())
BRAKE, COAST = Controls(brake=1), Controls(gear=0)
SLOPE = math.radians(15)


@functools.cache
def _car(model, method, settings):
    return Simulation("roadster", "flat", None, model, method, dict(settings))


def car(model, method, speed=0.0, settings=None, **place):
    sim = _car(model, method, tuple((settings or {}).items()))
    sim.reset(speed, **place)
    return sim


def on_slope(model, method, yaw, grip=1.0):
    settings = {"track.road.slope": (math.tan(SLOPE), 0), "environment.grip": grip}
    return car(model, method, 0, settings, yaw=yaw)


def wheels(log, name):
    return np.array([log[f"{name}_{wheel}"] for wheel in WHEELS])


@pytest.mark.parametrize(
    "yaw", [0, math.pi, math.pi / 2, 0.7], ids=["up", "down", "across", "aslant"]
)
def test_a_braked_car_does_not_creep(model, method, yaw):
    sim = on_slope(model, method, yaw)
    sim.step(BRAKE, 4000)
    assert math.hypot(sim["x"], sim["y"]) < 0.05
    log = sim.run(BRAKE, 60, rate=10)
    assert math.hypot(np.ptp(log["x"]), np.ptp(log["y"])) < 0.001


@pytest.mark.parametrize("yaw", [0, math.pi / 2], ids=["up", "across"])
def test_it_slides_where_grip_is_too_low(model, method, yaw):
    log = on_slope(model, method, yaw, grip=0.15).run(BRAKE, 4)
    free = 9.81 * math.sin(SLOPE) * 4
    assert log["x"][-1] < -4 and 0.3 * free < log["speed"][-1] < 0.7 * free


def test_it_rolls_when_the_brake_is_let_off(model, method):
    sim = on_slope(model, method, 0)
    sim.step(BRAKE, 3000)
    sim.step(COAST, 2000)
    pull = 9.81 * (math.sin(SLOPE) - 0.011 * math.cos(SLOPE))
    assert sim["vx"] == pytest.approx(-2 * pull * 1090 / (1090 + 4 * 0.95 / 0.303**2), rel=0.015)


def assert_comes_to_rest(sim, controls):
    sim.step(controls, 3000)
    log = sim.run(controls, 1, rate=1000)
    assert log["speed"].max() < 0.001
    for name in ("fx", "fy"):
        force = wheels(log, name)
        flips = (force[:, 1:] * force[:, :-1] < 0) & (abs(np.diff(force)) > 1e-6)
        assert not (flips[:, 1:] & flips[:, :-1]).any()


def test_no_jitter_after_a_stop_a_nudge_or_steering_at_rest(model, method):
    sim = car(model, method, 30)
    while sim["vx"] > 0:
        sim.step(BRAKE, 10)
    assert_comes_to_rest(sim, BRAKE)
    sim.apply({"environment.wind": [-30, 50, 0]})
    assert sim.run(BRAKE, 0.3)["speed"].max() > 0.005
    sim.apply({"environment.wind": [0, 0, 0]})
    assert_comes_to_rest(sim, BRAKE)
    sim.run({"t": [0, 1, 3], "steer": [0, 1, -1], "brake": 1})
    assert_comes_to_rest(sim, Controls(steer=-1, brake=1))


def test_violent_and_random_driving_stays_finite(model, method):
    sim = car(model, method, 0, {"aids.abs": False, "aids.traction_control": False})
    j_turn = {"t": [0, 4, 4.2, 5.5, 5.7, 9], "steer": [0, 0, 1, 1, -1, -1]}
    j_turn |= {"throttle": [1, 1, 0, 0, 1, 1], "gear": [-1, -1, 0, 0, 1, 1]}
    logs = [sim.run(Controls(steer=1, throttle=0.5, gear=-1), 5), sim.run(j_turn)]
    sim.reset(35)
    logs.append(sim.run(Controls(steer=0.5, handbrake=1), 8))
    assert np.ptp(logs[-1]["yaw"]) > math.pi / 2
    rng, count = np.random.default_rng(0), 200
    random = {
        name: rng.random(count) ** power
        for name, power in (("throttle", 0.5), ("brake", 12), ("handbrake", 20))
    }
    random |= {"t": 0.6 * np.arange(count), "steer": rng.uniform(-1, 1, count)}
    logs.append(sim.run(random | {"gear": np.repeat(rng.integers(-1, 4, count // 10), 10)}))
    for log in logs:
        assert np.isfinite(log.rows).all()
        assert log["speed"].max() < 45 and abs(log["roll"]).max() < 0.3


@pytest.mark.parametrize(("speed", "steer"), [(0.3, 1), (2, 1), (-3, -1), (25, 0.5), (-15, 0.3)])
def test_coasting_makes_no_energy(model, method, speed, steer):
    sim = car(model, method, speed)
    sim.step(COAST, 1500 if abs(speed) > 1 else 1)  # for the engine to fall to idle
    log = sim.run({"t": [0, 0.5], "steer": [0, steer], "gear": 0}, 15)
    assert log["energy_stored"].max() < 1.001 * log["energy_stored"][0]


@pytest.mark.parametrize("speed", [1.5, -1.5])
@pytest.mark.parametrize("steer", [0.5, -0.5])
def test_slow_yaw_rate_follows_the_steering_geometry(model, method, speed, steer):
    geometry = {"car.steering.ackermann": 1, "car.rear.differential.type": "open"}
    sim = car(model, method, speed, geometry)
    sim.step(Controls(steer=steer, gear=0), 3000)
    assert sim["yaw_rate"] == pytest.approx(
        sim["vx"] * math.tan(sim["steer_angle"]) / 2.31, rel=0.01
    )


def test_a_drop_of_one_metre(model, method):
    log = car(model, method, 10, height=1.0).run(Controls(steer=0.02, gear=0), 5, rate=1000)
    falling = log["t"] < 0.4
    for name in ("fx", "fy", "fz", "mz", "psi"):
        assert not wheels(log, name)[:, falling].any()
    assert log["z"][400] == pytest.approx(1.46 - 9.81 * 0.4**2 / 2, abs=0.005)
    assert np.isfinite(log.rows).all()
    assert log["z"][-1] == pytest.approx(0.46, abs=0.003)
    assert log["energy_stored"].max() < 1.001 * log["energy_stored"][0]


def test_a_left_turn_mirrors_a_right_turn(model, method):
    turn = {"t": [0, 0.5, 2, 3], "throttle": [0.3, 0.3, 0.3, 0], "brake": [0, 0, 0, 0.5]}
    left, right = (
        car(model, method, 20).run(turn | {"steer": np.array([0, 0.1, 0.1, 0.1]) * side})
        for side in (1, -1)
    )
    assert left["y"][-1] > 5 and left["ay"][150] > 4 and left["roll"][150] > 0
    assert (
        left["fz_fr"][150] > left["fz_fl"][150] and left["alpha_fr"][150] < 0 < left["fy_fr"][150]
    )
    for a, b, sign in (
        ("x", "x", 1),
        ("y", "y", -1),
        ("fy_fl", "fy_fr", -1),
        ("fx_rl", "fx_rr", 1),
    ):
        assert left[a] == pytest.approx(sign * right[b], abs=1e-3)


def test_hands_off_it_runs_straight_even_on_a_tire_with_offsets(model, method):
    offsets = {"tire.mf52.PHY1": 0.003, "tire.mf52.PVY1": 0.03, "tire.mf52.QDZ6": 0.004}
    own_set = {"tire.a10": 0.2, "tire.a13": 60} if model == "pacejka89" else offsets
    log = car(model, method, 30, own_set).run(Controls(throttle=0.5), 10)
    assert abs(log["y"]).max() < 1e-6


def test_a_swap_in_mid_corner_gives_no_jolt_beyond_the_difference_in_force(model, method):
    sim, corner = car(model, method, 20), Controls(steer=0.08, throttle=0.3)
    sim.step(corner, 3000)
    cornering, before = sim.snapshot(), sim.channels()
    for other in MODELS:
        sim.restore(cornering)
        sim.apply({"tire_model": other.name, "method": "auto"})
        slips = [before[f"{name}_fr"] for name in ("fz", "kappa", "alpha", "gamma")]
        steady = sim.build.tires[0].forces(*slips, method="auto").fy
        low, high = sorted((steady, before["fy_fr"]))
        force = sim.run(corner, 0.01, rate=1000)["fy_fr"]
        assert low - 120 < force.min() and force.max() < high + 120
    sim.restore(cornering)
