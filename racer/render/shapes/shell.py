"""A lofted body shell: rounded sections along a side profile, with wheel arches and any cockpit."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from racer.common import Numbers
from racer.render.scene import CarLook
from racer.render.shapes.finishes import TRIM
from racer.render.shapes.mesh import Finish, Mesh, box, sheet, signed_power

Profile = tuple[tuple[float, float], ...]  # (x, value) [m], with x rising

_SQUARENESS = 3.8  # a section is |y / half width|ⁿ + |z / half height|ⁿ = 1
_ARCH_GAP = 1.17  # an arch's radius over its tire's
_SMOOTHING = 0.06  # of the length, over which a profile's corners are rounded
_PROUD = 0.006  # m by which a badge stands off the paint


class End(NamedTuple):
    """How the shell closes: the lengths [m] over which width and height shrink to nothing."""

    width_over: float
    height_over: float
    squareness: float


class Cockpit(NamedTuple):
    back: float  # x [m]
    front: float
    half_width: float


@dataclass(frozen=True)
class Shell:
    look: CarLook
    top: Profile
    bottom: Profile
    half_width: Profile
    tail: End
    nose: End
    haunch: float  # m by which the wings rise over the wheels
    cockpit: Cockpit | None = None

    def mesh(self, finish: Finish) -> Mesh:
        x = self._stations()[:, None]
        lowest, highest = self._arch_angle(x), self._cockpit_angle(x)
        # Spaced by direction from the section's centre, as `point` is, so they suit any shape.
        angle = lowest + (highest - lowest) * np.linspace(0, 1, 19)
        inner = x.clip(self.look.ends[0] + 2e-6, self.look.ends[1] - 2e-6)
        around = self.point(inner, angle + 1e-4) - self.point(inner, angle - 1e-4)
        along = self.point(inner + 1e-6, angle) - self.point(inner - 1e-6, angle)
        points, normals = self.point(x, angle), np.cross(around, along)
        return sheet(points.swapaxes(0, 1), finish, normals.swapaxes(0, 1)).both_sides()

    def point(self, x: Numbers, angle: Numbers) -> Numbers:
        """Return points of the left side. `angle` runs from -π/2 at the floor to π/2 on top."""
        middle, half_height, half_width = self._section(x)
        cos, sin = np.cos(angle), np.sin(angle)
        reach = (abs(cos) ** _SQUARENESS + abs(sin) ** _SQUARENESS) ** (-1 / _SQUARENESS)
        return self._sculpted(x, half_width * reach * cos, middle + half_height * reach * sin)

    def decal(self, x: tuple[float, float], angles: tuple[float, float], finish: Finish) -> Mesh:
        """Return a patch on both sides, between two x and two of the angles that `point` takes."""
        points = self.point(np.linspace(*x, 24), np.linspace(*angles, 6)[:, None])
        return sheet(points, finish).raised(_PROUD).both_sides()

    def chassis(self, belt: float) -> Mesh:
        """Return the floor, which also stops daylight from showing through the arches."""
        front, rear = self.look.wheels[0], self.look.wheels[2]
        floor = self.look.body.ride_height
        length, height = front.x - rear.x + 2.5 * front.radius, 0.42 * (belt - floor)
        size = length, max(2 * front.y - 2.2 * front.width, 0.1), height
        return box(size, TRIM).placed(((front.x + rear.x) / 2, 0, floor + height / 2))

    def footwell(self) -> Mesh:
        """Return a dark tub under the cockpit, which hides the road and the wheels from inside."""
        rim = self.cockpit_rim()
        keel = rim * (1, 0, 0) + (0, 0, self.look.body.ride_height + 0.05)
        keel[:, 0] = 0.8 * keel[:, 0] + 0.2 * keel[:, 0].mean()
        sill = keel + rim * (0, 0.85, 0)
        return sheet(np.array([rim, sill, keel]), TRIM._replace(gloss=0)).both_sides()

    def cockpit_rim(self) -> Numbers:
        """Return the left edge of the cockpit, from back to front."""
        x = self._cockpit_stations()
        return self.point(x, self._cockpit_angle(x))

    def badge(
        self,
        end: int,
        centre: tuple[float, float],
        size: tuple[float, float],
        finish: Finish,
        squareness: float = 2.0,
        layer: int = 1,
    ) -> Mesh:
        """Return a round patch at (y, z), laid on the tail (`end` 0) or on the nose (1)."""
        rings = 5 + 4 * int(min(2 * size[0], 2))  # a wide one has more curve to follow
        spread, angle = np.linspace(0, 0.5, rings)[:, None], np.linspace(0, math.tau, 4 * rings + 5)
        angle = angle if end else -angle
        y = centre[0] + size[0] * spread * signed_power(np.cos(angle), 2 / squareness)
        z = centre[1] + size[1] * spread * signed_power(np.sin(angle), 2 / squareness)
        inside = np.full(y.shape, self.look.wheels[0 if end else 2].x)
        outside = np.full(y.shape, self.look.ends[end])
        for _ in range(14):  # bisection along x
            x = (inside + outside) / 2
            middle, half_height, half_width = self._section(x)
            level = (
                abs(y / half_width) ** _SQUARENESS + abs((z - middle) / half_height) ** _SQUARENESS
            )
            inside, outside = np.where(level < 1, x, inside), np.where(level < 1, outside, x)
        return sheet(self._sculpted(outside, y, z), finish).raised(layer * _PROUD)

    def _section(self, x: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """Return the height of the section's middle, its half height and its half width."""
        top, bottom, half_width = (
            self._smooth(profile, x) for profile in (self.top, self.bottom, self.half_width)
        )
        half_height = (top - bottom) / 2
        tail, nose = self.look.ends
        for end, depth in ((self.tail, x - tail), (self.nose, nose - x)):
            half_width = half_width * _closing(depth / end.width_over, end.squareness)
            half_height = half_height * _closing(depth / end.height_over, end.squareness)
        return (top + bottom) / 2, half_height, half_width

    def _smooth(self, profile: Profile, x: Numbers) -> Numbers:
        """Return a polyline as a sum of ramps, each of which starts gently."""
        places, values = np.array(profile).T
        slopes = np.diff(values) / np.diff(places)
        past = x[..., None] - places[1:-1]
        ramps = (past + np.hypot(past, _SMOOTHING * (places[-1] - places[0]))) / 2
        return values[0] + slopes[0] * (x - places[0]) + ramps @ np.diff(slopes)

    def _sculpted(self, x: Numbers, y: Numbers, z: Numbers) -> Numbers:
        """Raise the wings over the wheels."""
        front, rear = self.look.wheels[0], self.look.wheels[2]
        over_wheel = sum(np.exp(-(((x - w.x) / (2.2 * w.radius)) ** 2)) for w in (front, rear))
        outboard = np.exp(-(((abs(y) / front.y - 0.92) / 0.3) ** 2))
        upper = ((z - 2 * front.radius) / (0.4 * front.radius)).clip(0, 1)
        rise = self.haunch * over_wheel * outboard * upper * upper * (3 - 2 * upper)
        return np.stack(np.broadcast_arrays(x, y, z + rise), -1)

    def _arch_angle(self, x: Numbers) -> Numbers:
        middle, half_height, _ = self._section(x)
        sine = np.full(x.shape, -1.0)
        for wheel in self.look.wheels[::2]:
            room = (_ARCH_GAP * wheel.radius) ** 2 - (x - wheel.x) ** 2
            arch = (wheel.z + np.sqrt(abs(room)) - middle) / half_height
            sine = np.where(room > 0, arch.clip(-1, 0.95), sine)
        return np.arctan2(sine, _other_axis(sine))

    def _cockpit_angle(self, x: Numbers) -> Numbers:
        if not self.cockpit:
            return np.full(x.shape, math.pi / 2)
        back, front, half_width = self.cockpit
        along = ((2 * x - back - front) / (front - back)).clip(-1, 1)
        cosine = (half_width * _other_axis(along) / self._section(x)[2]).clip(0, 0.9)
        return np.arctan2(_other_axis(cosine), cosine)

    def _cockpit_stations(self) -> Numbers:
        back, front, *_ = self.cockpit or (self.look.wheels[2].x, self.look.wheels[0].x)
        along = signed_power(-np.cos(np.linspace(0, math.pi, 17)), 2 / _SQUARENESS)
        return (back + front + (front - back) * along) / 2

    def _stations(self) -> Numbers:
        """Return the sections' x, close together where the shape turns quickly."""
        tail, nose = self.look.ends
        quarter, half = np.linspace(0, math.pi / 2, 9), np.linspace(0, math.pi, 13)
        stations = [np.linspace(tail, nose, 14), self._cockpit_stations()]
        for end, tip, inward in ((self.tail, tail, 1), (self.nose, nose, -1)):
            depth = 1 - signed_power(np.cos(quarter), 2 / end.squareness)
            stations += [tip + inward * depth * over for over in end[:2]]
        for wheel in self.look.wheels[::2]:
            rim = np.append(0.9999 * np.cos(half), (-1.0001, 1.0001))
            stations.append(wheel.x + _ARCH_GAP * wheel.radius * rim)
        return np.unique(np.concatenate(stations).clip(tail, nose))


def _closing(depth: Numbers, squareness: float) -> Numbers:
    return np.maximum(1 - (1 - depth.clip(0, 1)) ** squareness, 1e-18) ** (1 / squareness)


def _other_axis(share: Numbers) -> Numbers:
    return (1 - abs(share) ** _SQUARENESS) ** (1 / _SQUARENESS)
