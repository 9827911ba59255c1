"""The body and its four corners, in the kernel's terms."""

import math
from typing import Any

import numpy as np

from racer.common import STANDARD_GRAVITY, Numbers
from racer.config.car import Axle, Car, Linkage, damper_points
from racer.config.errors import InputError
from racer.config.setup import Setup
from racer.physics.jit.fields import as_attributes
from racer.physics.layout import LINKAGE_POINTS
from racer.physics.tire.carcass import deflection_under
from racer.sim.build.aero import resting_heights
from racer.sim.build.corners import linkage_of, steering_of

SIDES = np.array([1.0, -1.0, 1.0, -1.0])  # +1 on the left
_PAST_STOPS = 0.04  # m of linkage table beyond each stop
_NEVER = 1e3  # m of travel
_SPHERE_SINK = 0.01  # m that four of the body's spheres sink under the whole car
_SPHERE_DAMPING = 0.6  # s/m, over their stiffness
_SPHERE_FRICTION = 0.6


def by_wheel(front: float, rear: float) -> Numbers:
    return np.array([front, front, rear, rear], float)


def corner_masses(car: Car) -> Numbers:
    """Return the mass [kg] that each wheel carries at rest."""
    return car.body.mass * by_wheel(car.body.front_share, 1 - car.body.front_share) / 2


def tire_sag(spec: Any, loads: Numbers) -> Numbers:
    """Return how far [m] below its unloaded radius each hub stands, at rest."""
    tire = as_attributes(spec["tire"])
    return deflection_under(tire, loads) - tire.oversize


