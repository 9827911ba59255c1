"""What the tires do to body and wheels, and the springs, dampers, bars and stops between them."""

from racer.physics.compile import Record, leaf, stage
from racer.physics.maths import TINY, clamp
from racer.physics.vectors import add_scaled, cross, dot, load, of_wheel, scale, set_wheel

STOP_DAMPING = 0.5  # s/m: a stop's force is k δ (1 + STOP_DAMPING δ̇), after Hunt and Crossley


@stage
def gather_tire_loads(spec: Record, state: Record, work: Record) -> None:
    """Write each corner's force and moment on the car, and the force along its travel."""
    carrier = load(state.angular_acceleration)
    for i in range(spec.wheels):
        normal, heading = of_wheel(work.normal, i), of_wheel(work.heading, i)
        sideways, axle = cross(normal, heading), of_wheel(work.axle, i)
        force = add_scaled(scale(normal, work.fz[i]), heading, work.fx[i])
        force = add_scaled(force, sideways, work.fy[i])
        moment = add_scaled(cross(of_wheel(work.contact, i), force), normal, work.mz[i])
        moment = add_scaled(moment, heading, work.mx[i])
        # Rolling resistance comes from the road. Drive and brake torques stay inside the car,
        # where the body takes all that does not go into spinning the wheel up.
        rolling = work.rolling_torque[i] / max(work.holding_torque[i], TINY)
        rolling *= state.brake_impulse[i] * spec.step_rate
        spin_up = (state.omega[i] - work.omega_before[i]) * spec.step_rate + dot(carrier, axle)
        moment = add_scaled(moment, axle, rolling - spec.wheel_inertia[i] * spin_up)
        set_wheel(work.corner_force, i, force)
        set_wheel(work.corner_moment, i, moment)
        set_wheel(work.spin_momentum, i, scale(axle, spec.wheel_inertia[i] * state.omega[i]))
        # By virtual work; the slopes are what make roll centres and anti-dive.
        work.travel_force[i] = dot(force, (work.x_slope[i], work.y_slope[i], 1.0))


@leaf
def stop_depth(spec: Record, i: int, travel: float) -> float:
    """Return how far the wheel is into its bump stop (positive) or its droop stop."""
    return travel - clamp(travel, -spec.droop_travel[i], spec.bump_travel[i])


@stage
def press_struts(spec: Record, state: Record, work: Record) -> None:
    """Write the force with which each corner pushes its wheel down and the body up.

    Dampers and stops are implicit: they act on the travel rate at the end of the step.
    """
    h = spec.step
    for i in range(spec.wheels):
        twist = state.travel[i] - state.travel[i ^ 1]
        work.spring_force[i] += spec.roll_bar[i] * twist
    for i in range(spec.wheels):
        work.spring_force[i] += spec.stop_stiffness[i] * stop_depth(spec, i, state.travel[i])
        # The body goes on as it did, but for the change in this force.
        change = work.spring_force[i] - state.strut_force[i]
        mount = state.mount_acceleration[i] + spec.mount_mobility[i] * change
        wheel = (work.travel_force[i] - work.spring_force[i]) / spec.wheel_mass[i]
        work.free_rate[i] = state.travel_rate[i] + h * (wheel - mount)
        work.damper_rate[i] = 0.0
    for k in range(spec.damper_knots):
        for i in range(spec.wheels):
            speed = max(abs(state.travel_rate[i]) * work.motion_ratio[i], 1e-9)
            bump = spec.bump_slope[k, i] * max(0.0, speed - spec.bump_knot[k, i])
            rebound = spec.rebound_slope[k, i] * max(0.0, speed - spec.rebound_knot[k, i])
            work.damper_rate[i] += (bump if work.free_rate[i] > 0.0 else rebound) / speed
    for i in range(spec.wheels):
        depth = abs(stop_depth(spec, i, state.travel[i]))
        stop = spec.stop_stiffness[i] * (h + STOP_DAMPING * depth) if depth > 0.0 else 0.0
        rate = work.damper_rate[i] * work.motion_ratio[i] * work.motion_ratio[i] + stop
        mobility = 1.0 / spec.wheel_mass[i] + spec.mount_mobility[i]
        damping = rate * work.free_rate[i] / (1.0 + h * mobility * rate)
        state.strut_force[i] = work.spring_force[i] + damping
