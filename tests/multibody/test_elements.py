"""Joints, forces, measures, drivers and sensors, each against a closed form."""

import numpy as np
import pytest
from numpy import cos, pi, sin
from pytest import approx

from racer.config import formulas
from tests.multibody.support import ABOUT_Y, DOWN, G, body, period, run, start, vector

QUARTER_ABOUT_Z = [1, 0, 0, 1]
BALL = (0.2, 0.2, 0.2)
SLIDER = {"rail": {"type": "prismatic", "body1": "a"}}
PIVOT = {"pivot": {"type": "revolute", "body1": "a"}}
LINE = {"x": [-1, 0, 1], "y": [-50, 0, 50]}


def on_a(kind, **keys):
    return {"type": kind, "body1": "a", **keys}


LOADS = {"push": on_a("force", vector=[1, 2, 3]), "turn": on_a("torque", vector=[4, 5, 6])}


@pytest.mark.parametrize(
    ("joint", "free"),
    [
        (on_a("fixed"), ""),
        (on_a("spherical"), "ax ay az"),
        (on_a("revolute"), "az"),
        (on_a("cylindrical"), "dz az"),
        (on_a("prismatic"), "dz"),
        (on_a("generic", fix=["az", "dx", "dy", "dz"]), "ax ay"),
    ],
)
def test_each_joint_frees_its_directions_and_carries_the_rest(tmp_path, joint, free):
    model = start(tmp_path, bodies={"a": body(2, BALL)}, joints={"j": joint}, forces=LOADS)
    moving = [*2 * vector(model, "a.Rddot"), *0.2 * vector(model, "a.omegadot")]
    loads = {"dx": 1, "dy": 2, "dz": 3, "ax": 4, "ay": 5, "az": 6}
    assert moving == approx([load * (way in free) for way, load in loads.items()])
    for way in loads.keys() - free.split():
        assert model[f"j.{way}.lambda"] == approx(-loads[way] if way == "ay" else loads[way])


def test_between_bodies_the_forces_change_sign_and_the_torques_do_not(tmp_path):
    joints = {"j": on_a("fixed", body2="b"), "base": {"type": "fixed", "body1": "b"}}
    model = start(tmp_path, bodies={"a": body(), "b": body()}, joints=joints, forces=LOADS)
    found = [model[f"j.{way}.lambda"] for way in ("dx", "dy", "dz", "ax", "ay", "az")]
    assert found == approx([-1, -2, -3, 4, -5, 6])


def test_a_bead_on_a_turning_rod_flies_out_as_cosh(tmp_path):
    r = run(
        tmp_path,
        bodies={"a": body(), "bead": body(3, position=[0.5, 0, 0])},
        joints=PIVOT | {"j": on_a("prismatic", body2="bead", orientation=[1, 0, 1, 0])},
        measures={"turn": on_a("angle")},
        drivers={"motor": {"measure": "turn", "motion": "2 * t"}},
        solver={"step": 2e-4},
    )
    # The bead starts at rest, and the projection gives it the rod's speed.
    radius, outward = 0.5 * np.cosh(2 * r["t"]), np.sinh(2 * r["t"])
    assert np.hypot(r["bead.R_x"], r["bead.R_y"]) == approx(radius, rel=1e-6)
    assert -r["motor.lambda"][100:] == approx((2 * 3 * 2 * radius * outward)[100:], abs=1e-3)


def test_a_universal_joint_has_hookes_error(tmp_path):
    tilt = 0.5
    output = [np.cos(tilt), 0, np.sin(tilt)]
    # The cross's arm on the input starts along global y.
    r = run(
        tmp_path,
        frames={
            "input": {"z": [1, 0, 0]},
            "output": {"z": output},
            "cross": {"z": output, "x": [0, 1, 0]},
        },
        bodies={"a": body(), "b": body()},
        joints={
            "in": on_a("revolute", orientation="input"),
            "out": {"type": "revolute", "body1": "b", "orientation": "output"},
            "cross": on_a("generic", body2="b", fix=["dx", "dy", "dz", "az"], orientation="cross"),
        },
        measures={"turn": on_a("angle", orientation="input")},
        drivers={"motor": {"measure": "turn", "motion": "3 * t"}},
    )
    ratio = np.cos(tilt) / (1 - (np.sin(tilt) * np.sin(3 * r["t"])) ** 2)
    assert vector(r, "b.omega") @ output == approx(3 * ratio, rel=1e-4)


