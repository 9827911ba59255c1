"""Working out the channels. The step never needs them, so they cost only when they are read.

Positions and velocities are those at the end of the last step; forces are those that acted in it.
"""

import math

from racer.physics.compile import Record, leaf, outline, stage
from racer.physics.maths import TINY, asin, atan, atan2
from racer.physics.tire.utilisation import shown_psi, sliding_force_share, sliding_load_share
from racer.physics.vectors import (
    Vector,
    add,
    add_scaled,
    cross,
    dot,
    length,
    load,
    of_wheel,
    rotation_of,
    scale,
    to_body,
    to_world,
    total,
)
from racer.physics.vehicle.body import body_momentum, hub
from racer.physics.vehicle.linkage import linkage_place
from racer.physics.vehicle.suspension import stop_depth

RPM = 30.0 / math.pi  # per rad/s
_SIDESLIP_SPEED = 0.1  # m/s; slower than this, the direction of travel is noise


@leaf
def _hub_velocity(spec: Record, state: Record, i: int) -> Vector:
    """Return wheel i's velocity relative to the sprung mass's centre, in body axes."""
    swung = cross(load(state.angular_velocity), hub(spec, state, i))
    return add(swung, (0.0, 0.0, state.travel_rate[i]))


@stage
def _read_motion(spec: Record, state: Record, work: Record, out: Record) -> None:
    axes = rotation_of(state.attitude)
    offset, velocity = (0.0, 0.0, 0.0), to_body(axes, load(state.velocity))
    for i in range(spec.wheels):  # from the sprung mass to the whole car
        share = spec.wheel_mass[i] / spec.mass
        offset = add_scaled(offset, hub(spec, state, i), share)
        velocity = add_scaled(velocity, _hub_velocity(spec, state, i), share)
    out.t, out.distance = state.tick / spec.step_rate, state.distance
    out.x, out.y, out.z = add(load(state.position), to_world(axes, offset))
    out.roll, out.pitch = atan2(axes[1][2], axes[2][2]), -asin(axes[0][2])
    out.yaw = atan2(axes[0][1], axes[0][0]) + math.tau * state.turns
    out.vx, out.vy, out.vz = velocity
    weight = to_body(axes, (0.0, 0.0, -spec.gravity))
    out.ax, out.ay, out.az = add_scaled(weight, load(work.outside_force), 1.0 / spec.mass)
    out.speed = length(velocity)
    out.roll_rate, out.pitch_rate, out.yaw_rate = load(state.angular_velocity)
    out.sideslip = atan(velocity[1] / max(abs(velocity[0]), _SIDESLIP_SPEED))


@stage
def _read_driving(spec: Record, state: Record, work: Record, out: Record) -> None:
    out.steer, out.throttle, out.brake = work.steer, work.throttle, work.brake
    out.clutch, out.handbrake, out.gear = work.clutch, work.handbrake, work.gear
    out.gear_engaged, out.rpm = state.gear, RPM * state.engine_speed
    out.throttle_applied, out.traction_cut = work.throttle_applied, state.traction_cut
    out.abs_cut = total(work.brake_released) / max(work.brake * total(spec.brake_torque), 1.0)
    out.steer_angle = state.steer_angle
    kingpins = (work.mz[0] + work.mz[1]) - spec.caster_trail * (work.fy[0] + work.fy[1])
    out.steering_torque = kingpins / spec.steering_ratio
    out.drag, out.dynamic_pressure = work.drag, work.dynamic_pressure
    out.downforce = work.downforce
    out.drag_gravity_ratio = work.drag / (spec.mass * spec.gravity) if spec.gravity else 0.0
    out.cones_hit, out.path_offset, lap = state.cones_hit, state.driver.offset, state.lap
    timing, out.impact_force = lap.number > 0 and lap.finished == 0, work.impact
    out.sector = lap.sector + 1 if timing else 0
    out.sector_1_time, out.sector_2_time, out.sector_3_time = load(lap.sector_time)
    out.lap, out.lap_distance, out.lap_fault = lap.number, lap.station, lap.fault
    out.lap_time = out.t - lap.start_time if timing else 0.0
    out.last_lap_time, out.last_lap_fault = lap.last_time, lap.last_fault
    out.best_lap_time = lap.best_time


@stage
def _read_wheels(spec: Record, state: Record, work: Record, out: Record) -> None:
    for i in range(spec.wheels):
        out.gamma[i], out.wheel_lean[i] = asin(work.sin_camber[i]), asin(work.sin_lean[i])
        out.wheel_angle[i] = atan(-work.axle[0, i] / max(work.axle[1, i], TINY))
        out.omega[i], out.spin_angle[i], out.fz[i] = state.omega[i], state.spin_angle[i], work.fz[i]
        out.travel[i], out.grip[i], out.surface[i] = state.travel[i], work.grip[i], work.surface[i]


