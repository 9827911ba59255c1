"""Reading model files and their tables."""

import contextlib
import copy
import re
import warnings

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from racer import InputError, InputWarning
from racer.config.multibody.elements import Spline
from racer.config.multibody.placing import axes_of
from racer.formats.multibody import read_model
from racer.formats.multibody.tables import read_hardpoints, read_inputs, read_spline
from tests.multibody.support import EVERYTHING, body, mutations, write_model, write_text
from tests.support import ENCODINGS

HEAD = """\
model: test
solver: {type: HHT, end_time: 1, step: 1.0e-3}
parameters: {a: 2, b: 3, k: 5}
bodies:
  rod: {mass: 1, inertia: [1, 1, 1]}
"""
PUSH = "forces:\n  f:\n    type: expression_force\n    body1: rod\n"


def read(folder, text):
    """Read a model in which this text starts on line 6."""
    return read_model(write_text(folder, HEAD + text + "\n"))


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("1e-3", 0.001), ("1e+3", 1000), ("2.0e5", 2e5), ("-.5", -0.5), ("1_000", 1000), ("07", 7),
        ("'=max(a, b)'", 3), ("=-2^2 * k", -20),
    ],
)  # fmt: skip
def test_numbers_that_yaml_takes_for_text(tmp_path, written, value):
    assert read(tmp_path, f"gravity: [0, 0, {written}]").gravity[2] == value


