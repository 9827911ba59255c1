"""Each tire against the road's tangent plane: its load, its axes and its speeds."""

import math

from racer.physics.jit.kernels import Record, leaf
from racer.physics.jit.lanes import Lanes, any_lane, lanes, maximum, minimum, where
from racer.physics.jit.maths import sin, smoothstep
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import (
    Vector,
    add,
    add_scaled,
    cross,
    dot,
    rotation_of,
    scale,
    to_body,
)
from racer.physics.layout import CAR_PARTS
from racer.physics.road import LEVEL_GROUND, RoadTables, ground_under_tread, tilted
from racer.physics.road.tables import KERB, TABLES
from racer.physics.tire.carcass import growth, rolling_radius, spring_force, stiffness_factor
from racer.physics.vehicle.enveloping import envelop

LEAST_GRIP = 1e-4  # the force laws divide by grip


@unit(*CAR_PARTS, TABLES)
def find_uneven_road(spec: Record, state: Record, work: Record, tables: RoadTables) -> None:
    x, y, _ = work.bottom_in_world
    a, state.node[0] = ground_under_tread(tables, state.node[0], x[0], y[0])
    b, state.node[1] = ground_under_tread(tables, state.node[1], x[1], y[1])
    c, state.node[2] = ground_under_tread(tables, state.node[2], x[2], y[2])
    d, state.node[3] = ground_under_tread(tables, state.node[3], x[3], y[3])
    work.road_height = lanes(a[0], b[0], c[0], d[0])
    work.road_slope_x = lanes(a[1], b[1], c[1], d[1])
    work.road_slope_y = lanes(a[2], b[2], c[2], d[2])
    work.grip = maximum(lanes(a[3], b[3], c[3], d[3]) * spec.grip, LEAST_GRIP)
    work.road_drag, work.surface = lanes(a[4], b[4], c[4], d[4]), lanes(a[5], b[5], c[5], d[5])
    road = tables.table[0]
    if road.measured | road.harmonics | road.features or any_lane(work.surface == KERB):
        envelop(spec, state, work, tables)


@leaf
def find_road(spec: Record, state: Record, work: Record, tables: RoadTables) -> None:
    road, (x, y, _) = tables.table[0], work.bottom_in_world
    work.enveloping = work.relief_slope = 0.0
    if road.nodes | road.harmonics | road.has_patch | road.features:
        find_uneven_road(spec, state, work, tables)
    else:  # a plane, which all four wheels can ask at once
        work.road_height, work.road_slope_x, work.road_slope_y = tilted(
            road, LEVEL_GROUND[:3], x, y
        )
        work.grip = maximum(road.friction * spec.grip, LEAST_GRIP)
        work.road_drag, work.surface = LEVEL_GROUND[4:]


@unit(*CAR_PARTS)
def shake_posts(spec: Record, state: Record, work: Record) -> None:
    """Raise the road under each wheel by a sine, which grows over its first second."""
    time = state.tick * spec.step
    work.road_height += spec.post_height * (smoothstep(time)[0] * sin(spec.post_frequency * time))
    work.enveloping = 1.0  # as on the cams, the tire's damper then feels the road's own speed


@leaf
def vertical_rate(spec: Record, state: Record) -> Lanes:
    return spec.tire.vertical_stiffness * (1.0 + state.tread.more_vertical)


@leaf
def wheel_up(axle: Vector) -> Vector:
    """Return the direction from a wheel's bottom point to its hub, in body axes."""
    return scale(
        add_scaled((0.0, 0.0, 1.0), axle, -axle[2]), 1.0 / math.sqrt(1 - axle[2] * axle[2])
    )


@unit(*CAR_PARTS)
def tire_contact(spec: Record, state: Record, work: Record) -> None:
    """Treat the wheel as a disc whose lowest point presses a spring and damper into the road."""
    tire, axes = spec.tire, rotation_of(state.attitude)
    velocity, angular_velocity = to_body(axes, state.velocity), state.angular_velocity
    work.velocity = velocity
    sx, sy, radius = work.road_slope_x, work.road_slope_y, tire.radius
    level = 1.0 / math.sqrt(1.0 + sx * sx + sy * sy)
    normal, axle = to_body(axes, (-sx * level, -sy * level, level)), work.axle
    to_hub = scale(wheel_up(axle), radius)
    sin_camber = dot(axle, normal)
    cos_camber = math.sqrt(maximum(1.0 - sin_camber * sin_camber, 1e-6))
    hub_height = (work.bottom_in_world[2] - work.road_height) * level + dot(to_hub, normal)
    deflection = radius * cos_camber - hub_height
    bottom = work.bottom_x, work.bottom_y, spec.hub_z - radius + state.travel
    per_cos = 1.0 / cos_camber
    lowest = add_scaled(
        add(bottom, to_hub), add_scaled(normal, axle, -sin_camber), -radius * per_cos
    )
    work.contact = add_scaled(lowest, normal, deflection)
    heading = work.heading = scale(cross(axle, normal), per_cos)
    work.normal, work.sin_camber, work.deflection = normal, sin_camber, deflection

    carried = add(velocity, cross(angular_velocity, work.contact))
    moving = add_scaled(carried, (work.x_slope, work.y_slope, 1.0), state.travel_rate)
    work.forward_speed = dot(moving, heading)
    work.side_speed = dot(moving, cross(normal, heading))
    work.deflection_rate = -dot(moving, normal)
    yaw_rate = dot(angular_velocity, normal) + spec.steered * work.steer_rate
    work.spin = yaw_rate + state.omega * work.sin_camber

    rate = vertical_rate(spec, state)
    push = spring_force(tire, rate, deflection)
    if any_lane(work.enveloping > 0.0):
        # The cams' slope is not the rate at which they rise, and the damper must have that.
        true_rate = (deflection - state.tread.pressed) * spec.step_rate
        work.deflection_rate = where(work.enveloping > 0.0, true_rate, work.deflection_rate)
        work.mean_push = 0.5 * (push + spring_force(tire, rate, state.tread.pressed))
    state.tread.pressed = deflection
    if tire.flexes:
        push = spring_force(tire, rate, deflection + growth(tire, state.omega))
        push *= stiffness_factor(tire, state.omega, state.tread.softening)
    # The damper can at most double the spring, so the load starts from zero on landing.
    work.fz = maximum(0.0, push + minimum(push, tire.vertical_damping * work.deflection_rate))
    work.rolling_radius = rolling_radius(tire, work.fz)
    if tire.flexes:
        work.rolling_radius += growth(tire, state.omega)
    work.tread_speed = state.omega * work.rolling_radius
