"""The envelope, against closed forms, the maneuvers, and fastest-lap's car."""

import numpy as np
import pytest

import racer
from racer.driver.envelope import measure_envelope
from racer.formats.library import CAR
from racer.physics.vehicle.trimming import LIMITS
from tests.driver.references import formula_one, one_friction_car

G = 9.80665


def test_a_friction_circle_comes_back_as_itself(tmp_path):
    """With one friction coefficient, no load transfer and the ideal brake balance."""
    build = racer.Simulation(track="flat", **one_friction_car(tmp_path, mu=0.8)).build
    found = measure_envelope(build, [25.0])
    assert np.hypot(found.ax, found.ay)[found.ax < -1] == pytest.approx(0.8 * G, rel=0.025)


@pytest.mark.parametrize("car", CAR.bundled())
def test_it_agrees_with_the_maneuvers(car):
    build = racer.Simulation(car=car, track="flat").build
    circle = racer.run("skidpad", car=car).metrics
    steady = measure_envelope(build, [circle["speed_at_max"]]).steady_ay[0]
    assert steady / G == pytest.approx(circle["max_lateral_g"], rel=0.03)

    stop = racer.run("braking", car=car).log
    slowing = stop["ax"][abs(stop["speed"] - 18) < 3].mean()
    assert measure_envelope(build, [18.0]).extents[0, 0] == pytest.approx(slowing, rel=0.03)

    pull = racer.run("acceleration", car=car).log  # in the middle of the gear for half speed
    rows = np.flatnonzero(
        pull["gear_engaged"]
        == pull["gear_engaged"][(pull["speed"] > 0.5 * pull["speed"].max()).argmax()]
    )
    row = rows[(pull["speed"][rows] > np.mean(pull["speed"][rows[[0, -1]]])).argmax()]
    most = measure_envelope(build, [pull["speed"][row]]).extents[0, 1]
    assert most == pytest.approx(np.gradient(pull["speed"], pull["t"])[row], rel=0.03)


def test_fastest_laps_formula_one_car(tmp_path):
    table = [  # km/h, and then the least ax, the most ax and the most ay
        (100, -22.93, 12.72, 21.69),
        (150, -30.31, 14.86, 27.11),
        (200, -38.49, 15.31, 33.79),
        (250, -47.32, 9.71, 41.04),
        (300, -54.44, 4.62, 47.70),
    ]
    speeds, extents = np.array(table)[:, 0] / 3.6, np.array(table)[:, 1:]
    build = racer.Simulation(track="flat", **formula_one(tmp_path)).build
    assert measure_envelope(build, speeds).extents == pytest.approx(extents, rel=0.05)


@pytest.mark.parametrize(
    ("settings", "place", "limit"),
    [
        ({}, 0, "power"),
        ({"environment.grip": 0.3}, 0, "rear"),
        ({"car.brakes.torque": 1000}, -1, "brakes"),
        ({"car.body.cg_height": 1.2}, 20, "wheel lift"),
        ({"car.steering.lock_deg": 2}, 20, "steering lock"),
    ],
)
def test_it_says_what_limits_a_point(settings, place, limit):
    build = racer.Simulation(track="flat", settings=settings).build
    assert LIMITS[int(measure_envelope(build, [20.0]).limit[0, place])] == limit


def test_a_speed_that_the_car_cannot_hold_gets_the_reason():
    with pytest.raises(racer.InputError, match="is geared for"):
        racer.run("envelope", car="formula", speed=60)
    run = racer.run("envelope", speed=63)
    assert run.metrics["max_lateral_g"] is None and "lacks the power" in run.invalid
    assert run.metrics["max_traction_g"] < 0 < run.metrics["max_braking_g"]
