"""Making sense of axes whose rest position is unknown.

An axis reads exactly 0 until its device first reports, which for a pedal is half travel.
"""

import math

_END = 0.8  # beyond this an axis is at one end of its travel
_CENTRE = 0.2
_CENTRED_READINGS = 30  # in a row, after which an axis is taken for a stick's


def past_dead_zone(value: float, dead_zone: float) -> float:
    """Return -1 to 1, with nothing inside the dead zone and no jump at its edge."""
    return math.copysign(min(max(abs(value) - dead_zone, 0.0) / (1 - dead_zone), 1.0), value)


class Pedal:
    """Gives nothing until it has been seen released."""

    def __init__(self) -> None:
        self._live = False

    def read(self, travel: float, dead_zone: float) -> float:
        self._live = self._live or travel < (1 - _END) / 2
        return past_dead_zone(travel, dead_zone) if self._live else 0.0


class PedalPair:
    """Throttle and brake on two axes, which rest at the same end: -1 or 1, or 0 to find out."""

    def __init__(self, rest: int = 0) -> None:
        self._rest = rest
        self._pedals = Pedal(), Pedal()
        self._centred = 0

    def read(self, throttle: float, brake: float, dead_zone: float) -> tuple[float, float]:
        if self._centred >= _CENTRED_READINGS:
            return on_one_axis(throttle, dead_zone)
        if not self._rest:
            self._centred = self._centred + 1 if 0 < abs(throttle) < _CENTRE else 0
            # If two that have reported disagree, one is being held, and we cannot tell which.
            real = [axis for axis in (throttle, brake) if axis]
            if not real or not (min(real) > _END or max(real) < -_END):
                return 0.0, 0.0
            self._rest = 1 if real[0] > 0 else -1
        first, second = (
            pedal.read((1 - self._rest * axis) / 2, dead_zone)
            for pedal, axis in zip(self._pedals, (throttle, brake), strict=True)
        )
        return first, second


def on_one_axis(axis: float, dead_zone: float) -> tuple[float, float]:
    """Return throttle and brake from a stick, on which forward is negative."""
    push = past_dead_zone(axis, dead_zone)
    return max(0.0, -push), max(0.0, push)
