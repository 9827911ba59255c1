"""Each tire against the road's tangent plane: its load, its axes and its speeds."""

import math

from racer.physics.compile import Record, leaf, stage
from racer.physics.maths import atan
from racer.physics.road import RoadTables, ground_inline
from racer.physics.vectors import (
    Vector,
    add,
    add_scaled,
    cross,
    dot,
    load,
    of_wheel,
    rotation_of,
    scale,
    set_wheel,
    store,
    to_body,
)

LEAST_GRIP = 1e-4  # the force laws divide by grip


@stage
def find_road(spec: Record, state: Record, work: Record, tables: RoadTables) -> None:
    layer = tables.table[0].tread_layer
    for i in range(spec.wheels):
        x, y = work.world_x[i], work.world_y[i]
        ground, state.node[i] = ground_inline(tables, layer, state.node[i], x, y)
        work.road_height[i], work.road_slope_x[i], work.road_slope_y[i] = ground[:3]
        work.grip[i] = max(ground[3] * spec.grip, LEAST_GRIP)
        work.road_drag[i], work.surface[i] = ground[4:]


@leaf
def wheel_up(axle: Vector) -> Vector:
    """Return the direction from a wheel's bottom point to its hub, in body axes."""
    return scale(
        add_scaled((0.0, 0.0, 1.0), axle, -axle[2]), 1.0 / math.sqrt(1 - axle[2] * axle[2])
    )


@stage
def touch_road(spec: Record, state: Record, work: Record) -> None:
    """Treat the wheel as a disc whose lowest point presses a spring and damper into the road."""
    tire, axes = spec.tire, rotation_of(state.attitude)
    velocity, turning = to_body(axes, load(state.velocity)), load(state.angular_velocity)
    store(work.velocity, velocity)
    for i in range(spec.wheels):
        sx, sy, radius = work.road_slope_x[i], work.road_slope_y[i], tire.radius[i]
        level = 1.0 / math.sqrt(1.0 + sx * sx + sy * sy)
        normal, axle = to_body(axes, (-sx * level, -sy * level, level)), of_wheel(work.axle, i)
        to_hub = scale(wheel_up(axle), radius)
        sin_camber = dot(axle, normal)
        cos_camber = math.sqrt(max(1.0 - sin_camber * sin_camber, 1e-6))
        hub_height = (work.world_z[i] - work.road_height[i]) * level + dot(to_hub, normal)
        deflection = radius * cos_camber - hub_height
        bottom = work.bottom_x[i], work.bottom_y[i], spec.hub_z[i] - radius + state.travel[i]
        per_cos = 1.0 / cos_camber
        lowest = add_scaled(
            add(bottom, to_hub), add_scaled(normal, axle, -sin_camber), -radius * per_cos
        )
        set_wheel(work.contact, i, add_scaled(lowest, normal, deflection))
        set_wheel(work.heading, i, scale(cross(axle, normal), per_cos))
        set_wheel(work.normal, i, normal)
        work.sin_camber[i], work.deflection[i] = sin_camber, deflection
    for i in range(spec.wheels):
        normal, heading = of_wheel(work.normal, i), of_wheel(work.heading, i)
        carried = add(velocity, cross(turning, of_wheel(work.contact, i)))
        moving = add_scaled(carried, (work.x_slope[i], work.y_slope[i], 1.0), state.travel_rate[i])
        work.forward_speed[i] = dot(moving, heading)
        work.side_speed[i] = dot(moving, cross(normal, heading))
        work.deflection_rate[i] = -dot(moving, normal)
        yaw_rate = dot(turning, normal) + spec.steered[i] * work.steer_rate
        work.spin[i] = yaw_rate + state.omega[i] * work.sin_camber[i]
        push = tire.vertical_stiffness[i] * work.deflection[i]
        # The damper can at most double the spring, so the load starts from zero on landing.
        fz = max(0.0, push + min(push, tire.vertical_damping[i] * work.deflection_rate[i]))
        relative = min(fz / tire.nominal_load[i], 5.0)
        squash = tire.squash_d[i] * atan(tire.squash_b[i] * relative) + tire.squash_f[i] * relative
        work.fz[i], work.rolling_radius[i] = fz, tire.radius[i] - tire.squash[i] * squash
        work.tread_speed[i] = state.omega[i] * work.rolling_radius[i]