def test_a_spring_has_length_preload_and_splines_for_its_rates(tmp_path):
    spring = on_a("spring_damper", point2=[0, 0, 1], length=0.8, preload=-3)
    bodies = {"a": body(velocity=[0, 0, 0.1])}
    for rates in ({"stiffness": 50, "damping": 50}, {"stiffness": "line", "damping": "line"}):
        model = start(tmp_path, bodies=bodies, splines={"line": LINE}, forces={"k": spring | rates})
        assert [model[f"k.{c}"] for c in ("length", "velocity", "force")] == approx([1, -0.1, 2])
        assert model["a.Rddot_z"] == approx(1)


def test_a_torsion_spring_swings_about_its_rest_angle_and_wraps(tmp_path):
    spring = on_a("torsion_spring", stiffness="line", damping=1, angle=0.2, preload=5)
    r = run(tmp_path, joints=PIVOT, splines={"line": LINE}, forces={"k": spring})
    t, w = r["t"], np.sqrt(200 - 4)
    swing = 1 - np.exp(-2 * t) * (np.cos(w * t) + 2 / w * np.sin(w * t))
    assert r["k.angle"] == approx(0.3 * swing, abs=5e-5)
    assert r["k.torque"] == approx(0.25 * r["a.omegadot_z"])
    spun = {"a": body(angular_velocity=[0, 0, 4])}
    r = run(tmp_path, bodies=spun, forces={"k": on_a("torsion_spring", stiffness=0)})
    assert (r["k.angle"][-1], r["k.rate"][-1]) == approx((4 - 2 * np.pi, 4))


def test_a_bushing_works_in_its_own_axes_and_damps(tmp_path):
    mount = on_a("bushing", orientation=QUARTER_ABOUT_Z, stiffness=0, rot_stiffness=0)
    mount |= {"damping": [1, 2, 3], "rot_damping": [4, 5, 6]}
    moving = body(2, BALL, velocity=[1, 0, 0], angular_velocity=[0, 1, 0])
    model = start(tmp_path, bodies={"a": moving}, forces={"m": mount})
    assert vector(model, "m.force") == approx([0, 2, 0])
    assert vector(model, "m.torque") == approx([-4, 0, 0])
    assert vector(model, "a.Rddot") == approx([-1, 0, 0])
    assert vector(model, "a.omegadot") == approx([0, -20, 0])


def test_a_bushing_between_tumbling_bodies_keeps_energy_and_momentum(tmp_path):
    rates = {"stiffness": [100, 200, 300], "rot_stiffness": [3, 4, 5]}
    mount = on_a("bushing", body2="b", location=[0.2, 0.1, 0], orientation=[1, 2, 3, 4], **rates)
    bodies = {
        "a": body(velocity=[0, 1, 0], angular_velocity=[2, 0, 1]),
        "b": body(position=[0.5, 0, 0], angular_velocity=[0, -1, 0]),
    }
    r = run(tmp_path, bodies=bodies, forces={"m": mount}, solver={"step": 2e-4})
    stored = vector(r, "m.displacement") ** 2 @ rates["stiffness"]
    stored += vector(r, "m.rotation") ** 2 @ rates["rot_stiffness"]
    assert abs(vector(r, "m.rotation")).max() > 0.2
    assert r["a.T"] + r["b.T"] + stored / 2 == approx(r["a.T"][0] + r["b.T"][0], rel=1e-5)
    momentum = sum(
        vector(r, f"{b}.H") + 2 * np.cross(vector(r, f"{b}.R"), vector(r, f"{b}.Rdot"))
        for b in "ab"
    )
    assert momentum[-1] == approx(momentum[0], abs=1e-5)


