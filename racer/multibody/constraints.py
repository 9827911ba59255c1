"""Joints and drivers. Each constraint Φ = 0 loads its bodies with -λ ∂Φ/∂q."""

from collections.abc import Iterator
from typing import NamedTuple

from racer.config.multibody import elements
from racer.config.multibody.fields import GROUND
from racer.multibody.derivatives import Derivative
from racer.multibody.kernel.layout import FROZEN
from racer.multibody.measures import as_written
from racer.multibody.scope import Scope
from racer.multibody.symbols import Scalar, Symbol, Vector, less, polynomial, select

_PERPENDICULAR = {"ax": "yz", "ay": "xz", "az": "xy"}  # an axis of body1's frame, and of body2's


class Constraint(NamedTuple):
    element: str
    direction: str  # of a joint; a driver has none
    violation: Scalar  # Φ
    multiplier: Symbol  # λ

    @property
    def label(self) -> str:
        return f"{self.element}.{self.direction}".rstrip(".")


def joint(scope: Scope, name: str, j: elements.Joint) -> Iterator[Constraint]:
    one, two = scope.moving[j.body1], scope.moving[j.body2]
    frame1, frame2 = one.frame(j.orientation), two.frame(j.orientation)
    # Translations are along axes on the ground if there is one, and else on body1.
    (guide, axes), slider = ((two, frame2), one) if j.body2 == GROUND else ((one, frame1), two)
    arm = slider.arm(j.location)
    reach = slider.position - guide.position + arm
    apart = reach - guide.arm(j.location)
    force = torque = Vector()
    for direction in j.fixed:
        multiplier = Symbol()
        if direction in _PERPENDICULAR:
            a, b = map(getattr, (frame1, frame2), _PERPENDICULAR[direction])
            torque += a.cross(b) * multiplier
            yield Constraint(name, direction, a @ b, multiplier)
        else:
            axis = getattr(axes, direction[1])
            force += axis * multiplier
            yield Constraint(name, direction, axis @ apart, multiplier)
    guide.push(force, reach)
    slider.push(force * -1.0, arm)
    two.twist(torque)
    one.twist(torque * -1.0)


def driver(scope: Scope, name: str, d: elements.Driver) -> Constraint:
    motion = scope.law(d.motion)
    if d.ramp:
        start = as_written(scope, scope.model.measures[d.measure])
        end = Symbol(FROZEN, d.ramp)
        slope = Derivative({end: {0: d.ramp}})
        there = scope.law(d.motion, end)
        a, b, c = there - start, slope(there), 0.5 * slope(slope(there))
        rise = (21 * a - 6 * b + c, -35 * a + 11 * b - 2 * c, 15 * a - 5 * b + c)
        easing = polynomial(scope.time / d.ramp, (start, 0, 0, 0, 0, *rise))
        motion = select(less(scope.time, d.ramp), easing, motion)
    multiplier = Symbol()
    scope.press(scope.names[d.measure], -multiplier)
    return Constraint(name, "", scope.names[d.measure] - motion, multiplier)
