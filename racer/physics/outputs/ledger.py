"""The energy ledger. Each term is its own force times its own mid-step velocity.

None is a remainder, so energy in, less energy lost, less the change in stored energy, tests the
whole step.
"""

from racer.physics.jit.kernels import Record, leaf
from racer.physics.jit.lanes import any_lane, maximum
from racer.physics.jit.maths import TINY
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import Vector, add, add_scaled, cross, dot, total
from racer.physics.layout import CAR_PARTS
from racer.physics.tire.carcass import spring_force
from racer.physics.vehicle.contact import vertical_rate


@leaf
def _power(work: Record, force: Vector, moment: Vector) -> float:
    return dot(force, work.mid_velocity) + dot(moment, work.mid_turning)


@unit(*CAR_PARTS)
def keep_ledger(spec: Record, state: Record, work: Record) -> None:
    h, ledger = spec.step, state.ledger
    velocity, angular_velocity = work.mid_velocity, work.mid_turning
    normal, heading, rate = work.normal, work.heading, work.mid_rate
    moving = add(velocity, cross(angular_velocity, work.contact))
    moving = add_scaled(moving, (work.x_slope, work.y_slope, 1.0), rate)
    spin = 0.5 * (work.omega_before + state.omega)
    slip = work.fx * (dot(moving, heading) - spin * work.rolling_radius)
    slip += work.fy * dot(moving, cross(normal, heading))
    slip += work.mz * dot(angular_velocity, normal) + work.mx * dot(angular_velocity, heading)
    ledger.tire_slip -= h * slip
    rolling = state.brake_impulse * work.rolling_torque / maximum(work.holding_torque, TINY)
    ledger.rolling -= rolling * (spin + dot(angular_velocity, work.axle))
    ledger.brakes -= (state.brake_impulse - rolling) * spin
    in_tire = work.fz - spring_force(spec.tire, vertical_rate(spec, state), work.deflection)
    in_strut = state.strut_force - work.spring_force
    ledger.dampers += h * (in_strut * rate - in_tire * dot(moving, normal))
    if any_lane(work.enveloping > 0.0):
        # The road does work by rising faster than the cams' slope says, and the car pays for none.
        true, by_slope, on = work.deflection_rate, -dot(moving, normal), h * work.enveloping
        ledger.dampers += on * in_tire * (true - by_slope)
        ledger.rolling -= on * ((work.mean_push + in_tire) * true - work.fz * by_slope)

    engine = 0.5 * (work.engine_speed_before + state.engine_speed)
    shaft = total(spec.drive_share * spin)
    ledger.engine += h * (work.engine_torque * engine + total(work.drive_torque_applied * spin))
    ledger.engine_friction -= state.engine_impulse * engine
    ledger.clutch += state.clutch_impulse * (engine - spec.ratio[state.gear + 1] * shaft)
    front, rear = spin[0] - spin[1], spin[2] - spin[3]
    across = state.front_lock_impulse * front + state.rear_lock_impulse * rear
    between_axles = spin[0] + spin[1] - 0.5 * total(spin)
    ledger.differentials += across + state.centre_lock_impulse * between_axles
    ledger.wind += h * work.wind_power
    ledger.drag += h * (work.wind_power - _power(work, work.air_force, work.air_moment))
    ledger.impacts -= h * _power(work, work.impact_force, work.impact_moment)
