"""Holding a car in one state of motion, as on a treadmill, until its body has settled there."""

from racer.physics.jit.fields import numbers, record, vectors
from racer.physics.jit.kernels import Record
from racer.physics.jit.lanes import lanes
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import add_scaled, cross, dot, rotation_of, subtract, to_body
from racer.physics.layout import CAR_PARTS, PATCH, SPEC, STATE
from racer.physics.vehicle.trimming import TRIM, trim_car

# In the world: the sprung mass's place and velocity, the road's normal and the way the car faces.
HOLD = record(vectors("place", "velocity", "up", "nose"), numbers("yaw_rate"), [("trim", TRIM)])
_CALMING = 8.0  # 1/s at which the treadmill takes motion out of the body


@unit(SPEC, STATE, HOLD)
def hold_body(spec: Record, state: Record, hold: Record) -> None:
    """Leave the body free only to rise, roll and pitch, and calm those: a search for statics.

    It feels its yaw rate, but is turned back to its heading after each step.
    """
    keep, up = 1.0 - _CALMING * spec.step, hold.up
    rise = dot(up, subtract(state.position, hold.place))
    rising = dot(up, subtract(state.velocity, hold.velocity))
    state.position = add_scaled(hold.place, up, rise)
    state.velocity = add_scaled(hold.velocity, up, keep * rising)
    axes, (p, q, _) = rotation_of(state.attitude), state.angular_velocity
    x, y, z = to_body(axes, up)
    rate = hold.yaw_rate
    state.angular_velocity = (
        rate * x + keep * (p - rate * x),
        rate * y + keep * (q - rate * y),
        rate * z,
    )

    half = 0.5 * dot(cross(axes[0], hold.nose), up)  # of the angle by which it has turned
    a = state.attitude
    w, v = a[0], (a[1], a[2], a[3])
    x, y, z = add_scaled(add_scaled(v, up, half * w), cross(up, v), half)
    unit_length = 1.0 - 0.5 * half * half
    state.attitude = unit_length * lanes(w - half * dot(up, v), x, y, z)


@unit(*CAR_PARTS, PATCH, HOLD)
def work_treadmill(spec: Record, state: Record, work: Record, patch: Record, hold: Record) -> None:
    trim_car(spec, state, work, patch, hold)
