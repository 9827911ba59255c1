"""Starts and steps beside release 0.1. Run, in a clone: python -m tests.benchmarks.release"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.turns import machine
from tests.support import ROOT

RELEASE = "e423747"
ROUNDS = 7
_FRAME = "--frames 1 --view plan"
# For each line that it is sent, it prints the best CPU time [µs] of a step in that setup.
_STEPPER = """
import functools, sys, time, numpy as np, racer

@functools.cache
def rolling(track, model):
    sim = racer.Simulation(track=track, tire_model=model)
    sim.reset(speed=25.0 if track == "flat" else 8.0)
    return sim, sim.snapshot()

t = np.linspace(0, 10, 1001)
for line in sys.stdin:
    (sim, start), best = rolling(*line.split()), 1.0
    controls = {"t": t, "steer": 0.035 * np.sin(np.pi * t), "throttle": 0.3}
    for _ in range(10):
        sim.restore(start)
        before = time.process_time()
        sim.run(controls, rate=0.1)
        best = min(best, (time.process_time() - before) / sim.steps)
    print(1e6 * best, flush=True)
"""


class Tree:
    def __init__(self, folder):
        self.folder = folder
        self.environment = os.environ | {
            "PYTHONPATH": str(folder),
            "RACER_HOME": str(folder / "home"),
            "PYTHONDONTWRITEBYTECODE": "",
            "SDL_VIDEODRIVER": "dummy",
            "SDL_AUDIODRIVER": "dummy",
        }

    def seconds(self, words, cold=False):
        if cold:
            shutil.rmtree(self.folder / "home", ignore_errors=True)
        command, before = [sys.executable, "-m", "racer", *words.split()], time.perf_counter()
        subprocess.run(
            command, cwd=self.folder, env=self.environment, check=True, capture_output=True
        )
        return time.perf_counter() - before

    def stepper(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-c", _STEPPER]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes)


def microseconds(stepper, setup):
    print(setup, file=stepper.stdin, flush=True)
    return float(stepper.stdout.readline())


def show(name, today, released, unit="s"):
    print(f"{name:44}{today:8.2f}{released:10.2f} {unit:3}{today / released:8.2f}", flush=True)


def best_in_turns(*trials):
    return map(min, zip(*([trial() for trial in trials] for _ in range(ROUNDS)), strict=True))


def main(scratch):
    today, released = Tree(scratch / "today"), Tree(scratch / "released")
    for name in ("racer", "assets", "cars", "tracks"):
        shutil.copytree(ROOT / name, today.folder / name)
    subprocess.run(["git", "archive", "-o", scratch / "r.tar", RELEASE], cwd=ROOT, check=True)
    shutil.unpack_archive(scratch / "r.tar", released.folder)
    manual = (ROOT / "docs" / "your-own-model.md").read_text("utf-8")
    (today.folder / "mine.py").write_text(
        re.search(r"```python\n(.*?)```", manual, re.S)[1], "utf-8"
    )

    print(f"{machine()}\n{'':44}{'today':>8}{'released':>10}{'ratio':>12}")
    for tree in (today, released):
        tree.seconds("--help")  # which writes Python's own cache
    for name, words in (("racer run braking", "run braking"), ("First frame", _FRAME)):
        show(f"{name}, empty cache", today.seconds(words, True), released.seconds(words, True))
        warm = best_in_turns(lambda w=words: today.seconds(w), lambda w=words: released.seconds(w))
        show(f"{name}, warm", *warm)
    own = today.seconds(f"{_FRAME} --tire-model mine.py:mine")
    print(f"{'First frame on a new model of your own':44}{own:8.2f}")

    with today.stepper() as new, released.stepper() as old:
        for track in ("flat", "club"):
            steps = (lambda s=s, t=track: microseconds(s, f"{t} auto") for s in (new, old))
            show(f"A step on {track}", *best_in_turns(*steps), "µs")
        steps = (lambda m=m: microseconds(new, f"flat {m}") for m in ("mine.py:mine", "auto"))
        show("A step on your own Dugoff, and by default", *best_in_turns(*steps), "µs")

    for stage in ("vehicle/aero.py", "vehicle/powertrain/driveline.py", "tire/transient.py"):
        path = today.folder / "racer" / "physics" / stage
        path.write_text(path.read_text("utf-8").replace(" 0.5 ", " 0.50001 ", 1), "utf-8")
        print(f"{f'After an edit to {path.name}':44}{today.seconds('run braking'):8.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        main(Path(folder))
