"""What every model and method in the registry promises, on a tire without offsets."""

import functools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from racer import Tire
from racer.physics.registry import MODELS
from racer.tires import conformance
from tests.support import every_model_and_method

LOAD = 3200.0
NO_CAMBER = "spring3d", "tmeasy", "fiala", "dugoff"
everything = pytest.mark.parametrize(("model", "method"), every_model_and_method())
slips = st.tuples(st.floats(-1, 3), st.floats(-1.5, 1.5))


@functools.cache
def tire(model):
    return Tire.load("sport_205", model)


def has_bristles(model, method):
    return (model, method) == ("brush", 101)


def forces(model, method, *arguments, **more):
    f = tire(model).forces(*arguments, method=method, **more)
    return np.array([f.fx, f.fy, f.mz])


@everything
def test_the_suite_passes_with_far_tighter_limits(model, method):
    bristles = has_bristles(model, method)  # they are discrete
    own = {"fiala": 2**0.5, "tmeasy": 1.02, "mf52": 1.15, "mf61": 1.15}.get(model, 1)
    limits = {
        conformance.pushing: 1e-5,
        conformance.unaligning: 1e-9,
        conformance.asymmetry: 1e-5,
        conformance.off_the_pure_curves: 45 / LOAD if bristles else 0.01 / LOAD,
        conformance.off_the_stiffnesses: 0.015 if bristles else 0.003,
        conformance.ellipse_used: {2: 2**0.5, 8: 1.15, 101: own}.get(method, 1) + 1e-9,
        conformance.jump: 0.005 if bristles else 1e-4,
        conformance.greatest_force: 2.5,
    }
    law = conformance.Law(tire(model), method)
    for check in conformance.CHECKS:
        if (model, method, check.measure) == ("tmeasy", 101, conformance.off_the_stiffnesses):
            continue  # the next test has its law
        assert check.measure(law).size <= min(limits[check.measure], check.limit), check.promise
    assert conformance.ellipse_used(law).size > 0.97


def test_tmeasys_own_combined_slip_blends_the_two_stiffnesses():
    f = tire("tmeasy").forces(LOAD, 3e-5, -4e-5)
    blend = np.hypot(0.6 * f.stiffness_x, 0.8 * f.stiffness_y)
    assert (f.fx, f.fy) == pytest.approx((3e-5 * blend, 4e-5 * blend), rel=0.003)


@everything
@settings(max_examples=15)
@given(slips, slips, st.floats(-1000, 5 * LOAD), st.floats(-1000, 5 * LOAD))
def test_forces_are_finite_and_continuous_far_out_of_range(model, method, start, end, light, heavy):
    """Halve the widest step along a path until it vanishes, as a jump would not."""
    ends = np.array([(light, *start), (heavy, *end)])
    for _ in range(8):
        path = np.linspace(*ends, 33)
        found = forces(model, method, *path.T)
        assert np.isfinite(found).all()
        steps = abs(np.diff(found)).max(axis=0)
        ends = path[steps.argmax() :][:2]
    assert steps.max() < 2  # the load starts at 1 N


@everything
def test_a_tire_in_the_air_gives_exactly_nothing(model, method):
    f = tire(model).forces([[-500], [0], [0.99]], [-1, 0.1, 5], [0.3, np.pi / 2, 0], 0.1, method)
    assert not np.any([f.fx, f.fy, f.mz, f.mx, f.psi])


@pytest.mark.parametrize("model", [model.name for model in MODELS])
def test_grip_scales_the_peaks_and_leaves_the_stiffnesses(model):
    dry, wet = (
        tire(model).forces(LOAD, 0, np.linspace(0, 1.57, 6000), 0, 2, grip=g) for g in (1, 0.4)
    )
    assert wet.fy.min() == pytest.approx(0.4 * dry.fy.min(), rel=1e-4)
    assert (wet.stiffness_x[0], wet.stiffness_y[0]) == (dry.stiffness_x[0], dry.stiffness_y[0])
    assert wet.psi[100] == pytest.approx(dry.psi[100] / 0.4)


@pytest.mark.parametrize("model", [model.name for model in MODELS if model.name not in NO_CAMBER])
def test_camber_pushes_toward_the_lean(model):
    assert -0.1 * LOAD < tire(model).forces(LOAD, gamma=0.05).fy < -0.01 * LOAD
