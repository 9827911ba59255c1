"""The minimum-time lap, against closed forms, others' solutions, and itself."""

import math
from dataclasses import replace

import numpy as np
import pytest

import racer
from racer.driver.optimum import optimal_lap
from racer.driver.optimum.car import course_for, point_car
from racer.driver.optimum.lap import minimum_time
from tests.driver.references import corridor, formula_one, off_a_smooth_curve, point_mass
from tests.support import shared_file, write_toml

CIRCLE = 100 * np.exp(1j * np.linspace(0, math.tau, 125, endpoint=False))


def lap_time(track="autocross", **setup):
    return optimal_lap(racer.Simulation(track=track, **setup).build).lap_time


@pytest.mark.parametrize(("inward", "radius"), [(0.001, 100), (10, 90)])
def test_a_point_mass_keeps_to_the_inside_of_a_circle(inward, radius):
    square = 12 / math.hypot(1 / radius, 0.75 / 1200)  # grip is shared with drag
    best = minimum_time(corridor(CIRCLE, 0.001, inward), point_mass())
    assert best.lap_time == pytest.approx(math.tau * radius / math.sqrt(square), rel=1e-3)


@pytest.mark.parametrize(
    ("name", "times"),
    [("Norisring", (56.83, 55.69)), ("Monza", (122.90, 118.13)), ("Suzuka", (136.16, 128.07))],
)
def test_a_point_mass_on_real_circuits(name, times):
    x, y, right, left = np.loadtxt(shared_file(f"references/{name}_corridor.csv"), delimiter=",").T
    course = corridor(x + 1j * y, right - 1, left - 1)
    for wing, theirs in zip((0, 0.002), times, strict=True):
        best = minimum_time(course, point_mass(wing))
        assert best.lap_time == pytest.approx(theirs, rel=0.005)
        assert (course.least - 1e-3 < best.offsets).all()
        assert (best.offsets < course.most + 1e-3).all()


def test_fastest_laps_formula_one_car_at_catalunya(tmp_path):
    track = shared_file("references/fastest_lap_catalunya.csv")
    assert lap_time(track, **formula_one(tmp_path)) == pytest.approx(77.791, rel=0.02)


def test_banking_follows_its_closed_form(tmp_path):
    """V² = g R (tan θ + μ) / (1 - μ tan θ), so the times' ratio needs only the level μ."""

    def ring(bank):
        points = [[z.real, z.imag, 0, 3, bank] for z in 0.4 * CIRCLE[::5]]
        track = write_toml(tmp_path / f"ring{bank}.toml", {"circuit": {"points": points}})
        log = racer.run("optimal_lap", track=track, settings={"tire.PDY2": 0}).log
        return log["ay"].mean() / 9.81

    mu, slope = ring(0), math.tan(math.radians(10))
    banked = sorted([ring(10), ring(-10)])
    expected = (mu - slope) / (1 + mu * slope), (mu + slope) / (1 - mu * slope)
    assert banked == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("car", ["roadster", "rally"])
def test_it_is_smooth_through_a_hairpin(car):
    """tests/benchmarks/limits.py also measures each envelope afresh."""
    build, times = racer.Simulation(car=car).build, []
    usual, course = point_car(build), course_for(build)
    before = usual.limits.envelope
    for share in np.linspace(1, 1.004, 7):
        limits = usual.limits.moved(before, before._replace(extents=share * before.extents))
        times.append(minimum_time(course, replace(usual, limits=limits)).lap_time)
    assert off_a_smooth_curve(times) < 0.002


@pytest.mark.parametrize(
    ("name", "key", "usual"), [("mass", "car.body.mass", 1330), ("grip", "environment.grip", 1)]
)
def test_a_sensitivity_is_the_slope_of_the_lap_time(name, key, usual):
    less, more = (lap_time(car="gt", settings={key: usual * share}) for share in (0.98, 1.02))
    found = racer.run("optimal_lap", car="gt", track="autocross").metrics
    assert found[f"{name}_sensitivity"] == pytest.approx((more - less) / 4, rel=0.1)


def test_its_log_is_a_lap_that_adds_up():
    run = racer.run("optimal_lap", track="autocross")
    log, metrics = run.log, run.metrics
    assert np.trapezoid(1 / log["speed"], log["distance"]) == pytest.approx(log["t"][-1], 2e-3)
    assert sum(metrics[f"sector_{n}_time"] for n in (1, 2, 3)) == pytest.approx(metrics["lap_time"])
    assert log["envelope_used"].max() < 1.002 and np.median(log["envelope_used"]) > 0.99


@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        ({"track": "flat"}, "needs a circuit"),
        ({"settings": {"car.steering.lock_deg": 5}}, r"cannot get round: .*, \d+ m from the line"),
        ({"settings": {"environment.gravity": 0}}, "without gravity"),
    ],
)
def test_no_answer_gets_the_reason(setup, reason):
    with pytest.raises(racer.InputError, match=reason):
        racer.run("optimal_lap", **{"track": "autocross"} | setup)
