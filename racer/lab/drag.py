"""Drag on any body, with diagnostics; and a car's air forces against speed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from racer.common import STANDARD_GRAVITY, Numbers
from racer.config.setup import Setup
from racer.physics.vehicle.aero import projected_area
from racer.sim.build.aero import acting_aero, shape_arguments, shape_record


def _no_force() -> Numbers:
    return np.zeros(3)


@dataclass(frozen=True)
class Drag:
    """Forces [N] are in the axes that the velocity was given in."""

    force: Numbers = field(default_factory=_no_force)
    linear_force: Numbers = field(default_factory=_no_force)
    quadratic_force: Numbers = field(default_factory=_no_force)
    speed: float = 0.0  # through the air [m/s]
    dynamic_pressure: float = 0.0  # Pa
    area: float = 0.0  # m², as used
    drag_gravity_ratio: float | None = None  # far below 1 drag is minor; above 1 it rules
    valid: bool = False


def drag(
    velocity: ArrayLike,
    cd: float = 0.0,
    area: float | None = None,
    air_density: float = 1.225,
    linear: float = 0.0,
    linear_body: ArrayLike = (0, 0, 0),
    wind: ArrayLike = (0, 0, 0),
    rotation: ArrayLike = ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    shape: str | None = None,
    size: ArrayLike = (0, 0, 0),
    radius: float = 0.0,
    length: float = 0.0,
    axis: ArrayLike = (1, 0, 0),
    axis_frame: str = "body",
    mass: float | None = None,
    gravity: float = STANDARD_GRAVITY,
) -> Drag:
    """Return F = -(linear + ρ cd A |v| / 2) v - R diag(linear_body) Rᵀ v, with v through the air.

    `rotation` R takes body axes to the world. A stated `area` wins; otherwise it is that of the
    `shape` seen along v: a "box" of `size`, a "sphere" of `radius`, or a "cylinder" of `radius`
    and `length` about `axis`. A `mass` gives the ratio of drag to weight under `gravity`.

    It fails closed: an input that is not finite, or is negative where it may not be, gives no force
    and `valid` false. It never raises.
    """
    try:
        v, per_axis, air, box, pole = (
            np.array(vector, float).reshape(3)
            for vector in (velocity, linear_body, wind, size, axis)
        )
        turn = np.array(rotation, float).reshape(3, 3)
        scalars = cd, area or 0, air_density, linear, radius, length, mass or 0, gravity
        sizes = np.concatenate([np.array(scalars, float), per_axis, box])
    except (TypeError, ValueError, OverflowError):
        return Drag()
    known = shape in (None, "box", "sphere", "cylinder") and axis_frame in ("body", "world")
    finite = np.isfinite([*v, *air, *pole, *turn.flat, *sizes]).all()
    sizeless = area is None and shape is None and cd > 0
    if not (known and finite) or sizes.min() < 0 or mass == 0 or sizeless or not pole.any():
        return Drag()

    with np.errstate(all="ignore"):  # an overflow is caught below
        v -= air
        speed = math.hypot(*v)
        if area is None and shape:
            record = shape_record(shape, box.tolist(), radius, length, pole.tolist())
            heading = v / speed if speed else turn[:, 0]
            along_axis = record["axis"] @ (heading if axis_frame == "world" else turn.T @ heading)
            area = projected_area(record, turn.T @ heading, along_axis)
        used = float(area or 0)
        quadratic = -0.5 * air_density * cd * used * speed * v + 0.0
        in_proportion = -linear * v - turn @ (per_axis * (turn.T @ v)) + 0.0
        force, pressure = in_proportion + quadratic, 0.5 * air_density * speed * speed
    if not np.isfinite([*force, pressure]).all():
        return Drag()
    ratio = math.hypot(*force) / (mass * gravity) if mass and mass * gravity else None
    return Drag(force, in_proportion, quadratic, speed, pressure, used, ratio, True)


def car_air_forces(
    setup: Setup, speeds: Sequence[float], sideslip: float = 0.0
) -> list[dict[str, Any]]:
    """Return a level car's drag and downforce at each road speed [m/s], heading along x."""
    body, air = setup.car.body, setup.settings.environment
    rows, weight = [], body.mass * air.gravity
    for speed in speeds:
        velocity = speed * np.array([math.cos(sideslip), math.sin(sideslip), 0])
        ahead, aside, _ = velocity - air.wind
        aero = acting_aero(setup.car, math.degrees(math.atan2(abs(aside), max(ahead, 0))))
        area: Any = shape_arguments(setup.car) if aero.area == "shape" else {"area": aero.area}
        on_body = drag(
            velocity, aero.cd, air_density=air.air_density, linear=aero.linear,
            linear_body=aero.linear_body, wind=air.wind, axis_frame=aero.axis_frame, **area,
        )  # fmt: skip
        forward = velocity[0] - air.wind[0]
        pressure = 0.5 * air.air_density * forward * abs(forward)
        loads = [(aero.pressure_center, on_body.force)] + [
            (
                wing.position,
                -wing.area * np.array([wing.cd * pressure, 0, wing.cl * max(pressure, 0)]),
            )
            for wing in aero.wings
        ]
        wings = sum((force for _, force in loads[1:]), np.zeros(3))
        total = on_body.force + wings * (1, 1, 0)
        # Moments about the rear contact points give the front axle's share.
        behind = body.front_share * body.wheelbase
        front = sum((z + body.cg_height) * f[0] - (x + behind) * f[2] for (x, _, z), f in loads)
        rows.append({
            "speed": speed,
            "dynamic_pressure": on_body.dynamic_pressure,
            "area": on_body.area,
            "drag": math.hypot(*total),
            "linear_drag": math.hypot(*on_body.linear_force),
            "quadratic_drag": math.hypot(*on_body.quadratic_force),
            "wing_drag": float(abs(wings[0])),
            "downforce": float(0 - wings[2]),
            "front_axle_load": float(front / body.wheelbase) + 0.0,
            "drag_power": float(0 - total @ velocity),
            "drag_gravity_ratio": math.hypot(*total) / weight if weight else None,
            "valid": on_body.valid,
        })  # fmt: skip
    return rows
