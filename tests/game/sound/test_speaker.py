"""What SDL would send to a sound card, captured by its disk driver."""

import time

import numpy as np
import pygame
import pytest

import racer
from racer.config.settings import Audio
from racer.game.sound import Sound
from racer.game.sound.feed import LONGEST_CHUNK
from racer.game.sound.waves import RATE
from tests.game.sound.listening import AT_REST, only, pitch, sharpest_edge, squeal, strength


@pytest.fixture
def capture(tmp_path, monkeypatch):
    """Return a function that plays channels until the file holds enough, and returns that."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(path := tmp_path / "sound.raw"))
    pygame.mixer.quit()
    sound = Sound()

    def written():
        data = path.read_bytes()
        return np.frombuffer(data, np.int16, len(data) // 4 * 2).reshape(-1, 2) / 32768

    def play(channels, car, audio, seconds=0.35):
        """What was queued before is left out. A busy machine makes that up to three long chunks.

        A brief capture only lets time pass, so it need not wait as long.
        """
        stale = 3 * LONGEST_CHUNK if seconds > 0.05 else LONGEST_CHUNK
        start, deadline = len(written()), time.monotonic() + 60
        while time.monotonic() < deadline:
            sound.update(channels, car, audio)
            time.sleep(1 / 120)
            fresh = written()[start + stale :]
            heard = fresh[fresh.any(axis=1)] if channels else fresh
            if len(heard) >= seconds * RATE:
                return heard
        raise AssertionError("nothing was played")

    play.sound, play.written = sound, written
    yield play
    sound.close()


def test_engine_pitch_follows_the_revs_of_a_real_car(capture):
    sim, revs = racer.Simulation(track="flat"), []
    sim.reset(speed=15, gear=3)
    for _ in range(3):
        sim.step(racer.Controls(throttle=1, gear=3), 2000)
        revs.append(sim["rpm"])
        heard = capture(sim.channels(), sim.setup.car, Audio())
        assert pitch(heard) == pytest.approx(sim["rpm"] / 30, rel=0.02)
    assert revs[-1] > 1.3 * revs[0]


def test_tires_squeal_only_near_the_limit_of_a_real_car(capture):
    result = racer.run("skidpad")
    log, car = result.log, result.build.setup.car

    def at(share_of_limit):
        row = np.argmax(abs(log["ay"]) >= share_of_limit * abs(log["ay"]).max())
        return capture({name: float(log[name][row]) for name in log}, car, only("tires"))

    easy, brisk, limit = at(0.4), at(0.75), at(0.99)
    assert squeal(easy) < 3
    assert squeal(brisk) < 3
    assert squeal(limit) > 10
    assert strength(brisk, 200, 700) > 1.5 * strength(easy, 200, 700)  # scrub warns first


def test_a_pause_is_silent_and_no_start_stall_pause_or_end_clicks(capture):
    car = racer.Simulation(car="formula", track="flat").setup.car
    whining = AT_REST | {"rpm": 3100, "throttle_applied": 1}
    for _ in range(3):
        steady = capture(whining, car, only("engine"), 0.05)
        sum(range(10**7))  # one long call, which keeps every other thread waiting
    capture(whining, car, only("engine"), 0.05)
    time.sleep(0.5)  # no frames come
    assert not capture(None, car, only("engine"), 0.1).any()
    capture(whining, car, only("engine"), 0.05)
    capture(None, car, only("engine"), 0.05)
    assert not capture(None, car, only("engine"), 0.1).any()
    capture(whining, car, only("engine"), 0.05)
    capture.sound.close()
    everything = np.vstack([capture.written(), np.zeros((100, 2))])
    assert sharpest_edge(everything) < 0.02 * steady.std()


def test_another_car_brings_its_own_sound(capture):
    revving = AT_REST | {"rpm": 3000, "throttle_applied": 1}
    for name, hertz in (("roadster", 100), ("formula", 400), ("roadster", 100)):
        car = racer.Simulation(car=name, track="flat").setup.car
        capture(revving, car, only("engine"), 0.05)
        assert pitch(capture(revving, car, only("engine"))) == pytest.approx(hertz, rel=0.02)


def test_without_a_sound_card_it_says_so_and_goes_on(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none such")
    pygame.mixer.quit()
    sound = Sound()
    assert sound.missing.startswith("No sound card")
    sound.update(AT_REST, racer.Simulation(track="flat").setup.car, Audio())
    sound.close()
