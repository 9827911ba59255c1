"""What the tires do to body and wheels, and the springs, dampers, bars and stops between them."""

from racer.physics.jit.kernels import Record, leaf
from racer.physics.jit.lanes import Lanes, lanes, maximum, where
from racer.physics.jit.maths import TINY, clamp
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import add_scaled, cross, dot, scale
from racer.physics.layout import CAR_PARTS

STOP_DAMPING = 0.5  # s/m: a stop's force is k δ (1 + STOP_DAMPING δ̇), after Hunt and Crossley


@unit(*CAR_PARTS)
def gather_tire_loads(spec: Record, state: Record, work: Record) -> None:
    """Write each corner's force and moment on the car, and the force along its travel."""
    carrier = state.angular_acceleration
    normal, heading = work.normal, work.heading
    sideways, axle = cross(normal, heading), work.axle
    force = add_scaled(scale(normal, work.fz), heading, work.fx)
    force = add_scaled(force, sideways, work.fy)
    moment = add_scaled(cross(work.contact, force), normal, work.mz)
    moment = add_scaled(moment, heading, work.mx)
    # Rolling resistance comes from the road. Drive and brake torques stay inside the car,
    # where the body takes all that does not go into spinning the wheel up.
    rolling = work.rolling_torque / maximum(work.holding_torque, TINY)
    rolling *= state.brake_impulse * spec.step_rate
    spin_up = (state.omega - work.omega_before) * spec.step_rate + dot(carrier, axle)
    moment = add_scaled(moment, axle, rolling - spec.wheel_inertia * spin_up)
    work.corner_force = force
    work.corner_moment = moment
    work.spin_momentum = scale(axle, spec.wheel_inertia * state.omega)
    # By virtual work; the slopes are what make roll centres and anti-dive.
    work.travel_force = dot(force, (work.x_slope, work.y_slope, 1.0))


@leaf
def stop_depth(spec: Record, travel: Lanes) -> Lanes:
    """Return how far the wheel is into its bump stop (positive) or its droop stop."""
    return travel - clamp(travel, -spec.droop_travel, spec.bump_travel)


@leaf
def twist(state: Record) -> Lanes:
    """Return each wheel's travel less that of the other on its axle."""
    travel = state.travel
    return travel - lanes(travel[1], travel[0], travel[3], travel[2])


@leaf
def heave_depth(spec: Record, state: Record) -> Lanes:
    """Return how far each axle's mean travel has pressed its heave spring."""
    mean = state.travel - 0.5 * twist(state)
    return mean - clamp(mean, spec.heave_from, spec.heave_to)


@unit(*CAR_PARTS)
def suspension_forces(spec: Record, state: Record, work: Record) -> None:
    """Write the force with which each corner pushes its wheel down and the body up.

    Dampers and stops are implicit: they act on the travel rate at the end of the step.
    """
    h = spec.step
    spring = work.spring_force + spec.roll_bar * twist(state)
    if spec.heaves:
        spring += spec.heave_rate * heave_depth(spec, state)
    spring = work.spring_force = spring + spec.stop_stiffness * stop_depth(spec, state.travel)
    # The body goes on as it did, but for the change in this force.
    mount = state.mount_acceleration + spec.mount_mobility * (spring - state.strut_force)
    wheel = (work.travel_force - spring) * (1.0 / spec.wheel_mass)
    free_rate = state.travel_rate + h * (wheel - mount)
    speed, bump, rebound = maximum(abs(state.travel_rate) * work.motion_ratio, 1e-9), 0.0, 0.0
    for k in range(spec.damper_knots):
        bump += spec.bump_slope[k] * maximum(0.0, speed - spec.bump_knot[k])
        rebound += spec.rebound_slope[k] * maximum(0.0, speed - spec.rebound_knot[k])
    damper = where(free_rate > 0.0, bump / speed, rebound / speed)
    depth = abs(stop_depth(spec, state.travel))
    stop = where(depth > 0.0, spec.stop_stiffness * (h + STOP_DAMPING * depth), 0.0)
    rate = damper * work.motion_ratio * work.motion_ratio + stop
    mobility = 1.0 / spec.wheel_mass + spec.mount_mobility
    state.strut_force = spring + rate * free_rate / (1.0 + h * mobility * rate)
