import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from racer import Tire
from racer.physics.registry import MODELS
from tests.support import worked_tire

LOADS = [1600, 3200, 4800]
SIZE = "--set", "tire.radius=0.308"


def test_eval_adds_forces_to_the_points(racer, tmp_path):
    Path("p.csv").write_text("alpha [deg];FZ;gamma;kappa\n4;4000;0;-0,05\n")
    result = racer("tire", "eval", worked_tire(tmp_path), "p.csv")
    (row,) = pd.read_csv(io.StringIO(result.out)).to_dict("records")
    assert list(row) == ["fz", "kappa", "alpha", "gamma", "fx", "fy", "mz", "psi_x", "psi_y", "psi"]
    assert [row["fx"], row["fy"], row["mz"], row["psi"]] == pytest.approx(
        [-2504.20, -3000.84, 17.10, 0.669], abs=0.01
    )
    assert "method 8 is used" in result.err
    other = racer("tire", "eval", "worked.toml", "p.csv", "--method", 3, "--json")
    assert other.json["fx"] == pytest.approx([-3089.88], abs=0.01) and not other.err


def test_eval_refuses_degrees_passed_as_radians(racer):
    Path("p.csv").write_text("fz,kappa,alpha,gamma\n4000,0,1,0\n4000,0,4,0\n")
    assert "line 3: alpha is past" in racer("tire", "eval", "sport_205", "p.csv", status=2).err


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
def test_plot_draws_several_models_and_methods(racer, suffix, start):
    choices = "--tire-model", "mf52,spring3d", "--method", "3,8", "--set", "tire.name=$x^ <b>"
    racer(
        "tire",
        "plot",
        "sport_205",
        *choices,
        "--out",
        f"t.{suffix}",
        *["--panels=fy"] * (suffix != "svg"),
    )
    content = Path(f"t.{suffix}").read_bytes()
    assert content.startswith(start)
    if suffix == "svg":
        for label in (
            "spring3d (derived), method 3 slip_vector",
            "Combined-slip envelope",
            "$x^ &lt;b&gt;",
        ):
            assert label.encode() in content


def rig_sweep(tire, kappa, alpha_deg, gamma_deg, seed=0, pressures=(0,)):
    """Return noisy samples as a rig writes them: SAE axes, degrees, kPa and km/h."""
    grids = np.meshgrid(LOADS, kappa, alpha_deg, gamma_deg, pressures)
    fz, kappa, alpha, gamma, pressure = (grid.ravel() for grid in grids)
    noise = np.random.default_rng(seed).standard_normal((3, len(fz))) * [[50], [50], [2]]
    f = tire.forces(fz, kappa, np.radians(alpha), np.radians(gamma), pressure=1000 * pressure)
    return {
        "V": 40 + 0 * fz, "SA": -alpha, "IA": gamma, "SL": kappa, "SR": kappa + 0.03,
        "P": pressure if pressure.any() else 83 + 0 * fz,
        "FZ": -fz, "FX": f.fx + noise[0], "FY": -f.fy + noise[1], "MZ": -f.mz + noise[2],
    }  # fmt: skip


@pytest.fixture
def known(racer):
    tire = Tire.load("sport_205")
    savemat("cornering.mat", rig_sweep(tire, [0], np.linspace(-14, 14, 141), [0, 3]))
    pd.DataFrame(rig_sweep(tire, np.linspace(-0.3, 0.3, 301), [0, 3, 6], [0], 1)).to_csv(
        "drive.csv", index=False
    )
    return tire


def assert_recovered(known, path, axes="xy"):
    wanted, found = (tire.forces(LOADS) for tire in (known, Tire.load(path)))
    for name in (f"{trait}_{axis}" for trait in ("peak", "stiffness") for axis in axes):
        assert getattr(found, name)[1:] == pytest.approx(getattr(wanted, name)[1:], rel=0.02)


@pytest.mark.parametrize("model", ["pacejka89", "pacejka94", "mf52", "mf61"])
def test_a_fit_to_noisy_rig_data_recovers_the_tire(racer, known, model):
    out = "fit.tir" if model.startswith("mf") else "fit.toml"
    report = racer(
        "tire",
        "fit",
        "cornering.mat",
        "drive.csv",
        "--tire-model",
        model,
        "--out",
        out,
        *SIZE,
        "--json",
    ).json
    assert_recovered(known, out)
    residuals = {(row["force"], row["slip"]): row["rms"] for row in report["residuals"]}
    assert residuals["fx", "pure"] == pytest.approx(50, rel=0.1) == residuals["fy", "pure"]
    points = 3200, -0.08, np.radians(4), np.radians(2)
    if model.startswith("mf"):
        assert Tire.load(out).forces(*points).fy == pytest.approx(
            known.forces(*points).fy, rel=0.02
        )
        assert "PDX3" in report["undetermined"]  # no sweep of κ had camber
        assert not {"PDX1", "PDY1", "PDY2", "PKY1", "RBY1", "QDZ1"} & set(report["undetermined"])


def test_cornering_alone_names_what_it_cannot_determine_and_still_drives(racer, known):
    flags = "--where", "IA == 0", "--where", "abs(FZ + 3200) < 100", "--plot", "fit.svg"
    result = racer("tire", "fit", "cornering.mat", *flags, "--out", "fit.toml")
    undetermined = result.out.partition("cannot determine")[2].split()
    assert {"PDX1", "PKX1", "RBX1", "PDY2", "PDY3", "PHY3"} <= set(undetermined)
    assert "PDY1" not in undetermined and "radius is taken as" in result.err
    assert "Residuals: RMS" in Path("fit.svg").read_text("utf-8")
    Path("in.csv").write_text("t,throttle,steer\n0,1,0.02\n5,1,0.02\n")
    assert racer("run", "in.csv", "--tire", "fit.toml", "--json").json["metrics"]["top_speed"] > 15


