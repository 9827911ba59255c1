"""Acceleration, braking and coasting. The computer driver holds the car straight."""

from collections.abc import Iterator

import numpy as np

from racer.common import STANDARD_GRAVITY
from racer.driver import paths
from racer.driver.pilot import Pilot
from racer.driver.strides import RATE, run_until, smoothed
from racer.lab.maneuvers.parts import (
    ACCELERATIONS,
    SPEED,
    Attempt,
    Chart,
    Fault,
    Maneuver,
    Metrics,
    by_wheel,
    first_reach,
    rows_to_stop,
    stopped,
    trace,
)
from racer.lab.mishaps import EVERY_MISHAP, Mishap, Rows
from racer.physics.channels import WHEELS
from racer.sim.build import Build
from racer.sim.controls import Plan
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_KMH_100, _MPH_60, _QUARTER_MILE = 100 / 3.6, 26.8224, 402.336  # m/s, m/s, m
_SETTLED_GAIN = 0.002  # m/s², under which the top speed is reached
_AT_REST = 0.5  # m/s
_SETTLING = 5.0  # s over which that is judged
_VEERED = np.radians(20)  # of heading, from that at the start
_WORST_FIT = 0.1  # RMS of what a coastdown's fit leaves over, as a share of the slowing force
_TIMES = "time_0_100_kmh", "time_0_60_mph", "time_75_m", "quarter_mile_time", "quarter_mile_speed"


def _straight_on(sim: Simulation, speed: float, **controls: float) -> Plan:
    sim.reset(speed)
    return Pilot(sim.build).plan(paths.straight(sim.road.start), controls=controls)


def _veered(log: Log, build: Build) -> Rows:
    return (abs(log["yaw"] - log["yaw"][0]) > _VEERED) & (log["speed"] > 3)


_MISHAPS = *EVERY_MISHAP, Mishap("turned off its straight line", _veered)


def _settled(log: Log, gain: float) -> bool:
    """Say whether the speed has changed by less than a `gain` [m/s²] over the last seconds."""
    speeds = log["speed"][-round(_SETTLING * RATE) - 1 :]
    if len(speeds) <= _SETTLING * RATE:
        return False
    first, second = (half.mean() for half in np.array_split(speeds, 2))
    return abs(second - first) < _SETTLING / 2 * gain


def _flat_out(log: Log) -> bool:
    return log["distance"][-1] > _QUARTER_MILE and _settled(log, _SETTLED_GAIN)


def _accelerate(sim: Simulation, speed: float, duration: float) -> Attempt:
    plan = _straight_on(sim, speed, throttle=1)
    return Attempt(run_until(sim, plan, _flat_out, duration, _SETTLING))


def _acceleration_faults(log: Log, build: Build) -> Iterator[Fault]:
    speed, end = log["speed"], log["t"][-1]
    if speed[0] > _AT_REST:
        yield Fault("the times are from rest, so a rolling start has none", _TIMES, by_design=True)
    if end >= _SETTLING and speed.max() < 1:
        yield Fault("the car did not move off")
    elif speed[0] <= _AT_REST and log["distance"][-1] < 75 and speed.max() < _MPH_60:
        yield Fault(f"the run ended after {end:g} s, before any of its marks")
    elif not _settled(log, 10 * _SETTLED_GAIN):
        reason = f"the speed had not settled after {end:g} s, so there is no top speed"
        yield Fault(reason, ["top_speed"], by_design=True)


def _measure_acceleration(log: Log, build: Build) -> Metrics:
    t, speeds, distance = log["t"], log["speed"], log["distance"]
    metrics = {
        "time_0_100_kmh": first_reach(speeds, _KMH_100, t),
        "time_0_60_mph": first_reach(speeds, _MPH_60, t),
        "time_75_m": first_reach(distance, 75, t),
        "quarter_mile_time": first_reach(distance, _QUARTER_MILE, t),
        "quarter_mile_speed": first_reach(distance, _QUARTER_MILE, speeds),
        "top_speed": float(speeds[-round(_SETTLING * RATE) :].max()),
    }
    return metrics | dict.fromkeys(_TIMES if speeds[0] > _AT_REST else ())


def _brake(sim: Simulation, speed: float, duration: float) -> Attempt:
    # It ends at the stop: as the body rocks back, the driver would steer to turn round.
    return Attempt(run_until(sim, _straight_on(sim, speed, brake=1), stopped, duration, 0.02))


def _braking_faults(log: Log, build: Build) -> Iterator[Fault]:
    if not stopped(log):
        yield Fault(f"the car still did {log['speed'][-1]:.3g} m/s after {log['t'][-1]:g} s")


def _measure_braking(log: Log, build: Build) -> Metrics:
    speed, distance = float(log["speed"][0]), first_reach(-log["speed"], -0.1, log["distance"])
    return {
        "stopping_distance": distance,
        "stopping_time": first_reach(-log["speed"], -0.1, log["t"]),
        "mean_deceleration_g": speed**2 / (2 * distance * STANDARD_GRAVITY) if distance else None,
    }


