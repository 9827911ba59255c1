"""The hard cases, on the car with motors, bushes, heave springs and an aero map."""

import math

import numpy as np
import pytest

from racer import Controls, Simulation
from racer.physics.registry import MODELS
from tests.sim.test_hard_cases import BRAKE, SLOPE, assert_comes_to_rest

pytestmark = pytest.mark.parametrize("model", [model.name for model in MODELS])


def car(model, speed=0, settings=None, **place):
    sim = Simulation("formula_awd", "flat", tire_model=model, settings=settings)
    sim.reset(speed, **place)
    return sim


@pytest.mark.parametrize("yaw", [0, math.pi, 0.7])
def test_braked_on_a_slope_it_neither_creeps_nor_draws_power(model, yaw):
    sim = car(model, 0, {"track.road.slope": (math.tan(SLOPE), 0)}, yaw=yaw)
    sim.step(BRAKE, 4000)
    log = sim.run(BRAKE, 30, rate=10)
    assert math.hypot(np.ptp(log["x"]), np.ptp(log["y"])) < 0.001
    assert not log["battery_power"].any()


def test_no_jitter_after_a_stop_or_steering_at_rest(model):
    sim = car(model, 30)
    sim.run(BRAKE, 2.5)
    assert_comes_to_rest(sim, BRAKE)
    sim.run({"t": [0, 1, 3], "steer": [0, 1, -1], "brake": 1})
    assert_comes_to_rest(sim, Controls(steer=-1, brake=1))


@pytest.mark.parametrize(
    ("speed", "steer", "height"), [(2, 1, 0), (-3, -1, 0), (25, 0.5, 0), (10, 0, 1)]
)
def test_coasting_and_a_drop_make_no_energy(model, speed, steer, height):
    log = car(model, speed, height=height).run({"t": [0, 0.5], "steer": [0, steer], "gear": 0}, 8)
    assert log["energy_stored"].max() < 1.001 * log["energy_stored"][0]


def test_a_left_turn_mirrors_a_right_turn(model):
    turn = {"t": [0, 0.5, 2, 3], "throttle": [0.2, 0.2, 0.2, 0], "brake": [0, 0, 0, 0.3]}
    left, right = (
        car(model, 15).run(turn | {"steer": np.array([0, 0.15, 0.15, 0.15]) * side})
        for side in (1, -1)
    )
    assert left["y"][-1] > 5 and left["y"] == pytest.approx(-right["y"], abs=1e-3)
    assert left["motor_torque_fl"] == pytest.approx(right["motor_torque_fr"], abs=0.01)
