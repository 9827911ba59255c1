"""The keyboard aid: shaping keys, sticks and pedals into the car's controls."""

import copy
import math

from racer.config.car import Steering
from racer.game.core.stepper import control_interval
from racer.game.input.controls import Hands, Inputs, Turn
from racer.physics.channels import WHEELS
from racer.sim.controls import Controls
from racer.sim.simulation import Simulation

_CORNERING = 0.9  # share of the tires' grip that a held key asks for
_SPARE_ANGLE = 0.035  # rad more on asphalt, which covers understeer
_REAR_LIMIT, _EASING = 0.08, 0.6  # rad of rear slip on asphalt, and the lock given up per rad more
_LEAD = 0.35, 15.0  # s ahead at which the rear slip is judged, in full from this speed [m/s]
_COUNTERSTEER = 0.1, 1.5  # rad of rear slip that is a slide, and the lock allowed per rad more
_ROLLING = 3.0  # m/s
_STEER_TIME = 0.3, 0.35  # s from straight to the limit at rest, and more at _FAST
_FAST = 40.0  # m/s
_QUICK_TIME = 0.1  # s back from the limit, or out to it against a slide
_SLIDE = 0.14  # rad of sideslip, which ordinary cornering stays well under
_PEDAL_TIMES = {"throttle": (0.25, 0.1), "brake": (0.2, 0.08), "clutch": (0.08, 0.5)}  # s down, up
_STOPPED = 0.5  # m/s
_PRESSED = 0.15  # of a pedal's travel
_DECLUTCHED = 0.6  # likewise
_MATCHED = 0.1  # share by which the revs may be out, for a gear to go in without the clutch


def steering_limit(sim: Simulation, side: float) -> float:
    """Return the share of full lock that is of use at this speed, to the left (1) or right (-1).

    It shrinks as the tail begins to step out of the bend, and grows for countersteer in a slide.
    """
    car, speed = sim.setup.car, math.hypot(sim["vx"], sim["vy"])
    grip = max(sum(sim[f"peak_fy_{wheel}"] for wheel in WHEELS) / car.body.mass, 1.0)  # m/s²
    road = min((sim["grip_fl"] + sim["grip_fr"]) / 2, 1.0)
    angle = math.atan2(car.body.wheelbase * _CORNERING * grip, speed * speed) + _SPARE_ANGLE * road
    if sim["vx"] > _ROLLING:
        to_rear = car.body.wheelbase * car.body.front_share
        rear = side * math.atan2(sim["vy"] - to_rear * sim["yaw_rate"], sim["vx"])
        growth = side * (sim["ay"] / speed - sim["yaw_rate"])  # rad/s
        coming = rear + growth * _LEAD[0] * min(speed / _LEAD[1], 1.0)
        angle -= _EASING * max(-coming - _REAR_LIMIT * road, 0.0)
        angle += _COUNTERSTEER[1] * max(rear - _COUNTERSTEER[0], 0.0)
    return min(max(angle, 0.0) / math.radians(car.steering.lock_deg), 1.0)


def wheel_steering(turn: Turn, steering: Steering) -> float:
    """Return the share of full lock. About its centre a wheel turns one to one with the car's.

    One that has less rotation than the car's quickens toward its ends, so that it reaches the lock.
    """
    gain = turn.rotation_deg / 2 / (steering.lock_deg * steering.ratio)
    return gain * turn.share + max(1 - gain, 0.0) * turn.share**3


