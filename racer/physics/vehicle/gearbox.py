"""Choosing the gear and working the clutch."""

from racer.physics.compile import Record, leaf, stage
from racer.physics.layout import AUTOMATIC
from racer.physics.maths import clamp
from racer.physics.vectors import total

_BITE_TIME = 0.12  # s for the automatic clutch to close after a shift
DOWNSHIFT_SHARE = 0.78  # change down when the lower gear would turn under this share of upshift
WHEELSPIN_SHARE = 0.86  # wheelspin alone does not earn the next gear


@leaf
def shaft_speed(spec: Record, state: Record) -> float:
    """Return the driven wheels' mean spin [rad/s]."""
    return total(spec.drive_share * state.omega)


@leaf
def automatic_gear(spec: Record, state: Record, work: Record) -> int:
    gear, forward = state.gear, work.velocity[0]
    if gear == -1:
        return 1 if forward > -1.0 else -1
    if gear > 0 and state.shift_timer > 0.0:
        return gear
    rolling = forward / work.rolling_radius[3] / spec.upshift_speed
    if gear == 0:
        gear = 1
        while gear < spec.gears and rolling * spec.ratio[gear + 1] > WHEELSPIN_SHARE:
            gear += 1
        return gear
    revving = shaft_speed(spec, state) * spec.ratio[gear + 1] > spec.upshift_speed
    if revving and gear < spec.gears and rolling * spec.ratio[gear + 1] > WHEELSPIN_SHARE:
        return gear + 1
    return gear - 1 if gear > 1 and rolling * spec.ratio[gear] < DOWNSHIFT_SHARE else gear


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


@stage
def shift_gears(spec: Record, state: Record, work: Record) -> None:
    """Take the gear, and write the most torque that the clutch can carry in this step."""
    state.shift_timer = max(0.0, state.shift_timer - spec.step)
    gear = min(max(int(work.gear), -1), spec.gears)
    if work.gear == AUTOMATIC:
        gear = automatic_gear(spec, state, work) if spec.auto_shift else state.gear
    if gear != state.gear:
        state.gear, state.shift_timer = gear, spec.shift_time
    meshed = gear != 0 and state.shift_timer == 0.0
    state.clutch_bite = min(1.0, state.clutch_bite + spec.step / _BITE_TIME) if meshed else 0.0

    closed = 1.0 - work.clutch if meshed else 0.0
    if spec.auto_clutch:
        closed = min(closed, automatic_clutch(spec, state, work))
    work.clutch_capacity = closed * spec.clutch_torque