def test_a_law_may_be_a_number_folded_text_or_shared_by_an_alias(tmp_path):
    text = PUSH.replace("  f:", "  f: &f") + "    force: 5\n  g:\n    <<: *f\n    force: >-\n"
    forces = read(tmp_path, text + "      -k\n      * t").forces
    assert (forces["f"].force, forces["g"].force, forces["g"].body1) == (5, "-k * t", "rod")


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        (PUSH + "    force: #k", 10, "# starts a comment.* formula starts with ="),
        ("ground:\n  shapes:\n  - type: sphere\n    color: #ff0000", 9, "colour needs quotes"),
        ("ground:\n  shapes:\n  - {type: box, color: #ff0000}\ngravity: [0, 0, 0]", 8, "quotes"),
        ("gravity: [=max(a, b), 0, 0]", 6, "unclosed bracket.*quotes"),
        ("forces:\n  f: {force: step(t, 0, 0, 1, 1)}", 7, "unclosed bracket"),
        ("  rod: {mass: 2}", 6, "'rod' is already on line 5"),
        ("inputs: {on: 1}", 6, "reads 'on' as true"),
        ("inputs:\n  null: 1", 7, "reads 'null' as nothing"),
        ("joints:\n  j: {type: fixed, body1: no}", 7, "expected text, not False"),
        ("gravity: [0, 0, yes]", 6, "expected a number, not True"),
        ("inputs:\n  F: {value: 1, id: 12}", 7, "an id is text"),
        ("gravity: [0, 0, 010]", 6, "base 8"),
        ("gravity: [0, 0, 1:30]", 6, "base 60"),
        ("gravity: [0, 0, .nan]", 6, "finite"),
        ("gravity: [0, 0, -.inf]", 6, "finite"),
        ("gravity: [0, 0, 1e999]", 6, "finite"),
        (PUSH + "    force: - k * t", 10, "space after the minus"),
        (PUSH + "    force: =", 10, "expected a number"),
        ("inputs:\n\tF: 1", 7, "spaces, not tabs"),
        ("inputs: {F: 1,5}", 6, "decimal comma"),
        ("inputs:\n  F: 1,5", 7, "expected a number"),
        ("gravity: !!python/object/apply:os.getcwd []", 6, "tags"),
        ("gravity: &g [*g]", 6, "no anchor"),
        ("---\nmodel: other", 7, "one YAML document"),
        (PUSH + "    force: __import__('os')", 10, "unknown function"),
        ("Gravity: [0, 0, 0]", 6, "Did you mean 'gravity'"),
        ("  b: {Mass: 1, inertia: [1, 1, 1]}", 6, "Did you mean 'mass'"),
        ("  b: {mass: 0, inertia: [1, 1, 1]}", 6, "mass: expected a number >="),
        ("  b: {flex: rod.bin}", 6, "flexible bodies"),
        ("  b: {mass: 1, inertia: [1, 1, 1], newmark: a}", 6, "legacy"),
        ("  ground: {mass: 1, inertia: [1, 1, 1]}", 6, "fixed body's name"),
        ("  2nd: {mass: 1, inertia: [1, 1, 1]}", 6, "starts with no digit"),
        ("  b: {mass: 1, inertia: [1, 1, 1], orientation: [0, 0, 0, 0]}", 6, "cannot be zero"),
        ("inputs: {a: 1}", 6, "already stands for one of the parameters"),
        ("inputs: {t: 1}", 6, "the time"),
        ("inputs: {F: {value: 1, id: x, unit: N}}", 6, "only `value` and `id`"),
        ("inputs:\n  F: {value: 1, id: x}\n  G: {value: 1, id: x}", 8, "already the id .*line 7"),
        ("joints:\n  j: {type: revolut, body1: rod}", 7, "Did you mean 'revolute'"),
        ("joints:\n  j: {type: fixed, body1: rodd}", 7, "Did you mean 'rod'"),
        ("joints:\n  j: {type: fixed, body1: ground, body2: rod}", 7, "cannot be the ground"),
        ("joints:\n  j: {type: generic, body1: rod, fix: [dx, dx]}", 7, "twice"),
        ("joints:\n  j: {type: fixed, body1: rod, location: p}", 7, "'p' is not among the points"),
        (PUSH + "    force: kk * t", 10, "Did you mean 'k'"),
        (PUSH + "    force: 1\n    direction: [0, 0, 0]", 11, "cannot be zero"),
        ("forces:\n  f: {type: curve_force, body1: rod, axis: [1, 0, 0]}", 7, "does not take"),
        ("forces:\n  f: {type: tire, body1: rod, tire: {kx: 1}}", 7, "unknown key"),
        ("forces:\n  f: {type: tire, body1: rod, tire: sport205}", 7, "Did you mean 'sport_205'"),
        ("outputs: {o: 2 * t}", 6, "at least one measure"),
        ("outputs: {rod: t}", 6, "one of the bodies has this name"),
        ("points: {p: {mirror: q}, q: {mirror: p}}", 6, "placed by itself"),
        ("points: {p: [0, 0, 0]}\nframes: {p: {}}", 6, "a frame has this name"),
        ("frames: {f: {z: [0, 0, 1], x: [0, 0, 2]}}", 6, "parallel"),
        ("frames: {f: {z: [0, 0, 1], orientation: [1, 0, 0, 0]}}", 6, "or else"),
        ("frames: {rod: {}, f: {in: rod}}", 6, "both a frame and a body"),
        ("splines: {s: {x: [0, 2, 1], y: [0, 0, 0]}}", 6, "must rise"),
        ("splines: {s: {file: gone.txt}}", 6, "cannot be read"),
        ("road: {crg: a.crg, slope: [1, 0]}", 6, "does not go with"),
        ("ground: {shapes: [{type: sphere, radius: 1, frame: body}]}", 6, "no body frame"),
    ],
)
def test_a_fault_is_reported_with_its_line(tmp_path, text, line, advice):
    with pytest.raises(InputError, match=rf"test.yaml, line {line}: .*{advice}"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "solver",
    [
        {"adaptive": True}, {"eps": 1e-6}, {"h_min": 1e-9}, {"controller": "pi"},
        {"error_norm": "mixed"}, {"exact_output": False}, {"vproj_tol": 1e-9}, {"form": "negrut"},
        {"newton": "legacy"},
    ],
    ids=str,
)  # fmt: skip
def test_solver_options_that_we_lack_are_refused_by_name(tmp_path, solver):
    with pytest.raises(InputError, match=rf"solver\.{next(iter(solver))}: .*not supported"):
        read_model(write_model(tmp_path, solver))


@pytest.mark.parametrize(
    ("sections", "limit"),
    [
        ({"bodies": {f"b{n}": body() for n in range(201)}}, "at most 200 bodies"),
        ({"ground": {"shapes": [{}] * 2001}}, "at most 2000 shapes"),
        ({"solver": {"end_time": 86_401}}, "24 hours"),
        ({"solver": {"end_time": 100, "step": 1e-8}}, "at most 1,000,000,000 steps"),
        ({"solver": {"output_step": 0.0015}}, "whole multiple"),
        ({"solver": {"alpha": -0.1, "rho_inf": 0.5}}, "not both"),
        ({"parameters": {"k": "=" + "1+" * 5000 + "1"}}, "10,000 characters"),
        ({"parameters": {"k": "=c", "c": "=k"}}, "depends on itself"),
    ],
)
def test_limits(tmp_path, sections, limit):
    with pytest.raises(InputError, match=limit):
        read_model(write_model(tmp_path, **sections))


