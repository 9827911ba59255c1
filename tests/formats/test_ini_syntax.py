import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from racer import InputError
from racer.config.schema import describe
from racer.config.tire import describe_tire
from racer.formats.ini import convert_ini
from racer.formats.ini.syntax import read_ini
from tests.formats.ini_cars import CAR, convert, curve_text, line_of, write_car
from tests.support import ENCODINGS


def read(folder, text):
    (folder / "any.ini").write_text(text)
    return read_ini(folder / "any.ini")


def test_blocks_values_and_comments(tmp_path):
    ini = read(tmp_path, "; b=0\na {\n\tb = 1 2 ; kept\n B=3\n c\n {\n d=\n }\n}\n")
    assert [ini.find(key).value for key in ("a.b", "a.B", "a.c.d")] == ["1 2 ; kept", "3", ""]
    assert (ini.find("b"), ini.find("a.b.c"), ini.find("a.c.d").line) == (None, None, 7)
    assert ini.passed_over == ini.doubts == []


def test_the_first_of_two_wins_and_a_nameless_block_is_never_read(tmp_path):
    ini = read(tmp_path, "a\n{\nx=1\nx=2\n;b\n{\ny=3\n}\nz=4\n}\na\n{\nw=5\n}\n")
    assert {path: node.value for path, node in ini.root.leaves()} == {
        ("a", "x"): "1",
        ("a", "z"): "4",
    }
    assert [remark.partition(":")[0] for remark in ini.passed_over] == [
        "line 4",
        "line 6",
        "line 11",
    ]


def test_inheritance_goes_through_any_chain_and_a_sub_block_hides_the_parents(tmp_path):
    chain = "".join(f"c{n + 1}~c{n}\n" for n in range(2000))
    base = "top\n{\nbase\n{\nx=1\ny=2\nsub\n{\np=3\nq=4\n}\n}\n}\n"
    ini = read(tmp_path, f"{base}c0~top.base\n{chain}last~c2000\n{{\ny=5\nsub\n{{\np=6\n}}\n}}")
    keys = ("last.x", "last.y", "last.sub.p", "c7.sub.q")
    assert [ini.find(key).value for key in keys] == ["1", "5", "6", "4"]
    assert ini.find("last.sub.q") is None


def test_nothing_inherits_from_itself_or_from_a_later_block(tmp_path):
    ini = read(tmp_path, "a~a\nb~c\nc~b\n{\nx=1\n}\n")
    assert (ini.find("a.x"), ini.find("b.x"), ini.find("c.y")) == (None, None, None)


def test_spare_braces_and_a_block_after_a_value_do_no_harm(tmp_path):
    ini = read(tmp_path, "a\n{\nbox=1\n{\nfile=\n}\nx=2\n}\n}\n=====\nb\n{\ny=3\n")
    assert [ini.find(key).value for key in ("a.box", "a.x", "b.y")] == ["1", "2", "3"]
    assert "line 11: this block is never closed" in ini.doubts[0]


def test_nesting_is_limited(tmp_path):
    assert read(tmp_path, "a\n{\n" * 64 + "x=1").find("a." * 64 + "x").value == "1"
    with pytest.raises(InputError, match=r"line 130: .* at most 64 deep"):
        read(tmp_path, "a\n{\n" * 65)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding(tmp_path, encoding):
    clean = convert(tmp_path).document.values
    assert convert_ini(write_car(tmp_path, ENCODINGS[encoding](CAR))).document.values == clean
    assert clean["name"] == "Coupé"


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("mass=900", "mass=heavy", "expected a number"),
        ("mass=900", "mass=1e999", "must be from"),
        ("mass=900", "mass=", "needed, but is missing"),
        ("radius=0.3", "radius=0,3", "decimal point"),
        ("center=0 0.5 -1.5", "center=0 0,5 -1,5", "three numbers"),
        ("gears=3", "gears=2.5", "whole number"),
        ("wheels=4", "wheels=6", "4 wheels"),
        ("z=0.25", "z=2", "between the axles"),
        ("a4=6", "a4=0", "may not be 0"),
        ("curve_torque=torque.crv", "curve_torque=gone.crv", "no file 'gone.crv'"),
    ],
)
def test_a_bad_value_is_refused_with_its_line(tmp_path, old, new, problem):
    with pytest.raises(InputError, match=rf"car\.ini, line {line_of(old)} .*{problem}"):
        convert(tmp_path, (old, new))


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("mass=900", "Mass=900", "'Mass' meant to be 'mass'"),
        ("susp0~front", "susp0~frnt", "No block 'frnt'"),
        ("body\n{", "body ; the shell\n{", "a comment between"),
    ],
)
def test_a_missing_key_gets_its_likely_cause(tmp_path, old, new, advice):
    with pytest.raises(InputError, match=advice):
        convert(tmp_path, (old, new))


