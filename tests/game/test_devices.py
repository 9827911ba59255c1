"""Hard cases 9, 10 and 11, and all else that a pad or a wheel does, on SDL's virtual devices."""

import math

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from racer.game.input.bindings import Binding
from tests.game.playing import (
    VirtualDevice,
    bind,
    bound_wheel,
    click,
    go_to,
    hold,
    leave_menu,
    pick,
    play_for,
    sweep,
    tap,
)

STEER, THROTTLE, BRAKE, CLUTCH = range(4)
RIGHT_TRIGGER, LEFT_TRIGGER = 5, 4


def pedals(game):
    play_for(game, 0.05)
    return game.sim["throttle"], game.sim["brake"]


@pytest.fixture
def game(start_game):
    return start_game({"aids.auto_shift": False})  # so that the brake never reverses


def plugged(game, **kind):
    device = VirtualDevice(**kind)
    game.update(0)
    return device


@pytest.mark.parametrize("rest", [-1, 1])
def test_pedals_give_nothing_before_a_real_reading(game, rest):
    bound_wheel(game, rest).unplug()
    wheel = plugged(game)
    play_for(game, 0.5)
    assert pedals(game) == (0, 0)
    sweep(game, wheel, THROTTLE, rest)
    assert pedals(game) == (0, 0)
    wheel.move(THROTTLE, 0)
    assert pedals(game) == (pytest.approx(0.5, abs=0.01), 0)  # the brake has still not reported
    wheel.move(THROTTLE, -rest)
    assert pedals(game) == (1, 0)


@pytest.mark.parametrize("rest", [-1, 1])
def test_pedals_that_are_held_at_the_start_wait_for_their_release(start_game, rest):
    wheel = bound_wheel(start_game(), rest)
    wheel.move(THROTTLE, -rest), wheel.move(BRAKE, -rest)
    pygame.event.clear()
    game = start_game({"aids.auto_shift": False})
    assert pedals(game) == (0, 0)
    sweep(game, wheel, BRAKE, rest, -rest)
    assert pedals(game) == (0, 1)


def test_a_device_that_is_not_bound_does_nothing_and_says_where_to_bind_it(game):
    box = plugged(game, name="Pedals")
    for axis in range(4):
        sweep(game, box, axis, -1, 1, -1)
    assert (*pedals(game), game.sim["steer"]) == (0, 0, 0)
    assert "Bind it" in game.notices.shown[-1]


@pytest.mark.parametrize(
    ("released", "floored"), [(1, -1), (-1, 1), (0, 1), (0, -1), (-1, 0), (0.83, 0.21)]
)
@pytest.mark.parametrize("held_at_first", [False, True])
def test_released_is_0_and_floored_is_1_on_any_axis_and_after_a_restart(
    start_game, released, floored, held_at_first
):
    game = start_game()
    box = plugged(game, name="Pedals")
    pick(game, "Controls", "Pedals", "Throttle")
    sweep(game, box, 0, 1, 0.98, 1)  # another pedal reports for the first time, and jitters
    sweep(game, box, 3, 0.1, -0.15, 0.02)  # a third is nudged
    middle = (released + floored) / 2 + 0.001
    sweep(game, box, 2, *[released, middle][: 2 * (not held_at_first)], floored or 1e-3)
    sweep(game, box, 2, middle, released)
    tap(game, pygame.K_RETURN)
    leave_menu(game)
    for restart in (False, True):
        game = start_game() if restart else game
        for position, expected in ((released, 0), (middle, 0.5), (floored, 1), (released, 0)):
            box.move(2, position)
            assert pedals(game)[0] == pytest.approx(expected, abs=0.01 * (expected == 0.5))


def test_two_pedals_share_one_axis(game):
    stick = plugged(game, axes=2)
    bind(game, stick, "Throttle", 1, -0.5, -1, 0.15, 0.004)
    bind(game, stick, "Brake", 1, 0.5, 1, 0.004)
    for position, expected in ((-1, (1, 0)), (0, (0, 0)), (1, (0, 1))):
        stick.move(1, position)
        assert pedals(game) == expected


