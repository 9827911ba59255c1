"""Steering by the mouse. Its left button is the throttle, and its right the brake."""

from collections.abc import Callable

import pygame

from racer.game.input.keyboard import Keyboard

_PEDALS = {pygame.BUTTON_LEFT: "throttle", pygame.BUTTON_RIGHT: "brake"}


class Mouse:
    def __init__(self, keyboard: Keyboard) -> None:
        self._keyboard = keyboard
        self.driving = False
        self._offset = 0.0  # from the window's middle, as a share of its width, positive left

    def set_driving(self, driving: bool, hold: Callable[[bool], None]) -> None:
        """While it drives, the pointer stays in the window. It starts from straight ahead."""
        if driving == self.driving:
            return
        self.driving, self._offset = driving, 0.0
        hold(driving)
        for button in _PEDALS:
            self._keyboard.lift(("mouse", button))

    def handle(self, event: pygame.Event, width: int) -> bool:
        """Say whether the event was used."""
        if not self.driving:
            return False
        if event.type == pygame.MOUSEMOTION:
            self._offset = 0.5 - event.pos[0] / width
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button in _PEDALS:
            self._keyboard.press(("mouse", event.button), _PEDALS[event.button])
        elif event.type == pygame.MOUSEBUTTONUP and event.button in _PEDALS:
            self._keyboard.lift(("mouse", event.button))
        else:
            return False
        return True

    def steer(self, travel: float) -> float:
        """Return -1 to 1, positive left, for a travel from lock to lock [window widths]."""
        return min(max(2 * self._offset / travel, -1.0), 1.0)
