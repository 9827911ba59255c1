"""4 × 4 matrices that act on columns."""

import math

import numpy as np
from numpy.typing import NDArray

from racer.physics.channels import WHEELS
from racer.render.scene import ShownCar

Numbers = NDArray[np.float64]
UP = np.array([0.0, 0.0, 1.0])


def placement(
    position: tuple[float, float, float],
    yaw: float = 0.0,
    pitch: float = 0.0,
    roll: float = 0.0,
    scale: float = 1.0,
) -> Numbers:
    """Return the matrix of a frame that is turned by yaw, then pitch, then roll."""
    cy, sy = scale * math.cos(yaw), scale * math.sin(yaw)
    cp, sp, cr, sr = math.cos(pitch), math.sin(pitch), math.cos(roll), math.sin(roll)
    return np.array([
        cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr, position[0],
        sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr, position[1],
        -scale * sp, scale * cp * sr, scale * cp * cr, position[2],
        0.0, 0.0, 0.0, 1.0,
    ]).reshape(4, 4)  # fmt: skip


def looking_along(direction: Numbers, up: Numbers = UP) -> Numbers:
    """Return the view matrix of a camera at the origin, which looks down its own -z."""
    x, y, z = (direction / math.hypot(*direction.tolist())).tolist()
    u, v, w = up.tolist()
    right = y * w - z * v, z * u - x * w, x * v - y * u
    length = math.hypot(*right)
    a, b, c = (part / length for part in right) if length else (0.0, -1.0, 0.0)
    return np.array([
        a, b, c, 0.0,
        b * z - c * y, c * x - a * z, a * y - b * x, 0.0,
        -x, -y, -z, 0.0,
        0.0, 0.0, 0.0, 1.0,
    ]).reshape(4, 4)  # fmt: skip


def perspective(field_of_view: float, aspect: float, near: float, far: float) -> Numbers:
    """`field_of_view` [rad] is from the bottom of the picture to its top."""
    zoom = 1 / math.tan(field_of_view / 2)
    return np.array([
        [zoom / aspect, 0.0, 0.0, 0.0],
        [0.0, zoom, 0.0, 0.0],
        [0.0, 0.0, (far + near) / (near - far), 2 * far * near / (near - far)],
        [0.0, 0.0, -1.0, 0.0],
    ])  # fmt: skip


def body_placement(car: ShownCar) -> Numbers:
    """Return the matrix from a body's mesh, which stands on z = 0, to the world."""
    now = car.channels
    matrix = placement((now["x"], now["y"], now["z"]), now["yaw"], now["pitch"], now["roll"])
    matrix[:, 3] -= car.look.body.cg_height * matrix[:, 2]
    return matrix


def wheel_placements(car: ShownCar) -> list[Numbers]:
    """Return the matrices from each wheel's mesh, whose outer face is toward +y, to the body's."""
    now, matrices = car.channels, []
    for name, wheel in zip(WHEELS, car.look.wheels, strict=True):
        hub = wheel.x, wheel.y, wheel.z + now[f"travel_{name}"]
        carrier = placement(hub, yaw=now[f"wheel_angle_{name}"], roll=now[f"wheel_lean_{name}"])
        flip = 0.0 if wheel.y > 0 else math.pi
        matrices.append(carrier @ placement((0, 0, 0), pitch=now[f"spin_angle_{name}"], roll=flip))
    return matrices
