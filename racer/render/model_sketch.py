"""A multibody model without OpenGL: flat triangles, from the back to the front, over a grid."""

import math

import numpy as np
import pygame
from pygame import gfxdraw

from racer.common import Numbers
from racer.render.cameras import Viewpoint
from racer.render.model_stage import Stage
from racer.render.shapes.mesh import unit
from racer.render.transforms import looking_along

_PAPER, _RULE = (206, 215, 226), (160, 171, 186)
_LIGHT = unit(np.array([-0.3, 0.5, 0.8]))  # toward it, in the camera's axes
_NEAR = 0.05  # m
_MOST_TRIANGLES = 12_000  # in a frame; the smallest on screen are left out
_FAR_OFF = 10_000  # pixels
_SQUARES = 10  # of the grid, to each side


def sketch(
    surface: pygame.Surface,
    stage: Stage,
    placings: Numbers,
    links: bool,
    view: Viewpoint,
    centre: Numbers,
) -> None:
    """The grid lies on the ground, around `centre`."""
    (width, height), turn = surface.size, looking_along(view.direction)[:3, :3]
    zoom = height / 2 / math.tan(view.field_of_view / 2)

    def on_screen(seen: Numbers) -> Numbers:
        flat = seen[..., :2] * (zoom, -zoom) / np.maximum(-seen[..., 2:], _NEAR)
        return (flat + np.array([(1 + view.shift) * width, height]) / 2).clip(-_FAR_OFF, _FAR_OFF)

    surface.fill(_PAPER)
    steps = np.arange(-_SQUARES, _SQUARES + 1) / 2
    x, y = np.meshgrid(round(centre[0]) + steps, round(centre[1]) + steps)
    grid = (np.stack([x, y, stage.road.survey(x, y)["height"]], -1) - view.eye) @ turn.T
    for line in (*grid, *grid.swapaxes(0, 1)):
        if len(ahead := line[line[:, 2] < -_NEAR]) > 1:
            pygame.draw.aalines(surface, _RULE, False, on_screen(ahead).tolist())

    triangles, colours = [], []
    for (mesh, _, opacity, is_link, *_), placing in zip(stage.parts, placings, strict=True):
        if links or not is_link:
            points = mesh.vertices[:, :3] @ placing[:3, :3].T + placing[:3, 3]
            triangles.append(((points - view.eye) @ turn.T)[mesh.triangles])
            colours.append(np.insert(mesh.vertices[mesh.triangles[:, 0], 6:9], 3, opacity, 1))
    seen, paints = np.concatenate(triangles), 255 * np.concatenate(colours)
    normals = np.cross(seen[:, 1] - seen[:, 0], seen[:, 2] - seen[:, 0])
    paints[:, :3] *= 0.55 + 0.45 * abs(unit(normals) @ _LIGHT)[:, None]
    facing = -(normals * unit(seen[:, 0])).sum(1)  # twice the area that shows
    shown = np.flatnonzero((facing > 0) & (seen[:, :, 2] < -_NEAR).all(1))
    shown = shown[np.argsort(-facing[shown])[:_MOST_TRIANGLES]]
    shown = shown[np.argsort(seen[shown, :, 2].sum(1))]
    corners = on_screen(seen[shown]).round().astype(int).tolist()
    for points, paint in zip(corners, paints[shown].astype(int).tolist(), strict=True):
        gfxdraw.filled_polygon(surface, points, paint)
