"""One drive in one window: each frame takes the input, steps the car and draws."""

import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pygame

from racer.config.errors import InputError, InputWarning
from racer.config.settings import Settings
from racer.game import actions
from racer.game.autopilot import Autopilot
from racer.game.best_laps import BestLaps
from racer.game.driver import Driver, Inputs
from racer.game.drives import DriveFile
from racer.game.ghost import Ghost
from racer.game.keyboard import Keyboard
from racer.game.naming import Naming
from racer.game.pads import Pads
from racer.game.rewind import Rewind
from racer.game.screen import Screen
from racer.game.sides import Pair, Sides
from racer.game.stepper import LONGEST_CATCH_UP, Stepper
from racer.game.swapping import ModelSwap
from racer.game.window import Window
from racer.render.overlays.panel import Readout
from racer.render.scene import CarLook, Channels, Scene, ShownCar
from racer.sim.controls import Controls, Plan
from racer.sim.simulation import Simulation
from racer.telemetry.stream import Stream


class Game(Screen):
    """It records from the start, into `record` if given. A `ghost` stands in for the best lap."""

    def __init__(
        self,
        sim: Simulation,
        window: Window,
        settings: Settings,
        pair: Pair | None = None,
        ghost: Ghost | None = None,
        record: Path | None = None,
    ) -> None:
        super().__init__(window, settings)
        notify, telemetry = self.notices.post, settings.telemetry
        self.sim, self.sides, self.rewind = sim, Sides(sim, pair), Rewind()
        self.keyboard, self.pads = Keyboard(), Pads(settings.controls, notify)
        self.driver, self.autopilot = Driver(), Autopilot(sim)
        self.stepper = Stepper(sim, self._drive, self._recover_from_blow_up, self._remember)
        self.swap: ModelSwap | None = None  # one that is under way
        self.naming: Naming | None = None  # likewise
        self.laps, self._given_ghost, self.showing_ghost = BestLaps(notify), ghost, True
        self._stream = Stream(telemetry)
        self.file = DriveFile(sim, record, telemetry.unkept_megabytes, notify)
        self._focused, self._was_still = True, False

    @property
    def ghost(self) -> Ghost | None:
        return (self._given_ghost or self.laps.ghost) if self.showing_ghost else None

    def close(self) -> None:
        self.file.close()
        self._stream.close()

    def apply(self, changes: Mapping[str, Any]) -> bool:
        return self.attempt(lambda: self.sim.apply(changes))

    def attempt(self, change: Callable[[], None]) -> bool:
        """Change the setup and say whether that worked. Complaints become notices."""
        with warnings.catch_warnings(record=True) as complaints:
            warnings.simplefilter("always", InputWarning)
            try:
                change()
            except InputError as error:
                self.notices.post(str(error))
                return False
        for complaint in complaints:
            self.notices.post(str(complaint.message))
        self.stepper.jump()
        return True

    def hand_over(self) -> None:
        """Give the car to the computer, or take it back."""
        if self.autopilot.wanted:
            if self.autopilot.plan:
                self.driver = Driver()
            self.autopilot.wanted = False
            return
        try:
            self.autopilot.engage()
        except InputError as error:
            self.notices.post(str(error), "driver")

    def recover(self) -> None:
        self.sim.recover()
        self._start_afresh()

    def restart(self) -> None:
        self.sim.reset()
        self.stepper.history.clear()
        self.rewind.forget()
        self._start_afresh()

    def _advance(self, seconds: float) -> None:
        if self.swap and self.swap.advance():
            self.swap = None
        try:
            self.autopilot.advance()
        except InputError as error:
            self.notices.post(str(error), "driver")
        self._follow_rewind(min(seconds, LONGEST_CATCH_UP))
        still = self.paused or self.rewind.under_way or self.naming is not None
        if not still:
            self.stepper.advance(seconds)
        elif not self._was_still:
            self.file.flush()
        self._was_still = still
        self.file.check()
        self.laps.follow(self.sim.build)
        self._stream.send(self.stepper.now, self.sim.setup.car.limit_rpm)

    def _follow_rewind(self, seconds: float) -> None:
        held = self.keyboard.rewinding or (self._focused and self.pads.rewinding)
        if held and not self.naming:
            self.rewind.go_back(seconds, self.sim)
            if self.rewind.under_way:
                self.stepper.history.forget_after(self.rewind.moment.channels["t"])
        elif self.rewind.under_way:
            self.attempt(self._finish_rewind)

    def _finish_rewind(self) -> None:
        self.driver = self.rewind.finish(self.sim)

    def _picture(self) -> tuple[Scene, Readout]:
        sim, ghost, rewinding = self.sim, self.ghost, self.rewind.under_way
        channels = self.rewind.shown() if rewinding else self.stepper.shown()
        car = ShownCar(CarLook.of(sim.setup), channels)
        return Scene(sim.road, [car], sim.cones, ghost.cars(channels) if ghost else ()), Readout(
            channels,
            self.stepper.history,
            sim.setup.car,
            sim.build.summary,
            aids=actions.badges(sim.setup.settings),
            timed=sim.road.length > 0,
            cones=len(sim.road.cones),
            driver="Rewinding" if rewinding else self.autopilot.status,
            tires=sim.build.tires,
            method=sim.build.method,
            contact_patch=None if rewinding else sim.contact_patch,
            paused=self.paused,
            notices=self.notices.shown,
            hints=actions.HINTS,
            key_list=actions.KEY_LIST if self.listing_keys else (),
            legend=self.sides.legend(),
            shadow=None if rewinding else sim.shadow_channels(),
            ghost=ghost.gap(channels) if ghost else None,
            prompt=self.naming.prompt if self.naming else None,
        )

    def _remember(self, channels: Channels) -> None:
        self.rewind.remember(self.sim, channels, self.driver)
        self.laps.add(channels, self.sim.build)

    def _start_afresh(self) -> None:
        self.driver = Driver()
        self.stepper.release_controls()
        self.stepper.jump()

    def _recover_from_blow_up(self) -> None:
        self.recover()
        self.notices.post("The physics stopped being finite, so the car was recovered")

    def _drive(self, sim: Simulation) -> Controls | Plan:
        keys = self.keyboard.read()  # always, or a tap would be kept until the car is handed back
        if plan := self.autopilot.plan:
            return plan
        pad, wheel = self.pads.read() if self._focused else (Inputs(), 0.0)
        return self.driver.controls(sim, keys, pad, wheel)

    def _handle(self, event: pygame.Event) -> None:
        action = self.pads.handle(event)
        if event.type == pygame.KEYDOWN:
            action = actions.ACTIONS_BY_KEY.get(event.key)
        elif event.type == pygame.WINDOWFOCUSGAINED:
            self._focused = True
            self.notices.withdraw("focus")
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._focused = False
            self.keyboard.release()
            self.notices.post("The window lost the focus: the controls are released", "focus")
        if self.naming:
            self.naming = None if self.naming.handle(event) else self.naming
            return
        self.keyboard.handle(event)
        if action and (self._focused or event.type == pygame.KEYDOWN):
            actions.ACTIONS[action].perform(self)
