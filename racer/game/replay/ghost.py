"""A ghost car: an earlier lap or drive, shown at the same time on the clock."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from racer.config.errors import InputError
from racer.game.replay.timeline import Reel
from racer.recording.reader import Recording
from racer.render.overlays.laps import clock_text
from racer.render.overlays.panel import Gap
from racer.render.scene import CarLook, Channels, ShownCar
from racer.roads.road import Road
from racer.sim.build import Build
from racer.telemetry.log import Log

_LATEST_FIRST_ROW = 1.0  # s into a lap; one whose rows start later is not whole
_UNDER_WAY = 1.0  # m; before that, a standing start has no gap
_LONGEST_LAP = 1e6  # s


class Lap(NamedTuple):
    """A whole lap's rows, and the first row after it."""

    log: Log

    @property
    def time(self) -> float:
        return float(self.log["last_lap_time"][-1])


def best_lap(log: Log) -> Lap | None:
    """Return the quickest valid lap that is there from line to line, less any rewound parts."""
    number, lap_time = log["lap"], log["lap_time"]
    ends = 1 + np.flatnonzero((np.diff(number) == 1) & (number[:-1] > 0))
    ends = ends[log["last_lap_fault"][ends] == 0]
    order = _LONGEST_LAP * number + lap_time
    for end in ends[log["last_lap_time"][ends].argsort()]:
        least_later = np.minimum.accumulate(order[end:0:-1])[::-1]
        rows = np.flatnonzero((order[:end] < least_later) & (number[:end] == number[end - 1]))
        if lap_time[rows[0]] < _LATEST_FIRST_ROW:
            return Lap(Log(log.rows[[*rows, end]]))
    return None


class Ghost:
    """A lap sets off as the car crosses the line; any other drive, as the car is started."""

    def __init__(self, name: str, look: CarLook, drive: Lap | Log, road: Road) -> None:
        self._look, self._laps = look, isinstance(drive, Lap)
        self._last_lap = 1 if road.is_open else math.inf
        if isinstance(drive, Lap):
            log, times = drive.log, drive.log["lap_time"].copy()
            # A skid pad's time is not that from line to line.
            whole = times[-2] + log["t"][-1] - log["t"][-2]
            times[-1] = whole if road.table["skid_pad"][0] else times[-1] + drive.time
            way = np.unwrap(log["lap_distance"], period=road.length)
            way -= road.length * round(way[0] / road.length)
            self._name = f"{name} {clock_text(drive.time)}"
        else:
            log, times, way, self._name = drive, drive["t"], drive["distance"], name
        self._reel, self._way = Reel(log, times), np.maximum.accumulate(way)

    @classmethod
    def load(cls, path: Path, track: str | None, on: Build) -> "Ghost":
        """Return a recording's best valid lap, or all of it if it has none."""
        recording = Recording(path, track)
        log, name = recording.log, on.setup.track.name
        tracks = [change.build.setup.track.name for change in recording.changes]
        latest = np.searchsorted([c.step for c in recording.changes], recording.row_steps) - 1
        if not (here := np.array([track == name for track in tracks])[np.maximum(latest, 0)]).any():
            raise InputError(
                f"{path}: was driven on {tracks[0]}, not on {name}. Choose that track first"
            )
        if not here.all():  # the track was changed in the recording
            log = Log(log.rows[here])
        lap = best_lap(log) if on.road.length else None
        made = recording.build_at((lap.log if lap else log)["t"][0]).setup
        return cls(path.stem, CarLook.of(made), lap or log, on.road)

    def cars(self, now: Channels) -> list[ShownCar]:
        """Return the ghost, if it is out."""
        time = self._clock(now)
        return [] if time is None else [ShownCar(self._look, self._reel.at(time))]

    def gap(self, now: Channels) -> Gap:
        """Return how much later than the ghost the car has come to where it is."""
        time, way = self._clock(now), now["lap_distance" if self._laps else "distance"]
        if time is None or not max(self._way[0], _UNDER_WAY) <= way <= self._way[-1]:
            return Gap(self._name, None)
        return Gap(self._name, time - float(np.interp(way, self._way, self._reel.times)))

    def _clock(self, now: Channels) -> float | None:
        if not self._laps:
            return now["t"]
        return now["lap_time"] if 0 < now["lap"] <= self._last_lap else None
