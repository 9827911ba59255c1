"""ABS, traction control, the automatic gearbox and stability control, in every bundled car."""

import numpy as np
import pytest

import racer
from racer import Controls, Simulation
from racer.formats.library import CAR

every_car = pytest.mark.parametrize("car", CAR.bundled())
ICE_ON_THE_LEFT = {"track.road.patch": {"friction": 0.15, "x": [-99, 9999], "y": [0, 999]}}


def rolling(car, speed=0, **settings):
    sim = Simulation(car=car, track="flat", settings=settings)
    sim.reset(speed)
    return sim


def sideslip_deg(log):
    return np.degrees(abs(log["sideslip"][log["speed"] > 3]).max())


def shifts(log):
    return np.flatnonzero(np.diff(log["gear_engaged"]))


@every_car
def test_abs_never_stops_later_than_locked_wheels(car):
    for speed in (8, 10, 15, 22, 30, 40):
        aided, locked = (
            rolling(car, speed, **{"aids.abs": on}).run(Controls(brake=1), 7)["distance"][-1]
            for on in (True, False)
        )
        assert aided <= locked, speed


@every_car
def test_a_stop_does_not_sag_as_the_gears_go_down(car):
    log = rolling(car, 28).run(Controls(brake=1), 5)
    slowing = -log["ax"][(log["t"] > 0.5) & (log["speed"] > 3)]
    assert slowing.min() > 0.8 * np.median(slowing)


@every_car
def test_full_braking_on_split_grip_with_the_wheel_held_does_not_spin_the_car(car):
    log = rolling(car, 25, **ICE_ON_THE_LEFT).run(Controls(brake=1), 14)
    assert sideslip_deg(log) < 10 and log["speed"][-1] < 0.1


@every_car
@pytest.mark.parametrize("grip", [1, 0.55, 0.15])
def test_traction_control_holds_a_steady_cut_between_shifts(car, grip):
    log = rolling(car, **{"environment.grip": grip}).run(Controls(throttle=1), 8)
    steady = log["t"] > 1
    for row in shifts(log):
        steady[max(row - 5, 0) : row + 100] = False
    windows = np.lib.stride_tricks.sliding_window_view(log["traction_cut"], 50)
    windows = windows[np.lib.stride_tricks.sliding_window_view(steady, 50).all(axis=1)]
    # A swing goes and comes back within half a second. A drift does not.
    travelled = abs(np.diff(windows)).sum(axis=1) - abs(windows[:, -1] - windows[:, 0])
    assert travelled.max() / 2 < 0.1
    assert max(log[f"kappa_{wheel}"][log["t"] > 1].max() for wheel in ("fl", "rl")) < 0.6


@every_car
@pytest.mark.parametrize("slope", [0, 0.1, 0.2, 0.25])
def test_the_gearbox_settles_on_a_slope(car, slope):
    for throttle in (0.3, 0.5, 1):
        sim = rolling(car, **{"track.road.slope": [slope, 0]})
        log = sim.run(Controls(throttle=throttle), 120, rate=10)
        if log["vx"].min() > -1:  # else the throttle cannot climb it
            steps = np.diff(log["gear_engaged"])
            assert (steps < 0).sum() <= 1 and not steps[900:].any(), throttle


def test_a_light_throttle_shifts_up_early():
    log = rolling("roadster").run(Controls(throttle=0.25), 60)
    assert log["rpm"].max() < 4000 and log["gear_engaged"][-1] >= 4


def test_a_slide_takes_no_gear_that_would_over_rev():
    sim = rolling("roadster", 65 / 3.6)
    sim.run(Controls(throttle=1), 0.5)
    sim.apply({"environment.grip": 0.3})
    log = sim.run({"t": [0, 0.4, 0.5], "steer": [0.2] * 3, "handbrake": [0, 0, 1]}, 3)
    assert sideslip_deg(log) > 45 and log["gear_engaged"][log["speed"] > 49 / 3.6].min() >= 2


def sine_with_dwell(car, stability_control):
    """After FMVSS 126: 0.7 Hz at 80 km/h, held for half a second at its second peak."""
    sim = rolling(car, 80 / 3.6, **{"aids.stability_control": stability_control})
    t = np.arange(0, 5, 0.01)
    phase = 2 * np.pi * 0.7 * (t - np.clip(t - 0.75 / 0.7, 0, 0.5))
    steer = np.radians(12) / np.radians(sim.setup.car.steering.lock_deg)
    return sim.run({"t": t, "steer": steer * np.sin(np.minimum(phase, 2 * np.pi))})


@every_car
def test_stability_control_keeps_a_violent_swerve_in_hand(car):
    log = sine_with_dwell(car, True)
    assert sideslip_deg(log) < 8 and log["stability_moment"].any()
    assert abs(log["yaw_rate"][log["t"] > 2.93]).max() < 0.35 * abs(log["yaw_rate"]).max()


def test_stability_control_is_off_by_default_and_leaves_ordinary_driving_alone():
    assert sideslip_deg(sine_with_dwell("hatch", False)) > 20
    assert not Simulation(track="flat").setup.settings.aids.stability_control
    step = racer.run("step_steer", settings={"aids.stability_control": True})
    assert not step.log["stability_moment"].any()
