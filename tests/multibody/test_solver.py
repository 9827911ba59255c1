"""The integrator, the start, and how a run stops."""

import warnings
from contextlib import suppress

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import ellipj, ellipk

from racer import InputError, InputWarning, Multibody
from tests.multibody.support import (
    ABOUT_Y,
    DOWN,
    G,
    body,
    chain,
    mutations,
    run,
    start,
    vector,
    write_model,
    write_text,
)

HINGE = {"type": "revolute", "body1": "a", "orientation": ABOUT_Y}
PENDULUM = {
    "gravity": DOWN,
    "bodies": {"a": body(1.0, (0.01, 0.25, 0.25), position=[0.5, 0, 0])},
    "joints": {"hinge": HINGE},
}
SLIDER = {"rail": {"type": "prismatic", "body1": "a"}}


def pendulum_error(folder, **solver):
    r = run(folder, solver=solver, **PENDULUM)
    sine, *_ = ellipj(ellipk(0.5) - np.sqrt(G) * r["t"], 0.5)
    return abs(r["a.R_x"] - 0.5 * np.sin(2 * np.arcsin(sine / np.sqrt(2)))).max()


@pytest.mark.parametrize(
    "solver",
    [{}, {"alpha": -0.3}, {"rho_inf": 0.8}, {"rho_inf": 0}, {"newton": "fixed"}],
    ids=str,
)
def test_halving_the_step_quarters_the_error(tmp_path, solver):
    coarse, middle, fine = (pendulum_error(tmp_path, step=h, **solver) for h in (4e-3, 2e-3, 1e-3))
    assert (coarse / middle, middle / fine) == approx((4, 4), rel=0.05)


def test_a_free_top_precesses_as_euler_says(tmp_path):
    r = run(tmp_path, bodies={"a": body(1, (1, 1, 1.5), angular_velocity=[0.5, 0, 10])})
    assert r["a.omega_body_x"] == approx(0.5 * np.cos(5 * r["t"]), abs=1e-5)
    assert r["a.omegadot_body_y"] == approx(2.5 * np.cos(5 * r["t"]), abs=1e-4)
    assert vector(r, "a.H")[-1] == approx([0.5, 0, 15], abs=2e-4)
    assert r["a.theta_norm"] == approx(1, abs=1e-14)


@pytest.mark.parametrize("rho", [0.3, 0.6, 0.9])
def test_rho_inf_is_what_is_left_of_a_fast_mode_after_each_step(tmp_path, rho):
    spring = {"type": "bushing", "body1": "a", "stiffness": 1e16, "rot_stiffness": 0}
    bodies = {"a": body(velocity=[1, 0, 0])}
    speed = run(tmp_path, bodies=bodies, forces={"k": spring}, solver={"rho_inf": rho})["a.Rddot_x"]
    assert abs(speed[200] / speed[100]) ** 0.01 == approx(rho, rel=0.02)


def test_fixed_newton_makes_just_that_many_corrections(tmp_path):
    model = start(tmp_path, solver={"newton": "fixed", "newton_iterations": 3}, **PENDULUM)
    model.step(10)
    assert model._plan["corrections"] == 30


def test_rows_stand_at_zero_each_output_step_and_the_end(tmp_path):
    solver = {"end_time": 0.0254, "output_step": 0.01}
    assert run(tmp_path, solver=solver)["t"] == approx([0, 0.01, 0.02, 0.025])
    assert run(tmp_path, solver=solver | {"output_begin": 0.01})["t"] == approx([0.01, 0.02, 0.025])


def test_no_damping_with_joints_draws_a_warning(tmp_path):
    with pytest.warns(InputWarning, match="solver.alpha"):
        start(tmp_path, solver={"alpha": 0}, **PENDULUM)


def test_assembly_and_projection_are_mass_weighted(tmp_path):
    model = start(
        tmp_path,
        bodies={"a": body(1, position=[1, 0, 0]), "b": body(3, velocity=[4, 1, 0])},
        measures={"gap": {"type": "distance", "body1": "a", "body2": "b"}},
        drivers={"rod": {"measure": "gap", "motion": 1.4}},
    )
    assert (model["a.R_x"], model["b.R_x"]) == approx((1.3, -0.1))
    assert (model["a.Rdot_x"], model["b.Rdot_x"], model["b.Rdot_y"]) == approx((3, 3, 1))


