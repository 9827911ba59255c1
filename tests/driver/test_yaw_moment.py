"""The yaw-moment diagram, against the bicycle model and the other measures of the limit."""

import math

import pytest

import racer
from tests.driver.references import one_friction_car, understeering_car

G = 9.80665


def test_its_centre_is_the_bicycle_models(tmp_path):
    mass, speed, a, b = 1200, 20, 2.6 * 0.38, 2.6 * 0.62
    loads = mass * 9.81 * b / 2.6 / 2, mass * 9.81 * a / 2.6 / 2
    cf, cr = (2 * 15 * 3000 * math.sin(2 * math.atan(load / 3000)) for load in loads)

    def bicycle(steer, sideslip):
        ay = (cf * steer - (cf + cr) * sideslip) / (mass + (a * cf - b * cr) / speed**2)
        damping = (a * a * cf + b * b * cr) * ay / speed**2
        return ay, a * cf * steer + (b * cr - a * cf) * sideslip - damping

    found = racer.run("yaw_moment", car=understeering_car(tmp_path)[0], speed=speed).metrics
    assert (found["steering_sensitivity"], found["control"]) == pytest.approx(bicycle(1, 0), 0.02)
    assert found["stability"] == pytest.approx(bicycle(0, 1)[1], 0.02)


def test_its_tips_with_one_friction_coefficient(tmp_path):
    found = racer.run("yaw_moment", speed=30, **one_friction_car(tmp_path, mu=0.5)).metrics
    assert found["limit_lateral_g"] == pytest.approx(0.5, rel=0.02)
    assert found["max_moment"] == pytest.approx(2 * 0.5 * 1000 * G * 1.0 * 1.5 / 2.5, rel=0.03)


def test_it_is_symmetric_through_the_origin():
    log = racer.run("yaw_moment", ax=-2).log
    assert log["settled"].mean() > 0.6
    both = (log["settled"] > 0) & (log["settled"][::-1] > 0)
    for name, near in (("ay", 1e-3), ("yaw_moment", 1)):
        assert log[name][both] == pytest.approx(-log[name][::-1][both], abs=near)


@pytest.mark.parametrize("car", ["roadster", "hatch", "gt"])
def test_trim_is_the_envelopes_steady_cornering(car):
    trim = racer.run("yaw_moment", car=car).metrics["trim_lateral_g"]
    assert trim == pytest.approx(racer.run("envelope", car=car).metrics["max_lateral_g"], rel=0.03)


def test_its_line_of_no_moment_gives_the_skid_pads_understeer_gradient(tmp_path):
    car, name = understeering_car(tmp_path)[0], "understeer_gradient_deg_per_g"
    found, rolling = racer.run("yaw_moment", car=car), math.degrees(2.6 * G / 20**2)
    gradient = racer.run("skidpad", car=car, duration=35).metrics[name]
    assert found.metrics[name] == pytest.approx(gradient, rel=0.02)
    ay, steering = found.maneuver.charts[1].curves(found.log)["steer_angle"]
    assert steering[1] / ay[1] == pytest.approx(rolling + gradient, rel=0.03)


def test_a_stiffer_rear_bar_moves_the_limit_from_ploughing_to_spinning():
    bars = ({"car.rear.anti_roll_bar": rate} for rate in (0, 80_000))
    soft, stiff = (racer.run("yaw_moment", settings=bar).metrics["limit_moment"] for bar in bars)
    assert soft < 0 < stiff


def test_an_acceleration_that_the_car_cannot_hold_gets_the_reason():
    run = racer.run("yaw_moment", ax=9)
    assert "cannot hold 9 m/s²" in run.invalid and run.metrics["trim_lateral_g"] is None
