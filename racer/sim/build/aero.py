"""A car's aerodynamics, in the kernel's terms."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from racer.config.aero import Aero, AeroMap, Wing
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


def _areas(aero_map: AeroMap) -> NDArray[np.float64]:
    """Return ClA on the front axle, that on the rear, and CdA; by both heights and by yaw."""
    *_, lift, drag, front = np.array(sorted(aero_map.rows)).T
    return np.stack([lift * front, lift * (1 - front), drag], -1).reshape(
        *map(len, aero_map.axes), 3
    )


def resting_heights(car: Car) -> list[float]:
    axles = car.front, car.rear
    return [car.body.ride_height if a.ride_height is None else a.ride_height for a in axles]


def mapped_areas(car: Car, yaw_deg: float = 0.0) -> NDArray[np.float64]:
    """Return those three of a car's map [m²], at its ride heights at rest."""
    areas = _areas(car.aero.map)
    for axis, value in zip(car.aero.map.axes, (*resting_heights(car), yaw_deg), strict=True):
        weights = [np.interp(value, axis, unit) for unit in np.eye(len(axis))]
        areas = np.tensordot(weights, areas, 1)
    return areas


def acting_aero(car: Car, yaw_deg: float = 0.0) -> Aero:
    """Return the body and the wings that do what the car does at its ride heights at rest."""
    aero, body = car.aero, car.body
    if not aero.map.rows:
        return aero
    road, behind = -body.cg_height, -body.wheelbase * body.front_share
    (*lifts, drag), straight = mapped_areas(car, yaw_deg), mapped_areas(car)[2]
    if not aero.map.adds:  # its drag is the body's, so that it also slows a car that slides
        aero = Aero(cd=1, area=straight, pressure_center=(0, 0, road), map=aero.map)
        drag -= straight
    axles = zip(lifts, (behind + body.wheelbase, behind), strict=True)
    wings = (Wing(area=1, cl=lift, cd=drag / 2, position=(x, 0, road)) for lift, x in axles)
    return replace(aero, wings=(*aero.wings, *wings))


def build_aero(spec: Any, car: Car, sprung_centre: NDArray[np.float64]) -> None:
    aero = acting_aero(car)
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
    if car.aero.map.rows:
        table, axes = spec["aero_map"], car.aero.map.axes
        table["counts"], table["road_z"] = [*map(len, axes)], -car.body.cg_height - sprung_centre[2]
        for row, axis in zip(table["axes"], (*axes[:2], [*np.radians(axes[2])]), strict=True):
            row[: len(axis)] = axis
        areas = (_areas(car.aero.map) - mapped_areas(car)).reshape(-1, 3)
        table["areas"][: len(areas)] = areas
        table["lift_scale"] = table["drag_scale"] = 1
