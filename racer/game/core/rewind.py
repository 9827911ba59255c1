"""Going back in time. Only the picture moves until the key is let go, so that is one change."""

from collections import deque
from typing import NamedTuple

from racer.game.core.poses import blended
from racer.game.input.steering_assist import SteeringAssist
from racer.render.scene import Channels
from racer.sim.simulation import Simulation, Snapshot

REACH = 30.0  # s
PACE = 2.0  # simulated seconds back in a real one
_IN_A_RACE = 0.2  # s between moments, since each holds every car


class Moment(NamedTuple):
    snapshot: Snapshot
    channels: Channels
    driver: SteeringAssist  # with the steering and pedals as far as the keys had moved them


class Rewind:
    def __init__(self) -> None:
        self._moments: deque[Moment] = deque()
        self._later: Channels | None = None  # what follows the last moment, while rewinding
        self._time = 0.0

    def __len__(self) -> int:
        return len(self._moments)

    @property
    def under_way(self) -> bool:
        return self._later is not None

    @property
    def moment(self) -> Moment:
        """Return the moment from which the drive would go on."""
        return self._moments[-1]

    def remember(self, sim: Simulation, channels: Channels, driver: SteeringAssist) -> None:
        moments, now = self._moments, channels["t"]
        if sim.grid and moments and 0 <= now - self.moment.channels["t"] < _IN_A_RACE - 1e-6:
            return
        moments.append(Moment(sim.snapshot(), channels, driver.copy()))
        while moments[0].channels["t"] < now - REACH + 1e-6:
            moments.popleft()

    def forget(self) -> None:
        self._moments.clear()
        self._later = None

    def go_back(self, seconds: float, sim: Simulation) -> None:
        if not self._moments:
            return
        if self._later is None:
            self._later, self._time = sim.channels(), sim["t"]
            self._later_snapshot = sim.snapshot()
        self._time = max(self._time - PACE * seconds, self._moments[0].channels["t"])
        while self.moment.channels["t"] > self._time:
            self._later_snapshot, self._later, _ = self._moments.pop()

    def shown(self) -> Channels:
        return self._between(self.moment.channels, self._later or self.moment.channels)

    def shown_opponents(self) -> list[Channels]:
        before = self.moment.snapshot.car.opponents()
        return [*map(self._between, before, self._later_snapshot.car.opponents() or before)]

    def _between(self, before: Channels, after: Channels) -> Channels:
        span = after["t"] - before["t"]
        return blended(before, after, (self._time - before["t"]) / span if span else 0.0, before)

    def finish(self, sim: Simulation) -> SteeringAssist:
        """Put the car back, but on today's setup: a corner is often retaken on another one."""
        sources, self._later = sim.sources, None
        sim.restore(self.moment.snapshot)
        if sim.sources is not sources:
            sim.apply(sources)
        return self.moment.driver.copy()
