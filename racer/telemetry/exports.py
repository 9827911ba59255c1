"""Channels for other programs: CSV, Parquet and MDF 4, each with units."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote

import msgspec
import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError
from racer.formats.output import check_output, replacing
from racer.physics.channels import CHANNELS, UNKNOWN, Channel

Channels = Sequence[Channel]
Write = Callable[[Numbers], object]  # adds rows
_BATCH = 20_000  # rows


def to_arrow(rows: Numbers, channels: Channels) -> Any:
    import pyarrow as pa

    fields = [
        pa.field(c.name, pa.float64(), metadata={"unit": c.unit, "meaning": c.meaning})
        for c in channels
    ]
    # pa.array() would import pandas, where that is installed.
    columns = [
        pa.Array.from_buffers(pa.float64(), len(rows), [None, pa.py_buffer(values + 0.0)])
        for values in rows.T
    ]
    return pa.Table.from_arrays(columns, schema=pa.schema(fields))


def _heading(channel: Channel) -> str:
    """A logger's own heading keeps its unit, and stays text in a spreadsheet."""
    if channel.name.isidentifier() and channel.meaning != UNKNOWN:
        return channel.name + " [rad]" * (channel.name in ("latitude", "longitude", "heading"))
    text = channel.name + f" [{channel.unit}]" * bool(channel.unit)
    text = "'" * text.lstrip().startswith(tuple("=+-@")) + text
    return '"' + text.replace('"', '""') + '"'


@contextlib.contextmanager
def _csv(file: BinaryIO, channels: Channels) -> Iterator[Write]:
    from pyarrow import csv

    file.write(",".join(map(_heading, channels)).encode(errors="replace") + b"\n")
    options = csv.WriteOptions(include_header=False)
    yield lambda rows: csv.write_csv(to_arrow(rows, channels), file, options)


def describe(path: Path, channels: Channels = CHANNELS) -> None:
    """Put units and meanings beside a CSV, as "CSV on the Web" does, leaving its header plain."""
    if path.suffix.lower() != ".csv":
        return
    columns = [
        {
            "name": c.name,
            "datatype": "double",
            "schema:unitText": c.unit,
            "dc:description": c.meaning,
        }
        for c in channels
    ]
    about = {
        "@context": "http://www.w3.org/ns/csvw",
        "url": quote(os.fsencode(path.name)),
        "tableSchema": {"columns": columns},
    }
    with replacing(path.with_name(f"{path.name}-metadata.json")) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(about)))


@contextlib.contextmanager
def _parquet(file: BinaryIO, channels: Channels) -> Iterator[Write]:
    from pyarrow import parquet

    schema = to_arrow(np.zeros((0, len(channels))), channels).schema
    with parquet.ParquetWriter(file, schema) as writer:
        yield lambda rows: writer.write_table(to_arrow(rows, channels))


@contextlib.contextmanager
def _mdf(file: BinaryIO, channels: Channels) -> Iterator[Write]:
    if channels[0].name != "t":
        raise InputError("MDF holds signals in time, and this log has none. Use .csv or .parquet")
    try:
        from asammdf import MDF, Signal
    except ImportError:
        raise InputError('MDF export needs the mdf extra: pip install ".[mdf]"') from None

    def write(rows: Numbers) -> None:
        t, *columns = (values + 0.0 for values in rows.T)
        if measurement.groups:
            measurement.extend(0, [(values, None) for values in (t, *columns)])
            return
        pairs = zip(channels[1:], columns, strict=True)
        signals = [Signal(values, t, c.unit, c.name, comment=c.meaning) for c, values in pairs]
        measurement.append(signals, comment="Racer", common_timebase=True)

    with MDF(version="4.10") as measurement:
        try:
            yield write
        finally:
            measurement.save(file)


EXPORTS = {".csv": _csv, ".parquet": _parquet, ".mf4": _mdf}


@contextlib.contextmanager
def writing(path: Path, channels: Channels = CHANNELS) -> Iterator[Write]:
    """Open the kind of file that the name's ending asks for."""
    with path.open("w+b") as file, EXPORTS[path.suffix.lower()](file, channels) as write:
        yield write


def export(path: Path, rows: Numbers, channels: Channels = CHANNELS) -> None:
    check_output(path, endings=EXPORTS)
    with replacing(path) as draft, writing(draft, channels) as write:
        for first in range(0, max(len(rows), 1), _BATCH):
            write(rows[first : first + _BATCH])
    describe(path, channels)
