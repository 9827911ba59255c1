"""3-vectors as tuples, which cost nothing to make in compiled code."""

import math

from racer.physics.compile import Array, leaf

Vector = tuple[float, float, float]
Rotation = tuple[Vector, Vector, Vector]  # the body's x, y and z axes, in the world


@leaf
def load(array: Array) -> Vector:
    return array[0], array[1], array[2]


@leaf
def store(array: Array, v: Vector) -> None:
    array[0], array[1], array[2] = v


@leaf
def of_wheel(array: Array, i: int) -> Vector:
    """Read wheel i's vector from a field of shape (3, 4)."""
    return array[0, i], array[1, i], array[2, i]


@leaf
def set_wheel(array: Array, i: int, v: Vector) -> None:
    array[0, i], array[1, i], array[2, i] = v


@leaf
def total(array: Array) -> float:
    """Sum over the wheels, axle by axle, so that left and right round alike."""
    return (array[0] + array[1]) + (array[2] + array[3])


@leaf
def total_vector(array: Array) -> Vector:
    return add(
        add(of_wheel(array, 0), of_wheel(array, 1)), add(of_wheel(array, 2), of_wheel(array, 3))
    )


@leaf
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@leaf
def subtract(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@leaf
def scale(a: Vector, k: float) -> Vector:
    return a[0] * k, a[1] * k, a[2] * k


@leaf
def add_scaled(a: Vector, b: Vector, k: float) -> Vector:
    return a[0] + b[0] * k, a[1] + b[1] * k, a[2] + b[2] * k


@leaf
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@leaf
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@leaf
def length(a: Vector) -> float:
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
