"""Choosing the gear and working the clutch.

The automatic gearbox shifts later the harder the car is driven. That demand is the throttle, or
else the braking or cornering, and it dies away over some seconds, so that a bend keeps its gear.
"""

from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.maths import between, clamp, hypot
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import dot, rotation_of, to_body, total
from racer.physics.layout import AUTOMATIC, CAR_PARTS, PATCH
from racer.physics.vehicle.powertrain.engine import engine_friction, full_torque, shaft_speed

_BITE_TIME = 0.12  # s for the automatic clutch to close after a shift
_DOWNSHIFT_SHARE = 0.78  # change down when the lower gear would turn under this share of upshift
WHEELSPIN_SHARE = 0.86  # wheelspin alone does not earn the next gear
_GENTLE, _FLAT_OUT = 0.2, 0.85  # demands at which upshifts are earliest and latest
_EARLIEST_UPSHIFT = 0.38, 3.0  # of the latest, and of the idle; the higher counts
_HARD_DRIVING = 6.0  # m/s² of braking or cornering that count as full throttle
_CALMING = 0.15  # 1/s at which the demand falls
_SLIDING = 0.15  # tan α of the rear tires, past which no lower gear is taken


@leaf
def _drive_force(spec: Record, work: Record, gear: int, speed: float) -> float:
    """Return the force [N] that this throttle would give in a gear, at a road speed [m/s]."""
    leverage = spec.ratio[gear + 1] / work.rolling_radius[3]
    friction = engine_friction(spec, speed * leverage)
    torque = work.throttle * (full_torque(spec, speed * leverage) + friction) - friction
    return torque * leverage / (1.0 + spec.driveline_loss)


@stage
def _next_gear_pulls(spec: Record, state: Record, work: Record, eagerness: float) -> bool:
    """Say whether the next gear would hold a speed above its downshift, so as not to hunt."""
    gear, speed = state.gear, work.velocity[0]
    if _drive_force(spec, work, gear + 1, speed) >= _drive_force(spec, work, gear, speed):
        return True
    weight = to_body(rotation_of(state.attitude), (0.0, 0.0, spec.mass * spec.gravity))
    hill = dot(weight, work.heading)[3] + total(work.rolling_torque / work.rolling_radius)
    lost = max(hill + work.drag, 0.0) / spec.mass * (spec.shift_time + _BITE_TIME)
    kept = min(between(0.88, 1.0, eagerness), 1.0 - lost / speed)  # share of the speed
    pull = _drive_force(spec, work, gear + 1, kept * speed)
    return kept > 0.85 and pull > hill + work.drag * kept * kept


@stage
def automatic_gear(spec: Record, state: Record, work: Record) -> int:
    gear, forward, radius = state.gear, work.velocity[0], work.rolling_radius[3]
    if gear == -1:
        return 1 if forward > -1.0 else -1
    if gear > 0 and state.shift_timer > 0.0:
        return gear
    eagerness = clamp((state.shift_demand - _GENTLE) * (1.0 / (_FLAT_OUT - _GENTLE)), 0.0, 1.0)
    latest = spec.upshift_speed
    earliest = max(_EARLIEST_UPSHIFT[0] * latest, _EARLIEST_UPSHIFT[1] * spec.idle_speed)
    upshift = between(min(earliest, latest), latest, eagerness)
    # A sliding car will soon be rolling at all of its speed again.
    rolling, shaft = hypot(forward, work.velocity[1]) / radius, shaft_speed(spec, state)
    if gear == 0:
        gear = 1
        while gear < spec.gears and rolling * spec.ratio[gear + 1] > WHEELSPIN_SHARE * upshift:
            gear += 1
        return gear
    if min(shaft, forward / radius * (1.0 / WHEELSPIN_SHARE)) * spec.ratio[gear + 1] > upshift:
        return gear + (gear < spec.gears and _next_gear_pulls(spec, state, work, eagerness))
    if abs(work.tan_alpha[2] + work.tan_alpha[3]) < 2.0 * _SLIDING or abs(forward) < 3.0:
        while gear > 1 and max(rolling, shaft) * spec.ratio[gear] < _DOWNSHIFT_SHARE * upshift:
            gear -= 1
    return gear


@leaf
def automatic_clutch(spec: Record, state: Record, work: Record) -> float:
    """Return how far to close: as a centrifugal clutch, until the wheels can keep the engine up."""
    if spec.electric:
        return 1.0
    idle, geared = spec.idle_speed, shaft_speed(spec, state) * spec.ratio[state.gear + 1]
    launch = 1.6 * idle + work.throttle * (spec.launch_speed - 1.6 * idle)
    by_engine = clamp((state.engine_speed - 1.1 * idle) / (launch - 1.1 * idle), 0.0, 1.0)
    by_wheels = clamp((geared - max(1.1 * idle, work.throttle * launch)) / (0.2 * idle), 0.0, 1.0)
    return state.clutch_bite * max(by_engine * by_engine, by_wheels)


@leaf
def _emergency_stop(spec: Record, work: Record, patch: Record) -> bool:
    """Say whether the automatic clutch opens, so that the brakes need not slow the engine too."""
    if not spec.auto_clutch or spec.electric or work.throttle > 0.0 or work.brake == 0.0:
        return False
    grip = total(patch.peak_x * work.rolling_radius)
    return work.brake > 0.95 or work.brake * total(spec.brake_torque) > grip


@unit(*CAR_PARTS, PATCH)
def shift_gears(spec: Record, state: Record, work: Record, patch: Record) -> None:
    """Take the gear, and write the most torque that the clutch can carry in this step."""
    state.shift_timer = max(0.0, state.shift_timer - spec.step)
    braking = total(work.fx) if work.brake > 0.0 else 0.0
    hard = hypot(braking, total(work.fy)) / (spec.mass * _HARD_DRIVING)
    state.shift_demand = min(
        max(work.throttle, hard, state.shift_demand - _CALMING * spec.step), 1.0
    )
    gear = min(max(int(work.gear), -1), spec.gears)
    if work.gear == AUTOMATIC:
        gear = automatic_gear(spec, state, work) if spec.auto_shift else state.gear
    if gear != state.gear:
        state.gear, state.shift_timer = gear, spec.shift_time
    meshed = gear != 0 and state.shift_timer == 0.0 and not _emergency_stop(spec, work, patch)
    state.clutch_bite = min(1.0, state.clutch_bite + spec.step / _BITE_TIME) if meshed else 0.0

    closed = 1.0 - work.clutch if meshed else 0.0
    if spec.auto_clutch:
        closed = min(closed, automatic_clutch(spec, state, work))
    work.clutch_capacity = closed * spec.clutch_torque
