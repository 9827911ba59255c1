import numpy as np
import pytest

from racer import InputError, InputWarning, Tire
from racer.formats.library import TIRE
from tests.support import elastic_tire, shared_file, worked_tire

MAGIC = ["pacejka89", "pacejka94", "mf52", "mf61"]
REAL = ["mf_185_80R14.tir", "MagicFormula61_Parameters.tir", "suv_Pac02Tire.tir"]


def rms_errors(source, other):
    """Compare in pure slip, on a grid that the fit has not seen."""
    load = source.nominal_load * np.array([[0.5], [0.83], [1.17], [1.5]])
    slip = np.linspace(-1, 1, 203)
    errors = []
    for force, kappa, alpha in (
        ("fx", 0.4 * slip, 0),
        ("fy", 0, 0.26 * slip),
        ("mz", 0, 0.26 * slip),
    ):
        wanted, found = (
            getattr(t.forces(load, kappa, alpha, 0, "none"), force) for t in (source, other)
        )
        errors.append(np.sqrt(np.mean((found - wanted) ** 2)) / abs(wanted).max())
    return np.array(errors)


@pytest.mark.parametrize("model", MAGIC)
@pytest.mark.parametrize("name", [*TIRE.bundled(), "mf_185_80R14.tir", "worked"])
def test_each_magic_formula_set_follows_its_source(name, model, tmp_path):
    path = shared_file(f"tir/{name}") if "." in name else name
    path = worked_tire(tmp_path) if name == "worked" else path
    source, other = Tire.load(path), Tire.load(path, model)
    errors = rms_errors(source, other)
    assert np.all(errors < [0.03, 0.03, 0.05])
    if other.derivation:
        assert list(other.derivation.errors.values()) == pytest.approx(errors, abs=0.006)


@pytest.mark.parametrize("model", ["spring3d", "brush"])
def test_the_physical_models_take_the_worked_stiffnesses_and_peaks(model, tmp_path):
    f = Tire.load(worked_tire(tmp_path), model).forces(4000)
    assert (f.stiffness_x, f.stiffness_y) == pytest.approx((128816.1, 60752.3), rel=0.005)
    assert (f.peak_x, f.peak_y) == pytest.approx((4235.2, 3690.4))


def peaks_and_stiffnesses(tire, loads):
    """Read them off the curves, as a rig would."""
    slips, found = np.linspace(-1, 1, 801), []
    for force, (kappa, alpha) in (("fx", (1, 0)), ("fy", (0, 0.8))):
        curves = getattr(
            tire.forces(loads[:, None], kappa * slips, alpha * slips, 0, "none"), force
        )
        near = 1e-4 * np.arange(-150, 151)
        start = getattr(tire.forces(loads[:, None], kappa * near, alpha * near, 0, "none"), force)
        found.append((np.ptp(curves, axis=1) / 2, abs(np.diff(start)).max(axis=1)))
    return np.array(found).swapaxes(0, 1)


@pytest.mark.filterwarnings("ignore::racer.InputWarning")
@pytest.mark.parametrize("model", [*MAGIC, "spring3d", "brush", "tmeasy", "fiala", "dugoff"])
@pytest.mark.parametrize("name", [*TIRE.bundled(), *REAL])
def test_a_change_of_model_keeps_both_peaks_and_both_stiffnesses_across_load(name, model):
    path = shared_file(f"tir/{name}") if "." in name else name
    source, other = Tire.load(path), Tire.load(path, model)
    loads = source.nominal_load * np.linspace(0.5, 1.5, 5)
    wanted, found = (peaks_and_stiffnesses(tire, loads) for tire in (source, other))
    # Dugoff only nears its peak, so a sweep reads a little less.
    assert found[0] == pytest.approx(wanted[0], rel=0.03 if model == "dugoff" else 0.02)
    assert found[1] == pytest.approx(wanted[1], rel=0.05)


def test_a_tire_with_no_aligning_moment_derives_to_one_with_none(tmp_path):
    tire = Tire.load(elastic_tire(tmp_path), "mf52", {"tire.model": "spring3d"})
    assert tire.derivation.source == "spring3d"
    assert not tire.forces(4000, 0, [0.02, 0.1]).mz.any()


def test_a_change_to_the_source_reaches_a_derived_set():
    usual, wet = (Tire.load("sport_205", "pacejka94", s) for s in ({}, {"tire.LMUY": 0.7}))
    assert wet.forces(3200).peak_y == pytest.approx(0.7 * usual.forces(3200).peak_y, rel=0.005)


def test_a_change_that_the_running_set_cannot_see_is_pointed_out():
    with pytest.warns(InputWarning, match="tire.LMUY has no effect"):
        Tire.load("sport_205", "pacejka89", {"tire.LMUY": 0.7})


def test_a_partial_table_adjusts_a_derived_set():
    tire = Tire.load("sport_205", "brush", {"tire.rows": 40})
    assert (tire.coefficients["rows"], tire.coefficients["kx"]) == (40, pytest.approx(26 * 3200))
    with pytest.raises(InputError, match=r"brush\.rows: must be from 6 to 80"):
        Tire.load("sport_205", "brush", {"tire.rows": 4000})


def test_a_derived_set_keeps_the_relaxation_lengths_of_its_source():
    derived = Tire.load(shared_file("tir/mf_185_80R14.tir"), "pacejka89")
    expected = 0.376 * 1.9021, 0.376 * 1.8473 * np.sin(2 * np.arctan(1 / 1.9465))
    assert derived.set.tire.relaxation_length == pytest.approx(expected)


@pytest.mark.parametrize("model", ["brush", "spring3d", "fiala", "dugoff"])
def test_one_coefficient_that_is_set_changes_the_derived_set(model):
    usual, changed = Tire.load("sport_205", model), Tire.load("sport_205", model, {"tire.mu": 0.9})
    assert changed.coefficients == usual.coefficients | {"mu": 0.9}
