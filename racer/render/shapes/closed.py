"""The cars with a roof, each sized from its car file: a hatchback, a rally car and a GT."""

import math
from dataclasses import replace
from typing import NamedTuple

from racer.render.scene import CarLook
from racer.render.shapes import fittings
from racer.render.shapes.cabin import Cabin, Outline, Span
from racer.render.shapes.finishes import AMBER, GLASS, HEAD_LIGHT, TAIL_LIGHT, TRIM, WHITE
from racer.render.shapes.interior import DASHBOARD, LINING, Seat, Shape, fascia
from racer.render.shapes.mesh import Finish, Mesh, box, join, pebble, tube
from racer.render.shapes.shell import Cockpit, End, Shell

_TOP = math.pi / 2  # of the shell's angles
_PLATE = WHITE._replace(gloss=0.1)


class Proportions(NamedTuple):
    belt: float  # of the height
    tops: tuple[float, float, float]  # tail, bonnet and nose, in shares from the floor to the belt
    base: Span  # the cabin's back and front, in shares of the length from the tail
    roof: Span
    widths: Span  # of the cabin's base and roof, over the body's
    waist: float  # the width at the doors, likewise
    nose: End  # with its lengths in shares of the body's
    haunch: float  # of the belt's height
    windows: tuple[Span, ...]  # bearings, on the left side


class Badge(NamedTuple):
    """On both sides of an end: y in shares of its half width, and z of its depth."""

    y: float
    z: float
    wide: float
    high: float
    finish: Finish
    squareness: float = 4.0
    layer: int = 1


_HATCH = Proportions(
    belt=0.65, tops=(1.04, 0.93, 0.7), base=(0.02, 0.77), roof=(0.16, 0.575), widths=(0.9, 0.7),
    waist=0.98, nose=End(0.14, 0.06, 2.9), haunch=0.015, windows=((52, 92), (96, 124)),
)  # fmt: skip
_RALLY = _HATCH._replace(
    base=(0.04, 0.75), roof=(0.15, 0.575), widths=(0.82, 0.66), waist=0.88, haunch=0.04,
    nose=End(0.11, 0.045, 3.4), windows=((52, 98), (102, 122)),
)  # fmt: skip
_GT = Proportions(
    belt=0.71, tops=(1.03, 0.88, 0.46), base=(0.07, 0.76), roof=(0.36, 0.575), widths=(0.76, 0.54),
    waist=0.92, nose=End(0.15, 0.07, 2.8), haunch=0.09, windows=((54, 100), (104, 118)),
)  # fmt: skip
_HATCH_TAIL = (
    Badge(0.72, 0.74, 0.4, 0.15, TRIM),
    Badge(0.72, 0.74, 0.35, 0.11, TAIL_LIGHT, layer=2),
    Badge(0, 0.14, 1.45, 0.2, TRIM, 5),
    Badge(0, 0.5, 0.62, 0.17, TRIM, 8),
    Badge(0, 0.5, 0.57, 0.13, _PLATE, 12, 2),
)
_HATCH_NOSE = (
    Badge(0.68, 0.76, 0.44, 0.19, TRIM, 3),
    Badge(0.68, 0.76, 0.38, 0.14, HEAD_LIGHT, 3, 2),
    Badge(0, 0.7, 0.78, 0.13, TRIM),
    Badge(0, 0.3, 1.1, 0.32, TRIM),
    Badge(0.74, 0.32, 0.14, 0.1, AMBER),
)


