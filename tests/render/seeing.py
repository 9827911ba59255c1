"""Making scenes, and finding things in their pictures."""

import numpy as np
import pygame

from racer.render.scene import NO_EFFECTS, CarLook, Scene, ShownCar

SIZE = 480, 270


def seen_from(canvas, scene, viewpoint, effects=NO_EFFECTS):
    canvas.draw_scene(scene, viewpoint, effects)
    assert canvas.context.error == "GL_NO_ERROR"
    return pygame.surfarray.array3d(canvas.image()).astype(int)


def shown(sim, **channels):
    return ShownCar(CarLook.of(sim.setup), sim.channels() | channels)


def scene_of(sim, *others):
    return Scene(sim.road, [shown(sim), *others])


def mostly(pixels, primary):
    """Return the x and y of the pixels in which one primary colour is far the strongest."""
    return np.nonzero(pixels[..., primary] > 1.8 * np.delete(pixels, primary, -1).max(-1) + 20)


def differing(one, other):
    """Return the x and y of the pixels that clearly differ."""
    return np.nonzero(abs(one - other).max(-1) > 12)
