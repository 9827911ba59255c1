"""Bushes, the column, and camber from steering, against closed forms and the rig."""

import math

import numpy as np
import pytest

import racer
from racer import Controls, Simulation
from racer.multibody import geometry
from racer.multibody.rig import SuspensionRig

FRONT, REAR = 1090 * 9.81 * np.array([0.52, 0.48]) / 2000  # kN on one tire
LEVEL = {f"car.{axle}.toe_gain_deg_per_m": 0 for axle in ("front", "rear")}


def understeer(settings):
    """The closed form has no load transfer, with which the outer tire counts for more."""
    low = {"car.body.cg_height": 0.15, "car.body.ride_height": 0.1}
    run = racer.run("skidpad", settings=LEVEL | low | settings)
    return run.metrics["understeer_gradient_deg_per_g"]


@pytest.mark.parametrize(
    ("key", "value", "added"),
    [("front", -0.2, 0.2 * FRONT), ("front", 0.1, -0.1 * FRONT), ("rear", 0.15, 0.15 * REAR)],
)
def test_side_force_steer_adds_its_rate_times_the_tires_load(key, value, added):
    bent = understeer({f"car.{key}.compliance.toe_by_side_force": value})
    assert bent - understeer({}) == pytest.approx(added, rel=0.02)


def turning(settings, steer=0.05, speed=20, **pedals):
    sim = Simulation(track="flat", settings=LEVEL | settings)
    sim.reset(speed)
    sim.run(Controls(steer, gear=0, **pedals), 2)
    return sim


def test_the_column_twists_by_the_steering_torque():
    sim = turning({"car.steering.column_compliance": 0.5, "car.steering.ackermann": 0})
    toed = (sim["wheel_angle_fl"] + sim["wheel_angle_fr"]) / 2
    twist = math.radians(0.5) * sim["steering_torque"] / sim.setup.car.steering.ratio
    assert toed - sim["steer_angle"] == pytest.approx(twist, rel=0.02) and twist < -1e-3


@pytest.mark.parametrize(
    ("key", "rate", "load", "signs"),
    [
        ("toe_by_braking", 0.3, "fx", (1, -1)),  # toe-in turns the left wheel to the right
        ("toe_by_moment", 10, "mz", (1, 1)),
        ("camber_by_side_force", 0.3, "fy", (1, 1)),  # a push to the left tips the top right
        ("camber_by_braking", 0.3, "fx", (1, -1)),
        ("camber_by_moment", 10, "mz", (1, 1)),
    ],
)
def test_each_rate_turns_the_wheel_by_its_own_tires_load(key, rate, load, signs):
    plain = {f"car.rear.{name}": 0 for name in ("toe_deg", "camber_deg", "camber_gain_deg_per_m")}
    sim = turning(plain | {f"car.rear.compliance.{key}": rate}, brake=0.15)
    for wheel, sign in zip(("rl", "rr"), signs, strict=True):
        wanted = sign * math.radians(rate) * sim[f"{load}_{wheel}"] / 1000
        found = sim[f"wheel_angle_{wheel}" if "toe" in key else f"wheel_lean_{wheel}"]
        assert found == pytest.approx(wanted, rel=0.02) and abs(found) > 5e-4


def test_caster_and_kingpin_lean_a_steered_wheel_as_a_turn_about_their_axis_does():
    from scipy.spatial.transform import Rotation

    settings = {"car.steering.caster_deg": 7, "car.steering.kingpin_deg": 12}
    sim = turning(
        settings
        | {"car.front.camber_deg": 0, "car.front.camber_gain_deg_per_m": 0, "car.front.toe_deg": 0},
        1,
        1,
    )
    for wheel, side in (("fl", 1), ("fr", -1)):
        axis = np.array([-math.tan(math.radians(7)), -side * math.tan(math.radians(12)), 1])
        turns = np.outer(np.linspace(0, 1, 1001), axis / np.linalg.norm(axis))
        x, y, z = Rotation.from_rotvec(turns).apply([0, 1, 0]).T
        wanted = np.interp(sim[f"wheel_angle_{wheel}"], np.arctan2(-x, y), np.arcsin(z))
        assert sim[f"wheel_lean_{wheel}"] == pytest.approx(wanted, rel=0.02)


def test_the_hardpoints_give_the_same_camber_as_the_rig():
    sim = Simulation("formula_awd", "flat")
    rig = SuspensionRig(sim.setup.corners[0])
    curves = geometry.sweep_rack(rig, geometry.rack_for(rig, 0.35), 10, None).curves
    rest, side = sim["wheel_lean_fl"], rig.corner.side
    for steer in (-0.6, 0.6):
        sim.reset(0.3)
        sim.run(Controls(steer), 0.5)
        along = side * math.degrees(sim["wheel_angle_fl"])
        order = curves["steer_deg"].argsort()
        wanted = np.interp([0, along], curves["steer_deg"][order], curves["camber_deg"][order])
        assert -math.degrees(sim["wheel_lean_fl"] - rest) == pytest.approx(np.diff(wanted), abs=0.1)
        assert abs(np.diff(wanted)) > 0.7
