"""One flying lap by the computer driver."""

from collections.abc import Iterator

import numpy as np

from racer.common import STANDARD_GRAVITY
from racer.driver.laps import flying_lap
from racer.driver.optimum import optimal_lap
from racer.lab.maneuvers.parts import (
    MAP,
    Attempt,
    Chart,
    Fault,
    Maneuver,
    Metrics,
    by_wheel,
    peak_lateral_g,
    trace,
)
from racer.lab.mishaps import LOSS_OF_CONTROL, Mishap
from racer.physics.road import SECTORS
from racer.physics.timing import laps
from racer.sim.build import Build
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

SECTOR_TIMES = [f"sector_{n + 1}_time" for n in range(SECTORS)]


def _lap(sim: Simulation) -> Attempt:
    return Attempt(flying_lap(sim))


def _optimal_time(build: Build) -> float | None:
    best = optimal_lap(build)
    return None if str(best.flaw) else best.lap_time


def _measure_lap(log: Log, build: Build) -> Metrics:
    end = {name: float(values[-1]) for name, values in log.items()}
    finished, timed = end["lap"] > 1, Log(log.rows[log["lap"] == 1])
    cones = timed["cones_hit"] - log["cones_hit"][log["lap"] < 1].max(initial=0)
    return {
        "lap_time": end["last_lap_time"] if finished else None,
        "lap_valid": finished and not end["last_lap_fault"],
        **{sector: end[sector] or None for sector in SECTOR_TIMES},
        "top_speed": float(timed["speed"].max(initial=0)),
        "max_lateral_g": peak_lateral_g(timed),
        "cones_hit": int(cones.max(initial=0)),
        "optimal_lap_time": _optimal_time(build),
    }


def _lap_faults(log: Log, build: Build) -> Iterator[Fault]:
    if log["lap"][-1] < 2:
        spoils = "lap_time", "top_speed", "max_lateral_g"
        yield Fault(f"the car had not finished the lap after {log['t'][-1]:.0f} s", spoils)
    if flaw := str(optimal_lap(build).flaw):
        yield Fault(f"there is no optimal lap, since {flaw}", (), by_design=True)


def _timer_fault(code: int, what: str) -> Mishap:
    return Mishap(what, lambda log, build: (log["lap_fault"] == code) & (log["lap"] == 1))


def _rows_to_finish(log: Log) -> int:
    return int(np.append(log["lap"] > 1, True).argmax())


LAP = Maneuver(
    "lap",
    "One flying lap by the computer driver",
    _lap,
    _measure_lap,
    {},
    (
        MAP,
        trace("Speed", "km/h", "speed", scale=3.6, x="distance"),
        trace("Pedals", "Share", "throttle", "brake", x="distance"),
        Chart(
            "g-g",
            "Lateral [g]",
            "Forward [g]",
            lambda log: {"g": (log["ay"] / STANDARD_GRAVITY, log["ax"] / STANDARD_GRAVITY)},
        ),
        by_wheel("ψ: the whole patch slides from 1", "ψ", "psi", x="distance"),
    ),
    main="lap_time",
    faults=_lap_faults,
    mishaps=(
        *LOSS_OF_CONTROL,
        _timer_fault(laps.OFF_TRACK, "left the track"),
        _timer_fault(laps.SHORTCUT, "cut part of the track"),
        _timer_fault(laps.BACKWARDS, "went the wrong way"),
    ),
    facts=("cones_hit", "optimal_lap_time"),
    milestones=SECTOR_TIMES,
    rows_that_count=_rows_to_finish,
    on_circuit=True,
    has_driver=True,
    on_path=("lap_time", *SECTOR_TIMES),
)
