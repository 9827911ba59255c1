"""Going back in time. Only the picture moves until the key is let go, so that is one change."""

from collections import deque
from typing import NamedTuple

from racer.game.core.poses import blended
from racer.game.input.steering_assist import SteeringAssist
from racer.render.overlays.history import INTERVAL
from racer.render.scene import Channels
from racer.sim.simulation import Simulation, Snapshot

REACH = 30.0  # s
PACE = 2.0  # simulated seconds back in a real one


class Moment(NamedTuple):
    snapshot: Snapshot
    channels: Channels
    driver: SteeringAssist  # with the steering and pedals as far as the keys had moved them


class Rewind:
    def __init__(self) -> None:
        self._moments: deque[Moment] = deque(maxlen=round(REACH / INTERVAL))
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
        self._moments.append(Moment(sim.snapshot(), channels, driver.copy()))

    def forget(self) -> None:
        self._moments.clear()
        self._later = None

    def go_back(self, seconds: float, sim: Simulation) -> None:
        if not self._moments:
            return
        if self._later is None:
            self._later, self._time = sim.channels(), sim["t"]
        self._time = max(self._time - PACE * seconds, self._moments[0].channels["t"])
        while self.moment.channels["t"] > self._time:
            self._later = self._moments.pop().channels

    def shown(self) -> Channels:
        before = self.moment.channels
        after = self._later or before
        span = after["t"] - before["t"]
        return blended(before, after, (self._time - before["t"]) / span if span else 0.0, before)

    def finish(self, sim: Simulation) -> SteeringAssist:
        """Put the car back, but on today's setup: a corner is often retaken on another one."""
        sources, self._later = sim.sources, None
        sim.restore(self.moment.snapshot)
        if sim.sources is not sources:
            sim.apply(sources)
        return self.moment.driver.copy()
