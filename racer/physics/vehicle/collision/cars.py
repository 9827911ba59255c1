"""One car against another. Seen from above each is a box, and they meet inelastically.

The impulse is equal and opposite and acts at one point, so momentum and angular momentum are kept.
It never does more than stop the approach, or the sliding, so it can only take energy away. Bodywork
crushes, so the impulse of one step is limited until the cars are deep in each other.
"""

import math

from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.maths import TINY, between, clamp, hypot
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import (
    Vector,
    add,
    add_scaled,
    cross,
    dot,
    rotation_of,
    scale,
    subtract,
    to_body,
    to_world,
)
from racer.physics.layout import CAR
from racer.physics.vehicle.body import accelerations, hub

FRICTION = 0.3
_FIRST_CRUSH, _CRUSH_RATE = 100.0, 3000.0  # m/s² at a touch, and more for each m of depth
_CRUSHED = 0.4  # m, past which nothing gives
_SLACK, _PARTING = 0.01, 1.0  # m of overlap that may stay; m/s at which the rest is undone
_FLUSH = 0.02  # m of depth by which a touch is spread along a nearly parallel face

Box = tuple[Vector, Vector, Vector, Vector]  # its centre, two level axes, and its half sizes


@leaf
def box_of(spec: Record, state: Record) -> Box:
    axes, radius = rotation_of(state.attitude), spec.sphere_radius
    x, y, _ = axes[0]
    nose = scale((x, y, 0.0), 1.0 / max(hypot(x, y), TINY))
    centre = add(state.position, to_world(axes, spec.hull_centre))
    half = add(spec.hull_half_size, (radius, radius, radius))
    return centre, nose, (-nose[1], nose[0], 0.0), half


@leaf
def reach_along(box: Box, way: Vector) -> float:
    return box[3][0] * abs(dot(box[1], way)) + box[3][1] * abs(dot(box[2], way))


@stage
def _shallowest_face(own: Box, other: Box) -> tuple[float, Vector, float]:
    """Return the least depth of the other box behind a face, its normal and its half width."""
    apart = subtract(other[0], own[0])
    lengthwise = own[3][0] + reach_along(other, own[1]) - abs(dot(apart, own[1]))
    sideways = own[3][1] + reach_along(other, own[2]) - abs(dot(apart, own[2]))
    if lengthwise < sideways:
        return lengthwise, scale(own[1], math.copysign(1.0, dot(apart, own[1]))), own[3][1]
    return sideways, scale(own[2], math.copysign(1.0, dot(apart, own[2]))), own[3][0]


@leaf
def overlap(a: Box, b: Box) -> float:
    """Return how deep two boxes are in each other [m]. It is negative if they are apart."""
    upright = a[3][2] + b[3][2] - abs(a[0][2] - b[0][2])
    return min(_shallowest_face(a, b)[0], _shallowest_face(b, a)[0], upright)


@stage
def _touching_point(own: Box, other: Box, normal: Vector, half_width: float) -> Vector:
    """Return the centroid of what the other box's nearest edge has pushed in behind a face."""
    facing = 1 if abs(dot(other[1], normal)) > abs(dot(other[2], normal)) else 2
    outward, edge = (other[1], other[2]) if facing == 1 else (other[2], other[1])
    depth, half_edge = (other[3][0], other[3][1]) if facing == 1 else (other[3][1], other[3][0])
    middle = add_scaled(other[0], outward, -math.copysign(depth, dot(outward, normal)))
    along_face, apart = (-normal[1], normal[0], 0.0), subtract(middle, own[0])
    at, rate = dot(apart, along_face), dot(edge, along_face)  # |rate| is over 0.7
    first = clamp((-half_width - at) / rate, -half_edge, half_edge)
    last = clamp((half_width - at) / rate, -half_edge, half_edge)
    sunk, sinking = reach_along(own, normal) - dot(apart, normal) + _FLUSH, -dot(edge, normal)
    if sinking * first < sinking * last:
        first, last = last, first
    deep, shallow = max(sunk + sinking * first, TINY), sunk + sinking * last
    if shallow < 0.0:
        last, shallow = between(first, last, deep / (deep - shallow)), 0.0
    share = (deep + 2.0 * shallow) / (3.0 * (deep + shallow))
    x, y, _ = add_scaled(middle, edge, between(first, last, share))
    return x, y, 0.5 * (own[0][2] + other[0][2])


