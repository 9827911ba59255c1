"""The body against the ground, through a sphere at each corner of its hull."""

import math

from racer.physics.jit.kernels import Record, leaf
from racer.physics.jit.lanes import Lanes
from racer.physics.jit.maths import TINY
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import (
    Vector,
    add,
    add_scaled,
    cross,
    dot,
    length,
    rotation_of,
    scale,
    subtract,
    to_body,
    to_world,
)
from racer.physics.layout import BODY_SPHERES, CAR_PARTS
from racer.physics.road import Ground, RoadTables, ground_at
from racer.physics.road.tables import TABLES
from racer.physics.vehicle.collision.impact import contact_push

_CLEAR = 0.03  # m above both planes that are looked at, for the spheres to be left alone
_OVERHANG, _BEND = 1.0, 0.05  # m; past it the road may leave those planes by this much per m²
_HOLD_RATE = 0.1  # of the stopping force, added to the static friction in each step


@leaf
def _clearance(spec: Record, work: Record) -> Lanes:
    """Return the hull's least height above the road's plane at each wheel."""
    n, half = work.normal, spec.hull_half_size
    centre = dot(n, subtract(spec.hull_centre, work.contact))
    corner = abs(n[0]) * half[0] + abs(n[1]) * half[1] + abs(n[2]) * half[2]
    return centre - corner - spec.sphere_radius


@leaf
def _friction(
    spec: Record, hold: Vector, normal: Vector, sliding: Vector, most: float
) -> tuple[Vector, Vector]:
    """Return the force that would stop the sliding, within `most`, and its static part."""
    stopping = scale(sliding, -spec.hull_mass * spec.step_rate)
    held = add_scaled(hold, stopping, _HOLD_RATE)
    held = add_scaled(held, normal, -dot(held, normal))
    force = add(held, stopping)
    keep = min(1.0, most / max(length(force), TINY))
    return scale(force, keep), scale(held, keep)


@leaf
def _is_short(
    tables: RoadTables, k: int, ground: Ground, normal: Vector, spec: Record, x: float, y: float
) -> bool:
    """Say whether a slope ends before the sphere would touch it, as a cobble's edge does."""
    dx, dy = -spec.sphere_radius * normal[0], -spec.sphere_radius * normal[1]
    rise = dx * ground[1] + dy * ground[2]
    return rise > 0.005 and ground_at(tables, k, x + dx, y + dy)[0][0] < ground[0] + 0.5 * rise


@unit(*CAR_PARTS, TABLES)
def press_hull(spec: Record, state: Record, work: Record, tables: RoadTables) -> None:
    """Add each sphere's push, δ^1.5 (k + d δ̇), and its friction to the body's loads."""
    dissipating, about = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)
    axes, angular_velocity = rotation_of(state.attitude), state.angular_velocity
    for k in range(BODY_SPHERES):
        centre = spec.spheres[k]
        x, y, z = add(state.position, to_world(axes, centre))
        ground, _ = ground_at(tables, state.node[0], x, y)
        normal = -ground[1], -ground[2], 1.0
        normal = scale(normal, 1.0 / length(normal))
        depth = spec.sphere_radius - (z - ground[0]) * normal[2]
        if depth > 0.0 and _is_short(tables, state.node[0], ground, normal, spec, x, y):
            normal, depth = (0.0, 0.0, 1.0), spec.sphere_radius - (z - ground[0])
        if depth <= 0.0:
            state.sphere_hold[k] = (0.0, 0.0, 0.0)
            continue
        point = add_scaled(centre, to_body(axes, normal), 0.5 * depth - spec.sphere_radius)
        velocity = add(state.velocity, to_world(axes, cross(angular_velocity, point)))
        rising = dot(velocity, normal)
        squeeze = depth * math.sqrt(depth)
        elastic = spec.sphere_stiffness * squeeze
        damping = min(spec.sphere_damping, 2.0 * spec.hull_mass * spec.step_rate / squeeze)
        push = max(0.0, contact_push(squeeze, spec.sphere_stiffness, damping, -rising))
        sliding = add_scaled(velocity, normal, -rising)
        friction, state.sphere_hold[k] = _friction(
            spec, state.sphere_hold[k], normal, sliding, spec.sphere_friction * push
        )
        force = to_body(axes, add_scaled(friction, normal, push))
        work.force = add(work.force, force)
        work.moment = add(work.moment, cross(point, force))
        force = add_scaled(force, to_body(axes, normal), -elastic)
        dissipating, about = add(dissipating, force), add(about, cross(point, force))
        work.hull_energy += 0.4 * elastic * depth
        work.impact += push
    work.impact_force = dissipating
    work.impact_moment = about


@leaf
def body_contact(spec: Record, state: Record, work: Record, tables: RoadTables) -> None:
    work.hull_energy = work.impact = work.barrier_push = work.car_push = 0.0
    work.impact_force = (0.0, 0.0, 0.0)
    work.impact_moment = (0.0, 0.0, 0.0)
    clearance = _clearance(spec, work)
    reach = max(spec.hull_half_size[0] - 0.5 * (spec.hub_x[0] - spec.hub_x[2]) - _OVERHANG, 0.0)
    if min(clearance[0], clearance[3]) < _CLEAR + _BEND * reach * reach:
        press_hull(spec, state, work, tables)
