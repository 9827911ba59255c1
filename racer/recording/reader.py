"""A .racer file: its channels, and the journal that simulates it again."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from racer.config.errors import InputError
from racer.formats.sources import Reference, Sources
from racer.physics.channels import CHANNEL_NAMES
from racer.recording import opponents
from racer.recording.journal import Change, JournalEntry
from racer.recording.replay import Playback
from racer.recording.schema import Header, Note
from racer.recording.unpacker import Unpacker
from racer.recording.validation import check_channels
from racer.roads.road import Road
from racer.sim.build import Build
from racer.sim.car_data import Steps
from racer.sim.field import Grid
from racer.sim.simulation import Simulation
from racer.sim.stopping import LONGEST_RUN
from racer.telemetry.container import read_container
from racer.telemetry.log import Log

_MOST_CHECKPOINTS = 64
_CHECKPOINT_TIME = 5.0  # s, until there are too many


class Checkpoint(NamedTuple):
    step: int
    state_hash: str


class Recording:
    """`track` supplies a road that was too large to be stored. No other file is ever opened."""

    def __init__(self, path: str | os.PathLike[str], track: Reference | None = None) -> None:
        self.path = Path(path)
        container = read_container(self.path)
        self.log, self.damage = Log(container.rows), container.damage
        spare = Road(Sources.read().changed({"track": track}).resolve().track) if track else None
        unpacker = Unpacker(str(self.path), spare)
        try:
            self.hashed = msgspec.json.decode(container.header, type=Header).hashed
            notes = [msgspec.msgpack.decode(note, type=Note) for note in container.notes]
            self.entries: list[JournalEntry] = [
                entry for note in notes for entry in unpacker.entries(note)
            ]
            self.checkpoints = [Checkpoint(note.step, note.state_hash) for note in notes]
            self._opponents = [part for note in notes for part in note.opponents]
            self._check_order()
            check_channels(self.log)
        except InputError:
            raise
        except (
            msgspec.MsgspecError,
            ValueError,
            KeyError,
            TypeError,
            AttributeError,
            RecursionError,
        ) as error:
            raise InputError(f"{self.path}: its journal cannot be read: {error}") from None
        self._saved: list[Playback] = []

    @functools.cached_property
    def changes(self) -> list[Change]:
        return [entry for entry in self.entries if isinstance(entry, Change)]

    @property
    def step_rate(self) -> float:
        return float(self.changes[0].build.spec["step_rate"][0])

    @property
    def row_steps(self) -> Steps:
        return np.round(self.log["t"] * self.step_rate).astype(np.int64)

    def build_at(self, t: float) -> Build:
        """Return the setup that was running at a time [s] of the recording."""
        return self._change_at(t).build

    def grid_at(self, t: float) -> Grid | None:
        """Return the race that was on at a time [s] of the recording."""
        field = self._change_at(t).car.field
        return field.grid if field else None

    @property
    def car_count(self) -> int:
        """Return the most cars that it has at one time."""
        return 1 + max((part.cars for part in self._opponents), default=0)

    def log_of(self, number: int, names: Sequence[str] = CHANNEL_NAMES) -> Log:
        """Return the channels of a race's car, by its number. The recorded car itself is 1."""
        if not 1 <= number <= self.car_count:
            had = f"cars 1 to {self.car_count}" if self.car_count > 1 else "no race"
            raise InputError(f"{self.path}: has {had}, so there is no car {number}")
        if number == 1:
            return self.log
        log = opponents.log_of(self._opponents, number - 2, names)
        try:
            check_channels(log)
        except ValueError as error:
            raise InputError(f"{self.path}: car {number} cannot be read: {error}") from None
        return log

    def _change_at(self, t: float) -> Change:
        return [change for change in self.changes if change.step <= max(t, 0) * self.step_rate][-1]

    def take_over(self, t: float) -> Simulation:
        """Return a simulation that stands where the recording did at time t [s].

        It simulates again, from one of a bounded number of checkpoints. Raises InputError if
        today's physics does not reproduce the drive up to there.
        """
        step = round(min(max(t, 0), self.log["t"][-1]) * self.step_rate)
        earlier = [saved for saved in self._saved if saved.step <= step]
        playback = earlier[-1].copy() if earlier else Playback(self.entries)
        stride = max(
            _CHECKPOINT_TIME * self.step_rate, self.checkpoints[-1].step / _MOST_CHECKPOINTS
        )
        start, found = playback.step, None
        for checkpoint in self.checkpoints:  # on to the first one after the step, to vouch for it
            if checkpoint.step <= start:
                continue
            if checkpoint.step >= step:
                playback.play(step)
                found = playback.copy()
            playback.play(checkpoint.step)
            if playback.car.state_hash(self.hashed) != checkpoint.state_hash:
                raise InputError(
                    f"{self.path}: today's physics no longer reproduces this drive, by "
                    f"{checkpoint.step / self.step_rate:.1f} s. It can only be watched"
                )
            if found:
                break
            if playback.step >= (self._saved[-1].step if self._saved else 0) + stride:
                self._saved.append(playback.copy())
        found = found or playback
        return Simulation.of(found.sources, found.build, found.car)

    def _check_order(self) -> None:
        if not self.entries or not isinstance(self.entries[0], Change) or self.entries[0].step:
            raise ValueError("it does not start with a setup")
        if self.entries[0].cause in ("apply", "recover"):
            raise ValueError("it starts with a change to a car that is not there")
        rates = [c.build.spec["step_rate"][0] for c in self.changes]
        rates += [1 / c.build.setup.settings.physics.step for c in self.changes]
        if not np.allclose(rates, self.step_rate):
            raise ValueError("its step is not the same throughout")
        times, end = self.log["t"], self.checkpoints[-1].step
        in_order: list[Any] = [
            [e.step for e in self.entries],
            [c.step for c in self.checkpoints],
            times,
        ]
        if any(not (np.diff(steps, prepend=0) >= 0).all() for steps in in_order):
            raise ValueError("its times are out of order")
        if end > LONGEST_RUN * self.step_rate or times[-1] * self.step_rate > end + 0.5:
            raise ValueError("it may last at most 24 hours, and its rows no longer than it")
