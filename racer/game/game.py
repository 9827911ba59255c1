"""One drive in one window: each frame takes the input, steps the car and draws."""

import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pygame

from racer.config.errors import InputError, InputWarning
from racer.formats.sources import Sources
from racer.game import actions
from racer.game.autopilot import Autopilot
from racer.game.best_laps import BestLaps
from racer.game.cockpit import Cockpit
from racer.game.driver import Driver
from racer.game.drives import DriveFile
from racer.game.garage import Garage
from racer.game.ghost import Ghost
from racer.game.input.device import Signal
from racer.game.input.keyboard import KeyMap
from racer.game.player import Player
from racer.game.rewind import Rewind
from racer.game.screen import Screen
from racer.game.script import Script
from racer.game.sides import Pair, Sides
from racer.game.stepper import LONGEST_CATCH_UP, Stepper
from racer.game.tuning import Tuning
from racer.game.window import Window
from racer.render.overlays.panel import Readout
from racer.render.scene import CarLook, Channels, Scene, ShownCar
from racer.sim.controls import Controls, Plan
from racer.sim.simulation import Simulation
from racer.telemetry.stream import Stream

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


class Game(Screen):
    """It records from the start, into `record` if given. A `ghost` stands in for the best lap.

    A `script` has the car at the start, and takes the computer driver's place.
    """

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
        super().__init__(window, player)
        notify, telemetry = self.notices.post, player.settings.telemetry
        self.sim: Simulation = sim
        self.sides: Sides = Sides(sim, pair)
        self.rewind = Rewind()
        self.cockpit, self.autopilot, self.script = Cockpit(self), Autopilot(sim), script
        self.stepper = Stepper(sim, self._drive, self._recover_from_blow_up, self._remember)
        self.garage, self.tuning = Garage(self), Tuning(self)
        self.sliders: Menu | None = None  # open beside the road, while the car drives
        self.pace = 1.0  # simulated seconds in a real one
        self.laps, self.given_ghost, self.showing_ghost = BestLaps(notify), ghost, True
        self._stream = Stream(telemetry)
        self.file = DriveFile(sim, record, telemetry.unkept_megabytes, notify)
        self._was_still = False
        self._next: Screen | None = None

    @property
    def ghost(self) -> Ghost | None:
        return (self.given_ghost or self.laps.ghost) if self.showing_ghost else None

    def close(self) -> None:
        self.file.close()
        self._stream.close()

    def give_way_to(self, screen: Screen) -> None:
        self._next, self.running = screen, False

    def successor(self) -> Screen | None:
        following, self._next = self._next, None
        return following

    def apply(self, changes: Mapping[str, Any]) -> bool:
        return self.attempt(lambda: self.sim.apply(changes))

    def attempt(self, change: Callable[[], None]) -> bool:
        """Change the setup and say whether that worked. Complaints become notices."""
        with warnings.catch_warnings(record=True) as complaints:
            warnings.simplefilter("always", InputWarning)
            try:
                change()
            except InputError as error:
                self.notices.post(str(error), "setup")
                return False
        for complaint in complaints:
            self.notices.post(str(complaint.message))
        self.stepper.jump()
        return True

    def hand_over(self) -> None:
        """Give the car to the computer, or take it back."""
        if not self._person_drives:
            self.cockpit.driver = Driver()
        try:
            if self.script and self.script.driving:
                self.script.driving = False
            elif self.script:
                self.script.engage()
            elif self.autopilot.wanted:
                self.autopilot.wanted = False
            else:
                self.autopilot.engage()
        except InputError as error:
            self.notices.post(str(error), "driver")

    def start_drive(self, sources: Sources) -> None:
        """Go to the start on another car or track. On an InputError the drive goes on."""
        road, computer_drove = self.sim.road, self.autopilot.wanted
        with self.file.between_drives():
            self.sim.apply(sources)
            self.restart()
        self.given_ghost = self.given_ghost if self.sim.road is road else None
        self.autopilot = Autopilot(self.sim)
        if computer_drove:
            self.hand_over()

    def toggle_sliders(self) -> None:
        from racer.game.menus.tuning import tuning_menu

        self.sliders = None if self.sliders else tuning_menu(self)

    def refresh_menus(self) -> None:
        for menu in (self.menu, self.sliders):
            if menu:
                menu.refresh()

    def perform(self, control: str) -> None:
        if control == "menu" and self.sliders and not self.listing_keys:
            self.sliders = None
        elif action := actions.ACTIONS.get(control):
            action(self)
            self.refresh_menus()
        else:
            super().perform(control)

    def recover(self) -> None:
        self.sim.recover()
        self._start_afresh()

    def restart(self) -> None:
        self.sim.reset()
        self.stepper.history.clear()
        self.rewind.forget()
        self._start_afresh()

    @property
    def _person_drives(self) -> bool:
        return not (self.autopilot.plan or (self.script and self.script.driving))

    def _advance(self, seconds: float) -> None:
        if self.sliders:
            self.sliders.advance(seconds)
        self.tuning.advance(seconds)
        self.garage.advance(seconds)
        try:
            self.autopilot.advance()
        except InputError as error:
            self.notices.post(str(error), "driver")
        self.painter.looking_back = self.cockpit.keyboard.holds("look_back")
        self._follow_rewind(min(seconds, LONGEST_CATCH_UP))
        still = self.halted or self.rewind.under_way
        if not still:
            self.stepper.advance(self.pace * seconds)
        elif not self._was_still:
            self.file.flush()
        self._was_still = still
        self.file.check()
        self.laps.follow(self.sim.build)
        self._stream.send(self.stepper.now, self.sim.setup.car.limit_rpm)
        self.cockpit.feel(seconds, driving=not still and self.focused and self._person_drives)
        heard = self.rewind.moment.channels if self.rewind.under_way else self.stepper.now
        self.player.hear(None if self.halted else heard, self.sim.setup.car)

    def _follow_rewind(self, seconds: float) -> None:
        if self.cockpit.keyboard.holds("rewind"):
            self.rewind.go_back(seconds, self.sim)
            if self.rewind.under_way:
                self.stepper.history.forget_after(self.rewind.moment.channels["t"])
        elif self.rewind.under_way:
            self.attempt(self._finish_rewind)

    def _finish_rewind(self) -> None:
        self.cockpit.driver = self.rewind.finish(self.sim)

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

    def _remember(self, channels: Channels) -> None:
        self.rewind.remember(self.sim, channels, self.cockpit.driver)
        self.laps.add(channels, self.sim.build, self._person_drives)

    def _start_afresh(self) -> None:
        self.cockpit.driver = Driver()
        self.stepper.release_controls()
        self.stepper.jump()

    def _recover_from_blow_up(self) -> None:
        self.recover()
        self.notices.post("The physics stopped being finite, so the car was recovered")

    def _drive(self, sim: Simulation) -> Controls | Plan:
        # Always read, or a tap would be kept until the car is handed back.
        keys = self.cockpit.keyboard.read()
        if self.script and self.script.driving:
            try:
                return self.script.controls(sim)
            except InputError as error:
                self.notices.complain(str(error))
        return self.autopilot.plan or self.cockpit.controls(keys)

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