def test_text_after_a_number_and_a_lost_parent_are_doubted(tmp_path):
    lost = ("pacejka~pacejka", "pacejka~pacjka")
    doubts = "\n".join(convert(tmp_path, ("mass=900", "mass=900 lb"), lost).doubts)
    assert all(part in doubts for part in ("'900 lb' as 900", "'pacjka'", "a plain one of ours"))


def test_a_curve_is_found_in_any_letter_case_and_ends_at_its_count(tmp_path):
    (tmp_path / "Curves").mkdir()
    text = curve_text([(6000, -0.1), (2000, 1), (9000, 5)]).replace("points=3", "points=2")
    (tmp_path / "Curves" / "V8.CRV").write_text(text)
    car = convert(tmp_path, ("=torque.crv", "=curves\\v8.crv ; new")).document
    assert car.get("engine", "torque") == [[2000, 200], [6000, 0]]


def test_a_curve_that_is_cut_short_names_its_own_file(tmp_path):
    path = write_car(tmp_path)
    (tmp_path / "torque.crv").write_text(curve_text([(1, 1)]).replace("points=1", "points=2"))
    with pytest.raises(InputError, match=r"torque\.crv, line 1 \(curve\.point1\.x\)"):
        convert_ini(path)


def test_a_long_curve_is_thinned_and_keeps_a_narrow_dip(tmp_path):
    rpm = np.arange(500, 8000, 10)
    share = np.sin(rpm / 2700) - 0.2 * (rpm == 3330)
    car = convert(tmp_path, torque=list(zip(rpm, share, strict=True))).document
    kept = np.array(car.get("engine", "torque"))
    assert len(kept) == 64
    assert np.interp(rpm, *kept.T) == pytest.approx(200 * share, abs=0.3)


LINES = CAR.split("\n")
ODD_VALUES = ["", "0", "-1", "1e9", "-1e9", "1e-300", "nan", "0.5", "3", "1 2 3", "{", "../"]
edits = st.tuples(
    st.integers(0, len(LINES) - 1),
    st.sampled_from(ODD_VALUES) | st.text("{}=~;.\n -1ax\t\0é", max_size=6),
    st.booleans(),
)


@given(st.lists(edits, max_size=4), st.integers(0, 4 * len(CAR)))
def test_any_damage_gives_a_car_or_an_error_that_names_the_file(tmp_path, damage, cut):
    lines = list(LINES)
    for n, text, as_value in damage:
        lines[n] = f"{lines[n].partition('=')[0]}={text}" if as_value else text
    try:
        conversion = convert_ini(write_car(tmp_path, "\n".join(lines)[:cut]))
        car = describe(conversion.document, conversion.schema)
        tires = [describe_tire(tire) for tire in conversion.tires.values()]
    except InputError as error:
        assert str(error).startswith(str(tmp_path))
    else:
        assert conversion.noun != "car" or (car.body.mass > 0 and len(tires) == 2)


@given(st.binary(max_size=200))
def test_noise_is_never_a_car(tmp_path, noise):
    with contextlib.suppress(InputError):
        assert convert_ini(write_car(tmp_path, noise)).noun != "car"
