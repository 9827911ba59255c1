"""The computer driver. It follows a planned path and speed, with the controls that a person has.

Steering asks for the path's curvature a little ahead, corrected for the offset and the course, and
then closes a loop on the yaw rate. The front tires are never turned far past their best slip
angle, which is what countersteers a slide. Each pedal eases off when its tires slip too much.

In a test it trims its steering and its speed as it goes. Racing, it has learnt them in practice,
so it has no trims to wind up, and it lets the tires slip more.
"""

import math
from typing import Any

from racer.physics.jit.fields import integers, numbers, record
from racer.physics.jit.kernels import Array, Record, leaf, stage
from racer.physics.jit.lanes import Lanes
from racer.physics.jit.maths import TINY, atan, between, clamp, hypot
from racer.physics.jit.signatures import ArrayOf
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import rotation_of, total
from racer.physics.layout import AUTOMATIC, CAR_PARTS
from racer.physics.vehicle.powertrain.engine import engine_friction, full_torque
from racer.physics.vehicle.powertrain.gearbox import automatic_clutch, automatic_gear

# Evenly spaced. Curvature is positive to the left; `effort` [m/s²] is what holds the planned speed
# profile, with the hill but without drag; `learnt` [1/m] is further curvature to steer for.
WAYPOINT = record(
    numbers("x", "y", "tangent_x", "tangent_y", "curvature", "speed", "effort", "learnt")
)
PILOT = record(
    integers("steers", "pedals", "closed"),  # what it does not work is left to the controls table
    numbers("spacing", "speed_ramp"),  # m; the rise of speed squared [m²/s³]
    numbers("wheelbase", "understeer", "yaw_gain"),  # m; rad per m/s²; rad per rad/s of error
    numbers("best_kappa", "best_tan_alpha", shape=(2,)),  # front and rear, on full grip
    integers("racing"),
    numbers("slip_gain"),  # rad/s more yaw rate for each m/s² of cornering that is lacking
    integers("timed"),  # the waypoints are speeds, `spacing` seconds apart
)

DECISION_TIME = 0.01  # s
_PREVIEW = 0.13  # s, about the lag from steering to lateral acceleration
TRACKING_DAMPING = 0.85
LEAST_LOOK_AHEAD = 4.0  # m
_YAW_INTEGRAL_RATE = 2.5  # 1/s
# In a test, and racing.
TRACKING_RATE = 2.0, 2.4  # rad/s
SPEED_RATE = 2.5, 5.5  # 1/s
_FRONT_SLIP_LIMIT = 1.5, 2.2  # of the best slip angle
_DRIVING_SLIP = (1.5, 0.9), (3.0, 1.7)  # of the best, front and rear
_BRAKING_SLIP = (1.0, 0.7), (3.0, 2.0)
_PEDAL_RATE = 7.0  # 1/s for each unit of slip over the best
_ON_LINE, _LIFTING = 0.35, 0.12  # m; the share of its speed given up for each m further off
_LOST_OFFSET, _LOST_SPEED = 4.0, 8.0  # m from the path, at which it slows to this [m/s]


@leaf
def _by_manner(pilot: Record, pair: Any) -> Any:
    return pair[1] if pilot.racing else pair[0]


@leaf
def _following(pilot: Record, count: int, node: int, by: int) -> int:
    return (node + by) % count if pilot.closed else min(node + by, count - 1)


@stage
def find_waypoint(state: Record, pilot: Record, path: Array) -> None:
    driver, x, y = state.driver, state.position[0], state.position[1]
    if not 0 <= driver.node < len(path):
        nose, least, driver.node = rotation_of(state.attitude)[0], math.inf, 0
        for n in range(len(path)):  # the nearest, and at a crossing the one that it faces along
            facing = nose[0] * path[n].tangent_x + nose[1] * path[n].tangent_y
            distance = hypot(x - path[n].x, y - path[n].y) - 5.0 * facing
            if distance < least:
                driver.node, least = n, distance
    for _ in range(8):
        ahead = _following(pilot, len(path), driver.node, 1)
        point = path[ahead]
        if (x - point.x) * point.tangent_x + (y - point.y) * point.tangent_y < 0:
            break
        driver.node = ahead


@leaf
def _axle_mean(work: Record, values: Lanes, axle: int) -> float:
    """Return the mean over an axle's wheels, weighted by load and per unit of grip."""
    left, right = 2 * axle, 2 * axle + 1
    weighted = work.fz[left] * values[left] + work.fz[right] * values[right]
    return weighted / max(work.fz[left] * work.grip[left] + work.fz[right] * work.grip[right], TINY)


