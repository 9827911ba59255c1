"""Between the person and the game: keys, mouse and devices in; rumble and steering force out."""

from dataclasses import replace
from typing import TYPE_CHECKING

import pygame

from racer.game.actions import remind_of_automatic
from racer.game.app.drive_screen import DriveScreen
from racer.game.input.controls import HELD, PEDALS, SHIFTER, Hands, Inputs
from racer.game.input.device import Signal, is_axis
from racer.game.input.keyboard import Keyboard
from racer.game.input.mouse import Mouse
from racer.sim.controls import Controls

if TYPE_CHECKING:
    from racer.render.menus.menu import Menu

_SLIDER_COMMANDS = {f"slider_{way}": way for way in ("up", "down", "left", "right")}
# Unless they have other jobs. A Mac's keyboard has no Delete.
_SLIDER_KEYS = {pygame.K_RETURN: "accept", pygame.K_DELETE: "clear", pygame.K_0: "clear"}


def _is_for(sliders: "Menu", command: str) -> bool:
    """On a slider, the button that accepts keeps its job of driving."""
    from racer.render.menus.rows import Button

    pressable = command == "accept" and isinstance(sliders.focused, Button)
    return pressable or command in _SLIDER_COMMANDS.values()


class InputRouter:
    def __init__(self, game: DriveScreen) -> None:
        self._game, self._player = game, game.player
        self.keyboard = Keyboard()
        self.mouse = Mouse(self.keyboard)

    def controls(self, keys: Inputs) -> Controls:
        game = self._game
        hands = self._player.devices.read() if game.focused else Hands()
        if self.mouse.driving:
            steer = hands.inputs.steer + self.mouse.steer(game.settings.controls.mouse_travel)
            hands = hands._replace(inputs=replace(hands.inputs, steer=steer))
        controls = game.assist.controls(game.sim, keys, hands, game.settings.controls.steering_aid)
        if game.assist.grinding:
            game.notices.post("The gear will not go in: press the clutch")
        return controls

    def feel(self, seconds: float, driving: bool) -> None:
        """Work the motors, or release them in a frame in which the person is not driving."""
        game, player, settings = self._game, self._player, self._game.settings.controls
        now, wheel = game.stepper.now, player.devices.wheel if settings.force_feedback else None
        if wheel and driving:
            player.force.follow(wheel, now, game.sim.build, settings, seconds)
        else:
            player.force.rest(seconds)
        pad = player.devices.in_use if driving else None
        # On a wheel, rumble would be played by the motor that has the steering force.
        player.rumble.follow(pad if pad and pad.is_gamepad else None, now, settings.rumble, seconds)
        steers = settings.mouse_steering and game.focused and not (game.halted or game.sliders)
        self.mouse.set_driving(steers, game.window.hold_mouse)

    def let_go(self) -> None:
        self.keyboard.release()
        if self._game.sliders:
            self._game.sliders.release()

    def handle(self, event: pygame.Event) -> bool:
        """Take a key or the mouse, and say whether that was of use."""
        game = self._game
        if event.type not in (pygame.KEYDOWN, pygame.KEYUP):
            for_sliders = game.sliders and game.sliders.handle_mouse(event)
            if game.sliders and game.sliders.closed:
                game.sliders = None
            return for_sliders or self.mouse.handle(event, game.window.canvas.size[0])
        down = event.type == pygame.KEYDOWN
        if control := self._player.keys.control_of(event.key):
            self._work(event.key, control, down)
            if down and control == "throttle":
                self._player.devices.in_use = None  # a pad that lies on the desk keeps still
        elif down and game.sliders and event.key in _SLIDER_KEYS:
            game.sliders.press(_SLIDER_KEYS[event.key])
        return True

    def take_signal(self, signal: Signal) -> None:
        sliders, axis = self._game.sliders, is_axis(signal.input)
        for control in signal.lifted:
            self._work((signal.device.id, control), control, down=False)
        if sliders and not axis and _is_for(sliders, signal.command):
            (sliders.press if signal.down else sliders.release)(signal.command)
            return
        for control in signal.pressed:
            if not (axis and control in PEDALS):  # those are read by their travel
                self._work((signal.device.id, control), control, down=True)

    def _work(self, by: object, control: str, down: bool) -> None:
        game = self._game
        if control in HELD:
            self.keyboard.press(by, control) if down else self.keyboard.lift(by)
        elif control in _SLIDER_COMMANDS:
            if game.sliders:
                (game.sliders.press if down else game.sliders.release)(_SLIDER_COMMANDS[control])
        elif down and SHIFTER.get(control, 0) > 1:
            remind_of_automatic(game)
        elif down:
            game.perform(control)
