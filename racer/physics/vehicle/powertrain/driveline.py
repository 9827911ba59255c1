"""The spins of the engine and the wheels.

Clutch, differential locks, brakes and engine friction are friction constraints: each takes the
impulse that would stop its slip, clamped to what its friction allows. So each can hold still,
and none can add energy. Wheel speeds travel through the solve as a 4-tuple.
"""

from racer.physics.jit.kernels import Record, leaf
from racer.physics.jit.lanes import Lanes, lanes
from racer.physics.jit.maths import clamp, sign
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import dot
from racer.physics.layout import CAR_PARTS
from racer.physics.vehicle.powertrain.engine import engine_friction

Four = tuple[float, float, float, float]
_PASSES = 3
FASTEST_MOTOR = 150.0  # m/s of tread; a wheel's own motor fades over the last 10, like a limiter


@leaf
def _four(x: Lanes) -> Four:
    return x[0], x[1], x[2], x[3]


@leaf
def _times(a: Four, b: Four) -> Four:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]


@leaf
def _dot(a: Four, b: Four) -> float:
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])


@leaf
def _push(spin: Four, response: Four, impulse: float) -> Four:
    return (
        spin[0] + response[0] * impulse,
        spin[1] + response[1] * impulse,
        spin[2] + response[2] * impulse,
        spin[3] + response[3] * impulse,
    )


@leaf
def solve_friction(
    speed: float, inertia: float, impulse: float, most: float
) -> tuple[float, float]:
    """Solve friction against something fixed. Return the new speed and the new impulse."""
    stopping = impulse - speed * inertia
    held = clamp(stopping, -most, most)
    return (held - stopping) * (1.0 / inertia), held  # exactly zero while it holds


@leaf
def lock_limit(lock: Record, drive_impulse: float, h: float) -> float:
    ramp = lock.power_ramp if drive_impulse > 0.0 else lock.coast_ramp
    return 0.5 * (h * lock.preload + ramp * abs(drive_impulse))


@leaf
def _lock_axle(
    left: float, right: float, inertia: float, impulse: float, most: float, softness: float
) -> tuple[float, float, float]:
    """Solve a differential's lock. The impulse goes from the left wheel to the right."""
    mobility = 1.0 / inertia
    change = (left - right - softness * impulse) * (1.0 / (2.0 * mobility + softness))
    held = clamp(impulse + change, -most, most)
    return left - (held - impulse) * mobility, right + (held - impulse) * mobility, held


@unit(*CAR_PARTS)
def spin_driveline(spec: Record, state: Record, work: Record) -> None:
    h, ratio = spec.step, spec.ratio[state.gear + 1]
    carrier = state.angular_acceleration
    work.omega_before = state.omega
    headroom = FASTEST_MOTOR - sign(work.drive_torque) * work.tread_speed
    work.drive_torque_applied = work.drive_torque * clamp(0.1 * headroom, 0.0, 1.0)
    impulse = state.brake_impulse + h * (work.drive_torque_applied - work.rolling_radius * work.fx)
    state.omega += impulse * (1.0 / spec.wheel_inertia) - h * dot(carrier, work.axle)

    inertia, holding = _four(spec.wheel_inertia), _four(work.holding_torque)
    front_mobility, rear_mobility = 1.0 / inertia[0], 1.0 / inertia[2]
    gearing = _times(_four(spec.drive_share), (ratio, ratio, ratio, ratio))
    mobility = front_mobility, front_mobility, rear_mobility, rear_mobility
    response = _times(gearing, mobility)
    engine_mobility = 1.0 / spec.engine_inertia
    clutch_inertia = 1.0 / (engine_mobility + _dot(gearing, response))

    # Start from last step's impulses, which also give the torques that set this step's limits.
    clutch, friction = state.clutch_impulse, state.engine_impulse
    front, rear = state.front_lock_impulse, state.rear_lock_impulse
    b0, b1, b2, b3 = _four(state.brake_impulse)
    most_clutch = h * work.clutch_capacity
    most_friction = h * engine_friction(spec, state.engine_speed) + spec.driveline_loss * abs(
        clutch
    )
    most_front = lock_limit(spec.front_lock, clutch * abs(gearing[0] + gearing[1]), h)
    most_rear = lock_limit(spec.rear_lock, clutch * abs(gearing[2] + gearing[3]), h)
    soft_front = spec.front_lock.compliance * spec.step_rate
    soft_rear = spec.rear_lock.compliance * spec.step_rate
    engine = state.engine_speed + (h * work.engine_torque + friction - clutch) * engine_mobility
    spin = _push(_four(state.omega), response, clutch)
    spin = _push(spin, (-front_mobility, front_mobility, 0.0, 0.0), front)
    spin = _push(spin, (0.0, 0.0, -rear_mobility, rear_mobility), rear)

    # The centre lock passes half its impulse to each wheel: from the front axle to the rear.
    centre, most_centre = (
        state.centre_lock_impulse,
        lock_limit(spec.centre_lock, clutch * abs(ratio), h),
    )
    between_axles = _times((-0.5, -0.5, 0.5, 0.5), mobility)
    soft_centre = spec.centre_lock.compliance * spec.step_rate
    spin = _push(spin, between_axles, centre)

    for _ in range(_PASSES):
        engine, friction = solve_friction(engine, spec.engine_inertia, friction, most_friction)
        slip = engine - _dot(gearing, spin)
        held = clamp(clutch + slip * clutch_inertia, -most_clutch, most_clutch)
        engine -= (held - clutch) * engine_mobility
        spin, clutch = _push(spin, response, held - clutch), held
        if most_centre > 0.0 or centre != 0.0:
            slip = _dot((0.5, 0.5, -0.5, -0.5), spin) - soft_centre * centre
            change = slip / (0.5 * (front_mobility + rear_mobility) + soft_centre)
            held = clamp(centre + change, -most_centre, most_centre)
            spin, centre = _push(spin, between_axles, held - centre), held
        w0, w1, w2, w3 = spin
        w0, w1, front = _lock_axle(w0, w1, inertia[0], front, most_front, soft_front)
        w2, w3, rear = _lock_axle(w2, w3, inertia[2], rear, most_rear, soft_rear)
        # Brakes come last, so that a wheel they hold ends the step exactly still.
        w0, b0 = solve_friction(w0, inertia[0], b0, h * holding[0])
        w1, b1 = solve_friction(w1, inertia[1], b1, h * holding[1])
        w2, b2 = solve_friction(w2, inertia[2], b2, h * holding[2])
        w3, b3 = solve_friction(w3, inertia[3], b3, h * holding[3])
        spin = w0, w1, w2, w3

    state.engine_speed, state.clutch_impulse, state.engine_impulse = engine, clutch, friction
    state.front_lock_impulse, state.rear_lock_impulse = front, rear
    state.centre_lock_impulse = centre
    state.omega, state.brake_impulse = lanes(*spin), lanes(b0, b1, b2, b3)
