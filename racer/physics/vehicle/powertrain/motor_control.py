"""What is asked of the motors: the pedal's torque, within their curves, the grip and the battery.

A motor's electrical power is P / η when it drives and η P when it regenerates, with P its
mechanical power, and a loss in the square of its torque besides.
"""

import math

from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, maximum, minimum, where
from racer.physics.jit.maths import TINY, clamp, sign
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import total
from racer.physics.layout import AUTOMATIC, CAR_PARTS, PATCH
from racer.physics.vehicle.aids.stability_control import steered_yaw_rate
from racer.physics.vehicle.aids.traction_control import gaining_spin, slip_room
from racer.physics.vehicle.brakes import across

_LIMITER_BAND = 0.02  # of the top speed, over which the torque fades
_TAPER = 1.0  # s in which the last of a battery is used, or filled
_TRACTION_RESPONSE = 0.02  # s
_VECTORING_SPEED, _VECTORING_GRIP = 4.0, 0.4  # m/s from which it works; share of the grip it uses
_FULL_GAIN_SPEED = 22.0  # m/s
_NO_LIMIT = 1e30


@leaf
def times(matrix: Record, x: Lanes) -> Lanes:
    return (matrix[0] * x[0] + matrix[1] * x[1]) + (matrix[2] * x[2] + matrix[3] * x[3])


@stage
def full_torques(motors: Record, speed: Lanes) -> Lanes:
    """Return the most that each wheel's motor gives it, at these speeds of the motors [rad/s]."""
    torque, size = motors.first_torque, abs(speed)
    for k in range(motors.knots):
        torque += motors.slope[k] * maximum(size - motors.knot[k], 0.0)
    return clamp(torque, 0.0, motors.power / maximum(size, 1e-3))


@leaf
def power_terms(motors: Record, torque: Lanes, speed: Lanes) -> tuple[float, float]:
    """Return the electrical power's parts [W] in the torque and in its square."""
    mechanical = torque * speed
    linear = where(mechanical > 0.0, mechanical / motors.efficiency, mechanical * motors.efficiency)
    return total(linear), total(motors.stall_loss * torque * torque)


@leaf
def battery_limits(motors: Record, state: Record) -> tuple[float, float]:
    """Return the most that it takes, and gives [W]."""
    left = motors.first_charge * motors.energy - state.battery_used
    taking = clamp((motors.energy - left) / _TAPER, 0.0, motors.most_charging)
    return taking, clamp(left / _TAPER, 0.0, motors.most_power)


@stage
def _affordable(motors: Record, state: Record, torque: Lanes, speed: Lanes) -> float:
    """Return the largest share of these torques that keeps the battery within its limits."""
    (linear, square), (taking, giving) = (
        power_terms(motors, torque, speed),
        battery_limits(motors, state),
    )
    if linear + square > giving:
        return 2.0 * giving / max(linear + math.sqrt(linear * linear + 4.0 * square * giving), TINY)
    if linear + square < -taking:
        return 2.0 * taking / (math.sqrt(linear * linear - 4.0 * square * taking) - linear)
    return 1.0


@stage
def shared_limit(motors: Record, most: Lanes) -> Lanes:
    """Lower each wheel's limit to what it gets when the first wheel of its motor is at its own."""
    whole, least = most / maximum(motors.share, TINY), _NO_LIMIT + 0.0 * most
    for j in range(4):
        least = where(motors.sharing[j] > 0.0, minimum(least, whole[j]), least)
    return least * motors.share


@leaf
def mid_step_speeds(spec: Record, state: Record, work: Record, torque: Lanes) -> Lanes:
    gaining = times(spec.motors.mobility, torque - work.rolling_radius * work.fx)
    braking = times(spec.motors.mobility, state.brake_impulse)
    return times(spec.motors.weights, state.omega + 0.5 * (spec.step * gaining + braking))


