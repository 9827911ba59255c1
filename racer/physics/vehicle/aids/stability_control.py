"""Stability control: a yaw moment from the brakes, and less throttle.

It acts when the car turns faster than the steering and the grip account for, or when the rear
axle's slip angle is about to pass its limit. Against understeer it only eases the throttle.
"""

from racer.physics.jit.kernels import Record, leaf
from racer.physics.jit.maths import clamp, cos, sin
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import total
from racer.physics.layout import CAR_PARTS, PATCH

_LEAST_SPEED = 4.0  # m/s
_YAW_RATE_SLACK, _YAW_RATE_GAIN = 0.035, 15.0  # rad/s; 1/s
_REAR_SLIP, _SLIP_GAIN = 0.55, 60.0  # of the slip at which the whole patch slides; 1/s²
_LEAD = 0.25  # s ahead, at which the rear's slip angle is judged
_FULL_CUT = 2.0  # rad/s² of correction, at which the throttle is shut


@leaf
def _beyond(x: float, low: float, high: float) -> float:
    return x - clamp(x, low, high)


@leaf
def steered_yaw_rate(spec: Record, state: Record, work: Record, patch: Record) -> float:
    """Return that of a car whose tires do not slip, within what their grip could hold."""
    speed = max(work.velocity[0], _LEAST_SPEED)
    most = total(patch.peak_y * patch.touching) / (spec.mass * speed)
    curvature = sin(state.steer_angle) / (cos(state.steer_angle) * (spec.hub_x[0] - spec.hub_x[2]))
    return clamp(speed * curvature, -most, most)


@unit(*CAR_PARTS, PATCH)
def control_stability(spec: Record, state: Record, work: Record, patch: Record) -> None:
    """Write the yaw moment to brake for [N m, positive left], and the throttle's cut."""
    speed, yaw_rate = work.velocity[0], state.angular_velocity[2]
    if speed < _LEAST_SPEED or work.handbrake > 0.0:
        return
    steered, slack = steered_yaw_rate(spec, state, work, patch), _YAW_RATE_SLACK
    too_fast = _beyond(yaw_rate, min(steered, 0.0) - slack, max(steered, 0.0) + slack)

    rear = (work.velocity[1] + spec.hub_x[2] * yaw_rate) / speed
    rear += _LEAD * (total(work.fy) / (spec.mass * speed) - yaw_rate)
    limit = _REAR_SLIP * max(patch.limit_y[2], patch.limit_y[3])
    sliding = _beyond(rear, -limit, limit)
    correction = _SLIP_GAIN * sliding - _YAW_RATE_GAIN * too_fast  # rad/s²
    work.stability_moment = spec.inertia[2] * correction

    front = abs(work.tan_alpha[0] + work.tan_alpha[1]) / (patch.limit_y[0] + patch.limit_y[1])
    work.stability_cut = clamp(max(abs(correction) / _FULL_CUT, front - 1.0), 0.0, 1.0)
