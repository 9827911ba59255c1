"""The part of a drive that counts, with its axes. Verdicts and plots both read it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from racer.common import Numbers
from racer.lab.comparison.subjects import driven
from racer.lab.maneuvers.parts import Maneuver
from racer.lab.mishaps import CRASHES, first_mishap
from racer.roads.corners import turns_of
from racer.roads.road import Road
from racer.sim.build import Build
from racer.telemetry.log import Log


@dataclass(frozen=True)
class Stretch:
    log: Log
    time: Numbers  # s; of a lap, its clock
    distance: Numbers  # m; of a lap, along the centre line, which is the same on any line round it
    is_lap: bool = False

    def time_at(self, distance: Numbers | float) -> Numbers:
        """Return when it first got so far [s], or NaN if it never did."""
        first = np.diff(self.distance, prepend=-np.inf) > 0
        return np.asarray(np.interp(distance, self.distance[first], self.time[first], right=np.nan))


def stretch_of(log: Log, maneuver: Maneuver | None, tables: Build) -> Stretch:
    """A maneuver's ends before any crash, whose jolt would flatten every plot."""
    if maneuver and not maneuver.is_driven:
        if maneuver.on_circuit:
            return Stretch(log, log["t"], log["lap_distance"], is_lap=True)
        return Stretch(log, rows := np.arange(float(len(log.rows))), rows)
    if maneuver and maneuver.summary:
        if crash := first_mishap(log, tables, CRASHES):
            log = Log(log.rows[: max(crash[0], 2)])
        if maneuver.main == "lap_time" and (log["lap"] == 1).any():
            return _lap(log, tables.road)
        shown = log.rows[maneuver.shown_rows(log)]
        log = Log(shown) if len(shown) > 1 else log
    return Stretch(log, log["t"], driven(log))


def _lap(log: Log, road: Road) -> Stretch:
    """Its first and last rows stand for the crossings of the line, which the timer interpolates."""
    rows = np.flatnonzero(log["lap"] == 1)
    finished = bool(log["lap"][-1] > 1)
    lap = Log(log.rows[[max(rows[0] - 1, 0), *rows, *[rows[-1] + 1] * finished]])
    along = np.unwrap(log["lap_distance"][rows], period=road.length)
    along = np.maximum.accumulate(along).clip(0, road.length)
    time, distance = np.append(0, log["lap_time"][rows]), np.append(0, along)
    if finished:
        sectors = [lap[f"sector_{n}_time"][-1] for n in (1, 2, 3)]
        time, distance = np.append(time, sum(sectors)), np.append(distance, road.length)
        if road.table["skid_pad"][0]:  # its time is the mean of the first and the last sector
            time = np.interp(
                time, np.cumsum([0, *sectors]), np.cumsum([0, sectors[0], 0, sectors[2]]) / 2
            )
    return Stretch(lap, time, distance, is_lap=True)


class Section(NamedTuple):
    """From where A begins to slow for a turn, to where it does so for the next [m]."""

    turn: int  # 0 from the line to the first turn's braking
    start: float
    apex: float
    end: float

    @property
    def name(self) -> str:
        return f"Turn {self.turn}" if self.turn else "Start"


def sections_of(road: Road, a: Stretch) -> list[Section]:
    """They fill the lap, so their gaps add up to the lap's."""
    turns = turns_of(road)
    apexes = [0.0, *(turn.apex for turn in turns)]
    starts = [0.0]
    for before, apex in pairwise(apexes):
        places = np.linspace(before, apex, 200)[20 if before else 0 : -20]
        starts.append(float(places[np.interp(places, a.distance, a.log["speed"]).argmax()]))
    ends = [*starts[1:], road.length]
    sections = map(Section, range(len(apexes)), starts, apexes, ends)
    return [section for section in sections if section.end > section.start]


def time_lost(a: Stretch, b: Stretch, start: float, end: float) -> float:
    """Return how much longer B took between two distances [s], or NaN if either fell short."""
    ends = np.array([start, end])
    return float(np.diff(b.time_at(ends) - a.time_at(ends))[0])


def least_speed(stretch: Stretch, section: Section) -> float | None:
    inside = (section.start <= stretch.distance) & (stretch.distance <= section.end)
    is_whole = inside.any() and stretch.distance[-1] >= section.end
    return float(stretch.log["speed"][inside].min()) if is_whole else None
