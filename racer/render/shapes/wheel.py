"""A tire on a five-spoke rim."""

import math

from racer.render.shapes.finishes import ALLOY, RUBBER, STEEL, TRIM
from racer.render.shapes.mesh import Mesh, box, join, lathe

_RIM = 0.7  # of the tire's radius
_SPOKES = 5


def wheel_mesh(radius: float, width: float) -> Mesh:
    """Return a wheel about the y axis, with its outer face toward +y."""
    # Made about z, one unit in radius and in width.
    wall = [(_RIM, 0.46), (0.8, 0.52), (0.93, 0.5), (0.985, 0.42), (1.0, 0.3)]
    spoke = box((0.62, 0.13, 0.1), ALLOY).placed((0.38, 0, 0.41))
    parts = [
        lathe([*wall, *((r, -z) for r, z in reversed(wall))], RUBBER, 28),
        lathe([(_RIM - 0.07, 0.36), (_RIM - 0.04, 0.49), (_RIM + 0.02, 0.49)], ALLOY, 28),
        lathe([(0, 0.1), (_RIM - 0.08, 0.1), (_RIM - 0.07, 0.36)], TRIM, 14),
        lathe([(_RIM + 0.03, -0.45), (0, -0.45)], TRIM, 14),
        lathe([(0, 0.22), (0.48, 0.22)], STEEL, 14),  # the brake disc
        lathe([(0, 0.5), (0.13, 0.49), (0.19, 0.36)], ALLOY, 10),
        *(spoke.placed((0, 0, 0), yaw=math.tau * n / _SPOKES) for n in range(_SPOKES)),
    ]
    return join(*parts).scaled((radius, radius, width)).placed((0, 0, 0), roll=-math.pi / 2)
