"""Hard case 12: the car can be driven with keys."""

import math

import numpy as np
import pytest

from racer import Simulation
from racer.formats.library import CAR
from racer.game.input.controls import Hands, Inputs
from racer.game.input.steering_assist import SteeringAssist
from tests.game.drivers import KeysOnlyDriver


class Keys:
    def __init__(self, speed=0.0, track="flat", settings=None, aid=True):
        self.sim, self.driver = Simulation(track=track, settings=settings), SteeringAssist()
        self.sim.reset(speed)
        self.aid = aid

    def hold(self, seconds, **keys):
        return self.follow(seconds, lambda sim: Inputs(**keys))

    def follow(self, seconds, choose):
        return self.sim.run(
            lambda sim: self.driver.controls(sim, choose(sim), Hands(), self.aid), seconds
        )


@pytest.mark.parametrize("car", list(CAR.bundled()))
def test_a_driver_with_200_ms_of_delay_laps_without_spinning(car):
    keys = Keys(track="club", settings={"car": car})
    grip = 4.5 if car == "rally" else 5.5  # m/s²; on gravel tires this driver weaves off at more
    log = keys.follow(105, KeysOnlyDriver(keys.sim.road, delay=0.2, grip=grip).keys)
    assert 0 < keys.sim["best_lap_time"] < 100
    assert abs(log["sideslip"]).max() < math.radians(12)


def test_a_tap_at_150_kmh_is_a_nudge_but_without_the_aid_a_swerve():
    def hardest_turn(aid):
        keys = Keys(150 / 3.6, aid=aid)
        return max(keys.hold(0.15, steer=1)["ay"].max(), keys.hold(2)["ay"].max())

    assert 0.3 < hardest_turn(True) < 2
    assert hardest_turn(False) > 4


@pytest.mark.parametrize("speed", [15, 28, 42])
def test_a_held_key_uses_the_grip_and_does_not_spin(speed):
    keys = Keys(speed)
    log = keys.hold(3, steer=1)
    assert log["ay"].max() > 8
    assert abs(log["sideslip"]).max() < math.radians(10)
    keys.hold(2)
    assert abs(keys.sim["yaw_rate"]) < 0.01


def test_keys_ramp_to_full_lock_at_rest():
    log = Keys().hold(0.5, steer=-1, handbrake=1)
    assert log["steer"][-1] == -1
    assert abs(np.diff(log["steer"])).max() < 0.05


def test_countersteer_reaches_a_slide_and_catches_it():
    def slide(countersteer):
        keys = Keys(25)
        keys.hold(0.6, steer=1)
        while keys.sim["sideslip"] > -math.radians(10):
            keys.hold(0.01, steer=1, handbrake=1)
        return keys.follow(3, lambda sim: Inputs(-countersteer * still_sliding(sim)))

    def still_sliding(sim):
        return sim["sideslip"] < -0.1 and sim["yaw_rate"] > 0

    caught = slide(countersteer=1)
    usual_limit = Keys(20).hold(1, steer=1)["steer"].max()
    assert -caught["steer"].min() > 2 * usual_limit
    assert abs(caught["sideslip"]).max() < math.radians(35)
    assert slide(countersteer=0)["vx"].min() < 0  # left alone, it spins
    assert abs(caught["sideslip"][-1]) < 0.1
    assert caught["vx"].min() > 12


@pytest.mark.parametrize("slope", [0, 0.15])
def test_the_brake_holds_past_the_stop_and_a_new_press_reverses(slope):
    keys = Keys(15, settings={"track.road.slope": [slope, 0]})
    keys.hold(0.1)
    keys.hold(5, brake=1)
    assert keys.hold(5, brake=1)["speed"].max() < 0.001
    keys.hold(0.1)
    keys.hold(2, brake=1)
    assert keys.sim["gear_engaged"] == -1
    assert keys.sim["vx"] < -2

    log = keys.hold(5, throttle=1)
    assert log["brake"][30] > 0.9
    assert keys.sim["vx"] > 2


def test_manual_gears_change_only_when_asked():
    keys = Keys(settings={"aids.auto_shift": False})
    assert set(keys.hold(5, throttle=1)["gear_engaged"]) == {1}
    for shift, gear in ((1, 2), (9, 6), (-9, 0)):  # reverse is locked out while rolling forward
        keys.driver.shift(shift)
        keys.hold(0.4)
        assert keys.sim["gear_engaged"] == gear
    keys.hold(4, brake=1)
    keys.driver.shift(-1)
    keys.hold(2, throttle=1)
    assert keys.sim["vx"] < -2


@pytest.mark.parametrize("kmh", [90, 120])
@pytest.mark.parametrize("car", list(CAR.bundled()))
def test_left_and_then_right_is_a_lane_change(car, kmh):
    keys = Keys(kmh / 3.6, settings={"car": car})
    logs = keys.hold(1, steer=1), keys.hold(1, steer=-1), keys.hold(3)
    assert max(abs(log["sideslip"]).max() for log in logs) < math.radians(8)
    assert logs[1]["y"].max() > 2
