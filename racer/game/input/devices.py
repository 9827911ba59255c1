"""All the devices that are plugged in, as they come and go."""

import contextlib
from collections.abc import Callable, Iterator

import pygame
from pygame._sdl2 import controller

from racer.game.input.bindings import Binding
from racer.game.input.controls import PEDALS, SHIFTER, Hands, Inputs, Turn
from racer.game.input.device import Device, Signal
from racer.game.storage.stored import StoredFile

_MOVES = {
    pygame.JOYAXISMOTION, pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP, pygame.JOYHATMOTION,
    pygame.CONTROLLERAXISMOTION, pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP,
}  # fmt: skip


class Devices:
    """The device that asks for the most gets each control."""

    def __init__(self, file: StoredFile, notify: Callable[[str], None]) -> None:
        self._file, self._notify = file, notify
        self._devices: dict[int, Device] = {}
        self._unplugged: list[Device] = []
        self._hands: Hands | None = None
        self._by_lever = True
        self.in_use: Device | None = None  # the one that last worked the throttle
        with contextlib.suppress(pygame.error):  # the keyboard still works
            pygame.joystick.init()
            controller.init()
            for index in range(pygame.joystick.get_count()):
                self._connect(index)

    def __len__(self) -> int:
        return len(self._devices)

    def __iter__(self) -> Iterator[Device]:
        return iter(self._devices.values())

    @property
    def wheel(self) -> Device | None:
        """Return the steering wheel that is turned furthest, if one is bound."""
        wheels = (d for d in self if d.profile.wheel.direct and "steer" in d.profile.bindings)
        return max(wheels, key=lambda device: abs(device.values.get("steer", 0)), default=None)

    def handle(self, event: pygame.Event) -> list[Signal]:
        if event.type in _MOVES and (device := self._devices.get(event.instance_id)):
            signals, self._hands = device.handle(event), None
            for signal in signals:
                self._by_lever |= any(control in SHIFTER for control in signal.pressed)
                self.in_use = device if "throttle" in signal.pressed else self.in_use
            return signals
        if event.type == pygame.JOYDEVICEADDED:
            self._connect(event.device_index)
        elif event.type == pygame.JOYDEVICEREMOVED and event.instance_id in self._devices:
            device, self._hands = self._devices.pop(event.instance_id), None
            device.connected = False
            self._unplugged = [*(d for d in self._unplugged if d.key != device.key), device]
            self._notify(f"{device.name} was unplugged: its controls are released")
            return [Signal(device, "", 0.0, [], list(device.down), "", False)]
        return []

    def bind(self, device: Device, control: str, binding: Binding | None) -> list[str]:
        """Return the other controls that lose the input."""
        rivals = [c for c in device.profile.rivals(binding) if c != control] if binding else []
        for rival in rivals:
            device.bind(rival, None)
        device.bind(control, binding)
        self.changed()
        return rivals

    def changed(self) -> None:
        """Take note that a device's profile was edited."""
        self._hands = None

    def leave_lever(self) -> None:
        """Let paddles or keys shift, until the lever is next put in a gear."""
        self._by_lever, self._hands = False, None

    def read(self) -> Hands:
        self._hands = self._hands or self._together()
        return self._hands

    def _together(self) -> Hands:
        sticks = (d.values.get("steer", 0.0) for d in self if not d.profile.wheel.direct)
        pedals = (max((d.values.get(pedal, 0.0) for d in self), default=0.0) for pedal in PEDALS)
        inputs, wheel = Inputs(max(sticks, key=abs, default=0.0), *pedals), self.wheel
        turn = (
            Turn(wheel.values.get("steer", 0.0), wheel.profile.wheel.rotation_deg)
            if wheel
            else None
        )
        shifters = [d for d in self if not SHIFTER.keys().isdisjoint(d.profile.bindings)]
        gears = (SHIFTER[control] for d in shifters for control in d.down if control in SHIFTER)
        return Hands(inputs, turn, min(gears, default=0) if shifters and self._by_lever else None)

    def _connect(self, index: int) -> None:
        with contextlib.suppress(pygame.error):  # it may be gone again already
            if pygame.joystick.Joystick(index).get_instance_id() in self._devices:
                return
            device = Device(index, self._file, {other.key for other in self})
            for earlier in self._unplugged:
                if earlier.key == device.key:  # the file was read before any edits
                    device.profile = earlier.profile
                    device.read_again()
            self._devices[device.id], self._hands = device, None
            advice = "" if device.profile.bindings else ". Bind it under Esc, Controls"
            self._notify(f"{device.name} is connected{advice}")
