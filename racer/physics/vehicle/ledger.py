"""The energy ledger. Each term is its own force times its own mid-step velocity.

None is a remainder, so energy in, less energy lost, less the change in stored energy, tests the
whole step.
"""

from racer.physics.compile import Record, leaf, stage
from racer.physics.maths import TINY
from racer.physics.vectors import add, add_scaled, cross, dot, load, of_wheel, total


@leaf
def _power(work: Record, force: Record, moment: Record) -> float:
    return dot(load(force), load(work.mid_velocity)) + dot(load(moment), load(work.mid_turning))


@stage
def keep_ledger(spec: Record, state: Record, work: Record) -> None:
    h, ledger = spec.step, state.ledger
    velocity, turning = load(work.mid_velocity), load(work.mid_turning)
    for i in range(spec.wheels):
        normal, heading, rate = (
            of_wheel(work.normal, i),
            of_wheel(work.heading, i),
            work.mid_rate[i],
        )
        moving = add(velocity, cross(turning, of_wheel(work.contact, i)))
        moving = add_scaled(moving, (work.x_slope[i], work.y_slope[i], 1.0), rate)
        spin = work.mid_spin[i] = 0.5 * (work.omega_before[i] + state.omega[i])
        slip = work.fx[i] * (dot(moving, heading) - spin * work.rolling_radius[i])
        slip += work.fy[i] * dot(moving, cross(normal, heading))
        slip += work.mz[i] * dot(turning, normal) + work.mx[i] * dot(turning, heading)
        ledger.tire_slip[i] -= h * slip
        rolling = (
            state.brake_impulse[i] * work.rolling_torque[i] / max(work.holding_torque[i], TINY)
        )
        ledger.rolling[i] -= rolling * (spin + dot(turning, of_wheel(work.axle, i)))
        ledger.brakes[i] -= (state.brake_impulse[i] - rolling) * spin
        in_tire = work.fz[i] - spec.tire.vertical_stiffness[i] * max(work.deflection[i], 0.0)
        in_strut = state.strut_force[i] - work.spring_force[i]
        ledger.dampers[i] += h * (in_strut * rate - in_tire * dot(moving, normal))

    w, share = work.mid_spin, spec.drive_share
    engine = 0.5 * (work.engine_speed_before + state.engine_speed)
    shaft = (share[0] * w[0] + share[1] * w[1]) + (share[2] * w[2] + share[3] * w[3])
    ledger.engine += h * work.engine_torque * engine
    ledger.engine_friction -= state.engine_impulse * engine
    ledger.clutch += state.clutch_impulse * (engine - spec.ratio[state.gear + 1] * shaft)
    across = state.front_lock_impulse * (w[0] - w[1]) + state.rear_lock_impulse * (w[2] - w[3])
    ledger.differentials += across + state.centre_lock_impulse * (w[0] + w[1] - 0.5 * total(w))
    ledger.wind += h * work.wind_power
    ledger.drag += h * (work.wind_power - _power(work, work.air_force, work.air_moment))
    ledger.impacts -= h * _power(work, work.impact_force, work.impact_moment)