def test_aliases_and_nesting_are_limited(tmp_path):
    bomb = "\n".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 10}]" for n in range(9))
    with pytest.raises(InputError, match="1,000,000 nodes, after aliases"):
        read(tmp_path, "k0: &k0 1\n" + bomb)
    ladder = "\n".join(f"k{n + 1}: &k{n + 1} [*k{n}]" for n in range(70))
    for deep in ("gravity: " + "[" * 100_000, "k0: &k0 1\n" + ladder):
        with pytest.raises(InputError, match="at most 64 deep"):
            read(tmp_path, deep)


def test_a_key_of_another_type_is_ignored_with_a_warning(tmp_path):
    with pytest.warns(InputWarning, match="line 11: forces.f.point: is ignored"):
        assert (
            read(tmp_path, PUSH + "    force: 1\n    point: [1, 0, 0]").forces["f"].point1 is None
        )


def test_points_and_frames_build_on_each_other_in_any_order(tmp_path):
    model = read(
        tmp_path,
        """\
  arm: {mass: 1, inertia: [1, 1, 1], position: q, orientation: turned}
  tip: {mass: 1, inertia: [1, 1, 1], position: nested, orientation: nested}
  end: {mass: 1, inertia: [1, 1, 1], position: aimed, orientation: aimed}
points:
  local: {in: arm, local: [1, 0, 0], id: 12e45}
  q: {from: m, offset: [0, 0, =b]}
  m: {mirror: p}
  p: {value: [1, =a, 0], id: p/1}
  spare: [0, 0, 0]
frames:
  nested: {in: arm, origin: [0, 1, 0], orientation: [1, 1, 0, 0]}
  turned: {z: [0, 0, 2], x: [0, 1, 5]}
  aimed: {in: turned, origin: p, z: [m, p]}""",
    )
    assert model.points["local"] == approx((1, -1, 3))
    tip, end = model.bodies["tip"], model.bodies["end"]
    assert (*tip.position, *end.position) == approx((0, -2, 3, 1, 2, 0))
    assert approx(np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0]])) == axes_of(tip.orientation).T
    # Its z is along the parent's x, so its x comes from the parent's y.
    assert approx(np.array([[-1, 0, 0], [0, 0, 1], [0, 1, 0]])) == axes_of(end.orientation).T
    assert model.unused == ("k", "local", "spare")


@pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)
def test_a_model_and_its_table_as_editors_save_them(tmp_path, encode):
    (tmp_path / "löw.txt").write_bytes(encode("Dämpfer\n0 0\n1\t5\n\n2  7\n"))
    path = tmp_path / "model.yaml"
    path.write_bytes(encode(HEAD + "# 5 °C\nsplines: {s: {file: löw.txt, header_lines: 1}}\n"))
    assert read_model(path).splines["s"].y == (0, 5, 7)


@pytest.mark.parametrize(
    ("table", "outcome"),
    [
        ("0 9 0.5\n1 9 1.5\n2 9 2.5", (0.5, 1.5, 2.5)),
        ("0;9;0,5\n1;9;1,5\n2;9;2,5", (0.5, 1.5, 2.5)),
        ("0 9 0,5\n1 9 1,5\n2 9 2,5", (0.5, 1.5, 2.5)),
        ("0, 9, 0.5\n1, 9, 1.5\n2, 9, 2.5", (0.5, 1.5, 2.5)),
        ("x y z\n0 9 1\n1 9 2\n2 9 3", "line 1: column 0 is 'x'"),
        ("0 9 1\n1 9 n/a\n2 9 3", "line 2: column 2 is 'n/a'"),
        ("0 9 1\n1 9\n2 9 3", "line 2: has not 3 cells"),
        ("0 9\n1 9\n2 9", "no column 2"),
        ("0 9 1\n2 9 2\n1 9 3", "line 3: column 0 must rise"),
    ],
)
def test_a_splines_table(tmp_path, table, outcome):
    (tmp_path / "s.txt").write_text(table)
    with (
        pytest.raises(InputError, match=outcome)
        if isinstance(outcome, str)
        else contextlib.nullcontext()
    ):
        assert (
            read(tmp_path, "splines: {s: {file: s.txt, columns: [0, 2]}}").splines["s"].y == outcome
        )


