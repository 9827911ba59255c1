"""The game's side of sound: a frame only leaves its channels for a thread, which does the rest."""

import atexit
import contextlib
import os
import threading
import time
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import pygame

from racer.config.car import Car
from racer.config.settings import Audio
from racer.game.sound.feed import BUFFER, Feed
from racer.game.sound.impacts import Impacts
from racer.game.sound.mixing import Crowd, Mixer
from racer.game.sound.opponents import Others, opponents_voices
from racer.game.sound.voices import voices
from racer.game.sound.waves import RATE, waves_of
from racer.render.scene import Channels

_STALE = 0.25  # s without a frame, after which the game has stalled and should not drone on


class _Frame(NamedTuple):
    channels: Channels
    car: Car
    audio: Audio
    time: float  # s, by the clock
    others: Others


@contextlib.contextmanager
def _no_chatter() -> Iterator[None]:
    """Drop the many lines that ALSA writes to standard error when it finds no card."""
    with contextlib.ExitStack() as undo:
        with contextlib.suppress(OSError):  # a program without a console has no standard error
            undo.callback(os.close, usual := os.dup(2))
            undo.callback(os.dup2, usual, 2)
            undo.callback(os.close, nowhere := os.open(os.devnull, os.O_WRONLY))
            os.dup2(nowhere, 2)
        yield


class Sound:
    """Call `update` once a frame. Without a sound card it does nothing, and `missing` says so."""

    def __init__(self) -> None:
        self.missing: str | None = None
        self._frame: _Frame | None = None
        self._impacts = Impacts()
        self._hits: deque[tuple[str, float]] = deque(maxlen=4)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._play, name="sound", daemon=True)
        try:
            with _no_chatter():
                pygame.mixer.init(RATE, -16, 2, BUFFER, allowedchanges=0)
        except pygame.error as error:
            self.missing = f"No sound card was found, so the game is silent ({error})"
            return
        self._thread.start()
        atexit.register(self.close)  # before pygame's own exit takes the mixer from the thread

    def update(
        self, channels: Channels | None, car: Car, audio: Audio, others: Others = ()
    ) -> None:
        """Sound as these channels do, or fall silent if there are none. They must not change."""
        if channels is None or self.missing or not audio.volume:
            self._frame = None
            return
        self._frame = _Frame(channels, car, audio, time.perf_counter(), others)
        self._hits += self._impacts.listen(channels, car.body.mass)

    def close(self) -> None:
        """Let what is queued play out, which ends in silence, and give the card back."""
        if self._thread.is_alive():
            self._closing.set()
            self._thread.join()
            atexit.unregister(self.close)
            pygame.mixer.quit()

    def _play(self) -> None:
        feed, mixer, crowd = Feed(), None, Crowd()
        while not self._closing.wait(BUFFER / RATE):
            if not (count := feed.room()):
                continue
            frame = self._frame
            if frame and time.perf_counter() - frame.time < _STALE:
                waves = waves_of(frame.car)
                mixer = mixer or Mixer(waves)
                if mixer.waves is waves:
                    while self._hits:
                        hit, loudness = self._hits.popleft()
                        mixer.strike(hit, frame.audio.impacts * loudness)
                    heard = voices(frame.channels, frame.car, frame.audio)
                    others = opponents_voices(frame.channels, frame.others, frame.audio)
                    played = crowd.played(others, count)
                    feed.send(mixer.mix(heard, frame.audio.volume, count, played))
                    continue
            if mixer:  # fade out, for a pause or for another car
                feed.send(mixer.mix((), 0.0, count, crowd.played((), count)))
                mixer = None
        feed.drain()
