"""Force feedback: the tires' torque on the steering wheel, scaled to the car and capped."""

import math
from collections.abc import Callable

import numpy as np

from racer.common import STANDARD_GRAVITY
from racer.config.settings import ControlSettings
from racer.game.input.device import Device
from racer.game.input.direction_test import DirectionTest
from racer.game.input.motor import Motor
from racer.game.input.steadier import Steadier
from racer.render.scene import Channels
from racer.sim.build import Build
from racer.sim.build.chassis import corner_masses

_FADE_IN = 1.0  # s, after every release
_SMOOTHING = 0.008  # s
_ROLLING = 3.0  # m/s; a parked tire is a stiff spring, which a wheel fed once a frame would rattle
_END_STOP = 40.0  # degrees past the car's lock, at which the stop pushes with the whole cap
_AT_PEAK, _KNEE = 0.65, 0.65  # shares of the cap: at the tires' peak torque; past which it is eased
_WITH_DOWNFORCE = 0.7  # the power of the load by which that peak is taken to grow
_TEST_DAMPING = 0.3  # of the motor's damper


def peak_torque(build: Build) -> float:
    """Return the most [N m] that the front tires, at static load, put on the steering wheel."""
    spec, load = build.spec[0], corner_masses(build.setup.car)[0] * STANDARD_GRAVITY
    forces = build.tires[0].forces(load, 0, np.linspace(-0.3, 0.3, 61), method="none")
    one_tire = np.ptp(forces.mz - spec["caster_trail"] * forces.fy) / 2
    return float(2 * max(one_tire, 0.002 * load) / spec["steering_ratio"])


def eased(share: float) -> float:
    """Return a share as it is up to the knee. Past that it nears ±1, and never gets there."""
    beyond = max(abs(share) - _KNEE, 0.0) / (1 - _KNEE)
    return math.copysign(min(abs(share), _KNEE) + (1 - _KNEE) * beyond / (1 + beyond), share)


def _angle(wheel: Device) -> float:
    """Return the wheel's own angle [rad], positive left, without its dead zone or curve."""
    steer = wheel.profile.bindings["steer"]
    share = (wheel.readings.get(steer.input, steer.rest) - steer.rest) * _leftward(wheel)
    return share * math.radians(wheel.profile.wheel.rotation_deg) / 2


def _leftward(wheel: Device) -> float:
    """Return the way that the axis moves as the wheel turns left."""
    steer = wheel.profile.bindings["steer"]
    return math.copysign(1, steer.travel(steer.full) * (steer.full - steer.rest))


class ForceFeedback:
    """It pushes no wheel whose direction is untested: the wrong way round, it would run away."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._device: Device | None = None
        self._motor: Motor | None = None
        self._test: DirectionTest | None = None
        self._scaled_for: tuple[Build, float] | None = None
        self._steadier = Steadier()
        self._share = self._faded_in = 0.0

    @property
    def testing(self) -> bool:
        return self._test is not None

    def test(self, wheel: Device, cap: float) -> None:
        """Push gently, and learn the motor's direction from the way that the axis moves."""
        self.close()
        if self._motor_of(wheel):
            self._test = DirectionTest(wheel, cap)

    def follow(
        self, wheel: Device, now: Channels, build: Build, settings: ControlSettings, seconds: float
    ) -> None:
        """Call it in each frame in which the person drives, and `rest` in every other."""
        if self._test or not wheel.profile.wheel.force_direction:
            self.rest(seconds)
        elif (motor := self._motor_of(wheel)) and seconds > 0:
            wanted = self._wanted(wheel, now, build, settings.force_gain)
            self._share += (wanted - self._share) * -math.expm1(-seconds / _SMOOTHING)
            self._faded_in = min(self._faded_in + min(seconds, 0.1) / _FADE_IN, 1.0)
            asked = self._faded_in * self._share
            share = self._steadier.steadied(asked, _angle(wheel), now["speed"], seconds)
            sign = _leftward(wheel) * wheel.profile.wheel.force_direction
            motor.push(sign * settings.force_cap * share, settings.force_cap)

    def _wanted(self, wheel: Device, now: Channels, build: Build, gain: float) -> float:
        """Return the share of the cap that the tires and the end stop ask for, positive left."""
        if not self._scaled_for or self._scaled_for[0] is not build:
            self._scaled_for = build, peak_torque(build)
        car = build.setup.car
        loading = 1 + max(now["downforce"], 0.0) / (STANDARD_GRAVITY * car.body.mass)
        share = (
            gain
            * _AT_PEAK
            * now["steering_torque"]
            / (self._scaled_for[1] * loading**_WITH_DOWNFORCE)
        )
        share = eased(share * min(now["speed"] / _ROLLING, 1.0))
        angle = wheel.values.get("steer", 0.0) * wheel.profile.wheel.rotation_deg / 2
        past_lock = max(abs(angle) - car.steering.lock_deg * car.steering.ratio, 0.0)
        return min(max(share - math.copysign(past_lock / _END_STOP, angle), -1.0), 1.0)

    def rest(self, seconds: float) -> None:
        """Let go of the wheel, unless a test is under way."""
        self._share = self._faded_in = 0.0
        self._steadier.let_go()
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
        self._steadier = Steadier()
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

    def _go_on_testing(self, motor: Motor, test: DirectionTest, seconds: float) -> None:
        level = test.advance(seconds)
        if not test.outcome:
            motor.push(level, _TEST_DAMPING)
            return
        motor.release()
        self._test = None
        self._notify(test.outcome)
        test.wheel.profile.set_wheel(force_direction=test.direction)
