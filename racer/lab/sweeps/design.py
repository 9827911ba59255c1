"""Which runs a sweep makes: the keys that vary, and each run's values."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from racer.config.errors import InputError, quoted
from racer.formats.overrides import SHORT_KEYS, names_code, plain_value
from racer.formats.text import DECIMAL
from racer.formats.toml import parse_value
from racer.formats.user_code import named_part
from racer.sim.controller import Controller

MOST_RUNS = 1_000_000
_NUMBER = rf"\s*+({DECIMAL.pattern})\s*+"
_RANGE = re.compile(rf"{_NUMBER}:{_NUMBER}(?::{_NUMBER})?")
_MARK = re.compile(r"""(?:^|(?<=[\s,=\[{(]))(?:"[^"]*"|'[^']*')|[\[\](){},]""")


class Span(NamedTuple):
    """Every number between two, for a random sample."""

    low: float
    high: float


Axis = Span | list[Any]


def _too_many(runs: float) -> InputError:
    count = f"{int(runs):,}" if runs < 1e15 else "so many"
    return InputError(f"a sweep may have at most {MOST_RUNS:,} runs, not {count}")


def _split(text: str) -> Iterable[str]:
    """Split at the commas that are outside brackets and quotes."""
    start = depth = 0
    for mark in _MARK.finditer(text):
        depth += (mark[0] in "[({") - (mark[0] in "])}")
        if mark[0] == "," and depth <= 0:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]


def _parse_axis(key: str, text: str) -> Axis:
    """Read V1,V2,... or LOW:HIGH:COUNT or LOW:HIGH."""
    if not (span := _RANGE.fullmatch(text)):
        words = [word.strip() for word in _split(text)]
        if not all(words):
            raise InputError(f"{key}: a value is missing in {quoted(text)}")
        if any(map(_RANGE.fullmatch, words)):
            raise InputError(
                f"{key}: {quoted(text)} mixes a list and a range. Decimals take a point"
            )
        return [parse_value(key, word) for word in words]
    low, high = float(span[1]), float(span[2])
    if not math.isfinite(high - low):
        raise InputError(f"{key}: the ends of {quoted(text)} must be finite")
    if span[3] is None:
        return Span(low, high)
    if (count := float(span[3])) > MOST_RUNS:
        raise _too_many(count)
    if count < 2 or not count.is_integer():
        raise InputError(f"{key}: in LOW:HIGH:COUNT, the count is a whole number from 2")
    digits = 12 - math.ceil(math.log10(max(abs(low), abs(high), 1e-100)))  # 0.3, not 0.300...04
    return [round(value, digits) + 0.0 for value in np.linspace(low, high, int(count)).tolist()]


def _axis(key: str, given: Any) -> Axis:
    if isinstance(given, str):
        return _parse_axis(key, given)
    if not isinstance(given, Sequence | np.ndarray) or not np.iterable(given) or not len(given):
        raise InputError(f'{key}: expected a list of values or "LOW:HIGH", not {quoted(given)}')
    if len(given) > MOST_RUNS:
        raise _too_many(len(given))
    if key == "controller":
        return [Controller(v) if callable(v) else v or "none" for v in given]
    code = names_code(key)
    return [plain_value(named_part(v) if code and callable(v) else v) for v in given]


def _whole(name: str, value: Any, least: int) -> int:
    if not isinstance(value, int | np.integer) or value < least:
        raise InputError(f"{name} must be a whole number from {least}, not {quoted(value)}")
    return int(value)


class Design:
    """A grid, in which the last key changes fastest; or `samples` uniform random draws."""

    def __init__(self, vary: Mapping[str, Any], samples: int | None, seed: int) -> None:
        if not isinstance(vary, Mapping) or not vary or not all(isinstance(k, str) for k in vary):
            raise InputError("give at least one key to vary, with its values")
        if len({SHORT_KEYS.get(key, key) for key in vary}) < len(vary):
            raise InputError(f"two of these keys mean the same: {', '.join(vary)}")
        self.axes = {key: _axis(key, given) for key, given in vary.items()}
        self.seed = None if samples is None else _whole("seed", seed, 0)
        if samples is None:
            for key in (key for key, axis in self.axes.items() if isinstance(axis, Span)):
                raise InputError(f"{key}: give a count, as in LOW:HIGH:5, or a number of samples")
        sizes = map(len, self.axes.values())
        self.runs = math.prod(sizes) if samples is None else _whole("samples", samples, 1)
        if self.runs > MOST_RUNS:
            raise _too_many(self.runs)
        # For each key and run: a span's value, or a place in a list of values.
        self.columns = dict(zip(self.axes, self._columns(), strict=True))

    @property
    def is_grid(self) -> bool:
        return self.seed is None

    def values(self, run: int) -> dict[str, Any]:
        return {
            key: float(column[run]) if isinstance(axis, Span) else axis[column[run]]
            for (key, axis), column in zip(self.axes.items(), self.columns.values(), strict=True)
        }

    def _columns(self) -> Iterable[Any]:
        if self.is_grid:
            stride = self.runs
            for axis in self.axes.values():
                stride //= len(axis)
                yield np.arange(self.runs, dtype=np.int32) // stride % len(axis)
            return
        # Row by row, so that a larger sample starts with the runs of a smaller one.
        draws = np.random.Generator(np.random.PCG64(self.seed)).random((self.runs, len(self.axes)))
        for axis, shares in zip(self.axes.values(), draws.T, strict=True):
            if isinstance(axis, Span):
                yield axis.low + shares * (axis.high - axis.low)
            else:
                yield (shares * len(axis)).astype(np.int32)
