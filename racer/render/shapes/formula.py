"""An open-wheeled single-seater, sized from its car file."""

import math

import numpy as np

from racer.render.scene import CarLook, WheelPlace
from racer.render.shapes import fittings
from racer.render.shapes.finishes import GLASS, STEEL, TAIL_LIGHT, TRIM, WHITE
from racer.render.shapes.interior import Seat, Shape
from racer.render.shapes.mesh import Finish, Mesh, box, join, pebble, sheet, signed_power, tube

_SQUARENESS = 3.2


def formula(look: CarLook) -> Shape:
    body, paint = look.body, Finish(look.paint, gloss=1.0)
    front, rear, floor = look.wheels[0], look.wheels[2], body.ride_height
    size = min((body.height - floor) / 1.05, (front.y - front.width / 2) / 0.52, 1.15)
    size = max(size, 0.3)  # of a person and the tub, against those of a Formula Student car
    half, rim = 0.29 * size, floor + 0.5 * size
    seat = rear.x + 0.36 * body.wheelbase  # x of the helmet
    dash = min(seat + 0.68 * size, front.x - 0.05)
    tail, nose = max(look.ends[0], rear.x - 1.5 * rear.radius), look.ends[1]
    tub = _tub(
        paint,
        (tail, 0.5 * half, floor + 0.14 * size, rim - 0.14 * size),
        (rear.x, 0.75 * half, floor, rim - 0.02 * size),
        (seat, half, floor, rim),
        (dash, 0.92 * half, floor, rim + 0.07 * size),
        (front.x, 0.75 * half, floor + 0.04 * size, rim + 0.05 * size),
        (nose, 0.36 * half, floor + 0.12 * size, floor + 0.27 * size),
    )
    person = fittings.driver().scaled((0.92 * size,) * 3)
    opening = pebble((dash - seat + 0.2 * size, 1.6 * half, 0.2 * size), TRIM, 3.5)
    pod_length = max(body.wheelbase - 1.5 * (front.radius + rear.radius), 0.2)
    pod_width = max(rear.y - half, 0.1)
    pod = join(
        pebble((pod_length, 1.2 * pod_width, 0.3 * size), paint, 3, 8),
        pebble((0.3 * pod_length, 0.9 * pod_width, 0.2 * size), TRIM, 3.5).placed(
            (0.36 * pod_length, 0, 0)
        ),
    ).placed(((front.x + rear.x) / 2 - 0.04, half + 0.3 * pod_width, floor + 0.17 * size))
    undertray = box((1.1 * pod_length, 2 * rear.y, 0.02), TRIM)
    empty = join(
        tub,
        opening.placed(((seat + dash) / 2 - 0.1 * size, 0, rim - 0.04 * size)),
        _roll_hoop(seat - 0.2 * size, rear.x, rim, max(body.height, rim + 0.42 * size), half),
        pebble((0.7 * size, 0.26 * size, 0.56 * size), paint, 2.3, 8).placed(
            (seat - 0.42 * size, 0, rim - 0.04 * size), pitch=-0.3
        ),
        join(pod, _wishbones(front, 0.6 * half), _wishbones(rear, 0.6 * half)).both_sides(),
        undertray.placed(((front.x + rear.x) / 2, 0, floor + 0.01)),
        pebble((0.05, 0.16 * size, 0.09 * size), TAIL_LIGHT, 4).placed(
            (tail, 0, rim - 0.25 * size)
        ),
        pebble((0.26 * size, 0.22 * size, 0.05 * size), WHITE).placed(
            (front.x, 0, rim + 0.022 * size), pitch=0.16
        ),
    )
    screen = pebble((0.3 * size, 1.3 * half, 0.2 * size), GLASS)
    person = person.placed((seat - 0.92 * size * fittings.HELMET[0], 0, rim - 0.02 * size))
    return Shape(
        join(empty, person),
        screen.placed((dash - 0.04 * size, 0, rim + 0.05 * size)),
        empty,
        Seat((seat - 0.04 * size, 0, rim + 0.33 * size), 0.85 * size),
        (dash - 0.14 * size, 0, rim + 0.27 * size),
    )


def _tub(paint: Finish, *sections: tuple[float, float, float, float]) -> Mesh:
    """Loft rounded sections of x, half width, bottom and top [m], from the tail to the nose."""
    places, *sizes = np.transpose(sections)
    along = -np.cos(np.linspace(0, math.pi, 41))
    x = places[0] + (places[-1] - places[0]) * (1 + along) / 2
    nearby = x[:, None] + 0.05 * (places[-1] - places[0]) * np.linspace(-1, 1, 7)
    half, bottom, top = (np.interp(nearby, places, values).mean(1) for values in sizes)
    closing = (1 - along.round(12) ** 40) ** 0.5  # rounds both ends off
    angle = np.linspace(0, math.tau, 25)[:, None]
    y = closing * half * signed_power(np.cos(angle), 2 / _SQUARENESS)
    z = (top + bottom + closing * (top - bottom) * signed_power(np.sin(angle), 2 / _SQUARENESS)) / 2
    return sheet(np.stack(np.broadcast_arrays(x, y, z), -1), paint)


def _roll_hoop(x: float, braced_to: float, rim: float, top: float, half: float) -> Mesh:
    bend, pipe = 0.42 * half, 0.06 * half
    arc = np.linspace(0.2, math.pi / 2, 6)
    side = [(x, bend * math.cos(a), top - pipe - bend * (1 - math.sin(a))) for a in arc]
    brace = [side[0], (braced_to, 0.55 * half, 0.85 * rim)]
    hoop = tube([(x, 0.92 * half, 0.8 * rim), *side], pipe, TRIM)
    return join(hoop, tube(brace, 0.8 * pipe, TRIM, (0, 1, 0))).both_sides()


def _wishbones(wheel: WheelPlace, inboard: float) -> Mesh:
    outboard, radius = wheel.y - 0.3 * wheel.width, wheel.radius
    links = [
        [(wheel.x + ahead * radius, inboard, wheel.z + up), (wheel.x, outboard, wheel.z + up)]
        for up in (-0.35 * radius, 0.35 * radius)
        for ahead in (-0.8, 0.8)
    ]
    push_rod = [(wheel.x, inboard, 1.7 * radius), (wheel.x, outboard, wheel.z - 0.35 * radius)]
    return join(*(tube(link, 0.045 * radius, STEEL) for link in (*links, push_rod)))
