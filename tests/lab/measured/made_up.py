"""Logs of our own car, as a logger with faults would have them."""

import numpy as np
from scipy.signal import lfilter

import racer
from racer.driver.laps import lap_plan

TRUTH = {
    "tire.front.LKY": 0.85,
    "tire.rear.LKY": 1.15,
    "tire.front.LMUY": 0.92,
    "tire.rear.LMUY": 1.05,
    "car.body.inertia": [340, 1280, 1550],
}
SENSORS = {"yaw_rate.offset": 0.008, "yaw_rate.lag": 0.12, "ay.offset": -0.15}
SENSORS |= {"sideslip.offset": 0.006, "steering.offset": 0.003}
_NOISE = {"steer_angle": 3e-4, "speed": 0.05, "yaw_rate": 0.004, "ay": 0.15, "sideslip": 0.002}


def laps(seconds=120, settings=TRUTH, **setup):
    """The computer drives on a level autocross, or on another track."""
    sim = racer.Simulation(**{"track": "autocross"} | setup, settings=settings)
    return sim.run(lap_plan(sim), seconds, 100)


def as_logged(log, seed=0, more=()):
    rng, kept = np.random.default_rng(seed), np.exp(-0.01 / SENSORS["yaw_rate.lag"])
    columns = {name: log[name].copy() for name in ("t", *_NOISE, *more)}
    halfway = np.append(0, (log["yaw_rate"][1:] + log["yaw_rate"][:-1]) / 2)
    columns["yaw_rate"] = lfilter([1 - kept], [1, -kept], halfway)
    for name, noise in _NOISE.items():
        offset = SENSORS.get(name.replace("steer_angle", "steering") + ".offset", 0)
        columns[name] += offset + rng.normal(0, noise, len(halfway))
    return columns


def truth_of(fitted):
    """Return the true value of one that a fit of the usual roadster gives."""
    sensors = {f"car.sensors.{key}": value for key, value in SENSORS.items()}
    return (TRUTH | sensors | {"car.body.inertia[2]": 1550}).get(fitted.key, fitted.start)