def test_binding_waits_until_the_pedal_is_let_go_and_takes_an_axis_from_its_old_job(game):
    wheel = bound_wheel(game)
    pick(game, "Controls", "Wheel", "Clutch")
    sweep(game, wheel, BRAKE, -1, 0.4)
    tap(game, pygame.K_RETURN)
    assert "Let go" in game.menu.focused.help
    sweep(game, wheel, BRAKE, 1)
    click(game, wheel, 7)
    leave_menu(game)
    wheel.move(BRAKE, -1)
    assert (pedals(game), game.sim["clutch"]) == ((0, 0), 1)


@pytest.mark.parametrize("left", [-1, 1])
def test_the_guide_binds_a_wheel_and_pedals_that_are_two_devices(start_game, left):
    game = start_game()
    wheel, box = plugged(game, axes=1), plugged(game, axes=3, name="Pedals")
    pick(game, "Controls", "Set up a wheel and pedals")
    sweep(game, wheel, 0, -0.1 * left, left)
    click(game, wheel, 0)
    assert "both ends" in game.menu.focused.help
    sweep(game, wheel, 0, -left, 0.03)
    click(game, wheel, 0)
    for axis in (2, 0):
        sweep(game, box, axis, -1, 1, -1)
        click(game, wheel, 0)
    tap(game, pygame.K_RETURN)  # there is no clutch
    for button in (4, 5, 9):
        click(game, wheel, button)
    assert game.menu.page.title == "Controls"

    game = start_game({"aids.auto_shift": False})
    sweep(game, box, 2, 1), sweep(game, wheel, 0, 0.2 * left)
    click(game, wheel, 4)
    assert (pedals(game), game.sim["gear_engaged"]) == ((1, 0), 2)
    steering = game.sim.setup.car.steering
    turned = game.sim["steer"] * steering.lock_deg * steering.ratio
    assert turned == pytest.approx(0.2 * 450, abs=1)
    click(game, wheel, 9)
    assert game.menu


@pytest.mark.parametrize(("rotation", "share"), [(270, 1), (900, 1), (1440, 542.5 / 720)])
def test_any_wheel_reaches_full_lock_at_any_speed(game, rotation, share):
    wheel = bound_wheel(game)
    game.player.devices.wheel.profile.set_wheel(rotation_deg=rotation)
    game.sim.reset(speed=30)
    for position, least, most in ((0.97 * share, 0.9, 0.99), (share, 0.999, 1)):
        wheel.move(STEER, position)
        play_for(game, 0.05)
        assert least < -game.sim["steer"] <= most


def test_inversion_dead_zone_and_curve_are_set_in_the_menu_and_remembered(start_game):
    wheel = bound_wheel(game := start_game())
    pick(game, "Controls", "Wheel", "Throttle", "Inverted")
    for row, presses in (("Dead zone", 7), ("Full at", 2), ("Curve", 20)):
        go_to(game, row)
        for _ in range(presses):
            tap(game, pygame.K_RIGHT)
    game = start_game()
    sweep(game, wheel, THROTTLE, -1, 0.1)
    assert pedals(game)[0] == pytest.approx(((0.55 - 0.1) / 0.9) ** 2, abs=1e-3)


@given(
    st.floats(-0.5, 0.5), st.booleans(), st.floats(0, 0.45), st.floats(0.5, 1), st.floats(0.3, 3),
    st.floats(-1, 1), st.floats(-1, 1),
)  # fmt: skip
def test_steering_is_monotonic_and_centred_and_reaches_both_ends(rest, inverted, a, b, c, x, y):
    binding, sign = Binding("Axis 0", rest, -0.9, 0.7, inverted, a, b, c), 1 if inverted else -1
    low, high, *marks = (
        sign * binding.shaped(binding.travel(at)) for at in (*sorted((x, y)), -0.9, rest, 0.7)
    )
    assert -1 <= low <= high <= 1
    assert marks == [-1, 0, 1]


