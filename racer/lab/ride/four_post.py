"""A standing car on four posts, which shake at one frequency after another."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.physics.channels import WHEELS
from racer.physics.vehicle.contact import LEAST_GRIP
from racer.sim.build import Build
from racer.sim.car_data import as_numbers, new_rows
from racer.sim.controls import Controls
from racer.sim.initial_state import Start, placed
from racer.sim.treadmill import on_all_cores
from racer.telemetry.log import Log

MODES = "heave", "pitch", "roll"
FREQUENCIES = np.geomspace(0.5, 25, 60)  # Hz
POST_SPEED = 0.05  # m/s, at its peak, of the post that moves most
_SETTLING, _WINDOW, _MOST_WINDOWS, _ROWS = 2.0, 1.5, 12, 200  # s; s at least; rows of a window
_STEADY = 0.005  # change from one window to the next, as a share of the motion


class Response(NamedTuple):
    gain: Numbers  # the body's motion over the posts'
    swings: Numbers  # by axle: the amplitude of a tire's load, over its mean
    restless: NDArray[np.bool_]


def body_height(log: Log, build: Build) -> Numbers:
    """Return that of the body's point where the car's centre of mass is at rest."""
    travel = np.transpose([log[f"travel_{wheel}"] for wheel in WHEELS])
    return log["z"] - travel @ build.spec["wheel_mass"][0] / build.spec["mass"][0]


def shake(build: Build, mode: str) -> Response:
    """In heave and pitch the tires stand on slip plates, so that a change of track is free."""
    resting = placed(build, Start(build.road.start, gear=0))
    spec, controls = resting.spec, Controls(gear=0).as_table()
    lever = {"heave": np.ones(4), "pitch": -spec["hub_x"], "roll": spec["hub_y"]}[mode]
    if mode != "roll":
        spec["grip"] = LEAST_GRIP

    def at(frequency: float) -> list[float]:
        car, turning = resting.copy(), math.tau * frequency
        size = POST_SPEED / turning / abs(lever).max()  # m or rad
        car.spec["post_frequency"], car.spec["post_height"] = turning, size * lever
        car.advance(controls, round(_SETTLING * spec["step_rate"]))
        steps = round(math.ceil(_WINDOW * frequency) / frequency * spec["step_rate"])
        marks, before = np.linspace(0, steps, _ROWS + 1).round().astype(np.int64)[1:], np.inf
        for _ in range(_MOST_WINDOWS):
            car.advance(controls, steps, 0, marks, rows := new_rows(_ROWS))
            log = Log(as_numbers(rows))
            moved = body_height(log, build) if mode == "heave" else log[mode]
            phase, loads = turning * log["t"], [log[f"fz_{wheel}"] for wheel in WHEELS]
            waves = np.transpose([np.cos(phase), np.sin(phase), np.ones(_ROWS)])
            cos, sin, mean = np.linalg.pinv(waves) @ np.transpose([moved, *loads])
            now = complex(cos[0], sin[0]) / size
            if is_steady := abs(now - before) < _STEADY * max(abs(now), 0.1):
                break
            before = now
        swings = (np.hypot(cos, sin) / mean)[1:].reshape(2, 2).mean(axis=1)
        return [abs(now), *swings, not is_steady]

    found = np.transpose(on_all_cores(at, FREQUENCIES.tolist()))
    return Response(found[0], found[1:3], found[3] > 0)
