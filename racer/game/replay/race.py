"""The opponents in a recording, any of which can be followed."""

import functools

from racer.game.core.standings import opponents_heard, standings
from racer.game.replay.timeline import Reel
from racer.game.sound.opponents import Others
from racer.physics.channels import CHANNEL_NAMES
from racer.recording.reader import Recording
from racer.render.overlays.panel import Standings
from racer.render.scene import Channels
from racer.sim.build import Build

# What it takes to draw and hear a car that is not followed. Only that one is read whole.
_SEEN = [
    name
    for name in CHANNEL_NAMES
    if name in ("t", "x", "y", "z", "roll", "pitch", "yaw", "vx", "vy", "speed", "yaw_rate")
    or name in ("brake", "steer_angle", "rpm", "throttle_applied", "lap_distance")
    or name.startswith(("race_", "travel_", "wheel_", "spin_angle_", "omega_"))
    or name[:-3] in ("psi", "power_loss", "fz", "surface")
]


class RaceReels:
    def __init__(self, recording: Recording) -> None:
        self._recording, self._chosen = recording, 0
        numbers = range(2, recording.car_count + 1)
        self._reels = [Reel(recording.log_of(number, _SEEN)) for number in numbers]
        self._whole = functools.lru_cache(maxsize=1)(lambda k: Reel(recording.log_of(k + 1)))

    def follow_next(self, time: float) -> None:
        self._chosen = (self._index(time) + 1) % (len(self._opponents(time)) + 1)

    def followed(self, time: float) -> tuple[Reel, Build] | None:
        """Return None while the recorded car itself is followed."""
        grid, k = self._recording.grid_at(time), self._index(time)
        return (self._whole(k), grid.entrants[k].build) if grid and k else None

    def standings(self, time: float, own: Channels, build: Build) -> Standings | None:
        if not (grid := self._recording.grid_at(time)):
            return None
        cars, k = [own, *(reel.at(time) for reel in self._opponents(time))], self._index(time)
        cars[k] = self._whole(k).at(time) if k else own
        return standings(grid, build, cars, k)

    def heard(self, time: float, own: Reel) -> Others:
        """The followed car is among them, and is passed over since it is at no distance."""
        cars = [reel.at(time) for reel in self._opponents(time)]
        first = own.at(time), self._recording.build_at(time).setup.car
        return [first, *opponents_heard(self._recording.grid_at(time), cars)]

    def _opponents(self, time: float) -> list[Reel]:
        grid = self._recording.grid_at(time)
        return self._reels[: len(grid.entrants) - 1] if grid else []

    def _index(self, time: float) -> int:
        return self._chosen if self._chosen <= len(self._opponents(time)) else 0
