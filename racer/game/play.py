"""Starting the game, and its loop."""

import os
import sys
import time
from pathlib import Path

import pygame

from racer.config.errors import InputError
from racer.formats.sources import Sources
from racer.formats.text import replacing
from racer.game.autopilot import require_circuit
from racer.game.game import Game
from racer.game.loading import compile_with_progress, in_a_hurry, kernels_are_cached, wait_for_plan
from racer.game.probe import GlProbe
from racer.game.window import Window
from racer.sim.build import build
from racer.sim.simulation import Simulation

SCRIPTED_FRAME = 1 / 60  # s
NO_PAD = "No gamepad or joystick was found. One can be plugged in at any time"


def start(sources: Sources, probe: GlProbe | None, computer_drives: bool = False) -> Game:
    """Open the window, but only once the setup has proved good."""
    if kernels_are_cached():
        with in_a_hurry():
            sim = Simulation(config=sources)
            if computer_drives:
                require_circuit(sim.build)
            window = Window(sim.setup.settings.graphics, probe)
    else:
        checked = build(sources.resolve())
        if computer_drives:
            require_circuit(checked)
        window = Window(checked.setup.settings.graphics, probe)
        _say("Compiling the physics, once. It takes under a minute")
        if (compiled := compile_with_progress(window, sources, checked)) is None:
            window.close()
            os._exit(0)  # the compiler cannot be stopped, and an orderly exit would wait or crash
        sim = compiled
    game = Game(sim, window)
    for lack in window.missing:
        _say(lack)
    if game.view != sim.setup.settings.graphics.view:
        game.notices.post(window.missing[-1])
    if not game.pads:
        _say(NO_PAD)
    if computer_drives:
        game.autopilot.engage()
        if planning := game.autopilot.planning:
            game.running = wait_for_plan(window, planning)
        game.autopilot.advance()
    return game


def play(game: Game, frames: int | None = None) -> None:
    """Run by the clock until the user quits, or for some frames of SCRIPTED_FRAME each."""
    if frames is not None:
        for _ in range(frames):
            if game.running:
                game.frame(SCRIPTED_FRAME)
        return
    limiter, last = pygame.Clock(), time.perf_counter()
    while game.running:
        now = time.perf_counter()
        game.frame(now - last)
        last = now
        limiter.tick(game.sim.setup.settings.graphics.frame_limit)


def save_screenshot(game: Game, path: Path) -> None:
    with replacing(path) as draft:
        try:
            pygame.image.save(game.window.canvas.image(), draft)
        except pygame.error as error:
            raise InputError(f"{path}: cannot be written: {error}") from None


def _say(note: str) -> None:
    print(f"racer: note: {note}.", file=sys.stderr, flush=True)
