"""No command replaces a user's file unasked, or drops what it has done when it is stopped."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import racer as library
from racer.sim.car_data import KernelCar
from tests.cli.test_stopping import files, press_ctrl_c_within
from tests.samples import SAMPLES, write_samples
from tests.support import ROOT


@pytest.mark.parametrize(
    "words",
    [
        "tire fit sport_205 --out car.toml",
        "tire fit sport_205 --out my.tir",
        "import line.csv --out track.toml",
        "model rig pushrod --out car.toml",
        "run braking --out line.csv",
        "sweep braking --vary speed=9 --jobs 1 --out cones.csv",
        "export drive.racer --out rig.csv",
        "tire eval sport_205 points.csv --out edges.csv",
    ],
)
def test_a_car_tire_or_track_is_replaced_only_by_force(racer, words):
    write_samples(Path())
    Path("points.csv").write_text("fz,alpha\n4000,0.1\n")
    racer("run", "braking", "--speed", 3, "--out", "drive.racer")
    before = files()
    assert "--force" in racer(*words.split(), status=2).err and files() == before
    racer(*words.split(), "--force")
    assert files()[words.split()[-1]] != before[words.split()[-1]]
    if not words.startswith("import"):
        racer(*words.split())  # it is now the command's own


def test_a_fitted_tire_that_was_then_edited_is_the_users(racer):
    words = "tire", "fit", "sport_205", "--out", "t.toml"
    racer(*words)
    Path("t.toml").write_text(Path("t.toml").read_text("utf-8").replace("0.205", "0.2"), "utf-8")
    assert "has been edited" in racer(*words, status=2).err


def test_a_models_run_leaves_an_unrelated_table_of_its_name(racer):
    Path("pushrod.yaml").write_bytes((ROOT / "cars/corners/pushrod.yaml").read_bytes())
    Path("pushrod.csv").write_text(SAMPLES["line.csv"], "utf-8")
    before = files()
    assert "--force" in racer("model", "run", "pushrod.yaml", status=2).err and files() == before


def after_calls(count):
    calls = iter(range(10**9))
    return lambda *arguments: next(calls) == count


@pytest.mark.parametrize("seconds", [500, 3600], ids=["in memory", "streamed"])
def test_ctrl_c_keeps_the_drive_so_far(racer, monkeypatch, seconds):
    Path("day.csv").write_text(f"t,throttle,steer\n0,0.3,0.1\n{seconds},0.3,0.1\n")
    long = after_calls(2)
    press_ctrl_c_within(monkeypatch, KernelCar, "advance", lambda _, __, n, *a: n > 4000 and long())
    assert "are in d.racer" in racer("run", "day.csv", "--out", "d.racer", status=130).err
    assert 1 < library.verify("d.racer", exact=True)["t"][-1] < 0.8 * seconds


def test_a_sweep_that_is_stopped_leaves_the_whole_table_of_the_last_one(racer, monkeypatch):
    words = "sweep", "braking", "--vary", "speed=5:20:12", "--jobs", 1, "--out", "t.csv"
    racer(*words)
    whole = Path("t.csv").read_bytes()
    press_ctrl_c_within(monkeypatch, library.Simulation, "run", after_calls(400))
    racer(*words, status=130)
    assert Path("t.csv").read_bytes() == whole


def test_a_failed_replay_fails_though_nobody_reads_its_output(racer):
    racer("run", "braking", "--speed", 5, "--out", "s.racer")
    reading, writing = os.pipe()
    os.close(reading)
    words = [sys.executable, "-m", "racer", "verify", "s.racer", "--car", "gt"]
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    assert subprocess.run(words, stdout=writing, env=environment, check=False).returncode == 1
    os.close(writing)


@pytest.mark.parametrize("how", ["reset", "restore"])
def test_a_run_whose_controller_starts_again_is_saved_as_a_drive_that_replays(tmp_path, how):
    sim = library.Simulation(track="flat")
    sim.reset(10)
    start, calls = sim.snapshot(), after_calls(50)

    def controller(sim):
        if calls():
            sim.reset(20) if how == "reset" else sim.restore(start)
        return library.Controls(steer=0.1)

    log = sim.run(controller, 1)
    log.save(tmp_path / "x.racer")
    replayed = library.verify(tmp_path / "x.racer", exact=True)
    assert replayed["speed"] == pytest.approx(log["speed"], rel=1e-6)
