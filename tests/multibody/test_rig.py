"""The rig, against the published wishbone table and constructions with ruler and compass."""

import contextlib
import math
import warnings

import numpy as np
import pytest
import yaml
from hypothesis import given
from pytest import approx
from scipy.optimize import brentq

from racer import InputError, InputWarning, Multibody
from racer.config.car import CornerParts
from racer.config.multibody.corner import find_corner
from racer.formats.library import MODEL
from racer.formats.multibody import read_model
from racer.multibody import geometry
from racer.multibody.rig import SuspensionRig
from tests.multibody.support import ABOUT_Y, body, example, mutations, write_model, write_text

ABOUT_X = [0.5**0.5, 0, 0.5**0.5, 0]
TRAVELS = np.array([-0.05, -0.025, 0, 0.025, 0.05])
PUSHROD = MODEL.bundled()["pushrod"]


def mount(path, **parts):
    def refuse(key, problem):
        return InputError(f"{key}: {problem}")

    return SuspensionRig(find_corner(read_model(path), CornerParts(**parts), refuse))


def curves(rig, travels=TRAVELS):
    return geometry.sweep_travel(rig, np.array(travels)).curves


def pushrod(folder, edit=lambda values: None, **points):
    values = yaml.safe_load(PUSHROD.read_text("utf-8"))
    values["points"] |= points
    edit(values)
    return write_text(folder, yaml.safe_dump(values, sort_keys=False))


def test_the_wishbone_table():
    found = curves(mount(example("double_wishbone.yaml")))
    assert found["camber_deg"] == approx([0.0504, 0.0659, 0, -0.1392, -0.3481], abs=5e-5)
    assert found["toe_deg"] == approx([3.0309, 1.5042, 0, -1.5092, -3.0466], abs=5e-5)
    lengths = [0.614567, 0.596611, 0.578705, 0.560822, 0.542944]
    assert found["spring_length"] == approx(lengths, abs=5e-7)
    assert found["motion_ratio"] == approx([0.7197, 0.7170, 0.7156, 0.7151, 0.7152], abs=5e-5)


def arm(folder, pivot, turn, joint="revolute", **more):
    """Write a wheel on one rigid arm, with a spring from halfway along it straight up."""
    centre = np.array([0, 0.7, 0.3])
    seat = (centre + pivot) / 2
    spring = {"type": "spring_damper", "body1": "arm", "stiffness": 1, "point1": seat.tolist()}
    return write_model(
        folder,
        bodies={"arm": body(position=seat.tolist()), "rim": body(position=centre.tolist())},
        joints={
            "pivot": {"type": joint, "body1": "arm", "location": pivot, "orientation": turn},
            "hub": {"type": "revolute", "body1": "rim", "body2": "arm"}
            | {"location": centre.tolist(), "orientation": ABOUT_Y},
        },
        forces={"coil": spring | {"point2": (seat + np.array([0, 0, 1e4])).tolist()}},
        **more,
    )


def test_a_swing_axle_follows_its_circle(tmp_path):
    found = curves(mount(arm(tmp_path, [0, 0.2, 0.3], ABOUT_X)))
    angle = np.arcsin(TRAVELS / 0.5)
    assert found["camber_deg"] == approx(-np.degrees(angle))
    assert found["toe_deg"] == approx(0, abs=1e-9)
    assert found["motion_ratio"] == approx(0.5)
    y = 0.2 + 0.5 * np.cos(angle) + 0.3 * np.sin(angle)
    z = 0.3 + TRAVELS - 0.3 * np.cos(angle)
    assert found["track_change"] == approx(2 * (y - 0.7))
    assert found["shift_outward"] == approx(y - 0.7)
    assert found["roll_center_height"] == approx((0.3 - z) * y / (y - 0.2))  # through the pivot
    assert "caster_deg" not in found


def test_a_trailing_arm_resists_lift_and_has_its_roll_centre_on_the_road(tmp_path):
    found = curves(mount(arm(tmp_path, [0.4, 0.7, 0.3], [0.5**0.5, -(0.5**0.5), 0, 0])))
    ahead = np.sqrt(0.4**2 - TRAVELS**2)
    assert found["anti_dive_deg"] == approx(-np.degrees(np.arctan((0.3 - TRAVELS) / ahead)))
    assert found["shift_forward"] == approx(0.4 - ahead - 0.3 * TRAVELS / 0.4)
    assert found["roll_center_height"] == approx(0, abs=1e-9)


