"""Where travel and steering put each wheel."""

import math

from racer.physics.jit.kernels import Record, leaf
from racer.physics.jit.lanes import Lanes, lanes, minimum, where
from racer.physics.jit.maths import between, clamp, cos, sin
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import add, rotation_of, to_world
from racer.physics.layout import CAR_PARTS, LINKAGE_POINTS

Points = tuple[int, int, int, int]


@leaf
def linkage_place(spec: Record, state: Record) -> tuple[Points, Lanes]:
    """Return each wheel's table point below its travel, and the share of the way to the next."""
    place = (state.travel - spec.linkage_start) * spec.linkage_density
    held = where(place > 0.0, minimum(place, LINKAGE_POINTS - 2.0), 0.0)  # NaN gives 0
    points = int(held[0]), int(held[1]), int(held[2]), int(held[3])
    return points, place - lanes(points[0], points[1], points[2], points[3])


@leaf
def linkage_points(spec: Record, points: Points, past: int) -> Record:
    """Return the four wheels' LINKAGE records, `past` places after their points."""
    table = spec.linkage
    return (
        table[0][points[0] + past],
        table[1][points[1] + past],
        table[2][points[2] + past],
        table[3][points[3] + past],
    )


@unit(*CAR_PARTS)
def place_wheels(spec: Record, state: Record, work: Record) -> None:
    """Write each wheel's axle, the position of its bottom point, and its spring's force."""
    points, u = linkage_place(spec, state)
    a, b = linkage_points(spec, points, 0), linkage_points(spec, points, 1)
    work.spring_force = between(a.spring_force, b.spring_force, u)
    work.bottom_x, work.bottom_y = between(a.x, b.x, u), between(a.y, b.y, u)
    u = clamp(u, 0.0, 1.0)
    work.x_slope, work.y_slope = between(a.x_slope, b.x_slope, u), between(a.y_slope, b.y_slope, u)
    work.motion_ratio = between(a.motion_ratio, b.motion_ratio, u)
    lean = work.sin_lean = between(a.sin_camber, b.sin_camber, u)
    tan_toe = between(a.tan_toe, b.tan_toe, u)

    angle = work.steer * spec.steering_lock
    work.steer_rate, state.steer_angle = (angle - state.steer_angle) * spec.step_rate, angle
    sine, cosine = sin(angle), cos(angle)
    # Ackermann: cot δi = cot δ - share y / wheelbase. Then toe turns the wheel further.
    x, y = cosine - spec.ackermann * sine, spec.steered * sine
    x, y = x - y * tan_toe, y + x * tan_toe
    level = math.sqrt((1.0 - lean * lean) / (x * x + y * y))
    work.axle = -y * level, x * level, lean
    bottom = work.bottom_x, work.bottom_y, spec.hub_z - spec.tire.radius + state.travel
    work.bottom_in_world = add(state.position, to_world(rotation_of(state.attitude), bottom))
