"""Where the 3D view looks from. Cameras move in simulated time, so they stop in a pause."""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from racer.common import Numbers
from racer.render.lag import Lag
from racer.render.probe import Probe
from racer.render.scene import CarLook, Channels, Scene, segment_under
from racer.render.shapes.bodies import camera_mounts
from racer.render.shapes.mesh import Point
from racer.render.trackside import stand_for
from racer.render.transforms import UP, body_placement

_CLEARANCE = 0.7  # m above the ground


class Viewpoint(NamedTuple):
    eye: Numbers  # m, in the world
    direction: Numbers
    field_of_view: float  # rad, bottom to top
    up: Numbers = UP
    aboard: bool = False  # the first car, which is then drawn as its driver sees it
    shift: float = 0.0  # of the picture's centre to the right, as a share of half its width


class Lens(NamedTuple):
    """What the user chooses."""

    field_of_view: float = math.radians(50)
    seat: tuple[float, float] = (0.0, 0.0)  # m forward and up, from the usual place


USUAL_LENS = Lens()


class Camera(Protocol):
    def follow(self, scene: Scene, lens: Lens = USUAL_LENS) -> Viewpoint: ...


def _aimed(
    scene: Scene, probe: Probe, away: Point, target: Point, field_of_view: float
) -> Viewpoint:
    """Look from one place at another, both from the first car [m], and stay above the ground."""
    now = scene.cars[0].channels
    x, y = now["x"] + away[0], now["y"] + away[1]
    ground = probe.at(scene.road, x, y, segment_under(scene.road, now)).item(2)
    z = max(now["z"] + away[2], ground + _CLEARANCE)
    direction = target[0] - away[0], target[1] - away[1], now["z"] + target[2] - z
    return Viewpoint(np.array([x, y, z]), np.array(direction), field_of_view)


class ChaseCamera:
    """Trails the car, late enough that a slide shows as an angle."""

    def __init__(self) -> None:
        self._heading, self._dip, self._pace = Lag(0.22), Lag(0.5), Lag(0.8)
        self._probe = Probe()

    def follow(self, scene: Scene, lens: Lens = USUAL_LENS) -> Viewpoint:
        look, now = scene.cars[0]
        drift = 0.5 * now["sideslip"] * min(max(now["vx"] / 10, 0.0), 1.0)
        heading = self._heading.follow(now["yaw"] + drift, now)
        dip = self._dip.follow(_held_dip(now), now)
        pace = self._pace.follow(min(now["speed"] / 50, 1.0), now)

        away, target = _over_the_car(look, _along(heading, dip))
        return _aimed(scene, self._probe, away, target, lens.field_of_view + math.radians(9) * pace)


class RearCamera:
    """Looks back over the car from ahead of it, in place of any other camera."""

    def __init__(self) -> None:
        self._probe = Probe()

    def follow(self, scene: Scene, lens: Lens = USUAL_LENS) -> Viewpoint:
        look, now = scene.cars[0]
        back = _along(now["yaw"] + math.pi, -_held_dip(now))
        return _aimed(scene, self._probe, *_over_the_car(look, back), lens.field_of_view)


def _held_dip(now: Channels) -> float:
    return min(max(now["pitch"], -0.6), 0.6)


def _along(heading: float, dip: float) -> Point:
    return math.cos(dip) * math.cos(heading), math.cos(dip) * math.sin(heading), -math.sin(dip)


def _over_the_car(look: CarLook, way: Point) -> tuple[Point, Point]:
    """Return an eye and a target [m from the car] that look over it, along a unit vector."""
    (tail, nose), (x, y, z) = look.ends, way
    length, height = nose - tail, max(look.body.height, 3 * look.wheels[0].radius)
    back, ahead = -1.45 * length - 0.9, 1.5 * length
    return (
        (back * x, back * y, back * z + 1.3 * height + 0.15),
        (ahead * x, ahead * y, ahead * z - 0.55 * height),
    )


