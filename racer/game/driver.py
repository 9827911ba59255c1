"""The keyboard aid: shaping keys, sticks and pedals into the car's controls."""

import math
from dataclasses import dataclass

from racer.game.stepper import CONTROL_INTERVAL
from racer.sim.controls import Controls
from racer.sim.simulation import Simulation

_CORNERING = 9.5  # m/s² that a held key asks for
_SPARE_ANGLE = 0.028  # rad more, which covers understeer
_STEER_TIME = 0.3, 0.35  # s from straight to the limit at rest, and more at _FAST
_FAST = 40.0  # m/s
_QUICK_TIME = 0.1  # s back from the limit, or out to it against a slide
_SLIDE = 0.07  # rad of sideslip
_PEDAL_TIMES = {"throttle": (0.25, 0.1), "brake": (0.2, 0.08), "clutch": (0.08, 0.5)}  # s down, up
_STOPPED = 0.5  # m/s
_PRESSED = 0.15  # of a pedal's travel


@dataclass(frozen=True)
class Inputs:
    """What one device asks for. Steering is -1 to 1, positive left; the rest are 0 to 1."""

    steer: float = 0.0
    throttle: float = 0.0
    brake: float = 0.0
    clutch: float = 0.0
    handbrake: float = 0.0


def steering_limit(sim: Simulation, side: float) -> float:
    """Return the share of full lock that is of use at this speed, to the left (1) or right (-1).

    It is measured from the way the car is moving, so countersteer reaches any slide.
    """
    car, speed = sim.setup.car, math.hypot(sim["vx"], sim["vy"])
    angle = math.atan2(car.body.wheelbase * _CORNERING, speed * speed) + _SPARE_ANGLE
    slide = max(side * sim["sideslip"], 0.0) if sim["vx"] > 0 else 0.0
    return min((angle + slide) / math.radians(car.steering.lock_deg), 1.0)


class Driver:
    """Called every CONTROL_INTERVAL steps. It knows no clock but the simulation's."""

    def __init__(self) -> None:
        self._steer = 0.0
        self._pedals = dict.fromkeys(_PEDAL_TIMES, 0.0)
        self._reversing = False
        self._was_braking = True  # so that a brake that is held from the start stays a brake
        self._shifts = 0

    def shift(self, gears: int) -> None:
        """Ask for a higher gear, or with a negative number a lower one."""
        self._shifts += gears

    def controls(self, sim: Simulation, keys: Inputs, pad: Inputs, wheel: float = 0.0) -> Controls:
        """Keys are ramped, keys and `pad` are limited by speed, and a `wheel` steers directly."""
        settings = sim.setup.settings
        elapsed = CONTROL_INTERVAL * settings.physics.step
        steer = _within_one(self._ramp_steering(keys.steer, sim, elapsed) + pad.steer)
        if settings.controls.steering_aid:
            steer *= steering_limit(sim, math.copysign(1, steer))

        throttle, brake, clutch = (
            max(self._ramp_pedal(name, getattr(keys, name), elapsed), getattr(pad, name))
            for name in _PEDAL_TIMES
        )
        if settings.aids.auto_shift:
            self._choose_direction(
                sim, max(keys.throttle, pad.throttle), max(keys.brake, pad.brake)
            )
            gear = -1 if self._reversing else None
            if self._reversing:
                throttle, brake = brake, throttle
            elif sim["gear_engaged"] < 0 and sim["vx"] < -_STOPPED:
                throttle, brake = 0.0, max(throttle, brake)  # the gearbox is still in reverse
        else:
            self._reversing, gear = False, self._shifted_gear(sim)
        self._shifts = 0
        handbrake = max(keys.handbrake, pad.handbrake)
        return Controls(_within_one(steer + wheel), throttle, brake, clutch, handbrake, gear)

    def _ramp_steering(self, wanted: float, sim: Simulation, elapsed: float) -> float:
        outward = _STEER_TIME[0] + _STEER_TIME[1] * min(sim["speed"] / _FAST, 1.0)
        returning = self._steer * (wanted - self._steer) < 0
        catching = wanted * sim["sideslip"] > _SLIDE and wanted * sim["yaw_rate"] < 0
        self._steer = _toward(
            self._steer, wanted, elapsed / (_QUICK_TIME if returning or catching else outward)
        )
        return self._steer

    def _ramp_pedal(self, name: str, wanted: float, elapsed: float) -> float:
        down, up = _PEDAL_TIMES[name]
        now = self._pedals[name]
        self._pedals[name] = _toward(now, wanted, elapsed / (down if wanted > now else up))
        return self._pedals[name]

    def _choose_direction(self, sim: Simulation, throttle: float, brake: float) -> None:
        """A new press of the brake at rest reverses, and the two pedals then change places."""
        braking = brake > _PRESSED
        if self._reversing:
            self._reversing = not (throttle > _PRESSED and sim["vx"] > -_STOPPED)
        elif braking and not self._was_braking and throttle <= _PRESSED:
            self._reversing = sim["speed"] < _STOPPED
        self._was_braking = braking

    def _shifted_gear(self, sim: Simulation) -> int | None:
        if not self._shifts:
            return None  # the gearbox keeps its gear
        lowest = -1 if sim["vx"] < 2 * _STOPPED else 0
        top = len(sim.setup.car.transmission.gears)
        return min(max(round(sim["gear_engaged"]) + self._shifts, lowest), top)


def _toward(value: float, target: float, most: float) -> float:
    return target if abs(target - value) <= most else value + math.copysign(most, target - value)


def _within_one(value: float) -> float:
    return min(max(value, -1.0), 1.0)
