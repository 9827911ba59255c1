import contextlib
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from racer import InputError
from racer.formats.table import Column, read_table
from tests.support import ENCODINGS

WANTED = Column("t", "s"), Column("alpha", "rad"), Column("fz", "N", required=False)
EXPECTED = {"t": [0, 1.5], "alpha": [math.pi / 4, -math.pi / 2], "fz": [4000, 2500]}


def read(folder, content):
    (folder / "table.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(folder / "table.csv", WANTED)


def assert_expected(table):
    assert {name: list(values) for name, values in table.columns.items()} == {
        name: pytest.approx(values) for name, values in EXPECTED.items()
    }


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding(tmp_path, encoding):
    assert_expected(
        read(tmp_path, ENCODINGS[encoding]("t,alpha [°],fz\n0,45,4000\n1.5,-90,2500\n"))
    )


@pytest.mark.parametrize(
    "text",
    [
        "t;alpha_deg;fz\n0;45;4000\n1,5;-90,0;2500\n",
        "t\talpha (deg)\tfz\n0\t45\t4000\n1,5\t-90\t2500\n",
        "  t  alpha_deg    fz\n  0  45  4e3\n1.5 -90  2500\n",
        'Run 7: t and alpha and fz\n\n"T","Alpha [deg]","Fz"\n\n0,45,4000\n,,\n"1,5",-90,2500\n\n',
        "sep=;\nfz [kN];note;alpha [degrees];t [ms];\n4;fine, dry;45;0;\n2,5;;−90;1500;\n",
        "t,alpha,fz\ns,deg,kN\n0,45,4\n1.5,-90,2.5",
        "# t, alpha_deg, fz_N\n0, 45, 4000\n# a remark, with a comma\n1.5, -90, +2500\n",
        "# t alpha_deg fz\n0 45 4000\n1.5 -90 2500\n",
        "t [s] alpha [deg] other [m] fz [N]\n0 45 7 4000\n1.5 -90 7 2500\n",
        't,alpha_deg,fz\n0,45,"4,000"\n1.5,-90,"2,500.0"\n',
        "t;alpha_deg;fz\n0;45;4.000\n1,5;-90;2.500,00\n",
        "t;alpha_deg;fz\n0;45;4\u00a0000\n1,5;-90;2 500,0\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    assert_expected(read(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "is empty"),
        ("0,1\n2,3\n", "no header row.*t, alpha"),
        ("t,alpha\n", "no rows"),
        ("t,alfa\n0,1\n", "line 1: there is no column 'alpha'. Is it 'alfa'"),
        ("t,alpha,Alpha [deg]\n0,1,2\n", "both give alpha"),
        ("t,alpha [m]\n0,1\n", "alpha cannot be in 'm'"),
        ("t,alpha\n0,1\n\n1,\n", "line 4: alpha is empty"),
        ("t,alpha\n0,1\n1\n", "line 3: alpha is empty"),
        ("t,alpha\n0,nan\n", "line 2: alpha is 'nan'"),
        ("t,alpha\n#N/A,1\n1,2\n", "line 2: t is '#N/A'"),
        ("t,alpha\n0,1_0\n", "not a finite number"),
        ("t,alpha\n0,5,1,5\n", "line 2: has 4 cells.*semicolons"),
        ("t\talpha\tfz\n0.5\t1\t4,000\n", "one decimal mark"),
        ("t\talpha\tfz\n1\t1\t4,000\n", "decimals or thousands"),
        ("t;alpha;fz\n1;1;4.000\n", "decimals or thousands"),
        ("t;alpha;fz\n1.5;1;4.000,5\n", "line 2: t is '1.5', but other cells have a decimal comma"),
        ("t alpha fz note\n0 1 2 3\n1 2 3\n", "line 3: has 3 cells"),
    ],
)
def test_an_ambiguous_or_broken_table_names_the_cause(tmp_path, text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(tmp_path, text)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*',;\t "\n\n#[]0159.-e\0é', "t", "alpha", "deg", "t,alpha\n"])).map(
        "".join
    )
)
def test_any_text_gives_finite_columns_or_an_input_error(tmp_path, text):
    with contextlib.suppress(InputError):
        table = read(tmp_path, text)
        assert all(math.isfinite(value) for column in table.columns.values() for value in column)


@pytest.mark.parametrize("first", ["1", "-1", "1.0", "0"])
def test_a_first_row_of_numbers_is_never_taken_for_units(tmp_path, first):
    (tmp_path / "a.csv").write_text(f"steer\n{first}\n0\n")
    assert list(read_table(tmp_path / "a.csv", [Column("steer")]).columns["steer"]) == [
        float(first),
        0,
    ]
