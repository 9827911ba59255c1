"""Colours and lettering. Colours that are seen together differ for colour-blind eyes too."""

import functools
import unicodedata

import pygame

from racer.folders import ASSETS

Colour = tuple[int, ...]

BACKING = (14, 18, 26, 218)
WELL = (44, 51, 64, 236)  # the empty part of a bar
RULE, FAINT = (96, 106, 122), (128, 140, 160)
TEXT, MUTED = (244, 246, 250), (172, 182, 198)
GRIPPING, SLIDING = (86, 180, 233), (240, 160, 20)
GOOD, ALERT = (30, 190, 145), (240, 115, 40)
SHADOW, GHOST = (235, 75, 135), (205, 235, 255)
MEDALS = {"bronze": (205, 127, 70), "silver": (200, 208, 218), "gold": (250, 205, 60)}
WHEEL_COLOURS = {
    "fl": (70, 150, 255),
    "fr": (244, 208, 24),
    "rl": (236, 244, 255),
    "rr": (228, 84, 72),
}

SMALL, NORMAL, LARGE = 13, 15, 20  # sizes of text at 720p
_LONGEST_LABEL = 300  # characters


@functools.lru_cache(maxsize=32)
def font(pixels: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(ASSETS / "fonts" / "Roboto-Medium.ttf", pixels)


@functools.lru_cache(maxsize=4096)
def label(text: str, pixels: int, colour: Colour) -> pygame.Surface:
    return font(pixels).render(_one_line(text), True, colour)


def shortened(text: str, pixels: int, width: float) -> str:
    """Return the text, cut to a width [pixels] with an ellipsis if need be."""
    text, ending = _one_line(text), ""
    while text and font(pixels).size(text + ending)[0] > width:
        text, ending = text[:-1], "…"
    return text + ending


def signed(value: float, decimals: int) -> str:
    """Return a number with a true minus sign, and never a negative zero."""
    return f"{value:z.{decimals}f}".replace("-", "−")


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def speed_in(speed: float, units: str) -> float:
    """Convert from m/s to "km/h" or "mph"."""
    return speed * 3600 / (1609.344 if units == "mph" else 1000)


def speed_text(speed: float, units: str) -> str:
    return f"{speed_in(speed, units):.0f} {units}"


def prefixed(value: float, unit: str) -> str:
    """Return a value to three figures, as 1.25 kJ. Below 1000 it is in whole units."""
    prefixes = ["", "k", "M", "G"]
    while abs(value) >= 999.5 and len(prefixes) > 1:
        value, prefixes = value / 1000, prefixes[1:]
    decimals = sum(1 for limit in (99.95, 9.995) if abs(value) < limit) if prefixes[0] else 0
    return f"{signed(value, decimals)} {prefixes[0]}{unit}"


def _one_line(text: str) -> str:
    # macOS may give a file's accents apart from their letters, and the font has only whole ones.
    text = unicodedata.normalize("NFC", text[:_LONGEST_LABEL])
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
