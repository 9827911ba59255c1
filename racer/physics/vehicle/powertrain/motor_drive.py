"""The spins of wheels that motors turn directly, with the brakes' share that the motors take.

A rotor's inertia couples the wheels that it drives, so the wheels have a full mobility matrix.
Locks and brakes are friction constraints, as in `driveline.py`.
"""

from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, lanes, maximum, minimum, with_lane
from racer.physics.jit.maths import TINY, clamp, sign
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import dot, total
from racer.physics.layout import CAR_PARTS
from racer.physics.vehicle.powertrain.driveline import lock_limit
from racer.physics.vehicle.powertrain.motor_control import (
    battery_limits,
    full_torques,
    mid_step_speeds,
    power_terms,
    shared_limit,
    times,
)

_PASSES = 4
_NO_REGEN, _FULL_REGEN = 0.5, 2.0  # m/s of tread; friction must stop the car, and hold it


@leaf
def _power(motors: Record, torque: Lanes, speed: Lanes) -> float:
    linear, square = power_terms(motors, torque, speed)
    return linear + square


@stage
def _regenerate(spec: Record, state: Record, work: Record) -> None:
    """Move as much of the pedal's braking as they can take from the brakes to the motors."""
    motors, torque = spec.motors, work.motor_torque
    speed = mid_step_speeds(spec, state, work, torque)
    way, others = sign(speed), work.rolling_torque + work.brake_torque
    others += work.handbrake * spec.handbrake_torque
    pedal = minimum(
        work.brake * spec.brake_torque - work.brake_released, work.holding_torque - others
    )
    fade = clamp((way * work.tread_speed - _NO_REGEN) / (_FULL_REGEN - _NO_REGEN), 0.0, 1.0)
    most = fade * (motors.regen * full_torques(motors, speed) + way * torque)
    taken = shared_limit(motors, maximum(minimum(pedal, most), 0.0))
    before, (taking, giving) = _power(motors, torque, speed), battery_limits(motors, state)
    for _ in range(3):  # the power is nearly linear in it
        after = _power(motors, torque - way * taken, speed)
        if after < -taking:
            taken *= max(before + taking, 0.0) / max(before - after, TINY)
        elif after > giving:  # at a crawl, the windings may take more than comes back
            taken *= 0.0
    work.motor_torque = torque - way * taken
    work.holding_torque -= taken


@leaf
def _lock(
    mobility: Record, spin: Lanes, slip_of: Lanes, impulse: float, most: float, softness: float
) -> tuple[Lanes, float]:
    response = times(mobility, slip_of)
    change = (total(slip_of * spin) - softness * impulse) / (total(slip_of * response) + softness)
    held = clamp(impulse + change, -most, most)
    return spin - response * (held - impulse), held


@unit(*CAR_PARTS)
def spin_motors(spec: Record, state: Record, work: Record) -> None:
    h, motors, mobility = spec.step, spec.motors, spec.motors.mobility
    if work.brake > 0.0:
        _regenerate(spec, state, work)
    torque, before = work.motor_torque, state.omega
    dragging = motors.drag * times(motors.weights, before)
    impulse = torque - dragging - work.rolling_radius * work.fx
    impulse = h * (impulse - spec.wheel_inertia * dot(state.angular_acceleration, work.axle))
    fronts, rears = lanes(1.0, -1.0, 0.0, 0.0), lanes(0.0, 0.0, 1.0, -1.0)
    axles, drive = lanes(0.5, 0.5, -0.5, -0.5), h * sign(state.gear) * torque
    front, rear, centre = (
        state.front_lock_impulse,
        state.rear_lock_impulse,
        state.centre_lock_impulse,
    )
    brakes = state.brake_impulse
    spin = before + times(
        mobility, impulse + brakes - front * fronts - rear * rears - centre * axles
    )

    most_front = lock_limit(spec.front_lock, drive[0] + drive[1], h)
    most_rear = lock_limit(spec.rear_lock, drive[2] + drive[3], h)
    most_centre, rate = lock_limit(spec.centre_lock, total(drive), h), spec.step_rate
    for _ in range(_PASSES):
        spin, centre = _lock(
            mobility, spin, axles, centre, most_centre, rate * spec.centre_lock.compliance
        )
        spin, front = _lock(
            mobility, spin, fronts, front, most_front, rate * spec.front_lock.compliance
        )
        spin, rear = _lock(mobility, spin, rears, rear, most_rear, rate * spec.rear_lock.compliance)
        for i in range(4):
            stopping, most = brakes[i] - spin[i] / mobility[i][i], h * work.holding_torque[i]
            held = clamp(stopping, -most, most)
            spin += mobility[i] * (held - brakes[i])
            spin = with_lane(spin, i, 0.0) if held == stopping else spin
            brakes = with_lane(brakes, i, held)
    work.omega_before, state.omega, state.brake_impulse = before, spin, brakes
    state.front_lock_impulse, state.rear_lock_impulse, state.centre_lock_impulse = (
        front,
        rear,
        centre,
    )

    speed = times(motors.weights, 0.5 * (before + spin))
    power = work.battery_power = _power(motors, torque, speed)
    state.battery_used += h * power
    state.ledger.engine += h * power
    state.ledger.motors += h * (power - total((torque - dragging) * speed))
    state.engine_speed = abs(total(spec.drive_share * spin)) * spec.ratio[2]
