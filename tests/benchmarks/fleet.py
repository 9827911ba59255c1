"""What a fleet gains, by the clock on the wall. Run: python -m tests.benchmarks.fleet"""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy as np

import racer
from tests.benchmarks.turns import best_microseconds, machine

WORK = 250_000  # steps of one car, at least, in each turn


def one_car():
    sim, controls = racer.Simulation(track="flat"), racer.Controls(0.02, 0.3)

    def run():
        sim.step(controls, WORK // 2)
        return sim.steps

    return lambda: sim.reset(25), run


def separate_cars():
    """A car on each core, with nothing shared: the most that this machine gives."""
    cars, pool = [one_car() for _ in range(os.cpu_count())], ThreadPoolExecutor()
    return (
        lambda: [prepare() for prepare, _ in cars],
        lambda: sum(pool.map(lambda car: car[1](), cars)),
    )


def many_cars(fleet, steps):
    steer, calls = np.linspace(-0.03, 0.03, len(fleet)), -(-WORK // (steps * len(fleet)))

    def run():
        for _ in range(calls):
            fleet.step({"steer": steer, "throttle": 0.3}, steps)
        return calls * steps * len(fleet)

    return lambda: fleet.reset(25), run


def environments(count):
    envs = gymnasium.make_vec("racer.lab.gym:Racer-v0", count)
    actions = np.tile([0, 0.1], (count, 1))

    def run():
        for _ in range(20):
            envs.step(actions)
        return 20 * count * 50

    return lambda: envs.reset(seed=0, options={"distance": 0, "speed": 10}), run


def main():
    programs = {"One car": one_car(), "A separate car on each core": separate_cars()}
    for count in (100, 256, 1000, 10_000):
        fleet = racer.Fleet([{}] * count, "flat")
        for steps in (1000, 100, 10) if count <= 1000 else (100, 10):
            programs[f"{count} cars, {steps} steps a call"] = many_cars(fleet, steps)
    programs["256 cars, 100 steps, one thread"] = many_cars(
        racer.Fleet([{}] * 256, "flat", threads=1), 100
    )
    programs["256 Gymnasium environments"] = environments(256)
    best = best_microseconds(programs, 20, time.perf_counter)
    print(f"{machine()}\n{'':34}{'µs a car and step':>18}{'× the rate of one car':>23}")
    for name, cost in best.items():
        print(f"{name:34}{cost:18.3f}{best['One car'] / cost:23.2f}")


if __name__ == "__main__":
    main()
