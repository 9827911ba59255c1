"""Tables as a rig gives them: one-sided, with a warm-up, a loaded radius and a pressure."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from racer import Tire
from tests.tires.test_pressure_and_keys import MF61

SIZE = "--set", "tire.radius=0.308"


def rig_table(cold_rows=0):
    """Pure slip both ways, but combined slip at positive slip angles only."""
    tire, sweep, blocks = Tire.load("sport_205"), np.linspace(-1, 1, 81), []
    for fz in (3200, 3200, 1600, 4800, 3200):
        for kappa, alpha in [(0, 0.2 * sweep), *((0.25 * sweep, a) for a in (0, 0.05, 0.1))]:
            f = tire.forces(fz, kappa, alpha, 0, "native")
            columns = {"fz": fz, "kappa": kappa, "alpha": alpha, "gamma": 0}
            blocks.append(pd.DataFrame(columns | {"fx": f.fx, "fy": f.fy}))
    table = pd.concat(blocks, ignore_index=True)
    cold = pd.concat([blocks[0].assign(fy=0.85 * blocks[0]["fy"])] * 9)[:cold_rows]
    return pd.concat([cold, table], ignore_index=True)


def test_combined_slip_on_one_side_gives_a_symmetric_tire_and_marks_what_is_assumed(racer):
    rig_table().to_csv("rig.csv", index=False)
    found = racer("tire", "fit", "rig.csv", *SIZE, "--out", "t.tir", "--json").json
    assert "RBY3" in found["undetermined"] and "vertical_stiffness" in found["assumed"]
    fitted, true = (
        Tire.load(name).forces(3200, 0.1, [0.05, -0.05], 0, "native").fy
        for name in ("t.tir", "sport_205")
    )
    assert fitted == pytest.approx(true, rel=0.03)
    (line,) = (n for n in Path("t.tir").read_text("utf-8").splitlines() if "VERTICAL_STIFF" in n)
    assert "assumed" in line


def test_the_loaded_radius_gives_the_size_and_the_vertical_stiffness(racer):
    table = rig_table()
    table.assign(**{"RL [cm]": 100 * (0.26 - table["fz"] / 110e3)}).to_csv("rig.csv", index=False)
    found = racer("tire", "fit", "rig.csv", "--out", "t.toml", "--json").json
    tire = Tire.load("t.toml").description
    assert (tire.radius, tire.vertical_stiffness) == pytest.approx((0.26, 110e3), rel=0.002)
    assert not {"radius", "vertical_stiffness"} & found["assumed"].keys()


def test_a_warm_up_is_left_out(racer):
    rig_table(cold_rows=648).to_csv("rig.csv", index=False)
    result = racer("tire", "fit", "rig.csv", *SIZE, "--out", "t.toml")
    fitted, true = (Tire.load(name).forces(3200).peak_y for name in ("t.toml", "sport_205"))
    assert "warm-up" in result.err and fitted == pytest.approx(true, rel=0.01)


def test_a_pressure_column_is_in_pascals_unless_it_says_otherwise(racer):
    rig_table().assign(pressure=260).to_csv("rig.csv", index=False)
    assert "kPa" in racer("tire", "fit", "rig.csv", "--tire-model", "mf61", *SIZE, status=2).err
    Path("my.tir").write_text(MF61, "utf-8")
    Path("p.csv").write_text("fz,alpha,pressure [bar]\n4000,0.5,2.5\n4000,0.5,2\n")
    usual, low = racer("tire", "eval", "my.tir", "p.csv", "--json").json["fy"]
    assert low / usual == pytest.approx(1 + 0.3 * 0.2, rel=0.01)
