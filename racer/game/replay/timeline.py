"""A stored drive, read at any moment."""

import bisect
import functools
import math

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.game.core.poses import blended
from racer.render.overlays.history import INTERVAL, SPAN, History
from racer.roads.road import Road
from racer.telemetry.log import Log

_LARGEST = 1e12


class Reel:
    """Its times [s] are each row's `t` unless others are given."""

    def __init__(self, log: Log, times: Numbers | None = None) -> None:
        # A channel that is newer than the file reads 0, and a car that ran away stays drawable.
        drawable = -_LARGEST <= log.rows.min() <= log.rows.max() <= _LARGEST
        self.log = log.part(slice(None))
        if not drawable:
            self.log.rows = np.nan_to_num(log.rows).clip(-_LARGEST, _LARGEST)
        self.times = np.ascontiguousarray(log["t"] if times is None else times)
        self._history, self._history_beat = History(), -1
        self._row = functools.lru_cache(maxsize=4)(self._read)
        self._road: Road | None = None
        self._fallen: list[tuple[float, dict[int, float]]] = []

    def row_at(self, time: float) -> int:
        """Return the number of the last row that is not later."""
        return max(int(self.times.searchsorted(time + 1e-9)) - 1, 0)

    def at(self, time: float) -> dict[str, float]:
        """Return that row's channels, with the pose carried on toward the next row's."""
        first = self.row_at(time)
        second = min(first + 1, len(self.times) - 1)
        span = float(self.times[second] - self.times[first])
        share = max(time - float(self.times[first]), 0.0) / span if span else 0.0
        return blended(self._row(first), self._row(second), share, self._row(first))

    def history(self, time: float) -> History:
        beat = math.floor(min(time, self.times[-1]) / INTERVAL + 1e-6)
        if beat != self._history_beat:
            wanted = INTERVAL * np.arange(max(beat - round(SPAN / INTERVAL), 0), beat + 1)
            rows = np.unique(np.maximum(self.times.searchsorted(wanted + 1e-9) - 1, 0))
            self._history.replace(self.log.rows[rows])
            self._history_beat = beat
        return self._history

    def cones(self, road: Road, time: float) -> NDArray[np.void]:
        """Return the road's cones, with those down that were nearest when the count went up."""
        if road is not self._road:  # a recording may change its track
            self._road, self._fallen = road, self._follow_cones(road)
        cones = road.cones.copy()
        _, down = self._fallen[bisect.bisect(self._fallen, time, key=lambda at: at[0]) - 1]
        for cone, hit in down.items():
            cones["hit"][cone] = hit
        return cones

    def _follow_cones(self, road: Road) -> list[tuple[float, dict[int, float]]]:
        """Return each change of the count, with the time at which each cone that is down fell."""
        counts = self.log["cones_hit"]
        fallen: list[tuple[float, dict[int, float]]] = [(-math.inf, {})]
        for row in np.flatnonzero(np.diff(counts, prepend=0)).tolist():
            count, now, time = round(counts[row]), self._read(row), float(self.times[row])
            down = dict(list(fallen[-1][1].items())[:count])
            nearest = np.hypot(road.cones["x"] - now["x"], road.cones["y"] - now["y"]).argsort()
            standing = [cone for cone in nearest.tolist() if cone not in down]
            fallen.append(
                (time, down | dict.fromkeys(standing[: count - len(down)], max(time, 1e-9)))
            )
        return fallen

    def _read(self, row: int) -> dict[str, float]:
        return dict(zip(self.log, self.log.rows[row].tolist(), strict=True))
