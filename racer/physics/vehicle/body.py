"""The motion of the body and of the four wheel masses that slide along its z axis.

Everything is worked in body axes and in free fall; gravity is added at the end. A wheel's
acceleration along z follows from the forces on it alone. Along x and y it is carried by the
body, and so adds to the body's mass matrix. With Sx = Σ m x, Sz = Σ m z and so on over the
wheels, M the whole mass and (p, q, r) the angular velocity:

    M ax + Sz q̇ = Fx        M ay + Sx ṙ - Sz ṗ = Fy        ms az = Fz
    (Ixx + Szz) ṗ + (Ixz - Sxz) ṙ - Sz ay = Mx
    (Iyy + Szz) q̇ - Syz ṙ + Sz ax = My
    (Izz + Sxx + Syy) ṙ + (Ixz - Sxz) ṗ - Syz q̇ + Sx ay = Mz

F and M are the loads from outside, less the terms that are already known.
"""

import math

from racer.physics.jit.kernels import Record, leaf
from racer.physics.jit.lanes import lanes
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import (
    Vector,
    add,
    add_scaled,
    cross,
    length,
    rotation_of,
    scale,
    subtract,
    to_body,
    to_world,
    total,
    total_vector,
)
from racer.physics.layout import CAR_PARTS


@leaf
def hub(spec: Record, state: Record) -> Vector:
    return spec.hub_x, spec.hub_y, spec.hub_z + state.travel


@leaf
def body_momentum(spec: Record, angular_velocity: Vector) -> Vector:
    """Return the sprung mass's angular momentum about its own centre."""
    p, q, r = angular_velocity
    inertia, product = spec.inertia, spec.inertia_xz
    return inertia[0] * p + product * r, inertia[1] * q, inertia[2] * r + product * p


@leaf
def accelerations(spec: Record, hubs: Vector, f: Vector, m: Vector) -> tuple[Vector, Vector]:
    """Solve the equations above, for a force and a moment or for their impulses."""
    per_mass = 1.0 / spec.mass
    front, rear = 2.0 * spec.wheel_mass[0], 2.0 * spec.wheel_mass[2]
    xf, xr, yf, yr = spec.hub_x[0], spec.hub_x[2], spec.hub_y[0], spec.hub_y[2]
    lifted = spec.wheel_mass * hubs[2]
    sx, sz = front * xf + rear * xr, total(lifted)
    sxz, syz, szz = total_vector(scale(hubs, lifted))
    spread = front * (xf * xf + yf * yf) + rear * (xr * xr + yr * yr)
    tall = szz - sz * sz * per_mass
    per_roll, per_pitch = 1.0 / (spec.inertia[0] + tall), 1.0 / (spec.inertia[1] + tall)
    roll_yaw = spec.inertia_xz - sxz + sz * sx * per_mass
    pitch_yaw = -syz
    yaw = spec.inertia[2] + spread - sx * sx * per_mass
    yaw -= roll_yaw * roll_yaw * per_roll + pitch_yaw * pitch_yaw * per_pitch
    mx, my = m[0] + sz * f[1] * per_mass, m[1] - sz * f[0] * per_mass
    mz = m[2] - sx * f[1] * per_mass - roll_yaw * mx * per_roll - pitch_yaw * my * per_pitch
    r = mz * (1.0 / yaw)
    p, q = (mx - roll_yaw * r) * per_roll, (my - pitch_yaw * r) * per_pitch
    linear = (
        (f[0] - sz * q) * per_mass,
        (f[1] - sx * r + sz * p) * per_mass,
        f[2] * (1.0 / spec.sprung_mass),
    )
    return linear, (p, q, r)


@leaf
def _turn(state: Record, half_angle: Vector) -> None:
    """Turn the attitude by twice this small rotation vector, and count whole turns of yaw."""
    a = state.attitude
    w, v = a[0], (a[1], a[2], a[3])
    before = rotation_of(a)[0]
    x, y, z = add(add_scaled(v, half_angle, w), cross(v, half_angle))
    w -= v[0] * half_angle[0] + v[1] * half_angle[1] + v[2] * half_angle[2]
    unit = 1.0 / math.sqrt((w * w + y * y) + (x * x + z * z))
    state.attitude = lanes(w * unit, x * unit, y * unit, z * unit)
    after = rotation_of(state.attitude)[0]
    if after[0] < 0.0:
        state.turns += int(before[1] >= 0.0) - int(after[1] >= 0.0)


@unit(*CAR_PARTS)
def move_body(spec: Record, state: Record, work: Record) -> None:
    """Step the velocities, and then the positions with the new velocities."""
    h, angular_velocity = spec.step, state.angular_velocity
    work.outside_force = add(work.force, total_vector(work.corner_force))
    mass, position, rate = spec.wheel_mass, hub(spec, state), state.travel_rate
    swing = cross(angular_velocity, cross(angular_velocity, position))
    known = (
        mass * (swing[0] + 2.0 * angular_velocity[1] * rate),
        mass * (swing[1] - 2.0 * angular_velocity[0] * rate),
        work.travel_force - state.strut_force,
    )
    moment = add(work.moment, total_vector(subtract(work.corner_moment, cross(position, known))))
    force = add(work.force, total_vector(subtract(work.corner_force, known)))
    momentum = add(body_momentum(spec, angular_velocity), total_vector(work.spin_momentum))
    moment = subtract(moment, cross(angular_velocity, momentum))
    linear, angular = accelerations(spec, position, force, moment)

    mount = linear[2] + angular[0] * spec.hub_y - angular[1] * spec.hub_x + swing[2]
    state.mount_acceleration, wheel = mount, known[2] * (1.0 / mass)
    work.mid_rate = state.travel_rate + 0.5 * h * (wheel - mount)
    state.travel_rate += h * (wheel - mount)
    state.travel += h * state.travel_rate
    state.spin_angle += h * state.omega

    axes = rotation_of(state.attitude)
    falling = add(to_world(axes, linear), (0.0, 0.0, -spec.gravity))
    work.mid_velocity = add_scaled(work.velocity, to_body(axes, falling), 0.5 * h)
    work.mid_turning = add_scaled(angular_velocity, angular, 0.5 * h)
    velocity, angular_velocity = (
        add_scaled(state.velocity, falling, h),
        add_scaled(angular_velocity, angular, h),
    )
    state.velocity = velocity
    state.position = add_scaled(state.position, velocity, h)
    state.distance += h * length(velocity)
    state.angular_acceleration = angular
    state.angular_velocity = angular_velocity
    _turn(state, scale(angular_velocity, 0.5 * h))
