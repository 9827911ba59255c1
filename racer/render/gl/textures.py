"""Generated textures."""

import moderngl
import numpy as np
import pygame

from racer.common import Numbers
from racer.formats.cache import Arrays, disk_cached
from racer.render.gl.programs import SUN
from racer.render.scenery import CROWN_RADIUS, TREES, scenery
from racer.roads.road import Road

_NOISE_SIZE = 256
_SHADE_SIZE = 2048
_CROWN_HEIGHT = 4.5  # m, of its middle


def _noise() -> Arrays:
    white = np.fft.rfft2(np.random.default_rng(2).normal(size=(4, _NOISE_SIZE, _NOISE_SIZE)))
    frequency = np.hypot(np.fft.fftfreq(_NOISE_SIZE)[:, None], np.fft.rfftfreq(_NOISE_SIZE))
    frequency[0, 0] = np.inf
    slopes = np.array([0.3, 0.9, 1.4, 1.8])[:, None, None]
    noise = np.fft.irfft2(white / np.maximum(frequency, 3 / _NOISE_SIZE) ** slopes)
    levels = (128 + 42 * noise / noise.std((1, 2), keepdims=True)).clip(0, 255).astype("u1")
    return {"levels": np.moveaxis(levels, 0, -1)}


def noise_texture(context: moderngl.Context, anisotropy: float) -> moderngl.Texture:
    """Return tiling noise about 0.5: grit in red, then ever smoother in green, blue and alpha."""
    levels = disk_cached("render/gl", "noise", _noise)["levels"]
    texture = context.texture((_NOISE_SIZE, _NOISE_SIZE), 4, levels.tobytes())
    texture.build_mipmaps()
    if anisotropy > 1:
        texture.anisotropy = anisotropy
    else:
        texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
    return texture


def shade_texture(context: moderngl.Context, road: Road) -> tuple[moderngl.Texture, Numbers, float]:
    """Return a map of the trees' shadows, with its corner (x, y) and the length of its side [m]."""
    trees = np.vstack([scenery(road)[kind] for kind in TREES])
    centres = trees[:, :2] - trees[:, 3:4] * _CROWN_HEIGHT * SUN[:2] / SUN[2]
    line = np.column_stack([road.nodes["x"], road.nodes["y"]])
    corner = line.min(0) - 400
    side = float((line.max(0) + 400 - corner).max())
    scale = _SHADE_SIZE / side
    picture = pygame.Surface((_SHADE_SIZE, _SHADE_SIZE), depth=8)
    spots = ((centres - corner) * scale).tolist(), (CROWN_RADIUS * scale * trees[:, 3]).tolist()
    for centre, radius in zip(*spots, strict=True):
        pygame.draw.circle(picture, 150, centre, radius + 0.8)
        pygame.draw.circle(picture, 255, centre, radius - 0.4)
    texture = context.texture(picture.get_size(), 1, picture.get_buffer().raw)
    texture.repeat_x = texture.repeat_y = False
    return texture, corner, side
