"""Starting the game, and its loop."""

import time
from pathlib import Path
from typing import Protocol

import pygame

from racer.config.errors import InputError
from racer.config.settings import Settings
from racer.driver.race import require_loop
from racer.formats.body_mesh import read_body
from racer.formats.output import replacing
from racer.formats.sources import Sources
from racer.game.app.game import Game
from racer.game.app.loading import Compiling, in_a_hurry, wait_for_plan
from racer.game.app.player import Player
from racer.game.app.probe import GlProbe
from racer.game.app.screen import Screen
from racer.game.app.window import Window
from racer.game.core.autopilot import require_circuit
from racer.game.core.notices import say
from racer.game.core.script import Script
from racer.game.replay.ghost import Ghost
from racer.game.setup.ab_setups import Pair
from racer.game.storage.choices import Choices
from racer.sim.build import Build, build
from racer.sim.simulation import Simulation
from racer.sim.stopping import interrupts_deferred

SCRIPTED_FRAME = 1 / 60  # s
NO_PAD = "No gamepad or joystick was found. One can be plugged in at any time"
NO_CARD = "There is no graphics card, so 3D is slow. A smaller window or --view plan is quicker"


class Playable(Protocol):
    running: bool
    window: Window

    @property
    def settings(self) -> Settings: ...

    def frame(self, seconds: float) -> None: ...


def start(
    sources: Sources,
    probe: GlProbe | None,
    computer_drives: bool = False,
    pair: Pair | None = None,
    ghost_file: Path | None = None,
    record: Path | None = None,
    script: Script | None = None,
    choices: Choices | None = None,
) -> Game:
    """Open the window, but only once the setup has proved good. With a pair, `sources` are A's.

    Without `choices`, no bindings are read and nothing is remembered.
    """

    def check(tables: Build) -> Ghost | None:
        if computer_drives:
            require_circuit(tables)
        if tables.setup.car.body.mesh:
            read_body(tables.setup.car.body)
        if race.opponents:
            require_loop(tables.road)
        if pair:
            pair.check(tables)
        track = tables.setup.settings.race.track
        return Ghost.load(ghost_file, track, tables) if ghost_file else None

    with in_a_hurry():
        setup = sources.resolve()
        race = setup.settings.race
        compiling = Compiling(setup, *([pair.sources("B").resolve()] if pair else []))
        ghost = check(tables := build(setup, compile_ahead=False))
        window = open_window(setup.settings, probe)
        compiling.finish_or_quit(window)
        sim = Simulation.of(sources, tables)
    game = Game(sim, window, seat_player(sim.setup.settings, choices), pair, ghost, record, script)
    if not game.file.recorder:
        say(game.notices.shown[-1])
    if not game.player.devices:
        say(NO_PAD)
    if window.gl and window.gl.is_software:
        say(NO_CARD)
    try:
        if race.opponents:
            game.entry.enter(race)
            game.running = wait_for_plan(window, game.entry.planning)
            game.start_race(game.entry.advance())
        if computer_drives and game.running:
            game.autopilot.engage()
            game.running = wait_for_plan(window, game.autopilot.planning)
            game.autopilot.advance()
    except BaseException:
        game.close()
        game.player.close()
        raise
    return game


def open_window(settings: Settings, probe: GlProbe | None) -> Window:
    window = Window(settings.graphics, probe)
    for lack in window.missing:
        say(lack)
    return window


def seat_player(settings: Settings, choices: Choices | None) -> Player:
    player = Player(settings, choices)
    if player.sound and player.sound.missing:
        player.notices.complain(player.sound.missing)
    return player


def run(screen: Screen, frames: int | None = None, screenshot: Path | None = None) -> None:
    """Play to the end. However that comes, the recording is finished and the window closed."""
    try:
        play(screen, frames)
        while successor := screen.successor():
            screen = successor
            play(screen, frames)
        if screenshot:
            save_screenshot(screen, screenshot)
    finally:
        screen.player.close()
        screen.close()
        screen.window.close()


def play(screen: Playable, frames: int | None = None) -> None:
    """Run by the clock until the user quits, or for some frames of SCRIPTED_FRAME each."""
    with interrupts_deferred(lambda: setattr(screen, "running", False)):
        if frames is not None:
            for _ in range(frames):
                if not screen.running:
                    break
                screen.frame(SCRIPTED_FRAME)
            return
        limiter, last = pygame.Clock(), time.perf_counter()
        while screen.running:
            now = time.perf_counter()
            screen.frame(now - last)
            last = now
            limiter.tick(screen.settings.graphics.frame_limit)


def save_screenshot(screen: Playable, path: Path) -> None:
    with replacing(path) as draft:
        try:
            pygame.image.save(screen.window.canvas.image(), draft)
        except pygame.error as error:
            raise InputError(f"{path}: cannot be written: {error}") from None
