"""The one place where a run is judged: it keeps only the metrics that it earned."""

import math
from dataclasses import dataclass

import numpy as np

from racer.lab.maneuvers.parts import Attempt, Fault, Maneuver, Metrics
from racer.lab.mishaps import LOSS_OF_CONTROL, first_mishap, floor_contact
from racer.sim.build import Build
from racer.telemetry.log import Log


@dataclass(frozen=True)
class Judgement:
    metrics: Metrics
    invalid: str | None = None  # why metrics are withheld
    notes: tuple[str, ...] = ()  # what else a reader of the metrics should know
    failed: bool = False  # the main metric is among those withheld

    @property
    def remarks(self) -> list[str]:
        """Return the sentences that go with the metrics, wherever they are shown."""
        invalid = [f"Invalid: {self.invalid}."] if self.invalid else []
        return invalid + [f"Note: {note}." for note in self.notes]


def judge(maneuver: Maneuver, attempt: Attempt, build: Build) -> Judgement:
    log = attempt.log
    with np.errstate(all="ignore"):  # the log of a crash may hold anything
        metrics = {**attempt.metrics, **maneuver.measure(log, build)}
        counted = Log(log.rows[: maneuver.rows_that_count(log)])
        if mishap := maneuver.is_driven and first_mishap(counted, build, maneuver.mishaps):
            row, reason = mishap
            before = maneuver.measure(Log(log.rows[: max(row, 1)]), build)
            metrics |= {name: before[name] for name in maneuver.milestones}
            kept = *maneuver.facts, *maneuver.milestones
            faults = [Fault(reason, [name for name in metrics if name not in kept])]
            faults += attempt.faults if maneuver.main in attempt.metrics else ()
        else:
            faults = [*attempt.faults] or [*maneuver.faults(log, build)]
    for fault in faults:
        for name in metrics.keys() & (metrics if fault.spoils is None else fault.spoils):
            metrics[name] = False if isinstance(metrics[name], bool) else None
    metrics = {name: _plain(value) for name, value in metrics.items()}

    invalid = "; ".join(fault.reason for fault in faults if not fault.by_design) or None
    all_lost = any(fault.spoils is None for fault in faults)
    notes = [fault.reason for fault in faults if fault.by_design and not all_lost]
    if maneuver.is_driven and not mishap:
        harmless = first_mishap(log, build, LOSS_OF_CONTROL)
        late = harmless and harmless[0] >= len(counted.rows)
        notes += [f"{harmless[1]}{', after the measurement' * bool(late)}"] if harmless else []
        notes += filter(None, [floor_contact(counted)])
    failed = bool(invalid and maneuver.main and metrics[maneuver.main] is None)
    return Judgement(metrics, invalid, tuple(notes), failed)


def _plain(value: float | bool | None) -> float | bool | None:
    value = value.item() if isinstance(value, np.generic) else value
    return value if value is not None and math.isfinite(value) else None
