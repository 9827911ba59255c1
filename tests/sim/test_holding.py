"""A car started in any motion, and held in one."""

import math

import numpy as np
import pytest

import racer
from racer import Controls, Fleet, InputError, Simulation

TURNING = {"speed": 20, "yaw_rate": 0.3, "sideslip": -0.05}


@pytest.mark.parametrize("car", ["roadster", "hatch", "formula"])
def test_a_reset_gives_the_motion_that_was_asked_for(car):
    sim = Simulation(car, "flat")
    sim.reset(yaw=1.0, **TURNING)
    assert {name: sim[name] for name in TURNING} == pytest.approx(TURNING, abs=2e-3)
    assert sim["yaw"] == pytest.approx(1.0, abs=1e-3)


def test_a_fleet_and_a_recording_start_alike(tmp_path):
    sim, fleet = Simulation(track="flat"), Fleet([{}], "flat")
    sim.reset(**TURNING)
    fleet.reset(**TURNING)
    assert fleet.simulation(0).state_hash() == sim.state_hash()
    sim.run(Controls(), 0.5).save(tmp_path / "a.racer")
    again = racer.verify(tmp_path / "a.racer", settings={"car.brakes.torque": 4000}, exact=True)
    assert again["yaw_rate"][0] == pytest.approx(0.3, abs=2e-3)


@pytest.mark.parametrize("car", ["roadster", "gt"])
def test_held_in_a_steady_turn_the_loads_are_those_of_newton(car):
    sim, controls = Simulation(car, "flat"), Controls(steer=0.08, throttle=0.2, gear=3)
    sim.reset(speed=20, gear=3)
    sim.run(controls, 200, rate=1)
    before, mass = sim.state_hash(), sim.setup.car.body.mass
    held = sim.hold(sim["speed"], controls, sim["yaw_rate"], sim["sideslip"])
    lateral = mass * sim["speed"] * sim["yaw_rate"]
    assert lateral > 0.3 * mass * 9.81
    along, across = -math.sin(sim["sideslip"]), math.cos(sim["sideslip"])
    expected = [lateral * along, lateral * across, mass * 9.81]
    assert held.force == pytest.approx(expected, abs=0.003 * mass * 9.81)
    assert abs(held.moment[2]) < 0.005 * lateral * sim.setup.car.body.wheelbase
    assert held.channels["roll"] == pytest.approx(sim["roll"], rel=0.02)
    assert sim.state_hash() == before


def test_a_held_slide_gives_a_force_against_it_and_steering_a_moment():
    sim = Simulation(track="flat")
    sliding = sim.hold(20, Controls(gear=0), sideslip=0.002)
    tire = sim.build.tires[0]
    loads = [sliding.channels[f"fz_{wheel}"] for wheel in ("fl", "fr", "rl", "rr")]
    assert sliding.force[1] == pytest.approx(
        -0.002 * np.sum(tire.forces(loads).stiffness_y), rel=0.1
    )
    assert sim.hold(20, Controls(steer=0.02, gear=0)).moment[2] > 500
    with pytest.raises(InputError, match="sideslip"):
        sim.hold(20, sideslip=10)
