"""Where the 3D view looks from. Cameras move in simulated time, so they stop in a pause."""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from racer.render.lag import Lag
from racer.render.scene import Channels, Scene, segment_under
from racer.render.shapes.bodies import camera_mounts
from racer.render.trackside import stand_for
from racer.render.transforms import UP, Numbers, body_placement
from racer.roads.road import Road

_CLEARANCE = 0.7  # m above the ground


class Viewpoint(NamedTuple):
    eye: Numbers  # m, in the world
    direction: Numbers
    field_of_view: float  # rad, bottom to top
    up: Numbers = UP
    aboard: bool = False  # the first car, which is then drawn as its driver sees it


class Lens(NamedTuple):
    """What the user chooses."""

    field_of_view: float = math.radians(50)
    seat: tuple[float, float] = (0.0, 0.0)  # m forward and up, from the usual place


USUAL_LENS = Lens()


class Camera(Protocol):
    def follow(self, scene: Scene, lens: Lens = USUAL_LENS) -> Viewpoint: ...


def _above_ground(eye: Numbers, road: Road, now: Channels) -> Numbers:
    x, y, z = eye.tolist()
    return np.array([x, y, max(z, road_height(road, x, y, now) + _CLEARANCE)])


def road_height(road: Road, x: float, y: float, now: Channels) -> float:
    return float(road.survey(x, y, segment_under(road, now))["height"])


def _centre(now: Channels) -> Numbers:
    return np.array([now["x"], now["y"], now["z"]])


class ChaseCamera:
    """Trails the car, late enough that a slide shows as an angle."""

    def __init__(self) -> None:
        self._heading, self._dip, self._pace = Lag(0.22), Lag(0.5), Lag(0.8)

    def follow(self, scene: Scene, lens: Lens = USUAL_LENS) -> Viewpoint:
        look, now = scene.cars[0]
        tail, nose = look.ends
        length, height = nose - tail, max(look.body.height, 3 * look.wheels[0].radius)
        drift = 0.5 * now["sideslip"] * min(max(now["vx"] / 10, 0.0), 1.0)
        heading = self._heading.follow(now["yaw"] + drift, now)
        dip = self._dip.follow(min(max(now["pitch"], -0.6), 0.6), now)
        pace = self._pace.follow(min(now["speed"] / 50, 1.0), now)

        level, centre = math.cos(dip), _centre(now)
        ahead = np.array([level * math.cos(heading), level * math.sin(heading), -math.sin(dip)])
        eye = centre - (1.45 * length + 0.9) * ahead
        eye[2] += 1.3 * height + 0.15
        eye = _above_ground(eye, scene.road, now)
        target = centre + 1.5 * length * ahead
        target[2] -= 0.55 * height
        return Viewpoint(eye, target - eye, lens.field_of_view + math.radians(9) * pace)


def _on_board(scene: Scene, lens: Lens, place: tuple[float, ...], dip: float) -> Viewpoint:
    """Look from a place on the body, and down from its nose by `dip` [rad]."""
    body, (x, y, z) = body_placement(scene.cars[0])[:3], place
    eye = body @ (x + lens.seat[0], y, z + lens.seat[1], 1.0)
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
        return _on_board(scene, lens, (x - back, y - right, z), 0.1)


class TracksideCamera:
    """Cuts from stand to stand, and zooms to keep the car's size."""

    _FRAMED = 4.2  # car lengths from the bottom of the picture to its top, at the usual lens

    def follow(self, scene: Scene, lens: Lens = USUAL_LENS) -> Viewpoint:
        look, now = scene.cars[0]
        eye = stand_for(scene.road, now)
        direction = _centre(now) - eye
        framed = self._FRAMED * look.body.length * lens.field_of_view / USUAL_LENS.field_of_view
        distance = math.hypot(*direction.tolist())
        framed *= min(0.45 + distance / 300, 1.0)  # so that the car still seems to come and go
        return Viewpoint(eye, direction, min(2 * math.atan2(framed / 2, distance), 1.2))


class OrbitCamera:
    """Circles the car slowly, until the user turns it. Then it keeps its place by the car."""

    _PACE = 0.25  # rad/s

    def __init__(self) -> None:
        self._heading, self._circling = Lag(0.3), True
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
        level, centre, (tail, nose) = math.cos(self._elevation), _centre(now), look.ends
        away = level * math.cos(bearing), level * math.sin(bearing), math.sin(self._elevation)
        eye = centre + self._lengths * (nose - tail) * np.array(away)
        eye = _above_ground(eye, scene.road, now)
        return Viewpoint(eye, centre - eye, lens.field_of_view)


# By the value of the setting graphics.camera.
CAMERAS: dict[str, Callable[[], Camera]] = {
    "chase": ChaseCamera,
    "bonnet": BonnetCamera,
    "cockpit": CockpitCamera,
    "trackside": TracksideCamera,
    "orbit": OrbitCamera,
}
