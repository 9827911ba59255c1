"""Time the game on Monza: Python's share of a frame, loading, and memory over a long drive.

Run `python -m tests.benchmarks.frame`, or name some of its parts. It needs no display.
"""

import argparse
import contextlib
import itertools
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
import psutil
import pygame

from racer.folders import cache_folder
from racer.formats.sources import Sources
from racer.game import play
from racer.game.game import Game
from racer.game.probe import GlProbe
from racer.render.cameras import CAMERAS
from racer.render.overlays.pages import PAGES
from tests.support import ROOT, SHARED_DATA

_MONZA = SHARED_DATA / "tracks" / "Monza.csv"
TRACK = str(_MONZA) if _MONZA.exists() else "club"

_TURN, _ROUNDS, _WHOLE_FRAMES, _STARTS = 120, 9, 60, 5  # nine rounds are more than a lap
_RECORDED_FRAMES, _MINUTES = 3600, 30
# The command returns as soon as it has shown its one frame and closed the window.
_FIRST_FRAME = """
import sys, time
from racer.cli.main import main
main(["drive", "--frames", "1", *sys.argv[1:]])
print(time.time())
"""


@contextlib.contextmanager
def computer_driving(view):
    """Yield a game with everything on: sound, recording, the minimap and all the effects."""
    graphics = {"view": view, "vsync": False, "force_arrows": True}
    changes = {"track": TRACK} | {f"graphics.{key}": value for key, value in graphics.items()}
    probe = GlProbe() if view == "3d" else None
    game = play.start(Sources.read().changed(changes), probe, computer_drives=True)
    try:
        yield game
    finally:
        game.close()
        game.player.close()
        game.window.close()


def empty_draws():
    """Make every OpenGL call but draw no vertices, which a graphics card would do on its own."""
    render = moderngl.VertexArray.render
    return mock.patch.object(moderngl.VertexArray, "render", lambda a, *_, **__: render(a, None, 0))


def frame_times(game, frames, drawing=True, rate=60):
    """Return the main thread's CPU time [ms] in each frame, up to the swap of buffers.

    Frames keep to a `rate` [Hz] unless that is 0, since the sound is made as fast as it plays.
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
            clock.tick(rate)
    return times


def print_figures(name, times):
    print(
        f"  {name:24}{statistics.median(times):6.2f}{statistics.quantiles(times, n=100)[-1]:7.2f}"
    )


def time_pages(view):
    """The pages take turns, so each meets every part of the lap. No frame is left out."""
    print(f"{view} view, 720p. Python's share of a frame [ms]: median, 99th percentile")
    with computer_driving(view) as game:
        with empty_draws():
            times = {page: [] for page in PAGES}
            for _, page in itertools.product(range(_ROUNDS), PAGES):
                game.page = page
                times[page] += frame_times(game, _TURN)
            for page in PAGES:
                print_figures(page, times[page])
            print_figures("all of those together", [*itertools.chain(*times.values())])
            game.page = "all"
            for camera in reversed(CAMERAS) if view == "3d" else ():
                game.player.set("graphics.camera", camera)
                print_figures(f"all, {camera} camera", frame_times(game, 4 * _TURN))
            game.page = "patches"
            game.apply({"tire_model": "brush"})
            print_figures("patches, with bristles", frame_times(game, 4 * _TURN))
        game.page = "all"
        game.apply({"tire_model": "auto"})
        frame_times(game, 10)
        start = time.perf_counter()
        frame_times(game, _WHOLE_FRAMES, rate=0)
        whole = 1000 * (time.perf_counter() - start) / _WHOLE_FRAMES
        renderer = game.window.gl.context.info["GL_RENDERER"] if game.window.gl else "no OpenGL"
        print(f"  a whole frame of page all takes {whole:.1f} ms by the clock, on {renderer}")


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
    print(f"recording adds {extra / _RECORDED_FRAMES:.2f} ms to the mean frame")


def follow_memory():
    """Every frame is drawn, on each page and with each camera in turn."""
    print("resident memory [MB] after each three minutes of computer driving")
    turns, process = (
        zip(itertools.cycle(PAGES), itertools.cycle(CAMERAS), strict=True),
        psutil.Process(),
    )
    with computer_driving("3d") as game, empty_draws():
        for _ in range(_MINUTES // 3):
            for game.page, camera in itertools.islice(turns, 40):
                game.player.set("graphics.camera", camera)
                frame_times(game, 270, rate=0)
            print(f"{process.memory_info().rss / 1e6:7.1f}", end="", flush=True)
        print(f"\n  in {game.sim['t'] / 60:.1f} minutes and {game.sim['lap']:.0f} laps")


def time_start(*arguments, **environment):
    """Return the time [s] from starting a process to its first frame on screen, and its CPU's."""
    start, spent = time.time(), os.times()
    result = subprocess.run(
        [sys.executable, "-c", _FIRST_FRAME, *arguments],
        env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
        capture_output=True,
        text=True,
        check=True,
    )
    return float(result.stdout) - start, sum(os.times()[2:4]) - sum(spent[2:4])


def time_loading():
    print(f"from the command to its first frame [s], best of {_STARTS}: by the clock, of CPU")
    time_start("--track", TRACK)
    for name, cold in (("a track seen before", False), ("a new track", True)):
        starts = []
        for _ in range(_STARTS):
            if cold:
                shutil.rmtree(cache_folder() / "roads", ignore_errors=True)
            starts.append(time_start("--track", TRACK))
        print(f"  {name:24}", *(f"{min(times):5.2f}" for times in zip(*starts, strict=True)))


def time_first_start():
    with tempfile.TemporaryDirectory() as home:
        cold, _ = time_start(RACER_HOME=home, MESA_SHADER_CACHE_DIR=home)
    print(f"first ever start: {cold:.1f} s")


PARTS = {
    "3d": lambda: time_pages("3d"),
    "plan": lambda: time_pages("plan"),
    "recording": time_recording,
    "loading": time_loading,
    "memory": follow_memory,
    "first": time_first_start,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    print(f"track: {Path(TRACK).name}")
    for part in chosen:
        PARTS[part]()


if __name__ == "__main__":
    main()
