"""Force feedback: the tires' torque on the steering wheel, scaled to the car and capped."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from racer.config.car import USUAL_TRAIL, Car
from racer.config.settings import ControlSettings
from racer.game.input.device import Device
from racer.game.input.motor import Motor
from racer.render.scene import Channels

_PNEUMATIC_TRAIL = 0.02  # m, a typical one
_FADE_IN = 1.0  # s, after every release
_SMOOTHING = 0.015  # s
_ROLLING = 3.0  # m/s; a parked tire is a stiff spring, which a wheel fed once a frame would rattle
_END_STOP = 20.0  # degrees past the car's lock, at which the stop pushes with the whole cap
_TEST_LEVEL, _TEST_TIME = 0.25, 0.6  # of the motor's force; s
_TEST_TRAVEL = 0.03  # of an axis that reads from -1 to 1


def usual_torque(car: Car) -> float:
    """Return about what the steering wheel feels at 1 g [N m], so that all cars suit one motor."""
    caster = car.steering.caster_trail
    trail = (USUAL_TRAIL if isinstance(caster, str) else abs(caster)) + _PNEUMATIC_TRAIL
    return 9.81 * car.body.mass * car.body.front_share * trail / car.steering.ratio


@dataclass
class _Test:
    device: Device
    level: float
    start: float  # the axis's reading
    left: float = _TEST_TIME  # s


def _reading(wheel: Device) -> float:
    return wheel.readings.get(wheel.profile.bindings["steer"].input, 0.0)


class ForceFeedback:
    """It pushes no wheel whose direction is untested: the wrong way round, it would run away."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._device: Device | None = None
        self._motor: Motor | None = None
        self._test: _Test | None = None
        self._share = self._faded_in = 0.0

    @property
    def testing(self) -> bool:
        return self._test is not None

    def test(self, wheel: Device, cap: float) -> None:
        """Push gently, and learn the motor's direction from the way that the axis moves."""
        self.close()
        if self._motor_of(wheel):
            self._test = _Test(wheel, min(_TEST_LEVEL, cap), _reading(wheel))

    def follow(
        self, wheel: Device, now: Channels, car: Car, settings: ControlSettings, seconds: float
    ) -> None:
        """Call it in each frame in which the person drives, and `rest` in every other."""
        if self._test or not wheel.profile.wheel.force_direction:
            self.rest(seconds)
        elif motor := self._motor_of(wheel):
            wanted = settings.force_gain * now["steering_torque"] / usual_torque(car)
            wanted = min(max(wanted * min(now["speed"] / _ROLLING, 1.0), -1.0), 1.0)
            angle = wheel.values.get("steer", 0.0) * wheel.profile.wheel.rotation_deg / 2
            past_lock = max(abs(angle) - car.steering.lock_deg * car.steering.ratio, 0.0)
            wanted = min(max(wanted - math.copysign(past_lock / _END_STOP, angle), -1.0), 1.0)
            self._share += (wanted - self._share) * -math.expm1(-seconds / _SMOOTHING)
            self._faded_in = min(self._faded_in + min(seconds, 0.1) / _FADE_IN, 1.0)
            steer = wheel.profile.bindings["steer"]
            leftward = math.copysign(1, steer.travel(steer.full) * (steer.full - steer.rest))
            sign = leftward * wheel.profile.wheel.force_direction
            motor.push(sign * settings.force_cap * self._faded_in * self._share)

    def rest(self, seconds: float) -> None:
        """Let go of the wheel, unless a test is under way."""
        self._share = self._faded_in = 0.0
        if self._device and not self._device.connected:
            self.close()
        if self._motor and self._test:
            self._go_on_testing(self._motor, self._test, seconds)
        elif self._motor:
            self._motor.release()

    def close(self) -> None:
        if self._motor:
            self._motor.close()
        self._device = self._motor = self._test = None
        self._share = self._faded_in = 0.0

    def _motor_of(self, wheel: Device) -> Motor | None:
        if wheel is not self._device:
            self.close()
            self._device = wheel
            try:
                self._motor = Motor(wheel.id)
            except OSError as error:
                self._notify(f"{wheel.name} has no force feedback: {error}")
        return self._motor

    def _go_on_testing(self, motor: Motor, test: _Test, seconds: float) -> None:
        bound = "steer" in test.device.profile.bindings
        moved, test.left = _reading(test.device) - test.start if bound else 0, test.left - seconds
        if abs(moved) < _TEST_TRAVEL and test.left > 0:
            motor.push(test.level)
            return
        motor.release()
        self._test = None
        if abs(moved) < _TEST_TRAVEL:
            self._notify("The wheel did not move. Centre it and let go, or raise the cap")
        else:
            test.device.profile.set_wheel(force_direction=1 if moved > 0 else -1)
            self._notify("The direction is found. In a bend, the wheel should pull to the centre")
