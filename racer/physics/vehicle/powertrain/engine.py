"""The engine: torque curve, idle control, limiter, stall and restart. A motor has no idle."""

from racer.physics.jit.kernels import Record, leaf
from racer.physics.jit.maths import clamp
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import total
from racer.physics.layout import CAR_PARTS

_GOVERNOR_BAND = 30.0  # rad/s of error for full throttle, when idling or matching revs
_LIMITER_BAND = 10.0  # rad/s below the limit, over which the fuel is cut


@leaf
def shaft_speed(spec: Record, state: Record) -> float:
    """Return the driven wheels' mean spin [rad/s]."""
    return total(spec.drive_share * state.omega)


@leaf
def engine_friction(spec: Record, speed: float) -> float:
    return spec.engine_friction + spec.engine_friction_slope * abs(speed)


@leaf
def full_torque(spec: Record, speed: float) -> float:
    """Return the flywheel torque at full throttle: linear between points, held beyond."""
    point = 0
    while point < spec.torque_points - 2 and spec.torque_speed[point + 1] < speed:
        point += 1
    low, high = spec.torque_speed[point], spec.torque_speed[point + 1]
    u = clamp((speed - low) / (high - low), 0.0, 1.0)
    return spec.torque_value[point] + u * (spec.torque_value[point + 1] - spec.torque_value[point])


@unit(*CAR_PARTS)
def run_engine(spec: Record, state: Record, work: Record) -> None:
    """Write the torque of combustion or the starter. Friction is left to the driveline."""
    speed = work.engine_speed_before = state.engine_speed
    if speed < spec.stall_speed and not spec.electric:
        state.engine_running = 0
    elif speed > 1.2 * spec.stall_speed:
        state.engine_running = 1
    if not state.engine_running:
        # The starter works by itself as soon as the engine is free of the wheels.
        work.throttle_applied = 0.0
        work.engine_torque = spec.starter_torque if work.clutch_capacity == 0.0 else 0.0
        return
    friction = engine_friction(spec, speed)
    burn = full_torque(spec, speed) + friction
    throttle = work.throttle * (1.0 - state.traction_cut)
    if spec.auto_clutch and state.clutch_bite == 0.0 and state.gear != 0:  # match the revs
        wanted = shaft_speed(spec, state) * spec.ratio[state.gear + 1]
        throttle = (wanted - speed) / _GOVERNOR_BAND
    idling = 0.0 if spec.electric else friction / burn + (spec.idle_speed - speed) / _GOVERNOR_BAND
    limiter = (spec.limit_speed - speed) / _LIMITER_BAND
    work.throttle_applied = clamp(min(max(throttle, idling), limiter), 0.0, 1.0)
    work.engine_torque = work.throttle_applied * burn
