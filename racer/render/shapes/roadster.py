"""An open two-seater, sized from its car file."""

import math
from typing import Any

import numpy as np

from racer.render.scene import CarLook
from racer.render.shapes import finishes, fittings
from racer.render.shapes.interior import DASHBOARD, Seat, Shape
from racer.render.shapes.mesh import Finish, Mesh, join, pebble, sheet, tube
from racer.render.shapes.shell import Cockpit, End, Shell


def roadster(look: CarLook) -> Shape:
    body, paint = look.body, Finish(look.paint, gloss=1.0)
    belt = max(0.67 * body.height, 2.6 * max(wheel.radius for wheel in look.wheels))
    belt = max(belt, body.ride_height + 0.2)
    shell, cockpit = _shell(look, belt)
    cabin, driver, seat = _cabin(shell, cockpit, belt)
    roof = max(body.height, seat.eye[2] + 0.13 * seat.size)  # or its rail would hide the road
    frame, glass = _windscreen(cockpit, belt, roof, paint)
    empty = join(
        shell.mesh(paint),
        shell.chassis(belt),
        _tail(shell, belt, paint),
        _nose(shell, belt),
        cabin,
        frame,
    )
    bonnet = cockpit.front + 0.1 * cockpit.half_width, 0.0, 1.03 * belt + 0.22
    return Shape(join(empty, driver), glass, empty, seat, bonnet)


def _shell(look: CarLook, belt: float) -> tuple[Shell, Cockpit]:
    body, (tail, nose) = look.body, look.ends
    front, rear = look.wheels[0].x, look.wheels[2].x
    length, floor, depth = nose - tail, body.ride_height, belt - body.ride_height
    half = max(body.width / 2, *(wheel.y + 0.55 * wheel.width for wheel in look.wheels))
    door, scuttle = rear + 0.4 * body.wheelbase, rear + 0.68 * body.wheelbase
    cockpit = Cockpit(rear + 0.06 * body.wheelbase, scuttle - 0.03 * body.wheelbase, 0.73 * half)
    shell = Shell(
        look,
        top=(
            (tail, 1.0 * belt), (rear, 1.05 * belt), (door, 0.97 * belt), (scuttle, 1.03 * belt),
            (front, 0.97 * belt), (nose, floor + 0.66 * depth),
        ),
        bottom=(
            (tail, floor + 0.2 * depth), (rear, floor - 0.02), (front, floor - 0.02),
            (nose, floor + 0.03 * depth),
        ),
        half_width=(
            (tail, 0.9 * half), (rear, 1.01 * half), (door, 0.93 * half), (front, 1.0 * half),
            (nose, 0.9 * half),
        ),
        tail=End(0.13 * length, 0.04 * length, 3.2),
        nose=End(0.17 * length, 0.08 * length, 2.6),
        cockpit=cockpit,
        haunch=0.045 * belt,
    )  # fmt: skip
    return shell, cockpit


def _tail(shell: Shell, belt: float, paint: Finish) -> Mesh:
    half, tail = shell.half_width[0][1], shell.look.ends[0]
    floor = shell.bottom[0][1]
    depth = belt - floor

    def badge(y: float, z: float, wide: float, high: float, *style: Any) -> Mesh:
        """y and `wide` are shares of the half width; z and `high`, of the tail's depth."""
        centre, size = (y * half, floor + z * depth), (wide * half, high * depth)
        return shell.badge(0, centre, size, *style)

    across = np.linspace(-1, 1, 17)
    lip = np.column_stack([
        tail + half * (0.075 + 0.13 * across**4), 0.72 * half * across,
        belt * (0.985 - 0.035 * across**4),
    ])  # fmt: skip
    one_side = join(
        badge(0.6, 0.69, 0.5, 0.21, finishes.TRIM, 3.0),
        badge(0.71, 0.69, 0.19, 0.16, finishes.TAIL_LIGHT, 2.0, 2),
        badge(0.5, 0.69, 0.19, 0.16, finishes.TAIL_LIGHT, 2.0, 2),
        fittings.exhaust().placed((tail - 0.005, 0.42 * half, floor + 0.14 * depth)),
    )
    return join(
        one_side.both_sides(),
        badge(0, 0.165, 1.4, 0.22, finishes.TRIM, 5.0),
        badge(0, 0.46, 0.58, 0.21, finishes.TRIM, 8.0),
        badge(0, 0.46, 0.52, 0.16, finishes.WHITE._replace(gloss=0.1), 12.0, 2),
        badge(0, 0.73, 0.08, 0.08, finishes.ALLOY),
        badge(0, 0.88, 0.36, 0.03, finishes.TAIL_LIGHT, 6.0),
        tube(lip, 0.022, paint),
    )


