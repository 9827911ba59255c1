"""FreeDyn2's twelve examples, against closed forms and its published tables."""

import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from racer import Multibody
from racer.formats.multibody import read_model
from tests.multibody.support import example, period, vector


def load(name, parameters=None, **more):
    return Multibody(example(f"{name}.yaml"), parameters, **more)


def with_solver(name, **changes):
    model = read_model(example(f"{name}.yaml"))
    return Multibody(dataclasses.replace(model, solver=replace(model.solver, **changes)))


def step_response(t):
    w = np.sqrt(99)
    return 1 - np.exp(-t) * (np.cos(w * t) + np.sin(w * t) / w)


def swing(results, channel, start, end):
    return np.ptp(results[channel][(results["t"] > start - 1e-9) & (results["t"] < end + 1e-9)])


def test_oscillator():
    r = load("oscillator").run()
    assert len(r["t"]) == 501
    assert r["mass.R_z"] == approx(-0.0981 * step_response(r["t"]), abs=1e-4 * 0.0981)


def test_pendulum():
    r = load("pendulum").run()
    assert period(r["t"], r["rod.R_x"]) == approx(1.9333349, rel=1e-5)
    assert r["hinge.dy.lambda"][0] == approx(2.4525)


def test_parallelogram():
    model = load("parallelogram")
    assert (model.redundant, model.freedoms) == (["pin_b.ax", "pin_b.ay", "pin_b.dz"], 1)
    r = model.run(10)
    assert period(r["t"], r["crank_a.R_x"]) == approx(2.889865, rel=1e-5)
    assert abs(r["coupler.theta2"]).max() < 1e-8
    assert not r["pin_b.dz.lambda"].any()
    assert with_solver("parallelogram", statics=True)["coupler.R_z"] == approx(-1, abs=1e-9)


def test_constant_loads():
    r = load("constant_loads").run()
    assert vector(r, "body.R")[-1] == approx([6.25, -12.5, 3.125], abs=1e-11)
    assert vector(r, "body.H")[-1] == approx([1.05, 0.4, -0.47], abs=1e-5)


def test_bushing_mount():
    r = load("bushing_mount").run()
    w, speeds = np.sqrt(np.array([1000, 2000, 3000]) / 2), np.array([0.01, -0.02, 0.03])
    assert vector(r, "block.R") * w / speeds == approx(np.sin(np.outer(r["t"], w)), abs=0.012)
    stored = vector(r, "mount.displacement") ** 2 @ [1000, 2000, 3000]
    stored += vector(r, "mount.rotation") ** 2 @ [10, 20, 30]
    assert r["block.T"] + stored / 2 == approx(r["block.T"][0], rel=5e-5)


def test_driven_rotor():
    r = load("driven_rotor").run()
    assert r["coupling.angle"] == approx(-0.4 * np.sin(5 * r["t"]), abs=2e-4 * 0.4)
    assert r["motor.lambda"] == approx(10 * r["coupling.angle"], abs=1e-5)
    assert r["rotor.omega_z"] == approx(2)


def test_spline_slider():
    r = load("spline_slider").run()
    assert r["mass.R_z"] == approx(0.05 * np.sin(10 * r["t"]), abs=1e-3 * 0.05)


def test_input_oscillator():
    assert not load("input_oscillator").run()["z_mm.value"].any()
    r = load("input_oscillator", inputs={"F": 10}).run()
    assert r["z_mm.value"] == approx(50 * step_response(r["t"]), abs=1e-4 * 50)
    r = load("input_oscillator", input_table=example("data/input_oscillator_inputs.csv")).run()
    assert r["cart.R_z"] == approx(np.minimum(0.1 * r["t"], 0.1), abs=1e-9)


def test_bouncing_ball():
    r = load("bouncing_ball").run()
    flight = (r["t"] > 0.46) & (r["t"] < 1.3)
    assert r["t"][np.argmax(r["floor.penetration"] > 0)] == approx(0.452)
    assert r["ball.Rdot_x"][flight] == approx(0.12503, rel=2e-3)
    assert r["ball.omega_y"][flight] == approx(2.5044, rel=2e-3)
    assert r["ball.R_z"][flight].max() == approx(0.9932, rel=2e-3)


@pytest.mark.parametrize(
    ("damper", "acceleration", "load_kn"),
    [
        (90, 7.0, 19.7), (675, 10.4, 14.7), (1260, 13.9, 12.8), (1845, 16.5, 12.3),
        (2430, 18.2, 11.8), (3015, 19.3, 11.5), (3600, 20.2, 11.3),
    ],
)  # fmt: skip
def test_quarter_car_table(damper, acceleration, load_kn):
    r = load("quarter_car", {"c_damper": damper}).run()
    assert round(swing(r, "body.Rddot_z", 0.4, 2), 1) == acceleration
    assert round(swing(r, "tire.value", 0.4, 2) / 1000, 1) == load_kn


def test_quarter_car_modes():
    """Once the bump is past, each row is the same linear map of the row before."""
    r = with_solver("quarter_car", step=1e-4).run()
    state = [r["body.R_z"] - 0.65, r["wheel.R_z"] - 0.3, r["body.Rdot_z"], r["wheel.Rdot_z"]]
    free = np.transpose(state)[r["t"] > 0.58]
    roots = np.log(np.linalg.eigvals(np.linalg.lstsq(free[:-1], free[1:])[0])) / 0.005
    slow, fast = sorted(roots[roots.imag > 0], key=abs)
    assert (round(slow.imag / 2 / np.pi, 2), round(-slow.real / abs(slow), 2)) == (1.17, 0.24)
    assert (round(fast.imag / 2 / np.pi, 1), round(-fast.real / abs(fast), 2)) == (11.2, 0.32)


def test_double_wishbone():
    model = load("double_wishbone")
    r = model.run()
    assert model.freedoms == 3
    assert r["t"][r["wheel.R_z"].argmax()] == approx(0.345)
    assert r["wheel.R_z"].max() == approx(0.33118, abs=5e-6)
    assert r["wheel.R_z"][-1] == approx(0.299996, abs=5e-7)


@pytest.mark.parametrize(("damper", "load_swing"), [(500, 9399), (2500, 6142), (4000, 5151)])
def test_car_on_crg_table(damper, load_swing):
    r = load("car_on_crg", {"c_front": damper}).run(6.2)
    assert round(swing(r, "tire_fl.force_z", 4.3, 6.2)) == load_swing


def test_car_on_crg_to_the_end():
    car = load("car_on_crg")
    car.step(13_000)
    assert (car.freedoms, car.model.mass) == (14, 1380)
    assert (round(car["chassis.R_x"], 2), round(car["chassis.R_y"], 3)) == (194.42, -0.097)
