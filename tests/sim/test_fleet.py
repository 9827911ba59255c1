import math

import numpy as np
import pytest

import racer
from racer.physics.channels import CHANNEL_NAMES

SETUPS = [
    {"car": "gt", "method": 3},
    {"tire_model": "brush"},
    {"car": "hatch", "environment.grip": 0.6},
    {},
    {"car": "rally", "tire_model": "brush"},
    {},
    {"tire_model": "spring3d", "car.body.mass": 1250},
]


def alone(settings, track):
    return racer.Simulation(track=track, settings=settings)


@pytest.mark.parametrize(("track", "threads"), [("flat", 1), ("autocross", 2), ("club", 5)])
def test_each_car_moves_bit_for_bit_as_it_does_alone(track, threads):
    rng, count = np.random.default_rng(7), len(SETUPS)
    fleet = racer.Fleet(SETUPS, track, threads=threads)
    sims, speeds = [alone(setup, track) for setup in SETUPS], rng.uniform(5, 25, count)
    fleet.reset(speeds)
    for sim, speed in zip(sims, speeds, strict=True):
        sim.reset(speed)
    for steps in (1, 900, 10, 1500, 3, 1200):
        steer, torque = rng.uniform(-0.2, 0.2, count), rng.uniform(-200, 400, (count, 4))
        gears = rng.choice(np.array([None, 2, 3]), count)
        fleet.step({"steer": steer, "throttle": 0.5, "gear": gears, "drive_torque": torque}, steps)
        for n, sim in enumerate(sims):
            sim.step(racer.Controls(steer[n], 0.5, gear=gears[n], drive_torque=torque[n]), steps)
    hashes = [sim.state_hash() for sim in sims]
    assert [fleet.simulation(n).state_hash() for n in range(count)] == hashes
    assert len(set(hashes)) == count
    for name in CHANNEL_NAMES:
        assert fleet[name].tolist() == [sim[name] for sim in sims]
    assert track != "autocross" or len(set(fleet["cones_hit"])) > 1


def test_some_cars_are_reset_and_the_others_go_on():
    fleet = racer.Fleet([{}] * 4, "flat")
    fleet.step(racer.Controls(throttle=1), 2000)
    before = fleet["speed"]
    fleet.reset([10, 20], position=(5, 6), yaw=[0, 1], which=[3, 1])
    assert fleet["speed"] == pytest.approx([before[0], 20, before[2], 10], abs=1e-6)
    assert fleet["t"].tolist() == [2, 0, 2, 0] and fleet["y"][[1, 3]] == pytest.approx(6)
    assert fleet["yaw"][1] == pytest.approx(1)
    fleet.reset(which=fleet["t"] > 1)
    assert not fleet["t"].any()


def test_a_car_that_is_taken_out_drives_on_by_itself():
    fleet = racer.Fleet([{}, {"car": "gt"}], "flat")
    sim = fleet.simulation(-1)
    sim.step(racer.Controls(throttle=1), 1000)
    assert sim.setup.car.name == fleet.builds[1].setup.car.name
    assert sim["speed"] > 3 and fleet["t"].tolist() == [0, 0]


def test_a_car_whose_state_is_not_finite_stops_alone():
    fleet = racer.Fleet([{}] * 3, "flat")
    fleet._cars["state"]["velocity"][1] = math.nan
    fleet.step({"throttle": 1}, 500)
    assert fleet.failed.tolist() == [False, True, False]
    assert fleet["t"].tolist() == [0.5, 0.001, 0.5]
    fleet.reset(which=fleet.failed)
    assert not fleet.failed.any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fleet: fleet.step({"steer": [0, 2]}), "car 1: steer must be from -1 to 1"),
        (lambda fleet: fleet.step({"steer": [0, 0, 0]}), "2 numbers as there are cars"),
        (lambda fleet: fleet.step({"stear": 0}), "Did you mean 'steer'"),
        (lambda fleet: fleet.step({"gear": [6, 11]}), "car 1: gear must be a whole number"),
        (lambda fleet: fleet.step({"brake": math.nan}), "car 0: brake must be"),
        (lambda fleet: fleet.step({"drive_torque": [1, 2]}), r"shape \(4,\) or \(2, 4\)"),
        (lambda fleet: fleet.step([0.1, 0.2]), "expected racer.Controls"),
        (lambda fleet: fleet.step(steps=-1), "steps must be"),
        (lambda fleet: fleet.reset([1, 2, 3]), "speed must have the shape"),
        (lambda fleet: fleet.reset([1, 900]), "speed must be from"),
        (lambda fleet: fleet.reset(which=[2]), "does not pick from 2 cars"),
        (lambda fleet: fleet.simulation(2), "does not pick from 2 cars"),
        (lambda fleet: fleet["sped"], "Did you mean 'speed'"),
        (lambda _: racer.Fleet([]), "1 to 100,000 cars"),
        (lambda _: racer.Fleet([{}] * 100_001), "1 to 100,000 cars"),
        (lambda _: racer.Fleet(["gt"]), "car 0: expected a dict"),
        (lambda _: racer.Fleet([{}, {"car.body.mas": 1}]), "car 1: .*mass"),
        (lambda _: racer.Fleet([{}, {"track": "flat"}]), "car 1: a fleet has one track"),
    ],
)
def test_bad_input_is_named_and_moves_nothing(call, message):
    fleet = racer.Fleet([{}, {}], "flat")
    with pytest.raises(racer.InputError, match=message):
        call(fleet)
    assert not fleet["t"].any() and fleet["speed"].max() < 1e-6
