"""The loops and one-off sounds that everything is mixed from. Each is made from its spectrum.

Loops are read without interpolation, so they hold several samples for each one that is played.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.config.car import Car

Samples = NDArray[np.float32]
Spectrum = NDArray[np.float64]

RATE = 48_000  # samples a second
LOOP = 2**17  # samples; a power of two, so that a mask wraps the place
NOISE_SECONDS = LOOP / RATE  # that a loop of noise lasts at a pitch of 1
SQUEAL_SECONDS = 1.0
SQUEAL_PITCH = 1000.0  # Hz
ENGINE_TURNS, MOTOR_TURNS = 32, 8  # of the crankshaft and of the rotor, in one loop
ENGINE_BANDS = (750.0, 1500.0, 3000.0, 6000.0, 12_000.0, 24_000.0)  # rpm, each with its own loops
MOTOR_ORDERS = {4: 0.5, 8: 1.0, 16: 0.3, 21: 0.4, 24: 0.12}  # per turn: poles, slots, a gear's mesh
KERB_RIDGES = 64  # in one loop

_BINS = np.arange(LOOP // 2 + 1, dtype=float)  # cycles in one loop


class Waves(NamedTuple):
    loops: Samples  # all of them end to end, each with a root mean square of 1
    starts: dict[str, int]  # of each in `loops`
    hits: dict[str, Samples]  # each peaks at 1, and starts and ends in silence


def _band(hertz: Spectrum, low: float, high: float) -> Spectrum:
    """Return a gain that falls by 12 dB an octave on both sides."""
    return hertz**2 / (hertz**2 + low**2) / (1 + (hertz / high) ** 2)


def _peak(hertz: Spectrum, middle: float, width: float) -> Spectrum:
    return 1 / (1 + ((hertz - middle) / width) ** 2)


def _loop(spectrum: NDArray[np.complex128] | Spectrum) -> Samples:
    samples = np.fft.irfft(spectrum.astype(np.complex64))
    return samples / samples.std()


def _engine(cylinders: int, random: np.random.Generator, hiss: Spectrum) -> dict[str, Samples]:
    """A pulse for each firing, through an exhaust whose resonances stay put as the revs rise."""
    firings = ENGINE_TURNS // 2 * cylinders
    # No two cylinders are alike, which gives the half orders; nor two cycles, which gives the rasp.
    unlike = 1 + 0.25 * np.cos(2.4 * (np.arange(firings) % cylinders) ** 2)
    places = np.arange(firings) * LOOP // firings
    gusts = np.exp(-4 * (np.arange(LOOP) * firings / LOOP % 1)) * hiss
    loops = {}
    for load, unsteady, brightest, rush in (
        ("coasting", 0.16, 450, 0.002),
        ("pulling", 0.07, 1100, 0.004),
    ):
        pulses = rush * cylinders**0.5 / 2 * gusts
        pulses[places] += unlike * random.normal(1, unsteady, firings)
        spectrum = np.fft.rfft(pulses)
        for band, rpm in enumerate(ENGINE_BANDS):
            hertz = _BINS * rpm / 60 / ENGINE_TURNS
            pipes = 0.5 + 1.6 * _peak(hertz, 130, 110) + 0.6 * _peak(hertz, 480, 130)
            gain = (pipes + 0.5 * _peak(hertz, 1500, 400)) * _band(hertz, 45, brightest)
            # A band is played at up to twice its speed, which must stay under half of RATE.
            loops[f"{load} {band}"] = _loop(spectrum * gain * (hertz < RATE / 4))
    return loops


def _motor() -> Samples:
    spectrum = np.zeros(len(_BINS), complex)
    for order, size in MOTOR_ORDERS.items():
        spectrum[order * MOTOR_TURNS] = size * np.exp(1j * order**2)
    return _loop(spectrum)


def _squeal(noise: Callable[[Spectrum], Samples]) -> Samples:
    """Tread blocks stick and slip: a tone with overtones, which wavers in pitch and in strength."""
    hertz = _BINS / SQUEAL_SECONDS
    turned = 2 * np.pi * SQUEAL_PITCH * SQUEAL_SECONDS * np.arange(LOOP) / LOOP
    phase = turned + 0.8 * noise(_band(hertz, 6, 30))
    tone = np.sin(phase) + 0.35 * np.sin(2 * phase) + 0.12 * np.sin(3 * phase)
    squeal = (tone * (1 + 0.25 * noise(_band(hertz, 8, 50)))).astype(np.float32)
    return squeal / squeal.std()


def _hit(body: Samples, fading: float) -> Samples:
    """Return the start of a noise, struck within 2 ms and dying away by e in `fading` [s]."""
    t = np.arange(round(6 * fading * RATE)) / RATE
    struck = body[: len(t)] * np.minimum(t / 0.002, 1) * (np.exp(-t / fading) - np.exp(-6))
    return (struck / abs(struck).max()).astype(np.float32)


def waves_of(car: Car) -> Waves:
    """Return the same object for cars that sound alike. Making one takes about 0.1 s."""
    return _make_waves(car.engine.cylinders if car.engine and not car.is_electric else 0)


@functools.lru_cache(maxsize=8)
def _make_waves(cylinders: int) -> Waves:
    random, hertz = np.random.default_rng(1), _BINS / NOISE_SECONDS

    def noise(gain: Spectrum) -> Samples:
        return _loop(gain * random.standard_normal(2 * len(_BINS)).view(complex))

    def strikes(sizes: Spectrum, gain: Spectrum) -> Samples:
        return _loop(np.fft.rfft(sizes) * gain)

    hiss = random.standard_normal(LOOP)
    stones = hiss * (random.random(LOOP) < 0.012)
    ridges = random.normal(1, 0.15, LOOP) * (np.arange(LOOP) % (LOOP // KERB_RIDGES) == 0)
    panels = sum(_peak(hertz, pitch, 25) for pitch in (310, 740, 1230, 1910, 2870))
    loops = _engine(cylinders, random, hiss) if cylinders else {"motor": _motor()}
    loops |= {
        "squeal": _squeal(noise),
        "scrub": noise(_band(hertz, 220, 520)),
        "wind": noise(_band(hertz, 90, 400) + 0.05 * _band(hertz, 800, 3000)),
        "asphalt": noise(_band(hertz, 50, 140)),
        "kerb": strikes(ridges, _band(_BINS / KERB_RIDGES, 0.7, 5)),
        "grass": noise(_band(hertz, 35, 90) + 0.035 * _band(hertz, 1200, 3500)),
        "gravel": strikes(stones, _band(hertz, 500, 2500) + 2 * _band(hertz, 60, 200)),
        "scrape": strikes(stones, _band(hertz, 300, 3500) + 2 * panels),
    }
    hits = {
        "thud": _hit(noise(_band(hertz, 45, 130)), 0.06),
        "crash": _hit(
            noise(4 * _band(hertz, 45, 150) + 0.3 * _band(hertz, 300, 3000) + panels), 0.13
        ),
        "cone": _hit(noise(_peak(hertz, 260, 40) + 0.4 * _peak(hertz, 690, 90)), 0.025),
    }
    starts = {name: place * LOOP for place, name in enumerate(loops)}
    return Waves(np.concatenate([*loops.values()]), starts, hits)
