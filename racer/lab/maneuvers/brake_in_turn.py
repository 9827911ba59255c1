"""Braking from a steady circle with the steering held, after ISO 7975."""

import math
from collections.abc import Iterator

import numpy as np

from racer.common import STANDARD_GRAVITY
from racer.config.errors import number
from racer.driver import paths
from racer.driver.constant_radius import ON_CIRCLE
from racer.driver.pilot import Pilot
from racer.driver.strides import RATE, run_until
from racer.lab.maneuvers.parts import (
    ACCELERATIONS,
    DEGREES,
    MAP,
    PSI,
    SPEED_TOLERANCE,
    YAW_RATE,
    Attempt,
    Fault,
    Maneuver,
    Metrics,
    rows_to_stop,
    steady_gear,
    stopped,
    trace,
)
from racer.roads.road import Pose
from racer.sim.build import Build
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_SETTLING_TIME, _PEDAL_TIME = 10.0, 0.2  # s
_READ_AFTER = 1.0  # s from the start of braking
_START = round(_SETTLING_TIME * RATE)  # the row
_TRIES, _PEDAL_SPACING = 5, 0.4  # of the pedal's course; s between its points
_BRAKING_TOLERANCE = 0.05  # share


def _brake_in_turn(sim: Simulation, speed: float, duration: float, ax: float, ay: float) -> Attempt:
    """Drag and the engine slow the car too, so the pedal's course is learnt over a few tries."""
    slowing, radius = -number("ax", ax, most=-0.5), max(speed**2 / ay, 10)
    pilot, spec = Pilot(sim.build), sim.build.spec[0]
    path, gear = paths.circle(sim.road.start, radius), {"gear": steady_gear(sim.build, speed)}
    sim.reset(speed, gear=gear["gear"])
    settling = sim.run(pilot.plan(path, speed, gear, closed=True), _SETTLING_TIME, RATE)
    settled, held = sim.snapshot(), gear | {"steer": sim["steer"]}

    per_pedal = max((spec["brake_torque"] / spec["tire"]["radius"]).sum(), 1) / spec["mass"]
    times = np.arange(_PEDAL_TIME, _PEDAL_TIME + 1 + speed / slowing, _PEDAL_SPACING)
    pedal = np.full(len(times), np.clip((slowing - sim["drag"] / spec["mass"]) / per_pedal, 0, 1))
    for _ in range(_TRIES):
        sim.restore(settled)
        controls = held | {"t": np.append(0, times), "brake": np.append(0, pedal)}
        braking = run_until(sim, pilot.plan(path, None, controls, True), stopped, duration)
        since = braking["t"] - braking["t"][0]
        rolling = (braking["speed"] > 2) & (abs(braking["sideslip"]) < 0.3)
        usable = np.logical_and.accumulate(rolling) & (since > 2 * _PEDAL_TIME)
        if not usable.any():
            break
        shortfall = np.interp(times, since[usable], slowing + braking["ax"][usable])
        pedal = np.clip(pedal + 0.9 * shortfall / per_pedal, 0, 1)

    log, faults = Log.joined([settling, braking]), []
    achieved = -braking["ax"][min(round(_READ_AFTER * RATE), len(since) - 1)]
    if abs(settling["speed"][-1] - speed) > SPEED_TOLERANCE * speed:
        faults.append(Fault(f"the car did not hold {speed:.3g} m/s on the circle"))
    elif abs(achieved / slowing - 1) > _BRAKING_TOLERANCE and since[-1] >= _READ_AFTER:
        faults.append(Fault(f"the car slowed at {achieved:.3g} m/s², and not {slowing:g}"))
    return Attempt(log, faults=[*_entry_faults(log)] or faults)


def _entry_faults(log: Log) -> Iterator[Fault]:
    last = slice(_START - round(RATE), _START)
    yaw_rate = log["yaw_rate"][last]
    halves = (
        abs(yaw_rate[: len(yaw_rate) // 2].mean() / yaw_rate.mean() - 1) if yaw_rate.all() else 1
    )
    if abs(log["path_offset"][last]).max() > ON_CIRCLE or halves > 0.02:
        yield Fault("the car was not steady on the circle when it braked")


def _faults(log: Log, build: Build) -> Iterator[Fault]:
    braked = log["t"][-1] - _SETTLING_TIME
    if braked < _READ_AFTER:
        yield Fault(f"the braking lasted {braked:.3g} s, and is read after {_READ_AFTER:g} s")
    elif not stopped(log):
        yield Fault(f"the car had not stopped after {braked:.3g} s", ["path_deviation"])


def _measure(log: Log, build: Build) -> Metrics:
    """Measure against the circle that the car was on as it began to brake."""
    braking = Log(log.rows[min(_START, len(log.rows) - 1) :])
    curvature = braking["yaw_rate"][0] / max(braking["speed"][0], 0.1)
    excess = braking["yaw_rate"] - braking["speed"] * curvature
    x, y = (braking[axis] - braking[axis][0] for axis in "xy")
    course = braking["yaw"][0] + braking["sideslip"][0]
    ahead, left = (axis[-1] for axis in paths.placed(Pose(0, 0, -course), x, y))
    # The radius less the distance from the centre, in a form that holds on a straight line too.
    inward = (2 * left - curvature * (ahead**2 + left**2)) / (
        1 + math.hypot(curvature * ahead, 1 - curvature * left)
    )
    row = min(round(_READ_AFTER * RATE), len(excess) - 1)
    return {
        "yaw_rate_deviation": float(excess[row]),
        "path_deviation": float(inward),
        "peak_yaw_rate_deviation": float(excess[abs(excess).argmax()]),
        "max_sideslip": float(abs(braking["sideslip"][braking["speed"] > 2]).max(initial=0)),
        "deceleration_g": float(-braking["ax"][row] / STANDARD_GRAVITY),
    }


BRAKE_IN_TURN = Maneuver(
    "brake_in_turn",
    "Braking at 0.5 g from a circle at 0.5 g, with the steering held",
    _brake_in_turn,
    _measure,
    {"speed": math.sqrt(500), "duration": 30.0, "ax": -5.0, "ay": 5.0},
    (YAW_RATE, ACCELERATIONS, trace("Sideslip", "deg", "sideslip", scale=DEGREES), PSI, MAP),
    main="yaw_rate_deviation",
    faults=_faults,
    rows_that_count=rows_to_stop,
    is_over=stopped,
    first_shown_row=_START,
)
