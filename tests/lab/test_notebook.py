"""Results in Python: they pickle, print, show as tables, and plot."""

import copy
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from matplotlib.figure import Figure

import racer
from racer import Controls, Simulation
from racer.lab.plots.tire_fit import levels_of
from tests.docs.examples import provide_files
from tests.support import run_python

TURN = Controls(steer=0.1, throttle=0.4)
MARKUP = "<script>[bold]x"
MODEL = """
import math, racer

@racer.tire_model(mu=MU)
def mine(c, fz, kappa, alpha, gamma):
    slip = math.hypot(kappa, alpha)
    force = c.mu * fz * math.tanh(18 * slip) / slip
    return force * kappa, -force * alpha, 0.0
"""


def driven_on(sim):
    sim.step(TURN, 1500)
    return sim.state_hash()


def stopping(mass):
    return racer.run("braking", settings={"car.body.mass": mass})


@pytest.fixture(scope="module")
def pool():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        yield executor


@pytest.mark.parametrize("kind", ["plain", "bristles", "motors", "race", "own model"])
def test_a_simulation_goes_on_exactly_in_another_process(kind, pool, tmp_path):
    setup = {"bristles": {"tire_model": "brush"}, "motors": {"car": "formula_awd"}}.get(kind, {})
    if kind == "own model":
        for mu in (0.5, 0.9):  # so that its slot here is not the first free one
            (path := tmp_path / f"m{mu}.py").write_text(MODEL.replace("MU", str(mu)))
            racer.Tire.load("sport_205", f"{path}:mine")
        setup = {"tire_model": f"{path}:mine"}
    sim = Simulation(**setup)
    if kind == "race":
        racer.start_race(sim, 2, 1)
    sim.step(TURN, 6000 if kind == "race" else 1000)
    assert pool.submit(driven_on, sim).result() == driven_on(copy.deepcopy(sim)) == driven_on(sim)


def test_a_pool_returns_a_run_that_still_saves_and_verifies(pool, tmp_path):
    run = pool.submit(stopping, 1200).result()
    assert run.metrics == stopping(1200).metrics
    run.log.save(tmp_path / "stop.racer")
    assert racer.verify(tmp_path / "stop.racer", exact=True)["speed"][-1] < 0.1


def test_snapshots_fleets_and_tires_pickle(tmp_path):
    sim, fleet = Simulation(), racer.Fleet([{}, {"car": "gt"}], "flat")
    sim.record(tmp_path / "drive.racer")
    tire = racer.Tire.load("sport_205", "brush")
    saved, other, same, twin = pickle.loads(pickle.dumps((sim.snapshot(), fleet, tire, sim)))
    wanted = driven_on(twin)
    sim.stop_recording()
    assert len(racer.Log.load(tmp_path / "drive.racer").rows) == 1
    sim.restore(saved)
    assert driven_on(sim) == wanted
    fleet.step(TURN, 500), other.step(TURN, 500)
    assert other["yaw_rate"].tolist() == fleet["yaw_rate"].tolist()
    assert same.forces(3000, 0.1, 0.1) == tire.forces(3000, 0.1, 0.1)


def measured():
    t = np.arange(0, 6, 0.02)
    log = racer.run({"t": t, "steer": 0.06 * np.sin(2 * t)}, speed=20).log
    return {name: log[name] for name in ("t", "speed", "steer_angle", "yaw_rate")}


NAMED = {"settings": {"car.name": MARKUP}}
RESULTS = {
    "run": (lambda: racer.run("braking", **NAMED), "Stopping distance"),
    "comparison": (lambda: racer.compare("braking", b={"aids.abs": False}, **NAMED), "A is better"),
    "ranking": (lambda: racer.compare("braking", vary={"method": [0, 3, 8]}, **NAMED), "Ranking"),
    "overlay": (lambda: racer.compare(measured(), **NAMED), "RMS error"),
    "sweep": (lambda: racer.sweep("braking", {"speed": [9]}, jobs=1, **NAMED), "Stopping time"),
    "fit": (lambda: racer.fit(measured(), vary={"tire.LKY": "0.5:2"}), "95 % interval"),
    "tire fit": (lambda: racer.Tire.fit("sport_205", model="pacejka94").report, "Residuals"),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_pickles_and_shows_its_tables_with_names_as_text(kind):
    make, words = RESULTS[kind]
    result = pickle.loads(pickle.dumps(make()))
    text, page = repr(result), result._repr_html_()
    assert words in text and words in page and len(text) < 5000
    assert "<table>" in page and "<script>" not in page
    assert (MARKUP in text) == ("&lt;script&gt;[bold]x" in page) == ("fit" not in kind)


def test_plots_without_a_path_return_their_figures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tire = racer.Tire.load("sport_205")
    figures = [
        racer.run("braking").plot(),
        racer.sweep("braking", {"speed": [10, 20]}, jobs=1).plot(),
        tire.plot(others=[racer.Tire.load("sport_205", "brush")], loads=[3000], panels=["fy"]),
    ]
    assert all(isinstance(each, Figure) and each._repr_png_()[1:4] == b"PNG" for each in figures)
    alpha, force = figures[2].axes[0].lines[0].get_data()
    assert force == pytest.approx(tire.forces(3000, 0, np.radians(alpha)).fy)
    assert not [*tmp_path.iterdir()]


def test_a_log_is_a_data_frame_with_units():
    log = racer.run("braking").log
    frame = log.to_pandas()
    assert frame["speed"].tolist() == log["speed"].tolist() and frame.attrs["units"]["fz_fl"] == "N"
    assert "yaw_rate" in log._repr_html_()


def test_a_tire_is_fitted_filtered_and_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    provide_files("cornering.mat drive.mat")
    settings, where = {"tire.radius": 0.3}, "not abs(SA) > 11 and (P < 90 or P > 500)"
    tire = racer.Tire.fit("cornering.mat", "drive.mat", where=where, settings=settings)
    wanted = racer.Tire.load("sport_205").forces(3000, 0, 0.05).fy
    assert tire.forces(3000, 0, 0.05).fy == pytest.approx(wanted, rel=0.02)
    assert len(tire.report.samples) == 84 - 4
    tire.report.save("mine.tir")
    assert racer.Tire.load("mine.tir").forces(3000, 0, 0.05).fy == pytest.approx(wanted, rel=0.02)
    legend = tire.report.plot().axes[1].get_legend()
    assert [text.get_text() for text in legend.texts] == ["Fz 2000 N", "Fz 4000 N"]


def test_a_rigs_steps_are_told_apart_through_noise_and_the_moves_between_them():
    random, steps = np.random.default_rng(0), np.repeat([220, 440, 660, 1100, 1550], 1000)
    loads = np.append(steps + random.normal(0, 15, 5000), np.linspace(220, 1550, 60))
    assert levels_of(loads, 6, 33)[:5000].tolist() == np.repeat(range(5), 1000).tolist()
    assert not levels_of(random.normal(0, 0.001, 500), 4, 0.007).any()
    assert np.bincount(levels_of(np.linspace(500, 3000, 300), 6, 90)).tolist() == [100] * 3


def test_a_type_checker_sees_the_public_names(tmp_path):
    pytest.importorskip("mypy")
    names = "".join(f"reveal_type(racer.{name})\n" for name in racer.__all__)
    (script := tmp_path / "use.py").write_text(f"import racer\n{names}")
    said = run_python("-m", "mypy", "--follow-imports=silent", script, cwd=tmp_path).stdout
    assert said.count("Revealed type") == len(racer.__all__) and 'is "Any"' not in said
