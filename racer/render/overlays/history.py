"""The last few seconds of every channel, for traces and trails."""

import operator
from collections.abc import Callable

import numpy as np

from racer.common import Numbers
from racer.physics.channels import CHANNEL_NAMES, WHEELS
from racer.render.scene import Channels

INTERVAL = 0.04  # s between the rows that are kept
SPAN = 6.0  # s

_ROWS = round(SPAN / INTERVAL) + 1
_in_order = operator.itemgetter(*CHANNEL_NAMES)
_COLUMNS = {name: column for column, name in enumerate(CHANNEL_NAMES)}


class History:
    def __init__(self) -> None:
        self._rows = np.zeros((2 * _ROWS, len(CHANNEL_NAMES)))
        self._end = 0
        self.edition = object()  # a new one with every change
        self._derived: dict[str, tuple[object, float]] = {}

    def wants(self, time: float) -> bool:
        """Say whether a row is due at a simulated time [s]."""
        return not self._end or not 0 <= time - self._rows[self._end - 1, 0] < INTERVAL - 1e-9

    def add(self, channels: Channels) -> None:
        if self._end and channels["t"] < self._rows[self._end - 1, 0]:
            self.clear()
        if self._end == len(self._rows):
            self._rows[:_ROWS], self._end = self._rows[_ROWS:], _ROWS
        self._rows[self._end] = _in_order(channels)
        self._end, self.edition = self._end + 1, object()

    def replace(self, rows: Numbers) -> None:
        """Hold these rows of channels, oldest first, and no others."""
        self._end, self.edition = min(len(rows), _ROWS), object()
        self._rows[: self._end] = rows[-_ROWS:]

    def forget_after(self, time: float) -> None:
        self._end = int(self._rows[: self._end, 0].searchsorted(time, "right"))
        self.edition = object()

    def clear(self) -> None:
        self._end, self.edition = 0, object()

    def derived(self, name: str, work_out: Callable[[], float]) -> float:
        """Return a figure that depends on the rows alone, worked out once for each edition."""
        if self._derived.get(name, (None,))[0] is not self.edition:
            self._derived[name] = self.edition, work_out()
        return self._derived[name][1]

    @property
    def rows(self) -> Numbers:
        """Return the rows, oldest first."""
        return self._rows[max(self._end - _ROWS, 0) : self._end]

    def of_wheels(self, channel: str) -> Numbers:
        """Return a channel's values by wheel, and then oldest first."""
        first = _COLUMNS[f"{channel}_{WHEELS[0]}"]
        return self.rows[:, first : first + len(WHEELS)].T

    def __getitem__(self, channel: str) -> Numbers:
        """Return a channel's values, oldest first."""
        return self._rows[max(self._end - _ROWS, 0) : self._end, _COLUMNS[channel]]
