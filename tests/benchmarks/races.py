"""Races: whether they are clean, and what they cost. Run `python -m tests.benchmarks.races`.

Name `outcomes`, `step`, `frame` or `memory` for one part.
"""

import itertools
import os
import statistics
import sys
import time
import warnings

import numpy as np
import psutil

import racer
from racer.driver.laps import lap_plan
from tests.benchmarks.frame import TRACK, empty_draws, frame_times, print_figures
from tests.game.apart import game_apart
from tests.race.racing import contacts, deepest_overlap, on_the_grid, watched

_RACES, _LAPS = 50, 3
_CARS = "roadster", "gt", "hatch", "rally", "formula"


def outcomes():
    """In each, the same car with the most skill starts last."""
    entries, rows = itertools.cycle(itertools.product(_CARS, ("club", "speedway", TRACK))), []
    for seed, (car, track) in zip(range(_RACES), entries, strict=False):
        sim, plan = on_the_grid(7, _LAPS, car, track, seed=seed)
        log = watched(sim, plan)
        spins = ((abs(log["sideslip"]) > 0.6) & (log["speed"] > 4)).any(axis=0).sum()
        found = (log["race_status"][-1] == 1).all(), 8 - log["race_position"][-1, 0]
        rows.append((*found, deepest_overlap(sim, log), contacts(log), spins))
        print(seed, car, sim.setup.track.name, np.round(rows[-1], 2), flush=True)
    finished, gained, overlap, touches, spins = np.array(rows).T
    print(f"All finish in {finished.sum():.0f} of {_RACES}. Deepest overlap {overlap.max():.2f} m")
    print(f"Places gained: least {gained.min():.0f}, mean {gained.mean():.1f}")
    print(f"{touches.sum():.0f} contacts and {spins.sum():.0f} spins in all")


def step():
    alone = racer.Simulation()
    drives = {1: (alone, lap_plan(alone)), 8: on_the_grid(7, 3), 16: on_the_grid(15, 3)}
    times = {count: [] for count in drives}
    for _ in range(30):
        for count, (sim, plan) in drives.items():
            start = time.process_time()
            sim.step(plan, 4000)
            times[count].append((time.process_time() - start) / 4000)
    for count, taken in times.items():
        ratio = statistics.median(np.divide(taken, times[1])[1:])
        print(f"{count:2} cars: {1e6 * statistics.median(taken):.2f} µs, {ratio:.1f} times one")


def _racing(laps):
    return game_apart(
        {"track": TRACK, "race.opponents": 7, "race.laps": laps, "graphics.vsync": False}
    )


def frame():
    with _racing(3) as game, empty_draws():
        print_figures("Eight cars, from the grid", frame_times(game, 3600))
        game.file.flush()
        size = game.file.recorder.path.stat().st_size / 1e6
        print(f"Recording: {60 * size / game.sim['t']:.1f} MB a minute")


def memory():
    with _racing(30) as game, empty_draws():
        for minute in range(1, 31):
            for _ in range(600):
                game.frame(0.1)
            if minute in (1, 5, 15, 30):
                print(f"After {minute} minutes: {psutil.Process().memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"], os.environ["SDL_AUDIODRIVER"] = "offscreen", "dummy"
    warnings.simplefilter("ignore", racer.InputNote)
    for part in sys.argv[1:] or ("outcomes", "step", "frame", "memory"):
        globals()[part]()
