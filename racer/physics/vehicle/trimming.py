"""The treadmill's controller: it sets a held car's motion and controls, and measures its limit.

The road is level and the nose points along x. The yaw rate follows ay / V, and the wheels and the
engine lose the spin that the car's acceleration would explain, so that their inertia counts.

RAMP holds the sum of the two axles' slip angles, and shares it out so that the yaw moment dies
away, while a pedal rises. GRID holds a sideslip and a steering angle, and the pedals hold ax.
"""

import math

from racer.physics.jit.fields import integers, numbers, record
from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.maths import TINY, atan, clamp, cos, hypot, sin, smoothstep
from racer.physics.jit.vectors import (
    add,
    cross,
    rotation_of,
    subtract,
    to_world,
    total,
    total_vector,
)
from racer.physics.vehicle.body import hub
from racer.physics.vehicle.powertrain.engine import full_torque

STILL, RAMP, GRID = range(3)
SAMPLES, RAMP_TIME = 48, 2.4  # s
LIMITS = "front", "rear", "power", "brakes", "wheel lift", "steering lock"
FRONT, REAR, POWER, BRAKES, LIFT, LOCK = range(len(LIMITS))
TRIM = record(
    integers("mode", "tipped"),
    numbers("speed", "clock", "settling"),  # m/s; s; s before a ramp begins
    numbers("slip_sum", "balance", "pedal_rate"),  # rad; rad more in front; 1/s, negative to brake
    numbers("sideslip", "steer_angle", "wanted_ax", "pedal"),
    numbers("ax", "ay", "moment"),  # along and across the velocity [m/s²]; N m
    # Of each part of a ramp, the furthest point: ax, the balanced ay, and what holds the car back.
    numbers("samples", shape=(SAMPLES, 3)),
)
_EASING_IN = 0.3  # s
_YAW_LAG = 0.08  # s
_BALANCING, _PEDALLING = 25.0, 8.0  # 1/s
_PAST_GRIP = 2.0  # how much more than the tires' grip a ramp's pedal ends by asking


@leaf
def _limit(spec: Record, work: Record, patch: Record) -> int:
    along, across = patch.kappa / patch.limit_x, patch.tan_alpha / patch.limit_y
    used = hypot(along, across) * work.fz
    front = (used[0] + used[1]) / max(work.fz[0] + work.fz[1], TINY)
    rear = (used[2] + used[3]) / max(work.fz[2] + work.fz[3], TINY)
    if work.throttle >= 1.0 and work.throttle_applied > 0.99:
        return POWER
    if work.brake >= 1.0 and total(work.brake_released) == 0.0 and max(front, rear) < 0.8:
        return BRAKES
    if min(work.fz[0], work.fz[1], work.fz[2], work.fz[3]) == 0.0:
        return LIFT
    return LOCK if work.steer >= 1.0 else FRONT if front > rear else REAR


@stage
def _take_sample(spec: Record, work: Record, patch: Record, trim: Record, ay: float) -> None:
    part = int(clamp((trim.clock - trim.settling) * (SAMPLES / RAMP_TIME), 0.0, SAMPLES - 1.0))
    along, across, _ = trim.samples[part]
    if trim.tipped:
        if part:
            along, across, _ = trim.samples[part - 1]
        trim.samples[part] = along, across, float(LIFT)
    elif hypot(trim.ax, ay) > hypot(along, across):
        trim.samples[part] = trim.ax, ay, float(_limit(spec, work, patch))


@stage
def trim_car(spec: Record, state: Record, work: Record, patch: Record, hold: Record) -> None:
    trim, h, speed = hold.trim, spec.step, hold.trim.speed
    axes, weighted = rotation_of(state.attitude), spec.wheel_mass / spec.mass
    places = hub(spec, state)
    centre = total(weighted * places[0]), 0.0, total(weighted * places[2])
    about_centre = subtract(
        add(work.moment, total_vector(work.corner_moment)), cross(centre, work.outside_force)
    )
    fx, fy, _ = to_world(axes, work.outside_force)
    vx, vy = hold.velocity[0], hold.velocity[1] + hold.yaw_rate * centre[0]
    trim.ax = (fx * vx + fy * vy) / (spec.mass * speed)
    trim.ay = (fy * vx - fx * vy) / (spec.mass * speed)
    trim.moment, trim.clock = to_world(axes, about_centre)[2], trim.clock + h
    rate = hold.yaw_rate = hold.yaw_rate + (trim.ay / speed - hold.yaw_rate) * (h / _YAW_LAG)
    kept = 1.0 - h * trim.ax / speed
    state.omega, state.engine_speed = kept * state.omega, kept * state.engine_speed

    a, b = spec.hub_x[0] - centre[0], centre[0] - spec.hub_x[2]
    eased = smoothstep(trim.clock / _EASING_IN)[0]
    leverage = spec.ratio[state.gear + 1] / spec.tire.radius[2]
    drive = max(full_torque(spec, state.engine_speed) * leverage, 1.0)
    brakes = max(total(spec.brake_torque / spec.tire.radius), 1.0)
    if trim.mode == GRID:
        vy, angle = speed * sin(eased * trim.sideslip), eased * trim.steer_angle
        vx = speed * cos(eased * trim.sideslip)
        strength = (drive if trim.pedal > 0.0 else brakes) / spec.mass
        change = h * _PEDALLING * (trim.wanted_ax - trim.ax) / strength
        pedal = trim.pedal = clamp(trim.pedal + change, -1.0, 1.0)
    else:
        stiffness, half = patch.stiffness_y * patch.touching, 0.5 * eased * trim.slip_sum
        response = a * (stiffness[0] + stiffness[1]) + b * (stiffness[2] + stiffness[3])
        change = h * _BALANCING * trim.moment / max(response, 1.0)
        trim.balance = clamp(trim.balance - change, -half, half)
        vy = clamp(b * rate - vx * (half - trim.balance), -0.7 * speed, 0.7 * speed)
        vx = math.sqrt(speed * speed - vy * vy)
        angle = atan((vy + a * rate) / vx) + atan(half + trim.balance)
        most = _PAST_GRIP * total(patch.peak_x) / (drive if trim.pedal_rate > 0.0 else brakes)
        trim.pedal += h * trim.pedal_rate * min(most, 1.3) * (trim.clock > trim.settling)
        pedal = trim.pedal
        trim.tipped |= trim.clock > _EASING_IN and work.fz[0] + work.fz[2] == 0.0
        if trim.clock > trim.settling:
            # The weaker axle decides what could be held with no yaw moment.
            unbalanced = abs(trim.moment) / (spec.mass * (a if trim.moment > 0.0 else b))
            _take_sample(spec, work, patch, trim, max(min(trim.ay, speed * rate) - unbalanced, 0.0))
    hold.velocity = vx, vy - rate * centre[0], 0.0
    work.steer = clamp(angle / spec.steering_lock, -1.0, 1.0)
    work.throttle, work.brake = clamp(pedal, 0.0, 1.0), clamp(-pedal, 0.0, 1.0)