def test_columns_units_and_axes_can_be_mapped(racer, known):
    sweep = rig_sweep(known, [0], np.linspace(-14, 14, 201), [0])
    own = {"Load": -sweep["FZ"] / 1000, "Slip angle": -sweep["SA"], "Side": sweep["FY"]}
    pd.DataFrame(own).to_csv("own.csv", sep=";", decimal=",", index=False)
    mapping = [
        "own.csv",
        "--column=fz=Load",
        "--column=alpha=Slip angle",
        "--column=fy=Side",
        "--unit=fz=kN",
    ]
    assert "--unit alpha=deg" in racer("tire", "fit", *mapping, status=2).err
    assert "Give other --axes" in racer("tire", "fit", *mapping, "--unit=alpha=deg", status=2).err
    racer("tire", "fit", *mapping, "--unit=alpha=deg", "--axes=adapted_sae", "--out", "fit.tir")
    assert_recovered(known, "fit.tir", "y")


def test_a_rigs_text_file_in_us_units_with_dropouts(racer, known):
    sweep = pd.DataFrame(rig_sweep(known, [0], np.linspace(-14, 14, 201), [0]))
    units = {"V": "mph", "SA": "deg", "IA": "deg", "SL": "none", "SR": "none", "P": "psi"}
    units |= {"FZ": "lb", "FX": "lb", "FY": "lb", "MZ": "ft-lb"}
    sweep /= [1.609344, 1, 1, 1, 1, 6.894757, 4.448222, 4.448222, 4.448222, 1.355818]
    sweep.loc[7, "FZ"] = sweep.loc[300:310, "FY"] = sweep["FX"] = np.nan
    top = "Run 12: cornering, 8 in rim\n", "\t".join(units), "\t".join(units.values()), ""
    Path("run.dat").write_text("\n".join(top) + sweep.to_csv(sep="\t", header=False, index=False))
    result = racer("tire", "fit", "run.dat", "--out", "fit.tir", *SIZE)
    assert "fz in 1, fx in 603, fy in 11 of the rows" in result.err
    assert_recovered(known, "fit.tir", "y")
    assert "a good file of measurements" in racer("check", "run.dat", "drive.csv").out


def test_scattered_combined_slip_is_enough(racer, known):
    rng = np.random.default_rng(0)
    points = {
        "fz": rng.uniform(1500, 5000, 2000),
        "kappa": rng.normal(0, 0.1, 2000),
        "alpha": rng.normal(0, 0.1, 2000),
    }
    points = pd.DataFrame(points).query("abs(kappa) > 0.005 and abs(alpha) > 0.005")
    f = known.forces(points.fz, points.kappa, points.alpha)
    points.assign(gamma=0, fx=f.fx + rng.normal(0, 30, len(points)), fy=f.fy).to_csv(
        "all.csv", index=False
    )
    racer("tire", "fit", "all.csv", "--out", "fit.toml")
    assert_recovered(known, "fit.toml")


def test_mf61_learns_the_effect_of_pressure_and_reads_a_mat_files_units(racer):
    truth = Tire.load(
        "sport_205", "mf61", {"tire.mf61": {"NOMPRES": 83e3, "PPY1": 0.6, "PPY3": -0.25}}
    )
    sweep = rig_sweep(truth, [0], np.linspace(-14, 14, 99), [0], pressures=(66, 83, 100))
    sweep |= {
        "P": sweep["P"] / 6.894757,
        "channel": {"name": np.array(["P", "FZ"], object), "units": np.array(["psi", "N"], object)},
    }
    savemat("p.mat", sweep)
    racer("tire", "fit", "p.mat", "--tire-model", "mf61", "--out", "fit.tir")
    wanted, found = (t.forces(3200, pressure=[66e3, 100e3]) for t in (truth, Tire.load("fit.tir")))
    assert found.peak_y == pytest.approx(wanted.peak_y, rel=0.01)
    assert found.stiffness_y == pytest.approx(wanted.stiffness_y, rel=0.02)
    assert "pressure varies" in racer("tire", "fit", "p.mat").err


def test_bad_measurements_are_refused(racer, known):
    pd.read_csv("drive.csv").drop(columns="SL").to_csv("sr.csv", index=False)
    pd.read_csv("drive.csv").eval("SL = 100 * SL").to_csv("percent.csv", index=False)
    Path("cut.mat").write_bytes(Path("cornering.mat").read_bytes()[:300])
    for words, complaint in (
        (["sr.csv"], "has SR but no SL"),
        (["percent.csv"], "--unit kappa=%"),
        (["cut.mat"], "cannot be read as a MAT-file"),
        (["drive.csv", "--axes", "iso"], "loads pull on the tire"),
        (["drive.csv", "--where", "V > 100"], "no row"),
        (["drive.csv", "--where", "TEMP > 1"], "no column 'TEMP'"),
        (["drive.csv", "--where", "abs(SL) + abs(SA) < 0.003"], "too few rows"),
        (["drive.csv", "--column", "load=FZ"], "no quantity 'load'"),
        (["drive.csv", "sport_205"], "either one tire"),
    ):
        assert complaint in racer("tire", "fit", *words, status=2).err


@pytest.mark.parametrize("model", [model.name for model in MODELS])
def test_a_tire_is_written_out_in_any_model(racer, tmp_path, model):
    racer("tire", "fit", worked_tire(tmp_path), "--tire-model", model, "--out", "new.toml")
    written = Tire.load("new.toml")
    assert (written.model, written.derivation) == (model, None)
    assert written.forces(4000).stiffness_y == pytest.approx(60752, rel=0.03)
