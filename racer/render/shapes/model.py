"""What a multibody model looks like: its shapes, and rods and coils between its joints."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError, warn
from racer.config.multibody import Model, elements, forces
from racer.config.multibody.fields import GROUND, ORIGIN, UNTURNED, Quaternion, Triple
from racer.config.multibody.placing import axes_of
from racer.formats.multibody.meshes import MOST_TRIANGLES, read_mesh
from racer.render.shapes import finishes
from racer.render.shapes.mesh import Finish, Mesh, box, join, lathe, pebble, tube

_COLOURS = ("#3c8fd0", "#e8842c", "#2fae84", "#d07fae", "#e6c440", "#7fc6ee", "#9a86e0")
_OF_GROUND, _OF_TIRES, _OF_COILS = "#a4aab4", "#34363a", "#d8402c"
_ROD = 0.009  # radius, over the model's size
_FAINT, _OF_INERTIA = 0.25, 0.55  # opacities; a box of inertia would hide the joints within it
_TURNS = 8  # of a coil
_MOST_MESHED = 4  # joints of one body that are each joined to each other; more go to its centre


class Part(NamedTuple):
    mesh: Mesh  # in its body's axes
    body: int  # by its place in the model; the ground comes last
    opacity: float = 1.0
    is_link: bool = False  # one that we add, to show what holds a body
    # A coil's mesh runs from z = 0 to 1. These are its ends: a body, and a point in its axes.
    ends: tuple[tuple[int, Numbers], ...] = ()
    casts_shadow: bool = True


def rigid(position: Triple | Numbers, axes: Numbers) -> Numbers:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = axes, position
    return matrix


def along(start: Numbers, end: Numbers) -> Numbers:
    """Return the matrix that lays the z axis, from 0 to 1, between two points."""
    line = end - start
    z = line / length if (length := np.linalg.norm(line)) else np.array([0.0, 0.0, 1.0])
    x = np.cross((1, 0, 0) if abs(z[0]) < 0.9 else (0, 1, 0), z)
    x /= np.linalg.norm(x)
    return rigid(start, np.column_stack([x, np.cross(z, x), z * max(float(length), 1e-9)]))


def _finish(colour: str) -> Finish:
    red, green, blue = bytes.fromhex(colour[1:])
    return Finish((red, green, blue), 0.4)


def _cylinder(radius: float, length: float, finish: Finish, sides: int = 32) -> Mesh:
    rims = [(0, length / 2), (radius, length / 2), (radius, -length / 2), (0, -length / 2)]
    return join(*(lathe(pair, finish, sides) for pair in itertools.pairwise(rims)))


def _from_file(shape: elements.MeshShape, finish: Finish, room: int) -> Mesh:
    corners = (read_mesh(Path(shape.file), room) * shape.scale).reshape(-1, 3)
    look = np.tile([0, 0, 1, *np.divide(finish.colour, 255), finish.gloss, 0], (len(corners), 1))
    order = np.arange(len(corners), dtype=np.int32).reshape(-1, 3)
    return Mesh(np.hstack([corners, look]), order).faceted()


def _solid(shape: elements.Shape, finish: Finish, room: int) -> Mesh:
    match shape:
        case elements.Box():
            return box(shape.size, finish)
        case elements.Cylinder():
            return _cylinder(shape.radius, shape.length, finish)
        case elements.Sphere():
            return _ball(shape.radius, finish)
    assert isinstance(shape, elements.MeshShape)
    return _from_file(shape, finish, room)


def _ball(radius: float, finish: Finish, rings: int = 12) -> Mesh:
    return pebble((2 * radius, 2 * radius, 2 * radius), finish, rings=rings)


class _Modeller:
    def __init__(self, model: Model) -> None:
        self._model, self._room = model, MOST_TRIANGLES
        self._numbers = {name: n for n, name in enumerate([*model.bodies, GROUND])}
        self._poses: dict[str, tuple[Triple, Quaternion]] = {GROUND: (ORIGIN, UNTURNED)}
        self._poses |= {name: (b.position, b.orientation) for name, b in model.bodies.items()}
        self._to_local = {
            name: np.linalg.inv(rigid(position, axes_of(turn)))
            for name, (position, turn) in self._poses.items()
        }

    def _colour(self, body: str) -> Finish:
        return _finish(
            _OF_GROUND if body == GROUND else _COLOURS[self._numbers[body] % len(_COLOURS)]
        )

    def _local(self, body: str, point: Triple | None) -> Numbers:
        return (self._to_local[body] @ (*self._model.point(body, point), 1))[:3]

    def solids(self, body: str) -> list[Part]:
        parts = []
        for n, shape in enumerate(self._model.shapes[body]):
            position, turn = (ORIGIN, UNTURNED) if shape.frame == "body" else self._poses[body]
            place = rigid(shape.position or position, axes_of(shape.orientation or turn))
            place = place if shape.frame == "body" else self._to_local[body] @ place
            try:
                finish = _finish(shape.color) if shape.color else self._colour(body)
                mesh = _solid(shape, finish, self._room)
            except InputError as error:
                key = (GROUND,) if body == GROUND else ("bodies", body)
                warn(
                    str(self._model.document.error((*key, "shapes", n), f"{error}. It is left out"))
                )
                continue
            self._room -= len(mesh.triangles) * isinstance(shape, elements.MeshShape)
            parts.append(Part(mesh.transformed(place), self._numbers[body], shape.opacity))
        return parts or ([] if body == GROUND else [self._stand_in(body)])

    def _stand_in(self, body: str) -> Part:
        number = self._numbers[body]
        for name, force in self._model.forces.items():
            if isinstance(force, forces.TireForce) and force.body1 == body:
                radius = self._model.tire_radius(name, force)
                tire = _cylinder(radius, 0.4 * radius, _finish(_OF_TIRES))
                # For spin.
                spoke = box((1.5 * radius, 0.16 * radius, 0.42 * radius), finishes.ALLOY)
                return Part(join(tire, spoke).placed(ORIGIN, roll=math.pi / 2), number)
        return Part(box(self._model.bodies[body].box, self._colour(body)), number, _OF_INERTIA)

    def anchors(self) -> dict[str, list[Numbers]]:
        """Return the points at which each body is joined to others, in its own axes."""
        model = self._model
        found: dict[str, list[Numbers]] = {name: [] for name in self._numbers}
        for element in (*model.joints.values(), *model.forces.values()):
            ends = element.body1, element.body2
            if isinstance(element, elements.Joint | forces.Bushing):
                points = [model.point(element.body1, element.location)] * 2
            elif isinstance(element, forces.SpringDamper):
                points = [
                    model.point(ends[0], element.point1),
                    model.point(ends[1], element.point2),
                ]
            else:
                continue
            for body, point in zip(ends, points, strict=True):
                found[body].append(self._local(body, point))
        return {
            name: list(np.unique(np.round(p, 9), axis=0)) if p else [] for name, p in found.items()
        }

    def skeleton(self, body: str, points: list[Numbers], radius: float) -> Iterator[Part]:
        if body == GROUND:
            meshes = [box((4 * radius,) * 3, self._colour(body)).placed(tuple(p)) for p in points]
        else:
            meshes = [_ball(1.5 * radius, finishes.ALLOY, 4).placed(tuple(p)) for p in points]
            is_star = not 2 <= len(points) <= _MOST_MESHED
            pairs = (
                [(np.zeros(3), p) for p in points] if is_star else itertools.combinations(points, 2)
            )
            rod = lathe([(radius, 1), (radius, 0)], self._colour(body), 8)
            meshes += [rod.transformed(along(a, b)) for a, b in pairs]
        if meshes:
            yield Part(join(*meshes), self._numbers[body], is_link=True)

    def of_forces(self, size: float) -> Iterator[Part]:
        for f in self._model.forces.values():
            if not isinstance(f, forces.SpringDamper | forces.Contact):
                continue
            given = (f.body1, f.point1), (f.body2, f.point2)
            one, two = ((self._numbers[body], self._local(body, point)) for body, point in given)
            if isinstance(f, forces.SpringDamper):
                length = math.dist(*(self._model.point(*end) for end in given))
                yield Part(_coil(length or size, _ROD * size), one[0], 1.0, True, (one, two))
                continue
            yield Part(
                _ball(f.radius + 2e-3 * size, finishes.WHITE).placed(tuple(one[1])),
                one[0],
                _FAINT,
                True,
            )
            if f.geometry == "sphere_sphere":
                other = _ball((f.radius2 or 0) + 2e-3 * size, finishes.WHITE).placed(tuple(two[1]))
            elif floor_of(self._model, f) is None:
                normal = self._to_local[f.body2][:3, :3] @ f.normal
                plate = box((size, size, 0.002 * size), finishes.WHITE)
                other = plate.transformed(along(two[1], two[1] + normal))
            else:
                continue
            yield Part(other, two[0], _FAINT, True)


def _coil(length: float, rod: float) -> Mesh:
    """Return a spring and its damper, squeezed to unit length."""
    share = np.linspace(0, 1, 12 * _TURNS + 1)
    angle, radius = math.tau * _TURNS * share, min(3.2 * rod, length / 5)
    path = np.column_stack(
        [radius * np.cos(angle), radius * np.sin(angle), length * (0.08 + 0.84 * share)]
    )
    wire = tube(path, min(0.5 * rod, length / 40), _finish(_OF_COILS), across=(0, 0, 1))
    shaft = lathe([(0.35 * radius, length), (0.35 * radius, 0)], finishes.ALLOY, 8)
    return join(wire, shaft).scaled((1, 1, 1 / length))


def floor_of(model: Model, force: object) -> float | None:
    """Return the height of a contact's plane, if that is level and on the ground."""
    if not isinstance(force, forces.Contact) or force.geometry != "sphere_plane":
        return None
    is_floor = force.body2 == GROUND and force.normal[2] > 0.9999
    return model.point(GROUND, force.point2)[2] if is_floor else None


def parts_of(model: Model) -> list[Part]:
    """Return the parts, with those that can be seen through last."""
    modeller = _Modeller(model)
    parts = [part for body in (*model.bodies, GROUND) for part in modeller.solids(body)]
    anchors = modeller.anchors()
    # Rods and coils suit the moving bodies, however far the ground reaches.
    reaches = [
        np.ptp(p.mesh.vertices[:, :3], axis=0).max() for p in parts if p.body < len(model.bodies)
    ]
    spread = np.ptp([body.position for body in model.bodies.values()], axis=0).max()
    size = max(max(reaches) + min(spread, 2 * max(reaches)) / 2, 1e-9)
    for body, points in anchors.items():
        parts += modeller.skeleton(body, points, _ROD * size)
    shaded = (
        part._replace(casts_shadow=part.opacity > _FAINT and part.body < len(model.bodies))
        for part in (*parts, *modeller.of_forces(size))
    )
    return sorted(shaded, key=lambda part: part.opacity < 1)
