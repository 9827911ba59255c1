"""The cost of a step, beside CommonRoad's and MuJoCo's. Run: python -m tests.benchmarks.step

Every program takes turns with all the others, and keeps its best CPU time.
"""

import math
import tempfile
from pathlib import Path

import numpy as np

import racer
from racer.driver import paths
from racer.driver.laps import lap_plan
from racer.driver.pilot import Pilot
from tests.benchmarks import commonroad, mujoco_car
from tests.benchmarks.turns import best_microseconds, machine
from tests.support import every_model_and_method, write_toml

STEPS, ROUNDS = 10_000, 25
AMPLITUDE = 0.02  # rad at the road wheels


def rolling(**setup):
    """Return the roadster at 25 m/s on `flat`, and the columns of a 0.5 Hz sine steer."""
    sim = racer.Simulation(track="flat", **setup)
    sim.reset(speed=25.0)
    t, lock = np.linspace(0, STEPS / 1000, 1001), math.radians(sim.setup.car.steering.lock_deg)
    return sim, {"t": t, "steer": AMPLITUDE / lock * np.sin(np.pi * t), "throttle": 0.3}


def program(sim, drive, recording=None):
    start = sim.snapshot()

    def prepare():
        sim.restore(start)
        if recording:
            sim.record(recording)

    def run():
        drive()
        return sim.steps

    return prepare, run


def sine_steer(rate=0.1, recording=None, **setup):
    sim, controls = rolling(**setup)
    return program(sim, lambda: sim.run(controls, rate=rate), recording)


def in_calls(steps, fresh):
    """Call `step` from Python, with other controls in each call if `fresh`."""
    sim, columns = rolling()
    steering = np.interp(np.arange(0, STEPS, steps) / 1000, columns["t"], columns["steer"])
    controls = [racer.Controls(steer, 0.3) for steer in steering.tolist()]
    controls = controls if fresh else [racer.Controls(0.01, 0.3)] * len(controls)

    def drive():
        for held in controls:
            sim.step(held, steps)

    return program(sim, drive)


def on_a_kerb(folder):
    """Two wheels ride the inner kerb of a wide ring."""
    angle = np.linspace(0, math.tau, 60, endpoint=False)
    points = [[900 * math.sin(a), 900 - 900 * math.cos(a), 0, 10, 0] for a in angle]
    track = write_toml(folder / "kerb.toml", {"circuit": {"points": points, "kerb_radius": 1000}})
    sim = racer.Simulation(track=track)
    sim.reset(speed=10.0, position=(-5, 4.8), yaw=0)
    return program(sim, lambda: sim.step(racer.Controls(), 1000))


def lapping(recording=None):
    sim = racer.Simulation(track="club", friction_circle_method=8)
    plan = lap_plan(sim)
    return program(sim, lambda: sim.step(plan, 70_000), recording)


def winding_ring(folder, bends):
    """Follow 25 km of a ring that has 250 m for each pair of bends, at 25 m/s."""
    angle = np.linspace(0, math.tau, 16 * bends, endpoint=False)
    radius, height = 250 * bends / math.tau + 10 * np.sin(bends * angle), np.cos(bends * angle)
    line = zip(radius * np.cos(angle), radius * np.sin(angle), height, strict=True)
    points = [[*map(float, place), 10, 0] for place in line]
    track = write_toml(folder / f"ring{bends}.toml", {"circuit": {"points": points}})
    sim = racer.Simulation(track=track)
    path = paths.through(sim.road.nodes["x"], sim.road.nodes["y"], closed=True)
    plan = Pilot(sim.build).plan(path, 25, closed=True)
    name = f"A ring of {sim.road.length / 1000:.0f} km, computer driver"
    return name, program(sim, lambda: sim.step(plan, 1_000_000))


def integration_error(**setup):
    """Return the worst difference from a ten times finer step: yaw rate [% of peak], place [mm]."""
    logs = []
    for step in (0.001, 0.0001):
        sim, controls = rolling(settings={"physics.step": step}, **setup)
        logs.append(sim.run(controls))
    coarse, fine = logs
    yaw_rate = abs(coarse["yaw_rate"] - fine["yaw_rate"]).max() / abs(fine["yaw_rate"]).max()
    place = np.hypot(coarse["x"] - fine["x"], coarse["y"] - fine["y"]).max()
    return f"{100 * yaw_rate:12.2f}{1000 * place:11.1f}"


def main(folder):
    recording = folder / "drive.racer"
    programs = {
        "CommonRoad multi-body, Euler": commonroad.sine_steer(STEPS, AMPLITUDE),
        "MuJoCo": mujoco_car.sine_steer(STEPS, AMPLITUDE),
        "Default": sine_steer(friction_circle_method=8),
        "  with all channels at 100 Hz": sine_steer(rate=100),
        "  with heat and wear": sine_steer(settings={"physics.tire_condition": True}),
        "  recording": sine_steer(recording=recording),
        "  10 steps a call, new controls": in_calls(10, fresh=True),
        "  1 step a call, held controls": in_calls(1, fresh=False),
        "  1 step a call, new controls": in_calls(1, fresh=True),
        "A lap of club, computer driver": lapping(),
        "  recording the lap": lapping(folder / "lap.racer"),
        "Two wheels on a kerb": on_a_kerb(folder),
    }
    errors = {}
    for model, method in every_model_and_method():
        setup = {"tire_model": model, "friction_circle_method": method}
        programs[f"{model}, {method}"] = sine_steer(**setup)
        errors[f"{model}, {method}"] = integration_error(**setup)
    best = best_microseconds(programs, ROUNDS)
    best |= best_microseconds(dict(winding_ring(folder, bends) for bends in (8, 99)), 5)

    yardstick, mujoco, default, *_ = best.values()
    print(machine())
    print(f"{'':34}{'µs a step':>10}{'/ CommonRoad':>14}{'/ MuJoCo':>10}{'/ default':>11}", end="")
    print(f"{'× real time':>13}{'yaw rate %':>12}{'place mm':>11}")
    for name, cost in best.items():
        ratios = f"{cost / yardstick:14.3f}{cost / mujoco:10.3f}{cost / default:11.2f}"
        print(f"{name:34}{cost:10.2f}{ratios}{1000 / cost:13.0f}{errors.get(name, '')}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        main(Path(scratch))
