import numpy as np
import pytest

from racer.physics import layout
from racer.physics.channels import CHANNEL_NAMES, READINGS
from racer.physics.jit import maths
from racer.physics.jit.entries import EntryPoint
from racer.physics.tire.ellipse import shrink
from racer.sim.car_data import named_values


@EntryPoint
def evaluate(x, out):
    for n in range(len(x)):
        out[0, n], out[1, n], out[2, n] = maths.atan(x[n]), maths.sin(x[n]), maths.cos(x[n])
        out[3, n], out[4, n] = maths.exp(0.3 * x[n]), maths.asin(0.01 * x[n])
        out[5, n] = maths.atan2(maths.sin(x[n]), maths.cos(x[n]))
        out[6, n] = maths.log(0.05 + 0.19 * abs(x[n]))


@EntryPoint
def shrink_all(rows):
    for row in rows:
        row[0], row[1] = shrink((row[0], row[1]), (row[2], row[3]), (row[4], row[5]))


def test_our_elementary_functions_agree_with_numpy():
    x = np.random.default_rng(0).uniform(-100, 100, 20000) * np.repeat([1, 0.03], 10000)
    out = np.empty((7, len(x)))
    evaluate(x, out)
    assert out[:3] == pytest.approx(np.array([np.arctan(x), np.sin(x), np.cos(x)]), abs=5e-13)
    assert out[3] == pytest.approx(np.exp(0.3 * x), rel=1e-11)
    assert out[4] == pytest.approx(np.arcsin(0.01 * x), abs=1e-12)
    assert out[5] == pytest.approx(np.angle(np.exp(1j * x)), abs=1e-12)
    assert out[6] == pytest.approx(np.log(0.05 + 0.19 * abs(x)), abs=1e-11)


def test_shrink_gives_the_worked_value_and_leaves_inner_points_alone():
    rows = np.array([[3, 4, 1, 2, 1, 1], [0.3, -0.4, 1, 2, 1, 1]], float)
    shrink_all(rows)
    assert rows[:, :2] == pytest.approx(np.array([[0.793019, 0.609197], [0.3, -0.4]]), abs=1e-6)


def test_shrink_divides_each_axis_by_one_plus_a_common_multiple_of_its_gain():
    rng = np.random.default_rng(1)
    trial = rng.choice([-1, 1], (500, 2)) * 10 ** rng.uniform(0.4, 6, (500, 2))
    gain, limit = rng.uniform(1, 5, (500, 2)), rng.uniform(0.5, 2, (500, 2))
    rows = np.hstack([trial, gain, limit])
    shrink_all(rows)
    assert np.hypot(*(rows[:, :2] / limit).T) == pytest.approx(1, abs=1e-12)
    multiples = (trial / rows[:, :2] - 1) / gain
    assert multiples[:, 0] == pytest.approx(multiples[:, 1], rel=1e-8)


def test_records_have_no_padding():
    car = np.zeros(1, layout.CAR)
    assert sum(values.nbytes for values in named_values(car).values()) == layout.CAR.itemsize
    assert READINGS.itemsize == 8 * len(set(CHANNEL_NAMES))
