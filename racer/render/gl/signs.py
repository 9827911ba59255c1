"""The boards that name a track's features."""

import moderngl
import numpy as np
import pygame

from racer.render.features import laid_features, sign_place
from racer.render.gl.programs import PICTURE_UNIT, program
from racer.render.overlays import style
from racer.roads.road import Road

_PICTURE, _BOARD_HEIGHT = (384, 224), 96  # pixels: the whole sign with its legs, and its board
_BLUE, _LEGS = (18, 62, 134), (150, 154, 160)


def _painted(name: str) -> pygame.Surface:
    picture, width = pygame.Surface(_PICTURE, pygame.SRCALPHA), _PICTURE[0]
    picture.fill((*_LEGS, 0))
    for x in (50, width - 62):
        picture.fill(_LEGS, (x, 10, 12, _PICTURE[1]))
    board = pygame.Rect(0, 4, width, _BOARD_HEIGHT)
    pygame.draw.rect(picture, style.TEXT, board, border_radius=10)
    pygame.draw.rect(picture, _BLUE, board.inflate(-10, -10), border_radius=7)
    label = style.label(style.shortened(name, 54, width - 24), 54, style.TEXT)
    picture.blit(label, label.get_rect(center=board.center))
    return picture


class Signs:
    def __init__(self, context: moderngl.Context, road: Road) -> None:
        rows, pictures = [], []
        for laid, feature in zip(laid_features(road), road.track.features, strict=False):
            if feature.name:
                place = sign_place(laid)
                foot = np.array(
                    [place.real, place.imag, road.survey(place.real, place.imag)["height"]]
                )
                rows.append(
                    [*foot.round(), *(foot - foot.round()), laid["tangent_x"], laid["tangent_y"]]
                )
                pictures.append(pygame.image.tobytes(_painted(feature.name), "RGBA"))
        self._count, shader = len(rows), program(context, "sign")
        shader["count"].value = self._count
        size = _PICTURE[0], _PICTURE[1] * self._count
        self._texture = context.texture(size, 4, b"".join(pictures))
        self._texture.build_mipmaps(max_level=4)
        self._texture.repeat_x = self._texture.repeat_y = False
        layout = context.buffer(np.array(rows, "f4")), "3f 3f 2f/i", "base", "offset", "heading"
        self._array = context.vertex_array(shader, [layout])

    def draw(self) -> None:
        self._texture.use(PICTURE_UNIT)
        self._array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=self._count)
