"""The "move the axis now" page, for one control or for several in turn."""

from collections.abc import Sequence

import pygame
from msgspec.structs import replace

from racer.config.errors import InputError
from racer.game.app.screen import Screen
from racer.game.input.bindings import Binding
from racer.game.input.capture import Capture
from racer.game.input.controls import CONTROLS, PEDALS
from racer.game.input.device import Device, Signal, is_axis
from racer.game.menus.listening import Listening
from racer.render.menus.menu import Menu
from racer.render.menus.rows import Button, Heading, Page, Row, Text

WHEEL_STEPS = ("steer", "throttle", "brake", "clutch", "shift_up", "shift_down", "menu")
_ADVICE = {
    "steer": "Turn it fully left, then fully right, and centre it. Then press Enter.",
    **dict.fromkeys(PEDALS, "Press it all the way now, and let go. Then press Enter."),
}


def binding_page(screen: Screen, controls: Sequence[str], device: Device | None = None) -> Page:
    """Listen to one device, or to them all."""
    binder = _Binder(screen, controls, device)
    return Listening("Bind", binder.rows, live=True, hear=binder.hear)


class _Binder:
    def __init__(self, screen: Screen, controls: Sequence[str], device: Device | None) -> None:
        self._screen, self._devices, self._only = screen, screen.player.devices, device
        self._controls, self._step = controls, -1
        self._go_on()

    @property
    def _control(self) -> str:
        return self._controls[self._step]

    def rows(self) -> list[Row]:
        several, sweep = len(self._controls) > 1, self._capture.sweep
        count = f", {self._step + 1} of {len(self._controls)}" * several
        rows = [
            Heading(CONTROLS[self._control].meaning + count),
            Text(_ADVICE.get(self._control, "Press its button, or move the lever there, now.")),
        ]
        if not sweep:
            return [
                *rows,
                Button("Skip" if several else "Cancel", self._go_on, "nothing has moved"),
            ]
        share = round((sweep.now - sweep.least) / sweep.size, 2)
        about = self._complaint or "Any button on a device does as well as Enter."
        found = f"{sweep.input} of {sweep.device.name}"
        return [*rows, Button("Done", self._accept, found, help=about, level=share)]

    def hear(self, menu: Menu, signal: pygame.Event | Signal) -> bool:
        if not isinstance(signal, Signal) or self._only not in (None, signal.device):
            return False
        if is_axis(signal.input):
            self._capture.add(signal)
        elif "menu" in signal.pressed and self._control != "menu":
            menu.back()
        elif signal.reading and self._capture.sweep:
            self._accept()
        elif signal.reading and self._control != "steer":
            self._bind(signal.device, Binding(signal.input))
        return True

    def _accept(self) -> None:
        if not (sweep := self._capture.sweep):
            return
        try:
            binding = self._capture.binding(sweep)
        except InputError as error:
            self._complaint = f"{error}."
            self._screen.notices.post(str(error), "binding")
            return
        old = sweep.device.profile.bindings.get(self._control)
        if old and old.input == binding.input:  # calibrating again keeps the feel
            binding = replace(
                binding, dead_zone=old.dead_zone, saturation=old.saturation, curve=old.curve
            )
        self._bind(sweep.device, binding)

    def _bind(self, device: Device, binding: Binding) -> None:
        lost = self._devices.bind(device, self._control, binding)
        note = "".join(f". It no longer does: {CONTROLS[name].meaning}" for name in lost)
        meaning = CONTROLS[self._control].meaning
        self._screen.notices.post(f"{meaning}: {binding.input} of {device.name}{note}", "binding")
        self._go_on()

    def _go_on(self) -> None:
        if self._step + 1 < len(self._controls):
            self._step += 1
            self._capture, self._complaint = Capture(self._devices, self._control == "steer"), ""
        elif self._screen.menu:
            self._screen.menu.back()
