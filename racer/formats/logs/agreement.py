"""Holding a log's channels against each other, for their signs and their missing units.

Places are trusted first. Then, with v the speed and r the rate of turn: ay = v r, ax = dv/dt,
d(vy)/dt = ay - v r, and the car turns the way that it is steered.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from racer.common import Numbers
from racer.formats.logs.naming import STEERING, Measured
from racer.formats.units import UNITS

_BEAT, _BLUR = 0.1, 0.5  # s
_MOVING = 4.0  # m/s
_FOLLOWS, _UNRELATED = 0.6, 0.4  # correlations
_DEGREES = {"deg": math.pi / 180}
_SPEEDS = {"km/h": 1 / 3.6, "mph": 0.44704}
_IN_G = {"g": UNITS["m/s^2"]["g"]}
# Without a unit, a channel that often passes this is in the other one.
_LARGEST = {
    **dict.fromkeys(("roll", "pitch"), (0.6, "deg", math.pi / 180)),
    **dict.fromkeys(("steer_angle", "sideslip"), (1.0, "deg", math.pi / 180)),
    **dict.fromkeys(("steering", "steering_wheel_angle"), (10.0, "deg", math.pi / 180)),
    **dict.fromkeys(("throttle", "brake", "clutch"), (1.5, "%", 0.01)),
    **dict.fromkeys(("speed", "vx"), (110.0, "km/h", 1 / 3.6)),
    "yaw_rate": (3.0, "deg/s", math.pi / 180),
}
_LONGEST_CAR = 6.5  # m of steering angle over curvature; more is a steering wheel's


class _Match(NamedTuple):
    correlation: float  # NaN if there is too little to go by
    gain: float  # of the sizes


def _rescale(log: Measured, name: str, unit: str, scale: float) -> None:
    log.channels[name] *= scale
    log.notes.append(f"{log.called(name)} has no unit, and by its size is in {unit}")
    log.sources[name] = log.sources[name]._replace(unit=unit)


def check_sizes(log: Measured) -> None:
    if "steer" in log.channels and np.nanquantile(abs(log.channels["steer"]), 0.99) > 1.5:
        log.channels["steering"] = log.channels.pop("steer")
        log.sources["steering"] = log.sources.pop("steer")
    for name, (most, unit, scale) in _LARGEST.items():
        if name in log.sources and np.nanquantile(abs(log.channels[name]), 0.95) > most:
            if log.is_unitless(name):
                _rescale(log, name, unit, scale)
            elif unit != "km/h" and name not in ("steering", "steering_wheel_angle"):
                log.set_aside(name, f"is too large to be in {log.sources[name].unit}")
    for name in log.channels.keys() & {"throttle", "brake"}:
        if np.nanquantile(log.channels[name], 0.99) > 1.5:
            log.set_aside(name, "is no share of the pedal's travel")


class _Checks:
    def __init__(self, log: Measured) -> None:
        self._log, t = log, log.channels["t"]
        self._beats = np.arange(t[0], t[-1], _BEAT)

    def slow(self, name: str, order: int = 0) -> Numbers:
        """Return a channel, or a derivative of it, without what is quicker than a second or so."""
        from scipy.ndimage import gaussian_filter1d

        t, values = self._log.channels["t"], self._log.channels[name]
        even = np.interp(self._beats, t, values)
        even = np.where(t[t.searchsorted(self._beats)] - self._beats < 1.5, even, np.nan)
        for _ in range(order):
            even = np.gradient(even, _BEAT)
        return gaussian_filter1d(even, _BLUR / _BEAT)

    def match(self, own: Numbers, other: Numbers, least: float) -> _Match:
        rows = np.isfinite(own + other) & (self.slow("speed") > _MOVING)
        own, other = own[rows], other[rows]
        if len(own) < 30 or other.std() < least:
            return _Match(math.nan, math.nan)
        # A fix that jumps must not outweigh the rest.
        own, other = (v.clip(*np.quantile(v, (0.01, 0.99))) for v in (own, other))
        spread = own.std() / other.std()
        return _Match(float(np.nan_to_num(np.corrcoef(own, other)[0, 1])), float(spread))

    def settle(
        self, name: str, found: _Match, others: str, units: Mapping[str, float] | None
    ) -> None:
        """With `units`, its size must agree too, in one of those if it states none."""
        log = self._log
        if math.isnan(found.correlation):
            return
        if abs(found.correlation) < _UNRELATED and units is not None and name not in log.signed:
            log.set_aside(name, f"does not follow {others}")
            return
        if found.correlation < -_FOLLOWS and name in log.signed:
            log.doubts.append(f"the sign given for {name} contradicts {others}")
        elif found.correlation < -_FOLLOWS:
            log.channels[name] *= -1
            log.doubts.append(f"the sign of {log.called(name)} contradicts {others}, and is turned")
        if units is None or abs(found.correlation) < _FOLLOWS or 0.7 < found.gain < 1.4:
            return
        fitting = [unit for unit, scale in units.items() if 0.8 < found.gain * scale < 1.25]
        if fitting and log.is_unitless(name):
            _rescale(log, name, fitting[0], units[fitting[0]])
        elif name in log.signed or 0.6 < found.gain < 1.6:
            log.doubts.append(f"{log.called(name)} is {found.gain:.2g} times what fits {others}")
        else:
            log.set_aside(name, f"is {found.gain:.2g} times what fits {others}")

    def speed(self) -> None:
        log = self._log
        name = "speed" if "speed" in log.sources else "vx"
        if not log.is_unitless(name):
            return
        if log.channels.keys() >= {"x", "y"}:
            true = np.hypot(self.slow("x", 1), self.slow("y", 1))
            gain = np.nansum(self.slow("speed") * true) / np.nansum(true * true)
        elif log.channels.keys() >= {"ay", "yaw_rate"}:
            found = self.match(self.slow("speed") * self.slow("yaw_rate"), self.slow("ay"), 0.05)
            gain = found.gain if abs(found.correlation) > 0.9 else 1.0
            gain /= _IN_G["g"] if gain > 7 and log.is_unitless("ay") else 1
        else:
            return
        for unit, scale in _SPEEDS.items():
            if 0.88 < gain * scale < 1.13:
                _rescale(log, name, unit, scale)
                for other in log.channels.keys() & {"speed", "vx", "vy"} - {name}:
                    log.channels[other] *= scale

    def _turn(self, name: str) -> Numbers:
        """Return the rate of turn [rad/s] by one channel. That by the steering is only a sign."""
        if name == "x":
            going, bending = (self.slow("x", n) + 1j * self.slow("y", n) for n in (1, 2))
            return (bending / going).imag
        if name in ("yaw", "heading"):
            return self.slow(name, 1) * (1 if name == "yaw" else -1)
        power = {"yaw_rate": 0, "ay": -1}.get(name, 1)
        return self.slow(name) * self.slow("speed") ** power

    def turning(self) -> None:
        log, given = self._log, self._log.channels
        names = [n for n in ("x", "heading", "yaw_rate", "yaw", "ay", *STEERING) if n in given]
        if len(names := [n for n in names if n != "x" or "y" in given]) < 2:
            return
        first, *others = names
        if first != "x":  # it may itself be outvoted
            votes = [self.match(self._turn(n), self._turn(first), 0.02) for n in others]
            if len(votes) > 1 and all(vote.correlation < -_FOLLOWS for vote in votes):
                self.settle(first, _Match(-1, 1), "the other channels", None)
        turn, said = self._turn(first), "the path" if first == "x" else first
        for name in others:
            units = None if name in STEERING else _IN_G if name == "ay" else _DEGREES
            units = None if first in STEERING else units
            self.settle(name, self.match(self._turn(name), turn, 0.02), said, units)
        if "steering" in given and first not in STEERING:
            found = self.match(self.slow("steering"), turn / self.slow("speed"), 1e-3)
            if found.correlation > _FOLLOWS:
                _name_steering(log, found.gain > _LONGEST_CAR, "by how the car answers")

    def sliding(self) -> None:
        given = self._log.channels
        if not given.keys() >= {"ay", "yaw_rate"}:
            return
        speed = self.slow("speed")
        turning = speed * self.slow("yaw_rate")
        rows = np.isfinite((ay := self.slow("ay")) + turning)
        gain = (ay[rows] @ turning[rows]) / (turning[rows] @ turning[rows])  # with the body's lean
        for name in given.keys() & {"vy", "sideslip"}:
            own = self.slow(name, 1) * (speed if name == "sideslip" else 1)
            self.settle(name, self.match(own, ay / gain - turning, 0.05), "ay and yaw_rate", None)


def check_agreement(log: Measured) -> None:
    given = log.channels
    if "speed" in given and np.ptp(given["t"]) > 3:
        with np.errstate(all="ignore"):
            (checks := _Checks(log)).speed()
            checks.turning()
            checks.sliding()
            if "ax" in given:
                found = checks.match(checks.slow("ax"), checks.slow("speed", 1), 0.3)
                checks.settle("ax", found, "the change of speed", _IN_G)
    if "steering" in given:
        _name_steering(log, True, "as is usual")


def _name_steering(log: Measured, is_handwheel: bool, why: str) -> None:
    name = "steering_wheel_angle" if is_handwheel else "steer_angle"
    heading, values = log.sources["steering"].heading, log.channels.pop("steering")
    if name in log.channels:
        log.others.append(log.sources.pop("steering")._replace(unit="rad", values=values))
    else:
        log.channels[name], log.sources[name] = values, log.sources.pop("steering")
        log.notes.append(f"{heading!r} is taken as {name}, {why}")
