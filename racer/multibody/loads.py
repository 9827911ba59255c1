"""Springs, bushings, contacts and applied loads. Each loads its bodies and returns its channels."""

import math
from typing import Any

from racer.config.multibody import Model, forces
from racer.multibody.measures import twist_parts
from racer.multibody.scope import Scope
from racer.multibody.symbols import (
    Scalar,
    Vector,
    atan2,
    exp,
    less,
    maximum,
    power,
    select,
    sqrt,
)
from racer.physics.vehicle.collision.impact import contact_push

Channels = dict[str, Scalar]


def _resistance(scope: Scope, rate: forces.Rate, amount: Scalar) -> Scalar:
    return scope.spline(rate, amount) if isinstance(rate, str) else rate * amount


def starting_length(model: Model, f: forces.SpringDamper) -> float:
    return math.dist(model.point(f.body1, f.point1), model.point(f.body2, f.point2))


def spring_damper(scope: Scope, f: forces.SpringDamper) -> Channels:
    one, arm1, two, arm2 = scope.ends(f)
    line = two.position - one.position + arm2 - arm1
    length, along = line.length(), line.unit()
    rate = along @ (two.velocity_at(arm2) - one.velocity_at(arm1))
    stretch = length - (f.length or starting_length(scope.model, f))
    tension = _resistance(scope, f.stiffness, stretch) + _resistance(scope, f.damping, rate)
    tension += f.preload
    one.push(along * tension, arm1)
    two.push(along * -tension, arm2)
    return {"length": length, "velocity": rate, "force": tension}


def torsion_spring(scope: Scope, f: forces.TorsionSpring) -> Channels:
    angle = atan2(*twist_parts(scope.moving[f.body1], scope.moving[f.body2], f.orientation))
    rate = scope.rate(angle)
    torque = f.preload - _resistance(scope, f.stiffness, angle - f.angle)
    torque -= _resistance(scope, f.damping, rate)
    scope.press(angle, torque)
    return {"angle": angle, "rate": rate, "torque": torque}


def _restoring(stiffness: Any, damping: Any, deflection: Vector, rate: Vector) -> Vector:
    k, d = (given if isinstance(given, tuple) else (given,) * 3 for given in (stiffness, damping))
    return Vector(*(-k[i] * deflection[i] + -d[i] * rate[i] for i in range(3)))


def bushing(scope: Scope, f: forces.Bushing) -> Channels:
    one, two = scope.moving[f.body1], scope.moving[f.body2]
    location = scope.model.point(f.body1, f.location)
    frame1, frame2 = one.frame(f.orientation), two.frame(f.orientation)
    arm = one.arm(location)
    reach = one.position - two.position + arm
    shift = frame2.to_local(reach - two.arm(location))
    sliding = frame2.to_local(one.velocity_at(arm) - two.velocity_at(reach))
    force = _restoring(f.stiffness, f.damping, shift, sliding)
    pull = frame2.to_global(force)
    one.push(pull, arm)
    two.push(pull * -1.0, reach)

    # A product a · b of an axis on body1 and one on body2 changes at (a × b) · (ω1 - ω2).
    pairs = ((1, 2), (2, 0), (0, 1))
    turn = Vector(*(0.5 * (frame1[i] @ frame2[j] - frame1[j] @ frame2[i]) for i, j in pairs))
    ways = [(frame1[i].cross(frame2[j]) - frame1[j].cross(frame2[i])) * 0.5 for i, j in pairs]
    turning = one.angular_velocity - two.angular_velocity
    torque = _restoring(f.rot_stiffness, f.rot_damping, turn, Vector(*(w @ turning for w in ways)))
    couple = ways[0] * torque.x + ways[1] * torque.y + ways[2] * torque.z
    one.twist(couple)
    two.twist(couple * -1.0)
    return {"displacement": shift, "rotation": turn, "force": force, "torque": torque}


def constant(scope: Scope, f: forces.ConstantTorque) -> Channels:
    body = scope.moving[f.body1]
    load = body.axes.to_global(f.vector) if f.frame == "body" else Vector(*f.vector)
    if isinstance(f, forces.ConstantForce):
        body.push(load, body.arm(scope.model.point(f.body1, f.point)))
    else:
        body.twist(load)
    return {f.type: load}


def _size(scope: Scope, f: Any) -> Channels:
    if isinstance(f, forces.CurveForce | forces.CurveTorque):
        measure = scope.names[f.measure]
        argument = f.argument_scale * measure + f.argument_offset
        return {"value": f.scale * scope.spline(f.curve, argument), "measure": measure}
    return {"value": scope.law(f.force if isinstance(f, forces.ExpressionForce) else f.torque)}


def push(scope: Scope, f: forces.Push) -> Channels:
    one, arm1, two, arm2 = scope.ends(f)
    if isinstance(f.direction, str):
        along = (two.position - one.position + arm2 - arm1).unit()
    else:
        along = one.direction(f.direction) if f.frame == "body" else Vector(*f.direction)
    size = _size(scope, f)
    force = along * size["value"]
    one.push(force, arm1)
    two.push(force * -1.0, arm2)
    return {"force": force, **size}


def twist(scope: Scope, f: forces.Twist) -> Channels:
    one, two, size = scope.moving[f.body1], scope.moving[f.body2], _size(scope, f)
    torque = (one.direction(f.axis) if f.frame == "body" else Vector(*f.axis)) * size["value"]
    one.twist(torque)
    two.twist(torque * -1.0)
    return {"torque": torque, **size}


def contact(scope: Scope, f: forces.Contact) -> Channels:
    """The normal law of the car's hull, with smoothed friction."""
    one, arm1, two, arm2 = scope.ends(f)
    apart = one.position - two.position + arm1 - arm2
    if f.geometry == "sphere_plane":
        normal = two.direction(f.normal)
        depth = f.radius - normal @ apart
    else:
        normal, depth = apart.unit(), f.radius + (f.radius2 or 0) - apart.length()
    scope.gaps.append(depth)
    arm1 += normal * (0.5 * depth - f.radius)
    arm2 = one.position - two.position + arm1
    relative = one.velocity_at(arm1) - two.velocity_at(arm2)
    rate = -(normal @ relative)
    push = contact_push(power(depth, f.exponent), f.stiffness, f.damping, rate)
    pressing = select(less(0.0, depth), maximum(push, 0.0), 0.0)

    sliding = relative + normal * rate
    square = sliding @ sliding
    extra = 0.0 if f.static_friction is None else f.static_friction - f.friction
    friction = f.friction + extra * exp(square * (-1 / f.stribeck_velocity**2))
    drag = friction * pressing / sqrt(square + f.slip_velocity**2)
    force = normal * pressing - sliding * drag
    one.push(force, arm1)
    two.push(force * -1.0, arm2)
    return {
        "penetration": depth,
        "penetration_rate": rate,
        "normal_force": pressing,
        "friction_force": drag * sqrt(square),
        "slip_velocity": sqrt(square),
        "point": one.position + arm1,
        "force": force,
    }
