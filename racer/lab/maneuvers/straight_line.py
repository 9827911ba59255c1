"""Acceleration, braking and coasting. The computer driver holds the car straight."""

import numpy as np

from racer.lab.maneuvers.parts import (
    ACCELERATIONS,
    SPEED,
    Chart,
    G,
    Maneuver,
    Metrics,
    by_wheel,
    first_reach,
    stopped,
    trace,
)
from racer.physics.channels import WHEELS
from racer.sim import paths
from racer.sim.build import Build
from racer.sim.controls import Plan
from racer.sim.piloting import Pilot, run_until, smoothed
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_KMH_100, _MPH_60, _QUARTER_MILE = 100 / 3.6, 26.8224, 402.336  # m/s, m/s, m
_SETTLED_GAIN = 0.002  # m/s², under which the top speed is reached


def _straight_on(sim: Simulation, speed: float, **controls: float) -> Plan:
    sim.reset(speed)
    return Pilot(sim.build).plan(paths.straight(sim.road.start), controls=controls)


def _flat_out(log: Log) -> bool:
    if log["distance"][-1] <= _QUARTER_MILE or len(log.rows) < 2:
        return False
    first, second = (half.mean() for half in np.array_split(log["speed"], 2))
    return abs(second - first) < 2.5 * _SETTLED_GAIN


def _accelerate(sim: Simulation, speed: float, duration: float) -> tuple[Log, Metrics]:
    log = run_until(sim, _straight_on(sim, speed, throttle=1), _flat_out, duration, 5.0)
    return log, _measure_acceleration(log, sim.build)


def _measure_acceleration(log: Log, build: Build) -> Metrics:
    t, speeds, distance = log["t"], log["speed"], log["distance"]
    return {
        "time_0_100_kmh": first_reach(speeds, _KMH_100, t),
        "time_0_60_mph": first_reach(speeds, _MPH_60, t),
        "time_75_m": first_reach(distance, 75, t),
        "quarter_mile_time": first_reach(distance, _QUARTER_MILE, t),
        "quarter_mile_speed": first_reach(distance, _QUARTER_MILE, speeds),
        "top_speed": float(speeds.max()),
    }


def _brake(sim: Simulation, speed: float, duration: float) -> tuple[Log, Metrics]:
    # It ends at the stop: as the body rocks back, the driver would steer to turn round.
    log = run_until(sim, _straight_on(sim, speed, brake=1), stopped, duration, 0.02)
    return log, _measure_braking(log, sim.build)


def _measure_braking(log: Log, build: Build) -> Metrics:
    speed, distance = float(log["speed"][0]), first_reach(-log["speed"], -0.1, log["distance"])
    return {
        "stopping_distance": distance,
        "stopping_time": first_reach(-log["speed"], -0.1, log["t"]),
        "mean_deceleration_g": speed**2 / (2 * distance * G) if distance else None,
    }


def _crawling(log: Log) -> bool:
    return bool(log["speed"][-1] < 4)


def _coast(sim: Simulation, speed: float, duration: float) -> tuple[Log, Metrics]:
    log = run_until(sim, _straight_on(sim, speed, gear=0), _crawling, duration)
    return log, _measure_coasting(log, sim.build)


def _measure_coasting(log: Log, build: Build) -> Metrics:
    """Fit the force that slows the car to (rolling coefficient) × load + (drag area) × q.

    As in a real test, the hill and the tires' known rise with speed are taken off first, and so is
    any stated linear drag. The load includes downforce.
    """
    rows, spec = (log["t"] >= 1) & (log["speed"] >= 4), build.spec[0]
    if rows.sum() < 100:
        return {"drag_area": None, "rolling_coefficient": None}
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
    (rolling, drag_area), *_ = np.linalg.lstsq(causes[rows], slowing[rows])
    return {"drag_area": float(drag_area), "rolling_coefficient": float(rolling)}


_SLIP = by_wheel("Slip ratio", "κ", "kappa")

ACCELERATION = Maneuver(
    "acceleration",
    "Full throttle from rest to top speed",
    _accelerate,
    _measure_acceleration,
    {"speed": 0.0, "duration": 180.0},
    (
        SPEED,
        trace("Acceleration", "g", "ax", scale=1 / G),
        trace("Engine speed", "rpm", "rpm"),
        _SLIP,
    ),
    is_over=_flat_out,
)
BRAKING = Maneuver(
    "braking",
    "Full brake from 100 km/h",
    _brake,
    _measure_braking,
    {"speed": _KMH_100, "duration": 60.0},
    (SPEED, ACCELERATIONS, _SLIP, by_wheel("Load", "N", "fz")),
    is_over=stopped,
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
        ),
    ),
    is_over=_crawling,
)