@leaf
def _select(spec: Record, state: Record, work: Record) -> None:
    if work.gear != AUTOMATIC:
        state.gear = min(max(int(work.gear), -1), 1)
    elif spec.auto_shift and (state.gear == 0 or work.velocity[0] > -1.0):
        state.gear = 1


@leaf
def _vectoring_share(work: Record) -> float:
    """Steering asks for more yaw rate at speed, where full vectoring would make a car nervous."""
    return (_FULL_GAIN_SPEED / max(work.velocity[0], _FULL_GAIN_SPEED)) ** 2


@stage
def _vectored(spec: Record, state: Record, work: Record, patch: Record, own: Lanes) -> Lanes:
    """Return torques that turn the car towards the yaw rate that its steering asks for."""
    error = steered_yaw_rate(spec, state, work, patch) - state.angular_velocity[2]
    moment = spec.motors.vectoring_gain * spec.inertia[2] * error
    moment *= clamp(work.velocity[0] / _VECTORING_SPEED - 1.0, 0.0, 1.0)
    moment *= _vectoring_share(work)
    grip = own * patch.peak_x * patch.touching
    most = _VECTORING_GRIP * minimum(grip, across(grip))
    used = clamp(moment / max(total(most * abs(spec.hub_y)), TINY), -1.0, 1.0)
    return -used * sign(spec.hub_y) * most * work.rolling_radius


@unit(*CAR_PARTS, PATCH)
def command_motors(spec: Record, state: Record, work: Record, patch: Record) -> None:
    """Write `motor_torque`, before any regeneration for the brake pedal."""
    motors, way = spec.motors, 0.0
    _select(spec, state, work)
    if state.gear and work.clutch < 0.5:  # there is no clutch, but its pedal takes the drive away
        way = float(state.gear)
    speed = times(motors.weights, state.omega)
    full = full_torques(motors, speed)
    limited = full * clamp((1.0 - abs(speed) / motors.limit_speed) / _LIMITER_BAND, 0.0, 1.0)
    forward = where(speed < 0.0, motors.regen * full, limited)
    backward = where(speed > 0.0, motors.regen * full, limited)
    # A car that rolls the wrong way may always be driven, whatever its motors can give back.
    forward = where(way * speed < 0.0, full, forward)
    backward = where(way * speed < 0.0, full, backward)

    most = where(way > 0.0, forward, backward) * abs(way)
    whole = total(most) * _affordable(motors, state, way * most, speed)
    asked = work.throttle * whole
    own = where(motors.share == 1.0, 1.0, 0.0) * spec.torque_vectoring
    grips = _NO_LIMIT + 0.0 * most
    if spec.traction_control and way != 0.0:
        error, resisted = slip_room(spec, work, patch, way)
        spin = gaining_spin(spec, state, work, way) + error * (1.0 / _TRACTION_RESPONSE)
        grips = maximum(resisted + motors.inertia * spin, 0.0)
        grips = shared_limit(motors, where(own > 0.0, grips, minimum(grips, across(grips))))
    most, shares = minimum(most, grips), motors.pedal_share
    by_load = (work.fz - across(work.fz)) / (work.fz + across(work.fz) + 2.0)
    shares *= 1.0 + own * by_load * _vectoring_share(work)
    allowed = asked * (1.0 - work.stability_cut)
    torque = minimum(allowed * shares, most)
    room = most - torque  # what one wheel cannot take goes to the others
    torque += room * clamp((allowed - total(torque)) / max(total(room), TINY), 0.0, 1.0)
    state.traction_cut = max(1.0 - total(torque) / asked - 1e-9, 0.0) if asked > 0.0 else 0.0
    work.throttle_applied = work.throttle * (1.0 - state.traction_cut) * (whole > 0.0)

    torque *= way
    if total(own) > 0.0 and way > 0.0:
        torque = minimum(torque + _vectored(spec, state, work, patch, own), grips)
    torque = clamp(torque + times(motors.sharing, work.drive_torque), -backward, forward)
    work.motor_torque = torque * _affordable(
        motors, state, torque, mid_step_speeds(spec, state, work, torque)
    )
