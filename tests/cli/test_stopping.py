"""Ctrl-C ends each command, and no way of ending leaves a file half written or an input lost."""

import os
import signal
import sys
from pathlib import Path

import pytest

from racer import Log
from racer.sim.car_data import KernelCar
from racer.tires.rig import Rig
from tests.samples import SAMPLES

ENDLESS = "day.csv --track flat --tire-model brush --set telemetry.rate=0.01"


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def press_ctrl_c_within(monkeypatch, owner, name, when=lambda *arguments: True):
    work = getattr(owner, name)

    def interrupted(*arguments, **more):
        if when(*arguments):
            signal.raise_signal(signal.SIGINT)
        return work(*arguments, **more)

    monkeypatch.setattr(owner, name, interrupted)


def in_a_long_stretch(car, controls, steps, *rest):
    assert steps <= 100_000, "the kernel cannot be interrupted, so it must return often"
    return steps > 4000


@pytest.mark.parametrize(
    ("words", "out"),
    [
        (f"run {ENDLESS} --out", "old.csv"),
        (f"compare {ENDLESS} -b method=3 --out", "old.html"),
        (f"sweep {ENDLESS} --vary speed=1,2 --jobs 1 --out", "old.csv"),
        ("verify --update", "drive.racer"),
        ("tire fit rig.csv --force --out", "old.tir"),
        ("tire plot sport_205 --out", "old.png"),
    ],
    ids=lambda words: words[:9],
)
def test_ctrl_c_in_the_work_leaves_the_old_file(racer, monkeypatch, words, out):
    Path("day.csv").write_text("t,throttle,steer\n0,0.3,0.1\n86000,0.3,0.1\n")
    Path("rig.csv").write_text(SAMPLES["rig.csv"], "utf-8")
    Path(out).write_text("precious")
    if out.endswith(".racer"):
        racer("run", "day.csv", "--track", "flat", "--duration", 20, "--out", out)
    before = files()
    if words.startswith("tire"):
        press_ctrl_c_within(monkeypatch, Rig, "measure")
    else:
        press_ctrl_c_within(monkeypatch, KernelCar, "advance", in_a_long_stretch)
    result = racer(*words.split(), out, status=130)
    assert result.err.endswith("racer: stopped\n") and files().items() >= before.items()


@pytest.mark.parametrize(
    "words",
    [
        "export drive.racer --out old.csv",
        "export drive.racer --out old.parquet",
        "import line.csv --force --out old.toml",
        "aero --plot old.svg",
    ],
)
def test_ctrl_c_in_the_writing_leaves_the_old_file(racer, monkeypatch, words):
    def interrupted(draft, target):
        assert draft.stat().st_size
        raise KeyboardInterrupt

    Path("line.csv").write_text(SAMPLES["line.csv"], "utf-8")
    Path(words.split()[-1]).write_text("precious")
    racer("run", "braking", "--speed", 2, "--out", "drive.racer")
    before = files()
    monkeypatch.setattr(Path, "replace", interrupted)
    racer(*words.split(), status=130)
    assert files() == before


def test_an_output_that_another_program_holds_is_refused_before_the_work(racer, monkeypatch):
    def as_on_windows(path, mode="r", *arguments, **more):
        if path.name == "open.csv" and mode != "rb":
            raise PermissionError(13, "Permission denied")
        return really_open(path, mode, *arguments, **more)

    Path("open.csv").write_text("precious")
    really_open = Path.open
    monkeypatch.setattr(Path, "open", as_on_windows)
    monkeypatch.setattr(KernelCar, "advance", None)
    assert "open in another program" in racer("run", "lap", "--out", "open.csv", status=2).err


def test_a_run_never_writes_over_its_track(racer):
    Path("line.csv").write_text(SAMPLES["line.csv"], "utf-8")
    Path("racer.toml").write_text('race.track = "line.csv"')
    before = files()
    for flags in ([], ["--track", "line.csv"]):
        assert "also an input" in racer("run", "lap", *flags, "--out", "line.csv", status=2).err
    assert files() == before


NOT_UNICODE = pytest.param(
    os.fsdecode(b"caf\xe9") if sys.platform == "linux" else "",
    marks=pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names"),
    id="latin-1",
)


@pytest.mark.parametrize("name", ["été à Köln [2] 轮胎", NOT_UNICODE])
def test_any_name_will_do_for_a_file(racer, name):
    Path(f"{name}.csv").write_text(SAMPLES["line.csv"], "utf-8")
    Path(f"{name}.tir").write_text(SAMPLES["my.tir"], "utf-8")
    racer("import", f"{name}.csv", "--out", f"{name}.toml")
    setup = "braking", "--duration", 9, "--tire", f"{name}.tir", "--track", f"{name}.toml"
    outputs = "--out", f"{name}.racer", "--plot", f"{name}.svg"
    result = racer("run", *setup, "--speed", 3, *outputs, "--json")
    assert result.out.isascii() and result.json["setup"]["tire"][:3] == name[:3]
    racer("verify", f"{name}.racer", "--exact", "--tire", f"{name}.tir")
    racer("export", f"{name}.racer", "--out", f"{name} 2.csv")
    racer("compare", f"{name}.racer", "-b", f"tire={name}.tir", "--out", f"{name}.html")
    racer("sweep", *setup, "--vary", "speed=3", "--out", f"{name}.parquet")
    assert len(Log.load(f"{name}.racer").rows) > 10
