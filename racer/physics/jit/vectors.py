"""3-vectors as tuples, which cost nothing to make in compiled code. A part may be lanes."""

import math

from racer.physics.jit.kernels import Array, leaf
from racer.physics.jit.lanes import Lanes

Vector = tuple[Lanes, Lanes, Lanes]
Rotation = tuple[Vector, Vector, Vector]  # the body's x, y and z axes, in the world


@leaf
def load(array: Array) -> Vector:
    return array[0], array[1], array[2]


@leaf
def store(array: Array, v: Vector) -> None:
    array[0], array[1], array[2] = v


@leaf
def total(x: Lanes) -> float:
    """Sum over the wheels, axle by axle, so that left and right round alike."""
    return (x[0] + x[1]) + (x[2] + x[3])


@leaf
def total_vector(v: Vector) -> Vector:
    return total(v[0]), total(v[1]), total(v[2])


@leaf
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@leaf
def subtract(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@leaf
def scale(a: Vector, k: Lanes) -> Vector:
    return a[0] * k, a[1] * k, a[2] * k


@leaf
def add_scaled(a: Vector, b: Vector, k: Lanes) -> Vector:
    return a[0] + b[0] * k, a[1] + b[1] * k, a[2] + b[2] * k


@leaf
def dot(a: Vector, b: Vector) -> Lanes:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@leaf
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@leaf
def length(a: Vector) -> Lanes:
    return math.sqrt(dot(a, a))


@leaf
def rotation_of(attitude: Array) -> Rotation:
    """Return the body's axes for a unit quaternion (w, x, y, z)."""
    w, x, y, z = attitude[0], attitude[1], attitude[2], attitude[3]
    return (
        (1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)),
        (2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x)),
        (2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (x * x + y * y)),
    )


@leaf
def to_world(axes: Rotation, v: Vector) -> Vector:
    return add_scaled(add_scaled(scale(axes[0], v[0]), axes[1], v[1]), axes[2], v[2])


@leaf
def to_body(axes: Rotation, v: Vector) -> Vector:
    return dot(axes[0], v), dot(axes[1], v), dot(axes[2], v)
