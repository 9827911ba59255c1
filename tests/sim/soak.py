"""Random valid cars, tracks, models and methods, under random controls.

python -m tests.sim.soak [HOURS [FIRST_SEED]] drives ten simulated hours unless told otherwise.
"""

import collections
import functools
import itertools
import math
import sys
import warnings

import numpy as np
from msgspec import inspect

import racer
from racer.config.car import Car, Compliance
from racer.config.schema import all_keys, alternatives, type_of
from racer.config.settings import Environment
from racer.config.tire import TireDescription
from racer.formats.library import AXLES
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


def random_parts(rng):
    """Return, now and then, motors, bushes, heave springs and an aero map."""
    parts = {}
    if rng.random() < 0.25:
        places = [["car"], ["front"], ["rear"], AXLES][rng.integers(4)]
        parts["car"], parts["car.motors"] = str(rng.choice(["roadster", "formula"])), {
            place: {
                "torque": anywhere(rng, 10, 400), "limit_rpm": 15000, "ratio": rng.uniform(1, 14),
                "inertia": anywhere(rng, 0, 0.05), "stall_loss": anywhere(rng, 0, 5000),
                "per_wheel": place != "car" and bool(rng.random() < 0.5),
            } for place in places
        }  # fmt: skip
        size, power = anywhere(rng, 0.05, 50), anywhere(rng, 1e4, 1e6)
        parts["car.battery"] = {"energy_kwh": size, "power": power}
    if rng.random() < 0.25:
        for axle, (key, span) in itertools.product(AXLES, ranges("", Compliance).items()):
            parts[f"car.{axle}.compliance{key}"] = 0.25 * rng.uniform(*span)
        parts |= {f"car.steering.{key}_deg": rng.uniform(0, 15) for key in ("caster", "kingpin")}
        parts["car.steering.column_compliance"] = rng.uniform(0, 1)
    if rng.random() < 0.25:
        parts |= {f"car.{axle}.heave_spring": anywhere(rng, 0, 1e5) for axle in AXLES}
        places = itertools.product((0.02, 0.2), (0.02, 0.2), (0, 20))
        rows = [[*place, *rng.uniform((-0.5, 0.5, 0.2), (3, 1.5, 0.8))] for place in places]
        parts["car.aero.map"] = {"rows": np.array(rows).tolist(), "adds": bool(rng.random() < 0.5)}
    return parts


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
    settings |= random_parts(rng)
    optional = ".motor.", ".corner.", ".motors.", ".battery."
    lacking = [part for part in optional if f"car{part[:-1]}" not in settings]
    lacking += [f".motors.{p}" for p in ("car", *AXLES) if p not in settings.get("car.motors", ())]
    keys = [key for key in numbers if not any(part in key for part in lacking)]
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
    log = sim.run(random_controls(rng, sim.setup.car.top_gear), SECONDS, rate=20)
    assert np.isfinite(log.rows).all()
    if battery := sim.setup.car.battery:
        assert log["battery_power"].max() < 1.01 * battery.power, "the battery's limit"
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
