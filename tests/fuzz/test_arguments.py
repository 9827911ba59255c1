"""Any argument to the Python API gives a result or InputError.

Run with NUMBA_BOUNDSCHECK=1, an index that one pushes out of range raises IndexError.
"""

import contextlib
import functools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import racer
from racer.physics.layout import CONTROL_NAMES, WHEEL_CONTROLS
from racer.physics.registry import MODELS

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::racer.InputWarning")

EDGES = [0, 1, -1, 2, 7, 11, 0.5, 200, -200, 1e5, 1e7, -1e7, 1e-320, 1e300, math.inf, math.nan]
NUMBERS = st.sampled_from(EDGES) | st.floats(-1, 1) | st.floats(-3000, 3000)
ODDITIES = st.sampled_from([None, "", "1", b"1", True, 1j, 10**400, [], {}, [[1], [1, 2]], print])
ANYTHING = st.one_of(NUMBERS, NUMBERS, st.lists(NUMBERS, min_size=2, max_size=4), ODDITIES)
STARTS = st.dictionaries(
    st.sampled_from(["speed", "position", "yaw", "height", "gear"]), ANYTHING, max_size=2
)
CONTROLS = st.dictionaries(st.sampled_from(CONTROL_NAMES + WHEEL_CONTROLS), ANYTHING, max_size=2)
SETUPS = [{}, {"tire_model": "brush", "car": "gt"}]


@functools.cache
def simulation(track, setup):
    return racer.Simulation(track=track, settings=SETUPS[setup])


def attempt(*calls):
    for call in calls:
        with contextlib.suppress(racer.InputError):
            call()


@pytest.mark.parametrize("track", ["proving_ground", "stage", "autocross"])
@given(st.integers(0, 1), STARTS, CONTROLS, ANYTHING)
def test_a_simulation(watchdog, track, setup, start, controls, other):
    watchdog()
    sim = simulation(track, setup)
    attempt(
        lambda: sim.reset(**start),
        lambda: sim.step(racer.Controls(**controls), 50),
        lambda: sim.run({"t": [0, 0.05], **controls}),
        lambda: sim.run(lambda _: racer.Controls(), 0.02, rate=other, control_rate=other),
        lambda: sim.step(other),
        lambda: sim.step(steps=other),
        lambda: sim.contact_patch("rl"),
        lambda: sim.contact_patch(other),
        lambda: sim.restore(other),
        lambda: sim[other],
        sim.recover,
    )
    assert np.isfinite(list(sim.channels().values())).all()


@functools.cache
def fleet():
    return racer.Fleet(SETUPS, "autocross")


@given(STARTS, CONTROLS, ANYTHING)
def test_a_fleet(watchdog, start, controls, other):
    watchdog()
    attempt(
        lambda: fleet().reset(**start),
        lambda: fleet().step(controls, 50),
        lambda: fleet().reset(which=other),
        lambda: fleet().step(other),
        lambda: fleet().simulation(other),
        lambda: fleet()[other],
        lambda: racer.Fleet(other),
    )
    assert not fleet().failed.any()


@pytest.mark.parametrize("model", [model.name for model in MODELS])
@given(st.tuples(*[ANYTHING] * 4))
def test_a_tire(watchdog, model, point):
    watchdog()
    attempt(lambda: tire_in(model).forces(*point))


@functools.cache
def tire_in(model):
    return racer.Tire.load("sport_205", model=model)
