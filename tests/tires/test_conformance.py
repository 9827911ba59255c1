"""What every model and method in the registry promises, on a tire without offsets."""

import functools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from racer import Tire
from racer.physics.registry import MODELS
from tests.support import every_model_and_method

LOAD = 3200.0
everything = pytest.mark.parametrize(("model", "method"), every_model_and_method())
slips = st.tuples(st.floats(-1, 3), st.floats(-1.5, 1.5))


@functools.cache
def tire(model):
    return Tire.load("sport_205", model)


def has_bristles(model, method):
    return (model, method) == ("brush", 101)


def slack(model, method):
    """Return the error [N] that is allowed: bristles are discrete, and fits are rounded."""
    return 45 if has_bristles(model, method) else 0.01


def forces(model, method, *arguments, **more):
    f = tire(model).forces(*arguments, method=method, **more)
    return np.array([f.fx, f.fy, f.mz])


def grid(count=21):
    spread = np.sinh(np.linspace(-4, 4, count)) / np.sinh(4)
    return np.meshgrid(spread, 1.2 * spread)


@everything
def test_no_force_pushes_along_its_sliding_velocity(model, method):
    kappa, alpha = grid()
    fx, fy, mz = forces(model, method, LOAD, kappa, alpha)
    assert (fx * np.sign(kappa)).min() >= -0.01
    assert (fy * np.sign(alpha)).max() <= 0.01
    below_the_peak = (abs(kappa) < 1e-9) & (abs(alpha) < 0.05)
    assert (mz * alpha)[below_the_peak].min() >= -1e-6


@everything
@settings(max_examples=15)
@given(slips, st.floats(100, 8000), st.floats(-0.1, 0.1))
def test_left_mirrors_right(model, method, slip, load, gamma):
    kappa, alpha = slip
    both = forces(model, method, load, kappa, [alpha, -alpha], [gamma, -gamma])
    if alpha != 0:  # the sign of zero is +1, on both sides
        assert both[:, 0] * [1, -1, -1] == pytest.approx(both[:, 1], abs=0.01)


@everything
def test_pure_slip_gives_the_pure_curves(model, method):
    slip = np.linspace(-0.9, 0.9, 61)
    along, across = (
        forces(model, method, LOAD, *s) - forces(model, 2, LOAD, *s) for s in ((slip, 0), (0, slip))
    )
    assert abs(along[0]).max() < slack(model, method)
    assert abs(across[1]).max() < slack(model, method)
    assert abs(across[2]).max() < 0.05 * slack(model, method)


@everything
def test_both_stiffnesses_hold_at_small_combined_slip(model, method):
    f = tire(model).forces(LOAD, 1e-4, -2e-4, method=method)
    expected = 1e-4 * f.stiffness_x, 2e-4 * f.stiffness_y
    assert (f.fx, f.fy) == pytest.approx(
        expected, rel=0.015 if has_bristles(model, method) else 0.003
    )


@everything
def test_the_force_keeps_to_the_friction_ellipse_as_promised(model, method):
    f = tire(model).forces(LOAD, *grid(31), method=method)
    most = {2: 2**0.5, 8: 1.15, 101: 1.15 if model.startswith("mf") else 1}.get(method, 1)
    assert 0.97 < np.hypot(f.fx / f.peak_x, f.fy / f.peak_y).max() <= most + 1e-9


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


@everything
def test_sideways_locked_and_spinning_wheels_have_bounded_forces(model, method):
    kappa, alpha = np.meshgrid([-1e6, -2, -1, 0, 50, 1e6], [-np.pi / 2, 0, 1.57, np.pi / 2])
    for load in (1, LOAD, 5 * LOAD):
        fx, fy, mz = forces(model, method, load, kappa, alpha, 0.5)
        assert np.hypot(fx, fy).max() < 2.5 * load
        assert abs(mz).max() < 0.1 * load


@pytest.mark.parametrize("model", [model.name for model in MODELS])
def test_grip_scales_the_peaks_and_leaves_the_stiffnesses(model):
    dry, wet = (
        tire(model).forces(LOAD, 0, np.linspace(0, 0.5, 2000), 0, 2, grip=g) for g in (1, 0.4)
    )
    assert wet.fy.min() == pytest.approx(0.4 * dry.fy.min(), rel=1e-4)
    assert (wet.stiffness_x[0], wet.stiffness_y[0]) == (dry.stiffness_x[0], dry.stiffness_y[0])
    assert wet.psi[100] == pytest.approx(dry.psi[100] / 0.4)


@pytest.mark.parametrize("model", [model.name for model in MODELS if model.name != "spring3d"])
def test_camber_pushes_toward_the_lean(model):
    assert -0.1 * LOAD < tire(model).forces(LOAD, gamma=0.05).fy < -0.01 * LOAD
