"""The journal behind a run's log, on a clock that resets and rewinds do not set back."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from racer.recording.journal import Change, Driving, JournalEntry
from racer.recording.writer import save_drive


class History:
    """A controller may reset or restore in a run. Each such jump starts another journal."""

    def __init__(self, journal: list[JournalEntry], step_rate: float) -> None:
        self.is_whole = isinstance(journal[0], Change) and not journal[0].step
        self._step_rate = step_rate
        self._past: list[JournalEntry] = []
        self._shifts: list[tuple[int, int]] = []  # the first row after each jump, and its offset
        self._offset = 0  # steps by which this clock is ahead of the simulation's
        self._first = 0  # of the present journal's entries, the first that is not in the past

    def jump(
        self, left: list[JournalEntry], step: int, to: Change, journal: list[JournalEntry], row: int
    ) -> None:
        """Note that the car went from `step` of one journal to the end of another."""
        self._past += self._on_the_clock(left[self._first :])
        self._offset, self._first = self._offset + step - to.step, len(journal)
        self._past += self._on_the_clock([to])
        if isinstance(last := journal[-1], Driving):  # which a plan may go on from
            going_on = Driving(to.step, last.controls, last.elapsed + to.step - last.step)
            self._past += self._on_the_clock([going_on])
        self._shifts.append((row, self._offset))

    def save(
        self, journal: list[JournalEntry], length: int, path: Path, rows: NDArray[np.float64]
    ) -> None:
        """Write rows as a recording, given the journal and its length at the end of the run."""
        rows, before = rows.copy() if self._shifts else rows, 0
        for row, offset in self._shifts:
            rows[row:, 0] += (offset - before) / self._step_rate
            before = offset
        save_drive(path, self._past + self._on_the_clock(journal[self._first : length]), rows)

    def _on_the_clock(self, entries: list[JournalEntry]) -> list[JournalEntry]:
        return [entry._replace(step=entry.step + self._offset) for entry in entries]
