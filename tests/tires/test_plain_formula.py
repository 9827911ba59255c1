"""The kernels against an independent Magic Formula, which needs nothing from outside."""

import numpy as np
import pandas as pd
import pytest

from racer import Tire
from racer.physics.registry import MODELS_BY_NAME
from racer.physics.tire.fit_plan import Traits
from tests.support import shared_file
from tests.tires import plain_formula
from tests.tires.test_references import TIRES, assert_near


@pytest.mark.parametrize("name", [name for name in TIRES if not name.endswith("_mm_deg")])
def test_the_plain_formula_matches_mfeval(name):
    table = pd.read_csv(shared_file(f"tir-reference/{name}.csv"))
    c = plain_formula.read(shared_file(f"tir/{name}.tir").read_text("latin-1"))
    points = table[["fz", "kappa", "alpha", "gamma"]].to_numpy()
    fx, fy, mz = np.transpose([plain_formula.forces(c, *point) for point in points])
    assert_near(fx, table.fx, 0.0005)
    assert_near(fy, table.fy, 0.0005)
    assert_near(mz, table.mz, 0.005)


def invented_tir(model, rng):
    """Return a file in which every coefficient of Fx, Fy and Mz has an effect."""
    known = MODELS_BY_NAME[model]
    values = {name: rng.uniform(0.85, 1.15) for name, usual in known.defaults.items() if usual == 1}
    for stage in known.fit_plan(Traits(4000, 0.31, 1.2, 1.05, -0.1, 90e3, 65e3, 0.03)):
        for name, (start, spread, least, most) in stage.guesses.items():
            values[name] = np.clip(start + 0.3 * spread * rng.uniform(-1, 1), least, most)
    values |= {"FITTYP": 6, "FNOMIN": 4000, "UNLOADED_RADIUS": 0.31, "QSY1": 0.01, "QBZ10": 0.2}
    if model == "mf61":
        values |= {"FITTYP": 61, "NOMPRES": 220e3, "INFLPRES": 250e3, "RBX3": 90, "RBY4": 70}
    return "".join(f"{name} = {value:.9g}\n" for name, value in values.items())


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("model", ["mf52", "mf61"])
def test_the_kernels_match_the_plain_formula(tmp_path, model, seed):
    rng = np.random.default_rng(seed)
    (tmp_path / "invented.tir").write_text(text := invented_tir(model, rng))
    points = rng.uniform((1200, -0.8, -0.3, -0.08), (6400, 0.8, 0.3, 0.08), (300, 4))
    points[:60, 1] = points[60:120, 2] = 0
    found = Tire.load(tmp_path / "invented.tir").forces(*points.T, raw=True)
    c = plain_formula.read(text)
    expected = np.transpose([plain_formula.forces(c, *point) for point in points])
    for force, wanted in zip((found.fx, found.fy, found.mz), expected, strict=True):
        assert_near(force, wanted, 1e-6)