def _nose(shell: Shell, belt: float) -> Mesh:
    half, floor = shell.half_width[-1][1], shell.bottom[-1][1]
    depth = shell.top[-1][1] - floor
    lamp = (0.68 * half, floor + 0.8 * depth)
    one_side = join(
        shell.badge(1, lamp, (0.44 * half, 0.19 * depth), finishes.TRIM, 2.6),
        shell.badge(1, lamp, (0.38 * half, 0.14 * depth), finishes.HEAD_LIGHT, 2.6, 2),
        shell.badge(
            1, (0.76 * half, floor + 0.33 * depth), (0.1 * belt, 0.05 * belt), finishes.AMBER
        ),
    )
    grille = shell.badge(1, (0, floor + 0.36 * depth), (1.1 * half, 0.4 * depth), finishes.TRIM, 3)
    return join(one_side.both_sides(), grille)


def _cabin(shell: Shell, cockpit: Cockpit, belt: float) -> tuple[Mesh, Mesh, Seat]:
    """Return the seats with their roll hoops and the dashboard, the driver, and where that sits."""
    back, front, half = cockpit
    size = min(belt / 0.82, half / 0.6)  # of a person, against one in a full-sized car
    seat_y = 0.52 * half / size
    arc = np.linspace(0, math.pi, 11)
    hoop = [(0.04, 0.18 * math.cos(a), 0.1 + 0.15 * math.sin(a)) for a in arc]
    seat = join(
        pebble((0.15, 0.47, 0.62), finishes.LEATHER, 3.5).placed((0.24, 0, -0.17), pitch=-0.2),
        pebble((0.1, 0.23, 0.19), finishes.LEATHER, 3).placed((0.17, 0, 0.17), pitch=-0.1),
        pebble((0.55, 0.47, 0.14), finishes.LEATHER, 3.5, 6).placed((0.55, 0, -0.36)),
        tube([(0.04, 0.19, -0.1), *hoop, (0.04, -0.19, -0.1)], 0.024, finishes.ALLOY),
    )
    seats, driver = (
        mesh.scaled((size, size, size)).placed((back, 0, belt))
        for mesh in (
            seat.placed((0, seat_y, 0)).both_sides(),
            fittings.driver().placed((0, seat_y, 0)),
        )
    )
    dashboard = pebble((0.3 * size, 1.95 * half, 0.3 * size), DASHBOARD, 4, 10)
    cabin = join(
        seats,
        dashboard.placed((front - 0.08 * size, 0, belt - 0.12 * size)),
        tube(shell.cockpit_rim(), 0.022 * size, finishes.TRIM, (0, 0, 1)).both_sides(),
        shell.footwell(),
    )
    return cabin, driver, Seat((front - 0.93 * size, seat_y * size, belt + 0.27 * size), size)


def _windscreen(cockpit: Cockpit, belt: float, roof: float, paint: Finish) -> tuple[Mesh, Mesh]:
    """Return its frame with the mirrors, and its glass."""
    _, front, half = cockpit
    height = roof - belt
    across, up = np.meshgrid(np.linspace(-1, 1, 15), np.linspace(0, 1, 6), indexing="ij")
    points = np.stack([
        front + half * (0.3 - 0.36 * across**2) - 1.15 * height * up,
        half * across * (1.1 - 0.22 * up),
        0.95 * belt + (roof - 0.95 * belt) * up * (1 - 0.08 * across**4),
    ], -1)  # fmt: skip
    outline = np.vstack([points[0, :-1], points[:, -1], points[-1, -2::-1]])
    x, y, _ = points[-1, 0]
    frame = join(
        tube(outline, 0.019, finishes.TRIM, (1, 0, 0.9)),
        fittings.mirror(paint).placed((x - 0.12, y + 0.2, 1.06 * belt)).both_sides(),
        pebble((0.03, 0.17, 0.05), finishes.TRIM, 4, 6).placed((points[7, -1, 0], 0, roof - 0.045)),
    )
    return frame, sheet(points, finishes.GLASS)
