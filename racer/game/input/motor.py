"""A steering wheel's motor, through SDL's haptics. It is untested on real wheels."""

import ctypes
import time

from racer.game.input import sdl

# From SDL.h and SDL_haptic.h
_HAPTIC_SUBSYSTEM, _CONSTANT, _DAMPER, _STEERING_AXIS = 0x1000, 1, 1 << 8, 3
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


class _ConditionEffect(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_uint16),
        ("direction", _Direction),
        ("length", ctypes.c_uint32),  # ms
        ("delay_and_trigger", ctypes.c_uint16 * 3),
        ("saturations", ctypes.c_uint16 * 6),  # to the right on three axes, and then to the left
        ("coefficients", ctypes.c_int16 * 6),
        ("dead_band_and_centre", ctypes.c_uint16 * 6),
        ("rest_of_the_union", ctypes.c_uint8 * 6),
    )


class Motor:
    """Raises OSError if the device cannot push with a constant force.

    Beside that force runs the wheel's own damper, if it has one, which does not wait for a frame.
    """

    def __init__(self, instance_id: int) -> None:
        self._sdl = sdl.library()
        self._sdl.SDL_InitSubSystem(_HAPTIC_SUBSYSTEM)
        stick = ctypes.c_void_p(self._sdl.SDL_JoystickFromInstanceID(instance_id))
        self._haptic = ctypes.c_void_p(self._sdl.SDL_HapticOpenFromJoystick(stick))
        if not self._haptic:
            raise OSError(f"SDL finds no motor in it{sdl.last_error()}")
        # A wheel may come with its centring spring on, or a gain that another program left.
        self._sdl.SDL_HapticSetAutocenter(self._haptic, 0)
        self._sdl.SDL_HapticSetGain(self._haptic, 100)
        timing = _Direction(_STEERING_AXIS, (1, 0, 0)), round(1000 * _LIFETIME)
        self._force = _ConstantEffect(_CONSTANT, *timing)
        self._force_number = self._sdl.SDL_HapticNewEffect(self._haptic, ctypes.byref(self._force))
        if self._force_number < 0:
            problem = f"its motor has no constant force{sdl.last_error()}"
            self._sdl.SDL_HapticClose(self._haptic)
            raise OSError(problem)
        self._damper = _ConditionEffect(_DAMPER, *timing)
        self._damper_number = self._sdl.SDL_HapticNewEffect(
            self._haptic, ctypes.byref(self._damper)
        )
        self._numbers = [n for n in (self._force_number, self._damper_number) if n >= 0]
        self._started: float | None = None

    def push(self, level: float, damping: float) -> None:
        """Push with -1 to 1 of the motor's force, and 0 to 1 of its damper, for a moment."""
        if (whole := round(_FULL_LEVEL * level)) != self._force.level:
            self._force.level = whole
            self._update(self._force_number, self._force)
        if (whole := round(_FULL_LEVEL * damping)) != self._damper.coefficients[0]:
            self._damper.coefficients[:] = [whole] * 6
            self._damper.saturations[:] = [2 * whole] * 6  # on a scale to 0xFFFF
            self._update(self._damper_number, self._damper)
        if self._started is None or time.monotonic() - self._started > _LIFETIME / 3:
            for number in self._numbers:
                self._sdl.SDL_HapticRunEffect(self._haptic, number, 1)
            self._started = time.monotonic()

    def release(self) -> None:
        if self._started is not None:
            for number in self._numbers:
                self._sdl.SDL_HapticStopEffect(self._haptic, number)
            self._started = None

    def close(self) -> None:
        self.release()
        self._sdl.SDL_HapticClose(self._haptic)

    def _update(self, number: int, effect: ctypes.Structure) -> None:
        if number >= 0:
            self._sdl.SDL_HapticUpdateEffect(self._haptic, number, ctypes.byref(effect))
