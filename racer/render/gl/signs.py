"""The boards that name a track's features, and those that count down to its turns."""

import cmath

import moderngl
import numpy as np
import pygame

from racer.render.features import laid_features, sign_place
from racer.render.gl.programs import PICTURE_UNIT, program
from racer.render.overlays import style
from racer.render.scenery import braking_boards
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


def _painted_board(metres: int) -> pygame.Surface:
    picture, middle = pygame.Surface(_PICTURE, pygame.SRCALPHA), _PICTURE[0] // 2
    picture.fill((*style.TEXT, 0))
    picture.fill(_LEGS, (middle - 6, 100, 12, _PICTURE[1]))
    picture.fill(style.TEXT, board := pygame.Rect(middle - 90, 40, 180, 120))
    label = style.label(str(metres), 96, (20, 22, 26))
    picture.blit(label, label.get_rect(center=board.center))
    return picture


def signs_of(road: Road) -> list[tuple[str | int, complex, complex, int]]:
    """Return what each says, its place and the road's heading as x + iy, and its segment."""
    features = zip(laid_features(road), road.track.features, strict=False)
    return [
        *(
            (f.name, sign_place(at), at["tangent_x"] + 1j * at["tangent_y"], -1)
            for at, f in features
            if f.name
        ),
        *(
            (b.metres, complex(b.x, b.y), cmath.exp(1j * b.yaw), b.node)
            for b in braking_boards(road)
        ),
    ]


class Signs:
    def __init__(self, context: moderngl.Context, road: Road) -> None:
        rows, signs = [], signs_of(road)
        texts = [*dict.fromkeys(sign[0] for sign in signs)]
        for text, place, heading, node in signs:
            foot = np.array(
                [place.real, place.imag, road.survey(place.real, place.imag, node)["height"]]
            )
            rows.append(
                [
                    *foot.round(),
                    *(foot - foot.round()),
                    heading.real,
                    heading.imag,
                    texts.index(text),
                ]
            )
        pictures = (
            _painted(text) if isinstance(text, str) else _painted_board(text) for text in texts
        )
        self._count, shader = len(rows), program(context, "sign")
        shader["count"].value = len(texts)
        size, pixels = (
            (_PICTURE[0], _PICTURE[1] * len(texts)),
            (pygame.image.tobytes(p, "RGBA") for p in pictures),
        )
        self._texture = context.texture(size, 4, b"".join(pixels))
        self._texture.build_mipmaps(max_level=4)
        self._texture.repeat_x = self._texture.repeat_y = False
        layout = (
            context.buffer(np.array(rows, "f4")),
            "3f 3f 2f 1f/i",
            "base",
            "offset",
            "heading",
            "number",
        )
        self._array = context.vertex_array(shader, [layout])

    def draw(self) -> None:
        self._texture.use(PICTURE_UNIT)
        self._array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=self._count)
