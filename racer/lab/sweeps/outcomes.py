"""What the runs gave: in columns, and in a journal that outlasts an interruption."""

import contextlib
import glob
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError, reason, warn


class Outcome(msgspec.Struct, array_like=True):
    run: int
    metrics: dict[str, bool | int | float | None]
    error: str | None = None
    warnings: list[str] = []


class Outcomes:
    """A million runs take 8 MB for each metric."""

    def __init__(self, runs: int) -> None:
        self.done = np.zeros(runs, bool)
        self.metrics: dict[str, NDArray[np.float64]] = {}  # NaN where there is none
        self.kinds: dict[str, set[type]] = {}
        self.errors: dict[int, str] = {}
        self._first_seen: dict[str, tuple[int, int]] = {}

    @property
    def names(self) -> list[str]:
        """Return the metrics in the maneuver's order, whichever run finished first."""
        return sorted(self.metrics, key=self._first_seen.__getitem__)

    def add(self, outcome: Outcome) -> None:
        self.done[outcome.run] = True
        if outcome.error is not None:
            self.errors[outcome.run] = outcome.error
        for place, (name, value) in enumerate(outcome.metrics.items()):
            if name not in self.metrics:
                self.metrics[name], self.kinds[name] = np.full(len(self.done), np.nan), set()
            seen = outcome.run, place
            self._first_seen[name] = min(self._first_seen.get(name, seen), seen)
            if value is not None and np.isfinite(value):
                self.metrics[name][outcome.run] = value
                self.kinds[name].add(type(value))


class Journal:
    """A line of JSON for each finished run. Its name and each line hold the sweep's fingerprint."""

    def __init__(self, beside: Path, fingerprint: str) -> None:
        self.path = beside.with_name(f"{beside.name}.{fingerprint}.partial")
        self._fingerprint = fingerprint
        self._beside = beside

    def warn_of_others(self) -> None:
        for other in self.path.parent.glob(f"{glob.escape(self._beside.name)}.{'?' * 16}.partial"):
            if other != self.path:
                warn(f"{other} is not used: its files, settings, values or version were different")

    def read(self, runs: int) -> Iterator[Outcome]:
        """Yield the whole lines. The last one may have been cut short by a kill."""
        decoder = msgspec.json.Decoder(tuple[str, Outcome])
        with contextlib.suppress(OSError), self.path.open("rb") as file:
            for line in file:
                with contextlib.suppress(msgspec.DecodeError, ValueError, RecursionError):
                    fingerprint, outcome = decoder.decode(line)
                    if fingerprint == self._fingerprint and 0 <= outcome.run < runs:
                        yield outcome

    def append(self, outcomes: Iterable[Outcome]) -> None:
        lines = [msgspec.json.encode((self._fingerprint, outcome)) for outcome in outcomes]
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(b"\n".join([b"", *lines]))
        except OSError as error:
            raise InputError(f"{self.path}: cannot be written: {reason(error)}") from None

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
