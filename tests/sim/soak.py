"""Random valid cars, tracks, models and methods, under random controls.

python -m tests.sim.soak [HOURS [FIRST_SEED]] drives ten simulated hours unless told otherwise.
"""

import collections
import functools
import math
import sys
import warnings

import numpy as np
from msgspec import inspect

import racer
from racer.config.car import Car
from racer.config.schema import all_keys, alternatives, type_of
from racer.config.settings import Environment
from racer.config.tire import TireDescription
from racer.physics.layout import WHEEL_CONTROL_NAMES
from tests.support import ROOT, every_model_and_method

SECONDS = 30  # of one drive
ENERGY_TOLERANCE = 0.02  # of all the energy that changed hands
CARS, TRACKS = (sorted(p.stem for p in (ROOT / kind).glob("*.toml")) for kind in ("cars", "tracks"))


@functools.cache
def ranges(prefix, schema):
    """Return the least and the most of each plain number in a schema, by dotted key."""
    return {
        ".".join((prefix, *key)): (kind.ge, kind.le)
        for key, field in all_keys(type_of(schema))
        for kind in alternatives(field.type)
        if isinstance(kind, inspect.FloatType)
    }


def anywhere(rng, least, most):
    """Draw so that each order of magnitude, and each end of the range, has its turn."""
    if rng.random() < 0.2:
        return float(rng.choice([least, most]))
    if least < 0:
        return rng.uniform(least, most)
    return math.exp(rng.uniform(math.log(least or 1e-4 * most), math.log(most)))


def random_track(rng):
    track = str(rng.choice(TRACKS))
    if track != "flat":
        return {"track": track}
    waves = [
        {"amplitude": length * rng.uniform(0, 0.02), "wavelength": length, "heading": heading}
        for length, heading in zip(10 ** rng.uniform(-0.3, 2, 3), rng.uniform(0, 6, 3), strict=True)
    ]
    patch = {"friction": anywhere(rng, 0.05, 2), "x": [20, 200], "y": [0, 200]}
    road = {"slope": rng.uniform(-0.2, 0.2, 2).tolist(), "harmonics": waves, "patch": patch}
    return {"track": track} | {f"track.road.{key}": value for key, value in road.items()}


def random_setup(rng):
    """Return a bundled car with another driveline, and a few numbers from anywhere in range."""
    pairs = every_model_and_method()
    model, method = pairs[rng.integers(len(pairs))]
    settings = {"car": str(rng.choice(CARS)), "tire_model": model, "method": method}
    settings |= random_track(rng)
    settings |= {
        f"aids.{aid}": bool(rng.random() < 0.7)
        for aid in ("abs", "traction_control", "stability_control", "auto_shift", "auto_clutch")
    }
    settings["car.transmission.drive"] = str(rng.choice(["front", "rear", "all"]))
    for key in ("front.differential", "rear.differential", "transmission.center_differential"):
        settings[f"car.{key}.type"] = str(rng.choice(["open", "viscous", "clutch_pack", "locked"]))
    numbers = ranges("car", Car) | ranges("environment", Environment)
    if rng.random() < 0.25:  # on its own set, since deriving one takes longer than the drive
        numbers, settings["tire_model"] = numbers | ranges("tire", TireDescription), "auto"
    if rng.random() < 0.3:
        settings["car.body.inertia"] = (10 ** rng.uniform(1.5, 4, 3)).tolist()
    if rng.random() < 0.3:  # a kart or a lorry
        size = 10 ** rng.uniform(-1.5, 1.3)
        settings["car.body.mass"], settings["car.body.inertia"] = (
            1000 * size,
            (size * 10 ** rng.uniform(2.3, 3.5, 3)).tolist(),
        )
        for axle in ("front", "rear"):
            settings[f"car.{axle}.wheel_mass"] = max(1, size * rng.uniform(10, 100))
    keys = [key for key in numbers if not any(part in key for part in (".motor.", ".corner."))]
    return settings | {str(key): anywhere(rng, *numbers[key]) for key in rng.choice(keys, 5)}


def random_controls(rng, top_gear):
    t = np.cumsum(rng.exponential(rng.choice([0.1, 0.7, 3]), 40 * SECONDS) + 0.001)
    t = t[: t.searchsorted(SECONDS) + 1]

    def pedal(share):
        return np.minimum(1, rng.uniform(0, 2, len(t))) * (rng.random(len(t)) < share)

    controls = {"t": t, "steer": (rng.normal(0, rng.choice([0.03, 0.7]), len(t))).clip(-1, 1)}
    controls |= {"throttle": pedal(0.8), "brake": pedal(0.15)}
    controls |= {"clutch": pedal(0.1), "handbrake": pedal(0.05)}
    controls["gear"] = np.where(pedal(0.25), rng.integers(-1, top_gear + 1, len(t)), -2)
    if rng.random() < 0.2:
        controls |= {name: 800 * pedal(0.2) for name in WHEEL_CONTROL_NAMES}
    return controls


def drive(seed):
    """Check a drive and return its log, or None if its car is refused as it loads."""
    rng = np.random.default_rng(seed)
    with warnings.catch_warnings(action="ignore", category=racer.InputWarning):
        try:
            sim = racer.Simulation(settings=random_setup(rng))
        except racer.InputError as refusal:
            assert "does not settle" not in str(refusal), "a refusal must name a key"
            return None
    sim.reset(rng.uniform(-10, 50), height=rng.choice([0, 0, 0, 1.5]))
    log = sim.run(random_controls(rng, len(sim.setup.car.transmission.gears)), SECONDS, rate=20)
    assert np.isfinite(log.rows).all()
    # Friction can keep an unstable car finite, but its books then fail to balance.
    turnover = abs(log["energy_in"]).max() + log["energy_lost"].max() + np.ptp(log["energy_stored"])
    assert (error := abs(log["energy_error"]).max() / (turnover + 1000)) < ENERGY_TOLERANCE, error
    return log


def main(hours=10.0, first_seed=0):
    counts = collections.Counter(driven=0, refused=0, failed=0)
    seed = int(first_seed)
    while counts["driven"] * SECONDS < float(hours) * 3600:
        try:
            counts["driven" if drive(seed) else "refused"] += 1
        except (AssertionError, racer.NotFiniteError) as error:
            counts["failed"] += 1
            print(f"Seed {seed}: {error!r}\n  {random_setup(np.random.default_rng(seed))}")
        seed += 1
    print(f"{hours} hours:", ", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
    return counts["failed"] > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
