"""The brakes with ABS, and rolling resistance.

ABS allows each brake the torque that the road and the driveline put on its wheel, plus what would
bring the wheel to the wanted slip in _RESPONSE. Where one wheel of an axle is at its limit, the
other may use only a little more of its load, so that split grip does not turn the car.
"""

from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, lanes, maximum, minimum, where
from racer.physics.jit.maths import clamp, sign
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import total
from racer.physics.layout import CAR_PARTS
from racer.physics.tire.carcass import rolling_resistance

_LEAST_SPEED = 1.5  # m/s; below it the wheels may lock, to hold the car
_RESPONSE = 0.01  # s
_TREAD_LEAD = 3.0  # more slip for the wheel, per slip that the tread still lacks
_FRONT_MARGIN, _REAR_MARGIN = 0.15, 0.03  # braking force over load; the rear is close to select-low
_HARMLESS_SPEED = 10.0  # m/s at which the margins are doubled, since a slow car is easily held
_STABILITY_SLIP = 0.2  # on top of ABS's: a wheel that is far past its peak also stops cornering


@leaf
def slip_share(grip: Lanes) -> Lanes:
    """Return the share of an aid's slip that suits a road: on ice the force peaks much sooner."""
    return clamp(grip, 0.3, 1.0)


@leaf
def across(x: Lanes) -> Lanes:
    """Return, for each wheel, the value of the other one on its axle."""
    return lanes(x[1], x[0], x[3], x[2])


@stage
def _torque_at_best_slip(spec: Record, state: Record, work: Record) -> Lanes:
    """Return it for each brake [N m]. It is negative for a wheel that is far past that slip."""
    speed, travel, radius = abs(work.forward_speed), sign(work.forward_speed), work.rolling_radius
    slip = spec.abs_slip * slip_share(work.grip)
    # The tread lags the wheel by its relaxation length, which counts in a slow stop.
    slip += _TREAD_LEAD * maximum(slip + travel * work.kappa, 0.0)
    surplus = travel * state.omega - (1.0 - slip) * speed / radius
    slowing = -travel * total(work.fx) / (spec.mass * radius)
    driving = state.clutch_impulse * spec.step_rate * spec.ratio[state.gear + 1] * spec.drive_share
    driving += work.motor_torque
    inertial = spec.wheel_inertia * (surplus * (1.0 / _RESPONSE) + slowing)
    return inertial + travel * (driving - radius * work.fx)


@stage
def _modulate(spec: Record, state: Record, work: Record, pedal: Lanes) -> Lanes:
    """Return the brakes' torque, and write what ABS takes from the pedal's."""
    speed, radius = abs(work.forward_speed), work.rolling_radius
    most = where(speed > _LEAST_SPEED, _torque_at_best_slip(spec, state, work), 1e30)
    allowed = pedal
    if spec.abs:
        per_load = radius * maximum(work.fz, 1.0)
        margin = lanes(_FRONT_MARGIN, _FRONT_MARGIN, _REAR_MARGIN, _REAR_MARGIN)
        margin *= 1.0 + _HARMLESS_SPEED * _HARMLESS_SPEED / maximum(speed * speed, 1.0)
        beside = (across(maximum(most, 0.0) / per_load) + margin) * per_load
        allowed = clamp(minimum(most, beside), 0.0, pedal)
    work.brake_released = pedal - allowed
    # Stability control brakes the front wheel of one side, and eases the pedal off the other side.
    torque = work.stability_moment * radius / spec.hub_y
    most += spec.wheel_inertia * (_STABILITY_SLIP / _RESPONSE) * speed / radius
    added = minimum(torque * lanes(1.0, 1.0, 0.0, 0.0), maximum(most - allowed, 0.0))
    return where(torque > 0.0, allowed + added, maximum(allowed + 0.5 * torque, 0.0))


@unit(*CAR_PARTS)
def apply_brakes(spec: Record, state: Record, work: Record) -> None:
    """Write the most friction torque that brakes and rolling resistance put on each wheel."""
    tire, brake = spec.tire, work.brake * spec.brake_torque
    speed, travel = abs(work.forward_speed), sign(work.forward_speed)
    work.brake_released = 0.0
    if work.brake > 0.0 or work.stability_moment != 0.0:
        brake = _modulate(spec, state, work, brake)
    brake += work.handbrake * spec.handbrake_torque
    rolling = rolling_resistance(tire, work.fz, speed, travel * work.fx, work.sin_camber)
    if tire.varies:
        rolling *= 1.0 + state.tread.more_rolling
    work.rolling_torque = maximum(0.0, rolling + work.road_drag) * tire.radius * work.fz
    work.holding_torque = brake + work.brake_torque + work.rolling_torque
