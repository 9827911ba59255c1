"""Finding the axis that a person moves, and its ends."""

from collections.abc import Iterable
from dataclasses import dataclass

from racer.config.errors import InputError
from racer.game.input.bindings import Binding
from racer.game.input.device import Device, Signal

_LEAST_SWEEP = 0.2  # of a range of 2; less is noise, or a nudge
_AT_END = 0.15  # of the sweep, from its end
_CENTRED = 0.25  # of the sweep, from its middle
_PEDAL_DEAD_ZONE, _STICK_DEAD_ZONE, _SATURATION = 0.03, 0.06, 0.98


@dataclass
class Sweep:
    """How far one axis has gone, since its first real reading."""

    device: Device
    input: str
    least: float
    most: float
    now: float
    at_least: int = 0  # when it was last near each end; only their order counts
    at_most: int = 0

    @property
    def size(self) -> float:
        return self.most - self.least

    def add(self, reading: float) -> None:
        self.least, self.most, self.now = min(self.least, reading), max(self.most, reading), reading
        latest = max(self.at_least, self.at_most) + 1
        if reading <= self.least + _AT_END * self.size:
            self.at_least = latest
        elif reading >= self.most - _AT_END * self.size:
            self.at_most = latest


class Capture:
    """Watches every axis of some devices. Where an axis started counts for nothing.

    It may not have reported yet, or a foot may have been on it. Only the end says where it rests.
    """

    def __init__(self, devices: Iterable[Device], steering: bool) -> None:
        self._steering = steering
        self._before = {(d.id, name): value for d in devices for name, value in d.readings.items()}
        self._sweeps: dict[tuple[int, str], Sweep] = {}

    @property
    def sweep(self) -> Sweep | None:
        """Return the axis that has moved furthest, if one has moved enough."""
        moved = (s for s in self._sweeps.values() if s.size >= _LEAST_SWEEP and s.device.connected)
        return max(moved, key=lambda sweep: sweep.size, default=None)

    def add(self, signal: Signal) -> None:
        key = signal.device.id, signal.input
        if key not in self._sweeps:
            start = self._before.get(key, signal.reading)
            self._sweeps[key] = Sweep(signal.device, signal.input, start, start, start)
        self._sweeps[key].add(signal.reading)

    def binding(self, sweep: Sweep) -> Binding:
        """Raises InputError, with what to do, unless the axis has come back to rest."""
        least, most, now = (round(value, 4) for value in (sweep.least, sweep.most, sweep.now))
        if not self._steering:
            full = max(least, most, key=lambda end: abs(end - now))
            centred = abs(now) < 0.1  # a stick that sprang back past its centre
            if abs(full - now) < (1 - _AT_END) * sweep.size and not centred:
                raise InputError("Let go of it first")
            return Binding(sweep.input, now, full, None, False, _PEDAL_DEAD_ZONE, _SATURATION)
        middle = round((least + most) / 2, 4)
        if abs(now - middle) > _CENTRED * sweep.size:
            raise InputError("Turn it to both ends, and then centre it")
        left, right = (least, most) if sweep.at_least < sweep.at_most else (most, least)
        dead_zone = 0.0 if sweep.device.profile.wheel.direct else _STICK_DEAD_ZONE
        return Binding(sweep.input, middle, left, right, dead_zone=dead_zone)
