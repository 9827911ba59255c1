"""Running a maneuver or a table of controls, for its metrics, its log and its plots."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from racer.config.errors import InputError, hint, number, quoted
from racer.formats.controls import read_controls
from racer.lab.figures import colour, figure
from racer.lab.maneuvers import MANEUVERS, parts
from racer.lab.maneuvers.parts import Chart, Maneuver, Metrics
from racer.physics.channels import WHEELS
from racer.physics.layout import MOST_GEARS
from racer.roads.road import Road
from racer.sim.build import Build
from racer.sim.controls import control_table
from racer.sim.simulation import LONGEST_RUN, Simulation
from racer.telemetry.log import Log

What = str | os.PathLike[str] | Mapping[str, Any]  # a maneuver, a controls CSV, or its columns


@dataclass(frozen=True)
class Run:
    maneuver: Maneuver
    build: Build
    log: Log
    metrics: Metrics

    @property
    def setup(self) -> dict[str, str]:
        return self.build.summary

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the maneuver's charts into a .png, .svg or .pdf file."""
        charts, setup = self.maneuver.charts, self.setup
        title = (
            f"{self.maneuver.name}: {setup['car']} on {setup['track']}, {setup['tire']} as "
            f"{setup['tire_model']}, method {setup['method']}"
        )
        columns = 2 if len(charts) < 4 else 3
        rows = math.ceil((len(charts) + 1) / columns)
        with figure(Path(path), title, 4.7 * columns + 0.6, 3.6 * rows + 0.5) as sheet:
            for n, chart in enumerate(charts, 1):
                _draw(sheet.add_subplot(rows, columns, n), chart, self.log, self.build.road)
            axes = sheet.add_subplot(
                rows, columns, len(charts) + 1, title="Metrics (SI unless named)"
            )
            axes.set_axis_off()
            for n, (name, value) in enumerate(self.metrics.items()):
                shown = f"{value:.4g}" if isinstance(value, float) else str(value).lower()
                axes.text(0, 0.92 - 0.1 * n, name)
                axes.text(
                    0.9, 0.92 - 0.1 * n, "not reached" if value is None else shown, ha="right"
                )


def _draw(axes: Any, chart: Chart, log: Log, road: Road) -> None:
    curves = chart.curves(log)
    if chart.is_map:
        for edge in road.edges():
            axes.plot(*edge, color="#999999", linewidth=0.6)
        axes.scatter(road.cones["x"], road.cones["y"], s=12, marker="^", color=colour(1))
        if road.length or not len(road.cones):  # to scale, a lane of cones is too thin to read
            axes.set_aspect("equal", "datalim")
    for n, (label, (x, y)) in enumerate(curves.items()):
        axes.plot(x, y, color=colour(n), label=label, linewidth=1.2)
    if len(curves) > 1:
        axes.legend(fontsize=8.5, ncols=2, frameon=True, edgecolor="none")
    axes.set(title=chart.title, xlabel=chart.x_label, ylabel=chart.y_label)


def general_metrics(log: Log, build: Build) -> Metrics:
    return {
        "duration": float(log["t"][-1]),
        "distance": float(log["distance"][-1]),
        "top_speed": float(log["speed"].max()),
        "final_speed": float(log["speed"][-1]),
        "max_lateral_g": float(abs(log["ay"]).max() / parts.G),
        "max_psi": float(np.max([log[f"psi_{wheel}"] for wheel in WHEELS])),
    }


GENERAL_CHARTS = parts.MAP, parts.SPEED, parts.ACCELERATIONS, parts.STEERING, parts.PSI


def find_maneuver(what: What) -> Maneuver:
    """Return a maneuver by name, or one that plays a table of controls."""
    if isinstance(what, str) and what in MANEUVERS:
        return MANEUVERS[what]
    place: tuple[Any, ...]
    if isinstance(what, Mapping):
        name, columns, place = "controls", what, ()
    elif Path(what).suffix.lower() == ".racer":
        raise InputError(
            f"{what}: is a recording. Use `racer verify`, `racer compare` or `racer export`"
        )
    elif Path(what).suffix or Path(what).is_file():
        table = read_controls(Path(what))
        name, columns, place = Path(what).name, table.columns, (table.error,)
        control_table(columns, MOST_GEARS, *place)
    else:
        raise InputError(f"there is no maneuver {quoted(what)}. {hint(str(what), MANEUVERS)}")

    def play(sim: Simulation, speed: float, duration: float | None) -> tuple[Log, Metrics]:
        if place:
            control_table(columns, len(sim.setup.car.transmission.gears), *place)
        sim.reset(speed)
        log = sim.run(columns, duration)
        return log, general_metrics(log, sim.build)

    options = {"speed": 0.0, "duration": None}
    return Maneuver(name, "", play, general_metrics, options, GENERAL_CHARTS, on_circuit=True)


def usual_settings(maneuver: Maneuver) -> dict[str, str]:
    """Return what a maneuver lays over the settings files, and under flags and arguments."""
    return {} if maneuver.on_circuit else {"track": "flat"}


def perform(
    maneuver: Maneuver, sim: Simulation, speed: float | None = None, duration: float | None = None
) -> Run:
    options = dict(maneuver.options)
    for name, value, least, most in (
        ("speed", speed, -200, 200),
        ("duration", duration, 0, math.inf),
    ):
        if value is not None and name not in options:
            raise InputError(f"{maneuver.name} takes no {name}")
        if value is not None:
            options[name] = number(name, value, 0 if maneuver.summary else least, most)
    if (duration or 0) > LONGEST_RUN:
        raise InputError(f"a run may last at most 24 hours, not {duration:g} s")
    log, metrics = maneuver.drive(sim, **options)
    return Run(maneuver, sim.build, log, metrics)


def run(what: What, speed: float | None = None, duration: float | None = None, **setup: Any) -> Run:
    """Run a maneuver, or controls from a CSV file or columns. Other arguments are Simulation's.

    `speed` [m/s] and `duration` [s] replace the maneuver's own.
    """
    maneuver = find_maneuver(what)
    settings = {**usual_settings(maneuver), **(setup.pop("settings", None) or {})}
    return perform(maneuver, Simulation(settings=settings, **setup), speed, duration)
