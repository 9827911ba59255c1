"""The body against the barriers beside a circuit, through the same spheres as meet the ground.

A barrier is a vertical wall with two faces. It crushes like a stack of tires: mostly a damper,
with a spring that gives out after a short way, so that little of an impact comes back.
"""

from racer.physics.jit.kernels import Array, Record, stage
from racer.physics.jit.maths import TINY
from racer.physics.jit.records import opened
from racer.physics.jit.signatures import ArrayOf
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import (
    add,
    add_scaled,
    cross,
    dot,
    length,
    rotation_of,
    scale,
    to_body,
    to_world,
)
from racer.physics.layout import BODY_SPHERES, CAR_PARTS
from racer.physics.road.line import following, left_of, walk
from racer.physics.road.tables import NODE, ROAD

# For each sphere, per kilogram of the sprung mass.
_STIFFNESS, _DAMPING = 600.0, 25.0  # 1/s², 1/s
_ELASTIC_DEPTH = 0.08  # m; so it pushes back at under 2 m/s
_FRICTION = 0.3


@unit(*CAR_PARTS, ROAD, ArrayOf(NODE), int)
def press_barrier(
    spec: Record, state: Record, work: Record, road: Record, nodes: Array, side: int
) -> None:
    axes, angular_velocity = rotation_of(state.attitude), state.angular_velocity
    leftward, outward = 1.0 - 2.0 * side, 1.0 - 2.0 * state.behind_barrier
    damping = min(_DAMPING * spec.sprung_mass, 2.0 * spec.hull_mass * spec.step_rate)
    for k in range(BODY_SPHERES):
        centre = spec.spheres[k]
        x, y, _ = add(state.position, to_world(axes, centre))
        segment = walk(nodes, road.open, state.lap.node, x, y)
        a, b = nodes[segment], nodes[following(nodes, segment)]
        if not (a.barrier[side] and b.barrier[side]):
            continue
        # The face runs straight from one node's post to the next.
        ax, ay = -leftward * a.barrier[side] * a.tangent_y, leftward * a.barrier[side] * a.tangent_x
        bx, by = -leftward * b.barrier[side] * b.tangent_y, leftward * b.barrier[side] * b.tangent_x
        normal = (b.y + by) - (a.y + ay), (a.x + ax) - (b.x + bx), 0.0
        normal = scale(normal, leftward * outward / max(length(normal), TINY))
        depth = spec.sphere_radius - dot(normal, (x - a.x - ax, y - a.y - ay, 0.0))
        if depth <= 0.0:
            continue
        point = add_scaled(centre, to_body(axes, normal), -spec.sphere_radius)
        velocity = add(state.velocity, to_world(axes, cross(angular_velocity, point)))
        leaving, sunk = dot(velocity, normal), min(depth / _ELASTIC_DEPTH, 1.0)
        push = sunk * max(0.0, spec.sprung_mass * _STIFFNESS * _ELASTIC_DEPTH - damping * leaving)
        sliding = add_scaled(velocity, normal, -leaving)
        drag = min(_FRICTION * push / max(length(sliding), TINY), damping)
        force = to_body(axes, add_scaled(scale(normal, push), sliding, -drag))
        moment = cross(point, force)
        work.force = add(work.force, force)
        work.moment = add(work.moment, moment)
        work.impact_force = add(work.impact_force, force)
        work.impact_moment = add(work.impact_moment, moment)
        work.impact += push
        work.barrier_push += push


@stage
def barrier_contact(spec: Record, state: Record, work: Record, road: Record, nodes: Array) -> None:
    if state.lap.node < 0:
        return
    node = nodes[state.lap.node]
    left = left_of(node, state.position[0], state.position[1])
    side = 0 if left >= 0.0 else 1
    # Which face the car meets is decided while it is clear, so that it cannot be forced through.
    if node.barrier[side] and abs(abs(left) - node.barrier[side]) < spec.hull_reach:
        press_barrier(spec, state, work, opened(road), nodes, side)
    else:
        state.behind_barrier = 1.0 if abs(left) > (node.barrier[side] or node.reach[side]) else 0.0
