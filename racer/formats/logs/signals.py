"""What every reader of a logger's file gives: its columns as they are named, on one clock."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError

LARGEST_LOG = 2**31  # bytes
MOST_VALUES, MOST_CHANNELS = 150_000_000, 5000
_FEW_LEVELS = 12  # whole numbers, as of a gear or a switch


class Signal(NamedTuple):
    heading: str
    unit: str  # as the file gives it, or ""
    values: Numbers  # NaN where there is none


@dataclass
class Signals:
    path: Path
    signals: list[Signal]
    beacons: Sequence[float] = ()  # s, at which laps end
    line: Sequence[float] = ()  # the start line's latitude and longitude [deg], in either order
    doubts: list[str] = field(default_factory=list)


def check_size(path: Path, rows: int, channels: int) -> None:
    if channels > MOST_CHANNELS or rows * channels > MOST_VALUES:
        raise InputError(
            f"{path}: a log may have at most {MOST_CHANNELS:,} channels and {MOST_VALUES:,} values"
        )


def on_one_clock(path: Path, timed: Sequence[tuple[Numbers, Signal]]) -> Signals:
    """Put signals, each with its own times, on the clock of the one with the most samples."""
    if not (timed := [(own, signal) for own, signal in timed if len(own)]):
        raise InputError(f"{path}: has no channel with numbers in it")
    clock = max((own for own, _ in timed), key=len)
    check_size(path, len(clock), len(timed) + 1)
    signals = [Signal("t", "s", clock)]
    for own, signal in timed:
        values = signal.values
        if own is not clock and not np.array_equal(own, clock):
            if np.array_equal(values, values.round()) and np.ptp(values) < _FEW_LEVELS:
                values = values[np.maximum(own.searchsorted(clock, "right") - 1, 0)]
            else:
                values = np.interp(clock, own, values)
            beat = np.ptp(own) / max(len(own) - 1, 1)
            values[(clock < own[0] - beat) | (clock > own[-1] + beat)] = np.nan
        signals.append(signal._replace(values=values))
    return Signals(path, signals)
