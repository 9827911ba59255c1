"""Hard cases 9 and 11, through SDL's virtual devices."""

import pygame
import pytest

from tests.game.playing import VirtualDevice, hold, play_for

STEER, THROTTLE, BRAKE = range(3)
RIGHT_TRIGGER, LEFT_TRIGGER = 5, 4


def pedals(game):
    """Return the throttle and brake that the devices ask for."""
    play_for(game, 0.1)
    inputs, _ = game.pads.read()
    return inputs.throttle, inputs.brake


@pytest.mark.parametrize("rest", [-1, 1])
def test_pedals_give_nothing_before_a_real_reading(start_game, rest):
    game, wheel = start_game(), VirtualDevice()
    play_for(game, 1)
    assert len(game.pads) == 1
    assert (game.sim["throttle"], game.sim["brake"]) == (0, 0)
    wheel.move(THROTTLE, rest)
    assert pedals(game) == (0, 0)
    wheel.move(THROTTLE, 0)
    assert pedals(game) == (pytest.approx(0.5, abs=0.04), 0)  # the brake has still not reported
    wheel.move(THROTTLE, -rest)
    assert pedals(game) == (pytest.approx(1, abs=1e-3), 0)


@pytest.mark.parametrize("rest", [-1, 1])
@pytest.mark.parametrize("held", [THROTTLE, BRAKE])
def test_a_pedal_that_is_held_at_the_start_waits_for_its_release(start_game, rest, held):
    game, wheel = start_game(), VirtualDevice()
    wheel.move(THROTTLE, rest), wheel.move(BRAKE, rest), wheel.move(held, -rest)
    play_for(game, 2)
    assert pedals(game) == (0, 0)
    wheel.move(held, rest)
    assert pedals(game) == (0, 0)
    wheel.move(held, -rest)
    assert pedals(game)[held - 1] > 0.99


def test_a_stated_rest_position_covers_both_pedals_being_held(start_game):
    game, wheel = start_game({"controls.pedal_rest": 1}), VirtualDevice()
    for position in (-1, 1):
        wheel.move(THROTTLE, position), wheel.move(BRAKE, position)
        assert pedals(game) == (0, 0)


@pytest.mark.parametrize("axes", [2, 4])
def test_a_stick_accelerates_forward_and_brakes_back(start_game, axes):
    game, stick = start_game(), VirtualDevice(axes)
    stick.move(THROTTLE, 0.01)
    play_for(game, 0.5)
    stick.move(THROTTLE, -1)
    assert pedals(game) == (pytest.approx(1, abs=1e-3), 0)
    stick.move(THROTTLE, 1)
    assert pedals(game) == (0, pytest.approx(1, abs=1e-3))


def test_a_gamepad_drives_and_its_buttons_act(start_game):
    game, pad = start_game(), VirtualDevice(gamepad=True)
    assert pedals(game) == (0, 0)
    pad.move(RIGHT_TRIGGER, -1), pad.move(LEFT_TRIGGER, -1)
    assert pedals(game) == (0, 0)
    pad.move(RIGHT_TRIGGER, 1), pad.move(STEER, -0.7)
    play_for(game, 3)
    assert game.sim["speed"] > 5
    assert game.sim["yaw"] > 0.3
    pad.press(pygame.CONTROLLER_BUTTON_START)
    play_for(game, 0.1)
    assert game.paused


@pytest.mark.parametrize(("direct", "least", "most"), [(True, 0.49, 0.5), (False, 0.01, 0.1)])
def test_only_a_declared_wheel_bypasses_the_steering_aid(start_game, direct, least, most):
    game, wheel = start_game({"controls.direct_steering": direct}), VirtualDevice()
    game.sim.reset(speed=30)
    wheel.move(STEER, -0.5)
    play_for(game, 0.05)
    assert least < game.sim["steer"] < most


def test_unplugging_at_full_throttle_releases_it_and_the_device_can_return(start_game):
    game = start_game()
    VirtualDevice(axes=0)
    for _ in range(2):
        wheel = VirtualDevice()
        wheel.move(THROTTLE, 1), wheel.move(BRAKE, 1)
        play_for(game, 0.1)
        wheel.move(THROTTLE, -1), wheel.move(STEER, 1)
        play_for(game, 0.5)
        assert game.sim["throttle"] > 0.99
        wheel.unplug()
        play_for(game, 0.05)
        assert [game.sim[name] for name in ("throttle", "brake", "steer")] == [0, 0, 0]
        assert "unplugged" in game.notices.shown[-1]


def test_losing_the_focus_releases_keys_and_pads(start_game):
    game, stick = start_game(), VirtualDevice(axes=2)
    hold(pygame.K_LEFT)
    stick.move(THROTTLE, -1)
    play_for(game, 0.5)
    assert min(game.sim["steer"], game.sim["throttle"]) > 0.5
    pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST))
    play_for(game, 0.3)
    assert (game.sim["steer"], game.sim["throttle"]) == (0, 0)
    assert "focus" in game.notices.shown[-1]
    pygame.event.post(pygame.Event(pygame.WINDOWFOCUSGAINED))
    play_for(game, 0.3)
    assert game.sim["steer"] == 0
    assert game.sim["throttle"] > 0.99
