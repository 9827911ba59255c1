"""Working a Game from a test, by frames of simulated time."""

import ctypes

import pygame

FRAME = 1 / 20  # s
_WHEEL, _GAMEPAD = 2, 1  # SDL_JoystickType


def play_for(game, seconds):
    for _ in range(round(seconds / FRAME)):
        game.update(FRAME)


def play_until(game, reached, most=15.0):
    """Play and draw until something is so. Fail if that takes more than `most` simulated s."""
    for _ in range(round(most / FRAME / 4)):
        game.frame(4 * FRAME)
        if reached():
            return
    raise AssertionError(f"not reached in {most} s")


def hold(key):
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))


def holding(game, seconds, *keys):
    for key in keys:
        hold(key)
    play_for(game, seconds)
    for key in keys:
        pygame.event.post(pygame.Event(pygame.KEYUP, key=key))
    game.update(0)


def type_text(game, text):
    pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=text))
    game.update(0)


def tap(game, key):
    hold(key)
    pygame.event.post(pygame.Event(pygame.KEYUP, key=key))
    game.update(0)


class VirtualDevice:
    """A device inside SDL, which pygame cannot tell from a real one."""

    def __init__(self, axes=4, gamepad=False):
        self._sdl = ctypes.CDLL(pygame.base.__file__)
        self._sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        kind = _GAMEPAD if gamepad else _WHEEL
        index = self._sdl.SDL_JoystickAttachVirtual(kind, 6 if gamepad else axes, 15, 0)
        self._handle = ctypes.c_void_p(self._sdl.SDL_JoystickOpen(index))

    def move(self, axis, position):
        value = ctypes.c_int16(round(32767 * position))
        self._sdl.SDL_JoystickSetVirtualAxis(self._handle, axis, value)

    def press(self, button):
        self._sdl.SDL_JoystickSetVirtualButton(self._handle, button, 1)

    def unplug(self):
        wanted = self._sdl.SDL_JoystickInstanceID(self._handle)
        for index in range(self._sdl.SDL_NumJoysticks()):
            if self._sdl.SDL_JoystickGetDeviceInstanceID(index) == wanted:
                self._sdl.SDL_JoystickDetachVirtual(index)
