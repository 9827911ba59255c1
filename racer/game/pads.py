"""Gamepads, joysticks and wheels, as they come and go."""

import contextlib
from collections.abc import Callable
from dataclasses import astuple

import pygame
from pygame._sdl2 import controller

from racer.config.settings import ControlSettings
from racer.game.driver import Inputs
from racer.game.pedals import Pedal, PedalPair, on_one_axis, past_dead_zone

_FULL_TRAVEL = 32767
_STICK_CURVE = 1.5  # a thumb stick's travel is short, so its middle is made finer
_WHEEL_DEAD_ZONE = 0.1  # of the stick's

# The names of actions, by button.
GAMEPAD_BUTTONS = {
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: "shift_up",
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: "shift_down",
    pygame.CONTROLLER_BUTTON_Y: "recover",
    pygame.CONTROLLER_BUTTON_B: "computer",
    pygame.CONTROLLER_BUTTON_BACK: "restart",
    pygame.CONTROLLER_BUTTON_START: "pause",
    pygame.CONTROLLER_BUTTON_DPAD_UP: "method",
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: "model",
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "view",
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "overlays",
}
JOYSTICK_BUTTONS = {3: "recover", 4: "shift_up", 5: "shift_down"}
GAMEPAD_REWIND, JOYSTICK_REWIND = pygame.CONTROLLER_BUTTON_RIGHTSTICK, 2  # held


class _Gamepad:
    """A device whose layout SDL knows."""

    def __init__(self, index: int) -> None:
        self._pad = controller.Controller(index)
        self._triggers = {
            pygame.CONTROLLER_AXIS_TRIGGERRIGHT: Pedal(),
            pygame.CONTROLLER_AXIS_TRIGGERLEFT: Pedal(),
        }

    def read(self, settings: ControlSettings) -> tuple[Inputs, float]:
        pad, dead_zone = self._pad, settings.dead_zone
        stick = past_dead_zone(pad.get_axis(pygame.CONTROLLER_AXIS_LEFTX) / _FULL_TRAVEL, dead_zone)
        throttle, brake = (
            trigger.read(pad.get_axis(axis) / _FULL_TRAVEL, dead_zone)
            for axis, trigger in self._triggers.items()
        )
        clutch, handbrake = (
            float(pad.get_button(button))
            for button in (pygame.CONTROLLER_BUTTON_X, pygame.CONTROLLER_BUTTON_A)
        )
        steer = -stick * abs(stick) ** (_STICK_CURVE - 1)
        return Inputs(steer, throttle, brake, clutch, handbrake), 0.0

    @property
    def rewinding(self) -> bool:
        return self._pad.get_button(GAMEPAD_REWIND)


class _Joystick:
    """Any other device, read by the axis numbers in the settings."""

    def __init__(self, stick: pygame.joystick.JoystickType, settings: ControlSettings) -> None:
        self._stick, self._pedals = stick, PedalPair(settings.pedal_rest)

    def read(self, settings: ControlSettings) -> tuple[Inputs, float]:
        stick, dead_zone = self._stick, settings.dead_zone
        count = stick.get_numaxes()
        steer, first, second = (
            stick.get_axis(axis) if axis < count else 0.0
            for axis in (settings.steer_axis, settings.throttle_axis, settings.brake_axis)
        )
        if settings.brake_axis == settings.throttle_axis or settings.brake_axis >= count:
            throttle, brake = on_one_axis(first, dead_zone)
        else:
            throttle, brake = self._pedals.read(first, second, dead_zone)
        handbrake = float(stick.get_numbuttons() > 0 and stick.get_button(0))
        if settings.direct_steering:
            wheel = -past_dead_zone(steer, _WHEEL_DEAD_ZONE * dead_zone)
            return Inputs(0.0, throttle, brake, 0.0, handbrake), wheel
        return Inputs(-past_dead_zone(steer, dead_zone), throttle, brake, 0.0, handbrake), 0.0

    @property
    def rewinding(self) -> bool:
        stick = self._stick
        return stick.get_numbuttons() > JOYSTICK_REWIND and stick.get_button(JOYSTICK_REWIND)


class Pads:
    """All the devices that are plugged in. The one that asks for the most gets each control."""

    def __init__(self, settings: ControlSettings, notify: Callable[[str], None]) -> None:
        self._settings, self._notify = settings, notify
        self._devices: dict[int, tuple[str, _Gamepad | _Joystick]] = {}
        with contextlib.suppress(pygame.error):  # the keyboard still works
            pygame.joystick.init()
            controller.init()
            for index in range(pygame.joystick.get_count()):
                self._connect(index)

    def __len__(self) -> int:
        return len(self._devices)

    @property
    def rewinding(self) -> bool:
        return any(device.rewinding for _, device in self._devices.values())

    def handle(self, event: pygame.Event) -> str | None:
        """Follow plugging and unplugging, and return the name of a button's action."""
        if event.type == pygame.JOYDEVICEADDED:
            self._connect(event.device_index)
        elif event.type == pygame.JOYDEVICEREMOVED and event.instance_id in self._devices:
            name, _ = self._devices.pop(event.instance_id)
            self._notify(f"{name} was unplugged: its controls are released")
        elif event.type == pygame.CONTROLLERBUTTONDOWN:
            return GAMEPAD_BUTTONS.get(event.button)
        elif event.type == pygame.JOYBUTTONDOWN:
            _, device = self._devices.get(event.instance_id, ("", None))
            return JOYSTICK_BUTTONS.get(event.button) if isinstance(device, _Joystick) else None
        return None

    def read(self) -> tuple[Inputs, float]:
        """Return the inputs, and the position of a steering wheel that bypasses the aid."""
        if not self._devices:
            return Inputs(), 0.0
        readings = (device.read(self._settings) for _, device in self._devices.values())
        columns = zip(*((*astuple(inputs), wheel) for inputs, wheel in readings), strict=True)
        *most, wheel = (max(column, key=abs) for column in columns)
        return Inputs(*most), wheel

    def _connect(self, index: int) -> None:
        with contextlib.suppress(pygame.error):  # it may be gone again already
            stick = pygame.joystick.Joystick(index)
            if stick.get_instance_id() not in self._devices:
                known = controller.is_controller(index)
                device = _Gamepad(index) if known else _Joystick(stick, self._settings)
                name = stick.get_name() or "A joystick"
                self._devices[stick.get_instance_id()] = name, device
                self._notify(f"{name} is connected")
