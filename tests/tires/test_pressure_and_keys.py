"""Every key of a tire is obeyed or named, on one axle or both."""

import numpy as np
import pytest

import racer
from racer import InputError, InputWarning, Tire
from tests.formats.test_tir import SMALL, load

MF61 = SMALL.replace("FITTYP = 6", "FITTYP = 61") + (
    "NOMPRES = 250000\nINFLPRES = 250000\nPPY3 = -0.3\nPFZ1 = 0.8\nQSY7 = 0.9\nQSY8 = -0.4\n"
)


def car_on(folder, text, **settings):
    (folder / "my.tir").write_text(text, "utf-8")
    return racer.Simulation(track="flat", tire=folder / "my.tir", settings=settings)


@pytest.mark.parametrize("pressure", [220, 2.2, 32])
def test_a_pressure_that_is_not_in_pascals_is_refused(tmp_path, pressure):
    with pytest.raises(InputError, match="Give it in Pa"):
        car_on(tmp_path, MF61, **{"tire.INFLPRES": pressure})
    with pytest.raises(InputError, match="Give it in Pa"):
        load(tmp_path, MF61.replace("INFLPRES = 250000", f"INFLPRES = {pressure}"))
    with pytest.raises(InputError, match="Give it in Pa"):
        load(tmp_path, MF61).forces(4000, pressure=pressure)


def test_a_lower_pressure_is_softer_and_harder_to_roll(tmp_path):
    def squash_and_rolling(pressure):
        sim = car_on(tmp_path, MF61, **{"tire.INFLPRES": pressure, "environment.air_density": 0})
        squash = sim.contact_patch("fl").deformation[:, 2].max()
        sim.reset(20)
        return squash, -sim.run(racer.Controls(gear=0), 2)["ax"][-1]

    usual, low = squash_and_rolling(250_000), squash_and_rolling(200_000)
    assert np.divide(low, usual) == pytest.approx([1 / (1 - 0.8 * 0.2), 0.8**-0.4], rel=0.02)


def test_force_goes_on_past_fzmax_and_only_max_load_caps_it(tmp_path):
    tire = load(tmp_path, SMALL + "FZMAX = 2000\n")
    assert tire.forces(4000).peak_y == pytest.approx(3600)
    with pytest.warns(InputWarning, match="FZMAX"):
        car_on(tmp_path, SMALL + "FZMAX = 2000\n")
    capped = Tire.load(tmp_path / "my.tir", settings={"tire.max_load": 2000})
    assert capped.forces(4000).peak_y == pytest.approx(1800)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("LMUV = 0.5", "no use for LMUV"),
        ("LKYG = 0.5", "LKYG"),
        ("LMYU = 0.8", r"LMYU \(did you mean LMUY"),
        ("INFLPRES = 200000", "INFLPRES .*no effect"),
        ("USE_MODE = 3", "uncombined slip"),
    ],
)
def test_a_key_without_effect_is_named(tmp_path, line, named):
    with pytest.warns(InputWarning, match=named):
        load(tmp_path, f"{SMALL}{line}\n")


def test_a_negative_use_mode_mirrors_and_lcz_scales(tmp_path):
    tire = load(tmp_path, SMALL + "USE_MODE = -4\nLCZ = 0.5\n").description
    assert (tire.side, tire.vertical_rate) == ("left", 1e5)


def test_a_file_without_rolling_resistance_gets_a_typical_one_and_says_so(tmp_path):
    with pytest.warns(InputWarning, match="typical 0.012"):
        assert load(tmp_path, SMALL.replace("QSY1 = 0.01", "")).description.rolling_resistance
    assert not load(tmp_path, SMALL + "LMY = 0").description.rolling_resistance


@pytest.mark.parametrize("tire", [None, "sport_205"])
def test_a_key_reaches_one_axle_and_stays_there_in_a_recording(tmp_path, tire):
    settings = {"tire.front.LMUY": 0.5, "tire.LMUY": 0.8}
    usual, changed = (racer.Simulation(track="flat", tire=tire, settings=s) for s in ({}, settings))
    ratios = [changed[f"peak_fy_{w}"] / usual[f"peak_fy_{w}"] for w in ("fl", "fr", "rl", "rr")]
    assert ratios == pytest.approx([0.5, 0.5, 0.8, 0.8], rel=0.001)
    changed.reset(20)
    changed.run(racer.Controls(steer=0.3), 1).save(tmp_path / "drive.racer")
    racer.verify(tmp_path / "drive.racer", exact=True)
    racer.verify(tmp_path / "drive.racer", settings={"aids.abs": False})


def test_a_tire_by_itself_has_no_axle():
    with pytest.raises(InputError, match="has no axle"):
        Tire.load("sport_205", settings={"tire.front.LMUY": 0.5})
