"""Writing recordings: of a drive as it goes on, or of a journal afterwards."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.config.errors import InputError, reason, warn
from racer.formats.output import replacing
from racer.physics.channels import CHANNELS
from racer.recording import opponents
from racer.recording.journal import Change, Driving, JournalEntry
from racer.recording.packer import Packer
from racer.recording.replay import Playback
from racer.recording.schema import Header
from racer.sim.car_data import NO_MARKS, NO_ROWS, KernelCar, Steps, as_numbers, new_rows
from racer.sim.controls import ControlTable, Plan
from racer.telemetry.container import ContainerWriter

BATCH_TIME = 0.8  # s: the most that a crash can lose
_SAVED_BATCH_ROWS = 500


def _writer(file: BinaryIO, car: KernelCar) -> ContainerWriter:
    return ContainerWriter(file, msgspec.json.encode(Header(car.state_names())))


def _opponents_interval(car: KernelCar) -> int:
    return max(1, round(car.spec["step_rate"] / opponents.RATE))


def _play_noting_opponents(playback: Playback, until: int) -> list[Numbers]:
    every, found = _opponents_interval(playback.car), []
    first = playback.step + every - playback.step % every if playback.step else 0
    for step in range(first, until + 1, every) if playback.has_a_race else ():
        playback.play(step)
        found.append(rows := playback.car.read_opponents())
        rows[:, 0] = step / playback.car.spec["step_rate"]
    playback.play(until)
    return found


def save_drive(path: Path, entries: Sequence[JournalEntry], rows: Numbers) -> None:
    """Write rows of channels with the journal that leads to them, whole or not at all."""
    playback, packer, packed = Playback(entries), Packer(), 0
    steps = np.round(rows[:, 0] * playback.car.spec["step_rate"]).astype(int)
    if (np.diff(steps) < 0).any():
        raise InputError(f"{path}: this log's time goes back, so it can only be exported")
    with replacing(path) as draft, draft.open("wb") as file:
        writer = _writer(file, playback.car)
        for first in range(0, len(rows), _SAVED_BATCH_ROWS):
            batch, last = (
                rows[first : first + _SAVED_BATCH_ROWS],
                first + _SAVED_BATCH_ROWS >= len(rows),
            )
            step = int(steps[first + len(batch) - 1])
            others = _play_noting_opponents(playback, step)
            while packed < len(entries) and entries[packed].step <= step:
                packer.add(entries[packed])
                packed += 1
            writer.write(batch, packer.note(step, playback.car.state_hash(), others), last)


class Recorder:
    """Writes a drive as it goes on; `Simulation.record` makes one.

    Its clock only goes forward, through resets and rewinds, and is the file's `t`. If the disk
    fails it warns, and the drive goes on unrecorded.
    """

    def __init__(self, path: Path, start: Change, rate: float) -> None:
        self.path, self.clock = path, 0  # steps
        self.failure: str | None = None
        self._car, self._step_rate = start.car, float(start.car.spec["step_rate"])
        self._every = max(1, round(self._step_rate / rate))
        self._packer, self._rows = Packer(), [start.car.read()[None]]
        self._rows[0][0, 0] = 0
        self._driving: tuple[object, int] = (None, 0)  # the controls, and their clock
        self._batch_start, self._hash = 0, ""
        self._opponents = [start.car.read_opponents()]
        self._opponents[0][:, 0] = 0
        self.changed(start)
        try:
            self._file = path.open("wb")
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {reason(error)}") from None
        self._writer = _writer(self._file, start.car)
        self.flush()

    @property
    def time(self) -> float:
        return self.clock / self._step_rate

    def changed(self, change: Change) -> None:
        if not self._hash:
            self._hash = self._car.state_hash()  # a step's hash is from before its changes
        self._packer.add(change._replace(step=self.clock))
        self._driving = None, 0

    def advance(
        self,
        car: KernelCar,
        controls: ControlTable | Plan,
        steps: int,
        elapsed: int,
        marks: Steps,
        rows: NDArray[np.void],
        shadow: Any,
    ) -> bool:
        """Do as `KernelCar.advance`, and record it."""
        due = np.arange(self._every - self.clock % self._every, steps + 1, self._every)
        both = np.union1d(marks, due) if len(marks) else due
        taken, first_tick = new_rows(len(both)), car.ticks
        others = self._opponents_due(car, steps)
        finite = car.advance(controls, steps, elapsed, both, taken, shadow, others=others)
        if finite and len(others[0]):
            theirs = as_numbers(others[1]).reshape(len(others[0]), -1, len(CHANNELS))
            theirs[..., 0] = (self.clock + others[0][:, None]) / self._step_rate
            self._opponents.extend(theirs)
        numbers = as_numbers(taken)
        if len(marks):
            as_numbers(rows)[:] = numbers[both.searchsorted(marks)]
            numbers = numbers[both.searchsorted(due)]
        numbers[:, 0] = (self.clock + due) / self._step_rate
        if not finite:
            steps = car.ticks - first_tick
            numbers = numbers[due < steps]
        self._stepped(car, controls, elapsed, steps, numbers)
        return finite

    def _opponents_due(self, car: KernelCar, steps: int) -> tuple[Steps, NDArray[np.void]]:
        if not car.field:
            return NO_MARKS, NO_ROWS
        every = _opponents_interval(car)
        due = np.arange(every - self.clock % every, steps + 1, every)
        return due, new_rows(len(due) * (len(car.field.cars) - 1))

    def _stepped(
        self, car: KernelCar, controls: ControlTable | Plan, elapsed: int, steps: int, rows: Numbers
    ) -> None:
        if self._driving[0] is not controls or self._driving[1] != elapsed:
            self._packer.add(Driving(self.clock, controls, elapsed))
        if len(rows):
            self._rows.append(rows)
        self._driving, self._car, self._hash = (
            (controls, elapsed + steps),
            car,
            "" if steps else self._hash,
        )
        self.clock += steps
        if self.clock - self._batch_start >= BATCH_TIME * self._step_rate:
            self.flush()

    def flush(self, last: bool = False) -> None:
        """Write what there is. Call it when the drive pauses."""
        rows = np.concatenate(self._rows)
        note = self._packer.note(self.clock, self._hash or self._car.state_hash(), self._opponents)
        self._rows, self._opponents, self._batch_start = [rows[:0]], [], self.clock
        if not self._file.closed:
            try:
                self._writer.write(rows, note, last)
            except OSError as error:
                self.failure = (
                    f"{self.path}: recording stopped at {self.time:.1f} s: {reason(error)}"
                )
                with contextlib.suppress(OSError):
                    self._file.close()
                warn(self.failure)

    def close(self) -> None:
        self.flush(last=True)
        with contextlib.suppress(OSError):
            self._file.close()
