"""What the car could do: its envelope and its optimal lap, worked out beside the game."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError
from racer.driver.envelope import Envelope, measure_envelope, speed_range
from racer.driver.optimum import optimal_lap
from racer.driver.optimum.car import point_car
from racer.game.core.background import in_background
from racer.render.overlays.panel import Gap
from racer.render.racing_line import BRAKING, ROLLING, THROTTLE, RacingLine
from racer.render.scene import Channels
from racer.sim.build import Build

Answer = TypeVar("Answer")
_BRAKING = 0.35  # of the hardest; less than that is drag, or the tires' own scrub
_SAME_GRIP = 0.03


class _Question(Generic[Answer]):
    """An answer is given only for the build that it was worked out for."""

    def __init__(self, work: Callable[[Build], Answer], complain: Callable[[str], None]) -> None:
        self._work, self._complain = work, complain
        self._build: Build | None = None
        self._answer: Answer | None = None
        self.working: Future[Answer] | None = None

    def ask(self, build: Build) -> Answer | None:
        if self.working and self.working.done():
            finished, self.working = self.working, None
            try:
                self._answer = finished.result()
            except InputError as error:
                self._complain(str(error))
        if not self.working and self._build is not build:
            self._build, self._answer = build, None
            self.working = in_background(partial(self._work, build))
        return self._answer if self._build is build else None


class _Lap(NamedTuple):
    line: RacingLine
    stations: Numbers
    clock: Numbers


def _lap(build: Build) -> _Lap:
    from scipy.interpolate import CubicSpline

    best, road = optimal_lap(build), build.road
    if flaw := str(best.flaw):
        raise InputError(f"There is no line to show, since {flaw}")
    knots = best.points if road.is_open else np.append(best.points, best.points[0])
    stations = np.linspace(best.stations[0], best.stations[-1], round(np.ptp(best.stations)))
    line = CubicSpline(best.stations, knots, bc_type="natural" if road.is_open else "periodic")
    along, _, speed, load = best.demands
    hardest = point_car(build).limits.extents(speed, load)[0]
    kinds = np.select([along < _BRAKING * hardest, along < 0], [BRAKING, ROLLING], THROTTLE)
    kinds = kinds[best.stations.searchsorted(stations[:-1], "right") - 1]
    return _Lap(RacingLine(road, line(stations), stations, kinds), best.stations, best.clock)


def _grip_at(build: Build, x: float, y: float, node: int) -> float:
    return float(build.road.survey(np.array([x]), np.array([y]), node)["grip"][0])


def _envelope(build: Build) -> tuple[Envelope, float]:
    start = build.road.start
    grip = _grip_at(build, start.x, start.y, start.node)
    return measure_envelope(build, speed_range(build), grip), grip


class Guide:
    """Each method starts the work that it needs, and gives nothing until that is done."""

    def __init__(self, complain: Callable[[str], None]) -> None:
        self._lap, self._envelope = _Question(_lap, complain), _Question(_envelope, complain)

    @property
    def working(self) -> bool:
        return bool(self._lap.working or self._envelope.working)

    def line(self, build: Build, now: Channels) -> Numbers | None:
        lap = self._lap.ask(build) if build.road.length else None
        return lap.line.near(now["lap_distance"]) if lap else None

    def gap(self, build: Build, now: Channels) -> Gap | None:
        """Return how much later than the optimal lap the car has come to where it is."""
        road = build.road
        if not road.length or road.table["skid_pad"][0]:  # whose clock is a mean of two circles
            return None
        if not (lap := self._lap.ask(build)):
            return Gap("Working out the line", None) if self._lap.working else None
        due = float(np.interp(now["lap_distance"], lap.stations, lap.clock))
        is_timed = now["lap"] == 1 if road.is_open else now["lap"] > 0
        return Gap("Optimal lap", now["lap_time"] - due if is_timed else None)

    def outline(self, build: Build, now: Channels) -> Any:
        """Return the envelope at the car's speed, as ax + i ay [m/s²] in the body's axes.

        There is none on a surface with other grip than that at the start.
        """
        if not (found := self._envelope.ask(build)):
            return None
        (envelope, grip), road = found, build.road
        node = road.node_at(now["lap_distance"]) if road.length else -1
        if abs(_grip_at(build, now["x"], now["y"], node) - grip) > _SAME_GRIP * grip:
            return None
        place = float(np.interp(now["speed"], envelope.speeds, np.arange(len(envelope.speeds))))
        row = min(int(place), len(envelope.speeds) - 2)
        slower, faster = (envelope.ax + 1j * envelope.ay)[row : row + 2]
        left = slower + (place - row) * (faster - slower)
        return np.append(left, left[::-1].conj()) * np.exp(
            1j * now["sideslip"] * (now["speed"] > 3)
        )
