"""Brakes with ABS, and traction control. Both aim at a slip ratio that the car file gives."""

from racer.physics.compile import Record, stage
from racer.physics.lanes import maximum, where
from racer.physics.maths import clamp, sign

_ABS_LEAST_SPEED = 1.5  # m/s; below it the wheels may lock, to hold the car
_ABS_RESPONSE = 0.01  # s to close the gap to the wanted wheel speed
_TRACTION_LEAST_SPEED = 4.0  # m/s; slip is reckoned against at least this, to allow a launch
_TRACTION_GAIN = 6.0  # throttle cut per unit of excess slip
_TRACTION_RELEASE = 0.03  # s; a lag in cutting too would let light wheels spin up in bursts


@stage
def apply_brakes(spec: Record, state: Record, work: Record) -> None:
    """Write the most friction torque that brakes and rolling resistance put on each wheel."""
    tire = spec.tire
    speed, travel = abs(work.forward_speed), sign(work.forward_speed)
    radius, brake = work.rolling_radius, work.brake * spec.brake_torque
    # ABS allows what the road returns, plus what would slow the wheel to the wanted slip.
    surplus = travel * state.omega - (1.0 - spec.abs_slip) * speed / radius
    allowed = surplus * (spec.wheel_inertia / _ABS_RESPONSE) - travel * radius * work.fx
    regulating = (spec.abs != 0) & (speed > _ABS_LEAST_SPEED)
    work.brake_released = where(regulating, brake - clamp(allowed, 0.0, brake), 0.0)
    brake += work.handbrake * spec.handbrake_torque - work.brake_released
    rolling = tire.rolling + tire.rolling_fx * travel * work.fx + work.road_drag
    rolling += speed * (tire.rolling_speed + tire.rolling_speed4 * speed * speed * speed)
    work.rolling_torque = maximum(0.0, rolling) * tire.radius * work.fz
    work.holding_torque = brake + work.brake_torque + work.rolling_torque


@stage
def control_traction(spec: Record, state: Record, work: Record) -> None:
    """Cut the throttle in step with how far the fastest driven wheel is past the wanted slip."""
    worst = 0.0
    if spec.traction_control and work.throttle > 0.0 and state.gear != 0:
        spin = sign(state.gear) * (work.tread_speed - work.forward_speed)
        slip = spin / maximum(abs(work.forward_speed), _TRACTION_LEAST_SPEED)
        slip = where(spec.drive_share > 0.0, slip, 0.0)
        worst = max(0.0, slip[0], slip[1], slip[2], slip[3])
    wanted = clamp(_TRACTION_GAIN * (worst - spec.traction_slip), 0.0, 1.0)
    lag = (state.traction_cut - wanted) * (1.0 - spec.step / _TRACTION_RELEASE)
    state.traction_cut = wanted + (lag if lag > 1e-9 else 0.0)
