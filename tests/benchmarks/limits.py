"""The limit's figures. Run: python -m tests.benchmarks.limits [speed] [driver] [smooth] [cones]

Times are by the clock, on all cores, with compiled kernels and nothing else cached.
"""

import math
import shutil
import sys
import tempfile
import time
import warnings
from multiprocessing import Pool
from pathlib import Path

import numpy as np

import racer
from racer.driver.laps import lap_plan
from racer.folders import cache_folder
from racer.formats.library import CAR
from tests.driver.references import off_a_smooth_curve, random_cone_map
from tests.support import SHARED_DATA

MONZA = SHARED_DATA / "tracks" / "Monza.csv"
CIRCUITS = "club", "autocross", "speedway", "stage", *[MONZA] * MONZA.exists()
STEPS = {"car.body.mass": 1, "environment.grip": 0.002, "car.front.anti_roll_bar": 250}


def seconds(work):
    shutil.rmtree(cache_folder() / "driver", ignore_errors=True)
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def ring(folder, length):
    """A bend every 125 m."""
    turn = np.linspace(0, math.tau, round(length / 5), endpoint=False)
    points = (length / math.tau + 12 * np.sin(round(length / 250) * turn)) * np.exp(1j * turn)
    path = folder / f"{length}.csv"
    np.savetxt(path, np.c_[points.real, points.imag], "%.3f", ",", header="x,y")
    return path


def speed(folder):
    short, long = ring(folder, 5000), ring(folder, 50_000)
    jobs = {
        "envelope": lambda: racer.run("envelope"),
        "yaw_moment": lambda: racer.run("yaw_moment"),
        "optimal_lap, Monza": lambda: racer.run("optimal_lap", track=CIRCUITS[-1]),
        "the game's plan, club": lambda: lap_plan(racer.Simulation()),
        "lap, club": lambda: racer.run("lap"),
        "optimal_lap, 5 km": lambda: racer.run("optimal_lap", track=short),
        "optimal_lap, 50 km": lambda: racer.run("optimal_lap", track=long),
        "lap, 5 km": lambda: racer.run("lap", track=short),
        "lap, 50 km": lambda: racer.run("lap", track=long),
    }
    for name, job in jobs.items():
        print(f"{name:24}{min(seconds(job) for _ in range(1 if '50' in name else 2)):6.1f} s")


def lap(car, track, settings=None):
    metrics = racer.run("lap", car=car, track=track, settings=settings).metrics
    driven = metrics["lap_time"] if metrics["lap_valid"] else math.nan
    return driven, metrics["optimal_lap_time"] or math.nan, metrics["cones_hit"]


def laps(cases):
    with Pool() as pool:
        return np.array(pool.starmap(lap, cases, 1))


def driver(_):
    print(f"{'Optimal; driven':16}", *(f"{car:>17}" for car in CAR.bundled()))
    for track in CIRCUITS:
        found = laps([(car, track) for car in CAR.bundled()])
        cells = (f"{best:8.2f} s {100 * (own / best - 1):+4.1f} %" for own, best, _ in found)
        print(f"{Path(track).stem:16}", *cells)


def smooth(_):
    print("Furthest from a parabola over 20 steps [ms]: driven; optimal")
    for car, track in (("roadster", "club"), ("formula", "autocross"), ("gt", "club")):
        own = racer.Simulation(car=car).setup.car
        usual = own.body.mass, 1, own.front.anti_roll_bar
        for (key, step), first in zip(STEPS.items(), usual, strict=True):
            times = laps([(car, track, {key: first + n * step}) for n in range(21)]).T[:2]
            print(
                f"{car:10}{track:11}{key:24}",
                *(f"{1e3 * off_a_smooth_curve(t):6.1f}" for t in times),
            )


def cones(folder):
    maps = [random_cone_map(folder / f"{seed}.csv", seed) for seed in range(50)]
    times, _, hits = laps([("formula", path) for path in maps]).T
    print(f"50 random maps: {np.isfinite(times).sum()} valid laps, {hits.sum():.0f} cones hit")


if __name__ == "__main__":
    warnings.simplefilter("ignore", racer.InputNote)
    sys.stdout.reconfigure(line_buffering=True)
    racer.run("braking")
    with tempfile.TemporaryDirectory() as temporary:
        for part in (speed, driver, smooth, cones):
            if part.__name__ in sys.argv or not sys.argv[1:]:
                part(Path(temporary))
