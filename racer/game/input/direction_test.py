"""Finding which way a wheel's motor turns its axis. The wrong way round, it would run away."""

from racer.game.input.device import Device

_LEVEL, _PUSH_TIME = 0.25, 0.6  # of the motor's force; s at most, each way
_TRAVEL = 0.02  # of an axis that reads from -1 to 1
_REST_TIME, _LONGEST_REST = 0.15, 3.0  # s of stillness before each push; s to wait for that
_STILL = 0.002


class DirectionTest:
    """Pushes each way from rest, and takes only two opposite movements as an answer.

    SDL withholds an axis's first value until it moves, so the axis may seem to jump from 0. A first
    push wakes it, and does not count.
    """

    def __init__(self, wheel: Device, cap: float) -> None:
        self.wheel, self._level = wheel, min(_LEVEL, cap)
        self._input = wheel.profile.bindings["steer"].input
        self._pushes = [1, -1] if self._input in wheel.readings else [-1, 1, -1]
        self._moves: list[float] = []
        self._start, self._pushing = self._reading, True
        self._time = self._still_time = 0.0
        self.outcome: str | None = None  # for the person, once it is over
        self.direction = 0

    @property
    def _reading(self) -> float:
        return self.wheel.readings.get(self._input, 0.0)

    def advance(self, seconds: float) -> float:
        """Return the share of the motor's force to push with."""
        moved = self._reading - self._start
        self._time += seconds
        if self._pushing and abs(moved) >= _TRAVEL:
            self._moves.append(moved * self._pushes.pop(0))
            self._start, self._pushing, self._time, self._still_time = self._reading, False, 0, 0
            if not self._pushes:
                self._conclude(*self._moves[-2:])
        elif self._pushing and self._time > _PUSH_TIME:
            self.outcome = "The wheel did not move. Centre it and let go, or raise the cap"
        elif not self._pushing:
            self._still_time = self._still_time + seconds if abs(moved) < _STILL else 0.0
            if not self._still_time:
                self._start = self._reading
            if self._still_time >= _REST_TIME:
                self._pushing, self._time = True, 0.0
            elif self._time > _LONGEST_REST:
                self.outcome = "The wheel did not come to rest. Let go of it, and test again"
        return self._level * self._pushes[0] if self._pushing and not self.outcome else 0.0

    def _conclude(self, first: float, second: float) -> None:
        if first * second > 0:
            self.direction = 1 if first > 0 else -1
            self.outcome = "The direction is found. In a bend, the wheel should pull to the centre"
        else:
            self.outcome = "The wheel went the same way twice. Centre it, let go, and test again"
