"""Time the game: Python's share of a frame, the warm first frame and the first ever start.

Run `python -m tests.benchmarks.frame`; under `xvfb-run` on a machine with no display.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from unittest import mock

import moderngl

from racer.formats.sources import Sources
from racer.game import play
from racer.game.game import Game
from racer.game.probe import GlProbe
from racer.render.overlays.pages import PAGES
from tests.game.drivers import KeysOnlyDriver
from tests.support import ROOT

_WARM_UP, _FRAMES, _WHOLE_FRAMES, _STARTS = 400, 500, 60, 7
_RECORDED_FRAMES = 3600
# The command returns as soon as it has shown its one frame and closed the window.
_FIRST_FRAME = """
import time
from racer.cli.main import main
main(["drive", "--frames", "1"])
print(time.time())
"""


def frame_times(game, frames, driver, drawing=True):
    """Return each frame's wall time [ms], less that of the stand-in driver."""
    times, thinking = [], []

    def keys():
        start = time.perf_counter()
        pressed = driver.keys(game.sim)
        thinking.append(time.perf_counter() - start)
        return pressed

    game.keyboard.read = keys
    for _ in range(frames):
        thinking.clear()
        start = time.perf_counter()
        game.update(play.SCRIPTED_FRAME)
        if drawing:
            game.draw()
        times.append(1000 * (time.perf_counter() - start - sum(thinking)))
        if drawing:
            game.window.show()
    return times


def recording_cost(game):
    """Return what recording adds to the mean frame [ms].

    Two games make the same drive in turns, so that both meet the same load on the machine.
    Drawing is left out, since it knows nothing of the recording.
    """
    pair = [Game(game.sim.twin(), game.window, game.settings) for _ in range(2)]
    pair[0].file.close()
    drivers, extra = [KeysOnlyDriver(game.sim.road) for _ in pair], 0.0
    for frame in range(_RECORDED_FRAMES):
        for recorded in (frame % 2, 1 - frame % 2):
            [spent] = frame_times(pair[recorded], 1, drivers[recorded], drawing=False)
            extra += spent if recorded else -spent
    for each in pair:
        each.close()
    return extra / _RECORDED_FRAMES


def time_frames(view):
    """Print Python's share of a frame, in which every draw call is made but draws nothing."""
    sources = Sources.read().changed({"graphics.view": view, "graphics.vsync": False})
    game = play.start(sources, GlProbe() if view == "3d" else None)
    driver, render = KeysOnlyDriver(game.sim.road), moderngl.VertexArray.render
    print(f"{view} view, 720p. Python's share of a frame [ms]: median, mean, 99th percentile")
    with mock.patch.object(moderngl.VertexArray, "render", lambda a, *_, **__: render(a, None, 0)):
        frame_times(game, _WARM_UP, driver)
        for page, model in (*((page, "auto") for page in PAGES), ("patches", "brush")):
            game.page = page
            game.apply({"tire_model": model})
            times = frame_times(game, 10 + _FRAMES, driver)[10:]
            worst = statistics.quantiles(times, n=100)[-1]
            figures = statistics.median(times), statistics.mean(times), worst
            name = f"{page}, {game.sim.build.summary['tire_model']}"
            print(f"  {name:16}", *(f"{figure:5.2f}" for figure in figures))
    game.page = "all"
    game.apply({"tire_model": "auto"})
    frame_times(game, 10, driver)
    start = time.perf_counter()
    frame_times(game, _WHOLE_FRAMES, driver)
    whole = 1000 * (time.perf_counter() - start) / _WHOLE_FRAMES
    renderer = game.window.gl.context.info["GL_RENDERER"] if game.window.gl else "no OpenGL"
    cost = recording_cost(game)
    game.close()
    game.window.close()
    print(f"  a whole frame of page all takes {whole:.1f} ms on {renderer}")
    print(f"  recording, which is on in all of these, adds {cost:.2f} ms to the mean frame")


def time_start(**environment):
    """Return the time [s] from starting a process to its first frame of driving on screen."""
    start = time.time()
    result = subprocess.run(
        [sys.executable, "-c", _FIRST_FRAME],
        env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
        capture_output=True,
        text=True,
        check=True,
    )
    return float(result.stdout) - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skip-cold", action="store_true", help="leave out the first ever start")
    arguments = parser.parse_args()
    time_frames("3d")
    time_frames("plan")
    starts = [time_start() for _ in range(_STARTS)]
    print(
        f"warm first frame: {statistics.median(starts):.2f} s (median), {min(starts):.2f} s (best)"
    )
    if not arguments.skip_cold:
        with tempfile.TemporaryDirectory() as home:
            cold = time_start(RACER_HOME=home, MESA_SHADER_CACHE_DIR=home)
        print(f"first ever start: {cold:.1f} s")


if __name__ == "__main__":
    main()
