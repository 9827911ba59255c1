"""Force feedback, down to the bytes that SDL gets. SDL has no virtual motor, so one is faked."""

import ctypes
import struct

import numpy as np
import pygame
import pytest

import racer
from racer.config.settings import ControlSettings
from racer.formats.library import CAR
from racer.game.input import sdl
from tests.game.modelled_wheel import ModelledWheel, feedback_for, hands_off
from tests.game.playing import bound_wheel, leave_menu, pick, play_for, tap

# SDL_HapticConstant: type, direction's type, length [ms] and level, in a union of 72 bytes.
EFFECT = struct.Struct("H2xB15xI6xh40x")
# SDL_HapticCondition: the same, and then its first coefficient.
CONDITION = struct.Struct("H2xB15xI18xh28x")


class FakeMotor:
    """Stands in for SDL's haptic functions, and passes all others on."""

    def __init__(self, real):
        self._real, self._level, self._running, self.open = real, 0, False, False
        self.damping = self.autocentre = self.gain = None

    def __getattr__(self, name):
        return getattr(self._real, name)

    @property
    def force(self):
        return self._running * self._level / 32767

    def SDL_HapticOpenFromJoystick(self, stick):
        self.open = bool(stick.value)
        return 1234

    def SDL_HapticNewEffect(self, haptic, effect):
        number = {1: 0, 256: 1}[EFFECT.unpack(bytes(effect._obj))[0]]  # constant, damper
        self.SDL_HapticUpdateEffect(haptic, number, effect)
        return number

    def SDL_HapticSetAutocenter(self, haptic, percent):
        self.autocentre = percent

    def SDL_HapticSetGain(self, haptic, percent):
        self.gain = percent

    def SDL_HapticUpdateEffect(self, haptic, number, effect):
        kind, direction, length, value = (EFFECT, CONDITION)[number].unpack(bytes(effect._obj))
        setattr(self, ("_level", "damping")[number], value)
        assert (haptic.value, kind, direction) == (1234, (1, 256)[number], 3)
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
    position = 0.0
    for _ in range(40):
        assert abs(motor.force) < 0.251
        wheel.move(0, position := position + 0.2 * wiring * motor.force)
        game.update(0.05)
    assert motor.force == 0 and "direction is found" in game.notices.shown[-1]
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
    assert pulls == pytest.approx([pulls[0]] * 3, rel=0.05)
    assert (motor.autocentre, motor.gain) == (0, 100) and motor.damping > 10_000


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


TOP_SPEEDS = {
    "roadster": 59,
    "hatch": 63,
    "formula": 36,
    "gt": 79,
    "formula_awd": 39,
    "rally": 52,
    "berlinetta": 63,
}


@pytest.mark.parametrize("frame_rate", [30, 60, 144])
@pytest.mark.parametrize("car", CAR.bundled())
def test_a_wheel_that_is_let_go_settles_even_with_no_damper_of_its_own(
    car, frame_rate, monkeypatch
):
    for speed in (8, 30, TOP_SPEEDS[car]):
        wheel = ModelledWheel()
        angles = np.abs(hands_off(wheel, feedback_for(wheel, monkeypatch), car, speed, frame_rate))
        assert angles.max() < 30 and np.ptp(angles[-frame_rate:]) < 0.5, speed
        assert angles[-1] < (1.5 if speed > 10 else 5.1)  # at a crawl, its friction may hold it


@pytest.mark.parametrize("wiring", [-1, 1])
@pytest.mark.parametrize("degrees", [-22, 0, 22])
def test_the_direction_is_found_though_sdl_withholds_where_the_wheel_began(
    degrees, wiring, monkeypatch
):
    wheel = ModelledWheel(damper=2, degrees=degrees, wiring=wiring, direction=0)
    feedback, start = feedback_for(wheel, monkeypatch), wheel.angle
    feedback.test(wheel, 0.3)
    for _ in range(600):
        feedback.rest(1 / 60)
        wheel.turn(1 / 60)
        if wheel.readings or abs(wheel.angle - start) > 0.02:
            wheel.report()
    assert not feedback.testing and wheel.profile.wheel.force_direction == wiring


def test_a_wheel_that_is_turned_one_way_throughout_gets_no_direction(monkeypatch):
    wheel, said = ModelledWheel(direction=0), []
    feedback = feedback_for(wheel, monkeypatch, said.append)
    wheel.report()
    feedback.test(wheel, 0.3)
    for _ in range(100):
        feedback.rest(1 / 60)
        wheel.angle += 0.2 * bool(wheel.level)
        wheel.report()
    assert wheel.profile.wheel.force_direction == 0 and "same way twice" in said[0]


@pytest.mark.parametrize("car", CAR.bundled())
def test_the_force_does_not_clip_in_the_bends_of_a_lap(car, monkeypatch):
    lap, wheel, settings = (
        racer.run("lap", car=car).log,
        ModelledWheel(degrees=0),
        ControlSettings(),
    )
    feedback, build, levels = feedback_for(wheel, monkeypatch), racer.Simulation(car=car).build, []
    for row in lap.rows:
        feedback.follow(wheel, dict(zip(lap, row, strict=True)), build, settings, 0.01)
        levels.append(abs(wheel.level) / settings.force_cap)
    in_bends = np.array(levels)[abs(lap["ay"]) > 4]
    assert np.mean(in_bends > 0.99) < 0.02 and np.median(in_bends) > 0.3
