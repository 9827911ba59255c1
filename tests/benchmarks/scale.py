"""Time and memory at ten times the usual size. Run: python -m tests.benchmarks.scale (not Windows)

Each command runs in a new process, on nothing that is cached but the kernels. A job that is next to
nothing gives the cost of starting, and the last two columns are net of that. Name jobs
after the command to run only those; the three that read a recording need `drive`.
"""

import math
import os
import subprocess
import sys
import tempfile

import numpy as np

import racer
from tests.support import ROOT

REPEATS = 3
SIZES = 0.01, 1, 10  # of the usual
_salts = iter(range(1, 10**6))  # make each track a new one


def track(size):
    """5 km, with a point every 5 m and a bend every 125 m."""
    length = max(5000 * size, 150)
    turn = np.linspace(0, math.tau, round(length / 5), endpoint=False)
    radius = length / math.tau + min(size, 1) * 12 * np.sin(round(length / 250) * turn)
    rows = np.column_stack([radius * np.cos(turn), radius * np.sin(turn), 3 * np.sin(turn)])
    rows[:, 2] += os.getpid() % 1000 + next(_salts) / 100
    np.savetxt("track.csv", rows, "%.3f", ",", header="x,y,z")
    return "check", "track.csv"


def drive(size):
    """Five minutes of controls at 100 Hz."""
    t = np.arange(0, 300 * size, 0.01)
    rows = np.column_stack([t, 0.05 * np.sin(t), 0.3 + 0.2 * np.sin(t / 7)])
    np.savetxt("drive.csv", rows, "%.6f", ",", header="t,steer,throttle")
    return "run", "drive.csv", "--track", "flat", "--out", f"{size}.racer"


def verify(size):
    """That drive."""
    return "verify", f"{size}.racer", "--exact"


def export(size):
    """That drive."""
    return "export", f"{size}.racer", "--out", "drive.parquet"


def compare(size):
    """That drive."""
    return "compare", f"{size}.racer", "-b", "method=3", "--out", "report.html"


def sweep(size):
    """100 runs of braking."""
    samples = "--samples", round(100 * size), "--vary", "car.body.mass=1000:1300"
    return "sweep", "braking", *samples, "--jobs", 1, "--out", "sweep.csv"


def measurements(size):
    """50,000 rows of a cornering test."""
    rng = np.random.default_rng(0)
    fz, alpha = rng.uniform((1500, -0.2), (5000, 0.2), (round(50_000 * size), 2)).T
    f = racer.Tire.load("sport_205").forces(fz, 0, alpha)
    rows = np.column_stack([fz, alpha, f.fy + rng.normal(0, 50, len(fz)), f.mz, 11 + 0 * fz])
    np.savetxt("rig.csv", rows, "%.6g", ",", header="fz,alpha,fy,mz,speed")
    return "tire", "fit", "rig.csv"


def cost(words):
    """Return a command's CPU time [s] and peak resident memory [MB]."""
    # Through a small process, since a child's peak starts from its parent's size.
    meter = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    command = [sys.executable, "-c", meter, sys.executable, "-m", "racer", *map(str, words)]
    settings = {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": ""}
    seconds, peak = map(float, subprocess.check_output(command, env=os.environ | settings).split())
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    racer.run("braking")
    print(f"{'':14}{'Start':>16}{'Usual':>16}{'Ten times':>16}{'Time':>8}{'Memory':>8}  Usual is")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        jobs = track, drive, verify, export, compare, sweep, measurements
        for job in (job for job in jobs if job.__name__ in sys.argv or not sys.argv[1:]):
            turns = [[cost(job(size)) for size in SIZES] for _ in range(REPEATS)]
            start, usual, large = costs = np.median(turns, axis=0)
            growth = [
                f"{(large[n] - start[n]) / more:7.1f}x"
                if (more := usual[n] - start[n]) > least
                else f"{'-':>8}"
                for n, least in enumerate((0.1, 5))  # under these it is noise
            ]
            cells = "".join(f"{seconds:6.1f} s {megabytes:4.0f} MB" for seconds, megabytes in costs)
            print(f"{job.__name__:14}{cells}{''.join(growth)}  {job.__doc__}", flush=True)
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
