"""Time the game on Monza: Python's share of a frame, loading, and memory over a long drive.

Run `python -m tests.benchmarks.frame`, or name some of its parts. It needs no display.
"""

import argparse
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import moderngl
import numpy as np
import psutil
import pygame

from racer import Simulation
from racer.game.app import play
from racer.game.app.game import Game
from racer.game.app.loading import uncompiled
from racer.physics.jit.units import KERNEL_CACHE
from racer.physics.jit.workers import prepare
from racer.render.cameras import CAMERAS
from racer.render.overlays.pages import PAGES
from tests.game.apart import game_apart
from tests.support import ROOT, SHARED_DATA

_MONZA = SHARED_DATA / "tracks" / "Monza.csv"
TRACK = str(_MONZA) if _MONZA.exists() else "club"
_TURN, _ROUNDS = 120, 11  # frames of each page at a time; so many rounds are more than a lap
_PACE = 144  # frames a second by the clock, as the game's own limit; each is still 1/60 s
_WHOLE_FRAMES, _STARTS, _RECORDED_FRAMES = 30, 3, 3600
_MINUTES, _LONG_FRAME = 30, 1 / 15  # s; the long drive draws a quarter of its frames
# The command returns as soon as it has shown its one frame and closed the window.
_FIRST_FRAME = """
import json, sys, time
from racer.cli.main import main
main(["drive", "--frames", "1", *sys.argv[1:]])
shown = time.time(), time.process_time()
import psutil
print(json.dumps([*shown, psutil.Process().memory_info().rss / 1e6]))
"""


def computer_driving(view):
    """Open a game with everything on: sound, recording, the minimap and all the effects."""
    graphics = {"view": view, "vsync": False, "force_arrows": True}
    return game_apart({"track": TRACK} | {f"graphics.{key}": on for key, on in graphics.items()})


def empty_draws():
    """Make every OpenGL call but draw no vertices, which a graphics card would do on its own."""
    render = moderngl.VertexArray.render
    return mock.patch.object(moderngl.VertexArray, "render", lambda a, *_, **__: render(a, None, 0))


def frame_times(game, frames, drawing=True, pace=_PACE):
    """Return the main thread's CPU time [ms] in each frame, up to the swap of buffers.

    Frames keep to a `pace` [Hz] unless that is 0: one that follows a sleep finds colder caches.
    """
    times, clock = [], pygame.Clock()
    for _ in range(frames):
        start = time.thread_time()
        game.update(play.SCRIPTED_FRAME)
        if drawing:
            game.draw()
        times.append(1000 * (time.thread_time() - start))
        if drawing:
            game.window.show()
            clock.tick(pace)
    return times


def print_figures(name, times):
    worst = statistics.quantiles(times, n=100, method="inclusive")[-1]
    print(f"  {name:26}{statistics.median(times):6.2f}{worst:7.2f}", flush=True)


def time_pages(view):
    """The pages take turns, so each meets every part of the lap. No frame is left out."""
    target = " (targets: 4 and 8)" * (view == "3d")
    print(f"{view} view, 720p. Python's share of a frame [ms]: median, 99th percentile{target}")
    with computer_driving(view) as game:
        with empty_draws():
            times = {page: [] for page in PAGES}
            for _, page in itertools.product(range(_ROUNDS), PAGES):
                game.page = page
                times[page] += frame_times(game, _TURN)
            for page in PAGES:
                print_figures(page, times[page])
            print_figures("every page in turn", [*itertools.chain(*times.values())])
            game.page = "all"
            for camera in reversed(CAMERAS) if view == "3d" else ():  # with a ghost, by now
                game.player.set("graphics.camera", camera)
                print_figures(f"all, {camera} camera", frame_times(game, 3 * _TURN))
            game.perform("twin")
            for game.page in ("all", "versus", "curves"):
                print_figures(f"{game.page}, with the twin", frame_times(game, 5 * _TURN))
            game.perform("twin")
            game.perform("shadow")
            game.page = "patches"
            game.apply({"tire_model": "brush"})
            game.update(0)
            game.autopilot.planning.result()
            print_figures("patches, with bristles", frame_times(game, 5 * _TURN))
        game.page = "all"
        game.apply({"tire_model": "auto"})
        frame_times(game, 10)
        start = time.perf_counter()
        frame_times(game, _WHOLE_FRAMES, pace=0)
        whole = 1000 * (time.perf_counter() - start) / _WHOLE_FRAMES
        renderer = game.window.gl.context.info["GL_RENDERER"] if game.window.gl else "no OpenGL"
        print(f"  a whole frame of page all takes {whole:.1f} ms by the clock, on {renderer}")


def time_sliders():
    print("a frame in which a tuning slider moves [ms]: median, 99th percentile")
    with computer_driving("3d") as game, empty_draws():
        game.hand_over()
        game.toggle_sliders()
        for key, usual in (("front.spring", 24_000), ("body.front_share", 0.5)):
            times = []
            for notch in range(20):
                game.tuning.set(key, usual * (1 + notch / 200))
                times.append(max(frame_times(game, 8)))
            print_figures(key, times)


