"""racer model run and check"""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from racer.formats.library import HARDPOINTS, MODEL
from racer.multibody.multibody import Multibody
from tests.multibody.support import ABOUT_Y, DOWN, G, body, example, write_model

PUSHED = {
    "parameters": {"m": 2},
    "inputs": {"F": 0},
    "bodies": {"a": body("=m")},
    "forces": {
        "f": {"type": "expression_force", "body1": "a", "direction": [1, 0, 0], "force": "F"}
    },
}
JACKED = {
    "bodies": {"a": body(position=[0.5, 0, 0])},
    "joints": {"hinge": {"type": "revolute", "body1": "a", "orientation": ABOUT_Y}},
    "measures": {"z": {"type": "displacement", "body1": "a", "component": "z"}},
    "drivers": {"jack": {"measure": "z", "motion": "0.8 * t"}},
}


def test_run_writes_the_channels_with_parameters_and_inputs(racer, tmp_path):
    model = write_model(tmp_path, **PUSHED)
    words = "--set", "m=4", "--set", "solver.output_step=0.1", "--input", "F=8", "--plot", "a.png"
    assert racer("model", "run", model, *words, "--json").json["rows"] == 11
    table = pd.read_csv("test.csv")
    assert list(table["a.R_x"]) == approx(list(table["t"] ** 2))
    assert (tmp_path / "a.png").stat().st_size > 10_000
    (tmp_path / "in.csv").write_text("t,F\n0,0\n1,6\n")
    racer("model", "run", model, "--input", "F=8", "--inputs", "in.csv", "--out", "é b.csv")
    assert pd.read_csv("é b.csv")["a.R_x"].iloc[-1] == approx(0.5, rel=1e-5)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--set", "mm=1"), "Did you mean 'm'"),
        (("--set", "m=heavy"), "--set: parameters.m: expected a number"),
        (("--set", "bodies.a.mass=1"), "takes a parameter"),
        (("--input", "G=1"), "no input 'G'"),
        (("--input", "F=big"), "finite number"),
        (("--inputs", "test.csv"), "also an input"),
        (("--channel", "a.Rx"), "Did you mean 'a.R_x'"),
        (("--duration", "1e6"), "duration must be from 0 to 86400"),
        (("--out", "test.yaml"), "also an input"),
        (("--out", "other.yaml"), "end in .csv"),
    ],
)
def test_bad_flags_lose_nothing(racer, tmp_path, words, message):
    (tmp_path / "test.csv").write_text("t,F\n0,1\n")
    assert message in racer("model", "run", write_model(tmp_path, **PUSHED), *words, status=2).err
    assert (tmp_path / "test.csv").read_text() == "t,F\n0,1\n"


def test_a_locked_run_keeps_its_rows_and_fails_the_check(racer, tmp_path):
    model = write_model(tmp_path, **JACKED)
    assert "joint hinge" in racer("model", "run", model, status=2).err
    assert pd.read_csv("test.csv")["t"].iloc[-1] == approx(0.624, abs=1.1e-3)
    assert (
        "locks" in racer("model", "check", model, "--json", status=1).json["findings"][0]["message"]
    )


def test_ctrl_c_leaves_the_rows_so_far(racer, tmp_path, monkeypatch):
    usual = Multibody._inputs_at

    def interrupted(self, times):
        if times[0] > 1:
            raise KeyboardInterrupt
        return usual(self, times)

    monkeypatch.setattr(Multibody, "_inputs_at", interrupted)
    model = write_model(tmp_path, {"end_time": 80_000, "output_step": 0.1}, gravity=DOWN)
    assert "rows so far are in test.csv" in racer("model", "run", model, status=130).err
    last = pd.read_csv("test.csv").iloc[-1]
    assert 1 <= last["t"] < 100
    assert last["a.R_z"] == approx(-G / 2 * last["t"] ** 2)


def checked(racer, folder, status, **checks):
    model = write_model(folder, {"output_step": 0.1}, gravity=[0, 0, -10], checks=checks)
    return racer("model", "check", model, "--json", status=status).json["references"]


def test_values_are_interpolated_between_rows_and_tolerances_are_inclusive(racer, tmp_path):
    value = {"channel": "a.R_z", "time": 0.25, "value": -0.325, "tolerance": 1e-9}
    found = checked(racer, tmp_path, 0, mass={"total": 2.5, "tolerance": 0.5}, values=[value])
    assert [reference["name"] for reference in found] == ["mass", "a.R_z"]
    failing = [
        value | change for change in ({"value": -0.3125}, {"time": 1.1}, {"channel": "a.Rz"})
    ]
    off, late, missing = checked(racer, tmp_path, 1, values=failing)
    assert not (off["passed"] or late["passed"] or missing["passed"])
    assert off["deviation"] == approx(0.0125)
    assert "outside the rows" in late["note"]
    assert "Did you mean 'a.R_z'" in missing["note"]


