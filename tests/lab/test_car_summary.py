"""The closed forms of `racer check`, against the car as it is driven."""

import json
import math

import numpy as np
import pytest

import racer
from racer.cli.main import main
from racer.formats.library import CAR
from racer.lab.car_summary import AIR_SPEED, summary_of
from tests.driver.references import understeering_car


def axle_loads(channels):
    return [channels[f"fz_{axle}l"] + channels[f"fz_{axle}r"] for axle in "fr"]


@pytest.mark.parametrize("car", CAR.bundled())
def test_roll_and_load_transfer_are_those_of_the_skid_pad(car):
    run = racer.run("skidpad", car=car)
    summary, log = summary_of(run.build), run.log
    rows = (log["t"] > 10) & (log["t"] < 30)
    measured = run.metrics["roll_gradient_deg_per_g"]
    assert summary.roll_gradient_deg_per_g == pytest.approx(measured, rel=0.04)
    moved = (log[f"fz_{axle}r"] - log[f"fz_{axle}l"] for axle in "fr")
    front, rear = (np.polyfit(log["ay"][rows], values[rows], 1)[0] for values in moved)
    assert summary.axles["load_transfer_share"][0] == pytest.approx(
        front / (front + rear), abs=0.01
    )


def test_the_airs_loads_are_those_of_a_steady_speed():
    sim = racer.Simulation(car="gt", track="flat")
    standing = axle_loads(sim)
    sim.reset(speed=AIR_SPEED)
    log = sim.run(lambda s: racer.Controls(throttle=min(max(AIR_SPEED - s["speed"], 0), 1)), 6)
    added = [moving[-1] - still for moving, still in zip(axle_loads(log), standing, strict=True)]
    assert summary_of(sim.build).axles["downforce"] == pytest.approx(added, abs=120)


def test_the_check_prints_it(tmp_path, capsys):
    path = str(understeering_car(tmp_path)[0])
    assert main(["check", path, "--json"]) == 0
    axles = json.loads(capsys.readouterr().out)["files"][0]["summary"]["axles"]
    sprung, tire = 1200 * 0.62 / 2 - 35, racer.Simulation(car=path).setup.front_tire
    rate = 1 / (1 / 60000 + 1 / tire.vertical_stiffness)
    assert axles["ride_frequency"][0] == pytest.approx(math.sqrt(rate / sprung) / math.tau, 1e-3)
    assert axles["bump_damping_ratio"][0] == pytest.approx(1500 / math.sqrt(60000 * sprung), 1e-3)
    assert main(["check", path]) == 0 and "Gear 1 at the rev limit" in capsys.readouterr().out
