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

from racer.physics.compile import Record, leaf, stage
from racer.physics.vectors import (
    Vector,
    add,
    add_scaled,
    cross,
    length,
    load,
    of_wheel,
    rotation_of,
    scale,
    set_wheel,
    store,
    subtract,
    to_body,
    to_world,
    total,
    total_vector,
)


@leaf
def hub(spec: Record, state: Record, i: int) -> Vector:
    return spec.hub_x[i], spec.hub_y[i], spec.hub_z[i] + state.travel[i]


@leaf
def body_momentum(spec: Record, turning: Vector) -> Vector:
    """Return the sprung mass's angular momentum about its own centre."""
    p, q, r = turning
    inertia, product = spec.inertia, spec.inertia_xz
    return inertia[0] * p + product * r, inertia[1] * q, inertia[2] * r + product * p


@leaf
def _accelerations(spec: Record, work: Record, f: Vector, m: Vector) -> tuple[Vector, Vector]:
    per_mass = 1.0 / spec.mass
    front, rear = 2.0 * spec.wheel_mass[0], 2.0 * spec.wheel_mass[2]
    xf, xr, yf, yr = spec.hub_x[0], spec.hub_x[2], spec.hub_y[0], spec.hub_y[2]
    sx, sz = front * xf + rear * xr, total(work.moment_z)
    spread = front * (xf * xf + yf * yf) + rear * (xr * xr + yr * yr)
    tall = total(work.moment_zz) - sz * sz * per_mass
    per_roll, per_pitch = 1.0 / (spec.inertia[0] + tall), 1.0 / (spec.inertia[1] + tall)
    roll_yaw = spec.inertia_xz - total(work.moment_xz) + sz * sx * per_mass
    pitch_yaw = -total(work.moment_yz)
    yaw = spec.inertia[2] + spread - sx * sx * per_mass
    yaw -= roll_yaw * roll_yaw * per_roll + pitch_yaw * pitch_yaw * per_pitch
    mx, my = m[0] + sz * f[1] * per_mass, m[1] - sz * f[0] * per_mass
    mz = m[2] - sx * f[1] * per_mass - roll_yaw * mx * per_roll - pitch_yaw * my * per_pitch
    r = mz / yaw
    p, q = (mx - roll_yaw * r) * per_roll, (my - pitch_yaw * r) * per_pitch
    linear = (
        (f[0] - sz * q) * per_mass,
        (f[1] - sx * r + sz * p) * per_mass,
        f[2] / spec.sprung_mass,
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
    a[0], a[1], a[2], a[3] = w * unit, x * unit, y * unit, z * unit
    after = rotation_of(a)[0]
    if after[0] < 0.0:
        state.turns += int(before[1] >= 0.0) - int(after[1] >= 0.0)


@stage
def move_body(spec: Record, state: Record, work: Record) -> None:
    """Step the velocities, and then the positions with the new velocities."""
    h, turning = spec.step, load(state.angular_velocity)
    store(work.outside_force, add(load(work.force), total_vector(work.corner_force)))
    for i in range(spec.wheels):
        mass, position, rate = spec.wheel_mass[i], hub(spec, state, i), state.travel_rate[i]
        swing = cross(turning, cross(turning, position))
        known = (
            mass * (swing[0] + 2.0 * turning[1] * rate),
            mass * (swing[1] - 2.0 * turning[0] * rate),
            work.travel_force[i] - state.strut_force[i],
        )
        moment = subtract(of_wheel(work.corner_moment, i), cross(position, known))
        set_wheel(work.corner_force, i, subtract(of_wheel(work.corner_force, i), known))
        set_wheel(work.corner_moment, i, moment)
        work.swing_z[i], work.moment_z[i] = swing[2], mass * position[2]
        work.moment_xz[i], work.moment_yz[i], work.moment_zz[i] = scale(
            position, mass * position[2]
        )

    momentum = add(body_momentum(spec, turning), total_vector(work.spin_momentum))
    force = add(load(work.force), total_vector(work.corner_force))
    moment = add(load(work.moment), total_vector(work.corner_moment))
    linear, angular = _accelerations(spec, work, force, subtract(moment, cross(turning, momentum)))

    for i in range(spec.wheels):
        mount = (
            linear[2] + angular[0] * spec.hub_y[i] - angular[1] * spec.hub_x[i] + work.swing_z[i]
        )
        wheel = (work.travel_force[i] - state.strut_force[i]) / spec.wheel_mass[i]
        state.mount_acceleration[i] = mount
        work.mid_rate[i] = state.travel_rate[i] + 0.5 * h * (wheel - mount)
        state.travel_rate[i] += h * (wheel - mount)
        state.travel[i] += h * state.travel_rate[i]
        state.spin_angle[i] += h * state.omega[i]

    axes = rotation_of(state.attitude)
    falling = add(to_world(axes, linear), (0.0, 0.0, -spec.gravity))
    store(work.mid_velocity, add_scaled(load(work.velocity), to_body(axes, falling), 0.5 * h))
    store(work.mid_turning, add_scaled(turning, angular, 0.5 * h))
    velocity, turning = (
        add_scaled(load(state.velocity), falling, h),
        add_scaled(turning, angular, h),
    )
    store(state.velocity, velocity)
    store(state.position, add_scaled(load(state.position), velocity, h))
    state.distance += h * length(velocity)
    store(state.angular_acceleration, angular)
    store(state.angular_velocity, turning)
    _turn(state, scale(turning, 0.5 * h))
