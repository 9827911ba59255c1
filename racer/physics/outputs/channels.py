"""Working out the channels. The step never needs them, so they cost only when they are read.

Positions and velocities are those at the end of the last step; forces are those that acted in it.
"""

import math

from racer.physics.channels import READINGS
from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, maximum, where
from racer.physics.jit.maths import TINY, asin, atan, atan2, between, hypot
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import (
    Vector,
    add,
    add_scaled,
    cross,
    dot,
    length,
    rotation_of,
    scale,
    to_body,
    to_world,
    total,
    total_vector,
)
from racer.physics.layout import CAR_PARTS, PATCH
from racer.physics.tire.carcass import spring_energy
from racer.physics.tire.condition import KELVIN, heat_held, pressure_of, wetness_of
from racer.physics.tire.utilisation import shown_psi, sliding_force_share, sliding_load_share
from racer.physics.vehicle.aero_map import ride_heights
from racer.physics.vehicle.body import body_momentum, hub
from racer.physics.vehicle.contact import vertical_rate
from racer.physics.vehicle.kinematics import linkage_place, linkage_points
from racer.physics.vehicle.powertrain.motor_control import times
from racer.physics.vehicle.suspension import heave_depth, stop_depth, twist

RPM = 30.0 / math.pi  # per rad/s
_SIDESLIP_SPEED = 0.1  # m/s; slower than this, the direction of travel is noise


@leaf
def _hub_velocity(spec: Record, state: Record) -> Vector:
    """Return each wheel's velocity relative to the sprung mass's centre, in body axes."""
    swung = cross(state.angular_velocity, hub(spec, state))
    return add(swung, (0.0, 0.0, state.travel_rate))


@stage
def _read_motion(spec: Record, state: Record, work: Record, out: Record) -> None:
    axes = rotation_of(state.attitude)
    share = spec.wheel_mass / spec.mass  # from the sprung mass to the whole car
    offset = total_vector(scale(hub(spec, state), share))
    velocity = to_body(axes, state.velocity)
    velocity = add(velocity, total_vector(scale(_hub_velocity(spec, state), share)))
    out.t, out.distance = state.tick / spec.step_rate, state.distance
    out.x, out.y, out.z = add(state.position, to_world(axes, offset))
    out.roll, out.pitch = atan2(axes[1][2], axes[2][2]), -asin(axes[0][2])
    out.yaw = atan2(axes[0][1], axes[0][0]) + math.tau * state.turns
    out.vx, out.vy, out.vz = velocity
    weight = to_body(axes, (0.0, 0.0, -spec.gravity))
    out.ax, out.ay, out.az = add_scaled(weight, work.outside_force, 1.0 / spec.mass)
    out.speed = length(velocity)
    out.roll_rate, out.pitch_rate, out.yaw_rate = state.angular_velocity
    out.sideslip = atan(velocity[1] / maximum(abs(velocity[0]), _SIDESLIP_SPEED))


@stage
def _read_driving(spec: Record, state: Record, work: Record, out: Record) -> None:
    out.steer, out.throttle, out.brake = work.steer, work.throttle, work.brake
    out.clutch, out.handbrake, out.gear = work.clutch, work.handbrake, work.gear
    out.gear_engaged, out.rpm = state.gear, RPM * state.engine_speed
    out.throttle_applied, out.traction_cut = work.throttle_applied, state.traction_cut
    out.abs_cut = total(work.brake_released) / maximum(work.brake * total(spec.brake_torque), 1.0)
    out.stability_moment, out.barrier_force = work.stability_moment, work.barrier_push
    out.steer_angle = state.steer_angle
    out.ride_height_front, out.ride_height_rear = ride_heights(spec, work)
    kingpins = (work.mz[0] + work.mz[1]) - spec.caster_trail * (work.fy[0] + work.fy[1])
    held_back = work.fz * work.relief_slope / hypot(1.0, work.relief_slope)
    kingpins += spec.kingpin_offset * (held_back[0] - held_back[1])
    out.steering_torque = kingpins / spec.steering_ratio
    out.drag, out.dynamic_pressure = work.drag, work.dynamic_pressure
    out.downforce, out.wetness = work.downforce, wetness_of(spec.rubber, spec.rubber.water_depth)
    out.drag_gravity_ratio = work.drag / (spec.mass * spec.gravity) if spec.gravity else 0.0
    out.cones_hit, out.path_offset, lap = state.cones_hit, state.driver.offset, state.lap
    timing, out.impact_force = lap.number > 0 and lap.finished == 0, work.impact
    out.sector = lap.sector + 1 if timing else 0
    out.sector_1_time, out.sector_2_time, out.sector_3_time = lap.sector_time
    out.lap, out.lap_distance, out.lap_fault = lap.number, lap.station, lap.fault
    out.lap_time = out.t - lap.start_time if timing else 0.0
    out.last_lap_time, out.last_lap_fault = lap.last_time, lap.last_fault
    out.best_lap_time, out.car_force = lap.best_time, work.car_push
    out.race_position = out.race_status = out.race_laps = out.race_time = 0.0  # a race writes these
    out.race_gap = out.race_best_lap = out.race_penalty = out.slipstream = 0.0


@stage
def _read_wheels(spec: Record, state: Record, work: Record, out: Record) -> None:
    out.gamma, out.wheel_lean = asin(work.sin_camber), asin(work.sin_lean)
    out.wheel_angle = atan(-work.axle[0] / maximum(work.axle[1], TINY))
    out.omega, out.spin_angle, out.fz = state.omega, state.spin_angle, work.fz
    out.drive_torque, out.brake_torque = work.drive_torque, work.brake_torque
    out.motor_torque = work.motor_torque
    out.travel, out.grip, out.surface = state.travel, work.grip, work.surface


