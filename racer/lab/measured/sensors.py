"""From the car's motion to what its sensors read, and back. Time runs along the last axis."""

from collections.abc import Mapping

import numpy as np

from racer.common import STANDARD_GRAVITY, Numbers
from racer.config.car import Car
from racer.config.sensors import Sensor, Sensors

MOTION = "vx", "vy", "speed", "ax", "ay", "roll", "pitch", "roll_rate", "pitch_rate", "yaw_rate"
_SLOWEST = 1.0  # m/s, under which sideslip means nothing


def sensors_of(car: Car) -> Sensors:
    return car.sensors or Sensors()


def _at_the_sensor(
    name: str, motion: Mapping[str, Numbers], sensor: Sensor, beat: float
) -> Numbers:
    (x, y, z), yaw_rate = sensor.position, motion["yaw_rate"]
    if name == "sideslip":
        across = motion["vy"] + yaw_rate * x - motion["roll_rate"] * z
        return np.arctan2(across, np.maximum(abs(motion["vx"] - yaw_rate * y), _SLOWEST))
    if name not in ("ax", "ay"):
        return motion[name] - (yaw_rate * y if name == "speed" else 0)
    angle, (own, other), way = ("pitch", (x, y), -1) if name == "ax" else ("roll", (y, x), 1)
    swing = np.gradient(other * yaw_rate - z * motion[f"{angle}_rate"], beat, axis=-1)
    leaning = sensor.tilt * STANDARD_GRAVITY * np.sin(motion[angle])
    return motion[name] + way * (swing + leaning) - own * yaw_rate**2


def reading(
    name: str, motion: Mapping[str, Numbers], sensor: Sensor, beat: float, first: Numbers
) -> Numbers:
    """`motion` has rows `beat` [s] apart. `first` is where the filter stands, or NaN."""
    from scipy.signal import lfilter

    values = sensor.scale * _at_the_sensor(name, motion, sensor, beat) + sensor.offset
    if sensor.lag:  # exact, for values that are linear between rows
        kept = np.exp(-beat / sensor.lag)
        mean = sensor.lag * (1 - kept) / beat
        first = np.where(np.isfinite(first), first, values[..., 0])
        state = (first - (1 - mean) * values[..., 0])[..., None]
        values = lfilter([1 - mean, mean - kept], [1, -kept], values, zi=state)[0]
    if sensor.delay:
        places = (np.arange(count := values.shape[-1]) - sensor.delay / beat).clip(0, count - 1)
        rows = np.minimum(places.astype(int), count - 2)
        values = values[..., rows] + (places - rows) * np.diff(values)[..., rows]
    return values


def truth(values: Numbers, sensor: Sensor, beat: float) -> Numbers:
    """Return what a sensor's readings stand for, at its own place."""
    from scipy.ndimage import gaussian_filter1d

    if sensor.lag:
        values = values + sensor.lag * np.gradient(gaussian_filter1d(values, 0.05 / beat), beat)
    if sensor.delay:
        rows = np.arange(len(values))
        values = np.interp(rows + sensor.delay / beat, rows, values)
    values = (values - sensor.offset) / sensor.scale
    return values + sensor.cubic * values**3 if sensor.cubic else values