class _ClosedBody:
    def __init__(self, look: CarLook, shares: Proportions) -> None:
        body, (tail, nose) = look.body, look.ends
        self.look, self.paint, self._windows = look, Finish(look.paint, 1.0), shares.windows
        tallest = max(wheel.radius for wheel in look.wheels)
        self.belt = belt = max(shares.belt * body.height, 2.4 * tallest, body.ride_height + 0.2)
        self.half = half = max(body.width / 2, *(w.y + 0.55 * w.width for w in look.wheels))
        front, rear, length = look.wheels[0].x, look.wheels[2].x, nose - tail
        floor, middle, depth = body.ride_height, (front + rear) / 2, belt - body.ride_height
        boot, bonnet, tip = (floor + share * depth for share in shares.tops)
        bonnet = max(bonnet, 2.45 * look.wheels[0].radius)
        brow = front + 0.3 * (nose - front), 0.97 * bonnet  # so that the arch stays covered
        self.shell = Shell(
            look,
            top=((tail, boot), (rear, 1.03 * belt), (middle, belt), (front, bonnet), brow,
                 (nose, tip)),
            bottom=(
                (tail, floor + 0.12 * depth), (rear, floor - 0.02), (front, floor - 0.02),
                (nose, floor),
            ),
            half_width=(
                (tail, 0.93 * half), (rear, 1.01 * half), (middle, shares.waist * half),
                (front, 1.01 * half), (nose, 0.92 * half),
            ),
            tail=End(0.09 * length, 0.03 * length, 3.6),
            nose=End(length * shares.nose[0], length * shares.nose[1], shares.nose.squareness),
            haunch=shares.haunch * belt,
        )  # fmt: skip
        levels = belt - 0.17 * depth, max(body.height, 1.4 * belt)  # so that the driver sees out
        base, roof = (
            Outline(tail + back * length, tail + ahead * length, width * half, z)
            for (back, ahead), width, z in zip(
                (shares.base, shares.roof), shares.widths, levels, strict=True
            )
        )
        self.cabin = Cabin(base, roof)
        self.scale = min(belt / 0.85, half / 0.85)  # of fittings

    def finished(self, roof: Finish, *details: Mesh) -> Shape:
        """The glass lies over dark panes."""
        base, scale = self.cabin.base, self.scale
        mirror = fittings.mirror(roof).scaled((scale, scale, scale))
        place = (
            0.78 * base.front + 0.22 * base.back,
            base.half_width + 0.13 * scale,
            1.06 * self.belt,
        )
        fitted = join(self.shell.chassis(self.belt), mirror.placed(place).both_sides(), *details)
        outside = self.shell.mesh(self.paint), self.cabin.mesh(self.paint, roof)
        solid = join(*outside, self._panes(TRIM, 1, 1.5), fitted)
        inside, seat = self._interior()
        bonnet = base.front - 0.2 * scale, 0.0, self.belt + 0.16 * scale
        return Shape(solid, self._panes(GLASS, 2, 0.0), join(inside, fitted), seat, bonnet)

    def _interior(self) -> tuple[Mesh, Seat]:
        """Return the shell with its cabin opened up and lined, and the driver's seat."""
        (base, roof), size = (self.cabin.base, self.cabin.roof), min(self.scale, 1.0)
        level = min(roof.z - 0.16 * size, self.belt + 0.27 * size)
        eye = roof.front - 0.36 * size, 0.42 * base.half_width, level
        back = min(max(base.back, self.look.wheels[2].x), eye[0] - 0.3 * size)
        opened = replace(self.shell, cockpit=Cockpit(back, eye[0] + 0.95 * size, base.half_width))
        pillars = [(44, 48), (self._windows[0][1], self._windows[1][0]), (122, 146)]
        lining = join(
            join(*(self.cabin.panel(span, (0, 1), LINING, 0) for span in pillars)).both_sides(),
            self.cabin.panel((0, 360), (0.98, 1), LINING, 0),
            self.cabin.roof_band((0, 1), LINING, -1),
        )
        reach = max(0.8 * (base.front - eye[0] - 0.7 * size), 0.3 * size)
        dashboard = pebble((reach, 2.05 * base.half_width, 0.3 * size), DASHBOARD, 6, 12)
        top = max(self.belt, eye[2] - 0.25 * size)
        mirror = pebble((0.03, 0.17 * size, 0.045 * size), TRIM, 4, 6)
        return join(
            opened.mesh(self.paint),
            opened.footwell(),
            tube(opened.cockpit_rim(), 0.035 * size, DASHBOARD, (0, 0, 1)).both_sides(),
            lining.inside_out(),
            dashboard.placed((eye[0] + 0.7 * size + reach / 2, 0, top - 0.15 * size)),
            fascia(Seat(eye, size), self.paint, base.half_width, top),
            mirror.placed((roof.front + 0.02, 0, roof.z - 0.13 * (roof.z - base.z) - 0.025)),
        ), Seat(eye, size)

    def badges(self, end: int, *badges: Badge) -> Mesh:
        """Lay patches on the tail (`end` 0) or the nose (1)."""
        shell, patches = self.shell, []
        half, floor = shell.half_width[-end][1], shell.bottom[-end][1]
        depth = shell.top[-end][1] - floor
        for y, z, wide, high, *style in badges:
            centre, size = (y * half, floor + z * depth), (wide * half, high * depth)
            patch = shell.badge(end, centre, size, *style)  # type: ignore[arg-type]
            patches.append(patch.both_sides() if y else patch)
        return join(*patches)

    def exhaust(self, y: float, z: float) -> Mesh:
        """Return a pipe, placed as a badge is."""
        floor, top = self.shell.bottom[0][1], self.shell.top[0][1]
        place = self.look.ends[0] - 0.01, y * self.half, floor + z * (top - floor)
        return fittings.exhaust().scaled((self.scale,) * 3).placed(place)

    def along(self, back: float, front: float) -> Span:
        """Return two x, from shares of the way from the rear axle to the front."""
        rear, wheelbase = self.look.wheels[2].x, self.look.body.wheelbase
        return rear + back * wheelbase, rear + front * wheelbase

    def bonnet(self) -> Span:
        tail, nose = self.look.ends
        return self.cabin.base.front - 0.08 * (nose - tail), nose - 0.01 * (nose - tail)

    def _panes(self, finish: Finish, layer: int, border: float) -> Mesh:
        """Return every window, larger by a border [degrees]."""

        def pane(bearings: Span, sill: float) -> Mesh:
            around = bearings[0] - border, bearings[1] + border
            return self.cabin.panel(around, (sill - border / 60, 0.91 + border / 60), finish, layer)

        sides = join(*(pane(bearings, 0.3) for bearings in self._windows))
        return join(pane((-38, 38), 0.18), sides.both_sides(), pane((146, 214), 0.42))


