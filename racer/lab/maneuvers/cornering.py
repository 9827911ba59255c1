"""Steady circles: faster and faster (after ISO 4138), and with braking (after ISO 7975)."""

import math

import numpy as np

from racer.lab.maneuvers.parts import (
    ACCELERATIONS,
    DEGREES,
    MAP,
    PSI,
    YAW_RATE,
    Chart,
    Curves,
    G,
    Maneuver,
    Metrics,
    Numbers,
    stopped,
    trace,
)
from racer.roads.road import Pose
from racer.sim import paths
from racer.sim.build import Build
from racer.sim.piloting import (
    ON_CIRCLE,
    RATE,
    SKIDPAD_RADIUS,
    Pilot,
    circle_faster,
    rows_on_circle,
    run_until,
    steady_grip,
)
from racer.sim.placing import fitting_gear
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_JERK = 0.1  # m/s³, as ISO 4138 asks
_LINEAR_RANGE = 1.0, 3.0  # m/s², over which the gradients are fitted
_TURN_ACCELERATION, _BRAKING = 5.0, 5.0  # m/s²
_SETTLING_TIME, _PEDAL_TIME = 10.0, 0.2  # s
_READ_AFTER = 1.0  # s from the start of braking


def _circle(sim: Simulation, speed: float | None, duration: float) -> tuple[Log, Metrics]:
    # One gear for the whole run, with speed to spare, since a shift would upset the car.
    spec, load = sim.build.spec[0], sim["fz_rl"]
    most = 1.3 * math.sqrt(sim["peak_fy_rl"] / max(load, 1) * spec["gravity"] * SKIDPAD_RADIUS)
    gear = fitting_gear(spec, most / spec["tire"]["radius"][2])
    log, _ = circle_faster(sim, SKIDPAD_RADIUS, _JERK, speed, duration, gear)
    return log, _measure_circle(log, sim.build)


def _measure_circle(log: Log, build: Build) -> Metrics:
    rows = rows_on_circle(log)
    grip, at_speed = steady_grip(log, rows)
    lateral = log["vx"] * log["yaw_rate"]
    linear = (_LINEAR_RANGE[0] < lateral) & (lateral < _LINEAR_RANGE[1]) & (log["t"] > 3)
    linear[rows:] = False

    def gradient(angle: Numbers) -> float | None:
        if linear.sum() < RATE:
            return None
        return float(DEGREES * G * np.polyfit(lateral[linear], angle[linear], 1)[0])

    geometric = np.arctan(
        build.setup.car.body.wheelbase * log["yaw_rate"] / np.maximum(log["vx"], 0.1)
    )
    return {
        "max_lateral_g": grip / G,
        "speed_at_max": at_speed,
        "understeer_gradient_deg_per_g": gradient(log["steer_angle"] - geometric),
        "roll_gradient_deg_per_g": gradient(log["roll"]),
        "sideslip_gradient_deg_per_g": gradient(log["sideslip"]),
    }


def _brake_in_turn(sim: Simulation, speed: float, duration: float) -> tuple[Log, Metrics]:
    """Settle on the circle, and then hold the steering still and brake."""
    radius, pilot, start = max(speed**2 / _TURN_ACCELERATION, 10), Pilot(sim.build), sim.road.start
    sim.reset(speed)
    path, spec = paths.circle(start, radius), sim.build.spec[0]
    settling = sim.run(pilot.plan(path, speed, closed=True), _SETTLING_TIME, RATE)
    pedal = min(
        spec["mass"] * _BRAKING / max((spec["brake_torque"] / spec["tire"]["radius"]).sum(), 1), 1
    )
    controls = {"t": [0, _PEDAL_TIME], "steer": sim["steer"], "brake": [0, pedal]}
    braking = run_until(sim, pilot.plan(path, None, controls, True), stopped, duration)
    log = Log.joined([settling, braking])
    return log, _measure_braking(log, sim.build)


def _measure_braking(log: Log, build: Build) -> Metrics:
    """Measure against the circle that the car was on as it began to brake."""
    braking = Log(log.rows[round(_SETTLING_TIME * RATE) :])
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
        "deceleration_g": float(-braking["ax"][row] / G),
    }


def _against_lateral(title: str, unit: str, scale: float, *channels: str) -> Chart:
    def curves(log: Log) -> Curves:
        held = np.logical_and.accumulate(abs(log["path_offset"]) <= ON_CIRCLE) & (log["t"] > 3)
        return {c: (log["ay"][held] / G, scale * log[c][held]) for c in channels}

    return Chart(title, "Lateral acceleration [g]", unit, curves)


SKIDPAD = Maneuver(
    "skidpad",
    f"A circle of {SKIDPAD_RADIUS:g} m radius, ever faster",
    _circle,
    _measure_circle,
    {"speed": None, "duration": 400.0},
    (
        _against_lateral("Road-wheel angle: rising is understeer", "deg", DEGREES, "steer_angle"),
        _against_lateral("Roll and sideslip", "deg", DEGREES, "roll", "sideslip"),
        _against_lateral("ψ of the outer tires", "ψ", 1, "psi_fr", "psi_rr"),
        _against_lateral("Steering torque", "N m", -1, "steering_torque"),
    ),
    on_path=("max_lateral_g", "speed_at_max"),
)
BRAKE_IN_TURN = Maneuver(
    "brake_in_turn",
    "Braking at 0.5 g from a circle at 0.5 g, with the steering held",
    _brake_in_turn,
    _measure_braking,
    {"speed": math.sqrt(100 * _TURN_ACCELERATION), "duration": 30.0},
    (YAW_RATE, ACCELERATIONS, trace("Sideslip", "deg", "sideslip", scale=DEGREES), PSI, MAP),
    is_over=stopped,
)
