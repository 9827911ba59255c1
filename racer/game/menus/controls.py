"""The Controls page, the keys, and each device's bindings."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import pygame
from msgspec.structs import replace

from racer.game.app.screen import Screen
from racer.game.input.controls import CONTROLS, KEYED, PEDALS, SHIFTER
from racer.game.input.device import Device, Signal, is_axis
from racer.game.input.keyboard import key_label, key_name
from racer.game.menus.binding import WHEEL_STEPS, binding_page
from racer.game.menus.listening import Listening
from racer.game.menus.settings import setting
from racer.render.menus.menu import Menu
from racer.render.menus.rows import Button, Choice, Heading, Link, Page, Row, Slider, Text, Toggle

_AXES = ("steer", *PEDALS)
_GEARS = ("shift_up", "shift_down", *SHIFTER)
_BUTTONS = ("menu", *(name for name in KEYED if name not in (*_AXES, *_GEARS)))


def controls_page(screen: Screen) -> Page:
    def rows() -> list[Row]:
        devices = [
            Link(device.name, _device_page(screen, device), _state(device), help=device.key)
            for device in screen.player.devices
        ]
        guide = Button(
            "Set up a wheel and pedals",
            lambda: binding_page(screen, WHEEL_STEPS),
            help="Asks for each control in turn, from any device. A gamepad needs none of this.",
        )
        return [
            Heading("Devices"),
            *(
                [guide, *devices]
                if devices
                else [Text("None is plugged in. One can be at any time.")]
            ),
            setting(screen, "controls.rumble", "Rumble"),
            Link("Force feedback", _force_page(screen), help="Untested on real wheels."),
            Heading("Keyboard and mouse"),
            Link("Keys", _keys_page(screen), help="Give any job another key."),
            setting(screen, "controls.mouse_steering", "Mouse steering"),
            setting(screen, "controls.mouse_travel", "Mouse travel"),
        ]

    return Page("Controls", rows, live=True)


def _state(device: Device) -> str:
    return "" if device.profile.bindings else "not bound"


def _bar(device: Device, control: str) -> dict[str, Any]:
    level, steers = round(device.values.get(control, control in device.down), 2), control == "steer"
    return {"level": -level if steers else level, "centred": steers}


def _force_page(screen: Screen) -> Page:
    player = screen.player

    def rows() -> list[Row]:
        warning = Text(
            "Untested on real wheels. A strong wheel can hurt you: keep your hands clear in the "
            "test, and start with a low cap."
        )
        if not (wheel := player.devices.wheel):
            return [warning, Text("Bind a steering wheel first.")]
        state = "passed" if wheel.profile.wheel.force_direction else "needed"
        return [
            warning,
            Button(
                "Test the direction",
                partial(player.force.test, wheel, player.settings.controls.force_cap),
                "pushing" if player.force.testing else state,
                help="Centre the wheel and let go. It is pushed briefly, and the way that it "
                "turns is noted. There is no force until this has passed.",
            ),
            setting(screen, "controls.force_feedback", "Force feedback"),
            setting(screen, "controls.force_cap", "Cap"),
            setting(screen, "controls.force_gain", "Gain"),
        ]

    return Page("Force feedback", rows, live=True)


def _keys_page(screen: Screen) -> Page:
    keys = screen.player.keys

    def rows() -> list[Row]:
        return [
            Button(
                control.meaning,
                partial(_key_page, screen, name),
                keys.label(name) or "none",
                help="Enter gives it another key. Delete or 0 gives it back its usual ones.",
                clear=partial(keys.reset, name),
            )
            for name, control in KEYED.items()
        ]

    return Page("Keys", rows)


def _key_page(screen: Screen, control: str) -> Page:
    keys = screen.player.keys

    def hear(menu: Menu, event: pygame.Event | Signal) -> bool:
        if isinstance(event, Signal) or event.type != pygame.KEYDOWN:
            return False
        if (before := keys.control_of(event.key)) != "menu" and key_name(event.key):
            keys.bind(control, event.key)
            if before and before != control:
                label = key_label(key_name(event.key))
                screen.notices.post(f"{label} no longer does: {CONTROLS[before].meaning}")
        menu.back()
        return True

    rows = [Text("Press the new key now. Esc keeps the old one.")]
    return Listening(CONTROLS[control].meaning, lambda: rows, hear=hear)


def _device_page(screen: Screen, device: Device) -> Page:
    devices = screen.player.devices

    def reset() -> None:
        device.profile.reset()
        device.read_again()
        devices.changed()

    def listed(controls: Iterable[str]) -> Iterable[Row]:
        for name in controls:
            binding, label = device.profile.bindings.get(name), CONTROLS[name].meaning
            common: dict[str, Any] = {"clear": partial(devices.bind, device, name, None)}
            if binding:
                common |= _bar(device, name)
            if binding and name in _AXES and is_axis(binding.input):
                about = "Calibration, inversion, dead zone and curve. Delete or 0 unbinds it."
                yield Link(
                    label, _axis_page(screen, device, name), binding.input, help=about, **common
                )
            else:
                bind = partial(binding_page, screen, [name], device)
                about = "Enter binds it. Delete or 0 unbinds it."
                yield Button(label, bind, binding.input if binding else "", help=about, **common)

    def rows() -> list[Row]:
        if not device.connected:
            return [Text("It was unplugged. Its bindings are kept.")]
        return [
            Heading("Driving"),
            *listed(_AXES),
            Heading("Paddles and H-shifter"),
            *listed(_GEARS),
            Heading("Buttons"),
            *listed(_BUTTONS),
            Heading(""),
            Button("Reset this device", reset, help="Forget all that was bound on it."),
        ]

    return Page(device.name, rows, live=True)


def _axis_page(screen: Screen, device: Device, control: str) -> Page:
    devices = screen.player.devices

    def change(name: str, value: Any) -> None:
        device.bind(control, replace(device.profile.bindings[control], **{name: value}))
        devices.changed()

    def change_wheel(**changes: Any) -> None:
        device.profile.set_wheel(**changes)
        devices.changed()

    def slider(
        name: str, label: str, span: tuple[float, float, float], unit: str, about: str
    ) -> Row:
        value = getattr(device.profile.bindings[control], name)
        return Slider(label, value, *span, partial(change, name), unit, help=about)

    def rows() -> list[Row]:
        binding, wheel = device.profile.bindings.get(control), device.profile.wheel
        if not (binding and device.connected):
            return [Text("It is not bound, or was unplugged.")]
        value = round(device.values.get(control, 0.0), 2)
        side = ("" if not value else " left" if value > 0 else " right") * (control == "steer")
        listed = [
            Button(
                "Bind and calibrate",
                partial(binding_page, screen, [control], device),
                f"{binding.input}: {100 * abs(value):.0f} %{side}",
                help="Finds the axis, its ends and its rest again. The bar is what the car gets.",
                **_bar(device, control),
            ),
            Toggle("Inverted", binding.inverted, partial(change, "inverted")),
            slider(
                "dead_zone", "Dead zone", (0, 0.45, 0.01), "%", "The first travel does nothing."
            ),
            slider("saturation", "Full at", (0.5, 1, 0.01), "%", "This much travel gives all."),
            slider("curve", "Curve", (0.3, 3, 0.05), "", "1 is straight. More is finer at first."),
        ]
        if control == "steer":
            listed.append(
                Choice(
                    "It is a",
                    "wheel" if wheel.direct else "stick",
                    ("wheel", "stick"),
                    lambda kind: change_wheel(direct=kind == "wheel"),
                    help="A wheel steers directly. A stick goes through the steering aid.",
                )
            )
        if control == "steer" and wheel.direct:
            listed.append(
                Slider(
                    "Rotation",
                    wheel.rotation_deg,
                    90,
                    max(1440, wheel.rotation_deg),
                    10,
                    lambda degrees: change_wheel(rotation_deg=degrees),
                    "°",
                    help="From end to end, as set in the wheel's own driver. The car's steering "
                    "wheel then turns one to one with yours.",
                )
            )
        return listed

    return Page(CONTROLS[control].meaning, rows, live=True)
