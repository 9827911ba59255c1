"""Keeping the sound card fed, one chunk ahead, with no click if a chunk is late."""

import time

import numpy as np
import pygame
from numpy.typing import NDArray

from racer.game.sound.waves import RATE

BUFFER = 512  # samples that the card takes at a time
SHORTEST_CHUNK, LONGEST_CHUNK = 3 * BUFFER, 12 * BUFFER
_EDGE = 192  # samples, over which a chunk fades where it has no neighbour
_FADE_IN = np.sin(np.linspace(0, np.pi / 2, _EDGE))[:, None] ** 2
_PATIENCE = 3.0  # s, after which a long wait is mostly forgotten


class Feed:
    def __init__(self) -> None:
        self._channel = pygame.mixer.Channel(0)
        self._idle = False  # at the last look
        self._last_look, self._longest_wait = 0.0, 0.0  # s
        self._ending: tuple[NDArray[np.int16], NDArray[np.int16]] | None = None

    def room(self) -> int:
        """Return the number of samples to send now, or 0.

        A chunk must outlast the wait between two looks, which a busy game makes longer. But the
        shorter it is, the sooner it is heard.
        """
        now = time.perf_counter()
        wait, self._last_look = now - self._last_look, now
        if wait < LONGEST_CHUNK / RATE:  # a longer one is a stall, which no chunk would bridge
            self._longest_wait = max(wait, self._longest_wait * (1 - wait / _PATIENCE))
        # pygame never starts a chunk that was queued just as the last one ended.
        was_idle, self._idle = self._idle, not self._channel.get_busy()
        if self._channel.get_queue() and not (was_idle and self._idle):
            return 0
        buffers = int(self._longest_wait * RATE / BUFFER) + 2
        return min(max(buffers * BUFFER, SHORTEST_CHUNK), LONGEST_CHUNK)

    def send(self, samples: NDArray[np.int16]) -> None:
        """A chunk ends in a fade, in case it is the last. The next one, if in time, undoes that."""
        chunk = pygame.mixer.Sound(buffer=samples.data)
        stored = np.asarray(chunk)  # the mixer's own memory
        stored[-_EDGE:] = stored[-_EDGE:] * _FADE_IN[::-1]
        if self._ending and self._channel.get_busy():
            faded, whole = self._ending
            faded[:] = whole
            self._channel.queue(chunk)
        else:
            stored[:_EDGE] = stored[:_EDGE] * _FADE_IN
            self._channel.play(chunk)
        self._ending, self._idle = (stored[-_EDGE:], samples[-_EDGE:]), False

    def drain(self) -> None:
        """Wait for what was sent to play out, but not on a card that has stopped."""
        deadline = time.perf_counter() + 3 * LONGEST_CHUNK / RATE
        while time.perf_counter() < deadline and (
            self._channel.get_queue() or self._channel.get_busy()
        ):
            time.sleep(BUFFER / RATE)