def test_a_gamepad_drives_at_once_through_the_steering_aid(start_game):
    game = start_game()
    pad = plugged(game, gamepad=True)
    assert pedals(game) == (0, 0)
    pad.move(RIGHT_TRIGGER, -1), pad.move(LEFT_TRIGGER, -1)
    assert pedals(game) == (0, 0)
    pad.move(RIGHT_TRIGGER, 1), pad.move(STEER, -0.7)
    play_for(game, 3)
    assert game.sim["speed"] > 5
    assert game.sim["yaw"] > 0.3
    game.sim.reset(speed=30)
    play_for(game, 0.05)
    assert 0.01 < game.sim["steer"] < 0.1


def test_a_gamepad_button_is_moved_to_another_job_and_back(start_game):
    game = start_game()
    pad = plugged(game, gamepad=True)
    pick(game, "Controls", "Pad", "Pause")
    click(game, pad, pygame.CONTROLLER_BUTTON_BACK)
    game = start_game()
    play_for(game, 0.1)
    click(game, pad, pygame.CONTROLLER_BUTTON_BACK)
    assert (game.paused, game.sim.steps) == (True, 100)
    pick(game, "Controls", "Pad", "Reset this device")
    game = start_game()
    play_for(game, 0.1)
    click(game, pad, pygame.CONTROLLER_BUTTON_BACK)
    assert (game.paused, game.sim.steps) == (False, 0)


@pytest.fixture
def shifter(game):
    """Return an H-shifter, with gears 1 and 2 on those buttons and reverse on 0."""
    shifter = plugged(game, axes=0, name="Shifter")
    pick(game, "Controls", "Shifter")
    for button, label in enumerate(("Reverse", "Gear 1", "Gear 2")):
        pick(game, label)
        click(game, shifter, button)
    leave_menu(game)
    return shifter


def test_an_h_shifter_holds_its_gear_until_a_paddle_takes_over(game, shifter):
    def gear():
        play_for(game, 0.05)
        return game.sim["gear_engaged"]

    assert gear() == 0
    shifter.press(2)
    assert gear() == 2
    tap(game, pygame.K_BACKSPACE)
    assert gear() == 2
    tap(game, pygame.K_e)
    assert gear() == 3
    shifter.press(2, down=False), shifter.press(0)
    assert gear() == -1
    game.sim.reset(speed=10)
    assert gear() == 0


def test_without_the_automatic_clutch_a_gear_needs_the_pedal(game, shifter):
    wheel = bound_wheel(game)
    bind(game, wheel, "Clutch", CLUTCH, 1, -1, 1)
    tap(game, pygame.K_4)
    play_for(game, 0.1)
    shifter.press(1)
    play_for(game, 0.5)
    assert game.sim["gear_engaged"] == 0
    assert "press the clutch" in game.notices.shown[-1]
    wheel.move(CLUTCH, -1), wheel.move(THROTTLE, 0)
    play_for(game, 0.5)
    assert (game.sim["gear_engaged"], game.sim["speed"] < 0.01) == (1, True)
    wheel.move(CLUTCH, 1)
    play_for(game, 1.5)
    assert game.sim["speed"] > 2


def test_on_a_wheel_the_brake_stays_a_brake_and_a_shift_down_reverses(start_game):
    wheel = bound_wheel(game := start_game())
    for position in (-1, 1, -1, 1):
        wheel.move(BRAKE, position)
        play_for(game, 0.3)
    assert game.sim["distance"] < 0.5 and game.sim["vx"] > -0.01
    tap(game, pygame.K_q)
    wheel.move(THROTTLE, -1)
    play_for(game, 2)
    assert game.sim["vx"] < -2


