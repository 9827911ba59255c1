"""From channels to what is heard: which loops play, how fast, and how loudly in each ear."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from racer.common import STANDARD_GRAVITY
from racer.config.car import Car
from racer.config.settings import Audio
from racer.game.sound import waves
from racer.physics.channels import WHEELS
from racer.physics.road import APRON, SURFACES
from racer.physics.road.tables import RIB_PITCH
from racer.render.scene import Channels

SQUEAL_FROM, SQUEAL_FULL = 0.4, 0.85  # ψ. A brush makes 78 % and 99.7 % of its peak force there
FRONT_SQUEAL, REAR_SQUEAL = 1080.0, 810.0  # Hz at ψ = 1: a fourth apart, to tell which end lets go
_FAR_EAR = 0.45  # of a wheel's sound in the near ear
_FASTEST = 50_000  # rpm
_QUIETEST = 1e-4  # 80 dB down
_SURFACE_NAMES: dict[float, str] = dict(enumerate(SURFACES)) | {APRON: "asphalt"}
_SURFACE_GAINS = {"scrub": 0.045, "asphalt": 0.008, "kerb": 0.09, "grass": 0.05, "gravel": 0.045}
_WHEEL_CHANNELS = [
    tuple(f"{name}_{wheel}" for name in ("psi", "power_loss", "fz", "surface")) for wheel in WHEELS
]


class Voice(NamedTuple):
    loop: str
    clock: str  # voices on one clock keep in step
    speed: float  # loops a second
    left: float  # gain, as a share of full scale
    right: float


def voices(channels: Channels, car: Car, audio: Audio) -> list[Voice]:
    heard = *_drive(channels, car, audio.engine), *_tires(channels, car, audio.tires)
    heard += _wind(channels, audio.wind), _scrape(channels, car, audio.impacts)
    return [voice for voice in heard if voice.left + voice.right > _QUIETEST]


def heard_outside(channels: Channels, car: Car, audio: Audio) -> list[Voice]:
    """Return what carries to another car: the engine and any squeal."""
    squeals = (voice for voice in _tires(channels, car, audio.tires) if voice.loop == "squeal")
    return [*_drive(channels, car, audio.engine), *squeals]


def _rise(value: float, low: float, high: float) -> float:
    """Return 0 up to `low` and 1 from `high`, in a straight line between. NaN gives 0."""
    return 1.0 if value >= high else (value - low) / (high - low) if value > low else 0.0


def _noise(loop: str, pitch: float, left: float, right: float) -> Voice:
    return Voice(loop, loop, pitch / waves.NOISE_SECONDS, left, right)


def _drive(channels: Channels, car: Car, volume: float) -> Iterator[Voice]:
    rpm = _FASTEST * _rise(abs(channels["rpm"]), 0, _FASTEST)
    load, slowest = _rise(channels["throttle_applied"], 0, 1), waves.ENGINE_BANDS[0]
    revs = _rise(rpm, 0, car.limit_rpm)
    if car.is_electric:
        gain = volume * 0.06 * math.sqrt(revs) * (0.35 + 0.65 * load)
        yield Voice("motor", "rotor", rpm / 60 / waves.MOTOR_TURNS, gain, gain)
        return
    loudness = volume * (0.055 + 0.075 * revs) * _rise(rpm, 0, 300)
    octaves = math.log2(min(max(rpm, slowest), waves.ENGINE_BANDS[-1]) / slowest)
    below = int(octaves)
    for band, nearness in ((below, 1 + below - octaves), (below + 1, octaves - below)):
        for name, share in (("coasting", 0.5 * (1 - load)), ("pulling", load)):
            gain = loudness * nearness * share
            yield Voice(f"{name} {band}", "crank", rpm / 60 / waves.ENGINE_TURNS, gain, gain)


def _tires(channels: Channels, car: Car, volume: float) -> Iterator[Voice]:
    share_of_weight, speed = car.body.mass * STANDARD_GRAVITY / len(WHEELS), channels["speed"]
    gains = {name: [0.0, 0.0] for name in _SURFACE_GAINS}  # squared, on each side of the car
    for wheel, (psi_name, power, load, surface) in enumerate(_WHEEL_CHANNELS):
        psi, side = channels[psi_name], wheel % 2
        ground = _SURFACE_NAMES.get(channels[surface], "asphalt")
        # Power over weight is a sliding speed [m/s], so a kart and a truck are equally loud.
        sliding = max(channels[power], 0.0) / share_of_weight
        effort = sliding / (sliding + 2.0)
        rolling = _rise(channels[load], 0, share_of_weight) * _rise(speed, 0, 30)
        if ground not in ("asphalt", "kerb"):  # loose ground is thrown about, and cannot sing
            gains[ground][side] += rolling + 3 * effort
            continue
        gains[ground][side] += rolling
        gains["scrub"][side] += effort * _rise(psi, 0.1, 1.5)
        if psi > SQUEAL_FROM:
            gain = volume * 0.11 * math.sqrt(effort) * _rise(psi, SQUEAL_FROM, SQUEAL_FULL)
            # The note climbs to the limit, and sags in a slide. The two sides beat a little.
            bend = 0.88 + 0.12 * _rise(psi, SQUEAL_FROM, 1) - 0.1 * _rise(psi, 1, 4) + 0.012 * side
            note = bend * (FRONT_SQUEAL if wheel < 2 else REAR_SQUEAL)
            ears = (_FAR_EAR * gain, gain) if side else (gain, _FAR_EAR * gain)
            yield Voice("squeal", psi_name, note / waves.SQUEAL_PITCH / waves.SQUEAL_SECONDS, *ears)
    pace = _rise(speed, 0, 60)
    for name, (left, right) in gains.items():
        if left or right:
            gain = volume * _SURFACE_GAINS[name]
            left, right = math.sqrt(left), math.sqrt(right)
            ears = gain * (left + _FAR_EAR * right), gain * (right + _FAR_EAR * left)
            if name == "kerb":
                yield Voice(name, name, 60 * pace / RIB_PITCH / waves.KERB_RIDGES, *ears)
            else:
                yield _noise(name, 0.7 + 0.7 * pace, *ears)


def _wind(channels: Channels, volume: float) -> Voice:
    pressure = _rise(channels["dynamic_pressure"], 0, 4000)  # to 80 m/s at sea level
    gain = volume * 0.09 * pressure**0.75
    return _noise("wind", 0.6 + 1.2 * math.sqrt(pressure), gain, gain)


def _scrape(channels: Channels, car: Car, volume: float) -> Voice:
    pressing = _rise(channels["impact_force"], 0, car.body.mass * STANDARD_GRAVITY)
    pace = _rise(channels["speed"], 0.2, 20)
    gain = volume * 0.12 * math.sqrt(pressing * pace)
    return _noise("scrape", 0.6 + 0.5 * pace, gain, gain)