def _on_board(scene: Scene, lens: Lens, place: tuple[float, ...], dip: float) -> Viewpoint:
    """Look from a place on the body, and down from its nose by `dip` [rad]."""
    body, (x, y, z) = body_placement(scene.cars[0])[:3], place
    eye = body @ (x, y, z, 1.0)
    direction = body @ (math.cos(dip), 0.0, -math.sin(dip), 0.0)
    return Viewpoint(eye, direction, lens.field_of_view, body[:, 2], aboard=True)


class BonnetCamera:
    """Bolted to the body, so the horizon shows its roll and pitch."""

    def follow(self, scene: Scene, lens: Lens = USUAL_LENS) -> Viewpoint:
        return _on_board(scene, lens, camera_mounts(scene.cars[0].look)[1], 0.04)


class CockpitCamera:
    """The driver's eyes, which sway a little against the car's acceleration."""

    _SWAY, _MOST = 0.002, 20.0  # m for each m/s², and up to so many

    def __init__(self) -> None:
        self._surge, self._side = Lag(0.15), Lag(0.15)

    def follow(self, scene: Scene, lens: Lens = USUAL_LENS) -> Viewpoint:
        look, now = scene.cars[0]
        x, y, z = camera_mounts(look)[0].eye
        back, right = (
            self._SWAY * lag.follow(min(max(now[channel], -self._MOST), self._MOST), now)
            for lag, channel in ((self._surge, "ax"), (self._side, "ay"))
        )
        return _on_board(scene, lens, (x + lens.seat[0] - back, y - right, z + lens.seat[1]), 0.1)


class TracksideCamera:
    """Cuts from stand to stand, and zooms to keep the car's size."""

    _FRAMED = 4.2  # car lengths from the bottom of the picture to its top, at the usual lens

    def follow(self, scene: Scene, lens: Lens = USUAL_LENS) -> Viewpoint:
        look, now = scene.cars[0]
        eye = stand_for(scene.road, now)
        direction = (now["x"], now["y"], now["z"]) - eye
        framed = self._FRAMED * look.body.length * lens.field_of_view / USUAL_LENS.field_of_view
        distance = math.hypot(*direction.tolist())
        framed *= min(0.45 + distance / 300, 1.0)  # so that the car still seems to come and go
        return Viewpoint(eye, direction, min(2 * math.atan2(framed / 2, distance), 1.2))


class OrbitCamera:
    """Circles the car slowly, until the user turns it. Then it keeps its place by the car."""

    _PACE = 0.25  # rad/s

    def __init__(self) -> None:
        self._heading, self._circling, self._probe = Lag(0.3), True, Probe()
        self._bearing, self._elevation, self._lengths = 0.0, 0.3, 1.9

    def turn(self, round_by: float, up_by: float) -> None:
        """Move the eye anticlockwise, seen from above, and up [rad]."""
        self._circling = False
        self._bearing += round_by
        self._elevation = min(max(self._elevation + up_by, 0.0), 1.5)

    def zoom(self, factor: float) -> None:
        self._lengths = min(max(self._lengths / factor, 0.9), 30.0)

    def follow(self, scene: Scene, lens: Lens = USUAL_LENS) -> Viewpoint:
        look, now = scene.cars[0]
        if self._circling:
            self._bearing = 2.4 + self._PACE * now["t"]
        bearing = self._heading.follow(now["yaw"], now) + self._bearing
        distance = self._lengths * (look.ends[1] - look.ends[0])
        level, rise = distance * math.cos(self._elevation), distance * math.sin(self._elevation)
        away = level * math.cos(bearing), level * math.sin(bearing), rise
        return _aimed(scene, self._probe, away, (0.0, 0.0, 0.0), lens.field_of_view)


# By the value of the setting graphics.camera.
CAMERAS: dict[str, Callable[[], Camera]] = {
    "chase": ChaseCamera,
    "bonnet": BonnetCamera,
    "cockpit": CockpitCamera,
    "trackside": TracksideCamera,
    "orbit": OrbitCamera,
}