def test_curves_are_compared_where_they_overlap(racer, tmp_path):
    (tmp_path / "c.csv").write_text("# measured\nv,z\n-2,-0.2\n-4,-0.7\n-99,0\n", "utf-8-sig")
    curve = {"channel": "a.R_z", "x_channel": "a.Rdot_z", "file": "c.csv", "y": "z"}
    (found,) = checked(racer, tmp_path, 0, curves=[curve | {"tolerance": 0.11}])
    assert found["deviation"] == approx(0.1)
    assert found["note"] == f"worst at a.Rdot_z = -4; RMS {0.1 / np.sqrt(2):.3g} over 2 points"
    (found,) = checked(racer, tmp_path, 1, curves=[curve | {"tolerance": 9, "x_channel": "t"}])
    assert "no point of the reference" in found["note"]


def on_a(kind, **keys):
    return {"e": {"type": kind, "body1": "a", **keys}}


@pytest.mark.parametrize(
    ("sections", "grade", "words"),
    [
        ({"bodies": {"a": body(1, (1, 1, 2.1))}}, "error", "line 5: bodies.a.inertia"),
        ({"forces": on_a("spring_damper", stiffness=1)}, "error", "one place"),
        (
            {"measures": on_a("distance"), "outputs": {"o": "1 / e"}},
            "error",
            "o.value is not finite",
        ),
        ({"gravity": [0, 0, -9810]}, "warning", "9810 m/s²"),
        ({"bodies": {"a": body(), "b": body(position=[500, 0, 0])}}, "warning", "millimetres"),
        ({"bodies": {"a": body(1e6)}}, "warning", "is 1e+06 kg"),
        ({"joints": on_a("fixed") | {"j": on_a("fixed")["e"]}}, "warning", "more constraints"),
        ({"joints": on_a("spherical", location=[9, 0, 0])}, "warning", "9 m from"),
        (
            {"bodies": {"a": body(position=[0, 0, 0.2])}, "forces": on_a("tire")},
            "warning",
            "0.1 m into",
        ),
        ({"forces": on_a("contact", radius=0.5, stiffness=1)}, "warning", "0.5 m deep"),
        ({"joints": on_a("fixed")}, "information", "no freedom"),
        ({}, "information", "no joint, force or driver"),
        (
            {"bodies": {"a": body(), "b": body()}, "joints": on_a("fixed", body2="b")},
            "information",
            "b: nothing links",
        ),
        (
            {"forces": on_a("spring_damper", stiffness=0, point2=[1, 0, 0], length=2)},
            "information",
            "far from the 1 m",
        ),
        (
            {"bodies": {"a": body(position=[0, 0, 1])}, "forces": on_a("tire")},
            "information",
            "0.7 m above",
        ),
        ({"parameters": {"k": 1}}, "information", "not used: k"),
        ({"gravity": DOWN}, "information", "over g/2: a"),
    ],
)
def test_findings(racer, tmp_path, sections, grade, words):
    model = write_model(tmp_path, {"end_time": 0.1}, **sections)
    found = racer("model", "check", model, "--json", status=grade == "error").json["findings"]
    assert [finding["grade"] for finding in found if words in finding["message"]] == [grade]


def test_the_quarter_car_passes_its_own_check(racer):
    assert "quarter_car: passed" in racer("model", "check", example("quarter_car.yaml")).out


def test_racer_check_takes_a_model(racer, tmp_path):
    assert "a good model" in racer("check", write_model(tmp_path)).out
    assert (
        "inertia"
        in racer("check", write_model(tmp_path, bodies={"a": body(1, (1, 1, 3))}), status=2).err
    )
    assert (
        "gone.crg" in racer("check", write_model(tmp_path, road={"crg": "gone.crg"}), status=2).err
    )


def test_the_rig_prints_plots_and_writes_its_curves(racer, tmp_path):
    report = racer("model", "rig", "pushrod", "--plot", "rig.svg", "--out", "rig.csv").out
    titles = (
        "Camber",
        "Toe",
        "Caster",
        "Kingpin",
        "Scrub",
        "Ackermann",
        "Motion ratio",
        "Track change",
    )
    picture = (tmp_path / "rig.svg").read_text("utf-8")
    assert [t for t in (*titles, "Roll-centre") if t not in report or t not in picture] == []
    found = racer("model", "rig", "pushrod", "--json").json
    assert (found["upright"], found["rack"], found["track"]) == ("upright", "rack", approx(1.22))
    table = np.genfromtxt(tmp_path / "rig.csv", delimiter=",", names=True)
    assert {name: approx(table[name].tolist(), abs=1e-11) for name in table.dtype.names} == found[
        "travel"
    ]


