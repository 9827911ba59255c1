"""A tire on the road: the format's own short Magic Formula, or the steady forces of one of ours."""

from typing import NamedTuple

import numpy as np

from racer.config.multibody.forces import PlainTire, TireForce
from racer.multibody.kernel import layout as op
from racer.multibody.kernel.services import NUDGES
from racer.multibody.scope import Scope, cell
from racer.multibody.symbols import (
    Scalar,
    Symbol,
    Vector,
    atan,
    exp,
    finite,
    frozen,
    less,
    maximum,
    minimum,
    select,
    sin,
    sqrt,
    tanh,
)
from racer.tires.tire import Tire

_CURVATURE_STEP = 1e-4  # of the shortest wavelength
# Bilinear heights crease along every grid line. Slopes are taken this far [m] to each side, so
# that forces do not jump there, and a wheel that runs along a line leans to neither side.
_CREASE = 1e-4
_FADING_LOAD = 2.0  # N; our tires' forces fade to nothing below it


class Slip(NamedTuple):
    load: Scalar
    kappa: Scalar
    tan_alpha: Scalar  # the format's: positive gives a positive force
    sin_camber: Scalar
    friction: Scalar
    direction: Scalar  # of travel: from -1 to 1, and 0 at rest


def _survey(scope: Scope, x: Scalar, y: Scalar) -> list[Scalar]:
    """Return the road's height, its two slopes and its friction. They have no derivatives."""
    row = Symbol(op.ROAD, scope.add_rows(np.zeros((1, op.TABLE_WIDTH))), x, y)
    return [cell(row, column) for column in range(4)]


def _road_under(scope: Scope, centre: Vector) -> tuple[Scalar, Vector, Scalar]:
    """Return height, normal and friction. Only waves bend the tangent plane as the wheel moves."""
    x, y = frozen(centre.x), frozen(centre.y)
    height, slope_x, slope_y, friction = _survey(scope, x, y)
    dx, dy = centre.x - x, centre.y - y  # zero, but not their derivatives
    if scope.model.road.has_grid:
        slope_x, slope_y = (
            (_survey(scope, x + a, y + b)[0] - _survey(scope, x - a, y - b)[0]) / (2 * _CREASE)
            for a, b in ((_CREASE, 0.0), (0.0, _CREASE))
        )
    if waves := scope.model.road.harmonics:
        step = _CURVATURE_STEP * min(wave.wavelength for wave in waves)
        for moved, along_x, along_y in ((dx, step, 0.0), (dy, 0.0, step)):
            ahead, behind = (_survey(scope, x + s * along_x, y + s * along_y) for s in (1, -1))
            slope_x += (ahead[1] - behind[1]) / (2 * step) * moved
            slope_y += (ahead[2] - behind[2]) / (2 * step) * moved
    height += slope_x * dx + slope_y * dy
    return height, Vector(-slope_x, -slope_y, 1.0).unit(), friction


def _cos_atan(x: Scalar) -> Scalar:
    return 1.0 / sqrt(1.0 + x * x)


def _magic(slip: Scalar, stiffness: Scalar, shape: float, peak: Scalar, bend: float) -> Scalar:
    x = slip * finite(stiffness / (shape * peak))
    return peak * sin(shape * atan(x - bend * (x - atan(x))))


def _plain_forces(p: PlainTire, slip: Slip) -> tuple[Scalar, Scalar, Scalar, Scalar]:
    load, alpha, grip = slip.load, atan(slip.tan_alpha), slip.friction * slip.load
    extra, ratio = load / p.Fz0 - 1.0, load / (p.pKy2 * p.Fz0)
    stiffness = load * p.pKx1 * exp(p.pKx3 * extra)
    fx = _magic(slip.kappa, stiffness, p.Cx, grip * (p.pDx1 + p.pDx2 * extra), p.pEx1)
    stiffness = 2 * p.pKy1 * p.Fz0 * ratio / (1.0 + ratio * ratio)  # sin(2 atan r)
    fy = _magic(alpha, stiffness, p.Cy, grip * (p.pDy1 + p.pDy2 * extra), p.pEy1)
    fx, fy = fx * _cos_atan(p.rBx1 * alpha), fy * _cos_atan(p.rBy1 * slip.kappa)
    return fx, fy, -p.t0 * _cos_atan(p.qBz * alpha) * fy, 0.0


