"""Loading kernels and plans: quickly from the cache, or at first behind a responsive window."""

import contextlib
import gc
import math
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from typing import Any

import pygame

from racer.folders import PACKAGE
from racer.formats.sources import Sources
from racer.game.background import in_background
from racer.game.notices import say
from racer.game.window import Window
from racer.physics.road import survey_road
from racer.physics.step import advance
from racer.physics.tire.rig import measure_tire
from racer.render.overlays.progress import progress_layer
from racer.sim.build import Build
from racer.sim.simulation import Simulation

_FRAME = 0.1  # s; the compiler needs the processor more than the bar does
# What each stage is called, and the seconds that it typically takes, which only shape the bar.
_STAGES = (("Compiling the road", 2), ("Compiling the car", 22), ("Compiling the tire rig", 1))
_COMPILE_RIG = "import racer; racer.Tire.load('sport_205').forces(1)"
_PLANNING = 6  # s, likewise
_COMPILING_NOTE = "This happens once, and takes under a minute. Later starts are quick."
_PLANNING_NOTE = "This happens once for each car, tire and track."


def kernels_are_cached() -> bool:
    return all(entry.is_cached() for entry in (survey_road, measure_tire, advance))


@contextlib.contextmanager
def in_a_hurry() -> Iterator[None]:
    """Collect no garbage while loading, which makes lasting objects only."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # or a full collection of all that numba made would drop a frame
        gc.enable()


class _Compiler:
    """Calls every kernel once, so that no key has to wait for one later."""

    def __init__(self, sources: Sources, build: Build) -> None:
        self._sources, self._build = sources, build
        self._stage = 0, time.monotonic()

    def run(self) -> Simulation:
        # On another core. Should it fail, the call at the end compiles the rig here.
        with subprocess.Popen(
            [sys.executable, "-c", _COMPILE_RIG], cwd=PACKAGE.parent, stderr=subprocess.DEVNULL
        ):
            self._build.road.survey(0.0, 0.0)
            self._stage = 1, time.monotonic()
            sim = Simulation(config=self._sources)
            self._stage = 2, time.monotonic()
        tire = self._build.tires[0]
        tire.forces(tire.nominal_load)
        return sim

    def progress(self) -> tuple[str, float]:
        number, since = self._stage
        name, typical = _STAGES[number]
        done: float = sum(seconds for _, seconds in _STAGES[:number])
        done += typical * math.tanh(1.3 * (time.monotonic() - since) / typical)
        share = done / sum(seconds for _, seconds in _STAGES)
        return f"{name} ({number + 1} of {len(_STAGES)})", share


def compile_or_quit(window: Window, sources: Sources, build: Build) -> Simulation:
    """If the user gives up, the process ends here: LLVM can be neither stopped nor outlived."""
    say("Compiling the physics, once. It takes under a minute")
    compiler, status = _Compiler(sources, build), 0
    try:
        compiling = in_background(compiler.run)
        if _wait_for(compiling, window, compiler.progress, _COMPILING_NOTE):
            return compiling.result()
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    window.close()
    os._exit(status)


def wait_for_plan(window: Window, planning: Future[Any]) -> bool:
    """Say whether the computer driver's plan was finished before the user gave up."""
    start = time.monotonic()

    def progress() -> tuple[str, float]:
        share = math.tanh((time.monotonic() - start) / _PLANNING)
        return "The computer driver is practising", share

    wait([planning], _FRAME)  # one from the cache needs no bar
    return _wait_for(planning, window, progress, _PLANNING_NOTE)


def _wait_for(
    work: Future[Any], window: Window, progress: Callable[[], tuple[str, float]], note: str
) -> bool:
    start = time.monotonic()
    while not work.done():
        for event in pygame.event.get((pygame.QUIT, pygame.KEYDOWN)):
            if event.type == pygame.QUIT or event.key == pygame.K_ESCAPE:
                return False
        layer = progress_layer(window.follow_size(), *progress(), time.monotonic() - start, note)
        window.canvas.draw_layers([layer])
        window.show()
        wait([work], _FRAME)
    return True
