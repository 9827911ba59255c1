"""Cars whose suspension comes from hardpoints."""

import contextlib
import json
import pickle
import shutil
import warnings

import hypothesis
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import racer
from racer import Controls, InputError, InputWarning, Simulation
from racer.cli.main import main
from racer.config.document import Document
from racer.formats.sources import Sources
from racer.recording.setups import described_setup, recorded_sources
from racer.sim.build import corners
from tests.multibody.measured import fresh
from tests.support import ENCODINGS, run_python, write_toml

TIE_OUTER = "car.front.corner.points.tie_outer"
RAISED = [0.072, 0.591, 0.19]  # by 10 mm


@pytest.fixture
def own(tmp_path, monkeypatch, capsys):
    """Return a copy of `formula` and its corners, with the tie rod raised."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    main(["init", "formula", "--out", "mine/für uns.toml"])
    capsys.readouterr()
    model = tmp_path / "mine" / "für uns_corner.yaml"
    model.write_text(model.read_text("utf-8").replace("0.591, 0.180", "0.591, 0.190"), "utf-8")
    return tmp_path / "mine" / "für uns.toml"


def flat(car="formula", settings=None):
    return Simulation(car, "flat", settings=settings)


def linkage(sim):
    return sim.build.spec["linkage"][0]


def test_the_bundled_curves_are_what_the_rig_gives():
    advice = "run: python -m tests.multibody.measured"
    stored, found = json.loads(corners.MEASURED.read_text("utf-8")), fresh()
    assert stored.keys() == found.keys(), advice
    for key, curves in found.items():
        assert stored[key] == {name: approx(v, abs=1e-6) for name, v in curves.items()}, advice


def test_neither_a_bundled_nor_a_measured_corner_needs_the_solver(own):
    flat(own)
    script = f"""