def build_chassis(spec: Any, setup: Setup) -> Numbers:
    """Fill in a SPEC record whose tires and gravity are already there.

    Returns the sprung mass's centre, from the whole car's.
    """
    car, body = setup.car, setup.car.body
    loads = corner_masses(car) * spec["gravity"]
    wheel_mass = by_wheel(car.front.wheel_mass, car.rear.wheel_mass)
    loaded_radius = spec["tire"]["radius"] - tire_sag(spec, loads)
    # From the whole car's centre of mass, and then from the sprung mass's.
    hubs = np.column_stack([
        body.wheelbase * by_wheel(1 - body.front_share, -body.front_share),
        SIDES * by_wheel(car.front.track, car.rear.track) / 2,
        loaded_radius - body.cg_height,
    ])  # fmt: skip
    spec["mass"], spec["sprung_mass"] = body.mass, body.mass - wheel_mass.sum()
    sprung_centre = -(wheel_mass[:, None] * hubs).sum(0) / spec["sprung_mass"]
    _share_inertia(
        spec, car, np.vstack([hubs, sprung_centre]), np.append(wheel_mass, spec["sprung_mass"])
    )
    spec["hub_x"], spec["hub_y"], spec["hub_z"] = (hubs - sprung_centre).T
    spec["wheel_mass"] = wheel_mass
    _place_hull(spec, car, road_z=-body.cg_height - sprung_centre[2])

    x, y = spec["hub_x"], spec["hub_y"]
    mobility = np.outer(y, y) / spec["inertia"][0] + np.outer(x, x) / spec["inertia"][1]
    spec["mount_mobility"] = abs(mobility + 1 / spec["sprung_mass"]).sum(1)
    measured = linkage_of(setup, "front"), linkage_of(setup, "rear")
    for wheel, axle in enumerate((car.front, car.front, car.rear, car.rear)):
        _hang_corner(spec, wheel, axle)
        preload = loads[wheel] - wheel_mass[wheel] * spec["gravity"]
        _lay_linkage(spec, wheel, axle, measured[wheel // 2], preload)

    steering = steering_of(setup)
    spec["steering_lock"], spec["steering_ratio"] = math.radians(steering.lock_deg), steering.ratio
    spec["caster_trail"], spec["steered"] = steering.caster_trail, by_wheel(1, 0)
    spec["kingpin_offset"] = steering.kingpin_offset
    spec["ackermann"] = spec["steered"] * steering.ackermann * y / body.wheelbase
    spec["floor_offset"] = by_wheel(*resting_heights(car)) - body.ride_height
    if car.bends:
        _lay_bushes(spec["bushes"], car, steering)
    return sprung_centre


def _lay_bushes(table: Any, car: Car, steering: Any) -> None:
    """An inward force and a moment that toes in both have the sign of -SIDES, as toe-in has."""

    def rate(key: str) -> Numbers:
        given = by_wheel(getattr(car.front.compliance, key), getattr(car.rear.compliance, key))
        return np.radians(given) / 1000

    for ours, theirs in (("steer", "toe"), ("lean", "camber")):
        table[f"{ours}_by_fx"] = SIDES * rate(f"{theirs}_by_braking")
        table[f"{ours}_by_fy"] = rate(f"{theirs}_by_side_force")
        table[f"{ours}_by_mz"] = rate(f"{theirs}_by_moment")
    table["tan_caster"] = by_wheel(math.tan(math.radians(steering.caster_deg)), 0)
    table["tan_kingpin"] = SIDES * by_wheel(math.tan(math.radians(steering.kingpin_deg)), 0)
    table["fitted"], table["column"] = (
        1,
        math.radians(steering.column_compliance) / steering.ratio**2,
    )


def _share_inertia(spec: Any, car: Car, places: Numbers, masses: Numbers) -> None:
    """Take the point masses' part out of the whole car's inertia."""
    x, y, z = places.T
    of_points = (masses * np.array([y * y + z * z, x * x + z * z, x * x + y * y])).sum(1)
    spec["inertia"], spec["inertia_xz"] = car.body.inertia - of_points, (masses * x * z).sum()
    if (spec["inertia"] < 0.1 * of_points).any():
        least = ", ".join(f"{1.1 * part:.0f}" for part in of_points)
        raise InputError(
            f"{car.name}: body.inertia includes the wheels, so it must be at least [{least}]"
        )


def _place_hull(spec: Any, car: Car, road_z: float) -> None:
    body = car.body
    size = np.array([body.length, body.width, body.height - body.ride_height])
    radius = min(0.2, 0.4 * size.min())
    middle = (spec["hub_x"][0] + spec["hub_x"][2]) / 2
    centre = np.array([middle, 0, road_z + body.ride_height + size[2] / 2])
    corners = np.array([(x, y, z) for z in (-1, 1) for x in (1, -1) for y in (1, -1)])
    spec["hull_centre"], spec["hull_half_size"] = centre, size / 2 - radius
    spec["spheres"], spec["sphere_radius"] = centre + corners * (size / 2 - radius), radius
    spec["hull_reach"] = np.linalg.norm(spec["spheres"], axis=1).max() + radius + 0.5
    spec["sphere_stiffness"] = (
        body.mass * STANDARD_GRAVITY / 4 / (_SPHERE_SINK * math.sqrt(_SPHERE_SINK))
    )
    spec["sphere_damping"] = _SPHERE_DAMPING * spec["sphere_stiffness"]
    spec["sphere_friction"] = _SPHERE_FRICTION
    spec["hull_mass"] = min(spec["sprung_mass"] / 40, 0.8 / hull_mobility(spec))


def hull_mobility(spec: Any) -> float:
    """Return about the most that 1 N on each of four spheres accelerates one of them [1/kg]."""
    x, y, z = (abs(spec["spheres"]).max(0) + spec["sphere_radius"]) ** 2
    return 4 * max(1 / spec["sprung_mass"], *(np.array([y + z, x + z, x + y]) / spec["inertia"]))


def _hang_corner(spec: Any, wheel: int, axle: Axle) -> None:
    for key in ("wheel_inertia", "bump_travel", "droop_travel", "stop_stiffness"):
        spec[key][wheel] = getattr(axle, key)
    spec["roll_bar"][wheel] = axle.anti_roll_bar
    if axle.heave_spring:
        spec["heaves"], spec["heave_rate"][wheel] = 1, axle.heave_spring
        if axle.heave_gap is not None:
            spec["heave_from"][wheel], spec["heave_to"][wheel] = -_NEVER, axle.heave_gap
    for stroke, damper in (("bump", axle.bump_damping), ("rebound", axle.rebound_damping)):
        speeds, forces = np.array([(0, 0), *damper_points(damper)], float).T
        slopes, knots = np.diff(forces) / np.diff(speeds), len(speeds) - 1
        spec[f"{stroke}_knot"][:knots, wheel] = speeds[:-1]
        spec[f"{stroke}_slope"][:knots, wheel] = np.diff(slopes, prepend=0)
        spec["damper_knots"] = max(spec["damper_knots"], knots)


def _integral(values: Numbers, travel: Numbers) -> Numbers:
    """Return the integral over travel, from ride height."""
    running = np.concatenate([[0], np.cumsum(np.diff(travel) * (values[1:] + values[:-1]) / 2)])
    return running - np.interp(0, travel, running)


def _lay_linkage(
    spec: Any, wheel: int, axle: Axle, measured: Linkage | None, preload: float
) -> None:
    ends = -axle.droop_travel - _PAST_STOPS, axle.bump_travel + _PAST_STOPS
    travel, spacing = np.linspace(*ends, LINKAGE_POINTS, retstep=True)
    spec["linkage_start"][wheel], spec["linkage_density"][wheel] = travel[0], 1 / spacing

    def curve(key: str, plain: Numbers) -> Numbers:
        for linkage in (axle.linkage, measured):
            if linkage and (values := getattr(linkage, key)):
                return _extended(travel, linkage.travel, values)
        return plain

    # The contact point moves at right angles to its line to the roll or pitch centre.
    toward_end = 1 if wheel < 2 else -1
    forward = curve(
        "shift_forward", toward_end * math.tan(math.radians(axle.anti_pitch_deg)) * travel
    )
    outward = curve("shift_outward", 2 * axle.roll_center_height / axle.track * travel)
    camber = axle.camber_deg + curve("camber_deg", axle.camber_gain_deg_per_m * travel)
    toe = axle.toe_deg + curve("toe_deg", axle.toe_gain_deg_per_m * travel)
    ratio = np.maximum(curve("motion_ratio", np.full_like(travel, axle.motion_ratio)), 0.05)

    points, side = spec["linkage"][wheel], SIDES[wheel]
    points["x"] = spec["hub_x"][wheel] + forward - np.interp(0, travel, forward)
    points["y"] = spec["hub_y"][wheel] + side * (outward - np.interp(0, travel, outward))
    points["x_slope"] = np.gradient(forward, spacing)
    points["y_slope"] = side * np.gradient(outward, spacing)
    points["sin_camber"] = -side * np.sin(np.radians(camber.clip(-45, 45)))
    points["tan_toe"] = -side * np.tan(np.radians(toe.clip(-30, 30)))
    points["motion_ratio"] = ratio
    in_spring = preload / np.interp(0, travel, ratio) + axle.spring * _integral(ratio, travel)
    points["spring_force"] = ratio * in_spring
    points["spring_energy"] = _integral(points["spring_force"], travel)


def _extended(at: Numbers, knots: tuple[float, ...], values: tuple[float, ...]) -> Numbers:
    """Interpolate linearly, and go on straight past both ends."""
    before = np.minimum(at - knots[0], 0) * (values[1] - values[0]) / (knots[1] - knots[0])
    after = np.maximum(at - knots[-1], 0) * (values[-1] - values[-2]) / (knots[-1] - knots[-2])
    return np.interp(at, knots, values) + before + after
