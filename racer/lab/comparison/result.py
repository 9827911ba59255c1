"""The outcome of a comparison."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from racer.lab.comparison.differences import Difference, differences
from racer.lab.divergence import Divergence
from racer.lab.maneuvers.parts import Metrics
from racer.lab.runs import listed
from racer.lab.units import unit_of
from racer.lab.validity import Verdict
from racer.sim.build import Build
from racer.telemetry.log import Log

MODES = {
    "inputs": "B gets A's controls, open loop. How does the response differ, and from when?",
    "line": "The computer driver takes B along A's path. What does B need, and what can it do?",
    "slip": "B's tires get A's slips, loads and cambers. Where do the two force laws disagree?",
}


@dataclass(frozen=True)
class Side:
    changes: dict[str, Any]  # as they were given
    build: Build  # at the start
    log: Log
    verdict: Verdict

    @property
    def metrics(self) -> Metrics:
        return self.verdict.metrics

    @property
    def invalid(self) -> str | None:
        return self.verdict.invalid

    @property
    def setup(self) -> dict[str, str]:
        return self.build.summary

    @property
    def label(self) -> str:
        return listed(self.changes) or "unchanged"


class MetricRow(NamedTuple):
    name: str
    unit: str
    a: float | bool | None
    b: float | bool | None
    change: float | None  # B less A
    percent: float | None  # of A's size


@dataclass(frozen=True)
class Comparison:
    what: str
    mode: str
    a: Side
    b: Side
    first_divergence: Divergence | None
    notes: list[str]  # on how to read it, such as why B lacks a metric
    disagreement: dict[str, Any]  # of the two force laws; only in the slip mode
    common: dict[str, Any]  # changes under those of both sides

    @property
    def differences(self) -> list[Difference]:
        return differences(self.a.build.setup, self.b.build.setup)

    @property
    def setup_rows(self) -> list[tuple[str, str | None, str | None]]:
        a, b = self.a.setup, self.b.setup
        both = [("under both", listed(self.common), listed(self.common))] * bool(self.common)
        return [*((key, a.get(key), b.get(key)) for key in a | b), *both]

    @property
    def metric_rows(self) -> list[MetricRow]:
        rows = []
        for name, a in self.a.metrics.items():
            b = self.b.metrics.get(name)
            change = None if a is None or b is None or isinstance(a, bool) else b - a
            percent = 100 * change / abs(a) if a and change is not None else None
            rows.append(MetricRow(name, unit_of(name), a, b, change, percent))
        return rows

    @property
    def invalid(self) -> str | None:
        sides = ("A", self.a), ("B", self.b)
        return "; ".join(f"{name}: {side.invalid}" for name, side in sides if side.invalid) or None

    @property
    def remarks(self) -> list[str]:
        """Return what there is to say of each side's own run."""
        sides = ("A", self.a), ("B", self.b)
        return [f"{name}. {remark}" for name, side in sides for remark in side.verdict.remarks]

    @property
    def disagreement_rows(self) -> list[tuple[str, str, Any]]:
        return [(name, unit_of(name), value) for name, value in self.disagreement.items()]

    @property
    def verdict(self) -> str:
        if found := self.first_divergence:
            return f"First divergence, B against A: {found}."
        return "No divergence: B stays within the tolerances of A."

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report, as one HTML file that works offline."""
        from racer.lab.comparison.report import write_report

        write_report(self, Path(path))
