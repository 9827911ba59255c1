"""Force feedback, down to the bytes that SDL gets. SDL has no virtual motor, so one is faked."""

import ctypes
import struct

import pygame
import pytest

from racer.game.input import sdl
from tests.game.playing import bound_wheel, leave_menu, pick, play_for, sweep, tap

# SDL_HapticConstant: type, direction's type, length [ms] and level, in a union of 72 bytes.
EFFECT = struct.Struct("H2xB15xI6xh40x")


class FakeMotor:
    """Stands in for SDL's haptic functions, and passes all others on."""

    def __init__(self, real):
        self._real, self._level, self._running, self.open = real, 0, False, False

    def __getattr__(self, name):
        return getattr(self._real, name)

    @property
    def force(self):
        return self._running * self._level / 32767

    def SDL_HapticOpenFromJoystick(self, stick):
        self.open = bool(stick.value)
        return 1234

    def SDL_HapticNewEffect(self, haptic, effect):
        return self.SDL_HapticUpdateEffect(haptic, 0, effect)

    def SDL_HapticUpdateEffect(self, haptic, number, effect):
        kind, direction, length, self._level = EFFECT.unpack(bytes(effect._obj))
        assert (haptic.value, number, kind, direction) == (1234, 0, 1, 3)
        assert 0 < length <= 500  # it must end by itself
        return 0

    def SDL_HapticRunEffect(self, haptic, number, repeats):
        assert self.open and repeats == 1
        self._running = True

    def SDL_HapticStopEffect(self, haptic, number):
        self._running = False

    def SDL_HapticClose(self, haptic):
        self.open = False


@pytest.fixture
def motor(monkeypatch):
    fake = FakeMotor(sdl.library())
    monkeypatch.setattr(sdl, "library", lambda: fake)
    return fake


def proven_wheel(game, motor, wiring):
    """A positive force moves the axis toward `wiring`. Left is -1."""
    wheel = bound_wheel(game)
    pick(game, "Controls", "Force feedback", "Test the direction")
    assert 0 < motor.force < 0.251
    sweep(game, wheel, 0, wiring * 0.05)
    assert motor.force == 0
    leave_menu(game)
    return wheel


def bend(game, wheel, position=-0.1, seconds=1.5):
    game.sim.reset(speed=20)
    wheel.move(0, position)
    play_for(game, seconds)


@pytest.mark.parametrize("wiring", [-1, 1])
def test_a_bend_pulls_the_wheel_to_the_centre_however_the_motor_is_wired(start_game, motor, wiring):
    wheel = proven_wheel(start_game(), motor, wiring)
    game = start_game({"controls.force_feedback": True, "controls.force_cap": 0.6})
    pulls = []
    for position in (-0.03, -0.06, 0.06):
        bend(game, wheel, position)
        pulls.append(wiring * motor.force / game.sim["steering_torque"])
        assert 0.05 < -wiring * motor.force * position / abs(position) < 0.6
    assert pulls == pytest.approx([pulls[0]] * 3, rel=0.02)


def test_there_is_no_force_until_it_is_switched_on_and_tested(start_game, motor):
    game = start_game({"controls.force_feedback": True})
    wheel = bound_wheel(game)
    bend(game, wheel)
    assert not motor.open
    pick(game, "Controls", "Force feedback", "Test the direction")
    play_for(game, 1)
    assert "did not move" in game.notices.shown[-1]
    leave_menu(game)
    bend(game, wheel)
    assert motor.force == 0
    wheel.unplug()
    game = start_game()
    bend(game, proven_wheel(game, motor, 1))
    assert motor.force == 0


def test_the_force_fades_in_and_never_passes_its_cap(start_game, motor):
    game = start_game({"controls.force_feedback": True, "controls.force_gain": 3, "car": "formula"})
    wheel, forces = proven_wheel(game, motor, 1), []
    bend(game, wheel, -1, 0)  # far past this car's lock, which is a stop
    for _ in range(40):
        game.update(0.05)
        forces.append(motor.force)
    assert forces[0] < 0.04
    assert max(map(abs, forces)) == forces[-1] == pytest.approx(0.3, abs=1e-4)


@pytest.mark.parametrize("how", ["pause", "menu", "rewind", "focus", "unplug", "exit"])
def test_the_wheel_is_released(start_game, motor, how):
    game = start_game({"controls.force_feedback": True})
    bend(game, wheel := proven_wheel(game, motor, 1), seconds=1)
    assert motor.force > 0.1
    {
        "pause": lambda: tap(game, pygame.K_p),
        "menu": lambda: tap(game, pygame.K_ESCAPE),
        "rewind": lambda: pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_z)),
        "focus": lambda: pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST)),
        "unplug": wheel.unplug,
        "exit": game.player.close,
    }[how]()
    if how != "exit":
        game.update(0.05)
    assert (motor.force, motor.open) == (0, how not in ("unplug", "exit"))


def test_the_real_library_says_that_a_virtual_wheel_has_no_motor(start_game):
    game = start_game()
    bound_wheel(game)
    pick(game, "Controls", "Force feedback", "Test the direction")
    assert "has no force feedback" in game.notices.shown[-1]
    for name in dir(FakeMotor):
        assert not name.startswith("SDL_") or isinstance(
            getattr(sdl.library(), name), ctypes._CFuncPtr
        )
