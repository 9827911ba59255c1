"""Channels for other programs: CSV, Parquet and MDF 4, each with units."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from racer.common import Numbers
from racer.config.errors import InputError
from racer.formats.output import check_output, replacing
from racer.physics.channels import CHANNELS, UNKNOWN, Channel

Channels = Sequence[Channel]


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


def _write_csv(path: Path, rows: Numbers, channels: Channels) -> None:
    from pyarrow import csv

    with path.open("wb") as file:
        file.write(",".join(map(_heading, channels)).encode(errors="replace") + b"\n")
        csv.write_csv(to_arrow(rows, channels), file, csv.WriteOptions(include_header=False))


def _describe_csv(path: Path, channels: Channels) -> None:
    """Put units and meanings beside a CSV, as "CSV on the Web" does, leaving its header plain."""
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


def _write_parquet(path: Path, rows: Numbers, channels: Channels) -> None:
    from pyarrow import parquet

    with path.open("wb") as file:
        parquet.write_table(to_arrow(rows, channels), file)


def _write_mdf(path: Path, rows: Numbers, channels: Channels) -> None:
    if channels[0].name != "t":
        raise InputError("MDF holds signals in time, and this log has none. Use .csv or .parquet")
    try:
        from asammdf import MDF, Signal
    except ImportError:
        raise InputError('MDF export needs the mdf extra: pip install ".[mdf]"') from None
    signals = [
        Signal(values + 0.0, rows[:, 0] + 0.0, channel.unit, channel.name, comment=channel.meaning)
        for channel, values in zip(channels[1:], rows.T[1:], strict=True)
    ]
    with MDF(version="4.10") as measurement, path.open("w+b") as file:
        measurement.append(signals, comment="Racer", common_timebase=True)
        measurement.save(file)


EXPORTS = {".csv": _write_csv, ".parquet": _write_parquet, ".mf4": _write_mdf}


def export(path: Path, rows: Numbers, channels: Channels = CHANNELS) -> None:
    """Write the kind of file that the name's ending asks for."""
    check_output(path, endings=EXPORTS)
    suffix = path.suffix.lower()
    with replacing(path) as draft:
        EXPORTS[suffix](draft, rows, channels)
    if suffix == ".csv":
        _describe_csv(path, channels)