def test_assembly_takes_the_smallest_move_when_it_is_not_a_small_one(tmp_path):
    """A point 1 m out must rise 0.5 m: by z + sin θ, at a cost of m z² + J θ²."""
    model = start(
        tmp_path,
        bodies={"a": body(2, (1, 1, 1))},
        measures={
            "z": {"type": "displacement", "body1": "a", "point1": [1, 0, 0], "component": "z"}
        },
        drivers={"lift": {"measure": "z", "motion": 0.5}},
    )
    angles = np.linspace(0, 1, 1_000_001)
    best = angles[np.argmin(2 * (0.5 - np.sin(angles)) ** 2 + angles**2)]
    assert model["a.R_z"] == approx(0.5 - np.sin(best), abs=2e-6)


def test_statics_hangs_a_pendulum_down_and_not_up(tmp_path):
    raised = PENDULUM | {"bodies": {"a": body(position=[0.05, 0, 0.5])}}
    model = start(tmp_path, solver={"statics": True}, **raised)
    assert vector(model, "a.R") == approx([0, 0, -np.hypot(0.05, 0.5)], abs=1e-9)


def test_statics_hangs_a_chain_and_rests_a_ball_on_the_floor(tmp_path):
    assert start(tmp_path, solver={"statics": True}, **chain(8))["link7.R_z"] == approx(-0.75)
    floor = {"type": "contact", "body1": "a", "radius": 0.1, "stiffness": 1e7}
    bodies = {"a": body(position=[0, 0, 1])}
    ball = start(
        tmp_path, solver={"statics": True}, gravity=DOWN, bodies=bodies, forces={"f": floor}
    )
    assert ball["f.penetration"] == approx((2 * G / 1e7) ** (2 / 3))


def test_statics_says_when_there_is_no_equilibrium(tmp_path):
    with pytest.raises(InputError, match="no equilibrium for body a"):
        start(tmp_path, solver={"statics": True}, gravity=DOWN)


def test_a_constraint_that_repeats_others_only_at_the_start_comes_back(tmp_path):
    """Laid out flat, a parallelogram has one freedom more than in any other pose."""

    def pin(one, two, x):
        return {"type": "revolute", "body1": one, "body2": two, "location": [x, 0, 0]}

    model = start(
        tmp_path,
        bodies={
            "a": body(position=[0.5, 0, 0], velocity=[0, 0.5, 0], angular_velocity=[0, 0, 1]),
            "b": body(position=[2.5, 0, 0], velocity=[0, 0.5, 0], angular_velocity=[0, 0, 1]),
            "c": body(position=[2, 0, 0], velocity=[0, 1, 0]),
        },
        joints={
            "p": pin("a", "ground", 0), "q": pin("b", "ground", 2),
            "r": pin("c", "a", 1), "s": pin("c", "b", 3),
        },
        forces={"f": {"type": "torque", "body1": "a", "vector": [0, 0, 3.5]}},
    )  # fmt: skip
    assert model.freedoms == 2
    model.step(1000)
    assert model.freedoms == 1
    angle = 1 + 3.5 / (2 * 0.75 + 2) / 2
    assert vector(model, "c.R") == approx([1 + np.cos(angle), np.sin(angle), 0], abs=2e-3)


def crank(reach):
    lift = {"type": "displacement", "body1": "a", "component": "z"}
    return PENDULUM | {
        "measures": {"z": lift},
        "drivers": {"jack": {"measure": "z", "motion": reach}},
    }


def test_a_mechanism_that_locks_stops_with_the_time_and_the_joint_and_keeps_its_rows(tmp_path):
    model = start(tmp_path, **crank("0.8 * t"))
    wanted = r"t = 0\.62[45].* locks, most likely at joint hinge \(line \d+\), against driver jack"
    with pytest.raises(InputError, match=wanted) as stop:
        model.run()
    assert stop.value.results["t"][-1] == approx(0.624, abs=1.1e-3) == model.time
    assert stop.value.results["a.R_z"] == approx(0.8 * stop.value.results["t"])


