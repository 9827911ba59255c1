"""Where travel and steering put each wheel."""

import math

from racer.physics.compile import Record, leaf, stage
from racer.physics.layout import LINKAGE_POINTS
from racer.physics.maths import cos, sin
from racer.physics.vectors import add, load, rotation_of, set_wheel, to_world


@leaf
def linkage_place(spec: Record, i: int, travel: float) -> tuple[int, float]:
    """Return the table point below `travel` and the share of the way to the next."""
    place = (travel - spec.linkage_start[i]) * spec.linkage_density[i]
    point = int(min(place, LINKAGE_POINTS - 2.0)) if place > 0.0 else 0
    return point, place - point


@stage
def place_wheels(spec: Record, state: Record, work: Record) -> None:
    """Write each wheel's axle, the position of its bottom point, and its spring's force."""
    for i in range(spec.wheels):
        point, u = linkage_place(spec, i, state.travel[i])
        a, b = spec.linkage[i, point], spec.linkage[i, point + 1]
        work.spring_force[i] = a.spring_force + u * (b.spring_force - a.spring_force)
        work.bottom_x[i], work.bottom_y[i] = a.x + u * (b.x - a.x), a.y + u * (b.y - a.y)
        u = min(max(u, 0.0), 1.0)
        work.x_slope[i] = a.x_slope + u * (b.x_slope - a.x_slope)
        work.y_slope[i] = a.y_slope + u * (b.y_slope - a.y_slope)
        work.sin_lean[i] = a.sin_camber + u * (b.sin_camber - a.sin_camber)
        work.tan_toe[i] = a.tan_toe + u * (b.tan_toe - a.tan_toe)
        work.motion_ratio[i] = a.motion_ratio + u * (b.motion_ratio - a.motion_ratio)

    angle = work.steer * spec.steering_lock
    work.steer_rate, state.steer_angle = (angle - state.steer_angle) * spec.step_rate, angle
    sine, cosine = sin(angle), cos(angle)
    axes, position = rotation_of(state.attitude), load(state.position)
    for i in range(spec.wheels):
        # Ackermann: cot δi = cot δ - share y / wheelbase. Then toe turns the wheel further.
        x, y = cosine - spec.ackermann[i] * sine, spec.steered[i] * sine
        x, y = x - y * work.tan_toe[i], y + x * work.tan_toe[i]
        lean = work.sin_lean[i]
        level = math.sqrt((1.0 - lean * lean) / (x * x + y * y))
        set_wheel(work.axle, i, (-y * level, x * level, lean))
        z = spec.hub_z[i] - spec.tire.radius[i] + state.travel[i]
        bottom = add(position, to_world(axes, (work.bottom_x[i], work.bottom_y[i], z)))
        work.world_x[i], work.world_y[i], work.world_z[i] = bottom