def hatch(look: CarLook) -> Shape:
    car = _ClosedBody(look, _HATCH)
    roof, scale = car.cabin.roof, car.scale
    lip = pebble((0.3 * scale, 1.8 * roof.half_width, 0.05 * scale), car.paint, 4)
    return car.finished(
        car.paint,
        car.badges(0, *_HATCH_TAIL),
        car.badges(1, *_HATCH_NOSE),
        car.exhaust(-0.5, 0.12),
        car.exhaust(-0.38, 0.12),
        lip.placed((roof.back - 0.03 * scale, 0, roof.z - 0.075 * scale), pitch=0.05),
        car.shell.decal(car.along(0.17, 0.83), (-0.72, -0.56), TRIM),
    )


def rally(look: CarLook) -> Shape:
    """Return a hatchback with wide arches, a bank of lamps, a roof scoop and mud flaps."""
    car = _ClosedBody(look, _RALLY)
    roof, scale, floor = car.cabin.roof, car.scale, look.body.ride_height
    lamp = join(
        pebble((0.14, 0.21, 0.21), TRIM, 2.4),
        pebble((0.06, 0.17, 0.17), HEAD_LIGHT).placed((0.055, 0, 0)),
    ).scaled((scale, scale, scale))
    lamps = (
        lamp.placed((look.ends[1] - back * scale, y * scale, car.shell.top[-1][1] + 0.01 * scale))
        for back, y in ((0.09, 0.11), (0.12, 0.33))
    )
    flaps = (
        box((0.015, 1.25 * wheel.width, wheel.radius), Finish((200, 36, 30))).placed(
            (wheel.x - 1.22 * wheel.radius, wheel.y, 0.4 * floor + wheel.radius / 2)
        )
        for wheel in look.wheels[::2]
    )
    scoop = pebble((0.4 * scale, 0.34 * scale, 0.1 * scale), TRIM, 3.5)
    return car.finished(
        WHITE,
        car.badges(0, *_HATCH_TAIL),
        car.badges(1, *_HATCH_NOSE),
        car.exhaust(0.45, 0.14),
        join(*lamps, *flaps).both_sides(),
        scoop.placed((0.75 * roof.front + 0.25 * roof.back, 0, roof.z - 0.015 * scale)),
        car.shell.decal(car.along(0.42, 0.68), (-0.35, 0.45), WHITE),
        car.shell.decal(car.bonnet(), (_TOP - 0.3, _TOP), WHITE),
    )


def gt(look: CarLook) -> Shape:
    """Return a low, wide fastback with stripes."""
    car = _ClosedBody(look, _GT)
    stripe = Finish((20, 70, 160), 1.0) if sum(look.paint) > 380 else WHITE
    tail = (
        Badge(0, 0.2, 1.6, 0.34, TRIM, 6),
        Badge(0, 0.72, 1.75, 0.16, TRIM, 6),
        Badge(0.55, 0.72, 0.56, 0.08, TAIL_LIGHT, 6, 2),
    )
    nose = (
        Badge(0.7, 0.8, 0.36, 0.2, TRIM, 2.6),
        Badge(0.7, 0.8, 0.3, 0.12, HEAD_LIGHT, 2.6, 2),
        Badge(0, 0.36, 0.95, 0.44, TRIM),
        Badge(0.7, 0.33, 0.28, 0.3, TRIM),
    )
    return car.finished(
        car.paint,
        car.badges(0, *tail),
        car.badges(1, *nose),
        join(car.exhaust(0.07, 0.28), car.exhaust(0.19, 0.28)).both_sides(),
        car.shell.decal(car.bonnet(), (_TOP - 0.22, _TOP - 0.04), stripe),
        car.cabin.roof_band((0.075, 0.42), stripe, 1),
        car.shell.decal(car.along(0.18, 0.26), (-0.25, 0.45), TRIM),
    )