@pytest.mark.parametrize(
    ("load", "channel", "at_start"),
    [
        (on_a("force", vector=[3, 0, 0], frame="body"), "force", [0, 3, 0]),
        (on_a("torque", vector=[3, 0, 0], frame="body"), "torque", [0, 3, 0]),
        (on_a("expression_force", force=3, direction=[2, 0, 0], frame="body"), "force", [3, 0, 0]),
        (on_a("expression_torque", torque="3", axis=[2, 0, 0], frame="body"), "torque", [3, 0, 0]),
    ],
)
def test_a_load_in_the_bodys_frame_turns_with_it(tmp_path, load, channel, at_start):
    turning = body(orientation=QUARTER_ABOUT_Z, angular_velocity=[0, 0, np.pi / 2])
    r = run(tmp_path, bodies={"a": turning}, joints=PIVOT, forces={"f": load})
    assert vector(r, f"f.{channel}")[0] == approx(at_start)
    assert vector(r, f"f.{channel}")[-1] == approx(np.cross([0, 0, 1], at_start), abs=1e-9)


def test_forces_act_at_their_points_and_back_on_body2(tmp_path):
    model = start(tmp_path, forces={"f": on_a("force", vector=[0, 4, 0], point=[0.5, 0, 0])})
    assert model["a.omegadot_z"] == approx(8)
    bodies = {"a": body(), "b": body(4, position=[3, 4, 0])}
    forces = {
        "pull": on_a("expression_force", body2="b", force=10),
        "turn": on_a("expression_torque", body2="b", torque=1, axis=[1, 0, 0]),
    }
    model = start(tmp_path, bodies=bodies, forces=forces)
    assert [*vector(model, "a.Rddot"), *vector(model, "b.Rddot")] == approx([3, 4, 0, -1.5, -2, 0])
    assert (model["a.omegadot_x"], model["b.omegadot_x"]) == approx((10, -10))


def test_curve_loads_scale_their_argument_and_value(tmp_path):
    curve = {"curve": "line", "scale": -2, "argument_scale": 2, "argument_offset": -0.2}
    r = run(
        tmp_path,
        joints={"j": on_a("cylindrical")},
        splines={"line": LINE},
        measures={"z": on_a("displacement", component="z"), "turn": on_a("angle")},
        forces={
            "f": on_a("curve_force", measure="z", direction=[0, 0, 1], **curve),
            "m": on_a("curve_torque", measure="turn", axis=[0, 0, 1], **curve),
        },
    )
    assert r["f.measure"] == approx(0.1 * (1 - np.cos(10 * r["t"])), abs=2e-5)
    assert period(r["t"], r["m.value"]) == approx(2 * np.pi / np.sqrt(800), rel=2e-4)


def test_a_hertz_impact_lasts_and_sinks_as_the_closed_form_says(tmp_path):
    hit = on_a(
        "contact", body2="b", geometry="sphere_sphere", radius=0.1, radius2=0.2, stiffness=1e6
    )
    bodies = {"a": body(2, velocity=[1, 0, 0]), "b": body(2, position=[0.30105, 0, 0])}
    r = run(tmp_path, bodies=bodies, forces={"c": hit}, solver={"step": 1e-5, "end_time": 0.02})
    deepest = (1.25 * 1.0 / 1e6) ** 0.4  # the reduced mass is 1 kg
    assert r["c.penetration"].max() == approx(deepest, rel=1e-5)
    assert (r["c.normal_force"] > 0).sum() * 1e-5 == approx(2.94328 * deepest, abs=1e-5)
    assert (r["a.Rdot_x"][-1], r["b.Rdot_x"][-1]) == approx((0, 1), abs=1e-5)


def test_a_step_ends_at_each_touch_so_that_the_bounce_does_not_depend_on_the_phase(tmp_path):
    floor = on_a("contact", radius=0.1, stiffness=2e5, exponent=1)
    speeds = [
        run(
            tmp_path,
            bodies={"a": body(position=[0, 0, height], velocity=[0, 0, -1])},
            joints=SLIDER,
            forces={"c": floor},
            solver={"end_time": 0.03, "rho_inf": 0.99},
        )["a.Rdot_z"][-1]
        for height in 0.105 + np.linspace(0, 0.001, 7)
    ]
    assert speeds == approx([1] * 7, abs=2e-4)


def test_a_sliding_ball_ends_up_rolling_at_five_sevenths(tmp_path):
    floor = on_a("contact", radius=0.1, stiffness=1e9, damping=1e9, friction=0.3)
    ball = body(2, [0.008] * 3, position=[0, 0, 0.1], velocity=[2, 0, 0])
    r = run(
        tmp_path, gravity=DOWN, bodies={"a": ball}, forces={"c": floor}, solver={"statics": True}
    )
    assert (r["c.friction_force"][50], r["c.force_x"][50]) == approx((0.6 * G, -0.6 * G), rel=1e-4)
    assert (r["a.Rdot_x"][-1], r["a.omega_y"][-1]) == approx((10 / 7, 100 / 7), rel=1e-4)


