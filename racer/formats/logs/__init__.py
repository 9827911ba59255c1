"""Loggers' files, as our channels in SI with ISO 8855 signs, and all their other columns."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError, note, reason, warn
from racer.config.sensors import Sensors
from racer.formats import kinds
from racer.formats.logs import agreement, binary, cleaning, gpx, text, vbo
from racer.formats.logs.channel_map import Mapped, read_channel_map
from racer.formats.logs.laps import add_laps
from racer.formats.logs.naming import KNOWN, STEERING, Measured, named, quantities_in
from racer.formats.logs.signals import LARGEST_LOG, Signals
from racer.formats.table.layout import given_layout, table_layout
from racer.physics.channels import UNKNOWN, Channel

READERS: dict[kinds.Format, Callable[[Path], Signals]] = {
    kinds.TABLE: text.read_text_log,
    kinds.WORKBOOK: lambda path: text.read_text_log(path, is_workbook=True),
    kinds.GPX: gpx.read_gpx,
    kinds.VBO: vbo.read_vbo,
    kinds.MOTEC: binary.read_motec,
    kinds.MDF: binary.read_mdf,
    kinds.PARQUET: binary.read_parquet,
}
FEWEST_ROWS = 20  # of a table that is taken for a log; a shorter one was typed
_OUR_OWN = "energy_error"  # a log with this channel is an export of ours, and is taken as it is
_SENSOR_OF = dict.fromkeys(STEERING, "steering") | {"vx": "speed", "vy": "sideslip"}


class ReadLog(NamedTuple):
    columns: dict[Channel, Numbers]  # `t` is the first
    headings: dict[str, str]  # by channel, of those that were recognised
    sensors: dict[str, Any]  # what the map says of them, by the car's dotted keys


def named_in(path: Path) -> set[str] | None:
    """Return the quantities of a table that may be a log, or None for a file of another kind."""
    if (found := kinds.identify(path)) not in (kinds.TABLE, kinds.WORKBOOK):
        return None
    with text.opened(path, found is kinds.WORKBOOK) as lines:
        header = text.header_of(path, "".join(head := text.head_of(lines)))
    is_typed = sum(bool(line.strip()) for line in head[header.line :]) < FEWEST_ROWS
    return set() if is_typed else quantities_in(header.headings)


def read_log(path: Path, channel_map: Path | None = None) -> ReadLog:
    reader = READERS[kinds.expect(path, "log")]
    if path.stat().st_size > LARGEST_LOG:
        raise InputError(f"{path}: a log may be at most {LARGEST_LOG // 2**30} GB")
    given = given_layout()
    mapped = read_channel_map(file) if (file := channel_map or given.channel_map) else {}
    given.asked.update(KNOWN)
    columns = {name: own.column for name, own in mapped.items() if own.column is not None}
    units = {name: own.unit for name, own in mapped.items() if own.unit}
    with table_layout(columns | {**given.columns}, units | {**given.units}):
        given_layout().asked.update(given.columns, given.units)
        try:
            found = reader(path)
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {reason(error)}") from None
        log = named(found, mapped)
    first = np.fmin.reduce(log.channels["t"])
    cleaning.mend_clock(log)
    if _OUR_OWN not in log.channels:
        agreement.check_sizes(log)
        cleaning.clean(log)
        cleaning.add_speed(log)
        agreement.check_agreement(log)
        cleaning.add_sideslip(log)
        add_laps(log, found, first - log.channels["t"][0])
    for said, tell in ((log.doubts, warn), (log.notes, note)):
        for remark in said:
            tell(f"{path}: {remark}")
    headings = {name: signal.heading for name, signal in log.sources.items()}
    return ReadLog(_columns(log), headings, _sensors(mapped))


def _columns(log: Measured) -> dict[Channel, Numbers]:
    columns = {KNOWN[name]: log.channels[name] for name in KNOWN if name in log.channels}
    taken = {*KNOWN}
    for heading, unit, values in log.others:
        name, count = heading, 1
        while name in taken:
            name = f"{heading} {(count := count + 1)}"
        taken.add(name)
        columns[Channel(name, unit, UNKNOWN)] = values
    return columns


def _sensors(mapped: dict[str, Mapped]) -> dict[str, Any]:
    """An offset that the map gives is out of the values already."""
    changes: dict[str, Any] = {}
    for name, own in mapped.items():
        known = {"delay": own.delay, "lag": own.lag, "position": own.position}
        known["offset"] = None if own.offset is None else 0.0
        if (sensor := _SENSOR_OF.get(name, name)) in Sensors.__struct_fields__:
            changes |= {f"car.sensors.{sensor}.{k}": v for k, v in known.items() if v is not None}
        elif own.delay or own.lag or own.position:
            warn(f"the delay, lag and position of {name} have no effect: it is not compared")
    return changes