@pytest.mark.parametrize("carrier", ["lower_wishbone", "upright"])
def test_the_steering_axis_runs_through_the_ball_joints(tmp_path, carrier):
    def edit(values):
        values["joints"]["pushrod_outer"]["body2"] = carrier

    low, high = np.array([0.012, 0.57, 0.13]), np.array([-0.015, 0.54, 0.37])
    path = pushrod(tmp_path, edit, lower_outer=low.tolist(), upper_outer=high.tolist())
    found = curves(mount(path), [0.0])
    x, y, _ = low - (high - low) * 0.13 / 0.24
    assert found["caster_deg"] == approx(math.degrees(math.atan(0.027 / 0.24)))
    assert found["kingpin_deg"] == approx(math.degrees(math.atan(0.03 / 0.24)))
    assert (found["trail"], found["scrub"]) == (approx(x), approx(0.61 - y))


def test_a_struts_steering_axis_runs_from_its_top_to_the_ball_joint(tmp_path):
    def edit(values):
        for section in ("bodies", "joints"):
            kept = {
                k: v for k, v in values[section].items() if not k.startswith(("pu", "ro", "upper"))
            }
            values[section] = kept
        values["frames"]["strut"] = {"origin": [-0.03, 0.5, 0.7], "z": [-0.05, -0.1, 1]}
        top = {"location": "strut", "orientation": "strut"}
        values["joints"]["top"] = {
            "type": "generic",
            "fix": ["dx", "dy"],
            "body1": "upright",
            "body2": "tower",
            **top,
        }
        values["bodies"]["tower"] = body()
        values["joints"]["weld"] = {"type": "fixed", "body1": "tower"}
        del values["forces"]

    found = curves(mount(pushrod(tmp_path, edit)), [0.0])
    assert found["caster_deg"] == approx(math.degrees(math.atan(0.036 / 0.565)))
    assert found["kingpin_deg"] == approx(math.degrees(math.atan(0.07 / 0.565)))
    assert "motion_ratio" not in found


def test_the_roll_centre_is_where_the_wishbones_lines_say(tmp_path):
    lower, upper, ball_low, ball_high = (0.2, 0.12), (0.26, 0.3), (0.57, 0.135), (0.55, 0.365)
    points = {"lower_outer": [0, *ball_low], "upper_outer": [0, *ball_high]}
    for name, inner in (("lower", lower), ("upper", upper)):
        points |= {f"{name}_front": [0.15, *inner], f"{name}_rear": [-0.15, *inner]}

    def line(a, b):
        return np.cross([*a, 1], [*b, 1])

    pole = np.cross(line(lower, ball_low), line(upper, ball_high))
    centre = np.cross(np.cross(pole, [0.61, 0, 1]), line((0, 0), (0, 1)))
    found = curves(mount(pushrod(tmp_path, **points)), [0.0])
    assert found["roll_center_height"] == approx(centre[1] / centre[2])


def test_steer_and_ackermann_follow_the_plane_linkage(tmp_path):
    upright = {"lower_outer": [0, 0.56, 0.135], "upper_outer": [0, 0.56, 0.365]}
    rod = {"tie_outer": [0.08, 0.58, 0.18], "tie_inner": [0.05, 0.2, 0.18]}
    rig = mount(pushrod(tmp_path, **upright, **rod))
    found = geometry.sweep_rack(rig, 0.03, 3, wheelbase=1.6).curves

    def steer(rack):
        def stretch(angle):
            end = 0.56j + (0.08 + 0.02j) * np.exp(1j * angle)
            return abs(end - 0.05 - (0.2 + rack) * 1j) - math.hypot(0.03, 0.38)

        return brentq(stretch, -0.8, 0.8, xtol=1e-14)

    assert found["rack"] == approx(np.linspace(-0.03, 0.03, 7))
    assert np.radians(found["steer_deg"]) == approx([*map(steer, found["rack"])], abs=1e-9)
    inner, outer = steer(0.03), -steer(-0.03)
    assert found["toe_out_deg"][[0, -1]] == approx(math.degrees(inner - outer))
    share = (1 / math.tan(outer) - 1 / math.tan(inner)) * 1.6 / 1.22
    assert found["ackermann"][[0, -1]] == approx(share) and share > 0.3


