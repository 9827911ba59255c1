"""Lanes act as numpy does on four numbers, to the bit."""

import math

import numpy as np

from racer.physics.jit import maths
from racer.physics.jit.entries import EntryPoint
from racer.physics.jit.fields import numbers, record, vectors, wheel_vectors, wheels
from racer.physics.jit.lanes import any_lane, lanes, maximum, minimum, where, with_lane
from racer.physics.jit.records import opened
from tests.support import run_python

CASE = record(
    wheels("a", "b"),
    numbers("results", shape=(12, 4)),
    numbers("plain", shape=(5, 4)),
    vectors("vector"),
    wheel_vectors("vectors"),
    numbers("found"),
)


@EntryPoint
def work_out(cases):
    for n in range(len(cases)):
        case = opened(cases[n])
        a, b, out = case.a, case.b, case.results
        out[0], out[1], out[2] = (a + b) * (2 - a) / b, math.sqrt(abs(a)), math.copysign(a, -b)
        out[3], out[4] = minimum(a, b), maximum(a, 0.5)
        out[5] = where((a < b) & (b >= 0), a, 7) + where(a != b, 1, 0)
        out[6], out[7] = with_lane(a, n % 4, b[3]), lanes(a[3], a[2], a[1], a[0])
        out[8], out[9], out[10] = maths.atan(a), maths.sin(a), maths.exp(a)
        for i in range(4):
            one = maths.atan(a[i]), maths.sin(a[i]), maths.exp(a[i])
            for row in range(3):
                case.plain[row] = with_lane(case.plain[row], i, one[row])
        case.vector, case.vectors = (a[0], a[1], 3.0), (b, a, 1.0)
        case.found = any_lane(a > b)


def test_lanes_against_numpy_and_against_the_same_functions_of_plain_numbers():
    rng, cases = np.random.default_rng(0), np.zeros(200, CASE)
    a = cases["a"] = rng.normal(0, 3, (200, 4))
    b = cases["b"] = np.where(rng.random((200, 4)) < 0.3, a, rng.normal(0, 3, (200, 4)))
    work_out(cases)
    expected = [
        (a + b) * (2 - a) / b,
        np.sqrt(abs(a)),
        np.copysign(a, -b),
        np.minimum(a, b),
        np.maximum(a, 0.5),
        np.where((a < b) & (b >= 0), a, 7) + (a != b),
        np.where(np.arange(200)[:, None] % 4 == np.arange(4), b[:, 3:], a),
        a[:, ::-1],
    ]
    np.testing.assert_array_equal(cases["results"][:, :8], np.stack(expected, 1))
    np.testing.assert_array_equal(cases["results"][:, 8:11], cases["plain"][:, :3])
    np.testing.assert_array_equal(cases["vector"], np.column_stack([a[:, :2], np.full(200, 3)]))
    np.testing.assert_array_equal(cases["vectors"], np.stack([b, a, np.ones_like(a)], 1))
    np.testing.assert_array_equal(cases["found"], (a > b).any(1))


OUT_OF_RANGE = """
import numpy as np
from racer.physics.jit.kernels import stage
from racer.physics.jit.entries import EntryPoint
from racer.physics.jit.fields import numbers, record
from racer.physics.jit.records import opened

@stage
def look(table, row, lane):
    return table.rows[row][lane]

@EntryPoint
def probe(tables, row, lane):
    return look(opened(tables[0]), row, lane)

for place in (4, 3), (5, 0), (-1, 0), (0, 4):
    try:
        print(probe.unchecked(np.zeros(1, record(numbers("rows", shape=(5, 4)))), *place))
    except IndexError:
        print("caught")
"""


def test_numbas_bounds_check_reaches_opened_records_and_lanes(tmp_path):
    (tmp_path / "probe.py").write_text(OUT_OF_RANGE)
    result = run_python(tmp_path / "probe.py", NUMBA_BOUNDSCHECK="1", RACER_HOME=str(tmp_path))
    assert result.stdout.split() == ["0.0", "caught", "caught", "caught"], result.stderr