@stage
def steer(
    spec: Record, state: Record, work: Record, pilot: Record, path: Array, aside: float, rate: float
) -> None:
    """Steer for a place `aside` [m] to the left of the path, which moves left at `rate` [m/s]."""
    driver, here, nose = state.driver, path[state.driver.node], rotation_of(state.attitude)[0]
    speed, yaw_rate = max(work.velocity[0], 2.0), state.angular_velocity[2]
    dx, dy = state.position[0] - here.x, state.position[1] - here.y
    along = clamp(dx * here.tangent_x + dy * here.tangent_y, 0.0, pilot.spacing)
    driver.offset = dy * here.tangent_x - dx * here.tangent_y - 0.5 * here.curvature * along * along
    driver.offset -= aside
    lead = 0.3 + 2.0 * max(0.0, -work.velocity[0])  # standing or rocking back, go by the nose
    course_x, course_y = state.velocity[0] + lead * nose[0], state.velocity[1] + lead * nose[1]
    astray = (course_y * here.tangent_x - course_x * here.tangent_y) / max(
        hypot(course_x, course_y), TINY
    )
    if course_x * here.tangent_x + course_y * here.tangent_y < 0.0:  # facing the wrong way
        astray = math.copysign(1.0, astray)
    astray -= here.curvature * along + clamp(rate / speed, -0.5, 0.5)

    place = (along + _PREVIEW * min(speed, 200.0)) / pilot.spacing
    whole = int(min(place, 1e6)) if place > 0.0 else 0
    before = path[_following(pilot, len(path), driver.node, whole)].curvature
    after = path[_following(pilot, len(path), driver.node, whole + 1)].curvature
    look = max(LEAST_LOOK_AHEAD, speed / _by_manner(pilot, TRACKING_RATE))
    correction = clamp(driver.offset / look, -0.9, 0.9) + 2.0 * TRACKING_DAMPING * astray
    curvature = before + (place - whole) * (after - before) - correction / look

    per_curvature = pilot.wheelbase + pilot.understeer * speed * speed
    yaw_error = speed * curvature - yaw_rate
    if pilot.racing:
        pace = min(speed / max(here.speed, 2.0), 1.0) ** 2  # it was learnt for tires at their limit
        after = path[_following(pilot, len(path), driver.node, 1)].learnt
        curvature += pace * pace * between(here.learnt, after, along / pilot.spacing)
        cornering = total(work.fy) / spec.mass - spec.gravity * rotation_of(state.attitude)[1][2]
        lacking = speed * speed * curvature - cornering
        yaw_error = speed * curvature - yaw_rate + pilot.slip_gain * lacking
    wanted = atan(per_curvature * curvature) + pilot.yaw_gain * yaw_error + driver.steer_trim
    rolling_direction = atan((work.velocity[1] + spec.hub_x[0] * yaw_rate) / speed)
    most_slip = _by_manner(pilot, _FRONT_SLIP_LIMIT) * pilot.best_tan_alpha[0]
    slip = most_slip * work.grip[0] + 1.0 / (speed * speed)
    angle = clamp(wanted, rolling_direction - slip, rolling_direction + slip)
    angle = clamp(angle, -spec.steering_lock, spec.steering_lock)
    if pilot.racing:
        driver.steer_trim = driver.speed_trim = 0.0
    elif work.velocity[0] > 2.0:
        learning = _YAW_INTEGRAL_RATE * per_curvature / speed * yaw_error
        driver.steer_trim += DECISION_TIME * (learning + 5.0 * (angle - wanted))
    driver.steer = angle / spec.steering_lock


@leaf
def _slip_excess(work: Record, pilot: Record, axle: int, way: float, allowed: float) -> float:
    """Return how far an axle's slip ratio is past the room that cornering leaves it."""
    across = _axle_mean(work, work.tan_alpha, axle) / pilot.best_tan_alpha[axle]
    along = way * _axle_mean(work, work.kappa, axle) / pilot.best_kappa[axle]
    return along - math.sqrt(max(0.02, allowed * allowed - across * across))


@leaf
def _speed(work: Record, pilot: Record) -> float:
    forward, sideways, _ = work.velocity  # a log's speed is along the path
    return math.copysign(hypot(forward, sideways), forward) if pilot.timed else forward