def time_recording():
    """Two games make the same drive in turns, so that both meet the same load on the machine."""
    with computer_driving("plan") as game:
        pair = [Game(game.sim.twin(), game.window, game.player) for _ in range(2)]
        pair[0].file.close()
        extra = 0.0
        for frame in range(_RECORDED_FRAMES):
            for recorded in (frame % 2, 1 - frame % 2):
                pair[recorded].stepper._driver = lambda _: game.autopilot.plan
                [spent] = frame_times(pair[recorded], 1, drawing=False)
                extra += spent if recorded else -spent
        for each in pair:
            each.close()
    print(f"recording adds {extra / _RECORDED_FRAMES:.2f} ms to the mean frame (target: 0.3)")


def follow_memory():
    """The pages and the cameras take turns."""
    print("resident memory [MB] after each three minutes of computer driving (target: flat)")
    turns = zip(itertools.cycle(PAGES), itertools.cycle(CAMERAS), strict=True)
    with computer_driving("3d") as game, empty_draws():
        for _ in range(_MINUTES // 3):
            for game.page, camera in itertools.islice(turns, 45):
                game.player.set("graphics.camera", camera)
                for _ in range(round(4 / _LONG_FRAME)):
                    game.update(_LONG_FRAME)
                    game.draw()
            print(f"{psutil.Process().memory_info().rss / 1e6:7.1f}", end="", flush=True)
        print(f"\n  in {game.sim['t'] / 60:.1f} minutes and {game.sim['lap']:.0f} laps")


def time_start(home, *arguments, **environment):
    """Return the time [s] from starting a process to its first frame, its CPU's, and its MB."""
    environment["PYTHONDONTWRITEBYTECODE"] = ""  # a warm start has Python's own cache too
    start = time.time()
    result = subprocess.run(
        [sys.executable, "-c", _FIRST_FRAME, *arguments],
        env={**os.environ, "PYTHONPATH": str(ROOT), "RACER_HOME": str(home), **environment},
        capture_output=True,
        text=True,
        check=True,
    )
    shown, spent, megabytes = json.loads(result.stdout)
    return shown - start, spent, megabytes


def winding_circuit(path, length):
    """Write a hilly centre line of about this length [m], with a point every 5 m."""
    around, radius = np.linspace(0, 2 * np.pi, length // 5, endpoint=False), length / 6.83
    wavy = radius + 60 * np.sin(around * round(radius / 100))
    heights = 10 * np.sin(around * round(radius / 200))
    points = np.column_stack([wavy * np.cos(around), wavy * np.sin(around), heights])
    np.savetxt(path, points, "%.3f", ",", header="x,y,z")
    return str(path)


def time_loading():
    """In a home of its own, so that no remembered choice counts. It borrows the kernels."""
    print(f"from the command to its first frame, best of {_STARTS}: s by the clock, s of CPU, MB")
    prepare(uncompiled(Simulation().setup))
    with tempfile.TemporaryDirectory() as folder:
        home, name = Path(folder), Path(TRACK).stem
        shutil.copytree(KERNEL_CACHE, home / "cache" / "kernels")
        time_start(home)
        for label, track, is_new in (
            ("the usual start (2 s)", "club", False),
            (f"{name}, new (3 s)", TRACK, True),
            (f"{name}, seen before", TRACK, False),
            ("6 km, new, once", winding_circuit(home / "usual.csv", 6000), True),
            ("60 km, new, once", winding_circuit(home / "long.csv", 60_000), True),
        ):
            starts = []
            for _ in range(1 if "km" in label else _STARTS):
                if is_new:
                    shutil.rmtree(home / "cache" / "roads", ignore_errors=True)
                starts.append(time_start(home, "--track", track))
            clock, spent, megabytes = map(min, zip(*starts, strict=True))
            print(f"  {label:26}{clock:6.2f}{spent:7.2f}{megabytes:6.0f}", flush=True)


def time_first_start():
    with tempfile.TemporaryDirectory() as home:
        cold, *_ = time_start(home, MESA_SHADER_CACHE_DIR=home)
    print(f"first ever start: {cold:.1f} s (target: 60)")


PARTS = {
    "3d": lambda: time_pages("3d"),
    "sliders": time_sliders,
    "recording": time_recording,
    "loading": time_loading,
    "memory": follow_memory,
    "plan": lambda: time_pages("plan"),
    "first": time_first_start,
}
_ONLY_IF_NAMED = ("plan", "first")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    about = f"{', '.join(PARTS)}. {' and '.join(_ONLY_IF_NAMED)} run only if they are named"
    parser.add_argument("parts", nargs="*", metavar="PART", help=about)
    chosen = parser.parse_args().parts or [part for part in PARTS if part not in _ONLY_IF_NAMED]
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    print(f"track: {Path(TRACK).name}")
    for part in chosen:
        PARTS[part]()


if __name__ == "__main__":
    main()
