"""Energy in, less energy lost, is the change in stored energy."""

import functools

import numpy as np
import pytest

from racer import Controls, Simulation
from racer.formats.library import CAR
from racer.physics.channels import CHANNEL_NAMES
from racer.physics.registry import MODELS

LOSSES = [name for name in CHANNEL_NAMES if name.startswith("lost_")]
DIFFERENTIALS = ["open", "viscous", "clutch_pack", "locked"]
NO_AIDS = {f"aids.{aid}": False for aid in ("abs", "traction_control", "auto_clutch")}


def drop(sim):
    sim.reset(height=1.0)
    return sim.run(Controls(gear=0), 1.5)


def clutch_dump(sim):
    return sim.run({"t": [0, 0.7, 0.72, 3], "throttle": 1, "clutch": [1, 1, 0, 0], "gear": 1})


def locked_stop(sim):
    sim.reset(25)
    return sim.run(Controls(brake=1, clutch=1, handbrake=1), 5)


def rolling_stop(sim):
    sim.reset(12)
    return sim.run(Controls(brake=0.3, gear=0), 3)


def coast_in_a_circle(sim):
    sim.reset(9)
    return sim.run(Controls(steer=0.6, gear=0), 6)


def gale(sim):
    sim.apply({"environment.wind": [45, 10, 0]})
    return sim.run(Controls(gear=0), 15)


def split_grip_launch(sim):
    sim.apply({"track.road.patch": {"friction": 0.1, "x": [-50, 500], "y": [0, 50], "edge": 0.1}})
    return clutch_dump(sim)


def lifted_wheel(sim):
    twist = [
        {"amplitude": amplitude, "wavelength": 2.6, "heading": heading, "phase": np.pi / 2}
        for amplitude, heading in ((0.11, 1), (-0.11, -1))
    ]
    sim.apply({"track.road.harmonics": twist, "car.body.ride_height": 0.45})
    sim.reset()
    log = clutch_dump(sim)
    assert min(log["fz_rl"].min(), log["fz_rr"].min()) == 0
    return log


TRIALS = [drop, clutch_dump, locked_stop, rolling_stop, coast_in_a_circle, gale]


@functools.cache
def trial(drive, car="roadster", model="auto", differential=None):
    places = ("front.differential", "rear.differential", "transmission.center_differential")
    locks = {f"car.{place}.type": differential for place in places} if differential else {}
    return drive(Simulation(car, "flat", tire_model=model, settings=NO_AIDS | locks))


def imbalance(log, negated=None):
    """Return the error at the end over the energy lost, adding the terms up anew."""
    terms = {name: -log[name][-1] for name in LOSSES} | {
        n: log[n][-1] for n in ("work_engine", "work_wind")
    }
    total = sum(-value if name == negated else value for name, value in terms.items())
    return (
        abs(total - (log["energy_stored"][-1] - log["energy_stored"][0])) / log["energy_lost"][-1]
    )


@pytest.mark.parametrize("drive", TRIALS)
@pytest.mark.parametrize("car", CAR.bundled())
def test_it_closes_for_every_car(car, drive):
    assert imbalance(trial(drive, car)) < 0.01


@pytest.mark.parametrize("drive", TRIALS)
@pytest.mark.parametrize("model", [model.name for model in MODELS])
def test_it_closes_for_every_tire_model(model, drive):
    assert imbalance(trial(drive, model=model)) < 0.01


@pytest.mark.parametrize("term", [*LOSSES, "work_engine", "work_wind"])
def test_negating_any_one_term_breaks_it(term):
    logs = [*map(trial, TRIALS), trial(coast_in_a_circle, differential="viscous")]
    logs.append(trial(rolling_stop, "formula_awd"))
    assert max(imbalance(log, term) for log in logs) > 0.03


@pytest.mark.parametrize("drive", [coast_in_a_circle, split_grip_launch, lifted_wheel, clutch_dump])
@pytest.mark.parametrize("differential", DIFFERENTIALS)
@pytest.mark.parametrize("car", ["roadster", "hatch", "rally"])
def test_clutch_and_differentials_only_dissipate(car, differential, drive):
    log = trial(drive, car, differential=differential)
    assert imbalance(log) < 0.01
    for name in ("lost_clutch", "lost_differentials", "lost_brakes", "lost_engine_friction"):
        given_back = (np.maximum.accumulate(log[name]) - log[name]).max()
        assert given_back < 1e-4 * log["energy_lost"][-1], name
    assert differential != "open" or not log["lost_differentials"].any()


def test_the_error_channel_sees_through_changes_and_recoveries():
    sim = Simulation()
    sim.step(Controls(throttle=1), 4000)
    sim.apply({"car.body.mass": 1500})
    sim.step(Controls(throttle=1), 1000)
    sim.recover()
    sim.step(Controls(throttle=1), 1000)
    assert sim["energy_in"] == sim["work_engine"] > 3e5
    assert sim["energy_lost"] == pytest.approx(sum(sim[name] for name in LOSSES))
    assert abs(sim["energy_error"]) < 1e-3 * sim["energy_lost"]
