"""One drive in one window: each frame takes the input, steps the car and draws."""

from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from racer.game import actions
from racer.game.app.drive_screen import DriveScreen
from racer.game.app.player import Player
from racer.game.app.screen import Screen
from racer.game.app.window import Window
from racer.game.core.script import Script
from racer.game.core.session import Session
from racer.game.input.controls import Inputs
from racer.game.input.device import Signal
from racer.game.input.keyboard import KeyMap
from racer.game.input.router import Cockpit
from racer.game.replay.ghost import Ghost
from racer.game.setup.ab_setups import Pair
from racer.recording.reader import Recording
from racer.render.overlays.panel import Readout
from racer.render.scene import CarLook, Scene, ShownCar
from racer.sim.controls import Controls
from racer.sim.simulation import Simulation

if TYPE_CHECKING:
    from racer.render.menus.menu import Menu
    from racer.render.menus.rows import Page

_HINTED = ("menu", "recover", "rewind", "method", "model", "camera", "overlays", "tune")


def _hints(keys: KeyMap) -> list[tuple[str, str]]:
    arrows = [("Arrows", "drive")] * (keys.control_of(pygame.K_UP) == "throttle")
    return [
        *arrows,
        *((keys.label(name), name) for name in _HINTED),
        (keys.label("keys"), "all keys"),
    ]


class Game(DriveScreen):
    def __init__(
        self,
        sim: Simulation,
        window: Window,
        player: Player,
        pair: Pair | None = None,
        ghost: Ghost | None = None,
        record: Path | None = None,
        script: Script | None = None,
    ) -> None:
        Screen.__init__(self, window, player)
        self.cockpit = Cockpit(self)
        telemetry = player.settings.telemetry
        Session.__init__(self, sim, telemetry, player.choices, pair, ghost, record, script)
        self._next: Screen | None = None

    def watch(self, label: str, recording: Recording) -> None:
        from racer.game.replay.viewer import ShownDrive, Viewer

        drive = ShownDrive(label, recording.log, recording.build_at(0))
        self._next = Viewer([drive], self.window, self.player, Game, recording, self)
        self.running = False

    def successor(self) -> Screen | None:
        following, self._next = self._next, None
        return following

    def toggle_sliders(self) -> None:
        from racer.game.menus.tuning import tuning_menu

        self.sliders = None if self.sliders else tuning_menu(self)

    def perform(self, control: str) -> None:
        if control == "menu" and self.sliders and not self.listing_keys:
            self.sliders = None
        elif action := actions.ACTIONS.get(control):
            action(self)
            self.refresh_menus()
        else:
            super().perform(control)

    def _advance(self, seconds: float) -> None:
        if self.sliders:
            self.sliders.advance(seconds)
        holds = self.cockpit.keyboard.holds
        self.painter.looking_back = holds("look_back")
        self.pass_time(seconds, self.halted, holds("rewind"))
        still = self.halted or self.rewind.under_way
        self.cockpit.feel(seconds, driving=not still and self.focused and self.person_drives)
        heard = self.rewind.moment.channels if self.rewind.under_way else self.stepper.now
        self.player.hear(None if self.halted else heard, self.sim.setup.car)

    def _picture(self) -> tuple[Scene, Readout]:
        sim, ghost, rewinding = self.sim, self.ghost, self.rewind.under_way
        channels = self.rewind.shown() if rewinding else self.stepper.shown()
        car, keys = ShownCar(CarLook.of(sim.setup), channels), self.player.keys
        return Scene(sim.road, [car], sim.cones, ghost.cars(channels) if ghost else ()), Readout(
            channels,
            self.stepper.history,
            sim.setup.car,
            sim.build.summary,
            aids={aid.badge: actions.aid_is_on(self, aid) for aid in actions.AIDS},
            timed=sim.road.length > 0,
            cones=len(sim.road.cones),
            driver="Rewinding" if rewinding else self._status(),
            tires=sim.build.tires,
            method=sim.build.method,
            contact_patch=None if rewinding else sim.contact_patch,
            paused=self.halted,
            pace=self.pace,
            notices=self.notices.shown,
            hints=_hints(keys),
            key_list=keys.listed if self.listing_keys else (),
            legend=self.sides.legend(),
            shadow=None if rewinding else sim.shadow_channels(),
            ghost=ghost.gap(channels) if ghost else None,
            prompt=self.naming.prompt if self.naming else None,
        )

    def _status(self) -> str:
        script = self.script
        who = f"{script.name} drives" if script and script.driving else self.autopilot.status
        if self.sim.road.is_open and self.stepper.now["lap"] > 1:
            who = f"Finished · {self.player.keys.label('restart')} restarts"
        return who if self.pace == 1 else f"{who} · slow motion 1/{1 / self.pace:.0f}"

    def _read_keys(self) -> Inputs:
        return self.cockpit.keyboard.read()

    def _persons_controls(self, keys: Inputs) -> Controls:
        return self.cockpit.controls(keys)

    def _main_page(self) -> "Page":
        from racer.game.menus.main import game_page

        return game_page(self)

    def _shown_menu(self) -> "Menu | None":
        return self.menu or self.sliders

    def _follow_focus(self, focused: bool) -> None:
        super()._follow_focus(focused)
        if not focused:
            self.notices.post("The window lost the focus: the controls are released", "focus")

    def _let_go(self) -> None:
        self.cockpit.let_go()

    def _handle(self, event: pygame.Event) -> bool:
        return self.cockpit.handle(event)

    def _take_signal(self, signal: Signal) -> None:
        self.cockpit.take_signal(signal)
