"""A direct-drive wheel with nobody's hands on it. Its figures are our estimates."""

import math
from types import SimpleNamespace

import racer
from racer.config.settings import ControlSettings
from racer.game.core.stepper import Stepper
from racer.game.input import force
from racer.game.input.bindings import Binding, Wheel
from racer.game.input.controls import Turn
from racer.game.input.steering_assist import wheel_steering

INERTIA, DAMPING, FRICTION = 0.04, 0.03, 0.05  # kg m², N m s/rad, N m
HALF_TURN = math.radians(450)


class ModelledWheel:
    """Stands in for a Device and for its Motor. `damper` is N m s/rad at the full coefficient."""

    id, name, connected = 0, "Modelled", True

    def __init__(self, torque=8.0, damper=0.0, degrees=5.0, wiring=1, direction=1):
        self.torque, self.damper, self.wiring = torque, damper, wiring
        self.angle, self.rate, self.level, self.damping = math.radians(degrees), 0.0, 0.0, 0.0
        self.readings, self.values = {}, {}
        self.profile = SimpleNamespace(
            bindings={"steer": Binding("Axis 0", 0, 1, -1)},
            wheel=Wheel(force_direction=direction),
            set_wheel=lambda **changes: setattr(self.profile, "wheel", Wheel(**changes)),
        )

    def report(self):
        self.readings["Axis 0"] = self.values["steer"] = (
            round(self.angle / HALF_TURN * 32767) / 32767
        )

    def turn(self, seconds):
        for _ in range(steps := math.ceil(seconds / 0.0005)):
            h = seconds / steps
            free = self.rate + h * self.wiring * self.torque * self.level / INERTIA
            free = math.copysign(max(abs(free) - h * FRICTION / INERTIA, 0), free)
            self.rate = free / (1 + h * (DAMPING + self.damper * self.damping) / INERTIA)
            self.angle = min(max(self.angle + h * self.rate, -HALF_TURN), HALF_TURN)

    def push(self, level, damping):
        self.level, self.damping = level, damping

    def release(self):
        self.push(0.0, 0.0)

    close = release


def feedback_for(wheel, monkeypatch, notify=print):
    monkeypatch.setattr(force, "Motor", lambda _: wheel)
    return force.ForceFeedback(notify)


def hands_off(wheel, feedback, car, speed, frame_rate, seconds=8.0, held=1.2, **settings):
    """Hold the wheel while the force fades in, let go, and return its angles [deg] by frame."""
    sim, angles, frame = racer.Simulation(car=car, track="flat"), [], 1 / frame_rate
    sim.reset(speed)

    def controls(sim):
        steer = wheel_steering(Turn(wheel.values["steer"], 900), sim.setup.car.steering)
        return racer.Controls(min(max(steer, -1), 1), min(max(0.3 + speed - sim["vx"], 0), 1))

    stepper = Stepper(sim, controls, on_blow_up=None)
    for n in range(round(seconds * frame_rate)):
        wheel.report()
        stepper.advance(frame)
        if n * frame > held:
            wheel.turn(0.25 * frame)  # the time that a frame takes to get to its force
        feedback.follow(wheel, stepper.now, sim.build, ControlSettings(**settings), frame)
        if n * frame > held:
            wheel.turn(0.75 * frame)
        angles.append(math.degrees(wheel.angle))
    return angles
