"""What the user says about the tables: --column and --unit."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from racer.config.errors import quoted, warn


class Layout(NamedTuple):
    columns: Mapping[str, str]  # by quantity: its heading, or its place from 1
    units: Mapping[str, str]
    asked: set[str]  # the quantities that readers have wanted so far
    channel_map: Path | None = None  # for loggers' files


_LAYOUTS = [Layout({}, {}, set())]


def given_layout() -> Layout:
    return _LAYOUTS[-1]


@contextlib.contextmanager
def table_layout(
    columns: Mapping[str, str | int] | None = None,
    units: Mapping[str, str] | None = None,
    channels: str | os.PathLike[str] | None = None,
) -> Iterator[None]:
    """Name the columns and units of every table that this process reads meanwhile.

    `channels` is a TOML file that does so for loggers' files, and may describe their sensors.
    """
    named = {quantity: str(heading) for quantity, heading in (columns or {}).items()}
    _LAYOUTS.append(
        layout := Layout(named, dict(units or {}), set(), Path(channels) if channels else None)
    )
    try:
        yield
    finally:
        _LAYOUTS.pop()
    for quantity in sorted({*layout.columns, *layout.units} - layout.asked):
        warn(f"--column or --unit names {quoted(quantity)}, which none of these tables takes")
