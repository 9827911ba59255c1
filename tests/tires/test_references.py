"""Real tires against tables from other programs: MFeval, and Racer's own Pacejka routine."""

import re

import numpy as np
import pandas as pd
import pytest

from racer import Tire
from tests.support import shared_file, write_toml

pytestmark = pytest.mark.filterwarnings("ignore:.*(no rolling resistance|has no use for)")
TIRES = [
    "335_65R22_5_G275MSA_60psi", "CityBus_Pac02Tire", "MagicFormula52_Parameters",
    "MagicFormula61_Parameters", "PacejkaBook_Defaults", "Sedan_Pac02Tire", "mf_185_80R14",
    "mf_185_80R14_mm_deg", "pa_sim_tireparameters", "suv_Pac02Tire",
]  # fmt: skip


def assert_near(found, expected, share_of_peak):
    assert abs(found - expected).max() <= share_of_peak * abs(expected).max()


@pytest.mark.parametrize("name", TIRES)
def test_tir_files_match_mfeval(name):
    table = pd.read_csv(shared_file(f"tir-reference/{name.removesuffix('_mm_deg')}.csv"))
    tire = Tire.load(shared_file(f"tir/{name}.tir"))
    f = tire.forces(table.fz, table.kappa, table.alpha, table.gamma, raw=True)
    assert_near(f.fx, table.fx, 0.0005)
    assert_near(f.fy, table.fy, 0.0005)
    assert_near(f.mz, table.mz, 0.005)


@pytest.mark.parametrize("car", ["Alfa_Romeo_GT_Junior", "Bugatti_Veyron"])
def test_pacejka_89_matches_racer(car, tmp_path):
    text = shared_file(f"racer/{car}/car.ini").read_text("latin-1")
    block = re.search(r"^pacejka\s*\{(.*?)^\}", text, re.MULTILINE | re.DOTALL)[1]
    pairs = re.findall(r"^\s*([abc]\d+)=([-+.\deE]+)", block, re.MULTILINE)
    coefficients = {name: float(value) for name, value in reversed(pairs)}  # the first one wins
    path = write_toml(
        tmp_path / "t.toml", {"radius": 0.3, "nominal_load": 4000, "pacejka89": coefficients}
    )
    table = pd.read_csv(shared_file(f"racer/{car}/pacejka89_reference.csv"))
    angles = np.radians([table.alpha_deg, table.gamma_deg])
    f = Tire.load(path).forces(table.fz, table.kappa, *angles, method="none", raw=True)
    assert_near(f.fx, table.fx0, 0.0005)
    assert_near(f.fy, -table.fy0, 0.0005)
    assert_near(f.mz, -table.mz0, 0.005)


def test_a_file_without_weighting_functions_falls_back_to_method_8():
    tire = Tire.load(shared_file("tir/Sedan_Pac02Tire.tir"))
    assert tire.forces(4000, -0.2, 0.1).fy == tire.forces(4000, -0.2, 0.1, method=8).fy
    assert tire.forces(4000, -0.2, 0.1, raw=True).fy == tire.forces(4000, 0, 0.1, raw=True).fy


def test_inflation_pressure_scales_magic_formula_61_as_published():
    path = shared_file("tir/MagicFormula61_Parameters.tir")
    nominal, c, p = Tire.load(path), Tire.load(path).coefficients, 0.2
    usual, high = (
        nominal.forces(6752),
        Tire.load(path, settings={"tire.INFLPRES": 312000}).forces(6752),
    )
    assert high.peak_x / usual.peak_x == pytest.approx(1 + c["PPX3"] * p + c["PPX4"] * p * p)
    assert high.peak_y / usual.peak_y == pytest.approx(1 + c["PPY3"] * p + c["PPY4"] * p * p)
    assert high.stiffness_x / usual.stiffness_x == pytest.approx(
        1 + c["PPX1"] * p + c["PPX2"] * p * p
    )
    knee = np.sin(c["PKY4"] * np.arctan(1 / (c["PKY2"] * (1 + c["PPY2"] * p))))
    assert high.stiffness_y == pytest.approx(-c["PKY1"] * 6752 * (1 + c["PPY1"] * p) * knee)
    assert nominal.forces(6752, pressure=312000).peak_y == high.peak_y


def loaded(folder, model, coefficients, **keys):
    return Tire.load(write_toml(folder / "t.toml", {"radius": 0.3, **keys, model: coefficients}))


def test_tmeasy_matches_chrono(tmp_path):
    van = {
        "kx": (34910.7021, 73974.3082), "fxm": (2145.5102, 4140.6407),
        "fxs": (1522.8229, 2922.8487), "sxm": (0.13913, 0.13913), "sxs": (0.66667, 0.66667),
        "ky": (30366.8749, 48833.5824), "fym": (1901.7234, 3471.9636),
        "fys": (1583.8391, 2938.7727), "sym": (0.14852, 0.18504), "sys": (0.96524, 1.0714),
        "trail": (0.178, 0.19), "sy0": (0.16337, 0.20355), "sye": (0.96524, 1.0714),
    }  # fmt: skip
    coefficients = {f"{name}_{n + 1}": pair[n] for name, pair in van.items() for n in (0, 1)}
    tire = loaded(tmp_path, "tmeasy", coefficients, nominal_load=1900, half_length=0.07)
    table = pd.read_csv(shared_file("references/tmeasy_chrono.csv"))
    kappa = table.sx / (1 - table.sx)
    f = tire.forces(table.fz, kappa, np.arctan(-table.sy * (1 + kappa)), raw=True)
    assert_near(f.fx, table.fx, 0.001)
    assert_near(f.fy, table.fy, 0.001)
    assert_near(f.mz / (0.14 * np.sqrt(table.fz / 1900)), table.mz_per_patch_length, 0.001)


def test_fiala_matches_chrono(tmp_path):
    generic = {"kx": 1e6, "ky": 45836.6236, "mu": 1, "mu_drop": 0.1, "kx_fade": 1, "ky_fade": 1}
    tire = loaded(tmp_path, "fiala", generic, nominal_load=4000, width=0.235)
    table = pd.read_csv(shared_file("references/fiala_chrono.csv"))
    f = tire.forces(table.fz, table.kappa, table.alpha, raw=True)
    for name in ("fx", "fy", "mz"):
        assert_near(getattr(f, name), table[name], 0.001)