def test_what_cannot_be_assembled_is_named(tmp_path):
    with pytest.raises(InputError, match=r"t = 0 s: (joint hinge|driver jack) .*cannot be met"):
        start(tmp_path, **crank(0.8))


def test_a_driver_against_a_joint_is_named_once_they_disagree(tmp_path):
    x = {"type": "displacement", "body1": "a", "component": "x"}
    driver = {"measure": "x", "motion": "step(t, 0.5, 0, 0.6, 1, 'hard')"}
    with pytest.raises(InputError, match=r"t = 0.5 s: driver push .*cannot be met"):
        run(tmp_path, joints=SLIDER, measures={"x": x}, drivers={"push": driver})


@pytest.mark.parametrize(
    ("law", "message"),
    [
        ("sqrt(0.25 - t)", r"t = 0.25 s: force f \(line \d+\) has no finite value"),
        ("1 / t", r"t = 0 s: force f .*no finite value"),
        (
            "-400 * sign(v)",
            r"t = 0.00[45].*does not converge, most likely at body a, with joint rail",
        ),
    ],
)
def test_a_law_that_cannot_be_followed_is_named(tmp_path, law, message):
    force = {"type": "expression_force", "body1": "a", "direction": [0, 0, 1], "force": law}
    speed = {"type": "velocity", "body1": "a", "component": "z"}
    sections = {"joints": SLIDER, "forces": {"f": force}, "measures": {"v": speed}}
    with pytest.raises(InputError, match=message):
        run(tmp_path, bodies={"a": body(velocity=[0, 0, 1])}, **sections)


def test_a_long_chain_keeps_its_energy(tmp_path):
    r = run(tmp_path, solver={"end_time": 0.5, "output_step": 0.1}, **chain(60))
    kinetic = sum(r[f"link{n}.T"] for n in range(60))
    assert kinetic == approx(-G * sum(r[f"link{n}.R_z"] for n in range(60)), rel=1e-3)


def test_inputs_act_from_the_next_step_and_a_table_wins(tmp_path):
    force = {"type": "expression_force", "body1": "a", "direction": [1, 0, 0], "force": "F"}
    path = write_model(tmp_path, inputs={"F": 1}, forces={"f": force})
    model = Multibody(path, inputs={"F": 4})
    model.step(1000)
    assert (model.time, model["a.R_x"]) == approx((1, 1))
    model.set_input("F", -6)
    assert model["f.value"] == 4
    assert model.run(0.002)["a.Rddot_x"] == approx([2, -3, -3])
    model.reset()
    assert (model.time, model["a.R_x"], model["f.value"]) == (0, 0, -6)
    r = Multibody(path, inputs={"F": 4}, input_table={"t": [0.2, 0.4], "F": [1, 3]}).run()
    assert r["f.value"] == approx((10 * r["t"] - 1).clip(1, 3))


@pytest.mark.parametrize(
    "misuse",
    [
        lambda m: m.set_input("f", 1),
        lambda m: m.set_input("F", float("nan")),
        lambda m: m.step(-1),
        lambda m: m.step(1.5),
        lambda m: m.run(1e6),
        lambda m: m.run(80_000),
        lambda m: m["a.R"],
        lambda m: Multibody(m.model, input_table={"t": [1, 0], "F": [0, 0]}),
        lambda m: Multibody(m.model, input_table={"F": [0, 0]}),
        lambda m: Multibody(m.model, {"k": 1}),
    ],
)
def test_bad_arguments_are_refused(tmp_path, misuse):
    with pytest.raises(InputError):
        misuse(start(tmp_path, inputs={"F": 1}))


@given(mutations(numbers_only=True) | mutations(), st.booleans())
def test_any_model_that_can_be_read_runs_or_stops_with_a_message(tmp_path, values, statics):
    if isinstance(values.get("solver"), dict):
        values["solver"]["statics"] = statics
    with warnings.catch_warnings(action="ignore", category=InputWarning), suppress(InputError):
        model = Multibody(write_text(tmp_path, yaml.safe_dump(values)))
        model.step(20)
        assert all(np.isfinite(part).all() for part in model.poses)