def _our_forces(scope: Scope, tire: Tire, side: float, slip: Slip) -> tuple[Scalar, ...]:
    """Ask the car's tire kernels. `side` is -1 to mirror the tire; reversing mirrors it too."""
    travel = select(less(slip.direction, 0.0), -1.0, 1.0)
    asked = slip.load, travel * slip.kappa, -side * slip.tan_alpha
    row: Scalar = scope.add_rows(np.zeros((5, op.TABLE_WIDTH)))
    for column, value in enumerate((*asked, side * slip.sin_camber, slip.friction)):
        row = Symbol(op.PUT, row, float(column), value)
    row = Symbol(op.TIRE, row, float(len(scope.tires)), travel * slip.direction)
    scope.tires.append(tire)
    changes = [(value - frozen(value)) / nudge for value, nudge in zip(asked, NUDGES, strict=True)]
    touching = minimum(slip.load / _FADING_LOAD, 1.0)
    signs = travel, side, side * slip.direction, side
    loads = []
    for column, sign in enumerate(signs):
        value, *nudged = (cell(row + (1.0 + lane), column) for lane in range(4))
        slopes = sum((other - value) * d for other, d in zip(nudged, changes, strict=True))
        loads.append((value + slopes) * (sign * touching))
    return tuple(loads)


def tire(scope: Scope, name: str, f: TireForce) -> dict[str, Scalar]:
    wheel, radius = scope.moving[f.body1], scope.model.tire_radius(name, f)
    if isinstance(f.tire, str):
        own = scope.model.tires[name]
        p = PlainTire(
            kz=own.vertical_rate, cz=own.vertical_damping, qsy1=own.rolling_terms[0], eps_z=0
        )
    else:
        p = f.tire
    centre, axle = wheel.position, wheel.axes.y
    height, normal, friction = _road_under(scope, centre)
    heading = axle.cross(normal).unit()
    sideways, lean = normal.cross(heading), normal @ axle
    up = (normal - axle * lean).unit()
    loaded_radius = (centre.z - height) * normal.z / maximum(up @ normal, 1e-9)
    depth, arm = radius - loaded_radius, up * -loaded_radius

    push = p.kz * depth + p.cz * scope.rate(depth)
    load = 0.5 * (push + sqrt(push * push + p.eps_z**2))
    forward, sliding = wheel.velocity @ heading, wheel.velocity_at(arm)
    per_speed = 1.0 / sqrt(forward * forward + p.v_eps**2)
    kappa, tan_alpha = (-(sliding @ way) * per_speed for way in (heading, sideways))
    slip = Slip(load, kappa, tan_alpha, lean, friction, forward * per_speed)
    if isinstance(f.tire, str):
        on_right = scope.model.bodies[f.body1].position[1] < 0
        side = -1.0 if on_right != (own.side == "right") else 1.0
        fx, fy, mz, mx = _our_forces(scope, Tire(own), side, slip)
    else:
        fx, fy, mz, mx = _plain_forces(p, slip)
    rolling = -p.qsy1 * radius * load * tanh(wheel.spin.y / p.w_eps)
    wheel.push(heading * fx + sideways * fy + normal * load, arm)
    wheel.twist(normal * mz + heading * mx + axle * rolling)
    return {
        "force": Vector(fx, fy, load),
        "slip0": kappa,
        "slip1": atan(tan_alpha),
        "friction": friction,
        "penetration": depth,
        "contact": centre + arm,
        "road_height": height,
    }
