"""What a practice lap shows: where the car was strained, and what its steering lacked."""

from typing import Any, NamedTuple

import numpy as np

from racer.common import Numbers
from racer.physics.channels import WHEELS
from racer.physics.driver.path_following import LEAST_LOOK_AHEAD, TRACKING_DAMPING, TRACKING_RATE
from racer.sim.controls import Plan

RATE = 50.0  # rows a second
CHANNELS = (
    *("x", "y", "yaw", "yaw_rate", "speed", "sideslip", "ay", "gear_engaged", "path_offset"),
    *(f"{name}_{wheel}" for name in ("alpha", "fz", "grip") for wheel in WHEELS),
)
# Each of these is a strain of 1.
_SLIP = 1.25, 1.35  # of the best slip angle, front and rear
_WIDE = 0.28  # m off the line
_TOO_FAST = 0.04  # share of the planned speed
_LACKING = 1.0  # m/s² of cornering
_LIGHT_SIDE = 0.03  # of the weight, on the two wheels of one side
_NEAR_CONE = 0.03  # m

_MOST_STRAIN = 2.2
# The seconds before a strain that answer for it, and over which that is blurred.
_BLAMED, _SPREAD = 0.64, 0.25
_CLEAR, _SHYING = 0.065, 2.6  # m from a cone, within which the aim moves away by this multiple
_BLUR, _LEAD = 0.35, 0.17  # s over which steering is learnt, and by which it comes earlier
_SLIP_LEAD, _SOFTENING = 0.4, 0.3  # of the sideslip's lag; more steering for sliding tires


class Lap(NamedTuple):
    place: Numbers  # of each row, in waypoints; the timed lap of a circuit is their second round
    log: dict[str, Numbers]
    crashes: list[float]  # places


class Review(NamedTuple):
    """By row."""

    ease: Numbers  # 1 less the strain just after it
    surplus: Numbers  # 1/m by which the car turned too far left just after it
    clearance: float  # m, the least from any cone


def _blurred(values: Numbers, seconds: float) -> Numbers:
    from scipy.ndimage import gaussian_filter1d

    return gaussian_filter1d(values, seconds * RATE)


def _clearances(log: dict[str, Numbers], cones: Any, outline: tuple[float, ...]) -> list[Numbers]:
    """Return the gap [m] from the body to the nearest cone, on its left and on its right."""
    from scipy.spatial import KDTree

    if not len(cones):
        return [np.ones(len(log["x"]))] * 2
    (tail, nose, side), places = outline, np.column_stack([cones["x"], cones["y"]])
    nearest = [*range(1, min(len(cones), 8) + 1)]
    _, near = KDTree(places).query(np.column_stack([log["x"], log["y"]]), nearest)
    seen = (places[near.T] @ (1, 1j) - log["x"] - 1j * log["y"]) * np.exp(-1j * log["yaw"])
    between_rows = log["speed"] / RATE / 2
    lengthwise = np.maximum(tail - seen.real, seen.real - nose) - between_rows
    gaps = np.maximum(abs(seen.imag) - side, lengthwise)
    return [np.where(way * seen.imag > 0, gaps, 1).min(axis=0) for way in (1, -1)]


def _slip_strain(log: dict[str, Numbers], best: Numbers) -> Numbers:
    strains = []
    for wheels, usual, most in zip((WHEELS[:2], WHEELS[2:]), best, _SLIP, strict=True):
        slip, grip = (
            _blurred(np.sum([log[f"fz_{w}"] * log[f"{name}_{w}"] for w in wheels], axis=0), 0.1)
            for name in ("alpha", "grip")
        )
        strains.append(abs(slip) / (most * usual * grip + 1))
    return np.maximum(*strains)


def review(plan: Plan, lap: Lap, cones: Any, outline: tuple[float, ...], slip_lag: float) -> Review:
    """`slip_lag` is the rear tires' slip angle for each m/s² of cornering."""
    from scipy.ndimage import maximum_filter1d

    log, pilot, count = lap.log, plan.pilot[0], len(plan.path)
    speed, rows = np.maximum(log["speed"], 2), np.arange(len(lap.place))
    left, right = _clearances(log, cones, outline)
    shy = (_CLEAR - left).clip(0, 0.2) - (_CLEAR - right).clip(0, 0.2)
    shy += np.interp(lap.place - count, lap.place, shy, left=0)  # the run-up counts too
    # The driver's own equation of tracking, turned round, gives the curvature behind an offset.
    offset = _blurred((log["path_offset"] + _SHYING * shy).clip(-1, 1), _BLUR)
    rate = speed / np.maximum(LEAST_LOOK_AHEAD, speed / TRACKING_RATE[1])
    drift = np.gradient(offset) * RATE
    surplus = np.gradient(drift) * RATE + rate * (2 * TRACKING_DAMPING * drift + rate * offset)

    period = count if pilot["closed"] else None
    wanted = np.interp(lap.place, np.arange(count), plan.path["speed"], period=period)
    sides = np.array([log[f"fz_f{side}"] + log[f"fz_r{side}"] for side in "lr"])
    lighter = _blurred(sides.min(axis=0), 0.15) / sides.sum(axis=0).mean()
    slip = _slip_strain(log, pilot["best_tan_alpha"]) * (log["speed"] > 3)
    strain = np.max([
        slip,
        abs(log["path_offset"]) / _WIDE,
        (log["speed"] - wanted) / (wanted + 5) / _TOO_FAST,
        -np.sign(log["ay"]) * surplus / _LACKING,
        2 - lighter / _LIGHT_SIDE,
        3 - 2 * np.minimum(left, right) / _NEAR_CONE,
    ], axis=0)  # fmt: skip
    surplus *= (1 + _SOFTENING * slip.clip(0, 1) ** 2) / speed**2
    surplus = np.interp(rows + RATE * (_LEAD + _SLIP_LEAD * slip_lag * speed), rows, surplus)
    for row in lap.place.searchsorted(lap.crashes):
        strain[(row - 1.5 * RATE < rows) & (rows <= row)] = _MOST_STRAIN
        surplus[abs(rows - row) < 1.2 * RATE] = 0
    blamed = round(_BLAMED * RATE) | 1
    strain = maximum_filter1d(strain.clip(0, _MOST_STRAIN), blamed, origin=-(blamed // 2))
    return Review(_blurred(1 - strain, _SPREAD), surplus, float(min(left.min(), right.min())))
