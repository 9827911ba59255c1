"""Simulating a recording again, and finding how it differs."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError
from racer.formats.sources import Reference
from racer.lab.divergence import Divergence, first_divergence, tolerances_for
from racer.lab.drift import Drift, drift_of
from racer.lab.plots.figures import colour, figure
from racer.recording.reader import Recording
from racer.recording.replay import Playback, Rebuilder
from racer.recording.writer import save_drive
from racer.telemetry.log import Log


@dataclass(frozen=True)
class Check:
    recording: Recording
    replayed: Log
    divergence: Divergence | None
    failure: str | None  # None if it passed
    drift: Drift | None = None  # after a failure

    def plot(self, path: Path) -> None:
        """Draw the channel that first differs, or else the speed: recorded, today, and the gap."""
        name, t = self.divergence.channel if self.divergence else "speed", self.replayed["t"]
        before, now = self.recording.log[name], self.replayed[name]
        with figure(path, f"{self.recording.path.name}: {name}", 10, 6.2) as sheet:
            above, below = sheet.subplots(2, sharex=True)
            above.plot(t, before, color=colour(0), label="Recorded")
            above.plot(t, now, "--", color=colour(1), label="Today")
            above.set_ylabel(self.replayed.units[name])
            above.set_title(
                str(self.divergence or self.failure or "Passed"), fontweight="normal", fontsize=9.5
            )
            above.legend()
            below.plot(t, now - before, color=colour(2))
            below.set(xlabel="Time [s]", ylabel="Today less recorded")
            if found := self.divergence:
                below.axhspan(
                    -found.tolerance,
                    found.tolerance,
                    color="#000000",
                    alpha=0.08,
                    label="Tolerance",
                )
                below.axvline(found.t, color=colour(1), linewidth=1, label="First difference")
                below.legend()


def replay_rows(recording: Recording, playback: Playback) -> tuple[Numbers, float | None]:
    """Return the rows of a playback at the recording's times, and when a hash first differed."""
    steps, done, mismatch = recording.row_steps, 0, None
    rows = np.empty(recording.log.rows.shape)
    for step, state_hash in recording.checkpoints:
        due = slice(done, done := int(steps.searchsorted(step, "right")))
        rows[due] = playback.play(step, steps[due])
        if mismatch is None and step and playback.car.state_hash(recording.hashed) != state_hash:
            mismatch = step / recording.step_rate
    rows[:, 0] = recording.log["t"]
    return rows, mismatch


def check(
    recording: Recording,
    changes: Mapping[str, Any] | None = None,
    exact: bool = False,
    tolerances: Mapping[str, Any] | None = None,
) -> Check:
    if exact and tolerances:
        raise InputError("an exact check takes no tolerances")
    limits = tolerances_for(tolerances) * (not exact)
    rebuilder = Rebuilder(changes, journal=recording.entries) if changes else None
    rows, mismatch = replay_rows(recording, Playback(recording.entries, rebuilder))
    # The first row comes before any step, and its controls are not in the journal.
    divergence = first_divergence(recording.log.rows[1:], rows[1:], limits, stored=True)
    failure = str(divergence) if divergence else None
    if exact and mismatch is not None and (not divergence or mismatch < divergence.t):
        failure = f"the state's hash first differs by t = {mismatch:.3f} s" + (
            f". Then {failure}" if failure else ""
        )
    drift = drift_of(recording, Log(rows), rebuilder, limits) if failure else None
    failure = f"it differs from the recording.\n{drift}\n  First: {failure}" if drift else None
    if recording.damage:
        failure = f"it {recording.damage}, so it cannot pass"
    return Check(recording, Log(rows), divergence, failure, drift)


def update(recording: Recording, changes: Mapping[str, Any] | None = None) -> None:
    """Record the same inputs again, on today's physics and any changes, over the old file."""
    if recording.damage:
        raise InputError(f"{recording.path}: {recording.damage}, so it cannot be recorded again")
    playback = Playback(recording.entries, Rebuilder(changes or {}, True, recording.entries))
    rows, _ = replay_rows(recording, playback)
    save_drive(recording.path, playback.played, rows)


def verify(
    path: str | os.PathLike[str],
    car: Reference | None = None,
    tire: Reference | None = None,
    settings: Mapping[str, Any] | None = None,
    exact: bool = False,
    tolerances: Mapping[str, float] | None = None,
    track: Reference | None = None,
    tire_model: str | None = None,
    friction_circle_method: int | str | None = None,
) -> Log:
    """Simulate a recording again, and return the new log.

    Raises AssertionError, naming the keys that changed, the largest gaps and the metrics that
    moved. `car`, `tire`, `track` and `settings` put today's files and values in place of the
    recorded ones.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    named = {
        "car": car,
        "tire": tire,
        "track": track,
        "tire_model": tire_model,
        "method": friction_circle_method,
    }
    changes = {
        **(settings or {}),
        **{key: value for key, value in named.items() if value is not None},
    }
    checked = check(Recording(path, track), changes, exact, tolerances)
    if checked.failure:
        raise AssertionError(f"{path}: {checked.failure}")
    return checked.replayed
