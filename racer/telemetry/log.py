"""Rows of channels from a drive."""

import copy
import math
import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError, hint, quoted
from racer.display import Table, as_html
from racer.formats import kinds
from racer.formats.output import check_output
from racer.physics.channels import CHANNEL_NAMES, CHANNELS, Channel
from racer.telemetry.container import read_container
from racer.telemetry.exports import EXPORTS, export, to_arrow

LOG_SUFFIXES = (".racer", *EXPORTS)
CHANNEL_PLACES = {name: place for place, name in enumerate(CHANNEL_NAMES)}


class UnknownChannelError(InputError, KeyError):
    """Bad input that is also a KeyError, so that `in` and `get` work."""

    def __init__(self, name: object, known: Sequence[str] = CHANNEL_NAMES) -> None:
        super().__init__(name, known)

    def __str__(self) -> str:
        name, known = self.args
        return f"there is no channel {quoted(name)}. {hint(str(name), known)}".rstrip()


def place_of(channel: str, places: Mapping[str, int] = CHANNEL_PLACES) -> int:
    try:
        return places[channel]
    except (KeyError, TypeError):
        raise UnknownChannelError(channel, [*places]) from None


class Log(Mapping[str, Numbers]):
    """Maps each channel's name to its values in time order: `log["speed"]`."""

    channels: Sequence[Channel] = CHANNELS
    _places = CHANNEL_PLACES
    # Of a logger's file: its name, each channel's heading there, and what its map says of sensors.
    name: str = "log"
    headings: Mapping[str, str] = MappingProxyType({})
    sensors: Mapping[str, Any] = MappingProxyType({})

    def __init__(
        self, rows: Numbers, history: Callable[[Path, Numbers], None] | None = None
    ) -> None:
        self.rows = rows  # by time, then in the order of `channels`
        self._history = history  # saves rows with the journal that led to them

    @classmethod
    def of(cls, columns: Mapping[Channel, Any]) -> "Log":
        """Return a log of other channels than a drive's."""
        log = cls(np.array([np.ravel(values) for values in columns.values()], float).T)
        log.channels, log._places = [*columns], {c.name: n for n, c in enumerate(columns)}
        return log

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], channels: str | os.PathLike[str] | None = None
    ) -> "Log":
        """Read a recording, or a logger's file with the help of any TOML map of its `channels`.

        A damaged recording is read up to the damage, with a warning.
        """
        if kinds.expect(path := Path(path), "recording", "log") is kinds.RECORDING:
            return cls(read_container(path).rows)
        from racer.formats.logs import read_log

        found = read_log(path, Path(channels) if channels else None)
        log = cls.of(found.columns)
        log.name, log.headings, log.sensors = path.name, found.headings, found.sensors
        return log

    def part(self, rows: Any) -> "Log":
        """Return a log of some of the rows."""
        log = copy.copy(self)
        log.rows, log._history = self.rows[rows], None
        return log

    def between(self, start: float = -math.inf, end: float = math.inf) -> "Log":
        """Return the rows from one time [s] to another."""
        return self.part(slice(self["t"].searchsorted(start), self["t"].searchsorted(end, "right")))

    def laps(self) -> list["Log"]:
        """Return each whole lap, with the first row of the next."""
        starts = np.flatnonzero(np.diff(self["lap"]) > 0) + 1 if "lap" in self else ()
        return [self.part(slice(first, last + 1)) for first, last in pairwise(starts)]

    @classmethod
    def joined(cls, logs: Sequence["Log"]) -> "Log":
        """Join the logs of runs that follow on, each starting with the row that ended the last."""
        return cls(
            np.vstack([logs[0].rows, *(log.rows[1:] for log in logs[1:])]), logs[-1]._history
        )

    def __getitem__(self, channel: str) -> Numbers:
        return self.rows[:, place_of(channel, self._places)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Log) and np.array_equal(self.rows, other.rows, equal_nan=True)

    def __repr__(self) -> str:
        span = f", {self['t'][0]:g} to {self['t'][-1]:g} s" if "t" in self else ""
        return f"<Log of {len(self.rows)} rows{span}>"

    def _repr_html_(self) -> str:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # an empty channel
            sizes = [
                size(self.rows, axis=0).tolist() for size in (np.nanmin, np.nanmean, np.nanmax)
            ]
        rows = [
            (c.name, c.unit, *own, c.meaning) for c, *own in zip(self.channels, *sizes, strict=True)
        ]
        headings = "Channel", "Unit", "Least", "Mean", "Most", "Meaning"
        table = as_html(Table("channels", repr(self)[1:-1], headings, rows, range(2, 5)))
        return f'<div style="max-height: 25em; overflow: auto">{table}</div>'

    @property
    def units(self) -> dict[str, str]:
        return {channel.name: channel.unit for channel in self.channels}

    def to_arrow(self) -> Any:
        """Return a pyarrow Table, with each field's unit and meaning in its metadata."""
        return to_arrow(self.rows, self.channels)

    def to_pandas(self) -> Any:
        """Return a DataFrame with a column for each channel, and the units in its `attrs`."""
        try:
            import pandas
        except ImportError:
            raise InputError("to_pandas needs pandas: pip install pandas") from None
        frame = pandas.DataFrame(self.rows, columns=[*self], copy=True)
        frame.attrs["units"] = self.units
        return frame

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .racer recording, with the journal since the reset; or .csv, .parquet or .mf4."""
        target = Path(path)
        check_output(target, endings=LOG_SUFFIXES)
        if target.suffix.lower() in EXPORTS:
            export(target, self.rows, self.channels)
        elif self._history:
            self._history(target, self.rows)
        else:
            raise InputError(f"{target}: this log has no journal, so it can only be exported")
