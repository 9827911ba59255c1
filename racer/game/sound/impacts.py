"""Noticing blows, which may begin and end between two frames."""

import math

from racer.render.scene import Channels

_LONGEST_GAP = 1.0  # s between two frames; more, or a step back, is a jump and not a drive
_SOFTEST = 0.25  # m/s
_CRASH = 2.5  # m/s; a softer blow is a thud
_HARDEST = 10.0  # m/s, which is full loudness
_MEMORY = 0.3  # s, in which a blow masks the like of it
_LANDING = 20.0  # m/s^2 upward, past which the suspension is on its stops
_BLOW_TIME = 0.05  # s, over which a force is taken to act


class Impacts:
    """A blow's size is a speed: that whose energy the body lost, or that its force would stop."""

    def __init__(self) -> None:
        self._time, self._lost, self._cones = math.inf, 0.0, 0.0
        self._masking = 0.0  # m/s

    def listen(self, channels: Channels, mass: float) -> list[tuple[str, float]]:
        """Return each new hit's name and its loudness, from 0 to 1."""
        time, lost, cones = channels["t"], channels["lost_impacts"], channels["cones_hit"]
        elapsed, newly_lost, new_cones = time - self._time, lost - self._lost, cones - self._cones
        self._time, self._lost, self._cones = time, lost, cones
        if not 0 < elapsed < _LONGEST_GAP:
            return []
        hits = [("cone", 0.5)] if new_cones > 0 else []
        pushed = max(channels["impact_force"] / mass, channels["az"] - _LANDING)
        size = max(math.sqrt(2 * max(newly_lost, 0.0) / mass), pushed * _BLOW_TIME)
        # A steady scrape keeps the mask up, so that only its start is a blow.
        self._masking *= math.exp(-elapsed / _MEMORY)
        if size > 1.5 * self._masking + _SOFTEST:
            hits.append(("crash" if size > _CRASH else "thud", math.sqrt(min(size / _HARDEST, 1))))
        self._masking = max(self._masking, min(size, _HARDEST))
        return hits
