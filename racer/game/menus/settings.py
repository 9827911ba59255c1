"""Rows for the player's settings, whose ranges and explanations come from the schema."""

import functools
from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec import inspect

from racer.config.document import dotted
from racer.config.schema import all_keys, alternatives, meaning_of, type_of
from racer.config.settings import Settings
from racer.game.app.screen import Screen, graphics_options
from racer.render.menus.rows import Choice, Heading, Page, Row, Slider, Text, Toggle

_FRAME_LIMITS = (30, 60, 75, 90, 120, 144, 165, 240, 360)
_SEAT_REACH = 0.3  # m


@functools.cache
def _fields() -> dict[str, inspect.Field]:
    return {dotted(key): field for key, field in all_keys(type_of(Settings))}


def meaning(key: str) -> str:
    return meaning_of(_fields()[key].type) + "."


def setting(screen: Screen, key: str, label: str, step: float = 0.05, unit: str = "%") -> Row:
    """Return a switch, a choice of words or a slider, as suits the key."""
    (table, name), field = key.split("."), _fields()[key]
    value, change = getattr(getattr(screen.settings, table), name), partial(screen.choose, key)
    common: dict[str, Any] = {"help": meaning(key), "clear": partial(change, field.default)}
    kind: Any = alternatives(field.type)[0]
    if isinstance(kind, inspect.BoolType):
        return Toggle(label, value, change, **common)
    if isinstance(kind, inspect.LiteralType):
        return Choice(label, value, graphics_options(name), change, **common)
    return Slider(label, value, kind.ge, kind.le, step, change, unit, **common)


def graphics_page(screen: Screen) -> Page:
    def seat(place: int, label: str) -> Slider:
        now = screen.settings.graphics.seat

        def move(value: float) -> None:
            screen.choose("graphics.seat", (*now[:place], value, *now[place + 1 :]))

        about, reach = "Moves the cockpit camera.", max(_SEAT_REACH, abs(now[place]))
        return Slider(
            label, now[place], -reach, reach, 0.01, move, "m", help=about, clear=partial(move, 0.0)
        )

    def choice(name: str, label: str, options: Sequence[Any]) -> Choice:
        key, now = f"graphics.{name}", getattr(screen.settings.graphics, name)
        return Choice(label, now, options, partial(screen.choose, key), help=meaning(key))

    def rows() -> list[Row]:
        limit = screen.settings.graphics.frame_limit
        return [
            Heading("Camera"),
            setting(screen, "graphics.view", "View"),
            setting(screen, "graphics.camera", "Camera"),
            setting(screen, "graphics.field_of_view_deg", "Field of view", 1, "°"),
            seat(0, "Seat forward"),
            seat(1, "Seat up"),
            Heading("Shown"),
            setting(screen, "graphics.overlays", "Overlays"),
            setting(screen, "graphics.units", "Speed in"),
            setting(screen, "graphics.minimap", "Minimap"),
            setting(screen, "graphics.racing_line", "Racing line"),
            setting(screen, "graphics.force_arrows", "Force arrows"),
            setting(screen, "graphics.skid_marks", "Skid marks"),
            setting(screen, "graphics.smoke", "Smoke"),
            Heading("Window"),
            setting(screen, "graphics.fullscreen", "Fullscreen"),
            choice("antialiasing", "Smooth edges", ("auto", True, False)),
            choice("frame_limit", "Frame limit", sorted({*_FRAME_LIMITS, limit})),
        ]

    return Page("Graphics", rows)


def sound_page(screen: Screen) -> Page:
    def rows() -> list[Row]:
        sound, names = screen.player.sound, screen.settings.audio.__struct_fields__
        lack = [Text(sound.missing)] if sound and sound.missing else []
        return [*lack, *(setting(screen, f"audio.{name}", name.capitalize()) for name in names)]

    return Page("Sound", rows)
