"""The parts of SDL that pygame does not offer, from the copy that pygame has loaded."""

import ctypes
import functools
import sys
from pathlib import Path
from typing import Any

import pygame

WHEEL_TYPE = 2  # of SDL_JoystickType


@functools.cache
def library() -> Any:
    # Elsewhere than on Windows, a module's handle also finds the names of what it links to.
    beside = Path(pygame.__file__).with_name("SDL2.dll")
    sdl = ctypes.CDLL(str(beside) if sys.platform == "win32" else pygame.base.__file__)
    for name in ("SDL_JoystickFromInstanceID", "SDL_HapticOpenFromJoystick", "SDL_GetWindowFromID"):
        getattr(sdl, name).restype = ctypes.c_void_p
    sdl.SDL_GetError.restype = ctypes.c_char_p
    return sdl


def window_sizes(number: int) -> tuple[tuple[int, int], tuple[int, int]]:
    """Return a window's size in the desktop's points, and in pixels."""
    sdl, width, height = library(), ctypes.c_int(), ctypes.c_int()
    window = ctypes.c_void_p(sdl.SDL_GetWindowFromID(number))

    def size(measure: Any) -> tuple[int, int]:
        measure(window, ctypes.byref(width), ctypes.byref(height))
        return max(width.value, 1), max(height.value, 1)

    return size(sdl.SDL_GetWindowSize), size(sdl.SDL_GetWindowSizeInPixels)


def last_error() -> str:
    """Return SDL's own words in brackets, for the end of a message."""
    text = (library().SDL_GetError() or b"").decode(errors="replace")
    return f" ({text})" if text else ""