def test_inputs_keep_their_letter_case_and_take_units(tmp_path):
    path = tmp_path / "inputs.csv"
    path.write_text("A test\n\nf [mm];Time (ms);F\n1,5;0;3\n2,5;500;4\n")
    found = {name: list(values) for name, values in read_inputs(path, ["F", "f", "g"]).items()}
    assert found == {"t": [0, 0.5], "F": [3, 4], "f": [0.0015, 0.0025]}
    for text, problem in (("t,G\n0,1", "no input 'G'"), ("t,F\n0,1\n0,2", "line 3: t must rise")):
        path.write_text(text)
        with pytest.raises(InputError, match=problem):
            read_inputs(path, ["F"])


def test_hardpoints_from_a_table(tmp_path):
    path = tmp_path / "points.csv"
    path.write_text("Z [mm];Point;X [mm];Y [mm]\n250,5;Tie_Outer;-120;700\n")
    assert read_hardpoints(path, ["tie_outer"]).get("points", "tie_outer") == approx(
        [-0.12, 0.7, 0.2505]
    )
    for row, problem in (
        ("tie_outer,-120,700,250", "millimetres"),
        ("tie,0,0,0", "Did you mean|Choose"),
        ("Spurstange,0,0,0", r"Choose from: tie_outer\."),
    ):
        path.write_text(f"name,x,y,z\n{row}\n")
        with pytest.raises(InputError, match=f"line 2: .*({problem})"):
            read_hardpoints(path, ["tie_outer"])


def reads_or_refuses(path):
    with (
        warnings.catch_warnings(action="ignore", category=InputWarning),
        contextlib.suppress(InputError),
    ):
        read_model(path)


@given(st.data())
def test_any_values_give_a_model_or_a_message(tmp_path, data):
    for _ in range(5):
        reads_or_refuses(write_text(tmp_path, yaml.safe_dump(data.draw(mutations()))))


@given(st.data())
def test_any_text_gives_a_model_or_a_message(tmp_path, data):
    words = re.findall(
        r"\w+|\s+|.", yaml.safe_dump(copy.deepcopy(EVERYTHING), default_flow_style=None)
    )
    noise = st.sampled_from([*"[]{},:#&*!|>'\"\n\t-?=%", "&a ", "*a", "<<: ", "---\n"]) | st.text(
        max_size=3
    )
    for _ in range(data.draw(st.integers(1, 4))):
        words[data.draw(st.integers(0, len(words) - 1))] = data.draw(noise)
    reads_or_refuses(write_text(tmp_path, "".join(words)))


TABLES = {
    "name,x [mm],y,z\np,1,2,3\nq,4,5.5,6\n": lambda path: read_hardpoints(path, ["p", "q"]),
    "t;F [kN]\n0;1,5\n1;2\n": lambda path: read_inputs(path, ["F"]),
    "0 1\n1 2\n2 4\n": lambda path: read_spline(Spline(file=str(path))),
}


@given(st.sampled_from(list(TABLES)), st.data())
def test_any_text_gives_a_table_or_a_message(tmp_path, table, data):
    words = re.findall(r"\w+|.|\n", table)
    noise = st.sampled_from([*',;\t\n"#[]-. ', "", "nan", "1e999", "1e308", "p"]) | st.text(
        max_size=3
    )
    for _ in range(data.draw(st.integers(1, 4))):
        words[data.draw(st.integers(0, len(words) - 1))] = data.draw(noise)
    (tmp_path / "table.csv").write_text("".join(words), "utf-8")
    with warnings.catch_warnings(action="error"), contextlib.suppress(InputError):
        TABLES[table](tmp_path / "table.csv")


def test_a_no_break_space_from_a_web_page_is_named(tmp_path):
    with pytest.raises(InputError, match=r"line 1: .* no-break space"):
        read_model(write_text(tmp_path, "model:\xa0a\nbodies:\n  a: {}\n"))