@stage
def _response(car: Record, point: Vector, way: Vector) -> tuple[float, float, Vector, Vector]:
    """Return a point's speed along a way, and what 1 N s there adds to it and to the body's."""
    spec, state, axes = car.spec, car.state, rotation_of(car.state.attitude)
    arm, push = to_body(axes, subtract(point, state.position)), to_body(axes, way)
    lever = cross(arm, push)
    linear, angular = accelerations(spec, hub(spec, state), push, lever)
    speed = dot(state.velocity, way) + dot(state.angular_velocity, lever)
    return speed, dot(linear, push) + dot(angular, lever), linear, angular


@stage
def _strike(car: Record, point: Vector, way: Vector, impulse: float) -> None:
    """The wheels are carried along, but keep their own speeds up and down, and their spin."""
    spec, state, work = car.spec, car.state, car.work
    speed, mobility, linear, angular = _response(car, point, way)
    axes, linear, angular = (
        rotation_of(state.attitude),
        scale(linear, impulse),
        scale(angular, impulse),
    )
    state.velocity = add(state.velocity, to_world(axes, linear))
    state.angular_velocity = add(state.angular_velocity, angular)
    state.travel_rate -= linear[2] + angular[0] * spec.hub_y - angular[1] * spec.hub_x
    state.omega -= dot(angular, work.axle)
    state.ledger.impacts -= impulse * (speed + 0.5 * mobility * impulse)
    work.outside_force = add_scaled(
        work.outside_force, to_body(axes, way), impulse * spec.step_rate
    )


@stage
def _stopping(a: Record, b: Record, point: Vector, way: Vector) -> tuple[float, float]:
    """Return the impulse on b that would leave both with one speed along a way, and their mass."""
    speed_a, mobility_a, _, _ = _response(a, point, way)
    speed_b, mobility_b, _, _ = _response(b, point, way)
    mass = 1.0 / (mobility_a + mobility_b)
    return mass * (speed_a - speed_b), mass


@unit(CAR, CAR)
def collide(a: Record, b: Record) -> None:
    box_a, box_b, h = box_of(a.spec, a.state), box_of(b.spec, b.state), a.spec.step
    if overlap(box_a, box_b) <= 0.0:
        return
    depth, normal, half_width = _shallowest_face(box_a, box_b)
    depth_b, normal_b, half_width_b = _shallowest_face(box_b, box_a)
    if depth <= depth_b:
        point = _touching_point(box_a, box_b, normal, half_width)
    else:
        point = _touching_point(box_b, box_a, normal_b, half_width_b)
        depth, normal = depth_b, scale(normal_b, -1.0)

    push, mass = _stopping(a, b, point, normal)
    if push > 0.0:
        if depth < _CRUSHED:
            push = min(push, h * mass * (_FIRST_CRUSH + _CRUSH_RATE * depth))
        _strike(a, point, normal, -push)
        _strike(b, point, normal, push)
        along = -normal[1], normal[0], 0.0
        rub = clamp(_stopping(a, b, point, along)[0], -FRICTION * push, FRICTION * push)
        _strike(a, point, along, -rub)
        _strike(b, point, along, rub)
        for work in (a.work, b.work):
            work.impact += push / h
            work.car_push += push / h
    # What is crushed stores nothing, so they are moved apart, about their common centre of mass.
    parting = clamp(depth - _SLACK, 0.0, _PARTING * h) / (a.spec.mass + b.spec.mass)
    a.state.position = add_scaled(a.state.position, normal, -parting * b.spec.mass)
    b.state.position = add_scaled(b.state.position, normal, parting * a.spec.mass)
