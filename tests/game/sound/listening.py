"""Making sound from channels, and measuring it."""

import numpy as np
from scipy import signal

from racer.config.settings import Audio
from racer.game.sound.mixing import Mixer
from racer.game.sound.voices import voices
from racer.game.sound.waves import RATE, waves_of
from racer.physics.channels import CHANNEL_NAMES

CHUNK = 1536
AT_REST = dict.fromkeys(CHANNEL_NAMES, 0.0)


def only(part):
    return Audio(**{"volume": 1, "engine": 0, "tires": 0, "wind": 0, "impacts": 0, part: 1})


def rows_of(log, rate):
    """Return a log's channels at `rate` [Hz], as a replay would show them."""
    rows = log.rows[log["t"].searchsorted(np.arange(log["t"][0], log["t"][-1], 1 / rate))]
    return [dict(zip(CHANNEL_NAMES, row, strict=True)) for row in rows.tolist()]


def mixed(moments, car, audio):
    """Return stereo samples from -1 to 1, a chunk for each moment's channels."""
    mixer = Mixer(waves_of(car))
    chunks = [mixer.mix(voices(AT_REST | now, car, audio), audio.volume, CHUNK) for now in moments]
    return np.vstack(chunks) / 32768


def held(channels, car, audio):
    """Return a second of steady sound."""
    return mixed([channels] * 33, car, audio)[CHUNK:]


def spectrum(samples, length=8192):
    return signal.welch(samples.mean(axis=1), RATE, nperseg=length, nfft=2**16)


def pitch(samples, below=RATE):
    hertz, power = spectrum(samples)
    return hertz[power[hertz < below].argmax()]


def strength(samples, low, high):
    """Return the root mean square between two frequencies [Hz]."""
    hertz, power = spectrum(samples, min(len(samples), 4096))
    return np.sqrt(power[(hertz > low) & (hertz < high)].sum() * hertz[1])


def squeal(samples):
    """Return how far the loudest note from 700 to 1150 Hz stands over the noise around it [dB]."""
    hertz, power = spectrum(samples, 1024)
    note = power[(hertz > 700) & (hertz < 1150)].max()
    return 10 * np.log10(note / np.interp(550, hertz, power))


def sharpest_edge(samples):
    """Return the largest sample above 9 kHz. A click is a step, which reaches every frequency."""
    high_pass = signal.butter(6, 9000, "highpass", fs=RATE, output="sos")
    return abs(signal.sosfilt(high_pass, samples, axis=0)).max()
