"""From a setup to the point car of the minimum-time problem."""

import numpy as np

from racer.config.errors import InputError
from racer.driver import envelope
from racer.driver.optimum.course import Course, course_of
from racer.driver.optimum.lap import PointCar
from racer.driver.optimum.limits import SmoothLimits
from racer.physics.vehicle.collision.cones import CONE_RADIUS
from racer.sim.build import Build

_LOADS = 0.6, 1.5  # of the weight
_LEVEL = 1e-3
_LOCK_USED = 0.92  # the rest is for the tires' slip


def _limits_on(tables: Build, course: Course) -> SmoothLimits:
    """Measure the envelope on the course's usual grip, and at other loads if the road asks it."""
    ground, speeds = course.ground(course.centre), envelope.speed_range(tables)
    grip = float(np.median(ground.grip))
    is_even = max(abs(ground.bank).max(), 1e3 * abs(ground.dip).max(), np.ptp(ground.grip)) < _LEVEL
    usual = envelope.measure_envelope(tables, speeds, grip)
    if is_even:
        return SmoothLimits(usual)
    plain, *others = (  # as changes, which a coarse sweep gets right
        envelope.measure_envelope(tables, speeds, grip, load, coarse=True).extents
        for load in (1.0, *_LOADS)
    )
    return SmoothLimits(
        usual, [*zip(_LOADS, np.array(others) + usual.extents - plain, strict=True)]
    )


def course_for(tables: Build) -> Course:
    return course_of(tables.road, tables.setup.car.body.width / 2)


def point_car(tables: Build) -> PointCar:
    course = course_for(tables)
    spec, body = tables.spec[0], tables.setup.car.body
    if spec["gravity"] < 0.1:
        raise InputError("without gravity there is no lap")
    limits = _limits_on(tables, course)
    if limits.extents(np.zeros(1))[1][0] < 0.02:
        raise InputError(f"{tables.setup.car.name} has too little power to move off")
    middle, weight = body.wheelbase * (0.5 - body.front_share), spec["mass"] * spec["gravity"]
    half_length, rear_load = body.length / 2 + CONE_RADIUS, weight * (1 - body.front_share) / 2
    stiffness = float(tables.tires[1].forces(rear_load, method="none").stiffness_y)
    return PointCar(
        limits,
        top_speed=envelope.geared_top_speed(tables),
        gravity=float(spec["gravity"]),
        tightest=_LOCK_USED / envelope.turning_radius(tables),
        grip=float(np.median(course.ground(course.centre).grip)),
        lift=float(0.5 * spec["air_density"] * spec["wing_lift_area"] / weight),
        outline=(middle - half_length, middle + half_length, body.width / 2 + CONE_RADIUS),
        rear_axle=body.wheelbase * body.front_share,
        rear_slip=float(1.4 * rear_load / spec["gravity"] / stiffness),
    )
