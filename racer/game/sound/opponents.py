"""The nearest opponents' engines and tires, from where they are."""

import cmath
import math
from collections.abc import Iterator, Sequence

from racer.config.car import Car
from racer.config.settings import Audio
from racer.game.sound.voices import Voice, heard_outside
from racer.render.scene import Channels

Others = Sequence[tuple[Channels, Car]]
MOST_HEARD = 3
_SOUND_SPEED = 343.0  # m/s
_NEAR, _FURTHEST = 6.0, 150.0  # m at which a car is half as loud as your own, and is last heard
_PANNING = 0.8


def _place(car: Channels) -> complex:
    return complex(car["x"], car["y"])


def _velocity(car: Channels) -> complex:
    return complex(car["vx"], car["vy"]) * cmath.exp(1j * car["yaw"])


def opponents_voices(
    own: Channels, others: Others, audio: Audio
) -> Iterator[tuple[Car, list[Voice]]]:
    """Yield each one's voices. They fall off as 1/r, and have their Doppler shift."""
    distances = [abs(_place(now) - _place(own)) for now, _ in others]
    within = [n for n, distance in enumerate(distances) if 0 < distance < _FURTHEST]
    for n in sorted(within, key=distances.__getitem__)[:MOST_HEARD]:
        (now, car), distance = others[n], distances[n]
        way = (_place(now) - _place(own)) / distance
        toward, away = (min(max((_velocity(each) / way).real, -150), 150) for each in (own, now))
        shift = (_SOUND_SPEED + toward) / (_SOUND_SPEED + away)
        leftward = _PANNING * (way * cmath.exp(-1j * own["yaw"])).imag
        gain = _NEAR / (_NEAR + distance) * (1 - distance / _FURTHEST) / 2
        left, right = (gain * math.sqrt(1 + side * leftward) for side in (1, -1))
        yield car, [
            Voice(loop, f"{clock} {n}", shift * speed, left * (a + b), right * (a + b))
            for loop, clock, speed, a, b in heard_outside(now, car, audio)
        ]  # fmt: skip
