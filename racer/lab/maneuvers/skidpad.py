"""A steady circle, faster and faster, after ISO 4138."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from racer.common import STANDARD_GRAVITY
from racer.driver.constant_radius import circle_faster, rows_on_circle, toward_centre
from racer.driver.strides import RATE, smoothed
from racer.lab.maneuvers.parts import (
    DEGREES,
    Attempt,
    Chart,
    Curves,
    Fault,
    Maneuver,
    Metrics,
    steady_gear,
    tilt_faults,
)
from racer.physics.channels import WHEELS
from racer.physics.outputs.channels import RPM
from racer.sim.build import Build
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_JERK = 0.1  # m/s³, as ISO 4138 asks
_LINEAR_RANGE = 1.0, 3.0  # m/s², over which the gradients are fitted
_TURN_IN = 3.0  # s for the car to settle on the circle
_SECOND = round(RATE)  # rows
_ON_RADIUS, _STEADY_YAW = 0.02, 0.04  # shares by which a steady second may differ from v²/R and v/R
_LEFT_BEHIND = 0.5  # m/s² short of what is asked, which shows that there is no more to come
_TAIL_OUT = 0.06  # rad of further sideslip
_WHEELSPIN = 0.25  # slip ratio
_LIMIT = "max_lateral_g", "speed_at_max"
_GRADIENTS = (
    "understeer_gradient_deg_per_g",
    "roll_gradient_deg_per_g",
    "sideslip_gradient_deg_per_g",
)
_REVS, _POWER = "the rev limiter", "the engine's power"


def _best_second(radius: float, log: Log) -> slice | None:
    """Return the rows of the steady second on the circle with the most lateral acceleration."""
    rows, first = rows_on_circle(log), round(_TURN_IN * RATE)
    if rows < first + _SECOND:
        return None
    held = Log(log.rows[first:rows])
    circle_rate = held["speed"] / (radius - held["path_offset"])
    lateral, needed = (smoothed(a, 1.0) for a in (toward_centre(held), held["speed"] * circle_rate))
    yaw_error = held["yaw_rate"] / np.cos(held["roll"]) / circle_rate - 1
    quarters = sliding_window_view(smoothed(yaw_error, 0.25), _SECOND - _SECOND // 4 + 1)
    steady = (abs(lateral / needed - 1) < _ON_RADIUS) & (abs(quarters).max(axis=1) < _STEADY_YAW)
    if not steady.any():
        return None
    start = first + int(np.where(steady, lateral, 0).argmax())
    return slice(start, start + _SECOND)


def _held_back_by(radius: float, log: Log, build: Build) -> str | None:
    """Say what other than grip kept the car from going faster, if anything did."""
    best, spec = _best_second(radius, log), build.spec[0]
    end = Log(log.rows[-2 * _SECOND :])
    if best is None or rows_on_circle(log) < len(log.rows):
        return None
    if max(end[f"kappa_{wheel}"].max() for wheel in WHEELS) > _WHEELSPIN:
        return None
    if end["rpm"].min() > 0.98 * RPM * spec["limit_speed"]:
        return _REVS
    return _POWER if end["throttle_applied"].min() > 0.99 else None


def _circle(sim: Simulation, speed: float | None, duration: float, radius: float) -> Attempt:
    """Drive in one gear with speed to spare, and again in another if the engine set the limit."""
    spec = sim.build.spec[0]
    friction = sim["peak_fy_rl"] / max(sim["fz_rl"], 1)
    gear = steady_gear(sim.build, 1.24 * math.sqrt(friction * spec["gravity"] * radius))
    tried = set()
    while True:
        log, _ = circle_faster(sim, radius, _JERK, speed, duration, gear)
        tried.add(gear)
        gear += {_REVS: 1, _POWER: -1, None: 0}[_held_back_by(radius, log, sim.build)]
        if gear in tried or not 1 <= gear <= spec["gears"]:
            return Attempt(log)


def _linear_rows(radius: float, log: Log) -> np.ndarray | None:
    """Return the steady rows in the linear range, if they cover most of it."""
    best, lateral, (least, most) = (
        _best_second(radius, log),
        log["vx"] * log["yaw_rate"],
        _LINEAR_RANGE,
    )
    rows = (least < lateral) & (lateral < most) & (log["t"] > _TURN_IN)
    rows[best.stop if best else 0 :] = False
    slipping = np.diff(log["lost_clutch"]) > 1e-3
    for row in np.flatnonzero(slipping[:-1] & ~slipping[1:]):  # the jolt as the clutch locks
        rows[max(row - _SECOND // 4, 0) : row + 2 * _SECOND] = False
    return rows if rows.any() and np.ptp(lateral[rows]) > 0.6 * (most - least) else None


def _measure(radius: float, log: Log, build: Build) -> Metrics:
    metrics: Metrics = dict.fromkeys((*_LIMIT, *_GRADIENTS))
    if best := _best_second(radius, log):
        metrics["max_lateral_g"] = toward_centre(log)[best].mean() / STANDARD_GRAVITY
        metrics["speed_at_max"] = log["speed"][best].mean()
    if (rows := _linear_rows(radius, log)) is not None:
        wheelbase, lateral = build.setup.car.body.wheelbase, log["vx"] * log["yaw_rate"]
        geometric = np.arctan(wheelbase * log["yaw_rate"] / np.maximum(log["vx"], 0.1))
        angles = log["steer_angle"] - geometric, log["roll"], log["sideslip"]
        for name, angle in zip(_GRADIENTS, angles, strict=True):
            metrics[name] = (
                DEGREES * STANDARD_GRAVITY * np.polyfit(lateral[rows], angle[rows], 1)[0]
            )
    return metrics


def _still_gaining(radius: float, log: Log) -> bool:
    """Say whether the run ended with the car keeping up with the rising speed that was asked."""
    asked = log["speed"][0] ** 2 / radius + _JERK * log["t"][-1]
    return bool(log["speed"][-_SECOND:].mean() ** 2 / radius > asked - _LEFT_BEHIND)


def _faults(radius: float, log: Log, build: Build) -> Iterator[Fault]:
    best, end = _best_second(radius, log), log["t"][-1]
    if best is None:
        yield Fault(f"the car never held the circle steadily, from {log['speed'][0]:.3g} m/s")
        return
    if rows_on_circle(log) == len(log.rows) and _still_gaining(radius, log):
        yield Fault(f"the car had not reached its limit after {end:g} s", _LIMIT)
    elif log["speed"][best].mean() < 0.9 * log["speed"][0]:
        yield Fault("the car could not even keep the speed that it began with", _LIMIT)
    elif cause := _held_back_by(radius, log, build):
        yield Fault(f"{cause}, and not grip, set the limit at {log['speed'][-1]:.3g} m/s", _LIMIT)
    if log["sideslip"][best.stop :].min(initial=0) < log["sideslip"][best].mean() - _TAIL_OUT:
        yield Fault("past its last steady state the car oversteered", (), by_design=True)
    if (rows := _linear_rows(radius, log)) is not None:
        yield from tilt_faults(Log(log.rows[rows]), build, _GRADIENTS)
    else:
        reason = "the gradients need a steady run from {:g} to {:g} m/s²".format(*_LINEAR_RANGE)
        yield Fault(reason, _GRADIENTS, by_design=True)


def _rows_to_limit(radius: float, log: Log) -> int:
    """Past its limit a car may spin or tip, which spoils nothing. Grass or a barrier would."""
    best = _best_second(radius, log)
    return min(best.stop + _SECOND // 2, rows_on_circle(log)) if best else len(log.rows)


def _against_lateral(radius: float, title: str, unit: str, scale: float, *channels: str) -> Chart:
    def curves(log: Log) -> Curves:
        best = _best_second(radius, log)
        held = slice(round(_TURN_IN * RATE), best.stop if best else 0)
        return {c: (log["ay"][held] / STANDARD_GRAVITY, scale * log[c][held]) for c in channels}

    return Chart(title, "Lateral acceleration [g]", unit, curves, in_reports=True)


def _skidpad(radius: float, **options: float | None) -> Maneuver:
    chart = partial(_against_lateral, radius)
    return Maneuver(
        "skidpad",
        f"A circle of {radius:g} m radius, ever faster",
        _circle,
        partial(_measure, radius),
        options | {"radius": radius},
        (
            chart("Road-wheel angle: rising is understeer", "deg", DEGREES, "steer_angle"),
            chart("Roll and sideslip", "deg", DEGREES, "roll", "sideslip"),
            chart("ψ of the outer tires", "ψ", 1, "psi_fr", "psi_rr"),
            chart("Steering torque", "N m", -1, "steering_torque"),
        ),
        main="max_lateral_g",
        faults=partial(_faults, radius),
        rows_that_count=partial(_rows_to_limit, radius),
        on_path=_LIMIT,
        has_driver=True,
        first_shown_row=round(_TURN_IN * RATE),
        remade=_skidpad,
    )


SKIDPAD = _skidpad(speed=None, duration=400.0, radius=30.0)
