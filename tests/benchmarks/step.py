"""The cost of a step, beside CommonRoad's. Run: python -m tests.benchmarks.step [--quick]

The programs take turns, and each keeps its best CPU time, so that a busy machine slows all alike.
"""

import math
import platform
import sys
import time

import numpy as np

import racer
from racer.physics.registry import METHODS, MODELS
from tests.benchmarks import commonroad

STEPS, ROUNDS = 10_000, 25
AMPLITUDE = 0.02  # rad at the road wheels


def our_sine_steer(**setup):
    sim = racer.Simulation(track="flat", **setup)
    sim.reset(speed=25.0)
    start, t = sim.snapshot(), np.linspace(0, STEPS / 1000, 1001)
    lock = math.radians(sim.setup.car.steering.lock_deg)
    controls = {"t": t, "steer": AMPLITUDE / lock * np.sin(np.pi * t), "throttle": 0.3}

    def run():
        sim.restore(start)
        sim.run(controls, rate=0.1)

    return run, sim.build


def best_microseconds(programs):
    best = dict.fromkeys(programs, math.inf)
    for _ in range(ROUNDS):
        for name, run in programs.items():
            before = time.process_time()
            run()
            best[name] = min(best[name], (time.process_time() - before) / STEPS * 1e6)
    return best


def main():
    programs = {"CommonRoad": commonroad.sine_steer(STEPS, AMPLITUDE)}
    programs["default"], _ = our_sine_steer(friction_circle_method=8)
    for model in MODELS:
        for method in METHODS[-3::2] if "--quick" in sys.argv else METHODS:
            run, build = our_sine_steer(tire_model=model.name, friction_circle_method=method.number)
            if build.method is method:
                programs[f"{model.name}, {method.name}"] = run
    best = best_microseconds(programs)

    print(f"{platform.platform()}, Python {platform.python_version()}")
    print(f"{'':26}{'µs a step':>10}{'/ CommonRoad':>14}{'/ default':>11}{'× real time':>13}")
    for name, cost in best.items():
        ratios = f"{cost / best['CommonRoad']:14.2f}{cost / best['default']:11.2f}"
        print(f"{name:26}{cost:10.2f}{ratios}{1000 / cost:13.0f}")


if __name__ == "__main__":
    main()
