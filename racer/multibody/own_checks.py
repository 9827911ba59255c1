"""Running a model against its own `checks`."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError
from racer.config.multibody import Model
from racer.config.multibody.running import CurveCheck, ValueCheck
from racer.formats.table import read_numbered
from racer.multibody import lint
from racer.multibody.lint import Finding
from racer.multibody.multibody import Multibody, Stopped
from racer.multibody.results import Results, missing_channel


@dataclass(frozen=True)
class Reference:
    name: str
    passed: bool
    tolerance: float
    deviation: float | None  # the worst, on a curve
    note: str


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    references: list[Reference]

    @property
    def passed(self) -> bool:
        no_errors = all(finding.grade != "error" for finding in self.findings)
        return no_errors and all(reference.passed for reference in self.references)


def read_curves(model: Model) -> list[tuple[Numbers, Numbers]]:
    """Return the x and y of each of the model's reference curves."""
    curves = []
    for n, curve in enumerate(model.checks.curves):
        try:
            columns = read_numbered(Path(curve.file), (curve.x, curve.y)).columns
        except InputError as error:
            raise model.document.error(("checks", "curves", n, "file"), str(error)) from None
        curves.append((columns[str(curve.x)], columns[str(curve.y)]))
    return curves


def check(model: Model, start: Callable[[Model], Multibody] = Multibody) -> Report:
    checks, curves, found = model.checks, read_curves(model), lint.as_written(model)
    wanted = {"t", *(value.channel for value in checks.values)}
    wanted |= {name for curve in checks.curves for name in (curve.channel, curve.x_channel)}
    channels: tuple[str, ...] = ("t",)
    parts, kept = [], ["t"]
    try:
        started = start(model)
        found += lint.at_start(started)
        channels, watch = started.channels, _Watch(started)
        places = [n for n, name in enumerate(channels) if name in wanted]
        kept = [channels[n] for n in places]
        started.check_room(len(kept))
        for rows in started.stream():
            watch.add(Results(channels, rows))
            if len(wanted) > 1:
                parts.append(rows[:, places])
        found += watch.findings()
    except Stopped as stop:
        found.append(Finding("error", str(stop)))
    results = Results(kept, np.concatenate([np.zeros((0, len(kept))), *parts]))

    def compared(given: ValueCheck | CurveCheck, *curve: Numbers) -> Reference:
        needed = [given.channel, getattr(given, "x_channel", "t")]
        deviation: float | None = None
        if not len(results.rows):
            note = "the run gave no rows"
        elif missing := [name for name in needed if name not in results]:
            note = missing_channel(missing[0], channels)
        elif isinstance(given, ValueCheck):
            deviation, note = _of_value(given, results)
        else:
            deviation, note = _of_curve(given, results, *curve)
        return _judged(given.name or given.channel, deviation, given.tolerance, note)

    references = [compared(value) for value in checks.values]
    references += [compared(c, *curve) for c, curve in zip(checks.curves, curves, strict=True)]
    if mass := checks.mass:
        note = f"{model.mass:g} kg, against {mass.total:g}"
        references.insert(0, _judged("mass", abs(model.mass - mass.total), mass.tolerance, note))
    order = ("error", "warning", "information")
    return Report(sorted(found, key=lambda finding: order.index(finding.grade)), references)


def _judged(name: str, deviation: float | None, tolerance: float, note: str) -> Reference:
    return Reference(
        name, deviation is not None and deviation <= tolerance, tolerance, deviation, note
    )


def _of_value(given: ValueCheck, results: Results) -> tuple[float | None, str]:
    t = results["t"]
    if not t[0] * (1 - 1e-9) <= given.time <= t[-1] * (1 + 1e-9):
        return None, f"t = {given.time:g} s is outside the rows, from {t[0]:g} to {t[-1]:g} s"
    value = float(np.interp(given.time, t, results[given.channel]))
    return abs(value - given.value), f"{value:.8g} at t = {given.time:g} s, against {given.value:g}"


def _of_curve(
    given: CurveCheck, results: Results, x: Numbers, y: Numbers
) -> tuple[float | None, str]:
    along = results[given.x_channel]
    order, margin = np.argsort(along, kind="stable"), 1e-12 * abs(along).max()
    inside = (x >= along.min() - margin) & (x <= along.max() + margin)
    if not inside.any():
        return None, f"no point of the reference is within the run's {given.x_channel}"
    errors = abs(np.interp(x[inside], along[order], results[given.channel][order]) - y[inside])
    note = (
        f"worst at {given.x_channel} = {x[inside][errors.argmax()]:g}; "
        f"RMS {math.hypot(*errors) / math.sqrt(len(errors)):.3g} over {len(errors)} points"
    )
    reverses = bool((np.diff(along) > 0).any() and (np.diff(along) < 0).any())
    return float(errors.max()), note + f"; {given.x_channel} reverses in the run" * reverses


class _Watch:
    """Gathers the findings that need the whole run, without keeping its rows."""

    def __init__(self, started: Multibody) -> None:
        self._model = started.model
        self._not_finite: dict[str, float] = {}
        self._drifting: set[str] = set()
        self._early: dict[str, list[Numbers]] = {name: [] for name in started.model.bodies}

    def add(self, part: Results) -> None:
        bad = ~np.isfinite(part.rows)
        for name, column in zip(part, bad.T, strict=True) if bad.any() else ():
            if column.any():
                self._not_finite.setdefault(name, part["t"][column.argmax()])
        early = part["t"] <= 0.02 * self._model.solver.end_time
        for name, sizes in self._early.items():
            if (abs(part[f"{name}.theta_norm"] - 1) > 1e-6).any():
                self._drifting.add(name)
            if early.any():
                sizes.append(np.hypot.reduce([part[f"{name}.Rddot_{a}"][early] for a in "xyz"]))

    def findings(self) -> Iterator[Finding]:
        for name, time in list(self._not_finite.items())[:10]:
            yield Finding("error", f"{name} is not finite at t = {time:g} s")
        for name in sorted(self._drifting):
            yield Finding("warning", f"{name}.theta_norm is off 1 by more than 1e-6")
        gravity = math.hypot(*self._model.gravity)
        falling = [
            name
            for name, sizes in self._early.items()
            if gravity and sizes and np.concatenate(sizes).mean() > gravity / 2
        ]
        if falling:
            listed = ", ".join(falling[:10])
            yield Finding(
                "information", f"far from equilibrium at the start, at over g/2: {listed}"
            )
