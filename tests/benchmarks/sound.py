"""What sound costs a frame. Run: python -m tests.benchmarks.sound

The computer drives at 60 frames a second by the clock, in the plan view, with SDL's dummy drivers.
Sound is on and off in turns of a second, so that both meet the same load on the machine.
"""

import os
import time

import numpy as np
import pygame

from racer.config.settings import Audio
from racer.game.sound import Sound
from tests.game.apart import game_apart

SECONDS = 60


def main():
    os.environ["SDL_AUDIODRIVER"] = os.environ["SDL_VIDEODRIVER"] = "dummy"
    start = time.perf_counter()
    sound = Sound()
    print(f"Starting takes {1000 * (time.perf_counter() - start):.1f} ms")
    with game_apart({"graphics.view": "plan", "audio.volume": 0}) as game:
        take_turns(game, sound)
    sound.close()


def take_turns(game, sound):
    limiter = pygame.Clock()
    frames, others, calls = {False: [], True: []}, {False: 0.0, True: 0.0}, []
    for second in range(SECONDS):
        on = bool(second % 2)
        audio, before = Audio(volume=0.7 * on), time.process_time() - time.thread_time()
        for _ in range(60):
            start = time.perf_counter()
            game.frame(1 / 60)
            channels, drawn = game.stepper.now, time.perf_counter()
            sound.update(channels, game.sim.setup.car, audio)
            frames[on].append(1000 * (time.perf_counter() - start))
            calls += [1000 * (time.perf_counter() - drawn)] * on
            limiter.tick(60)
        others[on] += time.process_time() - time.thread_time() - before
    print(f"The call takes {np.mean(calls):.3f} ms, and {np.percentile(calls, 99):.3f} at the 99th")
    print("A whole frame [ms]: median, mean, 99th percentile")
    for on, times in frames.items():
        figures = np.median(times), np.mean(times), np.percentile(times, 99)
        print(f"  sound {'on ' if on else 'off'}", *(f"{figure:5.2f}" for figure in figures))
    print(f"Its threads use {200 * (others[True] - others[False]) / SECONDS:.1f} % of a core")


if __name__ == "__main__":
    main()
