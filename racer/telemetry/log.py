"""Rows of channels from a drive."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, hint, quoted
from racer.formats.text import replacing
from racer.physics.channels import CHANNEL_NAMES, CHANNELS

Numbers = NDArray[np.float64]
LOG_SUFFIXES = (".csv", ".parquet")
CHANNEL_PLACES = {name: place for place, name in enumerate(CHANNEL_NAMES)}


class UnknownChannelError(InputError, KeyError):
    """Bad input that is also a KeyError, so that `in` and `get` work."""

    def __init__(self, name: object) -> None:
        super().__init__(name)

    def __str__(self) -> str:
        name = self.args[0]
        return f"there is no channel {quoted(name)}. {hint(str(name), CHANNEL_NAMES)}".rstrip()


def check_log_path(path: Path) -> None:
    if path.suffix.lower() not in LOG_SUFFIXES:
        raise InputError(f"{path}: a log's name must end in {' or '.join(LOG_SUFFIXES)}")


class Log(Mapping[str, Numbers]):
    """Maps each channel's name to its values in time order: `log["speed"]`."""

    def __init__(self, rows: Numbers) -> None:
        self.rows = rows  # by time, then in the order of CHANNELS

    @classmethod
    def joined(cls, logs: Sequence["Log"]) -> "Log":
        """Join the logs of runs that follow on, each starting with the row that ended the last."""
        return cls(np.vstack([logs[0].rows, *(log.rows[1:] for log in logs[1:])]))

    def __getitem__(self, channel: str) -> Numbers:
        if channel not in CHANNEL_PLACES:
            raise UnknownChannelError(channel)
        return self.rows[:, CHANNEL_PLACES[channel]]

    def __iter__(self) -> Iterator[str]:
        return iter(CHANNEL_NAMES)

    def __len__(self) -> int:
        return len(CHANNEL_NAMES)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Log) and np.array_equal(self.rows, other.rows)

    def __repr__(self) -> str:
        return f"<Log of {len(self.rows)} rows, {self['t'][0]:g} to {self['t'][-1]:g} s>"

    @property
    def units(self) -> dict[str, str]:
        return {channel.name: channel.unit for channel in CHANNELS}

    def to_arrow(self) -> Any:
        """Return a pyarrow Table, with each field's unit and meaning in its metadata."""
        import pyarrow as pa

        fields = [
            pa.field(c.name, pa.float64(), metadata={"unit": c.unit, "meaning": c.meaning})
            for c in CHANNELS
        ]
        # pa.array() would import pandas, where that is installed.
        columns = [
            pa.Array.from_buffers(pa.float64(), len(values), [None, pa.py_buffer(values + 0.0)])
            for values in self.rows.T
        ]
        return pa.Table.from_arrays(columns, schema=pa.schema(fields))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the channels to a .csv or .parquet file."""
        from pyarrow import csv, parquet

        target = Path(path)
        check_log_path(target)
        with replacing(target) as draft, draft.open("wb") as file:
            if target.suffix.lower() == ".parquet":
                parquet.write_table(self.to_arrow(), file)
            else:
                file.write(",".join(self).encode() + b"\n")
                csv.write_csv(self.to_arrow(), file, csv.WriteOptions(include_header=False))
