"""Deciding when to choose again what is in view, which is too slow for every frame."""

import math

from racer.render.gl.programs import Frame

SLACK, TURN = 16.0, 0.3  # m and rad of margin round the view, when choosing


class Vantage:
    """The view from which something was last chosen."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._eye, self._aim = [math.inf] * 3, [0.0] * 4

    def renew(self, frame: Frame) -> bool:
        """Say whether to choose now: once the margin is used up, or before in a quiet frame."""
        used = max(
            math.dist(frame.place, self._eye) / SLACK, math.dist(frame.aim, self._aim) / TURN
        )
        if used > 1 or (used > 0.6 and frame.take_spare_time()):
            self._eye, self._aim = frame.place, frame.aim
            return True
        return False
