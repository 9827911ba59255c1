"""What a car's file amounts to: the figures of a setup sheet, by closed forms at ride height."""

import math
from typing import Any, NamedTuple

import numpy as np

from racer.common import STANDARD_GRAVITY, Numbers
from racer.lab.metrics import Metric
from racer.sim.build import Build
from racer.sim.build.chassis import corner_masses
from racer.sim.treadmill import rolling_radius

AIR_SPEED = 50.0  # m/s, at which the air's loads are given


def _figure(label: str, unit: str, decimals: int) -> Metric:
    return Metric(label, unit, decimals, None, "")


BY_AXLE = {
    "weight_share": _figure("Weight", "share", 1),
    "wheel_rate": _figure("Wheel rate", "N/m", 0),
    "ride_frequency": _figure("Ride frequency", "Hz", 2),
    "hop_frequency": _figure("Wheel-hop frequency", "Hz", 1),
    "bump_damping_ratio": _figure("Damping ratio, slow bump", "", 2),
    "rebound_damping_ratio": _figure("Damping ratio, slow rebound", "", 2),
    "roll_center_height": _figure("Roll centre height", "m", 3),
    "roll_stiffness": _figure("Roll stiffness, with the tires", "N m/rad", 0),
    "load_transfer_share": _figure("Lateral load transfer", "share", 1),
    "downforce": _figure(f"Load from the air at {3.6 * AIR_SPEED:.0f} km/h", "N", 0),
    "aero_balance": _figure("Aero balance", "share", 1),
}


class CarSummary(NamedTuple):
    axles: dict[str, list[float | None]]  # front and rear, by the keys of BY_AXLE
    roll_gradient_deg_per_g: float | None  # none, if the springs cannot hold the body up
    gear_speeds: list[float]  # m/s at the rev limit, with no wheelspin


def _at_ride_height(spec: Any, name: str, slope: bool = False) -> Numbers:
    """Return a value of the linkage, or its slope by travel, for the two left wheels."""
    found = []
    for wheel in (0, 2):
        values = spec["linkage"][wheel][name]
        travel = spec["linkage_start"][wheel]
        travel = travel + np.arange(len(values)) / spec["linkage_density"][wheel]
        found.append(np.interp(0, travel, np.gradient(values, travel) if slope else values))
    return np.array(found)


def _air_loads(spec: Any, height: float) -> Numbers:
    """Return each axle's load [N] at a steady speed. Drag above the road moves load rearward."""
    shape, pressure = spec["shape"], 0.5 * spec["air_density"] * AIR_SPEED**2
    along = abs(shape["axis"][0])
    area = shape["faces"][0] + shape["end"] * along + shape["side"] * math.sqrt(1 - along**2)
    drag = pressure * spec["cd"] * (shape["fixed"] + area)
    drag += (spec["linear_drag"] + spec["linear_body"][0]) * AIR_SPEED
    nose_down = pressure * (spec["wing_lift_moment"][1] + spec["wing_drag_moment"][1])
    nose_down -= drag * spec["pressure_centre"][2]
    nose_down -= (drag + pressure * spec["wing_drag_area"]) * height
    down, (ahead, behind) = pressure * spec["wing_lift_area"], spec["hub_x"][::2]
    front = (nose_down - down * behind) / (ahead - behind)
    return np.array([front, down - front])


def summary_of(tables: Build) -> CarSummary:
    spec, car = tables.spec[0], tables.setup.car
    corner, wheel = corner_masses(car)[::2], spec["wheel_mass"][::2]
    sprung, tire = corner - wheel, spec["tire"]["vertical_stiffness"][::2]
    rate, track = _at_ride_height(spec, "spring_force", slope=True), 2 * spec["hub_y"][::2]
    centres = _at_ride_height(spec, "y_slope") * track / 2
    heaving = rate + spec["heave_rate"][::2] * (spec["heave_to"][::2] == 0)
    to_wheel = _at_ride_height(spec, "motion_ratio") ** 2

    # An axle's moment is that of its springs, in series with its tires, and that of its links.
    springs, tires = np.array([rate + 2 * spec["roll_bar"][::2], tire]) * track**2 / 2
    through, links = tires / (springs + tires), 2 * sprung * centres
    roll = springs * through
    whole = car.body.mass * car.body.cg_height
    leaning = STANDARD_GRAVITY * (whole - links @ through)  # N m/rad, as the weight moves outward
    angle = (whole - links @ through) / (roll.sum() - leaning)  # rad for each m/s²
    moments = roll * angle + links * through

    rest = spec["tire"]["radius"][0] - corner[0] * spec["gravity"] / tire[0]
    air = _air_loads(spec, rest - spec["hub_z"][0])
    with np.errstate(invalid="ignore", divide="ignore"):
        critical = 2 * np.sqrt(heaving * sprung)
        axles = {
            "weight_share": corner / corner.sum(),
            "wheel_rate": heaving,
            "ride_frequency": np.sqrt(heaving * tire / (heaving + tire) / sprung) / math.tau,
            "hop_frequency": np.sqrt((heaving + tire) / wheel) / math.tau,
            "bump_damping_ratio": to_wheel * spec["bump_slope"][0, ::2] / critical,
            "rebound_damping_ratio": to_wheel * spec["rebound_slope"][0, ::2] / critical,
            "roll_center_height": centres,
            "roll_stiffness": roll,
            "load_transfer_share": moments / track / (moments / track).sum(),
            "downforce": air,
            "aero_balance": air / air.sum() if air.min() > 0 else air * np.nan,
        }
    ratios = spec["ratio"][2 : spec["gears"] + 2]
    return CarSummary(
        {n: [v if math.isfinite(v) else None for v in pair.tolist()] for n, pair in axles.items()},
        math.degrees(angle * STANDARD_GRAVITY) if roll.sum() > leaning else None,
        (spec["limit_speed"] / ratios * rolling_radius(tables.spec)).tolist(),
    )
