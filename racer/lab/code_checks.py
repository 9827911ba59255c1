"""`racer check FILE.py:NAME`: a user's own model or method on the rig, and then on a car."""

import math
from typing import NamedTuple

import numpy as np

from racer.config.errors import InputError
from racer.formats.sources import Sources
from racer.formats.user_code import named_part
from racer.physics.registry import METHOD_SLOTS, MODEL_SLOTS, NATIVE
from racer.sim.controls import Controls
from racer.sim.simulation import Simulation
from racer.tires.conformance import CHECKS, Law
from racer.tires.tire import Tire

_TIRE = "sport_205"
_CREEP = 0.001  # m/s
_DRIVE = "A car on it launches, slides, stops and stays still"


class Outcome(NamedTuple):
    check: str
    passed: bool
    found: str


def _drive(changes: dict[str, str]) -> Outcome:
    try:
        sim = Simulation(track="flat", settings=changes)
        speeds = sim.run(Controls(throttle=1), 5)["speed"]
        sim.run(Controls(steer=0.5, handbrake=1), 1)
        sim.run(Controls(brake=1), 10)
    except InputError as error:
        return Outcome(_DRIVE, False, str(error))
    creep = float(np.max(sim.run(Controls(brake=1), 1)["speed"]))
    found = f"{speeds[-1]:.1f} m/s after 5 s, and {creep:.3f} m/s when braked"
    return Outcome(_DRIVE, bool(speeds[-1] > 5 and creep < _CREEP), found)


def check_code(reference: str) -> tuple[str, list[Outcome]]:
    """Return its kind, and each check's outcome.

    On the rig a model has its default coefficients, since a fit could mend a wrong sign.
    """
    key = named_part(reference)
    if model := MODEL_SLOTS.get(key):
        law = Law(Tire(Sources.read().tire(_TIRE), key, model.defaults), NATIVE)
    else:
        law = Law(Tire.load(_TIRE), METHOD_SLOTS.get(key))
    outcomes = []
    for promise, measure, limit, unit in CHECKS:
        size, fz, kappa, alpha = measure(law)
        found = (
            f"{max(round(size, 4), 0) + 0.0:.3g} of {unit}"
            if math.isfinite(size)
            else "no finite force"
        )
        if size > limit:
            found += f" at fz {fz:.0f}, kappa {kappa:.3g}, alpha {alpha:.3g} (limit {limit:g})"
        outcomes.append(Outcome(promise, size <= limit, found))
    outcomes.append(_drive({"tire_model" if model else "method": key}))
    return "tire model" if model else "combined-slip method", outcomes
