"""Brakes with ABS, and traction control. Both aim at a slip ratio that the car file gives."""

from racer.physics.compile import Record, stage
from racer.physics.maths import clamp, sign

_ABS_LEAST_SPEED = 1.5  # m/s; below it the wheels may lock, to hold the car
_ABS_RESPONSE = 0.01  # s to close the gap to the wanted wheel speed
_TRACTION_LEAST_SPEED = 4.0  # m/s; slip is reckoned against at least this, to allow a launch
_TRACTION_GAIN = 6.0  # throttle cut per unit of excess slip
_TRACTION_RESPONSE = 0.03  # s


@stage
def apply_brakes(spec: Record, state: Record, work: Record) -> None:
    """Write the most friction torque that brakes and rolling resistance put on each wheel."""
    tire = spec.tire
    for i in range(spec.wheels):
        speed, travel = abs(work.forward_speed[i]), sign(work.forward_speed[i])
        radius, brake = work.rolling_radius[i], work.brake * spec.brake_torque[i]
        # ABS allows what the road returns, plus what would slow the wheel to the wanted slip.
        surplus = travel * state.omega[i] - (1.0 - spec.abs_slip[i]) * speed / radius
        allowed = spec.wheel_inertia[i] * surplus / _ABS_RESPONSE - travel * radius * work.fx[i]
        regulating = (spec.abs != 0) & (speed > _ABS_LEAST_SPEED)
        work.brake_released[i] = brake - clamp(allowed, 0.0, brake) if regulating else 0.0
        brake += work.handbrake * spec.handbrake_torque[i] - work.brake_released[i]
        rolling = tire.rolling[i] + tire.rolling_fx[i] * travel * work.fx[i] + work.road_drag[i]
        rolling += speed * (tire.rolling_speed[i] + tire.rolling_speed4[i] * speed * speed * speed)
        work.rolling_torque[i] = max(0.0, rolling) * tire.radius[i] * work.fz[i]
        work.holding_torque[i] = brake + work.rolling_torque[i]


@stage
def control_traction(spec: Record, state: Record, work: Record) -> None:
    """Cut the throttle in step with how far the fastest driven wheel is past the wanted slip."""
    worst = 0.0
    if spec.traction_control and work.throttle > 0.0 and state.gear != 0:
        for i in range(spec.wheels):
            spin = sign(state.gear) * (work.tread_speed[i] - work.forward_speed[i])
            slip = spin / max(abs(work.forward_speed[i]), _TRACTION_LEAST_SPEED)
            worst = max(worst, slip if spec.drive_share[i] > 0.0 else 0.0)
    wanted = clamp(_TRACTION_GAIN * (worst - spec.traction_slip), 0.0, 1.0)
    lag = (state.traction_cut - wanted) * (1.0 - spec.step / _TRACTION_RESPONSE)
    state.traction_cut = wanted + (lag if abs(lag) > 1e-9 else 0.0)
