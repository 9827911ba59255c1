"""Keeping a wheel that nobody holds from swinging, even if its motor has no damper of its own.

The wheel has a car's inertia but a fraction of its torque, and gets that torque a frame late. So
it lags the front tires, and at speed the car weaves. A lead on the torque and damping cure that.
"""

_FAST = 60.0  # m/s, at which the two terms below are reached
_LEAD, _MOST_LEAD = 0.14, 0.25  # s; share of the cap, so that kerbs are not magnified
_DAMPING = 0.07, 0.17  # share of the cap per rad/s of the wheel: at rest, and when fast
_SPIN = 12.0  # rad/s, past which the tires do not push the wheel on
_SWING_RATE, _SWING_TIME = 0.7, 0.5  # rad/s each way, and the most s between a swing's reversals
_BUZZ_TIME = 0.17  # s; no hands swing a wheel faster
_BACKING_OFF, _RECOVERY = 0.85, 0.01  # of the strength, at each swing; and its gain a second


class Steadier:
    def __init__(self) -> None:
        self._strength = 1.0  # falls for a motor that is too strong for its frame rate
        self.let_go()

    def let_go(self) -> None:
        self._last: tuple[float, float] | None = None
        self._way = self._driven_swings = 0
        self._pushed = self._swing_time = self._swing_work = 0.0

    def steadied(self, share: float, angle: float, speed: float, seconds: float) -> float:
        """Return the share of the cap to push with, given the tires' share and the angle [rad]."""
        (last_share, last_angle), self._last = self._last or (share, angle), (share, angle)
        rate, pace = (angle - last_angle) / seconds, min(speed / _FAST, 1.0)
        self._watch_swings(rate, seconds)
        share += _within(_LEAD * pace * (share - last_share) / seconds, _MOST_LEAD)
        if abs(rate) > _SPIN and rate * share > 0:
            share = 0.0
        damping = _DAMPING[0] + pace * (_DAMPING[1] - _DAMPING[0])
        self._pushed = self._strength * _within(share - damping * rate, 1.0)
        return self._pushed

    def _watch_swings(self, rate: float, seconds: float) -> None:
        """Back off if the motor drives swing after swing. In a slalom, the hands do the work."""
        self._swing_time += seconds
        self._swing_work += self._pushed * rate * seconds
        self._strength = min(self._strength + _RECOVERY * seconds, 1.0)
        if abs(rate) > _SWING_RATE and rate * self._way <= 0:
            driven = self._swing_time < (_SWING_TIME if self._swing_work > 0 else _BUZZ_TIME)
            self._driven_swings = (
                self._driven_swings + 1 if driven else max(self._driven_swings - 1, 0)
            )
            self._way, self._swing_time, self._swing_work = 1 if rate > 0 else -1, 0.0, 0.0
            if driven and self._driven_swings >= 3:
                self._strength = max(self._strength * _BACKING_OFF, 0.1)
                self._driven_swings = 3


def _within(value: float, most: float) -> float:
    return min(max(value, -most), most)