@stage
def _read_condition(spec: Record, state: Record, work: Record, out: Record) -> None:
    rubber, c = spec.rubber, state.condition
    out.grip_left, out.water_depth = 1.0 + state.tread.more_grip, work.water_depth
    if not rubber.heats:  # the tire is then held at its best
        out.tread_temperature = out.tread_left = out.tread_centre = out.tread_right = (
            rubber.best + KELVIN
        )
        out.carcass_temperature, out.pressure = rubber.best + KELVIN, rubber.usual_pressure
        out.wear = out.heat_in = out.heat_error = 0.0
        return
    left, centre, right = scale(add(c.surface, c.bulk), 0.5)
    out.tread_left, out.tread_centre, out.tread_right = (
        left + KELVIN,
        centre + KELVIN,
        right + KELVIN,
    )
    out.tread_temperature = (left + centre + right) / 3.0 + KELVIN
    out.carcass_temperature, out.pressure = c.carcass + KELVIN, pressure_of(rubber, c)
    out.wear = (c.worn[0] + c.worn[1] + c.worn[2]) / (3.0 * rubber.tread)
    out.heat_in, out.heat_error = (
        c.heat_in,
        c.heat_in - c.heat_out - heat_held(spec.tire, rubber, c),
    )


@unit(*CAR_PARTS, PATCH, READINGS)
def read_tires(spec: Record, state: Record, work: Record, patch: Record, out: Record) -> None:
    """Write the TIRE_CHANNELS."""
    _read_condition(spec, state, work, out)
    out.kappa, out.alpha = work.kappa, atan(work.tan_alpha)
    out.fx, out.fy, out.mz = work.fx, work.fy, work.mz
    out.peak_fx = patch.touching * patch.peak_x
    out.peak_fy = patch.touching * patch.peak_y
    kappa = where(patch.direction > -0.5, work.kappa, -work.kappa)
    psi_x, psi_y, psi = shown_psi(kappa, work.tan_alpha, patch.limit_x, patch.limit_y)
    out.psi_x, out.psi_y, out.psi = psi_x, psi_y, psi
    out.sliding_share, out.gripping_length = sliding_load_share(psi), maximum(0.0, 1.0 - psi)
    out.sliding_share_x = sliding_force_share(psi_x)
    out.sliding_share_y = sliding_force_share(psi_y)
    driving = work.fx * (work.tread_speed - work.forward_speed)
    slipping = maximum(0.0, driving - work.fy * work.side_speed)
    out.power_loss = patch.tread_loss * spec.step_rate if spec.tire.rolls else slipping


@leaf
def _spring_energy(spec: Record, state: Record) -> Lanes:
    points, u = linkage_place(spec, state)
    a, b = linkage_points(spec, points, 0), linkage_points(spec, points, 1)
    mean_force = between(a.spring_force, b.spring_force, 0.5 * u)
    return a.spring_energy + mean_force * u / spec.linkage_density


@unit(*CAR_PARTS, READINGS)
def read_motors(spec: Record, state: Record, work: Record, out: Record) -> None:
    motors, out.battery_power = spec.motors, work.battery_power
    out.battery_charge = motors.first_charge - state.battery_used / motors.energy
    out.energy_stored += 0.5 * total(state.omega * times(motors.rotors, state.omega))


@stage
def _read_energy(spec: Record, state: Record, work: Record, out: Record) -> None:
    velocity = to_body(rotation_of(state.attitude), state.velocity)
    angular_velocity = state.angular_velocity
    twice = spec.sprung_mass * dot(velocity, velocity) + dot(
        angular_velocity, body_momentum(spec, angular_velocity)
    )
    twice += spec.engine_inertia * state.engine_speed * state.engine_speed
    moving, twisted = add(velocity, _hub_velocity(spec, state)), twist(state)
    stop = stop_depth(spec, state.travel)
    spin = state.omega + dot(angular_velocity, work.axle)
    corners = spec.wheel_mass * dot(moving, moving) + spec.wheel_inertia * spin * spin
    corners += 0.5 * spec.roll_bar * twisted * twisted + spec.stop_stiffness * stop * stop
    heave = heave_depth(spec, state)
    corners += spec.heave_rate * heave * heave
    corners += 2.0 * spring_energy(spec.tire, vertical_rate(spec, state), work.deflection)
    twice += total(corners + 2.0 * _spring_energy(spec, state))
    out.energy_stored = 0.5 * twice + spec.mass * spec.gravity * out.z + work.hull_energy
    out.battery_power = out.battery_charge = 0.0
    if spec.motors.fitted:
        read_motors(spec, state, work, out)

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
    out.lost_motors = ledger.motors
    out.energy_lost += ledger.motors
    out.energy_error = (
        out.energy_in - out.energy_lost - (out.energy_stored - ledger.stored_at_start)
    )


@unit(*CAR_PARTS, PATCH, READINGS)
def take_readings(spec: Record, state: Record, work: Record, patch: Record, out: Record) -> None:
    _read_motion(spec, state, work, out)
    _read_driving(spec, state, work, out)
    _read_wheels(spec, state, work, out)
    read_tires(spec, state, work, patch, out)
    _read_energy(spec, state, work, out)
