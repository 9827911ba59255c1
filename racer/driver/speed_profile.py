"""The speeds along a given line, on a share of the envelope that may differ from place to place."""

import numpy as np

from racer.common import Numbers
from racer.driver.optimum.course import Ground
from racer.driver.optimum.lap import LEAST_LOAD, PointCar

_LEVELS = 24  # speeds at which each place's accelerations are tabulated
_SLOWEST = 1.5  # m/s
_LEAST_PULL = 0.05  # m/s², so that a profile always gets under way and always stops
_KEENNESS = 3.0  # m²/s² more in each m


class SpeedProfile:
    """A forward and a backward pass. With a share s, speeds squared and accelerations scale by s.

    Places are `spacing` [m] apart. An open line ends at a standstill.
    """

    def __init__(
        self, car: PointCar, curvature: Numbers, ground: Ground, spacing: float, closed: bool
    ) -> None:
        self._spacing, self._closed, self._top = spacing, closed, car.top_speed**2

        def holds(square: Numbers) -> Numbers:
            _, ay, speed, load, pressed = car.demands(ground, square**0.5, 0, square * curvature)
            return (ay * np.sign(curvature) < car.limits.extents(speed, load)[2]) & (
                pressed > LEAST_LOAD
            )

        self._most, gap = np.full(len(curvature), _SLOWEST**2), self._top
        for _ in range(18):
            self._most, gap = self._most + gap * holds(self._most + gap), gap / 2
        # Close together near the limit, where the accelerations change fastest.
        squares = self._most * (1 - np.linspace(0, 1, _LEVELS)[:, None] ** 2)
        hill, ay, speed, load, _ = car.demands(ground, squares**0.5, 0, squares * curvature)
        least, most = car.limits.reach(ay, speed, load)
        self._slowing = (2 * spacing * np.maximum(hill - least, _LEAST_PULL)).T.tolist()
        self._gaining = (2 * spacing * np.maximum(most - hill, _LEAST_PULL)).T.tolist()

    def squares(self, share: Numbers, keen: bool = False) -> Numbers:
        """Return the speeds squared [m²/s²]. A `keen` one outruns the car on every straight."""
        shares, limits = share.tolist(), (share * self._most).tolist()
        found, count = np.minimum(limits, self._top).tolist(), len(limits)
        if not self._closed:
            found[-1] = 0.0
        slowest = int(np.argmin(found))
        backward = [(slowest - k) % count for k in range(count)]
        forward = backward[:1] + backward[:0:-1] if self._closed else backward[::-1]
        for places, table, more in ((backward, self._slowing, 0), (forward, self._gaining, keen)):
            square = found[places[0]]
            for n in places:
                if square > found[n]:
                    square = found[n]
                found[n] = square
                level = (1 - square / limits[n]) ** 0.5 * (_LEVELS - 1.001)
                row, below = table[n], int(level)
                square += shares[n] * (row[below] + (level - below) * (row[below + 1] - row[below]))
                if more:
                    square += _KEENNESS * self._spacing * (level / _LEVELS) ** 4
        return np.array(found)
