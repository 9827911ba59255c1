"""From voices to samples. Speeds and gains glide across each chunk, so that nothing clicks."""

import functools
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from racer.config.car import Car
from racer.game.sound.voices import Voice
from racer.game.sound.waves import LOOP, RATE, Samples, Waves, waves_of

Row = tuple[float, ...]
_HIT_GAIN = 0.9
_PER_SAMPLE = LOOP / RATE  # from loops a second to places for each sample


@functools.cache
def _glides(count: int) -> tuple[NDArray[np.float64], Samples]:
    """Return the terms of a place (1, n, n²/2count), and a ramp to 1."""
    n = np.arange(count, dtype=float)
    return np.array([n**0, n, n * n / (2 * count)]), (n / count).astype(np.float32)


class Mixer:
    def __init__(self, waves: Waves) -> None:
        self.waves = waves
        self._playing: dict[tuple[str, str], Voice] = {}  # as the last chunk left them
        self._clocks: dict[str, tuple[float, float]] = {}  # place in the loop; places a sample
        self._ringing = np.zeros(0, np.float32)  # what is left of the hits
        self._volume = 0.0

    def strike(self, hit: str, loudness: float) -> None:
        wave = _HIT_GAIN * loudness * self.waves.hits[hit]
        shorter, self._ringing = sorted((wave, self._ringing), key=len)
        self._ringing[: len(shorter)] += shorter

    def mix(
        self, voices: Iterable[Voice], volume: float, count: int, others: Iterable[Samples] = ()
    ) -> NDArray[np.int16]:
        """Return `count` stereo samples, which end on these voices at this volume.

        `others` are what other mixers have `played`.
        """
        ears, ramp = sum(others, self.played(voices, count)), _glides(count)[1]
        np.tanh(ears, out=ears)  # a pile-up saturates softly
        ears *= 32767 * self._volume + 32767 * (volume - self._volume) * ramp
        self._volume = volume
        samples = np.empty((count, 2), np.int16)
        samples[:, 0], samples[:, 1] = ears
        return samples

    def played(self, voices: Iterable[Voice], count: int) -> Samples:
        """Return the next samples for each ear, with no volume."""
        terms, ramp = _glides(count)
        places, starts, gains = self._glide_to(voices, count)
        read = (np.reshape(places, (-1, 3)) @ terms).astype(np.intp)
        read &= LOOP - 1
        read += np.array(starts, np.intp)[:, None]
        mixed = np.array(gains, np.float32).reshape(-1, 4).T @ self.waves.loops.take(read)
        ears = mixed[:2] + mixed[2:] * ramp
        if len(self._ringing):
            ears[:, : len(self._ringing)] += self._ringing[:count]
            self._ringing = self._ringing[count:]
        return ears

    def _glide_to(
        self, voices: Iterable[Voice], count: int
    ) -> tuple[Sequence[Row], Sequence[int], Sequence[Row]]:
        """Return each voice's terms of place, its loop's start, and its gains and their changes."""
        before, now = self._playing, {voice[:2]: voice for voice in voices}
        speeds = {voice.clock: voice.speed for voice in (*before.values(), *now.values())}
        paths = {}
        for clock, speed in speeds.items():
            place, stride = self._clocks.get(clock, (0.0, speed * _PER_SAMPLE))
            paths[clock] = place, stride, speed * _PER_SAMPLE - stride
        self._playing = now
        self._clocks = {
            clock: ((place + count * (stride + change / 2)) % LOOP, stride + change)
            for clock, (place, stride, change) in paths.items()
        }
        places, starts, gains = [], [], []
        for key in before | now:
            left, right = before[key][3:] if key in before else (0.0, 0.0)
            to_left, to_right = now[key][3:] if key in now else (0.0, 0.0)
            places.append(paths[key[1]])
            starts.append(self.waves.starts[key[0]])
            gains.append((left, right, to_left - left, to_right - right))
        return places, starts, gains


class Crowd:
    """Mixes other cars, with a mixer for each kind of engine."""

    def __init__(self) -> None:
        self._mixers: dict[int, Mixer] = {}

    def played(self, cars: Iterable[tuple[Car, list[Voice]]], count: int) -> list[Samples]:
        """One that is no longer heard fades out over this chunk."""
        heard: dict[int, list[Voice]] = {kind: [] for kind in self._mixers}
        for car, voices in cars:
            if (kind := id(waves := waves_of(car))) not in heard:
                self._mixers[kind], heard[kind] = Mixer(waves), []
            heard[kind] += voices
        played = [self._mixers[kind].played(voices, count) for kind, voices in heard.items()]
        self._mixers = {kind: self._mixers[kind] for kind, voices in heard.items() if voices}
        return played
