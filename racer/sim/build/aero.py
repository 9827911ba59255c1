"""A car's aerodynamics, in the kernel's terms."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.config.car import Car
from racer.physics.layout import SHAPE


def shape_record(
    shape: str, size: Sequence[float], radius: float, length: float, axis: Sequence[float]
) -> Any:
    """Return the SHAPE record of a box, a sphere or a cylinder."""
    record = np.zeros(1, SHAPE).view(np.recarray)[0]
    if shape == "box":
        record["faces"] = size[1] * size[2], size[0] * size[2], size[0] * size[1]
    elif shape == "sphere":
        record["fixed"] = math.pi * radius * radius
    else:
        record["end"], record["side"] = math.pi * radius * radius, 2 * radius * length
        record["axis"] = np.divide(axis, math.hypot(*axis))
    return record


def shape_arguments(car: Car) -> dict[str, Any]:
    """Return a car's shape for `shape_record`, with the body's sizes where it states none."""
    aero, body = car.aero, car.body
    return {
        "shape": aero.shape,
        "size": aero.size or (body.length, body.width, body.height - body.ride_height),
        "radius": aero.radius or body.width / 2,
        "length": aero.length or body.length,
        "axis": aero.axis,
    }


def build_aero(spec: Any, car: Car, sprung_centre: NDArray[np.float64]) -> None:
    aero = car.aero
    if aero.area == "shape":
        spec["shape"] = shape_record(**shape_arguments(car))
        spec["shape"]["axis_in_world"] = aero.axis_frame == "world"
    else:
        spec["shape"]["fixed"] = aero.area
    spec["cd"], spec["linear_drag"], spec["linear_body"] = aero.cd, aero.linear, aero.linear_body
    spec["pressure_centre"] = aero.pressure_center - sprung_centre
    for wing in aero.wings:  # all go by one airspeed, so they add up to one
        place = wing.position - sprung_centre
        spec["wing_drag_area"] += wing.cd * wing.area
        spec["wing_lift_area"] += wing.cl * wing.area
        spec["wing_drag_moment"] += np.cross(place, (-wing.cd * wing.area, 0, 0))
        spec["wing_lift_moment"] += np.cross(place, (0, 0, -wing.cl * wing.area))
