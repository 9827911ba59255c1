"""Triangle meshes, and the few solids that all shapes are made of."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from racer.common import Numbers
from racer.render.transforms import placement

Point = tuple[float, float, float]


class Finish(NamedTuple):
    colour: tuple[int, int, int]  # sRGB, 0 to 255
    gloss: float = 0.0  # 0 is matt, 1 is lacquer
    brake_light: float = 0.0  # 1 glows with the brake pedal


@dataclass(frozen=True)
class Mesh:
    vertices: Numbers  # rows of position (3), normal (3), colour (3), gloss, brake light
    triangles: NDArray[np.int32]

    def placed(
        self, position: Point, yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0
    ) -> "Mesh":
        return self.transformed(placement(position, yaw, pitch, roll))

    def transformed(self, matrix: Numbers) -> "Mesh":
        """`matrix` may turn, move and scale evenly."""
        vertices, turn = self.vertices.copy(), matrix[:3, :3].T
        vertices[:, :3] = vertices[:, :3] @ turn + matrix[:3, 3]
        vertices[:, 3:6] = vertices[:, 3:6] @ turn / np.linalg.norm(turn[0])
        return Mesh(vertices, self.triangles)

    def inside_out(self) -> "Mesh":
        vertices = self.vertices.copy()
        vertices[:, 3:6] *= -1
        return Mesh(vertices, self.triangles[:, ::-1])

    def scaled(self, factors: Point) -> "Mesh":
        vertices = self.vertices.copy()
        vertices[:, :3] *= factors
        vertices[:, 3:6] = unit(vertices[:, 3:6] / factors)
        mirrored = math.prod(factors) < 0
        return Mesh(vertices, self.triangles[:, ::-1] if mirrored else self.triangles)

    def raised(self, distance: float) -> "Mesh":
        """Return the mesh moved out along its normals, to lie over the surface it was cut from."""
        vertices = self.vertices.copy()
        vertices[:, :3] += distance * vertices[:, 3:6]
        return Mesh(vertices, self.triangles)

    def both_sides(self) -> "Mesh":
        """Return the mesh with its mirror image in y."""
        return join(self, self.scaled((1, -1, 1)))

    def faceted(self) -> "Mesh":
        """Return the mesh with flat faces."""
        corners = self.vertices[self.triangles]
        a, b, c = corners[:, :, :3].swapaxes(0, 1)
        corners[:, :, 3:6] = unit(np.cross(b - a, c - a))[:, None]
        order = np.arange(3 * len(corners), dtype=np.int32)
        return Mesh(corners.reshape(len(order), -1), order.reshape(-1, 3))


def unit(vectors: Numbers) -> Numbers:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-20)


def join(*meshes: Mesh) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
    triangles = [mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)]
    return Mesh(np.vstack([mesh.vertices for mesh in meshes]), np.vstack(triangles, dtype=np.int32))


def grid_triangles(numbers: NDArray[np.integer]) -> NDArray[np.int32]:
    """Return [row, column, 6] corners over a grid of vertex numbers, facing along row × column."""
    a, b, c, d = numbers[:-1, :-1], numbers[1:, :-1], numbers[1:, 1:], numbers[:-1, 1:]
    return np.stack([a, b, c, a, c, d], -1).astype(np.int32)


def sheet(points: Numbers, finish: Finish, normals: Numbers | None = None) -> Mesh:
    """Return a smooth surface through a grid of points. It faces along row × column."""
    if normals is None:
        normals = np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1))
        for end, inner in ((0, 1), (-1, -2)):  # a row that shrinks to a point has none of its own
            if np.ptp(points[end], axis=0).max() < 1e-9:
                normals[end] = normals[inner].mean(0)
    vertices = np.empty((*points.shape[:2], 11))
    vertices[..., :3], vertices[..., 3:6] = points, unit(normals)
    vertices[..., 6:] = *(part / 255 for part in finish.colour), finish.gloss, finish.brake_light
    numbers = np.arange(points.size // 3).reshape(points.shape[:2])
    return Mesh(vertices.reshape(-1, 11), grid_triangles(numbers).reshape(-1, 3))


def signed_power(values: Numbers, exponent: float) -> Numbers:
    return np.sign(values) * abs(values.round(12)) ** exponent


def lathe(profile: ArrayLike, finish: Finish, sides: int = 24) -> Mesh:
    """Turn (radius, z) points about z. Going from the top down makes the outside."""
    radius, z = np.asarray(profile, float).T[:, :, None]
    angle = np.linspace(0, math.tau, sides + 1)
    points = np.broadcast_arrays(radius * np.cos(angle), radius * np.sin(angle), z)
    outward, upward = -np.gradient(z, axis=0), np.gradient(radius, axis=0)
    normals = np.broadcast_arrays(outward * np.cos(angle), outward * np.sin(angle), upward)
    return sheet(np.stack(points, -1), finish, np.stack(normals, -1))


def pebble(size: Point, finish: Finish, squareness: float = 2.0, rings: int = 6) -> Mesh:
    """Return an ellipsoid, which a greater `squareness` turns into a rounded box."""
    down, around = np.meshgrid(
        np.linspace(0, math.pi, rings + 1), np.linspace(0, math.tau, 2 * rings + 1), indexing="ij"
    )
    ball = np.stack(
        [np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)], -1
    )
    points, normals = signed_power(ball, 2 / squareness), signed_power(ball, 2 - 2 / squareness)
    return sheet(points * size / 2, finish, normals / size)


def box(size: Point, finish: Finish) -> Mesh:
    corner = math.sqrt(0.5)
    prism = lathe([(0, 0.5), (corner, 0.5), (corner, -0.5), (0, -0.5)], finish, sides=4)
    return prism.placed((0, 0, 0), yaw=math.pi / 4).scaled(size).faceted()


def tube(path: ArrayLike, radius: float, finish: Finish, across: Point = (1, 0, 0)) -> Mesh:
    """Return a pipe along points. It must nowhere run along `across`."""
    centres = np.asarray(path, float)
    along = unit(np.gradient(centres, axis=0))
    first = unit(np.cross(along, across))
    angle = np.linspace(0, math.tau, 9)[None, :, None]
    normals = first[:, None] * np.cos(angle) + np.cross(first, along)[:, None] * np.sin(angle)
    return sheet(centres[:, None] + radius * normals, finish, normals)
