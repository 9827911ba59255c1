"""What is compared: a maneuver, a table of controls or a recording, and A's drive of it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.config.errors import warn
from racer.formats import kinds
from racer.formats.sources import Sources
from racer.lab.divergence import first_divergence, tolerances_for
from racer.lab.maneuvers.parts import Attempt, Maneuver, Metrics
from racer.lab.runs import WHATS, What, free_drive, general_metrics, perform
from racer.lab.validity import Judgement, judge
from racer.recording.journal import Change, JournalEntry
from racer.recording.reader import Recording
from racer.recording.replay import Playback, Rebuilder
from racer.sim.build import Build
from racer.sim.car_data import Steps
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

Changes = Mapping[str, Any]  # values by dotted key


@dataclass(frozen=True)
class Drive:
    """A's drive, with all that is needed to do it again on another setup."""

    entries: Sequence[JournalEntry]  # their sources have neither A's changes nor B's
    changes: Rebuilder | None  # what makes the entries A's, if they are not already
    log: Log
    judgement: Judgement
    maneuver: Maneuver | None  # None for a recording

    @property
    def step_rate(self) -> float:
        return float(self.setups[0].build.spec["step_rate"][0])

    @property
    def setups(self) -> list[Change]:
        return [entry for entry in self.entries if isinstance(entry, Change)]

    @property
    def row_steps(self) -> Steps:
        return np.round(self.log["t"] * self.step_rate).astype(np.int64)

    def judge(self, log: Log, tables: Build) -> Judgement:
        """Judge another car's drive of the same thing."""
        return judge(self.maneuver or _RECORDING, Attempt(log), tables)


@dataclass(frozen=True)
class Answer:
    """What a mode makes of B."""

    log: Log
    judgement: Judgement
    notes: list[str] = field(default_factory=list)  # on how to read the result
    a: tuple[Log, Judgement] | None = None  # in place of A's own, if the mode has another view of A
    disagreement: dict[str, Any] = field(default_factory=dict)
    maneuver: Maneuver | None = None  # that both are judged as, if it is not the drive's own


def is_recording(what: What) -> bool:
    if not isinstance(what, str | os.PathLike) or what in WHATS:
        return False
    if not (path := Path(what)).is_file():
        return path.suffix.lower() in kinds.suffixes_of("recording")
    return kinds.identify(path) is kinds.RECORDING


def driven(log: Log) -> Numbers:
    """Return the distance driven [m]. Unlike the channel, it goes on through rewinds and resets."""
    means = (log["speed"][1:] + log["speed"][:-1]) / 2
    return np.concatenate([[0], np.cumsum(np.nan_to_num(means) * np.diff(log["t"]))])


def rows_at(playback: Playback, steps: Steps, step_rate: float) -> Numbers:
    """Play on through some steps, and return their rows on a clock that never goes back."""
    rows = playback.play(int(steps[-1]), steps)
    rows[:, 0] = steps / step_rate
    return rows


def recording_metrics(log: Log, tables: Build) -> Metrics:
    metrics = general_metrics(log, tables) | {"distance": float(driven(log)[-1])}
    laps = log["best_lap_time"][log["best_lap_time"] > 0]
    best = float(laps.min()) if len(laps) else None
    return metrics | ({"best_lap_time": best} if tables.road.length else {})


_RECORDING = free_drive("recording", Attempt, recording_metrics)


def performed(maneuver: Maneuver, common: Sources, a: Changes, controller: Any) -> Drive:
    sim = Simulation(config=common, settings=a)
    cones = sim.setup.track.cones
    run = perform(maneuver, sim, controller)
    if sim.setup.track.cones != cones:  # the maneuver laid out its own
        common = common.changed({"track.cones": sim.setup.track.cones})
    entries = [e._replace(sources=common) if isinstance(e, Change) else e for e in sim.journal]
    return Drive(entries, None, run.log, run, maneuver)


def replayed(recording: Recording, a: Changes) -> Drive:
    """Simulate a recording again, so that A and B both run on today's physics."""
    changes = Rebuilder(a) if a else None
    playback = Playback(recording.entries, changes)
    tables = playback.build
    log = Log(rows_at(playback, recording.row_steps, recording.step_rate))
    if not a and (
        found := first_divergence(recording.log.rows[1:], log.rows[1:], tolerances_for(), True)
    ):
        warn(f"{recording.path}: A is not the recorded drive on today's physics: {found}")
    return Drive(recording.entries, changes, log, judge(_RECORDING, Attempt(log), tables), None)