def test_the_rig_agrees_with_a_driven_run():
    rows = Multibody(PUSHROD).run(4)
    travels = rows["upright.R_z"][50:151:10][::-1] - 0.254
    found = curves(mount(PUSHROD), travels)
    for curve, channel in (("toe_deg", "toe_deg.value"), ("spring_length", "spring.length")):
        assert found[curve] == approx(rows[channel][50:151:10][::-1], abs=1e-8)
    slope = rows["spring.velocity"][75] / rows["upright.Rdot_z"][75]
    at = [rows["upright.R_z"][75] - 0.254]
    assert curves(mount(PUSHROD), at)["motion_ratio"] == approx(-slope, rel=1e-3)


def mirrored(values):
    values["points"] = {name: [x, -y, z] for name, (x, y, z) in values["points"].items()}


def on_a_chassis(values):
    values["bodies"]["chassis"] = body()
    for element in (*values["joints"].values(), *values["forces"].values()):
        element.setdefault("body2", "chassis")


def on_bushings(values):
    for name in ("lower_front", "lower_rear", "upper_front", "upper_rear"):
        place = {key: values["joints"][name][key] for key in ("body1", "location")}
        values["forces"][name] = {"type": "bushing", "stiffness": 1e7, "rot_stiffness": 0, **place}
        del values["joints"][name]


def without_a_rack(values):
    del values["bodies"]["rack"], values["joints"]["rack"], values["joints"]["tie_inner"]["body2"]
    del values["measures"]["slide"], values["drivers"]["steering"]


@pytest.mark.parametrize("edit", [mirrored, on_a_chassis, on_bushings, without_a_rack])
def test_other_ways_to_write_a_corner_give_the_same_curves(tmp_path, edit):
    usual, other = mount(PUSHROD), mount(pushrod(tmp_path, edit))
    expected = curves(usual)
    assert curves(other) == {name: approx(values, abs=1e-8) for name, values in expected.items()}
    shares = [geometry.sweep_rack(rig, 0.02, 2, 1.5).curves["ackermann"] for rig in (usual, other)]
    assert shares[1] == approx(shares[0], abs=1e-5)


def test_a_lock_is_found_where_the_arm_stands_upright(tmp_path):
    sweep = geometry.sweep_travel(mount(arm(tmp_path, [0, 0.499, 0.3], ABOUT_X)), np.arange(5) / 10)
    assert sweep.curves["travel"] == approx([0, 0.1, 0.2])
    (lock,) = sweep.locks
    assert "locks at +20" in lock and "joint pivot (line" in lock


@pytest.mark.parametrize(
    ("joint", "parts", "message"),
    [
        ("fixed", {}, "cannot rise"),
        ("spherical", {}, "arm can still move"),
        ("revolute", {"upright": "arn"}, "upright: .* Did you mean 'arm'"),
        ("revolute", {"chassis": "arm"}, "cannot be the upright"),
        ("revolute", {"spring": "hub"}, "spring: .*coil"),
    ],
)
def test_what_is_no_suspension_is_refused(tmp_path, joint, parts, message):
    with pytest.raises(InputError, match=message):
        mount(arm(tmp_path, [0, 0.2, 0.3], ABOUT_X, joint), **parts)


def test_an_origin_off_the_road_needs_the_radius(tmp_path):
    def lowered(values):
        values["points"] = {name: [x, y, z - 0.3] for name, (x, y, z) in values["points"].items()}

    with pytest.raises(InputError, match="radius: is needed"):
        mount(pushrod(tmp_path, lowered))
    found = curves(mount(pushrod(tmp_path, lowered), radius=0.254))
    assert found["roll_center_height"] == approx(curves(mount(PUSHROD))["roll_center_height"])


def test_one_wheel_of_a_whole_car():
    rig = mount(example("car_on_crg.yaml"), wheel="wheel_rr")
    assert (rig.corner.upright, rig.corner.side, rig.steers) == ("carrier_rr", -1, False)
    found, rise = curves(rig), 0.35 - TRAVELS  # it slides straight up, under a spring that leans
    assert found["motion_ratio"] == approx(rise / np.hypot(rise, 0.1), rel=1e-5)
    assert found["camber_deg"] == approx(0, abs=1e-4)


@given(mutations(model=yaml.safe_load(PUSHROD.read_text("utf-8"))))
def test_any_change_to_a_corner_gives_curves_or_a_message(tmp_path, values):
    with warnings.catch_warnings(action="error"), contextlib.suppress(InputError):
        warnings.simplefilter("ignore", InputWarning)
        rig = mount(write_text(tmp_path, yaml.safe_dump(values)))
        found = curves(rig, [-0.01, 0, 0.01])
        assert all(np.isfinite(curve).all() for curve in found.values())
        if rig.steers:
            geometry.sweep_rack(rig, 0.005, 1, 1.5)