def test_static_friction_fades_with_slip_on_a_tilted_plane(tmp_path):
    wall = on_a(
        "contact", radius=0.1, stiffness=100, exponent=1, normal=[0, 3, 4], point2=[0, 0, -0.1]
    )
    wall |= {
        "friction": 0.3,
        "static_friction": 0.5,
        "stribeck_velocity": 0.2,
        "slip_velocity": 0.1,
    }
    model = start(tmp_path, bodies={"a": body(velocity=[0.2, 0, 0])}, forces={"c": wall})
    drag = 2 * (0.3 + 0.2 / np.e) * 0.2 / np.hypot(0.2, 0.1)
    assert vector(model, "c.force") == approx([-drag, 1.2, 1.6])
    assert vector(model, "c.point") == approx([0, -0.054, -0.072])


ENDS = {"point1": [1, 0, 0], "point2": [2, 0, 0]}
AXES = {"vector": [2, 2, 0], "plane": [[3, 0, 0], [0, 1, 0]]}


@pytest.mark.parametrize(
    ("measure", "closed_form"),
    [
        (on_a("displacement", component="y", point1=[1, 0, 0]), lambda w: sin(w)),
        (
            on_a("displacement", component="x", point1=[1, 0, 0], offset="initial"),
            lambda w: cos(w) - 1,
        ),
        (
            on_a("displacement", component="x", point2=[1, 0, 0], frame="a", offset=2),
            lambda w: -cos(w) - 2,
        ),
        (on_a("velocity", component="y", point1=[1, 0, 0], frame="a"), lambda w: 7 + 0 * w),
        (on_a("distance", **ENDS), lambda w: np.sqrt(5 - 4 * cos(w))),
        (on_a("distance_rate", **ENDS), lambda w: 14 * sin(w) / np.sqrt(5 - 4 * cos(w))),
        (on_a("distance_rate", **ENDS, form="legacy"), lambda w: 14 * sin(w)),
        (on_a("angle", offset=1), lambda w: w - 1),
        (on_a("angle", orientation=[0, 1, 0, 0]), lambda w: -w),
        (on_a("angle", range="minus_pi_pi"), lambda w: (w + pi) % (2 * pi) - pi),
        (on_a("angle", range="zero_2pi"), lambda w: w % (2 * pi)),
        (on_a("angle", **AXES), lambda w: w + pi / 4),
        (on_a("angle", offset="initial", **AXES), lambda w: w),
        (
            on_a("angle", normalize=False, **AXES),
            lambda w: np.unwrap(np.arctan2(sin(w + pi / 4), 3 * cos(w + pi / 4))),
        ),
        (on_a("angular_rate"), lambda w: 7 + 0 * w),
        (on_a("angular_rate", form="legacy", normalize=False, **AXES), lambda w: 7 * 8 * 3 + 0 * w),
        (on_a("direction", vector=[5, 0, 0], component="y"), lambda w: -sin(w)),
        (
            {"type": "angular_velocity", "body1": "ground", "body2": "a", "component": "z"},
            lambda w: -7 + 0 * w,
        ),
    ],
)
def test_measures_of_a_turning_body(tmp_path, measure, closed_form):
    bodies = {"a": body(angular_velocity=[0, 0, 7])}
    r = run(tmp_path, bodies=bodies, measures={"m": measure}, outputs={"shown": "m"})
    assert r["shown.value"] == approx(closed_form(7 * r["t"]), abs=1e-9)


def test_a_ramp_leaves_rest_smoothly_and_joins_the_motion(tmp_path):
    z = on_a("displacement", component="z", point2=[0, 0, -1])
    driver = {"measure": "z", "motion": "3 + t^2", "ramp": 0.5}
    r = run(tmp_path, gravity=DOWN, joints=SLIDER, measures={"z": z}, drivers={"d": driver})
    t, u = r["t"], r["t"] / 0.5
    easing = np.polynomial.Polynomial([1, 0, 0, 0, 0, 44.5, -73.75, 31.5])
    assert [easing(1), easing.deriv()(1), easing.deriv(2)(1)] == approx([3.25, 0.5, 0.5])
    assert r["a.R_z"] + 1 == approx(np.where(t < 0.5, easing(u), 3 + t**2))
    assert -r["d.lambda"][[0, -1]] == approx([2 * G, 2 * (G + 2)], rel=1e-6)