@stage
def planned_speed(state: Record, work: Record, pilot: Record, path: Array) -> tuple[float, float]:
    """Return the speed to be at [m/s], and the effort that holds it [m/s²]."""
    driver, here, speed = state.driver, path[state.driver.node], _speed(work, pilot)
    lead = int(min(0.08 * speed, 9.0)) if speed > 0.0 else 0
    ahead = path[_following(pilot, len(path), driver.node, lead)]
    target = math.sqrt(here.speed * here.speed + pilot.speed_ramp * driver.clock)
    effort = ahead.effort
    if pilot.racing:
        dx, dy = state.position[0] - here.x, state.position[1] - here.y
        share = (dx * here.tangent_x + dy * here.tangent_y) / pilot.spacing
        share = clamp(
            driver.clock / pilot.spacing - driver.node if pilot.timed else share, 0.0, 1.0
        )
        after = path[_following(pilot, len(path), driver.node, 1)]
        target = between(here.speed, after.speed, share)
        effort = between(here.effort, after.effort, share)
        if pilot.steers:
            target *= 1.0 - _LIFTING * clamp(abs(driver.offset) - _ON_LINE, 0.0, 2.5)
    if pilot.steers and abs(driver.offset) > _LOST_OFFSET:
        target, effort = min(target, _LOST_SPEED), 0.0
    return target, effort


@stage
def work_pedals(
    spec: Record,
    state: Record,
    work: Record,
    pilot: Record,
    planned: tuple[float, float],
    allowed: tuple[float, float],
) -> None:
    """Follow the plan's speed and effort, or those that are allowed if they ask for less."""
    driver, speed, rate = state.driver, _speed(work, pilot), _by_manner(pilot, SPEED_RATE)
    error = planned[0] - speed
    asked = min(planned[1] + rate * error, allowed[1] + rate * (allowed[0] - speed))
    force = spec.mass * (asked + driver.speed_trim) + work.drag
    leverage = spec.ratio[state.gear + 1] / spec.tire.radius[2]
    friction = engine_friction(spec, state.engine_speed)
    coasting, span = (
        -friction * leverage,
        (full_torque(spec, state.engine_speed) + friction) * leverage,
    )
    throttle = (force - coasting) / max(span, 1.0)
    brake = (
        (coasting - force)
        * spec.tire.radius[2]
        / max(2.0 * (spec.brake_torque[0] + spec.brake_torque[2]), 1.0)
    )

    if throttle > 0.0:
        front, rear = _by_manner(pilot, _DRIVING_SLIP)
        excess = _slip_excess(work, pilot, 0, 1.0, front) if spec.drive_share[0] > 0.0 else -1.0
        excess = max(excess, _slip_excess(work, pilot, 1, 1.0, rear))
    else:
        front, rear = _by_manner(pilot, _BRAKING_SLIP)
        excess = max(
            _slip_excess(work, pilot, 0, -1.0, front), _slip_excess(work, pilot, 1, -1.0, rear)
        )
    excess, pedal = clamp(excess, -1.0, 1.5) if speed > 3.0 else -0.3, max(throttle, brake)
    cap = driver.pedal_cap - DECISION_TIME * _PEDAL_RATE * excess
    driver.pedal_cap = clamp(min(cap, pedal + 0.1), 0.0, 1.0)
    most = driver.pedal_cap * clamp(1.0 - 0.5 * excess, 0.0, 1.0)
    driver.throttle, driver.brake = clamp(throttle, 0.0, most), clamp(brake, 0.0, most)
    if pedal < most:
        trimming = DECISION_TIME * (8.0 if pilot.timed else 1.5) * error
        driver.speed_trim = clamp(driver.speed_trim + trimming, -2.0, 2.0)


@stage
def change_gear(spec: Record, state: Record, work: Record, pilot: Record) -> None:
    driver = state.driver
    work.throttle = driver.throttle if pilot.pedals else work.throttle  # the clutch goes by it
    driver.gear = AUTOMATIC if spec.auto_shift else automatic_gear(spec, state, work)
    driver.clutch = 0.0 if spec.auto_clutch else 1.0 - automatic_clutch(spec, state, work)


@stage
def take_controls(state: Record, work: Record, pilot: Record) -> None:
    """Put the driver's last decision in place of the table's controls. A table's gear stands."""
    driver = state.driver
    if pilot.steers:
        work.steer = driver.steer
    if pilot.pedals:
        work.throttle, work.brake = driver.throttle, driver.brake
    work.gear = driver.gear if work.gear == AUTOMATIC else work.gear
    work.clutch = max(work.clutch, driver.clutch)


@unit(*CAR_PARTS, PILOT, ArrayOf(WAYPOINT))
def decide(spec: Record, state: Record, work: Record, pilot: Record, path: Array) -> None:
    """Decide anew. It is called at each DECISION_TIME."""
    if pilot.timed:
        state.driver.node = int(clamp(state.driver.clock / pilot.spacing, 0.0, len(path) - 1.0))
    else:
        find_waypoint(state, pilot, path)
        steer(spec, state, work, pilot, path, 0.0, 0.0)
    planned = planned_speed(state, work, pilot, path)
    work_pedals(spec, state, work, pilot, planned, (math.inf, 0.0))
    change_gear(spec, state, work, pilot)
    state.driver.clock += DECISION_TIME