import sys, racer
racer.Simulation({str(own)!r}, "flat")
from racer.sim.build import corners
corners.disk_cached = None
racer.Simulation("formula", "flat")
print([name for name in sys.modules if name.startswith("racer.multibody")])
"""
    result = run_python("-c", script)
    assert result.stdout.strip() == "[]", result.stderr


def test_raising_a_tie_rod_changes_the_toe_curve_and_the_step_steer(capsys):
    def toe_gain(*flags):
        assert main(["model", "rig", "pushrod", "--json", *flags]) == 0
        curves = json.loads(capsys.readouterr().out)["travel"]
        return np.interp(0, curves["travel"], np.gradient(curves["toe_deg"], curves["travel"]))

    change = toe_gain("--set", f"points.tie_outer={RAISED}") - toe_gain()
    # A rod that slopes up by 10 in 376 more pulls the arm, 69 mm ahead of the axis, in by as much.
    # The upright's own camber change gives back a fifth of that.
    slope, camber_gain = 0.010 / 0.376, np.radians(-33)
    assert change == approx(np.degrees((slope + 0.010 * camber_gain) / 0.069), rel=0.1)

    usual, raised = (
        racer.run("step_steer", car="formula", settings=settings)
        for settings in ({}, {TIE_OUTER: RAISED})
    )
    # The outer wheel rises and toes in, and the inner one toes out: both steer into the turn.
    travel = (raised.log["travel_fr"][-1] - raised.log["travel_fl"][-1]) / 2
    roll_steer = np.radians(change) * abs(travel)
    less_steer = usual.metrics["steer_angle"] - raised.metrics["steer_angle"]
    assert less_steer == approx(roll_steer, rel=0.25)
    assert raised.metrics["yaw_gain"] > 1.03 * usual.metrics["yaw_gain"]


def test_a_point_in_the_model_a_table_or_the_car_is_all_one(own, tmp_path):
    (tmp_path / "front.csv").write_text("Point;X (mm);Y (mm);Z (mm)\nTie Outer;72;591;190,0\n")
    by_table = flat(settings={"car.front.corner.hardpoints": "front.csv"})
    assert flat(own).setup.drives_like(by_table.setup)
    assert flat(settings={TIE_OUTER: RAISED}).setup.drives_like(by_table.setup)
    assert not flat().setup.drives_like(by_table.setup)


def test_the_tables_that_the_rig_writes_give_the_same_car(tmp_path, capsys):
    for axle, flags in (("front", []), ("rear", ["--hardpoints", "pushrod_rear"])):
        out = ["--axle", axle, "--out", str(tmp_path / f"{axle}.toml")]
        assert main(["model", "rig", "pushrod", "--travel", "0.04", *out, *flags]) == 0
    tables = "".join((tmp_path / f"{axle}.toml").read_text("utf-8") for axle in ("front", "rear"))
    head = 'extends = "formula"\n[front.corner]\nmodel = ""\n[rear.corner]\nmodel = ""\n'
    (tmp_path / "car.toml").write_text(head + tables)
    pasted, named = flat(tmp_path / "car.toml"), flat()
    assert pasted.setup.corners == (None, None)
    for key in ("x", "y", "sin_camber", "tan_toe", "motion_ratio"):
        within_stops = np.s_[:, 9:24]
        assert linkage(pasted)[key][within_stops] == approx(
            linkage(named)[key][within_stops], abs=2e-4
        )
    for key in ("ackermann", "caster_trail"):
        assert pasted.build.spec[key] == approx(named.build.spec[key], rel=0.01)


def test_a_curve_in_the_car_wins_over_the_corners():
    own = {"travel": [-1, 1], "camber_deg": [0, 0]}
    table, usual = linkage(flat(settings={"car.front.linkage": own})), linkage(flat())
    assert table["sin_camber"][0] == approx(np.sin(np.radians(1.2)))
    assert (table["tan_toe"] == usual["tan_toe"]).all()


def test_a_recording_needs_neither_the_files_nor_the_rig(own, tmp_path, monkeypatch):
    sim = flat(own, {"car.rear.corner.points.tie_outer": [-1.64, 0.55, 0.165]})
    sim.reset(speed=15)
    sim.run(Controls(steer=0.1), 0.5).save("turn.racer")
    racer.verify("turn.racer", car=own)
    with pytest.raises(AssertionError):
        racer.verify("turn.racer", car="formula")
    with pytest.raises(AssertionError):
        racer.verify("turn.racer", settings={TIE_OUTER: [0.072, 0.591, 0.17]})
    shutil.rmtree(own.parent)
    monkeypatch.setattr(corners, "measured", None)
    racer.verify("turn.racer", exact=True)
    assert b"mine" not in (tmp_path / "turn.racer").read_bytes()


def test_a_recording_may_name_no_model_on_disk():
    for key in ("model", "hardpoints"):
        values = described_setup(flat().setup)
        values["car"]["rear"]["corner"][key] = "pushrod"
        with pytest.raises(InputError, match="may name no other file"):
            recorded_sources(Document(values, "drive.racer"), {})


def test_a_worker_needs_no_disk(own):
    model = own.with_name("für uns_corner.yaml")
    model.write_text(model.read_text("utf-8") + "splines: {s: {file: gone.txt}}\n", "utf-8")
    expected = flat(own).setup
    sent = pickle.dumps(Sources.chosen(car=own, track="flat").loaded({}))
    shutil.rmtree(own.parent)
    assert pickle.loads(sent).resolve().drives_like(expected)


def test_a_sweep_moves_a_hardpoint_by_a_parameter(tmp_path):
    point = {"corner": {"points": {"tie_outer": [0.072, 0.591, "=tie_z"]}}}
    car = {"extends": "formula", "parameters": {"tie_z": 0.18}, "front": point}
    path, heights = write_toml(tmp_path / "car.toml", car), [0.17, 0.18, 0.19]
    table = racer.sweep("step_steer", {"car.parameters.tie_z": heights}, car=path, jobs=1)
    gains = table["yaw_gain"]
    assert gains[0] < gains[1] < gains[2]


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("front.bump_travel", 0.2, r"front.bump_travel .* locks at \+1.* joint pushrod"),
        ("rear.droop_travel", 0.2, "rear.droop_travel .* locks at -1"),
        ("front.corner.model", "pushrd", "Did you mean 'pushrod'"),
        ("front.corner.model", "", "steering.ackermann: must be a number"),
        ("front.corner.model", 3, "front.corner.model: expected text"),
        ("front.corner.hardpoints", "none.csv", "no such file"),
        ("front.corner.points.tie_outr", [0, 0, 0], "Did you mean 'tie_outer'"),
        ("front.corner.points.tie_outer", [0, 0], "expected 3 values"),
        ("front.corner.points.tie_outer", [0, 0, "high"], r"tie_outer\[2\]: expected a number"),
        ("front.corner.points.tie_outer", [0.072, 0.7, 0.18], "ackermann"),
        ("front.corner.upright", "uprite", "front.corner.upright: .* Did you mean 'upright'"),
        ("front.corner.points.damper_chassis", [0, 0.2, 0.3], "motion_ratio: must stay"),
    ],
)
def test_a_bad_corner_is_refused_with_its_key(key, value, message):
    with pytest.raises(InputError, match=message):
        flat(settings={f"car.{key}": value})


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [("roll_center_height", 0.1, "has no effect"), ("track", 1.3, "make it 1.220 m")],
)
def test_what_the_hardpoints_contradict_draws_a_warning(key, value, message):
    with pytest.warns(InputWarning, match=message):
        flat(settings={f"car.front.{key}": value})


@pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)
def test_hardpoints_as_a_spreadsheet_saves_them(tmp_path, encode):
    text = (
        "Vorderachse für 2027;;;\n;;;\nNr;Z;Name;Y;X\n;mm;;mm;mm\n1;190,0;TIE-OUTER;591;72\n;;;\n"
    )
    (tmp_path / "front.csv").write_bytes(encode(text))
    setup = Sources.chosen(
        "formula", settings={"car.front.corner.hardpoints": tmp_path / "front.csv"}
    )
    assert setup.resolve().corners[0].model.points["tie_outer"] == approx(RAISED)


POINTS = Sources.chosen(car="formula").resolve().corners[0].model.points


@given(
    st.dictionaries(
        st.sampled_from(list(POINTS)),
        st.sampled_from(list(POINTS.values()))
        | st.tuples(*[st.floats(-1, 1) | st.sampled_from([0, 1e-300, 1e9, -1e30])] * 3),
        max_size=2,
    ),
    st.lists(st.floats(-0.02, 0.02), min_size=3, max_size=3),
)
@hypothesis.settings(max_examples=15)
def test_any_hardpoints_give_a_car_that_drives_or_a_message(points, nudge):
    points = {"tie_inner": np.add(POINTS["tie_inner"], nudge), **points}
    with warnings.catch_warnings(action="error"), contextlib.suppress(InputError):
        warnings.simplefilter("ignore", InputWarning)
        sim = flat(settings={"car.front.corner.points": points})
        sim.reset(speed=10)
        assert np.isfinite(sim.run(Controls(steer=0.3), 0.3)["ay"]).all()


def test_hardpoints_with_x_backward_or_z_down_are_noticed():
    def turned(*signs):
        points = {name: np.multiply(place, signs) for name, place in POINTS.items()}
        return flat(settings={"car.front.corner.points": points})

    with pytest.warns(InputWarning, match="Does x point forward"):
        turned(-1, 1, 1)
    with pytest.raises(InputError, match=r"with points from settings.* Is z up"):
        turned(1, -1, -1)
