"""Air drag: F = -(k1 + ρ Cd A |v| / 2) v, with v the velocity through the air."""

from racer.physics.compile import Record, stage
from racer.physics.vectors import cross, length, load, rotation_of, scale, store, subtract, to_body


@stage
def meet_air(spec: Record, state: Record, work: Record) -> None:
    """Start this step's force and moment on the body with the drag at the centre of pressure."""
    through_air = subtract(load(state.velocity), load(spec.wind))
    speed = length(through_air)
    damping = spec.linear_drag + 0.5 * spec.air_density * spec.drag_area * speed
    force = to_body(rotation_of(state.attitude), scale(through_air, -damping))
    work.drag, work.dynamic_pressure = damping * speed, 0.5 * spec.air_density * speed * speed
    store(work.force, force)
    store(work.moment, cross(load(spec.pressure_centre), force))
