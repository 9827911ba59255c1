"""Working a Game from a test, by frames of simulated time."""

import ctypes
import time

import pygame

from racer.game.input import sdl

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


def settle(game):
    """Wait for a choice to take effect: it may need a fit."""
    game.update(0)
    while game.changer.busy:
        time.sleep(0.01)
        game.update(0)


def go_to(game, label, menu=None):
    """Move the focus to a row, by the key of a menu or of the sliders."""
    for _ in range(len((menu or game.menu).rows)):
        if (menu or game.menu).focused.label == label:
            return
        tap(game, pygame.K_PAGEDOWN if menu else pygame.K_DOWN)
    raise AssertionError(f"{label} is not in {[row.label for row in (menu or game.menu).rows]}")


def pick(game, *labels):
    """Open the menu if need be, and press Enter on each of these rows in turn."""
    if not game.menu:
        tap(game, pygame.K_ESCAPE)
    for label in labels:
        go_to(game, label)
        tap(game, pygame.K_RETURN)


def leave_menu(game):
    while game.menu:
        tap(game, pygame.K_ESCAPE)


def sweep(game, device, axis, *positions):
    for position in positions:
        device.move(axis, position)
        game.update(0)


def click(game, device, button):
    for down in (True, False):
        device.press(button, down)
        game.update(0)


def bind(game, device, control, axis, *positions):
    """Bind an axis through the menus, as a person does."""
    pick(game, "Controls", device.name, control)
    sweep(game, device, axis, *positions)
    tap(game, pygame.K_RETURN)
    leave_menu(game)


_Rumble = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_uint16, ctypes.c_uint16)


class _Description(ctypes.Structure):  # SDL_VirtualJoystickDesc
    _fields_ = (
        ("version_type_axes_buttons_hats_vendor_product", ctypes.c_uint16 * 8),
        ("masks", ctypes.c_uint32 * 2),
        ("name", ctypes.c_char_p),
        ("unused", ctypes.c_void_p * 3),
        ("rumble", _Rumble),
        ("unused_too", ctypes.c_void_p * 3),
    )


class VirtualDevice:
    """A device inside SDL, which pygame cannot tell from a real one."""

    _callbacks = []  # noqa: RUF012  # SDL may call one after its test has ended

    def __init__(self, axes=4, gamepad=False, name="Wheel"):
        self._sdl, self.name = sdl.library(), "Pad" if gamepad else name
        self._sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        self.rumbles = rumbles = []
        self._callbacks.append(_Rumble(lambda _, *levels: rumbles.append(levels) or 0))
        shape = (_GAMEPAD, 6, 15, 0) if gamepad else (_WHEEL, axes, 15, 1)
        description = _Description(
            (1, *shape, 0x1209, 1), name=self.name.encode(), rumble=self._callbacks[-1]
        )
        index = self._sdl.SDL_JoystickAttachVirtualEx(ctypes.byref(description))
        self._handle = ctypes.c_void_p(self._sdl.SDL_JoystickOpen(index))

    def move(self, axis, position):
        value = ctypes.c_int16(round(32767 * position))
        self._sdl.SDL_JoystickSetVirtualAxis(self._handle, axis, value)

    def press(self, button, down=True):
        self._sdl.SDL_JoystickSetVirtualButton(self._handle, button, int(down))

    def tilt_hat(self, bits):
        self._sdl.SDL_JoystickSetVirtualHat(self._handle, 0, bits)

    def unplug(self):
        wanted = self._sdl.SDL_JoystickInstanceID(self._handle)
        for index in range(self._sdl.SDL_NumJoysticks()):
            if self._sdl.SDL_JoystickGetDeviceInstanceID(index) == wanted:
                self._sdl.SDL_JoystickDetachVirtual(index)


def bound_wheel(game, rest=1):
    """Plug in a wheel with two pedals, and bind them by the guided setup."""
    wheel = VirtualDevice()
    game.update(0)
    pick(game, "Controls", "Set up a wheel and pedals")
    for axis, path in enumerate(((-1, 1, 0), (rest, -rest, rest), (rest, -rest, rest))):
        sweep(game, wheel, axis, *path)
        tap(game, pygame.K_RETURN)
    leave_menu(game)
    return wheel
