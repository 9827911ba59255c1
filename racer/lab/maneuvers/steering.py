"""Open-loop steering at a held speed, after ISO 7401: a step, and a sweep of frequency."""

import math
from collections.abc import Iterator

import numpy as np

from racer.common import STANDARD_GRAVITY, Numbers
from racer.config.errors import number
from racer.driver import paths
from racer.driver.pilot import Pilot
from racer.driver.strides import RATE, smoothed
from racer.lab.maneuvers.parts import (
    DEGREES,
    STEERING,
    YAW_RATE,
    Attempt,
    Chart,
    Curves,
    Fault,
    Maneuver,
    Metrics,
    first_reach,
    speed_faults,
    steady_gear,
    tilt_faults,
    trace,
)
from racer.sim.build import Build
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_START, _RISE = 1.0, 0.1  # s: when the step begins, and how long it takes
_LOWEST, _HIGHEST = 0.1, 3.0  # Hz
_BAND = 0.05  # of the frequency
_SETTLED = 0.03  # swing of the yaw rate, as a share of its steady or its greatest value
_TAIL = 3.0  # s after a sweep, for the response to die away


def _steered(sim: Simulation, pilot: Pilot, speed: float, t: Numbers, steer: Numbers) -> Log:
    sim.reset(speed, gear=(gear := steady_gear(sim.build, speed)))
    plan = pilot.plan(paths.straight(sim.road.start), speed, {"t": t, "steer": steer, "gear": gear})
    return sim.run(plan, t[-1], RATE)


def _steady(values: Numbers) -> float:
    return values[-round(RATE / 2) :].mean()


def _step_to(
    sim: Simulation, pilot: Pilot, speed: float, lateral: float, duration: float
) -> Attempt:
    """Find the step that gives a steady lateral acceleration."""
    number("speed", speed, 3)
    t = np.array([0, _START, _START + _RISE, _START + number("duration", duration, 2)])
    steer = (
        0.8 * sim.setup.car.body.wheelbase * lateral / speed**2 / sim.build.spec["steering_lock"][0]
    )
    for _ in range(15):
        log = _steered(sim, pilot, speed, t, min(steer, 1) * np.array([0, 0, 1, 1]))
        shortfall = lateral / max(_steady(log["vx"] * log["yaw_rate"]), 1e-3)
        if abs(shortfall - 1) < 1e-3 and abs(log["sideslip"]).max() < 0.5:
            return Attempt(log)
        steer *= np.clip(shortfall, 0.5, 2) if abs(log["sideslip"]).max() < 0.5 else 0.6
    fault = Fault(f"the car cannot hold {lateral:g} m/s² at {speed:.3g} m/s. Try another speed")
    return Attempt(log, faults=[*speed_faults(log)] or [fault])


def _step(sim: Simulation, speed: float, duration: float, ay: float) -> Attempt:
    return _step_to(sim, Pilot(sim.build), speed, ay, duration)


def _step_faults(log: Log, build: Build) -> Iterator[Fault]:
    yield from speed_faults(log)
    yield from tilt_faults(log, build, ["roll_gradient_deg_per_g"])
    if abs(np.interp(_START, log["t"], log["yaw_rate"])) > _SETTLED * _steady(log["yaw_rate"]):
        yield Fault("the car was not running straight before the step")
    last = smoothed(log["yaw_rate"][-round(1.25 * RATE) :], 0.25)
    if not np.ptp(last) < _SETTLED * _steady(log["yaw_rate"]):
        yield Fault(f"the yaw rate had not settled {log['t'][-1] - _START:g} s after the step")


def _measure_step(log: Log, build: Build) -> Metrics:
    since_half_steer, yaw_rate = log["t"] - _START - _RISE / 2, _steady(log["yaw_rate"])
    return {
        "yaw_gain": yaw_rate / _steady(log["steer_angle"]),
        "yaw_response_time": first_reach(log["yaw_rate"], 0.9 * yaw_rate, since_half_steer),
        "yaw_overshoot": float(log["yaw_rate"].max() / yaw_rate - 1),
        "lateral_response_time": first_reach(log["ay"], 0.9 * _steady(log["ay"]), since_half_steer),
        "steer_angle": _steady(log["steer_angle"]),
        "sideslip": _steady(log["sideslip"]),
        "roll_gradient_deg_per_g": DEGREES
        * STANDARD_GRAVITY
        * _steady(log["roll"])
        / _steady(log["ay"]),
    }


