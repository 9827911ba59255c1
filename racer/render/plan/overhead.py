"""A car's body as a flat picture from above, painted from its mesh without OpenGL."""

import functools
import math
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from racer.common import Numbers
from racer.render.scene import CarLook
from racer.render.shapes.bodies import car_meshes
from racer.render.shapes.mesh import Point, join

PIXELS_A_METRE = 28
_OVERSAMPLING = 2


@functools.lru_cache(maxsize=32)
def seen_from_above(look: CarLook) -> pygame.Surface:
    """Return the body with its nose up, and its centre of mass in the middle."""
    meshes = car_meshes(look)
    tinted = meshes["glass"].vertices
    tinted[:, 6:9] *= 0.55  # for what would show through it
    mesh = join(meshes["body"], meshes["glass"])
    corners = mesh.vertices[mesh.triangles]
    corners = corners[corners[:, :, 5].max(1) > 0]
    size = np.array(
        [2 * math.ceil(PIXELS_A_METRE * abs(corners[..., n]).max()) + 4 for n in (1, 0)]
    )
    return painted(corners, size / 2 - PIXELS_A_METRE * corners[..., 1::-1], size, (0, 0, 1))


def painted(corners: Numbers, places: Numbers, size: Any, toward: Point) -> pygame.Surface:
    """Paint triangles at their places [pixels]. The eye and the light lie `toward` a direction."""
    outlines, depths, facing = (
        _OVERSAMPLING * places,
        corners[..., :3] @ toward,
        corners[..., 3:6] @ toward,
    )
    triangle, pixel, weights = _fragments(outlines)

    height, upward = (np.einsum("ij,ij->i", weights, each[triangle]) for each in (depths, facing))
    place = np.ravel_multi_index(tuple(pixel.T), _OVERSAMPLING * size)
    highest = np.full((_OVERSAMPLING * size).prod(), -np.inf)
    np.maximum.at(highest, place, height)
    seen = height == highest[place]
    picture = pygame.Surface((_OVERSAMPLING * size).tolist(), pygame.SRCALPHA)
    x, y = pixel[seen].T
    light = 0.55 + 0.45 * abs(upward[seen, None])
    pygame.surfarray.pixels3d(picture)[x, y] = 255 * light * corners[triangle[seen], 0, 6:9]
    pygame.surfarray.pixels_alpha(picture)[x, y] = 255
    return pygame.transform.smoothscale(picture, size.tolist())


def _fragments(outlines: Numbers) -> tuple[NDArray[np.intp], NDArray[np.intp], Numbers]:
    """For each pixel in each triangle: that triangle, the pixel, and the corners' weights there."""
    first = np.ceil(outlines.min(1) - 0.5).astype(np.intp)
    wide, tall = (np.floor(outlines.max(1) + 0.5).astype(np.intp) - first).T
    counts = wide * tall
    triangle = np.repeat(np.arange(len(outlines)), counts)
    within = np.arange(len(triangle)) - (np.cumsum(counts) - counts)[triangle]
    pixel = first[triangle] + np.column_stack(np.divmod(within, tall[triangle]))
    x, y = np.moveaxis(outlines[triangle] - (pixel[:, None] + 0.5), -1, 0)
    after, last = [1, 2, 0], [2, 0, 1]
    areas = x[:, after] * y[:, last] - x[:, last] * y[:, after]  # opposite each corner
    whole = areas.sum(1, keepdims=True)
    inside = (areas * whole >= 0).all(1) & (abs(whole[:, 0]) > 1e-9)
    return triangle[inside], pixel[inside], areas[inside] / whole[inside]
