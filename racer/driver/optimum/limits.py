"""An envelope as one smooth function of acceleration, speed and load."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.driver.envelope import ANGLES, Envelope
from racer.driver.optimum import jets

_KNEE = 0.05  # of the weight, over which the load's change is held to its range


class SmoothLimits:
    """The shape is the envelope's hull, as hollows make local optima. Its extents follow load.

    `loads` pair a share of the weight with the extents [m/s²] at it, by speed.
    """

    def __init__(self, envelope: Envelope, loads: Sequence[tuple[float, Numbers]] = ()) -> None:
        from scipy.interpolate import CubicSpline, RectBivariateSpline

        self.envelope, self._loads, given = envelope, loads, envelope.speeds
        speeds = np.concatenate(
            [given[0] * np.array([0, 0.5]), given, given[-1] * np.array([1.2, 3])]
        )

        def padded(values: Numbers) -> Numbers:
            return np.concatenate([values[:1], values[:1], values, values[-1:], values[-1:]])

        changes = np.array([0, *(load - 1 for load, _ in loads)])
        extents = np.array([envelope.extents, *(found for _, found in loads)])
        powers = np.linalg.solve(
            np.vander(changes, increasing=True), extents.reshape(len(changes), -1)
        )
        self._extents = [
            [CubicSpline(speeds, padded(power), bc_type="natural") for power in powers_of_one]
            for powers_of_one in powers.reshape(extents.shape).transpose(2, 0, 1)
        ]
        self._range = changes.min() - 0.2, changes.max() + 0.2
        # Round the circle and a little more, so that its ends do not matter.
        inverse = padded(1 / envelope.hull)
        half = np.concatenate([inverse[:, :0:-1], inverse], axis=1)
        around = np.concatenate([half[:, -9:-1], half, half[:, 1:9]], axis=1)
        angles = (np.arange(around.shape[1]) - (around.shape[1] - 1) / 2) * ANGLES[1]
        self._shape = RectBivariateSpline(angles, speeds, around.T)

    def moved(self, before: Envelope, after: Envelope) -> "SmoothLimits":
        """Return these limits, changed as an envelope changes at some of their speeds."""
        own = self.envelope

        def change(name: str) -> Numbers:
            by_speed = (getattr(after, name) - getattr(before, name)).T
            return np.array([np.interp(own.speeds, before.speeds, row) for row in by_speed]).T

        more = change("extents")
        envelope = own._replace(extents=own.extents + more, hull=own.hull + change("hull"))
        return SmoothLimits(envelope, [(load, extents + more) for load, extents in self._loads])

    def extents(self, speed: Any, load: Any = None) -> list[Any]:
        """Return the least and the most ax, and the most ay [m/s²]."""
        found = [jets.apply(powers[0], speed) for powers in self._extents]
        if load is not None and len(self._extents[0]) > 1:
            change = jets.apply(self._held, load - 1.0)
            for n, (_, first, second) in enumerate(self._extents):
                found[n] = found[n] + change * (
                    jets.apply(first, speed) + change * jets.apply(second, speed)
                )
        return found

    def used(self, ax: Any, ay: Any, speed: Any, load: Any = None) -> Any:
        """Return the square of the share of the envelope, from its middle, that is used."""
        least, most, sideways = self.extents(speed, load)
        x, y = (2.0 * ax - least - most) / (most - least), ay / sideways
        inverse = jets.apply_2d(self._shape.ev, jets.atan2(y, x), speed)
        return (x * x + y * y) * (inverse * inverse)

    def reach(self, ay: Numbers, speed: Numbers, load: Numbers) -> list[Numbers]:
        """Return the least and the most ax [m/s²] at an ay; past the most ay, the ax there."""
        from scipy.ndimage import map_coordinates

        least, most, sideways = self.extents(speed, load)
        shares, given = np.linspace(0, 1, 101), self.envelope
        row = np.interp(speed, given.speeds, np.arange(len(given.speeds)))
        place, found = [row, abs(ay / sideways) * (len(shares) - 1)], []
        outlines = given.radius * np.exp(1j * ANGLES)
        for side in (outlines[:, ::-1], outlines):
            rising = [line[: line.imag.argmax() + 1] for line in side]
            table = [np.interp(shares, np.maximum.accumulate(z.imag), z.real) for z in rising]
            found.append(map_coordinates(table, place, order=1, mode="nearest"))
        return [0.5 * (least + most + (most - least) * x) for x in found]

    def _held(self, change: Numbers, order: int) -> Numbers:
        """Follow the change within the range that was measured, and level off outside it."""
        ends = [change - end for end in self._range]
        roots = [np.hypot(end, _KNEE) for end in ends]
        if order == 0:
            return 0.5 * (roots[0] - roots[1] + sum(self._range))
        if order == 1:
            return 0.5 * (ends[0] / roots[0] - ends[1] / roots[1])
        return 0.5 * _KNEE**2 * (roots[0] ** -3 - roots[1] ** -3)
