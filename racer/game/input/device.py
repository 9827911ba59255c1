"""One gamepad, wheel, set of pedals or shifter that is plugged in."""

from collections.abc import Iterator
from typing import NamedTuple

import pygame
from pygame._sdl2 import controller

from racer.game.input import sdl
from racer.game.input.bindings import Binding, Profile
from racer.game.input.controls import PEDALS, SHIFTER
from racer.game.storage.stored import StoredFile

# In the order of SDL's numbers.
_PAD_AXES = (
    "Left stick x", "Left stick y", "Right stick x", "Right stick y", "Left trigger",
    "Right trigger",
)  # fmt: skip
_PAD_BUTTONS = (
    "A", "B", "X", "Y", "Back", "Guide", "Start", "Left stick press", "Right stick press",
    "Left shoulder", "Right shoulder", "D-pad up", "D-pad down", "D-pad left", "D-pad right",
)  # fmt: skip
_HAT = {"up": (1, 1), "down": (1, -1), "left": (0, -1), "right": (0, 1)}  # coordinate and sign
_COMMANDS = {
    "A": "accept", "B": "back", "X": "clear", "Button 0": "accept", "Button 1": "back",
    "Left shoulder": "page up", "Right shoulder": "page down",
    **{f"{cross} {way}": way for cross in ("D-pad", "Hat 0") for way in _HAT},
}  # fmt: skip
_STICK_COMMANDS = {"Left stick x": ("left", "right"), "Left stick y": ("up", "down")}
_FULL_TRAVEL = 32767
_RELEASED = 0.1  # of a pedal's travel
_DOWN, _UP = 0.6, 0.4  # of its travel, at which an axis works as a button


class Signal(NamedTuple):
    """One input of a device has changed."""

    device: "Device"
    input: str
    reading: float
    pressed: list[str]  # the controls that went down
    lifted: list[str]
    command: str  # what it means in a menu, if anything
    down: bool  # whether that command is now held


def is_axis(name: str) -> bool:
    return name.startswith("Axis") or name in _PAD_AXES


class Device:
    """`values` holds each control that is on an axis, after its dead zone and curve."""

    def __init__(self, index: int, file: StoredFile, taken: set[str]) -> None:
        self.stick = stick = pygame.joystick.Joystick(index)
        self.id, self.name = stick.get_instance_id(), stick.get_name() or "A joystick"
        wheel = sdl.library().SDL_JoystickGetDeviceType(index) == sdl.WHEEL_TYPE
        known = controller.is_controller(index) and not wheel  # a pad's layout would hide pedals
        self._pad = controller.Controller(index) if known else None
        self.key = key = _identity(stick, self.name)
        twins = 1
        while self.key in taken:
            self.key = f"{key} #{(twins := twins + 1)}"
        self.profile = Profile(file, self.key, known)
        self.connected = True
        self.readings: dict[str, float] = {}  # only of the inputs that have reported
        self.values: dict[str, float] = {}
        self.down: set[str] = set()
        self._seen_released: set[str] = set()
        self._leaning = dict.fromkeys(_STICK_COMMANDS, "")
        for name, reading in self._poll():
            self._take(name, reading)

    @property
    def is_gamepad(self) -> bool:
        return self._pad is not None

    def handle(self, event: pygame.Event) -> list[Signal]:
        signals = (self._take(*change) for change in self._changes(event))
        return [signal for signal in signals if signal]

    def bind(self, control: str, binding: Binding | None) -> None:
        self.profile.bind(control, binding)
        self._seen_released.discard(control)
        self.read_again()

    def read_again(self) -> None:
        """Work out every control, after its bindings have changed."""
        self.values.clear()
        self.down.clear()
        for control, binding in self.profile.bindings.items():
            self._follow(control, binding)

    def _take(self, name: str, reading: float) -> Signal | None:
        # An axis reads exactly 0 until its device first reports, which for a pedal is half travel.
        if reading == self.readings.get(name, 0):
            return None
        if name not in self.readings:  # so an input that rests at 0 has been released until now
            self._seen_released |= {
                control
                for control, binding in self.profile.bindings.items()
                if binding.input == name and binding.travel(0.0) < _RELEASED
            }
        self.readings[name], before = reading, set(self.down)
        bound = [
            (c, binding) for c, binding in self.profile.bindings.items() if binding.input == name
        ]
        for control, binding in bound:
            self._follow(control, binding)
        pressed, lifted = list(self.down - before), list(before - self.down)
        in_shifter = any(control in SHIFTER for control, _ in bound)
        command = ("", False) if in_shifter else self._command(name, reading)
        return Signal(self, name, reading, pressed, lifted, *command)

    def _follow(self, control: str, binding: Binding) -> None:
        if binding.input not in self.readings:
            return
        travel = binding.travel(self.readings[binding.input])
        if control != "steer":
            if travel < max(_RELEASED, binding.dead_zone):
                self._seen_released.add(control)
            if control in PEDALS and control not in self._seen_released:
                travel = 0.0
            if travel > _DOWN:
                self.down.add(control)
            elif travel < _UP:
                self.down.discard(control)
        if is_axis(binding.input):
            self.values[control] = binding.shaped(travel)

    def _command(self, name: str, reading: float) -> tuple[str, bool]:
        if name not in _STICK_COMMANDS:
            return _COMMANDS.get(name, ""), reading > 0
        before, now = self._leaning[name], _STICK_COMMANDS[name][reading > 0]
        if abs(reading) > _DOWN and now != before:
            self._leaning[name] = now
            return now, True
        if abs(reading) < _UP:
            self._leaning[name] = ""
            return before, False
        return "", False

    def _poll(self) -> Iterator[tuple[str, float]]:
        if self._pad:
            for axis, name in enumerate(_PAD_AXES):
                yield name, max(self._pad.get_axis(axis) / _FULL_TRAVEL, -1.0)
            return
        for axis in range(self.stick.get_numaxes()):
            yield f"Axis {axis}", self.stick.get_axis(axis)
        for button in range(self.stick.get_numbuttons()):  # a shifter may be in gear
            yield f"Button {button}", float(self.stick.get_button(button))

    def _changes(self, event: pygame.Event) -> Iterator[tuple[str, float]]:
        if self._pad:
            if event.type == pygame.CONTROLLERAXISMOTION:
                yield _PAD_AXES[event.axis], max(event.value / _FULL_TRAVEL, -1.0)
            elif event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
                named = event.button < len(_PAD_BUTTONS)
                name = _PAD_BUTTONS[event.button] if named else f"Button {event.button}"
                yield name, float(event.type == pygame.CONTROLLERBUTTONDOWN)
        elif event.type == pygame.JOYAXISMOTION:
            yield f"Axis {event.axis}", min(max(event.value, -1.0), 1.0)
        elif event.type in (pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP):
            yield f"Button {event.button}", float(event.type == pygame.JOYBUTTONDOWN)
        elif event.type == pygame.JOYHATMOTION:
            for way, (coordinate, sign) in _HAT.items():
                yield f"Hat {event.hat} {way}", float(event.value[coordinate] == sign)


def _identity(stick: pygame.joystick.JoystickType, name: str) -> str:
    """Name a device the same in any port and order. Its whole GUID would change with firmware."""
    guid = bytes.fromhex(stick.get_guid())
    vendor, product = (int.from_bytes(guid[at : at + 2], "little") for at in (4, 8))
    counts = f"{stick.get_numaxes()} axes, {stick.get_numbuttons()} buttons"
    return f"{name} ({vendor:04x}:{product:04x}, {counts})"
