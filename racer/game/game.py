"""One drive in one window: each frame takes the input, steps the car and draws."""

import warnings
from collections.abc import Mapping
from typing import Any

import pygame

from racer.config.errors import InputError, InputWarning
from racer.config.settings import Settings
from racer.game import actions
from racer.game.autopilot import Autopilot
from racer.game.driver import Driver, Inputs
from racer.game.keyboard import Keyboard
from racer.game.pads import Pads
from racer.game.screen import Screen
from racer.game.stepper import Stepper
from racer.game.swapping import ModelSwap
from racer.game.window import Window
from racer.render.overlays.panel import Readout
from racer.render.scene import CarLook, Scene, ShownCar
from racer.sim.controls import Controls, Plan
from racer.sim.simulation import Simulation


class Game(Screen):
    def __init__(self, sim: Simulation, window: Window, settings: Settings) -> None:
        super().__init__(window, settings)
        self.sim = sim
        self.keyboard, self.pads = Keyboard(), Pads(settings.controls, self.notices.post)
        self.driver, self.autopilot = Driver(), Autopilot(sim)
        self.stepper = Stepper(sim, self._drive, self._recover_from_blow_up)
        self.swap: ModelSwap | None = None  # one that is under way
        self._focused = True

    def _advance(self, seconds: float) -> None:
        if self.swap and self.swap.advance():
            self.swap = None
        try:
            self.autopilot.advance()
        except InputError as error:
            self.notices.post(str(error), "driver")
        if not self.paused:
            self.stepper.advance(seconds)

    def _picture(self) -> tuple[Scene, Readout]:
        sim = self.sim
        channels = self.stepper.shown()
        scene = Scene(sim.road, [ShownCar(CarLook.of(sim.setup), channels)], sim.cones)
        readout = Readout(
            channels,
            self.stepper.history,
            sim.setup.car,
            sim.build.summary,
            aids=actions.badges(sim.setup.settings),
            timed=sim.road.length > 0,
            cones=len(sim.road.cones),
            driver=self.autopilot.status,
            tires=sim.build.tires,
            method=sim.build.method,
            contact_patch=sim.contact_patch,
            paused=self.paused,
            notices=self.notices.shown,
            hints=actions.HINTS,
            key_list=actions.KEY_LIST if self.listing_keys else (),
        )
        return scene, readout

    def apply(self, changes: Mapping[str, Any]) -> bool:
        """Change the setup and say whether that worked. Complaints become notices."""
        with warnings.catch_warnings(record=True) as complaints:
            warnings.simplefilter("always", InputWarning)
            try:
                self.sim.apply(changes)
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
        self._start_afresh()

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
        self.keyboard.handle(event)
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
        if action and (self._focused or event.type == pygame.KEYDOWN):
            actions.ACTIONS[action].perform(self)
