import contextlib
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from racer import InputError, InputWarning, Tire
from racer.formats.tire_files import write_tire
from tests.support import ENCODINGS, shared_file

SMALL = """\
[UNITS]
LENGTH = 'meter'
FORCE = 'newton'
[MODEL]
FITTYP = 6 $ 5.2, at 20 °C
! A comment that holds FNOMIN = 1
TYRESIDE = 'RIGHT'
[DIMENSION]
UNLOADED_RADIUS = 0.3
[SHAPE]
{radial width}
 1.0  0.4
[VERTICAL]
FNOMIN = 4000
VERTICAL_STIFFNESS = 2.0e+005
[COEFFICIENTS]
PCX1 = 1.6
PDX1 = 1.1
PKX1 = 20
PCY1 = 1.3
PDY1 = 0.9
PKY1 = -20
PKY2 = 2
QDZ1 = 0.1
QSY1 = 0.01
"""


def load(folder, content):
    (folder / "my.tir").write_bytes(content.encode() if isinstance(content, str) else content)
    return Tire.load(folder / "my.tir")


def assert_small(tire):
    f, described = tire.forces(4000), tire.description
    assert (f.peak_x, f.peak_y, f.stiffness_x, f.stiffness_y) == pytest.approx(
        (4400, 3600, 80000, 64000)
    )
    assert (described.radius, described.vertical_stiffness) == pytest.approx((0.3, 2e5))
    assert (described.side, tire.model) == ("right", "mf52")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding(tmp_path, encoding):
    assert_small(load(tmp_path, ENCODINGS[encoding](SMALL)))


@pytest.mark.parametrize(
    "text",
    [
        SMALL.lower(),
        SMALL.replace(" = ", "\t=\t").replace("'", '"').replace("e+005", "D+05"),
        SMALL.replace("FITTYP = 6", "PROPERTY_FILE_FORMAT='PAC2002'") + "PCX1 = 1.60\n",
        SMALL.replace("'meter'", "'mm'").replace("'newton'", "'kN'").replace("= 0.3", "= 300")
        .replace("= 4000", "= 4").replace("2.0e+005", "0.2"),
    ],
    ids=["lower case", "tabs and Fortran", "no FITTYP", "mm and kN"],
)  # fmt: skip
def test_files_as_people_write_them(tmp_path, text):
    assert_small(load(tmp_path, text))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("FITTYP = 6", "FITTYP = 70", "line 5: FITTYP 70 is not supported"),
        ("FITTYP = 6", "PROPERTY_FILE_FORMAT = 'FTIRE'", "line 5: there is no FITTYP.*FTIRE"),
        ("PKY1 = -20", "", "PKY1 is needed"),
        ("PKY1 = -20", "PKY1 = 20", "line 22: mf52.PKY1: .*adapted SAE axes"),
        ("PKY1 = -20", "PKY1 -20", "line 22: expected KEY = VALUE"),
        ("PDY1 = 0.9", "PDY1 = 0,9", "line 21: PDY1 is '0,9'.*decimal point"),
        ("PDY1 = 0.9", "PDY1 = 0.9\nPDY1 = 1", "lines 21 and 22: PDY1 has two values"),
        ("PDY1 = 0.9", "PDY1 = 1e999", "not a finite number"),
        ("'meter'", "'cubit'", "line 2: LENGTH cannot be in 'cubit'"),
        ("= 0.3", "= 300", r"line 9 \(UNLOADED_RADIUS\): radius: expected a number <= 3"),
        ("QDZ1 = 0.1", "QDZ1 = 0.1\nLMUY = 0", "line 25: mf52.LMUY: may not be 0"),
    ],
)
def test_damage_is_named_by_line_or_key(tmp_path, old, new, complaint):
    with pytest.raises(InputError, match=complaint):
        load(tmp_path, SMALL.replace(old, new))


@pytest.mark.parametrize(
    ("new", "warning"),
    [
        ("", "cut short"),
        ("QDZ1 = 0.1\nPDY2 =", "PDY2"),
        ("QDZ1 = 0.1\nIP = 2\nIP_NOM = 3", "IP_NOM"),
    ],
)
def test_nothing_silently_becomes_zero(tmp_path, new, warning):
    with pytest.warns(InputWarning, match=warning):
        load(tmp_path, SMALL.replace("QDZ1 = 0.1", new))


@pytest.mark.filterwarnings("ignore::racer.InputWarning")
@given(st.integers(0, len(SMALL)), st.integers(0, 30), st.text("=$'[]\n-09.e, PX", max_size=6))
def test_any_edit_gives_finite_forces_or_an_input_error(tmp_path, place, cut, insert):
    with contextlib.suppress(InputError):
        tire = load(tmp_path, SMALL[:place] + insert + SMALL[place + cut :])
        assert np.isfinite(tire.forces(4000, 0.1, 0.1).fy)


def test_a_tire_file_may_name_a_tir_file_and_change_it(tmp_path):
    load(tmp_path, SMALL)
    (tmp_path / "wet.toml").write_text('tir = "my.tir"\nwidth = 0.25\n[mf52]\nLMUY = 0.5')
    tire = Tire.load(tmp_path / "wet.toml")
    assert (tire.forces(4000).peak_y, tire.description.width) == pytest.approx((1800, 0.25))


def test_millimetres_give_the_same_tire_as_metres():
    metres, mm = (
        Tire.load(shared_file(f"tir/mf_185_80R14{end}.tir")).description for end in ("", "_mm_deg")
    )
    for key in ("radius", "width", "vertical_stiffness", "vertical_damping", "measured_load"):
        assert getattr(mm, key) == pytest.approx(getattr(metres, key))


@pytest.mark.parametrize("suffix", [".tir", ".toml"])
@pytest.mark.parametrize(
    "name", ["sport_205", "MagicFormula61_Parameters.tir", "suv_Pac02Tire.tir"]
)
def test_a_written_tire_reads_back_the_same(tmp_path, name, suffix):
    tire, path = (
        Tire.load(shared_file(f"tir/{name}") if "." in name else name),
        tmp_path / f"t{suffix}",
    )
    write_tire(
        path, tire.description, tire.set.model, tire.coefficients, {"PDY3": "not determined"}
    )
    again = Tire.load(path)
    assert again.coefficients == pytest.approx(tire.coefficients, rel=1e-9)
    for key in ("radius", "nominal_load", "side", "rolling_resistance_rise", "rolling_radius"):
        assert getattr(again.description, key) == pytest.approx(getattr(tire.description, key))
    assert re.search("PDY3 .*not determined", path.read_text("utf-8"))
