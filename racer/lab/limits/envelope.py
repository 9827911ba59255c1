"""The g-g-v envelope as a WHAT: its metrics at one speed, and its outlines at all."""

import numpy as np

from racer.common import STANDARD_GRAVITY, Numbers
from racer.config.errors import InputError, number
from racer.driver.envelope import ANGLES, geared_top_speed, measure_envelope, speed_range
from racer.lab.maneuvers.parts import Attempt, Chart, Curves, Fault, Maneuver
from racer.physics.channels import Channel
from racer.physics.vehicle.trimming import LIMITS
from racer.sim.build import Build
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

SPEED = Channel("speed", "m/s", "Size of the velocity of the centre of mass")
AX = Channel("ax", "m/s^2", "Acceleration along the velocity, drag included")
AY = Channel("ay", "m/s^2", "Acceleration across the velocity, to the left")
LIMIT = Channel(
    "limit", "1", "What holds the car back: " + ", ".join(f"{n} {w}" for n, w in enumerate(LIMITS))
)
_SLOWEST = 3.0  # m/s
_LATERAL, _FORWARD = "Lateral [g]", "Forward [g]"


def held_speed(tables: Build, speed: float) -> float:
    if number("speed", speed, _SLOWEST) > (top := geared_top_speed(tables)):
        name = tables.setup.car.name
        raise InputError(f"{name} is geared for {top:.3g} m/s, so cannot be held at {speed:.3g}")
    return speed


def _measure(sim: Simulation, speed: float) -> Attempt:
    """The log has the outline at `speed` first, and then those of the whole range."""
    asked = measure_envelope(sim.build, [held_speed(sim.build, speed)])
    both = asked, measure_envelope(sim.build, speed_range(sim.build))
    columns = {SPEED: np.repeat([speed, *both[1].speeds], len(ANGLES))}
    columns |= {c: np.vstack([getattr(e, c.name) for e in both]) for c in (AX, AY, LIMIT)}
    least, most, widest = asked.extents[0] / STANDARD_GRAVITY
    metrics = {
        "max_lateral_g": asked.steady_ay[0] / STANDARD_GRAVITY,
        "peak_lateral_g": widest,
        "max_braking_g": -least,
        "max_traction_g": most,
        "speed": speed,
    }
    faults = [Fault(f"the car lacks the power to hold {speed:.3g} m/s", ["max_lateral_g"])]
    return Attempt(Log.of(columns), metrics, faults * bool(np.isnan(asked.steady_ay[0])))


def _outlines(log: Log) -> list[Numbers]:
    """Return the speed [km/h], ax and ay [g] and the limit, each by outline and by angle."""
    scales = 3.6, 1 / STANDARD_GRAVITY, 1 / STANDARD_GRAVITY, 1
    return [scale * log[c].reshape(-1, len(ANGLES)) for c, scale in zip(log, scales, strict=True)]


def _mirrored(ay: Numbers, ax: Numbers) -> tuple[Numbers, Numbers]:
    return np.concatenate([ay, -ay[::-1]]), np.concatenate([ax, ax[::-1]])


def _at_speed(log: Log) -> Curves:
    _, ax, ay, _ = _outlines(log)
    return {"envelope": _mirrored(ay[0], ax[0])}


def _by_limit(log: Log) -> Curves:
    _, ax, ay, limit = (values[0] for values in _outlines(log))
    return {LIMITS[int(n)]: _mirrored(ay[limit == n], ax[limit == n]) for n in np.unique(limit)}


def _by_speed(log: Log) -> Curves:
    speed, ax, ay, _ = (values[1::3] for values in _outlines(log))
    return {f"{v[0]:.0f} km/h": _mirrored(y, x) for v, x, y in zip(speed, ax, ay, strict=True)}


def _extents(log: Log) -> Curves:
    speed, ax, ay, _ = (values[1:] for values in _outlines(log))
    found = {"cornering": ay.max(axis=1), "braking": -ax[:, -1], "traction": ax[:, 0]}
    return {name: (speed[:, 0], values) for name, values in found.items()}


ENVELOPE = Maneuver(
    "envelope",
    "The g-g-v envelope: all that the car can hold, at each speed",
    _measure,
    lambda log, build: {},
    {"speed": 20.0},
    (
        Chart("What limits it, at this speed", _LATERAL, _FORWARD, _by_limit, style="dots"),
        Chart("By speed", _LATERAL, _FORWARD, _by_speed, style="to scale"),
        Chart("Peaks", "Speed [km/h]", "g", _extents, in_reports=True),
    ),
    main="max_lateral_g",
    is_driven=False,
    report_charts=[Chart("At this speed", _LATERAL, _FORWARD, _at_speed, style="to scale")],
)