def test_a_sensor_on_a_turntable(tmp_path):
    model = start(
        tmp_path,
        gravity=DOWN,
        bodies={"a": body(angular_velocity=[0, 0, 3])},
        joints=PIVOT,
        forces={"f": on_a("torque", vector=[0, 0, 1])},
        sensors={"s": {"body1": "a", "point": [2, 0, 0], "orientation": ABOUT_Y}},
    )
    model.step(500)
    angle, spin = 2.0, 5.0
    assert vector(model, "s.position") == approx([2 * np.cos(angle), 2 * np.sin(angle), 0])
    assert vector(model, "s.velocity") == approx([0, 0, 2 * spin], abs=1e-9)
    assert vector(model, "s.acceleration") == approx([-2 * spin**2, 0, 8], abs=1e-6)
    assert vector(model, "s.specific_force") == approx([-2 * spin**2, -G, 8])
    assert vector(model, "s.angular_velocity") == approx([0, -spin, 0], abs=1e-9)
    assert vector(model, "s.angular_acceleration") == approx([0, -4, 0], abs=1e-6)


def shown(folder, law, **sections):
    """Return a law of x, as x runs from -1 to 5."""
    r = run(
        folder,
        bodies={"a": body(position=[-1, 0, 0], velocity=[6, 0, 0])},
        measures={"x": on_a("displacement", component="x")},
        outputs={"x_": "x", "law": law},
        **sections,
    )
    return r["x_.value"], r["law.value"]


def test_akima_repeats_its_end_secants_and_goes_on_straight(tmp_path):
    x, y = shown(tmp_path, "s(x)", splines={"s": {"x": [0, 1, 2, 3], "y": [0, 1, 4, 9]}})
    # The secants are 1, 3 and 5, so the slopes at the knots are 1, 1, 5 and 5.
    middle = 1 + (x - 1) + 2 * (x - 1) ** 2
    assert y == approx(np.select([x < 1, x < 2], [x, middle], 5 * x - 6))


def test_zcc_is_level_at_its_ends_and_goes_on_as_a_parabola(tmp_path):
    knots = np.array([0, 0.5, 1.5, 2])
    spline = {"type": "zcc", "x": knots.tolist(), "y": (3 * knots**2 - knots**3).tolist()}
    x, y = shown(tmp_path, "s(x)", splines={"s": spline})
    assert y == approx(np.where(x < 2, 3 * x**2 - x**3, 4 - 3 * (x - 2) ** 2))


OF_ONE_ARGUMENT = [name for name, (_, count) in formulas.FUNCTIONS.items() if count == 1]
SMOOTH = [
    *(f"{name}(0.3 + 0.2 * t + 0.1 * t * t)" for name in OF_ONE_ARGUMENT),
    "atan2(t, 2 - t) + 2^t + (1 + t)^-1.5 - t / (1 + t) + min(t, 2) * max(t^2, -1)",
    "if_else(t > 2, sqrt(t - 2), t^3) + (t <= 3) + (t >= 3) + (t == 3) + (t != 3) + (t < 3)",
    "step(t, -1, 2, 1, 5) + step(t, -0.5, 2, 2, 5, 'cosine') + step(t, -1, 0, 9, t, 'hard')",
]  # fmt: skip


@pytest.mark.parametrize("law", SMOOTH)
def test_a_law_and_its_first_two_derivatives_match_the_formula(tmp_path, law):
    drivers = {"d": {"measure": "z", "motion": law}}
    model = start(tmp_path, measures={"z": on_a("displacement", component="z")}, drivers=drivers)
    before, now, after = (formulas.parse(law).evaluate({"t": t}) for t in (-1e-4, 0, 1e-4))
    differences = now, (after - before) / 2e-4, (after - 2 * now + before) / 1e-8
    assert [model[f"a.{c}_z"] for c in ("R", "Rdot", "Rddot")] == approx(differences, abs=1e-5)
