"""4 × 4 matrices that act on columns."""

import math

import numpy as np

from racer.common import Numbers
from racer.physics.channels import WHEELS
from racer.render.scene import ShownCar

UP, _ZERO = np.array([0.0, 0.0, 1.0]), np.zeros(3)


def placement(
    position: tuple[float, float, float],
    yaw: float = 0.0,
    pitch: float = 0.0,
    roll: float = 0.0,
    scale: float = 1.0,
) -> Numbers:
    """Return the matrix of a frame that is turned by yaw, then pitch, then roll."""
    return np.array(_entries(*position, yaw, pitch, roll, scale)).reshape(4, 4)


def _entries(
    x: float, y: float, z: float, yaw: float, pitch: float, roll: float, scale: float = 1.0
) -> list[float]:
    """Return them row by row. In a frame, plain floats are quicker than many small arrays."""
    cy, sy = scale * math.cos(yaw), scale * math.sin(yaw)
    cp, sp, cr, sr = math.cos(pitch), math.sin(pitch), math.cos(roll), math.sin(roll)
    return [
        cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr, x,
        sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr, y,
        -scale * sp, scale * cp * sr, scale * cp * cr, z,
        0.0, 0.0, 0.0, 1.0,
    ]  # fmt: skip


def looking_along(direction: Numbers, up: Numbers = UP) -> Numbers:
    """Return the view matrix of a camera at the origin, which looks down its own -z."""
    x, y, z = direction.tolist()
    length = math.hypot(x, y, z)
    x, y, z = x / length, y / length, z / length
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


def body_placement(car: ShownCar, origin: Numbers = _ZERO) -> Numbers:
    """Return the matrix from a body's mesh, which stands on z = 0, to the world less `origin`."""
    now, (x, y, z), drop = car.channels, origin.tolist(), car.look.body.cg_height
    m = _entries(now["x"] - x, now["y"] - y, now["z"] - z, now["yaw"], now["pitch"], now["roll"])
    m[3], m[7], m[11] = m[3] - drop * m[2], m[7] - drop * m[6], m[11] - drop * m[10]
    return np.array(m).reshape(4, 4)


def wheel_placements(car: ShownCar) -> Numbers:
    """Return the matrices from each wheel's mesh, whose outer face is toward +y, to the body's."""
    now, carriers, spins = car.channels, [], []
    for name, (x, y, z, _, _) in zip(WHEELS, car.look.wheels, strict=True):
        steer, lean = now[f"wheel_angle_{name}"], now[f"wheel_lean_{name}"]
        carriers += _entries(x, y, z + now[f"travel_{name}"], steer, 0.0, lean)
        spins += _entries(0.0, 0.0, 0.0, 0.0, now[f"spin_angle_{name}"], 0.0 if y > 0 else math.pi)
    carrier, spin = np.array(carriers + spins).reshape(2, -1, 4, 4)
    return carrier @ spin
