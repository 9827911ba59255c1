import numpy as np
import pytest
from pytest import approx

from racer import Tire
from tests.multibody.support import DOWN, G, body, run, start, vector
from tests.support import shared_file

GUIDE = {"guide": {"type": "generic", "body1": "a", "fix": ["dy", "ax", "az"]}}


def wheel(height=0.28, speed=20.0, spin=None, y=0.0, side_speed=0.0, **more):
    motion = {
        "velocity": [speed, side_speed, 0],
        "angular_velocity": [0, spin or speed / height, 0],
    }
    return {"a": body(400, (1, 2, 1), position=[0, y, height], **motion, **more)}


def tire(**keys):
    return {"t": {"type": "tire", "body1": "a", **keys}}


def magic(slip, stiffness, shape, peak, bend):
    x = stiffness / (shape * peak) * slip
    return peak * np.sin(shape * np.arctan(x - bend * (x - np.arctan(x))))


def test_the_plain_tire_in_combined_slip(tmp_path):
    bodies = wheel(spin=75, side_speed=-1)
    model = start(tmp_path, bodies=bodies, forces=tire(tire={"Cy": 1.4}), road={"friction": 0.8})
    fz, speed = (5000 + np.hypot(5000, 20)) / 2, np.hypot(20, 0.5)
    kappa, alpha, extra = 1 / speed, np.arctan(1 / speed), fz / 4000 - 1
    fx = magic(kappa, fz * 22 * np.exp(0.2 * extra), 1.65, 0.8 * (1.2 - 0.08 * extra) * fz, 0.3)
    stiffness = 18 * 4000 * np.sin(2 * np.arctan(fz / 7200))
    fy = magic(alpha, stiffness, 1.4, 0.8 * (1.1 - 0.1 * extra) * fz, -0.8)
    fx, fy = fx * np.cos(np.arctan(10 * alpha)), fy * np.cos(np.arctan(8 * kappa))
    assert vector(model, "t.force") == approx([fx, fy, fz])
    assert (model["t.slip0"], model["t.slip1"], model["t.friction"]) == approx((kappa, alpha, 0.8))
    torque = [0.28 * fy, -0.28 * fx - 0.012 * 0.3 * fz, -0.03 * np.cos(np.arctan(8 * alpha)) * fy]
    assert vector(model, "a.omegadot") * (1, 2, 1) == approx(torque)


def test_a_leaning_wheel_touches_in_its_own_plane(tmp_path):
    bodies = wheel(orientation=[np.cos(0.1), np.sin(0.1), 0, 0])
    model = start(tmp_path, bodies=bodies, forces=tire(radius=0.32, tire={"r0": 1}))
    assert model["t.penetration"] == approx(0.32 - 0.28 / np.cos(0.2))
    assert vector(model, "t.contact") == approx([0, 0.28 * np.tan(0.2), 0])


def test_a_wheel_rolls_down_a_slope_as_a_disc(tmp_path):
    forces, road = tire(tire={"qsy1": 0, "cz": 5000}), {"slope": [-0.1, 0]}
    r = run(
        tmp_path,
        gravity=DOWN,
        bodies=wheel(0.286, 5),
        joints=GUIDE,
        forces=forces,
        road=road,
        solver={"end_time": 3},
    )
    radius = 0.3 - r["t.penetration"][-1]
    along = G * np.sin(np.arctan(0.1)) / (1 + 2 / (400 * radius**2))
    assert np.linalg.norm(vector(r, "a.Rddot")[-1]) == approx(along, rel=1e-3)


def test_waves_and_a_patch_are_felt_and_damping_follows_the_whole_change_of_deflection(tmp_path):
    wave = {"amplitude": 0.01, "wavelength": 1.0, "heading": 0.5, "phase": 1}
    road = {"harmonics": [wave], "patch": {"friction": 0.3, "x": [1, 2], "y": [-9, 9], "edge": 0.1}}
    r = run(
        tmp_path,
        bodies=wheel(0.25, 3),
        joints={"guide": {"type": "generic", "body1": "a", "fix": ["dy", "dz", "ax", "az"]}},
        forces=tire(tire={"kz": 1e4, "eps_z": 0}),
        road=road,
        solver={"step": 2e-4},
    )
    x, depth = r["a.R_x"], r["t.penetration"]
    assert r["t.road_height"] == approx(0.01 * np.sin(2 * np.pi * x * np.cos(0.5) + 1), abs=1e-12)
    inside = (1 + np.tanh((x - 1) / 0.1)) * (1 - np.tanh((x - 2) / 0.1)) / 4
    assert r["t.friction"] == approx(1 - 0.7 * inside, abs=1e-3)
    push = 1e4 * depth + 300 * np.gradient(depth, 2e-4)
    assert r["t.force_z"][1:-1] == approx(push[1:-1], abs=0.02)


@pytest.mark.parametrize("name", ["sport_205", "tir/MagicFormula61_Parameters.tir"])
@pytest.mark.parametrize(("y", "speed"), [(1, 20), (-1, 20), (1, -20)])
def test_one_of_our_tires_gives_its_steady_forces_mirrored_on_the_right(tmp_path, name, y, speed):
    name = str(shared_file(name)) if "/" in name else name
    ours = Tire.load(name)
    height = ours.description.radius - 3500 / ours.description.vertical_stiffness
    bodies = wheel(height, speed, 1.03 * speed / height, y, side_speed=1.5)
    model = start(tmp_path, bodies=bodies, forces=tire(tire=name), road={"friction": 0.9})
    kappa, alpha = abs(model["t.slip0"]), -model["t.slip1"]
    y *= -1 if ours.description.side == "right" else 1
    f = ours.forces(3500, kappa, y * alpha, grip=0.9)
    assert vector(model, "t.force") == approx([np.sign(speed) * f.fx, y * f.fy, 3500], rel=1e-4)
    assert model["a.omegadot_z"] == approx(np.sign(speed) * y * f.mz, rel=2e-3)


def test_one_of_our_tires_bounces_and_brakes_to_a_stop_and_stays(tmp_path):
    brake = {
        "type": "expression_torque",
        "body1": "a",
        "axis": [0, 1, 0],
        "torque": "-600 * tanh(w)",
    }
    r = run(
        tmp_path,
        gravity=DOWN,
        bodies=wheel(0.35, 5),
        joints=GUIDE,
        forces=tire(tire="sport_205") | {"brake": brake},
        measures={"w": {"type": "angular_velocity", "body1": "a", "component": "y"}},
        solver={"end_time": 4},
    )
    assert r["t.force_z"][0] == r["t.force_x"][0] == 0
    assert abs(r["a.Rdot_x"][-500:]).max() < 1e-3