@stage
def read_tires(spec: Record, work: Record, patch: Record, out: Record) -> None:
    """Write the TIRE_CHANNELS."""
    for i in range(spec.wheels):
        out.kappa[i], out.alpha[i] = work.kappa[i], atan(work.tan_alpha[i])
        out.fx[i], out.fy[i], out.mz[i] = work.fx[i], work.fy[i], work.mz[i]
        out.peak_fx[i] = patch.touching[i] * patch.peak_x[i]
        out.peak_fy[i] = patch.touching[i] * patch.peak_y[i]
        kappa = work.kappa[i] if patch.direction[i] > -0.5 else -work.kappa[i]
        psi_x, psi_y, psi = shown_psi(kappa, work.tan_alpha[i], patch.limit_x[i], patch.limit_y[i])
        out.psi_x[i], out.psi_y[i], out.psi[i] = psi_x, psi_y, psi
        out.sliding_share[i], out.gripping_length[i] = sliding_load_share(psi), max(0.0, 1.0 - psi)
        out.sliding_share_x[i] = sliding_force_share(psi_x)
        out.sliding_share_y[i] = sliding_force_share(psi_y)
        driving = work.fx[i] * (work.tread_speed[i] - work.forward_speed[i])
        slipping = max(0.0, driving - work.fy[i] * work.side_speed[i])
        out.power_loss[i] = patch.tread_loss[i] * spec.step_rate if spec.tire.rolls else slipping


@leaf
def _spring_energy(spec: Record, i: int, travel: float) -> float:
    point, u = linkage_place(spec, i, travel)
    a, b = spec.linkage[i, point], spec.linkage[i, point + 1]
    mean_force = a.spring_force + 0.5 * u * (b.spring_force - a.spring_force)
    return a.spring_energy + mean_force * u / spec.linkage_density[i]


@stage
def _read_energy(spec: Record, state: Record, work: Record, out: Record) -> None:
    velocity = to_body(rotation_of(state.attitude), load(state.velocity))
    turning = load(state.angular_velocity)
    twice = spec.sprung_mass * dot(velocity, velocity) + dot(turning, body_momentum(spec, turning))
    twice += spec.engine_inertia * state.engine_speed * state.engine_speed
    for i in range(spec.wheels):
        moving, travel = add(velocity, _hub_velocity(spec, state, i)), state.travel[i]
        twist, stop = travel - state.travel[i ^ 1], stop_depth(spec, i, travel)
        deflection = max(0.0, work.deflection[i])
        twice += dot(moving, scale(moving, spec.wheel_mass[i]))
        spin = state.omega[i] + dot(turning, of_wheel(work.axle, i))
        twice += spec.wheel_inertia[i] * spin * spin
        twice += 0.5 * spec.roll_bar[i] * twist * twist + spec.stop_stiffness[i] * stop * stop
        twice += spec.tire.vertical_stiffness[i] * deflection * deflection
        twice += 2.0 * _spring_energy(spec, i, travel)
    out.energy_stored = 0.5 * twice + spec.mass * spec.gravity * out.z + work.hull_energy

    ledger = state.ledger
    out.work_engine, out.work_wind, out.energy_in = (
        ledger.engine,
        ledger.wind,
        ledger.engine + ledger.wind,
    )
    out.lost_tire_slip, out.lost_rolling = total(ledger.tire_slip), total(ledger.rolling)
    out.lost_dampers, out.lost_brakes = total(ledger.dampers), total(ledger.brakes)
    out.lost_clutch, out.lost_differentials = ledger.clutch, ledger.differentials
    out.lost_engine_friction, out.lost_drag, out.lost_impacts = (
        ledger.engine_friction,
        ledger.drag,
        ledger.impacts,
    )
    lost = (
        out.lost_tire_slip + out.lost_rolling + out.lost_dampers + out.lost_brakes + ledger.clutch
    )
    out.energy_lost = (
        lost + ledger.differentials + ledger.engine_friction + ledger.drag + ledger.impacts
    )
    out.energy_error = (
        out.energy_in - out.energy_lost - (out.energy_stored - ledger.stored_at_start)
    )


@outline
def take_readings(spec: Record, state: Record, work: Record, patch: Record, out: Record) -> None:
    _read_motion(spec, state, work, out)
    _read_driving(spec, state, work, out)
    _read_wheels(spec, state, work, out)
    read_tires(spec, work, patch, out)
    _read_energy(spec, state, work, out)