def test_unplugging_at_full_throttle_releases_it_and_the_bindings_come_back(game):
    wheel = bound_wheel(game)
    pick(game, "Controls", "Wheel", "Handbrake")
    click(game, wheel, 6)
    leave_menu(game)
    for _ in range(2):
        sweep(game, wheel, THROTTLE, 1, -1)
        wheel.move(STEER, 1), wheel.press(6)
        assert (pedals(game), round(game.sim["steer"], 3), game.sim["handbrake"]) == ((1, 0), -1, 1)
        wheel.unplug()
        assert (pedals(game), game.sim["steer"], game.sim["handbrake"]) == ((0, 0), 0, 0)
        assert "unplugged" in game.notices.shown[-1]
        plugged(game, axes=0, name="Button box")  # so that the wheel returns under a new index
        wheel = plugged(game)


def test_a_device_may_be_unplugged_on_any_of_its_pages(game):
    for pages in ((), ("Throttle",), ("Throttle", "Bind and calibrate")):
        wheel = bound_wheel(game)
        pick(game, "Controls", "Wheel", *pages)
        sweep(game, wheel, THROTTLE, -1, 1)
        wheel.unplug()
        game.frame(0.05)
        tap(game, pygame.K_RETURN)
        leave_menu(game)
        assert pedals(game) == (0, 0)


def test_two_devices_of_one_kind_have_their_own_bindings(game):
    first, second = plugged(game), plugged(game)
    pick(game, "Controls", "Set up a wheel and pedals", "Skip")
    sweep(game, second, 0, 1, -1, 1)
    tap(game, pygame.K_RETURN)
    leave_menu(game)
    sweep(game, first, 0, 1, -1)
    assert pedals(game) == (0, 0)
    sweep(game, second, 0, -1)
    assert pedals(game) == (1, 0)


def test_losing_the_focus_releases_keys_and_pedals(game):
    wheel = bound_wheel(game)
    hold(pygame.K_LEFT)
    wheel.move(THROTTLE, -1)
    play_for(game, 0.5)
    assert min(game.sim["steer"], game.sim["throttle"]) > 0.5
    pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST))
    play_for(game, 0.3)
    assert (game.sim["steer"], game.sim["throttle"]) == (0, 0)
    assert "focus" in game.notices.shown[-1]
    pygame.event.post(pygame.Event(pygame.WINDOWFOCUSGAINED))
    play_for(game, 0.3)
    assert (game.sim["steer"], game.sim["throttle"]) == (0, 1)


def test_a_pad_rumbles_for_a_slide_and_for_a_kerb_and_stops_in_a_pause(start_game):
    game = start_game({"track": "club", "controls.rumble": 1})
    pad, road = plugged(game, gamepad=True), game.sim.road
    sweep(game, pad, RIGHT_TRIGGER, -1, 1, -1)

    def hardest(seconds):
        pad.rumbles.clear()
        play_for(game, seconds)
        return [max(motor, default=0) / 65535 for motor in zip((0, 0), *pad.rumbles, strict=True)]

    game.sim.reset(speed=20)
    assert hardest(0.3) == [0, 0]
    pad.press(pygame.CONTROLLER_BUTTON_A)
    heavy, light = hardest(0.5)
    assert (heavy, light > 0.8) == (0, True)
    tap(game, pygame.K_p)
    assert pad.rumbles[-1] == (0, 0)
    tap(game, pygame.K_p)
    pad.press(pygame.CONTROLLER_BUTTON_A, down=False)

    def on_kerb(station, side):
        """Return where to put the car, if a point so far to the left is on a kerb."""
        x, y, yaw, _ = road.pose_at(station)
        wheel, car = ((x - s * math.sin(yaw), y + s * math.cos(yaw)) for s in (side, side - 0.75))
        return road.survey(*wheel)["surface"] == 1 and (car, yaw)

    spots = (on_kerb(station, side) for station in range(0, 999, 7) for side in (4.5, 5.5, 6.5))
    game.sim.reset(15, *next(filter(None, spots)))
    assert hardest(0.15)[0] > 0.4