class SteeringAssist:
    """Called every CONTROL_TIME. It knows no clock but the simulation's."""

    def __init__(self) -> None:
        self._steer = 0.0
        self._pedals = dict.fromkeys(_PEDAL_TIMES, 0.0)
        self._reversing = False  # by the brake, so the pedals have changed places
        self._in_reverse = False  # by a shift or a lever, so they have not
        self.grinding = False  # the lever asks for a gear that will not go in
        self._was_braking = True  # so that a brake that is held from the start stays a brake
        self._shifts = 0

    def copy(self) -> "SteeringAssist":
        twin = copy.copy(self)
        twin._pedals = dict(self._pedals)
        return twin

    def shift(self, gears: int) -> None:
        """Ask for a higher gear, or with a negative number a lower one."""
        self._shifts += gears

    def controls(self, sim: Simulation, keys: Inputs, hands: Hands, aid: bool = True) -> Controls:
        """Keys are ramped, the `aid` limits keys and sticks, and a wheel steers directly."""
        settings, pad = sim.setup.settings, hands.inputs
        elapsed = control_interval(sim) * settings.physics.step
        steer = _within_one(self._ramp_steering(keys.steer, sim, elapsed) + pad.steer)
        if aid:
            steer *= steering_limit(sim, math.copysign(1, steer))

        throttle, brake, clutch = (
            max(self._ramp_pedal(name, getattr(keys, name), elapsed), getattr(pad, name))
            for name in _PEDAL_TIMES
        )
        self.grinding = False
        if settings.aids.auto_shift:
            self._select_reverse(sim, hands.lever)
            # Feet on real pedals brake again at rest without meaning to go backwards.
            pressed = (
                max(keys.throttle, pad.throttle),
                max(keys.brake, pad.brake * (not hands.wheel)),
            )
            self._choose_direction(sim, *pressed)
            self._reversing &= not self._in_reverse
            gear = -1 if self._reversing or self._in_reverse else None
            if self._reversing:
                throttle, brake = brake, throttle
            elif gear is None and sim["gear_engaged"] < 0 and sim["vx"] < -_STOPPED:
                throttle, brake = 0.0, max(throttle, brake)  # the gearbox is still in reverse
        else:
            self._reversing = self._in_reverse = False
            lever = hands.lever
            gear = (
                self._shifted_gear(sim) if lever is None else self._lever_gear(sim, lever, clutch)
            )
        self._shifts = 0
        if hands.wheel:
            steer = _within_one(steer + wheel_steering(hands.wheel, sim.setup.car.steering))
        return Controls(steer, throttle, brake, clutch, max(keys.handbrake, pad.handbrake), gear)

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

    def _select_reverse(self, sim: Simulation, lever: int | None) -> None:
        """With automatic shifting, a shift down at rest selects reverse, and one up leaves it."""
        wanted = self._shifts < 0 if lever is None else lever < 0
        if wanted:
            self._in_reverse |= sim["vx"] < 2 * _STOPPED
        elif self._shifts or lever is not None:
            self._in_reverse = False

    def _lever_gear(self, sim: Simulation, lever: int, clutch: float) -> int:
        """Return the lever's gear if it will go in, and otherwise neutral."""
        setup, box = sim.setup, sim.setup.car.transmission
        if lever > setup.car.top_gear or (lever < 0 and sim["vx"] > 2 * _STOPPED):
            return 0
        free = setup.settings.aids.auto_clutch or setup.car.is_electric or clutch > _DECLUTCHED
        if free or lever in (0, round(sim["gear_engaged"])):
            return lever
        ratio = box.final_drive * (box.gears[lever - 1] if lever > 0 else -box.reverse)
        needed = ratio * sim["vx"] / setup.rear_tire.radius * 60 / math.tau
        self.grinding = abs(needed - sim["rpm"]) > _MATCHED * sim["rpm"]
        return 0 if self.grinding else lever

    def _shifted_gear(self, sim: Simulation) -> int | None:
        if not self._shifts:
            return None  # the gearbox keeps its gear
        lowest = -1 if sim["vx"] < 2 * _STOPPED else 0
        top = sim.setup.car.top_gear
        return min(max(round(sim["gear_engaged"]) + self._shifts, lowest), top)


def _toward(value: float, target: float, most: float) -> float:
    return target if abs(target - value) <= most else value + math.copysign(most, target - value)


def _within_one(value: float) -> float:
    return min(max(value, -1.0), 1.0)