def _response(log: Log, channel: str) -> tuple[Numbers, np.ndarray]:
    """Return frequencies [Hz], and a channel's complex response to the road-wheel angle."""
    frequencies, rows = np.geomspace(_LOWEST, _HIGHEST, 150), 4 * len(log["t"])
    steering, response = (np.fft.rfft(log[name], rows) for name in ("steer_angle", channel))
    # Averaged over narrow bands, since harmonics from early in the sweep ripple the plain ratio.
    distance = np.fft.rfftfreq(rows, 1 / RATE) / frequencies[:, None] - 1
    bands = np.exp(-0.5 * (distance / _BAND) ** 2)
    return frequencies, (bands @ (response * steering.conj())) / (bands @ abs(steering) ** 2)


def _sweep(sim: Simulation, speed: float, duration: float, ay: float) -> Attempt:
    t, pilot = np.arange(0, number("duration", duration, 10, 600) + _TAIL, 0.002), Pilot(sim.build)
    step = _step_to(sim, pilot, speed, ay, 4)
    if step.faults:
        return step
    growth = math.log(_HIGHEST / _LOWEST) / duration
    phase = math.tau * _LOWEST * np.expm1(growth * t) / growth
    last_zero = math.pi * math.ceil(np.interp(duration, t, phase) / math.pi + 2)
    steer = step.log["steer"][-1] * np.sin(np.minimum(phase, last_zero))
    return Attempt(_steered(sim, pilot, speed, t, steer))


def _sweep_faults(log: Log, build: Build) -> Iterator[Fault]:
    yield from speed_faults(log)
    if abs(_steady(log["yaw_rate"])) > 3 * _SETTLED * abs(log["yaw_rate"]).max():
        yield Fault("the yaw rate did not die away after the sweep")
    elif _measure_sweep(log, build)["yaw_bandwidth_hz"] is None:
        reason = f"the bandwidth is above {_HIGHEST:g} Hz, where the sweep ends"
        yield Fault(reason, ["yaw_bandwidth_hz"], by_design=True)


def _measure_sweep(log: Log, build: Build) -> Metrics:
    frequencies, yaw = _response(log, "yaw_rate")
    gain = abs(yaw) / abs(yaw[0])
    return {
        "yaw_bandwidth_hz": first_reach(-gain, -math.sqrt(0.5), frequencies),
        "yaw_gain": float(abs(yaw[0])),
        "yaw_peak_ratio": float(gain.max()),
    }


def _gains(log: Log) -> Curves:
    responses = {channel: _response(log, channel) for channel in ("yaw_rate", "ay")}
    return {channel: (f, abs(r) / abs(r[0])) for channel, (f, r) in responses.items()}


def _phases(log: Log) -> Curves:
    responses = {channel: _response(log, channel) for channel in ("yaw_rate", "ay")}
    return {channel: (f, DEGREES * np.unwrap(np.angle(r))) for channel, (f, r) in responses.items()}


STEP_STEER = Maneuver(
    "step_steer",
    "A step of steering to 4 m/s², at 80 km/h",
    _step,
    _measure_step,
    {"speed": 80 / 3.6, "duration": 4.0, "ay": 4.0},
    (
        STEERING,
        YAW_RATE,
        trace("Lateral acceleration", "m/s²", "ay"),
        trace("Roll and sideslip", "deg", "roll", "sideslip", scale=DEGREES),
    ),
    main="yaw_gain",
    faults=_step_faults,
    rather=("yaw_response_time",),
    first_shown_row=round(0.8 * _START * RATE),
)
SINE_SWEEP = Maneuver(
    "sine_sweep",
    "Steering from 0.1 to 3 Hz, at 100 km/h",
    _sweep,
    _measure_sweep,
    {"speed": 100 / 3.6, "duration": 50.0, "ay": 2.0},
    (
        Chart("Gain, over that at 0.1 Hz", "Frequency [Hz]", "Ratio", _gains, in_reports=True),
        Chart("Phase", "Frequency [Hz]", "deg", _phases, in_reports=True),
        STEERING,
        YAW_RATE,
    ),
    main="yaw_bandwidth_hz",
    faults=_sweep_faults,
)
