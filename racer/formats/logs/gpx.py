"""A GPX track as a log: its times and its places."""

import contextlib
from pathlib import Path

import numpy as np

from racer.config.errors import InputError
from racer.formats.logs.signals import Signal, Signals
from racer.formats.table import Column
from racer.formats.table.cells import number_in
from racer.formats.xml import read_xml

_FIELDS = {"time": "s", "lat": "deg", "lon": "deg", "ele": "m", "speed": "m/s"}


def _number(text: str | None, unit: str) -> float:
    with contextlib.suppress(InputError):
        return number_in((text or "").strip(), Column("", unit), ".")
    return np.nan


def read_gpx(path: Path) -> Signals:
    points, signals = [*read_xml(path).iter("trkpt")], []
    for name, unit in _FIELDS.items():
        texts = (point.get(name) or point.findtext(f".//{name}") for point in points)
        signals.append(Signal(name, unit, np.array([_number(text, unit) for text in texts])))
    if np.isnan(signals[0].values).all():
        raise InputError(f"{path}: its points have no times, so it is a track and no log")
    return Signals(path, signals)
