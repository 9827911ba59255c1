"""The wings of a car file's [aero], drawn where their forces act."""

import math
from collections.abc import Iterator

import numpy as np

from racer.config.aero import Wing
from racer.render.scene import CarLook
from racer.render.shapes.finishes import CARBON
from racer.render.shapes.mesh import Finish, Mesh, box, join, pebble, sheet

_SLENDEREST = 6.5  # span over chord
_LEAST_AREA = 0.03  # m²
_REACH = 0.5  # m from the body's box; a wing farther out is a force, not a part


def wing_meshes(look: CarLook) -> Iterator[Mesh]:
    """Return those that can be seen. One between the axles and below the roof is the body's own."""
    body, (tail, nose) = look.body, look.ends
    for wing in look.wings:
        x, y, z = wing.position[0], wing.position[1], wing.position[2] + body.cg_height
        near = tail - _REACH < x < nose + _REACH and abs(y) < body.width / 2
        near = near and 0 < z < body.height + _REACH
        amidships = look.wheels[2].x < x < look.wheels[0].x and z < body.height
        if not near or amidships or wing.area < _LEAST_AREA or not wing.cl:
            continue
        low = z < 2 * look.wheels[0].radius
        if body.style == "formula" or not low:
            yield _aerofoil(look, wing, low).placed((x, y, max(z, body.ride_height + 0.03)))
        else:  # a splitter or a diffuser, whose edge shows under the bumper
            end, axle = (nose + 0.04, look.wheels[0]) if x > 0 else (tail - 0.02, look.wheels[2])
            length = max(abs(end - axle.x) - 1.1 * axle.radius, 0.1)
            plate = pebble((length, 0.94 * body.width, 0.035), CARBON, 5, 8)
            yield plate.placed((end - math.copysign(length / 2, x), 0, body.ride_height + 0.01))


def _aerofoil(look: CarLook, wing: Wing, low: bool) -> Mesh:
    """Return a wing about its middle, with end plates and the struts that hold it."""
    body, (x, y, above) = look.body, wing.position
    widest = body.width * (0.72 if body.style == "formula" and not low else 0.94) - 2 * abs(y)
    span = max(min(math.sqrt(_SLENDEREST * wing.area), widest), 0.1)
    chord = min(wing.area / span, 0.2 * body.length)
    rise = chord * min(max(0.13 * wing.cl, -0.3), 0.3)  # of the trailing edge over the leading
    plate = pebble((1.2 * chord, 0.02, abs(rise) + 0.25 * chord), Finish(look.paint, 1.0), 8, 8)
    parts = [_blade(span, chord, rise), plate.placed((0, span / 2, 0.05 * chord * low))]
    if not low:
        tail, nose = look.ends
        if body.style == "formula":
            tail = look.wheels[2].x - look.wheels[2].radius
        foot = min(max(x, tail + 0.3), nose - 0.3) - x, 0.35 * body.height - body.cg_height - above
        strut = box((0.3 * chord, 0.02, math.hypot(*foot)), CARBON)
        place = foot[0] / 2, span * (0.12 if body.style == "formula" else 0.25), foot[1] / 2
        parts.append(strut.placed(place, pitch=math.atan2(-foot[0], -foot[1])))
    else:
        parts.append(box((0.4 * chord, 0.015, 0.4 * chord), CARBON).placed((0, 0.05, 0.15 * chord)))
    return join(*parts).both_sides()


def _blade(span: float, chord: float, rise: float) -> Mesh:
    """Return the left half of a cambered aerofoil."""
    around = np.linspace(0, math.tau, 21)
    back = (1 + np.cos(around)) / 2  # 1 at the trailing edge; over the top first
    thickness = 0.07 * chord * np.sin(around) * (1 - 0.7 * back)
    x, z = chord * (0.5 - back), rise * (back**2 - 0.3) + thickness
    points = np.broadcast_arrays(x[:, None], np.array([0, span / 2]), z[:, None])
    return sheet(np.stack(points, -1), CARBON)