def test_flags_name_the_upright_and_the_rack(racer, tmp_path):
    text = MODEL.bundled()["pushrod"].read_text("utf-8")
    (tmp_path / "de.yaml").write_text(
        re.sub(r"\brack\b", "stange", text).replace("upright", "traeger")
    )
    unnamed = racer("model", "rig", "de.yaml", "--json").json
    assert (unnamed["upright"], unnamed["rack"], unnamed["steering"]) == ("traeger", None, {})
    named = racer(
        "model", "rig", "de.yaml", "--json", "--upright", "traeger", "--rack", "stange"
    ).json
    assert named["steering"] == racer("model", "rig", "pushrod", "--json").json["steering"]


def test_a_rig_that_locks_keeps_the_curves_so_far(racer, tmp_path):
    result = racer("model", "rig", "pushrod", "--travel", "0.3", "--out", "rig.csv", status=2)
    assert re.search(
        r"locks at -\d+.\d mm of travel, most likely at joint pushrod_\w+ \(line", result.err
    )
    assert 0.06 <= np.loadtxt(tmp_path / "rig.csv", delimiter=",", skiprows=1)[-1, 0] < 0.3


def test_the_rig_says_which_points_a_table_leaves_out(racer, tmp_path):
    rows = HARDPOINTS.bundled()["pushrod_rear"].read_text("utf-8").splitlines()
    (tmp_path / "rear.csv").write_text("\n".join(row for row in rows if "_chassis" not in row))
    said = racer("model", "rig", "pushrod", "--hardpoints", "rear.csv").err
    assert "rear.csv: has no row for damper_chassis, which" in said
    flags = "--hardpoints", "rear.csv", "--out", "rear.csv"
    assert "also an input" in racer("model", "rig", "pushrod", *flags, status=2).err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--travel", "50"), "--travel must be from 0.001 to 1"),
        (("--rack-travel", "nan"), "finite"),
        (("--radius", "254"), "radius"),
        (("--rack", "rocker"), "no rack of"),
        (("--upright", "uprihgt"), "Did you mean 'upright'"),
        (("--out", "tables.txt"), "must end in .toml or .csv"),
    ],
)
def test_bad_rig_flags(racer, tmp_path, words, message):
    assert message in racer("model", "rig", "pushrod", *words, status=2).err
    assert list(tmp_path.iterdir()) == []


def test_init_copies_the_corners_out_with_the_car_and_overwrites_none(racer, tmp_path):
    (tmp_path / "formula_rear.csv").write_text("mine")
    assert "formula_rear.csv: is already there" in racer("init", "formula", status=2).err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    racer("init", "formula", "--out", "ours.toml")
    kinds = [
        file["kind"]
        for file in racer("check", *sorted(tmp_path.glob("ours*")), "--json").json["files"]
    ]
    assert kinds == ["car", "model", "table of hardpoints for `pushrod`"]
    assert "is a TOML file, not a model" in racer("model", "rig", "ours.toml", status=2).err
    assert "[front.corner]" in racer("run", "lap", "--car", "ours_corner.yaml", status=2).err
    (tmp_path / "ours_rear.csv").write_text("name,x,y,z\ntie_outer,1,2\n")
    assert "ours_rear.csv, line 2: z is empty" in racer("check", "ours.toml", status=2).err


def test_a_failed_cell_at_the_top_of_a_reference_is_not_taken_for_a_title(racer, tmp_path):
    (tmp_path / "ref.csv").write_text("t,z\n#DIV/0!,5\n0.5,0\n")
    curve = {"channel": "a.R_z", "file": "ref.csv", "tolerance": 1}
    path = write_model(tmp_path, checks={"curves": [curve]})
    assert "ref.csv, line 2" in racer("model", "check", path, status=2).err


def test_the_rig_replaces_its_own_tables_but_never_a_car(racer, tmp_path):
    (tmp_path / "car.toml").write_text('extends = "formula"')
    assert "--force" in racer("model", "rig", "pushrod", "--out", "car.toml", status=2).err
    for travel in ("0.03", "0.04"):
        racer("model", "rig", "pushrod", "--travel", travel, "--out", "tables.toml")
    assert "travel = [-0.04," in (tmp_path / "tables.toml").read_text("utf-8")
