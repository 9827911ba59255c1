"""Small pictures of cars and tracks, for their lists. They need no OpenGL."""

import functools

import numpy as np
import pygame

from racer.render.overlays import style
from racer.render.overlays.minimap import draw_sketch
from racer.render.overlays.panel import Pen
from racer.render.plan.overhead import painted
from racer.render.plan.sketch import Sketch
from racer.render.scene import CarLook
from racer.render.shapes.bodies import car_meshes
from racer.render.shapes.mesh import join, unit

_ASPECT = 2.1
_TOWARD_EYE = unit(np.array([0.55, 1.0, 0.32]))


@functools.lru_cache(maxsize=32)
def car_picture(look: CarLook, height: int) -> pygame.Surface:
    """Return the car from ahead, to its left and a little above."""
    meshes = car_meshes(look)
    wheels = (
        meshes["front_wheel" if n < 2 else "rear_wheel"].scaled((1, (-1) ** n, 1)).placed(place[:3])
        for n, place in enumerate(look.wheels)
    )
    mesh = join(meshes["body"], meshes["glass"], *wheels)
    corners = mesh.vertices[mesh.triangles]
    right = unit(np.cross((0, 0, 1), _TOWARD_EYE))
    places = corners[..., :3] @ np.array([right, np.cross(right, _TOWARD_EYE)]).T
    places -= places.min(axis=(0, 1))
    places = 1 + places * ((np.array([_ASPECT, 1]) * height - 2) / places.max(axis=(0, 1))).min()
    size = np.ceil(places.max(axis=(0, 1)) + 1).astype(int)
    return painted(corners, places, size, tuple(_TOWARD_EYE))


def track_picture(sketch: Sketch | None, height: int) -> pygame.Surface:
    pen = Pen(pygame.Surface((round(_ASPECT * height), height), pygame.SRCALPHA), height / 100)
    pen.fill(style.WELL, 0, 0, pen.width, pen.height, corner=10)
    if sketch:
        draw_sketch(pen, sketch)
    return pen.surface
