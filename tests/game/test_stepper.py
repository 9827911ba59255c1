"""Hard case 7: the frame rate never reaches the physics."""

import math

import pytest

from racer import Controls, Simulation
from racer.game.core.stepper import LONGEST_CATCH_UP, Stepper
from racer.game.input.controls import Hands, Inputs
from racer.game.input.steering_assist import SteeringAssist

STEPS = 3600
# The keys that are down, from a step on.
INPUT_LOG = {
    0: Inputs(throttle=1),
    1803: Inputs(throttle=1, steer=1),
    2517: Inputs(steer=-1, handbrake=1),
    3344: Inputs(brake=1),
}


def never():
    raise AssertionError("the state is not finite")


def states_at(frame_rate):
    """Return the state's hash by step, wherever the stepper stopped, with a 2 s stall."""
    sim, driver, hashes = Simulation(), SteeringAssist(), {}
    step = sim.step

    def step_and_note(controls, steps):
        step(controls, steps)
        hashes[sim.steps] = sim.state_hash()

    def drive(sim):
        keys = INPUT_LOG[max(first for first in INPUT_LOG if first <= sim.steps)]
        return driver.controls(sim, keys, Hands())

    sim.step = step_and_note
    stepper, frame = Stepper(sim, drive, never), 0
    while sim.steps < STEPS:
        frame += 1
        stepper.advance(2.0 if frame == 2 * frame_rate else 1 / frame_rate)
    assert sim["distance"] > 10
    return hashes


def test_one_input_log_gives_the_same_state_at_every_step_at_any_frame_rate():
    every_step = states_at(1000)
    for frame_rate in (20, 60, 240):
        hashes = states_at(frame_rate)
        shared = [step for step in hashes if step in every_step]
        assert set(range(10, STEPS, 10)) <= set(shared)
        assert [hashes[step] for step in shared] == [every_step[step] for step in shared]


def coasting(speed=30.0):
    sim = Simulation(track="flat")
    sim.reset(speed)
    return sim, Stepper(sim, lambda sim: Controls(gear=0), never)


def test_catching_up_is_bounded_and_the_rest_is_dropped():
    sim, stepper = coasting()
    stepper.advance(2.0)
    stepper.advance(0.0)
    assert sim["t"] == pytest.approx(LONGEST_CATCH_UP)


def test_sixty_frames_are_exactly_a_second():
    sim, stepper = coasting()
    for _ in range(600):
        stepper.advance(1 / 60)
    assert sim.steps == 10_000


def test_the_picture_moves_evenly_between_steps():
    sim, stepper = coasting()
    frame = 0.0004  # s, so that most frames have no step in them
    stepper.advance(0.1)
    for _ in range(400):  # more than one turn of a wheel
        before = stepper.shown()
        stepper.advance(frame)
        after = stepper.shown()
        assert after["x"] - before["x"] == pytest.approx(sim["vx"] * frame, rel=0.01)
        rolled = math.remainder(after["spin_angle_fl"] - before["spin_angle_fl"], math.tau)
        assert rolled == pytest.approx(sim["omega_fl"] * frame, rel=0.01)
