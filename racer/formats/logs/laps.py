"""Splitting a log into laps: by its own count, its beacon, or its places."""

import math

import numpy as np

from racer.common import Numbers
from racer.formats.logs.naming import Measured
from racer.formats.logs.signals import Signals

_GATE = 15.0  # m to each side
_SHORTEST = 8.0  # s
_TRIED = 40  # places for a line


def _crossings(t: Numbers, places: Numbers, row: int) -> Numbers:
    """Return the times at which the path passes one of its rows, going the same way."""
    ahead = min(int(t.searchsorted(t[row] + 0.5)), len(t) - 1)
    way = places[ahead] - places[max(2 * row - ahead, 0)]
    here = (places - places[row]) * np.exp(-1j * np.angle(way))
    rows = np.flatnonzero(
        (here[:-1].real < 0) & (here[1:].real >= 0) & (abs(here[1:].imag) < _GATE)
    )
    rows = rows[np.diff(here.real)[rows] > 0.7 * abs(np.diff(here))[rows]]
    times = t[rows] - here.real[rows] * np.diff(t)[rows] / np.diff(here.real)[rows]
    return times[np.diff(times, prepend=-np.inf) > _SHORTEST]


def _by_place(log: Measured, line: list[float]) -> tuple[Numbers, str]:
    given = log.channels
    fixed = np.flatnonzero(np.isfinite(given["x"] + given["y"]) & (given["speed"] > 3))
    t, places = given["t"][fixed], given["x"][fixed] + 1j * given["y"][fixed]
    if len(fixed) < 10:
        return t[:0], ""
    if line and given.keys() >= {"latitude", "longitude"}:
        globe = (given["latitude"] - 1j * given["longitude"])[fixed] * math.degrees(1)
        apart = np.nan_to_num([abs(globe - complex(*line[::way])) for way in (1, -1)], nan=1.0)
        if apart.min() < 3e-4:
            return _crossings(t, places, int(apart.min(axis=0).argmin())), "at its start line"
    rows = np.linspace(0, len(t) - 1, _TRIED).astype(int)
    rows = rows[np.argsort(-given["speed"][fixed][rows])]
    times = max((_crossings(t, places, row) for row in rows), key=len)
    return times[: len(times) * (len(times) > 1)], "at a fast place that it passes each time"


def add_laps(log: Measured, found: Signals, origin: float) -> None:
    """Add `lap`, 0 before the first crossing, and `lap_time`. `origin` was taken off the clock."""
    given = log.channels
    t, how = given["t"], ""
    if "lap_time" in given:
        return
    if "lap" in given:
        times = t[1:][np.diff(given["lap"]) > 0]
    elif found.beacons:
        times, how = np.sort(found.beacons) - origin, "at its beacon markers"
        times = times[(t[0] < times) & (times < t[-1])]
    elif "beacon" in given:
        times, how = t[1:][np.diff(given["beacon"]) > 0], "at its beacon"
        times = times[np.diff(times, prepend=-math.inf) > _SHORTEST]
    elif given.keys() >= {"x", "y", "speed"}:
        times, how = _by_place(log, [*found.line])
    else:
        return
    if len(times):
        count = times.searchsorted(t, "right")
        given.setdefault("lap", count.astype(float))
        given["lap_time"] = t - np.append(np.nan, times)[count]
        log.notes += [f"laps are split {how}"] * bool(how)
