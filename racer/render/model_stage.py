"""Where a multibody model stands in the 3D view, and the camera that circles it."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from racer.common import Numbers
from racer.config.multibody import Model, forces
from racer.config.track import Track
from racer.render.cameras import Viewpoint
from racer.render.shapes.model import Part, along, floor_of, parts_of, rigid
from racer.roads.road import Road

Poses = tuple[Numbers, Numbers]  # each body's centre, and its rotation matrix
_SHOWN_SIZE = 4.0  # m; a model that is on no road is scaled to a car's, which the view suits
_CLEAR_GROUND = np.array([25.0, 25.0, 0.0])  # m; between the lines that are painted on it
_FIELD_OF_VIEW = math.radians(35)


def _corners(part: Part) -> Numbers:
    """Return those of the box around a part, as columns with a 1 under them."""
    ends = part.mesh.vertices[:, :3].min(0), part.mesh.vertices[:, :3].max(0)
    return np.array([(*corner, 1) for corner in itertools.product(*np.transpose(ends))]).T


class Stage:
    """`preview` are poses from the start on, by which the floor and the camera are placed."""

    def __init__(
        self, model: Model, preview: Sequence[Poses], before: "Stage | None" = None
    ) -> None:
        self.parts = parts_of(model)
        self.on_road = any(isinstance(f, forces.TireForce) for f in model.forces.values())
        track = Track(road=model.road) if self.on_road else Track()
        self.road: Road = before.road if before and before.road.track == track else Road(track)
        moving = [p.body < len(model.bodies) or p.is_link for p in self.parts]
        corners = np.array([_corners(part) for part in self.parts])[moving]
        reached = np.array([(self._placings(poses)[moving] @ corners)[:, :3] for poses in preview])
        lows, highs = reached.min((1, 3)), reached.max((1, 3))  # by time
        low, high, largest = lows.min(0), highs.max(0), np.linalg.norm(highs - lows, axis=1).max()
        # The camera takes in all that the model sweeps, unless it travels far.
        self._follows = self.on_road or np.linalg.norm(high - low) > 12 * largest
        size = max(float(largest if self._follows else np.linalg.norm(high - low)), 1e-9)
        self._centre, self._size = (low + high) / 2, size
        self._lead = (lows[0] + highs[0]) / 2 - preview[0][0].mean(0)

        self._to_world = np.eye(4)
        if not self.on_road:
            scale, foot = (
                _SHOWN_SIZE / size,
                np.append(self._centre[:2], self._floor(model, low[2])),
            )
            self._to_world = rigid(_CLEAR_GROUND - scale * foot, scale * np.eye(3))

    def _floor(self, model: Model, lowest: float) -> float:
        """Return the height of a contact's plane, or else one under all that is drawn."""
        floors = [z for force in model.forces.values() if (z := floor_of(model, force)) is not None]
        floor = lowest - 0.02 * self._size
        floor = min(floors, default=0.0 if 0 <= lowest < self._size / 2 else floor)
        fixed = (p for p in self.parts if p.body == len(model.bodies) and not p.is_link)
        return min([floor, *(p.mesh.vertices[:, 2].min() - 0.002 * self._size for p in fixed)])

    def _placings(self, poses: Poses) -> Numbers:
        bodies = np.tile(np.eye(4), (len(poses[0]) + 1, 1, 1))
        bodies[:-1, :3, 3], bodies[:-1, :3, :3] = poses
        placings = bodies[[part.body for part in self.parts]]
        for placing, part in zip(placings, self.parts, strict=True):
            if part.ends:
                placing[:] = along(*((bodies[n] @ (*point, 1))[:3] for n, point in part.ends))
        return placings

    def placings(self, poses: Poses) -> Numbers:
        """Return the matrix from each part's mesh to the world."""
        return self._to_world @ self._placings(poses)

    def ground(self, centre: Numbers) -> float:
        """Return its height under a point of the world."""
        return float(self.road.survey(centre[0], centre[1])["height"])

    def framed(self, poses: Poses) -> tuple[Numbers, float]:
        """Return the centre and the diameter, in the world, of the ball to keep in view."""
        centre = poses[0].mean(0) + self._lead if self._follows else self._centre
        return (self._to_world @ (*centre, 1))[:3], self._to_world[0, 0] * self._size


class Turntable:
    """A camera that the user drags round a model."""

    def __init__(self) -> None:
        self._bearing, self._elevation, self._sizes = -0.6, 0.35, 1.65

    def turn(self, round_by: float, up_by: float) -> None:
        """Move the eye anticlockwise, seen from above, and up [rad]."""
        self._bearing += round_by
        self._elevation = min(max(self._elevation + up_by, 0.0), 1.55)

    def zoom(self, factor: float) -> None:
        self._sizes = min(max(self._sizes / factor, 0.3), 30.0)

    def viewpoint(self, centre: Numbers, size: float, shift: float) -> Viewpoint:
        level, rise = math.cos(self._elevation), math.sin(self._elevation)
        away = np.array([level * math.cos(self._bearing), level * math.sin(self._bearing), rise])
        return Viewpoint(centre + self._sizes * size * away, -away, _FIELD_OF_VIEW, shift=shift)
