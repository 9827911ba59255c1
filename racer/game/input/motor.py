"""A steering wheel's motor, through SDL's haptics. It is untested on real wheels."""

import ctypes
import time

from racer.game.input import sdl

_HAPTIC_SUBSYSTEM, _CONSTANT, _STEERING_AXIS = 0x1000, 1, 3  # from SDL.h and SDL_haptic.h
_LIFETIME = 0.4  # s: a force ends by itself, so a game that hangs or is killed lets go
_FULL_LEVEL = 32767


class _Direction(ctypes.Structure):
    _fields_ = (("type", ctypes.c_uint8), ("dir", ctypes.c_int32 * 3))


class _ConstantEffect(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_uint16),
        ("direction", _Direction),
        ("length", ctypes.c_uint32),  # ms
        ("delay_and_trigger", ctypes.c_uint16 * 3),
        ("level", ctypes.c_int16),
        ("envelope", ctypes.c_uint16 * 4),
        ("rest_of_the_union", ctypes.c_uint8 * 32),  # SDL copies a whole SDL_HapticEffect
    )


class Motor:
    """Raises OSError if the device cannot push with a constant force."""

    def __init__(self, instance_id: int) -> None:
        self._sdl = sdl.library()
        self._sdl.SDL_InitSubSystem(_HAPTIC_SUBSYSTEM)
        stick = ctypes.c_void_p(self._sdl.SDL_JoystickFromInstanceID(instance_id))
        self._haptic = ctypes.c_void_p(self._sdl.SDL_HapticOpenFromJoystick(stick))
        if not self._haptic:
            raise OSError("SDL finds no motor in it")
        direction = _Direction(_STEERING_AXIS, (1, 0, 0))
        self._effect = _ConstantEffect(_CONSTANT, direction, round(1000 * _LIFETIME))
        self._number = self._sdl.SDL_HapticNewEffect(self._haptic, ctypes.byref(self._effect))
        self._started: float | None = None
        if self._number < 0:
            self._sdl.SDL_HapticClose(self._haptic)
            raise OSError("its motor has no constant force")

    def push(self, level: float) -> None:
        """Push with -1 to 1 of the motor's force, for a moment."""
        if (whole := round(_FULL_LEVEL * level)) != self._effect.level:
            self._effect.level = whole
            self._sdl.SDL_HapticUpdateEffect(self._haptic, self._number, ctypes.byref(self._effect))
        if self._started is None or time.monotonic() - self._started > _LIFETIME / 3:
            self._sdl.SDL_HapticRunEffect(self._haptic, self._number, 1)
            self._started = time.monotonic()

    def release(self) -> None:
        if self._started is not None:
            self._sdl.SDL_HapticStopEffect(self._haptic, self._number)
            self._started = None

    def close(self) -> None:
        self.release()
        self._sdl.SDL_HapticClose(self._haptic)
