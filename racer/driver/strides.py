"""Driving a plan in strides, until its log shows that it is done."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from racer.sim.controls import Plan
from racer.sim.simulation import Simulation
from racer.sim.stopping import Interrupted, NotFiniteError
from racer.telemetry.log import Log

RATE = 100.0  # rows a second, wherever a result is read from a log


def strides(
    sim: Simulation, plan: Plan, done: Callable[[Log], bool], longest: float, stride: float = 1.0
) -> Iterator[Log]:
    """Drive in strides [s] until the last one's log is `done`, for at most `longest` [s]."""
    yield (log := sim.run(plan, min(stride, longest), RATE))
    end = sim["t"] + longest - stride
    while not done(log) and sim["t"] < end - 1e-6:
        yield (log := sim.run(plan, min(stride, end - sim["t"]), RATE))


def whole(parts: Iterable[Log]) -> Log:
    """Join a drive's strides. If it is cut short, the error gets all of them so far."""
    logs: list[Log] = []
    try:
        logs.extend(parts)
    except (NotFiniteError, Interrupted) as error:
        if logs:
            error.log = Log.joined([*logs, error.log] if error.log else logs)
        raise
    return Log.joined(logs)


def run_until(
    sim: Simulation, plan: Plan, done: Callable[[Log], bool], longest: float, stride: float = 1.0
) -> Log:
    return whole(strides(sim, plan, done, longest, stride))


def smoothed(values: NDArray[np.float64], seconds: float) -> NDArray[np.float64]:
    """Return the means over every stretch of this length, in a log at RATE."""
    rows = min(len(values), round(seconds * RATE))
    return np.convolve(values, np.ones(rows) / rows, "valid")
