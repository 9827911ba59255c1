"""Measures and sensors."""

import math
from collections.abc import Mapping

from msgspec.structs import replace

from racer.config.multibody import elements
from racer.config.multibody.fields import GLOBAL, GROUND, Between, Quaternion
from racer.multibody.bodies import Carrier
from racer.multibody.scope import Scope
from racer.multibody.symbols import Scalar, Symbol, Vector, atan2, floor


def twist_parts(one: Carrier, two: Carrier, orientation: Quaternion) -> tuple[Scalar, Scalar]:
    """Return the sine and cosine, to a common factor, of body1's turn about a frame's z axis."""
    x1, frame2 = one.frame(orientation).x, two.frame(orientation)
    return x1 @ frame2.y, x1 @ frame2.x


def _turn_parts(m: elements.Turning, carriers: Mapping[str, Carrier]) -> tuple[Scalar, Scalar]:
    one, two = carriers[m.body1], carriers[m.body2]
    if not (m.vector and m.plane):
        return twist_parts(one, two, m.orientation)
    b, c = (Vector(*side).unit() if m.normalize else side for side in m.plane)
    a = one.direction(m.vector)
    return a @ two.direction(c), a @ two.direction(b)


def _component(
    vector: Vector, component: str, frame: str, carriers: Mapping[str, Carrier]
) -> Scalar:
    axes = (carriers.get(frame, carriers[GROUND]) if frame == GLOBAL else carriers[frame]).axes
    return vector @ getattr(axes, component)


def _raw(scope: Scope, m: Between, carriers: Mapping[str, Carrier]) -> Scalar:
    """Return a measure without its offset, and an angle within half a turn."""
    if isinstance(m, elements.BetweenPoints):
        one, arm1, two, arm2 = scope.ends(m, carriers)
        apart = one.position + arm1 - two.position - arm2
        closing = one.velocity_at(arm1) - two.velocity_at(arm2)
    match m:
        case elements.Displacement():
            return _component(apart, m.component, m.frame, carriers)
        case elements.Velocity():
            return _component(closing, m.component, m.frame, carriers)
        case elements.Distance():
            return apart.length()
        case elements.DistanceRate():
            return closing @ (apart if m.form == "legacy" else apart.unit())
        case elements.Angle():
            return atan2(*_turn_parts(m, carriers))
        case elements.AngularRate():
            sine, cosine = _turn_parts(m, carriers)
            if m.form == "legacy":
                return cosine * scope.rate(sine) - sine * scope.rate(cosine)
            return scope.rate(atan2(sine, cosine))
        case elements.Pointing():
            return _component(Vector(*m.vector), m.component, m.frame or m.body1, carriers)
    assert isinstance(m, elements.AngularVelocity)
    turning = carriers[m.body1].angular_velocity - carriers[m.body2].angular_velocity
    return _component(turning, m.component, m.frame, carriers)


def _less_offset(scope: Scope, m: Between, value: Scalar) -> Scalar:
    if isinstance(m, elements.Angle) and m.range == "zero_2pi":
        value -= math.tau * floor(value / math.tau)
    offset = getattr(m, "offset", "none")
    if offset == "initial":
        return value - _less_offset(scope, replace(m, offset="none"), _raw(scope, m, scope.written))
    return value if offset == "none" else value - offset


def measure(scope: Scope, m: Between) -> Scalar:
    value = _raw(scope, m, scope.moving)
    if isinstance(m, elements.Angle) and m.range == "continuous":
        last = Symbol()
        value += math.tau * floor((last - value) / math.tau + 0.5)
        scope.angles.append((last, value))
    return _less_offset(scope, m, value)


def as_written(scope: Scope, m: Between) -> float:
    """Return a measure of position, with the bodies where the file places them."""
    return _less_offset(scope, m, _raw(scope, m, scope.written))


def sensor(scope: Scope, s: elements.Sensor) -> dict[str, Scalar]:
    body = scope.moving[s.body1]
    arm, axes = body.arm(scope.model.point(s.body1, s.point)), body.frame(s.orientation)
    velocity = body.velocity_at(arm)
    acceleration = Vector(*map(scope.rate, velocity))
    return {
        "position": body.position + arm,
        "velocity": axes.to_local(velocity),
        "acceleration": axes.to_local(acceleration),
        "specific_force": axes.to_local(acceleration - scope.model.gravity),
        "angular_velocity": axes.to_local(body.angular_velocity),
        "angular_acceleration": axes.to_local(tuple(map(scope.rate, body.angular_velocity))),
    }
