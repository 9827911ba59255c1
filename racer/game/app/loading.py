"""Loading kernels and plans: quickly from the cache, or at first behind a responsive window."""

import contextlib
import gc
import math
import os
import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from functools import partial
from typing import Any

import pygame

from racer.common import gc_paused
from racer.config.setup import Setup
from racer.game.app.window import Window
from racer.game.core.background import in_background
from racer.game.core.notices import say
from racer.physics.jit.units import Compilable
from racer.physics.jit.workers import missing, prepare, stop_workers
from racer.physics.needs import IN_RESERVE
from racer.physics.registry import DEFAULT_METHOD
from racer.physics.tire.combined_slip import slip_vector
from racer.physics.tire.dispatch import tire_units
from racer.render.overlays.progress import progress_layer
from racer.sim.build import units_for

_FRAME = 0.1  # s; the compiler needs the processor more than the bar does
_PLANNING = 6  # s that a plan typically takes, which only shapes the bar
_COMPILING_NOTE = "This happens once. Later starts are quick."
_PLANNING_NOTE = "This happens once for each car, tire and track."


def uncompiled(*setups: Setup) -> list[Compilable]:
    """Return what is not in the cache, of all that a drive runs without a change of setup.

    The curves page may run method 8, and the shadow tire runs 3 or 8.
    """
    units = [*IN_RESERVE]
    for setup in setups:
        units += units_for(setup)
        for method in (DEFAULT_METHOD, slip_vector.METHOD):
            units += tire_units(setup.tire_model, method)
    lacking = {part.key for setup in setups for part in setup.users_parts if not part.code}
    return missing(IN_RESERVE if lacking else units)


@contextlib.contextmanager
def in_a_hurry() -> Iterator[None]:
    """Collect no garbage while loading, which makes lasting objects only."""
    with gc_paused():
        yield
        gc.freeze()  # or a full collection of all that numba made would drop a frame


class Compiling:
    """It starts at once, in other processes, on what these setups need."""

    def __init__(self, *setups: Setup) -> None:
        self._units = uncompiled(*setups)
        self._work = in_background(partial(prepare, self._units)) if self._units else None

    def finish_or_quit(self, window: Window) -> None:
        """If the user gives up, the process ends here: LLVM can be neither stopped nor outlived."""
        if not self._work:
            return None
        say("Compiling the physics, once. It takes some seconds")
        status = 0
        try:
            if _wait_for(self._work, window, self._progress, _COMPILING_NOTE):
                return self._work.result()
        except KeyboardInterrupt:
            status = 128 + signal.SIGINT
        stop_workers()
        window.close()
        os._exit(status)

    def _progress(self) -> tuple[str, float]:
        count = len(self._units)
        done = count - len(missing(self._units))
        return f"Compiling the physics ({done} of {count} parts)", done / count


def wait_for_plan(window: Window, planning: Future[Any] | None) -> bool:
    """Say whether the computer driver's plan was finished before the user gave up."""
    start = time.monotonic()

    def progress() -> tuple[str, float]:
        share = math.tanh((time.monotonic() - start) / _PLANNING)
        return "The computer driver is practising", share

    if not planning:
        return True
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
