"""The cost of the model solver's step. Run: python -m tests.benchmarks.multibody

The models take turns, and each keeps its best CPU time, so that a busy machine slows all alike.
A step's cost includes that of its rows of channels.
"""

import math
import tempfile
import time
from pathlib import Path

from racer import Multibody
from racer.formats.library import MODEL
from racer.formats.sources import Sources
from racer.sim.build.corners import measure
from tests.benchmarks.turns import machine
from tests.multibody.support import chain, write_model
from tests.support import SHARED_DATA

ROUNDS = 5
CAR = SHARED_DATA.parent / "models" / "car_on_crg.yaml"
CAR_TARGET, CHAIN_TARGET = 164, 20  # µs a step; 100 links over 10


def seconds(work, *arguments):
    before = time.process_time()
    work(*arguments)
    return time.process_time() - before


def to_the_end(model):
    for _ in model.stream():
        pass


def report(paths):
    started = {name: Multibody(path) for name, path in paths.items()}
    loading, stepping = dict.fromkeys(paths, math.inf), dict.fromkeys(paths, math.inf)
    for _ in range(ROUNDS):
        for name, model in started.items():
            model.reset()
            loading[name] = min(loading[name], seconds(Multibody, paths[name]))
            cost = 1e6 * seconds(to_the_end, model) / model.model.solver.steps
            stepping[name] = min(stepping[name], cost)
    print(f"{'':14}{'bodies':>7}{'ms to load':>12}{'µs a step':>11}{'× real time':>13}")
    for name, cost in stepping.items():
        model = started[name].model
        pace = 1e6 * model.solver.step / cost
        print(f"{name:14}{len(model.bodies):7}{1000 * loading[name]:12.0f}{cost:11.1f}{pace:13.1f}")
    return stepping


def main():
    print(machine())
    paths = {"pushrod": MODEL.bundled()["pushrod"]} | ({"car_on_crg": CAR} if CAR.exists() else {})
    with tempfile.TemporaryDirectory() as scratch:
        for links in (10, 100, 200):
            (folder := Path(scratch, str(links))).mkdir()
            paths[f"chain of {links}"] = write_model(folder, {"output_step": 0.01}, **chain(links))
        costs = report(paths)
    if "car_on_crg" in costs:
        print(f"car_on_crg: {costs['car_on_crg']:.1f} µs a step; the target is under {CAR_TARGET}")
    else:
        print(f"car_on_crg: left out, since FreeDyn2's example is not at {CAR}")
    ratio = costs["chain of 100"] / costs["chain of 10"]
    print(f"100 links over 10: {ratio:.1f} times; the target is under {CHAIN_TARGET}")
    corner = Sources.chosen(car="formula").resolve().corners[0]
    rig = min(seconds(measure, corner) for _ in range(ROUNDS))
    print(f"measuring formula's front corner for the car: {1000 * rig:.0f} ms")


if __name__ == "__main__":
    main()
