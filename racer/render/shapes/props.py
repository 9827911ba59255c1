"""What stands beside a circuit. Each is made at the origin, and reaches a little underground."""

import numpy as np

from racer.physics.vehicle.collision.cones import CONE_HEIGHT
from racer.render.shapes import finishes
from racer.render.shapes.mesh import Finish, Mesh, box, join, lathe, pebble

_BARK = Finish((88, 66, 48))
_NEEDLES = Finish((50, 96, 58))
_LEAVES = Finish((92, 134, 56))
CONE_PAINTS = {  # of the body and of its band
    "orange": ((255, 104, 16), (238, 238, 234)),
    "blue": ((24, 84, 230), (238, 238, 234)),
    "yellow": ((255, 226, 30), (24, 25, 28)),
}
CONE_BASE = 0.3  # m across


def _trunk(radius: float, height: float) -> Mesh:
    return lathe([(0.7 * radius, height), (1.2 * radius, -2)], _BARK, 4)


def _shaded_below(crown: Mesh) -> Mesh:
    """Darken foliage toward the ground, where less of the sky reaches it."""
    z = crown.vertices[:, 2:3]
    crown.vertices[:, 6:9] *= 0.72 + 0.4 * (z - z.min()) / np.ptp(z)
    return crown


def conifer() -> Mesh:
    tiers = ((2.7, 1.4, 6.2), (2.1, 4.0, 8.6), (1.4, 6.6, 11.0))  # radius, base, tip [m]
    cones = (
        lathe([(0, tip), (radius, base)], _NEEDLES, 7).placed((0, 0, 0), yaw=base)
        for radius, base, tip in tiers
    )
    return join(_trunk(0.25, 2), _shaded_below(join(*cones).faceted()))


def broadleaf() -> Mesh:
    clumps = (((0, 0, 6.3), 5.4), ((1.7, 0.6, 4.4), 4.2), ((-1.4, -0.9, 4.6), 4.4))
    crown = join(*(
        pebble((size, size, 0.9 * size), _LEAVES, rings=4).placed(centre, size, 2 * size)
        for centre, size in clumps
    ))  # fmt: skip
    return join(_trunk(0.3, 4), _shaded_below(crown.faceted()))


def marker_post() -> Mesh:
    return join(
        box((0.1, 0.12, 1.2), finishes.WHITE._replace(gloss=0.0)).placed((0, 0, 0.3)),
        box((0.11, 0.13, 0.16), Finish((230, 110, 30))).placed((0, 0, 0.72)),
    )


def cone(kind: str) -> Mesh:
    paint, stripe = CONE_PAINTS[kind]

    def band(top: float, bottom: float, colour: tuple[int, int, int]) -> Mesh:
        rings = [(0.115 - 0.095 * share, CONE_HEIGHT * share) for share in (top, bottom)]
        return lathe(rings, Finish(colour), 10)

    return join(
        lathe([(0, CONE_HEIGHT), (0.02, CONE_HEIGHT)], Finish(paint), 10),
        band(1, 0.7, paint),
        band(0.7, 0.45, stripe),
        band(0.45, 0, paint),
        box((CONE_BASE, CONE_BASE, 0.05), Finish(paint)).placed((0, 0, 0.01)),
    )


def gantry(half_span: float) -> Mesh:
    """Return a chequered bridge over the start line, across y."""
    height, squares = 6.0, 2 * round(half_span / 0.5)
    side = 2 * half_span / squares
    tiles = [box((0.4, side, side), finish) for finish in (finishes.WHITE, finishes.TRIM)]
    banner = (
        tiles[(n + row) % 2].placed((0, (n + 0.5) * side - half_span, height + row * side))
        for n in range(squares)
        for row in range(2)
    )
    leg = box((0.55, 0.55, height + 3), finishes.ALLOY._replace(gloss=0.1))
    return join(leg.placed((0, half_span + 0.27, height / 2 - 0.65)).both_sides(), *banner)
