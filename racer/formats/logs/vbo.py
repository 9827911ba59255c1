"""Racelogic's .vbo: text in [sections]. RaceBox and RaceChrono write it too."""

import itertools
from pathlib import Path

import numpy as np

from racer.config.errors import InputError
from racer.formats.logs.signals import Signal, Signals
from racer.formats.logs.text import opened, read_rows
from racer.formats.table import Header
from racer.formats.text import DECIMAL

_MOST_LINES = 20_000  # before the data
_DAY = 86400.0  # s
_UNITS = {"velocity": "km/h", "heading": "deg", "height": "m", "vert-vel": "m/s"}
_UNITS |= dict.fromkeys(("longacc", "latacc", "vertacc"), "g")
_UNITS |= dict.fromkeys(("yawrate", "z-rotation-gyroscope", "z_rate_of_rotation-gyro"), "deg/s")
_IN_HEADER = {"kmh": "km/h", "mph": "mph", "knots": "kn", "m/s": "m/s", "g": "g"}


def _units(names: list[str], sections: dict[str, list[str]]) -> list[str]:
    """Those that are listed belong to the last columns, which come from other modules."""
    units = [_UNITS.get(name.lower(), "") for name in names]
    described = [line.split() for line in sections.get("header", []) if line]
    for n, words in enumerate(described if len(described) == len(names) else []):
        units[n] = _IN_HEADER.get(words[-1].lower(), units[n])
    listed = "\n".join(sections.get("channel units", [])).strip().split("\n")
    modules = sum(map(bool, sections.get("module information", [])))
    count = len(names) if len(listed) == len(names) else min(modules, len(listed), len(names))
    for n in range(1, count + 1):
        units[-n] = listed[-n].partition("_(")[0] or units[-n]
    return units


def _in_usual_units(signal: Signal) -> Signal:
    heading, _, values = signal
    if heading.lower() == "time":  # HHMMSS.ss, which passes midnight
        seconds = values // 1e4 * 3600 + values // 100 % 100 * 60 + values % 100
        known = np.isfinite(seconds)
        seconds[known] = np.unwrap(seconds[known], period=_DAY)
        return Signal(heading, "s", (seconds - seconds[known.argmax()]).round(6))
    if way := {"lat": 1, "long": -1, "lng": -1}.get(heading.lower()):  # minutes, and west positive
        return Signal(heading, "deg", way * values / 60)
    return signal


def read_vbo(path: Path) -> Signals:
    sections: dict[str, list[str]] = {"": (section := [])}
    with opened(path) as lines:
        for line in itertools.islice(map(str.strip, lines), _MOST_LINES):
            if not line.startswith("["):
                section.append(line)
            elif (name := line.strip("[]").lower()) == "data":
                break
            else:
                sections[name] = section = []
        else:
            raise InputError(f"{path}: has no [data] section")
        if not (names := " ".join(sections.get("column names", [])).split()):
            raise InputError(f"{path}: has no [column names] before its [data]")
        first = sum(map(len, sections.values())) + len(sections) + 1
        found = read_rows(path, lines, first, Header(names, 0, " "), _units(names, sections))
    with np.errstate(all="ignore"):
        found.signals = [*map(_in_usual_units, found.signals)]
    for line in sections.get("laptiming", []):
        if line.lower().startswith("start") and len(ends := DECIMAL.findall(line)[:4]) == 4:
            found.line = (np.array(ends, float).reshape(2, 2).mean(axis=0) / 60).tolist()
    return found