def _crawling(log: Log) -> bool:
    return bool(log["speed"][-1] < 4)


def _coast(sim: Simulation, speed: float, duration: float) -> Attempt:
    return Attempt(run_until(sim, _straight_on(sim, speed, gear=0), _crawling, duration))


def _measure_coasting(log: Log, build: Build) -> Metrics:
    rolling, drag_area, _ = _fit_coasting(log, build)
    return {"drag_area": drag_area, "rolling_coefficient": rolling}


def _coasting_faults(log: Log, build: Build) -> Iterator[Fault]:
    rolling, drag_area, misfit = _fit_coasting(log, build)
    speeds = log["speed"][log["t"] >= 1]
    if np.isnan(misfit) or np.ptp(speeds) < 0.1 * speeds.max():
        yield Fault("the speed changed too little to tell drag from rolling resistance")
    elif misfit > _WORST_FIT or drag_area < -0.005 or rolling < -0.0005:
        yield Fault("something besides drag and rolling resistance slowed the car")


def _fit_coasting(log: Log, build: Build) -> tuple[float, float, float]:
    """Fit the force that slows the car to (rolling coefficient) × load + (drag area) × q.

    Returns those two, and the share of the force that they leave unexplained.

    As in a real test, the hill and the tires' known rise with speed are taken off first, and so is
    any stated linear drag. The load includes downforce.
    """
    rows, spec = (log["t"] >= 1) & (log["speed"] >= 4), build.spec[0]
    if rows.sum() < 100:
        return np.nan, np.nan, np.nan
    tire, v = spec["tire"], log["speed"]
    loads, spins = (np.array([log[f"{n}_{wheel}"] for wheel in WHEELS]) for n in ("fz", "omega"))
    rolling_radii = v[rows][0] / spins[:, rows][:, 0]
    mass = spec["mass"] + (spec["wheel_inertia"] / rolling_radii**2).sum()
    slowing = -mass * np.gradient(v, log["t"])
    slowing -= spec["mass"] * spec["gravity"] * np.gradient(log["z"], log["t"]) / np.maximum(v, 1)
    rise = np.outer(tire["rolling_speed"], v) + np.outer(tire["rolling_speed4"], v**4)
    slowing -= (tire["radius"] / rolling_radii) @ (rise * loads)
    airspeed = (
        np.sqrt(2 * log["dynamic_pressure"] / spec["air_density"]) if spec["air_density"] else v
    )
    slowing -= (spec["linear_drag"] + spec["linear_body"][0]) * airspeed
    causes = np.column_stack([loads.sum(axis=0), log["dynamic_pressure"]])
    if not np.isfinite(slowing[rows]).all():  # as with a wheel that stands still
        return np.nan, np.nan, np.nan
    (rolling, drag_area), *_ = np.linalg.lstsq(causes[rows], slowing[rows])
    left = smoothed(slowing[rows] - causes[rows] @ (rolling, drag_area), 2.0)  # bumps even out
    return rolling, drag_area, np.sqrt(np.mean(left**2)) / max(abs(slowing[rows].mean()), 1.0)


_SLIP = by_wheel("Slip ratio", "κ", "kappa")

ACCELERATION = Maneuver(
    "acceleration",
    "Full throttle from rest to top speed",
    _accelerate,
    _measure_acceleration,
    {"speed": 0.0, "duration": 180.0},
    (
        SPEED,
        trace("Acceleration", "g", "ax", scale=1 / STANDARD_GRAVITY),
        trace("Engine speed", "rpm", "rpm"),
        _SLIP,
    ),
    main="time_0_100_kmh",
    faults=_acceleration_faults,
    mishaps=_MISHAPS,
    milestones=_TIMES,
    is_over=_flat_out,
    rather=("time_0_100_kmh", "time_75_m", "top_speed"),
    is_straight=True,
)
BRAKING = Maneuver(
    "braking",
    "Full brake from 100 km/h",
    _brake,
    _measure_braking,
    {"speed": _KMH_100, "duration": 60.0},
    (SPEED, ACCELERATIONS, _SLIP, by_wheel("Load", "N", "fz")),
    main="stopping_distance",
    faults=_braking_faults,
    mishaps=_MISHAPS,
    rows_that_count=rows_to_stop,
    is_over=stopped,
    is_straight=True,
)
COASTDOWN = Maneuver(
    "coastdown",
    "Neutral, from 126 km/h",
    _coast,
    _measure_coasting,
    {"speed": 35.0, "duration": 240.0},
    (
        SPEED,
        Chart(
            "Slowing against speed squared",
            "Speed² [m²/s²]",
            "m/s²",
            lambda log: {"ax": (smoothed(log["speed"], 0.5) ** 2, -smoothed(log["ax"], 0.5))},
            in_reports=True,
        ),
    ),
    main="drag_area",
    faults=_coasting_faults,
    mishaps=_MISHAPS,
    is_over=_crawling,
    is_straight=True,
)
